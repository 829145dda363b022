"""Word files, as Word shows them with all changes accepted."""

import re
from typing import Any

from markovtext.corpus.sources import Source

_PARTS = ("document", "footnotes", "endnotes", "header", "footer", "diagrams/data")
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_OFF = {"0", "false", "off"}
_RUBY_FIELD = re.compile(r"\\o\\a\w\(\\s\\up ?\d+\(.*?\),(.*)\)")  # as WPS writes it


def text_of(source: Source) -> str:
    """The body, and then the notes, headers and footers."""
    from zipfile import ZipFile

    from lxml import etree

    with ZipFile(source.stream.data) as package:
        names = sorted(package.namelist())
        parts = [name for p in _PARTS for name in names if re.fullmatch(rf"word/{p}\d*\.xml", name)]
        if not "".join(parts).startswith("word/document"):
            raise source.error("it is no Word file, as it has no word/document.xml")
        if "word/comments.xml" in names and b":t>" in package.read("word/comments.xml"):
            source.note("left out the comments")
        texts = (etree.parse(package.open(p), etree.XMLParser(target=_Part(source))) for p in parts)
        return "\n".join(filter(None, texts))


class _Part(list[str]):
    """Takes the parser's events, so that memory follows the text and not the markup."""

    def __init__(self, source: Source) -> None:
        self._source, self._path, self._field = source, ["", ""], ""
        self._paragraphs = [[""]]  # each one's ending, then its text; a text box opens another
        self._hidden_from = 0  # the depth of the element that is not shown
        self._has_choice = False  # whether the last mc:Choice gave text, which its fallback repeats

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        (above, parent), name = self._path[-2:], tag.rpartition("}")[2]
        self._path.append(name)
        if self._hidden_from:
            return
        if name == "p":
            self._paragraphs.append(["\n"])
        elif name in ("del", "moveFrom") and (above, parent) == ("pPr", "rPr"):
            self._paragraphs[-1][0] = ""  # its mark is deleted, so it runs on into the next
        elif name in ("del", "moveFrom", "rt") or (name == "Fallback" and self._has_choice):
            self._hidden_from = len(self._path)
        elif name == "vanish" and above == "r" and not _OFF & {*attributes.values()}:
            self._hidden_from = len(self._path) - 2
        elif name in _CHARACTERS and parent == "r":
            self._paragraphs[-1].append(_CHARACTERS[name])
        elif name == "Choice":
            self._has_choice = False
        elif name == "fldChar":
            self._paragraphs[-1] += _RUBY_FIELD.findall(self._field)
            self._field = ""
        elif name == "altChunk" and self._source.loading.skip_damaged:
            self._source.note("skipped another file that it embeds")
        elif name == "altChunk":
            raise self._source.error(
                "it embeds another file: save it again in Word, or --skip-damaged"
            )

    def data(self, text: str) -> None:
        if self._path[-1] == "t" and not self._hidden_from:
            self._paragraphs[-1].append(text)
            self._has_choice = True
        elif self._path[-1] == "instrText":
            self._field += text

    def end(self, _: Any) -> None:
        depth, name = len(self._path), self._path.pop()
        if self._hidden_from:
            self._hidden_from *= depth > self._hidden_from
        elif name == "p":
            ending, *texts = self._paragraphs.pop()
            self.append("".join(texts) + ending)
            self._has_choice = True

    def close(self) -> str:
        return "".join(self).removesuffix("\n")
