import csv
import io
import json
import math
import sys
from xml.etree import ElementTree

import pandas as pd
import pytest
from nltk.collocations import BigramAssocMeasures, BigramCollocationFinder
from samples import CORPORA, random_corpus

from markovtext import collocations

WORDS = " ".join(random_corpus(1, "abcdefgh", 200)).split()
SENTENCE = [[(word, "n") for word in WORDS]]


@pytest.mark.parametrize("window", [1, 3])
@pytest.mark.parametrize(
    ("measure", "theirs"),
    [("pmi", "pmi"), ("log-likelihood", "likelihood_ratio"), ("t-score", "student_t")],
)
def test_the_measures_equal_nltks(window, measure, theirs):
    finder = BigramCollocationFinder.from_words(WORDS, window_size=window + 1)
    expected = dict(finder.score_ngrams(getattr(BigramAssocMeasures, theirs)))

    def ours(word, **settings):
        return {
            one.word: one.score
            for one in collocations(
                word, SENTENCE, measure=measure, window=window, min_count=1, k=99, **settings
            )
        }

    assert ours(None) == pytest.approx({" ".join(pair): score for pair, score in expected.items()})
    assert ours("c", side="right") == pytest.approx(
        {b: score for (a, b), score in expected.items() if a == "c"}
    )
    assert ours("c", side="left") == pytest.approx(
        {a: score for (a, b), score in expected.items() if b == "c"}
    )


def test_logdice_sides_tags_and_sentence_ends():
    corpus = [
        [tuple(t.split("/")) for t in line.split()]
        for line in [
            "解决/v 问题/n 。/w 解决/v 大/a 问题/n",
            "问题/n 解决/vn",
            "解决/v 问题/n",
            "大/a",
        ]
    ]
    (found,) = collocations("问题", corpus)
    assert found[:5] == ("解决", "v", pytest.approx(14 + math.log2(2 * 3 / (4 + 4))), 3, "left")
    assert [one[:4:3] for one in collocations("問題", corpus, window=5, tag="v", min_count=1)] == [
        ("解决", 3)
    ]
    assert list(pd.DataFrame(collocations("问题", corpus)).columns[:4]) == [
        "word",
        "tag",
        "score",
        "count",
    ]


@pytest.mark.usefixtures("tagger")
def test_the_built_in_corpus_and_raw_or_cut_text():
    assert {"党风", "进一步"} <= {one.word for one in collocations("加强", k=8)}
    raw = ["他们认真学习人工智能。我们也认真学习。", ["要", "认真", "学习"]]
    (found,) = collocations("学习", raw, examples=9)
    assert (found.word, found.count, found.tag) == ("认真", 3, "ad")
    assert sorted((e.line, e) for e in found.examples) == [
        (1, "他们认真学习人工智能。"),
        (1, "我们也认真学习。"),
        (2, "要认真学习"),
    ]
    assert [one.word for one in collocations("认真学习", raw[:1], min_count=1, side="left")] == [
        "他们",
        "也",
    ]


@pytest.mark.parametrize("end", ["。", "．", ".", "！”", "?!", "\n", "；", "！”，", "3.5"])
def test_sentences_end_where_they_do_in_training(tagger, news, end):
    text = f"他笑了{end}宝玉走了{end}"
    is_one = len(news.tokenize(text)) == 1
    cut = [tagger.cut(line, user_dict=["宝玉"]) for line in text.splitlines()]
    for corpus in [text], cut:
        found = collocations("宝玉", corpus, window=9, min_count=1)
        assert ("笑" in [one.word for one in found]) == is_one


@pytest.mark.usefixtures("tagger")
def test_a_name_that_the_corpus_cuts_in_two_is_found_as_in_raw_text():
    lines = [
        "会见 王 小明 主席",
        "会见 王 小明 主席 和 王 大伟",
        "王 小明",
        "个人 和 个人 和 个 人",
    ]
    cut, raw = (
        collocations("王小明", corpus, min_count=1, examples=1)
        for corpus in (list(map(str.split, lines)), [line.replace(" ", "") for line in lines])
    )
    assert [one[:5] for one in cut] == [one[:5] for one in raw]
    assert [(one.word, one.count, one.side) for one in cut] == [
        ("会见", 2, "left"),
        ("主席", 2, "right"),
    ]
    assert cut[1].examples[0].marks == ((2, 5), (5, 7))
    assert collocations("个人", [lines[3].split()], min_count=1)[0].count == 3


def test_each_tag_that_is_given_counts(cli):
    corpus = "提高/v 质量/n\n提高/v 认识/vn\n提高/v 了/u\n"
    run = cli(
        "collocations", "提高", "-", "--tag", "n", "--tag", "vn", "--min-count", 1, stdin=corpus
    )
    assert {line.split()[0] for line in run.out.splitlines()} == {"质量", "认识"}


def test_the_command_writes_json_csv_a_picture_and_a_concordance(cli, tmp_path, monkeypatch):
    ask = (
        "collocations",
        "爱",
        CORPORA / "tagged.txt",
        "--min-count",
        1,
        "--examples",
        1,
        "-k",
        50,
    )
    rows = {one["word"]: one for one in json.loads(cli(*ask, "--json").out)["collocations"]}
    assert (rows["上海"]["examples"], rows["上海"]["sources"][0]["line"]) == (
        ["他爱上海的夜晚。"],
        2,
    )
    header, *body = csv.reader(io.StringIO(cli(*ask, "--format", "csv", "--plot", "p.svg").out))
    assert (header[0], header[-3:], len(body)) == (
        "\ufeffword",
        ["example", "file", "line"],
        len(rows),
    )
    assert "爱" in ElementTree.parse(tmp_path / "p.svg").getroot().itertext()
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    lines = cli(*ask).out.splitlines()
    assert lines[0].split() == ["word", "tag", "logdice", "count", "side"]
    assert all("\x1b[" in line and "tagged.txt:" in line for line in lines[2::2])
