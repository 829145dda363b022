"""Text as arrays: a code point and a kind for each character, with width and script folded."""

import codecs
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from markovtext.runtime.arrays import Float64s, Int16s, Int32s, Int64s, Ints, offsets
from markovtext.runtime.kernels import kernel
from markovtext.text import script

# The kinds are bits, so that a set of kinds is a mask.
SPACE = 1 << 0  # and control characters
INVISIBLE = 1 << 1  # zero-width characters and lone surrogates
HAN = 1 << 2  # and the other scripts that are written without spaces
TRADITIONAL = 1 << 3  # Han that simplified text does not use
NUMERAL = 1 << 4  # 一二三…
DIGIT = 1 << 5
LOWER = 1 << 6
UPPER = 1 << 7
MARK = 1 << 8  # belongs to the character before it: accents, variation selectors, skin tones
JOINER = 1 << 9  # U+200C and U+200D
EMOJI = 1 << 10
PUNCTUATION = 1 << 11  # and all other symbols
SIMPLIFIED = 1 << 12  # Han that traditional text does not use
_UNSEEN = 1 << 13

LETTER = LOWER | UPPER
CHINESE = HAN | TRADITIONAL | SIMPLIFIED | NUMERAL
WORDLIKE = CHINESE | LETTER | DIGIT

_NUMERALS = "〇○零一二三四五六七八九十百千万亿两廿卅"
_UNSPACED = ("CJK", "IDEOGRAPHIC", "HIRAGANA", "KATAKANA", "HALFWIDTH", "BOPOMOFO", "THAI")
_NARROW = {0xFF01 + i: 0x21 + i for i in range(94)} | str.maketrans(
    "｡､｢｣･・•‧﹐﹑﹔﹕", "。、「」····,、;:"
)
LINE_ENDS = "\n\r\u2028\u2029"
FIRST_HAN, COMMON_HAN = 0x4E00, 0x5200  # the first of the common Han characters, and how many
_MIDDLE_DOT, _FULL_STOP = ord("·"), ord(".")


class NormalisedText(NamedTuple):
    """Text as a model sees it. All white space is " " or "\\n", and nothing is invisible."""

    text: str
    codes: Int32s
    kinds: Int16s
    present: int  # the kinds that occur
    origin: Ints | None  # where each character, and then the end, lies in the user's text

    def original(self, positions: Ints) -> Ints:
        """Offsets into the user's text. What was dropped goes with the word that it touches."""
        return positions if self.origin is None else self.origin[positions]


def code_points(text: str) -> Int32s:
    """The text as a read-only int32 array."""
    return np.frombuffer(codecs.utf_32_le_encode(text, "surrogatepass")[0], np.int32)


def text_of(codes: Ints) -> str:
    """The inverse of `code_points`."""
    return codecs.utf_32_le_decode(codes.data, "surrogatepass", True)[0]


def pieces(text: str, starts: Ints, ends: Ints) -> list[str]:
    """`text[start:end]` for each start and end."""
    return [text[a:b] for a, b in zip(starts.tolist(), ends.tolist(), strict=True)]


def covering(text: str, at: int, sizes: Iterable[int]) -> Iterator[str]:
    """The strings of these sizes in a text that have the character at a place."""
    for size in sizes:
        for start in range(max(at - size + 1, 0), min(at, len(text) - size) + 1):
            yield text[start : start + size]


def han_counts(texts: Iterable[str]) -> Float64s:
    """How often each of the common Han characters occurs."""
    codes = code_points("".join(texts)) - FIRST_HAN
    counts = np.bincount(codes[(codes >= 0) & (codes < COMMON_HAN)], minlength=COMMON_HAN)
    return counts.astype(np.float64)


def normalise(
    text: str, fold: bool = True, lossless: bool = False, solid: str = ""
) -> NormalisedText:
    """Drop what is invisible, and change other characters one for one, so that offsets hold.

    With `lossless`, invisible characters that no word is there to take stay, as a symbol.
    The characters of `solid` do not count as white space.
    """
    source = code_points(text)
    codes, kinds = np.empty(len(source), np.int32), np.empty(len(source), np.int16)
    while (present := _scan(source, _table(), fold, codes, kinds)) & _UNSEEN:
        _classify(source[kinds == _UNSEEN])
    for code in map(ord, solid):
        codes[source == code], kinds[source == code] = code, PUNCTUATION
    if not present & (INVISIBLE | JOINER):
        return NormalisedText(text_of(codes), codes, kinds, present, None)
    # A joiner means something only inside an emoji or a script such as Persian.
    joins = np.append(False, (kinds[:-1] & (EMOJI | MARK | LETTER) > 0) & (codes[:-1] > 0x5FF))
    kept = (kinds != INVISIBLE) & ((kinds != JOINER) | joins)
    space = np.concatenate([[True], kinds == SPACE, [True]])
    if lossless:
        firm = np.flatnonzero(np.concatenate([[True], kept, [True]]))
        alone = firm[:-1][(np.diff(firm) > 1) & space[firm[:-1]] & space[firm[1:]]]
        codes[alone], kinds[alone], kept[alone] = 0xFFFD, PUNCTUATION, True
    origin = np.flatnonzero(np.append(kept, True))
    before = np.append(0, origin[:-1] + 1)
    codes, kinds = codes[kept], kinds[kept]
    return NormalisedText(
        text_of(codes), codes, kinds, present, np.where(space[before], before, origin)
    )


