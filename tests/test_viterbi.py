import math

import numpy as np
import pytest
from oracles import all_paths, random_hmm

from markovtext import NoPathError, viterbi
from markovtext.runtime.arrays import log


def trellis_of(start, transition, emission):
    return viterbi.Trellis(log(start), log(transition), log(emission.T.copy()))


def random_graph(seed):
    """A graph with some impossible arcs, and the score of each possible path of arcs."""
    draw = np.random.default_rng(seed)
    target = np.repeat(np.arange(1, 7), draw.integers(1, 4, 6))
    weight = np.where(draw.random(len(target)) < 0.15, -np.inf, -3 * draw.random(len(target)))
    source = draw.integers(np.maximum(target - 3, 0), target).astype(np.int32)
    graph = viterbi.Graph(target.searchsorted(np.arange(8)), source, weight)
    paths = [[()]]
    for node in range(1, 7):
        paths.append(
            [(*p, a) for a in np.flatnonzero(target == node) for p in paths[graph.source[a]]]
        )
    scores = {path: weight[list(path)].sum() for path in paths[-1]}
    return graph, {path: score for path, score in scores.items() if score > -math.inf}


@pytest.mark.parametrize("seed", range(40))
def test_trellis_paths_equal_enumeration(seed):
    model = random_hmm(seed, states=1 + seed % 6, symbols=3, zeros=0.4)
    symbols = np.random.default_rng(seed).integers(3, size=1 + seed % 5)
    expected, trellis = all_paths(*model, symbols), trellis_of(*model)
    bounds = np.array([0, len(symbols)])
    if not expected:
        dead = next(t for t in range(len(symbols)) if not all_paths(*model, symbols[: t + 1]))
        with pytest.raises(NoPathError) as error:
            viterbi.decode(trellis, symbols, bounds)
        assert error.value.step == dead
        return
    path, (score,) = viterbi.decode(trellis, symbols, bounds)
    assert score == pytest.approx(max(expected.values())) == expected[tuple(path)]
    for n in (2, 30):
        best = viterbi.decode_n_best(trellis, symbols, n)
        assert [p.score for p in best] == pytest.approx(sorted(expected.values(), reverse=True)[:n])
        assert [expected[tuple(p.steps)] for p in best] == pytest.approx([p.score for p in best])
        assert len({tuple(p.steps) for p in best}) == len(best)


@pytest.mark.parametrize("seed", range(40))
def test_graph_paths_shortfalls_and_posteriors_equal_enumeration(seed):
    graph, expected = random_graph(seed)
    if not expected:
        for search in (viterbi.best_path, viterbi.posteriors, lambda g: viterbi.best_paths(g, 2)):
            with pytest.raises(NoPathError):
                search(graph)
        return
    ranked = sorted(expected, key=expected.get, reverse=True)
    assert tuple(viterbi.best_path(graph).steps) == ranked[0]
    assert [tuple(path.steps) for path in viterbi.best_paths(graph, 5)] == ranked[:5]
    through = [[s for p, s in expected.items() if arc in p] for arc in range(len(graph.source))]
    behind = [expected[ranked[0]] - max(scores, default=-math.inf) for scores in through]
    assert viterbi.shortfalls(graph) == pytest.approx(behind)
    total = sum(map(math.exp, expected.values()))
    shares, log_total = viterbi.posteriors(graph)
    assert log_total == pytest.approx(math.log(total))
    assert shares == pytest.approx([sum(map(math.exp, scores)) / total for scores in through])


def test_ties_go_to_the_lowest_state_and_long_paths_do_not_underflow():
    even = trellis_of(np.full(2, 0.5), np.full((2, 2), 0.5), np.full((2, 2), 0.5))
    symbols = np.zeros(100_000, np.int64)
    path, (score,) = viterbi.decode(even, symbols, np.array([0, len(symbols)]))
    first, second = viterbi.decode_n_best(even, symbols, 2)
    assert not path.any()
    assert not first.steps.any()
    assert score == pytest.approx(200_000 * math.log(0.5)) == second.score
