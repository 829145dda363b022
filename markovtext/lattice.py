"""The one lattice: from labelled spans and a scorer to the graph that `viterbi` decodes.

Segmenting typed text, phrases, blanks, pinyin and tagging all choose spans that cover an input.

- A *proposer* gives `Spans`: which labels may cover which positions, and at what cost.
- A *scorer* is some arrays and a function `step(scorer, state, label) → (score, next state)`.
- The *builder* steps through every span from every state that reaches its start. It merges the
  ways that end at the same position in the same state, and drops the hopeless ones.
- A *path* has the spans that were chosen, with their labels and their offsets in the user's text.

Labels and states are numbers, which mean nothing here. Only a scorer looks inside its states.
"""

from collections.abc import Callable, Hashable
from typing import Any, NamedTuple

import numpy as np

from markovtext import viterbi
from markovtext.runtime.arrays import Bools, Float32s, Float64s, Int32s, Int64s, Ints, offsets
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
    def empty(cls, room: int) -> Spans:
        """Room for a proposer to `put` spans in."""
        return cls(
            np.empty(room, np.int32),
            np.empty(room, np.int32),
            np.empty(room, np.int32),
            np.empty(room, np.float32),
        )

    @classmethod
    def of(cls, rows: list[tuple[int, int, int, float]]) -> Spans:
        """From rows of (start, end, label, prior)."""
        start, end, label, prior = zip(*rows, strict=True) if rows else [()] * 4
        numbers = np.array([start, end, label], np.int32)
        return cls(numbers[0], numbers[1], numbers[2], np.array(prior, np.float32))

    @classmethod
    def joined(cls, parts: list[Spans]) -> Spans:
        """The spans of several proposers."""
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def chosen(self, which: Ints | Bools) -> Spans:
        """Some of them."""
        return Spans(self.start[which], self.end[which], self.label[which], self.prior[which])

    def first(self, n: int) -> Spans:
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


def shortfalls(starts: Int32s, ends: Int32s, scores: Float64s, size: int) -> Float64s:
    """For each span, how far the best path through it falls short of the best of all, by scores
    that need no context. That is quick, so it can weed out spans before a scorer sees them."""
    order, result = ends.argsort(kind="stable"), np.empty(len(ends))
    first = offsets(np.bincount(ends, minlength=size + 1))
    result[order] = viterbi.shortfalls(Graph(first, starts[order], scores[order]))
    return result


class Beam(NamedTuple):
    """What is kept at each position."""

    margin: float  # the ways that are no further than this behind the best
    width: int  # and at most about so many states


class Offsets(NamedTuple):
    """From positions to the user's text. White space may lie between the two offsets of one."""

    start: Callable[[Ints], Ints]  # of the spans that start at these positions
    end: Callable[[Ints], Ints]  # of those that end there


class Nodes(NamedTuple):
    """A node is a position and a state. One more node, the last, ends every path."""

    state: Int64s
    first: Int32s  # the nodes at position p are first[p]:first[p + 1]


class Lattice(NamedTuple):
    """A graph for `viterbi`, and what its nodes and arcs stand for."""

    graph: Graph
    nodes: Nodes
    span: Int32s  # (arcs,) NO_SPAN on the arcs into the last node
    label: Int32s  # (arcs,)
    spans: Spans
    offsets: Offsets

    def best_path(self) -> Path:
        """The best way through."""
        steps, score = viterbi.best_path(self.graph)
        return Path(self, steps[:-1], score)

    def posteriors(self) -> Float64s:
        """For each span, the probability that the path takes it."""
        shares = viterbi.posteriors(self.graph)[0]
        spans = self.span[: len(shares)] + 1  # NO_SPAN is counted apart.
        return np.bincount(spans, shares, len(self.spans.end) + 1)[1:].astype(np.float64)

    def best_paths(self, n: int) -> list[Path]:
        """The n best, best first; fewer if there are not so many."""
        return [Path(self, steps[:-1], score) for steps, score in viterbi.best_paths(self.graph, n)]


class Path(NamedTuple):
    """Spans that cover the input. Each of its arrays has an item for each of them."""

    lattice: Lattice
    arcs: Ints
    score: float

    @property
    def spans(self) -> Int32s:
        """Their places among the proposer's."""
        return self.lattice.span.take(self.arcs)

    @property
    def labels(self) -> Int32s:
        """The label that each has on this path."""
        return self.lattice.label.take(self.arcs)

    @property
    def starts(self) -> Ints:
        """Where each starts in the user's text."""
        return self.lattice.offsets.start(self.lattice.spans.start.take(self.spans))

    @property
    def ends(self) -> Ints:
        """Where each ends in the user's text."""
        return self.lattice.offsets.end(self.lattice.spans.end.take(self.spans))

    def without(self, label: int) -> Path:
        """Without the spans of one label, such as those that stand between sentences."""
        return Path(self.lattice, self.arcs[self.labels != label], self.score)


