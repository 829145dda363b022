"""The words, pairs and triples of a text's earlier sentences, mixed into the model.

Three caches are stacked on the model, each a Dirichlet update of the one below:

    P_n(w) = (c_n(w) + θ_n · P_{n-1}(w)) / (Σ c_n + θ_n),    P_0 = the model

c_1 counts every recent word, c_2 those that came after the same word as now, and c_3 those that
came after the same two words. A use counts for less the further back it lies.
"""

import numpy as np

from markovtext.arrays import Floats, Ints
from markovtext.kernels import kernel
from markovtext.ngram.vocabulary import START, UNKNOWN, Vocabulary, grades_of, with_markers
from markovtext.text.tokenizer import Cut

HISTORY = 1000  # characters
_HALF_WEIGHT = 100.0  # how many words back a use counts half
_THETA = (1200.0, 4.0, 1.5)


class Memory:
    """The first `size` words of a cut text. Words that the model lacks get ids past its own."""

    def __init__(self, vocabulary: Vocabulary, cut: Cut, ids: Ints, size: int) -> None:
        ids = ids[:size].copy()
        unknown = np.flatnonzero(ids == UNKNOWN)
        words = cut.words(unknown)
        self.novel = sorted(set(words))
        self.index = {word: len(vocabulary) + i for i, word in enumerate(self.novel)}
        ids[unknown] = [self.index[word] for word in words]
        self._stream = with_markers(ids, cut.opens)
        self.ids, self._which = np.unique(self._stream, return_inverse=True)
        known = self.ids[: len(self.ids) - len(self.novel)]
        self.grades = np.append(vocabulary.grades[known], grades_of(self.novel))

    def mixture(self, before: int, last: int) -> tuple[float, Floats]:
        """After two words: the model's share, and the probability added to each of `ids`."""
        added = np.zeros(len(self.ids))
        return _mix(self._stream, self._which, before, last, _THETA, _HALF_WEIGHT, added), added


@kernel(cost=2.0)
def _mix(
    stream: Ints,
    which: Ints,
    before: int,
    last: int,
    theta: tuple[float, float, float],
    half: float,
    added: Floats,
) -> float:
    share = 1.0
    for n in range(2, -1, -1):
        total = theta[n]
        for adding in range(2):
            for i in range(1, len(stream)):
                same = n == 0 or (stream[i - 1] == last and (n == 1 or stream[i - 2] == before))
                if same and stream[i] != START:
                    weight = half / (half + len(stream) - i)
                    if adding:
                        added[which[i]] += share * weight / total
                    else:
                        total += weight
        share *= theta[n] / total
    return share
