"""Forward-backward, as in Rabiner's tutorial, in pure functions over arrays.

    α_1(j) = π_j b_j(o_1)      α_t(j) = Σ_i α_{t-1}(i) a_ij · b_j(o_t)
    β_T(i) = 1                 β_t(i) = Σ_j a_ij · b_j(o_{t+1}) β_{t+1}(j)
    γ_t(i) = α_t(i) β_t(i)     ξ_t(i, j) = α_t(i) a_ij b_j(o_{t+1}) β_{t+1}(j)

Against underflow, each step's α is divided by a scale c_t, and β by the same. Then P(O) = Π c_t,
and γ and ξ need no division by it. c_t is Σ α_t when α has faded, and otherwise 1.

Scaling would still lose a state that falls 1e-308 behind the others and is later the only one
possible. `_forward` sees that coming, and the answer is then read from the unscaled tables of
`logarithms`.

Sequences lie end to end in `symbols`, T steps in all: the n-th is bounds[n]:bounds[n + 1].
"""

import math
from typing import NamedTuple

import numpy as np

from markovtext.hmm import logarithms
from markovtext.runtime.arrays import Bools, Float64s, Int64s, aligned_empty, log
from markovtext.runtime.kernels import kernel
from markovtext.viterbi import Trellis

_FADED = 1e-40  # α is scaled when all of it has fallen below this.
_UNSAFE = 1e-130  # A sum below this may have lost some of its terms.


class Tables(NamedTuple):
    """An HMM with S states and V symbols."""

    start: Float64s  # (S,) π
    transition: Float64s  # (S, S) A, from row to column
    emission: Float64s  # (V, S) B, a row for each symbol

    def in_logarithms(self) -> Trellis:
        """log π, log A and log B."""
        transition = aligned_empty(self.transition.shape, np.float64)  # This saves Viterbi a tenth.
        transition[:] = log(self.transition)
        return Trellis(log(self.start), transition, log(self.emission))


class Forward(NamedTuple):
    """The forward pass."""

    log_likelihoods: Float64s  # (sequences,) log P(O)
    alpha: Float64s  # (T, S) scaled
    scales: Float64s  # (T,) c


class Smoothed(NamedTuple):
    """Both passes. Where a sequence is impossible, only the likelihoods mean anything."""

    log_likelihoods: Float64s  # (sequences,) log P(O)
    gamma: Float64s  # (T, S)
    transitions: Float64s | None  # (S, S) Σ_t ξ_t, if it was asked for


def log_likelihoods(model: Tables, symbols: Int64s, bounds: Int64s) -> Float64s:
    """log P(O) of each sequence."""
    if scaled := forward(model, symbols, bounds, keep=False):
        return scaled.log_likelihoods
    return logarithms.forward(model.in_logarithms(), symbols, bounds, keep=False)[0]


def forward(model: Tables, symbols: Int64s, bounds: Int64s, keep: bool = True) -> Forward | None:
    """α and its scales, which have no rows unless `keep`. None if scaling is not enough."""
    steps, states = len(symbols) if keep else 0, len(model.start)
    scaled = Forward(np.empty(len(bounds) - 1), np.empty((steps, states)), np.empty(steps))
    scratch = np.empty(states), np.empty(states), np.empty(states, np.bool_)
    return scaled if _forward(model, symbols, bounds, scaled, *scratch) else None


def forward_backward(model: Tables, symbols: Int64s, bounds: Int64s, pairs: bool) -> Smoothed:
    """γ, and with `pairs` the sum of ξ."""
    scaled = forward(model, symbols, bounds)
    if not scaled:
        return Smoothed(*logarithms.smoothed(model.in_logarithms(), symbols, bounds, pairs))
    alpha, turned = scaled.alpha, model._replace(transition=model.transition.T.copy())
    gamma = alpha.copy() if pairs else alpha
    onward = np.empty((len(alpha) if pairs else 0, len(model.start)))
    if scaled.log_likelihoods.min() == -math.inf:
        return Smoothed(scaled.log_likelihoods, gamma, None)
    _backward(
        turned, symbols, bounds, scaled.scales, gamma, onward, *np.empty((2, len(model.start)))
    )
    transitions = model.transition * (alpha[:-1].T @ onward[1:]) if pairs else None
    return Smoothed(scaled.log_likelihoods, gamma, transitions)


def add_expected_counts(counts: Tables, symbols: Int64s, bounds: Int64s, found: Smoothed) -> None:
    """Baum-Welch's E step: Σ γ_1, Σ ξ, and Σ γ by symbol."""
    firsts = bounds[:-1][bounds[:-1] < bounds[1:]]
    counts.start[:] += found.gamma[firsts].sum(axis=0)
    assert found.transitions is not None
    counts.transition[:] += found.transitions
    _add_rows(found.gamma, symbols, counts.emission)


