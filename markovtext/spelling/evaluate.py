"""How well pinyin is converted, and wrong characters are mended."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from markovtext import limits
from markovtext.associate.memories import REACH
from markovtext.errors import InputError, Progress
from markovtext.spelling.schemes import keys_of
from markovtext.text import checks, pronunciation

CHINESE = re.compile("[\u4e00-\u9fff]")
_CLAUSE = re.compile("[\u4e00-\u9fff]{2,}")
_SPACE_BY_CHINESE = re.compile(r"\s+(?=[^\x00-\x7f])|(?<=[^\x00-\x7f])\s+")


class PinyinEvaluation(NamedTuple):
    """How well clauses come back from their pinyin."""

    clauses: int
    characters: int
    characters_right: float
    clauses_right: float


class CorrectionEvaluation(NamedTuple):
    """A faulty sentence counts if it comes out exactly right. A share of nothing is None."""

    faulty: int
    sound: int
    recall: float | None  # the share of the faulty ones that were mended
    false_alarms: float | None  # the share of the sound ones that were changed
    precision: float | None  # mended / (mended + false alarms)
    f1: float | None


class Mistake(NamedTuple):
    """A line that did not come out right."""

    line: int
    text: str
    found: str
    answer: str


class _Case(NamedTuple):
    line: int
    text: str
    answer: str
    context: str = ""


def of_pinyin(
    convert: Callable[[str, str], str],
    lines: Iterable[str],
    answers: Iterable[str] | None,
    scheme: str,
    on_error: Callable[[Mistake], object],
    progress: Progress,
) -> PinyinEvaluation:
    """`convert` takes pinyin and its context."""
    clauses = characters = right = whole = 0
    for case in _typed(lines, scheme) if answers is None else _paired(lines, answers):
        context, _, typed = case.text.rpartition("\t")
        found = convert(typed, case.context + context)
        ours, answer = (_SPACE_BY_CHINESE.sub("", one) for one in (found, case.answer))
        clauses, characters, whole = clauses + 1, characters + len(answer), whole + (ours == answer)
        right += sum(a == b for a, b in zip(ours, answer, strict=False))
        if ours != answer:
            on_error(Mistake(case.line, typed, found, case.answer))
        progress(f"evaluating: {clauses:,} clauses", None)
    if not characters:
        raise InputError("there is no Chinese to evaluate on: pinyin needs its answers")
    return PinyinEvaluation(clauses, characters, right / characters, whole / clauses)


def of_correction(
    correct: Callable[[str], str],
    lines: Iterable[str],
    answers: Iterable[str] | None,
    on_error: Callable[[Mistake], object],
    progress: Progress,
) -> CorrectionEvaluation:
    """`correct` gives a text with its corrections."""
    faulty = sound = mended = alarms = 0
    for case in _corrected(lines) if answers is None else _paired(lines, answers):
        found, is_sound = correct(case.text), case.text == case.answer
        faulty, mended = faulty + (not is_sound), mended + (found == case.answer != case.text)
        sound, alarms = sound + is_sound, alarms + (is_sound and found != case.text)
        if found != case.answer:
            on_error(Mistake(case.line, case.text, found, case.answer))
        progress(f"evaluating: {faulty + sound:,} sentences", None)
    if not faulty + sound:
        raise InputError("there is no text to evaluate on")
    return CorrectionEvaluation(
        faulty,
        sound,
        recall=mended / faulty if faulty else None,
        false_alarms=alarms / sound if sound else None,
        precision=mended / (mended + alarms) if faulty and mended + alarms else None,
        f1=2 * mended / (faulty + mended + alarms) if faulty else None,
    )


def _paired(lines: Iterable[str], answers: Iterable[str]) -> list[_Case]:
    """Line against line. Blank lines count for nothing, wherever they are."""
    texts = [
        (number, line.strip())
        for number, line in enumerate(checks.each(checks.text, lines), 1)
        if line.strip()
    ]
    given = [answer.strip() for answer in checks.each(checks.text, answers) if answer.strip()]
    if len(texts) != len(given):
        raise InputError(
            f"there are {len(texts):,} lines of input and {len(given):,} of answers: "
            "each line needs its answer"
        )
    return [_Case(*text, answer) for text, answer in zip(texts, given, strict=True)]


def _typed(lines: Iterable[str], scheme: str) -> Iterator[_Case]:
    earlier = ""
    for number, line in enumerate(checks.each(checks.text, lines), 1):
        typed, answer, *_ = *line.split("\t"), ""
        if typed.strip() and CHINESE.search(answer) and not _CLAUSE.search(typed):
            yield _Case(number, typed, answer.strip())
            continue
        for clause in _CLAUSE.finditer(line):
            if len(clause[0]) <= limits.PINYIN_CHARACTERS // 7:
                before = earlier + line[max(clause.start() - REACH, 0) : clause.start()]
                spoken = pronunciation.usual_pronunciation(clause[0])
                keys = ([*keys_of(syllable, scheme), syllable][0] for syllable in spoken)
                yield _Case(number, " ".join(keys), clause[0], before)
        earlier = f"{earlier}{line}\n"[-REACH:]


def _corrected(lines: Iterable[str]) -> Iterator[_Case]:
    for number, line in enumerate(checks.each(checks.text, lines), 1):
        cells = [cell.strip() for cell in line.strip().split("\t")]
        if len(cells) == 3 and cells[0].isdigit():  # as the public sets have a label or an id
            del cells[0]
        if len(cells) > 2:
            raise InputError(f"line {number} has more than a sentence, a tab and its correction")
        if cells[0]:
            yield _Case(number, cells[0], cells[-1])
