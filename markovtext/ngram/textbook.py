"""The smoothings that courses compare with Kneser-Ney.

Each goes up through the orders. For an n-gram h w, c is its count, N the count of all n-grams that
begin with h, and `lower` the probability of w after the shorter context. Below the unigrams lies
the uniform distribution over V words, which include </s> and <unk>.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from markovtext.ngram.smoothing import Corpus
from markovtext.ngram.vocabulary import START
from markovtext.runtime.arrays import Bools, Float64s, Floats, Int64s

_KATZ_LIMIT = 5  # larger counts are trusted as they are
_EM_PASSES = 25
_ROUNDING = 1e-12  # Fractions that sum to 1 may leave so much.


class _Order(NamedTuple):
    """The n-grams of one order."""

    n: int
    nodes: slice
    context: Int64s  # numbered from 0
    contexts: int
    count: Float64s  # type: ignore[assignment]  # c
    kept: Bools  # by pruning
    lower: Float64s

    def summed(self, values: Float64s | Bools) -> Float64s:
        """For each context, the sum over its n-grams."""
        return np.bincount(self.context, values, self.contexts).astype(np.float64)

    @property
    def total(self) -> Float64s:
        """N, for each n-gram."""
        return self.summed(self.count)[self.context].clip(min=1)

    def interpolated(self, own: Float64s) -> tuple[Float64s, Float64s]:
        """p = own + γ · lower, where γ is what the context's own terms leave."""
        own = own * self.kept
        gamma = 1 - self.summed(own)
        gamma[gamma < _ROUNDING] = 0
        return own + gamma[self.context] * self.lower, gamma


def add_k(corpus: Corpus) -> tuple[Floats, Floats]:
    """p = (c + k) / (N + k V), in the longest context alone. That is a shorter one at the start of
    a sentence. Every other context gives 1 / V."""
    highest = len(corpus.counts.levels) - 2

    def estimate(order: _Order) -> tuple[Float64s, Float64s]:
        longest = (order.n == highest) | _opens_sentence(corpus, order)
        return order.interpolated(longest * order.count / (order.total + corpus.add * corpus.size))

    return _by_order(corpus, estimate)


def witten_bell(corpus: Corpus) -> tuple[Floats, Floats]:
    """p = (c + T · lower) / (N + T), where T is the number of different words seen after h."""

    def estimate(order: _Order) -> tuple[Float64s, Float64s]:
        types = order.summed(order.count > 0)[order.context]
        return order.interpolated(order.count / (order.total + types))

    return _by_order(corpus, estimate)


def deleted_interpolation(corpus: Corpus) -> tuple[Floats, Floats]:
    """p = λ · c / N + (1 − λ) · lower, with one λ for each order. Each token is held out in turn,
    which leaves (c − 1) / (N − 1), and EM finds the λ that predicts the held-out tokens best."""
    if corpus.lambdas:
        return _weighted_by_hand(corpus)
    held_out = np.full(corpus.counts.levels[-1], 1 / corpus.size)

    def estimate(order: _Order) -> tuple[Float64s, Float64s]:
        total, lower = order.total, held_out[corpus.suffix[order.nodes]]
        own = (order.count - 1).clip(min=0) / (total - 1).clip(min=1)
        tokens = float(order.count[total > 1].sum())  # the others leave their context unseen
        again = own > 0
        uses, odds, weight = order.count[again], lower[again] / own[again], 0.5
        for _ in range(_EM_PASSES):  # with one token added to each side, so that 0 < λ < 1
            weight = (float(uses @ (weight / (weight + (1 - weight) * odds))) + 1) / (tokens + 2)
        held_out[order.nodes] = np.where(total > 1, weight * own + (1 - weight) * lower, lower)
        return order.interpolated(weight * order.count / total)

    return _by_order(corpus, estimate)


def _weighted_by_hand(corpus: Corpus) -> tuple[Floats, Floats]:
    """p = Σ λ_n · c_n / N_n, over the orders n. At the start of a sentence, the contexts that would
    reach back past <s> are the longest one over again, so that has their weights too."""

    def estimate(order: _Order) -> tuple[Float64s, Float64s]:
        shorter, (own, *longer) = sum(corpus.lambdas[: order.n - 1]), corpus.lambdas[order.n - 1 :]
        weight = own + sum(longer) * _opens_sentence(corpus, order)
        share = weight / (shorter + weight) if shorter else 1.0
        return order.interpolated(share * order.count / order.total)

    return _by_order(corpus, estimate)


def katz(corpus: Corpus) -> tuple[Floats, Floats]:
    """p = d_c · c / N for an n-gram that was seen, and α(h) · lower for any other. With n_r the
    number of n-grams seen r times, Good-Turing's r* = (r + 1) n_{r+1} / n_r gives

        d_r = (r* / r − m) / (1 − m),    m = 6 n_6 / n_1,    for r up to 5

    A d_r outside (0, 1] counts as 1. A context that would keep nothing back has 1 added to N."""

    def estimate(order: _Order) -> tuple[Float64s, Float64s]:
        capped = order.count.clip(max=_KATZ_LIMIT + 2).astype(np.int64)
        n, d = np.bincount(capped, minlength=_KATZ_LIMIT + 3), np.ones(_KATZ_LIMIT + 3)
        m = (_KATZ_LIMIT + 1) * n[_KATZ_LIMIT + 1] / max(n[1], 1)
        for r in range(1, _KATZ_LIMIT + 1):
            if (
                n[1]
                and n[r]
                and m < 1
                and 0 < (d_r := ((r + 1) * n[r + 1] / n[r] / r - m) / (1 - m)) <= 1
            ):
                d[r] = d_r
        seen = order.kept & (order.count > 0)
        discounted = d[capped] * order.count * seen
        keeps_nothing = order.summed(order.count - discounted) < 1e-9
        own = discounted / (order.total + keeps_nothing[order.context])
        alpha = (1 - order.summed(own)) / (1 - order.summed(order.lower * seen))
        return np.where(seen, own, alpha[order.context] * order.lower), alpha

    return _by_order(corpus, estimate)


def _opens_sentence(corpus: Corpus, order: _Order) -> Bools:
    """Whether each n-gram begins with <s>."""
    begin, end, first = 1 + START, 2 + START, corpus.counts.tree.first
    for _ in range(1, order.n):
        begin, end = first[begin], first[end]
    node = np.arange(order.nodes.start, order.nodes.stop)
    return (begin <= node) & (node < end)


def _by_order(
    corpus: Corpus, estimate: Callable[[_Order], tuple[Float64s, Float64s]]
) -> tuple[Floats, Floats]:
    tree, levels = corpus.counts.tree, corpus.counts.levels
    probability, backoff = np.empty(levels[-1]), np.empty(levels[-2])
    probability[0] = 1 / corpus.size
    for n in range(1, len(levels) - 1):
        contexts, nodes = slice(*levels[n - 1 : n + 1]), slice(*levels[n : n + 2])
        sizes = np.diff(tree.first[contexts.start : contexts.stop + 1])
        count = tree.times[nodes] * (tree.word[nodes] != START).astype(np.float64)
        context, lower = np.repeat(np.arange(len(sizes)), sizes), probability[corpus.suffix[nodes]]
        order = _Order(n, nodes, context, len(sizes), count, count >= corpus.min_count, lower)
        probability[nodes], backoff[contexts] = estimate(order)
    return probability, backoff
