"""A trellis with the arithmetic of each cell, so that a student can check it from the picture."""

from typing import TYPE_CHECKING, Any

import numpy as np

from markovtext import limits
from markovtext.output import pictures
from markovtext.output.display import probability
from markovtext.runtime.arrays import Floats, log

if TYPE_CHECKING:
    from markovtext.hmm.results import Trace

_TITLES = {
    "α": "α = (the sum of α before × transition) × emission; at first, start × emission",
    "δ": "δ = (the greatest δ before × transition) × emission; at first, start × emission",
    "γ": "γ = α × β ÷ P(all the symbols), and the posterior path",
}
_MOST_TERMS = 8  # with more states, a cell gives only their sum or their maximum


def trellis(trace: "Trace", letter: str) -> Any:
    """The figure of α, γ or δ."""
    model, steps, size = trace.model, len(trace.symbols), len(trace.states)
    limits.within("the number of steps in a picture", steps, limits.PLOT_STEPS)
    limits.within("the number of states in a picture", size, limits.PLOT_NAMES)
    path: list[int] = []
    if letter != "α":
        decode = model.viterbi if letter == "δ" else model.posterior_path
        path = list(map(trace.states.index, decode(trace.symbols).states))
    values: Any = {"α": trace.log_alpha, "γ": trace.gamma, "δ": trace.log_delta}[letter]
    values, emitted = log(values) if letter == "γ" else values, trace.emitted

    def cell(t: int, j: int) -> pictures.Cell:
        if letter == "γ":
            factors = trace.log_alpha[t, j], trace.log_beta[t, j], trace.log_probability
            lines = [
                sign + probability(f) for sign, f in zip(("", "× ", "÷ "), factors, strict=True)
            ]
        else:
            arriving = [f"{model.start[j]:.6g}"]
            if t:
                arriving = _arriving(values[t - 1], model.transition[:, j], letter == "α")
            lines = [*arriving, f"× {emitted[t, j]:.6g}"]
        return probability(values[t, j]), lines

    edges, total = [], None
    if letter == "α":
        summed = np.isfinite(values[:-1, :, None]) & (model.transition > 0)
        edges = [(t + 1, i, j) for t, i, j in np.argwhere(summed)]
        terms = [f"{'+ ' * (i > 0)}{probability(one)}" for i, one in enumerate(values[-1])]
        total = probability(trace.log_probability), terms * (size <= _MOST_TERMS)
    elif letter == "δ" and trace.psi is not None:
        edges = [(t + 1, trace.psi[t, j], j) for t, j in np.argwhere(np.isfinite(values[1:]))]
    cells = [[cell(t, j) for j in range(size)] for t in range(steps)]
    return pictures.trellis(_TITLES[letter], cells, trace.states, trace.symbols, edges, path, total)


def _arriving(before: Floats, transition: Floats, is_sum: bool) -> list[str]:
    """The terms of all the states before, a line for each. `before` has their logarithms."""
    if len(before) > _MOST_TERMS:
        return [
            probability((np.logaddexp if is_sum else np.maximum).reduce(before + log(transition)))
        ]
    terms = [f"{probability(a)} × {b:.6g}" for a, b in zip(before, transition, strict=True)]
    opening, between = ("(", "\n+ ") if is_sum else ("max(", ",\n")
    return f"{opening}{between.join(terms)})".split("\n")
