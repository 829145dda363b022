"""Counts to probabilities: interpolated modified Kneser-Ney, as KenLM estimates it.

    p(w | h) = (a(h w) − D(a)) / S(h) + γ(h) · p(w | shorter h)

Here a is the adjusted count, S(h) is its sum after h, and γ(h) is the share that the discounts D
and pruning set free. Unigrams interpolate with the uniform distribution. With raw counts and no
discount, the same equation is the classroom's count of the pair / count of the word.
"""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from markovtext.ngram.counts import Counts, Tree
from markovtext.ngram.table import Table, longest, with_peaks
from markovtext.ngram.vocabulary import FIRST_WORD, START
from markovtext.runtime.arrays import Floats, Int32s, Ints, Uint32s
from markovtext.runtime.kernels import kernel
from markovtext.runtime.parallel import threaded

_SLICE = 1 << 19  # nodes worked on at a time


class Corpus(NamedTuple):
    """What a smoothing method is given."""

    counts: Counts
    suffix: Int32s  # (nodes,) the node without the first word
    min_count: int  # rarer n-grams are about to be dropped, and must leave their share behind
    size: int  # V: the words that are kept, with </s> and <unk>
    add: float
    lambdas: Sequence[float]  # the interpolation's weights, if they were set by hand


def smoothed(
    counts: Counts,
    estimate: Callable[[Corpus], tuple[Floats, Floats]],
    min_count: int,
    add: float,
    lambdas: Sequence[float] = (),
) -> tuple[Counts, Table]:
    """The counts that pruning leaves, and their model."""
    tree, levels, suffix = counts.tree, counts.levels, link_suffixes(counts)
    kept_words = int(np.count_nonzero(tree.times[1 + FIRST_WORD : levels[2]] >= min_count))
    probability, backoff = estimate(Corpus(counts, suffix, min_count, kept_words + 2, add, lambdas))
    probability[[0, 1 + START]] = 0
    if min_count > 1:
        return _pruned(counts, min_count, suffix, backoff, probability)
    return counts, with_peaks(
        tree.word, tree.first, suffix[: levels[-2]].copy(), backoff, probability
    )


def kneser_ney(corpus: Corpus) -> tuple[Floats, Floats]:
    """Below the highest order, an n-gram's count is adjusted to the number of words before it."""
    tree, levels = corpus.counts.tree, corpus.counts.levels
    adjusted = tree.times[: max(levels[-2], levels[2])].copy()
    _count_left_neighbours(corpus.suffix[levels[2] :], adjusted)
    return _discounted(corpus, adjusted, discounts, np.float32)


def relative_frequency(corpus: Corpus) -> tuple[Floats, Floats]:
    """The classroom's fractions. They are compared with exact ones, so they get all the digits."""
    raw = corpus.counts.tree.times[: corpus.counts.levels[2]].copy()
    return _discounted(corpus, raw, lambda _: np.zeros(4), np.float64)


def _discounted(
    corpus: Corpus, adjusted: Uint32s, discounts_of: Callable[[Ints], Floats], dtype: type
) -> tuple[Floats, Floats]:
    """`adjusted` has the counts of the first nodes; the rest keep their own."""
    counts, suffix, min_count = corpus.counts, corpus.suffix, corpus.min_count
    tree, levels = counts.tree, counts.levels
    adjusted[1 + START] = 0
    adjusted.flags.writeable = False
    probability: Floats = np.empty(levels[-1], dtype)
    backoff: Floats = np.empty(levels[-2], dtype)
    probability[0] = 1 / corpus.size

    def interpolate(order: int) -> None:
        weights = adjusted if levels[order + 1] <= len(adjusted) else tree.times
        discount = discounts_of(weights[levels[order] : levels[order + 1]])
        shared = (tree, weights, discount, min_count, suffix, probability, backoff)
        _in_slices(counts, order, lambda begin, end: _interpolate(begin, end, *shared))

    for order in range(1, len(levels) - 1):
        interpolate(order)
    return probability, backoff


