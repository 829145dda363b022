"""pinyin and correct."""

import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Any

import click

from markovtext import limits
from markovtext.cli import options
from markovtext.cli.destination import Queries, write_answers
from markovtext.cli.output import note, table, write_lines
from markovtext.corpus.sources import Loading
from markovtext.output import answers
from markovtext.output.answers import as_data, as_json

if TYPE_CHECKING:
    from markovtext.spelling.correction import Corrected


@click.command()
@options.text
@options.model
@options.count("-k", most=limits.PATHS, default=1, help="How many, each with its probability.")
@click.option("--context", type=options.typed, default="", metavar="TEXT", help="The text so far.")
@options.scheme
@options.fuzzy
@options.strict
@options.readings
@options.traditional
@options.history
@options.block
@options.user_dict
@options.source
@options.to_file
@options.as_json
@options.reads_files
def pinyin(
    text: str | None,
    model: str,
    context: str,
    source: tuple[str, ...],
    output: str | None,
    json: bool,
    loading: Loading,
    **settings: Any,
) -> None:
    """The characters that pinyin spells. A line may have its context before a tab.

    Slips of the finger are mended. Numbers, Latin words and addresses stay as they are.

    \b
    Examples:
      markovtext pinyin -m general jintiantianqihenhao
      markovtext pinyin bj -k 5
      markovtext pinyin "ta zai yi yuan gong zuo" --context 他是一名医生。
      markovtext pinyin --scheme xiaohe vsgorfmb
      markovtext pinyin -m homework.mt --strict --readings table.txt -i input.txt -o output.txt
    """
    queries = Queries(text, source, options.as_lines(loading), output)
    settings = options.opened(settings, loading)
    ngrams = options.ngrams(model, once=text is not None)

    def answer(name: str, line: str) -> list[str]:
        before, _, typed = line.rstrip("\t").rpartition("\t")
        found = ngrams.pinyin(typed, context=context + before, notify=note, **settings)
        if json:
            return [as_json(queries.named(answers.listed("pinyin", typed, found), name))]
        if settings["k"] == 1:
            return ["".join(one.text for one in found)]
        rows = [(one.text, f"{one.probability:.4g}") for one in found]
        return [*table(rows, _is_shown(output), ("text", "probability")), *[""] * (text is None)]

    _write(queries, json, "txt", answer)


@click.command()
@options.text
@options.model
@options.confusions
@options.path("--history", "FILE", "Leave alone what this history has, which `learn` makes.")
@options.path("--user-dict", "FILE", "Words to leave alone.", multiple=True)
@options.source
@options.to_file
@options.as_json
@options.reads_files
def correct(
    text: str | None,
    model: str,
    source: tuple[str, ...],
    output: str | None,
    json: bool,
    loading: Loading,
    **settings: Any,
) -> None:
    """Mend characters that were written for others of a like sound.

    A terminal, and --json, also get each correction with its place and its probability.

    \b
    Examples:
      markovtext correct -m general 明天在见
      markovtext correct -m general -i draft.txt -o mended.txt --user-dict names.txt
    """
    queries = Queries(text, source, options.as_lines(loading), output)
    settings = options.opened(settings, loading)
    ngrams = options.ngrams(model, once=text is not None)

    lines, made = Counter[str](), 0

    def answer(name: str, line: str) -> list[str]:
        nonlocal made
        found = ngrams.correct(line, **settings)
        lines[name], made = lines[name] + 1, made + len(found.corrections)
        if output and sys.stdout.isatty():
            write_lines(f"{name}, line {lines[name]}:{row}" for row in _listed(found))
        if json:
            return [as_json(queries.named(as_data(found), name))]
        return list(_marked(found)) if _is_shown(output) else [found.corrected]

    _write(queries, json, "txt" if loading.field or loading.input_format else None, answer)
    if output:
        note(f"made {made:,} correction" + "s" * (made != 1))


def _is_shown(output: str | None) -> bool:
    return not output and sys.stdout.isatty()


def _marked(found: "Corrected") -> Iterator[str]:
    """The text with its changes in reverse video, and then a line for each."""
    done, parts = 0, []
    for one in found.corrections:
        parts += [found.text[done : one.start], click.style(one.right, reverse=True)]
        done = one.end
    yield "".join([*parts, found.text[done:]])
    yield from _listed(found)


def _listed(found: "Corrected") -> Iterator[str]:
    for one in found.corrections:
        yield f"  {one.wrong} → {one.right}  at {one.start}  probability {one.probability:.2f}"


def _write(
    queries: Queries, json: bool, suffix: str | None, answer: Callable[[str, str], Iterable[str]]
) -> None:
    def answer_each(name: str, lines: list[str]) -> Iterator[str]:
        return (row + "\n" for line in lines for row in answer(name, line))

    write_answers(queries, "jsonl" if json else suffix, lambda: ("", answer_each))
