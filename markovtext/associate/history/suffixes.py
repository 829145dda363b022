"""A suffix array over lines of text, which counts any string of up to DEPTH characters.

The places where a string occurs are a range of the sorted suffixes, and its count is the weight of
that range. So contexts of every length are counted with no training, as in infini-gram.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from markovtext.runtime.arrays import Bools, Float64s, Int8s, Int32s, Ints, frozen
from markovtext.runtime.kernels import kernel
from markovtext.runtime.parallel import threaded
from markovtext.text.boundaries import ATOMS, finest_cuts
from markovtext.text.characters import EMOJI, WORDLIKE
from markovtext.text.tokenizer import Cut

DEPTH = 16  # Suffixes are sorted by so many characters.
TIERS = 4  # A history has so many suffix arrays, of which some may be empty.
LINE = ord("\n")  # It stands before and after every line.
NO_KEY = 1 << 21  # above all characters
STARTS_WORD, ENDS_WORD, ENDS_SENTENCE, IS_PUNCTUATION = 1, 2, 4, 8  # the bits of a mark
_PART = 1 << 19  # suffixes that are sorted at a time


class Suffixes(NamedTuple):
    """Some weighted lines, laid end to end."""

    keys: Int32s  # (characters,) as `keys_of` gives them
    shown: Int32s  # (characters,) as they were written
    marks: Int8s  # (characters,)
    order: Int32s  # where each suffix starts, in sorted order
    cumulative: Float64s  # (suffixes + 1,) the weight of those before each

    @classmethod
    def of(
        cls, keys: Int32s, shown: Int32s, marks: Int8s, order: Int32s, weights: Float64s
    ) -> Suffixes:
        """`weights` has that of the suffix at each character but the last."""
        cumulative = np.zeros(len(order) + 1)
        np.cumsum(weights[order], out=cumulative[1:])
        return frozen(cls(keys, shown, marks, order, cumulative))


_NO_CODES = np.empty(0, np.int32)
NO_SUFFIXES = Suffixes.of(_NO_CODES, _NO_CODES, np.empty(0, np.int8), _NO_CODES, np.empty(0))


def sorted_suffixes(keys: Int32s) -> Int32s:
    """The start of every suffix but the last, in order."""
    padded = np.concatenate([keys, np.zeros(DEPTH, np.int32)])
    heads = np.ndarray(len(keys) - 1, f"U{DEPTH}", padded, strides=padded.strides)
    if len(heads) <= _PART:
        return heads.argsort(kind="stable").astype(np.int32)
    # Sorting copies its strings, so the suffixes are first divided by their first character.
    order = keys[:-1].argsort(kind="stable").astype(np.int32)
    firsts = keys[order]
    bounds = [*np.unique(firsts.searchsorted(firsts[::_PART])).tolist(), len(order)]
    parts = (order[begin:end] for begin, end in pairwise(bounds))
    return np.concatenate(list(threaded(lambda at: at[heads[at].argsort(kind="stable")], parts, 0)))


def marks_of(cut: Cut, size: int, whole: int = ATOMS) -> Int8s:
    """`Suffixes.marks` for a plain text of `size` characters. jieba takes 1,299.00 and 10:30 apart,
    so what `keep_whole` would keep at the level `whole` is joined again."""
    seen, (starts, ends, _), opens, _ = cut
    marks, may_cut = np.zeros(size, np.int8), finest_cuts(seen, whole)
    words = seen.original(starts), seen.original(ends), seen.kinds[starts]
    _mark(*words, may_cut[starts], may_cut[ends], opens, marks)
    return marks


@kernel(cost=1.0)
def _mark(
    starts: Ints,
    ends: Ints,
    kinds: Ints,
    may_start: Ints,
    may_end: Ints,
    opens: Bools,
    marks: Int8s,
) -> None:
    for word in range(len(starts)):
        if may_start[word]:
            marks[starts[word]] = STARTS_WORD | IS_PUNCTUATION * (
                not kinds[word] & (WORDLIKE | EMOJI)
            )
        if may_end[word]:
            marks[ends[word] - 1] |= ENDS_WORD | ENDS_SENTENCE * opens[word + 1]


def narrow(suffixes: Suffixes, low: int, high: int, depth: int, key: int) -> tuple[int, int]:
    """Of the suffixes low:high, which share `depth` characters, those that go on with `key`."""
    if low == high:
        return low, high
    first, last = key_at(suffixes, low, depth), key_at(suffixes, high - 1, depth)
    if first < key <= last:
        low = _first_from(suffixes, low, high, depth, key)
    if key < first or key > last or key_at(suffixes, low, depth) != key:
        return low, low
    return low, high if key == last else _first_from(suffixes, low, high, depth, key + 1)


def key_at(suffixes: Suffixes, suffix: int, depth: int) -> int:
    """A character of a suffix."""
    return int(suffixes.keys[suffixes.order[suffix] + depth])


def key_after(suffixes: Suffixes, low: int, high: int, depth: int, key: int) -> int:
    """The least character above `key` that the suffixes low:high go on with, or else NO_KEY."""
    if key_at(suffixes, high - 1, depth) <= key:
        return NO_KEY
    if key_at(suffixes, low, depth) <= key:
        low = _first_from(suffixes, low, high, depth, key + 1)
    return key_at(suffixes, low, depth)


def weight_of(suffixes: Suffixes, low: int, high: int) -> float:
    """The weight of the suffixes low:high."""
    return float(suffixes.cumulative[high] - suffixes.cumulative[low])


def at_weight(suffixes: Suffixes, low: int, high: int, weight: float) -> int:
    """The suffix among low:high that is reached once so much of their weight is passed."""
    wanted = suffixes.cumulative[low] + weight
    while high - low > 1:
        middle = (low + high) >> 1
        low, high = (middle, high) if suffixes.cumulative[middle] <= wanted else (low, middle)
    return low


def _first_from(suffixes: Suffixes, low: int, high: int, depth: int, key: int) -> int:
    while low < high:
        middle = (low + high) >> 1
        low, high = (middle + 1, high) if key_at(suffixes, middle, depth) < key else (low, middle)
    return low
