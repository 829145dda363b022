"""What the form of a word shows: the features from which unknown words' tags are guessed."""

from markovtext.runtime.arrays import Ints
from markovtext.tagger.atoms import Characters
from markovtext.tagger.lexicon import Lexicon
from markovtext.tagger.shapes import CHINESE_1, LOWER_CASE, SHAPES, TITLE_CASE, UPPER_CASE, shape_of
from markovtext.text.characters import CHINESE, DIGIT, HAN, LETTER, NUMERAL, TRADITIONAL, UPPER
from markovtext.text.hashing import ROOT, descend

MOST_FEATURES = 56
DISTRIBUTIONAL_BITS = 14  # for each tag in `Lexicon.distributional`
_MASK = 2**40 - 1
_ANY_HAN = HAN | TRADITIONAL | NUMERAL

# The templates. Saved weights belong to these numbers, so a new template takes a new one.
_SHAPE, _PATTERN, _DOUBLING, _LISTED_AS, _PREFIX, _SUFFIX = 1, 2, 3, 4, 5, 6
_SHAPED_SUFFIX, _SHAPED_PREFIX, _CHARACTER = 7, 8, 9
_TAG_OF_PART, _LISTING_OF_PART = 10, 19  # one for each part
_TAGS_OF_HALVES, _LISTING, _TAGS_OF_ENDS, _TAGS_OF_ENDS_AND_LISTING = 17, 18, 25, 26
_DISTRIBUTIONAL, _DISTRIBUTIONAL_TAG = 27, 28
_DISTRIBUTIONAL_AND_LISTING, _DISTRIBUTIONAL_OF_PART = 29, 30

_BUT_LAST, _BUT_FIRST, _BUT_LAST_TWO, _LAST_TWO, _FIRST, _LAST, _IN_LOWER_CASE = range(7)  # parts


def features(text: Characters, start: int, end: int, lexicon: Lexicon, keys: Ints) -> int:
    """Write the keys of a word's features, and return how many there are."""
    size, shape = end - start, shape_of(text.kinds, start, end)
    number = _number(text, start, end, lexicon, False)
    listing = lexicon.listing[number] if number >= 0 else 0
    doubling = _doubling(text, start, end) if shape >= CHINESE_1 else 0
    n = _add(keys, 0, _SHAPE, shape)
    n = _add(keys, n, _PATTERN, _pattern(text, start, end))
    n = _add(keys, n, _DOUBLING, (doubling * 16 + min(size, 9)) * SHAPES + shape)
    n = _add(keys, n, _LISTED_AS, (listing >> 3) * SHAPES + shape)
    n = _add(keys, n, _LISTING, listing * 8 + min(size, 5))
    n = _add_affixes(keys, n, text, start, end, shape)
    n = _add_parts(keys, n, text, start, end, shape, lexicon, number)
    if distributional := lexicon.distributional[number] if number >= 0 else 0:
        for rank in range(3):
            guess = distributional >> DISTRIBUTIONAL_BITS * rank & (1 << DISTRIBUTIONAL_BITS) - 1
            n = _add(keys, n, _DISTRIBUTIONAL, guess)
        best = _distributional_tag(lexicon, number)
        n = _add(keys, n, _DISTRIBUTIONAL_TAG, best * SHAPES + shape)
        n = _add(keys, n, _DISTRIBUTIONAL_AND_LISTING, best << 12 | listing >> 3)
    return n


def _add(keys: Ints, n: int, template: int, value: int) -> int:
    keys[n] = value << 5 | template
    return n + 1


def _pattern(text: Characters, start: int, end: int) -> int:
    """The kinds of its characters, with each run as one."""
    pattern = echo = 0
    for i in range(start, end):
        kind = text.kinds[i]
        if kind & CHINESE:
            kind = NUMERAL if kind == NUMERAL else _ANY_HAN
        elif not kind & (LETTER | DIGIT):
            kind = text.codes[i] + 4096
        if kind != echo:
            pattern, echo = _extended(pattern, kind), kind
    return pattern


def _doubling(text: Characters, start: int, end: int) -> int:
    """Tells AABB and ABAB."""
    doubled = 0
    for i in range(start + 1, min(end, start + 4)):
        again = 2 * (i > start + 1 and text.codes[i] == text.codes[i - 2])
        doubled = doubled * 4 + again + (text.codes[i] == text.codes[i - 1])
    return doubled


