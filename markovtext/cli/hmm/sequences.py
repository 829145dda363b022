"""The hmm commands that answer sequences: score, decode and posterior."""

import math
import sys
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

import click

from markovtext.cli import options
from markovtext.cli.hmm.shared import lines_of_sheets, load, name
from markovtext.cli.output import note, write_lines
from markovtext.corpus.sources import Loading
from markovtext.errors import InputError
from markovtext.output import pictures
from markovtext.output.answers import as_data, as_json
from markovtext.output.display import probability

if TYPE_CHECKING:
    from markovtext.hmm.chain import MarkovChain
    from markovtext.hmm.model import HMM
    from markovtext.hmm.results import Decoding
    from markovtext.hmm.tables import Observations

Answer = tuple[dict[str, Any], list[str]]  # as JSON, and as lines


def _sequence_options(tables: str) -> Callable[[options.Command], options.Command]:
    """What score, decode and posterior share. `tables` are those that --trace prints."""
    symbols = click.argument("symbols", metavar="[SYMBOL]...", nargs=-1, type=options.typed)
    trace = click.option(
        "--trace", flag_value=tables, default="", help=f"Print the tables {', '.join(tables)}."
    )
    return lambda command: name(
        symbols(trace(options.plot(options.source(options.as_json(options.reads_files(command))))))
    )


def _answer_each(
    answer: Callable[[Any, "Observations"], Answer],
    drawn: str,
    name: str,
    symbols: tuple[str, ...],
    source: tuple[str, ...],
    trace: str,
    plot: str | None,
    json: bool,
    loading: Loading,
    chain_will_do: bool = False,
) -> None:
    """Answer the symbols given as arguments, or else each line of the input. `drawn` is the table
    that --plot shows."""
    from markovtext.corpus.sources import visible

    if plot and not symbols:
        raise click.UsageError("--plot draws one sequence: give its symbols as arguments")
    pictures.check_destination(plot)
    chain, model = load(name, loading)
    if model is None and (trace or plot or not chain_will_do):
        raise InputError(f"{name} is a plain chain: it has no hidden states to decode or trace")
    batches = options.queries(" ".join(symbols) or None, source, loading)
    sequences: Iterable[Observations] = (visible(line).strip() for b in batches for line in b)
    if symbols and set(symbols) <= set(model.symbols if model else chain.states):
        sequences = [symbols]  # a name may have a space in it
    failures = 0
    for number, sequence in enumerate(sequences, 1):
        try:
            data, lines = answer(model or chain, sequence)
            if model and trace and len(sequence):
                tables = model.trace(sequence)
                data = data | tables.data(trace)
                lines = [*lines_of_sheets(tables.sheets(trace)), *lines]
        except InputError as error:
            if symbols:
                raise
            print(f"error: line {number}: {error}", file=sys.stderr)
            data, lines, failures = {"error": str(error)}, [""], failures + 1
        write_lines([as_json(as_data(data))] if json else lines)
        if model and plot:
            pictures.save(model.trace(sequence).plot(drawn), plot, note)
    if failures:
        click.get_current_context().exit(1)


def _chance(log_probability: float) -> dict[str, Any]:
    return {"log_probability": log_probability, "probability": math.exp(log_probability)}


def _path(path: "Decoding") -> Answer:
    states = list(map(str, path.states))
    line = f"{' '.join(states)}\tprobability {probability(path.log_probability)}"
    return {"states": states} | _chance(path.log_probability), [line]


@click.command()
@_sequence_options("αβ")
def score(**request: Any) -> None:
    """The probability of the symbols; of the states, for a plain chain.

    \b
    Example:
      markovtext hmm score boxes 红 白 红 --trace
    """

    def answer(model: "HMM | MarkovChain", sequence: "Observations") -> Answer:
        value = model.log_likelihood(sequence)
        return _chance(value), [f"probability {probability(value)}\tlog {value:.6f}"]

    _answer_each(answer, "α", chain_will_do=True, **request)


@click.command()
@options.n_best
@_sequence_options("δψ")
def decode(n_best: int | None, **request: Any) -> None:
    """The likeliest sequence of states (Viterbi).

    \b
    Example:
      markovtext hmm decode weather walk shop clean --n-best 3
    """

    def answer(model: "HMM", sequence: "Observations") -> Answer:
        if not n_best:
            return _path(model.viterbi(sequence))
        paths = [_path(path) for path in model.viterbi(sequence, n_best)]
        return paths[0][0] | {"n_best": [data for data, _ in paths]}, [row for _, (row,) in paths]

    _answer_each(answer, "δ", **request)


@click.command()
@_sequence_options("αβγξ")
def posterior(**request: Any) -> None:
    """The likeliest state at each step, and its probability (forward-backward).

    \b
    Example:
      markovtext hmm posterior boxes 红 白 红 --trace
    """

    def answer(model: "HMM", sequence: "Observations") -> Answer:
        path, gamma = model.posterior_path(sequence), model.posterior(sequence)
        if not path.possible:
            note("each state is the likeliest at its step, but as a whole this path is impossible")
        data, (row,) = _path(path)
        row += "\tposteriors " + " ".join(f"{p:.4f}" for p in gamma.max(axis=1).tolist())
        return data | {"posterior": gamma.tolist(), "possible": path.possible}, [row]

    _answer_each(answer, "γ", **request)
