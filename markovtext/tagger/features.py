"""What the form of a word shows: the features from which unknown words' tags are guessed."""

from markovtext.arrays import Ints
from markovtext.tagger.lexicon import Lexicon
from markovtext.tagger.units import Spelled
from markovtext.text.characters import CHINESE, DIGIT, LETTER, LOWER, NUMERAL, UPPER, WORDLIKE
from markovtext.text.hashing import ROOT, descend

MOST_FEATURES = 48
SHAPES = 8
SYMBOL = 0  # the shape of punctuation and emoji
_MASK = 2**40 - 1


def shape_of(kinds: Ints, start: int, end: int) -> int:
    """A symbol, a number, lower, title or upper case, or Chinese of 1, 2 or more characters."""
    mixed = 0
    for i in range(start, end):
        mixed |= kinds[i]
    if not mixed & WORDLIKE:
        return SYMBOL
    if mixed & DIGIT:
        return 1
    if mixed & CHINESE:
        return 4 + min(end - start, 3)
    if kinds[start] != UPPER:
        return 2
    return 3 if mixed & LOWER else 4


def features(text: Spelled, start: int, end: int, lexicon: Lexicon, keys: Ints) -> int:
    """Write the keys of a word's features, and return how many there are. A key is a value
    shifted over the number of its template."""
    size, shape = end - start, shape_of(text.kinds, start, end)
    alphabetic = 2 <= shape <= 4
    pattern = echo = 0
    for i in range(start, end):
        kind = text.kinds[i]
        if kind & CHINESE:
            kind = NUMERAL if kind == NUMERAL else CHINESE
        elif not kind & (LETTER | DIGIT):
            kind = text.codes[i] + 4096
        if kind != echo:
            pattern, echo = _extended(pattern, kind), kind
    doubled = 0  # AABB and ABAB
    for i in range(start + 1, min(end, start + 4) if shape > 4 else 0):
        again = 2 * (i > start + 1 and text.codes[i] == text.codes[i - 2])
        doubled = doubled * 4 + again + (text.codes[i] == text.codes[i - 1])
    number = _number(text, start, end, lexicon, False)
    listing = lexicon.listing[number] if number >= 0 else 0
    keys[0] = shape << 5 | 1
    keys[1] = pattern << 5 | 2
    keys[2] = ((doubled * 16 + min(size, 9)) * SHAPES + shape) << 5 | 3
    keys[3] = ((listing >> 3) * SHAPES + shape) << 5 | 4
    keys[4] = (listing * 8 + min(size, 5)) << 5 | 18
    count = 5

    head = tail = 0
    for n in range(min(size, 5 if alphabetic else 3)):
        head = _extended(head, _lower(text, start + n))
        tail = _extended(tail, _lower(text, end - 1 - n))
        keys[count], keys[count + 1] = head << 5 | 5, tail << 5 | 6
        count += 2
        if n < 3 if alphabetic else n == 0:
            keys[count] = (tail * SHAPES + shape) << 5 | 7
            keys[count + 1] = (head * SHAPES + shape) << 5 | 8
            count += 2
    for i in range(start, start if alphabetic else min(end, start + 8)):
        keys[count] = text.codes[i] << 5 | 9
        count += 1

    # The tags of the known words inside it, and of the word itself in lower case.
    inner = ends = 0
    for part in range(7):
        first, last = start, end
        if part < 2:
            first, last = start + part, end - 1 + part
        elif part < 4:
            first, last = (start, end - 2) if part == 2 else (end - 2, end)
        elif part < 6:
            first, last = (start, start + 1) if part == 4 else (end - 1, end)
        if start <= first < last <= end and (last - first < size or 3 <= shape <= 4):
            number = _number(text, first, last, lexicon, True)
            tag = lexicon.main_tag[number] + 1 if 0 <= number < len(lexicon.main_tag) else 0
            if part == 6 and number == _number(text, start, end, lexicon, False):
                continue
            ending = _lower(text, end - 1) if alphabetic and part < 4 else 0
            inner = _extended(inner, tag) if part in (2, 3) else inner
            keys[count] = (_extended(ending, tag) * SHAPES + shape) << 5 | 10 + part
            count += 1
            if not alphabetic and part < 6:
                listed = lexicon.listing[number] >> 3 if number >= 0 else 0
                keys[count] = (listed * 8 + min(size, 5)) << 5 | 19 + part
                count += 1
                if part >= 4:
                    ends = _extended(ends, tag)
    keys[count] = (ends * SHAPES + shape) << 5 | 25
    keys[count + 1] = (_extended(ends, listing >> 3) * SHAPES + shape) << 5 | 26
    count += 2
    keys[count] = (inner * SHAPES + shape) << 5 | 17
    return count + 1


def _extended(digest: int, value: int) -> int:
    return (digest * 1_000_003 + value + 1) & _MASK


def _lower(text: Spelled, i: int) -> int:
    """Exact for the basic Latin, Greek and Cyrillic letters, and harmless for the rest."""
    code: int = text.codes[i] + 32 * (text.kinds[i] == UPPER)
    return code


def _number(text: Spelled, start: int, end: int, lexicon: Lexicon, lower: bool) -> int:
    node = ROOT
    for i in range(start, end):
        node = descend(lexicon.trie, node, _lower(text, i) if lower else text.codes[i])
        if node < 0:
            return -1
    number: int = lexicon.trie.numbers[node] - 1 if end > start else -1
    return number
