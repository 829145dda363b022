"""The words that a text might be cut into, each with its prior log P(word).

Candidates are the lexicon's words, jieba's words, names, and any run of Chinese characters and
numbers that might be a new word. A first Viterbi pass, over those priors alone, then drops the ones
that have no chance. Its graph has no states to merge, so it is built here and not by `lattice`.
"""

from typing import NamedTuple

import numpy as np

from markovtext import viterbi
from markovtext.runtime.arrays import Float32s, Float64s, Int8s, Int32s, Int64s
from markovtext.runtime.kernels import AHEAD, invariant, kernel
from markovtext.tagger.atoms import Atoms, Characters, joins
from markovtext.tagger.lexicon import Lexicon, is_in_corpus
from markovtext.tagger.tuning import Tuning
from markovtext.tagger.unknown.names import BEGINS, ENDS, GOES_ON, Names, foreign_name, given_name
from markovtext.tagger.unknown.spelling import (
    LENGTHS,
    SpellingModel,
    atom_cost,
    goes_on,
    prefetch_step,
    symbol_of,
)
from markovtext.text.characters import CHINESE, DIGIT, LETTER, MARK
from markovtext.text.hashing import ROOT, Trie, descend, number_of, prefetch_pair
from markovtext.viterbi import IMPOSSIBLE, Graph

_LONGEST = 16  # atoms
_WIDEST = 3  # words that begin at one atom
_DOT, _DOT_COST = ord("·"), 1.0  # between the parts of a foreign name
_LIKELY_SURNAME = -2.5  # A character that is this often one begins no word of jieba's guessing.
_ANY_PRIOR = -15.0


class Words(NamedTuple):
    """Words over atoms, in the order of their first atoms."""

    first: Int32s
    stop: Int32s  # the atom after the last
    number: Int32s  # in the lexicon, or -1
    prior: Float32s
    shortfall: Float32s  # how far the best cut that has it is behind the best of all

    @classmethod
    def empty(cls, room: int) -> Words:
        """Room for so many."""
        return cls._make([np.empty(room, kind) for kind in ("i4", "i4", "i4", "f4", "f4")])


class Proposer(NamedTuple):
    """The parts of a tagger that find words."""

    lexicon: Lexicon
    spelling: SpellingModel
    names: Names
    tuning: Tuning


class _Text(NamedTuple):
    characters: Characters
    atoms: Atoms
    jieba_cuts: Int8s
    inside: Float64s  # for each atom, the log probability that a new word goes on to the next
    ending: Float64s  # and that it ends there


class _Here(NamedTuple):
    """The candidates that begin at one atom, by their number of atoms."""

    prior: Float64s
    number: Int32s


class _Arcs(NamedTuple):
    """Words are found by where they begin and arcs are grouped by where they end, so the graph
    runs backwards: node n is the place n atoms before the end."""

    graph: Graph
    number: Int32s
    prior: Float32s


def each_atom(text: Characters, atoms: Atoms, lexicon: Lexicon) -> Words:
    """The atoms themselves. Every path has them all, so their priors do not matter."""
    words = Words.empty(len(atoms.starts))
    _each_atom(atoms.starts, atoms.ends, text.codes, lexicon.trie, words)
    return words


def propose(characters: Characters, atoms: Atoms, jieba_cuts: Int8s, proposer: Proposer) -> Words:
    """The words that are worth tagging."""
    size, room = len(atoms.starts), len(atoms.starts) * _LONGEST
    text = _Text(characters, atoms, jieba_cuts, np.empty(size), np.empty(size))
    here = _Here(np.empty(_LONGEST + 1), np.empty(_LONGEST + 1, np.int32))
    first, source, weight = np.zeros(size + 2, np.int64), np.empty(room, np.int32), np.empty(room)
    arcs = _Arcs(Graph(first, source, weight), np.empty(room, np.int32), np.empty(room, np.float32))
    count = _propose(text, proposer, here, arcs)
    shortfalls = viterbi.shortfalls(Graph(first, source[:count], weight[:count]))
    words = Words.empty(size * _WIDEST)
    count = _keep_best(shortfalls, arcs, len(proposer.lexicon.main_tag), proposer.tuning, words)
    return Words._make([column[:count] for column in words])


def name_at(
    text: Characters, atoms: Atoms, names: Names, first: int, stop: int
) -> tuple[float, float]:
    """`given_name` for these atoms."""
    start, size = atoms.starts[first], atoms.ends[stop - 1] - atoms.starts[first]
    if first == 0 or not 0 < size <= 2 or atoms.ends[first - 1] != start:
        return IMPOSSIBLE, IMPOSSIBLE
    second = text.codes[start + 1] if size == 2 else 0
    return given_name(names, text.codes[start - 1], text.codes[start], second)


