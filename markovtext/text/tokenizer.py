"""Text to sentences of words, for the n-gram model."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from markovtext import limits
from markovtext.arrays import Bools, Ints
from markovtext.text import boundaries, script
from markovtext.text.characters import (
    CHINESE,
    MARK,
    TRADITIONAL,
    Plain,
    code_points,
    composed,
    pieces,
    plain,
    text_of,
)
from markovtext.text.dictionary import Entries, UserDictionary, impose
from markovtext.text.engines import engine
from markovtext.text.hashing import Spans
from markovtext.text.spacing import joined

TOKENIZERS = ("jieba", "jieba-py", "space", "char")

Text = str | Sequence[str]
"""Running text, or the words of one sentence of a tagged corpus."""


class Cut(NamedTuple):
    """A tokenized text."""

    plain: Plain
    spans: Spans
    opens: Bools  # for each word, and then for one that would come next: does it begin a sentence?

    def words(self, which: Ints | slice = slice(None)) -> list[str]:
        """The words, or some of them, as strings."""
        return pieces(self.plain.text, self.spans.starts[which], self.spans.ends[which])


class Tokenizer:
    """`space` takes lines and words as they are. The others fold width and find sentence ends."""

    def __init__(
        self, name: str = "jieba", user_dict: Entries = (), simplify: bool = False
    ) -> None:
        limits.one_of("tokenizer", name, TOKENIZERS)
        self.name = name
        self.folds = name != "space"
        self.simplifies = simplify
        self.dictionary = UserDictionary(user_dict, self.folds, simplify)

    def plain(self, text: str) -> Plain:
        """The text as the model sees it. A URL is no word, so it becomes white space."""
        result = plain(text, self.folds, self.simplifies)
        if result.present & MARK and (tidy := composed(result.text)) != result.text:
            result = plain(tidy, self.folds)
        if self.folds and boundaries.has_url(result.text):
            result = plain(boundaries.URL.sub(" ", result.text))
        return result

    def line(self, text: Text) -> str:
        """Words that are cut already, as text: `space` keeps them, the others cut afresh."""
        if isinstance(text, str):
            return text
        return joined(text) if self.folds else " ".join(text)

    def cut(self, raw: str) -> Cut:
        """Find the words and the sentences."""
        text = self.plain(raw)
        if self.name == "space":
            cuts = np.zeros(len(text.codes) + 1, np.int8)
            return Cut(text, *boundaries.words_between(text, cuts))
        if self.name == "char":
            cuts = np.full(len(text.codes) + 1, boundaries.WORD, np.int8)
            boundaries.keep_whole(text, cuts, boundaries.GRAPHEMES)
        else:
            cuts = engine(self.name).cuts(_for_jieba(text) if self.name == "jieba" else text.text)
            boundaries.keep_whole(text, cuts, boundaries.ALPHABETS)
        boundaries.mark_sentences(text, cuts)
        if self.dictionary:
            words, _ = boundaries.words_between(text, cuts)
            for start, end, _ in self.dictionary.matches(text, lambda: words, self._knows):
                impose(text, cuts, start, end)
        return Cut(text, *boundaries.words_between(text, cuts))

    def _knows(self, word: str) -> object:
        return engine(self.name).knows(word)


def _for_jieba(text: Plain) -> str:
    """jieba's dictionary is in simplified script. Characters are changed one by one, so that
    the cut of a sentence does not depend on the text around it."""
    if not text.present & TRADITIONAL:
        return text.text
    codes, traditional = text.codes.copy(), text.kinds == TRADITIONAL
    run = np.cumsum(text.kinds & CHINESE == 0)
    traditional &= np.bincount(run, traditional)[run] > 1  # a lone one is a rare name, as in 三塚
    distinct, which = np.unique(codes[traditional], return_inverse=True)
    twins = script.simplified(" ".join(text_of(distinct)))[::2]
    codes[traditional] = code_points(twins)[which]
    return text_of(codes)
