"""The words that a text might be cut into.

Proposed are the lexicon's words, jieba's words, and any run of Chinese characters and numbers that
might be a new word. A first Viterbi pass, with no tags, then drops those that have no chance.
"""

from typing import NamedTuple

import numpy as np

from markovtext import viterbi
from markovtext.arrays import Floats, Ints
from markovtext.kernels import kernel
from markovtext.tagger.lexicon import Lexicon
from markovtext.tagger.spelling import LENGTHS, Spelling, goes_on, symbol_of, unit_cost
from markovtext.tagger.units import Spelled, Units, spans
from markovtext.text.characters import CHINESE, DIGIT
from markovtext.text.hashing import AHEAD, ROOT, descend, expect_word, look_up

_LONGEST = 16  # units
_WIDEST = 3  # words that begin at one unit
# In nats, chosen on held-out news.
_MARGIN = 10.0  # how far behind the best cut a word may be and still be tagged
_NEW_MARGIN = 6.0  # the same for a word that the corpus lacks, which has less to gain from context
_HOPELESS = 42.0  # a spelling that costs this much is not made longer
_NEW_COST = 4.0  # of a new word, beyond its spelling
_JIEBA_BONUS = 0.5  # for one that jieba finds too
_DOT = ord("·")


class Words(NamedTuple):
    """Words over units, in the order of their first units."""

    first: Ints
    stop: Ints  # the unit after the last
    number: Ints  # in the lexicon, or -1
    prior: Floats  # log P(word)
    shortfall: Floats  # of the best cut that has the word, behind the best of all


def each_unit(text: Spelled, units: Units, lexicon: Lexicon) -> Words:
    """The units themselves. Every path has them all, so their priors do not matter."""
    first = np.arange(len(units.starts), dtype=np.int32)
    number = look_up(lexicon.trie, spans(units, text.codes))
    return Words(
        first, first + 1, number, np.full(len(first), -15, np.float32), np.zeros(len(first))
    )


def propose(
    text: Spelled, units: Units, hints: Ints, lexicon: Lexicon, spelling: Spelling
) -> Words:
    """The words that are worth tagging. `hints` is jieba's cut."""
    size = len(units.starts)
    # Words are found by where they begin and arcs are grouped by where they end, so this graph
    # runs backwards: node n is the place n units before the end.
    room = size * _LONGEST
    graph = viterbi.Graph(
        np.zeros(size + 2, np.int64), np.empty(room, np.int32), np.empty(room, np.float32)
    )
    numbers = np.empty(room, np.int32)
    arcs = _propose(np.empty(size), text, units, hints, lexicon, spelling, graph, numbers)
    graph = viterbi.Graph(graph.first, graph.source[:arcs], graph.weight[:arcs])
    first, kept = np.empty(size * _WIDEST, np.int32), np.empty(size * _WIDEST, np.int64)
    shortfalls = viterbi.shortfalls(graph)
    count = _keep_best(graph.first, shortfalls, numbers, len(lexicon.main_tag), first, kept)
    kept = kept[:count]
    return Words(
        first[:count],
        size - graph.source[kept],
        numbers[kept],
        graph.weight[kept],
        shortfalls[kept],
    )


@kernel(cost=30.0)
def _propose(
    onward: Floats,
    text: Spelled,
    units: Units,
    hints: Ints,
    lexicon: Lexicon,
    spelling: Spelling,
    graph: viterbi.Graph,
    numbers: Ints,
) -> int:
    """onward[u]: the log probability that a new word goes on from unit u to the next."""
    size, arcs = len(onward), 0
    for first in range(size - 1, -1, -1):
        later = units.starts[max(first - AHEAD, 0)]
        expect_word(lexicon.trie, text.codes, later, len(text.codes))
        symbol = symbol_of(text, units.starts[first])
        if units.joins[first]:
            onward[first] = goes_on(spelling, symbol, symbol_of(text, units.starts[first + 1]))
        node, spelt = ROOT, spelling.begins[symbol] - _NEW_COST
        # The word grows while it is a path of the trie, may be a new word, or is inside jieba's.
        may_be_new, jieba, hopeless = True, hints[units.starts[first]] > 0, -_HOPELESS
        for last in range(first, min(first + _LONGEST, size)):
            start, end = units.starts[last], units.ends[last]
            for i in range(start, end):
                node = descend(lexicon.trie, node, text.codes[i]) if node >= 0 else -1
            number = lexicon.trie.numbers[node] - 1 if node >= 0 else -1
            dot = text.codes[start] == _DOT and last > first
            may_be_new = may_be_new and (dot or text.kinds[start] & (CHINESE | DIGIT) > 0)
            spelt -= unit_cost(start, end)
            agreed = jieba and hints[end] > 0
            prior = viterbi.IMPOSSIBLE
            if last == first or agreed or (may_be_new and not dot):
                stops = spelling.stops[symbol_of(text, start)]
                prior = spelt + stops + spelling.length[min(last - first + 1, LENGTHS)]
                prior += _JIEBA_BONUS * agreed
            if number >= 0:
                listed = 0.0 + lexicon.prior[number]
                prior = listed if number < len(lexicon.main_tag) else max(prior, listed)
            if prior > viterbi.IMPOSSIBLE:
                graph.source[arcs], graph.weight[arcs], numbers[arcs] = (
                    size - last - 1,
                    prior,
                    number,
                )
                arcs += 1
            if not units.joins[last]:
                break
            spelt += onward[last]
            jieba = jieba and not agreed
            if dot:  # each part of a foreign name may be as odd as a whole word
                hopeless = spelt - _HOPELESS
            may_be_new = may_be_new and spelt > hopeless
            if node < 0 and not may_be_new and not jieba:
                break
        graph.first[size - first + 1] = arcs
    return arcs


@kernel(cost=4.0)
def _keep_best(
    bounds: Ints, shortfalls: Floats, numbers: Ints, known: int, first: Ints, kept: Ints
) -> int:
    """Of the arcs within the margin, the best few at each unit; these include a best cut."""
    size, count = len(bounds) - 2, 0
    for unit in range(size):
        begin = count
        for arc in range(bounds[size - unit], bounds[size - unit + 1]):
            if shortfalls[arc] >= _MARGIN or (
                shortfalls[arc] >= _NEW_MARGIN and not 0 <= numbers[arc] < known
            ):
                continue
            place = count
            if count - begin < _WIDEST:
                count += 1
            else:
                place = begin
                for other in range(begin + 1, count):
                    if shortfalls[kept[other]] > shortfalls[kept[place]]:
                        place = other
                if shortfalls[kept[place]] <= shortfalls[arc]:
                    continue
            first[place], kept[place] = unit, arc
    return count
