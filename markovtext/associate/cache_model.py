"""A cache model: the words, pairs and triples of a text's earlier sentences, mixed into the model.

Three caches are stacked on the model, each a Dirichlet update of the one below:

    P_n(w) = (c_n(w) + θ_n · P_{n-1}(w)) / (Σ c_n + θ_n),    P_0 = the model

c_1 counts every recent word, c_2 those that came after the same word as now, and c_3 those that
came after the same two words. A use counts for less the further back it lies. In c_1 it is also
weighted by how well the word fits here, √(P_0(w | context) / P_0(w)). A common word says little
about what follows it, so after one θ_2 is larger.

`step` makes of the model and this cache a scorer for the lattice.
"""

import math
from collections.abc import Hashable
from typing import NamedTuple

import numpy as np

from markovtext import lattice
from markovtext.ngram.table import Table, advance, back_off
from markovtext.ngram.vocabulary import END, START, UNKNOWN
from markovtext.runtime.arrays import Float64s, Int32s, Int64s
from markovtext.runtime.kernels import kernel
from markovtext.text.hashing import slot_of
from markovtext.viterbi import IMPOSSIBLE

HISTORY = 1000  # characters

# Chosen on held-out news.
_THETA = (200.0, 4.0, 1.8)
_HALF_WEIGHT = (40.0, 200.0)  # how many words back a use counts half, in c_1 and in the others
_USUAL_FIT = 0.7
_TINY = 1e-30  # an imported model may give <unk> nothing, and 0/0 should be a fit of 1
_USES, _TOTAL, _STRENGTH = range(3)
_NOTHING = 0


class Cache(NamedTuple):
    """A tree of the recent n-grams. A node is 1 + the slot of the key (its parent, its word)."""

    words: Int32s  # the distinct ones. Those that the model lacks have ids past its own
    keys: Int64s
    sums: Float64s  # (nodes, 3): the n-gram's c; and as a context, Σ c and θ
    shorter: Int32s  # (nodes,) of a pair: the node of its second word


class Scorer(NamedTuple):
    """A state is the table's context << 32 | the cache's node for the last two words, or one.
    Only this module knows that."""

    table: Table
    cache: Cache
    floor: float  # the least probability of a word; above 0, any text can be read


EMPTY = Cache(np.empty(0, np.int32), np.zeros(1, np.int64), np.zeros((2, 3)), np.zeros(2, np.int32))


def remember(stream: Int32s, table: Table) -> Cache:
    """The cache of some words, with their sentences' markers."""
    slots = 5 * len(stream) + 1
    words, keys = np.empty(len(stream), np.int32), np.zeros(slots, np.int64)
    cache = Cache(words, keys, np.zeros((slots + 1, 3)), np.zeros(slots + 1, np.int32))
    return Cache(words[: _count(stream, table, cache)], *cache[1:])


def state_in(context: int) -> int:
    """The state with this context of the table, and no word that the cache knows."""
    return context << 32 | _NOTHING


def opening_state(scorer: Scorer, context: int) -> int:
    """The state at the start of a sentence, where the table has this context."""
    return context << 32 | int(scorer.cache.shorter[_NOTHING])


def context_of(state: int) -> int:
    """The table's context in a state."""
    return state >> 32


def variant_of(scorer: Scorer) -> Hashable:
    """For `kernel`: a table has 32 or 64 bits for a probability."""
    return scorer.table.probability.itemsize


def for_model(table: Table, word: int) -> int:
    """The id as the table knows it."""
    return word if word < table.first[1] - 1 else UNKNOWN


def step(scorer: Scorer, state: int, word: int) -> tuple[float, int]:
    """log P(word | state), and the next state. On a lattice, Σ c_1 is not worked out for each
    state, but taken at its usual value."""
    table, cache = scorer.table, scorer.cache
    probability, after = advance(table, context_of(state), for_model(table, word))
    node = _NOTHING
    if len(cache.words):
        if word != START:
            probability = recalled(scorer, state, word, probability, 1.0, usual_total(cache))
        last = _last_word(cache, state)
        node = (_child(cache, last, word) if last and word != START else 0) or _child(
            cache, _NOTHING, word
        )
    probability = max(probability, scorer.floor)
    return math.log(probability) if probability > 0 else IMPOSSIBLE, after << 32 | node


