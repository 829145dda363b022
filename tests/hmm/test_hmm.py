import math
from collections import Counter
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from hmmlearn.hmm import CategoricalHMM
from oracles import all_paths, random_hmm

from markovtext import HMM, InputError, MarkovChain, NoPathError

EVEN = [[0.5, 0.5], [0.5, 0.5]]


@pytest.mark.parametrize(
    ("name", "seen", "total", "path", "chance", "posterior"),
    [
        ("weather", "walk shop clean", 0.033612, "Sunny Rainy Rainy", 0.01344, "Sunny Rainy Rainy"),
        (
            "health",
            "normal cold dizzy",
            0.03628,
            "Healthy Healthy Fever",
            0.01512,
            "Healthy Healthy Fever",
        ),
        ("boxes", "红白红", 0.130218, "3 3 3", 0.0147, "3 2 3"),
    ],
)
def test_the_textbook_cases(name, seen, total, path, chance, posterior):
    model = HMM.load(name)
    assert math.exp(model.log_likelihood(seen)) == pytest.approx(total)
    assert model.viterbi(seen).states == path.split()
    assert model.viterbi(seen).probability == pytest.approx(chance)
    assert model.posterior_path(seen).states == posterior.split()


def test_the_trace_of_the_boxes():
    trace = HMM.load("boxes").trace("红 白 红")
    assert np.exp(trace.log_delta[0]) == pytest.approx([0.10, 0.16, 0.28])
    assert np.exp(trace.log_alpha[1]) == pytest.approx([0.077, 0.1104, 0.0606])
    assert np.exp(trace.log_beta[1]) == pytest.approx([0.54, 0.49, 0.57])
    assert trace.psi.tolist() == [[2, 2, 2], [1, 1, 2]]


@pytest.mark.parametrize("seed", range(60))
def test_everything_equals_enumeration_even_with_zeros_and_tiny_numbers(seed):
    states = 2 + seed % 4
    tables = random_hmm(seed, states, 3, zeros=0.5)
    if seed % 2:
        draw = np.random.default_rng(seed)
        tables = [
            np.where(t > 0, t, draw.choice([0, 1e-300, 1e-140, 1e-60], t.shape)) for t in tables
        ]
    model, seen = HMM(*tables), np.random.default_rng(seed).integers(3, size=5)
    paths = all_paths(*tables, seen)
    if not paths:
        assert model.log_likelihood(seen) == -math.inf
        for question in (model.viterbi, model.posterior):
            with pytest.raises(NoPathError, match="dies at step"):
                question(seen)
        return
    total = np.logaddexp.reduce(list(paths.values()))
    gamma, xi = np.zeros((5, states)), np.zeros((states, states))
    for path, score in paths.items():
        gamma[range(5), path] += math.exp(score - total)
        for pair in pairwise(path):
            xi[pair] += math.exp(score - total)
    assert model.log_likelihood(seen) == pytest.approx(total)
    assert model.posterior(seen) == pytest.approx(gamma, abs=1e-9)
    trace = model.trace(seen)
    assert np.logaddexp.reduce(trace.log_alpha + trace.log_beta, axis=1) == pytest.approx(
        [total] * 5
    )
    learnt = model.baum_welch([seen], 1).model
    assert learnt.transition * xi.sum(axis=1, keepdims=True) == pytest.approx(xi, abs=1e-9)


def test_sequences_that_underflow_add_their_own_counts_to_a_batch():
    tables = (
        np.array([0.5, 0.5]),
        np.array([[1, 1e-200], [1e-200, 1]]),
        np.array([[1, 1e-200], [0.3, 0.7]]),
    )
    sequences, xi = [[0, 1, 1, 0], [], [1], [1, 0, 0]], np.zeros((2, 2))
    for seen in filter(None, sequences):
        paths = all_paths(*tables, seen)
        for path, score in paths.items():
            for pair in pairwise(path):
                xi[pair] += math.exp(score - np.logaddexp.reduce(list(paths.values())))
    (counted,) = HMM(*tables).baum_welch(sequences, 1, trace=True).passes
    assert counted.transition == pytest.approx(xi)
    assert counted.start.sum() == pytest.approx(3)


@pytest.mark.parametrize("states", [4, 45])
@pytest.mark.large
def test_large_models_agree_with_hmmlearn(states):
    tables = random_hmm(states, states, 12)
    model = HMM(*tables)
    sequences = [model.sample(length, seed=length).symbols for length in (1, 2, 70, 3000, 500)]
    peer = CategoricalHMM(
        states, n_features=12, init_params="", n_iter=10, tol=-1, implementation="scaling"
    )
    peer.startprob_, peer.transmat_, peer.emissionprob_ = tables
    data = np.concatenate(sequences)[:, None], list(map(len, sequences))
    assert model.log_likelihood_many(sequences).sum() == pytest.approx(peer.score(*data))
    assert sum(path.log_probability for path in model.viterbi_many(sequences)) == pytest.approx(
        peer.decode(*data)[0]
    )
    assert np.allclose(np.concatenate(model.posterior_many(sequences)), peer.predict_proba(*data))
    learning = model.baum_welch([*sequences, []], iterations=10)
    peer.fit(*data)
    ours = learning.model.start, learning.model.transition, learning.model.emission
    for mine, theirs in zip(
        ours, (peer.startprob_, peer.transmat_, peer.emissionprob_), strict=True
    ):
        assert abs(mine - theirs).max() < 1e-8
    assert learning.log_likelihoods == pytest.approx(list(peer.monitor_.history))
    assert not learning.converged


