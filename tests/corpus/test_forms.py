"""Each form of a file must read as the clean file does."""

import bz2
import csv
import gzip
import io
import json
import lzma
import tarfile
import zipfile

import pytest
from samples import CORPORA, NEWS, TAGGED, saved

from markovtext import (
    InputError,
    NgramModel,
    limits,
    read_blocklist,
    read_dictionary,
    read_tagged,
    read_texts,
)
from markovtext.text.script import traditional

CLEAN = "\n".join(NEWS) + "\n"
RECORDS = [
    {"id": i, "url": f"http://news.cn/{i}", "栏目": "地方", "正文": text}
    for i, text in enumerate(NEWS)
]


def table(rows, delimiter=",", **settings):
    out = io.StringIO()
    csv.writer(out, delimiter=delimiter, **settings).writerows(rows)
    return out.getvalue()


def zipped(members):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return out.getvalue()


def tarred(data):
    out = io.BytesIO()
    with tarfile.open(fileobj=out, mode="w:gz") as archive:
        member = tarfile.TarInfo("./news/a.txt")
        member.size = len(data)
        archive.addfile(member, io.BytesIO(data))
    return out.getvalue()


def written(folder, name, content):
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder / name


def model_of(path, **loading):
    return saved(NgramModel.train(read_texts(path, **loading)))


ROWS = [list(RECORDS[0]), *(list(record.values()) for record in RECORDS)]
RAW_FORMS = {
    **{f"{name}.txt": CLEAN.encode(name) for name in ("utf-8-sig", "gbk", "gb18030", "utf-16")},
    "utf-16-be.txt": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "late-gbk.txt": ("\n" * 600_000 + CLEAN).encode("gbk"),
    "crlf.txt": CLEAN.replace("\n", "\r\n"),
    "cr.txt": CLEAN.replace("\n", "\r"),
    "blank-lines.txt": CLEAN.replace("\n", "\n\n \n"),
    "indented.txt": "".join(f"\u3000\u3000{line}\xa0\n" for line in NEWS),
    "tab-indented.txt": "".join(f"\t{line}\n" for line in NEWS),
    "zero-width.txt": CLEAN.replace("经济", "经\u200b济\ufeff").replace("工人", "工\u200d人"),
    "no-last-newline.txt": CLEAN.strip(),
    "one-line.txt": "".join(NEWS),
    "新闻.txt.gz": gzip.compress(CLEAN.encode("gbk")),
    "a.bz2": bz2.compress(CLEAN.encode(), 1),
    "a.xz": lzma.compress(CLEAN.encode()),
    "a.tar.gz": tarred(CLEAN.encode()),
    "a.zip": zipped(
        {
            "新闻/1.txt": "\n".join(NEWS[:5]).encode("gbk"),
            "2.gz": gzip.compress("\n".join(NEWS[5:]).encode()),
            "__MACOSX/1.txt": "垃圾",
            "a/.hidden": "垃圾",
            "x.png": b"\x89PNG",
        }
    ),
    "a.jsonl": "\n\n".join(map(json.dumps, RECORDS)),
    "jsonl.txt": "\n".join(json.dumps({"a": record}, ensure_ascii=False) for record in RECORDS),
    "array.json": json.dumps(RECORDS, indent=2),
    "strings.json": json.dumps(NEWS),
    "wrapped.json": json.dumps({"total": 10, "data": RECORDS}),
    "html.jsonl": "\n".join(
        json.dumps({"text": f'<p class="a">{t}</p><img src="x.png">&nbsp;\ud83d'}) for t in NEWS
    ),
    "comma.csv": table(ROWS),
    "semicolon.csv": table(ROWS, ";", quoting=csv.QUOTE_ALL).encode("utf-8-sig"),
    "excel.txt": table(ROWS, "\t").encode("utf-16"),
    "sep.csv": "sep=;\n" + table(ROWS, ";"),
    "title.csv": table([["青川县今年的新闻一览表", "", "", ""], [], *ROWS, ["", "", "", ""]]),
    "short-title.tsv": table([["新闻一览"], *ROWS], "\t"),
    "own-names.csv": table([["nr", "story"], *enumerate(NEWS)]),
    "no-header.csv": table(ROWS[1:]),
    "one-column.csv": table([["text"], *([line] for line in NEWS)]),
    "newlines.csv": table([["id", "text"], [1, "\n".join(NEWS[:5])], [2, "\n".join(NEWS[5:])]]),
    "long-cell.csv": table([["id", "text"], [1, CLEAN + " " * 300_000]]),
    "many-lines.csv": table([["id", "text", "n"], [1, CLEAN + "\u200b \n<br>\n" * 300, 2]]),
    "labels.txt": "".join(f"{line}\t{i % 3}\n" for i, line in enumerate(NEWS)),
    "long-labels.txt": "".join(f"{line}\t国际财经新闻\n" for line in NEWS),
    "label-like-a-name.txt": "".join(f"新闻\t{line}\n" for line in NEWS),
    "compound-name.csv": table([["新闻标题", "类别"], *([line, "财经"] for line in NEWS)]),
    "csv.txt": table([["id", "news"], *enumerate(NEWS)]),
    "UP.CSV.GZ": gzip.compress(table([["nr", "story"], *enumerate(NEWS)]).encode()),
    "rows.json": json.dumps([[line, "财经"] for line in NEWS], indent=1),
    "rows.jsonl": "\n".join(json.dumps([line, "财经"]) for line in NEWS),
    "labels-first.txt": "".join(f"财经\t{line}\n" for line in NEWS),
    "sogou.dat": (CORPORA / "news.sogou.txt").read_text("utf-8").encode("gb18030"),
    "page.html": "<!DOCTYPE html><html><script>var x = 1</script>"
    + "".join(f"<p>{t}</p>" for t in NEWS),
}


