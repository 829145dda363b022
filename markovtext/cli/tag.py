"""tag."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

import click

from markovtext.cli import options
from markovtext.cli.output import as_json, write_lines
from markovtext.corpus.sources import Reading
from markovtext.tagger.tokens import FORMATS, ScoredToken, Tagging, Token, conllu, inline, tag_names

if TYPE_CHECKING:
    from markovtext.tagger.model import Tagger

Tokens = Sequence[Token] | Sequence[ScoredToken]


@click.command()
@options.text
@options.model
@click.option(
    "--pretokenized", is_flag=True, help="The words are cut already, with spaces between."
)
@click.option("--jieba-words", is_flag=True, help="Keep jieba's cut as it is.")
@click.option("--confidence", is_flag=True, help="Give each token's probability of being right.")
@options.n_best
@click.option("--format", "form", type=click.Choice(FORMATS), default="text", show_default=True)
@click.option("--explain", is_flag=True, help="Give each tag's name beside it.")
@options.user_dict
@options.source
@options.as_json
@options.reads_files
def tag(
    text: str | None,
    model: str,
    n_best: int | None,
    form: str,
    explain: bool,
    user_dict: str | None,
    source: str | None,
    json: bool,
    reading: Reading,
    **settings: Any,
) -> None:
    """Find the words of a text and their parts of speech.

    \b
    Examples:
      markovtext tag 我爱北京天安门
      markovtext tag --explain --confidence 我研究他的研究
      markovtext tag -i news.txt --format conllu
    """
    from markovtext.tagger.model import Tagger

    if json and form == "conllu":
        raise click.UsageError("choose one of --json and --format conllu")
    if settings["pretokenized"] and settings["jieba_words"]:
        raise click.UsageError("choose one of --pretokenized and --jieba-words")
    batches = options.queries(text, source, reading)
    settings["user_dict"] = options.dictionary(user_dict, reading)
    tagger = options.load(Tagger, model)

    def written(line: str, taggings: list[Tagging]) -> Iterator[str]:
        best = taggings[0].tokens
        if json:
            result: dict[str, Any] = {"text": line, "tokens": _objects(best, explain)}
            if n_best:
                result["n_best"] = [
                    {"probability": p, "tokens": _objects(t, explain)} for t, p in taggings
                ]
            yield as_json(result)
        elif form == "conllu":
            for tokens, probability in taggings if best else ():
                if n_best:
                    yield f"# probability = {probability:.4g}"
                yield conllu(line, tokens, explain)[:-1]
        elif n_best and best:  # lines that were read get one line each
            ways = (
                f"{probability:.4f} {inline(tokens, explain)}" for tokens, probability in taggings
            )
            yield ("\t" if text is None else "\n").join(ways)
        else:
            yield inline(best, explain)

    for batch in batches:
        results = zip(batch, _taggings(tagger, batch, n_best, settings), strict=True)
        write_lines(row for line, taggings in results for row in written(line, taggings))


def _taggings(
    tagger: "Tagger", lines: list[str], n_best: int | None, settings: dict[str, Any]
) -> Iterator[list[Tagging]]:
    if n_best:
        return tagger.tag_many(lines, n_best=n_best, **settings)
    return ([Tagging(tokens, 1.0)] for tokens in tagger.tag_many(lines, **settings))


def _objects(tokens: Tokens, explain: bool) -> list[dict[str, Any]]:
    objects = [token._asdict() for token in tokens]
    for one in objects if explain else ():
        one["name"], one["english"] = tag_names().get(one["tag"], (None, None))
    return objects
