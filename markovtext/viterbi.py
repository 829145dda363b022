"""The one decoder: best paths through a dense trellis or a weighted acyclic graph.

Arrays in, arrays out. Every score is a natural logarithm, and the impossible is -inf. Of equally
good ways into a node, the first is taken: the lowest state, or the earliest arc. When no path is
possible, `NoPathError` is raised.
"""

import math
from typing import NamedTuple

import numpy as np

from markovtext.errors import NoPathError
from markovtext.runtime.arrays import Float64s, Floats, Int32s, Int64s, Ints, aligned_empty, offsets
from markovtext.runtime.kernels import AHEAD, invariant, kernel, prefetch_row

IMPOSSIBLE = -math.inf
_LONG = 100  # steps


class Graph(NamedTuple):
    """Arcs grouped by the node that they enter. Every arc goes from a lower node to a higher one,
    and paths run from node 0 to the last node."""

    first: Int64s  # (nodes + 1,) the arcs into node n are first[n]:first[n + 1]
    source: Int32s  # (arcs,)
    weight: Float64s  # (arcs,)


class Trellis(NamedTuple):
    """An HMM with S states and V symbols."""

    start: Floats  # (S,) log π
    transition: Floats  # (S, S) log A, from row to column
    emission: Floats  # (V, S) log B, a row for each symbol


class Path(NamedTuple):
    """A way through a graph (its arcs) or through a trellis (its states)."""

    steps: Ints
    score: float


class _Detours(NamedTuple):
    """Paths, best first. Going back from the end, each follows an earlier one, leaves it by one
    arc, and from there takes the best way."""

    score: Float64s
    earlier: Int64s
    arc: Int64s


def best_path(graph: Graph) -> Path:
    """The path with the highest sum of weights."""
    best = _best_scores(graph)
    arcs = np.empty(len(best), np.int64)
    return Path(arcs[_backtrack(best, graph, arcs) :], float(best[-1]))


def shortfalls(graph: Graph) -> Float64s:
    """For each arc, how far the best path through it falls short of the best path of all."""
    best = _best_scores(graph)
    result = np.empty(len(graph.source))
    _shortfalls(result, graph, best, np.full(len(best), math.inf))
    return result


def best_paths(graph: Graph, n: int) -> list[Path]:
    """The n best paths, best first; fewer if there are not so many."""
    best = _best_scores(graph)
    detours = _Detours(np.empty(n), np.empty(n, np.int64), np.empty(n, np.int64))
    room = 64 * n
    while True:
        steps, bounds = np.empty(room, np.int64), np.zeros(n + 1, np.int64)
        if (found := _next_best(best, graph, detours, steps, bounds)) >= 0:
            ends, scores = bounds.tolist(), detours.score.tolist()
            return [Path(steps[ends[i] : ends[i + 1]][::-1], scores[i]) for i in range(found)]
        room *= 8


def forward_scores(graph: Graph) -> Float64s:
    """log α: for each node, the score of all paths to it together."""
    forward = np.empty(len(graph.first) - 1)
    _forward(graph, forward)
    return forward


def posteriors(graph: Graph) -> tuple[Float64s, float]:
    """For each arc, the probability that the path takes it; and the score of all paths together."""
    forward, result = forward_scores(graph), np.empty(len(graph.source))
    if forward[-1] == IMPOSSIBLE:
        raise NoPathError("no path is possible")
    _backward(result, graph, forward, np.zeros(len(forward)))
    return result, float(forward[-1])


def decode(trellis: Trellis, symbols: Ints, bounds: Ints) -> tuple[Ints, Floats]:
    """The best state at each step, and the score of each sequence between two `bounds`."""
    delta = np.empty((int(np.diff(bounds).max(initial=0)), len(trellis.start)))
    return _decode(trellis, symbols, bounds, delta)


def delta_and_psi(trellis: Trellis, symbols: Ints) -> tuple[Floats, Ints]:
    """The textbook's tables: log δ (T, S), and ψ (T - 1, S) from the second step on."""
    delta = _deltas(trellis, symbols)
    ways_in = delta[:-1, :, None] + trellis.transition
    emitted = trellis.emission[symbols[1:], None].clip(min=-1e3)  # an impossible state has a ψ too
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
    # Where this row happens to cross a page of memory, a long sequence takes 40% longer.
    best = (aligned_empty if len(symbols) > _LONG else np.empty)(trellis.start.shape, np.float64)
    failed = _viterbi(trellis, symbols, bounds, delta, states, scores, best)
    if failed >= 0:
        step = int(np.argmax(delta.max(axis=1) == IMPOSSIBLE))
        raise NoPathError("no path is possible", int(bounds[failed]) + step)
    return states, scores


def _greater(a: float, b: float) -> float:
    """One instruction, which `max` is not, as it minds NaN."""
    return a if a > b else b


