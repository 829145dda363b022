"""The tagger's proposer for the lattice: a span for each word with each tag that is worth trying.

A position is an atom's number plus the number of sentences before it, which leaves room for a span
between two sentences.
"""

import math
from typing import NamedTuple

import numpy as np

from markovtext import lattice
from markovtext.lattice import Spans, put
from markovtext.runtime.arrays import Float32s, Int8s, Int32s, Int64s
from markovtext.runtime.kernels import kernel
from markovtext.tagger.atoms import Atoms, Characters
from markovtext.tagger.decoding.word_candidates import Words, name_at
from markovtext.tagger.estimation.packing import Entries, label_of
from markovtext.tagger.lexicon import FOR_CLOCK, FOR_EMOJI, Lexicon
from markovtext.tagger.shapes import shape_of
from markovtext.tagger.tuning import Search
from markovtext.tagger.unknown.features import MOST_FEATURES
from markovtext.tagger.unknown.names import Names
from markovtext.tagger.unknown.oov import OovModel, guess
from markovtext.text.characters import CHINESE, DIGIT, EMOJI
from markovtext.viterbi import IMPOSSIBLE

FREE, ANY_ONE = -1, -2  # in place of a tag that a word must take
_KEYCAP = 0x20E3  # makes an emoji of the digit before it
_GUESSES = 6  # tags tried for an unknown word, at most


class Chooser(NamedTuple):
    """The parts of a tagger that find a word's tags."""

    lexicon: Lexicon
    entries: Entries
    guesser: OovModel
    names: Names
    tag_prior: Float32s
    forced: Int64s  # for each entry of the user dictionary: its tag, FREE or ANY_ONE
    search: Search


class _Work(NamedTuple):
    jieba_cuts: Int8s  # jieba's cut; empty where the words are given
    position: Int32s  # of each atom
    keys: Int64s
    chances: Float32s


def spans_of(
    text: Characters, atoms: Atoms, jieba_cuts: Int8s | None, words: Words, chooser: Chooser
) -> tuple[Spans, Int32s]:
    """The spans, and the position of each atom and then of the end."""
    position = np.empty(len(atoms.opens), np.int32)
    work = _Work(
        np.empty(0, np.int8) if jieba_cuts is None else jieba_cuts,
        position,
        np.empty(MOST_FEATURES, np.int64),
        np.empty(chooser.guesser.weights.shape[1], np.float32),
    )
    return lattice.proposed(
        _choose, 4 * len(words.places) + 16, words.places, words.scores, text, atoms, chooser, work
    ), position


