"""The commands that make models: download, train, mix, merge and arpa."""

from typing import TYPE_CHECKING, Any

import click

from markovtext import limits
from markovtext.cli import models, options
from markovtext.cli.output import note, progress_bar, table, write_lines
from markovtext.corpus.sources import NO_WEIGHTS, Loading
from markovtext.output.answers import as_json

if TYPE_CHECKING:
    from markovtext.models.ngram.model import NgramModel
    from markovtext.models.tagger.model import Tagger

TOKENIZERS = ["jieba", "jieba-py", "space", "char"]
SMOOTHINGS = ["kneser-ney", "none", "add-k", "good-turing", "witten-bell", "interpolated"]
holdout = click.option(
    "--holdout",
    type=click.FloatRange(0, 1, min_open=True, max_open=True),
    metavar="SHARE",
    help="Evaluate on this last share of the corpus, and then train on all of it.",
)
min_count = options.count(
    "--min-count", most=10**9, default=1, help="Drop the n-grams seen less often."
)


def _check(output: str, kind: str = "ngram") -> None:
    """Fail before the work, not after it."""
    from markovtext.models import pretrained
    from markovtext.runtime import store

    if output in pretrained.NAMES:
        raise click.UsageError(f"{output} names a model of ours: write ./{output}, or another name")
    store.check_destination(output, kind)


def _save(model: "NgramModel | Tagger", output: str, json: bool = False) -> None:
    model.save(output)
    facts = model.info()
    message = f"wrote {output}"
    if facts["words"]:
        message += f" from {facts['words']:,} words in {facts['sentences']:,} sentence"
        message += "s" if facts["sentences"] > 1 else ""
    if model.evaluation:
        models.report({output: model.evaluation}, json)
    note(message)


@click.group()
def train() -> None:
    """Train a model on your own files.

    \b
    Examples:
      markovtext train ngram my-news/ -o news.mt
      markovtext train tagger corpus.conllu -o tagger.mt
    """


@train.command()
@options.files
@options.output("MODEL")
@options.count("--order", most=limits.ORDER, default=None, help="Words in an n-gram.  [default: 3]")
@click.option(
    "--smoothing",
    type=click.Choice(SMOOTHINGS),
    help="none is the classroom method.  [default: kneser-ney]",
)
@click.option("--add", type=float, metavar="K", help="The k of add-k.  [default: 1]")
@click.option(
    "--lambdas",
    type=options.numbers,
    metavar="X,Y,Z",
    help="Interpolate with these weights: the unigram's, the bigram's and so on. They sum to 1.",
)
@min_count
@click.option("--tokenizer", type=click.Choice(TOKENIZERS), help="[default: jieba]")
@options.weight_field
@options.user_dict
@options.path("--base", "MODEL", "Add the text to this model, or to builtin.")
@holdout
@click.option("--cluster", metavar="ADDRESS", help="Count on the Dask scheduler at this address.")
@options.as_json
@options.reads_files
def ngram(
    files: tuple[str, ...],
    output: str,
    user_dict: tuple[str, ...],
    base: str | None,
    weight_field: str | None,
    json: bool,
    loading: Loading,
    **settings: Any,
) -> None:
    """An n-gram model, from files, folders or archives (- is standard input).

    \b
    Examples:
      markovtext train ngram my-news/ -o news.mt
      markovtext train ngram news.txt --order 2 --smoothing none -o homework.mt
      markovtext train ngram today.jsonl --field content --base builtin -o more.mt
    """
    from markovtext.corpus.loading import read_texts
    from markovtext.models.ngram.model import NgramModel

    _check(output)
    verbatim = settings["tokenizer"] == "space"
    texts = read_texts(files, verbatim=verbatim, weight_field=weight_field, **loading.keywords())
    settings["user_dict"] = options.dictionary(user_dict, loading)
    settings["base"] = options.ngrams(base) if base else None
    with progress_bar() as progress:
        model = NgramModel.train(texts, progress=progress, **settings)
    _save(model, output, json)


@train.command()
@options.files
@options.output("MODEL")
@options.count("--order", most=2, default=None, help="1 is the textbook HMM.  [default: 2]")
@options.path("--base", "TAGGER", "Add the sentences to this tagger, or to builtin.")
@options.path("--knowing", "NGRAM_MODEL", "Learn words from this model too, or from general.")
@options.tags("upos")
@options.user_dict
@holdout
@options.as_json
@options.reads_files
def tagger(
    files: tuple[str, ...],
    output: str,
    tags: str | None,
    user_dict: tuple[str, ...],
    json: bool,
    loading: Loading,
    **settings: Any,
) -> None:
    """A tagger, from word/tag text, CoNLL-U, a word and its tag on each line, or words alone.

    \b
    Examples:
      markovtext train tagger corpus.txt --holdout 0.1 -o tagger.mt
      markovtext train tagger corrections.txt --base builtin -o tagger.mt
      markovtext train tagger treebank.conllu --knowing general -o tagger.mt
    """
    from markovtext.corpus.loading import read_tagged
    from markovtext.models.tagger.model import Tagger

    _check(output, "tagger")
    base = settings["base"] = settings["base"] and options.tagger(settings["base"])
    settings["knowing"] = settings["knowing"] and options.ngrams(settings["knowing"])
    sentences = read_tagged(
        files, tags=tags or (models.column_like(base) if base else None), **loading.keywords()
    )
    settings["user_dict"] = options.dictionary(user_dict, loading)
    with progress_bar() as progress:
        progress("reading", None)
        model = Tagger.train(sentences, progress=progress, **settings)
    _save(model, output, json)


