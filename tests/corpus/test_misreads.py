"""Files as other tools write them, and word lists as people keep them."""

import csv
import io
import json
import sys
import zipfile
from compression.zstd import compress

import docx
import openpyxl
import pyarrow
import pyarrow.parquet
import pytest
from samples import CORPORA, NEWS, TAGGED, saved

from markovtext import (
    InputError,
    NgramModel,
    read_blocklist,
    read_dictionary,
    read_tagged,
    read_texts,
)
from markovtext.text.dictionary import NEVER_WHOLE

CLEAN = "\n".join(NEWS) + "\n"
ROWS = [{"id": i, "content": text} for i, text in enumerate(NEWS)]


def each(form):
    return "".join(form.format(text, i) for i, text in enumerate(NEWS, 1))


def binary(save):
    save(out := io.BytesIO())
    return out.getvalue()


def workbook(rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    return binary(book.save)


def word_file():
    document = docx.Document()
    for line in NEWS[:-1]:
        document.add_paragraph(line)
    document.add_table(1, 1).cell(0, 0).text = NEWS[-1]
    return binary(document.save)


def zstd(text):
    return compress(text.encode())


FORMS = {
    "entities.txt": each("&nbsp;&#160;{}\n").replace("“", "&ldquo;"),
    "wiki_00": each(
        '<doc id="{1}" url="https://a.org/?curid={1}" title="青川 & 县">\n{0}\n</doc>\n'
    ),
    "feed.xml": '<?xml version="1.0"?><rss><channel><title>站名</title>'
    + each(
        "<item><guid>a{1}</guid><pubDate>Mon, 4 Jan</pubDate>"
        "<description><![CDATA[<p>{0}</p>]]></description></item>"
    )
    + "</channel></rss>",
    "chinese-tags.txt": each("<正文>{}</正文>\n"),
    "bare.xml": each("<article id='{1}'><s>{0}&nbsp;</s></article>\n"),
    "comment.html": "<!-- saved -->\n<html><style>p { color: red }</style>" + each("<p>{}</p>"),
    "fragment.htm": "<script>if (a < b) go()</script>"
    + each("<div class=a>{}</div>").replace("经济", "<b>经</b>济"),
    "wrapped.html": each("<p>{}</p>").replace("经济", "经\n  济"),
    "a.srt": each("{1}\n00:00:{1:02},000 --> 00:00:{1:02},900\n<i>{0}</i>\n\n"),
    "a.vtt": "WEBVTT\n\n" + each("00:{1:02}.000 --> 00:{1:02}.900 align:start\n{0}\n\n"),
    "a.md": "---\ntitle: x\n---\n"
    + each("- {}\n").replace("经济", "**经济**").replace("工人", "[工人](a/b.html)")
    + "```\ncode\n```\n",
    "a.xlsx": workbook([["编号", "正文"], *enumerate(NEWS)]),
    "a.docx": word_file(),
    "a.parquet": binary(
        lambda out: pyarrow.parquet.write_table(pyarrow.Table.from_pylist(ROWS), out)
    ),
    "a.jsonl.zst": zstd("\n".join(map(json.dumps, ROWS))),
    "nan.jsonl": "\n".join(map(json.dumps, [{"id": 0, "content": float("nan")}, *ROWS])),
    "nan.json": json.dumps([{"id": 0, "content": float("nan")}, *ROWS], indent=1),
    "be.txt": CLEAN.encode("utf-16-be"),
    "le.txt": CLEAN.encode("utf-16-le"),
}


@pytest.mark.parametrize("name", FORMS)
def test_each_form_gives_the_model_of_the_clean_text(file, name):
    texts = list(read_texts(file(name, FORMS[name])))
    assert saved(NgramModel.train(texts)) == saved(NgramModel.train(NEWS)), texts


def test_a_format_that_is_named_needs_no_suffix(file):
    assert list(read_texts(file("data", FORMS["a.xlsx"]), input_format="spreadsheet")) == NEWS


def test_parquet_names_its_extra(file, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(InputError, match="`parquet` extra"):
        list(read_texts(file("a.parquet", FORMS["a.parquet"])))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.rtf", r"{\rtf1 \'be\'ad}"),
        ("rtf.txt", r"{\rtf1 x}"),
        ("a.eml", "From: a\n\n5L2g5aW9"),
        ("a.pdf", "%PDF-1.4"),
        ("a.lz4", b"\x04\x22\x4d\x18\xff\xfe"),
        ("a.dat", b"\7\1\0\0\0\0" + bytes(range(256)) * 3),
    ],
)
def test_other_files_are_refused_by_name_or_left_out_of_a_folder(file, name, content):
    path, notes = file(f"d/{name}", content), []
    with pytest.raises(InputError, match=f"{name} is not a text file"):
        list(read_texts(path))
    assert list(read_texts(file("d/news.txt", CLEAN).parent, notify=notes.append)) == NEWS
    assert notes == [f"{path}: left out, as it is not a text file"]


@pytest.mark.parametrize(
    ("name", "encoding"), [("成功.txt", "big5"), ("奧運.txt", "gbk"), ("新闻/经济.txt", "gbk")]
)
def test_a_zip_from_windows_has_its_members_and_their_names(file, name, encoding):
    raw, notes = name.encode(encoding), []
    with zipfile.ZipFile(out := io.BytesIO(), "w") as archive:
        archive.writestr("x" * len(raw), CLEAN.encode("gbk"))
    path = file("a.zip", out.getvalue().replace(b"x" * len(raw), raw))
    assert list(read_texts(path, notify=notes.append)) == NEWS
    assert notes[0].startswith(f"{path}/{name}: ")


def test_the_euro_of_windows_gbk(file):
    path = file("a.txt", CLEAN.encode("gbk") + b"5\x80\n")
    assert list(read_texts(path)) == list(read_texts(path, encoding="gbk")) == [*NEWS, "5€"]


def test_wrapped_prose_is_noticed_and_can_be_joined(file):
    whole, notes = "".join(NEWS), []
    path = file("a.txt", "".join(whole[at : at + 35] + "\n" for at in range(0, len(whole), 35)))
    list(read_texts(path, notify=notes.append))
    assert "--join-lines" in notes[0]
    assert list(read_texts(path, join_lines=True)) == [whole]
    list(read_texts(CORPORA / "news.txt", notify=pytest.fail))


@pytest.mark.parametrize(
    "lines",
    [
        ["最高时速达到350km/h", "下载速度是5MB/s"],
        ["青川县经济发展很快_Sina", "工厂引进了新的技术_Sohu"],
        ["青川_Sina"],
    ],
)
def test_lines_that_only_end_like_a_tag_are_raw_text(file, lines):
    assert list(read_texts(file("a.txt", "\n".join(lines)))) == lines


def test_a_folder_of_documents_is_read_by_one_field(file, tmp_path):
    others = [
        {"source": "青川县融媒体中心", "content": ""},
        {"source": "青川县融媒体中心"},
        {"content": float("nan")},
    ]
    for i, row in enumerate(others + [row | {"source": "青川县融媒体中心"} for row in ROWS]):
        file(f"{i:02}.json", json.dumps(row, indent=i % 2 or None))
    assert list(filter(None, read_texts(tmp_path))) == NEWS
    assert list(filter(None, read_texts(tmp_path, field="content"))) == NEWS


def test_a_field_is_found_in_any_case_and_the_csv_module_is_left_alone(file):
    limit, rows = csv.field_size_limit(), each("news\t{}\tThe county grew fast {}\n")
    assert (
        list(read_texts(file("a.txt", "TAG\tCHINESE\tENGLISH\n" + rows), field="chinese")) == NEWS
    )
    assert len(next(read_texts(file("a.csv", f'id,text\n1,"{"好" * 200_000}"\n')))) == 200_000
    assert csv.field_size_limit() == limit


def test_a_title_above_tagged_columns_is_reported(file, notes):
    path = file("a.tsv", "我的语料\n词语\t词性\n我\tr\n来\tv\n")
    assert list(read_tagged(path, notify=notes.append)) == [[("我", "r"), ("来", "v")]]
    assert "left out 1 row(s) above the header" in "".join(notes)


def test_conll_2003(file):
    path = file("a.txt", "-DOCSTART- -X- O O\n\nMira NNP B-NP B-PER\nruns VBZ B-VP O\n. . O O\n")
    assert list(read_tagged(path)) == [[("Mira", "NNP"), ("runs", "VBZ"), (".", ".")]]
    assert list(read_tagged(path, field="4")) == [[("Mira", "B-PER"), ("runs", "O"), (".", "O")]]
    assert list(read_texts(path)) == [["Mira", "runs", "."]]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "那{na4}/rz [最后/f 的/ude1]/nz [[中国/ns 队/n]/nt 人/n]/nz",
            "那/rz 最后/f 的/ude1 中国/ns 队/n 人/n",
        ),
        ("我(Nh)　喜歡(VK)[+nom]　。(PERIODCATEGORY)", "我/Nh 喜歡/VK 。/PERIODCATEGORY"),
        ("<DOC>\n<DOCID>XIN.1</DOCID>\n<S ID=1>\n我_PN 来_VV\n</S>\n</DOC>", "我/PN 来/VV"),
    ],
)
def test_the_marks_of_other_treebanks(file, text, expected):
    assert list(read_tagged(file("a.txt", text))) == [
        [tuple(t.split("/")) for t in expected.split()]
    ]


