"""The words that a text might be cut into.

Proposed are the lexicon's words, jieba's words, given names after a surname, and any run of Chinese
characters and numbers that might be a new word. A first Viterbi pass, with no tags, then drops
those that have no chance.
"""

from typing import NamedTuple

import numpy as np

from markovtext import viterbi
from markovtext.runtime.arrays import Float32s, Float64s, Int8s, Int32s, Int64s
from markovtext.runtime.kernels import kernel
from markovtext.tagger.atoms import Characters, Units, joins
from markovtext.tagger.lexicon import Lexicon
from markovtext.tagger.tuning import Search
from markovtext.tagger.unknown.names import BEGINS, ENDS, GOES_ON, Names, foreign_name, given_name
from markovtext.tagger.unknown.spelling import LENGTHS, NewWords, goes_on, symbol_of, unit_cost
from markovtext.text.characters import CHINESE, DIGIT, LETTER, NUMERAL
from markovtext.text.hashing import ROOT, Trie, descend, number_of, slot_of
from markovtext.viterbi import IMPOSSIBLE, Graph

_LONGEST = 16  # units
_WIDEST = 3  # words that begin at one unit
_DOT, _COLON = ord("·"), ord(":")
_LIKELY_SURNAME = -2.5  # a character that is this often one begins no word of jieba's guessing
_ANY_PRIOR = -15.0


class Words(NamedTuple):
    """Words over units, in the order of their first units."""

    places: Int32s  # (words, 3) the first unit; the unit after the last; its number, or -1
    scores: Float32s  # (words, 2) log P(word); how far the best cut that has it is behind the best


class Proposer(NamedTuple):
    """The parts of a tagger that find words."""

    lexicon: Lexicon
    spelling: NewWords
    names: Names
    search: Search


def each_unit(text: Characters, units: Units, lexicon: Lexicon) -> Words:
    """The units themselves. Every path has them all, so their priors do not matter."""
    words = Words(
        np.empty((len(units.starts), 3), np.int32), np.empty((len(units.starts), 2), np.float32)
    )
    _each_unit(units.starts, units.ends, text.codes, lexicon.trie, words)
    return words


def propose(text: Characters, units: Units, hints: Int8s, proposer: Proposer) -> Words:
    """The words that are worth tagging. `hints` is jieba's cut."""
    size = len(units.starts)
    # Words are found by where they begin and arcs are grouped by where they end, so this graph
    # runs backwards: node n is the place n units before the end.
    room = size * _LONGEST
    first, source, weight = np.zeros(size + 2, np.int64), np.empty(room, np.int32), np.empty(room)
    numbers, priors = np.empty(room, np.int32), np.empty(room, np.float32)
    arcs = _propose(
        np.empty(size), text, units, hints, proposer, Graph(first, source, weight), numbers, priors
    )
    graph = Graph(first, source[:arcs], weight[:arcs])
    words = Words(
        np.empty((size * _WIDEST, 3), np.int32), np.empty((size * _WIDEST, 2), np.float32)
    )
    margins = proposer.search.word_margin, proposer.search.new_word_margin
    count = _keep_best(
        first,
        source,
        viterbi.shortfalls(graph),
        numbers,
        priors,
        len(proposer.lexicon.main_tag),
        *margins,
        words,
    )
    return Words(words.places[:count], words.scores[:count])


def name_at(
    text: Characters, units: Units, names: Names, first: int, stop: int
) -> tuple[float, float]:
    """`given_name` for these units."""
    start, size = units.starts[first], units.ends[stop - 1] - units.starts[first]
    if first == 0 or size > 2 or units.ends[first - 1] != start:
        return IMPOSSIBLE, IMPOSSIBLE
    return given_name(
        names, text.codes[start - 1], text.codes[start], text.codes[start + 1] if size == 2 else 0
    )


