"""Markdown, subtitles and chat exports give their prose, and nothing else."""

import pytest

from markovtext import InputError


@pytest.mark.parametrize(
    ("markdown", "expected"),
    [
        ("写一个 <script> 标签\n\n再写 </script> 结束\n\n完", None),
        ("<style> 标签在开头\n\n完", None),
        ("    第一段\n\n\t第二段", ["第一段", "第二段"]),
        ("---\n\n第一段\n\n---\n第二段", ["第一段", "第二段"]),
        ("---\n注意: 第一段\n\n---\n第二段", ["注意: 第一段", "第二段"]),
        ("--- \ntitle: 题\ntags:\n  - 甲\n--- \n正文", ["正文"]),
        ("".join(f"{'  ' * n}- 第{n}层\n" for n in range(30)), [f"第{n}层" for n in range(30)]),
        (">" * 25 + " 引文", ["引文"]),
        ("正文[^1]\n\n[^1]: 见第3.2节", ["正文", "见第3.2节"]),
        ("[张三]: 今天/明天\n\n条件概率 P(B|A)\n\n用 <title> 开头\n\n用 </title> 结尾", None),
        ("---\n# 注\n标签: 乙\ntitle: 甲\n---\n正文", ["正文"]),
        ("[正文][1]和[链接](https://a.cn/页)\n\n[1]: https://a.cn", ["正文和链接"]),
        ("| 甲 | 乙 |\n|---|:-:|\n| 一 | 二 | 三 |", ["甲", "乙", "一", "二", "三"]),
        ("他<ruby>读<rt>dú</rt></ruby>了<kbd>书</kbd>", ["他读了书"]),
    ],
    ids=range(14),
)
def test_markdown(read, markdown, expected):
    assert read("a.md", markdown) == (expected or markdown.split("\n\n"))


def test_fenced_code_and_an_empty_page_are_reported(read, notes):
    assert read("a.md", "```\n一\n二") == []
    assert [note.partition(": ")[2] for note in notes] == [
        "left out 2 line(s) of fenced code",
        "it has no text",
    ]


VTT = """WEBVTT - 标题
Kind: captions

STYLE
::cue { color: red }

NOTE 这是注释
还是注释

开场
00:01.000 --> 00:04.000 align:start
<v 阿青>你<00:03.500><c.red>好</c>&amp;

NOTE
注释

2
00:00:05.000 --> 00:00:06.000
<ruby>再<rt>zài</rt></ruby>见
2024
"""
SRT = """1
00:00:01,000 --> 00:00:02,000
{\\an8}<font color="red">你好&</font>
2
0:0:3.0->0:0:4.0
{y:i}再见

2024
"""
ASS = """[Script Info]
[Events]
Comment: 0,0:00:01.00,0:00:02.00,Default,,0,0,0,,注释 --> 甲
Dialogue: 0,0:00:01.00,0:00:02.00,Default,,0,0,0,,{\\b1}你好&\\N再见\\N2024
"""


@pytest.mark.parametrize(("name", "content"), [("a.vtt", VTT), ("a.srt", SRT), ("a.ass", ASS)])
def test_subtitles_give_only_their_captions(read, name, content):
    assert read(name, content) == ["你好&", "再见", "2024"]


@pytest.mark.parametrize(
    "caption", ["从08:00:00,000到09:00:00,000", "{笑}若a<b 且 c>d", "甲 --> 乙"]
)
def test_a_caption_may_look_like_markup(read, caption):
    assert read("a.srt", f"1\n00:00:01,000 --> 00:00:02,000\n{caption}\n") == [caption]


MESSAGES = ["早上好", "今天去哪里\n吃饭", "去食堂吧", "好的"]


@pytest.mark.parametrize(
    "form",
    [
        "2024-05-01 09:00:0{n} {name}(1000{n})\n{text}\n\n",
        "2024-05-01 9:00:0{n} 【群主】{name}<a{n}@example.org>\n[图片]{text}\n",
        "2024/5/1 下午3:0{n} {name}\n{text}\n",
        "{name} 2024-05-01 09:00:0{n}\n{text}\n\n",
        "2024-05-01 09:00:0{n} {name}：加油！(1000{n})\n{text}\n",
        "{name} (2024-05-01 09:00:0{n}):{text}\n",
        "{name}\n2024年05月01日 09:0{n}\n{text}\n\n",
        "{name}: 05-01 09:00:0{n}\n{text}\n",
        "[2024/5/1 09:00:0{n}] {name}: {text}\n",
    ],
)
@pytest.mark.parametrize(
    "top", ["", "消息记录（此消息记录为文本格式）\n==========\n消息对象:阿青\n"]
)
def test_a_chat_gives_its_messages(read, notes, form, top):
    names = ["阿青", "小林"] * 2
    chat = "".join(form.format(n=n, name=names[n], text=text) for n, text in enumerate(MESSAGES))
    assert read("a.txt", top + chat) == "\n".join(MESSAGES).split()
    assert "--input-format text" in notes[0]


@pytest.mark.parametrize(
    "form", ["2024-05-01 09:00:0{} 第{}天\n天气好\n", "2024-05-01 09:00:0{} 好的\n"]
)
def test_a_diary_or_a_log_is_no_chat(read, form):
    text = "".join(form.format(n, n) for n in range(4))
    assert read("a.txt", text) == text.splitlines()


@pytest.mark.parametrize("account", ["", "(10001)"])
def test_a_message_may_name_a_time(read, account):
    messages = ["明天安排：", "2024-05-02 14:00 三楼开会", "截止时间 2024-05-03 12:00"]
    chat = "".join(f"2024-05-01 10:00:00 阿青{account}\n{text}\n" for text in messages)
    assert read("a.txt", chat) == messages


def test_a_table_is_no_chat_and_a_chat_needs_senders(read):
    texts = ["好评", "东西很好，下次再来", "好评", "太慢了，等了三天"]
    table = "time,content\n" + "".join(f"2024-05-01 09:00:00 +0800,{text}\n" for text in texts)
    assert read("a.csv", table) == texts
    with pytest.raises(InputError, match="no line has a sender"):
        read("a.txt", "阿青  09:00\n你好", input_format="chat")
