"""What forward and backward need against underflow.

Plain numbers are fast, and scaling keeps them in range. That alone would lose a state that falls
1e-308 behind the others and is later the only one possible. `is_safe` sees that coming, and the
pass is then run again `IN_LOGARITHMS`.
"""

import math
from collections.abc import Callable
from typing import Any

from markovtext.runtime.arrays import Float64s

UNSAFE = 1e-130  # a sum below this may have lost some of its terms
_FADED = 1e-40
_TINIEST = 1e-300


def zero() -> float:
    """The impossible."""
    return 0.0


def one() -> float:
    """The certain."""
    return 1.0


def times(a: float, b: float) -> float:
    """a · b, which is 0 only if one of them is."""
    least = _TINIEST if (a > 0) & (b > 0) else 0.0
    return a * b if a * b > least else least


def over(a: float, b: float) -> float:
    """a / b."""
    return a / b


def product(vectors: Float64s, row: int, matrix: Float64s, out: Float64s) -> None:
    """out[0] = vectors[row] @ matrix, for four rows of the matrix at a time. That is a quarter of
    the stores, and without it the likelihood at 44 states takes a third longer."""
    size = matrix.shape[0]
    for j in range(size if size < 4 else 0):  # otherwise the first four rows overwrite it
        out[0, j] = 0.0
    for group in range(size // 4):
        i = 4 * group
        a, b, c, d = vectors[row, i], vectors[row, i + 1], vectors[row, i + 2], vectors[row, i + 3]
        for j in range(size):
            four = (a * matrix[i, j] + b * matrix[i + 1, j]) + (
                c * matrix[i + 2, j] + d * matrix[i + 3, j]
            )
            out[0, j] = out[0, j] + four if group else four
    for i in range(size // 4 * 4, size):
        for j in range(size):
            out[0, j] += vectors[row, i] * matrix[i, j]


def is_safe(reached: Float64s, alpha: Float64s, before: int, transition: Float64s) -> bool:
    """Whether each state is reached either amply or not at all. `before` is α's last row, or -1."""
    states = transition.shape[0]
    for j in range(states):
        if 0 < reached[0, j] < UNSAFE:
            return False
        for i in range(states if before >= 0 and reached[0, j] == 0 else 0):
            if alpha[before, i] > 0 and transition[i, j] > 0:
                return False
    return True


def rescale(alpha: Float64s, row: int, is_last: bool) -> tuple[float, float]:
    """Divide a row by a scale c, and return c and log c; NaN for the latter if c is unsafe.

    Any scales will do if the last row sums to 1. A sum does not vectorise, so c is 1 until the row
    has faded; summing each row makes the likelihood at 4 states take 60% longer.
    """
    states, bright = alpha.shape[1], False
    for j in range(states):
        bright |= alpha[row, j] >= _FADED
    if bright and not is_last:
        return 1.0, 0.0
    total = 0.0
    for j in range(states):
        total += alpha[row, j]
    if total < UNSAFE:
        return 0.0, math.nan if total else -math.inf
    for j in range(states):
        alpha[row, j] *= 1 / total
    return total, math.log(total)


def _log_zero() -> float:
    return -math.inf


def _log_times(a: float, b: float) -> float:
    return a + b


def _log_over(a: float, b: float) -> float:
    return a - b


def _log_product(vectors: Float64s, row: int, matrix: Float64s, out: Float64s) -> None:
    size = matrix.shape[0]
    for j in range(size):
        out[0, j], out[1, j] = -math.inf, 0.0  # the largest term, and the sum beside that
    for i in range(size):
        for j in range(size):
            out[0, j] = max(out[0, j], vectors[row, i] + matrix[i, j])
    for i in range(size):
        for j in range(size):
            if vectors[row, i] + matrix[i, j] > out[0, j] - 40:
                out[1, j] += math.exp(vectors[row, i] + matrix[i, j] - out[0, j])
    for j in range(size):
        out[0, j] += math.log(max(out[1, j], 1.0))


def _log_rescale(alpha: Float64s, row: int, is_last: bool) -> tuple[float, float]:
    top, total = -math.inf, 0.0
    for j in range(alpha.shape[1]):
        top = max(top, alpha[row, j])
    if top == -math.inf:
        return top, top
    for j in range(alpha.shape[1] if is_last else 0):
        total += math.exp(alpha[row, j] - top)
    scale = top + math.log(max(total, 1.0))
    for j in range(alpha.shape[1]):
        alpha[row, j] -= scale
    return scale, scale


def _always_safe(reached: Float64s, alpha: Float64s, before: int, transition: Float64s) -> bool:
    return True


IN_LOGARITHMS: dict[str, Callable[..., Any]] = {
    "zero": _log_zero,
    "one": zero,
    "times": _log_times,
    "over": _log_over,
    "product": _log_product,
    "rescale": _log_rescale,
    "is_safe": _always_safe,
}
