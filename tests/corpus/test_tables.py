"""Workbooks and Parquet files give all their text, in memory that follows their cells."""

import io
import zipfile

import openpyxl
import pyarrow as pa
import pyarrow.parquet
import pytest
from samples import NEWS, TAGGED

from markovtext import InputError, read_blocklist, read_dictionary, read_tagged

FIRST = [["编号", "正文"], *enumerate(NEWS[:5])]
SECOND = [["正文", "栏目"], *([line, "地方"] for line in NEWS[5:])]
COVER = [["青川县今年的新闻汇编"], ["整理单位：青川县融媒体中心"]]


def workbook(cells=(), **sheets):
    """A sheet whose name begins with _ is hidden."""
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name[0] == "_" else "visible"
        for row in rows:
            sheet.append(row)
    for place in cells:
        sheet[place] = "=A1" if place == "C2" else "注"
    book.save(out := io.BytesIO())
    return out.getvalue()


def open_document(rows_between):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    gap = '<table:table-cell table:number-columns-repeated="25"/>'
    empty = f'<table:table-row table:number-rows-repeated="{{}}">{gap}</table:table-row>'
    rows = [
        *(f"<table:table-row>{cell.format(text)}</table:table-row>" for text in ["正文", *NEWS]),
        empty.format(rows_between),
        f"<table:table-row>{gap}{cell.format('注')}</table:table-row>",
        empty.format(10**6),
    ]
    with zipfile.ZipFile(out := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml", f'<table:table table:name="a">{"".join(rows)}</table:table>'
        )
    return out.getvalue()


@pytest.mark.parametrize("field", [None, "正文"])
def test_every_visible_sheet_that_has_the_field_is_read(read, notes, field):
    book = workbook(_old=FIRST, cover=COVER, a=[["一览表"], *FIRST], b=SECOND)
    assert read("a.xlsx", book, field=field) == NEWS
    assert [note.partition("a.xlsx, ")[2] for note in notes if "left out" in note] == [
        "sheet _old: left out, as it is hidden",
        "sheet a: left out 1 row(s) above the header",
        "sheet cover: left out, as it has no field '正文'",
    ]


def test_sheets_with_different_fields_need_a_choice(read):
    book = workbook(a=FIRST, b=[["内容", "栏目"], *SECOND[1:]])
    with pytest.raises(InputError, match=r"--field.*正文, 内容"):
        read("a.xlsx", book)
    assert read("a.xlsx", book, field=["正文", "内容"]) == NEWS


def test_a_small_sheet_with_a_usual_header_does_not_take_the_place_of_a_large_one(read):
    with pytest.raises(InputError, match=r"--field; .*描述.*标题"):
        read("a.xlsx", workbook(a=[["编号", "描述"], *enumerate(NEWS)], b=[["标题"], [NEWS[0]]]))


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("云原生,nz\n词语,n\n元宇宙,n", {"云原生": "nz", "词语": "n", "元宇宙": "n"}),
        ("词性,词语,词频\nns,李子坝,3", {"李子坝": "ns"}),
    ],
)
def test_only_a_header_names_the_columns_of_a_list(file, content, expected):
    assert read_dictionary(file("a.csv", content)) == expected


def test_word_lists_and_tagged_words_come_from_every_sheet(file):
    book = file(
        "a.xlsx", workbook(a=[["赌博"]], _b=[["经济"]], c=[["序号", "敏感词"], [1, "诈骗"]])
    )
    assert read_blocklist(book) == read_dictionary(book).keys() == {"赌博", "诈骗"}
    halves = (
        [["词语", "词性"], *(row for s in half for row in [*s, ()])]
        for half in (TAGGED[:5], TAGGED[5:])
    )
    book = file("b.xlsx", workbook(cover=COVER, **dict(zip("ab", halves, strict=True))))
    assert list(read_tagged(book)) == TAGGED


@pytest.mark.parametrize(
    ("name", "near", "far"),
    [
        ("a.xlsx", workbook(["Z100"], a=FIRST), workbook(["Z1048576"], a=FIRST)),
        ("a.xlsx", workbook(["Z100"], a=FIRST), workbook(["XFD1048576"], a=FIRST)),
        ("a.ods", open_document(100), open_document(1048564)),
    ],
    ids=range(3),
)
def test_a_stray_cell_cannot_take_the_memory_of_all_between(read, name, near, far):
    assert read(name, near)[:5] == NEWS[:5]
    with pytest.raises(InputError, match="up to row 1,048,576 and column"):
        read(name, far)


def test_a_formula_with_no_value_is_reported(read, notes):
    assert read("a.xlsx", workbook(["C2"], a=FIRST)) == NEWS[:5]
    assert "formulas" in notes[0]


def parquet(**columns):
    times = pa.array([1_700_000_000_123_456_789] * len(NEWS), pa.timestamp("ns"))
    pyarrow.parquet.write_table(pa.table(columns | {"time": times}), out := io.BytesIO())
    return out.getvalue()


@pytest.mark.parametrize(
    ("column", "field"),
    [
        ([{"id": 1, "content": line} for line in NEWS], "data.content"),
        ([[{"role": "a", "content": line}] for line in NEWS], "data.content"),
        (
            pa.array([[("content", x)] for x in NEWS], pa.map_(pa.string(), pa.string())),
            "data.content",
        ),
        ([line.encode() for line in NEWS], "data"),
        (pa.array(NEWS).dictionary_encode(), "data"),
    ],
    ids=["struct", "list", "map", "binary", "dictionary"],
)
def test_parquet(read, column, field):
    content = parquet(data=column, image=[b"\x89PNG\xff"] * len(NEWS))
    assert read("a.parquet", content) == read("a.parquet", content, field=field) == NEWS


def test_parquet_names_the_encoding_of_bytes(read, notes, file):
    content = parquet(data=[line.encode("gbk") for line in NEWS])
    assert read("a.parquet", content) == []
    assert "--encoding" in notes[0]
    assert read("a.parquet", content, encoding="gbk") == NEWS
    assert read_blocklist(file("b.parquet", parquet(word=list("一二三四五六七八九十")))) == set(
        "一二三四五六七八九十"
    )


def test_a_column_of_parquet_may_begin_with_many_nulls(read):
    table = pa.table({"id": ["a"] * 301, "text": [None] * 300 + NEWS[:1]})
    pyarrow.parquet.write_table(table, out := io.BytesIO())
    assert read("a.parquet", out.getvalue(), field="text") == NEWS[:1]


def test_sogous_record_may_lack_its_end(read):
    dump = f"<doc><content>{NEWS[0]}</content>\n<doc><content>{NEWS[1]}</content></doc>"
    assert read("a.txt", dump) == NEWS[:2]
