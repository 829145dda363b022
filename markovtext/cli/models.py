"""The commands for either kind of model: evaluate and info."""

from typing import TYPE_CHECKING, Any

import click

from markovtext.cli import options
from markovtext.cli.output import as_data, as_json, note, progress_bar, table, write_lines
from markovtext.corpus.sources import Reading
from markovtext.errors import ModelError

if TYPE_CHECKING:
    from markovtext.ngram.evaluate import NgramEvaluation
    from markovtext.ngram.model import NgramModel
    from markovtext.tagger.evaluate import TaggerEvaluation
    from markovtext.tagger.model import Tagger

kind = click.option("--kind", type=click.Choice(["ngram", "tagger"]), help="Which built-in model.")

_MEASURES = {
    "tokens": ("tokens", "{:,}"),
    "words": ("words", "{:,}"),
    "unknown_rate": ("unknown", "{:.2%}"),
    "perplexity": ("perplexity", "{:.3f}"),
    "perplexity_known": ("perplexity without unknown words", "{:.3f}"),
    "hits_at_1": ("next word first", "{:.2%}"),
    "hits_at_5": ("next word among five", "{:.2%}"),
    "characters_saved": ("characters saved", "{:.2%}"),
    "keys_saved": ("keys saved, at one key a pick", "{:.2%}"),
    "accuracy": ("accuracy, words given", "{:.2%}"),
    "known_accuracy": ("  on known words", "{:.2%}"),
    "unknown_accuracy": ("  on unknown words", "{:.2%}"),
    "calibration_error": ("calibration error", "{:.4f}"),
    "word_f1": ("word F1, raw text", "{:.2%}"),
    "word_and_tag_f1": ("word and tag F1, raw text", "{:.2%}"),
}


def _load(name: str, kind: str) -> "NgramModel | Tagger":
    """A file holds whichever kind it holds; `kind` picks among the built-in models."""
    from markovtext import store
    from markovtext.ngram.model import NgramModel
    from markovtext.tagger.model import Tagger

    if name == "builtin":
        return options.load(Tagger, name) if kind == "tagger" else options.load(NgramModel, name)
    stored = store.load(name)
    return Tagger(stored) if stored.kind == "tagger" else NgramModel.from_stored(stored)


def _shown(value: Any, form: str = "{:.2%}") -> str:
    return "-" if value is None else form.format(value)


def report(evaluation: "NgramEvaluation | TaggerEvaluation", json: bool) -> None:
    """Print an evaluation."""
    if json:
        write_lines([as_json(as_data(evaluation))])
        return
    measures = evaluation._asdict()
    tags, confusions = measures.pop("tags", []), measures.pop("confusions", [])
    rows = [
        (_MEASURES[name][0], _shown(value, _MEASURES[name][1])) for name, value in measures.items()
    ]
    lines = table(rows, aligned=True)
    if tags:
        scores = [(tag, _shown(precision), _shown(recall), n) for tag, precision, recall, n in tags]
        lines += ["", *table([("tag", "precision", "recall", "words"), *scores], aligned=True)]
    if confusions:
        lines += ["", *table([("right", "given", "words"), *confusions], aligned=True)]
    write_lines(lines)


@click.command()
@options.files
@options.model
@kind
@options.tags("the one like the model's tags")
@options.as_json
@options.reads_files
def evaluate(
    files: tuple[str, ...],
    model: str,
    kind: str | None,
    tags: str | None,
    json: bool,
    reading: Reading,
) -> None:
    """Measure a model on text that it was not trained on.

    \b
    Examples:
      markovtext evaluate held-out.txt -m news.mt
      markovtext evaluate dev.conllu -m tagger.mt
    """
    from markovtext.corpus.lists import UNIVERSAL_TAGS
    from markovtext.corpus.reading import is_tagged, read_tagged, read_texts
    from markovtext.tagger.model import Tagger

    if model == "builtin" and not kind:
        kind = "tagger" if is_tagged(files, reading) else "ngram"
    loaded = _load(model, kind or "")
    result: NgramEvaluation | TaggerEvaluation
    with progress_bar() as progress:
        if isinstance(loaded, Tagger):
            universal = 2 * len(UNIVERSAL_TAGS.intersection(loaded.tags)) > len(loaded.tags)
            sentences = read_tagged(
                files, tags=tags or (None if universal else "xpos"), **vars(reading)
            )
            result = loaded.evaluate(sentences, progress=progress)
            foreign = sum(one.words for one in result.tags if one.tag not in loaded.tags)
            if 2 * foreign > result.words:
                note("most of these tags are not the model's, so the figures for tags mean little")
        else:
            result = loaded.evaluate(read_texts(files, **vars(reading)), progress=progress)
    report(result, json)


@click.command()
@click.argument("name", metavar="[MODEL]", required=False, type=options.FILE)
@options.model
@kind
@options.plot
@options.as_json
def info(name: str | None, model: str, kind: str | None, plot: str | None, json: bool) -> None:
    """What a model is. --plot draws a tagger's transitions.

    \b
    Examples:
      markovtext info news.mt
      markovtext info --kind tagger --plot tags.png
    """
    from markovtext.cli import plots
    from markovtext.corpus.builtin import TERMS
    from markovtext.tagger.model import Tagger

    plots.check_destination(plot)
    name = name or model
    loaded = _load(name, kind or ("tagger" if plot else "ngram"))
    if plot:
        if not isinstance(loaded, Tagger):
            raise ModelError(f"--plot draws a tagger's transitions, and {name} is an n-gram model")
        plots.matrices(loaded.tag_chain(), None, plot)
    facts = (
        {"model": name, "kind": None}
        | loaded.info()
        | ({"terms": TERMS} if name == "builtin" else {})
    )
    if json:
        write_lines([as_json(facts)])
        return

    def cell(value: Any) -> str:
        if isinstance(value, list):
            return (" / " if isinstance(value[0], int) else " ").join(map(cell, value))
        return f"{value:,}" if isinstance(value, int) else str(value)

    write_lines(table([(key, cell(value)) for key, value in facts.items()], aligned=True))
