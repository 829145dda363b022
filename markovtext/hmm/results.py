"""What an HMM answers with."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

from markovtext.output.display import html_table
from markovtext.runtime.arrays import Float64s, Floats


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


class Model(Protocol):
    """What a result needs of the `HMM` that it holds."""

    states: list[Any]
    symbols: list[Any]
    start: Float64s
    transition: Float64s
    emission: Float64s

    def fields(self) -> dict[str, Any]: ...
    def viterbi(self, observations: Any) -> Decoding: ...
    def posterior_path(self, observations: Any) -> Decoding: ...


class Pass[M: Model](NamedTuple):
    """One pass of Baum-Welch: the counts that it expected, and the model that they make."""

    start: Floats  # (S,) Σ γ_1
    transition: Floats  # (S, S) Σ ξ
    emission: Floats  # (S, V) Σ γ, by symbol
    model: M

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


class Learning[M: Model](NamedTuple):
    """What Baum-Welch made, and how it went."""

    model: M
    log_likelihoods: list[float]  # of the model that each pass began with
    converged: bool  # False if it only ran out of iterations
    passes: Sequence[Pass[M]] = ()  # with `trace=True`

    def plot(self) -> Any:
        """The learning curve, as a matplotlib figure."""
        from markovtext.output import pictures

        return pictures.learning_curve(self.log_likelihoods)


class Sample(NamedTuple):
    """A random run of a model."""

    symbols: Any
    states: Any
