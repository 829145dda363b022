"""A syllable as a number: its letters in base 27, aligned to the left.

So all the syllables that begin with some letters are a range of numbers, and an initial or an
unfinished syllable can be looked up as a whole one is.
"""

import re
from functools import lru_cache

LONGEST = 6  # letters
_CONFUSED = [(r"^([zcs])h", r"\1"), (r"^([zcs])(?!h)", r"\1h"), ("^n", "l"), ("^l", "n")]
_CONFUSED_ENDS = [("ng$", "n"), ("(?<=.)n$", "ng")]


@lru_cache(1 << 12)
def number(letters: str) -> int:
    """A syllable's number."""
    return sum((ord(c) - 96) * 27 ** (LONGEST - 1 - i) for i, c in enumerate(letters[:LONGEST]))


@lru_cache(1 << 12)
def letters_of(syllable: int) -> str:
    """The inverse of `number`."""
    digits = (syllable // 27**power % 27 for power in reversed(range(LONGEST)))
    return "".join(chr(96 + digit) for digit in digits if digit)


def beginning_with(letters: str) -> tuple[int, int]:
    """The numbers low:high of the syllables that begin with some letters."""
    return number(letters), number(letters) + 27 ** (LONGEST - len(letters))


def standard(letters: str) -> str:
    """lue as lve, and jv as ju."""
    if letters[:1] in "jqxy":
        return letters.replace("v", "u")
    return letters[0] + "ve" if letters in ("lue", "nue") else letters


def has_vowel(syllable: str) -> bool:
    """Not so for n, ng and hm, whose letters are far more often initials."""
    return not set(syllable).isdisjoint("aeiouv")


def heard_alike(syllable: str) -> dict[str, int]:
    """The letters that many speakers do not tell from a syllable, by z/zh, n/l or -n/-ng; and how
    many of those differences each has."""
    found = {syllable: 0}
    for rules in _CONFUSED, _CONFUSED_ENDS:
        for one, differences in list(found.items()):
            for pattern, replacement in rules:
                found.setdefault(re.sub(pattern, replacement, one), differences + 1)
    return found
