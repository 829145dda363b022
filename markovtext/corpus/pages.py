"""Documents as their lines of text. Web pages and Word files have modules of their own."""

import re
from collections.abc import Iterator

from markovtext.corpus import markup, word
from markovtext.corpus.containers import blamed_on
from markovtext.corpus.sources import Source

_WIKI_TAG = re.compile(r"<doc id=.*>|</doc>")
_FRONT_MATTER = re.compile(
    r"\A--- *\n(?=(?:(?!---).*\n)*[A-Za-z_-]+:)(?:(?:[^\s:]+:|[ #]|- ).*\n|\n)*?--- *\n"
)
_TIMES = r"^ *\d++:[\d :.,]*+-+>.*"
_CUE = re.compile(rf"(?m)(?:^ *\d+ *\n)?{_TIMES}")
# In WebVTT a cue may have a name, and some blocks are no cues.
_VTT = re.compile(
    rf"(?m)(?<=\n\n)(?:.+\n{_TIMES}|(?:WEBVTT|NOTE|STYLE|REGION)\b.*(?:\n(?!.*-->).+)*)"
)
_CAPTION_TAG = re.compile(
    r"(?i)<rt>.*?</rt>|</?(?:[bisu]|ruby|(?:[cv]|lang|font)(?:[. ][^<>]*)?|\d[\d:.]+)>"
    r"|\{(?:\\|[a-z]:).*?}"
)
_NO_MESSAGE = re.compile(
    r"(?m)^(?:={9,}$|消息(?:记录（|分组:|对象:).*)|\[(?:图片|表情|语音|视频|文件|动画表情)]"
)
_NAME, _DATE = (
    r"([^\n:：]{1,40}?)",
    r"(?:\d{4}[-/年])?\d\d?[-/月]\d\d?日?,? [上下午AP M]*\d\d?:\d\d",
)
ACCOUNT = r"(.{0,60}(?:\(\d+\)|<\S+>)) *$"  # a name with its number or address, as QQ has it
_SENDERS = [  # the strictest first, since a message may name a time too
    form.replace("TIME", _DATE + seconds)
    for seconds in (r":\d\d", "")
    for form in (
        "TIME " + ACCOUNT,
        rf"\[TIME] {_NAME}[:：] ?",
        rf"{_NAME} \(TIME\)[:：]? ?",
        rf"TIME +{_NAME} *$",
        rf"{_NAME}:?\s+TIME *$",
    )
]


def senders(head: list[str]) -> tuple[str, list[str]]:
    """The pattern of what a chat has above or before each message, and the names that it finds."""
    found = [(f"(?m)^{one}", re.findall(f"(?m)^{one}", "\n".join(head))) for one in _SENDERS]
    most = max(len(names) for _, names in found)
    return next(one for one in found if len(one[1]) >= 0.7 * most)


def lines_of(source: Source, form: str) -> Iterator[str]:
    """`form` is one of `sources.PAGES`."""
    if form == "wiki":
        return (markup.without_html(one) for one in source.lines() if not _WIKI_TAG.fullmatch(one))
    read = {
        "markup": markup.text_of,
        "markdown": _markdown,
        "subtitles": _captions,
        "word": word.text_of,
        "chat": _messages,
    }
    with blamed_on(source.name):
        if not (text := read[form](source)).strip():
            source.note("it has no text")
    return iter(text.split("\n"))


def _markdown(source: Source) -> str:
    from markdown_it import MarkdownIt

    # Chinese indents its paragraphs. A table would lose the cells past the width of its header.
    parser = MarkdownIt("commonmark", {"maxNesting": 10**9}).enable("strikethrough").disable("code")
    parser.validateLink = bool  # type: ignore[assignment]
    text = _FRONT_MATTER.sub("", "\n".join(source.lines()) + "\n")
    # A footnote, or a line such as [张三]: 你好, would pass for the definition of a link.
    text = re.sub(r"(?m)^ *(?=\[[^]\n]*]: *[^\0-\x7f])", r"\\", re.sub(r"\[\^\w+]:?", "", text))
    tokens = parser.parse(text)
    if code := sum(token.content.count("\n") for token in tokens if token.type == "fence"):
        source.note(f"left out {code:,} line(s) of fenced code")
    for child in (child for token in tokens for child in token.children or ()):
        if child.type == "html_inline" and re.match(rf"(?i)</?(?:{markup.RAW})\b", child.content):
            child.type = "text"  # in a sentence, such a tag is spoken of and not used
    shown = [token for token in tokens if token.type != "fence"]
    text = markup.of_html(parser.renderer.render(shown, parser.options, {}))
    text = re.sub(r"(?m)^[|: -]++$", "", text)
    text = re.sub(r"(?m)^\|.*", lambda row: "\n".join(map(str.strip, row[0].split("|"))), text)
    return text.replace("**", "")  # CommonMark misses emphasis beside Chinese punctuation


def _captions(source: Source) -> str:
    text = "\n".join(["", "", *map(str.rstrip, source.lines())])
    if "[Events]" in text:
        from pysubs2 import SSAFile

        text = "\n".join(one.plaintext for one in SSAFile.from_string(text, "ass") if one.is_text)
    else:  # pysubs2 takes all between two cues for a caption
        text = _CUE.sub("", _VTT.sub("", text) if text.lstrip().startswith("WEBVTT") else text)
        text = _CAPTION_TAG.sub("", text).replace(r"\N", "\n").replace(r"\h", " ")
    return "\n".join(filter(None, markup.without_html(text).split("\n")))


def _messages(source: Source) -> str:
    sender, names = senders(source.head())
    if not names:
        raise source.error("no line has a sender with a date and a time, as a chat export does")
    source.note("read as a chat, without its senders and times; --input-format text keeps them")
    text = "\n".join(filter(str.strip, source.lines()))
    return "\n".join(filter(None, _NO_MESSAGE.sub("", re.sub(sender, "", text)).split("\n")))
