"""HTML and XML give all the text that a person sees, or an error that says where."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from markovtext import InputError
from markovtext.corpus.markup import of_html

PAGE = "<!DOCTYPE html><html><head><style>p {{}}</style></head><body><p>{}</p></body></html>\n"
DTD = '<?xml version="1.0"?>\n<!DOCTYPE a [\n<!ELEMENT a (b*)>\n<!ENTITY co "公司">\n]>\n'


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        (PAGE.format("第一页") + PAGE.format("第二页") + "页后", ["第一页", "第二页", "页后"]),
        ("".join(f"<font>第{n}行<br>" for n in range(3000)), [f"第{n}行" for n in range(3000)]),
        (
            "<p>他<ruby>读<rp>(</rp><rt>dú</rt><rp>)</rp></ruby><mark>了</mark><time>三天</time>"
            "<abbr>的</abbr><s>旧</s><wbr>书<o:p></o:p>。</p>",
            ["他读了三天的旧书。"],
        ),
        ("<p>一\b二\f三&#11;四\0五</p>", ["一 二 三 四 五"]),
        ("<p>若a<b则对</p><p>若a<b 且 c>d</p>", ["若a<b则对", "若a<b 且 c>d"]),
        (
            "<p>写一个 <script> 标签</p><p>和 <!-- 注释</p>",
            ["写一个 <script> 标签", "和 <!-- 注释"],
        ),
        ("<p title='a<b'>甲<script>a<b</script>乙</p><!-- 注释 -->", ["甲乙"]),
        ("<p>甲</p><noscript><div>请启用</noscript><p>乙</p>", ["甲", "乙"]),
        ("<p><ruby><rb>汉<rt>han<rb>字<rt><b>zi</b></ruby></p>", ["汉字"]),
        ('<p>甲<a href="x>乙</a></p><p>丙</p>', ['甲<a href="x>乙', "丙"]),
        ("<h1>甲<em>乙", ["甲乙"]),
        ("<p><style-box>甲</style-box></p>", ["甲"]),
        ("<pre><code>一\n二</code></pre>", ["一", "二"]),
    ],
    ids=range(13),
)
def test_html_in_a_page_or_in_a_field(read, html, expected):
    assert read("a.html", html) == read("a.jsonl", json.dumps({"text": html})) == expected


def test_only_a_pre_keeps_its_line_ends(read):
    assert read("a.html", "<p>经\n  济 a\nb</p><pre>一\n二</pre>") == ["经济 a b", "一", "二"]


@given(
    st.lists(
        st.sampled_from([*"文字<>&\n/!-", "a", "<p>", "</p>", "<b>", "</html>", "<td>", "<title>"])
    )
)
def test_no_soup_of_tags_loses_a_character(pieces):
    html = "".join(pieces).replace("<!", "").replace("</", "")  # which may open a comment
    assert [c for c in of_html(html) if c in "文字"] == [c for c in html if c in "文字"]


@pytest.mark.parametrize(
    ("xml", "expected"),
    [
        (DTD + "<a><b>&co;成立了&mdash;R&D&#11;部</b></a>", ["公司成立了—R&D 部"]),
        ("<a><s>我在<地名>北京</地名>工作</s><s>很\b好</s></a>", ["我在北京工作", "很 好"]),
        ("<a><题>标题</题><p>一<br/>二</p><template>三</template></a>", ["标题", "一", "二", "三"]),
        ('<?xml version="1.0"?><a>一</a>\n<?xml version="1.0"?><a>二</a>', ["一", "二"]),
        ("<d>前言<题>标题</题><人>张三</人></d>", ["前言", "标题", "张三"]),
        (
            "<p>以 &lt;script&gt; 开头，以 &lt;/script&gt; 结束</p>",
            ["以 <script> 开头，以 </script> 结束"],
        ),
        ("<d><c>一<br>若a<b则对</c></x><c>二</c></d>", ["一", "若a<b则对", "二"]),
        (
            '<feed xmlns="a"><title>站</title><entry><id>1</id><content type="xhtml">'
            "<div><p>一<a>二</a></p></div></content></entry></feed>",
            ["一二"],
        ),
    ],
    ids=range(8),
)
def test_xml(read, xml, expected):
    assert read("a.xml", xml) == expected


@pytest.mark.parametrize("line", ["<s>二</x></s>", "<s>若x<y则对</s>", "<s>二"])
def test_broken_xml_is_an_error_that_says_where(read, line):
    xml = f"{DTD}<d><s>一</s>\n{line}</d>\n<s>三</s>"
    with pytest.raises(InputError, match=r"a\.xml: not well-formed XML .*line 7.*--skip-damaged"):
        read("a.xml", xml)
    assert "".join(read("a.xml", xml, skip_damaged=True))[-1] == "三"


def test_text_in_attributes_is_reported(read, notes):
    assert read("a.xml", '<d><s>一</s><row text="一整句话。"/></d>') == ["一"]
    assert notes[0].endswith("left out the text in attributes")


def test_an_entity_cannot_bring_in_a_file(read, file):
    secret = file("secret.txt", "秘密").as_uri()
    with pytest.raises(InputError, match="not well-formed"):
        read("a.xml", f'<!DOCTYPE d [<!ENTITY x SYSTEM "{secret}">]><d>&x;</d>')
