import json
import math
import sys

import docx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracles import KneserNey
from samples import random_corpus

from markovtext import History, InputError, ModelError, NgramModel, read_confusions
from markovtext.spelling import substitutions
from markovtext.spelling.confusable import Meant
from markovtext.text.characters import code_points


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("明天在见", "明天再见"),
        ("我门的祖国", "我们的祖国"),
        ("大家因该知道", "大家应该知道"),
        ("经济发展的数度很快", "经济发展的速度很快"),
        ("我門的祖國", "我們的祖國"),
        (
            "ＧＤＰ， 我门 的\u200b祖国！\r\n大家因\u200b该知道",
            "ＧＤＰ， 我们 的\u200b祖国！\r\n大家应\u200b该知道",
        ),
        ("\u200b因该这样", "\u200b应该这样"),
        ("**我门**的祖国", "**我们**的祖国"),
    ],
)
def test_wrong_characters_are_mended_and_all_else_stays(news, text, expected):
    found = news.correct(text)
    assert found[:2] == (text, expected)
    changes = [
        (at, at + 1, a, b) for at, (a, b) in enumerate(zip(text, expected, strict=True)) if a != b
    ]
    assert [one[:4] for one in found.corrections] == changes
    assert all(0.5 < one.probability <= 1 for one in found.corrections)


@pytest.mark.parametrize(
    "text",
    [
        "",
        " \n",
        "abc 123",
        "我和林晓棠一起去杭州",
        "江泽明是我的同学",
        "她们和它们",
        "欧阳名天来了",
        "請出示身分證",
        "见 https://example.org/item/我门的祖国 。",
        '<img src="img/我门的祖国">',
        "`我门的祖国`和我门的家.docx",
        "他顺著路走",
        "我們去北京",
    ],
)
def test_sound_text_names_pronouns_and_variants_are_left_alone(news, text):
    assert news.correct(text) == (text, text, [])


def test_users_words_and_words_that_recur_are_left_alone(news):
    text, history = "我们要保护环竟", History()
    history.learn("今天天气很好")
    assert news.correct(text, history=history).corrected == "我们要保护环境"
    assert not news.correct(text, user_dict=["环竟"]).corrections
    assert not news.correct(f"环竟是个牌子。{text}").corrections
    history.learn("这家店叫环竟")
    assert not news.correct(text, history=history).corrections
    history.forget("环竟")
    assert news.correct(text, history=history).corrections


def test_a_long_text_keeps_its_offsets(news):
    text = "今天天气很好。" * 5000 + "我门的祖国" + "好" * 600
    assert [one[:4] for one in news.correct(text).corrections] == [(35001, 35002, "门", "们")]


def test_a_users_pairs(news):
    pairs = [
        ("其他", "其它"),
        ("水菓店", "水果商店"),
        ("犬", "大"),
        ("原因", "缘故"),
        ("因该", "应该"),
    ]
    found = news.correct("其他的水菓店，取得了巨犬成就", confusions=pairs)
    assert found.corrected == "其它的水果商店，取得了巨大成就"
    assert [one[:4] for one in found.corrections] == [
        (1, 2, "他", "它"),
        (3, 6, "水菓店", "水果商店"),
        (11, 12, "犬", "大"),
    ]
    assert news.correct("這個水菓店", confusions=pairs).corrected == "這個水果商店"
    assert not news.correct("一只警犬", confusions=pairs).corrections
    assert not news.correct("这个基因该怎么研究", confusions=pairs).corrections
    assert not news.correct("其他的", confusions=pairs, user_dict=["其他"]).corrections
    assert news.correct("其他的", confusions=pairs * 2).corrected == "其它的"
    assert not news.correct("请告诉我门牌号", confusions={"我门": "我们"}).corrections
    forms = {"裏面": "裡面", ",": "，"}
    assert news.correct("我門在裏面,好", confusions=forms).corrected == "我們在裡面，好"
    assert not news.correct("在裏面", confusions=forms, user_dict=["裏面"]).corrections
    both = {"权利": "权力", "权力": "权利"}
    assert not news.correct("公民的权利和义务，最高权力机关", confusions=both).corrections


def test_the_probability_of_a_users_pair_is_its_posterior():
    lines = random_corpus(1, ["aa", "bb", "cc"], 100) + ["aa bb"] * 900
    model, oracle = NgramModel.train(lines, 2, "space"), KneserNey(lines, 2)
    (one,) = model.correct("aa cc", confusions=[("cc", "bb"), ("bb", "cc")]).corrections
    right, wrong = oracle.prefix(["aa", "bb"]) * math.exp(-2), oracle.prefix(["aa", "cc"])
    assert one.probability == pytest.approx(right / (right + wrong), rel=1e-3)


@given(
    st.text("abc", min_size=1, max_size=7),
    st.sets(st.text("abc", min_size=1, max_size=3), min_size=1),
)
def test_the_proposer_finds_each_word_that_differs_in_one_character(text, words):
    vocabulary = NgramModel.train([" ".join(words)], 1, "space").parts.vocabulary
    others = {"a": "b", "b": "ac", "c": ""}
    meant = [Meant(code_points(others[one]), -1.0 * code_points(others[one])) for one in text]
    spans, places, rights = substitutions.propose(code_points(text), meant, (vocabulary.lexicon,))
    found = zip(
        spans.start,
        spans.end,
        map(vocabulary.__getitem__, spans.label),
        places,
        rights,
        strict=True,
    )
    expected = [
        (start, end, word, at, ord(right))
        for at in range(len(text))
        for right in others[text[at]]
        for start in range(at + 1)
        for end in range(at + 1, len(text) + 1)
        if (word := text[start:at] + right + text[at + 1 : end]) in words
    ]
    assert sorted(found) == sorted(expected)
    assert (spans.prior == -rights).all()


