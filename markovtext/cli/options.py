"""The options that commands share, and what they lead to."""

import os
import sys
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import wraps
from typing import TYPE_CHECKING, Any

import click

from markovtext import limits
from markovtext.cli.output import note, progress_bar
from markovtext.corpus.sources import FORMATS, Loading
from markovtext.spelling.schemes import SCHEMES

if TYPE_CHECKING:
    from markovtext.associate.history.history import History
    from markovtext.models.base import Model
    from markovtext.models.ngram.model import NgramModel
    from markovtext.models.tagger.model import Tagger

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


def numbers(value: str) -> list[float]:
    """An option that is numbers, with commas between."""
    try:
        return list(map(float, value.replace("，", ",").split(",")))
    except ValueError:
        raise click.BadParameter(f"{value!r} is not numbers with commas between") from None


def path(names: str, metavar: str, help: str, **settings: Any) -> Callable[[Command], Command]:
    """An option that names a file. `names` has its spellings, with spaces between."""
    return click.option(*names.split(), type=FILE, metavar=metavar, help=help, **settings)


def flag(names: str, help: str) -> Callable[[Command], Command]:
    """An option that is on or off."""
    return click.option(*names.split(), is_flag=True, help=help)


FILE = click.Path(readable=False)  # checked where it is read, with a better message
SEED = click.IntRange(min=0)

text = click.argument("text", required=False, type=typed)
files = click.argument("files", metavar="FILE...", nargs=-1, required=True, type=FILE)
source = path("-i --input source", "FILE", "Answer each line of FILE.", multiple=True)
model = path(
    "-m --model",
    "MODEL",
    "builtin, general or a file.  [default: builtin, or $MARKOVTEXT_MODEL]",
    default="builtin",
    envvar="MARKOVTEXT_MODEL",
)
as_json = flag("--json json", "A line of JSON for each result.")
user_dict = path(
    "--user-dict", "FILE", "Entries that stay whole: word [frequency] [tag].", multiple=True
)
block = path("--block", "FILE", "Words to keep out, one on each line.", multiple=True)
history = path("--history", "FILE", "Draw on this history too, which `learn` makes.")
weight_field = click.option(
    "--weight-field",
    type=typed,
    metavar="NAME",
    help="The column with each text's count, or none.  [default: an evident one]",
)
punctuation = flag("--punctuation", "Offer punctuation too.")
fuzzy = flag("--fuzzy", "Allow z/zh, c/ch, s/sh, n/l and -n/-ng.")
traditional = flag("--traditional", "Write traditional characters.")
to_file = path("-o --output", "FILE|FOLDER", "Write here; for a folder of input, a file for each.")
scheme = click.option(
    "--scheme",
    type=click.Choice(SCHEMES),
    default="full",
    help="Full pinyin, or a layout of double pinyin.  [default: full]",
)
strict = flag("--strict", "One character for each syllable: no initials, slips or Latin words.")
readings = path("--readings", "FILE", "The characters of each syllable: a 啊 阿 …", multiple=True)
confusions = path(
    "--confusions", "FILE", "Pairs to look for too: the wrong, then the right.", multiple=True
)
plot = path("--plot", "FILE", "Draw a picture, as .svg or .png.")
n_best = click.option(
    "--n-best", type=click.IntRange(1, limits.PATHS), metavar="N", help="The N best answers."
)


def output(kind: str) -> Callable[[Command], Command]:
    """`-o`."""
    return path("-o --output", kind, "The file to write.", required=True)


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
    """Add the options for reading, and hand them to the command as `loading`."""

    @click.option(
        "--encoding", metavar="NAME", help="Of the input, such as gb18030.  [default: detected]"
    )
    @click.option(
        "--field",
        type=typed,
        metavar="NAME",
        multiple=True,
        help="The text field of a dump, or the tag column of a corpus.",
    )
    @click.option(
        "--input-format",
        type=click.Choice(FORMATS),
        metavar="FORMAT",
        help=f"One of {', '.join(FORMATS)}.  [default: detected]",
    )
    @flag("--skip-damaged", "Go on past damaged bytes and broken JSON.")
    @flag("--join-lines", "Join the lines of prose that was wrapped.")
    @wraps(command)
    def wrapped(
        encoding: str | None,
        field: tuple[str, ...],
        input_format: str | None,
        skip_damaged: bool,
        join_lines: bool,
        **rest: Any,
    ) -> None:
        from markovtext.runtime.kernels import brief_work_interpreted

        with brief_work_interpreted():
            loading = Loading(encoding, field, input_format, skip_damaged, note, join_lines)
            command(loading=loading, **rest)

    return wrapped


