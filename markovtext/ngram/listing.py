"""A model's counts as lists."""

from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np

from markovtext import limits
from markovtext.errors import ModelError
from markovtext.ngram import table
from markovtext.ngram.model import BackoffModel
from markovtext.ngram.vocabulary import FIRST_WORD, NEVER, PUNCTUATION, WORD
from markovtext.runtime.arrays import Int32s

_ROWS = 1 << 16  # made at a time


class Bigram(NamedTuple):
    """A row of the bigram table."""

    word: str
    next: str
    count: int  # type: ignore[assignment]
    frequency: float  # count of the pair / count of the word


class Ngram(NamedTuple):
    """A row of a frequency list."""

    ngram: str  # its words, with spaces between
    count: int  # type: ignore[assignment]
    frequency: float  # among all the n-grams of its order, without <s> and </s>


def rows(
    model: BackoffModel,
    first: int | None,
    order: int | None,
    k: int | None,
    min_count: int,
    punctuation: bool,
) -> Iterator[Bigram] | Iterator[Ngram]:
    """With no order, the bigram table: by word unless `k` is given, and then commonest first."""
    model.need_counts("to list")
    n = 2 if order is None else order
    limits.within("order", n, limits.ORDER)
    if n > model.settings.order:
        raise ModelError(
            f"this model is of order {model.settings.order}, so it has no counts of {n} words"
        )
    begin, end = (1, model.levels[2]) if first is None else (1 + first, 2 + first)
    for _ in range(1, n):
        begin, end = model.table.first[[begin, end]].tolist()
    nodes = np.arange(begin, end, dtype=np.int32)
    nodes = nodes[model.frequency[nodes] >= max(min_count, 1)]
    lowest_class = (NEVER if order is None else PUNCTUATION) if punctuation else WORD
    if lowest_class > NEVER:
        nodes = nodes[model.vocabulary.classes[model.rows(nodes, n)].min(axis=1) >= lowest_class]
    nodes = nodes[np.argsort(~model.frequency[nodes], kind="stable")][:k]
    if order is None and k is None:
        nodes = nodes[np.argsort(table.parents(model.table.first, nodes), kind="stable")]
    names = np.array(list(map(model.vocabulary.shown, model.vocabulary.words)), object)
    parts = (nodes[at : at + _ROWS] for at in range(0, len(nodes), _ROWS))

    def bigrams(part: Int32s) -> Iterator[Bigram]:
        words, counts = model.rows(part, 2), model.frequency[part]
        shares = counts / model.frequency[1 + words[:, 0]]
        return map(Bigram, *names[words.T].tolist(), counts.tolist(), shares.tolist(), strict=True)

    if order is None:
        return chain.from_iterable(map(bigrams, parts))
    every = model.nodes(n)
    total = model.frequency[every[model.rows(every, n).min(axis=1) >= FIRST_WORD]].sum()
    return (
        Ngram(" ".join(words), count, count / int(total))
        for part in parts
        for words, count in zip(
            names[model.rows(part, n)].tolist(), model.frequency[part].tolist(), strict=True
        )
    )
