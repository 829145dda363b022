"""The words, pairs and triples of a text's earlier sentences, mixed into the model.

Three caches are stacked on the model, each a Dirichlet update of the one below:

    P_n(w) = (c_n(w) + θ_n · P_{n-1}(w)) / (Σ c_n + θ_n),    P_0 = the model

c_1 counts every recent word, c_2 those that came after the same word as now, and c_3 those that
came after the same two words. A use counts for less the further back it lies. In c_1 it is also
weighted by how well the word fits here, √(P_0(w | context) / P_0(w)). A common word says little
about what follows it, so after one θ_2 is larger.
"""

import numpy as np

from markovtext.arrays import Floats, Ints, group
from markovtext.kernels import kernel
from markovtext.ngram import table
from markovtext.ngram.estimate import Estimate
from markovtext.ngram.vocabulary import END, START, UNKNOWN, grades_of, with_markers
from markovtext.text.tokenizer import Cut

HISTORY = 1000  # characters

# Chosen on held-out news.
_THETA = (200.0, 4.0, 1.8)
_HALF_WEIGHT = (40.0, 200.0)  # how many words back a use counts half, in c_1 and in the others
_TINY = 1e-30  # an imported model may give <unk> nothing, and 0/0 should be a fit of 1


class Memory:
    """The first `size` words of a cut text. Words that the model lacks get ids past its own."""

    def __init__(self, model: Estimate, cut: Cut, ids: Ints, size: int) -> None:
        ids, vocabulary = ids[:size].copy(), model.vocabulary
        unknown = np.flatnonzero(ids == UNKNOWN)
        words = cut.words(unknown)
        self.novel = sorted(set(words))
        self.index = {word: len(vocabulary) + i for i, word in enumerate(self.novel)}
        ids[unknown] = [self.index[word] for word in words]
        self._stream = with_markers(ids, cut.opens)
        self.ids, self._which, _ = group(self._stream.astype(np.int64))
        known = self.ids[: len(self.ids) - len(self.novel)]
        self.ids = self.ids.astype(np.int32)
        self.grades = np.append(vocabulary.grades[known], grades_of(self.novel))

        self._table = model.table
        self._alone = model.table.probability[1 : 1 + len(vocabulary)]
        self._for_model = np.append(known, [UNKNOWN] * len(self.novel)).astype(np.int32)
        uses = _HALF_WEIGHT[0] / (_HALF_WEIGHT[0] + np.arange(len(self._stream), 0, -1))
        usual = np.sqrt(np.maximum(self._alone[self._for_model], _TINY))
        self._uses = np.bincount(self._which, uses * (self._stream != START)) / usual
        self._mixtures: dict[tuple[int, int, int], tuple[float, Floats]] = {}

    def mixture(self, context: tuple[int, int, int]) -> tuple[float, Floats]:
        """The model's share, and the probability added to each of `ids`, in a state of the table
        that follows two given words."""
        if context not in self._mixtures:
            state, before, last = context
            alone = self._alone[END if last == START else last] if last < len(self._alone) else 0.0
            theta = _THETA[1] * (1 + 1e6 * float(alone)) ** 0.22
            here = table.chances(self._table, state, self._for_model)
            uses = self._uses * np.sqrt(np.maximum(here, _TINY))
            added = np.zeros(len(self.ids))
            share = _add_followers(self._stream, self._which, before, last, theta, added)
            share /= _THETA[0] + float(uses.sum())
            self._mixtures[context] = share * _THETA[0], added + share * uses
        return self._mixtures[context]


@kernel(cost=1.0)
def _add_followers(
    stream: Ints, which: Ints, before: int, last: int, theta: float, added: Floats
) -> float:
    """Add the terms of c_2 and c_3, and return the share that is left for P_1."""
    pairs, triples = theta, _THETA[2]
    for adding in range(2):
        for i in range(1, len(stream)):
            if stream[i - 1] == last:
                use = _HALF_WEIGHT[1] / (_HALF_WEIGHT[1] + len(stream) - i)
                both = last != START and stream[i - 2] == before
                if adding:
                    added[which[i]] += use * (both + _THETA[2] / pairs) / triples
                else:
                    pairs, triples = pairs + use, triples + use * both
    return theta / pairs * _THETA[2] / triples
