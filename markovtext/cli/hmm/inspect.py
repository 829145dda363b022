"""The hmm commands that take only a model: sample, forecast and show."""

from typing import TYPE_CHECKING, Any

import click

from markovtext import limits
from markovtext.cli import options
from markovtext.cli.hmm.shared import load, name, seed
from markovtext.cli.output import note, table, write_lines
from markovtext.corpus.sources import Loading
from markovtext.output import pictures
from markovtext.output.answers import as_json

if TYPE_CHECKING:
    from markovtext.hmm.chain import MarkovChain
    from markovtext.hmm.model import HMM

_LARGE = 2000  # numbers in a model that `fit` only sums up


@click.command()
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

    chain, model = load(name, loading)
    random = generator(seed)

    def line() -> str:
        if model:
            run = model.sample(length, random)._asdict()
        else:
            run = {"states": chain.sample(length, random)}
        columns = {key: list(map(str, names)) for key, names in run.items()}
        shown = list(columns.values())[: 2 if labelled else 1]
        return as_json(columns) if json else " ".join(map("/".join, zip(*shown, strict=True)))

    write_lines(line() for _ in range(n))


@click.command()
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
    chain, _ = load(name, loading)
    now = chain.forecast(steps, start).tolist()
    data, rows = _stationary(chain)
    data = {"states": list(map(str, chain.states)), "steps": steps, "distribution": now} | data
    write_lines([as_json(data)] if json else _by_state(chain, [(f"after {steps}", now), *rows]))


@click.command()
@name
@options.plot
@options.flag("--diagram", "Have --plot draw the state diagram, not the matrices.")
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
    print_model(*load(name, loading), plot, json, diagram)


def print_model(
    chain: "MarkovChain",
    model: "HMM | None",
    plot: str | None,
    json: bool,
    diagram: bool = False,
    briefly: bool = False,
) -> None:
    """A model's tables; or `briefly`, if they are large, just its size."""
    size = chain.transition.size + (model.emission.size if model else 0)
    if briefly and not json and size > _LARGE:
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
