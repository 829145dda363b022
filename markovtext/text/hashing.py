"""Hash tables and a trie in flat arrays, which kernels can read and a model file can hold.

A table is an int64 array of keys, with 0 for an empty slot. What belongs to a key lies at the
same index in other arrays.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from markovtext.runtime.arrays import Bools, Int32s, Int64s, Ints, lengths, offsets
from markovtext.runtime.kernels import kernel, prefetch
from markovtext.text.characters import code_points, pieces, text_of

ROOT = 2**31 - 1
_GOLDEN_HIGH, _GOLDEN_LOW = -0x61C88647, 0x7F4A7C15  # the halves of 2**64 / φ
_HALF = 0xFFFFFFFF


class Strings(NamedTuple):
    """Words, as slices of an array of code points."""

    starts: Int64s
    ends: Int64s
    codes: Int32s

    def chosen(self, which: Ints | Bools | slice) -> Strings:
        """Some of the words."""
        return Strings(self.starts[which], self.ends[which], self.codes)

    def tolist(self) -> list[str]:
        """The inverse of `strings_of`."""
        return pieces(text_of(self.codes), self.starts, self.ends)


class Trie(NamedTuple):
    """Numbered words. A node is the slot of the key (its parent, its last character)."""

    keys: Int64s
    numbers: Int32s  # of the word that ends at a node, plus 1; 0 where none does


def strings_of(words: Sequence[str]) -> Strings:
    """Lay words end to end."""
    bounds = offsets(lengths(words))
    return Strings(bounds[:-1], bounds[1:], code_points("".join(words)).copy())


def number_words(words: Strings) -> tuple[Trie, Ints, Ints]:
    """Number the distinct words, none empty, as they come.

    Returns their trie, the number of each span, and the first span of each number.
    """
    size = len(words.codes) * 5 // 4 + 16
    trie = Trie(np.zeros(size, np.int64), np.zeros(size, np.int32))
    numbers, firsts = np.empty(len(words.starts), np.int32), np.empty(len(words.starts), np.int32)
    distinct = _insert_words(numbers, words, trie, firsts)
    return trie, numbers, firsts[:distinct]


def look_up(trie: Trie, words: Strings, base: int = 0, missing: int = -1) -> Int32s:
    """`base` plus the number of each word, or else `missing`."""
    numbers = np.empty(len(words.starts), np.int32)
    _look_up(numbers, words, trie, base, missing)
    return numbers


def hash_table[Value: np.generic](
    keys: Ints, values: NDArray[Value]
) -> tuple[Int64s, NDArray[Value]]:
    """A table of distinct keys, none of them 0, and the values in the order of its slots."""
    table, slots = np.zeros(2 * len(keys) + 1, np.int64), np.empty(len(keys), np.int64)
    _insert_keys(keys, table, slots)
    placed = np.zeros((len(table), *values.shape[1:]), values.dtype)
    placed[slots] = values
    return table, placed


def slots_of(table: Ints, keys: Ints) -> Int64s:
    """`slot_of` each key."""
    slots = np.empty(len(keys), np.int64)
    _find_keys(keys, table, slots)
    return slots


def home_of(table: Ints, key: int) -> int:
    """The slot where the search for `key` begins: by the upper half of key · 2**64 / φ, which is
    multiplied in halves since compiled code must not overflow."""
    high, low = key >> 32, key & _HALF
    mixed = (high * _GOLDEN_LOW & _HALF) + (low * _GOLDEN_HIGH & _HALF) + (low * _GOLDEN_LOW >> 32)
    return (mixed & _HALF) * len(table) >> 32


def slot_of(table: Ints, key: int) -> int:
    """The slot that holds `key`, or the empty one where it would go."""
    slot = home_of(table, key)
    while table[slot] != key and table[slot] != 0:
        slot = slot + 1 if slot + 1 < len(table) else 0
    return slot


def descend(trie: Trie, node: int, code: int) -> int:
    """The node one character further, or -1."""
    slot = slot_of(trie.keys, (node + 1) << 21 | code)
    return slot if trie.keys[slot] else -1


def prefetch_slot(table: Ints, values: NDArray[Any], key: int) -> None:
    """Start to load the slot where the search for `key` begins, and its value."""
    slot = home_of(table, key)
    prefetch(table, slot)
    prefetch(values, slot)


def prefetch_pair(trie: Trie, first: int, second: int) -> None:
    """Start to load the node of two characters. Those of one stay in the processor's cache."""
    prefetch_slot(trie.keys, trie.numbers, (descend(trie, ROOT, first) + 1) << 21 | second)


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
def _insert_words(numbers: Ints, words: Strings, trie: Trie, firsts: Ints) -> int:
    distinct = 0
    for word in range(len(numbers)):
        node = ROOT
        for i in range(words.starts[word], words.ends[word]):
            key = (node + 1) << 21 | words.codes[i]
            node = slot_of(trie.keys, key)
            trie.keys[node] = key
        if trie.numbers[node] == 0:
            firsts[distinct] = word
            distinct += 1
            trie.numbers[node] = distinct
        numbers[word] = trie.numbers[node] - 1
    return distinct


@kernel(cost=2.0)
def _look_up(numbers: Ints, words: Strings, trie: Trie, base: int, missing: int) -> None:
    for word in range(len(numbers)):
        number = number_of(trie, words.codes, words.starts[word], words.ends[word])
        numbers[word] = base + number if number >= 0 else missing


@kernel(cost=1.0)
def _insert_keys(keys: Ints, table: Ints, slots: Ints) -> None:
    for i in range(len(keys)):
        slots[i] = slot_of(table, keys[i])
        table[slots[i]] = keys[i]


@kernel(cost=1.0)
def _find_keys(keys: Ints, table: Ints, slots: Ints) -> None:
    for i in range(len(keys)):
        slots[i] = slot_of(table, keys[i])
