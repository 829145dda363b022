"""Hash tables and a trie in flat arrays, which kernels can read and a model file can hold.

A table is an int64 array of keys, with 0 for an empty slot. What belongs to a key lies at the
same index in other arrays.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from markovtext.arrays import Ints, lengths, offsets
from markovtext.kernels import kernel, prefetch
from markovtext.text.characters import code_points, pieces, text_of

ROOT = 2**31 - 1
AHEAD = 12  # how many look-ups before its own a key is expected
_GOLDEN = -0x61C8864680B583EB  # 2**64 / φ as a signed number


class Spans(NamedTuple):
    """Words, as stretches of an array of code points."""

    starts: Ints
    ends: Ints
    codes: Ints

    def chosen(self, which: Ints | slice) -> "Spans":
        """Some of the words."""
        return Spans(self.starts[which], self.ends[which], self.codes)

    def strings(self) -> list[str]:
        """The inverse of `spans_of`."""
        return pieces(text_of(self.codes), self.starts, self.ends)


class Trie(NamedTuple):
    """Numbered words. A node is the slot of the key (its parent, its last character)."""

    keys: Ints
    numbers: Ints  # of the word that ends at a node, plus 1; 0 where none does


def spans_of(words: Sequence[str]) -> Spans:
    """Lay words end to end."""
    bounds = offsets(lengths(words))
    return Spans(bounds[:-1], bounds[1:], code_points("".join(words)).copy())


def number_words(spans: Spans) -> tuple[Trie, Ints, Ints]:
    """Number the distinct words, none empty, as they come.

    Returns their trie, the number of each span, and the first span of each number.
    """
    size = len(spans.codes) * 5 // 4 + 16
    trie = Trie(np.zeros(size, np.int64), np.zeros(size, np.int32))
    numbers, firsts = np.empty(len(spans.starts), np.int32), np.empty(len(spans.starts), np.int32)
    distinct = _insert_words(numbers, spans, trie, firsts)
    return trie, numbers, firsts[:distinct]


def look_up(trie: Trie, spans: Spans) -> Ints:
    """The number of each word, or -1."""
    numbers = np.empty(len(spans.starts), np.int32)
    _look_up(numbers, spans, trie)
    return numbers


def table_of(keys: Ints, values: Ints) -> tuple[Ints, Ints]:
    """A table of distinct keys, none of them 0, and the values in the order of its slots."""
    table, slots = np.zeros(2 * len(keys) + 1, np.int64), np.empty(len(keys), np.int64)
    _insert_keys(keys, table, slots)
    placed = np.zeros((len(table), *values.shape[1:]), values.dtype)
    placed[slots] = values
    return table, placed


def home_of(table: Ints, key: int) -> int:
    """The slot where the search for `key` begins."""
    return ((key * _GOLDEN >> 32) & 0xFFFFFFFF) * len(table) >> 32


def expect(table: Ints, values: Ints, key: int) -> None:
    """Start to load what a look-up of `key` will need. Waiting for memory is most of its cost."""
    slot = home_of(table, key)
    prefetch(table, slot)
    prefetch(values, slot * (values.strides[0] // values.itemsize))


def slot_of(table: Ints, key: int) -> int:
    """The slot that holds `key`, or the empty one where it would go."""
    slot = home_of(table, key)
    while table[slot] != key and table[slot] != 0:
        slot = slot + 1 if slot + 1 < len(table) else 0
    return slot


def expect_word(trie: Trie, codes: Ints, start: int, end: int) -> None:
    """`expect` for the first nodes of a word, supposing that each is in its home slot."""
    node = ROOT
    for i in range(start, min(end, start + 3)):
        key = (node + 1) << 21 | codes[i]
        expect(trie.keys, trie.numbers, key)
        node = home_of(trie.keys, key)


def descend(trie: Trie, node: int, code: int) -> int:
    """The node one character further, or -1."""
    slot = slot_of(trie.keys, (node + 1) << 21 | code)
    return slot if trie.keys[slot] else -1


def number_of(trie: Trie, codes: Ints, start: int, end: int) -> int:
    """The number of the word `codes[start:end]`, or -1."""
    node = ROOT
    for i in range(start, end):
        node = descend(trie, node, codes[i])
        if node < 0:
            return -1
    number: int = trie.numbers[node] - 1 if end > start else -1
    return number


@kernel(cost=2.0)
def _insert_words(numbers: Ints, spans: Spans, trie: Trie, firsts: Ints) -> int:
    distinct = 0
    for word in range(len(numbers)):
        later = min(word + AHEAD, len(numbers) - 1)
        expect_word(trie, spans.codes, spans.starts[later], spans.ends[later])
        node = ROOT
        for i in range(spans.starts[word], spans.ends[word]):
            key = (node + 1) << 21 | spans.codes[i]
            node = slot_of(trie.keys, key)
            trie.keys[node] = key
        if trie.numbers[node] == 0:
            firsts[distinct] = word
            distinct += 1
            trie.numbers[node] = distinct
        numbers[word] = trie.numbers[node] - 1
    return distinct


@kernel(cost=2.0)
def _look_up(numbers: Ints, spans: Spans, trie: Trie) -> None:
    for word in range(len(numbers)):
        later = min(word + AHEAD, len(numbers) - 1)
        expect_word(trie, spans.codes, spans.starts[later], spans.ends[later])
        numbers[word] = number_of(trie, spans.codes, spans.starts[word], spans.ends[word])


@kernel(cost=1.0)
def _insert_keys(keys: Ints, table: Ints, slots: Ints) -> None:
    for i in range(len(keys)):
        slots[i] = slot_of(table, keys[i])
        table[slots[i]] = keys[i]
