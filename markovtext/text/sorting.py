"""Sorted words: sorting without a string for each, which would hold the GIL, and searching."""

from typing import Any

import numpy as np

from markovtext.runtime.arrays import Int32s, offsets, ranges
from markovtext.text.hashing import Strings


def concatenated(a: Strings, b: Strings) -> Strings:
    """The words of one, and then those of the other."""
    shifted = Strings(b.starts + len(a.codes), b.ends + len(a.codes), b.codes)
    pairs: Any = zip(a, shifted, strict=True)
    return Strings(*map(np.concatenate, pairs))


def distinct_sorted(words: Strings) -> tuple[Strings, Int32s]:
    """The distinct words in the order of their code points, and the place of each word there."""
    order = np.arange(len(words.starts))
    fresh = order == 0  # the word at this place differs from the one before
    tied, depth = order.copy(), 0
    while len(tied):  # sort the words that are tied so far by their next three characters
        at, ends = words.starts[order[tied]] + depth, words.ends[order[tied]]
        key = np.zeros(len(tied), np.int64)
        for i in range(3):
            key = key << 21 | (words.codes.take(at + i, mode="clip") + 1) * (at + i < ends)
        by_key = np.lexsort((key, np.cumsum(fresh[tied]))) if depth else key.argsort()
        order[tied], key = order[tied][by_key], key[by_key]
        fresh[tied[1:]] |= key[1:] != key[:-1]
        alone = fresh[tied] & np.append(fresh[tied[1:]], True)
        tied, depth = tied[~alone & (key & 0x1FFFFF > 0)], depth + 3
    places = np.empty(len(order), np.int32)
    places[order] = np.cumsum(fresh) - 1
    starts, ends = words.starts[order[fresh]], words.ends[order[fresh]]
    bounds = offsets(ends - starts)
    codes = words.codes[ranges(starts, ends - starts)]
    return Strings(bounds[:-1], bounds[1:], codes), places


def narrowed(words: Strings, low: int, high: int, depth: int, code: int) -> tuple[int, int]:
    """Of the sorted words low:high, which share `depth` characters, those that go on with `code`.
    So a sorted list serves as a trie, in which a prefix is a range and a whole word comes first."""
    low = first_from(words, low, high, depth, code)
    return low, first_from(words, low, high, depth, code + 1)


def first_from(words: Strings, low: int, high: int, depth: int, code: int) -> int:
    """Where `narrowed` begins."""
    while low < high:
        middle = (low + high) >> 1
        at = words.starts[middle] + depth
        if at >= words.ends[middle] or words.codes[at] < code:
            low = middle + 1
        else:
            high = middle
    return low
