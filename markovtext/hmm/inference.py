"""Forward and backward, as pure functions over arrays.

Steps are scaled to sum to 1 as they fade, which is fast. That alone would lose a state that falls
1e-308 behind the others and is later the only one possible. So a cell too small to be safe holds
its logarithm instead, which tells itself apart by being negative; 0 is truly impossible.
"""

import math
from typing import NamedTuple

import numpy as np

from markovtext.arrays import Floats, Ints, log
from markovtext.kernels import kernel

_FADED = 1e-40  # a step whose cells are all below this is scaled
_SMALL = 1e-130  # a sum below this may have lost something, and is worked out again in logarithms
_LOG_TINY = math.log(1e-150)  # cells below this hold logarithms; beside _SMALL they are nothing


class Tables(NamedTuple):
    """An HMM with S states and V symbols."""

    start: Floats  # (S,) π
    transition: Floats  # (S, S) A, from row to column
    emission: Floats  # (V, S) B, a row for each symbol


class Forward(NamedTuple):
    """For sequences laid end to end, T steps in all."""

    log_likelihoods: Floats  # (sequences,)
    predicted: Floats  # (T, S) in proportion to P(state | the symbols before)
    filtered: Floats  # (T, S) in proportion to P(state | the symbols so far): α


def forward(model: Tables, symbols: Ints, bounds: Ints, keep: bool = True) -> Forward:
    """α_t(j) = Σ_i α_{t-1}(i) a_ij · b_j(o_t). Unless `keep`, only the likelihoods are of use."""
    shape = (len(symbols) if keep else 2, len(model.start))
    result = Forward(np.empty(len(bounds) - 1), np.empty(shape), np.empty(shape))
    _forward(model, symbols, bounds, -1 if keep else 1, result)
    return result


def posterior(model: Tables, bounds: Ints, passed: Forward) -> Floats:
    """γ (T, S), from a forward pass over possible sequences, which it uses up."""
    _smooth(model, bounds, passed, passed.filtered)
    return passed.filtered


def add_expected_counts(
    model: Tables, symbols: Ints, bounds: Ints, passed: Forward, counts: Tables
) -> None:
    """Baum-Welch's E step, from a forward pass over possible sequences, which it uses up."""
    gamma = np.empty_like(passed.filtered)
    counts.transition[:] += _smooth(model, bounds, passed, gamma)
    counts.transition[:] += model.transition * (passed.filtered[:-1].T @ passed.predicted[1:])
    counts.start[:] += gamma[bounds[:-1][np.diff(bounds) > 0]].sum(axis=0)
    _add_rows(gamma, symbols, counts.emission)


def log_predicted(model: Tables, symbols: Ints) -> Floats:
    """(T, S) log P(the symbols before t, the state at t), with the scaling undone."""
    passed = forward(model, symbols, np.array([0, len(symbols)]))
    predicted, filtered = (np.where(t < 0, t, log(t.clip(min=0))) for t in passed[1:])
    before = (predicted + log(model.emission[symbols])).max(axis=1)
    scales = before - filtered.max(axis=1).clip(min=-1e300)
    unscaled: Floats = predicted + np.append(0, np.cumsum(scales[:-1]))[:, None]
    return unscaled


def log_alpha(model: Tables, symbols: Ints) -> Floats:
    """The textbook's α (T, S)."""
    alpha: Floats = log_predicted(model, symbols) + log(model.emission[symbols])
    return alpha


def log_beta(model: Tables, symbols: Ints) -> Floats:
    """The textbook's β (T, S): the same recurrence, run from the end with A turned round."""
    turned = Tables(np.ones(len(model.start)), model.transition.T.copy(), model.emission)
    return log_predicted(turned, symbols[::-1].copy())[::-1]


def _smooth(model: Tables, bounds: Ints, passed: Forward, gamma: Floats) -> Floats:
    """Fill γ. Returns the part of Σ ξ that had to be worked out in logarithms."""
    delicate = np.zeros(model.transition.shape)
    scratch = np.empty((2, len(model.start)))
    _backward(model.transition.T.copy(), bounds, passed, gamma, delicate, scratch)
    return delicate


def _log_of(cell: float) -> float:
    return math.log(cell) if cell > 0 else cell if cell < 0 else -math.inf


def _cell_of(logarithm: float) -> float:
    return math.exp(logarithm) if logarithm > _LOG_TINY or logarithm == -math.inf else logarithm


def _log_add(a: float, b: float) -> float:
    high, low = max(a, b), min(a, b)
    return high + math.log1p(math.exp(low - high)) if low > -math.inf else high


