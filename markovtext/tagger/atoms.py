"""Text as atoms: the smallest runs of characters that a word can be made of."""

from collections.abc import Sequence
from itertools import accumulate, chain, pairwise
from typing import NamedTuple

import numpy as np

from markovtext.runtime.arrays import Bools, Int8s, Int16s, Int32s, Int64s, Ints
from markovtext.text import boundaries
from markovtext.text.characters import DIGIT, NormalisedText, normalise, simplified, text_of

_NO_ENTRIES = np.empty(0, np.int32)


class Atoms(NamedTuple):
    """For each atom: its characters, and how it stands to its neighbours."""

    starts: Int64s
    ends: Int64s
    opens: Bools  # it begins a sentence; and one more, for the end
    entry: Int32s = _NO_ENTRIES  # the user dictionary's entry that it is, or -1; or empty


class Characters(NamedTuple):
    """Text as the lexicon has it: every digit is 0, so that 2024年 is 1998年."""

    codes: Int32s
    kinds: Int16s


def folded(text: NormalisedText) -> Characters:
    """The text's characters, for looking words up."""
    if not text.present & DIGIT:
        return Characters(text.codes, text.kinds)
    return Characters(np.where(text.kinds == DIGIT, np.int32(ord("0")), text.codes), text.kinds)


def normalise_for_tagging(text: str, simplify: bool, lossless: bool = False) -> NormalisedText:
    """The text as a tagger sees it."""
    seen = normalise(text, True, lossless)
    return simplified(seen, variants=True) if simplify else seen


def joins(atoms: Atoms, atom: int) -> bool:
    """Whether a word may go on from this atom into the next."""
    is_last = atom + 1 == len(atoms.starts) or atoms.opens[atom + 1]
    if is_last or atoms.ends[atom] != atoms.starts[atom + 1]:
        return False
    return not len(atoms.entry) or bool(atoms.entry[atom] < 0 and atoms.entry[atom + 1] < 0)


def atoms_between(text: NormalisedText, cuts: Int8s) -> Atoms:
    """The atoms that the cuts leave."""
    (starts, ends, _), opens = boundaries.words_between(text, cuts)
    return Atoms(starts, ends, opens)


def given_atoms(last_characters: str, starts: Int64s, ends: Int64s, firsts: list[int]) -> Atoms:
    """Words that are cut already. Sentences begin at `firsts`, and after their own full stops."""
    opens = np.zeros(len(starts) + 1, np.bool_)
    opens[firsts] = True
    bounds = [*firsts, len(starts)]
    lines = "\n".join([last_characters[begin:end] for begin, end in pairwise(bounds)])
    stops = np.fromiter(boundaries.sentence_ends(lines), np.int64)
    if len(firsts) > 1:  # Each line end has moved the stops after it by one.
        stops -= (np.arange(1, len(firsts)) + firsts[1:]).searchsorted(stops, "right")
    opens[stops] = True
    return Atoms(starts, ends, opens)


def last_characters(text: NormalisedText, ends: Ints) -> str:
    """One for each word."""
    return text_of(text.codes.take(ends - 1, mode="clip")) if len(text.codes) else " " * len(ends)


def sentences_as_atoms(
    sentences: Sequence[Sequence[str]], simplify: bool
) -> tuple[NormalisedText, Atoms]:
    """Lists of words, as one text with an atom for each word."""
    text = normalise_for_tagging("\n".join(map("".join, sentences)), simplify)
    firsts = [0, *accumulate(map(len, sentences))]
    widths = np.fromiter(map(len, chain.from_iterable(sentences)), np.int64, firsts[-1])
    ends = widths.cumsum()
    if len(sentences) > 1:
        ends += np.repeat(np.arange(len(sentences)), np.diff(firsts))
    starts = ends - widths
    if text.origin is not None:
        starts, ends = (
            text.origin.searchsorted(at).clip(max=len(text.codes)) for at in (starts, ends)
        )
    return text, given_atoms(last_characters(text, ends), starts, ends, firsts[:-1])
