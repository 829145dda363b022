"""The proposer for pinyin, which walks a graph of syllables and a lexicon together."""

import math
from typing import NamedTuple

import numpy as np

from markovtext.associate.cache_model import Memories, frequency
from markovtext.associate.history.suffixes import Suffixes
from markovtext.lattice import Spans, put
from markovtext.ngram.table import Table
from markovtext.ngram.vocabulary import UNKNOWN
from markovtext.runtime.arrays import Float32s, Float64s, Int64s, frozen, insert_ranked, log32
from markovtext.runtime.kernels import invariant, kernel
from markovtext.spelling.lexicon import Pronunciations
from markovtext.spelling.tones import BITS
from markovtext.text.hashing import Strings
from markovtext.text.sorting import first_from
from markovtext.viterbi import IMPOSSIBLE

# The kinds of edge. A slip is hidden if the letters spell whole syllables all the same.
EXACT, INITIAL, SLIP, HIDDEN_SLIP = range(4)
_HIDDEN_ALONE = -3.0  # nats against mending one in a word of one character; chosen on held-out text
_ENTRY_BITS = 25
_MOST_TONES = 12  # of a word's syllables, whose typed tones are kept
_REACH = 128  # positions of one word
_ROOM = 1 << 13  # on the stack, which needs a few hundred for each syllable of a word
_LOW, _HIGH, _DEPTH, _POSITION, _TONES, _KIND = range(6)


class Edges(NamedTuple):
    """The syllable graph. The edges from position p are first[p]:first[p + 1]."""

    first: Int64s
    end: Int64s
    low: Int64s  # It stands for the syllables low:high.
    high: Int64s
    kind: Int64s
    tone: Int64s
    cost: Float64s


class Index(NamedTuple):
    """A lexicon, ready for one model."""

    lexicon: Pronunciations
    alone: Float32s  # (entries,) log P(the word), with no context
    order: Int64s  # the entries, with each syllable's characters in the order of their likelihood

    @classmethod
    def of(cls, lexicon: Pronunciations, table: Table) -> Index:
        """A word that the model thinks impossible is just very unlikely here."""
        word = np.where(lexicon.word < table.first[1] - 1, lexicon.word, UNKNOWN)
        alone = log32(table.probability[1 + word].clip(min=1e-30))
        order, singles = np.arange(len(word)), np.flatnonzero(np.diff(lexicon.bounds) == 1)
        keys = -(alone + lexicon.weight)[singles], lexicon.codes[lexicon.bounds[singles]]
        order[singles] = singles[np.lexsort(keys)]
        return frozen(cls(frozen(lexicon), alone, order))


class Found(NamedTuple):
    """The words that were found."""

    spans: Spans
    entries: Int64s
    tones: Int64s  # as typed: BITS for each syllable
    promise: Float64s  # log P(the word) with no context, by the model or by what is remembered


class _Work(NamedTuple):
    stack: Int64s  # (_ROOM, 6) The entries _LOW:_HIGH share the _DEPTH syllables so far.
    costs: Float64s  # (_ROOM,)
    items: Int64s  # (_REACH, most) tones << _ENTRY_BITS | entry, by how many positions they take
    scores: Float64s
    sizes: Int64s  # (_REACH,)
    floors: Float64s  # (_REACH,) the score that another item must beat
    margin: float


def propose(index: Index, edges: Edges, memories: Memories, most: int, margin: float) -> Found:
    """The likeliest `most` entries between each two positions, within `margin` of the best."""
    room = 8 * len(edges.cost) + 16 * most
    ranked = np.empty(_REACH * most, np.int64), np.empty(_REACH * most), np.zeros(_REACH, np.int64)
    work = _Work(
        np.empty((_ROOM, 6), np.int64),
        np.empty(_ROOM),
        *ranked,
        np.full(_REACH, IMPOSSIBLE),
        margin,
    )
    while True:
        out = Found(
            Spans.empty(room), np.empty(room, np.int64), np.empty(room, np.int64), np.empty(room)
        )
        count = _propose(edges, index, memories.parts, bool(memories), work, out)
        if count <= room:
            spans, entries, tones, promise = out
            return Found(spans.first(count), entries[:count], tones[:count], promise[:count])
        room = count