@kernel(cost=3.0, variant=invariant)
def _each_atom(starts: Int64s, ends: Int64s, codes: Int32s, trie: Trie, out: Words) -> None:
    for atom in range(len(starts)):
        out.first[atom], out.stop[atom] = atom, atom + 1
        out.number[atom] = number_of(trie, codes, starts[atom], ends[atom])
        out.prior[atom], out.shortfall[atom] = _ANY_PRIOR, 0.0


@kernel(cost=lambda text, *_: 40.0 * len(text.inside), variant=invariant)
def _propose(text: _Text, proposer: Proposer, here: _Here, out: _Arcs) -> int:
    """A candidate has the best prior that any of its sources gives. Returns the number of arcs."""
    characters, atoms, size = text.characters, text.atoms, len(text.inside)
    arcs = reach = 0
    for first in range(size - 1, -1, -1):
        _prefetch_words(characters, proposer, atoms.starts[first] - AHEAD)
        reach = min(reach + 1, _LONGEST) if joins(atoms, first) else 1
        for length in range(_LONGEST + 1):
            here.prior[length], here.number[length] = IMPOSSIBLE, -1
        longest = _new_words(text, proposer, first, reach, here.prior)
        longest = max(longest, _foreign_names(text, proposer, first, reach, here.prior))
        longest = max(longest, _listed_words(text, proposer.lexicon, first, reach, here))
        longest = max(longest, _trusted_words(text, proposer, first, reach, here))
        for length in range(1, max(longest, min(reach, 2)) + 1):
            weight = here.prior[length]
            if length <= 2:
                follows, name = name_at(characters, atoms, proposer.names, first, first + length)
                weight = max(weight, follows + name - proposer.tuning.name_cost)
            out.graph.source[arcs], out.graph.weight[arcs] = size - first - length, weight
            out.number[arcs], out.prior[arcs] = here.number[length], here.prior[length]
            arcs += weight > IMPOSSIBLE
        out.graph.first[size - first + 1] = arcs
    return arcs


def _prefetch_words(text: Characters, proposer: Proposer, at: int) -> None:
    if at >= 0:
        prefetch_pair(proposer.lexicon.trie, text.codes[at], text.codes[at + 1])
        prefetch_step(proposer.spelling, symbol_of(text, at), symbol_of(text, at + 1))


def _new_words(text: _Text, proposer: Proposer, first: int, reach: int, priors: Float64s) -> int:
    """By the spelling model: the atom itself, jieba's word, and runs of Chinese and numbers until
    they are hopeless. Like the other sources, this returns the length of its longest word."""
    characters, (starts, ends, _, _), jieba_cuts, inside, ending = text
    spelling, tuning = proposer.spelling, proposer.tuning
    symbol, cost = symbol_of(characters, starts[first]), atom_cost(starts[first], ends[first])
    ending[first] = spelling.stops[symbol] - cost
    if reach > 1:
        inside[first] = goes_on(spelling, symbol, symbol_of(characters, starts[first + 1])) - cost
    spelt, hopeless = spelling.begins[symbol] - tuning.new_cost, -tuning.hopeless
    may_be_new, in_jiebas, length = True, jieba_cuts[starts[first]] > 0, 0
    while length < reach and (may_be_new or in_jiebas):
        last, length = first + length, length + 1
        is_dot = length > 1 and characters.codes[starts[last]] == _DOT
        is_jiebas = in_jiebas and jieba_cuts[ends[last]] > 0
        may_be_new &= is_dot or _is_chinese_or_number(characters, starts[last], ends[last])
        if length == 1 or is_jiebas or (may_be_new and not is_dot):
            priors[length] = spelt + ending[last] + spelling.length[min(length, LENGTHS)]
            priors[length] += tuning.jieba_bonus * is_jiebas
        spelt += inside[last] if length < reach else 0.0
        if is_dot:  # Each part of a foreign name may be as odd as a whole word.
            hopeless = spelt - tuning.hopeless
        may_be_new, in_jiebas = may_be_new and spelt > hopeless, in_jiebas and not is_jiebas
    return length


def _is_chinese_or_number(text: Characters, start: int, end: int) -> bool:
    """Of an atom. A code such as 8GB, a time such as 23:59 and a keycap emoji are no numbers."""
    if text.kinds[start] != DIGIT:
        return bool(text.kinds[start] & CHINESE)
    for at in range(start + 1, end):
        if text.kinds[at] & (LETTER | MARK) or text.codes[at] == ord(":"):
            return False
    return True


