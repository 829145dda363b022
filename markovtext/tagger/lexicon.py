"""The words that a tagger knows: its corpus's, then jieba's dictionary's and an n-gram model's.

A listed word may be a phrase by the corpus's conventions. The corpus *disputes* it if it has the
same characters as several words in a row; otherwise it has no opinion, and the lists are trusted.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from markovtext.runtime.arrays import Bools, Float32s, Float64s, Int16s, Int64s, Ints
from markovtext.tagger.estimation.counts import Counts
from markovtext.text import engines, script
from markovtext.text.characters import EMOJI, kind_of
from markovtext.text.hashing import Strings, Trie, number_words, strings_of

ENOUGH_LISTED = 200  # with fewer of the corpus's words in a list, it teaches nothing
FOR_EMOJI, FOR_CLOCK = range(2)


class Lexicon(NamedTuple):
    """Words are numbered by the trie, and the corpus's words come first."""

    trie: Trie
    main_tag: Int16s  # (corpus words,) the commonest tag of each
    listing: Int16s  # (words,) in the dictionary: part of speech << 3 | frequency band; or 0
    distributional: Int64s  # (words,) the tags that its neighbours in an n-gram model suggest; or 0
    prior: Float32s  # (words,) log P(word)
    undisputed: Bools  # (words,)
    stand_ins: Int64s  # the words that a new emoji and a time such as 23:59 are tagged as; or -1


def is_in_corpus(lexicon: Lexicon, number: int) -> bool:
    """Whether the word of this number, which may be -1, is one of the training corpus."""
    return 0 <= number < len(lexicon.main_tag)


class Listed(NamedTuple):
    """jieba's dictionary, or nothing."""

    words: list[str]
    frequency: Int64s
    parts: list[str]

    def of_part(self, part: str) -> list[str]:
        """The words with one part of speech."""
        return [word for word, own in zip(self.words, self.parts, strict=True) if own == part]

    @classmethod
    def beside(cls, words: list[str], written_in: str) -> Listed:
        """For a corpus with these words."""
        if written_in != "other" and len(words) >= ENOUGH_LISTED:
            listed, frequencies, parts = engines.dictionary()
            if written_in == "traditional":
                listed = script.traditional("\n".join(listed)).split("\n")
            if len(set(words).intersection(listed)) >= ENOUGH_LISTED:
                return cls(listed, np.fromiter(map(int, frequencies), np.int64), parts)
        return cls([], np.empty(0, np.int64), [])


class Knowledge(NamedTuple):
    """For each word of an n-gram model: what `unknown.distributional` learns of it."""

    words: list[str]
    frequency: Float32s  # a logarithm
    distributional: Int64s

    def arrays(self) -> dict[str, Any]:
        """As a model file holds them."""
        return self._asdict() | {"words": np.frombuffer("\n".join(self.words).encode(), np.uint8)}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Any]) -> Knowledge:
        """The inverse of `arrays`."""
        words = str(arrays["words"].data, "utf-8").split("\n")
        return cls(words, arrays["frequency"], arrays["distributional"])


class Evidence(NamedTuple):
    """For each word of a lexicon."""

    words: Strings
    uses: Ints  # in the corpus, whole
    heard: Float64s  # the log of its frequency in an n-gram model


def build_lexicon(
    counts: Counts, uses: Ints, main_tag: Int16s, listed: Listed, knowledge: Knowledge | None
) -> tuple[Lexicon, Evidence]:
    """`uses` counts each word of the corpus. `priors.with_priors` finishes the lexicon."""
    known = len(counts.words)
    every = strings_of([*counts.words, *listed.words, *(knowledge.words if knowledge else ())])
    trie, numbers, firsts = number_words(every)
    size, in_list, in_model = len(firsts), *np.split(numbers[known:], [len(listed.words)])
    evidence = Evidence(
        every.chosen(firsts), np.pad(uses, (0, size - known)), np.full(size, -np.inf)
    )

    listing, distributional = np.zeros(size, np.int16), np.zeros(size, np.int64)
    names = {name: i for i, name in enumerate(sorted(set(listed.parts)), 1)}
    part = np.fromiter(map(names.__getitem__, listed.parts), np.int64)
    listing[in_list] = part << 3 | (np.log2(listed.frequency + 1).astype(np.int64) // 2).clip(max=7)
    if knowledge:
        distributional[in_model] = knowledge.distributional
        evidence.heard[in_model] = knowledge.frequency

    stand_ins, prior = _stand_ins(counts.words, uses), np.zeros(size, np.float32)
    return Lexicon(
        trie, main_tag, listing, distributional, prior, np.zeros(size, np.bool_), stand_ins
    ), evidence


def _stand_ins(words: list[str], uses: Ints) -> Int64s:
    marks = [i for i, word in enumerate(words) if kind_of(word[0]) == EMOJI or word == "!"]
    emoji = max(marks, key=lambda i: (words[i] != "!", uses[i]), default=-1)
    return np.array(
        [emoji, next((words.index(one) for one in ("00时", "00時") if one in words), -1)]
    )