@pytest.mark.large
def test_a_million_steps_and_a_state_left_far_behind_do_not_underflow():
    assert HMM([0.5, 0.5], EVEN, EVEN).log_likelihood(np.zeros(10**6, int)) == pytest.approx(
        -1e6 * math.log(2)
    )
    model = HMM([0.5, 0.5], np.eye(2), [[1, 0], [0.01, 0.99]])
    seen = np.array([0] * 1000 + [1])
    assert model.log_likelihood(seen) == pytest.approx(math.log(0.5 * 0.99) + 1000 * math.log(0.01))
    assert np.allclose(model.posterior(seen), [0, 1])


@pytest.mark.large
def test_baum_welch_never_falls_keeps_zeros_and_keeps_unvisited_rows():
    model = HMM(
        [0.5, 0.5, 0],
        [[0.9, 0.1, 0], [0, 1, 0], [0.2, 0.3, 0.5]],
        [[0.6, 0.4], [0.3, 0.7], [0.9, 0.1]],
    )
    learning = model.baum_welch([model.sample(20, seed).symbols for seed in range(30)], 2000)
    assert learning.converged
    assert np.diff(learning.log_likelihoods).min() > -1e-9
    assert np.array_equal(learning.model.transition == 0, model.transition == 0)
    assert learning.model.transition[2].tolist() == [0.2, 0.3, 0.5]
    assert learning.model.emission[2].tolist() == [0.9, 0.1]


@pytest.mark.large
def test_seeded_restarts_repeat_and_find_the_model():
    true = HMM([1, 0], [[0.1, 0.9], [0.8, 0.2]], [[0.95, 0.05], [0.1, 0.9]], symbols="ab")
    sequences = [true.sample(50, seed).symbols for seed in range(40)]
    first, second = (HMM.fit(sequences, 2, seed=3).model for _ in range(2))
    assert first.fields() == second.fields()
    assert first.log_likelihood_many(sequences).sum() > true.log_likelihood_many(sequences).sum()


def test_labelled_sequences_are_counted():
    sequences = [[("x", "A"), ("y", "A"), ("y", "B")], [("x", "A")]]
    model = HMM.fit_labelled(sequences)
    assert (model.start.tolist(), model.transition.tolist()) == ([1, 0], EVEN)
    assert model.emission.tolist() == [[2 / 3, 1 / 3], [0, 1]]
    assert HMM.fit_labelled(sequences, smoothing=1).emission.tolist() == [
        [3 / 6, 2 / 6, 1 / 6],
        [1 / 4, 2 / 4, 1 / 4],
    ]


def test_samples_follow_the_model():
    run = HMM.load("weather").sample(50_000, seed=1)
    again = HMM.fit_labelled([list(zip(*run, strict=True))])
    rainy = again.states.index("Rainy")
    assert again.transition[rainy, rainy] == pytest.approx(0.7, abs=0.01)
    assert again.emission[rainy, again.symbols.index("clean")] == pytest.approx(0.5, abs=0.01)
    assert Counter(HMM([0, 1], np.eye(2), np.eye(2)).sample(99).symbols.tolist()) == {1: 99}


def test_posterior_decoding_says_when_its_path_is_impossible():
    model = HMM([0.4, 0.3, 0.3], [[1, 0, 0], [0, 1, 0], [0, 1, 0]], [[1]] * 3)
    path = model.posterior_path([0, 0])
    assert (path.states.tolist(), path.possible) == ([0, 1], False)


@pytest.mark.parametrize(
    ("transition", "cause"),
    [
        ([[0.5, 0.5], [0.5, 0.49]], "row of 'B' sums to 0.99"),
        ([[0.5, 0.5]], "wrong shape"),
        ([[0.5, 0.5], [1]], "row of 'B' has the wrong shape"),
        (np.array([[0.5, 0.5], [np.nan, 1]]), "row of 'B' has NaN for the state 'A'"),
        ([[1.5, -0.5], [0, 1]], "negative number for the state 'B'"),
        ([["x", 1], [0, 1]], "only numbers"),
        ({"A": {"C": 1}}, "unknown state 'C'"),
    ],
)
def test_a_bad_table_is_named(transition, cause):
    with pytest.raises(InputError, match=cause):
        HMM([1, 0], transition, EVEN, states="AB")


@pytest.mark.parametrize("seen", [["walk", "run"], "run", np.array([3]), np.array([-1]), [3]])
def test_an_unknown_symbol_is_named(seen):
    with pytest.raises(InputError, match=r"unknown symbol .*walk shop clean"):
        HMM.load("weather").viterbi(seen)