def inline(separator="/", space=" "):
    return "".join(space.join(map(separator.join, sentence)) + "\n" for sentence in TAGGED)


def columns(separator):
    return "".join("".join(separator.join(pair) + "\n" for pair in s) + "\n" for s in TAGGED)


def conllu(sentence):
    rows = [f"{i}\t{word}\t_\t_\t{tag}\t_\t_\t_\t_\t_" for i, (word, tag) in enumerate(sentence, 1)]
    return "\n".join(["# text = …", "1-2\t两词" + "\t_" * 8, *rows, "9.1\t空" + "\t_" * 8, "", ""])


TAGGED_FORMS = {
    "spaces.txt": inline(space=" \t\u3000").replace("\n", "  \r\n\r\n"),
    "gbk.txt": inline().encode("gbk"),
    "zero-width.txt": inline().replace("/n ", "/n\u200b "),
    "line-ids.txt": "".join(
        f"19980101-01-001-{i:03}/m  {line}\n" for i, line in enumerate(inline().splitlines())
    ),
    "compounds.txt": inline()
    .replace("我们/r 研究/v", "[我们/r 研究/v]nt")
    .replace("新/a 的/u", "[新/a 的/u]/nz"),
    "underscore.txt": inline("_"),
    "columns.tsv": columns("\t"),
    "quoted.tsv": table((row for s in TAGGED for row in [*s, ()]), "\t", quoting=csv.QUOTE_ALL),
    "titled.tsv": "Our corpus\n\n词语\t词性\n" + columns("\t"),
    "three-columns.txt": "\n".join("".join(f"{w}\t{t}\tO\n" for w, t in s) for s in TAGGED),
    "numbered.tsv": "\n".join(
        "".join(f"{i}\t{w}\t{t}\n" for i, (w, t) in enumerate(s, 1)) for s in TAGGED
    ),
    "lemmas.tsv": "\n".join("".join(f"{w}\t{w}\t{t}\n" for w, t in s) for s in TAGGED),
    "comment.txt": "# 我的语料\n" + inline(),
    "run-on.txt": inline().replace("我/r 爱/v 北京", "我/r爱/v北京"),
    "columns.txt": columns(" "),
    "columns.csv": "word,tag\n" + columns(","),
    "numbered.csv": table(enumerate(inline().splitlines())),
    "a.conllu": "".join(map(conllu, TAGGED)),
    "a.jsonl": "".join(
        json.dumps({"id": 1, "text": line}) + "\n" for line in inline().splitlines()
    ),
}


@pytest.mark.parametrize("name", RAW_FORMS)
def test_raw_forms(tmp_path, name):
    assert model_of(written(tmp_path, name, RAW_FORMS[name])) == saved(NgramModel.train(NEWS))


