"""A stack of lexicons: the model's words, and above them any others that a text may have.

Each lexicon's ids follow on from those of the one below, so an id says which lexicon it is of.
"""

from collections.abc import Sequence
from typing import NamedTuple

from markovtext.ngram.vocabulary import Lexicon, Vocabulary

Lexicons = tuple[Lexicon, ...]
"""A stack as kernels see it, from the bottom up. They are compiled once for each height."""


class Layer(NamedTuple):
    """Words that the model lacks, ready to go on any stack."""

    words: Sequence[str]
    lexicon: Lexicon

    @classmethod
    def of(cls, words: list[str]) -> Layer:
        """From sorted words. Those that fit what is typed share the probability of <unk>."""
        return cls(words, Lexicon.of(words, 0))


class Stack:
    """The model's vocabulary, with the layers on top of it in order."""

    def __init__(self, vocabulary: Vocabulary, *layers: Layer) -> None:
        self._vocabulary, self._layers, self._known = vocabulary, layers, len(vocabulary)
        self.lexicons: Lexicons = (vocabulary.lexicon,)
        self.size = self._known
        for layer in layers:
            self.lexicons += (layer.lexicon._replace(base=self.size),)
            self.size += len(layer.words)

    def __getitem__(self, word: int) -> str:
        if word < self._known:
            return self._vocabulary[word]
        level = level_of(self.lexicons, word)
        return self._layers[level - 1].words[word - self.lexicons[level].base]


def level_of(lexicons: Lexicons, word: int) -> int:
    """The place in the stack of the lexicon that has this id."""
    level = 0
    while level + 1 < len(lexicons) and word >= lexicons[level + 1].base:
        level += 1
    return level