def step(scorer: Any, state: int, label: int) -> tuple[float, int]:
    """The score of a label in a state, and the state after it. Each `Builder` has its own."""
    raise NotImplementedError


def offer(scorer: Any, state: int, label: int, labels: Int64s) -> int:
    """Write the labels that a span stands for in this state, and count them. Usually just its own;
    a `Builder` with an `offer` of its own can have spans that leave the choice to the scorer."""
    labels[0] = label
    return 1


def look_ahead(scorer: Any, labels: Int32s, span: int) -> None:
    """Called before each span, so that a scorer with large tables may `prefetch` for later ones."""


class Builder:
    """The builder, compiled for one scorer's `step`, and perhaps its `offer` and `look_ahead`.
    `variant` is as in `kernel`, for the scorer's arrays."""

    def __init__(self, variant: Callable[[Any], Hashable], **functions: Callable[..., Any]) -> None:
        self._build = _build.calling(lambda _, scorer, *__: variant(scorer), **functions)

    def __call__(
        self,
        spans: Spans,
        size: int,
        scorer: Any,
        state: int,
        beam: Beam,
        offsets: Offsets = Offsets(np.asarray, np.asarray),  # noqa: B008
    ) -> Lattice:
        """The lattice of the positions 0 to `size`, from `state`. By default, positions are
        offsets already."""
        arcs, ways = 4 * len(spans.start) + 256, 512
        while True:
            out, work = _Built.empty(arcs, size), _Work.empty(ways, size + len(spans.start))
            nodes, used = self._build(spans, scorer, state, beam, out, work)
            if nodes != _FULL:
                graph = Graph(out.first_arc[: nodes + 1], out.source[:used], out.weight[:used])
                found = Nodes(out.state, out.first_node)
                return Lattice(graph, found, out.span, out.label, spans, offsets)
            arcs, ways = (arcs, 8 * ways) if used == _FULL else (4 * arcs + ways, ways)


class _Built(NamedTuple):
    """The arrays of a `Lattice`, with room to spare."""

    source: Int32s  # (arcs,) as are the next three
    weight: Float64s
    span: Int32s
    label: Int32s
    first_arc: Int64s  # (nodes,) as are the next two
    state: Int64s
    best: Float64s  # the score of the best path to each
    first_node: Int32s  # (positions,)

    @classmethod
    def empty(cls, room: int, size: int) -> _Built:
        return cls(
            np.empty(room, np.int32),
            np.empty(room),
            np.empty(room, np.int32),
            np.empty(room, np.int32),
            np.empty(room, np.int64),
            np.empty(room, np.int64),
            np.empty(room),
            np.empty(size + 2, np.int32),
        )


# At the position in hand, a *way* is an arc that may yet be dropped, and a *target* such a node.
_SOURCE, _SPAN, _LABEL, _NEXT = range(4)  # of a way; _NEXT is the next way into its target
_STATE, _FIRST, _LAST, _SLOT = range(4)  # of a target, with its first and last ways


class _Work(NamedTuple):
    ways: Int32s  # (room, 4)
    weights: Float64s  # (room,) of the ways
    targets: Int64s  # (room, 4)
    best: Float64s  # (room,) of the targets
    slots: Int32s  # a hash table from a state to 1 + its target
    links: Int32s  # the first span that ends at each position, and then the next after each span
    offered: Int64s

    @classmethod
    def empty(cls, room: int, links: int) -> _Work:
        return cls(
            np.empty((room, 4), np.int32),
            np.empty(room),
            np.empty((room, 4), np.int64),
            np.empty(room),
            np.zeros(2 * room, np.int32),
            np.empty(links + 1, np.int32),
            np.empty(_MOST_OFFERED, np.int64),
        )