@pytest.mark.parametrize("name", TAGGED_FORMS)
def test_tagged_forms(tmp_path, name):
    path = written(tmp_path, name, TAGGED_FORMS[name])
    assert list(read_tagged(path)) == TAGGED
    assert list(read_texts(path)) == [[word for word, _ in sentence] for sentence in TAGGED]


def test_big5_is_read_and_reported(tmp_path):
    notes, text = [], traditional(CLEAN)
    assert (
        list(read_texts(written(tmp_path, "a", text.encode("big5")), notify=notes.append))
        == text.splitlines()
    )
    assert "big5" in notes[0].lower()


def test_a_folder_of_mixed_encodings_and_clutter(tmp_path):
    (tmp_path / "__MACOSX").mkdir()
    (tmp_path / "子").mkdir()
    (tmp_path / "子" / "loop").symlink_to(tmp_path)
    for name in (".DS_Store", "__MACOSX/a.txt", "README.md", "photo.jpg"):
        written(tmp_path, name, "垃圾")
    written(tmp_path, "1.txt", "\n".join(NEWS[:5]).encode("gbk"))
    written(tmp_path, "子/2.txt", "\n".join(NEWS[5:]).encode("utf-16"))
    notes = []
    assert list(read_texts(tmp_path, notify=notes.append)) == NEWS
    assert sum("left out" in note for note in notes) == 3
    assert list(read_texts(tmp_path / "**" / "1.t?t"))[:5] == NEWS[:5]


@pytest.mark.parametrize("pattern", ["**", "**/*"])
def test_a_wildcard_that_matches_a_file_and_its_folder_reads_it_once(tmp_path, pattern):
    (tmp_path / "a" / "b").mkdir(parents=True)
    written(tmp_path, "a/b/news.txt", CLEAN)
    assert list(read_texts(tmp_path / pattern)) == NEWS


def test_a_link_is_read_once_and_a_hidden_folder_when_it_is_named(tmp_path):
    (tmp_path / "news" / ".extra").mkdir(parents=True)
    (tmp_path / "news" / "link.txt").symlink_to(written(tmp_path, "real.txt", CLEAN))
    written(tmp_path, "news/.extra/a.txt", "你好")
    assert list(read_texts(tmp_path / "news" / "**")) == NEWS
    assert list(read_texts([tmp_path / "news", tmp_path / "news" / ".extra"])) == [*NEWS, "你好"]


def test_literal_slashes_and_brackets(tmp_path):
    path = written(tmp_path, "a.txt", "[/w 1/2/m //w ]/w [中央/n 台/n]nt\n")
    assert list(read_tagged(path)) == [
        [("[", "w"), ("1/2", "m"), ("/", "w"), ("]", "w"), ("中央", "n"), ("台", "n")]
    ]


def test_a_headline_may_open_a_quotation_that_it_never_closes(tmp_path):
    lines = ['"经济发展很快的一年', '他说"好"之后就走了', '"新"技术改变了生产方式']
    assert (
        list(read_texts(written(tmp_path, "a.tsv", "".join(f"{x}\t1\n" for x in lines)))) == lines
    )


def test_a_large_json_array_is_read_in_parts(tmp_path):
    path = written(tmp_path, "a.json", json.dumps(RECORDS * 500, indent=1))
    assert list(read_texts(path)) == NEWS * 500


def test_several_text_fields_need_a_choice(tmp_path):
    path = written(tmp_path, "a.jsonl", json.dumps({"title": NEWS[0], "content": NEWS[1], "id": 1}))
    with pytest.raises(InputError, match=r"--field.*title, content, id"):
        list(read_texts(path))
    assert list(read_texts(path, field="content")) == [NEWS[1]]
    with pytest.raises(InputError, match="no field 'body'"):
        list(read_texts(path, field="body"))


@pytest.mark.parametrize("position", [0, 300_000])
def test_damaged_bytes_are_an_error_unless_skipped(tmp_path, position):
    path = written(tmp_path, "a.txt", CLEAN.encode() + b"\n" * position + b"\xff\xfe\n")
    with pytest.raises(InputError, match=r"a\.txt.*--encoding.*--skip-damaged"):
        model_of(path)
    assert model_of(path, skip_damaged=True) == saved(NgramModel.train(NEWS))


