"""The one decoder: best paths through a dense trellis or a weighted acyclic graph.

Arrays in, arrays out. Every score is a natural logarithm, and the impossible is -inf. Of equally
good ways into a node, the first is taken: the lowest state, or the earliest arc. When no path is
possible, `NoPathError` is raised.
"""

import math
from typing import NamedTuple

import numpy as np

from markovtext.arrays import Floats, Ints, offsets
from markovtext.errors import NoPathError
from markovtext.kernels import kernel, prefetch

IMPOSSIBLE = -math.inf


class Graph(NamedTuple):
    """Arcs grouped by the node that they enter. Every arc goes from a lower node to a higher one,
    and paths run from node 0 to the last node."""

    first: Ints  # (nodes + 1,) the arcs into node n are first[n]:first[n + 1]
    source: Ints  # (arcs,)
    weight: Floats  # (arcs,)


class Trellis(NamedTuple):
    """An HMM with S states and V symbols."""

    start: Floats  # (S,) log π
    transition: Floats  # (S, S) log A, from row to column
    emission: Floats  # (V, S) log B, a row for each symbol


class Path(NamedTuple):
    """A way through a graph (its arcs) or through a trellis (its states)."""

    steps: Ints
    score: float


def graph_of(source: Ints, target: Ints, weight: Floats) -> tuple[Graph, Ints]:
    """A graph from arcs in any order, and for each of its arcs the index that it had."""
    order = np.argsort(target, kind="stable")
    return Graph(offsets(np.bincount(target)), source[order].astype(np.int32), weight[order]), order


def targets(graph: Graph, arcs: Ints) -> Ints:
    """The node that each arc enters."""
    return np.searchsorted(graph.first, arcs, side="right") - 1


def best_path(graph: Graph) -> Path:
    """The path with the highest sum of weights."""
    best = _best_scores(graph)
    arcs = np.empty(len(best), np.int64)
    return Path(arcs[_backtrack(best, graph, arcs) :], float(best[-1]))


def shortfalls(graph: Graph) -> Floats:
    """For each arc, how far the best path through it falls short of the best path of all."""
    best = _best_scores(graph)
    result = np.empty(len(graph.source))
    _shortfalls(result, graph, best, np.full(len(best), math.inf))
    return result


def best_paths(graph: Graph, n: int) -> list[Path]:
    """The n best paths, best first; fewer if there are not so many."""
    shape = (len(graph.first) - 1, n)
    scores = np.full(shape, IMPOSSIBLE)
    arcs, ranks = np.empty(shape, np.int32), np.empty(shape, np.int32)
    _rank_paths(graph, scores, arcs, ranks, np.zeros(len(graph.source), np.int32))
    paths = []
    steps = np.empty(shape[0], np.int64)
    for rank in range(np.count_nonzero(scores[-1] > IMPOSSIBLE)):
        begin = _backtrack_rank(graph.source, arcs, ranks, rank, steps)
        paths.append(Path(steps[begin:].copy(), float(scores[-1, rank])))
    if not paths:
        raise NoPathError("no path is possible")
    return paths


def posteriors(graph: Graph) -> tuple[Floats, float]:
    """For each arc, the probability that the path takes it; and the score of all paths together."""
    forward = np.empty(len(graph.first) - 1)
    result = np.empty(len(graph.source))
    _forward_backward(result, graph, forward, np.zeros(len(forward)))
    if forward[-1] == IMPOSSIBLE:
        raise NoPathError("no path is possible")
    return result, float(forward[-1])


def decode(trellis: Trellis, symbols: Ints, bounds: Ints) -> tuple[Ints, Floats]:
    """The best state at each step, and the score of each sequence between two `bounds`."""
    delta = np.empty((int(np.diff(bounds).max(initial=0)), len(trellis.start)))
    return _decode(trellis, symbols, bounds, delta)


def working(trellis: Trellis, symbols: Ints) -> tuple[Floats, Ints]:
    """The textbook's tables: log δ (T, S), and ψ (T - 1, S) from the second step on."""
    delta = _deltas(trellis, symbols)
    ways_in = delta[:-1, :, None] + trellis.transition
    emitted = trellis.emission[symbols[1:], None].clip(
        min=-1e3
    )  # a state that is impossible has a ψ too
    return delta, (ways_in + emitted).argmax(axis=1)


