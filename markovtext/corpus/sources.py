"""Text files as lines: the one way in for corpora, queries and word lists."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

from markovtext import files, limits
from markovtext.corpus.containers import PACKED, STDIN, Stream, streams, suffix_of
from markovtext.errors import InputError, Notify, ignore
from markovtext.files import FilePath

TAGGED = ("word/tag", "word_tag", "word(tag)", "columns", "conllu")
PAGES = ("markup", "markdown", "subtitles", "word", "wiki")
DUMPS = ("json", "table", "spreadsheet", "parquet", "sogou")
FORMATS = ("text", *TAGGED, *DUMPS, *PAGES)
Paths = FilePath | Iterable[FilePath]

_ZERO_WIDTH = re.compile(
    "[\x1a\xad\u200b\u200e\u200f\u2060\ufeff]|[\u200c\u200d](?![\u0600-\u2bff\U0001f000-\U0001faff])"
)
_HEAD = 200  # lines that show a file's format


@dataclass(frozen=True)
class Reading:
    """How to read files. What is left as None is worked out from each file."""

    encoding: str | None = None
    field: str | Sequence[str] | None = None
    input_format: str | None = None
    skip_damaged: bool = False
    notify: Notify = ignore
    join_lines: bool = False

    def __post_init__(self) -> None:
        limits.one_of("input-format", self.input_format or "text", FORMATS)

    @property
    def fields(self) -> list[str]:
        """The names of the text fields that were asked for."""
        return [self.field] if isinstance(self.field, str) else list(self.field or ())


class Source:
    """One file. Its bytes are decoded only when its lines are asked for."""

    def __init__(self, name: str, pieces: Iterator[str], stream: Stream | None = None) -> None:
        self.name, self.suffix, self.stream = name, suffix_of(name), stream
        self.named = stream is None or stream.named
        self.batches: Iterator[list[str]] = _whole_lines(name, pieces)
        """Its lines, as many at a time as have arrived."""

    def lines(self) -> Iterator[str]:
        """Its lines, without their line ends."""
        return chain.from_iterable(self.batches)

    def head(self) -> list[str]:
        """The first lines that are not blank, without taking them from the file."""
        taken: list[list[str]] = []
        head: list[str] = []
        for batch in self.batches:
            taken.append(batch)
            head += filter(str.strip, (visible(line[:100_000]) for line in batch[: 5 * _HEAD]))
            if len(head) >= _HEAD or (head and len(taken) > 8):
                break
        self.batches = chain(taken, self.batches)
        return head[:_HEAD]


def sources(paths: Paths, reading: Reading, keep: str = "") -> Iterator[Source]:
    """Each file. Read it before asking for the next."""
    keep = "packed" if reading.input_format in PACKED.values() else keep
    for stream in streams(paths, reading.notify, keep):
        encoding = reading.encoding or ("utf-8" if stream.name == STDIN else None)
        text = files.decoded(
            stream.data, stream.name, encoding, reading.skip_damaged, reading.notify
        )
        yield Source(stream.name, text, stream)


def lines_of(paths: Paths, reading: Reading, keep: str = "") -> Iterator[str]:
    """The lines of all the files, whatever they hold."""
    return chain.from_iterable(source.lines() for source in sources(paths, reading, keep))


def visible(line: str) -> str:
    """The line without its zero-width characters."""
    return _ZERO_WIDTH.sub("", line)


def _whole_lines(name: str, pieces: Iterator[str]) -> Iterator[list[str]]:
    unfinished: list[str] = []
    size = 0
    for piece in pieces:
        *lines, rest = piece.split("\n")
        if lines:
            lines[0] = "".join([*unfinished, lines[0]])
            unfinished, size = [], 0
            yield lines
        unfinished.append(rest)
        size += len(rest)
        if size > limits.LINE_CHARACTERS:
            raise InputError(f"{name} has a line of over {limits.LINE_CHARACTERS:,} characters")
    if size:
        yield ["".join(unfinished)]
