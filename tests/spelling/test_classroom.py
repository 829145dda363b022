"""The input method that a course sets: a table of readings, a model of characters, and Viterbi."""

import json
import math
from collections import Counter
from itertools import pairwise, product

import pytest
from samples import random_corpus

from markovtext import InputError, NgramModel, read_readings

TABLE = {"shi": "是市十", "chang": "长场", "zhang": "长张", "xian": "先现", "xi": "西", "an": "安"}
TABLE_TEXT = "".join(f"{syllable} {' '.join(each)}\n" for syllable, each in TABLE.items())
LINES = [line.replace(" ", "") for line in random_corpus(3, list("是市十长场张先现西安"), 300)]


@pytest.mark.parametrize("lambdas", [(0.1, 0.9), (0.5, 0.5), (0.1, 0.3, 0.6)])
@pytest.mark.parametrize("typed", ["shi chang", "xian shi zhang chang", "xi an shi zhang xian"])
def test_the_best_texts_are_those_of_the_textbooks_formula(lambdas, typed):
    order = len(lambdas)
    places = [
        ("^" * order + line)[: at + 1]
        for line in (one + "$" for one in LINES)
        for at in range(order, order + len(line))
    ]
    counts = Counter(one[-n:] for one in places for n in range(1, order + 1))
    totals = Counter(one[-n:-1] for one in places for n in range(1, order + 1))

    def probability(text):
        ends = [("^" * order + text)[: order + at + 1] for at in range(len(text))]
        terms = ([counts[e[-n:]] / totals[e[-n:-1]] for n in range(1, order + 1)] for e in ends)
        return math.prod(math.sumprod(lambdas, each) for each in terms)

    texts = map("".join, product(*(TABLE[syllable] for syllable in typed.split())))
    scores = Counter({text: probability(text) for text in texts})
    model = NgramModel.train(LINES, tokenizer="char", lambdas=lambdas)
    found = model.pinyin(typed, 4, strict=True, readings=TABLE)
    shares = [score / scores.total() for _, score in scores.most_common(4)]
    assert [scores[one.text] / scores.total() for one in found] == pytest.approx(shares)
    assert [one.probability for one in found] == pytest.approx(shares)


def test_strict_pinyin_has_one_character_for_each_syllable(news):
    assert {len(one.text) for one in news.pinyin("xian", 50, strict=True)} == {1}
    assert news.pinyin("zhong gu", strict=True)[0].text != news.pinyin("zhong gu")[0].text == "中国"
    assert news.pinyin("Qing HUA da xue", strict=True)[0].text == "清华大学"
    notes = []
    assert news.pinyin("hen gaoxign bj", strict=True, notify=notes.append)[0].text == "很gaoxign bj"
    assert [note.split("”")[0] for note in notes] == ["“gaoxign", "“bj"]


def test_a_table_limits_a_model_of_words_to_its_characters(news):
    table = {"shi": "市是", "chang": "场", "lüe4": ["略"], "zzz": "睡"}
    assert [one.text for one in news.pinyin("shi chang", 9, strict=True, readings=table)] == [
        "市场",
        "是场",
    ]
    assert news.pinyin("shichang", readings=table)[0].words == ["市场"]
    assert news.pinyin("lue zzz", strict=True, readings=table)[0].text == "略睡"
    table["lüe4"][0] = "掠"
    assert news.pinyin("lue", readings=table)[0].text == "掠"
    with pytest.raises(InputError, match="empty"):
        news.pinyin("shi", readings={})


@pytest.mark.parametrize(
    "content",
    [
        "a 啊 阿\nlv 绿 旅\n".encode("gbk"),
        "\ufeffa\t啊\t阿\r\n\r\nlv\t绿\t旅".encode(),
        "拼音 汉字\nA：啊阿\nLV：绿、旅\n".encode(),
        "啊 a\n阿 a\n绿 lv\n旅 lv\n".encode(),
        "ａ\u3000啊\u3000阿 \nlv 绿\nlv 旅\n".encode("utf-16"),
    ],
)
def test_a_table_as_people_save_it(tmp_path, content):
    (tmp_path / "table.txt").write_bytes(content)
    assert read_readings(tmp_path / "table.txt") == {"a": "啊阿", "lv": "绿旅"}


