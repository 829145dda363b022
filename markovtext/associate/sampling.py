"""Drawing sentences from a table, exactly, at any temperature.

The weight of a word is P(word | state) ** power. A draw picks one of the state's contexts and one
of its successors, in proportion to back-off × probability, and starts again if a longer context
has that word too. So each word keeps just its own weight, and no draw scans the vocabulary.
"""

from collections.abc import Sequence
from itertools import pairwise
from random import Random
from typing import NamedTuple

import numpy as np

from markovtext.ngram.table import Table, Wanted, back_off, is_overruled, rank, state_after
from markovtext.ngram.vocabulary import END, WORD
from markovtext.runtime.arrays import Float64s, Int8s, Int32s, Int64s, Ints
from markovtext.runtime.kernels import kernel

PLAIN, SILENT, FINAL = 1, 2, 3  # roles: written; drawn but not written; ends the sentence. 0: never
_STUCK = -1
_REDRAWS = 30  # After so many a copy will do, and after as many again, any sentence.
_REJECTIONS = 2000  # of a word, before the sentence ends for want of one
_NUMBERS = 64  # Random numbers are made ahead, so many for each sentence.


class Weights(NamedTuple):
    """Sums of a table's weights, worked out for each context when it is first met."""

    roles: Int8s  # (vocabulary,)
    classes: Int8s
    power: float
    damping: float  # multiplies each back-off; 1 leaves the model as it is
    cumulative: Float64s  # (nodes,) over the successors of each context
    sums: Float64s  # (contexts, 3): its successors' weight, its back-off's, and 1 once it is known


class Rules(NamedTuple):
    """When a sentence ends, and when it is drawn again."""

    max_words: int
    fussy: bool  # draw again if it loops, is cut off, has a mark after no word, or may be a copy
    rare: float  # a sentence that is less likely than this does not count as a copy
    has_prefix: bool
    top_k: int  # or 0 for all words
    top_power: float  # in place of `Weights.power` among the top k, where it cannot underflow


class _Random(NamedTuple):
    numbers: Int64s  # of 64 random bits each
    used: Int64s  # (1,)


class _Top(NamedTuple):
    """Room for the top k; none if all words may be drawn."""

    words: Int64s
    chances: Float64s


