"""Words by their syllables, and the proposer that finds them in typed pinyin."""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from markovtext.associate.cache_model import Memories, frequency
from markovtext.associate.history.suffixes import Suffixes
from markovtext.associate.scorer import for_model
from markovtext.errors import InputError
from markovtext.lattice import Spans, put
from markovtext.ngram.table import Table
from markovtext.ngram.vocabulary import FIRST_WORD, UNKNOWN, Vocabulary
from markovtext.runtime.arrays import (
    Float32s,
    Float64s,
    Int32s,
    Int64s,
    frozen,
    insert_ranked,
    lengths,
    offsets,
    ranges,
)
from markovtext.runtime.kernels import kernel
from markovtext.spelling import syllables
from markovtext.text import pronunciation
from markovtext.text.characters import CHINESE, code_points, kind_of, text_of
from markovtext.text.hashing import Strings
from markovtext.text.sorting import narrowed

Entry = tuple[Sequence[str], str, int, float]  # syllables, characters, id, log of its share
_ENTRY_BITS = 25
_MOST_TONES = 12  # of a word's syllables, whose typed tones are kept
_REACH = 64  # letters of one word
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

    def text(self, entry: int) -> str:
        """An entry's characters."""
        return text_of(self.characters[self.bounds[entry] : self.bounds[entry + 1]])

    def texts(self, entries: Int64s) -> Strings:
        """The characters of some entries, end to end."""
        starts = self.bounds[entries]
        sizes = self.bounds[entries + 1] - starts
        bounds = offsets(sizes)
        return Strings(bounds[:-1], bounds[1:], self.characters[ranges(starts, sizes)])

    def has_tones(self, entry: int, tones: int) -> bool:
        """Whether an entry can be read with these tones: three bits a syllable, 0 for any."""
        spoken = self.codes[self.bounds[entry] : self.bounds[entry + 1]].tolist()
        return all(
            not (tone := tones >> 3 * i & 7)
            or tone in pronunciation.tones(character, syllables.letters_of(code))
            for i, (character, code) in enumerate(zip(self.text(entry), spoken, strict=True))
        )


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


class Edges(NamedTuple):
    """The syllable graph. The edges from position p are first[p]:first[p + 1]."""

    first: Int64s
    rows: Int64s  # (edges, 4) the position after it; the syllables low:high; the tone or 0
    cost: Float64s


class _Familiar(NamedTuple):
    table: Table
    parts: tuple[Suffixes, ...]


class _Work(NamedTuple):
    stack: Int64s  # (room, 5) the entries low:high; their depth; the position; the tones
    costs: Float64s
    items: Int64s  # (_REACH, most) tones << _ENTRY_BITS | entry, by how many letters they take
    scores: Float64s
    sizes: Int64s


def propose(
    lexicon: Pronunciations, edges: Edges, table: Table, memories: Memories, most: int
) -> tuple[Spans, Int64s, Int64s]:
    """The likeliest `most` entries for each run of letters: their spans, numbers and tones."""
    room = 40 * len(edges.cost) + 2 * most
    work = _Work(
        np.empty((1 << 13, 5), np.int64),
        np.empty(1 << 13),
        np.empty(_REACH * most, np.int64),
        np.empty(_REACH * most),
        np.empty(_REACH, np.int64),
    )
    while (
        count := _propose(
            edges,
            lexicon,
            _Familiar(table, memories.parts),
            work,
            spans := Spans.empty(room),
            items := np.empty(room, np.int64),
        )
    ) > room:
        room = count
    return spans.first(count), items[:count] & (1 << _ENTRY_BITS) - 1, items[:count] >> _ENTRY_BITS


@kernel(cost=lambda edges, *_: 1500.0 * len(edges.cost))
def _propose(
    edges: Edges,
    lexicon: Pronunciations,
    familiar: _Familiar,
    work: _Work,
    out: Spans,
    items: Int64s,
) -> int:
    count, most = 0, len(work.items) // _REACH
    for start in range(len(edges.first) - 1):
        if edges.first[start] == edges.first[start + 1]:
            continue
        _search(edges, lexicon, familiar, work, start)
        for size in range(_REACH):
            for at in range(size * most, size * most + work.sizes[size]):
                entry = work.items[at] & (1 << _ENTRY_BITS) - 1
                if count < len(items):
                    items[count] = work.items[at]
                prior = work.scores[at] - _promise(familiar, lexicon, entry)
                count = put(out, count, start, start + size, lexicon.word[entry], prior)
    return count


def _promise(familiar: _Familiar, lexicon: Pronunciations, entry: int) -> float:
    """How likely an entry is with no context, by the model or by what is remembered."""
    table, bounds = familiar.table, lexicon.bounds
    alone = 0.0 + table.probability[1 + for_model(table, lexicon.word[entry])]
    remembered = frequency(familiar.parts, lexicon.characters, bounds[entry], bounds[entry + 1])
    return math.log(max(alone + remembered, 1e-30))


def _search(
    edges: Edges, lexicon: Pronunciations, familiar: _Familiar, work: _Work, start: int
) -> None:
    """Walk the syllable graph and the sorted entries together, depth first."""
    words = Strings(lexicon.bounds[:-1], lexicon.bounds[1:], lexicon.codes)
    stack, most = work.stack, len(work.items) // _REACH
    for size in range(_REACH):
        work.sizes[size] = 0
    height = _push(work, 0, 0, len(lexicon.word), 0, start, 0, 0.0)
    while height:
        height -= 1
        low, high, depth = stack[height, 0], stack[height, 1], stack[height, 2]
        position = stack[height, 3]
        tones, cost, size = stack[height, 4], work.costs[height], position - start
        while low < high and words.ends[low] - words.starts[low] == depth:
            score = cost + lexicon.weight[low] + _promise(familiar, lexicon, low)
            items = work.items[size * most : (size + 1) * most]
            scores = work.scores[size * most : (size + 1) * most]
            work.sizes[size] = insert_ranked(
                items, scores, work.sizes[size], tones << _ENTRY_BITS | low, score
            )
            low += 1
        if position + 1 == len(edges.first):
            continue
        for edge in range(edges.first[position], edges.first[position + 1]):
            after = edges.rows[edge, 0]
            toned = tones | edges.rows[edge, 3] << 3 * depth if depth < _MOST_TONES else tones
            at = narrowed(words, low, high, depth, edges.rows[edge, 1])[0]
            while (
                at < high
                and words.codes[words.starts[at] + depth] < edges.rows[edge, 2]
                and after - start < _REACH
            ):
                end = narrowed(words, at, high, depth, words.codes[words.starts[at] + depth])[1]
                height = _push(
                    work, height, at, end, depth + 1, after, toned, cost + edges.cost[edge]
                )
                at = end


def _push(
    work: _Work,
    height: int,
    low: int,
    high: int,
    depth: int,
    position: int,
    tones: int,
    cost: float,
) -> int:
    """The stack holds a few hundred syllables for each depth, so it is never full in practice."""
    height = min(height, len(work.costs) - 1)
    work.stack[height, 0], work.stack[height, 1], work.stack[height, 2] = low, high, depth
    work.stack[height, 3], work.stack[height, 4], work.costs[height] = position, tones, cost
    return height + 1
