import math
import unicodedata
from itertools import product

import conllu
import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import CORPORA, NEWS, TAGGED, solid

from markovtext import InputError, Tagger
from markovtext.tagger import tagsets
from markovtext.text.engines import engine


def shown(tagger, text, **settings):
    return " ".join(f"{token.word}/{token.tag}" for token in tagger.tag(text, **settings))


def test_accuracy_and_calibration_on_held_out_news(people_daily):
    train, dev = people_daily
    tagger = Tagger.train(train)
    result = tagger.evaluate(dev)
    given = tagger.tag_words([[word for word, _ in sentence] for sentence in dev])
    right = [
        tag == ours
        for s, tags in zip(dev, given, strict=True)
        for (_, tag), ours in zip(s, tags, strict=True)
    ]
    assert result.accuracy == pytest.approx(sum(right) / len(right))
    assert result.accuracy >= 0.96
    assert result.unknown_accuracy >= 0.80
    assert result.word_f1 >= 0.962
    assert result.word_and_tag_f1 >= 0.927
    assert result.calibration_error <= 0.02


@pytest.mark.parametrize(
    "expected",
    [
        "我/r 爱/v 北京/ns 天安门/ns",
        "我/r 研究/v 他/r 的/u 研究/vn",
        "结婚/v 的/u 和/c 尚未/d 结婚/v 的/u",
        "2024年/t 3月/t ,/w 增长/v 3.5%/m !/w",
        "２０２４年/t ３月/t ，/w 增长/v ３．５％/m ！/w",
        "臺灣/ns 的/u 經濟/n 很/d 好/a",
        "总统/n 唐纳德·特朗普/nr 会见/v 南希·佩洛西/nr",
        "总统/n 唐纳德•特朗普/nr 说/v ，/w 好/a 1️⃣/w",
        "好/a 👨‍👩‍👧/w 👍🏽/w 🇨🇳/w",
        "经\u200b济/n 很\u200b/d 好/a",
    ],
)
def test_sentences(tagger, expected):
    text = "".join(token.rsplit("/", 1)[0] for token in expected.split(" "))
    assert shown(tagger, text) == expected


def test_latin_words_in_chinese_text_are_tagged_as_foreign(tagger):
    assert shown(tagger, "他是Christine Blasey Ford") == "他/r 是/v Christine/nx Blasey/nx Ford/nx"


@pytest.mark.parametrize(
    "atom",
    [
        "3.14159",
        "12.5%",
        "1,234,567",
        "https://a.cn/x?y=1&z=2",
        "https://a.cn/wiki/Python_(language)",
        "news.example.com/a/b",
        "li.hua@mail.cn",
        "iPhone15",
        "don't",
        "naïve",
        "cafe\u0301",
        "1️⃣",
    ],
)
def test_atoms_are_never_cut_inside(tagger, atom):
    assert tagger.cut(f"他说{atom}很好") == ["他", "说", atom, "很", "好"]


@given(
    st.text(
        st.characters(exclude_categories=())
        | st.sampled_from("经济發展。 \n\u200b\u200d\u0301a1·.“大学")
    ),
    st.sampled_from(
        [{}, {"jieba_words": True}, {"pretokenized": True}, {"user_dict": {"大学": "X", "a": None}}]
    ),
)
def test_every_character_but_white_space_is_in_exactly_one_token(tagger, text, settings):
    found = tagger.tag(text, **settings)
    assert "".join(token.word for token in found) == solid(text)
    assert all(token.word and text[token.start : token.end] == token.word for token in found)
    assert list(tagger.tag_many(["好", text, ""], **settings))[1:] == [found, []]


def test_a_long_line_and_many_lines_lose_nothing(tagger):
    line = "".join(c for c in "".join(NEWS) if not unicodedata.category(c).startswith("P")) * 200
    assert "".join(token.word for token in tagger.tag(line)) == line
    assert list(tagger.tag_many(NEWS * 200)) == list(map(tagger.tag, NEWS)) * 200


def test_jieba_words_and_pretokenized_keep_their_cut(tagger):
    words = engine().cut("江泽民访问中华人民共和国国务院")
    assert [token.word for token in tagger.tag("".join(words), jieba_words=True)] == words
    assert [
        token.tag for token in tagger.tag(" ".join(words), pretokenized=True)
    ] == tagger.tag_words([words])[0]
    assert list(map(len, tagger.tag_words([[], ["", " ", "\u200b", "好"], []]))) == [0, 4, 0]
    assert list(map(len, tagger.tag_words([["好"], ["\u200b"], [""]]))) == [1, 1, 1]


def test_the_options_of_the_command_are_keywords(tagger, cli):
    text, path = "我爱区块链", CORPORA / "user-dict.txt"
    assert tagger.tag(text, user_dict=str(path), format="text") == "我/r 爱/v 区块链/nz"
    assert tagger.tag(text, explain=True) + "\n" == cli("tag", text, "--explain").out
    assert tagger.tag(text, format="conllu") == cli("tag", text, "--format", "conllu").out


def test_dictionary_entries_stay_whole_and_take_their_tags(tagger):
    entries = {
        "卡尔·马克思": "nr",
        "Apple Watch": "产品",
        "区块链": None,
        "大学": "SCHOOL",
        "和尚": "n",
        "很好": "y",
    }
    assert (
        shown(tagger, "卡尔·马克思的Apple Watch很好", user_dict=entries)
        == "卡尔·马克思/nr 的/u Apple Watch/产品 很好/y"
    )
    assert (
        shown(tagger, "大学的大学生喜欢區塊鏈", user_dict=entries)
        == "大学/SCHOOL 的/u 大学生/n 喜欢/v 區塊鏈/n"
    )
    assert (
        shown(tagger, "结婚的和尚未结婚的", user_dict=entries)
        == "结婚/v 的/u 和/c 尚未/d 结婚/v 的/u"
    )
    assert tagger.tag_words([["大学"]], user_dict=entries) == [["SCHOOL"]]
    assert shown(Tagger.train(TAGGED, user_dict=entries), "我爱大学") == "我/r 爱/v 大学/SCHOOL"