def draw(
    table: Table,
    weights: Weights,
    state: int,
    rules: Rules,
    n: int,
    generator: Random,
    refused: Sequence[int] = (),
) -> list[list[int]]:
    """The words of n sentences. None begins with a word that is `refused`."""
    top_k, first_roles = min(rules.top_k, len(weights.roles)), weights.roles
    if refused:
        first_roles = first_roles.copy()
        first_roles[list(refused)] = 0
    top, bits = _Top(np.empty(top_k, np.int64), np.empty(top_k)), b""
    sentences: list[list[int]] = []
    while left := n - len(sentences):
        # A sentence that runs out of numbers is drawn again from the same ones, and some more.
        bits += generator.randbytes(max(8 * _NUMBERS * left, len(bits)))
        random = _Random(np.frombuffer(bits, np.int64), np.zeros(1, np.int64))
        words, bounds = np.empty(len(bits) // 8 + 1, np.int32), np.zeros(left + 1, np.int64)
        made, used = _sentences(
            bounds, words, table, weights, first_roles, state, rules, random, top
        )
        ids, bits = words[: bounds[made]].tolist(), bits[8 * used :]
        sentences += [ids[begin:end] for begin, end in pairwise(bounds[: made + 1].tolist())]
    return sentences


@kernel(
    cost=lambda bounds, words, table, weights, *_: 4000 * len(bounds) + len(weights.roles) / 2,
    variant=lambda _, __, table, *___: table.probability.itemsize,
)
def _sentences(
    bounds: Int64s,
    words: Int32s,
    table: Table,
    weights: Weights,
    first_roles: Int8s,
    start: int,
    rules: Rules,
    random: _Random,
    top: _Top,
) -> tuple[int, int]:
    """Returns how many sentences the random numbers sufficed for, and how many those used."""
    begin = end = used = 0
    for sentence in range(len(bounds) - 1):
        for attempt in range(2 * _REDRAWS + 1):
            fussy = rules.fussy and attempt < 2 * _REDRAWS
            end, state, chance, seen, finished, spoken = begin, start, 1.0, True, False, False
            after_word, drawn = rules.has_prefix, 0
            while drawn < rules.max_words and not finished:
                roles, drawn = first_roles if end == begin else weights.roles, drawn + 1
                if len(top.words):
                    node, context, share = _draw_of_top(
                        table, roles, state, rules.top_power, random, top
                    )
                else:
                    node, context, share = _draw(table, weights, roles, state, random)
                if random.used[0] > len(random.numbers):
                    return sentence, used
                chance, seen = chance * share, seen and context == state
                if node == _STUCK or table.word[node] == END:
                    finished = True
                    break
                word, state = table.word[node], state_after(table, context, node)
                if weights.roles[word] != SILENT:
                    words[end], end, is_word = word, end + 1, weights.classes[word] == WORD
                    if fussy and (not (is_word or after_word) or _loops(words, begin, end)):
                        break
                    spoken, after_word = spoken | is_word, is_word
                    finished = weights.roles[word] == FINAL
            says_something = spoken or (rules.has_prefix and end > begin)
            may_be_a_copy = seen and chance > rules.rare and attempt < _REDRAWS
            if not fussy or (finished and says_something and not may_be_a_copy):
                break
        bounds[sentence + 1] = begin = end
        used = random.used[0]
    return len(bounds) - 1, used


def _uniform(random: _Random) -> float:
    """The next number in [0, 1). The caller looks to see whether they have run out."""
    random.used[0] += 1
    bits = random.numbers[min(random.used[0], len(random.numbers)) - 1]
    return float((bits & 2**53 - 1) / 2**53)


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


def _draw_of_top(
    table: Table, roles: Int8s, state: int, power: float, random: _Random, room: _Top
) -> tuple[int, int, float]:
    """`_draw`, among the likeliest words only."""
    top, best = room
    found = rank(top, best, table, state, Wanted(roles, PLAIN, 0, len(roles), 0))
    if not found:
        return _STUCK, state, 1.0
    total, highest = 0.0, best[0]
    for i in range(found):
        best[i] = (best[i] / highest) ** power
        total += best[i]
    i, target = 0, _uniform(random) * total
    while i < found - 1 and target >= best[i]:
        target -= best[i]
        i += 1
    _, context, node = back_off(table, state, top[i])
    return node, context, best[i] / total


def _draw(
    table: Table, weights: Weights, roles: Int8s, state: int, random: _Random
) -> tuple[int, int, float]:
    """The node drawn, its context, and about how likely it was."""
    total = _total(table, weights, state)
    for _ in range(_REJECTIONS if total > 0 else 0):
        target, context = _uniform(random) * total, state
        while context and target >= weights.sums[context, 0] and weights.sums[context, 1] > 0:
            target = (target - weights.sums[context, 0]) / weights.sums[context, 1]
            context = table.suffix[context]
        node, size = table.first[context], table.first[context + 1] - table.first[context]
        begin = node
        while size > 1:
            half = size >> 1
            node += half * (weights.cumulative[node + half - 1] <= target)
            size -= half
        word = table.word[node] if size else 0
        if roles[word] and not is_overruled(table, state, context, word):
            own = weights.cumulative[node] - (weights.cumulative[node - 1] if node > begin else 0.0)
            return node, context, own / total
    return _STUCK, state, 1.0


def _total(table: Table, weights: Weights, context: int) -> float:
    """The weight of all that a draw in this state can pick."""
    total, carried = 0.0, 1.0
    while True:
        if not weights.sums[context, 2]:
            running = 0.0
            for node in range(table.first[context], table.first[context + 1]):
                if weights.roles[table.word[node]]:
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
