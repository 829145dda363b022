"""The commands for either kind of model: evaluate and info."""

import os
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

import click

from markovtext.cli import options
from markovtext.cli.output import note, progress_bar, table, write_lines
from markovtext.corpus.sources import NO_WEIGHTS, Loading
from markovtext.errors import ModelError
from markovtext.output.answers import as_data, as_json

if TYPE_CHECKING:
    from markovtext.models.ngram.model import NgramModel
    from markovtext.models.tagger.model import Tagger
    from markovtext.spelling.evaluate import Mistake

kind = click.option(
    "--kind", type=click.Choice(["ngram", "tagger"]), help="Which kind of builtin or general."
)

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
    "word_precision": ("word precision", "{:.2%}"),
    "word_recall": ("word recall", "{:.2%}"),
    "unknown_recall": ("  of unknown words", "{:.2%}"),
    "entity_f1": ("entity F1, tokens given", "{:.2%}"),
    "raw_entity_f1": ("entity F1, raw text", "{:.2%}"),
    "clauses": ("clauses", "{:,}"),
    "characters": ("characters", "{:,}"),
    "characters_right": ("characters right", "{:.2%}"),
    "clauses_right": ("whole clauses right", "{:.2%}"),
    "faulty": ("faulty sentences", "{:,}"),
    "recall": ("  mended exactly (recall)", "{:.2%}"),
    "sound": ("sound sentences", "{:,}"),
    "false_alarms": ("  changed (false alarms)", "{:.2%}"),
    "precision": ("precision", "{:.2%}"),
    "f1": ("sentence F1", "{:.3f}"),
}
# The options that are not for --pinyin alone.
_TASKS_OF = {
    "errors": ["pinyin", "correct"],
    "user_dict": ["pinyin", "correct"],
    "confusions": ["correct"],
}


def _load(name: str, kind: str) -> "NgramModel | Tagger":
    """A file holds whichever kind it holds; `kind` picks among the pretrained models."""
    from markovtext.models.pretrained import NAMES
    from markovtext.runtime import store

    kind = kind if name in NAMES else store.load(name, mapped=True).kind
    return options.tagger(name) if kind == "tagger" else options.ngrams(name)


def column_like(tagger: "Tagger") -> str | None:
    """The column of CoNLL-U that has a tagger's tags."""
    from markovtext.tagger.tagsets import are_universal

    return None if are_universal(tagger.tags) else "xpos"


def _shown(value: Any, form: str = "{:.2%}") -> str:
    return "-" if value is None else form.format(value)


def report(
    evaluations: dict[str, Any], json: bool, mistakes: dict[str, list["Mistake"]] | None = None
) -> None:
    """Print the evaluations of some models side by side, after the lines that each got wrong."""
    several = len(evaluations) > 1
    if json:
        write_lines(
            as_json(
                ({"model": name} if several else {})
                | as_data(one)
                | ({"errors": as_data(mistakes[name])} if mistakes else {})
            )
            for name, one in evaluations.items()
        )
        return
    for name, wrong in (mistakes or {}).items():
        listed = table(wrong, header=("line", "input", "output", "answer"))
        write_lines([*[name] * several, *listed, *[""] * bool(wrong)])
    results = [one._asdict() for one in evaluations.values()]
    rows = [
        (title, *(_shown(one.get(name), form) for one in results))
        for name, (title, form) in _MEASURES.items()
        if any(one.get(name) is not None for one in results)
    ]
    lines = table(rows, aligned=True, header=("", *evaluations) if several else ())
    if tags := not several and results[0].get("tags"):
        scores = [(tag, _shown(precision), _shown(recall), n) for tag, precision, recall, n in tags]
        lines += ["", *table([("tag", "precision", "recall", "words"), *scores], aligned=True)]
    if confusions := not several and results[0].get("confusions"):
        lines += ["", *table([("right", "given", "words"), *confusions], aligned=True)]
    write_lines(lines)


