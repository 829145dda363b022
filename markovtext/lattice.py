"""The one lattice: from labelled spans and a scorer to the graph that `viterbi` decodes.

Segmenting typed text, phrases, blanks, pinyin and tagging all choose spans that cover an input.

- A *proposer* gives `Spans`: which labels may cover which positions, and at what cost.
- A *scorer* is some arrays and a function `step(scorer, state, label) → (score, next state)`.
- The *builder* steps through every span from every state that reaches its start. It merges the
  ways that end at the same position in the same state, and drops the hopeless ones.

Labels and states are numbers, which mean nothing here.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from markovtext.runtime.arrays import Float32s, Float64s, Int32s, Int64s
from markovtext.runtime.kernels import kernel
from markovtext.viterbi import IMPOSSIBLE, Graph

NO_SPAN = -1
_MOST_OFFERED = 4096
_FULL = -1


class Spans(NamedTuple):
    """In any order. Each covers the positions start:end, which are at least one."""

    start: Int32s
    end: Int32s
    label: Int32s
    prior: Float32s  # a logarithm, added to the scorer's

    @classmethod
    def empty(cls, room: int) -> "Spans":
        """Room for a proposer to `put` spans in."""
        return cls(
            np.empty(room, np.int32),
            np.empty(room, np.int32),
            np.empty(room, np.int32),
            np.empty(room, np.float32),
        )

    @classmethod
    def of(cls, rows: list[tuple[int, int, int, float]]) -> "Spans":
        """From rows of (start, end, label, prior)."""
        start, end, label, prior = zip(*rows, strict=True) if rows else [()] * 4
        numbers = np.array([start, end, label], np.int32)
        return cls(numbers[0], numbers[1], numbers[2], np.array(prior, np.float32))

    @classmethod
    def joined(cls, parts: list["Spans"]) -> "Spans":
        """The spans of several proposers."""
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def first(self, n: int) -> "Spans":
        """The first n."""
        return Spans(self.start[:n], self.end[:n], self.label[:n], self.prior[:n])


def put(spans: Spans, at: int, start: int, end: int, label: int, prior: float) -> int:
    """Write a span if there is room, and count it in any case."""
    if at < len(spans.start):
        spans.start[at], spans.end[at], spans.label[at], spans.prior[at] = start, end, label, prior
    return at + 1


def proposed(proposer: Callable[..., int], room: int, *arguments: Any) -> Spans:
    """The spans that a kernel `put`s into its last argument, however many they turn out to be."""
    while (count := proposer(*arguments, spans := Spans.empty(room))) > room:
        room = count
    return spans.first(count)


class Beam(NamedTuple):
    """What is kept at each position."""

    margin: float  # the ways that are no further than this behind the best
    width: int  # and at most about so many states


class Lattice(NamedTuple):
    """A node is a position and a state. One more node, the last, ends every path."""

    graph: Graph
    span: Int32s  # (arcs,) NO_SPAN on the arcs into the last node
    label: Int32s  # (arcs,)
    state: Int64s  # (nodes,)
    first_node: Int32s  # the nodes at position p are first_node[p]:first_node[p + 1]


class _Work(NamedTuple):
    """Scratch space. A *way* is an arc that may yet be dropped, and a *target* such a node."""

    best: Float64s  # (nodes,) the score of the best path to each
    links: Int32s  # the first span that ends at each position, and then the next after each span
    ways: Int32s  # (room, 4) source, span, label, target
    scores: Float64s  # (room, 3) of a way: its weight and its best path's; of a target: its best
    states: Int64s  # (room, 3) of a way; of a target; and the number of a target's ways
    slots: Int32s  # a hash table from state to target
    offered: Int64s


def step(scorer: Any, state: int, label: int) -> tuple[float, int]:
    """The score of a label in a state, and the state after it. Each `Builder` has its own."""
    raise NotImplementedError


def offer(scorer: Any, state: int, label: int, labels: Int64s) -> int:
    """Write the labels that a span stands for in this state, and count them. Usually just its own;
    a `Builder` with an `offer` of its own can have spans that leave the choice to the scorer."""
    labels[0] = label
    return 1


class Builder:
    """The builder, compiled for one kind of scorer."""

    def __init__(self, **scorer_functions: Callable[..., Any]) -> None:
        self._build = _build.calling(**scorer_functions)

    def __call__(self, spans: Spans, size: int, scorer: Any, state: int, beam: Beam) -> Lattice:
        """The lattice of the positions 0 to `size`, from `state`."""
        arcs, ways = 6 * len(spans.start) + 256, 512
        while True:
            graph = Graph(np.empty(arcs, np.int64), np.empty(arcs, np.int32), np.empty(arcs))
            span, label = np.empty(arcs, np.int32), np.empty(arcs, np.int32)
            out = Lattice(
                graph, span, label, np.empty(arcs, np.int64), np.empty(size + 2, np.int32)
            )
            work = _Work(
                np.empty(arcs),
                np.empty(size + 1 + len(spans.start), np.int32),
                np.empty((ways, 4), np.int32),
                np.empty((ways, 3)),
                np.empty((ways, 3), np.int64),
                np.empty(4 * ways, np.int32),
                np.empty(_MOST_OFFERED, np.int64),
            )
            nodes, used = self._build(spans, scorer, state, beam, out, work)
            if nodes != _FULL:
                graph = Graph(graph.first[: nodes + 1], graph.source[:used], graph.weight[:used])
                return Lattice(graph, span, label, out.state, out.first_node)
            arcs, ways = (arcs, 8 * ways) if used == _FULL else (4 * arcs + ways, ways)


@kernel(cost=lambda spans, _, __, beam, *___: 20.0 * len(spans.start) * min(beam.width, 8))
def _build(
    spans: Spans, scorer: Any, start: int, beam: Beam, out: Lattice, work: _Work
) -> tuple[int, int]:
    """Returns the numbers of nodes and arcs; _FULL for the first if there is no room for the
    arcs, and for both if there is none for the ways."""
    size = len(out.first_node) - 2
    _link_by_end(spans, size, work.links)
    out.state[0], work.best[0], out.first_node[0], out.first_node[1] = start, 0.0, 0, 1
    out.graph.first[0] = out.graph.first[1] = 0
    for position in range(1, size + 1):
        ways, top, span = 0, IMPOSSIBLE, work.links[position]
        while span != NO_SPAN:
            begin = spans.start[span]
            for node in range(out.first_node[begin], out.first_node[begin + 1]):
                for i in range(offer(scorer, out.state[node], spans.label[span], work.offered)):
                    score, state = step(scorer, out.state[node], work.offered[i])
                    weight = score + spans.prior[span]
                    total = work.best[node] + weight
                    if total > top - beam.margin:
                        if ways == len(work.ways):
                            return _FULL, _FULL
                        work.ways[ways, 0], work.ways[ways, 1] = node, span
                        work.ways[ways, 2], work.states[ways, 0] = work.offered[i], state
                        work.scores[ways, 0], work.scores[ways, 1] = weight, total
                        ways, top = ways + 1, max(top, total)
            span = work.links[size + 1 + span]
        if out.graph.first[out.first_node[position]] + 2 * ways + 3 > len(out.span):
            return _FULL, 0
        targets = _merge(work, ways, top - beam.margin)
        _add_nodes(out, work, position, ways, targets, _floor(work, targets, top, beam.width))
    return _close(out, size)


def _link_by_end(spans: Spans, size: int, links: Int32s) -> None:
    for position in range(size + 1):
        links[position] = NO_SPAN
    for span in range(len(spans.end) - 1, -1, -1):
        links[size + 1 + span], links[spans.end[span]] = links[spans.end[span]], span


def _merge(work: _Work, ways: int, floor: float) -> int:
    """Give the ways that end in the same state the same target, and count the targets."""
    targets, slots = 0, 2 * ways + 1
    for slot in range(slots):
        work.slots[slot] = -1
    for way in range(ways):
        state, total, target = work.states[way, 0], work.scores[way, 1], -1
        if total > floor:
            slot = (((state ^ state >> 29) & 0x3FFFFFFF) * 0x9E3779B1 & 0xFFFFFFFF) * slots >> 32
            while work.slots[slot] >= 0 and work.states[work.slots[slot], 1] != state:
                slot = slot + 1 if slot + 1 < slots else 0
            if work.slots[slot] < 0:
                work.slots[slot], work.scores[targets, 2] = targets, total
                work.states[targets, 1], work.states[targets, 2] = state, 0
                targets += 1
            target = work.slots[slot]
            work.scores[target, 2] = max(work.scores[target, 2], total)
            work.states[target, 2] += 1
        work.ways[way, 3] = target
    return targets


def _floor(work: _Work, targets: int, top: float, width: int) -> float:
    """A score that leaves about `width` targets above it, and no fewer: by bisection."""
    if targets <= width:
        return IMPOSSIBLE
    low, high = top, top
    for target in range(targets):
        low = min(low, work.scores[target, 2] - 1)
    for _ in range(20):
        middle, above = (low + high) / 2, 0
        for target in range(targets):
            above += work.scores[target, 2] > middle
        if above == width:
            return middle
        low, high = (middle, high) if above > width else (low, middle)
    return low


def _add_nodes(
    out: Lattice, work: _Work, position: int, ways: int, targets: int, floor: float
) -> None:
    """The targets above the floor become nodes, and their ways arcs."""
    graph, node = out.graph, out.first_node[position]
    for target in range(targets):
        work.slots[target] = -1  # from here on: the place of the target's next arc
        if work.scores[target, 2] > floor:
            out.state[node], work.best[node] = work.states[target, 1], work.scores[target, 2]
            work.slots[target] = graph.first[node]
            graph.first[node + 1] = graph.first[node] + work.states[target, 2]
            node += 1
    out.first_node[position + 1] = node
    for way in range(ways):
        target = work.ways[way, 3]
        if target >= 0 and work.slots[target] >= 0:
            arc = work.slots[target]
            graph.source[arc], graph.weight[arc] = work.ways[way, 0], work.scores[way, 0]
            out.span[arc], out.label[arc] = work.ways[way, 1], work.ways[way, 2]
            work.slots[target] = arc + 1


def _close(out: Lattice, size: int) -> tuple[int, int]:
    last = out.first_node[size + 1]
    arc = out.graph.first[last]
    for node in range(out.first_node[size], last):
        out.graph.source[arc], out.graph.weight[arc] = node, 0.0
        out.span[arc] = out.label[arc] = NO_SPAN
        arc += 1
    out.graph.first[last + 1] = arc
    return last + 1, arc