@kernel(cost=3.0)
def _each_unit(starts: Int64s, ends: Int64s, codes: Int32s, trie: Trie, out: Words) -> None:
    for unit in range(len(starts)):
        out.places[unit, 0], out.places[unit, 1] = unit, unit + 1
        out.places[unit, 2] = number_of(trie, codes, starts[unit], ends[unit])
        out.scores[unit, 0], out.scores[unit, 1] = _ANY_PRIOR, 0.0


@kernel(cost=40.0)
def _propose(
    onward: Float64s,
    text: Characters,
    units: Units,
    hints: Int8s,
    proposer: Proposer,
    graph: Graph,
    numbers: Int32s,
    priors: Float32s,
) -> int:
    """onward[u]: the log probability that a new word goes on from unit u to the next."""
    lexicon, spelling, names, search = proposer
    size, arcs = len(onward), 0
    for first in range(size - 1, -1, -1):
        symbol = symbol_of(text, units.starts[first])
        onward[first] = IMPOSSIBLE
        if joins(units, first):
            onward[first] = goes_on(spelling, symbol, symbol_of(text, units.starts[first + 1]))
            onward[first] -= search.mixed_cost * _is_mixed(text, units, first)
        node, spelt = ROOT, spelling.begins[symbol] - search.new_cost
        foreign = foreign_name(names, BEGINS, text.codes[units.starts[first]]) - search.foreign_cost
        # The word grows while it is a path of the trie, may be a new word, or is inside jieba's.
        may_be_new, jieba, hopeless, dotted = (
            True,
            hints[units.starts[first]] > 0,
            -search.hopeless,
            False,
        )
        for last in range(first, min(first + _LONGEST, size)):
            start, end = units.starts[last], units.ends[last]
            for i in range(start, end):
                node = descend(lexicon.trie, node, text.codes[i]) if node >= 0 else -1
            number = lexicon.trie.numbers[node] - 1 if node >= 0 else -1
            dot = text.codes[start] == _DOT and last > first
            may_be_new = may_be_new and (dot or text.kinds[start] & (CHINESE | DIGIT) > 0)
            spelt -= unit_cost(start, end)
            if dotted and hints[start] and not dot and _is_common(lexicon, text, start, hints):
                spelt -= search.mixed_cost * (text.codes[start - 1] != _DOT)
            agreed = jieba and hints[end] > 0
            prior = IMPOSSIBLE
            if last == first or agreed or (may_be_new and not dot):
                stops = spelling.stops[symbol_of(text, start)]
                prior = spelt + stops + spelling.length[min(last - first + 1, LENGTHS)]
                prior += search.jieba_bonus * agreed
            if last > first + 1:
                prior = max(prior, foreign + foreign_name(names, ENDS, text.codes[start]))
            if last > first:
                foreign += -1.0 if dot else foreign_name(names, GOES_ON, text.codes[start])
            if number >= 0:
                listed = 0.0 + lexicon.prior[number]
                prior = listed if number < len(lexicon.main_tag) else max(prior, listed)
            if 0 < last - first < 3 and not 0 <= number < len(lexicon.main_tag):
                prior = max(
                    prior, _trusted(proposer, text, hints, units.starts[first], end, number)
                )
            follows, name = name_at(text, units, names, first, last + 1)
            weight = max(prior, follows + name - search.name_cost)
            if weight > IMPOSSIBLE:
                graph.source[arcs], graph.weight[arcs] = size - last - 1, weight
                numbers[arcs], priors[arcs] = number, prior
                arcs += 1
            if onward[last] == IMPOSSIBLE:
                break
            spelt += onward[last]
            jieba = jieba and not agreed
            if dot:  # each part of a foreign name may be as odd as a whole word
                hopeless, dotted = spelt - search.hopeless, True
            may_be_new = may_be_new and spelt > hopeless
            if (
                node < 0
                and not may_be_new
                and not jieba
                and foreign < -search.hopeless
                and (last > first or hints[end])
            ):
                break
        graph.first[size - first + 1] = arcs
    return arcs


