"""Text to sentences of words, for the n-gram model."""

import unicodedata
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from markovtext import limits
from markovtext.runtime.arrays import Bools, Ints
from markovtext.text import boundaries, checks, script
from markovtext.text.characters import (
    CHINESE,
    TRADITIONAL,
    NormalisedText,
    aligned,
    code_points,
    composed,
    normalise,
    pieces,
    simplified,
    text_of,
)
from markovtext.text.dictionary import Entries, UserDictionary, impose
from markovtext.text.engines import engine
from markovtext.text.hashing import Strings
from markovtext.text.spacing import joined

TOKENIZERS = ("jieba", "jieba-py", "space", "char", "own")

Text = str | Sequence[str]
"""Running text, or the words of one sentence of a tagged corpus."""


class Cut(NamedTuple):
    """A tokenized text."""

    normalised: NormalisedText
    spans: Strings
    opens: Bools  # for each word, and then for one that would come next: does it begin a sentence?
    entries: Sequence[int] = ()  # where the uses of the user dictionary's entries start

    def words(self, which: Ints | slice = slice(None)) -> list[str]:
        """The words, or some of them, as strings."""
        return pieces(self.normalised.text, self.spans.starts[which], self.spans.ends[which])


class Tokenizer:
    """`space` takes lines and words as they are. The others fold width and find sentence ends.
    `own` leaves characters, which a model then joins into its own words."""

    def __init__(
        self, name: str = "jieba", user_dict: Entries = (), simplify: bool = False, solid: str = ""
    ) -> None:
        limits.one_of("tokenizer", name, TOKENIZERS)
        self.name = name
        self.folds = name != "space"
        self.simplifies, self._solid = simplify, solid
        self.dictionary = UserDictionary(user_dict, self.folds, simplify)

    def normalise(self, raw: str) -> NormalisedText:
        """The text in the user's script, with all else as a model sees it."""
        text = normalise(checks.text(raw), self.folds, False, self._solid)
        if unicodedata.is_normalized("NFC", text.text):
            return text
        joined = composed(text.text)
        result = normalise(joined, self.folds, False, self._solid)
        places = result.original(np.arange(len(result.codes) + 1))
        return result._replace(origin=text.original(aligned(joined, text.text)[places]))

    def anonymous(self, raw: str) -> NormalisedText:
        """`normalise`, without what training must forget. Elsewhere each address is one word."""
        text = self.normalise(raw)
        return boundaries.without_addresses(text) if self.folds else text

    def line(self, text: Text) -> str:
        """Words that are cut already, as text: `space` keeps them, the others cut afresh."""
        if isinstance(text, str):
            return text
        return joined(text) if self.folds else " ".join(text)

    def cut(self, raw: str | NormalisedText, has_addresses: bool = True) -> Cut:
        """Find the words and the sentences. An `anonymous` text need not be searched again."""
        text = raw if isinstance(raw, NormalisedText) else self.normalise(raw)
        text = simplified(text) if self.simplifies else text
        if self.name == "space":
            cuts = np.zeros(len(text.codes) + 1, np.int8)
            return Cut(text, *boundaries.words_between(text, cuts))
        if self.name in ("char", "own"):
            level = boundaries.GRAPHEMES if self.name == "char" else boundaries.ATOMS
            cuts = boundaries.finest_cuts(text, level)
        else:
            cuts = engine(self.name).cuts(_for_jieba(text) if self.name == "jieba" else text.text)
            boundaries.keep_whole(text, cuts, boundaries.ALPHABETS)
        for start, end in boundaries.addresses(text) if has_addresses else ():
            impose(text, cuts, start, end)
        boundaries.mark_sentences(text, cuts)
        entries = list(self._apply_dictionary(text, cuts)) if self.dictionary.words else ()
        return Cut(text, *boundaries.words_between(text, cuts), entries)

    def _apply_dictionary(self, text: NormalisedText, cuts: Ints) -> Iterator[int]:
        jieba = engine("jieba-py" if self.name == "jieba-py" else "jieba")

        def usual_words() -> Strings:
            usual = jieba.cuts(text.text) if self.name == "own" else cuts
            return boundaries.words_between(text, usual)[0]

        for start, end, entry in list(self.dictionary.matches(text, usual_words, jieba.is_sure_of)):
            for first, stop in self.dictionary.parts(entry, start, end, jieba.knows):
                impose(text, cuts, first, stop)
                yield first


def _for_jieba(text: NormalisedText) -> str:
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
