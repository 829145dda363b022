"""The syllables that one run of letters may be.

A run has two positions for each letter. The even ones lie between letters. An odd one lies between
two syllables whose keys were swapped, as in mintgian.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from markovtext.spelling import slips
from markovtext.spelling.runs import Run
from markovtext.spelling.search import EXACT, INITIAL
from markovtext.spelling.spellings import Spellings
from markovtext.spelling.syllables import LONGEST
from markovtext.spelling.tones import ERHUA

# In nats, chosen on held-out text.
_NO_APOSTROPHE = -1.0  # xi'an, typed as xian
_NO_ERHUA = -3.0  # wanr for 宛如
_INITIAL = -2.0
_AMONG_SYLLABLES = -7.0  # times the share of vowels, which shows how little the typist abbreviates
_CAPITAL_INITIAL = -5.0  # It is more often a letter, as in B超.

# Its positions; its group of `Spellings`; its kind; its tone; and a cost beside the group's.
Edge = tuple[int, int, int, int, int, float]


class Doubt(NamedTuple):
    """How a run may have a slip."""

    starts: Sequence[int]  # the letters where such a syllable may start
    kind: int  # of its edge
    cost: float  # beside that of the slip itself


def edges_of(
    run: Run, spellings: Spellings, is_alone: bool, ends_input: bool, doubt: Doubt
) -> list[Edge]:
    """A run `is_alone` if the input has no other."""
    letters, size = run.letters, 2 * len(run.letters)
    is_syllable = letters in spellings.whole and len(run.tones) < 2
    found = list(_whole(letters, spellings))
    if ends_input and not (is_syllable and run.capitals):
        found += _unfinished(letters, spellings)
    if letters in spellings.alone and letters not in spellings.whole:
        found.append((0, size, spellings.alone[letters], EXACT, 0, 0.0))
    if not is_syllable:
        found += [*_initials(letters, spellings, found), *_erhua(letters, spellings)]
    if not (is_syllable and is_alone):
        found += [*_slipped(letters, spellings, doubt), *_swapped(letters, spellings, doubt)]
    if is_syllable:  # It is one character, though xian by itself may be 西安.
        whole = set(_whole(letters, spellings)) if is_alone and not spellings.is_strict else set()
        found = [edge for edge in found if edge[:2] == (0, size) or edge in whole]
    if run.capitals:
        found = list(_within_capitals(found, run))
    return list(_with_tones(found, run)) if run.tones else found


def _whole(letters: str, spellings: Spellings) -> Iterator[Edge]:
    for at in range(len(letters)):
        for end in range(at + 1, min(at + LONGEST, len(letters)) + 1):
            if (group := spellings.whole.get(letters[at:end])) is not None:
                yield 2 * at, 2 * end, group, EXACT, 0, _joining(letters, at, end, spellings)


def _unfinished(letters: str, spellings: Spellings) -> Iterator[Edge]:
    end = len(letters)
    for at in range(max(end - LONGEST, 0), end):
        if (group := spellings.unfinished.get(letters[at:])) is not None:
            yield 2 * at, 2 * end, group, EXACT, 0, _joining(letters, at, end, spellings)


def _initials(letters: str, spellings: Spellings, others: list[Edge]) -> Iterator[Edge]:
    """A letter is an initial only where no syllable begins."""
    vowels = sum(map(letters.count, "aeiou")) / len(letters) if spellings.is_full else 0.5
    taken = {
        start for start, end, *_ in others if letters[start // 2 : end // 2] in spellings.whole
    }
    for at in range(len(letters)):
        for end in range(at + 1, min(at + 2, len(letters)) + 1) if 2 * at not in taken else ():
            if (group := spellings.initials.get(letters[at:end])) is not None:
                cost = _INITIAL + _AMONG_SYLLABLES * vowels + _joining(letters, at, end, spellings)
                yield 2 * at, 2 * end, group, INITIAL, 0, cost


def _joining(letters: str, at: int, end: int, spellings: Spellings) -> float:
    """The cost of starting a syllable where the one before seems to go on."""
    if not (at and spellings.is_full):
        return 0.0
    if letters[at:end] == "r" and letters[at - 1] in "aeiouvng":
        return _NO_ERHUA
    return _NO_APOSTROPHE if letters[at] in "aeo" else 0.0


def _erhua(letters: str, spellings: Spellings) -> Iterator[Edge]:
    for at, letter in enumerate(letters):
        if letter in spellings.erhua and letters[at + 1 : at + 2] not in tuple("aeiou"):
            yield 2 * at, 2 * at + 2, spellings.erhua[letter], EXACT, ERHUA, 0.0


def _slipped(letters: str, spellings: Spellings, doubt: Doubt) -> Iterator[Edge]:
    for at in doubt.starts:
        for end in range(at + 1, min(at + LONGEST + 1, len(letters)) + 1):
            if (group := spellings.slipped.get(letters[at:end])) is not None:
                yield 2 * at, 2 * end, group, doubt.kind, 0, doubt.cost


def _swapped(letters: str, spellings: Spellings, doubt: Doubt) -> Iterator[Edge]:
    """The last key of a syllable may have been typed after the first of the next."""
    between = set()
    for start in doubt.starts:
        for at in range(start + 1, min(start + LONGEST + 1, len(letters))):
            group = spellings.whole.get(letters[start : at - 1] + letters[at])
            if group is not None and letters[at - 1] != letters[at]:
                between.add(at)
                yield 2 * start, 2 * at - 1, group, doubt.kind, 0, doubt.cost + slips.SWAPPED
    for at in sorted(between):
        for end in range(at + 1, min(at + LONGEST, len(letters)) + 1):
            if (group := spellings.whole.get(letters[at - 1] + letters[at + 1 : end])) is not None:
                yield 2 * at - 1, 2 * end, group, EXACT, 0, 0.0


def _within_capitals(edges: list[Edge], run: Run) -> Iterator[Edge]:
    """A capital may begin a syllable, as in BeiJing. One beside another is a Latin letter."""
    for start, end, group, kind, tone, cost in edges:
        first, stop = start // 2, (end + 1) // 2
        if not run.capitals.isdisjoint(range(first + 1, stop)):
            continue
        if first not in run.capitals:
            yield start, end, group, kind, tone, cost
        elif run.capitals.isdisjoint((first - 1, first + 1)) and first + 1 < len(run.letters):
            yield start, end, group, kind, tone, cost + _CAPITAL_INITIAL * (kind == INITIAL)


def _with_tones(edges: list[Edge], run: Run) -> Iterator[Edge]:
    """A syllable has one tone at most, and an initial has none."""
    tone_at = dict(run.tones)
    for start, end, group, kind, tone, cost in edges:
        tones = [tone_at[at] for at in range(start // 2, end // 2) if at in tone_at]
        if len(tones) < 2 and not (tone and any(tones)) and not (tones and kind == INITIAL):
            yield start, end, group, kind, tone or sum(tones), cost
