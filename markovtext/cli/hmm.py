"""The hmm commands."""

import math
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Any

import click

from markovtext import limits
from markovtext.cli import options
from markovtext.cli.output import note, progress_bar, table, write_lines
from markovtext.corpus.sources import Loading
from markovtext.errors import InputError
from markovtext.output import pictures
from markovtext.output.answers import as_data, as_json
from markovtext.output.display import probability

if TYPE_CHECKING:
    from markovtext.hmm.chain import MarkovChain
    from markovtext.hmm.model import HMM
    from markovtext.hmm.results import Decoding, Learning, Sheet
    from markovtext.hmm.tables import Observations

Answer = tuple[dict[str, Any], list[str]]  # as JSON, and as lines
_LARGE = 2000  # numbers in a model that `fit` only sums up

name = click.argument("name", metavar="HMM", type=options.FILE)
seed = click.option(
    "--seed", type=options.SEED, metavar="N", help="The same seed gives the same result."
)


@click.group()
def hmm() -> None:
    """Any hidden Markov model or Markov chain.

    HMM is a JSON file, or one of the examples: weather, health and boxes.

    \b
    Example:
      markovtext hmm decode weather walk shop clean --trace
    """


def _load(name: str, loading: Loading) -> "tuple[MarkovChain, HMM | None]":
    """The chain, and the HMM around it if the file has emissions."""
    from markovtext.corpus.sources import lines_of
    from markovtext.hmm import storage
    from markovtext.hmm.chain import MarkovChain
    from markovtext.hmm.model import HMM

    if name in storage.EXAMPLES or not (name == "-" or os.path.exists(name)):
        fields = storage.read(name, **options.decoding(loading))
    else:
        fields = storage.parse("\n".join(lines_of(name, loading)), name)
    try:
        if "emission" in fields:
            return (model := HMM(**fields)).chain, model
        return MarkovChain(**fields), None
    except InputError as error:
        raise InputError(f"{name}: {error}") from None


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
    chain, model = _load(name, loading)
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
                data, lines = data | tables.data(trace), [*_lines(tables.sheets(trace)), *lines]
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


def _lines(sheets: "Iterable[Sheet]") -> Iterator[str]:
    for title, columns, rows in sheets:
        yield from [title, *table([columns, *rows], aligned=True), ""]


def _chance(log_probability: float) -> dict[str, Any]:
    return {"log_probability": log_probability, "probability": math.exp(log_probability)}


def _path(path: "Decoding") -> Answer:
    states = list(map(str, path.states))
    line = f"{' '.join(states)}\tprobability {probability(path.log_probability)}"
    return {"states": states} | _chance(path.log_probability), [line]


@hmm.command()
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


@hmm.command()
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


@hmm.command()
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


@hmm.command()
@options.files
@options.output("HMM")
@options.count(
    "--states", most=limits.STATES, default=None, help="Baum-Welch from random models of N states."
)
@click.option("--init", type=options.FILE, metavar="HMM", help="Baum-Welch from this model.")
@click.option("--labelled", is_flag=True, help="Count sequences of symbol/state.")
@click.option(
    "--smoothing",
    type=click.FloatRange(min=0),
    default=0.0,
    metavar="A",
    help="Add A to each count, and make room for unseen symbols.",
)
@seed
@options.count("--restarts", most=10_000, default=5, help="Random models to try.")
@options.count("--iterations", most=1_000_000, default=100, help="The most passes.")
@click.option(
    "--tolerance", type=float, default=1e-6, show_default=True, help="Stop when a pass gains less."
)
@click.option(
    "--trace", is_flag=True, help="Print each pass's expected counts, and its π, A and B."
)
@options.plot
@options.as_json
@options.reads_files
def fit(
    files: tuple[str, ...],
    output: str,
    states: int | None,
    init: str | None,
    labelled: bool,
    smoothing: float,
    seed: int | None,
    plot: str | None,
    json: bool,
    loading: Loading,
    **passes: Any,
) -> None:
    """Learn a model from sequences, one on each line.

    With none of --states, --init and --labelled, the sequences are states of a plain chain.
    --plot draws Baum-Welch's learning curve, or the matrices of a counted model.

    \b
    Examples:
      markovtext hmm fit days.txt --states 2 --seed 1 -o days.json
      markovtext hmm fit corpora/weather-labelled.txt --labelled -o counted.json
    """
    from markovtext.corpus.loading import read_tagged
    from markovtext.hmm import storage
    from markovtext.hmm.chain import MarkovChain
    from markovtext.hmm.model import HMM

    if bool(states) + bool(init) + labelled > 1:
        raise click.UsageError("choose one of --states, --init and --labelled")
    if passes["trace"] and not (states or init):
        raise click.UsageError("--trace shows the passes of Baum-Welch: give --states or --init")
    storage.check_destination(output)
    pictures.check_destination(plot)
    if not (states or init):
        model = None
        if labelled:
            how: dict[str, Any] = vars(loading) | {
                "input_format": loading.input_format or (None if loading.field else "word/tag")
            }
            model = HMM.fit_labelled(read_tagged(files, **how), smoothing)
        chain = model.chain if model else MarkovChain.fit(_sequences(files, loading), smoothing)
        (model or chain).save(output)
        note(
            f"wrote {output}"
            + ("" if model else ": a plain chain; for an HMM, give --states or --labelled")
        )
        _show(chain, model, plot, json, briefly=True)
        return
    first = _load(init, loading)[1] if init else None
    if init and not first:
        raise InputError(f"{init} is a plain chain: it has no emissions for Baum-Welch")
    with progress_bar() as progress:
        sequences = _sequences(files, loading)
        learning = HMM.fit(
            sequences,
            states,
            init=first,
            seed=seed or 0,
            smoothing=smoothing,
            progress=progress,
            **passes,
        )
    learning.model.save(output)
    if all("/" in str(symbol)[1:-1] for symbol in learning.model.symbols):
        note("every symbol has a /: if what follows it is the state, give --labelled")
    _report(learning, passes["tolerance"], json)
    if plot:
        pictures.save(learning.plot(), plot, note)


