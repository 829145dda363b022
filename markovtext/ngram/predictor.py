"""P(next word | a text): the model's table, with the text's own memory mixed in."""

from typing import NamedTuple

import numpy as np

from markovtext.arrays import Floats, Ints
from markovtext.ngram import table
from markovtext.ngram.estimate import Estimate
from markovtext.ngram.recency import Memory
from markovtext.ngram.vocabulary import FIRST_WORD, START, UNKNOWN, longer_than


class Context(NamedTuple):
    """A place in a sentence."""

    state: int
    before: int  # the ids of the last two words, or -1
    last: int


class Predictor:
    """Ids past the model's vocabulary are words that only the memory knows."""

    def __init__(self, model: Estimate, memory: Memory | None = None) -> None:
        self.model = model
        self.memory = memory
        self._words = model.vocabulary.words
        self._index = model.vocabulary.index
        self._novel = memory.novel if memory else []
        self._novel_index = memory.index if memory else {}

    def id_of(self, word: str) -> int:
        """UNKNOWN for a word that neither the model nor the memory has."""
        return self._index.get(word) or self._novel_index.get(word, UNKNOWN)

    def word_of(self, word: int) -> str:
        """The inverse of `id_of`."""
        size = len(self._words)
        return self._words[word] if word < size else self._novel[word - size]

    def completions(self, prefix: str) -> tuple[list[str], list[int]]:
        """The words that start with `prefix` and go on, and their ids."""
        known = longer_than(prefix, self._words, FIRST_WORD)
        words, ids = self._words[known.start : known.stop], list(known)
        for i in longer_than(prefix, self._novel) if self._novel else ():
            words.append(self._novel[i])
            ids.append(len(self._words) + i)
        return words, ids

    def for_model(self, ids: Ints) -> Ints:
        """The ids as the table knows them."""
        return np.where(ids < len(self._words), ids, UNKNOWN) if self._novel else ids

    def read(self, ids: list[int]) -> tuple[list[Context], list[float]]:
        """From the start of a sentence: the context before each word and after the last, and the
        probability that the table gives each word."""
        stream = [-1, START, *ids]
        words = self.for_model(np.array(stream[1:], np.int32))
        probabilities, states = table.walk(self.model.table, words)
        return list(map(Context, states.tolist(), stream, stream[1:])), probabilities[1:].tolist()

    def chances(self, context: Context, ids: Ints) -> Floats:
        """The probability of each word."""
        result = table.chances(self.model.table, context.state, self.for_model(ids))
        if memory := self.memory:
            share, added = memory.mixture(context)
            at = memory.ids[:-1].searchsorted(ids)
            result *= share * (ids < len(self._words))
            result += added[at] * (memory.ids[at] == ids)
        return result

    def likeliest(self, context: Context, k: int, least: int) -> tuple[Ints, Floats]:
        """The true k likeliest words of grade `least` or above, best first."""
        grades = self.model.vocabulary.grades
        ids, probabilities = table.likeliest(self.model.table, context.state, grades, least, k)
        if memory := self.memory:  # any other word keeps its place behind the model's k best
            forgotten = memory.ids[memory.ids[:-1].searchsorted(ids)] != ids
            ids = np.concatenate([ids[forgotten], memory.ids[memory.grades >= least]])
            probabilities = self.chances(context, ids)
            best = np.flatnonzero(probabilities >= np.sort(probabilities)[-k:][:1].sum())
            best = best[np.argsort(-probabilities[best], kind="stable")[:k]]
            return ids[best], probabilities[best]
        return ids, probabilities
