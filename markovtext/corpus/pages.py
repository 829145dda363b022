"""Documents as their lines of text: web pages, XML, Markdown, subtitles and Word files."""

import re
from collections.abc import Iterator
from typing import Any

from markovtext.corpus.containers import blamed_on, seekable
from markovtext.corpus.sources import Source

_INLINE = {"a", "b", "i", "u", "em", "strong", "span", "font", "sub", "sup", "code", "small", "img"}
_HIDDEN = ("script", "style", "template", "noscript", "pre/code")
_FEED_TEXT = {"title", "description", "encoded", "summary", "content"}
# In a field, <s> and a<b stay text: only one of these makes it HTML.
_HTML = re.compile(
    r"<(?:!--|/?(?:[abipu]|br|div|li|h[1-6r]|t[rd]|em|strong|span|font|img|script)[\s/>])", re.I
)
_ENTITY = re.compile(r"&#?\w+;")
_WIKI_TAG = re.compile(r"<doc id=.*>|</doc>")


def lines_of(source: Source, form: str) -> Iterator[str]:
    """`form` is one of `sources.PAGES`."""
    if form == "wiki":
        return (without_html(line) for line in source.lines() if not _WIKI_TAG.fullmatch(line))
    with blamed_on(source.name):
        if form == "word":
            text = _of_word(source)
        else:
            read = {"markup": _of_markup, "markdown": _of_markdown, "subtitles": _of_subtitles}
            text = read[form]("\n".join(source.lines()))
    return iter(text.split("\n"))


def without_html(text: str) -> str:
    """A field of a dump as plain text."""
    return _of_html(text) if "<" in text and _HTML.search(text) else without_entities(text)


def without_entities(text: str) -> str:
    """The text with characters in place of &nbsp; and the like."""
    if "&" not in text:
        return text
    from html import unescape

    return _ENTITY.sub(lambda entity: unescape(entity[0]), text)


def _of_html(text: str, wrapped: bool = False) -> str:
    """In a `wrapped` page, a line end is only white space."""
    from lxml import etree

    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, huge_tree=True)
    root = etree.fromstring(text.encode("utf-8", "ignore"), parser)
    if root is None:
        return ""
    for hidden in root.xpath("|".join(f"//{path}" for path in _HIDDEN)):
        hidden.clear(keep_tail=True)
    for element in root.iter(etree.Element):
        if element.tag not in _INLINE:
            element.text, element.tail = (
                f"\u2029{element.text or ''}",
                f"\u2029{element.tail or ''}",
            )
    whole = "".join(root.itertext())
    if wrapped and not root.xpath("//pre"):
        whole = re.sub(r"(?<=[^\0-\x7f])\n[ \t]*(?=[^\0-\x7f])", "", whole).replace("\n", " ")
    return "\n".join(filter(None, map(str.strip, re.split("[\n\u2029]", whole))))


def _of_markup(text: str) -> str:
    from lxml import etree

    if re.search(
        r"<(?:html|body|p|div|br|h[1-6])[\s/>]", re.sub(r"(?s)<!\[CDATA\[.*?]]>", "", text), re.I
    ):
        return _of_html(text.replace("<![CDATA[", "").replace("]]>", ""), wrapped=True)
    # A corpus in XML often has no root, and entities that only HTML defines.
    body = re.sub(r"<\?xml[^>]*>|<!DOCTYPE[^>]*>", "", text)
    body = re.sub(r"(?s)(<!\[CDATA\[.*?]]>)|&(?!(?:amp|lt|gt);)", lambda m: m[1] or "&amp;", body)
    parser = etree.XMLParser(
        recover=True, resolve_entities=False, remove_comments=True, huge_tree=True
    )
    root = etree.fromstring(f"<all>{body}</all>".encode(), parser)
    etree.strip_tags(root, *_INLINE)
    parts: list[Any] = [root]
    if entries := root.xpath(
        "//*[local-name()='channel']/*[local-name()='item']|//*[local-name()='feed']/*[local-name()='entry']"
    ):
        parts = [
            part
            for entry in entries
            for part in entry
            if re.sub(".*[}:]", "", str(part.tag)) in _FEED_TEXT
        ]
    texts = (without_html(text).strip() for part in parts for text in part.itertext())
    return "\n".join(filter(None, texts))


def _of_markdown(text: str) -> str:
    from markdown_it import MarkdownIt

    text = re.sub(r"(?s)\A---\n.*?\n---\n", "", text)  # front matter
    html = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(text)
    return _of_html(html).replace("**", "")  # CommonMark misses emphasis beside Chinese punctuation


def _of_subtitles(text: str) -> str:
    from pysubs2 import SSAFile

    return "\n".join(
        without_html(event.plaintext) for event in SSAFile.from_string(text) if event.is_text
    )


def _of_word(source: Source) -> str:
    from docx import Document
    from docx.text.paragraph import Paragraph

    document = Document(seekable(source.stream.data))
    return "\n".join(Paragraph(p, document).text for p in document.element.body.xpath(".//w:p"))