def decode_n_best(trellis: Trellis, symbols: Ints, n: int) -> list[Path]:
    """The n best state sequences. These enter a state only by its n best arcs, so those suffice."""
    delta = _deltas(trellis, symbols)
    steps, states = delta.shape
    width = min(n, states)
    previous = np.empty((steps - 1, states, width), np.int32)
    stride = max(1, 2**20 // states**2)
    for t in range(0, steps - 1, stride):
        ways_in = delta[:-1][t : t + stride, None, :] + trellis.transition.T
        previous[t : t + stride] = np.sort(np.argsort(-ways_in, kind="stable")[..., :width])
    emitted = trellis.emission[symbols]
    weight = trellis.transition[previous, np.arange(states)[:, None]] + emitted[1:, :, None]
    node = 1 + np.arange(steps * states, dtype=np.int32).reshape(steps, states)
    source = previous + node[:-1, :1, None]
    graph = Graph(
        offsets(np.repeat([0, 1, width, states], [1, states, node.size - states, 1])),
        np.concatenate([np.zeros(states, np.int32), source.ravel(), node[-1]]),
        np.concatenate([trellis.start + emitted[0], weight.ravel(), np.zeros(states)]),
    )
    return [Path((graph.source[p.steps[1:]] - 1) % states, p.score) for p in best_paths(graph, n)]


def _best_scores(graph: Graph) -> Floats:
    best = np.empty(len(graph.first) - 1)
    _maximize(graph, best)
    if best[-1] == IMPOSSIBLE:
        raise NoPathError("no path is possible")
    return best


def _deltas(trellis: Trellis, symbols: Ints) -> Floats:
    delta = np.empty((len(symbols), len(trellis.start)))
    _decode(trellis, symbols, np.array([0, len(symbols)]), delta)
    return delta


def _decode(trellis: Trellis, symbols: Ints, bounds: Ints, delta: Floats) -> tuple[Ints, Floats]:
    states, scores = np.empty(len(symbols), np.int64), np.zeros(len(bounds) - 1)
    best = np.empty(len(trellis.start))
    failed = _viterbi(trellis, symbols, bounds, delta, states, scores, best)
    if failed >= 0:
        step = int(np.argmax(delta.max(axis=1) == IMPOSSIBLE))
        raise NoPathError("no path is possible", int(bounds[failed]) + step)
    return states, scores


def _greater(a: float, b: float) -> float:
    """One instruction, which `max` is not, as it minds NaN."""
    return a if a > b else b


def _best_ways_in(delta: Floats, t: int, transition: Floats, best: Floats) -> None:
    """best[j] = max_i δ_t(i) a_ij. With no argmax to keep, this vectorises."""
    states = len(best)
    for j in range(states):
        best[j] = IMPOSSIBLE
    for group in range(states // 4):  # four rows at a time, for a quarter of the stores
        i = 4 * group
        a, b, c, d = delta[t, i], delta[t, i + 1], delta[t, i + 2], delta[t, i + 3]
        for j in range(states):
            one = _greater(a + transition[i, j], b + transition[i + 1, j])
            other = _greater(c + transition[i + 2, j], d + transition[i + 3, j])
            # With best[j] outermost this becomes a masked store, which is slow on AMD processors.
            best[j] = _greater(_greater(best[j], one), other)
    for i in range(states // 4 * 4, states):
        for j in range(states):
            best[j] = _greater(best[j], delta[t, i] + transition[i, j])


@kernel(cost=lambda trellis, symbols, *_: 0.2 * len(symbols) * trellis.transition.size)
def _viterbi(
    trellis: Trellis,
    symbols: Ints,
    bounds: Ints,
    delta: Floats,
    path: Ints,
    scores: Floats,
    best: Floats,
) -> int:
    """δ_t(j) = max_i δ_{t-1}(i) a_ij · b_j(o_t). Returns the first sequence with no path, or -1."""
    start, transition, emission = trellis
    states = len(start)
    for sequence in range(len(scores)):
        begin, steps = bounds[sequence], bounds[sequence + 1] - bounds[sequence]
        if steps == 0:
            continue
        for j in range(states):
            delta[0, j] = start[j] + emission[symbols[begin], j]
        for t in range(1, steps):
            _best_ways_in(delta, t - 1, transition, best)
            for j in range(states):
                delta[t, j] = best[j] + emission[symbols[begin + t], j]
        state = 0
        for j in range(states):
            state = j if delta[steps - 1, j] > delta[steps - 1, state] else state
        scores[sequence], path[begin + steps - 1] = delta[steps - 1, state], state
        if scores[sequence] == IMPOSSIBLE:
            return sequence
        for t in range(steps - 1, 0, -1):  # ψ, only along the best path: which state gave this δ?
            for i in range(0, states, 8):
                prefetch(delta, (t - 8) * states + i)
            i, emitted = 0, emission[symbols[begin + t], state]
            while delta[t - 1, i] + transition[i, state] + emitted < delta[t, state]:
                i += 1
            path[begin + t - 1] = state = i
    return -1


@kernel(cost=lambda graph, _: 0.3 * len(graph.source))
def _maximize(graph: Graph, best: Floats) -> None:
    """best[n]: the score of the best path from node 0 to node n."""
    first, source, weight = graph
    best[0] = 0.0
    for node in range(1, len(best)):
        top = IMPOSSIBLE
        for arc in range(first[node], first[node + 1]):
            top = _greater(top, best[source[arc]] + weight[arc])
        best[node] = top


@kernel(cost=0.3)
def _backtrack(best: Floats, graph: Graph, steps: Ints) -> int:
    """Fill `steps` from its end with the arcs of the best path, and return where they begin."""
    first, source, weight = graph
    node, position = len(best) - 1, len(steps)
    while node > 0:
        arc = first[node]
        while best[source[arc]] + weight[arc] < best[node]:
            arc += 1
        position -= 1
        steps[position] = arc
        node = source[arc]
    return position


@kernel(cost=0.5)
def _shortfalls(result: Floats, graph: Graph, best: Floats, behind: Floats) -> None:
    """behind[n]: the shortfall of the best path through node n."""
    first, source, weight = graph
    behind[len(best) - 1] = 0.0
    for node in range(len(best) - 1, 0, -1):
        for arc in range(first[node], first[node + 1]):
            score = best[source[arc]] + weight[arc]
            result[arc] = behind[node] + (best[node] - score) if score > IMPOSSIBLE else math.inf
            behind[source[arc]] = min(behind[source[arc]], result[arc])


@kernel(cost=lambda graph, scores, *_: 0.2 * len(graph.source) * scores.shape[1])
def _rank_paths(graph: Graph, scores: Floats, arcs: Ints, ranks: Ints, used: Ints) -> None:
    """The r-th best path into a node extends path `ranks[node, r]` by arc `arcs[node, r]`."""
    first, source, weight = graph
    scores[0, 0] = 0.0
    for node in range(1, scores.shape[0]):
        for rank in range(scores.shape[1]):
            top, taken = IMPOSSIBLE, -1
            for arc in range(first[node], first[node + 1]):
                score = scores[source[arc], used[arc]] + weight[arc]
                if score > top:
                    top, taken = score, arc
            if taken < 0:
                break
            scores[node, rank], arcs[node, rank], ranks[node, rank] = top, taken, used[taken]
            used[taken] += 1


@kernel(cost=0.01)
def _backtrack_rank(source: Ints, arcs: Ints, ranks: Ints, rank: int, steps: Ints) -> int:
    node, position = len(steps) - 1, len(steps)
    while node > 0:
        position -= 1
        steps[position] = arcs[node, rank]
        node, rank = source[steps[position]], ranks[node, rank]
    return position


@kernel(cost=1.0)
def _forward_backward(result: Floats, graph: Graph, forward: Floats, through: Floats) -> None:
    """Going forward, an arc gets its share of its node's α; going back, of the node's posterior."""
    first, source, weight = graph
    forward[0] = 0.0
    for node in range(1, len(forward)):
        top, total = IMPOSSIBLE, 0.0
        for arc in range(first[node], first[node + 1]):
            result[arc] = forward[source[arc]] + weight[arc]
            top = max(top, result[arc])
        for arc in range(first[node], first[node + 1]):
            result[arc] = math.exp(result[arc] - top) if top > IMPOSSIBLE else 1.0
            total += result[arc]
        for arc in range(first[node], first[node + 1]):
            result[arc] /= total
        forward[node] = top + math.log(total) if total > 0 else IMPOSSIBLE
    through[len(forward) - 1] = 1.0
    for node in range(len(forward) - 1, 0, -1):
        for arc in range(first[node], first[node + 1]):
            result[arc] *= through[node]
            through[source[arc]] += result[arc]
