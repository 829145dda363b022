"""The textbook's tables, and a trellis with the arithmetic of each cell for a student to check."""

from typing import Any, NamedTuple

import numpy as np

from markovtext import limits
from markovtext.errors import InputError
from markovtext.hmm import logarithms
from markovtext.hmm.results import Model, Sheet
from markovtext.output import pictures
from markovtext.output.display import probability
from markovtext.runtime.arrays import Float64s, Floats, Ints, log

TABLES = {
    "α": ("alpha", "α (forward): P(the symbols so far, this state)"),
    "β": ("beta", "β (backward): P(the symbols to come | this state)"),
    "γ": ("gamma", "γ (posterior): P(this state | all the symbols)"),
    "ξ": ("xi", "ξ (pairs): P(this state, and then that one | all the symbols)"),
    "δ": ("delta", "δ (Viterbi): P(the best path to this state, the symbols so far)"),
    "ψ": ("psi", "ψ (back-pointer): the state before, on that path"),
}
_TITLES = {
    "α": "α = (the sum of α before × transition) × emission; at first, start × emission",
    "δ": "δ = (the greatest δ before × transition) × emission; at first, start × emission",
    "γ": "γ = α × β ÷ P(all the symbols), and the posterior path",
}
_MOST_TERMS = 8  # with more states, a cell gives only their sum or their maximum


class Trace(NamedTuple):
    """The textbook's tables, with a row for each step and a column for each state."""

    log_alpha: Float64s
    log_beta: Floats
    gamma: Floats | None  # these three are None for impossible observations
    log_delta: Floats | None
    psi: Ints | None  # from the second step on
    model: Model
    symbols: list[Any]

    @property
    def states(self) -> list[Any]:
        """The names of the columns."""
        return self.model.states

    @property
    def alpha(self) -> Floats:
        """α in plain probabilities."""
        return np.exp(self.log_alpha)

    @property
    def beta(self) -> Floats:
        """β in plain probabilities."""
        return np.exp(self.log_beta)

    @property
    def delta(self) -> Floats | None:
        """δ in plain probabilities."""
        return None if self.log_delta is None else np.exp(self.log_delta)

    @property
    def log_probability(self) -> float:
        """Of the observations."""
        return float(np.logaddexp.reduce(self.log_alpha[-1]))

    @property
    def emitted(self) -> Floats:
        """(T, S) b_j(o_t)."""
        return self.model.emission[:, [self.model.symbols.index(one) for one in self.symbols]].T

    @property
    def xi(self) -> Floats | None:
        """(T - 1, S, S) ξ_t(i, j) = α_t(i) a_ij b_j(o_{t+1}) β_{t+1}(j) / P(observations)."""
        if self.gamma is None:
            return None
        onward = (log(self.emitted) + self.log_beta)[1:]
        return logarithms.xi(self.log_alpha[:-1], log(self.model.transition), onward)

    def sheets(self, letters: str = "αβγξδψ") -> list[Sheet]:
        """The tables that `--trace` prints, as far as they exist."""
        return [
            self._sheet(letter) for letter in letters if self.gamma is not None or letter in "αβ"
        ]

    def data(self, letters: str) -> dict[str, Any]:
        """Those tables for JSON, in plain probabilities. ψ has names, and a first row of None."""
        tables = {TABLES[letter][0]: getattr(self, TABLES[letter][0]) for letter in letters}
        data = {key: values.tolist() for key, values in tables.items() if values is not None}
        if "psi" in data:
            names = ([str(self.states[i]) for i in row] for row in data["psi"])
            data["psi"] = [[None] * len(self.states), *names]
        return data

    def _sheet(self, letter: str) -> Sheet:
        key, title = TABLES[letter]
        columns, values = list(map(str, self.states)), getattr(self, f"log_{key}", None)
        if letter == "ψ":
            names = ([columns[i] for i in row] for row in getattr(self, key).tolist())
            cells = [["-"] * len(columns), *names]
        else:
            values = log(getattr(self, key)) if values is None else values
            columns = [f"{a}→{b}" for a in columns for b in columns] if letter == "ξ" else columns
            cells = [
                list(map(probability, row)) for row in values.reshape(-1, len(columns)).tolist()
            ]
        steps = (f"{t} {symbol}" for t, symbol in enumerate(self.symbols, 1))
        return Sheet(
            title, ["t", *columns], [[step, *row] for step, row in zip(steps, cells, strict=False)]
        )

    def plot(self, table: str = "delta") -> Any:
        """The trellis with "alpha", "gamma" or "delta", as a matplotlib figure."""
        letter = {"alpha": "α", "gamma": "γ", "delta": "δ"}.get(table, table)
        if letter not in ("α", "γ", "δ"):
            raise InputError(f"table must be one of alpha, gamma, delta, not {table!r}")
        return _trellis(self, letter)

    def __repr__(self) -> str:
        return "\n\n".join(
            "\n".join([one.title, *map("\t".join, [one.columns, *one.rows[:20]])])
            for one in self.sheets("αβγδψ")
        )

    def _repr_html_(self) -> str:
        return "".join(one._repr_html_() for one in self.sheets())


def _trellis(trace: Trace, letter: str) -> Any:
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
