"""The tagger's proposer for the lattice: a span for each word with each tag that is worth trying.

A span's prior is log P(word | tag). For an unknown word that is P(tag | form) P(word) / P(tag), by
Bayes' rule. A position is an atom's number plus the number of sentences before it, which leaves
room for a span between two sentences.
"""

import math
from typing import NamedTuple

import numpy as np

from markovtext import lattice
from markovtext.lattice import Spans, put
from markovtext.runtime.arrays import Float32s, Float64s, Int32s, Int64s, greatest, insert_ranked
from markovtext.runtime.kernels import AHEAD, invariant, kernel, prefetch
from markovtext.tagger.atoms import Atoms, Characters
from markovtext.tagger.decoding.word_candidates import Words, name_at
from markovtext.tagger.hmm import Entries, label_of
from markovtext.tagger.lexicon import FOR_CLOCK, FOR_EMOJI, Lexicon, is_in_corpus
from markovtext.tagger.shapes import shape_of
from markovtext.tagger.tuning import Tuning
from markovtext.tagger.unknown.features import MOST_FEATURES
from markovtext.tagger.unknown.names import Names
from markovtext.tagger.unknown.oov import OovModel, guess
from markovtext.text.characters import CHINESE, DIGIT, EMOJI
from markovtext.viterbi import IMPOSSIBLE

FREE, ANY_ONE = -1, -2  # in place of a tag that a word must take
_KEYCAP = 0x20E3  # This makes an emoji of the digit before it.
_GUESSES = 6  # tags tried for an unknown word, at most


class Chooser(NamedTuple):
    """The parts of a tagger that find a word's tags."""

    lexicon: Lexicon
    entries: Entries
    oov: OovModel
    names: Names
    tag_prior: Float32s
    forced: Int64s  # for each entry of the user dictionary: its tag, FREE or ANY_ONE
    tuning: Tuning


class Positions(NamedTuple):
    """Between atoms and the lattice's positions."""

    of_atom: Int32s  # and then of the end
    atom: Int32s  # (positions,) the first atom after each


class _Work(NamedTuple):
    keys: Int64s
    chances: Float32s  # P(tag | form)
    tags: Int64s  # the likeliest few
    best: Float64s  # and their chances


def spans_of(
    text: Characters, atoms: Atoms, words: Words, chooser: Chooser
) -> tuple[Spans, Positions]:
    """The spans, and where the atoms lie among them."""
    size, width = len(atoms.opens), chooser.oov.weights.shape[1]
    positions = Positions(np.empty(size, np.int32), np.empty(2 * size, np.int32))
    guesses = np.empty(_GUESSES, np.int64), np.empty(_GUESSES)
    work = _Work(np.empty(MOST_FEATURES, np.int64), np.empty(width, np.float32), *guesses)
    room = 3 * len(words.first) + 16
    return lattice.proposed(_choose, room, words, text, atoms, chooser, positions, work), positions


