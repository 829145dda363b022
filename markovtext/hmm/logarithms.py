"""The textbook's α and β with no scaling, as logarithms, which cannot underflow.

`--trace` prints these tables, and `inference` turns to them where its scaling is not enough.
"""

import math

import numpy as np

from markovtext.runtime.arrays import Float64s, Floats, Int64s
from markovtext.runtime.kernels import kernel
from markovtext.viterbi import IMPOSSIBLE, Trellis

_NEGLIGIBLE = 40.0  # A term that is so many nats below the largest cannot change a sum.
_CELLS = 1 << 18  # So many of ξ are worked out at a time.


def forward(
    model: Trellis, symbols: Int64s, bounds: Int64s, keep: bool = True
) -> tuple[Float64s, Float64s]:
    """log P(O) of each sequence, and log α (T, S), which has no rows unless `keep`."""
    totals, arriving = _sweep(
        model.start, model.transition.T, model.emission, symbols, bounds, keep
    )
    return totals, arriving + model.emission[symbols[: len(arriving)]]


def backward(model: Trellis, symbols: Int64s, bounds: Int64s) -> Float64s:
    """log β (T, S). Its recurrence is that of α, run from the end with A transposed."""
    ones, turned = np.zeros(len(model.start)), bounds[-1] - bounds[::-1]
    return _sweep(ones, model.transition, model.emission, symbols[::-1].copy(), turned, True)[1][
        ::-1
    ]


def xi(alpha: Float64s, transition: Floats, onward: Float64s) -> Float64s:
    """ξ (steps, S, S), from the logarithms of α_t, of A and of b_j(o_{t+1}) β_{t+1}(j)."""
    return _shares(alpha[:, :, None] + transition + onward[:, None, :], axis=(1, 2))


def smoothed(
    model: Trellis, symbols: Int64s, bounds: Int64s, pairs: bool
) -> tuple[Float64s, Float64s, Float64s | None]:
    """The fields of `inference.Smoothed`."""
    totals, alpha = forward(model, symbols, bounds)
    if totals.min() == IMPOSSIBLE:
        return totals, alpha, None
    beta, transitions = backward(model, symbols, bounds), None
    if pairs:
        steps = np.setdiff1d(np.arange(len(symbols)), bounds)  # These have a step before them.
        transitions = np.zeros(model.transition.shape)
        for t in np.array_split(steps, len(steps) * transitions.size // _CELLS + 1):
            onward = model.emission[symbols[t]] + beta[t]
            transitions += xi(alpha[t - 1], model.transition, onward).sum(axis=0)
    return totals, _shares(alpha + beta, axis=(1,)), transitions


def _shares(logarithms: Float64s, axis: tuple[int, ...]) -> Float64s:
    shares: Float64s = np.exp(logarithms - logarithms.max(axis, keepdims=True))
    shares /= shares.sum(axis, keepdims=True)
    return shares


def _sweep(
    start: Floats, into: Floats, emission: Floats, symbols: Int64s, bounds: Int64s, keep: bool
) -> tuple[Float64s, Float64s]:
    """The totals, and log Σ_i α_{t-1}(i) a_ij for each t and j. `into[j, i]` is log a_ij."""
    totals, table = np.zeros(len(bounds) - 1), np.empty((len(symbols) * keep, len(start)))
    model = Trellis(start, np.ascontiguousarray(into), emission)
    _recur(model, symbols, bounds, totals, table, *np.empty((3, len(start))))
    return totals, table


@kernel(cost=lambda model, symbols, *_: 0.5 * len(symbols) * (model.transition.size + 20))
def _recur(
    model: Trellis,
    symbols: Int64s,
    bounds: Int64s,
    totals: Float64s,
    table: Float64s,
    alpha: Float64s,
    arriving: Float64s,
    terms: Float64s,
) -> None:
    start, into, emission = model
    for sequence in range(len(totals)):
        for t in range(bounds[sequence], bounds[sequence + 1]):
            for j in range(len(start)):
                arriving[j] = start[j]
                if t > bounds[sequence]:
                    for i in range(len(start)):
                        terms[i] = alpha[i] + into[j, i]
                    arriving[j] = _log_sum(terms)
            for j in range(len(start)):
                alpha[j] = arriving[j] + emission[symbols[t], j]
                if len(table):
                    table[t, j] = arriving[j]
        if bounds[sequence] < bounds[sequence + 1]:
            totals[sequence] = _log_sum(alpha)


def _log_sum(terms: Float64s) -> float:
    """log Σ exp(term), with the largest term taken out."""
    top, total = IMPOSSIBLE, 0.0
    for term in terms:
        top = term if term > top else top
    for term in terms:
        if term > top - _NEGLIGIBLE:
            total += math.exp(term - top)
    return top + math.log(total) if total > 1 else top
