"""Files whose texts come with counts."""

import json

import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import NEWS, saved

from markovtext import InputError, NgramModel, read_texts

LOG = [("苹果手机", 9000), ("iphone 15 手机壳", 40), ("苹果醋", 3)]


def lines(form, rows=LOG):
    return "".join(form.format(*row) + "\n" for row in rows)


def read(tmp_path, name, content, **how):
    (tmp_path / name).write_text(content, "utf-8")
    return [(text, getattr(text, "weight", None)) for text in read_texts(tmp_path / name, **how)]


FORMS = {
    "tabs.txt": lines("{}\t{}"),
    "tabs.tsv": lines("{}\t{}"),
    "first.tsv": lines("{1}\t{0}"),
    "bare.csv": lines("{},{}"),
    "commas.txt": lines("{},{}"),
    "wide-commas.txt": lines("{}，{}"),
    "spaces.txt": lines("{} {}"),
    "uniq.txt": lines("{1:7} {0}"),
    "header.csv": "query,count\n" + lines("{},{}"),
    "header.txt": "query,count\n" + lines("{},{}"),
    "spaced-header.txt": "搜索词 次数\n" + lines("{} {}"),
    "thousands.csv": "\ufeff搜索词,搜索次数,日期\r\n" + lines('{},"{:,}",2024-05-01\r'),
    "myriads.csv": "关键词,搜索人气\n" + lines("{},{}").replace("9000", "0.9万"),
    "floats.tsv": "Query\tFreq\n" + lines("{}\t{:.1f}"),
    "log.jsonl": "".join(
        json.dumps({"id": i, "q": q, "count": n}) + "\n" for i, (q, n) in enumerate(LOG)
    ),
}


@pytest.mark.parametrize("name", FORMS)
def test_an_evident_column_gives_the_counts_with_a_note(tmp_path, name):
    notes = []
    assert read(tmp_path, name, FORMS[name], notify=notes.append) == LOG
    assert "--weight-field none" in "".join(notes)


def test_a_workbook_parquet_and_jiebas_dictionary_have_counts_too(tmp_path):
    book = openpyxl.Workbook()
    for row in [("query", "次数"), *LOG]:
        book.active.append(row)
    book.save(tmp_path / "log.xlsx")
    pd.DataFrame(LOG, columns=["query", "pv"]).to_parquet(tmp_path / "log.parquet")
    for name in "log.xlsx", "log.parquet":
        assert [(text, text.weight) for text in read_texts(tmp_path / name)] == LOG
    assert read(tmp_path, "dict.txt", "苹果 90 n\n喜欢 7 v\n") == [("苹果", 90), ("喜欢", 7)]


@pytest.mark.parametrize(
    "numbers",
    [
        [i % 2 for i in range(10)],
        [1 + i * 3 % 5 for i in range(10)],
        range(10),
        [2024 - i % 3 for i in range(10)],
        [100 + i * 7 % 16 for i in range(10)],
        [i / 7 for i in range(10)],
    ],
    ids=["labels", "stars", "rows", "years", "codes", "scores"],
)
def test_other_numbers_are_no_counts(tmp_path, numbers):
    content = lines("{}\t{}", zip(NEWS, numbers, strict=True))
    assert read(tmp_path, "data.tsv", content) == [(line, None) for line in NEWS]


@pytest.mark.parametrize(
    "counts", [(90000, 50000), (900, 800, 700, 650, 600), (15, 3, 0), (3, 1, 2), (7,)]
)
def test_a_short_log_weighs_whatever_its_counts(tmp_path, counts):
    rows = list(zip(["苹果", "香蕉", "葡萄", "西瓜", "荔枝"], counts, strict=False))
    for form in "{}\t{}", "{}\t{}\t":
        assert read(tmp_path, "log.tsv", lines(form, rows)) == rows


