"""Text as units: the smallest stretches that a word can be made of."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from markovtext.arrays import Bools, Ints, lengths, offsets
from markovtext.text import boundaries
from markovtext.text.characters import DIGIT, Plain, plain, text_of
from markovtext.text.hashing import Spans

_LONGEST_SENTENCE = 1024  # units; a longer one is decoded in parts


class Units(NamedTuple):
    """For each unit: its characters, and how it stands to its neighbours."""

    starts: Ints
    ends: Ints
    opens: Bools  # it begins a sentence
    joins: Bools  # a word may go on from it into the next
    entry: Ints  # the user dictionary's entry that it is, or -1

    def part(self, begin: int, end: int) -> "Units":
        """Some of the units."""
        return Units(*(column[begin:end] for column in self))


class Spelled(NamedTuple):
    """Characters as the lexicon has them: every digit is 0, so that 2024年 is 1998年."""

    codes: Ints
    kinds: Ints


def spelled(text: Plain) -> Spelled:
    """The text's characters, for looking words up."""
    return Spelled(np.where(text.kinds == DIGIT, np.int32(ord("0")), text.codes), text.kinds)


def atom_cuts(text: Plain) -> Ints:
    """A cut before every character, except inside numbers, Latin words, URLs and emoji."""
    cuts = np.full(len(text.codes) + 1, boundaries.WORD, np.int8)
    boundaries.keep_whole(text, cuts, boundaries.ATOMS)
    return cuts


def units_between(text: Plain, cuts: Ints, hints: Ints | None) -> Units:
    """The units that the cuts leave. With `hints`, which is jieba's cut, they may join up."""
    (starts, ends, _), opens = boundaries.words_between(text, cuts)
    opens, joins = opens[:-1], np.zeros(len(starts), np.bool_)
    _break_long_sentences(opens, starts, hints)
    if hints is not None:
        joins[:-1] = (ends[:-1] == starts[1:]) & ~opens[1:]
    return Units(starts, ends, opens, joins, np.full(len(starts), -1, np.int32))


def given_units(text: Plain, starts: Ints, ends: Ints, firsts: Ints) -> Units:
    """Words that are cut already. Sentences begin at `firsts`, and after their own full stops."""
    opens = np.zeros(len(starts) + 1, np.bool_)
    opens[firsts] = True
    last_characters = text_of(np.append(text.codes, np.int32(32))[ends - 1])
    for begin, end in zip(firsts.tolist(), [*firsts[1:].tolist(), len(starts)], strict=False):
        for stop in boundaries.sentence_ends(last_characters[begin:end]):
            opens[begin + stop] = True
    _break_long_sentences(opens[:-1], starts, None)
    joins, entry = np.zeros(len(starts), np.bool_), np.full(len(starts), -1, np.int32)
    return Units(starts, ends, opens[:-1], joins, entry)


def sentences_as_units(sentences: Sequence[Sequence[str]], simplify: bool) -> tuple[Plain, Units]:
    """Lists of words, as one text with a unit for each word."""
    text = plain("".join("".join(words) + "\n" for words in sentences), simplify=simplify)
    sizes, widths = lengths(sentences), lengths(chain.from_iterable(sentences))
    ends = np.cumsum(widths) + np.repeat(np.arange(len(sizes)), sizes)
    starts = ends - widths
    if text.origin is not None:
        starts, ends = text.origin.searchsorted(starts), text.origin.searchsorted(ends)
    return text, given_units(text, starts, ends, offsets(sizes)[:-1])


def spans(units: Units, codes: Ints) -> Spans:
    """The units as words to look up."""
    return Spans(units.starts, units.ends, codes)


def _break_long_sentences(opens: Bools, starts: Ints, hints: Ints | None) -> None:
    if len(opens) <= _LONGEST_SENTENCE:
        return
    bounds = np.append(np.flatnonzero(opens), len(opens))
    for i in np.flatnonzero(np.diff(bounds) > _LONGEST_SENTENCE):
        for at in range(bounds[i] + _LONGEST_SENTENCE, bounds[i + 1] - 32, _LONGEST_SENTENCE):
            opens[at + (0 if hints is None else hints[starts[at : at + 32]].argmax())] = True
