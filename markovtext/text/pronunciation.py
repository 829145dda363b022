"""How words are read, by pypinyin. A syllable is in lower case, with v for ü and no tone."""

import math
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache, lru_cache

from markovtext.text import script

_UNATTESTED = 1e-5  # the share of a pronunciation that no phrase has, as tí for 是
_ATTESTED = 0.03  # the least of one that some do
# In a word, the share of another pronunciation than pypinyin's is multiplied by one of these. It
# guesses zhǎng for 很长, and even lists hái for 还款.
_BESIDE_GUESSED, _BESIDE_LISTED = 0.3, 0.001
_MOST_WAYS = 4  # for one word
TONE_MARKS = {"\u0304": 1, "\u0301": 2, "\u030c": 3, "\u0300": 4}


@lru_cache(1 << 14)
def split_tone(marked: str) -> tuple[str, int]:
    """lǜ as ("lv", 4). The neutral tone is 0."""
    parts = unicodedata.normalize("NFD", marked).replace("u\u0308", "v")
    return "".join(filter(str.isascii, parts)), max(TONE_MARKS.get(c, 0) for c in parts)


def pronunciations_of(word: str) -> Iterator[tuple[tuple[str, ...], float]]:
    """Each pronunciation of a word, and the log of its share. There is none unless all is Han."""
    shares = list(map(_shares, word))
    if not all(shares):
        return
    if len(word) == 1:
        yield from (((syllable,), math.log(share)) for syllable, share in shares[0].items())
        return
    choices = [{s: share for s, share in one.items() if share >= _ATTESTED} for one in shares]
    if any(len(one) > 1 for one in choices):
        given, doubt = _by_pypinyin(word)
        choices = [
            {s: doubt * share for s, share in one.items()} | dict.fromkeys(syllables, 1.0)
            for one, syllables in zip(choices, given, strict=True)
        ]
    ways: list[tuple[tuple[str, ...], float]] = [((), 0.0)]
    for one in choices:
        longer = [((*way, s), so_far + math.log(p)) for way, so_far in ways for s, p in one.items()]
        ways = sorted(longer, key=lambda way: -way[1])[:_MOST_WAYS]
    yield from ways


def _by_pypinyin(word: str) -> tuple[list[list[str]], float]:
    """The syllables that pypinyin gives each character of a word, and how far to doubt them."""
    from pypinyin import Style, lazy_pinyin
    from pypinyin.constants import PHRASES_DICT

    is_simple = word.encode("gb2312", "ignore").decode("gb2312") == word
    simple = word if is_simple else script.simplified(word)
    listed = PHRASES_DICT.get(simple)
    marked = listed or [[one] for one in lazy_pinyin(simple, Style.TONE)]
    doubt = _BESIDE_LISTED if listed else _BESIDE_GUESSED
    return [[split_tone(one)[0] for one in each] for each in marked], doubt


@lru_cache(1 << 14)
def spellings_in_use(character: str) -> list[str]:
    """How a character is typed in the words that have it, commonest first. lve is also lue."""
    shares = _shares(character) if _listed(character) else {}
    used = [syllable for syllable, share in shares.items() if syllable and share >= _ATTESTED]
    return used + [syllable.replace("ve", "ue") for syllable in used if syllable.endswith("ve")]


def spelling(word: str, code: str) -> list[str] | None:
    """How a code spells a word, if it does: a syllable for each Chinese character, and a
    letter for each letter. U盘 is u, pan."""
    letters = re.sub("[ ']|(?<=[a-z])[1-5]", "", split_tone(code.lower() + " ")[0])
    ways: dict[int, list[str]] = {0: []}  # by how many letters they take
    for character in filter(str.isalnum, word.lower()):
        syllables = [syllable for syllable, _ in _listed(character) if syllable]
        ways = {
            at + len(piece): [*way, piece]
            for at, way in ways.items()
            for piece in (character, *syllables)
            if letters.startswith(piece, at)
        }
    return ways.get(len(letters))


def usual_pronunciation(text: str) -> list[str]:
    """A syllable for each character of Chinese text."""
    from pypinyin import lazy_pinyin

    return list(lazy_pinyin(text))


@lru_cache(1 << 14)
def tones(character: str, syllable: str) -> set[int]:
    """The tones that a character can have with this syllable."""
    return {tone for letters, tone in _listed(character) if letters == syllable}


@cache
def characters() -> list[str]:
    """The characters in everyday use, and one for each syllable that those do not have."""
    from pypinyin.constants import PINYIN_DICT

    listed = list(map(chr, PINYIN_DICT))
    chosen = [c for c in listed if c.encode("gb2312", "ignore")]
    sounds = {syllable for c in chosen for syllable, _ in _listed(c)}
    for c in sorted(listed, key=lambda c: not "一" <= c <= "鿿"):
        if new := {syllable for syllable, _ in _listed(c)} - sounds:
            chosen.append(c)
            sounds |= new
    return chosen


def _listed(character: str) -> list[tuple[str, int]]:
    from pypinyin.constants import PINYIN_DICT

    return [split_tone(one) for one in PINYIN_DICT.get(ord(character), "").split(",") if one]


@lru_cache(1 << 14)
def _shares(character: str) -> dict[str, float]:
    """The commonest pronunciation first, and the others by how many phrases have them."""
    uses, listed = _uses_in_phrases().get(character, Counter()), _listed(character)
    shares = {
        s: max(uses[s] / uses.total(), _ATTESTED) if uses[s] else _UNATTESTED for s, _ in listed
    }
    return shares | {syllable: 1.0 for syllable, _ in listed[:1]}


@cache
def _uses_in_phrases() -> dict[str, Counter[str]]:
    from pypinyin.constants import PHRASES_DICT

    uses: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for phrase, marked in PHRASES_DICT.items():
        for character, (first, *_) in zip(phrase, marked, strict=False):
            uses[character][split_tone(first)[0]] += 1
    return uses