def test_an_entry_gives_way_to_no_word_that_the_corpus_lacks(tagger):
    assert (
        shown(tagger, "贾政道：好。贾母笑道：好。", user_dict={"贾政": "nr", "贾母": "nr"})
        == "贾政/nr 道/v ：/w 好/a 。/w 贾母/nr 笑/v 道/v ：/w 好/a 。/w"
    )


def test_confidence_is_the_sum_over_the_taggings_that_have_the_token(tagger):
    ways = tagger.tag("研究生命起源", n_best=1000)
    assert ways[0].tokens == tagger.tag("研究生命起源")
    assert [way.probability for way in ways] == sorted(
        (way.probability for way in ways), reverse=True
    )
    assert sum(way.probability for way in ways) == pytest.approx(1, abs=1e-4)
    assert len({tuple(way.tokens) for way in ways}) == len(ways) > 3
    for token in tagger.tag("研究生命起源", confidence=True):
        share = sum(way.probability for way in ways if token[:4] in way.tokens)
        assert token.confidence == pytest.approx(share, abs=1e-4)


def test_order_2_sees_two_tags_back_and_order_1_does_not():
    corpus = [[("a", "A"), ("m", "M"), ("x", "P")]] * 30 + [
        [("b", "B"), ("m", "M"), ("x", "Q")]
    ] * 20
    sentences = [["a", "m", "x"], ["b", "m", "x"]]
    assert [tags[-1] for tags in Tagger.train(corpus).tag_words(sentences)] == ["P", "Q"]
    assert [tags[-1] for tags in Tagger.train(corpus, order=1).tag_words(sentences)] == ["P", "P"]


def test_order_1_is_the_textbook_hmm():
    corpus = [
        [("x", "A"), ("y", "B")],
        [("y", "A"), ("y", "A"), ("x", "B")],
        [("x", "B"), ("x", "A")],
    ] * 3000
    step = {
        "^A": 2 / 3,
        "^B": 1 / 3,
        "AA": 1 / 4,
        "AB": 2 / 4,
        "A$": 1 / 4,
        "BA": 1 / 3,
        "BB": 0,
        "B$": 2 / 3,
    }
    emit = {"Ax": 1 / 2, "Ay": 1 / 2, "Bx": 2 / 3, "By": 1 / 3}
    joint = {
        (a, b, c): step[f"^{a}"]
        * step[a + b]
        * step[b + c]
        * step[f"{c}$"]
        * emit[f"{a}x"]
        * emit[f"{b}y"]
        * emit[f"{c}x"]
        for a, b, c in product("AB", repeat=3)
    }
    ways = Tagger.train(corpus, order=1).tag("x y x", n_best=3)
    expected = sorted(joint, key=joint.get, reverse=True)[:3]
    assert [tuple(token.tag for token in way.tokens) for way in ways] == expected
    odds = math.log(ways[0].probability / ways[2].probability)
    assert odds == pytest.approx(0.8 * math.log(joint[expected[0]] / joint[expected[2]]), abs=0.01)


def test_latin_text_and_the_forms_of_unknown_words():
    names, verbs = (
        ["Anna", "Boris", "Chen", "Dara", "Emil"],
        ["walked", "jumped", "talked", "cooked", "lifted"],
    )
    corpus = [
        [(w, t), (",", "PUNCT")] for t, words in (("PROPN", names), ("VERB", verbs)) for w in words
    ]
    assert shown(Tagger.train(corpus), "Zoe, painted,") == "Zoe/PROPN ,/PUNCT painted/VERB ,/PUNCT"


def test_conllu_is_read_back(tagger):
    text = "Apple Watch 很好，涨了3%。"
    found = tagger.tag(text, confidence=True, user_dict={"Apple Watch": "PROPN"})
    (sentence,) = conllu.parse(tagger.writer("conllu", explain=True).written(found))
    assert [(w["form"], w["xpos"] or w["upos"]) for w in sentence] == [token[:2] for token in found]
    assert (
        "".join(w["form"] + " " * ("SpaceAfter" not in w["misc"]) for w in sentence).strip() == text
    )


def test_every_built_in_tag_has_its_names(tagger):
    assert set(tagger.tags) <= tagsets.tag_names().keys()


def test_evaluation_on_a_case_worked_by_hand():
    result = Tagger.train(TAGGED).evaluate(
        [[("我", "r"), ("爱", "n"), ("北京", "ns")], [("他的", "r")]]
    )
    assert (result.words, result.unknown_rate, result.known_accuracy) == (4, 1 / 4, 2 / 3)
    assert (result.word_f1, result.word_and_tag_f1) == pytest.approx((6 / 9, 4 / 9))
    assert ("n", "v", 1) in result.confusions
    assert {one.tag: one.recall for one in result.tags}.items() >= {
        "n": 0,
        "ns": 1,
        "v": None,
    }.items()


@pytest.mark.parametrize(
    "corpus", [[], [[]], ["我爱你"], [[("我", "")]], [[(str(i), str(i)) for i in range(1001)]]]
)
def test_a_bad_corpus_is_refused(corpus):
    with pytest.raises(InputError):
        Tagger.train(corpus)


def test_a_corpus_of_one_word_trains():
    assert shown(Tagger.train([[("好", "a")]]), "好 x 。") == "好/a x/a 。/a"