def _report(learning: "Learning", tolerance: float, json: bool) -> None:
    history = learning.log_likelihoods
    if json:
        data = {"log_likelihoods": history, "converged": learning.converged}
        write_lines(
            [
                as_json(
                    data
                    | (
                        {"passes": [one.data() for one in learning.passes]}
                        if learning.passes
                        else {}
                    )
                )
            ]
        )
        return
    for n, value in enumerate(history, 1):
        write_lines(
            [
                f"pass {n}\tlog-likelihood {value:.6f}",
                *_lines(learning.passes[n - 1].sheets() if learning.passes else ()),
            ]
        )
    stopped = f"not converged: stopped after pass {len(history)}, the limit (--iterations)"
    write_lines(
        [
            f"converged: the last pass gained less than {tolerance:g}"
            if learning.converged
            else stopped
        ]
    )


def _sequences(files: tuple[str, ...], loading: Loading) -> Iterator[str]:
    from markovtext.corpus.loading import read_queries
    from markovtext.corpus.sources import visible

    return (
        visible(line) for _, batch in read_queries(files, loading) for line in batch if line.strip()
    )


@hmm.command()
@name
@options.count("--length", "--steps", most=limits.STEPS, default=10, help="Steps in a sequence.")
@options.count("-n", most=limits.GENERATED_TEXTS, default=1, help="How many sequences.")
@click.option(
    "--labelled/--unlabelled",
    default=True,
    help="With the states, as symbol/state.  [default: labelled]",
)
@seed
@options.as_json
@options.reads_files
def sample(
    name: str, length: int, n: int, labelled: bool, seed: int | None, json: bool, loading: Loading
) -> None:
    """Random sequences, in the form that fit reads.

    \b
    Example:
      markovtext hmm sample weather -n 100 --length 20 --unlabelled --seed 1 > days.txt
    """
    from markovtext.hmm.chain import generator

    chain, model = _load(name, loading)
    random = generator(seed)

    def line() -> str:
        run = (
            model.sample(length, random)._asdict()
            if model
            else {"states": chain.sample(length, random)}
        )
        columns = {key: list(map(str, names)) for key, names in run.items()}
        shown = list(columns.values())[: 2 if labelled else 1]
        return as_json(columns) if json else " ".join(map("/".join, zip(*shown, strict=True)))

    write_lines(line() for _ in range(n))


@hmm.command()
@name
@click.option(
    "--steps",
    type=click.IntRange(0, 10**18),
    metavar="N",
    required=True,
    help="Transitions to make.",
)
@click.option(
    "--start",
    type=options.typed,
    metavar="STATE",
    help="Begin in this state.  [default: the start distribution]",
)
@options.as_json
@options.reads_files
def forecast(name: str, steps: int, start: str | None, json: bool, loading: Loading) -> None:
    """The distribution of states after N steps, and the stationary one.

    \b
    Example:
      markovtext hmm forecast weather --steps 2 --start Sunny
    """
    chain, _ = _load(name, loading)
    now = chain.forecast(steps, start).tolist()
    data, rows = _stationary(chain)
    data = {"states": list(map(str, chain.states)), "steps": steps, "distribution": now} | data
    write_lines([as_json(data)] if json else _by_state(chain, [(f"after {steps}", now), *rows]))


@hmm.command()
@name
@options.plot
@click.option(
    "--diagram", is_flag=True, help="Have --plot draw the state diagram, not the matrices."
)
@options.as_json
@options.reads_files
def show(name: str, plot: str | None, diagram: bool, json: bool, loading: Loading) -> None:
    """A model's tables and its stationary distribution.

    \b
    Example:
      markovtext hmm show boxes --plot boxes.svg --diagram
    """
    if diagram and not plot:
        raise click.UsageError("--diagram needs --plot FILE")
    pictures.check_destination(plot)
    _show(*_load(name, loading), plot, json, diagram)


def _show(
    chain: "MarkovChain",
    model: "HMM | None",
    plot: str | None,
    json: bool,
    diagram: bool = False,
    briefly: bool = False,
) -> None:
    if (
        briefly
        and not json
        and chain.transition.size + (model.emission.size if model else 0) > _LARGE
    ):
        write_lines([f"{str(model or chain).strip('<>')}: `hmm show` prints its tables"])
    else:
        data, rows = _stationary(chain)
        lines = _by_state(chain, [("start", chain.start), *rows])
        for _, columns, cells in () if json else (model or chain).sheets()[1:]:
            lines += ["", *table([columns, *cells], aligned=True)]
        write_lines([as_json((model or chain).fields() | data)] if json else lines)
    if plot:
        pictures.save((model or chain).plot(diagram), plot, note)


def _by_state(chain: "MarkovChain", rows: list[tuple[str, Any]]) -> list[str]:
    from markovtext.hmm.results import sheet

    _, columns, cells = sheet("", "", chain.states, *zip(*rows, strict=True))
    return table([columns, *cells], aligned=True)


def _stationary(chain: "MarkovChain") -> tuple[dict[str, Any], list[tuple[str, Any]]]:
    """The stationary distribution, as JSON and as labelled rows."""
    found = chain.stationary()
    rows = found.distributions.tolist()
    if not found.unique:
        note(f"the stationary distribution is not unique: any mixture of these {len(rows)} is one")
    data = {"stationary": rows[0], "unique": found.unique, "stationary_all": rows}
    return data, [("stationary", row) for row in rows]
