"""The words that a tagger knows: those of its corpus, then those of jieba's dictionary."""

from typing import NamedTuple

import numpy as np

from markovtext.arrays import Floats, Ints, group, lengths
from markovtext.text import engines, script
from markovtext.text.characters import EMOJI, kind_of
from markovtext.text.hashing import Trie, number_words, spans_of

_ENOUGH_LISTED = 200  # with fewer of the corpus's words in the dictionary, it teaches nothing
# Many unseen entries are phrases that the corpus cuts in two, which Good-Turing cannot know.
_LISTED_WEIGHT = 0.06


class Lexicon(NamedTuple):
    """Words are numbered by the trie, and the corpus's words come first."""

    trie: Trie
    main_tag: Ints  # (corpus words,) the commonest tag of each
    listing: Ints  # (words,) in the dictionary: part of speech << 3 | frequency band; or 0
    prior: Floats  # (words,) log P(word)
    emoji: Ints  # (1,) the word that stands in for a new emoji: the commonest one, or "!", or -1


def build_lexicon(words: list[str], counts: Ints, main_tag: Ints, written_in: str) -> Lexicon:
    """From the corpus's distinct words and their counts."""
    known, total = len(words), counts.sum()
    prior = np.log(counts / total)
    stand_ins = [i for i, word in enumerate(words) if kind_of(word[0]) == EMOJI or word == "!"]
    emoji = np.array([max(stand_ins, key=lambda i: (words[i] != "!", counts[i]), default=-1)])
    if written_in != "other" and known >= _ENOUGH_LISTED:
        listed, frequencies, parts = engines.dictionary()
        if written_in == "traditional":
            listed = script.traditional("\n".join(listed)).split("\n")
        trie, numbers, firsts = number_words(spans_of(words + listed))
        numbers = numbers[known:]
        if np.count_nonzero(seen := numbers < known) >= _ENOUGH_LISTED:
            names = {name: i for i, name in enumerate(sorted(set(parts)), 1)}
            part = np.fromiter(map(names.__getitem__, parts), np.int64)
            listing = np.zeros(len(firsts), np.int16)
            # Good-Turing, among words alike in part of speech, length and frequency: the unseen
            # ones together are as likely as those that were seen once.
            octave = np.log2(np.fromiter(map(int, frequencies), np.int64) + 1).astype(np.int64)
            listing[numbers] = part << 3 | (octave // 2).clip(max=7)
            alike = group(part << 10 | lengths(listed).clip(max=5) << 5 | octave // 2).inverse
            once = np.bincount(alike, seen & (counts[numbers.clip(max=known - 1)] == 1))
            expected = (once + 0.1) / (np.bincount(alike, ~seen) + 5) * _LISTED_WEIGHT
            prior = np.append(prior, np.zeros(len(firsts) - known))
            prior[numbers[~seen]] = np.log(expected.clip(max=0.5) / total)[alike[~seen]]
            return Lexicon(trie, main_tag, listing, prior.astype(np.float32), emoji)
    trie = number_words(spans_of(words))[0]
    return Lexicon(trie, main_tag, np.zeros(known, np.int16), prior.astype(np.float32), emoji)
