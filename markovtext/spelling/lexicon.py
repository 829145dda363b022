"""The pronunciation lexicon: words by their syllables."""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from markovtext.errors import InputError
from markovtext.ngram.vocabulary import FIRST_WORD, UNKNOWN, Vocabulary
from markovtext.runtime.arrays import (
    Bools,
    Float32s,
    Int32s,
    Int64s,
    frozen,
    lengths,
    offsets,
    ranges,
)
from markovtext.spelling import syllables
from markovtext.text import pronunciation
from markovtext.text.characters import CHINESE, code_points, kind_of, text_of
from markovtext.text.hashing import Strings

Entry = tuple[Sequence[str], str, int, float]  # syllables, characters, id, log of its share
_RARE_CHARACTER = -3.0  # beside an unknown word


class Pronunciations(NamedTuple):
    """Entries, sorted by their syllables. Those of entry e are `codes[bounds[e]:bounds[e + 1]]`."""

    bounds: Int64s
    codes: Int32s
    characters: Int32s  # one for each syllable
    word: Int32s  # (entries,) its id, or UNKNOWN
    weight: Float32s  # (entries,) log P(this pronunciation | the word)

    @classmethod
    def of(cls, entries: Iterable[Entry]) -> Pronunciations:
        """From entries in any order."""
        rows = sorted(
            (tuple(map(syllables.number, spoken)), *rest)
            for spoken, *rest in entries
            if len(spoken) == len(rest[0])  # type: ignore[arg-type]
        )
        columns: list[Any] = list(zip(*rows, strict=True)) or [()] * 4
        codes = np.array([code for one in columns[0] for code in one], np.int32)
        numbers = np.array(columns[2], np.int32), np.array(columns[3], np.float32)
        return frozen(
            cls(offsets(lengths(columns[0])), codes, code_points("".join(columns[1])), *numbers)
        )

    def chosen(self, which: Bools) -> Pronunciations:
        """Some of the entries."""
        sizes = np.diff(self.bounds)
        letters = which.repeat(sizes)
        columns = (
            self.codes[letters],
            self.characters[letters],
            self.word[which],
            self.weight[which],
        )
        return frozen(Pronunciations(offsets(sizes[which]), *columns))

    def text(self, entry: int) -> str:
        """An entry's characters."""
        return text_of(self.characters[self.bounds[entry] : self.bounds[entry + 1]])

    def texts(self, entries: Int64s) -> Strings:
        """The characters of some entries, end to end."""
        starts = self.bounds[entries]
        sizes = self.bounds[entries + 1] - starts
        bounds = offsets(sizes)
        return Strings(bounds[:-1], bounds[1:], self.characters[ranges(starts, sizes)])

    def all_syllables(self) -> frozenset[str]:
        """Those that any entry has."""
        return frozenset(map(syllables.letters_of, np.unique(self.codes).tolist()))

    def syllables(self, entry: int) -> list[str]:
        """An entry's syllables."""
        spoken = self.codes[self.bounds[entry] : self.bounds[entry + 1]]
        return list(map(syllables.letters_of, spoken.tolist()))


def entries_of(words: Iterable[tuple[str, int]], weight: float = 0.0) -> Iterator[Entry]:
    """The entries of words and their ids, by pypinyin."""
    return (
        (spoken, word, number, share + weight)
        for word, number in words
        for spoken, share in pronunciation.pronunciations_of(word)
    )


def lacking(vocabulary: Vocabulary, covered: Int32s) -> Iterator[Entry]:
    """The entries of the model's Chinese words that are not `covered`. If none is, also those of
    the characters that the model lacks, so that every syllable has one."""
    missing = np.setdiff1d(np.arange(FIRST_WORD, len(vocabulary)), covered).tolist()
    words = [
        (word, number) for number in missing if kind_of((word := vocabulary[number])[0]) & CHINESE
    ]
    yield from entries_of(words)
    if not len(covered):
        known = {word for word, _ in words}
        yield from entries_of(
            ((c, UNKNOWN) for c in pronunciation.characters() if c not in known), _RARE_CHARACTER
        )


def of_table(
    readings: list[tuple[str, str]], vocabulary: Vocabulary, others: Iterable[Pronunciations]
) -> list[Pronunciations]:
    """A course's table of syllables and characters, each with P(syllable | character) = 1. Entries
    of the `others` that it can spell stay as they are, so a model of words keeps its words."""
    pairs = {(syllables.standard(syllable), character) for syllable, character in readings}
    keys = np.array(
        [syllables.number(syllable) << 21 | ord(one) for syllable, one in pairs], np.int64
    )
    found = []
    for lexicon in others:
        is_listed = np.isin(lexicon.codes.astype(np.int64) << 21 | lexicon.characters, keys)
        found.append(lexicon.chosen(np.diff(offsets(~is_listed)[lexicon.bounds]) == 0))
        for entry in np.flatnonzero(np.diff(found[-1].bounds) == 1).tolist():
            pairs.discard((found[-1].syllables(entry)[0], found[-1].text(entry)))
    ids = {character: vocabulary.id_of(character) for _, character in pairs}
    rest = (
        ([syllable], one, ids[one], 0.0 if ids[one] else _RARE_CHARACTER) for syllable, one in pairs
    )
    return [*found, Pronunciations.of(rest)]


def of_fcitx(lines: Iterable[str], vocabulary: Vocabulary) -> Pronunciations:
    """From Fcitx's dictionary: a word, its syllables joined by ', and perhaps a log10 weight."""
    index = {word: number for number, word in enumerate(vocabulary.words)}
    entries: list[Entry] = []
    for fields in filter(None, map(str.split, lines)):
        if len(fields) < 2:
            raise InputError(f"not a line of Fcitx's dictionary: {fields[0]!r}")
        word, spoken, weight, *_ = *fields, "0"
        if spoken.islower():
            parts = list(map(syllables.standard, spoken.split("'")))
            entries.append((parts, word, index.get(word, UNKNOWN), float(weight) * math.log(10)))
    return Pronunciations.of(
        [*entries, *lacking(vocabulary, np.array([one[2] for one in entries], np.int32))]
    )
