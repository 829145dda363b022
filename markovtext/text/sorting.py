"""Sorting words without making a string of each, which would hold the GIL."""

import numpy as np

from markovtext.arrays import Ints, offsets
from markovtext.text.hashing import Spans


def concatenated(a: Spans, b: Spans) -> Spans:
    """The words of one, and then those of the other."""
    shifted = Spans(b.starts + len(a.codes), b.ends + len(a.codes), b.codes)
    return Spans(*map(np.concatenate, zip(a, shifted, strict=True)))


def distinct_sorted(words: Spans) -> tuple[Spans, Ints]:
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
    codes = words.codes[np.repeat(starts - bounds[:-1], ends - starts) + np.arange(bounds[-1])]
    return Spans(bounds[:-1], bounds[1:], codes), places