def is_traditional(kinds: Int16s) -> bool:
    """Whether characters of these kinds give more evidence of that script than of the other."""
    return bool(np.count_nonzero(kinds == TRADITIONAL) > np.count_nonzero(kinds == SIMPLIFIED))


def simplified(text: NormalisedText, variants: bool = False) -> NormalisedText:
    """The text with each traditional line converted. With `variants`, a traditional character in
    any other line is converted too, as 崑 in 崑山的效果显著, and nothing around it."""
    if not text.present & TRADITIONAL:
        return text
    breaks = np.concatenate([[-1], np.flatnonzero(text.codes == 10), [len(text.codes)]])
    codes = text.codes.copy()
    for line in np.unique(breaks.searchsorted(np.flatnonzero(text.kinds == TRADITIONAL))).tolist():
        part = slice(breaks[line - 1] + 1, breaks[line])
        changing = is_traditional(text.kinds[part]) | (variants & (text.kinds[part] == TRADITIONAL))
        np.copyto(codes[part], code_points(script.simplified(text.text[part])), where=changing)
    converted = normalise(text_of(codes), fold=False)
    return converted._replace(origin=text.origin)


def composed(text: str) -> str:
    """The text with each accent and its letter as one character, where Unicode has one (NFC)."""
    return unicodedata.normalize("NFC", text)


def aligned(text: str, other: str) -> Int64s:
    """For each offset of a text, that of another which differs only in what is composed."""

    def when_decomposed(codes: Int32s) -> Int64s:
        sizes = np.bincount(codes)
        for code in np.flatnonzero(sizes).tolist():
            sizes[code] = len(unicodedata.normalize("NFD", chr(code)))
        return offsets(sizes[codes])

    return when_decomposed(code_points(other)).searchsorted(when_decomposed(code_points(text)))


def script_of(kinds: Ints, times: Ints) -> str:
    """ "simplified", "traditional" or "other": that of characters of these kinds and counts."""
    chinese, letters, traditional = (
        times[kinds & kind > 0].sum() for kind in (CHINESE, LETTER, TRADITIONAL)
    )
    if 3 * chinese <= letters:  # a character says as much as three letters
        return "other"
    return "traditional" if traditional > 0.04 * chinese else "simplified"


@lru_cache(1 << 14)
def kind_of(character: str) -> int:
    """The kind of one character."""
    code, category = ord(character), unicodedata.category(character)
    if character.isspace() or category == "Cc":
        return SPACE
    if character in _NUMERALS:
        return NUMERAL
    if character in "\u200c\u200d":
        return JOINER
    if category[0] == "M" or 0x1F3FB <= code <= 0x1F3FF or 0xE0020 <= code <= 0xE007F:
        return MARK
    if category in ("Cf", "Cs"):
        return INVISIBLE
    if 0x1F000 <= code <= 0x1FAFF or 0x2600 <= code <= 0x27BF or 0x2B00 <= code <= 0x2B55:
        return EMOJI
    if category == "Nd":
        return DIGIT
    if category[0] != "L" and not 0x20000 <= code <= 0x3FFFF:
        return PUNCTUATION
    if unicodedata.name(character, "CJK").startswith(_UNSPACED):
        if script.is_traditional(character):
            return TRADITIONAL
        return SIMPLIFIED if script.is_simplified(character) else HAN
    return UPPER if character.isupper() else LOWER


@cache
def _table() -> Ints:
    """For each code point, its kind and its folded form. A row is filled when first met, because
    filling all of them would take a second."""
    return np.zeros((0x110000, 2), np.int32)


def _classify(codes: Ints) -> None:
    table, met = _table(), np.zeros(0x110000, np.bool_)
    met[codes] = True
    for code in np.flatnonzero(met).tolist():
        twin = composed(chr(code))  # Unicode has some characters twice, as U+F90A is 金
        folded = _NARROW.get(code) or (ord(twin) if len(twin) == 1 else code)
        kind = kind_of(chr(folded))
        if kind == SPACE:
            folded = 10 if chr(code) in LINE_ENDS else 32
        table[code, 1] = folded
        table[code, 0] = kind  # last, so that another thread never sees half a row


@kernel(cost=0.5)
def _scan(source: Ints, table: Ints, fold: bool, codes: Ints, kinds: Ints) -> int:
    present = 0
    for i in range(len(source)):
        kind = table[source[i], 0] or _UNSEEN
        kinds[i] = kind
        codes[i] = table[source[i], 1] if fold | (kind == SPACE) else source[i]
        present |= kind
        if kind == DIGIT and fold and i > 1 and codes[i - 1] == _MIDDLE_DOT:
            codes[i - 1] = _FULL_STOP if kinds[i - 2] == DIGIT else _MIDDLE_DOT  # ３·５ is 3.5
    return present
