"""suggest, generate, fill, score and counts."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import click

from markovtext import limits
from markovtext.cli import options
from markovtext.cli.output import as_data, as_json, note, table, write_lines
from markovtext.corpus.sources import Reading

if TYPE_CHECKING:
    from markovtext.ngram.model import NgramModel


def load(name: str) -> "NgramModel":
    """The n-gram model of this name."""
    from markovtext.kernels import brief_work_interpreted
    from markovtext.ngram.model import NgramModel

    # With a budget of its own, a first training leaves the question to be answered uncompiled.
    with brief_work_interpreted():
        return options.load(NgramModel, name)


@click.command()
@options.text
@options.model
@options.count("-k", most=limits.K, default=5, help="How many.")
@options.count("--words", most=limits.PHRASE_WORDS, default=1, help="Offer phrases of N words.")
@click.option("--before", is_flag=True, help="The words that come before the text.")
@click.option("--no-complete", is_flag=True, help="Next words only: the last word is whole.")
@options.punctuation
@options.block
@options.user_dict
@options.source
@options.as_json
@options.reads_files
def suggest(
    text: str | None,
    model: str,
    block: str | None,
    user_dict: str | None,
    source: str | None,
    json: bool,
    reading: Reading,
    **settings: Any,
) -> None:
    """The likeliest next words, with probability and count.

    \b
    Examples:
      markovtext suggest 经济
      markovtext suggest 中华人民共
      markovtext suggest 我们要 --words 3
    """
    if settings["before"] and settings["words"] > 1:
        raise click.UsageError("choose one of --before and --words")
    batches = options.queries(text, source, reading)
    settings |= {"block": options.blocked(block, reading), "notify": note}
    settings["user_dict"] = frozenset(options.dictionary(user_dict, reading))
    ngrams = load(model)

    def answer(line: str) -> list[str]:
        found = ngrams.suggest(line, **settings)
        if json:
            return [as_json({"text": line, "suggestions": [one._asdict() for one in found]})]
        if not found:
            note(f"the model has nothing to offer for “{line[-20:]}”")
        rows = table([(one.word, f"{one.probability:.4g}", one.count) for one in found])
        return [*rows, ""] if text is None else rows

    for batch in batches:
        write_lines(row for line in batch for row in answer(line))


@click.command()
@options.text
@options.model
@options.count("-n", most=limits.GENERATED_TEXTS, default=1, help="How many sentences.")
@click.option("--seed", type=options.SEED, metavar="N", help="The same seed gives the same text.")
@click.option(
    "--temperature",
    type=click.FloatRange(min=0),
    metavar="T",
    help="1 is the model's true distribution and 0 is greedy.  [default: drawn to read well]",
)
@options.count(
    "--top-k", most=limits.PATHS, default=None, help="Draw from the N likeliest words only."
)
@options.count(
    "--max-words", most=limits.GENERATED_WORDS, default=60, help="The most words to add."
)
@options.block
@options.source
@options.as_json
@options.reads_files
def generate(
    text: str | None,
    model: str,
    block: str | None,
    source: str | None,
    json: bool,
    reading: Reading,
    **settings: Any,
) -> None:
    """A sentence that goes on from TEXT, or a new one.

    \b
    Examples:
      markovtext generate 今年 --seed 1
      markovtext generate -n 5
    """
    batches = options.queries("" if text is None and source is None else text, source, reading)
    settings |= {"block": options.blocked(block, reading), "notify": note}
    ngrams = load(model)
    for batch in batches:
        for line in batch:
            if json:
                write_lines(
                    as_json(one._asdict()) for one in ngrams.generate_words(line, **settings)
                )
            else:
                write_lines(ngrams.generate(line, **settings))


@click.command()
@options.text
@options.model
@options.count("-k", most=limits.PATHS, default=5, help="How many.")
@options.punctuation
@options.block
@options.source
@options.as_json
@options.reads_files
def fill(
    text: str | None,
    model: str,
    block: str | None,
    source: str | None,
    json: bool,
    reading: Reading,
    **settings: Any,
) -> None:
    """The best word for each _ in the text (\\_ is an underscore).

    \b
    Example:
      markovtext fill 经济_发展
    """
    from markovtext.ngram.fill import has_blank

    batches = options.queries(text, source, reading)
    settings["block"] = options.blocked(block, reading)
    ngrams = load(model)

    def answer(line: str) -> list[str]:
        found = ngrams.fill(line, **settings) if text is not None or has_blank(line) else []
        if not found and line.strip():
            note(f"“{line[:20]}” has no {'possible filling' if has_blank(line) else 'blank'}")
        if json:
            return [as_json({"text": line, "fillings": as_data(found)})]
        rows = table([(one.text, " ".join(one.words), f"{one.probability:.4g}") for one in found])
        return [*rows, ""] if text is None else rows

    for batch in batches:
        write_lines(row for line in batch for row in answer(line))


@click.command()
@options.text
@options.model
@options.source
@options.as_json
@options.reads_files
def score(text: str | None, model: str, source: str | None, json: bool, reading: Reading) -> None:
    """The log10 probability and the perplexity of a text.

    \b
    Example:
      markovtext score 经济发展很快。
    """
    batches = options.queries(text, source, reading)
    ngrams = load(model)
    form = "log10 {0:.4f}\tperplexity {3:.2f}\ttokens {1}\tunknown {2}"
    for batch in batches:
        write_lines(
            as_json({"text": line} | as_data(result)) if json else form.format(*result)
            for line, result in zip(batch, ngrams.scores(batch), strict=True)
        )


@click.command()
@click.argument("word", required=False, type=options.typed)
@options.model
@options.as_json
def counts(word: str | None, model: str, json: bool) -> None:
    """The bigram table as TSV: word, next word, count, relative frequency.

    \b
    Examples:
      markovtext counts 经济
      markovtext counts -m news.mt > bigrams.tsv
    """
    from markovtext.kernels import brief_work_interpreted

    def lines() -> Iterator[str]:
        row = None
        for row in load(model).counts(word):
            if json:
                yield as_json(row._asdict())
            else:
                yield f"{_cell(row.word)}\t{_cell(row.next)}\t{row.count}\t{row.frequency:.6g}"
        if row is None:
            note(f"the model has no word “{word}”")

    with brief_work_interpreted():
        write_lines(lines())


def _cell(word: str) -> str:
    """A word that a spreadsheet will take as text: not as a formula, nor as opening a quotation."""
    if word[0] in "=+-@＝＋－＠":
        word = "'" + word
    # Opened with commas or semicolons as separators, an unquoted word would begin a new cell.
    if '"' in word or (len(word) > 1 and ("," in word or ";" in word)):
        return '"' + word.replace('"', '""') + '"'
    return word