@kernel(cost=lambda spans, _, __, beam, *___: 20.0 * len(spans.start) * min(beam.width, 8))
def _build(
    spans: Spans, scorer: Any, start: int, beam: Beam, out: _Built, work: _Work
) -> tuple[int, int]:
    """Returns the numbers of nodes and arcs; _FULL for the first if there is no room for the
    arcs, and for both if there is none for the ways."""
    size = len(out.first_node) - 2
    _link_by_end(spans, size, work.links)
    out.state[0], out.best[0], out.first_node[0], out.first_node[1] = start, 0.0, 0, 1
    out.first_arc[0] = out.first_arc[1] = 0
    for position in range(1, size + 1):
        ways, targets, top, span = 0, 0, IMPOSSIBLE, work.links[position]
        while span != NO_SPAN:
            look_ahead(scorer, spans.label, span)
            begin = spans.start[span]
            for node in range(out.first_node[begin], out.first_node[begin + 1]):
                for i in range(offer(scorer, out.state[node], spans.label[span], work.offered)):
                    score, state = step(scorer, out.state[node], work.offered[i])
                    weight = score + spans.prior[span]
                    total = out.best[node] + weight
                    if total > top - beam.margin:
                        if ways == len(work.weights):
                            return _FULL, _FULL
                        work.ways[ways, _SOURCE], work.ways[ways, _SPAN] = node, span
                        work.ways[ways, _LABEL], work.weights[ways] = work.offered[i], weight
                        targets = _merge(work, targets, ways, state, total)
                        ways, top = ways + 1, total if total > top else top
            span = work.links[size + 1 + span]
        if out.first_arc[out.first_node[position]] + 2 * ways + 3 > len(out.span):
            return _FULL, 0
        floor = _floor(work.best, targets, top, beam.width)
        _add_nodes(out, work, position, targets, floor, top - beam.margin)
    return _close(out, size)


def _link_by_end(spans: Spans, size: int, links: Int32s) -> None:
    for position in range(size + 1):
        links[position] = NO_SPAN
    for span in range(len(spans.end) - 1, -1, -1):
        links[size + 1 + span], links[spans.end[span]] = links[spans.end[span]], span


def _merge(work: _Work, targets: int, way: int, state: int, total: float) -> int:
    """Give a way to the target of its state, which may be a new one, and count the targets."""
    last_slot = len(work.slots) - 1  # Their number is a power of 2.
    slot = ((state ^ state >> 29) & 0x3FFFFFFF) * 0x9E3779B1 >> 20 & last_slot
    while work.slots[slot] and work.targets[work.slots[slot] - 1, _STATE] != state:
        slot = slot + 1 & last_slot
    target = work.slots[slot] - 1
    if target < 0:
        target, targets = targets, targets + 1
        work.slots[slot], work.best[target] = targets, total
        work.targets[target, _STATE], work.targets[target, _SLOT] = state, slot
        work.targets[target, _FIRST] = way
    else:
        work.ways[work.targets[target, _LAST], _NEXT] = way
        work.best[target] = total if total > work.best[target] else work.best[target]
    work.targets[target, _LAST], work.ways[way, _NEXT] = way, -1
    return targets


def _floor(best: Float64s, targets: int, top: float, width: int) -> float:
    """A score that leaves about `width` targets above it, and no fewer: by bisection."""
    if targets <= width:
        return IMPOSSIBLE
    low, high = top, top
    for target in range(targets):
        low = min(low, best[target] - 1)
    for _ in range(20):
        middle, above = (low + high) / 2, 0
        for target in range(targets):
            above += best[target] > middle
        if above == width:
            return middle
        low, high = (middle, high) if above > width else (low, middle)
    return low


def _add_nodes(
    out: _Built, work: _Work, position: int, targets: int, node_floor: float, arc_floor: float
) -> None:
    """The targets above both floors become nodes, and their ways above the second, arcs."""
    node = out.first_node[position]
    arc = out.first_arc[node]
    for target in range(targets):
        work.slots[work.targets[target, _SLOT]] = 0
        if work.best[target] <= node_floor or work.best[target] <= arc_floor:
            continue
        way = work.targets[target, _FIRST]
        while way >= 0:
            source, weight = work.ways[way, _SOURCE], work.weights[way]
            out.source[arc], out.weight[arc] = source, weight
            out.span[arc], out.label[arc] = work.ways[way, _SPAN], work.ways[way, _LABEL]
            arc += out.best[source] + weight > arc_floor
            way = work.ways[way, _NEXT]
        out.state[node], out.best[node] = work.targets[target, _STATE], work.best[target]
        node += 1
        out.first_arc[node] = arc
    out.first_node[position + 1] = node


def _close(out: _Built, size: int) -> tuple[int, int]:
    last = out.first_node[size + 1]
    arc = out.first_arc[last]
    for node in range(out.first_node[size], last):
        out.source[arc], out.weight[arc] = node, 0.0
        out.span[arc] = out.label[arc] = NO_SPAN
        arc += 1
    out.first_arc[last + 1] = arc
    return last + 1, arc
