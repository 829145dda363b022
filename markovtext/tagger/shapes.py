"""The shape of a word: what kind of characters it has."""

from markovtext.runtime.arrays import Ints
from markovtext.text.characters import CHINESE, DIGIT, LOWER, UPPER, WORDLIKE

# Chinese of two characters is CHINESE_1 + 1, and of more, CHINESE_1 + 2.
SYMBOL, NUMBER, LOWER_CASE, TITLE_CASE, UPPER_CASE, CHINESE_1 = range(6)
SHAPES = 8


def shape_of(kinds: Ints, start: int, end: int) -> int:
    """The shape of the characters start:end. Punctuation and emoji are symbols."""
    mixed = 0
    for i in range(start, end):
        mixed |= kinds[i]
    if not mixed & WORDLIKE:
        return SYMBOL
    if mixed & DIGIT:
        return NUMBER
    if mixed & CHINESE:
        return CHINESE_1 + min(end - start - 1, 2)
    if kinds[start] != UPPER:
        return LOWER_CASE
    return TITLE_CASE if mixed & LOWER else UPPER_CASE
