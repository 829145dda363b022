"""How a model's words are written after a text: in its script, and with its spacing."""

from collections.abc import Iterable

from markovtext.associate.segmentation import Segmenter
from markovtext.text import characters, script, spacing
from markovtext.text.characters import SIMPLIFIED, TRADITIONAL, NormalisedText


class Style:
    """`seen` is the part of the text that was read, normalised."""

    def __init__(
        self, segmenter: Segmenter, text: str, seen: NormalisedText, traditional: bool = False
    ) -> None:
        self.text, self._segmenter, self._seen = text, segmenter, seen
        self._shown = segmenter.model.vocabulary.shown
        self.keeps_spaces = segmenter.tokenizer.folds  # To `space`, they only part words.
        self.spaced = segmenter.tokenizer.name != "char"
        may_be = segmenter.tokenizer.simplifies and bool(seen.present & TRADITIONAL)
        self.traditional = traditional or (may_be and characters.is_traditional(seen.kinds))
        self.after_latin = bool(text) and self.spaced and spacing.takes_space_after(text)
        self._simplified = script.simplified(seen.text) if self.traditional else ""

    def word(self, word: str) -> str:
        """One word, as it is shown."""
        shown = self._shown(word)
        if not self.traditional:
            return shown
        # Conversion does not come back to every name: 張三豐 → 张三丰 → 張三丰.
        if len(word) > 1 and (at := self._simplified.rfind(word)) >= 0:
            return self._seen.text[at : at + len(word)]
        return self._segmenter.tokenizer.dictionary.as_given.get(word) or script.traditional(shown)

    def recalled(self, text: str) -> str:
        """Remembered text, which stays as it was written unless that is in the other script."""
        if self.traditional:
            is_alike = characters.is_traditional(characters.normalise(text).kinds)
            return text if is_alike else script.traditional(text)
        if self._seen.present & (SIMPLIFIED | TRADITIONAL) == SIMPLIFIED:
            is_other = any(characters.kind_of(one) == TRADITIONAL for one in text)
            return script.simplified(text) if is_other else text
        return text

    def completed(self, word: str, typed: int) -> str:
        """A half-typed word, with its first characters as the user wrote them."""
        return self._seen.text[-typed:] + word[typed:]

    def gap(self, before: str, word: str) -> str:
        """What stands between a text and its next word."""
        return spacing.gap(before, word) if self.spaced and word else ""

    def appended(self, word: str) -> str:
        """What a next word adds to the text."""
        return self.gap(self.text, word) + word if self.after_latin else word

    def joined(self, words: Iterable[str], before: str = "") -> str:
        """What shown words add to a text."""
        added = ""
        for word in words:
            added += self.gap(added or before, word) + word
        return added
