"""collocations, discover and counts."""

import os
import sys
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import TYPE_CHECKING, Any, BinaryIO

import click

from markovtext import limits
from markovtext.cli import options
from markovtext.cli.output import note, progress_bar, table, width, write_lines, write_table
from markovtext.corpus.sources import NO_WEIGHTS, Loading
from markovtext.output import answers
from markovtext.output.answers import as_json

if TYPE_CHECKING:
    from markovtext.analysis.collocations import Collocation
    from markovtext.analysis.corpus import Example

_BESIDE = 36  # columns of an example on each side of its word
form = click.option(
    "--format",
    "form",
    type=click.Choice(["tsv", "csv"]),
    help="csv has a header, and opens in Excel.",
)


@click.command()
@click.argument("word", required=False, type=options.typed)
@click.argument("files", metavar="[FILE]...", nargs=-1, type=options.FILE)
@click.option(
    "--measure",
    type=click.Choice(["logdice", "pmi", "log-likelihood", "t-score"]),
    default="logdice",
    show_default=True,
)
@options.count("--window", most=limits.WINDOW, default=1, help="Words on each side.")
@click.option(
    "--side", type=click.Choice(["both", "left", "right"]), default="both", show_default=True
)
@click.option(
    "--tag", type=options.typed, metavar="TAG", multiple=True, help="Only words with these tags."
)
@options.count("--min-count", most=10**9, default=3, help="Only pairs seen this often.")
@options.count("--examples", most=limits.PATHS, default=None, help="Sentences for each.")
@options.count("-k", most=limits.NGRAMS, default=20, help="How many.")
@options.model
@options.user_dict
@options.plot
@form
@options.as_json
@options.reads_files
def collocations(
    word: str | None,
    files: tuple[str, ...],
    model: str,
    user_dict: tuple[str, ...],
    examples: int | None,
    plot: str | None,
    form: str | None,
    json: bool,
    loading: Loading,
    **settings: Any,
) -> None:
    """The words that go with WORD in the files, or in the built-in corpus.

    Without a word, the strongest pairs. Raw text is tagged by the tagger -m.

    \b
    Examples:
      markovtext collocations 学习
      markovtext collocations 问题 news/ --tag v --side left --examples 2
    """
    from markovtext.analysis.corpus import Corpus, numbered
    from markovtext.corpus.loading import read_placed
    from markovtext.models.analysis import collocations
    from markovtext.output import pictures

    if word and (word == "-" or os.path.isfile(word) or (not files and _is_like_a_path(word))):
        files = (word, *files)
        word = None
    if plot and not word:
        raise click.UsageError("--plot draws a word's collocates: name the word")
    pictures.check_destination(plot)
    with progress_bar() as progress:
        entries = options.dictionary(user_dict, loading)
        passages = read_placed(files, loading) if files else numbered(None)
        corpus = Corpus(passages, lambda: options.tagger(model), entries, word, progress)
        found = collocations(word, corpus, examples=examples or 0, notify=note, **settings)
    header = ["word", "tag", settings["measure"], "count", "side"]
    if json:
        write_lines([as_json(answers.collocated(word, found))])
    elif examples and not form and sys.stdout.isatty():
        write_lines(_with_examples(header, found))
    else:
        rows = (
            [one.word, one.tag, round(one.score, 3), one.count, one.side, *example]
            for one in found
            for example in [[str(e), e.source, e.line] for e in one.examples] or [[]]
        )
        write_table([*header, *["example", "file", "line"] * bool(examples)], rows, form)
    if plot and word:
        rows_drawn = [(one.word, one.score, one.side) for one in found]
        pictures.save(pictures.collocates(word, rows_drawn, settings["measure"]), plot, note)


def _is_like_a_path(word: str) -> bool:
    return os.path.isdir(word) or "*" in word[1:] or word.endswith((".txt", ".csv", ".jsonl"))


def _with_examples(header: Sequence[str], found: "Sequence[Collocation]") -> Iterator[str]:
    cells = ((one.word, one.tag, f"{one.score:.3f}", one.count, one.side) for one in found)
    title, *rows = table([header, *cells], aligned=True)
    yield title
    for row, one in zip(rows, found, strict=True):
        yield row
        yield from map(_concordance, one.examples)


