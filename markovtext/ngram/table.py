"""A back-off model in flat arrays, and the look-ups that everything else is built from.

    P(w | h) = probability[h w]                  if the n-gram h w is in the table
             = backoff[h] · P(w | suffix[h])     otherwise

A state is the node of the longest context that the table has for the words so far.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from markovtext.ngram.vocabulary import START
from markovtext.runtime.arrays import (
    Float64s,
    Floats,
    Int8s,
    Int32s,
    Int64s,
    Ints,
    bisect_left,
    frozen,
    insert_ranked,
)
from markovtext.runtime.kernels import AHEAD, kernel, prefetch

BLOCK = 32
_COMMONEST = 256  # words


class Table(NamedTuple):
    """The nodes are those of `counts.Tree`. A context is a node below the highest order."""

    word: Int32s  # (nodes,)
    first: Int32s  # (contexts + 1,)
    suffix: Int32s  # (contexts,) the node without the first word
    backoff: Floats  # (contexts,)
    probability: Floats  # (nodes,)
    peak: Floats  # the highest probability in each BLOCK of nodes, which lets a search skip it
    commonest: Int32s  # the likeliest words with no context, best first; not kept in the file


class Wanted(NamedTuple):
    """The words that a search may return."""

    classes: Int8s
    lowest_class: int
    low: int  # the ids low:high
    high: int
    shortest: int  # the successors of this context and of later nodes; 0 is any word


def with_peaks(
    word: Int32s, first: Int32s, suffix: Int32s, backoff: Floats, probability: Floats
) -> Table:
    """Complete a table."""
    peak = np.maximum.reduceat(probability, np.arange(0, len(probability), BLOCK))
    return frozen(
        Table(word, first, suffix, backoff, probability, peak, commonest(first, probability))
    )


def commonest(first: Int32s, probability: Floats) -> Int32s:
    """The words that are likelier than all the others, best first."""
    alone = probability[1 : first[1]]
    nth = max(len(alone) - _COMMONEST, 0)
    words = np.flatnonzero(alone > np.partition(alone, nth)[nth]).astype(np.int32)
    return words[np.argsort(-alone[words], kind="stable")]


def parents(first: Int32s, nodes: Ints) -> Int32s:
    """The context of each node."""
    return (first.searchsorted(nodes.astype(np.int32), "right") - 1).astype(np.int32)


def walk(table: Table, words: Int32s) -> tuple[Float64s, Int8s]:
    """P(word | the words before it) for each, and the order of the n-gram that gave it. Each <s>
    is given, not predicted, and forgets what was."""
    probabilities, orders = np.empty(len(words)), np.empty(len(words), np.int8)
    _walk(words, table, probabilities, orders, np.empty(len(words), np.int32))
    return probabilities, orders


def state_after_words(table: Table, state: int, words: Sequence[int]) -> int:
    """The state once some words have been read."""
    return _read(np.array(words, np.int32), table, state)


def step(table: Table, states: Int32s, words: Int32s) -> tuple[Float64s, Int32s]:
    """Read each word in its own state: its probability, and the state after it."""
    probabilities, after = np.empty(len(words)), np.empty(len(words), np.int32)
    _step(words, states, table, probabilities, after)
    return probabilities, after


def likeliest(table: Table, states: Int32s, wanted: Wanted, k: int) -> tuple[Int64s, Float64s]:
    """(states, k) the likeliest words in each state, best first, and their probabilities; or 0."""
    words, probabilities = np.zeros(len(states) * k, np.int64), np.zeros(len(states) * k)
    _likeliest(words, probabilities, table, states, wanted)
    return words.reshape(-1, k), probabilities.reshape(-1, k)


def children(table: Table, contexts: Int32s, word: int) -> Int32s:
    """The node of each context followed by the word, or -1."""
    nodes = np.empty(len(contexts), np.int32)
    _children(contexts, table, word, nodes)
    return nodes


def has_successors(table: Table, state: int) -> bool:
    """Whether the state says anything of the next word."""
    while state and table.first[state] == table.first[state + 1]:
        state = table.suffix[state]
    return state > 0


def child_from(word: Int32s, first: Int32s, context: int, wanted: int) -> int:
    """The first successor of the context that is the word or a later one."""
    if context == 0:
        return int(min(wanted + 1, first[1]))
    return bisect_left(word, first[context], first[context + 1], wanted)


def child(word: Int32s, first: Int32s, context: int, wanted: int) -> int:
    """The node of the context followed by the word, or -1."""
    node = child_from(word, first, context, wanted)
    return node if context == 0 or (node < first[context + 1] and word[node] == wanted) else -1


def longest(word: Int32s, first: Int32s, suffix: Int32s, context: int, wanted: int) -> int:
    """The node of the longest n-gram made of an end of the context and the word."""
    while True:
        node = child(word, first, context, wanted)
        if node >= 0:
            return node
        context = suffix[context]


def back_off(table: Table, context: int, word: int) -> tuple[float, int, int]:
    """P(word | context), and the context and node of the n-gram that it came from."""
    weight = 1.0
    while True:
        node = child(table.word, table.first, context, word)
        if node >= 0:
            return weight * table.probability[node], context, node
        weight *= table.backoff[context]
        context = table.suffix[context]


def state_after(table: Table, context: int, node: int) -> int:
    """The state once the n-gram `node`, a child of `context`, has been read."""
    if node < len(table.suffix):
        return node
    if context == 0:
        return 0
    return longest(table.word, table.first, table.suffix, table.suffix[context], table.word[node])


def advance(table: Table, state: int, word: int) -> tuple[float, int]:
    """P(word | state) and the next state. <s> is given, not predicted, and forgets what was."""
    probability, context, node = back_off(table, 0 if word == START else state, word)
    return 1.0 if word == START else probability, state_after(table, context, node)


def mass(table: Table, context: int, low: int, high: int) -> float:
    """Σ P(word | context) over the ids low:high. Each context corrects its suffix's sum for the
    words that it has itself."""
    total, weight = 0.0, 1.0
    while True:
        begin = child_from(table.word, table.first, context, low)
        for node in range(begin, child_from(table.word, table.first, context, high)):
            total += weight * table.probability[node]
            if context:
                shorter = back_off(table, table.suffix[context], table.word[node])[0]
                total -= weight * table.backoff[context] * shorter
        if context == 0:
            return max(total, 0.0)
        weight *= table.backoff[context]
        context = table.suffix[context]


def is_overruled(table: Table, state: int, context: int, word: int) -> bool:
    """Whether a context of the state that is longer than `context` has the word as a successor."""
    while state != context:
        if child(table.word, table.first, state, word) >= 0:
            return True
        state = table.suffix[state]
    return False


def rank(words: Int64s, best: Float64s, table: Table, state: int, wanted: Wanted) -> int:
    """Fill `words` and `best` with the likeliest words in a state, and say how many there are."""
    found, floor, weight, context = 0, 0.0, 1.0, state
    while context >= wanted.shortest:
        node = child_from(table.word, table.first, context, wanted.low)
        end = child_from(table.word, table.first, context, wanted.high)
        tried = math.inf  # Words that are this likely have been tried already.
        if context == 0 and end - node > _COMMONEST:
            for common in table.commonest:  # The search mostly ends among these.
                tried = table.probability[1 + common]
                if weight * tried <= floor:
                    return found
                if _may_rank(table, state, context, wanted, common):
                    found = insert_ranked(words, best, found, common, weight * tried)
                    floor = best[found - 1] if found == len(words) else 0.0
        for block in range(node // BLOCK, (end + BLOCK - 1) // BLOCK):
            if weight * table.peak[block] <= floor:
                continue
            for at in range(max(node, block * BLOCK), min(end, (block + 1) * BLOCK)):
                probability, word = weight * table.probability[at], table.word[at]
                is_good = probability > floor and table.probability[at] < tried
                if is_good and _may_rank(table, state, context, wanted, word):
                    found = insert_ranked(words, best, found, word, probability)
                    floor = best[found - 1] if found == len(words) else 0.0
        if context == 0:
            break
        weight *= table.backoff[context]
        context = table.suffix[context]
    return found


def _may_rank(table: Table, state: int, context: int, wanted: Wanted, word: int) -> bool:
    fits = wanted.low <= word < wanted.high and wanted.classes[word] >= wanted.lowest_class
    return bool(fits and not is_overruled(table, state, context, word))


@kernel(cost=6.0, variant=lambda _, table, *__: table.probability.itemsize)
def _walk(
    words: Int32s, table: Table, probabilities: Float64s, orders: Int8s, nodes: Int32s
) -> None:
    """The back-off equation, an order at a time. No search then waits for the one before it, and
    that takes a third less time than `advance` for each word.

    nodes[i] is the n-gram of the order in hand that ends at word i, or -1.
    """
    for i in range(len(words)):
        nodes[i], orders[i] = 1 + words[i], 1
        probabilities[i] = 1.0 if words[i] == START else table.probability[nodes[i]]
    order, first_node = 1, 1
    while first_node < len(table.suffix) and len(words):
        order, first_node = order + 1, table.first[first_node]
        for i in range(len(words) - 1, 0, -1):
            _prefetch_successors(table, nodes, i)
            context, nodes[i] = nodes[i - 1], -1
            if context >= 0 and words[i] != START:
                nodes[i] = node = child(table.word, table.first, context, words[i])
                if node >= 0:
                    probabilities[i], orders[i] = table.probability[node], order
                else:
                    probabilities[i] *= table.backoff[context]
        nodes[0] = -1


def _prefetch_successors(table: Table, contexts: Int32s, i: int) -> None:
    if i >= 2 * AHEAD:
        prefetch(table.first, contexts[i - 2 * AHEAD])
        prefetch(table.backoff, contexts[i - 2 * AHEAD])
        near = max(contexts[i - AHEAD], 0)
        prefetch(table.word, table.first[near] + table.first[near + 1] >> 1)


@kernel(cost=6.0)
def _read(words: Int32s, table: Table, state: int) -> int:
    for word in words:
        state = advance(table, state, word)[1]
    return state


@kernel(cost=6.0)
def _step(
    words: Int32s, states: Int32s, table: Table, probabilities: Float64s, after: Int32s
) -> None:
    for i in range(len(words)):
        probabilities[i], after[i] = advance(table, states[i], words[i])


@kernel(cost=3.0)
def _children(contexts: Int32s, table: Table, word: int, nodes: Int32s) -> None:
    for i in range(len(contexts)):
        nodes[i] = child(table.word, table.first, contexts[i], word)


@kernel(
    cost=lambda words, _, __, states, wanted: len(words) ** 2 / 4 + wanted.high * len(states) / 50
)
def _likeliest(words: Int64s, best: Float64s, table: Table, states: Int32s, wanted: Wanted) -> None:
    k = len(words) // len(states)
    for i in range(len(states)):
        rank(words[i * k : (i + 1) * k], best[i * k : (i + 1) * k], table, states[i], wanted)