build = lattice.Builder(variant_of, step=step)


def recalled(
    scorer: Scorer, state: int, word: int, given: float, share: float, total: float
) -> float:
    """P_3(word | state). It owns `share` of the table's `given`; `total` is Σ c_1."""
    cache = scorer.cache
    alone = _child(cache, _NOTHING, word)
    uses = cache.sums[alone, _USES] * math.sqrt(max(given, _TINY)) if alone else 0.0
    probability: float = (uses + _THETA[0] * given * share) / (total + _THETA[0])
    last, pair = _last_word(cache, state), state & 0xFFFFFFFF
    for context in (last, pair if pair != last else _NOTHING):
        if context:
            node = _child(cache, context, word) if alone else _NOTHING
            theta = cache.sums[context, _STRENGTH]
            probability = (cache.sums[node, _USES] + theta * probability) / (
                cache.sums[context, _TOTAL] + theta
            )
    return probability


def usual_total(cache: Cache) -> float:
    """Σ c_1 in a usual state."""
    return float(cache.sums[_NOTHING, _TOTAL])


def fitted_total(scorer: Scorer, state: int) -> float:
    """Σ c_1 in a state."""
    table, cache, total = scorer.table, scorer.cache, 0.0
    for word in cache.words:
        given = back_off(table, context_of(state), for_model(table, word))[0]
        total += cache.sums[_child(cache, _NOTHING, word), _USES] * math.sqrt(max(given, _TINY))
    return total


def remembers(cache: Cache, word: int) -> bool:
    """Whether the cache has the word."""
    return len(cache.words) > 0 and _child(cache, _NOTHING, word) != _NOTHING


def recalls_successors(state: int) -> bool:
    """Whether the cache has the state's last word, and so knows of one that followed it."""
    return state & 0xFFFFFFFF != _NOTHING


def _last_word(cache: Cache, state: int) -> int:
    node = state & 0xFFFFFFFF
    return (cache.shorter[node] or node) if node else _NOTHING


def _child(cache: Cache, node: int, word: int) -> int:
    slot = slot_of(cache.keys, (node + 1) << 32 | word)
    return slot + 1 if cache.keys[slot] else _NOTHING


def _add_child(cache: Cache, node: int, word: int) -> int:
    slot = slot_of(cache.keys, (node + 1) << 32 | word)
    cache.keys[slot] = (node + 1) << 32 | word
    return slot + 1


@kernel(cost=12.0)
def _count(stream: Int32s, table: Table, cache: Cache) -> int:
    sums, distinct, last, pair = cache.sums, 0, _NOTHING, _NOTHING
    for i in range(len(stream)):
        word, age = stream[i], len(stream) - i
        alone = _add_child(cache, _NOTHING, word)
        usual = max(
            0.0 + table.probability[1 + for_model(table, END if word == START else word)], _TINY
        )
        sums[alone, _STRENGTH] = _THETA[1] * (1 + 1e6 * usual * (word < table.first[1] - 1)) ** 0.22
        if word == START:
            cache.shorter[_NOTHING], last, pair = alone, alone, _NOTHING
            continue
        if not sums[alone, _USES]:
            cache.words[distinct], distinct = word, distinct + 1
        use = _HALF_WEIGHT[0] / (_HALF_WEIGHT[0] + age)
        sums[alone, _USES] += use / math.sqrt(usual)
        sums[_NOTHING, _TOTAL] += use * _USUAL_FIT
        use, longer = _HALF_WEIGHT[1] / (_HALF_WEIGHT[1] + age), _NOTHING
        for context in (pair, last):
            if context:
                longer = _add_child(cache, context, word)
                sums[longer, _USES] += use
                sums[context, _TOTAL] += use
        if longer:
            sums[longer, _STRENGTH], cache.shorter[longer] = _THETA[2], alone
        last, pair = alone, longer
    return distinct