@kernel(cost=lambda edges, *_: 150.0 * len(edges.cost), variant=invariant)
def _propose(
    edges: Edges,
    index: Index,
    parts: tuple[Suffixes, ...],
    remembers: bool,
    work: _Work,
    out: Found,
) -> int:
    count, most = 0, len(work.items) // _REACH
    for start in range(len(edges.first) - 1):
        if edges.first[start] == edges.first[start + 1]:
            continue
        _search(edges, index, parts, remembers, work, start)
        for size in range(_REACH):
            for at in range(size * most, size * most + work.sizes[size]):
                entry = work.items[at] & (1 << _ENTRY_BITS) - 1
                promise = _promise(index, parts, entry) if remembers else index.alone[entry]
                if count < len(out.entries):
                    out.entries[count], out.tones[count] = entry, work.items[at] >> _ENTRY_BITS
                    out.promise[count] = promise
                word = index.lexicon.word[entry]
                count = put(out.spans, count, start, start + size, word, work.scores[at] - promise)
            work.sizes[size], work.floors[size] = 0, IMPOSSIBLE
    return count


def _promise(index: Index, parts: tuple[Suffixes, ...], entry: int) -> float:
    bounds, alone = index.lexicon.bounds, 0.0 + index.alone[entry]
    remembered = frequency(parts, index.lexicon.characters, bounds[entry], bounds[entry + 1])
    return math.log(math.exp(alone) + remembered) if remembered else float(alone)


def _search(
    edges: Edges,
    index: Index,
    parts: tuple[Suffixes, ...],
    remembers: bool,
    work: _Work,
    start: int,
) -> None:
    """Depth first. A word that has a slip has no other, and no initials."""
    lexicon, stack = index.lexicon, work.stack
    words = Strings(lexicon.bounds[:-1], lexicon.bounds[1:], lexicon.codes)
    height = _push(work, 0, 0, len(lexicon.word), 0, start, 0, EXACT, 0.0)
    while height:
        height -= 1
        low, high, depth = stack[height, _LOW], stack[height, _HIGH], stack[height, _DEPTH]
        position, tones, kind = (
            stack[height, _POSITION],
            stack[height, _TONES],
            stack[height, _KIND],
        )
        cost, size = work.costs[height], position - start
        longer = first_from(words, low, high, depth, 0)
        recalls = remembers and (depth > 1 or kind < SLIP)
        own_cost = cost + _HIDDEN_ALONE * (depth == 1 and kind == HIDDEN_SLIP)
        for entry in index.order[low:longer]:
            promise = _promise(index, parts, entry) if recalls else index.alone[entry]
            score = own_cost + lexicon.weight[entry] + promise
            if score > work.floors[size]:
                _keep(work, size, tones << _ENTRY_BITS | entry, score)
            elif depth == 1 and not recalls:
                break
        low = longer
        if low == high or position + 1 == len(edges.first):
            continue
        for edge in range(edges.first[position], edges.first[position + 1]):
            after, other = edges.end[edge], edges.kind[edge]
            if after - start >= _REACH or (kind and other and max(kind, other) >= SLIP):
                continue
            toned = tones | edges.tone[edge] << BITS * depth if depth < _MOST_TONES else tones
            at = first_from(words, low, high, depth, edges.low[edge])
            while at < high and words.codes[words.starts[at] + depth] < edges.high[edge]:
                end = first_from(words, at, high, depth, words.codes[words.starts[at] + depth] + 1)
                total = cost + edges.cost[edge]
                height = _push(
                    work, height, at, end, depth + 1, after, toned, max(kind, other), total
                )
                at = end


def _keep(work: _Work, size: int, item: int, score: float) -> None:
    most = len(work.items) // _REACH
    items, scores = work.items[size * most : (size + 1) * most], work.scores[size * most :]
    work.sizes[size] = insert_ranked(items, scores, work.sizes[size], item, score)
    work.floors[size] = scores[most - 1] if work.sizes[size] == most else IMPOSSIBLE
    work.floors[size] = max(work.floors[size], scores[0] - work.margin)


def _push(
    work: _Work,
    height: int,
    low: int,
    high: int,
    depth: int,
    position: int,
    tones: int,
    kind: int,
    cost: float,
) -> int:
    height, stack = min(height, _ROOM - 1), work.stack
    stack[height, _LOW], stack[height, _HIGH], stack[height, _DEPTH] = low, high, depth
    stack[height, _POSITION], stack[height, _TONES], stack[height, _KIND] = position, tones, kind
    work.costs[height] = cost
    return height + 1