def test_skipping_damage_does_not_skip_a_whole_encoding(tmp_path):
    path = written(tmp_path, "a.txt", CLEAN.encode("gbk") + b"\xff\n")
    with pytest.raises(InputError, match="--encoding"):
        model_of(path, skip_damaged=True)
    assert model_of(path, encoding="gbk", skip_damaged=True) == saved(NgramModel.train(NEWS))


def test_a_short_first_record_is_no_header(tmp_path):
    lines = ["今年我国经济发展很快", "中国女排战胜日本队"]
    assert list(read_texts(written(tmp_path, "a", "新闻\t{}\n体育\t{}".format(*lines)))) == lines


def test_chinese_tags_in_columns_never_become_words(tmp_path):
    assert list(read_texts(written(tmp_path, "a", "我\t代词\n爱\t动词\n"))) == [["我", "爱"]]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", inline().replace("上海/ns", "上海"), "a.txt, line 2: '上海' has no tag"),
        ("a.tsv", columns("\t").replace("爱\tv", "爱", 1), "a.tsv, line 2: '爱' has no tag"),
        ("a.tsv", "Our corpus\n" + columns("\t"), "line 1: 'Our corpus' has no tag"),
        ("a.tsv", "".join(f"{t}\t{w}\n" for s in TAGGED for w, t in s), "tags first"),
        ("a.txt", CLEAN, "a.txt is not tagged"),
        ("a.jsonl", '{"text": "好/a"}\n{"text": }\n', "line 2: not valid JSON"),
        ("a.json", '[{"text": "好/a"},\n', "cut short"),
        ("a.txt", (traditional(CLEAN) + "€").encode("cp950"), "cp950"),
        ("a.gz", gzip.compress(CLEAN.encode())[:-20], "cut short"),
        ("a.zip", zipped({"a.txt": CLEAN})[:-20], "cut short"),
        ("a.docx", zipped({"word/document.xml": CLEAN}), "cannot read .*a.docx"),
        ("a.csv", table(ROWS) + "1,2,3,多了,一格\n", "line 12: 5 cells"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 40 else "",
)
def test_bad_files_are_named_with_the_cause(tmp_path, name, content, cause):
    with pytest.raises(InputError, match=cause):
        list(read_tagged(written(tmp_path, name, content)))


def test_a_bomb_is_refused_before_a_line_of_it_is_used(tmp_path):
    path = written(
        tmp_path, "a.gz", gzip.compress(b"a b\n" * 2**18) * (limits.ARCHIVE_BYTES // 2**20 + 1)
    )
    with pytest.raises(InputError, match="times its size"):
        next(read_texts(path))


def test_user_dictionaries(tmp_path):
    lines = [
        "云计算 5",
        "创新办 3 i",
        "区块链\tNZ",
        "大模型\u3000术语",
        "卡尔·马克思 nr",
        "Apple Watch",
        "New York 10 ns",
        "machine learning",
        "iPhone 15\t\tPRODUCT",
        "# 注释",
        "",
        "台中\u200b",
    ]
    assert read_dictionary(written(tmp_path, "d.txt", "\r\n".join(lines).encode("utf-8-sig"))) == {
        "云计算": None,
        "创新办": "i",
        "区块链": "NZ",
        "大模型": "术语",
        "卡尔·马克思": "nr",
        "Apple Watch": None,
        "New York": "ns",
        "machine learning": None,
        "iPhone 15": "PRODUCT",
        "台中": None,
    }


def test_block_lists(tmp_path):
    path = written(tmp_path, "b.txt", "赌博 \r\n\r\n诈骗，毒品\r\nbad word".encode("utf-16"))
    assert read_blocklist(path) == {"赌博", "诈骗", "毒品", "bad word"}


@pytest.mark.parametrize(
    "content",
    [
        "赌博,诈骗",
        "赌博\t诈骗",
        "赌博,3\n诈骗,5",
        "id,word,tag\n1,赌博,v\n2,诈骗,v",
        "一览表,\nid,word\n1,赌博\n2,诈骗",
    ],
)
def test_block_lists_from_a_spreadsheet(tmp_path, content):
    assert read_blocklist(written(tmp_path, "b.csv", content)) == {"赌博", "诈骗"}
