import math
import random

import numpy as np
import pytest

from markovtext import NoPathError, lattice
from markovtext.lattice import Beam, Offsets, Spans
from markovtext.runtime.kernels import invariant


def step(scores, state, label):
    return scores[state, label], (2 * state + label) % len(scores)


build = lattice.Builder(invariant, step=step)


def case(seed, size=6):
    draw, scores = random.Random(seed), -3 * np.random.default_rng(seed).random((5, 4))
    rows = [
        (a, min(a + draw.randint(1, 3), size), draw.randrange(4), -draw.random())
        for a in draw.choices(range(size), k=16)
    ]
    spans = Spans.of(rows)

    def paths(at, state):
        if at == size:
            yield (), 0.0
        for i in np.flatnonzero(spans.start == at).tolist():
            score, after = step(scores, state, spans.label[i])
            yield from (
                ((i, *rest), score + spans.prior[i] + more)
                for rest, more in paths(spans.end[i], after)
            )

    return spans, scores, dict(paths(0, 0))


@pytest.mark.parametrize("seed", range(30))
def test_a_lattice_has_every_path_and_each_position_and_state_once(seed):
    spans, scores, expected = case(seed)
    found = build(spans, 6, scores, 0, Beam(math.inf, 100))
    if not expected:
        with pytest.raises(NoPathError):
            found.best_path()
        return
    paths = {tuple(path.spans): path.score for path in found.best_paths(5000)}
    assert paths == pytest.approx(expected)
    for states in np.split(found.nodes.state, found.nodes.first[1:])[:-1]:
        assert len(set(states)) == len(states)


def test_a_beam_keeps_the_best_states_and_room_is_made_as_needed():
    scores = -np.random.default_rng(0).random((900, 900))
    spans = Spans.of([(at, at + 1, label, 0.0) for at in range(2) for label in range(900)])
    narrow, wide = (build(spans, 2, scores, 0, Beam(math.inf, width)) for width in (3, 40))
    assert set(narrow.nodes.state[1 : narrow.nodes.first[2]]) == set(np.argsort(-scores[0])[:3])
    assert wide.nodes.first[2] - 1 == 40
    assert np.diff(build(spans, 2, scores, 0, Beam(1e-9, 40)).nodes.first).tolist() == [1, 1, 1]


def test_a_path_keeps_its_labels_and_its_offsets():
    spans = Spans.of([(0, 2, 1, 0.0), (2, 3, 0, 0.0), (3, 4, 2, 0.0), (0, 4, 3, -9.0)])
    offsets = Offsets(lambda at: 10 * at, lambda at: 10 * at - 1)
    path = build(spans, 4, np.zeros((5, 4)), 0, Beam(math.inf, 9), offsets).best_path().without(0)
    assert np.array([path.labels, path.starts, path.ends]).T.tolist() == [[1, 0, 19], [2, 30, 39]]