def discounts(adjusted: Ints) -> Floats:
    """D(0) to D(3 or more), from how many n-grams of one order have each count."""
    t = [int(np.count_nonzero(adjusted == k)) for k in range(5)]
    if all(t[1:4]):
        y = t[1] / (t[1] + 2 * t[2])
        estimates = [k - (k + 1) * y * t[k + 1] / t[k] for k in (1, 2, 3)]
        # A discount of 0 would leave some contexts nothing to back off with.
        if all(0 < d <= k for k, d in enumerate(estimates, 1)) and t[4]:
            return np.array([0, *estimates])
    return np.array([0, 0.5, 1, 1.5])


def link_suffixes(counts: Counts) -> Int32s:
    """For each node, the node of its longest proper suffix."""
    suffix = np.zeros(counts.levels[-1], np.int32)
    for order in range(2, len(counts.levels) - 1):
        _in_slices(counts, order, lambda begin, end: _link(begin, end, counts.tree, suffix))
    return suffix


def _in_slices(counts: Counts, order: int, work: Callable[[int, int], None]) -> None:
    """Call `work` on ranges that cover the contexts of an order, in threads."""
    begin, end, last = counts.levels[order - 1 : order + 2]
    marks = np.arange(end + _SLICE, last, _SLICE, dtype=np.int32)
    bounds = [begin, *np.searchsorted(counts.tree.first, marks).tolist(), end]
    list(threaded(lambda pair: work(*pair), pairwise(bounds)))


def _pruned(
    counts: Counts, min_count: int, suffix: Int32s, backoff: Floats, probability: Floats
) -> tuple[Counts, Table]:
    """Drop the rare n-grams. What is kept has its prefix and suffix kept, as they are no rarer."""
    tree, contexts = counts.tree, len(backoff)
    kept = tree.times >= min_count
    kept[: 1 + FIRST_WORD] = True
    moved = np.zeros(len(kept) + 1, np.int32)  # the new number of each node
    np.cumsum(kept, out=moved[1:])
    kept_contexts = np.flatnonzero(kept[:contexts])
    first = moved[tree.first[np.append(kept_contexts, contexts)]]
    small = Tree(moved[1 + tree.word[kept]] - 1, first, tree.times[kept])
    words = counts.words.chosen(kept[1 + FIRST_WORD : counts.levels[2]])
    links = moved[suffix[kept_contexts]]
    table = with_peaks(small.word, first, links, backoff[kept_contexts], probability[kept])
    return Counts(words, small, moved[counts.levels].tolist()), table


def _children_cost(begin: int, end: int, tree: Tree, *_: object) -> float:
    return 3.0 * int(tree.first[end] - tree.first[begin])


@kernel(cost=_children_cost)
def _link(begin: int, end: int, tree: Tree, suffix: Int32s) -> None:
    for context in range(begin, end):
        for node in range(tree.first[context], tree.first[context + 1]):
            suffix[node] = longest(tree.word, tree.first, suffix, suffix[context], tree.word[node])


@kernel(cost=0.4)
def _count_left_neighbours(suffixes: Ints, adjusted: Ints) -> None:
    """N-grams that start with <s>, or are of the highest order, have none and keep their count."""
    for i in range(len(suffixes)):
        adjusted[suffixes[i]] = 0
    for i in range(len(suffixes)):
        adjusted[suffixes[i]] += 1


@kernel(cost=_children_cost)
def _interpolate(
    begin: int,
    end: int,
    tree: Tree,
    adjusted: Ints,
    discount: Floats,
    min_count: int,
    suffix: Ints,
    probability: Floats,
    backoff: Floats,
) -> None:
    for context in range(begin, end):
        total = freed = 0.0
        for node in range(tree.first[context], tree.first[context + 1]):
            a = adjusted[node]
            total += a
            freed += discount[min(a, 3)] if tree.times[node] >= min_count else a
        gamma = freed / total if total else 1.0
        backoff[context] = gamma
        for node in range(tree.first[context], tree.first[context + 1]):
            a = adjusted[node]
            own = (a - discount[min(a, 3)]) / total if tree.times[node] >= min_count else 0.0
            probability[node] = own + gamma * probability[suffix[node]]