def test_a_damaged_word_is_dropped_with_its_tag(file):
    path = file("a.txt", "好\tO\n".encode() + b"\xff\xfe\tO\n" + "的\tO\n".encode())
    assert list(read_tagged(path, skip_damaged=True, encoding="utf-8")) == [
        [("好", "O"), ("的", "O")]
    ]


def test_a_plain_file_in_a_tagged_folder_is_left_out(file, tmp_path):
    file("CONTENTS", "News of the county, tagged\n")
    file("a.txt", (CORPORA / "tagged.txt").read_bytes())
    notes = []
    assert list(read_tagged(tmp_path, notify=notes.append)) == TAGGED
    assert "CONTENTS: left out" in notes[0]


def test_a_character_on_each_line_keeps_its_numbers_whole(file):
    path = file("a.bmes", "1 B-TIME\n9 M-TIME\n9 M-TIME\n0 M-TIME\n年 E-TIME\n来 O\n")
    assert saved(NgramModel.train(read_texts(path))) == saved(NgramModel.train(["1990年来"]))


def test_tag_reads_the_sentences_of_a_treebank(cli, small_models):
    cut = cli("cut", "-m", small_models[1], "-i", CORPORA / "tagged.conllu").out
    assert cut.startswith("我们 研究 语言 。\n")
    assert cut.replace(" ", "").split() == [
        "".join(word for word, _ in sentence) for sentence in read_tagged(CORPORA / "tagged.conllu")
    ]