def _foreign_names(
    text: _Text, proposer: Proposer, first: int, reach: int, priors: Float64s
) -> int:
    """Runs of three or more characters that transcribe sounds."""
    codes, starts, names = text.characters.codes, text.atoms.starts, proposer.names
    spelt = foreign_name(names, BEGINS, codes[starts[first]]) - proposer.tuning.foreign_cost
    length, hopeless = 1, -proposer.tuning.hopeless
    while length < reach and spelt > hopeless:
        code, length = codes[starts[first + length]], length + 1
        if length > 2:
            priors[length] = max(priors[length], spelt + foreign_name(names, ENDS, code))
        spelt += -_DOT_COST if code == _DOT else foreign_name(names, GOES_ON, code)
        hopeless = spelt - proposer.tuning.hopeless if code == _DOT else hopeless
    return length


def _listed_words(text: _Text, lexicon: Lexicon, first: int, reach: int, here: _Here) -> int:
    """The lexicon's words. One of the corpus has its own frequency, however else it is spelt."""
    node, longest = ROOT, 0
    for length in range(1, reach + 1):
        for at in range(text.atoms.starts[first + length - 1], text.atoms.ends[first + length - 1]):
            node = descend(lexicon.trie, node, text.characters.codes[at])
            if node < 0:
                return longest
        number = lexicon.trie.numbers[node] - 1
        if number >= 0:
            prior, longest = 0.0 + lexicon.prior[number], length
            other = IMPOSSIBLE if is_in_corpus(lexicon, number) else here.prior[length]
            here.prior[length], here.number[length] = max(prior, other), number
    return longest


def _trusted_words(text: _Text, proposer: Proposer, first: int, reach: int, here: _Here) -> int:
    """Words of two or three characters that jieba does not cut, and the corpus does not dispute."""
    lexicon, tuning, jieba_cuts = proposer.lexicon, proposer.tuning, text.jieba_cuts
    start, longest = text.atoms.starts[first], 0
    for length in range(2, 0 if jieba_cuts[start + 1] else min(reach, 3) + 1):
        end, number = text.atoms.ends[first + length - 1], here.number[length]
        if end - start > 3 or jieba_cuts[end - 1] or is_in_corpus(lexicon, number):
            continue
        if number >= 0 and lexicon.listing[number] and jieba_cuts[start] and jieba_cuts[end]:
            prior = tuning.trusted_listed if lexicon.undisputed[number] else IMPOSSIBLE
        else:
            is_sound = _is_sound_guess(text, proposer, start, end)
            prior = tuning.trusted_guessed if is_sound else IMPOSSIBLE
        prior -= tuning.trusted_longer * (end - start - 2)
        here.prior[length], longest = max(here.prior[length], prior), length
    return longest


def _is_sound_guess(text: _Text, proposer: Proposer, start: int, end: int) -> bool:
    """Whether start:end is what jieba guessed, with no common word or surname in it. A guess often
    takes in a common word at one end, as 很暖心 does, and then it is the rest that is sound."""
    (codes, kinds), jieba_cuts, lexicon = text.characters, text.jieba_cuts, proposer.lexicon
    begin, stop = start - (not jieba_cuts[start]), end + (not jieba_cuts[end])
    if not (jieba_cuts[begin] and jieba_cuts[stop]) or stop - begin > 3:
        return False
    if given_name(proposer.names, codes[begin], codes[begin + 1], 0)[0] > _LIKELY_SURNAME:
        return False
    if stop - begin > end - start and number_of(lexicon.trie, codes, begin, stop) >= 0:
        return False
    for i in range(begin, stop):
        single = number_of(lexicon.trie, codes, i, i + 1)
        is_common = is_in_corpus(lexicon, single) and lexicon.prior[single] > proposer.tuning.common
        if is_common == (start <= i < end) or not kinds[i] & CHINESE:
            return False
    return True


@kernel(cost=1.0, variant=invariant)
def _keep_best(shortfalls: Float64s, arcs: _Arcs, known: int, tuning: Tuning, out: Words) -> int:
    """Of the arcs within their margin, the best few at each atom; these include a best cut."""
    bounds, source, _ = arcs.graph
    size, count = len(bounds) - 2, 0
    for atom in range(size):
        begin = count
        for arc in range(bounds[size - atom], bounds[size - atom + 1]):
            is_known = 0 <= arcs.number[arc] < known
            if shortfalls[arc] >= (tuning.word_margin if is_known else tuning.new_word_margin):
                continue
            place = count
            if count - begin < _WIDEST:
                count += 1
            else:  # It takes the place of the worst, if it is better.
                place = begin
                for other in range(begin + 1, count):
                    place = other if out.shortfall[other] > out.shortfall[place] else place
                if out.shortfall[place] <= shortfalls[arc]:
                    continue
            out.first[place], out.stop[place] = atom, size - source[arc]
            out.number[place], out.prior[place] = arcs.number[arc], arcs.prior[arc]
            out.shortfall[place] = shortfalls[arc]
    return count