@kernel(cost=lambda model, symbols, *_: 0.3 * len(symbols) * (model.transition.size + 20))
def _forward(
    model: Tables,
    symbols: Int64s,
    bounds: Int64s,
    out: Forward,
    alpha: Float64s,
    arriving: Float64s,
    possible: Bools,
) -> bool:
    """Returns False if a possible state underflows. `possible` says where α is truly above 0."""
    start, transition, emission = model
    states = len(start)
    for sequence in range(len(bounds) - 1):
        begin, end, log_likelihood = bounds[sequence], bounds[sequence + 1], 0.0
        for t in range(begin, end):
            if t == begin:
                for j in range(states):
                    arriving[j] = start[j]
            else:
                _vector_times_matrix(alpha, transition, arriving)  # Σ_i α_{t-1}(i) a_ij
                if _has_underflowed(arriving, possible, transition):
                    return False
            symbol = symbols[t]
            for j in range(states):
                alpha[j] = arriving[j] * emission[symbol, j]
                possible[j] = (arriving[j] > 0) & (emission[symbol, j] > 0)
            scale = _rescale(alpha, possible, t + 1 == end)
            if math.isnan(scale):
                return False
            if scale != 1:
                log_likelihood += math.log(scale) if scale else -math.inf
            if len(out.scales):
                out.scales[t] = scale
                for j in range(states):
                    out.alpha[t, j] = alpha[j]
        out.log_likelihoods[sequence] = log_likelihood
    return True


@kernel(cost=lambda turned, symbols, *_: 0.3 * len(symbols) * (turned.transition.size + 20))
def _backward(
    turned: Tables,
    symbols: Int64s,
    bounds: Int64s,
    scales: Float64s,
    gamma: Float64s,
    onward: Float64s,
    beta: Float64s,
    ahead: Float64s,
) -> None:
    """`gamma` comes as α, and is multiplied by β. `turned` has A transposed. If `onward` has rows,
    it gets what ξ_{t-1} needs of step t: b_j(o_t) β_t(j) / c_t, or 0 where a sequence begins."""
    states = len(beta)
    for sequence in range(len(bounds) - 1):
        for j in range(states):
            beta[j] = 1.0
        for t in range(bounds[sequence + 1] - 1, bounds[sequence] - 1, -1):
            symbol, share = symbols[t], 1 / scales[t]
            for j in range(states):
                term = turned.emission[symbol, j] * share * beta[j]
                ahead[j] = term if gamma[t, j] > 0 else 0.0  # Where α is 0, β may overflow.
                gamma[t, j] *= beta[j]
            if len(onward):
                for j in range(states):
                    onward[t, j] = ahead[j] if t > bounds[sequence] else 0.0
            _vector_times_matrix(ahead, turned.transition, beta)  # β_{t-1}(i) = Σ_j a_ij ahead(j)


def _vector_times_matrix(vector: Float64s, matrix: Float64s, out: Float64s) -> None:
    """out = vector @ matrix, for four rows of the matrix at a time. That is a quarter of the
    stores, and without it the likelihood at 44 states takes a third longer."""
    size = len(vector)
    for j in range(size if size < 4 else 0):  # Otherwise the first four rows overwrite it.
        out[j] = 0.0
    for group in range(size // 4):
        i = 4 * group
        a, b, c, d = vector[i], vector[i + 1], vector[i + 2], vector[i + 3]
        for j in range(size):
            one = a * matrix[i, j] + b * matrix[i + 1, j]
            other = c * matrix[i + 2, j] + d * matrix[i + 3, j]
            out[j] = out[j] + (one + other) if group else one + other
    for i in range(size // 4 * 4, size):
        for j in range(size):
            out[j] += vector[i] * matrix[i, j]


def _has_underflowed(arriving: Float64s, possible: Bools, transition: Float64s) -> bool:
    """Whether a state that can be reached has too small a sum to trust."""
    states, faint = len(arriving), False
    for j in range(states):
        faint |= arriving[j] < _UNSAFE
    for j in range(states if faint else 0):
        for i in range(states if arriving[j] < _UNSAFE else 0):
            if possible[i] and transition[i, j] > 0:
                return True
    return False


def _rescale(alpha: Float64s, possible: Bools, is_last: bool) -> float:
    """Divide α by a scale c, and return c: 0 if no state is possible, and NaN if α has underflowed.

    Any scales will do if the last α sums to 1. A sum does not vectorise, so c is 1 until α has
    faded; summing at each step makes the likelihood at 4 states take 60% longer.
    """
    states, bright = len(alpha), False
    for j in range(states):
        bright |= alpha[j] >= _FADED
    if bright and not is_last:
        return 1.0
    total, is_possible = 0.0, False
    for j in range(states):
        total, is_possible = total + alpha[j], is_possible | possible[j]
    if total < _UNSAFE:
        return math.nan if is_possible else 0.0
    for j in range(states):
        alpha[j] *= 1 / total
    return total


@kernel(cost=lambda rows, *_: 0.2 * rows.size)
def _add_rows(rows: Float64s, places: Int64s, out: Float64s) -> None:
    for t in range(len(places)):
        for j in range(rows.shape[1]):
            out[places[t], j] += rows[t, j]
