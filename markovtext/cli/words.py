"""suggest, generate, fill and score."""

from collections.abc import Iterable
from typing import Any

import click

from markovtext import limits
from markovtext.cli import options
from markovtext.cli.output import answer_each, columns, note, table, write_lines
from markovtext.corpus.sources import Loading
from markovtext.output import answers
from markovtext.output.answers import as_json


@click.command()
@options.text
@options.model
@options.count("-k", most=limits.K, default=5, help="How many.")
@options.count(
    "--words", most=limits.PHRASE_WORDS, default=1, help="Offer phrases of up to N words."
)
@options.flag("--attested", "Only what the corpus has whole, of up to N words.")
@options.flag("--before", "The words that come before the text.")
@options.flag("--no-complete", "The last word is whole, and the order is the model's own.")
@options.punctuation
@options.history
@options.block
@options.user_dict
@options.source
@options.as_json
@options.reads_files
def suggest(
    text: str | None,
    model: str,
    source: tuple[str, ...],
    json: bool,
    loading: Loading,
    **settings: Any,
) -> None:
    """The likeliest next words, with probability and count.

    \b
    Examples:
      markovtext suggest 经济
      markovtext suggest -m general 新能源
      markovtext suggest 我们要 --words 3
    """
    if settings["before"] and settings["words"] > 1:
        raise click.UsageError("choose one of --before and --words")
    batches = options.queries(text, source, loading)
    settings = options.opened(settings, loading)
    ngrams = options.ngrams(model, once=text is not None)

    def answer(line: str) -> list[str]:
        found = ngrams.suggest(line, notify=note, **settings)
        if json:
            return [as_json(answers.listed("suggest", line, found))]
        if not found:
            note(f"the model has nothing to offer for “{line[-20:]}”")
        rows = [(one.word, f"{one.probability:.4g}", one.count) for one in found]
        return columns(("word", "probability", "count"), rows, text)

    answer_each(batches, answer)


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
    source: tuple[str, ...],
    json: bool,
    loading: Loading,
    **settings: Any,
) -> None:
    """A sentence that goes on from TEXT, or a new one.

    \b
    Examples:
      markovtext generate 今年 --seed 1
      markovtext generate -n 5
    """
    batches = options.queries("" if text is None and not source else text, source, loading)
    settings = options.opened(settings, loading) | {"notify": note}
    ngrams = options.ngrams(model, once=not source and settings["n"] <= limits.PATHS)

    def answer(line: str) -> Iterable[str]:
        if json:
            return (as_json(one._asdict()) for one in ngrams.generate_words(line, **settings))
        return ngrams.generate(line, **settings)

    answer_each(batches, answer)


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
    source: tuple[str, ...],
    json: bool,
    loading: Loading,
    **settings: Any,
) -> None:
    """The best word for each _ in the text (\\_ is an underscore).

    \b
    Example:
      markovtext fill 经济_发展
    """
    from markovtext.associate.fill import has_blank

    batches = options.queries(text, source, loading)
    settings = options.opened(settings, loading)
    ngrams = options.ngrams(model, once=text is not None)

    def answer(line: str) -> list[str]:
        found = ngrams.fill(line, **settings) if text is not None or has_blank(line) else []
        if not found and line.strip():
            note(f"“{line[:20]}” has no {'possible filling' if has_blank(line) else 'blank'}")
        if json:
            return [as_json(answers.listed("fill", line, found))]
        rows = [(one.text, " ".join(one.words), f"{one.probability:.4g}") for one in found]
        return columns(("text", "words", "probability"), rows, text)

    answer_each(batches, answer)


@click.command()
@options.text
@options.model
@options.flag("--trace", "Give each word's probability, and the context it came from.")
@options.source
@options.as_json
@options.reads_files
def score(
    text: str | None, model: str, trace: bool, source: tuple[str, ...], json: bool, loading: Loading
) -> None:
    """The log10 probability and the perplexity of a text.

    \b
    Example:
      markovtext score 经济发展很快。 --trace
    """
    batches = options.queries(text, source, loading)
    ngrams = options.ngrams(model, once=text is not None)

    def answer(line: str, result: Any) -> list[str]:
        words = ngrams.score(line, trace=True) if trace else None
        if json:
            return [as_json(answers.scored(line, result, words))]
        rows = [
            (word + " (<unk>)" * (not known), f"{chance:.6g}", " ".join(context) or "-")
            for word, chance, context, known in words or ()
        ]
        working = table([("word", "probability", "after"), *rows], aligned=True) if rows else []
        total = "log10 {0:.4f}\tperplexity {3:.2f}\ttokens {1}\tunknown {2}".format(*result)
        return [*working, total]

    for batch in batches:
        write_lines(
            row for pair in zip(batch, ngrams.scores(batch), strict=True) for row in answer(*pair)
        )
