"""What an HMM answers with."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from markovtext.errors import InputError
from markovtext.output.display import html_table, probability
from markovtext.runtime.arrays import Floats, Ints, log

if TYPE_CHECKING:
    from markovtext.hmm.model import HMM

TABLES = {
    "α": ("alpha", "α (forward): P(the symbols so far, this state)"),
    "β": ("beta", "β (backward): P(the symbols to come | this state)"),
    "γ": ("gamma", "γ (posterior): P(this state | all the symbols)"),
    "ξ": ("xi", "ξ (pairs): P(this state, and then that one | all the symbols)"),
    "δ": ("delta", "δ (Viterbi): P(the best path to this state, the symbols so far)"),
    "ψ": ("psi", "ψ (back-pointer): the state before, on that path"),
}


class Sheet(NamedTuple):
    """A table as a textbook prints it."""

    title: str
    columns: list[str]  # with the corner first
    rows: list[list[str]]

    def _repr_html_(self) -> str:
        return html_table(self.columns, self.rows, self.title)


def sheet(
    title: str, corner: str, columns: Sequence[Any], names: Sequence[Any], rows: Any
) -> Sheet:
    """Numbers with named rows and columns."""
    body = [
        [str(name), *(f"{cell:.6g}" for cell in row)] for name, row in zip(names, rows, strict=True)
    ]
    return Sheet(title, [corner, *map(str, columns)], body)


class Decoding(NamedTuple):
    """A sequence of states: a list of names, or an integer array if the model has no names."""

    states: Any
    log_probability: float  # of these states together with the observations

    @property
    def probability(self) -> float:
        """May underflow to 0 where `log_probability` does not."""
        return math.exp(self.log_probability)

    @property
    def possible(self) -> bool:
        """Posterior decoding can give a path that is not."""
        return self.log_probability > -math.inf


class Trace(NamedTuple):
    """The textbook's tables, with a row for each step and a column for each state."""

    log_alpha: Floats
    log_beta: Floats
    gamma: Floats | None  # these three are None for impossible observations
    log_delta: Floats | None
    psi: Ints | None  # from the second step on
    model: "HMM"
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
        onward = (log(self.emitted) + self.log_beta)[1:, None, :]
        return np.exp(
            self.log_alpha[:-1, :, None]
            + log(self.model.transition)
            + onward
            - self.log_probability
        )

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
            data["psi"] = [
                [None] * len(self.states),
                *([str(self.states[i]) for i in row] for row in data["psi"]),
            ]
        return data

    def _sheet(self, letter: str) -> Sheet:
        key, title = TABLES[letter]
        columns, values = list(map(str, self.states)), getattr(self, f"log_{key}", None)
        if letter == "ψ":
            cells = [
                ["-"] * len(columns),
                *([columns[i] for i in row] for row in getattr(self, key).tolist()),
            ]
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
        from markovtext.hmm import working

        letter = {"alpha": "α", "gamma": "γ", "delta": "δ"}.get(table, table)
        if letter not in ("α", "γ", "δ"):
            raise InputError(f"table must be one of alpha, gamma, delta, not {table!r}")
        return working.trellis(self, letter)

    def __repr__(self) -> str:
        return "\n\n".join(
            "\n".join([one.title, *map("\t".join, [one.columns, *one.rows[:20]])])
            for one in self.sheets("αβγδψ")
        )

    def _repr_html_(self) -> str:
        return "".join(one._repr_html_() for one in self.sheets())


class Pass(NamedTuple):
    """One pass of Baum-Welch: the counts that it expected, and the model that they make."""

    start: Floats  # (S,) Σ γ_1
    transition: Floats  # (S, S) Σ ξ
    emission: Floats  # (S, V) Σ γ, by symbol
    model: "HMM"

    def data(self) -> dict[str, Any]:
        """For JSON."""
        counts = {name: getattr(self, name).tolist() for name in self._fields[:3]}
        return {"expected": counts, "model": self.model.fields()}

    def sheets(self) -> list[Sheet]:
        """What `hmm fit --trace` prints."""
        states, model = self.model.states, self.model
        return [
            sheet("expected starts: Σ γ at step 1", "", states, ["count"], [self.start]),
            sheet("expected transitions: Σ ξ", "", states, states, self.transition),
            sheet("expected emissions: Σ γ, by symbol", "", model.symbols, states, self.emission),
            sheet("new π", "", states, ["start"], [model.start]),
            sheet("new A", "", states, states, model.transition),
            sheet("new B", "", model.symbols, states, model.emission),
        ]

    def _repr_html_(self) -> str:
        return "".join(one._repr_html_() for one in self.sheets())


class Learning(NamedTuple):
    """What Baum-Welch made, and how it went."""

    model: "HMM"
    log_likelihoods: list[float]  # of the model that each pass began with
    converged: bool  # False if it only ran out of iterations
    passes: Sequence[Pass] = ()  # with `trace=True`

    def plot(self) -> Any:
        """The learning curve, as a matplotlib figure."""
        from markovtext.output import pictures

        return pictures.learning_curve(self.log_likelihoods)


class Sample(NamedTuple):
    """A random run of a model."""

    symbols: Any
    states: Any
