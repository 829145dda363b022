"""The working of learning, real sequences, pictures and notebooks."""

import json
import math
from itertools import combinations, pairwise

import numpy as np
import pandas as pd
import pytest
from oracles import all_paths, random_hmm

from markovtext import HMM, NgramModel, Tagger


def test_a_pass_of_baum_welch_can_be_checked_cell_by_cell(cli):
    boxes, seen = HMM.load("boxes"), [0, 1, 0]
    paths = all_paths(boxes.start, boxes.transition, boxes.emission, seen)
    xi, emitted = np.zeros((2, 3, 3)), np.zeros((3, 2))
    for path, score in paths.items():
        for t, pair in enumerate(pairwise(path)):
            xi[t, *pair] += math.exp(score) / 0.130218
        np.add.at(emitted, (list(path), seen), math.exp(score) / 0.130218)
    assert json.loads(cli("hmm", "posterior", "boxes", "红白红", "--trace", "--json").out)[
        "xi"
    ] == pytest.approx(xi)
    fit = ("hmm", "fit", "-", "--init", "boxes", "--iterations", 1, "--trace", "-o", "h.json")
    (one,) = json.loads(cli(*fit, "--json", stdin="红 白 红").out)["passes"]
    assert one["expected"]["transition"] == pytest.approx(xi.sum(axis=0))
    assert one["expected"]["emission"] == pytest.approx(emitted)
    assert one["model"]["start"] == pytest.approx(xi[0].sum(axis=1))
    assert (
        f"{emitted[0, 0] / emitted[0].sum():.6g}"
        in cli(*fit, stdin="红 白 红").out.partition("new B")[2]
    )


@pytest.mark.parametrize("how", [("--labelled",), ("--states", 2)])
def test_a_smoothed_model_has_room_for_new_symbols(cli, how):
    cli(
        "hmm",
        "fit",
        "-",
        *how,
        "--smoothing",
        0.1,
        "-o",
        "h.json",
        stdin="我们/r 来/v\n他/r 走/v\n",
    )
    assert (
        len(json.loads(cli("hmm", "decode", "h.json", "我们", "他来", "--json").out)["states"]) == 2
    )


def test_a_bad_line_gets_its_error_and_the_rest_go_on(cli):
    run = cli("hmm", "decode", "boxes", "--json", stdin="红\n绿\n白\n")
    assert [next(iter(json.loads(line))) for line in run.out.splitlines()] == [
        "states",
        "error",
        "states",
    ]
    assert (run.status, run.err[:28]) == (1, "error: line 2: unknown symbo")


def test_a_large_model_is_summed_up(cli):
    printed = cli(
        "hmm",
        "fit",
        "-",
        "--labelled",
        "-o",
        "h.json",
        stdin=" ".join(f"w{i}/{i % 9}" for i in range(900)),
    ).out
    assert "9 states" in printed
    assert len(printed) < 200


def test_pandas_tables_are_matched_by_their_labels():
    weather = HMM.load("weather")
    emission = pd.DataFrame(weather.emission, weather.states, weather.symbols)
    transition = pd.DataFrame(weather.transition, weather.states, weather.states)
    model = HMM(
        pd.Series(weather.start, weather.states)[::-1], transition.iloc[:, ::-1], emission[::-1]
    )
    assert model.fields() == weather.fields()
    assert HMM(pd.Series([1.0]), pd.DataFrame([[1.0]]), pd.DataFrame([[0.5, 0.5]])).symbols == [
        0,
        1,
    ]


@pytest.mark.parametrize("table", ["alpha", "delta", "gamma"])
@pytest.mark.parametrize("states", [1, 3, 9])
def test_each_cell_of_a_trellis_follows_from_the_numbers_in_it(table, states):
    trace = HMM(*random_hmm(states, states, 2)).trace([0, 1, 0])
    figure = trace.plot(table)
    figure.draw_without_rendering()
    texts = figure.axes[0].texts
    values = [float(text.get_text()) for text in texts[::2]]
    assert values[: 3 * states] == pytest.approx(getattr(trace, table).ravel(), rel=1e-5)
    for value, text in zip(values, texts[1::2], strict=True):
        working = text.get_text().translate(str.maketrans("×÷\n", "*/ "))
        if working:
            assert eval(working, {"max": lambda *terms: max(terms)}) == pytest.approx(
                value, rel=1e-4
            )
    boxes = [text.get_window_extent() for text in texts if text.get_text()]
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))


def test_the_forward_picture_has_every_edge_that_is_summed_and_the_total():
    (axes,) = HMM.load("weather").trace("walk shop clean").plot("alpha").axes
    assert axes.texts[-2].get_text() == "0.033612"
    assert len(axes.lines[0].get_xdata()) == 3 * 8
    assert HMM.load("weather").plot(diagram=True)._repr_png_().startswith(b"\x89PNG")


def test_a_notebook_shows_everything_and_text_stays_text():
    model, ngrams = (
        HMM([1], [[1]], [[1]], ["<b>"], ["<i>"]),
        NgramModel.train(["a <b> c"], tokenizer="space"),
    )
    tagger = Tagger.train([[("<b>", "<b>")]])
    learning = model.baum_welch([["<i>"] * 2], 1, trace=True)
    for shown in (
        model,
        model.chain,
        model.trace(["<i>"]),
        learning.passes[0],
        ngrams.suggest("a"),
        tagger,
        tagger.tag("<b>", pretokenized=True),
    ):
        assert "&lt;b&gt;" in shown._repr_html_()
        assert "<b>" not in shown._repr_html_()
        assert "0x" not in repr(shown)
    assert "order=3" in repr(ngrams)
    trace = HMM.load("boxes").trace("红白红")
    assert (trace.symbols, trace.states, trace.alpha[0].tolist()) == (
        list("红白红"),
        list("123"),
        pytest.approx([0.1, 0.16, 0.28]),
    )