def test_files_as_people_type_them(tmp_path):
    text = '{"states": [1, 2, 3]，"start": [0.333, .333, 0.333,], "symbols": ["红.5", "白色的球"],'
    text += '"emission": [["1/3", "2/3"], [1, 0], [0, 1]],'
    text += '"transition": {"1": {"2": 1}, "2": [0, 0, 1], "3": [1, 0, 0]}}'
    (tmp_path / "a.json").write_bytes(text.encode("utf-16"))
    HMM.load(tmp_path / "a.json").save(tmp_path / "b.json")
    assert HMM.load(tmp_path / "b.json").log_likelihood("红.5") == pytest.approx(math.log(4 / 9))


@pytest.mark.parametrize("form", [list, np.array])
def test_integers_are_names_where_the_names_are_numbers(form, tmp_path):
    die = HMM([0.5, 0.5], EVEN, [[0.2, 0.4, 0.4], [0.5, 0.4, 0.1]], [1, 0], [1, 2, 3])
    die.save(tmp_path / "die.json")
    for model in die, HMM.load(tmp_path / "die.json"):
        assert math.exp(model.log_likelihood(form([1, 2, 1]))) == pytest.approx(0.35 * 0.4 * 0.35)
    assert die.viterbi(form([1, 3])).states == [0, 1]
    assert die.posterior_path(form([1, 3])) == ([0, 1], pytest.approx(math.log(0.25 * 0.2)))
    assert die.trace(form([3])).gamma[0] == pytest.approx([0.8, 0.2])
    assert MarkovChain.fit([form([1, 1, 1, 1, 0, 1])]).probability(form([1, 1])) == 0.75


def test_fit_takes_the_options_of_the_command():
    weather = HMM.load("weather")
    runs = weather.sample(8, seed=1, n=5)
    days, pairs = [run.symbols for run in runs], [list(zip(*run, strict=True)) for run in runs]
    assert HMM.fit(days, init="weather", iterations=3)[1:] == weather.baum_welch(days, 3)[1:]
    counted = HMM.fit(pairs, labelled=True, smoothing=1).model
    assert counted.fields() == HMM.fit_labelled(pairs, 1).fields()
    with pytest.raises(InputError, match="spaces"):
        HMM.fit(["红白红", "白白红红"], 2)


def test_symbols_may_be_typed_with_commas_or_run_together():
    boxes = HMM.load("boxes")
    for typed in "红，白，红", "红, 白, 红", "红白红":
        assert math.exp(boxes.log_likelihood(typed)) == pytest.approx(0.130218)


def test_a_misspelt_table_is_refused(tmp_path):
    (tmp_path / "h.json").write_text('{"start": [1], "transition": [[1]], "emissions": [[1]]}')
    with pytest.raises(InputError, match="unknown table 'emissions'"):
        MarkovChain.load(tmp_path / "h.json")


STEPS = [0, 1, 1, 0, 2] * 8


@pytest.mark.parametrize(
    "given",
    [STEPS, np.array(STEPS), np.array(STEPS)[:, None], pd.Series(STEPS), pd.DataFrame(STEPS)],
    ids=["list", "array", "column", "series", "frame"],
)
def test_one_sequence_is_learnt_from_as_viterbi_takes_it(given):
    def learnt(sequences):
        fitted = HMM.fit(sequences, states=2, restarts=1, iterations=3)
        improved = fitted.model.baum_welch(sequences, iterations=1)
        return fitted.log_likelihoods, improved.model.fields(), MarkovChain.fit(sequences).fields()

    assert learnt(given) == learnt([STEPS])


@pytest.mark.parametrize(
    "given", [[[0], [1], [0]], ["a", "b"], [[0, 1], None], [[0, math.nan]], [0.5, 1.5], None]
)
def test_what_is_no_sequence_is_not_learnt_from(given):
    for fit in lambda: HMM.fit(given, states=2), lambda: MarkovChain.fit(given):
        with pytest.raises(InputError):
            fit()


@pytest.mark.parametrize("table", ["transition", "emission"])
@pytest.mark.parametrize("keyed", [False, True])
@pytest.mark.parametrize("named", [False, True])
def test_a_table_whose_columns_sum_to_1_is_called_transposed(table, keyed, named):
    fields = HMM.load("weather").fields()
    columns = fields["symbols" if table == "emission" else "states"]
    turned = pd.DataFrame(fields[table], fields["states"], columns).T
    fields[table] = turned.to_dict("index") if keyed else turned.to_numpy().tolist()
    with pytest.raises(InputError, match=f"{table} looks transposed"):
        HMM(**fields | ({} if named else {"symbols": None}))


def test_a_row_that_is_only_wrong_is_named():
    with pytest.raises(InputError, match=r"transition row of 1 sums to 0\.9"):
        HMM([1, 0], [[0.5, 0.5], [0.1, 0.8]], [[1], [1]])