@pytest.mark.parametrize("content", ["", "a 啊\n你好 ni hao\n", "a 啊\n你好\n", "a\nb\n"])
def test_what_is_no_table_is_refused(tmp_path, content):
    (tmp_path / "table.txt").write_text(content, "utf-8")
    with pytest.raises(InputError, match=r"table\.txt"):
        read_readings(tmp_path / "table.txt")


@pytest.fixture
def homework(cli, tmp_path):
    files = {
        "table.txt": TABLE_TEXT,
        "corpus.txt": "西安市长\n市场\n市场\n",
        "input.txt": "xi an shi zhang\n\nshi chang\nxian\n",
        "answers.txt": "西安市长\n\n十 场\n先\n\n",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text, "utf-8")
    cli("train", "ngram", "corpus.txt", "--tokenizer", "char", "--lambdas", "0.2,0.8", "-o", "a.mt")
    return "-m", "a.mt", "--strict", "--readings", "table.txt"


def test_the_homework_from_the_command_line(cli, homework, tmp_path):
    assert "0.2 / 0.8" in cli("info", "a.mt").out
    assert cli("pinyin", *homework, "-i", "input.txt", "-o", "out.txt")[:2] == (0, "")
    assert (tmp_path / "out.txt").read_text("utf-8") == "西安市长\n\n市场\n先\n"
    assert cli("pinyin", *homework, "-i", "input.txt", "-o", "answers.txt").status == 1
    for files in pairwise(["input.txt", "answers.txt", "input.txt"]):
        marked = cli("evaluate", "--pinyin", *files, *homework, "--errors")
        assert marked.out.startswith("3\tshi chang\t市场\t十 场\n\nclauses")
    result = json.loads(cli("evaluate", "--pinyin", *files, *homework, "--errors", "--json").out)
    assert result == {
        "clauses": 3,
        "characters": 7,
        "characters_right": 6 / 7,
        "clauses_right": 2 / 3,
        "errors": [{"line": 3, "text": "shi chang", "found": "市场", "answer": "十 场"}],
    }


@pytest.mark.parametrize(
    "files",
    [
        {"pairs.tsv": "xi an shi zhang\t西安市长\t16\nshi chang\t十场\t66\n"},
        {"mixed.txt": "西安 shi zhang\nshi 场\n", "key.txt": "西安市长\n十场\n"},
        {"my-output.txt": "西安市长\n十长\n", "key.txt": "西安市长\n十场\n"},
    ],
)
def test_pairs_and_files_that_match_go_line_against_line(cli, homework, tmp_path, files):
    for name, text in files.items():
        (tmp_path / name).write_text(text, "utf-8")
    result = json.loads(cli("evaluate", "--pinyin", *files, *homework, "--json").out)
    assert list(result.values()) == [2, 6, 5 / 6, 1 / 2]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--pinyin input.txt", "no answers"),
        ("--pinyin input.txt answers.txt corpus.txt", "just one other"),
        ("--pinyin input.txt short.txt", "3 lines of input and 1 of answers"),
        ("corpus.txt --errors", "--errors goes with --pinyin or --correct"),
        ("corpus.txt --correct --strict", "--strict goes with --pinyin"),
    ],
)
def test_no_file_and_no_option_is_passed_over(cli, homework, tmp_path, arguments, cause):
    (tmp_path / "short.txt").write_text("西安市长\n", "utf-8")
    result = cli("evaluate", *arguments.split(), "-m", "a.mt")
    assert result.status
    assert cause in result.err


@pytest.mark.parametrize(
    "command", ["pinyin", "correct", "suggest", "score", "generate", "complete"]
)
def test_a_text_that_names_a_file_gets_a_note(cli, small_models, tmp_path, command):
    assert "-i" not in cli(command, "input.txt", "-m", small_models[0]).err
    (tmp_path / "input.txt").touch()
    assert "-i input.txt" in cli(command, "input.txt", "-m", small_models[0]).err