def _add_affixes(keys: Ints, n: int, text: Characters, start: int, end: int, shape: int) -> int:
    alphabetic, head, tail = LOWER_CASE <= shape <= UPPER_CASE, 0, 0
    for i in range(min(end - start, 5 if alphabetic else 3)):
        head = _extended(head, _lower(text, start + i))
        tail = _extended(tail, _lower(text, end - 1 - i))
        n = _add(keys, _add(keys, n, _PREFIX, head), _SUFFIX, tail)
        if i < 3 if alphabetic else i == 0:
            n = _add(keys, n, _SHAPED_SUFFIX, tail * SHAPES + shape)
            n = _add(keys, n, _SHAPED_PREFIX, head * SHAPES + shape)
    for i in range(start, start if alphabetic else min(end, start + 8)):
        n = _add(keys, n, _CHARACTER, 0 + text.codes[i])
    return n


def _add_parts(
    keys: Ints,
    n: int,
    text: Characters,
    start: int,
    end: int,
    shape: int,
    lexicon: Lexicon,
    whole: int,
) -> int:
    """The tags of the known words inside it, and of the word itself in lower case."""
    alphabetic, size, halves, ends = LOWER_CASE <= shape <= UPPER_CASE, end - start, 0, 0
    for part in range(7):
        first, last = _bounds(part, start, end)
        differs = last - first < size or TITLE_CASE <= shape <= UPPER_CASE
        if not (start <= first < last <= end and differs):
            continue
        number = _number(text, first, last, lexicon, True)
        if part == _IN_LOWER_CASE and number == whole:
            continue
        tag = lexicon.main_tag[number] + 1 if 0 <= number < len(lexicon.main_tag) else 0
        ending = _lower(text, end - 1) if alphabetic and part < _FIRST else 0
        halves = _extended(halves, tag) if part in (_BUT_LAST_TWO, _LAST_TWO) else halves
        n = _add(keys, n, _TAG_OF_PART + part, _extended(ending, tag) * SHAPES + shape)
        if not alphabetic and part != _IN_LOWER_CASE:
            listed = lexicon.listing[number] >> 3 if number >= 0 else 0
            n = _add(keys, n, _LISTING_OF_PART + part, listed * 8 + min(size, 5))
            ends = _extended(ends, tag) if part >= _FIRST else ends
        if not tag and number >= 0 and lexicon.distributional[number]:
            n = _add(
                keys, n, _DISTRIBUTIONAL_OF_PART, _distributional_tag(lexicon, number) * 8 + part
            )
    listed = lexicon.listing[whole] >> 3 if whole >= 0 else 0
    n = _add(keys, n, _TAGS_OF_ENDS, ends * SHAPES + shape)
    n = _add(keys, n, _TAGS_OF_ENDS_AND_LISTING, _extended(ends, listed) * SHAPES + shape)
    return _add(keys, n, _TAGS_OF_HALVES, halves * SHAPES + shape)


def _bounds(part: int, start: int, end: int) -> tuple[int, int]:
    if part in (_BUT_LAST, _BUT_LAST_TWO):
        return start, end - (1 if part == _BUT_LAST else 2)
    if part in (_LAST, _LAST_TWO):
        return end - (1 if part == _LAST else 2), end
    return start + (part == _BUT_FIRST), start + 1 if part == _FIRST else end


def _distributional_tag(lexicon: Lexicon, number: int) -> int:
    tag: int = (lexicon.distributional[number] & (1 << DISTRIBUTIONAL_BITS) - 1) >> 3
    return tag


def _extended(digest: int, value: int) -> int:
    return (digest * 1_000_003 + value + 1) & _MASK


def _lower(text: Characters, i: int) -> int:
    """Exact for the basic Latin, Greek and Cyrillic letters, and harmless for the rest."""
    code: int = text.codes[i] + 32 * (text.kinds[i] == UPPER)
    return code


def _number(text: Characters, start: int, end: int, lexicon: Lexicon, lower: bool) -> int:
    node = ROOT
    for i in range(start, end):
        node = descend(lexicon.trie, node, _lower(text, i) if lower else text.codes[i])
        if node < 0:
            return -1
    number: int = lexicon.trie.numbers[node] - 1 if end > start else -1
    return number
