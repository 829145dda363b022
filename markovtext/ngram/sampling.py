"""Drawing sentences from a table, exactly, at any temperature.

The weight of a word is P(word | state) ** power. A draw picks one of the state's contexts and one
of its successors, in proportion to back-off × probability, and starts again if a longer context
has that word too. So each word keeps just its own weight, and no draw scans the vocabulary.
"""

from typing import NamedTuple

import numpy as np

from markovtext.arrays import Floats, Ints
from markovtext.kernels import kernel
from markovtext.ngram.table import Table, is_overruled, longest, rank, state_after
from markovtext.ngram.vocabulary import END

_STUCK = -1
_REDRAWS = 30  # of a sentence that is not wanted; then the last one stands
_REJECTIONS = 200  # of a word, before the sentence ends for want of one


class Weights(NamedTuple):
    """Sums of a table's weights, worked out for each context when it is first met."""

    allowed: Ints  # (vocabulary,) 1 for the words that may be drawn
    power: float
    damping: float  # multiplies each back-off; 1 leaves the model as it is
    cumulative: Floats  # (nodes,) over the successors of each context
    sums: Floats  # (contexts, 3): its successors' weight, its back-off's, and 1 once it is known


class Rules(NamedTuple):
    """When a sentence ends, and when it is drawn again."""

    max_words: int
    fussy: bool  # draw again if it loops, is cut off, or may be a copy
    rare: float  # a sentence that is less likely than this does not count as a copy


def weights_of(table: Table, allowed: Ints, power: float, damping: float) -> Weights:
    """Untouched pages take no memory, so this is cheap even for a large model."""
    sums = np.zeros((len(table.suffix), 3))
    return Weights(allowed, power, damping, np.zeros(len(table.word)), sums)


class Sampler:
    """Draws sentences that go on from one state. The same seed gives the same sequence of them."""

    def __init__(
        self, table: Table, weights: Weights, state: int, rules: Rules, top_k: int, seed: int | None
    ) -> None:
        top_k = min(top_k, len(weights.allowed))
        self._fixed = (table, weights, state, rules, np.empty(top_k, np.int32), np.empty(top_k))
        self._max_words = rules.max_words
        self._random = np.random.default_rng(seed)
        self._numbers = np.empty(0)

    def draw(self, n: int) -> tuple[Ints, Ints]:
        """The words of up to n sentences (at least one), end to end, and where each ends."""
        words = np.empty(min(n * 64, 1 << 18) + self._max_words, np.int32)
        ends = np.empty(n, np.int64)
        while True:
            made, used = _sentences(ends, words, self._numbers, *self._fixed)
            if made:
                self._numbers = self._numbers[used:]
                return words[: ends[made - 1]], ends[:made]
            more = max(len(self._numbers), min(n * 256, 1 << 18))
            self._numbers = np.append(self._numbers, self._random.random(more))


@kernel(cost=lambda ends, words, numbers, table, weights, *_: 4000 * len(ends) + len(weights[0]))
def _sentences(
    ends: Ints,
    words: Ints,
    numbers: Floats,
    table: Table,
    weights: Weights,
    start: int,
    rules: Rules,
    top: Ints,
    best: Floats,
) -> tuple[int, int]:
    """Returns how many sentences were finished, and how many random numbers those used."""
    begin = used = 0
    for sentence in range(len(ends)):
        if begin + rules.max_words > len(words):
            return sentence, used
        position = end = used
        for attempt in range(_REDRAWS + 1):
            fussy = rules.fussy and attempt < _REDRAWS
            end, state, chance, seen, wanted = begin, start, 1.0, True, False
            while end - begin < rules.max_words:
                if position + _REJECTIONS > len(numbers):
                    return sentence, used
                node, context, share, position = _draw(
                    table, weights, state, numbers, position, top, best
                )
                chance, seen = chance * share, seen and context == state
                if node == _STUCK or table.word[node] == END:
                    wanted = end > begin and not (seen and chance > rules.rare)
                    break
                words[end] = table.word[node]
                end += 1
                if fussy and _loops(words, begin, end):
                    break
                state = state_after(table, context, node)
            if wanted or not fussy:
                break
        ends[sentence] = begin = end
        used = position
    return len(ends), used


def _loops(words: Ints, begin: int, end: int) -> bool:
    """Whether the last word says again the one or two words just before, or three from anywhere."""
    last = end - 1
    for i in range(begin, last):
        if words[i] == words[last]:
            same = 1
            while same < 3 and i - same >= begin and words[i - same] == words[last - same]:
                same += 1
            if same >= min(last - i, 3):
                return True
    return False


def _draw(
    table: Table, weights: Weights, state: int, numbers: Floats, at: int, top: Ints, best: Floats
) -> tuple[int, int, float, int]:
    """The node drawn, its context, about how likely it was, and the next unused number."""
    if len(top):
        found = rank(top, best, table, state, weights.allowed, 1)
        if not found:
            return _STUCK, state, 1.0, at
        total, highest = 0.0, best[0]
        for i in range(found):
            best[i] = (best[i] / highest) ** weights.power
            total += best[i]
        i, target = 0, numbers[at] * total
        while i < found - 1 and target >= best[i]:
            target -= best[i]
            i += 1
        node = longest(table.word, table.first, table.suffix, state, top[i])
        while not table.first[state] <= node < table.first[state + 1]:
            state = table.suffix[state]
        return node, state, best[i] / total, at + 1

    total = _total(table, weights, state)
    for i in range(at, at + _REJECTIONS if total > 0 else at):
        target, context = numbers[i] * total, state
        while context and target >= weights.sums[context, 0] and weights.sums[context, 1] > 0:
            target = (target - weights.sums[context, 0]) / weights.sums[context, 1]
            context = table.suffix[context]
        node, size = table.first[context], table.first[context + 1] - table.first[context]
        begin = node
        while size > 1:
            half = size >> 1
            node += half * (weights.cumulative[node + half - 1] <= target)
            size -= half
        word = table.word[node]
        if weights.allowed[word] and not is_overruled(table, state, context, word):
            own = weights.cumulative[node] - (weights.cumulative[node - 1] if node > begin else 0.0)
            return node, context, own / total, i + 1
    return _STUCK, state, 1.0, at + _REJECTIONS


def _total(table: Table, weights: Weights, context: int) -> float:
    """The weight of all that a draw in this state can pick."""
    total, carried = 0.0, 1.0
    while True:
        if not weights.sums[context, 2]:
            running = 0.0
            for node in range(table.first[context], table.first[context + 1]):
                if weights.allowed[table.word[node]]:
                    running += (0.0 + table.probability[node]) ** weights.power
                weights.cumulative[node] = running
            weights.sums[context, 0] = running
            weights.sums[context, 1] = (weights.damping * table.backoff[context]) ** weights.power
            weights.sums[context, 2] = 1.0
        total += carried * weights.sums[context, 0]
        if context == 0:
            return float(total)
        carried *= weights.sums[context, 1]
        context = table.suffix[context]
