"""Forward and backward, as Rabiner writes them, in pure functions over arrays.

    α_t(j) = Σ_i α_{t-1}(i) a_ij · b_j(o_t)          γ_t(i) = α_t(i) β_t(i)
    β_t(i) = Σ_j a_ij · b_j(o_{t+1}) β_{t+1}(j)      ξ_t(i, j) = α_t(i) a_ij b_j(o_{t+1}) β_{t+1}(j)

Each step's α is divided by a scale c_t, and β by the same, so P(O) = Π c_t and γ and ξ need no
other division. The recurrences are written in `times`, `over`, `product` and `rescale`, which
`arithmetic` has for plain numbers and, where those would underflow, for logarithms.
"""

import math
from typing import NamedTuple

import numpy as np

from markovtext.hmm.arithmetic import (
    IN_LOGARITHMS,
    UNSAFE,
    is_safe,
    one,
    over,
    product,
    rescale,
    times,
    zero,
)
from markovtext.runtime.arrays import Float64s, Int64s, log
from markovtext.runtime.kernels import kernel


class Tables(NamedTuple):
    """An HMM with S states and V symbols."""

    start: Float64s  # (S,) π
    transition: Float64s  # (S, S) A, from row to column
    emission: Float64s  # (V, S) B, a row for each symbol


class Forward(NamedTuple):
    """For sequences laid end to end, T steps in all."""

    log_likelihoods: Float64s  # (sequences,)
    alpha: Float64s  # (T, S) scaled
    scales: Float64s  # (T,) c
    in_logarithms: bool  # α and c are


def forward(
    model: Tables, symbols: Int64s, bounds: Int64s, keep: bool = True, in_logarithms: bool = False
) -> Forward:
    """Unless `keep`, only the likelihoods are of use."""
    rows, states = len(symbols) if keep else 2, len(model.start)
    passed = Forward(
        np.empty(len(bounds) - 1), np.empty((rows, states)), np.empty(rows), in_logarithms
    )
    run, tables = (
        (_forward_in_logarithms, Tables(*map(log, model))) if in_logarithms else (_forward, model)
    )
    if run(tables, symbols, bounds, -1 if keep else 1, passed, np.empty((2, states))):
        return passed
    return forward(model, symbols, bounds, keep, in_logarithms=True)


def posterior(model: Tables, symbols: Int64s, bounds: Int64s, passed: Forward) -> Float64s:
    """γ (T, S), from a forward pass over possible sequences, which it uses up."""
    return _smooth(model, symbols, bounds, passed, passed.alpha, np.empty((1, len(model.start))))


def add_expected_counts(
    model: Tables, symbols: Int64s, bounds: Int64s, passed: Forward, counts: Tables
) -> None:
    """Baum-Welch's E step, from α of possible sequences: γ_1, Σ ξ, and Σ γ by symbol."""
    alpha, onward = passed.alpha, np.empty_like(passed.alpha)
    gamma = _smooth(model, symbols, bounds, passed, np.empty_like(alpha), onward)
    firsts = bounds[:-1][bounds[:-1] < bounds[1:]]
    onward[firsts] = -math.inf if passed.in_logarithms else 0.0  # no step leads into these
    if passed.in_logarithms:
        alpha, onward = _out_of_logarithms(model, alpha, onward, counts)
    counts.start[:] += gamma[firsts].sum(axis=0)
    counts.transition[:] += model.transition * (alpha[:-1].T @ onward[1:])
    _add_rows(gamma, symbols, counts.emission)


def log_alpha(model: Tables, symbols: Int64s) -> Float64s:
    """The textbook's α (T, S), with the scaling undone."""
    passed = forward(model, symbols, np.array([0, len(symbols)]), in_logarithms=True)
    alpha: Float64s = passed.alpha + np.cumsum(passed.scales)[:, None]
    return alpha


def log_beta(model: Tables, symbols: Int64s) -> Float64s:
    """The textbook's β (T, S). Run from the end with A turned round, α is b_j(o_t) β_t(j)."""
    turned = Tables(np.ones(len(model.start)), model.transition.T.copy(), model.emission)
    onward = log_alpha(turned, symbols[::-1].copy())[::-1]
    beta = np.logaddexp.reduce(log(model.transition) + onward[1:, None, :], axis=2)
    return np.vstack([beta, np.zeros(len(model.start))])


