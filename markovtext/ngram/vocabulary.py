"""Words and their ids. Ids follow the sorted order, so a prefix is a range of them."""

from bisect import bisect_left
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from markovtext.runtime.arrays import Bools, Int8s, Int32s, frozen, lengths
from markovtext.runtime.kernels import kernel
from markovtext.text import characters
from markovtext.text.hashing import Strings, Trie, look_up, number_words, strings_of
from markovtext.text.spacing import CHINESE_PUNCTUATION

# The markers have ids of their own, so the same spellings in a text are ordinary words.
MARKERS = ["<unk>", "<s>", "</s>"]
UNKNOWN, START, END, FIRST_WORD = range(4)

# Word classes. A search offers the words of a given class and above.
NEVER, PUNCTUATION, WORD = range(3)


class Lexicon(NamedTuple):
    """Sorted words as kernels see them. The n-th has the id `base + n`."""

    words: Strings
    trie: Trie
    classes: Int8s
    base: int

    @classmethod
    def of(cls, words: list[str], base: int) -> Lexicon:
        """From distinct words in order."""
        strings = strings_of(words)
        trie, (classes,) = number_words(strings)[0], frozen([word_classes(words)])
        return cls(frozen(strings), frozen(trie), classes, base)


class Vocabulary:
    """The words of a model. `widen` shows folded punctuation in its Chinese form again."""

    def __init__(self, lines: str, trie: Trie, classes: Int8s, widen: bool) -> None:
        self.lines = lines  # a word on each, by id
        self.trie = frozen(trie)  # numbers them from FIRST_WORD
        (self.classes,) = frozen([classes])
        self._shown = CHINESE_PUNCTUATION if widen else {}
        codes = characters.code_points(lines)
        ends = np.append(np.flatnonzero(codes == 10), len(codes))
        starts = np.append(0, ends[:-1] + 1)
        self._starts, self._ends = starts.data, ends.data  # These are quicker to index than arrays.
        words = frozen(Strings(starts[FIRST_WORD:], ends[FIRST_WORD:], codes))
        self.lexicon = Lexicon(words, self.trie, self.classes[FIRST_WORD:], FIRST_WORD)

    @classmethod
    def of(cls, words: list[str], widen: bool) -> Self:
        """From sorted words."""
        _, trie, classes, *_ = Lexicon.of(words, FIRST_WORD)
        classes = np.append(np.full(FIRST_WORD, NEVER, np.int8), classes)
        return cls("\n".join(MARKERS + words), trie, classes, widen)

    def __len__(self) -> int:
        return len(self.classes)

    def __getitem__(self, word: int) -> str:
        return self.lines[self._starts[word] : self._ends[word]]

    @cached_property
    def words(self) -> list[str]:
        """All of them, by id."""
        return self.lines.split("\n")

    def id_of(self, word: str) -> int:
        """UNKNOWN for a word that is not here."""
        at = bisect_left(self, word, FIRST_WORD)
        return at if at < len(self) and self[at] == word else UNKNOWN

    def ids(self, words: Strings) -> Int32s:
        """`id_of` each."""
        return look_up(self.trie, words, FIRST_WORD, UNKNOWN)

    @cached_property
    def by_lower_case(self) -> dict[str, str]:
        """The words that begin in an alphabet, under their lower-case forms."""
        latin = (self[word] for word in range(FIRST_WORD, bisect_left(self, "\u0530", FIRST_WORD)))
        return {word.lower(): word for word in latin if len(word.lower()) == len(word)}

    def shown(self, word: str) -> str:
        """The word as users see it."""
        return self._shown.get(word, word)


def word_classes(words: list[str]) -> Int8s:
    """PUNCTUATION or WORD for each."""
    sizes = lengths(words)
    kinds = characters.normalise("".join(words), fold=False).kinds
    mixed = np.bitwise_or.reduceat(kinds, np.cumsum(sizes) - sizes)
    wordlike = mixed & (characters.WORDLIKE | characters.EMOJI)
    return np.where(wordlike, WORD, PUNCTUATION).astype(np.int8)


def with_markers(ids: Int32s, opens: Bools) -> Int32s:
    """The ids with <s> before each sentence and </s> after it. The first id opens one."""
    stream = np.empty(len(ids) + 2 * np.count_nonzero(opens[: len(ids)]), np.int32)
    _add_markers(ids, opens, stream)
    return stream


@kernel(cost=0.4)
def _add_markers(ids: Int32s, opens: Bools, stream: Int32s) -> None:
    at = 0
    for i in range(len(ids)):
        if opens[i]:
            stream[at], at = START, at + 1
        stream[at], at = ids[i], at + 1
        if i + 1 == len(ids) or opens[i + 1]:
            stream[at], at = END, at + 1