@pytest.mark.parametrize(
    ("content", "texts"),
    [
        (lines("{}\t{}", zip(range(1, 99, 7), NEWS, strict=False)), NEWS),
        (lines("{}\t{}", zip(NEWS, [812, 77, 5130] * 4, strict=False)), NEWS),
        ("31\t苹果\n7\t香蕉\n905\t葡萄\n", ["苹果", "香蕉", "葡萄"]),
        ("iPhone 15\n小米 14\nRTX 4090\n", ["iPhone 15", "小米 14", "RTX 4090"]),
        ("前言 1\n方法 35\n结论 210\n", ["前言 1", "方法 35", "结论 210"]),
        (
            "".join(json.dumps({"text": line, "hits": n}) + "\n" for n, line in enumerate(NEWS)),
            NEWS,
        ),
    ],
    ids=["ids", "sentences", "random ids", "models", "contents", "hits"],
)
def test_numbers_that_may_be_anything_weigh_nothing_and_get_a_note(tmp_path, content, texts):
    notes = []
    assert read(tmp_path, "a.txt", content, notify=notes.append) == [(text, None) for text in texts]
    assert "give --weight-field" in "".join(notes)


def test_a_total_is_no_query_and_tags_are_no_words(tmp_path):
    assert read(tmp_path, "a.csv", "query,count\n" + lines("{},{}") + "合计,9043\n") == LOG
    tagged = '{"text": "我/r 爱/v 北京/ns", "count": 30}\n' * 2
    assert read(tmp_path, "a.jsonl", tagged) == [(["我", "爱", "北京"], None)] * 2


def test_a_column_is_named_where_it_is_not_evident_and_can_be_ignored(tmp_path):
    content, notes = "商品,价格\n" + lines("{},{}"), []
    assert read(tmp_path, "a.csv", content, notify=notes.append) == [(q, None) for q, _ in LOG]
    assert "if the field '价格' has counts, give --weight-field" in "".join(notes)
    assert read(tmp_path, "a.csv", content, weight_field="价格") == LOG
    assert read(tmp_path, "b.txt", "好\t1\n坏\t0\n", weight_field="2") == [("好", 1), ("坏", 0)]
    assert read(tmp_path, "c.txt", "小米 14\n华为 60\n", weight_field="none")[0] == (
        "小米 14",
        None,
    )


@pytest.mark.parametrize(
    ("name", "content", "field", "cause"),
    [
        ("a.csv", "query,count\n苹果,3\n香蕉,很多\n梨,9\n", None, "“香蕉” is '很多'"),
        ("a.csv", "query,count\n苹果,3\n香蕉,-1\n梨,9\n", None, "“香蕉” is '-1'"),
        ("a.csv", "query,count\n苹果,3\n", "times", "no field 'times'"),
        ("a.txt", "苹果\n香蕉\n", "2", "no column of counts"),
        ("a.txt", "苹果 90\n香蕉 3\n", "nonsense", "no column of counts"),
        ("a.html", "<p>苹果</p>", "count", "no column of counts"),
        (
            "a.txt",
            lines("词{0} {0}", [(n * n,) for n in range(300, 0, -1)]) + "苹果\n",
            None,
            "line 301",
        ),
    ],
)
def test_a_count_that_cannot_be_read_is_an_error(tmp_path, name, content, field, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, name, content, weight_field=field)


rows = st.tuples(st.text("苹果手机ab 。\n\r\u200b", max_size=9), st.integers(0, 4))


@given(st.lists(rows), st.sampled_from(["jieba", "space"]), st.sampled_from([None, 0.5]))
def test_a_model_of_counts_is_that_of_the_repeated_lines(rows, tokenizer, holdout):
    texts, counts = zip(("你好", 2), *rows, ("再见", 1), strict=True)
    repeated = [text for text, count in zip(texts, counts, strict=True) for _ in range(count)]
    weighted = NgramModel.train(
        [*texts[:-1], *["再见"] * 40],
        tokenizer=tokenizer,
        weights=[*counts[:-1], *[1] * 40],
        holdout=holdout,
    )
    assert saved(weighted) == saved(NgramModel.train(repeated + ["再见"] * 39, tokenizer=tokenizer))


@pytest.mark.parametrize(
    ("count", "cause"), [(0.5, "whole number"), (2**31, "at most"), (0, "empty")]
)
def test_training_refuses_counts_that_it_cannot_hold(count, cause):
    with pytest.raises(InputError, match=cause):
        NgramModel.train({"你好": count})
