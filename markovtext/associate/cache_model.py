"""The cache model: what has been written before, mixed into the n-gram model.

It has two memories, which are counted alike: a history, and the earlier clauses of the text in
hand. Let h be the last n characters so far. For n = 0, 1, 2 and so on, each memory that has h
updates the probability of the next character or word x, as a Dirichlet prior does:

    P(x) ← (c(h x) + θ · P(x)) / (c(h) + θ),    starting from the n-gram model's P(x)

c is a weighted count, in which later uses weigh more. θ is small where h ends inside a
word. It grows with the variety of what has followed h, as in Witten-Bell. Contexts are characters,
so they hold however a model cuts them into words. With no context, a word's count is multiplied by
how well it fits here, (P_model(x | words before) / P_model(x)) ^ FIT.

Unrolled, P(x) = Σ coefficient · c(h x) + rest · P_model(x), which is what `weigh` works out.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from markovtext.associate.history.suffixes import (
    DEPTH,
    ENDS_WORD,
    LINE,
    NO_KEY,
    STARTS_WORD,
    Suffixes,
    key_after,
    key_at,
    narrow,
    weight_of,
)
from markovtext.runtime.arrays import Float64s, Int32s, Int64s
from markovtext.runtime.kernels import invariant, kernel
from markovtext.text.hashing import slot_of

LONGEST = 12  # characters of context
EMPTY, _NONE = 0, -1  # the node of no characters; the one below it
RECENT, HISTORY = range(2)  # the memories
LOW, HIGH = range(2)
FIT = 0.7
TINY = 1e-30  # An imported model may give <unk> nothing, and 0/0 should be a fit of 1.
_PROBES = 4
_NODES, _KEYS = range(2)

# θ, chosen on held-out news, reviews and a help desk's messages.
_BETWEEN_WORDS = 7.0  # for a context that one character has always followed
_INSIDE_WORD = (1.0, 2.0)  # the same for each memory, where the context ends inside a word
_BY_VARIETY = 1.4  # its power of the number of different characters that have
_COUNTED, _MANY, _BY_COUNT = 6, 3.0, 0.6  # Past so many of those, it goes by a power of c(h).
_SHORT = 2  # characters
_NO_CONTEXT = (100.0, 200.0)  # for each memory; that of a history grows with its size too


class Memories(NamedTuple):
    """What is remembered, and the end of the text that it is asked about."""

    parts: tuple[Suffixes, ...]  # the earlier clauses, and then each tier of the history
    scale: float  # of the history's weights
    context: Int32s  # keys

    def __bool__(self) -> bool:
        return any(len(part.order) for part in self.parts)

    def have(self, length: int) -> bool:
        """Whether they have the last so many characters of the context."""
        return bool(self) and self.search(lambda cache, node: cache.length[node] >= length, 128)

    def search[T](self, job: Callable[[Cache, int], T], room: int) -> T:
        """Run a job on a new cache and the context's node, with more room until that is enough."""
        while True:
            cache = Cache.empty(self, room)
            result = job(cache, _read(self.context, cache))
            if cache.used[_KEYS] < room:
                return result
            room *= 4


class Cache(NamedTuple):
    """The strings that one search has looked up, as the nodes of a back-off tree."""

    parts: tuple[Suffixes, ...]
    scale: float
    keys: Int64s  # a hash table of (node, key)
    children: Int32s  # by slot: the node of that string, or EMPTY if no memory has it
    used: Int64s  # the numbers of _NODES and _KEYS
    ranges: Int32s  # (nodes, parts, 2) its suffixes are LOW:HIGH
    counts: Float64s  # (nodes, memories) c
    theta: Float64s  # (nodes, memories) 0 until it is needed
    aligned: Float64s  # (nodes, 2) `alignment`; -1 until it is needed
    length: Int32s  # (nodes,)
    shorter: Int32s  # (nodes,) the node without the first character

    @classmethod
    def empty(cls, memories: Memories, room: int) -> Cache:
        """With room for so many look-ups."""
        return cls(
            memories.parts,
            memories.scale,
            np.zeros(2 * room, np.int64),
            np.empty(2 * room, np.int32),
            np.zeros(2, np.int64),
            np.empty((room + 1, len(memories.parts), 2), np.int32),
            np.empty((room + 1, 2)),
            np.empty((room + 1, 2)),
            np.empty((room + 1, 2)),
            np.empty(room + 1, np.int32),
            np.empty(room + 1, np.int32),
        )


