from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise, product

import pytest
from oracles import KneserNey
from samples import NEWS, random_corpus

from markovtext import InputError, NgramModel
from markovtext.associate.questions import Question
from markovtext.associate.ranking import ranked
from markovtext.associate.suggest import shown
from markovtext.ngram.vocabulary import WORD

WORDS = ["中", "国", "人", "中国", "中国人", "国人", "人民", "民", "民主", "主", "中间"]


@pytest.fixture(scope="module", params=[1, 2, 3, 4])
def pair(request):
    lines = random_corpus(request.param, WORDS, 80)
    return NgramModel.train(lines, request.param, "space"), KneserNey(lines, request.param)


def assert_best(found, scores, k):
    """`found` is (answer, probability): the k best of `scores`, whichever way ties fall."""
    expected = sorted(scores.values(), reverse=True)[:k]
    assert [p for _, p in found] == pytest.approx(expected, rel=1e-4)
    assert [scores[answer] for answer, _ in found] == pytest.approx(expected, rel=1e-4)
    assert len(dict(found)) == len(found)


def by_the_model(model, text, k):
    """The k likeliest ways to go on, before evidence has its say."""
    prompt, style, _ = Question.of(model._segmenter, text, None)
    found = (shown(prompt, style, one) for one in ranked(prompt, k, WORD).candidates)
    return [(one.append, one.probability) for one in found]


@pytest.mark.parametrize("k", [1, 5, 500])
def test_next_words_equal_a_scan_of_the_vocabulary(k):
    words = [f"w{i}" for i in range(300)]
    lines = random_corpus(k, words, 1500)
    model, oracle = NgramModel.train(lines, tokenizer="space"), KneserNey(lines, 3)
    for text in ["", "w1 never-seen", *(f"w0 {line}" for line in random_corpus(0, words[:20], 15))]:
        found = [(s.word, s.probability) for s in model.suggest(text, k, no_complete=True)]
        assert_best(found, {word: oracle.next(text.split(), word) for word in oracle.words}, k)


@pytest.mark.parametrize("k", [1, 3, 50])
def test_completions_and_next_words_rank_by_the_probability_of_the_whole_text(pair, k):
    model, oracle = pair
    for *before, last in map(str.split, ["民 中", "主 中国", "人民 国", "中 人", "人 中间"]):
        scores = Counter({word: oracle.prefix([*before, last, word]) for word in oracle.words})
        longer = {
            w[len(last) :]: oracle.prefix([*before, w])
            for w in oracle.words
            if w.startswith(last) and w != last
        }
        scores.update(longer)
        total = oracle.prefix([*before, last]) + sum(longer.values())
        found = by_the_model(model, " ".join([*before, last]), k)
        assert_best(found, {append: score / total for append, score in scores.items()}, k)


@pytest.mark.parametrize("length", [2, 3])
@pytest.mark.parametrize("attested", [False, True])
def test_phrases_equal_enumeration(pair, length, attested):
    model, oracle = pair
    typed, scores = ["主", "中"], {}
    for size in range(1 if attested else length, length + 1):
        for words in product(oracle.words, repeat=size):
            pairs = list(pairwise(["中", *words]))
            has_followed = oracle.order == 1 or all(map(oracle.raw.get, pairs))
            is_fresh = all(a != b for a, b in pairwise(words))
            if ("中", *words) in oracle.raw if attested else has_followed and is_fresh:
                chance = oracle.prefix([*typed, *words]) / oracle.prefix(typed)
                scores["".join(words)] = max(scores.get("".join(words), 0), chance)
    found = model.suggest("主 中", 12, words=length, attested=attested, complete=False)
    assert_best([(s.append, s.probability) for s in found], scores, 12)


def test_a_phrase_can_stand_and_is_pinned_on_no_unknown_name(news):
    for text in "我们要", "经济", "他说":
        found = news.suggest(text, 8, words=2, complete=False)
        assert [s.word[-1] in "的在把" for s in found] == [False] * 8
    assert news.suggest("网友", words=3, complete=False) == []


def test_one_word_gets_its_associations_from_all_its_uses(news):
    found = news.suggest("经济", 3, complete=False)
    assert [(s.word, s.count, s.matched) for s in found] == [
        ("发展", 237, 1),
        ("的", 183, 1),
        ("增长", 117, 1),
    ]
    assert news.suggest("他说。经济", 1)[0].count < 10


def test_a_count_is_of_what_follows_the_text(news):
    assert {(s.count, s.matched) for s in news.suggest("网友")} == {(0, 0)}
    model = NgramModel.train(["a b c", "x b d", "x b d", "e"], tokenizer="space")
    found = {s.word: (s.count, s.matched) for s in model.suggest("a b", 9)}
    assert (found["c"], found["d"], found["e"]) == ((1, 2), (2, 1), (0, 0))


@pytest.mark.parametrize("k", [1, 4, 60])
def test_running_text_is_summed_over_all_its_readings(pair, k):
    model, oracle = pair

    def pronunciations(text):
        return (
            [
                [w, *rest]
                for w in oracle.words
                if text.startswith(w)
                for rest in pronunciations(text[len(w) :])
            ]
            if text
            else [[]]
        )

    for text in "中国人民", "人民主中", "民主中国人":
        scores, total = Counter(), sum(map(oracle.prefix, pronunciations(text)))
        for at, word in product(range(len(text) + 1), oracle.words):
            if word.startswith(text[at:]) and word != text[at:]:
                chance = sum(oracle.prefix([*words, word]) for words in pronunciations(text[:at]))
                scores[word[len(text) - at :]] += chance
                total += chance * (at < len(text))
        found = by_the_model(model, text, k)
        assert_best(found, {append: score / total for append, score in scores.items()}, k)


