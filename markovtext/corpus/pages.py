"""Documents as their lines of text. Web pages, chats and Word files have modules of their own."""

import re
from collections.abc import Iterator

from markovtext.corpus import chat, markup, word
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


def lines_of(source: Source, form: str) -> Iterator[str]:
    """`form` is one of `sources.PAGES`."""
    if form == "wiki":
        return (markup.without_html(one) for one in source.lines() if not _WIKI_TAG.fullmatch(one))
    with blamed_on(source.name):
        if not (text := _READERS[form](source)).strip():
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


_READERS = {"markup": markup.text_of, "word": word.text_of, "chat": chat.text_of}
_READERS |= {"markdown": _markdown, "subtitles": _captions}