def follow(cache: Cache, node: int, key: int) -> int:
    """The node of the longest end of (the node's string, and then `key`) that a memory has."""
    if key == LINE:  # No context reaches back into another line.
        node = EMPTY
    elif cache.length[node] == DEPTH:
        node = cache.shorter[node]
    longest = last = EMPTY
    while node != _NONE:
        known = cache.used[_NODES]
        child = _child(cache, node, key)
        if child and last:
            cache.shorter[last] = child
        longest, last = longest or child, child
        if EMPTY < child < known:  # It is linked to its own ends already.
            break
        node = cache.shorter[node]
    return longest


def as_context(cache: Cache, node: int) -> int:
    """The longest end of a string that counts as a context."""
    while cache.length[node] > LONGEST:
        node = cache.shorter[node]
    return node


def update(cache: Cache, node: int, memory: int, rest: float) -> tuple[float, float]:
    """One update, unrolled from the longest context down. Of the share `rest` that longer ones
    have left: the coefficient of c(h x), and what is left after that."""
    count = cache.counts[node, memory]
    if count <= 0:
        return 0.0, rest
    if not cache.theta[node, memory]:
        cache.theta[node, memory] = _theta(cache, node, memory)
    coefficient = rest / (count + cache.theta[node, memory])
    return coefficient, coefficient * cache.theta[node, memory]