PIECES = [
    "我门",
    "因该",
    "在见",
    "經濟",
    "ＡＢ",
    " ",
    "\n",
    "\u200b",
    "e\u0301",
    "。",
    "😀",
    "門\ufe00",
    "www.a.com",
]


@given(st.lists(st.sampled_from(PIECES), max_size=8).map("".join))
def test_the_corrections_alone_make_the_corrected_text(news, text):
    found, rebuilt = news.correct(text, confusions={"AB": "C"}), text
    for start, end, wrong, right, _ in reversed(found.corrections):
        assert text[start:end] == wrong != right
        rebuilt = rebuilt[:start] + right + rebuilt[end:]
    assert rebuilt == found.corrected


def test_what_cannot_correct_says_so(news):
    with pytest.raises(ModelError, match="smoothing"):
        NgramModel.train(["你好"], smoothing="none").correct("你好")
    for confusions in [("a",)], [("a", "")], [("a", None)]:
        with pytest.raises(InputError):
            news.correct("你好", confusions=confusions)


@pytest.mark.parametrize(
    "content",
    [
        "因该 应该\n己 已\n".encode("gbk"),
        "\ufeff# 注释\r\n因该\t应该\t100\r\n己→已".encode(),
        "错词,正词\n因该，应该\n\n己 -> 已 \n".encode(),
        '{"因该": "应该", "己": "已"}'.encode(),
        "常见错别字\n序号\t正确\t错误\t备注\n1\t应该\t因该\t口语\n2\t已\t己\n".encode(),
    ],
)
def test_pairs_as_people_save_them(tmp_path, content):
    (tmp_path / "pairs.txt").write_bytes(content)
    assert read_confusions(tmp_path / "pairs.txt") == [("因该", "应该"), ("己", "已")]


def test_the_command(cli, news, tmp_path, monkeypatch):
    (tmp_path / "a.md").write_text("# 我门的祖国\n\n  a\tb &amp; 其他 \n", "utf-8")
    (tmp_path / "pairs.txt").write_text("其他 其它\n", "utf-8")
    assert cli("correct", "-i", "a.md", "-o", "b.md", "--confusions", "pairs.txt").status == 0
    assert (tmp_path / "b.md").read_text("utf-8") == "# 我们的祖国\n\n  a\tb &amp; 其它 \n"
    document = docx.Document()
    document.add_paragraph("我门的祖国")
    document.save(tmp_path / "a.docx")
    assert "made 2 corrections" in cli("correct", "-i", "a.docx", "-i", "a.md", "-o", "out/").err
    assert (tmp_path / "out/a.txt").read_text("utf-8") == "我们的祖国\n"
    assert (tmp_path / "out/a.md").read_text("utf-8") == "# 我们的祖国\n\n  a\tb &amp; 其他 \n"
    assert ".txt" in cli("correct", "-i", "a.md", "-o", "b.docx").err
    (one,) = news.correct("我门").corrections
    expected = {"text": "我门", "corrected": "我们", "corrections": [one._asdict()]}
    assert json.loads(cli("correct", "我门", "--json").out) == expected
    (tmp_path / "bad.txt").write_text("其他 其它\n己 已 巳\n", "utf-8")
    assert "line 2" in cli("correct", "我门", "--confusions", "bad.txt").err
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert cli("correct", "我门").out.startswith("我\x1b[7m们\x1b[0m\n  门 → 们  at 1  probability")


def test_evaluation_counts_sentences(cli, news, tmp_path):
    lines = ["我门的祖国\t我们的祖国", "", "你好\t您好", "大家因该知道", "1\t再见\t再见", "今天"]
    mistakes = []
    assert news.evaluate_correct(lines, on_error=mistakes.append) == (
        2,
        3,
        0.5,
        1 / 3,
        0.5,
        0.5,
    )
    assert mistakes == [
        (3, "你好", "你好", "您好"),
        (4, "大家因该知道", "大家应该知道", "大家因该知道"),
    ]
    (tmp_path / "a.tsv").write_text("\n".join(lines), "utf-8")
    out = cli("evaluate", "--correct", "a.tsv", "--errors").out
    assert out.startswith("3\t你好\t你好\t您好\n4\t")
    assert out.split()[-2:] == ["F1", "0.500"]
    (tmp_path / "in.txt").write_text("我门的祖国\n今天很好\n", "utf-8")
    (tmp_path / "key.txt").write_text("我们的祖国\n今天很好\n", "utf-8")
    assert json.loads(cli("evaluate", "--correct", "in.txt", "key.txt", "--json").out)["f1"] == 1
    (tmp_path / "b.CSV").write_text("id,target,source\n7,我们的祖国,我门的祖国\n", "utf-8")
    assert json.loads(cli("evaluate", "--correct", "b.CSV", "--json").out)["recall"] == 1