@kernel(cost=60.0)
def _choose(
    places: Int32s,
    scores: Float32s,
    text: Characters,
    atoms: Atoms,
    chooser: Chooser,
    work: _Work,
    out: Spans,
) -> int:
    entries, search, tags = chooser.entries, chooser.search, len(chooser.tag_prior)
    count = gaps = 0
    for atom in range(len(atoms.opens)):
        if atom and (atoms.opens[atom] or atom == len(atoms.starts)):
            count = put(out, count, atom + gaps, atom + gaps + 1, label_of(-1, tags, 0), 0.0)
            gaps += 1
        work.position[atom] = atom + gaps
    for word in range(len(places)):
        first, stop, begun = places[word, 0], places[word, 1], count
        start, end = atoms.starts[first], atoms.ends[stop - 1]
        begin, finish = work.position[first], work.position[stop - 1] + 1
        number = _standing_in(chooser.lexicon, text, start, end, places[word, 2])
        wanted = (
            chooser.forced[atoms.entry[first]]
            if len(atoms.entry) and atoms.entry[first] >= 0
            else FREE
        )
        leeway, shape = (
            max(search.tag_margin - scores[word, 1], 0.0),
            shape_of(text.kinds, start, end),
        )
        # What the word scores as a given name, until a span of that tag has taken it.
        follows, name = name_at(text, atoms, chooser.names, first, stop)
        name = name - search.name_cost if follows > IMPOSSIBLE and wanted == FREE else IMPOSSIBLE
        if 0 <= number < len(entries.shape):
            shape = entries.shape[number]
            for entry in range(entries.first[number], entries.first[number + 1]):
                tag = entries.tag[entry]
                as_name = tag == chooser.names.tag[0] and name > IMPOSSIBLE
                if wanted == tag or as_name or (wanted < 0 and entries.doubt[entry] <= leeway):
                    score = max(0.0 + entries.score[entry], name if as_name else IMPOSSIBLE)
                    count = put(out, count, begin, finish, label_of(entry, tag, shape), score)
                    name = IMPOSSIBLE if as_name else name
        elif wanted < 0 and scores[word, 0] > name + follows - search.tag_margin:
            guess(text, start, end, chooser.lexicon, chooser.guesser, work.keys, work.chances)
            if search.coined_share and _may_be_coined(chooser.lexicon, text, start, end, number):
                for tag in range(tags):
                    work.chances[tag] += search.coined_share * (
                        chooser.guesser.coined[tag] - work.chances[tag]
                    )
            floor = 0.0
            for _ in range(1 if chooser.guesser.scarce[shape] else _GUESSES):
                tag = _likeliest(work.chances, tags)
                chance = 0.0 + work.chances[tag]
                if chance <= floor:
                    break
                floor, work.chances[tag] = (
                    max(floor, max(search.guess_floor, math.exp(-leeway)) * chance),
                    0.0,
                )
                score = math.log(chance) - chooser.tag_prior[tag] + scores[word, 0]  # Bayes' rule
                if tag == chooser.names.tag[0]:
                    score, name = max(score, name), IMPOSSIBLE
                count = put(out, count, begin, finish, label_of(-1, tag, shape), score)
        if name > IMPOSSIBLE:
            count = put(out, count, begin, finish, label_of(-1, chooser.names.tag[0], shape), name)
        if count == begun:
            count = put(
                out,
                count,
                begin,
                finish,
                label_of(-1, max(wanted, 0), shape),
                0.0 + scores[word, 0],
            )
        count = begun + 1 if wanted == ANY_ONE else count
        is_rare = 0 <= number < len(entries.shape) and scores[word, 0] < search.straddling_below
        if is_rare and _straddles(work.jieba_cuts, start, end):
            for span in range(begun, min(count, len(out.prior))):
                out.prior[span] = 0.0 + out.prior[span] - search.straddling_cost
    return count


def _straddles(jieba_cuts: Int8s, start: int, end: int) -> bool:
    """Whether a word takes in a cut of jieba's, and begins or ends within one of its words."""
    if len(jieba_cuts) and not (jieba_cuts[start] and jieba_cuts[end]):
        for i in range(start + 1, end):
            if jieba_cuts[i]:
                return True
    return False


def _may_be_coined(lexicon: Lexicon, text: Characters, start: int, end: int, number: int) -> bool:
    """In the corpus, a word that no list has is mostly a name. In later text it is as often a new
    noun, verb or adjective, so there the context should have more say than the form."""
    unheard = number < 0 or not (lexicon.listing[number] or lexicon.company[number] > 1)
    return bool(
        unheard
        and end - start == 2
        and text.kinds[start] & CHINESE
        and len(lexicon.side_by_side) > 1
    )


def _likeliest(chances: Float32s, tags: int) -> int:
    best = 0
    for tag in range(1, tags):
        best = tag if chances[tag] > chances[best] else best
    return best


def _standing_in(lexicon: Lexicon, text: Characters, start: int, end: int, number: int) -> int:
    """The word that a new emoji or a time of day is tagged as; for any other, its own number."""
    if start == end:
        return number
    stand_in = -1
    if number < 0 and (text.kinds[start] == EMOJI or text.codes[end - 1] == _KEYCAP):
        stand_in = lexicon.stand_ins[FOR_EMOJI]
    elif (
        4 <= end - start <= 8
        and text.kinds[start] == text.kinds[end - 1] == DIGIT
        and text.codes[end - 3] == ord(":")
    ):
        stand_in = lexicon.stand_ins[FOR_CLOCK]
    return stand_in if stand_in >= 0 else number
