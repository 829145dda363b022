"""The files of `evaluate --pinyin` and `--correct`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from markovtext.cli import options
from markovtext.cli.output import note
from markovtext.corpus.sources import NO_WEIGHTS, Loading
from markovtext.errors import InputError
from markovtext.spelling.evaluate import CHINESE

_LETTER = re.compile("[A-Za-z]")
_AS_LINES = (".tsv", ".txt", "-")


class Paper(NamedTuple):
    """The lines to answer. Their answers are in them, or else beside them."""

    lines: list[str]
    answers: list[str] | None


def paper_of(files: tuple[str, ...], is_pinyin: bool, loading: Loading) -> Paper:
    """Of two files that match line for line, the second has the answers; or else the one that is
    not pinyin alone."""
    contents = [list(_lines(name, loading, is_pinyin)) for name in files]
    bare = [is_pinyin and _is_bare_pinyin(lines) for lines in contents]
    if sorted(bare) == [False, True]:
        return Paper(contents[bare.index(True)], contents[bare.index(False)])
    if any(bare):
        raise InputError(
            f"{files[bare.index(True)]} has pinyin and no answers: give it with just one other "
            "file, which has the answer to each line"
        )
    if len(files) == 2 and _match(*contents):
        return Paper(*contents)
    lines = [line for each in contents for line in each]
    if not is_pinyin and not any("\t" in line.strip() for line in lines):
        note("no line has a tab and a correction, so all are taken as sound sentences")
    return Paper(lines, None)


def _lines(name: str, loading: Loading, is_pinyin: bool) -> Iterator[str]:
    """Plain files keep their tabs and their blank lines, so that a line's number is its own."""
    from markovtext.corpus.loading import read_texts
    from markovtext.corpus.spelling import read_sentence_pairs

    is_plain, suffix = not (loading.field or loading.input_format), name.lower()
    if not is_pinyin and is_plain and suffix.endswith((*_AS_LINES, ".csv", ".xlsx")):
        yield from read_sentence_pairs(name, loading)
    elif suffix.endswith(_AS_LINES):
        for batch in options.queries(None, (name,), options.as_lines(loading)):
            yield from batch
    else:
        texts = read_texts(name, weight_field=NO_WEIGHTS, **loading.keywords())
        yield from map("".join, texts)


def _is_bare_pinyin(lines: list[str]) -> bool:
    """Most of its lines are letters with no Chinese. One may have its context before a tab."""
    ends = [line.rpartition("\t")[2] for line in _filled(lines)]
    bare = [end for end in ends if _LETTER.search(end) and not CHINESE.search(end)]
    return 2 * len(bare) > len(ends)


def _match(first: list[str], second: list[str]) -> bool:
    """Whether most lines of one could turn into those of the other, by their characters."""
    inputs, answers = _filled(first), _filled(second)
    if len(inputs) != len(answers) or any("\t" in line for line in answers):
        return False
    alike = [
        len(set(text) & set(answer)) >= len(set(CHINESE.findall(text))) / 2
        and (len(text) == len(answer) or bool(_LETTER.search(text)))
        for text, answer in zip(inputs, answers, strict=True)
    ]
    return 2 * sum(alike) > len(alike)


def _filled(lines: list[str]) -> list[str]:
    return list(filter(None, map(str.strip, lines)))
