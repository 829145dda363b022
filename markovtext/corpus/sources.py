"""Text files as lines: the one way in for corpora, queries and word lists."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

from markovtext import limits
from markovtext.corpus.containers import PACKED, STDIN, Stream, streams, suffix_of
from markovtext.errors import InputError, Notify, ignore
from markovtext.runtime import files
from markovtext.runtime.files import FilePath
from markovtext.runtime.parallel import batches

TAGGED = ("word/tag", "word_tag", "word(tag)", "columns", "conllu")
PAGES = ("markup", "markdown", "subtitles", "word", "wiki", "chat")
FORMATS = ("text", *TAGGED, "json", "table", "spreadsheet", "parquet", "sogou", *PAGES)
Paths = FilePath | Iterable[FilePath]

_ZERO_WIDTH = re.compile(
    "[\x1a\xad\u200b\u200e\u200f\u2060\ufeff]|[\u200c\u200d](?![\u0600-\u2bff\U0001f000-\U0001faff])"
)
HEAD = 200  # the lines or records that show what a file is like
NO_WEIGHTS = "none"  # in place of the name of a field
BATCH = 1 << 17  # characters


@dataclass(frozen=True)
class Loading:
    """How to read files. What is left as None is worked out from each file."""

    encoding: str | None = None
    field: str | Sequence[str] | None = None
    input_format: str | None = None
    skip_damaged: bool = False
    notify: Notify = ignore
    join_lines: bool = False
    weight_field: str | None = NO_WEIGHTS
    as_lines: bool = False  # A file of text is its lines, tabs and markup and all.

    def __post_init__(self) -> None:
        limits.one_of("input-format", self.input_format or "text", FORMATS)

    def keywords(self) -> dict[str, Any]:
        """As the arguments that all the public readers take."""
        own = "weight_field", "as_lines"
        return {name: value for name, value in vars(self).items() if name not in own}

    @property
    def weighs(self) -> bool:
        """Whether a column of counts is looked for."""
        return self.weight_field != NO_WEIGHTS

    @property
    def count_name(self) -> str | None:
        """The name of that column, if one was asked for."""
        return self.weight_field if self.weighs else None

    @property
    def fields(self) -> list[str]:
        """The names of the text fields that were asked for."""
        return [self.field] if isinstance(self.field, str) else list(self.field or ())


class Source:
    """One file, or the text in it. Its bytes are decoded only when its lines are asked for."""

    def __init__(self, stream: Stream, loading: Loading, pieces: Iterable[str] = ()) -> None:
        self.stream, self.loading = stream, loading
        self.name, self.suffix = stream.name, suffix_of(stream.name)
        self.batches: Iterator[list[str]] = _whole_lines(self.name, pieces)
        """Its lines, as many at a time as have arrived."""

    def holding(self, texts: Iterable[str]) -> Source:
        """The same file, with these texts for its lines."""
        pieces = ("\n".join(part) + "\n" for part in batches(texts, BATCH))
        return Source(self.stream, self.loading, pieces)

    def part(self, name: str) -> Source:
        """A part of the file, which is to it as a file is to its folder."""
        return Source(Stream(f"{self.name}, {name}", self.stream.data, False), self.loading)

    def note(self, remark: str) -> None:
        """Tell the user something about the file."""
        self.loading.notify(f"{self.name}: {remark}")

    def error(self, cause: str, line: int = 0) -> InputError:
        """An error that names the file, and the line if there is one."""
        return InputError(self.name + f", line {line}" * bool(line) + f": {cause}")

    def lines(self) -> Iterator[str]:
        """Its lines, without their line ends."""
        return chain.from_iterable(self.batches)

    def head(self) -> list[str]:
        """The first lines that are not blank, without taking them from the file."""
        taken: list[list[str]] = []
        head: list[str] = []
        for batch in self.batches:
            taken.append(batch)
            head += filter(str.strip, (visible(line[:100_000]) for line in batch[: 5 * HEAD]))
            if len(head) >= HEAD or (head and len(taken) > 8):
                break
        self.batches = chain(taken, self.batches)
        return head[:HEAD]


def sources(paths: Paths, loading: Loading, keep: str = "") -> Iterator[Source]:
    """Each file. Read it before asking for the next."""
    keep = "packed" if loading.input_format in PACKED.values() else keep
    for stream in streams(paths, loading.notify, keep):
        encoding = loading.encoding or ("utf-8" if stream.name == STDIN else None)
        text = files.decoded(
            stream.data, stream.name, encoding, loading.skip_damaged, loading.notify
        )
        yield Source(stream, loading, text)


def lines_of(paths: Paths, loading: Loading, keep: str = "") -> Iterator[str]:
    """The lines of all the files, whatever they hold."""
    return chain.from_iterable(source.lines() for source in sources(paths, loading, keep))


def visible(line: str) -> str:
    """The line without its zero-width characters."""
    return _ZERO_WIDTH.sub("", line)


def _whole_lines(name: str, pieces: Iterable[str]) -> Iterator[list[str]]:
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
