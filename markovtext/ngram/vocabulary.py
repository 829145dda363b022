"""Words and their ids. Ids follow the sorted order, so a prefix is a range of them."""

from bisect import bisect_left, bisect_right
from functools import cached_property
from typing import Self

import numpy as np

from markovtext.arrays import Ints, frozen, lengths
from markovtext.text import characters
from markovtext.text.hashing import Trie, look_up, number_words, spans_of
from markovtext.text.spacing import CHINESE_PUNCTUATION
from markovtext.text.tokenizer import Cut

# The markers have ids of their own, so the same spellings in a text are ordinary words.
MARKERS = ["<unk>", "<s>", "</s>"]
UNKNOWN, START, END, FIRST_WORD = range(4)

# Grades: a search offers the words of a given grade and above.
NEVER, PUNCTUATION, WORD = range(3)


class Vocabulary:
    """The words of a model."""

    def __init__(self, words: list[str], trie: Trie, grades: Ints, widen: bool) -> None:
        self.words = words  # by id
        self.trie = frozen(trie)  # numbers them from FIRST_WORD
        (self.grades,) = frozen([grades])
        self._shown = CHINESE_PUNCTUATION if widen else {}

    @classmethod
    def of(cls, words: list[str], widen: bool) -> Self:
        """From sorted words. `widen` shows folded punctuation in its Chinese form again."""
        grades = np.append(np.full(FIRST_WORD, NEVER, np.int8), grades_of(words))
        return cls(MARKERS + words, number_words(spans_of(words))[0], grades, widen)

    def __len__(self) -> int:
        return len(self.words)

    @cached_property
    def index(self) -> dict[str, int]:
        """The id of each word."""
        return dict(zip(self.words[FIRST_WORD:], range(FIRST_WORD, len(self)), strict=True))

    def ids(self, cut: Cut) -> Ints:
        """The id of each word of a text."""
        numbers = look_up(self.trie, cut.spans)
        return np.where(numbers < 0, UNKNOWN, numbers + FIRST_WORD)

    def shown(self, word: str) -> str:
        """The word as users see it."""
        return self._shown.get(word, word)

    def known_pieces(self, word: str) -> list[str]:
        """An unknown Chinese word cut again, longest known piece first, from the right."""
        pieces: list[str] = []
        while word and characters.kind_of(word[-1]) & characters.CHINESE:
            tails = (word[i:] for i in range(max(len(word) - 8, 0), len(word)))
            if not (piece := next((tail for tail in tails if tail in self.index), "")):
                break
            pieces.append(piece)
            word = word.removesuffix(piece)
        return [piece for piece in (word, *reversed(pieces)) if piece]


def grades_of(words: list[str]) -> Ints:
    """PUNCTUATION or WORD for each."""
    sizes = lengths(words)
    kinds = characters.plain("".join(words), fold=False).kinds
    mixed = np.bitwise_or.reduceat(kinds, np.cumsum(sizes) - sizes)
    wordlike = mixed & (characters.WORDLIKE | characters.EMOJI)
    return np.where(wordlike, WORD, PUNCTUATION).astype(np.int8)


def longer_than(prefix: str, words: list[str], begin: int = 0) -> range:
    """The indices of the sorted `words[begin:]` that start with `prefix` and go on."""
    low = bisect_right(words, prefix, begin)
    if low == len(words) or not words[low].startswith(prefix):
        return range(0)
    return range(low, bisect_left(words, prefix + "\U0010ffff", low))


def with_markers(ids: Ints, opens: Ints) -> Ints:
    """The ids with <s> before each sentence and </s> after it."""
    firsts = np.flatnonzero(opens[: len(ids)])
    stream = np.full(len(ids) + 2 * len(firsts), END, np.int32)
    starts = firsts + 2 * np.arange(len(firsts))
    is_word = np.ones(len(stream), np.bool_)
    is_word[starts] = is_word[starts - 1] = False
    stream[is_word], stream[starts] = ids, START
    return stream
