import numpy as np
import pytest
from oracles import random_hmm

from markovtext import MarkovChain


def test_fitting_and_the_probability_of_a_sequence():
    chain = MarkovChain.fit(["名 动 形 名", "名 动 名", "形 名 名"])
    assert chain.probability("名 动 形 名") == pytest.approx(2 / 3 * 2 / 3 * 1 / 2 * 1)
    assert chain.probability(["动"]) == 0


@pytest.mark.parametrize("seed", range(20))
def test_forecasts_and_stationary_distributions(seed):
    start, transition, _ = random_hmm(seed, 5, 1, zeros=0.8)
    chain = MarkovChain(start, transition)
    assert chain.forecast(13) == pytest.approx(start @ np.linalg.matrix_power(transition, 13))
    assert chain.forecast(10**18).sum() == pytest.approx(1)
    rows = chain.stationary().distributions
    assert rows @ transition == pytest.approx(rows)
    assert rows.sum(axis=1) == pytest.approx(1)
    assert len(rows) == 5 - np.linalg.matrix_rank(transition - np.eye(5), tol=1e-9)


def test_uniqueness():
    assert not MarkovChain([1, 0], np.eye(2)).stationary().unique
    periodic = MarkovChain([1, 0], [[0, 1], [1, 0]]).stationary()
    assert periodic.unique
    assert periodic.distributions.tolist() == [[0.5, 0.5]]
