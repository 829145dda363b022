"""The tree of all likely ways to go on, a character at a time, by the cache model's equation."""

from typing import NamedTuple

import numpy as np

from markovtext.associate.cache_model import (
    EMPTY,
    HIGH,
    LOW,
    Cache,
    Memories,
    alignment,
    as_context,
    follow,
    memory_of,
    scale_of,
    update,
    weigh,
)
from markovtext.associate.history.suffixes import (
    ENDS_SENTENCE,
    LINE,
    Suffixes,
    at_weight,
    key_at,
    narrow,
    weight_of,
)
from markovtext.associate.history.texts import GAP
from markovtext.runtime.arrays import Float64s, Int64s
from markovtext.runtime.kernels import invariant, kernel

UNLIKELY = 0.01  # So the tree has at most a hundred nodes of each length.
LONGEST = 100  # characters
_ROOM, _NAMED = 4096, 1024  # nodes of the tree; characters that may follow one
_GAP = ord(GAP)
PARENT, KEY, MARKS, SIZE, MODELLED, PART, END, COPIED, _NODE = range(9)


class Tree(NamedTuple):
    """Node 0 appends nothing, and each other one a character more than its parent, which comes
    before it. Each has a PARENT, its last KEY, and its MARKS, as `Suffixes` has those.

    The whole tree also has, for each node: its SIZE; its MODELLED node, in the n-gram model's own
    tree, or -1; and how many of its last characters are COPIED from before an END in a PART.
    """

    nodes: Int64s  # (nodes, fields)
    probability: Float64s  # that the text goes on so


def grown(memories: Memories, modelled: Tree, shortest: int) -> Tree:
    """The n-gram model's tree, mixed with what is remembered. A context of fewer characters than
    `shortest` begins inside a word, and says nothing."""

    def grow(cache: Cache, node: int) -> Tree:
        out = Tree(np.empty((_ROOM, _NODE + 1), np.int64), np.empty(_ROOM))
        size = _grow(
            cache,
            node if cache.length[node] >= shortest else EMPTY,
            modelled,
            np.empty(_NAMED, np.int64),
            out,
        )
        return Tree(out.nodes[:size], out.probability[:size])

    return memories.search(grow, 8192)


@kernel(
    cost=lambda cache, *_: 5e3 + sum(min(40.0 * len(part.order), 6e4) for part in cache.parts),
    variant=invariant,
)
def _grow(cache: Cache, context: int, modelled: Tree, named: Int64s, out: Tree) -> int:
    nodes, size, parent = out.nodes, 1, -1
    nodes[0, PARENT] = nodes[0, KEY] = nodes[0, MARKS] = nodes[0, SIZE] = nodes[0, MODELLED] = 0
    nodes[0, _NODE], out.probability[0] = context, 1.0
    while parent + 1 < size:
        parent += 1
        if nodes[parent, MARKS] & ENDS_SENTENCE or nodes[parent, SIZE] == LONGEST:
            continue
        before, own, so_far = nodes[parent, _NODE], nodes[parent, MODELLED], out.probability[parent]
        count = _name_frequent(cache, before, UNLIKELY / so_far, named)
        for child in range(1, len(modelled.probability) if own >= 0 else 0):
            if modelled.nodes[child, PARENT] == own:
                count = _name(named, count, modelled.nodes[child, KEY])
        for key in named[:count]:
            after, twin = follow(cache, before, key), _child(modelled, own, key)
            in_context, _, rest = weigh(cache, before, after, 1, False)
            by_model = modelled.probability[twin] / modelled.probability[own] if twin >= 0 else 0.0
            probability = so_far * min(in_context + rest * by_model, 1.0)
            if probability >= UNLIKELY and size < len(out.probability):
                nodes[size, PARENT], nodes[size, KEY] = parent, key
                nodes[size, SIZE], nodes[size, _NODE] = (
                    nodes[parent, SIZE] + 1,
                    as_context(cache, after),
                )
                nodes[size, MODELLED], out.probability[size] = twin, probability
                nodes[size, MARKS] = modelled.nodes[twin, MARKS] if twin >= 0 else 0
                nodes[size, COPIED] = 0
                if in_context > rest * by_model:
                    _copy(cache, after, nodes, size)
                elif after and alignment(cache, after)[0] < 0.5:
                    nodes[size, _NODE] = EMPTY  # The 地 of 不客气地 does not begin a learnt 地址.
                size += 1
    return size


def _child(modelled: Tree, parent: int, key: int) -> int:
    for child in range(parent + 1, len(modelled.probability) if parent >= 0 else 0):
        if modelled.nodes[child, PARENT] == parent and modelled.nodes[child, KEY] == key:
            return child
    return -1


def _name_frequent(cache: Cache, node: int, least: float, named: Int64s) -> int:
    """Name the characters to which some context may give the probability `least`."""
    count, rest = 0, 1.0
    while node != EMPTY and rest >= least:
        for part in range(len(cache.parts)):
            low, high = cache.ranges[node, part, LOW], cache.ranges[node, part, HIGH]
            if low < high:
                whole = cache.counts[node, memory_of(part)] / scale_of(cache, part)
                enough, depth = whole * least / rest / 2, cache.length[node]
                count = _name_heavy(cache.parts[part], low, high, depth, enough, named, count)
        for memory in range(2):
            rest = update(cache, node, memory, rest)[1]
        node = cache.shorter[node]
    return count


def _name_heavy(
    suffixes: Suffixes, low: int, high: int, depth: int, enough: float, named: Int64s, count: int
) -> int:
    """Name the characters that follow with `enough` weight. A character's suffixes lie together,
    so leaps of that weight land on each of those, and pass over most others."""
    while low < high and weight_of(suffixes, low, high) >= enough:
        key = key_at(suffixes, at_weight(suffixes, low, high, enough), depth)
        start, low = narrow(suffixes, low, high, depth, key)
        if weight_of(suffixes, start, low) >= enough:
            count = _name(named, count, key)
    return count


def _name(named: Int64s, count: int, key: int) -> int:
    for known in named[:count]:
        if known == key:
            return count
    if key in (LINE, _GAP) or count == len(named):
        return count
    named[count] = key
    return count + 1


def _copy(cache: Cache, node: int, nodes: Int64s, row: int) -> None:
    """Take the marks and the spelling from the middle place of the part that has most weight."""
    best, most = 0, -1.0
    for part in range(len(cache.parts)):
        low, high = cache.ranges[node, part, LOW], cache.ranges[node, part, HIGH]
        if low < high:
            weight = weight_of(cache.parts[part], low, high) * scale_of(cache, part)
            best, most = (part, weight) if weight > most else (best, most)
    suffixes = cache.parts[best]
    low, high = cache.ranges[node, best, LOW], cache.ranges[node, best, HIGH]
    middle = at_weight(suffixes, low, high, weight_of(suffixes, low, high) / 2)
    end = suffixes.order[middle] + cache.length[node]
    nodes[row, PART], nodes[row, END], nodes[row, COPIED] = best, end, cache.length[node]
    nodes[row, MARKS] = nodes[row, MARKS] & ENDS_SENTENCE | suffixes.marks[end - 1]
