"""How well pinyin is converted."""

import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from markovtext import limits
from markovtext.associate.memories import REACH
from markovtext.errors import InputError, Progress
from markovtext.spelling.pinyin import Converter
from markovtext.spelling.spellings import Typing
from markovtext.text import pronunciation
from markovtext.text.blocklist import Blocklist

if TYPE_CHECKING:
    from markovtext.associate.history.history import History

_CLAUSE = re.compile("[\u4e00-\u9fff]{2,}")


class PinyinEvaluation(NamedTuple):
    """How well clauses come back from their pinyin."""

    clauses: int
    characters: int
    characters_right: float
    clauses_right: float


def evaluate(
    converter: Converter, lines: Iterable[str], history: "History | None", progress: Progress
) -> PinyinEvaluation:
    """A line is pinyin, a tab and the answer; or Chinese text, whose clauses are typed in turn."""
    clauses = characters = right = whole = 0
    for typed, answer, context in _cases(lines):
        text = converter.convert(
            typed, 1, converter.context(context, history, False), Typing(), Blocklist(())
        )[0].text
        clauses, characters, whole = clauses + 1, characters + len(answer), whole + (text == answer)
        right += sum(a == b for a, b in zip(text, answer, strict=False))
        progress(f"evaluating: {clauses:,} clauses", None)
    if not characters:
        raise InputError("there is no Chinese to evaluate on")
    return PinyinEvaluation(clauses, characters, right / characters, whole / clauses)


def _cases(lines: Iterable[str]) -> Iterator[tuple[str, str, str]]:
    earlier = ""
    for line in lines:
        typed, answer, *_ = *line.split("\t"), ""
        if typed.strip() and _CLAUSE.search(answer + answer) and not _CLAUSE.search(typed):
            yield typed, answer.strip(), ""
            continue
        for clause in _CLAUSE.finditer(line):
            if len(clause[0]) <= limits.PINYIN_CHARACTERS // 7:
                before = earlier + line[max(clause.start() - REACH, 0) : clause.start()]
                yield " ".join(pronunciation.usual_pronunciation(clause[0])), clause[0], before
        earlier = f"{earlier}{line}\n"[-REACH:]
