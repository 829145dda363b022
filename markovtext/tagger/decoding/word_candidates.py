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
from markovtext.tagger.atoms import Atoms, Characters, joins
from markovtext.tagger.lexicon import Lexicon
from markovtext.tagger.tuning import Search
from markovtext.tagger.unknown.names import BEGINS, ENDS, GOES_ON, Names, foreign_name, given_name
from markovtext.tagger.unknown.spelling import LENGTHS, SpellingModel, atom_cost, goes_on, symbol_of
from markovtext.text.characters import CHINESE, DIGIT, LETTER, NUMERAL
from markovtext.text.hashing import ROOT, Trie, descend, number_of, slot_of
from markovtext.viterbi import IMPOSSIBLE, Graph

_LONGEST = 16  # atoms
_WIDEST = 3  # words that begin at one atom
_DOT, _COLON = ord("·"), ord(":")
_LIKELY_SURNAME = -2.5  # a character that is this often one begins no word of jieba's guessing
_ANY_PRIOR = -15.0


class Words(NamedTuple):
    """Words over atoms, in the order of their first atoms."""

    places: Int32s  # (words, 3) the first atom; the atom after the last; its number, or -1
    scores: Float32s  # (words, 2) log P(word); how far the best cut that has it is behind the best


class Proposer(NamedTuple):
    """The parts of a tagger that find words."""

    lexicon: Lexicon
    spelling: SpellingModel
    names: Names
    search: Search


def each_atom(text: Characters, atoms: Atoms, lexicon: Lexicon) -> Words:
    """The atoms themselves. Every path has them all, so their priors do not matter."""
    words = Words(
        np.empty((len(atoms.starts), 3), np.int32), np.empty((len(atoms.starts), 2), np.float32)
    )
    _each_atom(atoms.starts, atoms.ends, text.codes, lexicon.trie, words)
    return words


def propose(text: Characters, atoms: Atoms, jieba_cuts: Int8s, proposer: Proposer) -> Words:
    """The words that are worth tagging. `jieba_cuts` is jieba's cut."""
    size = len(atoms.starts)
    # Words are found by where they begin and arcs are grouped by where they end, so this graph
    # runs backwards: node n is the place n atoms before the end.
    room = size * _LONGEST
    first, source, weight = np.zeros(size + 2, np.int64), np.empty(room, np.int32), np.empty(room)
    numbers, priors = np.empty(room, np.int32), np.empty(room, np.float32)
    arcs = _propose(
        np.empty(size),
        text,
        atoms,
        jieba_cuts,
        proposer,
        Graph(first, source, weight),
        numbers,
        priors,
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
    text: Characters, atoms: Atoms, names: Names, first: int, stop: int
) -> tuple[float, float]:
    """`given_name` for these atoms."""
    start, size = atoms.starts[first], atoms.ends[stop - 1] - atoms.starts[first]
    if first == 0 or size > 2 or atoms.ends[first - 1] != start:
        return IMPOSSIBLE, IMPOSSIBLE
    return given_name(
        names, text.codes[start - 1], text.codes[start], text.codes[start + 1] if size == 2 else 0
    )


@kernel(cost=3.0)
def _each_atom(starts: Int64s, ends: Int64s, codes: Int32s, trie: Trie, out: Words) -> None:
    for atom in range(len(starts)):
        out.places[atom, 0], out.places[atom, 1] = atom, atom + 1
        out.places[atom, 2] = number_of(trie, codes, starts[atom], ends[atom])
        out.scores[atom, 0], out.scores[atom, 1] = _ANY_PRIOR, 0.0


