"""Words that must not be offered or generated."""

from collections.abc import Iterable

from markovtext.text.characters import DIGIT, LETTER, composed, kind_of, plain


class Blocklist:
    """A Chinese entry is blocked wherever it occurs, even inside a word or across two; a Latin
    entry only as a whole word. Width, case and script make no difference."""

    def __init__(self, words: Iterable[str]) -> None:
        self._words = {_folded(word.strip()) for word in words} - {""}
        self._lengths = sorted({len(word) for word in self._words})
        self._initials = {word[0] for word in self._words}

    def blocks(self, added: str, before: str = "", after: str = "") -> bool:
        """Whether putting `added` between two texts would make an entry."""
        reach = max(self._lengths, default=0) + 1
        before, added, after = _folded(before[-reach:]), _folded(added), _folded(after[:reach])
        return self._found(before + added + after, len(before), len(before) + len(added))

    def blocked_among(self, words: list[str]) -> list[int]:
        """The indices of the words that hold an entry."""
        folded = _folded("\n".join(words)).split("\n")
        return [i for i, word in enumerate(folded) if self._found(word, 0, len(word))]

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
    return plain(composed(text), simplify=True).text.casefold()


def _may_cut(text: str, at: int) -> bool:
    pair = text[max(at - 1, 0) : at + 1]
    return len(pair) < 2 or not all(kind_of(character) & (LETTER | DIGIT) for character in pair)