@pytest.mark.parametrize(
    "content",
    [
        *(f"增长{mark}建设" for mark in "；;|/、"),
        '"增长"\n"建设"',
        '["增长", "建设"]',
        '[\n"增长",\n"建设"\n]',
        '{"words": ["增长", "建设"]}',
        '"增长","建设"',
    ],
)
def test_block_lists(file, content):
    notes = []
    assert read_blocklist(file("b.txt", content), notify=notes.append) == {"增长", "建设"}
    assert [note.rpartition(": ")[2] for note in notes] == ["2 entries"]


@pytest.mark.parametrize("content", ["图片".encode("gbk"), b"", "# 注释\n", "[]"])
@pytest.mark.parametrize("read", [read_blocklist, read_dictionary])
def test_a_list_with_no_usable_entry_is_an_error(file, content, read):
    with pytest.raises(InputError, match=r"no usable entry.*--encoding"):
        read(file("b.txt", content))


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.txt", "云原生 nz 12\n希望 v 386 n 96", {"云原生": "nz", "希望": "v"}),
        (
            "a.dict.yaml",
            '# Rime\n---\nname: a\nversion: "1"\n...\n\n云原生\tyun yuan sheng\t20\n',
            {"云原生": None},
        ),
        ("a.txt", "区块链,nz\n云原生，3，n", {"区块链": "nz", "云原生": "n"}),
        ("a.json", '["区块链", "Apple Watch"]', {"区块链": None, "Apple Watch": None}),
        ("a.json", '{"区块链": "nz"}', {"区块链": "nz"}),
        ("a.xlsx", workbook([["词语", "词性"], ["区块链", "nz"]]), {"区块链": "nz"}),
        ("a.txt", "今天天气 0", {"今天天气": NEVER_WHOLE}),
    ],
    ids=range(7),
)
def test_dictionaries(file, name, content, expected):
    assert read_dictionary(file(name, content)) == expected


def test_an_array_named_jsonl_and_a_table_with_a_nul(file):
    array = json.dumps([{"text": line} for line in NEWS], indent=1)
    assert list(read_texts(file("a.jsonl", array))) == NEWS
    table = "id,text\n" + "".join(f"{n},{line}\0\n" for n, line in enumerate(NEWS))
    assert [text.strip("\0 ") for text in read_texts(file("a.csv", table))] == NEWS


def test_a_damaged_number_in_conllu_is_no_reason_to_drop_the_word(file):
    rows = ("1\t我\t_\tPRON", "2x\t来\t_\tVERB")
    path = file("a.conllu", "".join(row + "\t_" * 6 + "\n" for row in rows))
    with pytest.raises(InputError, match="line 2: '2x' is not a word's number"):
        list(read_tagged(path, input_format="conllu"))