def _multiply(vectors: Floats, row: int, matrix: Floats, out: Floats, out_row: int) -> None:
    """out[out_row] = vectors[row] @ matrix, leaving out the cells that hold logarithms."""
    size = matrix.shape[0]
    for j in range(size if size < 4 else 0):  # otherwise the first group overwrites the row
        out[out_row, j] = 0.0
    for group in range(size // 4):  # four rows at a time, for a quarter of the stores
        i = 4 * group
        a, b = max(vectors[row, i], 0.0), max(vectors[row, i + 1], 0.0)
        c, d = max(vectors[row, i + 2], 0.0), max(vectors[row, i + 3], 0.0)
        for j in range(size):
            four = a * matrix[i, j] + b * matrix[i + 1, j]
            four += c * matrix[i + 2, j] + d * matrix[i + 3, j]
            out[out_row, j] = out[out_row, j] + four if group else four
    for i in range(size // 4 * 4, size):
        for j in range(size):
            out[out_row, j] += max(vectors[row, i], 0.0) * matrix[i, j]


@kernel(cost=lambda model, symbols, *_: 0.2 * len(symbols) * (model.transition.size + 20))
def _forward(model: Tables, symbols: Ints, bounds: Ints, mask: int, out: Forward) -> None:
    """Step t is kept in row t & mask."""
    start, transition, emission = model
    log_likelihoods, predicted, filtered = out
    states = len(start)
    for sequence in range(len(log_likelihoods)):
        logarithm = 0.0  # of the scale
        for t in range(bounds[sequence], bounds[sequence + 1]):
            now, before = t & mask, (t - 1) & mask if t > bounds[sequence] else -1
            if before < 0:
                for j in range(states):
                    predicted[now, j] = start[j]
            else:
                _multiply(filtered, before, transition, predicted, now)
            bright, delicate, symbol = False, False, symbols[t]
            for j in range(states):
                filtered[now, j] = joint = predicted[now, j] * emission[symbol, j]
                bright |= joint >= _FADED
                delicate |= (joint < _SMALL) & (emission[symbol, j] > 0)
            if bright and not delicate and t + 1 < bounds[sequence + 1]:
                continue
            total = 0.0  # a sum does not vectorise, so most steps do without it
            for j in range(states):
                total += filtered[now, j]
            if delicate or total == 0:
                logarithm += _step_in_logarithms(model, symbol, out, before, now)
            else:
                for j in range(states):
                    filtered[now, j] *= 1 / total
                logarithm += math.log(total)
        log_likelihoods[sequence] = logarithm


def _step_in_logarithms(model: Tables, symbol: int, out: Forward, before: int, now: int) -> float:
    """Redo a step exactly, and return the logarithm of its scale."""
    _, transition, emission = model
    _, predicted, filtered = out
    scale = -math.inf
    for j in range(transition.shape[0]):
        reached = _log_of(predicted[now, j])
        if before >= 0 and predicted[now, j] < _SMALL:
            reached = -math.inf
            for i in range(transition.shape[0]):
                if filtered[before, i] != 0 and transition[i, j] > 0:
                    way = _log_of(filtered[before, i]) + math.log(transition[i, j])
                    reached = _log_add(reached, way)
            predicted[now, j] = _cell_of(reached)
        filtered[now, j] = reached + _log_of(emission[symbol, j])
        scale = _log_add(scale, filtered[now, j])
    for j in range(transition.shape[0]):
        filtered[now, j] = _cell_of(filtered[now, j] - scale) if scale > -math.inf else 0.0
    return scale


@kernel(cost=lambda turned, bounds, *_: 0.2 * int(bounds[-1]) * (turned.size + 20))
def _backward(
    turned: Floats, bounds: Ints, passed: Forward, gamma: Floats, delicate: Floats, scratch: Floats
) -> None:
    """ξ_t(i, j) = α_t(i) · a_ij · r_{t+1}(j), where r = γ / predicted; and γ_t(i) = Σ_j ξ_t(i, j).

    A r is β, scaled. This leaves r in `predicted`, and no logarithms in `filtered`.
    """
    _, predicted, filtered = passed
    states = turned.shape[0]
    for sequence in range(len(bounds) - 1):
        begin, end = bounds[sequence], bounds[sequence + 1]
        for i in range(states):
            scratch[0, i], scratch[1, i] = 1.0, 0.0  # β, and the part of γ from delicate terms
        for t in range(end - 1, begin - 1, -1):
            rare = False
            for i in range(states):
                filtered[t, i] = max(filtered[t, i], 0.0)
                scratch[0, i] = filtered[t, i] * scratch[0, i] + scratch[1, i]
            for i in range(states):  # apart, since γ may be the same array as `filtered`
                gamma[t, i], scratch[1, i] = scratch[0, i], 0.0
                rare |= (predicted[t, i] < _SMALL) & (gamma[t, i] > 0)
            for j in range(states if rare and t > begin else 0):
                for i in range(states if predicted[t, j] < _SMALL and gamma[t, j] > 0 else 0):
                    way = _log_of(filtered[t - 1, i]) + _log_of(turned[j, i])
                    xi = math.exp(way - _log_of(predicted[t, j])) * gamma[t, j]
                    scratch[1, i] += xi
                    delicate[i, j] += xi
            for j in range(states):
                usual = (predicted[t, j] >= _SMALL) & (t > begin)
                predicted[t, j] = gamma[t, j] / predicted[t, j] if usual else 0.0
            _multiply(predicted, t, turned, scratch, 0)


@kernel(cost=lambda rows, *_: 0.2 * rows.size)
def _add_rows(rows: Floats, places: Ints, out: Floats) -> None:
    for t in range(len(places)):
        for j in range(rows.shape[1]):
            out[places[t], j] += rows[t, j]