def _is_mixed(text: Characters, units: Units, unit: int) -> bool:
    """Whether a new word would be odd to go on from this unit: from Chinese into digits, as 于 into
    09:05; or from a code or a time, as 8GB or 23:59."""
    start, end = units.starts[unit], units.ends[unit]
    if text.kinds[start] & CHINESE:
        return bool(
            text.kinds[end] == DIGIT
            and text.kinds[start] != NUMERAL
            and text.codes[start] != ord("第")
        )
    for i in range(start + 1, end):
        if text.kinds[start] == DIGIT and (text.kinds[i] & LETTER or text.codes[i] == _COLON):
            return True
    return False


def _is_common(lexicon: Lexicon, text: Characters, start: int, hints: Int8s) -> bool:
    """Whether jieba's word here is a common one of the corpus, and so hardly part of a name."""
    end = start + 1
    while not hints[end]:
        end += 1
    number = number_of(lexicon.trie, text.codes, start, end)
    return bool(
        0 <= number < len(lexicon.main_tag)
        and lexicon.prior[number] > (-8.0 if end == start + 1 else -11.0)
    )


def _trusted(
    proposer: Proposer, text: Characters, hints: Int8s, start: int, end: int, number: int
) -> float:
    """The least prior of a short word that jieba cuts, unless the corpus disputes it. What jieba
    guesses often takes in a common word at one end, as 很暖心 does; then the rest is trusted."""
    lexicon, _, names, search = proposer
    if end - start > 3 or hints[start + 1] or hints[end - 1] or len(lexicon.side_by_side) == 1:
        return IMPOSSIBLE
    longer = search.trusted_longer * (end - start - 2)
    if number >= 0 and lexicon.listing[number] and hints[start] and hints[end]:
        return search.trusted_listed - longer if lexicon.undisputed[number] else IMPOSSIBLE
    begin, stop = start - (not hints[start]), end + (not hints[end])
    if not (hints[begin] and hints[stop]) or stop - begin > 3:
        return IMPOSSIBLE
    if given_name(names, text.codes[begin], text.codes[begin + 1], 0)[0] > _LIKELY_SURNAME:
        return IMPOSSIBLE
    if stop - begin > end - start and number_of(lexicon.trie, text.codes, begin, stop) >= 0:
        return IMPOSSIBLE
    for i in range(begin, stop):
        single = number_of(lexicon.trie, text.codes, i, i + 1)
        is_common = 0 <= single < len(lexicon.main_tag) and lexicon.prior[single] > search.common
        if is_common == (start <= i < end) or not text.kinds[i] & CHINESE:
            return IMPOSSIBLE
    for i in range(start, end - 1):
        if lexicon.side_by_side[
            slot_of(lexicon.side_by_side, (0 + text.codes[i]) << 21 | text.codes[i + 1])
        ]:
            return IMPOSSIBLE
    return search.trusted_guessed - longer


@kernel(cost=4.0)
def _keep_best(
    bounds: Int64s,
    source: Int32s,
    shortfalls: Float64s,
    numbers: Int32s,
    priors: Float32s,
    known: int,
    margin: float,
    new_margin: float,
    out: Words,
) -> int:
    """Of the arcs within the margin, the best few at each unit; these include a best cut."""
    size, count = len(bounds) - 2, 0
    for unit in range(size):
        begin = count
        for arc in range(bounds[size - unit], bounds[size - unit + 1]):
            if shortfalls[arc] >= (margin if 0 <= numbers[arc] < known else new_margin):
                continue
            place = count
            if count - begin < _WIDEST:
                count += 1
            else:
                place = begin
                for other in range(begin + 1, count):
                    place = other if out.scores[other, 1] > out.scores[place, 1] else place
                if out.scores[place, 1] <= shortfalls[arc]:
                    continue
            out.places[place, 0], out.places[place, 1], out.places[place, 2] = (
                unit,
                size - source[arc],
                numbers[arc],
            )
            out.scores[place, 0], out.scores[place, 1] = priors[arc], shortfalls[arc]
    return count