@kernel(cost=40.0)
def _propose(
    onward: Float64s,
    text: Characters,
    atoms: Atoms,
    jieba_cuts: Int8s,
    proposer: Proposer,
    graph: Graph,
    numbers: Int32s,
    priors: Float32s,
) -> int:
    """onward[u]: the log probability that a new word goes on from atom u to the next."""
    lexicon, spelling, names, search = proposer
    size, arcs = len(onward), 0
    for first in range(size - 1, -1, -1):
        symbol = symbol_of(text, atoms.starts[first])
        onward[first] = IMPOSSIBLE
        if joins(atoms, first):
            onward[first] = goes_on(spelling, symbol, symbol_of(text, atoms.starts[first + 1]))
            onward[first] -= search.mixed_cost * _is_mixed(text, atoms, first)
        node, spelt = ROOT, spelling.begins[symbol] - search.new_cost
        foreign = foreign_name(names, BEGINS, text.codes[atoms.starts[first]]) - search.foreign_cost
        # The word grows while it is a path of the trie, may be a new word, or is inside jieba's.
        may_be_new, jieba, hopeless, dotted = (
            True,
            jieba_cuts[atoms.starts[first]] > 0,
            -search.hopeless,
            False,
        )
        for last in range(first, min(first + _LONGEST, size)):
            start, end = atoms.starts[last], atoms.ends[last]
            for i in range(start, end):
                node = descend(lexicon.trie, node, text.codes[i]) if node >= 0 else -1
            number = lexicon.trie.numbers[node] - 1 if node >= 0 else -1
            dot = text.codes[start] == _DOT and last > first
            may_be_new = may_be_new and (dot or text.kinds[start] & (CHINESE | DIGIT) > 0)
            spelt -= atom_cost(start, end)
            if (
                dotted
                and jieba_cuts[start]
                and not dot
                and _is_common(lexicon, text, start, jieba_cuts)
            ):
                spelt -= search.mixed_cost * (text.codes[start - 1] != _DOT)
            agreed = jieba and jieba_cuts[end] > 0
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
                    prior, _trusted(proposer, text, jieba_cuts, atoms.starts[first], end, number)
                )
            follows, name = name_at(text, atoms, names, first, last + 1)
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
                and (last > first or jieba_cuts[end])
            ):
                break
        graph.first[size - first + 1] = arcs
    return arcs


def _is_mixed(text: Characters, atoms: Atoms, atom: int) -> bool:
    """Whether a new word would be odd to go on from this atom: from Chinese into digits, as 于 into
    09:05; or from a code or a time, as 8GB or 23:59."""
    start, end = atoms.starts[atom], atoms.ends[atom]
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


def _is_common(lexicon: Lexicon, text: Characters, start: int, jieba_cuts: Int8s) -> bool:
    """Whether jieba's word here is a common one of the corpus, and so hardly part of a name."""
    end = start + 1
    while not jieba_cuts[end]:
        end += 1
    number = number_of(lexicon.trie, text.codes, start, end)
    return bool(
        0 <= number < len(lexicon.main_tag)
        and lexicon.prior[number] > (-8.0 if end == start + 1 else -11.0)
    )


def _trusted(
    proposer: Proposer, text: Characters, jieba_cuts: Int8s, start: int, end: int, number: int
) -> float:
    """The least prior of a short word that jieba cuts, unless the corpus disputes it. What jieba
    guesses often takes in a common word at one end, as 很暖心 does; then the rest is trusted."""
    lexicon, _, names, search = proposer
    if (
        end - start > 3
        or jieba_cuts[start + 1]
        or jieba_cuts[end - 1]
        or len(lexicon.side_by_side) == 1
    ):
        return IMPOSSIBLE
    longer = search.trusted_longer * (end - start - 2)
    if number >= 0 and lexicon.listing[number] and jieba_cuts[start] and jieba_cuts[end]:
        return search.trusted_listed - longer if lexicon.undisputed[number] else IMPOSSIBLE
    begin, stop = start - (not jieba_cuts[start]), end + (not jieba_cuts[end])
    if not (jieba_cuts[begin] and jieba_cuts[stop]) or stop - begin > 3:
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
    """Of the arcs within the margin, the best few at each atom; these include a best cut."""
    size, count = len(bounds) - 2, 0
    for atom in range(size):
        begin = count
        for arc in range(bounds[size - atom], bounds[size - atom + 1]):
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
                atom,
                size - source[arc],
                numbers[arc],
            )
            out.scores[place, 0], out.scores[place, 1] = priors[arc], shortfalls[arc]
    return count
