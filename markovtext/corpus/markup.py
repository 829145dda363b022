"""HTML and XML as lines of text."""

import re
from functools import cache
from html import unescape
from typing import Any

from markovtext.corpus.sources import Source

_STYLES = "b|i|u|em|strong|span|font"
_INLINE = re.compile(
    rf"{_STYLES}|[aqs]|abbr|acronym|bd[io]|big|cite|code|data|del|dfn|img|ins|kbd|label|mark|nobr"
    r"|r[bpt]|ruby|samp|small|strike|su[bp]|time|tt|var|wbr|.*[:-].*"
)
_CODE = "script|style|template|noscript|iframe"
RAW = f"{_CODE}|title|textarea|xmp|plaintext"  # the elements that hide or hold all up to their end
_UNSEEN = re.compile(
    rf"(?is)<!--.*?-->|<({_CODE})(?=[\s>])(?![^<>]*/>).*?</\1[^<>]*>?"
    rf"|<r[pt]\b[^<>]*>(?:[^<]|</?(?:{_STYLES})\b[^<>]*>)*+"
)
_FEED_TEXT = re.compile(r"\b(?:title|description|encoded|summary|content)$")
# In a field, <s> and a<b stay text: only one of these makes it HTML.
_HTML = re.compile(
    rf"(?i)<(?:!--|/(?!s>|{_CODE})[a-z]+\d?>|(?:{_STYLES}|[ap]|w?br|div|li|h[1-6r]|t[rd]|img)[\s/>])"
)
_NO_TAG = re.compile(r'<(?=/?[A-Za-z](?:[\t-;?-~]*+(?![=>])|[^<>]*="[^"]*+\Z))')  # as in a<b则
_OPENER = re.compile(rf"(?i)<(!--|(?:{RAW})(?=[\s>])(?![^<>]*/>))")
_DOCTYPE = re.compile(r"<!DOCTYPE[^>[]*(?:\[.*?]\s*)?>", re.DOTALL)
_CDATA = r"(?s)(<!\[CDATA\[.*?]]>)"
_CONTROL = re.compile(r"[\0-\b\v-\x1f]")
_BREAK = "\u2029"


def without_html(text: str) -> str:
    """A field of a dump as plain text."""
    return of_html(text) if "<" in text and _HTML.search(text) else without_entities(text)


def without_entities(text: str) -> str:
    """The text with characters in place of &nbsp; and the like. A control is white space."""
    return re.sub(r"&#?\w+;", lambda one: unescape(one[0]) or " ", text) if "&" in text else text


class _Page(list[str]):
    """Takes the parser's events. Its tree would leave out what is deep, or comes after </html>."""

    def __init__(self, wrapped: bool) -> None:
        self._verbatim = int(not wrapped)  # above 0, a line end counts

    def start(self, tag: str, _: Any) -> None:
        self._verbatim += tag == "pre"
        self.append("" if _INLINE.fullmatch(tag) else _BREAK)

    def end(self, tag: str) -> None:
        self._verbatim -= tag == "pre"
        self.append("" if _INLINE.fullmatch(tag) else _BREAK)

    def data(self, text: str) -> None:
        self.append(text.replace("\n", _BREAK) if self._verbatim else text)

    def close(self) -> str:
        return _CONTROL.sub(" ", "".join(self))


def of_html(text: str, wrapped: bool = False) -> str:
    """In a `wrapped` page, a line end is only white space."""
    from lxml import etree

    text = re.sub(r"<!\[CDATA\[|]]>", "", _DOCTYPE.sub("", _CONTROL.sub(" ", text)))
    # The parser would take all that follows for part of a tag, comment or script that never ends.
    last = cache(lambda name: text.lower().rfind("-->" if name == "!--" else f"</{name}"))
    text = _OPENER.sub(lambda m: m[0] if m.end() <= last(m[1].lower()) else f"&lt;{m[1]}", text)
    parser = etree.HTMLParser(target=_Page(wrapped), encoding="utf-8", huge_tree=True)
    text = _NO_TAG.sub("&lt;", _UNSEEN.sub("", text) + " ")
    whole = etree.fromstring(text.encode("utf-8", "ignore"), parser)
    whole = re.sub(r"(?<=[^\0-\x7f])\n[ \t]*(?=[^\0-\x7f])", "", whole).replace("\n", " ")
    return "\n".join(filter(None, map(str.strip, whole.split(_BREAK))))


def text_of(source: Source) -> str:
    """A web page, a feed or any XML. What is not well formed can only be read as HTML."""
    from lxml import etree

    text = "\n".join(source.lines())
    is_xml = source.suffix in ("xml", "rss", "atom") or text.startswith("<?xml")
    tags = re.findall(r"(?i)<(html|body|p|div|br|h[1-6])[\s/>]", re.sub(_CDATA, "", text))
    if "htm" in source.suffix or (tags and (tags[0].lower() == "html" or not is_xml)):
        return of_html(text, wrapped=True)
    # A corpus in XML often has no root, a bare &, and entities that only HTML defines.
    known = "|".join(["amp|lt|gt", *re.findall(r"<!ENTITY\s+(\w+)", text)])
    body = re.sub(rf"{_CDATA}|&(?!(?:{known});)", lambda m: m[1] or "&amp;", text)
    prolog = "".join(_DOCTYPE.findall(body)[:1]).replace("\n", " ")
    body = re.sub(rf"(?s)<\?xml[^>]*>|{_DOCTYPE.pattern}", lambda m: "\n" * m[0].count("\n"), body)
    parser = etree.XMLParser(remove_comments=True, remove_pis=True, huge_tree=True)
    try:
        root = etree.fromstring(_CONTROL.sub(" ", f"{prolog}<all>{body}</all>"), parser)
    except etree.XMLSyntaxError as error:
        if tags or source.loading.skip_damaged:
            return of_html(text, wrapped=True)
        advice = "mend it, or read it as HTML with --skip-damaged"
        raise source.error(f"not well-formed XML ({error.msg}); {advice}") from None
    if root.xpath("//@*[contains(., '。') or contains(., '，')]"):
        source.note("left out the text in attributes")
    entries = [*root.iterfind(".//{*}channel/{*}item"), *root.iterfind(".//{*}feed/{*}entry")]
    parts = [part for entry in entries for part in entry if _FEED_TEXT.search(part.tag)]
    whole = _BREAK.join(map(_xml_text, parts or [root]))
    return "\n".join(filter(None, (without_html(line).strip() for line in whole.split(_BREAK))))


def _xml_text(element: Any) -> str:
    """An element has a line of its own, unless it is a style or stands in running text."""
    pieces = [element.text or ""]
    is_running = any((one.tail or "").strip() for one in element)
    is_running |= len(element) == 1 and bool(pieces[0].strip())
    for child in element:
        name = child.tag.rpartition("}")[2].lower()
        is_inline = name not in ("p", "br", "div") if is_running else name in _STYLES.split("|")
        edge = "" if is_inline else _BREAK
        pieces += [edge, "" if name in ("rt", "rp") else _xml_text(child), edge, child.tail or ""]
    return "".join(pieces)