def ngrams(name: str, once: bool = False) -> "NgramModel":
    """The n-gram model of this name. One that is asked `once` is mapped, which is quicker."""
    from markovtext.models.ngram.model import NgramModel

    return _resolved(NgramModel, name, once)


def tagger(name: str, once: bool = False) -> "Tagger":
    """The tagger of this name."""
    from markovtext.models.tagger.model import Tagger

    return _resolved(Tagger, name, once)


def _resolved[M: "Model"](kind: type[M], name: str, mapped: bool) -> M:
    from markovtext.runtime.kernels import brief_work_interpreted

    # With a budget of its own, a first training leaves the question to be answered uncompiled.
    with brief_work_interpreted(), progress_bar() as progress:
        return kind.resolve(name, progress=progress, notify=note, mapped=mapped)


def decoding(loading: Loading) -> dict[str, Any]:
    """The options that apply to a file of fixed format."""
    return {"encoding": loading.encoding, "skip_damaged": loading.skip_damaged, "notify": note}


def as_lines(loading: Loading) -> Loading:
    """For input whose tabs and markup are part of a line, unless a field or a format is named."""
    return loading if loading.field or loading.input_format else replace(loading, as_lines=True)


def dictionary(paths: tuple[str, ...], loading: Loading) -> dict[str, str | None] | None:
    """The entries of each `--user-dict`."""
    from markovtext.corpus.lists import read_dictionary

    return read_dictionary(paths, **decoding(loading)) if paths else None


def opened(settings: dict[str, Any], loading: Loading) -> dict[str, Any]:
    """A command's options, with what their files hold in place of the names."""
    from markovtext.corpus.lists import read_blocklist, read_dictionary
    from markovtext.corpus.spelling import read_confusions, read_readings

    readers: dict[str, Callable[..., object]] = {
        "user_dict": read_dictionary,
        "readings": read_readings,
        "confusions": read_confusions,
    }
    lists: dict[str, object] = {}
    if "block" in settings:  # With no file, this is an empty list.
        lists["block"] = read_blocklist(settings["block"], **decoding(loading))
    for name, read in readers.items():
        if name in settings:
            lists[name] = read(settings[name], **decoding(loading)) if settings[name] else None
    if settings.get("history") is not None:
        lists["history"] = history_at(settings["history"])
    return settings | lists


def history_at(path: str, create: bool = False) -> "History":
    """The history in a file."""
    from markovtext.associate.history.history import History

    return History(path, create=create)


def named_queries(
    text: str | None, source: tuple[str, ...], loading: Loading
) -> Iterator[tuple[str, list[str]]]:
    """The argument, or else the lines of the input as they arrive, with the name of their file."""
    if text is not None:
        if source:
            raise click.UsageError("give the text as an argument or with -i, not both")
        if os.path.isfile(text):
            note(f"{text} is taken as the text itself: to read the file, give -i {text}")
        return iter([("text", [text])])
    from markovtext.corpus.containers import expanded
    from markovtext.corpus.loading import read_queries

    if not source and sys.stdin.isatty():
        note(f"reading lines from the keyboard; {end_of_input()} ends")
    return read_queries(expanded(source or "-"), loading)


def queries(text: str | None, source: tuple[str, ...], loading: Loading) -> Iterator[list[str]]:
    """`named_queries`, without the names."""
    return (lines for _, lines in named_queries(text, source, loading))


def end_of_input() -> str:
    """The keys that end standard input."""
    return "Ctrl-Z and then Enter" if sys.platform == "win32" else "Ctrl-D"