@kernel(cost=lambda words, *_: 60.0 * len(words.first), variant=invariant)
def _choose(
    words: Words,
    text: Characters,
    atoms: Atoms,
    chooser: Chooser,
    positions: Positions,
    work: _Work,
    out: Spans,
) -> int:
    entries, tuning, person = chooser.entries, chooser.tuning, chooser.names.tag[0]
    count = _put_edges(atoms, len(chooser.tag_prior), positions, out)
    for word in range(len(words.first)):
        _prefetch_entries(entries, words.number, word)
        first, stop, prior = words.first[word], words.stop[word], 0.0 + words.prior[word]
        start, end, begun = atoms.starts[first], atoms.ends[stop - 1], count
        begin, finish = positions.of_atom[first], positions.of_atom[stop - 1] + 1
        number = _standing_in(chooser.lexicon, text, start, end, words.number[word])
        is_users = len(atoms.entry) and atoms.entry[first] >= 0
        wanted = chooser.forced[atoms.entry[first]] if is_users else FREE
        leeway = max(tuning.tag_margin - words.shortfall[word], 0.0)
        # After a surname, `follows` is log P(a given name follows), and `name` is log P(this one)
        # until a span with the tag of people has taken that score.
        follows, name = name_at(text, atoms, chooser.names, first, stop)
        name = name - tuning.name_cost if wanted == FREE else IMPOSSIBLE
        is_known = is_in_corpus(chooser.lexicon, number)
        shape = entries.shape[number] if is_known else shape_of(text.kinds, start, end)
        if is_known:
            for entry in range(entries.first[number], entries.first[number + 1]):
                tag, score = entries.tag[entry], 0.0 + entries.score[entry]
                if name > IMPOSSIBLE and tag == person:
                    score, name = max(score, name), IMPOSSIBLE
                elif tag != wanted and (wanted >= 0 or entries.doubt[entry] > leeway):
                    continue
                count = put(out, count, begin, finish, label_of(entry, shape), score)
        elif wanted < 0 and prior > name + follows - tuning.tag_margin:
            _guess(text, start, end, number, chooser, work)
            guesses = work.tags[: 1 if chooser.oov.scarce[shape] else _GUESSES]
            least_share = max(tuning.guess_floor, math.exp(-leeway))
            for i in range(
                _likeliest(work.chances[: len(chooser.tag_prior)], least_share, guesses, work.best)
            ):
                tag, chance = guesses[i], work.best[i]
                score = math.log(chance) - chooser.tag_prior[tag] + prior
                if tag == person:
                    score, name = max(score, name), IMPOSSIBLE
                count = put(out, count, begin, finish, label_of(tag, shape), score)
        if name > IMPOSSIBLE:
            count = put(out, count, begin, finish, label_of(person, shape), name)
        if count == begun:
            count = put(out, count, begin, finish, label_of(max(wanted, 0), shape), prior)
        count = begun + 1 if wanted == ANY_ONE else count
    return count


def _put_edges(atoms: Atoms, edge: int, positions: Positions, out: Spans) -> int:
    """Number the positions, and put a span after each sentence."""
    count = 0
    for atom in range(len(atoms.opens)):
        if atom and (atoms.opens[atom] or atom == len(atoms.starts)):
            positions.atom[atom + count] = atom
            count = put(out, count, atom + count, atom + count + 1, label_of(edge, 0), 0.0)
        positions.of_atom[atom], positions.atom[atom + count] = atom + count, atom
    return count


def _guess(
    text: Characters, start: int, end: int, number: int, chooser: Chooser, work: _Work
) -> None:
    """P(tag | form). In the corpus, a word of two characters that no list has is mostly a name. In
    later text it is as often newly coined, so it gets a share of the tags of ordinary words."""
    lexicon, oov = chooser.lexicon, chooser.oov
    guess(text, start, end, lexicon, oov, work.keys, work.chances)
    is_unheard = number < 0 or not (lexicon.listing[number] or lexicon.distributional[number] > 1)
    if is_unheard and end - start == 2 and text.kinds[start] & CHINESE:
        for tag in range(len(oov.coined)):
            chance = 0.0 + work.chances[tag]
            work.chances[tag] = chance + chooser.tuning.coined_share * (oov.coined[tag] - chance)


def _likeliest(chances: Float32s, least_share: float, tags: Int64s, best: Float64s) -> int:
    """Write the best few tags that have more than a share of the best chance, and count them."""
    count, floor = 0, min(least_share, 1 - 1e-9) * greatest(chances)
    for tag in range(len(chances)):
        if chances[tag] > floor:
            count = insert_ranked(tags, best, count, tag, 0.0 + chances[tag])
    return count


def _standing_in(lexicon: Lexicon, text: Characters, start: int, end: int, number: int) -> int:
    """The word that a new emoji or a time of day is tagged as; for any other, its own number."""
    if start == end:
        return number
    stand_in, kinds = -1, text.kinds
    if number < 0 and (kinds[start] == EMOJI or text.codes[end - 1] == _KEYCAP):
        stand_in = lexicon.stand_ins[FOR_EMOJI]
    elif kinds[start] == kinds[end - 1] == DIGIT and 4 <= end - start <= 8:
        stand_in = lexicon.stand_ins[FOR_CLOCK] if text.codes[end - 3] == ord(":") else -1
    return stand_in if stand_in >= 0 else number


def _prefetch_entries(entries: Entries, numbers: Int32s, word: int) -> None:
    if word + 2 * AHEAD < len(numbers):
        prefetch(entries.first, numbers[word + 2 * AHEAD])
        if 0 <= numbers[word + AHEAD] < len(entries.shape):
            entry = entries.first[numbers[word + AHEAD]]
            prefetch(entries.tag, entry)
            prefetch(entries.score, entry)
            prefetch(entries.doubt, entry)