def _best_ways_in(delta: Floats, t: int, transition: Floats, best: Floats) -> None:
    """best[j] = max_i δ_t(i) a_ij, for four i at a time. That is a quarter of the stores, and
    without it Viterbi at 44 states takes 80% longer."""
    states = len(best)
    for j in range(states):
        best[j] = IMPOSSIBLE
    for group in range(states // 4):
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
    """Returns the first sequence with no path, or -1."""
    start, transition, emission = trellis
    states = len(start)
    for sequence in range(len(scores)):
        begin, steps = bounds[sequence], bounds[sequence + 1] - bounds[sequence]
        if steps == 0:
            continue
        for j in range(states):  # δ_1(j) = π_j b_j(o_1)
            delta[0, j] = start[j] + emission[symbols[begin], j]
        for t in range(1, steps):  # δ_t(j) = max_i δ_{t-1}(i) a_ij · b_j(o_t)
            _best_ways_in(delta, t - 1, transition, best)
            for j in range(states):
                delta[t, j] = best[j] + emission[symbols[begin + t], j]
        state = 0
        for j in range(states):  # the last state is argmax_j δ_T(j)
            state = j if delta[steps - 1, j] > delta[steps - 1, state] else state
        scores[sequence], path[begin + steps - 1] = delta[steps - 1, state], state
        if scores[sequence] == IMPOSSIBLE:
            return sequence
        for t in range(steps - 1, 0, -1):  # ψ_t(state), needed only along the best path
            prefetch_row(delta, t - AHEAD)
            i, emitted = 0, emission[symbols[begin + t], state]
            while delta[t - 1, i] + transition[i, state] + emitted < delta[t, state]:
                i += 1
            path[begin + t - 1] = state = i
    return -1


@kernel(cost=lambda graph, _: 0.3 * len(graph.source), variant=invariant)
def _maximize(graph: Graph, best: Floats) -> None:
    """best[n]: the score of the best path from node 0 to node n."""
    first, source, weight = graph
    best[0] = 0.0
    for node in range(1, len(best)):
        top = IMPOSSIBLE
        for arc in range(first[node], first[node + 1]):
            top = _greater(top, best[source[arc]] + weight[arc])
        best[node] = top


@kernel(cost=0.3, variant=invariant)
def _backtrack(best: Floats, graph: Graph, steps: Ints) -> int:
    """Fill `steps` from its end with the arcs of the best path, and return where they begin."""
    node, position = len(best) - 1, len(steps)
    while node > 0:
        position -= 1
        steps[position] = _best_arc(best, graph, node)
        node = graph.source[steps[position]]
    return position


def _best_arc(best: Floats, graph: Graph, node: int) -> int:
    """ψ: the arc that gave the node its best score."""
    arc: int = graph.first[node]
    while best[graph.source[arc]] + graph.weight[arc] < best[node]:
        arc += 1
    return arc


@kernel(cost=0.5, variant=invariant)
def _shortfalls(result: Floats, graph: Graph, best: Floats, behind: Floats) -> None:
    """behind[n]: the shortfall of the best path through node n."""
    first, source, weight = graph
    behind[len(best) - 1] = 0.0
    for node in range(len(best) - 1, 0, -1):
        for arc in range(first[node], first[node + 1]):
            score = best[source[arc]] + weight[arc]
            result[arc] = behind[node] + (best[node] - score) if score > IMPOSSIBLE else math.inf
            behind[source[arc]] = min(behind[source[arc]], result[arc])


@kernel(cost=lambda best, graph, detours, *_: 2.0 * len(detours.score) * len(graph.source) ** 0.7)
def _next_best(best: Floats, graph: Graph, detours: _Detours, steps: Ints, bounds: Ints) -> int:
    """Write each path's arcs, last first, and count the paths; or return -1 for want of room."""
    first, source, weight = graph
    detours.score[0], known, rank, at = best[len(best) - 1], 1, 0, 0
    while rank < known:
        node = len(best) - 1
        if rank:
            followed, leaving = bounds[detours.earlier[rank]], detours.arc[rank]
            while at < len(steps) and leaving < first[node]:
                steps[at], node = steps[followed], source[steps[followed]]
                at, followed = at + 1, followed + 1
            if at == len(steps):
                return -1
            steps[at], node, at = leaving, source[leaving], at + 1
        while node > 0:
            if at == len(steps):
                return -1
            steps[at] = _best_arc(best, graph, node)
            for arc in range(first[node], first[node + 1]):
                score = detours.score[rank] - (best[node] - (best[source[arc]] + weight[arc]))
                if arc != steps[at] and score > IMPOSSIBLE:
                    known = _note_detour(detours, known, score, rank, arc)
            node, at = source[steps[at]], at + 1
        rank += 1
        bounds[rank] = at
    return known


def _note_detour(detours: _Detours, known: int, score: float, earlier: int, arc: int) -> int:
    """Keep the detour if it is among the n best so far."""
    if known == len(detours.score) and score <= detours.score[known - 1]:
        return known
    known = min(known + 1, len(detours.score))
    at = known - 1
    while detours.score[at - 1] < score:
        detours.score[at], detours.earlier[at] = detours.score[at - 1], detours.earlier[at - 1]
        detours.arc[at] = detours.arc[at - 1]
        at -= 1
    detours.score[at], detours.earlier[at], detours.arc[at] = score, earlier, arc
    return known


@kernel(cost=lambda graph, _: 0.7 * len(graph.source), variant=invariant)
def _forward(graph: Graph, forward: Floats) -> None:
    """α(node) = Σ α(source) · weight, with the largest term taken out so that none underflows."""
    first, source, weight = graph
    forward[0] = 0.0
    for node in range(1, len(forward)):
        top, total = IMPOSSIBLE, 0.0
        for arc in range(first[node], first[node + 1]):
            top = _greater(top, forward[source[arc]] + weight[arc])
        forward[node] = top
        if top > IMPOSSIBLE and first[node + 1] - first[node] > 1:
            for arc in range(first[node], first[node + 1]):
                total += math.exp(forward[source[arc]] + weight[arc] - top)
            forward[node] += math.log(total)


@kernel(cost=0.6)
def _backward(result: Floats, graph: Graph, forward: Floats, through: Floats) -> None:
    """An arc has the same share of its node's posterior as it has of the node's α."""
    first, source, weight = graph
    through[len(forward) - 1] = 1.0
    for node in range(len(forward) - 1, 0, -1):
        for arc in range(first[node], first[node + 1]):
            result[arc] = 0.0
            if through[node] > 0:
                share = math.exp(forward[source[arc]] + weight[arc] - forward[node])
                result[arc] = share * through[node]
                through[source[arc]] += result[arc]
