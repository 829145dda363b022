"""The HMM beside hmmlearn's CategoricalHMM."""

import logging
from typing import Any

import numpy as np
from bench_data import Data
from bench_tools import agree, call, has, heading, race, row, shown

from markovtext import HMM

_SYMBOLS = 50


def speed(_: Data) -> None:
    heading(
        "HMM: our time, and how many times faster than hmmlearn",
        "states",
        "input",
        "likelihood",
        "Viterbi",
        "posterior",
        "Baum-Welch pass",
    )
    if not has("hmmlearn"):
        return
    logging.getLogger("hmmlearn").setLevel(logging.ERROR)
    random = np.random.default_rng(1)
    for states, steps, short in (4, 1_000_000, 20), (44, 100_000, 20), (256, 10_000, 5):
        start, transition, emission = (
            random.dirichlet(np.ones(columns), rows)
            for rows, columns in ((None, states), (states, states), (states, _SYMBOLS))
        )
        model = HMM(start, transition, emission)
        for name, count, length in (
            (f"{steps:,} steps", 1, steps),
            (f"10,000 × {short} steps", 10_000, short),
            ("10 steps", 1, 10),
        ):
            sequences = list(random.integers(_SYMBOLS, size=(count, length)))
            row(states, name, *_cells(model, sequences, times=100 if count * length == 10 else 1))


def _cells(model: HMM, sequences: list[Any], times: int) -> list[str]:
    from hmmlearn.hmm import CategoricalHMM

    def peer() -> CategoricalHMM:
        theirs = CategoricalHMM(
            len(model.states),
            n_features=_SYMBOLS,
            implementation="scaling",
            init_params="",
            n_iter=1,
        )
        theirs.startprob_, theirs.transmat_, theirs.emissionprob_ = (
            model.start,
            model.transition,
            model.emission,
        )
        return theirs

    fixed, given = peer(), (np.concatenate(sequences)[:, None], list(map(len, sequences)))
    contests = (  # our call, theirs, and how to make our answer look like theirs
        (lambda: model.log_likelihood_many(sequences), lambda: fixed.score(*given), np.sum),
        (
            lambda: model.viterbi_many(sequences),
            lambda: fixed.decode(*given)[0],
            lambda paths: sum(p.log_probability for p in paths),
        ),
        (
            lambda: model.posterior_many(sequences),
            lambda: fixed.predict_proba(*given),
            np.concatenate,
        ),
        (
            lambda: model.baum_welch(sequences, 1),
            lambda: peer().fit(*given).transmat_,
            lambda learnt: learnt.model.transition,
        ),
    )
    cells = []
    for ours, theirs, comparable in contests:
        ours()
        mine, other = race(
            call(ours, times), call(theirs, times), rounds=2 if len(model.states) > 100 else 4
        )
        agree("an HMM algorithm", np.allclose(comparable(mine.result), other.result, rtol=1e-8))
        cells.append(f"{shown(mine)}, {other.seconds / mine.seconds:.1f}x")
    return cells
