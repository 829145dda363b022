"""Pinyin as people type it, as a graph of the syllables that it may be.

A syllable is a number: its letters in base 27, aligned to the left. So all the syllables that
begin with some letters are a range of numbers, and an initial or an unfinished syllable is an edge
like any other.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from markovtext.text.pronunciation import TONE_MARKS

_LONGEST = 6
_REMEMBERED, _BYTES_EACH = 1 << 15, 600  # answers of `Syllables.edges`
# In nats, chosen on held-out text.
_INITIAL, _UNFINISHED, _FUZZY, _NO_APOSTROPHE = -2.5, -1.0, -3.0, -1.0
_CONFUSED = [(r"^([zcs])h", r"\1"), (r"^([zcs])(?!h)", r"\1h"), ("^n", "l"), ("^l", "n")]
_CONFUSED_ENDS = [("ng$", "n"), ("(?<=.)n$", "ng")]
_LETTER = r"(?:[uU]:(?<=[nlNL]..)|[A-Za-z][\u0300-\u036f]*)"
_RUN = re.compile(rf"({_LETTER}+)((?:[1-5](?![0-9]))?)((?:['’](?={_LETTER}))?)")
_WIDE = {0xFF21 + i: 0x41 + i for i in range(26)} | {0xFF41 + i: 0x61 + i for i in range(26)}

Edge = tuple[int, int, int, float]  # letters taken; the syllables low:high; a cost


class Run(NamedTuple):
    """Letters with nothing between them; or, with no letters, any other text."""

    typed: str
    end: int  # in the input, with its accents apart
    letters: str = ""
    tones: tuple[tuple[int, int], ...] = ()  # (the place of a letter, the tone of its syllable)


@lru_cache(1 << 12)
def number(letters: str) -> int:
    """A syllable's number."""
    return sum((ord(c) - 96) * 27 ** (_LONGEST - 1 - i) for i, c in enumerate(letters[:_LONGEST]))


def letters_of(syllable: int) -> str:
    """The inverse of `number`."""
    digits = (syllable // 27**power % 27 for power in reversed(range(_LONGEST)))
    return "".join(chr(96 + digit) for digit in digits if digit)


def standard(letters: str) -> str:
    """lue as lve, and jv as ju."""
    if letters[:1] in "jqxy":
        return letters.replace("v", "u")
    return letters[0] + "ve" if letters in ("lue", "nue") else letters


class Syllables:
    """The syllables that a model's words have."""

    nbytes = _REMEMBERED * _BYTES_EACH

    def __init__(self, numbers: Iterable[int]) -> None:
        self._all = set(map(letters_of, numbers))
        self._beginnings = {one[:i] for one in self._all for i in range(1, len(one) + 1)}
        self._met: dict[tuple[str, bool, bool, bool], list[Edge]] = {}

    def edges(self, letters: str, follows: bool, ends_input: bool, fuzzy: bool) -> list[Edge]:
        """The ways to begin on the letters. They may follow others, and be the last."""
        if (found := self._met.get(key := (letters, follows, ends_input, fuzzy))) is None:
            if len(self._met) >= _REMEMBERED:
                self._met = {}
            found = self._met[key] = self._edges(*key)
        return found

    def runs(self, text: str) -> Iterator[Run]:
        """The parts of an input. White space between them only separates."""
        text, done = unicodedata.normalize("NFD", text), 0
        for match in _RUN.finditer(text.translate(_WIDE)):
            yield from _other(text, done, match.start())
            letters, tones = match[1].lower().replace("u:", "v").replace("u\u0308", "v"), []
            if not letters.isascii():
                marked, letters = letters, ""
                for c in marked:
                    tones += [(len(letters) - 1, TONE_MARKS[c])] if c in TONE_MARKS else []
                    letters += c * c.isascii()
            done = match.end()
            if match[2] and any(self._is_whole(letters[-n:]) for n in range(1, _LONGEST + 1)):
                tones.append((len(letters) - 1, int(match[2]) % 5))
            elif match[2]:
                done = match.end(1)
            typed = unicodedata.normalize("NFC", text[match.start() : min(done, match.end(2))])
            yield Run(typed, done, letters, tuple(tones))
        yield from _other(text, done, len(text))

    def _is_whole(self, letters: str) -> bool:
        """Not so for n, ng and hm, which are far more often initials."""
        return standard(letters) in self._all and not set(letters).isdisjoint("aeiouv")

    def _edges(self, letters: str, follows: bool, ends_input: bool, fuzzy: bool) -> list[Edge]:
        found: list[Edge] = []
        joined = _NO_APOSTROPHE * (follows and letters[0] in "aeo")  # xi'an, typed as xian
        has_whole = False
        for size in range(1, min(len(letters), _LONGEST) + 1):
            typed = standard(letters[:size])
            has_whole |= self._is_whole(typed)
            for one, cost in (_variants(typed) if fuzzy else {typed: 0.0}).items():
                if self._is_whole(one) or (one == typed == letters and one in self._all):
                    found.append((size, number(one), number(one) + 1, cost + joined))
        initials = [] if has_whole else [*re.findall("^[zcs]h", letters), letters[0]]
        beginnings = dict.fromkeys(initials, _INITIAL)
        if ends_input and len(letters) < _LONGEST:
            beginnings[standard(letters)] = (
                3 * _UNFINISHED if self._is_whole(letters) else _UNFINISHED
            )
        for one, cost in beginnings.items():
            if one in self._beginnings:
                low = number(one)
                found.append((len(one), low + 1, low + 27 ** (_LONGEST - len(one)), cost + joined))
        return found


def _other(text: str, start: int, end: int) -> Iterator[Run]:
    if between := text[start:end].strip(" \t\u3000"):
        yield Run(unicodedata.normalize("NFC", between), end)


def _variants(letters: str) -> dict[str, float]:
    """The syllables that are heard alike, each with its cost."""
    found = {letters: 0.0}
    for rules in _CONFUSED, _CONFUSED_ENDS:
        for one, cost in list(found.items()):
            for pattern, replacement in rules:
                found.setdefault(re.sub(pattern, replacement, one), cost + _FUZZY)
    return found
