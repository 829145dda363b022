"""What the tagger returns."""

from collections.abc import Iterator, Sequence
from functools import total_ordering
from itertools import repeat
from typing import Any, NamedTuple, overload

import numpy as np

from markovtext.output.display import html_table
from markovtext.runtime.arrays import Float64s, Int64s

START, END, TAG = range(3)


class Token(NamedTuple):
    """A word of a text: `text[start:end] == word`."""

    word: str
    tag: str
    start: int
    end: int


class ScoredToken(NamedTuple):
    """A token, with the probability that both its word and its tag are right."""

    word: str
    tag: str
    start: int
    end: int
    confidence: float


@total_ordering
class Tokens[T: (Token, ScoredToken) = Token](Sequence[T]):
    """The tokens of a text, kept as columns. A `Token` is made only when one is asked for.

    It compares, prints and goes into pandas as a list of them does.
    """

    __slots__ = ("_columns", "_confidences", "_tag_names", "text")

    def __init__(
        self, text: str, tag_names: list[str], columns: Int64s, confidences: Float64s | None
    ) -> None:
        """`columns` is (3, tokens): START, END, and TAG as an index into `tag_names`."""
        self.text, self._tag_names = text, tag_names
        self._columns, self._confidences = columns, confidences

    @property
    def words(self) -> list[str]:
        """The words, in the text's own characters."""
        text, (starts, ends) = self.text, self._columns[:TAG].tolist()
        return [text[start:end] for start, end in zip(starts, ends, strict=True)]

    @property
    def tags(self) -> list[str]:
        """The tag of each word."""
        return list(map(self._tag_names.__getitem__, self._columns[TAG].tolist()))

    @property
    def starts(self) -> list[int]:
        """Where each word starts in the text."""
        starts: list[int] = self._columns[START].tolist()
        return starts

    @property
    def ends(self) -> list[int]:
        """Where each word ends in the text."""
        ends: list[int] = self._columns[END].tolist()
        return ends

    @property
    def confidences(self) -> list[float] | None:
        """The confidence of each token, if that was asked for."""
        return None if self._confidences is None else self._confidences.tolist()

    def retagged(self, tags: list[str]) -> Tokens[T]:
        """The same words with other tags."""
        columns = np.vstack([self._columns[:TAG], np.arange(len(tags))])
        return Tokens(self.text, tags, columns, self._confidences)

    def __len__(self) -> int:
        return int(self._columns.shape[1])

    def __iter__(self) -> Iterator[T]:
        text, (starts, ends, tags) = self.text, self._columns.tolist()
        words = [text[start:end] for start, end in zip(starts, ends, strict=True)]
        kind: Any = Token
        columns: list[Any] = [words, map(self._tag_names.__getitem__, tags), starts, ends]
        if self._confidences is not None:
            kind, columns = ScoredToken, [*columns, self.confidences]
        # This is twice as fast as calling the class.
        return map(tuple.__new__, repeat(kind), zip(*columns, strict=True))

    @overload
    def __getitem__(self, index: int) -> T: ...
    @overload
    def __getitem__(self, index: slice) -> Tokens[T]: ...
    def __getitem__(self, index: int | slice) -> Any:
        range(len(self))[index]  # This raises what a list would.
        confidences = None if self._confidences is None else self._confidences[index]
        if isinstance(index, slice):
            return Tokens(self.text, self._tag_names, self._columns[:, index], confidences)
        start, end, tag = self._columns[:, index].tolist()
        token = Token(self.text[start:end], self._tag_names[tag], start, end)
        return token if confidences is None else ScoredToken(*token, float(confidences))

    def __eq__(self, other: object) -> bool:
        return list(self) == list(other) if isinstance(other, list | Tokens) else NotImplemented

    def __lt__(self, other: object) -> bool:
        return list(self) < list(other) if isinstance(other, list | Tokens) else NotImplemented

    def __reduce__(self) -> tuple[Any, ...]:
        return Tokens, (self.text, self._tag_names, self._columns, self._confidences)

    def __add__(self, other: Sequence[Any]) -> list[Any]:
        return [*self, *other]

    def __radd__(self, other: Sequence[Any]) -> list[Any]:
        return [*other, *self]

    def __repr__(self) -> str:
        return repr(list(self))

    def _repr_html_(self) -> str:
        return html_table(self[0]._fields if self else (), self)


class Tagging(NamedTuple):
    """One of the n best ways to tag a text."""

    tokens: Tokens[Any]
    probability: float  # given the text


class WrittenTagging(NamedTuple):
    """A `Tagging`, as `tag` prints it."""

    tokens: str
    probability: float
