"""A back-off model in flat arrays, and the look-ups that everything else is built from.

    P(w | h) = probability[h w]                  if the n-gram h w is in the table
             = backoff[h] · P(w | suffix[h])     otherwise

A state is the node of the longest context that the table has for the words so far.
"""

from typing import NamedTuple

import numpy as np

from markovtext.arrays import Floats, Ints, frozen
from markovtext.kernels import kernel, prefetch
from markovtext.ngram.vocabulary import START

BLOCK = 32
_STRIDE = 64


class Table(NamedTuple):
    """The nodes are those of `counts.Tree`. A context is a node below the highest order."""

    word: Ints  # (nodes,)
    first: Ints  # (contexts + 1,)
    suffix: Ints  # (contexts,) the node without the first word
    backoff: Floats  # (contexts,)
    probability: Floats  # (nodes,)
    peak: Floats  # the highest probability in each BLOCK of nodes, which lets a search skip it


def table_of(word: Ints, first: Ints, suffix: Ints, backoff: Floats, probability: Floats) -> Table:
    """Complete a table."""
    peak = np.maximum.reduceat(probability, np.arange(0, len(probability), BLOCK))
    return frozen(Table(word, first, suffix, backoff, probability, peak))


def walk(table: Table, words: Ints, state: int = 0) -> tuple[Floats, Ints]:
    """Read words one after another: the probability of each, and the state after each."""
    probabilities, states = np.empty(len(words)), np.empty(len(words), np.int32)
    _walk(words, table, state, probabilities, states, np.empty(_STRIDE, np.int32))
    return probabilities, states


def step(table: Table, states: Ints, words: Ints) -> tuple[Floats, Ints]:
    """Read each word in its own state: its probability, and the state after it."""
    probabilities, after = np.empty(len(words)), np.empty(len(words), np.int32)
    _step(words, states, table, probabilities, after)
    return probabilities, after


def chances(table: Table, state: int, words: Ints) -> Floats:
    """The probability of each word in the one state."""
    probabilities = np.empty(len(words))
    _chances(words, state, table, probabilities)
    return probabilities


def likeliest(table: Table, state: int, grades: Ints, least: int, k: int) -> tuple[Ints, Floats]:
    """The k likeliest words of grade `least` or above, best first, and their probabilities."""
    k = min(k, len(grades))
    words, probabilities = np.empty(k, np.int32), np.empty(k)
    found = _likeliest(words, probabilities, table, state, grades, least)
    return words[:found], probabilities[:found]


def find(table: Table, states: Ints, words: Ints) -> Ints:
    """The node of each word after the longest context of its state that has successors, or -1."""
    nodes = np.empty(len(words), np.int32)
    _find(words, states, table, nodes)
    return nodes


def matched(table: Table, state: int) -> int:
    """The longest context of the state that has successors."""
    while state and table.first[state] == table.first[state + 1]:
        state = table.suffix[state]
    return state


def child(word: Ints, first: Ints, context: int, wanted: int) -> int:
    """The node of the context followed by the word, or -1."""
    if context == 0:
        return wanted + 1
    node: int = first[context]
    size = first[context + 1] - node
    if size == 0:
        return -1
    while size > 1:
        half = size >> 1
        node += half * (word[node + half] <= wanted)
        size -= half
    return node if word[node] == wanted else -1


def longest(word: Ints, first: Ints, suffix: Ints, context: int, wanted: int) -> int:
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


def is_overruled(table: Table, state: int, context: int, word: int) -> bool:
    """Whether a context of the state that is longer than `context` has the word as a successor."""
    while state != context:
        if child(table.word, table.first, state, word) >= 0:
            return True
        state = table.suffix[state]
    return False


def rank(words: Ints, best: Floats, table: Table, state: int, grades: Ints, least: int) -> int:
    """Fill `words` and `best` as `likeliest` returns them, and say how many there are."""
    found, floor, weight, context = 0, 0.0, 1.0, state
    while True:
        node, end = table.first[context], table.first[context + 1]
        while node < end:
            if weight * table.peak[node // BLOCK] <= floor:
                node = (node // BLOCK + 1) * BLOCK
                continue
            probability, word = weight * table.probability[node], table.word[node]
            node += 1
            if probability <= floor or grades[word] < least:
                continue
            if is_overruled(table, state, context, word):
                continue
            found = min(found + 1, len(words))
            place = found - 1
            while place and best[place - 1] < probability:
                words[place], best[place] = words[place - 1], best[place - 1]
                place -= 1
            words[place], best[place] = word, probability
            if found == len(words):
                floor = best[found - 1]
        if context == 0:
            return found
        weight *= table.backoff[context]
        context = table.suffix[context]


def _scout(table: Table, words: Ints, nodes: Ints, sizes: Ints) -> None:
    """Load what a walk over the words will touch. The walk would wait for memory at each probe of
    each search, whereas here all the searches take a probe in turn, and their waits overlap."""
    last, contexts = len(words) - 1, len(table.suffix)
    for i in range(last + 1):
        nodes[i] = words[i] + 1
    for _ in range(2):  # bigrams, then trigrams
        widest = 0
        for i in range(last, 0, -1):
            context = nodes[i - 1] if nodes[i - 1] < contexts else 0
            nodes[i] = table.first[context]
            sizes[i] = table.first[context + 1] - nodes[i] if context else 0
            widest = max(widest, sizes[i])
            prefetch(table.word, nodes[i] + (sizes[i] >> 1))
        while widest > 1:
            widest -= widest >> 1
            for i in range(1, last + 1):
                half = sizes[i] >> 1
                if half:
                    nodes[i] += half & ((table.word[nodes[i] + half] - words[i] - 1) >> 40)
                    sizes[i] -= half
                    prefetch(table.word, nodes[i] + (sizes[i] >> 1))
        for i in range(1, last + 1):
            prefetch(table.probability, nodes[i])
            prefetch(table.first, min(nodes[i], contexts))
            prefetch(table.suffix, min(nodes[i], contexts))
            prefetch(table.backoff, min(nodes[i], contexts))


@kernel(cost=6.0)
def _walk(
    words: Ints, table: Table, state: int, probabilities: Floats, states: Ints, scratch: Ints
) -> None:
    for i in range(len(words)):
        if i % _STRIDE == 0 and len(words) > 4 * _STRIDE:
            _scout(table, words[i : i + _STRIDE], states[i:], scratch)
        probabilities[i], state = advance(table, state, words[i])
        states[i] = state


@kernel(cost=6.0)
def _step(words: Ints, states: Ints, table: Table, probabilities: Floats, after: Ints) -> None:
    for i in range(len(words)):
        probabilities[i], after[i] = advance(table, states[i], words[i])


@kernel(cost=4.0)
def _chances(words: Ints, state: int, table: Table, probabilities: Floats) -> None:
    for i in range(len(words)):
        probabilities[i] = back_off(table, state, words[i])[0]


@kernel(cost=3.0)
def _find(words: Ints, states: Ints, table: Table, nodes: Ints) -> None:
    for i in range(len(words)):
        nodes[i] = child(table.word, table.first, matched(table, states[i]), words[i])


@kernel(cost=lambda words, _, table, state, grades, least: len(words) ** 2 + len(grades) / 50)
def _likeliest(
    words: Ints, best: Floats, table: Table, state: int, grades: Ints, least: int
) -> int:
    return rank(words, best, table, state, grades, least)
