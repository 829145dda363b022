"""Names for array types, and the few array idioms that several parts share."""

import math
from collections.abc import Iterable, Sized
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Bools = NDArray[np.bool_]
Int8s = NDArray[np.int8]
Int16s = NDArray[np.int16]
Int32s = NDArray[np.int32]
Int64s = NDArray[np.int64]
Uint32s = NDArray[np.uint32]
Float32s = NDArray[np.float32]
Float64s = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]  # where any width will do
Floats = NDArray[np.floating[Any]]


CACHE_LINE = 64  # bytes


class Groups(NamedTuple):
    """What `np.unique` returns with `return_inverse` and `return_counts`."""

    keys: Int64s
    inverse: Int64s
    counts: Int64s


def group(keys: Ints) -> Groups:
    """Group equal keys, which are int64 and not negative."""
    shift = len(keys).bit_length()
    if int(keys.max(initial=0)).bit_length() + shift < 64:
        # A plain sort is several times faster than argsort, so each key carries its position.
        packed = keys << shift
        packed |= np.arange(len(keys))
        packed.sort()
        order: Ints = packed & ((1 << shift) - 1)
        ordered: Ints = packed >> shift
    else:
        order = np.argsort(keys)
        ordered = keys[order]
    fresh = np.ones(len(keys), np.bool_)
    np.not_equal(ordered[1:], ordered[:-1], out=fresh[1:])
    firsts = np.flatnonzero(fresh)
    inverse = np.empty(len(keys), np.int64)
    inverse[order] = np.cumsum(fresh) - 1
    counts = np.concatenate([firsts[1:], [len(keys)]])[: len(firsts)] - firsts
    return Groups(ordered[firsts].astype(np.int64, copy=False), inverse, counts)


class Pairs(NamedTuple):
    """Distinct pairs of numbers, sorted."""

    left: Int64s
    right: Int64s
    counts: Int64s
    inverse: Int64s  # which of them each pair of the input is


def count_pairs(left: Ints, right: Ints) -> Pairs:
    """What `Counter(zip(left, right))` holds. No number is negative."""
    bits = int(right.max(initial=0)).bit_length()  # A pair is sorted as one number.
    keys, inverse, counts = group(left.astype(np.int64, copy=False) << bits | right)
    return Pairs(keys >> bits, keys & (1 << bits) - 1, counts, inverse)


def table(rows: Ints, columns: Ints, height: int, width: int, times: Ints | None = None) -> Int64s:
    """How often each (row, column) occurs: once for each item, or as `times` has it."""
    counts = np.bincount(rows * width + columns, times, height * width)
    return counts.astype(np.int64, copy=False).reshape(height, width)


def offsets(sizes: Ints | Bools) -> Int64s:
    """Where each run starts when they are laid end to end, and then where the last one ends."""
    result = np.zeros(len(sizes) + 1, np.int64)
    np.add.accumulate(sizes, dtype=np.int64, out=result[1:])
    return result


def lengths(items: Iterable[Sized]) -> Int64s:
    """The length of each item."""
    return np.fromiter(map(len, items), np.int64)


def log(probabilities: Floats) -> Float64s:
    """The natural logarithm, with a true and silent -inf for 0."""
    with np.errstate(divide="ignore"):
        logarithms: Float64s = np.log(probabilities)
        return logarithms


def log32(probabilities: Floats) -> Float32s:
    """The natural logarithm, in the 32 bits that a tagger's tables keep."""
    return np.log(probabilities).astype(np.float32)


def aligned_empty(shape: tuple[int, ...], dtype: type) -> NDArray[Any]:
    """Like `np.empty`, but it begins where a line of the processor's cache does."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    room = np.empty(size + CACHE_LINE, np.uint8)
    return room[-room.ctypes.data % CACHE_LINE :][:size].view(dtype).reshape(shape)


def frozen[Arrays: Iterable[Any]](arrays: Arrays) -> Arrays:
    """Make arrays read-only, as those of a mapped file are, so that one compilation serves both."""
    for array in arrays:
        if isinstance(array, np.ndarray):
            array.flags.writeable = False
    return arrays


def ranges(starts: Ints, sizes: Ints) -> Int64s:
    """`range(start, start + size)` for each start and size, end to end."""
    bounds = offsets(sizes)
    result: Int64s = np.repeat(starts - bounds[:-1], sizes) + np.arange(bounds[-1])
    return result


def as_probabilities(counts: Floats | Ints, otherwise: Floats | None = None) -> Float64s:
    """Rows that sum to 1. A row of zeros becomes that of `otherwise`, or else uniform."""
    totals = counts.sum(axis=-1, keepdims=True)
    result = np.empty(counts.shape)
    result[:] = 1 / counts.shape[-1] if otherwise is None else otherwise
    np.divide(counts, totals, out=result, where=totals > 0)
    return result


def bisect_left(ordered: Int32s, begin: int, end: int, wanted: int) -> int:
    """For kernels: the first place in begin:end whose value is not below `wanted`, or else `end`.

    No value is negative, so a difference's sign bit can stand for a comparison. That leaves no
    branch to mispredict, without which `table.walk` takes a fifth longer.
    """
    size = end - begin
    while size > 1:
        half = size >> 1
        begin += half & (ordered[begin + half - 1] - wanted) >> 31
        size -= half
    return begin - ((ordered[begin] - wanted) >> 31) if size else begin


def insert_ranked(items: Int64s, scores: Float64s, size: int, item: int, score: float) -> int:
    """Put an item among the `size` best so far, if it belongs there. Returns how many there are."""
    if size == len(items) and score <= scores[size - 1]:
        return size
    size = min(size + 1, len(items))
    place = size - 1
    while place and scores[place - 1] < score:
        items[place], scores[place] = items[place - 1], scores[place - 1]
        place -= 1
    items[place], scores[place] = item, score
    return size


def greatest(numbers: Float32s) -> float:
    """`max`, which a kernel may use on an array."""
    top = numbers[0]
    for number in numbers:
        top = number if number > top else top
    return float(0.0 + top)
