"""The word lists of input methods: their codes are readings or nothing, and never tags."""

import pytest

from markovtext import InputError, read_blocklist, read_dictionary

HEADER = "# Rime dictionary\n---\nname: a\nversion: '1'\n{}...\n"
TABLE = (
    "你\tni\t100\n啊\ta\nU盘\tupan\n行\txing\t5%\n行\thang\t0\n卡尔·马克思\tka er ma ke si\n"
    "你好\tnǐ hǎo\n#词\tci\n邮箱\tyx\t1\n工\taaaa\n"
)


@pytest.mark.parametrize("header", ["", HEADER.format(""), "#@/db_name\tcustom_phrase.txt\n"])
def test_a_table_with_or_without_its_header(file, header):
    entries = read_dictionary(file("a.txt", header + TABLE))
    assert entries == dict.fromkeys(["你", "啊", "U盘", "行", "卡尔·马克思", "你好", "邮箱", "工"])
    assert entries.pronunciations["行"] == ["xing", "hang"]


def test_a_code_may_keep_the_capitals_and_digits_of_its_word(news, file):
    path = file("a.txt", "A股\tA gu\t5\nU盘\tUpan\n那\tNa\nAI\tAI\n4S店\t4S dian\n")
    assert read_dictionary(path) == {"A股": None, "U盘": None, "那": "Na", "AI": "AI", "4S店": None}
    found = [news.pinyin(one, user_dict=path)[0].text for one in ("agu", "upan")]
    assert found == ["A股", "U盘"]


def test_its_readings_can_be_typed_and_its_other_codes_cannot(news, file):
    path = file("a.txt", TABLE + "乐乐棠\tyue le tang\n乐乐棠\tle le tang\n芒柚酪\taaab\n")
    typed = ["upan", "kaermakesi", "yueletang", "leletang", "mangyoulao", "aaaa"]
    found = [news.pinyin(one, user_dict=path)[0].text for one in typed]
    assert found == [
        "U盘",
        "卡尔·马克思",
        "乐乐棠",
        "乐乐棠",
        "芒柚酪",
        news.pinyin("aaaa")[0].text,
    ]


@pytest.mark.parametrize(
    "content",
    [
        HEADER.format("columns: [text, weight]\n") + "芒柚酪\t0\n",
        HEADER.format("columns:\n  - code\n  - text\n") + "mang you lao\t芒柚酪\n",
        HEADER.format("") + "#注释\n芒柚酪\t\t0\n",
        "#@/db_type\tuserdb\nshan \t删\tc=-1 d=1 t=2\nmang you lao \t芒柚酪\tc=1 d=1 t=2\n",
        "#@/db_type\tuserdb\n芒柚酪\tmang you lao\t1\n",
    ],
    ids=range(5),
)
def test_its_columns_are_those_that_it_names(file, content):
    assert read_dictionary(path := file("a.txt", content)) == {"芒柚酪": None}
    assert read_blocklist(path) == {"芒柚酪"}


def test_comments_can_be_switched_off_and_three_dots_can_be_an_entry(file):
    assert read_dictionary(file("a.txt", HEADER.format("") + "#甲\n# no comment\n#乙\tyi")) == {
        "#乙": None
    }
    assert read_blocklist(file("b.txt", "赌博\n...\n诈骗")) == {"赌博", "...", "诈骗"}
    with pytest.raises(InputError, match="header does not end"):
        read_dictionary(file("a.dict.yaml", "---\nname: a\n你\tni"))


def test_the_tables_that_it_imports_are_read(file):
    imports = HEADER.format("import_tables:\n  - more/b  # 注释\n")
    with pytest.raises(InputError, match=r"b\.dict\.yaml: no such file"):
        read_dictionary(path := file("a.dict.yaml", imports))
    file("more/b.dict.yaml", imports + "芒柚酪\tmang you lao\n")
    assert read_dictionary(path) == read_dictionary(path.parent) == {"芒柚酪": None}


@pytest.mark.parametrize(
    "line",
    [
        "mang'you'lao 芒柚酪 3",
        "'mang'you'lao 芒柚酪",
        "mangyoulao\t芒柚酪",
        "芒柚酪 mang'you'lao 0",
        "芒柚酪 mang'you'lao -0.5",
        "芒柚酪 mang you lao",
        "芒柚酪\t3\tmang you lao",
    ],
)
def test_the_lines_of_other_input_methods(news, file, line):
    assert (entries := read_dictionary(file("a.txt", line))) == {"芒柚酪": None}
    assert news.pinyin("mangyoulao", user_dict=entries)[0].text == "芒柚酪"
    assert list(entries.pronunciations) == ["芒柚酪"]


@pytest.mark.parametrize("line", ["a 啊 嗄 腌 吖", "ai\t爱\t哀", "an 安按暗"])
def test_a_table_of_readings_is_refused(file, line):
    with pytest.raises(InputError, match=r"line 1: .*--readings"):
        read_dictionary(file("a.txt", line))


def test_tags_stay_tags_beside_pinyin(file):
    lines = "教育部\tni\t5\n苹果\tbrand\n日子 rz\napp 术语\n乐乐棠\tyue le tang\n#话题# n"
    assert list(read_dictionary(file("a.txt", lines)).values()) == [
        "ni",
        "brand",
        "rz",
        "术语",
        None,
        "n",
    ]
