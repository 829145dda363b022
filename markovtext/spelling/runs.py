"""An input as runs of letters, with their capitals and tones, and the other text between them."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from markovtext.spelling.spellings import Spellings
from markovtext.text import boundaries
from markovtext.text.pronunciation import TONE_MARKS

_LETTER = r"(?:[uU]:(?<=[nlNL]..)|[A-Za-zÀ-ÖØ-öø-ɏḀ-ỿ][\u0300-\u036f]*)"
# A digit that goes on into a longer number is no tone.
_AFTER = r"((?:[0-5](?![0-9%]|[.:][0-9]))?)"
_RUN = re.compile(rf"({_LETTER}+){_AFTER}")
_RUN_OF_PAIRS = re.compile(rf"((?:{_LETTER}(?:{_LETTER}|(?<=[bpmdtnljqxy]);)?)+){_AFTER}")
# An identifier such as user_name, or a path.
_CODE = re.compile(
    r"(?<!\w)(?:[^\W_]++(?:_[^\W_]++)+|[~.]?(?:/[\w.\-]++){2,}|[A-Z]:\\[\w\\.\-]*)", re.ASCII
)
_ENDING = re.compile(r"(?<=[A-Za-z0-9]\.)[A-Za-z]{2,4}\b", re.ASCII)
_UNITS = [
    re.compile(r"[0-9] ?(?P<unit>k[gmbw]|[cdm]m|m[gbls]|[gt]b|[kmg]?hz|px)(?![aeiou])"),
    # These could be pinyin after the digit of a tone, so their number must stand apart.
    re.compile(r"(?<![A-Za-z])[0-9]+ ?(?P<unit>min|mah|[ghklmpsvw])\b", re.ASCII),
]
_NARROW = {0xFF01 + i: 0x21 + i for i in range(94) if chr(0x21 + i).isalnum()}
_ACRONYM = 3  # With more letters than this, and all of them capitals, Caps Lock may be on.
_SPACES = " \t\u3000\xa0"


class Run(NamedTuple):
    """`text[start:end]`: letters with nothing between them; or, with no `letters`, other text."""

    start: int
    end: int
    letters: str = ""  # in lower case, with v for ü and no accents
    places: tuple[int, ...] | range = ()  # where each of them starts in the text
    capitals: frozenset[int] = frozenset()  # which of them are
    tones: tuple[tuple[int, int], ...] = ()  # (a letter, the tone of its syllable)
    digit: str = ""  # one that follows, which may be a tone


def letter_runs(text: str, spellings: Spellings) -> list[Run]:
    """The runs outside addresses, and whatever else is plainly no pinyin."""
    text, found = text.translate(_NARROW), []
    for start, end in _no_pinyin(text, spellings):
        text = text[:start] + "#" * (end - start) + text[end:]
    for match in (_RUN_OF_PAIRS if spellings.has_semicolon else _RUN).finditer(text):
        run, typed = _run(match), match[1]
        if run.letters.isascii():
            capitals = (letter for letter, at in enumerate(run.places) if text[at].isupper())
            found.append(run if typed.islower() else run._replace(capitals=frozenset(capitals)))
    if spellings.is_strict:
        return [run._replace(capitals=frozenset()) for run in found]
    if text.isupper() and sum(len(run.letters) for run in found) > _ACRONYM:
        return [
            run._replace(capitals=frozenset()) if spellings.count(run.letters) else run
            for run in found
        ]
    return found


def with_other_text(text: str, runs: list[Run]) -> Iterator[Run]:
    """The runs, and what lies between them. Spaces and an apostrophe there only separate."""
    done = 0
    for run in [*runs, Run(len(text), len(text))]:
        between = text[done : run.start]
        only_separates = between in ("'", "’") and done and run.letters
        if between.strip(_SPACES) and not only_separates:
            start = run.start - len(between.lstrip(_SPACES))
            yield Run(start, done + len(between.rstrip(_SPACES)))
        if run.letters:
            yield run
        done = run.end


def _no_pinyin(text: str, spellings: Spellings) -> list[tuple[int, int]]:
    """Units and the endings of file names are short, so in double pinyin they spell syllables."""
    if text.isalpha():
        return []
    found = boundaries.web_addresses(text) + [one.span() for one in _CODE.finditer(text)]
    if spellings.is_full:
        found += [one.span("unit") for pattern in _UNITS for one in pattern.finditer(text)]
        found += [
            one.span() for one in _ENDING.finditer(text) if not spellings.count(one[0].lower())
        ]
    return found


def _run(match: re.Match[str]) -> Run:
    """An accent that pinyin lacks stays among the letters, which then are no pinyin."""
    typed, digit, (start, end) = match[1], match[2], match.span(1)
    if typed.isascii() and ":" not in typed:
        return Run(start, end, typed.lower(), range(start, end), digit=digit)
    letters, places, tones = "", list[int](), list[tuple[int, int]]()
    for one in re.finditer(f"{_LETTER}|;", typed):
        parts = re.sub("u[:\u0308]", "v", unicodedata.normalize("NFD", one[0].lower()))
        tones += [(len(places), TONE_MARKS[mark]) for mark in parts if mark in TONE_MARKS]
        letters += "".join(part for part in parts if part not in TONE_MARKS)
        places.append(start + one.start())
    return Run(start, end, letters, tuple(places), tones=tuple(tones), digit=digit)
