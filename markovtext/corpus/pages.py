"""Documents as their lines of text. Web pages and Word files have modules of their own."""

import re
from collections.abc import Iterator

from markovtext.corpus import markup, word
from markovtext.corpus.containers import blamed_on
from markovtext.corpus.sources import Source

_WIKI_TAG = re.compile(r"<doc id=.*>|</doc>")
_FRONT_MATTER = re.compile(r"\A--- *\n[\w-]+:.*\n(?:(?:[\w-]+:|[ #]|- ).*\n|\n)*?--- *\n", re.ASCII)
# A cue's times, with its number or name above them; and WebVTT's blocks that are no cues.
_NO_CAPTION = re.compile(
    r"(?m)(?:(?<=\n\n).+\n|^ *\d+ *\n)?^[\d :.,]*:[\d :.,]*-->.*"
    r"|(?<=\n\n)(?:WEBVTT|NOTE|STYLE|REGION)\b.*(?:\n(?!.*-->).+)*"
)
_CAPTION_TAG = re.compile(
    r"(?i)<rt>.*?</rt>|</?(?:[bisu]|ruby|(?:[cv]|lang|font)(?:[. ][^<>]*)?|\d[\d:.]+)>|\{\\.*?}"
)
_TIME = r"\d{4}[-/年]\d\d?[-/月]\d\d?日?,? [上下午AP M]*\d\d?:\d\d(?::\d\d)?"
_NAME = r"[^\n，。！？：:]{1,40}?"
SENDER = re.compile(
    rf"^(?:{_TIME} +({_NAME}) *$|({_NAME}) +\(?{_TIME}\)?$|\[{_TIME}] ({_NAME})[:：] ?)"
)
"""What a chat export has above or before each message."""
_NO_MESSAGE = re.compile(
    r"^(?:={9,}$|消息(?:记录（|分组:|对象:).*)|\[(?:图片|表情|语音|视频|文件|动画表情)]"
)


def lines_of(source: Source, form: str) -> Iterator[str]:
    """`form` is one of `sources.PAGES`."""
    if form == "wiki":
        return (markup.without_html(one) for one in source.lines() if not _WIKI_TAG.fullmatch(one))
    if form == "chat":
        source.note("read as a chat, without its senders and times; --input-format text keeps them")
        return filter(None, (_NO_MESSAGE.sub("", SENDER.sub("", line)) for line in source.lines()))
    read = {
        "markup": markup.text_of,
        "markdown": _markdown,
        "subtitles": _captions,
        "word": word.text_of,
    }
    with blamed_on(source.name):
        if not (text := read[form](source)).strip():
            source.note("it has no text")
    return iter(text.split("\n"))


def _markdown(source: Source) -> str:
    from markdown_it import MarkdownIt

    # Chinese indents its paragraphs. A table would lose the cells past the width of its header.
    parser = MarkdownIt("commonmark", {"maxNesting": 10**9}).enable("strikethrough").disable("code")
    # [^1]: 脚注 is text, though it has the form of a link's definition.
    parser.validateLink = lambda url: bool(re.search(r"[./#]|^[\w-]*$", url))  # type: ignore[method-assign]
    tokens = parser.parse(_FRONT_MATTER.sub("", "\n".join(source.lines()) + "\n"))
    if code := sum(token.content.count("\n") for token in tokens if token.type == "fence"):
        source.note(f"left out {code:,} line(s) of fenced code")
    for child in (child for token in tokens for child in token.children or ()):
        if child.type == "html_inline" and re.match(rf"(?i)</?(?:{markup.CODE})\b", child.content):
            child.type = "text"  # in a sentence, such a tag is spoken of and not used
    shown = [token for token in tokens if token.type != "fence"]
    text = markup.of_html(parser.renderer.render(shown, parser.options, {}))
    text = re.sub(r"(?m)^[|: -]*\|[|: -]*$| *\| *", "\n", text)
    return text.replace("**", "")  # CommonMark misses emphasis beside Chinese punctuation


def _captions(source: Source) -> str:
    text = "\n".join(["", "", *map(str.rstrip, source.lines())])
    if "-->" in text and "[Events]" not in text:  # pysubs2 takes all between two cues for a caption
        text = _CAPTION_TAG.sub("", _NO_CAPTION.sub("", text)).replace(r"\N", "\n")
    else:
        from pysubs2 import SSAFile

        text = "\n".join(one.plaintext for one in SSAFile.from_string(text.strip()) if one.is_text)
    return "\n".join(filter(None, markup.without_html(text).split("\n")))
