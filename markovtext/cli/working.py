"""An HMM's tables, written as a textbook has them."""

import math
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from markovtext.cli.output import note, table

if TYPE_CHECKING:
    from markovtext.hmm.chain import MarkovChain
    from markovtext.hmm.model import HMM
    from markovtext.hmm.tables import Observations

Rows = Iterable[tuple[Any, Iterable[Any]]]  # each with its label

_TABLES = {
    "α": ("alpha", "α (forward): P(the symbols so far, this state)"),
    "β": ("beta", "β (backward): P(the symbols to come | this state)"),
    "γ": ("gamma", "γ (posterior): P(this state | all the symbols)"),
    "δ": ("delta", "δ (Viterbi): P(the best path to this state, the symbols so far)"),
    "ψ": ("psi", "ψ (back-pointer): the state before, on that path"),
}


def probability(logarithm: float, digits: int = 6) -> str:
    """A probability given by its logarithm, even one too small for a float."""
    if logarithm > -700 or logarithm == -math.inf:
        return f"{math.exp(logarithm):.{digits}g}"
    exponent, fraction = divmod(logarithm / math.log(10), 1)
    return f"{10**fraction:.{digits}g}e{exponent:.0f}"


def matrix(corner: str, columns: Sequence[Any], rows: Rows) -> list[str]:
    """A table with named rows and columns."""
    body = [[label, *(c if isinstance(c, str) else f"{c:.6g}" for c in row)] for label, row in rows]
    return table([[corner, *columns], *body], aligned=True)


def tables(
    model: "HMM", observations: "Observations", wanted: str
) -> tuple[dict[str, Any], list[str]]:
    """The tables whose Greek letters are `wanted`, as JSON and as lines."""
    from markovtext.arrays import log

    trace, states = model.trace(observations), list(map(str, model.states))
    steps = [f"{t} {symbol}" for t, symbol in enumerate(model.names_of(observations), 1)]
    logs = {"α": trace.log_alpha, "β": trace.log_beta, "δ": trace.log_delta}
    logs["γ"] = None if trace.gamma is None else log(trace.gamma)
    data: dict[str, Any] = {}
    lines = []
    for letter in wanted:
        key, title = _TABLES[letter]
        if (values := logs.get(letter)) is not None:
            data[key] = [list(map(math.exp, row)) for row in values.tolist()]
            cells = [list(map(probability, row)) for row in values.tolist()]
        elif trace.psi is not None:
            cells = [[states[i] for i in row] for row in trace.psi.tolist()]
            data[key], cells = [[None] * len(states), *cells], [["-"] * len(states), *cells]
        lines += [title, *matrix("t", states, zip(steps, cells, strict=True)), ""]
    return data, lines


def stationary(chain: "MarkovChain") -> tuple[dict[str, Any], list[tuple[str, Any]]]:
    """The stationary distribution, as JSON and as labelled rows."""
    found = chain.stationary()
    rows = found.distributions.tolist()
    if not found.unique:
        note(f"the stationary distribution is not unique: any mixture of these {len(rows)} is one")
    data = {"stationary": rows[0], "unique": found.unique, "stationary_all": rows}
    return data, [("stationary", row) for row in rows]
