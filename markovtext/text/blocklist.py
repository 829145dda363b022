"""Words that must not be offered or generated."""

from collections.abc import Iterable
from functools import lru_cache

from markovtext.text import checks
from markovtext.text.characters import DIGIT, HAN, LETTER, TRADITIONAL, composed, kind_of, normalise
from markovtext.text.script import commonest_variant
from markovtext.text.wordlist import bytes_for


class Blocklist:
    """A Chinese entry is blocked wherever it occurs, even inside a word or across two; a Latin
    entry only as a whole word. Width, case and script make no difference."""

    def __init__(self, words: Iterable[str], besides: Blocklist | None = None) -> None:
        self._besides = besides
        self._words = {_folded(checks.text(word).strip()) for word in words} - {""}
        self._lengths = sorted({len(word) for word in self._words})
        self._initials = {word[0] for word in self._words}
        self.nbytes = bytes_for(self._words)

    def __bool__(self) -> bool:
        return bool(self._words or self._besides)

    def blocks(self, added: str, before: str = "", after: str = "") -> bool:
        """Whether putting `added` between two texts would make an entry."""
        if self._besides and self._besides.blocks(added, before, after):
            return True
        reach = max(self._lengths, default=0) + 1
        before, added, after = _folded(before[-reach:]), _folded(added), _folded(after[:reach])
        return self._found(before + added + after, len(before), len(before) + len(added))

    def _found(self, text: str, begin: int, stop: int) -> bool:
        """Whether an entry overlaps `text[begin:stop]`."""
        return any(
            text[start:end] in self._words and _may_cut(text, start) and _may_cut(text, end)
            for start, character in enumerate(text[:stop])
            if character in self._initials
            for length in self._lengths
            if begin < (end := start + length) <= len(text)
        )


def _folded(text: str) -> str:
    """Character by character, since a word must be found whatever stands around it."""
    return "".join(map(_folded_character, composed(text)))


@lru_cache(1 << 14)
def _folded_character(character: str) -> str:
    seen = normalise(character).text.casefold()
    return commonest_variant(seen) if seen and kind_of(seen[0]) & (HAN | TRADITIONAL) else seen


def _may_cut(text: str, at: int) -> bool:
    pair = text[max(at - 1, 0) : at + 1]
    return len(pair) < 2 or not all(kind_of(character) & (LETTER | DIGIT) for character in pair)