@click.command()
@options.files
@options.path(
    "-m --model names",
    "MODEL",
    "builtin, general or a file. Repeat it to compare models.",
    multiple=True,
)
@kind
@options.flag("--pinyin", "Measure `pinyin`: on INPUT and ANSWERS, on pairs, or on Chinese text.")
@options.flag("--correct", "Measure `correct`: on lines of a sentence, a tab and its correction.")
@options.flag("--errors", "With either, list the lines that come out wrong.")
@options.scheme
@options.fuzzy
@options.strict
@options.readings
@options.confusions
@options.path("--user-dict", "FILE", "With --pinyin or --correct: a user's words.", multiple=True)
@options.path("--history", "FILE", "Measure with this history, and the keys that `complete` saves.")
@options.tags("the one like the model's tags")
@options.as_json
@options.reads_files
def evaluate(
    files: tuple[str, ...],
    names: tuple[str, ...],
    kind: str | None,
    pinyin: bool,
    correct: bool,
    errors: bool,
    history: str | None,
    tags: str | None,
    json: bool,
    loading: Loading,
    **settings: Any,
) -> None:
    """Measure models on text that they were not trained on.

    \b
    Examples:
      markovtext evaluate held-out.txt -m news.mt -m general
      markovtext evaluate later-messages.txt -m general --history desk.db
      markovtext evaluate dev.conllu -m tagger.mt
      markovtext evaluate --pinyin input.txt answers.txt --errors -m homework.mt --strict
      markovtext evaluate --correct pairs.tsv -m general
    """
    from markovtext.cli import marking
    from markovtext.corpus.loading import read_tagged, read_texts, usual_kind
    from markovtext.models.pretrained import NAMES
    from markovtext.models.tagger.model import Tagger

    task = "pinyin" if pinyin else "correct" if correct else ""
    if pinyin and correct:
        raise click.UsageError("choose one of --pinyin and --correct")
    settings = _settings_for(task, settings | {"errors": errors}, loading)
    names = names or (os.environ.get("MARKOVTEXT_MODEL") or "builtin",)
    own = {name: _load(name, "") for name in names if name not in NAMES}
    if own:
        kind = kind or next(iter(own.values())).kind
    learnt = None if history is None else options.history_at(history)
    option = f"--{task}" if task else "--history" if learnt else ""
    kind = kind or ("tagger" if not option and usual_kind(files, loading) != "raw" else "ngram")
    kept: dict[object, list[Any]] = {}
    paper = marking.paper_of(files, pinyin, loading) if task else None
    mistakes: dict[str, list[Mistake]] = {name: [] for name in names if errors}

    def once(key: object, read: Callable[[], Iterable[Any]]) -> Iterable[Any]:
        """Standard input cannot be read again for each model."""
        if len(names) > 1 and key not in kept:
            kept[key] = list(read())
        return kept[key] if key in kept else read()

    def measured(name: str, model: "NgramModel | Tagger") -> Any:
        if paper and not isinstance(model, Tagger):
            measure = model.evaluate_pinyin if pinyin else model.evaluate_correct
            on_error = mistakes.get(name, []).append
            return measure(*paper, history=learnt, on_error=on_error, progress=progress, **settings)
        if not isinstance(model, Tagger):
            verbatim = model.info()["tokenizer"] == "space"
            texts = once(
                "texts",
                lambda: read_texts(
                    files, verbatim=verbatim, weight_field=NO_WEIGHTS, **loading.keywords()
                ),
            )
            return model.evaluate(texts, history=learnt, progress=progress)
        if option:
            raise ModelError(f"{option} measures an n-gram model, and this is a tagger")
        column = tags or column_like(model)
        sentences = once(column, lambda: read_tagged(files, tags=column, **loading.keywords()))
        result = model.evaluate(sentences, progress=progress)
        if 2 * sum(one.words for one in result.tags if one.tag not in model.tags) > result.words:
            note("most of these tags are not the model's, so the figures for tags mean little")
        return result

    loaded = {name: own.get(name) or _load(name, kind) for name in names}
    with progress_bar() as progress:
        results = {name: measured(name, model) for name, model in loaded.items()}
    report(results, json, mistakes)


def _settings_for(task: str, settings: dict[str, Any], loading: Loading) -> dict[str, Any]:
    """The options of `pinyin` or of `correct` that were given, with what their files hold."""
    given = {name: value for name, value in settings.items() if value and value != "full"}
    for name in given:
        if task not in (tasks := _TASKS_OF.get(name, ["pinyin"])):
            wanted = " or ".join(f"--{one}" for one in tasks)
            raise click.UsageError(f"--{name.replace('_', '-')} goes with {wanted}")
    given.pop("errors", None)
    return options.opened(given, loading)


@click.command()
@click.argument("name", metavar="[MODEL or HISTORY]", required=False, type=options.FILE)
@options.model
@kind
@options.plot
@options.as_json
def info(name: str | None, model: str, kind: str | None, plot: str | None, json: bool) -> None:
    """What a model or a history is. --plot draws a tagger's transitions.

    \b
    Examples:
      markovtext info news.mt
      markovtext info --kind tagger --plot tags.png
    """
    from markovtext.associate.history.database import is_database
    from markovtext.models import pretrained
    from markovtext.models.tagger.model import Tagger
    from markovtext.output import pictures
    from markovtext.runtime.kernels import brief_work_interpreted

    pictures.check_destination(plot)
    name = name or model
    if name not in pretrained.NAMES and not plot and is_database(name):
        return _write_facts({"history": name} | options.history_at(name).info(), json)
    with brief_work_interpreted():
        loaded = _load(name, kind or ("tagger" if plot else "ngram"))
    if plot:
        if not isinstance(loaded, Tagger):
            raise ModelError(f"--plot draws a tagger's transitions, and {name} is an n-gram model")
        pictures.save(loaded.plot(), plot, note)
    facts = {"model": name, "kind": None} | loaded.info()
    if name in pretrained.NAMES:
        facts["terms"] = pretrained.terms(name, loaded.kind)
    return _write_facts(facts, json)


def _write_facts(facts: dict[str, Any], json: bool) -> None:
    if json:
        write_lines([as_json(facts)])
        return

    def cell(value: Any) -> str:
        if isinstance(value, list):
            return (" " if isinstance(value[0], str) else " / ").join(map(cell, value))
        if isinstance(value, int | float):
            return f"{value:,}" if isinstance(value, int) else f"{value:.6g}"
        return str(value)

    write_lines(table([(key, cell(value)) for key, value in facts.items()], aligned=True))