def _concordance(example: "Example") -> str:
    """The sentence with its word in a fixed column, and both words in bold."""
    middle, marked = example.marks[0][0], {at for mark in example.marks for at in range(*mark)}
    left = next(at for at in range(middle + 1) if width(example[at:middle]) <= _BESIDE)
    right = next(
        at for at in range(len(example), middle - 1, -1) if width(example[middle:at]) <= _BESIDE
    )
    text = ""
    for is_marked, places in groupby(range(left, right), marked.__contains__):
        run = "".join(example[at] if example[at].isprintable() else " " for at in places)
        text += click.style(run, bold=True, fg="red") if is_marked else run
    before, after = (
        " " * (_BESIDE - width(part)) for part in (example[left:middle], example[middle:right])
    )
    return f"  {before}{text}{after}  {example.source}:{example.line}"


@click.command()
@options.files
@options.count("-k", most=limits.NGRAMS, default=100, help="How many.")
@click.option(
    "--min-count",
    type=click.IntRange(2),
    default=5,
    show_default=True,
    metavar="N",
    help="Only strings seen this often.",
)
@options.path("-o --output", "USER_DICT", "Write them as a user dictionary.")
@options.model
@options.user_dict
@form
@options.as_json
@options.reads_files
def discover(
    files: tuple[str, ...],
    output: str | None,
    model: str,
    user_dict: tuple[str, ...],
    form: str | None,
    json: bool,
    loading: Loading,
    **settings: Any,
) -> None:
    """New words: strings that behave as words, and that the tokenizer splits.

    \b
    Example:
      markovtext discover news/ -o new-words.txt
    """
    from markovtext.corpus.loading import read_texts
    from markovtext.models.analysis import discover
    from markovtext.runtime.files import check_destination, replacing

    def never(_: BinaryIO) -> bool:
        return False

    if output:
        check_destination(output, "empty", never)
    texts, entries = (
        read_texts(files, weight_field=NO_WEIGHTS, **loading.keywords()),
        options.dictionary(user_dict, loading),
    )
    tagger = options.tagger(model)
    with progress_bar() as progress:
        found = discover(texts, user_dict=entries, model=tagger, progress=progress, **settings)
    if json:
        write_lines(as_json(one._asdict()) for one in found)
    else:
        rows = ((w, n, round(score, 2), tag) for w, n, score, tag in found)
        write_table(("word", "count", "score", "tag"), rows, form)
    if not found:
        note("no new word was found" + f", so {output} is not written" * bool(output))
    elif output:
        with replacing(output) as out:
            out.write("".join(f"{one.word} {one.count} {one.tag}\n" for one in found).encode())
        note(f"wrote {output}")


@click.command()
@click.argument("word", required=False, type=options.typed)
@options.model
@options.count(
    "--order", most=limits.ORDER, default=None, help="List the n-grams of N words, commonest first."
)
@options.count("-k", most=limits.NGRAMS, default=None, help="Only the N commonest.")
@options.count("--min-count", most=10**9, default=1, help="Only those seen this often.")
@options.flag("--no-punctuation", "Only those made of words.")
@form
@options.as_json
def counts(
    word: str | None,
    model: str,
    no_punctuation: bool,
    form: str | None,
    json: bool,
    **settings: Any,
) -> None:
    """The bigram table: word, next word, count, relative frequency. Or a frequency list.

    \b
    Examples:
      markovtext counts 经济
      markovtext counts --order 1 -k 100 --no-punctuation --format csv > words.csv
    """
    from markovtext.runtime.kernels import brief_work_interpreted

    def rows() -> Iterator[Any]:
        row = None
        for row in options.ngrams(model).counts(word, punctuation=not no_punctuation, **settings):
            yield row
        if row is None:
            note("the model has " + (f"no word “{word}”, or " if word else "") + "none so often")

    with brief_work_interpreted():
        if json:
            write_lines(as_json(row._asdict()) for row in rows())
        else:
            names = ["ngram"] if settings["order"] else ["word", "next"]
            write_table((*names, "count", "frequency"), rows(), form)