def _smooth(
    model: Tables,
    symbols: Int64s,
    bounds: Int64s,
    passed: Forward,
    gamma: Float64s,
    onward: Float64s,
) -> Float64s:
    turned = Tables(model.start, model.transition.T.copy(), model.emission)
    scratch = np.empty((2, len(model.start)))
    if not passed.in_logarithms:
        _backward(turned, symbols, bounds, passed, gamma, onward, scratch)
        return gamma
    _backward_in_logarithms(
        Tables(*map(log, turned)), symbols, bounds, passed, gamma, onward, scratch
    )
    return np.exp(gamma, out=gamma)


def _out_of_logarithms(
    model: Tables, alpha: Float64s, onward: Float64s, counts: Tables
) -> tuple[Float64s, Float64s]:
    """Add the terms of ξ whose factors are too far apart for plain numbers, and return the rest."""
    steps, states = np.nonzero(onward > -math.log(UNSAFE))
    into = log(model.transition.T)
    for part in np.array_split(np.arange(len(steps)), len(steps) // 4096 + 1):
        t, j = steps[part], states[part]
        np.add.at(counts.transition.T, j, np.exp(alpha[t - 1] + into[j] + onward[t, j, None]))
    onward[steps, states] = -math.inf
    return np.exp(alpha), np.exp(onward)


@kernel(cost=lambda model, symbols, *_: 0.3 * len(symbols) * (model.transition.size + 20))
def _forward(
    model: Tables, symbols: Int64s, bounds: Int64s, mask: int, out: Forward, reached: Float64s
) -> bool:
    """Step t is kept in row t & mask. Returns False if the arithmetic could not hold α."""
    start, transition, emission = model
    alpha, states = out.alpha, len(start)
    for sequence in range(len(bounds) - 1):
        begin, end, logarithm = bounds[sequence], bounds[sequence + 1], 0.0
        for t in range(begin, end):
            now, before = t & mask, (t - 1) & mask if t > begin else -1
            if before < 0:
                for j in range(states):
                    reached[0, j] = start[j]
            else:
                product(alpha, before, transition, reached)
            faint, symbol = False, symbols[t]
            for j in range(states):
                alpha[now, j] = times(reached[0, j], emission[symbol, j])
                faint |= reached[0, j] < UNSAFE
            if faint and not is_safe(reached, alpha, before, transition):
                return False
            out.scales[now], gained = rescale(alpha, now, t + 1 == end)
            logarithm += gained
        if logarithm != logarithm:
            return False
        out.log_likelihoods[sequence] = logarithm
    return True


@kernel(cost=lambda turned, symbols, *_: 0.3 * len(symbols) * (turned.transition.size + 20))
def _backward(
    turned: Tables,
    symbols: Int64s,
    bounds: Int64s,
    passed: Forward,
    gamma: Float64s,
    onward: Float64s,
    beta: Float64s,
) -> None:
    """onward[t, j] = b_j(o_t) β_t(j) / c_t, which ξ needs too; it may have just one row."""
    _, transition, emission = turned
    alpha, states = passed.alpha, len(turned.start)
    for sequence in range(len(bounds) - 1):
        for j in range(states):
            beta[0, j] = one()
        for t in range(bounds[sequence + 1] - 1, bounds[sequence] - 1, -1):
            row, share = min(t, onward.shape[0] - 1), over(one(), passed.scales[t])
            for j in range(states):  # β may overflow in a state that cannot be reached
                ahead = times(times(emission[symbols[t], j], share), beta[0, j])
                onward[row, j] = ahead if alpha[t, j] > zero() else zero()
            for j in range(states):
                beta[0, j] = times(alpha[t, j], beta[0, j])
            for j in range(states):  # apart, since γ may be the same array as α
                gamma[t, j] = beta[0, j]
            product(onward, row, transition, beta)


_forward_in_logarithms = _forward.calling(**IN_LOGARITHMS)
_backward_in_logarithms = _backward.calling(**IN_LOGARITHMS)


@kernel(cost=lambda rows, *_: 0.2 * rows.size)
def _add_rows(rows: Float64s, places: Int64s, out: Float64s) -> None:
    for t in range(len(places)):
        for j in range(rows.shape[1]):
            out[places[t], j] += rows[t, j]
