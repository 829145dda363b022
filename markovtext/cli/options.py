"""The options that commands share, and what they lead to."""

import os
import sys
from collections.abc import Callable, Iterator
from functools import wraps
from typing import TYPE_CHECKING, Any, TypeVar

import click

from markovtext import limits
from markovtext.cli.output import note, progress_bar
from markovtext.corpus.sources import FORMATS, Reading

if TYPE_CHECKING:
    from markovtext.ngram.model import NgramModel
    from markovtext.tagger.model import Tagger

Model = TypeVar("Model", "NgramModel", "Tagger")
Command = Callable[..., None]


def typed(value: str) -> str:
    """An argument that is text. Where the locale could not decode it, it is taken as UTF-8."""
    try:
        return (
            os.fsencode(value).decode() if any("\udc80" <= c <= "\udcff" for c in value) else value
        )
    except UnicodeError:
        raise click.BadParameter(
            "it is not UTF-8: put it in a file, and read that with -i"
        ) from None


FILE = click.Path(readable=False)  # checked where it is read, with a better message
SEED = click.IntRange(min=0)

text = click.argument("text", required=False, type=typed)
files = click.argument("files", metavar="FILE...", nargs=-1, required=True, type=FILE)
source = click.option(
    "-i", "--input", "source", type=FILE, metavar="FILE", help="Answer each line of FILE."
)
model = click.option(
    "-m",
    "--model",
    type=FILE,
    metavar="MODEL",
    default="builtin",
    help="A model file.  [default: builtin]",
)
as_json = click.option("--json", "json", is_flag=True, help="A line of JSON for each result.")
user_dict = click.option(
    "--user-dict",
    type=FILE,
    metavar="FILE",
    help="Entries that stay whole: word [frequency] [tag].",
)
block = click.option(
    "--block", type=FILE, metavar="FILE", help="Words to keep out, one on each line."
)
punctuation = click.option("--punctuation", is_flag=True, help="Offer punctuation too.")
plot = click.option("--plot", type=FILE, metavar="FILE", help="Draw a picture, as .svg or .png.")
n_best = click.option(
    "--n-best", type=click.IntRange(1, limits.PATHS), metavar="N", help="The N best answers."
)


def output(kind: str) -> Callable[[Command], Command]:
    """`-o`."""
    return click.option(
        "-o", "--output", type=FILE, metavar=kind, required=True, help="The file to write."
    )


def tags(default: str) -> Callable[[Command], Command]:
    """`--tags`."""
    described = f"CoNLL-U's tag column.  [default: {default}]"
    return click.option("--tags", type=click.Choice(["upos", "xpos"]), help=described)


def count(*names: str, most: int, default: int | None, help: str) -> Callable[[Command], Command]:
    """An option that is a whole number from 1 up."""
    kind = click.IntRange(1, most)
    return click.option(
        *names, type=kind, metavar="N", default=default, show_default=True, help=help
    )


def reads_files(command: Command) -> Command:
    """Add the options for reading, and hand them to the command as `reading`."""

    @click.option(
        "--encoding", metavar="NAME", help="Of the input, such as gb18030.  [default: detected]"
    )
    @click.option(
        "--field",
        type=typed,
        metavar="NAME",
        multiple=True,
        help="The text field of JSON, CSV or TSV input.",
    )
    @click.option(
        "--input-format",
        type=click.Choice(FORMATS),
        metavar="FORMAT",
        help=f"One of {', '.join(FORMATS)}.  [default: detected]",
    )
    @click.option("--skip-damaged", is_flag=True, help="Go on past damaged bytes and broken JSON.")
    @wraps(command)
    def wrapped(
        encoding: str | None,
        field: tuple[str, ...],
        input_format: str | None,
        skip_damaged: bool,
        **rest: Any,
    ) -> None:
        from markovtext.kernels import brief_work_interpreted

        with brief_work_interpreted():
            command(reading=Reading(encoding, field, input_format, skip_damaged, note), **rest)

    return wrapped


def load(kind: type[Model], name: str) -> Model:
    """A model file, or the built-in model."""
    if name != "builtin":
        return kind.load(name)
    with progress_bar() as progress:
        return kind.builtin(progress=progress, notify=note)


def decoding(reading: Reading) -> dict[str, Any]:
    """The options that apply to a file of fixed format."""
    return {"encoding": reading.encoding, "skip_damaged": reading.skip_damaged, "notify": note}


def dictionary(path: str | None, reading: Reading) -> dict[str, str | None]:
    """The entries of `--user-dict`."""
    if path is None:
        return {}
    from markovtext.corpus.lists import read_dictionary

    return read_dictionary(path, **decoding(reading))


def blocked(path: str | None, reading: Reading) -> frozenset[str]:
    """The entries of `--block`."""
    if path is None:
        return frozenset()
    from markovtext.corpus.lists import read_blocklist

    return read_blocklist(path, **decoding(reading))


def queries(text: str | None, source: str | None, reading: Reading) -> Iterator[list[str]]:
    """The argument, or else the lines of the input as they arrive."""
    if text is not None:
        if source is not None:
            raise click.UsageError("give the text as an argument or with -i, not both")
        return iter([[text]])
    from markovtext.corpus.containers import expanded
    from markovtext.corpus.reading import read_queries

    if source is None and sys.stdin.isatty():
        note("reading lines from the keyboard; Ctrl-D ends")
    return read_queries(expanded(source or "-"), reading)