@click.command()
@click.argument("names", metavar="MODEL...", nargs=-1, required=True, type=options.FILE)
@options.output("MODEL")
@min_count
def merge(names: tuple[str, ...], output: str, min_count: int) -> None:
    """Merge n-gram models into the one that all their corpora would give.

    \b
    Example:
      markovtext merge january.mt february.mt -o winter.mt
    """
    from markovtext.models.ngram.model import NgramModel

    _check(output)
    models = list(map(options.ngrams, _model_names(names)))
    _save(NgramModel.merge(models, min_count=min_count), output)


def _model_names(names: tuple[str, ...]) -> list[str]:
    from markovtext.corpus.containers import expanded
    from markovtext.models.pretrained import NAMES

    return [path for name in names for path in ([name] if name in NAMES else expanded(name))]


@click.command()
@click.argument("names", metavar="MODEL...", nargs=-1, required=True, type=options.FILE)
@options.output("MODEL")
@click.option(
    "--weights",
    type=options.numbers,
    metavar="W,W...",
    help="One for each model.  [default: equal]",
)
@options.path("--tune", "FILE", "Find the weights that suit this held-out text.", multiple=True)
@options.as_json
@options.reads_files
def mix(
    names: tuple[str, ...],
    output: str,
    weights: list[float] | None,
    tune: tuple[str, ...],
    json: bool,
    loading: Loading,
) -> None:
    """Blend any n-gram models into one, by linear interpolation. Prints the weights.

    \b
    Example:
      markovtext mix general mine.mt --tune held-out.txt -o both.mt
    """
    from markovtext.corpus.loading import read_texts
    from markovtext.models.ngram.model import NgramModel

    if weights and tune:
        raise click.UsageError("choose one of --weights and --tune")
    _check(output)
    paths, texts = (
        _model_names(names),
        read_texts(tune, weight_field=NO_WEIGHTS, **loading.keywords()) if tune else None,
    )
    given = list(map(options.ngrams, paths))
    with progress_bar() as progress:
        progress("mixing", None)
        model = NgramModel.mix(given, weights, tune=texts)
    _save(model, output)
    rows = [
        (path, f"{weight:.4f}") for path, weight in zip(paths, model.weights or (), strict=True)
    ]
    answer = {"models": paths, "weights": model.weights}
    write_lines([as_json(answer)] if json else table(rows, header=("model", "weight")))


@click.command()
@click.argument("name", type=click.Choice(["general"]))
def download(name: str) -> None:
    """Fetch and prepare the general model, and its tagger, ahead of time.

    MARKOVTEXT_MIRROR names a folder or a URL that has its two archives.

    \b
    Example:
      markovtext download general
    """
    from markovtext.models import cache

    options.ngrams(name, once=True)
    options.tagger(name, once=True)
    note(f"{name} is ready in {cache.folder()}")


@click.group()
def arpa() -> None:
    """Exchange n-gram models with KenLM and SRILM.

    \b
    Examples:
      markovtext arpa export news.mt -o news.arpa
      markovtext arpa import news.arpa.gz -o news.mt
    """


@arpa.command()
@click.argument("model", type=options.FILE)
@options.output("FILE")
def export(model: str, output: str) -> None:
    """Write a model as an ARPA file, with gzip if the name ends in .gz.

    \b
    Example:
      markovtext arpa export builtin -o news.arpa
    """
    options.ngrams(model).export_arpa(output)


@arpa.command("import")
@click.argument("file", type=options.FILE)
@options.output("MODEL")
@click.option(
    "--tokenizer",
    type=click.Choice([*TOKENIZERS, "own"]),
    default="space",
    show_default=True,
    help="How the model is to cut the text that it is given; own is by its own words.",
)
@options.reads_files
def import_(file: str, output: str, tokenizer: str, loading: Loading) -> None:
    """Make a model of an ARPA file.

    \b
    Example:
      markovtext arpa import news.arpa.gz --tokenizer jieba -o news.mt
    """
    from markovtext.models.ngram.model import NgramModel

    _check(output)
    _save(NgramModel.import_arpa(file, tokenizer, **options.decoding(loading)), output)