@pytest.mark.parametrize("text", ["中国 _ 人民", "_ _ 主", "人 _ 国 _", "_ 中 国 人 民 主 _ 中"])
def test_fillings_equal_enumeration(pair, text):
    model, oracle = pair
    scores = {
        words: oracle.prefix(text.replace("_", "{}").format(*words).split())
        for words in product(oracle.words, repeat=text.count("_"))
    }
    total = sum(scores.values())
    found = [(tuple(one.words), one.probability) for one in model.fill(text, 7)]
    assert_best(found, {words: score / total for words, score in scores.items()}, 7)


def test_before_is_the_count_of_the_pair_over_the_count_of_the_word():
    model = NgramModel.train(["a c", "a c", "b c", "c d"], tokenizer="space")
    assert model.suggest("c", before=True) == [("a", "a ", 0.5, 2, 1), ("b", "b ", 0.25, 1, 1)]


def test_half_typed_words_are_completed(news):
    assert news.suggest("中华人民共")[0][:2] == ("中华人民共和国", "和国")
    assert news.suggest("建设社会主")[0][:2] == ("社会主义", "义")
    assert [s.word == s.append for s in news.suggest("社会主", complete=False)] == [True] * 5


@pytest.mark.parametrize(("text", "word"), [("紧缩预期再升", "升级"), ("这件事很麻", "麻烦")])
def test_a_guess_of_jiebas_does_not_hide_a_half_typed_word(news, text, word):
    notes = []
    assert news.suggest(text, notify=notes.append)[0].word == word
    assert notes == []


def test_an_unknown_word_is_read_through_known_ones_before_backing_off(news):
    notes = []
    found = news.suggest("人工智能", complete=False, notify=notes.append)
    assert set() < {s.word for s in found} <= {row.next for row in news.counts("智能")}
    assert "going on from “智能”; -m general" in notes[0]
    assert news.suggest("xyzzy", notify=notes.append)[0].word == "的"
    assert "xyzzy" in notes[1]
    assert "息" not in [s.append for s in news.suggest("微信")]


def test_names_of_the_text_and_of_the_dictionary_are_offered(news):
    assert news.suggest("欧阳锋来了。他问欧")[0].word == "欧阳锋"
    assert news.suggest("发展区块", user_dict=["区块链"])[0].word == "区块链"


def test_punctuation_is_offered_only_on_request_and_in_its_chinese_form(news):
    assert news.suggest("他说", punctuation=True)[0].word == "，"
    assert all(any(map(str.isalnum, s.word)) for s in news.suggest("他说", 200))
    phrases = news.suggest("他说", 50, words=3, punctuation=True, complete=False)
    assert ["：“" in s.word or "，“" in s.word for s in phrases] == [False] * 50


def test_traditional_text_is_answered_in_its_own_script(news):
    assert news.suggest("經濟發")[0][:2] == ("發展", "展")
    assert news.fill("經濟_發展", 3)[2].text == "經濟持續發展"
    assert "經濟" in [s.word for s in news.suggest("發展", before=True)]
    assert not set("".join(news.generate("經濟", 20, seed=1))) & set("发这国为们")


def test_blocked_words_appear_nowhere(news):
    block = ["发展", "中國"]
    texts = [
        "经济" + s.append
        for n in (1, 3)
        for s in news.suggest("经济", 30, words=n, block=block, complete=n == 1)
    ]
    texts += ["经济发" + s.append for s in news.suggest("经济发", block=block)]
    texts += [s.word + "国" for s in news.suggest("国", before=True, block=block)]
    texts += [one.text for one in news.fill("经济_很快", 30, block=block)]
    texts += news.generate("", 500, seed=1, block=block)
    assert len(texts) == 600
    assert not any("发展" in text or "中国" in text for text in texts)


def test_a_latin_entry_blocks_whole_words_only():
    model = NgramModel.train(["a cat", "a category", "a CAT"], tokenizer="space")
    assert [s.append for s in model.suggest("a", 2, block=["cat"])] == [" category", " a"]


def test_an_escaped_underscore_is_no_blank(news):
    (filling,) = news.fill(r"a\_b的_发展", 1)
    assert filling.text == "a_b的{}发展".format(*filling.words)
    with pytest.raises(InputError, match="no blank"):
        news.fill(r"a\_b")


def test_threads_can_share_a_model(news):
    def work(text):
        return news.suggest(text), news.generate(text, 2, seed=1, temperature=len(text) % 3 or None)

    texts = ["".join(NEWS)[:n] for n in range(200)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, texts)) == list(map(work, texts))


def test_a_string_or_a_path_names_a_file_of_words(news, tmp_path):
    (path := tmp_path / "words.txt").write_text("增长\n区块链\n", "utf-8")
    assert news.suggest("经济", block=str(path)) == news.suggest("经济", block=["增长"])
    assert news.suggest("发展区块", user_dict=path)[0].word == "区块链"
    with pytest.raises(InputError, match="no such file"):
        news.suggest("经济", block="增长")


def test_names_keep_the_characters_that_the_user_gave_them(news):
    assert news.suggest("張三豐來了。他問張")[0][:2] == ("張三豐", "三豐")
    assert news.suggest("他問張三", user_dict=["張三豐"])[0][:2] == ("張三豐", "豐")
    assert ("台灣當局", "當局") in [one[:2] for one in news.suggest("台灣")]
