"""Tones as people type them: which digits are tones, and which characters then fit."""

import re

from markovtext.spelling.runs import Run
from markovtext.spelling.spellings import Spellings
from markovtext.text import pronunciation

# Beside 1 to 4, and 0 for any: a second tone before a third, which may be a third; the r of 花儿.
_SANDHI, ERHUA = 5, 6
_NUMBER = re.compile(r"\d+")
BITS = 3  # for each tone, where those of a word are one number
# In nats, chosen on held-out text.
_WRONG, _BY_SANDHI = -15.0, -2.0
_ALL_TONED = 5.0  # for tones against numbers, if every syllable has a digit
_UNTONED = -7.0  # for each syllable that has no tone, in an input that is written with tones


def interpretations(
    text: str, runs: list[Run], spellings: Spellings
) -> list[tuple[list[Run], float]]:
    """The runs with their digits as tones, as numbers, or both ways; each with its cost.

    They may be tones if half the syllables have one from 1 to 4, or if all have one. Each other
    number in the text counts as two syllables that have none.
    """
    as_numbers = (_with_sandhi(runs), 0.0)
    if not any(run.digit for run in runs) or not spellings.is_full:
        return [as_numbers]
    counts = [_syllable_count(run, spellings) for run in runs]
    digits = [run.digit * bool(count) for run, count in zip(runs, counts, strict=True)]
    with_tones = [_with_tone(run) if one else run for run, one in zip(runs, digits, strict=True)]
    toned = sum(map(bool, digits))
    untoned = sum(counts) - toned + 2 * (len(_NUMBER.findall(text)) - toned)
    if not toned or untoned > sum(digit in ("1", "2", "3", "4") for digit in digits):
        return [as_numbers]
    return [as_numbers, (_with_sandhi(with_tones), _UNTONED * untoned if untoned else _ALL_TONED)]


def cost(word: str, syllables: list[str], tones: int) -> float:
    """Of reading a word with the tones that were typed."""
    total = 0.0
    for character, syllable in zip(word, syllables, strict=True):
        tones, tone = divmod(tones, 1 << BITS)
        if tone == ERHUA:
            total += 0.0 if character in "儿兒" else 2 * _WRONG
        elif tone:
            listed = pronunciation.tones(character, syllable)
            if (2 if tone == _SANDHI else tone) not in listed:
                total += _BY_SANDHI if tone == _SANDHI and 3 in listed else _WRONG
    return total


def _syllable_count(run: Run, spellings: Spellings) -> int:
    """0 if the run is no pinyin. The r of erhua counts only where it stands alone."""
    letters = run.letters
    if len(run.capitals) > 1:
        return 0
    return spellings.count(letters) or spellings.count(letters.removesuffix("r")) or letters == "r"


def _with_tone(run: Run) -> Run:
    """In hair2, the tone is that of hai."""
    letter = len(run.letters) - 1 - run.letters[1:].endswith("r")
    return run._replace(end=run.end + 1, tones=(*run.tones, (letter, int(run.digit) % 5)))


def _with_sandhi(runs: list[Run]) -> list[Run]:
    """Of two third tones, the first is spoken as a second, and so may be typed as one."""
    found, following = [], 0
    for run in reversed(runs):
        tones = []
        for letter, tone in reversed(run.tones):
            following = _SANDHI if tone == 2 and following in (3, _SANDHI) else tone
            tones.append((letter, following))
        found.append(run._replace(tones=tuple(tones)) if tones else run)
    return found[::-1]
