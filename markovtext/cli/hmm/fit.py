"""hmm fit."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import click

from markovtext import limits
from markovtext.cli import options
from markovtext.cli.hmm.inspect import print_model
from markovtext.cli.hmm.shared import lines_of_sheets, load, seed
from markovtext.cli.output import note, progress_bar, write_lines
from markovtext.corpus.sources import Loading
from markovtext.errors import InputError
from markovtext.output import pictures
from markovtext.output.answers import as_json

if TYPE_CHECKING:
    from markovtext.hmm.model import HMM
    from markovtext.hmm.results import Learning


@click.command()
@options.files
@options.output("HMM")
@options.count(
    "--states", most=limits.STATES, default=None, help="Baum-Welch from random models of N states."
)
@options.path("--init", "HMM", "Baum-Welch from this model.")
@options.flag("--labelled", "Count sequences of symbol/state.")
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
@options.flag("--trace", "Print each pass's expected counts, and its π, A and B.")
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
            how: dict[str, Any] = loading.keywords() | {
                "input_format": loading.input_format or (None if loading.field else "word/tag")
            }
            model = HMM.fit_labelled(read_tagged(files, **how), smoothing)
        chain = model.chain if model else MarkovChain.fit(_sequences(files, loading), smoothing)
        (model or chain).save(output)
        advice = "" if model else ": a plain chain; for an HMM, give --states or --labelled"
        note(f"wrote {output}{advice}")
        print_model(chain, model, plot, json, briefly=True)
        return
    first = load(init, loading)[1] if init else None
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


def _report(learning: "Learning[HMM]", tolerance: float, json: bool) -> None:
    history = learning.log_likelihoods
    if json:
        data = {"log_likelihoods": history, "converged": learning.converged}
        if learning.passes:
            data["passes"] = [one.data() for one in learning.passes]
        write_lines([as_json(data)])
        return
    for n, value in enumerate(history, 1):
        sheets = learning.passes[n - 1].sheets() if learning.passes else ()
        write_lines([f"pass {n}\tlog-likelihood {value:.6f}", *lines_of_sheets(sheets)])
    stopped = f"not converged: stopped after pass {len(history)}, the limit (--iterations)"
    converged = f"converged: the last pass gained less than {tolerance:g}"
    write_lines([converged if learning.converged else stopped])


def _sequences(files: tuple[str, ...], loading: Loading) -> Iterator[str]:
    from markovtext.corpus.loading import read_queries
    from markovtext.corpus.sources import visible

    return (
        visible(line) for _, batch in read_queries(files, loading) for line in batch if line.strip()
    )
