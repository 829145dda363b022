"""tag, cut and entities."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate, pairwise
from operator import attrgetter
from typing import TYPE_CHECKING, Any

import click

from markovtext.cli import options
from markovtext.cli.destination import Queries, write_answers
from markovtext.corpus.sources import Loading
from markovtext.output import answers
from markovtext.output.answers import as_json

if TYPE_CHECKING:
    from markovtext.models.tagger.model import Tagger
    from markovtext.tagger.tokens import Tokens

_PASSAGE = 1 << 14  # characters
Answer = Callable[[str, list[str]], Iterable[str]]  # from a file's name and some of its lines


@click.command()
@options.text
@options.model
@options.flag("--pretokenized", "The words are cut already, with spaces between.")
@options.flag("--jieba-words", "Keep jieba's cut as it is.")
@options.flag("--confidence", "Give each token's probability of being right.")
@options.n_best
@options.flag("--universal", "Give the tags of Universal Dependencies.")
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "conllu", "csv"]),
    default="text",
    show_default=True,
)
@options.flag("--explain", "Give each tag's name beside it.")
@options.user_dict
@options.source
@options.to_file
@options.as_json
@options.reads_files
def tag(
    text: str | None,
    model: str,
    n_best: int | None,
    form: str,
    explain: bool,
    universal: bool,
    user_dict: tuple[str, ...],
    source: tuple[str, ...],
    output: str | None,
    json: bool,
    loading: Loading,
    **settings: Any,
) -> None:
    """Find the words of a text and their parts of speech.

    \b
    Examples:
      markovtext tag 我爱北京天安门
      markovtext tag -m general --explain --confidence 我用微信点了外卖
      markovtext tag -i news/ -o tagged/ --format conllu --universal
    """
    if json and form != "text":
        raise click.UsageError(f"choose one of --json and --format {form}")
    if n_best and form == "csv":
        raise click.UsageError("choose one of --n-best and --format csv")
    if settings["pretokenized"] and settings["jieba_words"]:
        raise click.UsageError("choose one of --pretokenized and --jieba-words")
    queries = Queries(text, source, loading, output)
    settings["user_dict"] = options.dictionary(user_dict, loading)
    settings["universal"] = universal and json
    tagger = options.tagger(model, once=text is not None)

    def begin() -> tuple[str, Answer]:
        from markovtext.tagger.formats import as_answer, as_objects

        writer = tagger.writer(form, explain, universal, settings["confidence"])
        end = "\n" * (form == "text")

        def several(name: str, lines: list[str]) -> Iterator[str]:
            for taggings in tagger.tag_many(lines, n_best=n_best, **settings):
                if json:
                    yield as_json(queries.named(as_answer(taggings, explain), name)) + "\n"
                elif not taggings[0].tokens:
                    yield end
                elif form == "conllu":
                    yield from (
                        writer.written(way, f"probability = {p:.4g}") for way, p in taggings
                    )
                else:  # A line that was read is answered in one line.
                    ways = (f"{p:.4f} {writer.written(way)}" for way, p in taggings)
                    yield ("\t" if text is None else "\n").join(ways) + end

        def best(name: str, lines: list[str]) -> Iterator[str]:
            for tokens in tagger.tag_many(lines, **settings):
                parts = _in_passages(tokens)
                if json:
                    head = queries.named(as_answer(tokens[:0], explain), name)
                    objects = (as_objects(part, explain) for part in parts)
                    yield from _json_in_parts(head, "tokens", objects)
                else:
                    written = (writer.written(part, new_line=not n) for n, part in enumerate(parts))
                    yield from _joined(written, " " * bool(end), end)

        return writer.header(), several if n_best else best

    write_answers(queries, "jsonl" if json else {"text": "txt"}.get(form, form), begin)


@click.command()
@options.text
@options.model
@options.user_dict
@options.source
@options.to_file
@options.as_json
@options.reads_files
def cut(**request: Any) -> None:
    """Put spaces between the words of a text.

    \b
    Examples:
      markovtext cut 南京市长江大桥
      markovtext cut -m general -i news.txt -o news.cut.txt
    """
    _list_each("cut", attrgetter("words_among"), str, **request)


@click.command()
@options.text
@options.model
@options.user_dict
@options.source
@options.to_file
@options.as_json
@options.reads_files
def entities(**request: Any) -> None:
    """The people, places and organisations in a text. --json gives their offsets.

    \b
    Example:
      markovtext entities 王小明在北京的中国科学院工作
    """
    _list_each("entities", attrgetter("entities_among"), "{0.text}/{0.type}".format, **request)


def _list_each(
    command: str,
    finder: Callable[["Tagger"], Callable[[Any], list[Any]]],
    show: Callable[[Any], str],
    text: str | None,
    model: str,
    user_dict: tuple[str, ...],
    source: tuple[str, ...],
    output: str | None,
    json: bool,
    loading: Loading,
) -> None:
    queries = Queries(text, source, loading, output)
    entries = options.dictionary(user_dict, loading)
    tagger = options.tagger(model, once=text is not None)

    def answer(name: str, lines: list[str]) -> Iterator[str]:
        for tokens in tagger.tag_many(lines, user_dict=entries):
            found = map(finder(tagger), _in_passages(tokens))
            if json:
                _, key = head = answers.listed(command, tokens.text, [])
                objects = (answers.listed(command, "", one)[key] for one in found)
                yield from _json_in_parts(queries.named(head, name), key, objects)
            else:
                yield from _joined((" ".join(map(show, one)) for one in found), " ", "\n")

    write_answers(queries, "jsonl" if json else "txt", lambda: ("", answer))


def _in_passages(tokens: "Tokens[Any]") -> Iterable["Tokens[Any]"]:
    """The tokens of a line. Those of a long one are written a part at a time, to save memory."""
    if len(tokens.text) <= _PASSAGE:
        return [tokens]
    from markovtext.text.boundaries import passages

    ends = accumulate(map(len, passages(tokens.text, _PASSAGE)))
    bounds = [bisect_left(tokens, end, key=attrgetter("start")) for end in ends]
    return (tokens[a:b] for a, b in pairwise([0, *bounds]))


def _joined(parts: Iterable[str], between: str, end: str) -> Iterator[str]:
    for n, part in enumerate(filter(None, parts)):
        yield between * (n > 0) + part
    yield end


def _json_in_parts(answer: dict[str, Any], key: str, parts: Iterable[list[Any]]) -> Iterator[str]:
    """The line of an answer whose list under `key` comes in parts."""
    head, _, tail = as_json(answer).partition(f'"{key}": []')
    items = _joined((as_json(part)[1:-1] for part in parts), ", ", f"]{tail}\n")
    yield f'{head}"{key}": [{next(items)}'
    yield from items
