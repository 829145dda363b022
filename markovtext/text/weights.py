"""Texts that count more than once, as the lines of a search log do."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import repeat, zip_longest
from typing import Any, Self

import numpy as np

from markovtext.errors import InputError
from markovtext.runtime.arrays import Float64s, Int64s, Ints, lengths, offsets
from markovtext.text import checks

Weights = Iterable[float] | float | None
_MOST = 1e15  # Sums of counts stay exact in a float.


class Weighted(str):
    """A text with its count, which `read_texts` gives where a file has one."""

    __slots__ = ("weight",)
    weight: float

    def __new__(cls, text: str, weight: float = 1) -> Self:
        self = super().__new__(cls, text)
        self.weight = weight
        return self


class WeightedLines(str):
    """Texts joined by line ends, with the weight of each."""

    __slots__ = ("starts", "weights")
    starts: Int64s
    weights: Float64s

    @classmethod
    def of(cls, texts: list[str]) -> Self:
        """From texts, of which any may be `Weighted`."""
        self = cls("\n".join(texts))
        self.starts = offsets(lengths(texts) + 1)[:-1]
        self.weights = np.array([getattr(text, "weight", 1) for text in texts], np.float64)
        return self

    def at(self, places: Ints) -> Float64s:
        """The weight of the text at each offset."""
        return self.weights[self.starts.searchsorted(places, "right") - 1]


def weighed(texts: Any, weights: Weights = None) -> Iterator[tuple[Any, float]]:
    """Each text or list of words, with its weight: that of `weights`, or of a mapping such as a
    Counter, or its own, or 1. Those that weigh nothing are left out."""
    if isinstance(texts, Mapping) and weights is None:
        weights = texts.values()
    each = checks.each(checks.words, texts)
    if weights is None:
        pairs = ((text, text.weight if type(text) is Weighted else 1) for text in each)
    else:
        pairs = _paired(each, weights)
    return (pair for pair in pairs if pair[1])


def checked(weight: Any) -> float:
    """A weight."""
    if not (isinstance(weight, int | float | np.integer | np.floating) and 0 <= weight <= _MOST):
        raise InputError(f"a weight is a number from 0 to 10^15, not {weight!r:.60}")
    return float(weight)


def _paired(texts: Iterator[Any], weights: object) -> Any:
    if not isinstance(weights, Iterable):
        yield from zip(texts, repeat(checked(weights)))
        return
    for text, weight in zip_longest(texts, weights, fillvalue=(missing := object())):
        if text is missing or weight is missing:
            raise InputError("there must be as many weights as texts")
        yield text, checked(weight)
