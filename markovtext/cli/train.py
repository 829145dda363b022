"""The commands that make models: train, merge and arpa."""

from typing import TYPE_CHECKING, Any

import click

from markovtext import limits
from markovtext.cli import models, options, words
from markovtext.cli.output import note, progress_bar
from markovtext.corpus.sources import Reading

if TYPE_CHECKING:
    from markovtext.ngram.model import NgramModel
    from markovtext.tagger.model import Tagger

TOKENIZER = click.Choice(["jieba", "jieba-py", "space", "char"])
holdout = click.option(
    "--holdout",
    type=click.FloatRange(0, 1, min_open=True, max_open=True),
    metavar="SHARE",
    help="Set aside this last share of the corpus, and evaluate on it.",
)
min_count = options.count(
    "--min-count", most=10**9, default=1, help="Drop the n-grams seen less often."
)


def _check(output: str) -> None:
    """Fail before the work, not after it."""
    from markovtext import store

    if output == "builtin":
        raise click.UsageError("builtin names the built-in model: write ./builtin, or another name")
    store.check_destination(output)


def _save(model: "NgramModel | Tagger", output: str, json: bool = False) -> None:
    model.save(output)
    facts = model.info()
    message = f"wrote {output}"
    if facts["words"]:
        message += f" from {facts['words']:,} words in {facts['sentences']:,} sentence"
        message += "s" if facts["sentences"] > 1 else ""
    if model.evaluation:
        message += ", without the part held out"
        models.report(model.evaluation, json)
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
    type=click.Choice(["kneser-ney", "none"]),
    help="none is the classroom method.  [default: kneser-ney]",
)
@min_count
@click.option("--tokenizer", type=TOKENIZER, help="[default: jieba]")
@options.user_dict
@click.option(
    "--base", type=options.FILE, metavar="MODEL", help="Add the text to this model, or to builtin."
)
@holdout
@click.option("--cluster", metavar="ADDRESS", help="Count on the Dask scheduler at this address.")
@options.as_json
@options.reads_files
def ngram(
    files: tuple[str, ...],
    output: str,
    user_dict: str | None,
    base: str | None,
    json: bool,
    reading: Reading,
    **settings: Any,
) -> None:
    """An n-gram model, from files, folders or archives (- is standard input).

    \b
    Examples:
      markovtext train ngram my-news/ -o news.mt
      markovtext train ngram news.txt --order 2 --smoothing none -o homework.mt
      markovtext train ngram today.jsonl --field content --base builtin -o more.mt
    """
    from markovtext.corpus.reading import read_texts
    from markovtext.ngram.model import NgramModel

    _check(output)
    texts = read_texts(files, **vars(reading))
    settings["user_dict"] = options.dictionary(user_dict, reading)
    settings["base"] = words.load(base) if base else None
    with progress_bar() as progress:
        model = NgramModel.train(texts, progress=progress, **settings)
    _save(model, output, json)


@train.command()
@options.files
@options.output("MODEL")
@options.count("--order", most=2, default=2, help="1 is the textbook HMM.")
@options.tags("upos")
@options.user_dict
@holdout
@options.as_json
@options.reads_files
def tagger(
    files: tuple[str, ...],
    output: str,
    tags: str | None,
    user_dict: str | None,
    json: bool,
    reading: Reading,
    **settings: Any,
) -> None:
    """A tagger, from word/tag text, CoNLL-U, or a word and its tag on each line.

    \b
    Example:
      markovtext train tagger corpus.txt --holdout 0.1 -o tagger.mt
    """
    from markovtext.corpus.reading import read_tagged
    from markovtext.tagger.model import Tagger

    _check(output)
    sentences = read_tagged(files, tags=tags, **vars(reading))
    settings["user_dict"] = options.dictionary(user_dict, reading)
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
    from markovtext.corpus.containers import expanded
    from markovtext.ngram.model import NgramModel

    _check(output)
    paths = (path for name in names for path in ([name] if name == "builtin" else expanded(name)))
    _save(NgramModel.merge(list(map(words.load, paths)), min_count=min_count), output)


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
    words.load(model).export_arpa(output)


@arpa.command("import")
@click.argument("file", type=options.FILE)
@options.output("MODEL")
@click.option(
    "--tokenizer",
    type=TOKENIZER,
    default="space",
    show_default=True,
    help="How the model is to cut the text that it is given.",
)
@options.reads_files
def import_(file: str, output: str, tokenizer: str, reading: Reading) -> None:
    """Make a model of an ARPA file.

    \b
    Example:
      markovtext arpa import news.arpa.gz --tokenizer jieba -o news.mt
    """
    from markovtext.ngram.model import NgramModel

    _check(output)
    _save(NgramModel.import_arpa(file, tokenizer, **options.decoding(reading)), output)