def alignment(cache: Cache, node: int) -> tuple[float, float]:
    """How often a string ends where a word does, and how often it begins where one does too. A few
    of its places in each part stand for all."""
    if cache.aligned[node, 0] < 0:
        ending = both = whole = 0.0
        for part in range(len(cache.parts)):
            low, high = cache.ranges[node, part, LOW], cache.ranges[node, part, HIGH]
            if low == high:
                continue
            suffixes, probes = cache.parts[part], min(high - low, _PROBES)
            for probe in range(probes):
                weight = scale_of(cache, part) * weight_of(suffixes, low, high) / probes
                start = suffixes.order[low + (2 * probe + 1) * (high - low) // (2 * probes)]
                if suffixes.marks[start + cache.length[node] - 1] & ENDS_WORD:
                    ending += weight
                    both += weight * (suffixes.marks[start] & STARTS_WORD)
                whole += weight
        cache.aligned[node, 0], cache.aligned[node, 1] = (
            ending / (whole or 1.0),
            both / (whole or 1.0),
        )
    return cache.aligned[node, 0], cache.aligned[node, 1]


def _theta(cache: Cache, node: int, memory: int) -> float:
    weight: float = cache.counts[node, memory]
    count = min(weight, _distinct_uses(cache, node, memory))
    if node == EMPTY:
        theta = _NO_CONTEXT[memory] * (count**_BY_COUNT if memory == HISTORY else 1.0)
    else:
        between, successors = alignment(cache, node)[0], _count_successors(cache, node, memory)
        variety = successors**_BY_VARIETY * min(count, 1.0) ** _BY_COUNT
        if successors == _COUNTED:
            variety = max(variety, _MANY * count**_BY_COUNT)
        theta = variety * (between * _BETWEEN_WORDS + (1 - between) * _INSIDE_WORD[memory])
    return float(theta * weight / count)


def _distinct_uses(cache: Cache, node: int, memory: int) -> float:
    """The most that a context's uses may count for. A short one stands in for texts that were never
    met, and of those a line says no more for being repeated, as in Kneser-Ney."""
    if cache.length[node] > _SHORT:
        return math.inf
    places = 0.0
    for part in range(len(cache.parts)):
        low, high = cache.ranges[node, part, LOW], cache.ranges[node, part, HIGH]
        if low < high and memory_of(part) == memory:
            if node != EMPTY and key_at(cache.parts[part], low, 0) == LINE:
                return math.inf
            places += high - low
    return places


def _count_successors(cache: Cache, node: int, memory: int) -> int:
    """How many different characters have followed a context, up to _COUNTED."""
    last = 0
    for count in range(_COUNTED):
        least = NO_KEY
        for part in range(len(cache.parts)):
            low, high = cache.ranges[node, part, LOW], cache.ranges[node, part, HIGH]
            if low < high and memory_of(part) == memory:
                least = min(
                    least, key_after(cache.parts[part], low, high, cache.length[node], last)
                )
        if least == NO_KEY:
            return count
        last = least
    return _COUNTED


def weigh(
    cache: Cache, before: int, after: int, size: int, is_word: bool
) -> tuple[float, float, float]:
    """The terms of P(x), where the `size` characters of x lead from one node to the other: that of
    all the contexts, that of no context, and the rest, which is the n-gram model's share. The
    second is left to the n-gram model unless x `is_word`, since a character alone says little."""
    in_context, alone, rest, node = 0.0, 0.0, 1.0, as_context(cache, before)
    while node != _NONE:
        length = cache.length[node] + size
        while cache.length[after] > length:
            after = cache.shorter[after]
        for memory in range(2 if length <= DEPTH and (node or is_word) else 0):
            coefficient, rest = update(cache, node, memory, rest)
            term = coefficient * cache.counts[after, memory] * (cache.length[after] == length)
            in_context, alone = (in_context + term, alone) if node else (in_context, alone + term)
        node = cache.shorter[node]
    return in_context, alone, rest


def memory_of(part: int) -> int:
    """The memory that a part belongs to."""
    return HISTORY if part else RECENT


def scale_of(cache: Cache, part: int) -> float:
    """What a part's weights are multiplied by."""
    return cache.scale if part else 1.0


def frequency(parts: tuple[Suffixes, ...], keys: Int32s, start: int, end: int) -> float:
    """The greatest share of any part's suffixes that begin with `keys[start:end]`."""
    most = 0.0
    for part in range(len(parts)):
        low, high = 0, len(parts[part].order)
        for depth in range(min(end - start, DEPTH) if high else 0):
            low, high = narrow(parts[part], low, high, depth, keys[start + depth])
        count = weight_of(parts[part], low, high)
        if count > 0:
            most = max(most, count / weight_of(parts[part], 0, len(parts[part].order)))
    return most


@kernel(cost=150.0, variant=invariant)
def _read(context: Int32s, cache: Cache) -> int:
    for part in range(len(cache.parts)):
        cache.ranges[EMPTY, part, LOW] = 0
        cache.ranges[EMPTY, part, HIGH] = len(cache.parts[part].order)
    node = _add_node(cache, 0, _NONE)
    for key in context:
        node = follow(cache, node, key)
    return as_context(cache, node)


def _child(cache: Cache, node: int, key: int) -> int:
    slot = slot_of(cache.keys, (node + 1) << 21 | key)
    if cache.keys[slot]:
        return int(cache.children[slot])
    if 2 * cache.used[_KEYS] == len(cache.keys):
        return EMPTY
    cache.keys[slot], child, is_there = (node + 1) << 21 | key, cache.used[_NODES], False
    cache.used[_KEYS] += 1
    for part in range(len(cache.parts)):
        low, high = cache.ranges[node, part, LOW], cache.ranges[node, part, HIGH]
        if low < high:
            low, high = narrow(cache.parts[part], low, high, cache.length[node], key)
        cache.ranges[child, part, LOW], cache.ranges[child, part, HIGH] = low, high
        is_there |= low < high
    cache.children[slot] = _add_node(cache, cache.length[node] + 1, EMPTY) if is_there else EMPTY
    return int(cache.children[slot])


def _add_node(cache: Cache, length: int, shorter: int) -> int:
    """The next node, whose ranges have been written."""
    node = int(cache.used[_NODES])
    cache.used[_NODES], cache.length[node], cache.shorter[node] = node + 1, length, shorter
    cache.aligned[node, 0] = -1.0
    for memory in range(2):
        cache.counts[node, memory] = cache.theta[node, memory] = 0.0
    for part in range(len(cache.parts)):
        low, high = cache.ranges[node, part, LOW], cache.ranges[node, part, HIGH]
        if low < high:
            weight = weight_of(cache.parts[part], low, high)
            cache.counts[node, memory_of(part)] += scale_of(cache, part) * weight
    return node
