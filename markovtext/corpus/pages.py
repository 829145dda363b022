"""Documents as their lines of text: web pages, XML, Markdown, subtitles and Word files."""

import re
from collections.abc import Iterator

from markovtext.corpus.containers import blamed_on, seekable
from markovtext.corpus.markup import of_html, text_of, without_html
from markovtext.corpus.sources import Source

_WIKI_TAG = re.compile(r"<doc id=.*>|</doc>")


def lines_of(source: Source, form: str) -> Iterator[str]:
    """`form` is one of `sources.PAGES`."""
    if form == "wiki":
        return (without_html(line) for line in source.lines() if not _WIKI_TAG.fullmatch(line))
    with blamed_on(source.name):
        if form == "word":
            text = _of_word(source)
        elif form == "markup":
            text = text_of(source)
        else:
            read = {"markdown": _of_markdown, "subtitles": _of_subtitles}
            text = read[form]("\n".join(source.lines()))
    return iter(text.split("\n"))


def _of_markdown(text: str) -> str:
    from markdown_it import MarkdownIt

    text = re.sub(r"(?s)\A---\n.*?\n---\n", "", text)  # front matter
    html = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(text)
    return of_html(re.sub(r"(?s)<pre><code.*?</pre>", "", html)).replace(
        "**", ""
    )  # CommonMark misses emphasis beside Chinese punctuation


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
