"""Names for array types, and the few array idioms that several parts share."""

from collections.abc import Iterable, Sized
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[Any]  # the width is each array's own business
Floats = NDArray[Any]
Bools = NDArray[np.bool_]

Arrays = TypeVar("Arrays", bound=Iterable[Any])


class Groups(NamedTuple):
    """What `np.unique` returns with `return_inverse` and `return_counts`."""

    keys: Ints
    inverse: Ints
    counts: Ints


def group(keys: Ints) -> Groups:
    """Group equal keys, which are int64 and not negative."""
    shift = len(keys).bit_length()
    if int(keys.max(initial=0)).bit_length() + shift < 64:
        # A plain sort is several times faster than argsort, so each key carries its position.
        packed = keys << shift
        packed |= np.arange(len(keys))
        packed.sort()
        order, ordered = packed & ((1 << shift) - 1), packed >> shift
    else:
        order = np.argsort(keys)
        ordered = keys[order]
    fresh = np.ones(len(keys), np.bool_)
    np.not_equal(ordered[1:], ordered[:-1], out=fresh[1:])
    firsts = np.flatnonzero(fresh)
    inverse = np.empty(len(keys), np.int64)
    inverse[order] = np.cumsum(fresh) - 1
    return Groups(
        ordered[firsts], inverse, np.concatenate([firsts[1:], [len(keys)]])[: len(firsts)] - firsts
    )


def table(rows: Ints, columns: Ints, height: int, width: int) -> Ints:
    """How often each (row, column) occurs."""
    return np.bincount(rows * width + columns, minlength=height * width).reshape(height, width)


def offsets(sizes: Ints) -> Ints:
    """Where each run starts when they are laid end to end, and then where the last one ends."""
    result = np.zeros(len(sizes) + 1, np.int64)
    np.add.accumulate(sizes, dtype=np.int64, out=result[1:])
    return result


def lengths(items: Iterable[Sized]) -> Ints:
    """The length of each item."""
    return np.fromiter(map(len, items), np.int64)


def log(probabilities: Floats) -> Floats:
    """The natural logarithm, with a true and silent -inf for 0."""
    with np.errstate(divide="ignore"):
        return np.log(probabilities)


def frozen(arrays: Arrays) -> Arrays:
    """Make arrays read-only, as those of a mapped file are, so that one compilation serves both."""
    for array in arrays:
        if isinstance(array, np.ndarray):
            array.flags.writeable = False
    return arrays
