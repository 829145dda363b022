"""The files of `evaluate --pinyin` and `--correct`, and the list of wrong lines."""

import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from markovtext.cli import options
from markovtext.cli.output import table
from markovtext.corpus.sources import NO_WEIGHTS, Loading
from markovtext.errors import InputError

if TYPE_CHECKING:
    from markovtext.spelling.evaluate import Mistake

_CHINESE, _LETTER = re.compile("[\u4e00-\u9fff]"), re.compile("[A-Za-z]")
_AS_LINES = (".tsv", ".txt", "-")


class Paper(NamedTuple):
    """The lines to answer. Their answers are in them, or else beside them."""

    lines: list[str]
    answers: list[str] | None


def paper_of(files: tuple[str, ...], is_pinyin: bool, loading: Loading) -> Paper:
    """A file of pinyin alone is the input, and the other file has its answers."""
    contents = [list(_lines(name, loading, is_pinyin)) for name in files]
    bare = [is_pinyin and _is_bare_pinyin(lines) for lines in contents]
    if not any(bare):
        return Paper([line for lines in contents for line in lines], None)
    if sorted(bare) != [False, True]:
        raise InputError(
            f"{files[bare.index(True)]} has pinyin and no answers: give it with just one other "
            "file, which has the answer to each line"
        )
    return Paper(contents[bare.index(True)], contents[bare.index(False)])


def listed(mistakes: Iterable["Mistake"]) -> list[str]:
    """A row for each wrong line."""
    return table(list(mistakes), header=("line", "input", "output", "answer"))


def _lines(name: str, loading: Loading, is_pinyin: bool) -> Iterator[str]:
    """Plain files keep their tabs and their blank lines, so that a line's number is its own."""
    from markovtext.corpus.loading import read_texts, usual_kind
    from markovtext.corpus.spelling import read_sentence_pairs

    is_plain = not (loading.field or loading.input_format)
    if not is_pinyin and is_plain and name.lower().endswith((*_AS_LINES, ".csv", ".xlsx")):
        yield from read_sentence_pairs(name, loading)
    elif name.lower().endswith(_AS_LINES) and usual_kind([name], loading) != "tagged":
        for batch in options.queries(None, (name,), options.as_lines(loading, (name,))):
            yield from batch
    else:
        texts = read_texts(name, weight_field=NO_WEIGHTS, **loading.keywords())
        yield from map("".join, texts)


def _is_bare_pinyin(lines: list[str]) -> bool:
    """Most of its lines are letters with no Chinese. One may have its context before a tab."""
    ends = [line.rpartition("\t")[2] for line in map(str.strip, lines) if line]
    return 2 * sum(bool(_LETTER.search(end)) and not _CHINESE.search(end) for end in ends) > len(
        ends
    )
