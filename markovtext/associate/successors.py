"""The words that the cache model expects next: each place where a context was met votes for what
came after it there. A context with very many places is sampled evenly, by weight."""

from typing import NamedTuple

import numpy as np

from markovtext.associate.cache_model import HIGH, LOW, Cache, Memories, memory_of, scale_of, update
from markovtext.associate.history.suffixes import (
    ENDS_SENTENCE,
    ENDS_WORD,
    IS_PUNCTUATION,
    LINE,
    STARTS_WORD,
    Suffixes,
    at_weight,
    weight_of,
)
from markovtext.associate.history.texts import GAP
from markovtext.runtime.arrays import Float64s, Int64s
from markovtext.runtime.kernels import invariant, kernel
from markovtext.text.characters import text_of
from markovtext.text.hashing import ROOT, Strings, Trie, slot_of

_PLACES = 1024  # A context with no more places than this has them all counted.
_SAMPLED = 256
_ROOM, _LONGEST = 1 << 13, 80  # characters: of all the votes; of one
_SPACE, _GAP = ord(" "), ord(GAP)
_PART, _START, _TYPED, _GAP_BEFORE = range(4)


class Asked(NamedTuple):
    """What may be voted for."""

    words: int  # up to so many
    punctuation: bool
    completes: bool  # the rest of a half-typed word
    shortest: int  # A context of fewer characters begins inside a word, and says nothing.
    anywhere: bool  # also the words of no context


class Votes(NamedTuple):
    """Distinct continuations."""

    keys: Strings
    where: Int64s  # (votes, 4) its _PART and _START; how much of it is _TYPED; the _GAP_BEFORE it
    in_context: Float64s
    alone: Float64s  # the term of no context, which holds only if a word has just ended


class Successors(NamedTuple):
    """The terms of the cache model's equation, for every word that has any."""

    parts: tuple[Suffixes, ...]
    votes: Votes
    trie: Trie  # which numbers their keys
    rest: float  # what the contexts leave to the terms of no context and to the n-gram model

    def written(self, vote: int) -> tuple[str, str, str]:
        """As it was written: what is typed of its first word, the spaces before it, and itself."""
        part, start, typed, gap = self.votes.where[vote].tolist()
        end = start + self.votes.keys.ends.item(vote) - self.votes.keys.starts.item(vote)
        text = text_of(self.parts[part].shown[start - typed : end])
        return text[:typed], " " * gap, text[typed:]


def successors(memories: Memories, asked: Asked) -> Successors:
    """What the memories expect after their context."""
    room = min(_ROOM, _LONGEST + 4 * asked.words * sum(len(part.order) for part in memories.parts))

    def voted(cache: Cache, node: int) -> Successors:
        keys = Strings(np.empty(room, np.int64), np.empty(room, np.int64), np.empty(room, np.int32))
        out = Votes(keys, np.empty((room, 4), np.int64), np.empty(room), np.empty(room))
        trie = Trie(np.zeros(room + room // 2, np.int64), np.zeros(room + room // 2, np.int32))
        size, rest = _vote(cache, node, asked, out, trie)
        keys = Strings(
            keys.starts[:size], keys.ends[:size], keys.codes[: size and keys.ends[size - 1]]
        )
        votes = Votes(keys, out.where[:size], out.in_context[:size], out.alone[:size])
        return Successors(cache.parts, votes, trie, rest)

    return memories.search(voted, 128)


@kernel(
    cost=lambda cache, *_: sum(20.0 * min(len(part.order), _PLACES) for part in cache.parts),
    variant=invariant,
)
def _vote(cache: Cache, node: int, asked: Asked, out: Votes, trie: Trie) -> tuple[int, float]:
    """Returns the number of votes, and the rest."""
    size, rest, spoilt, left = 0, 1.0, 0.0, 1.0
    while node >= 0:
        depth, left, coefficient = cache.length[node], rest + spoilt, 0.0
        counts = asked.shortest <= depth if depth else asked.anywhere
        for part in range(len(cache.parts) if counts else 0):
            if not part or memory_of(part) != memory_of(part - 1):
                coefficient, rest = update(cache, node, memory_of(part), rest)
            suffixes = cache.parts[part]
            low, high = cache.ranges[node, part, LOW], cache.ranges[node, part, HIGH]
            whole = weight_of(suffixes, low, high)
            is_sampled = high - low > _PLACES
            for i in range(_SAMPLED if is_sampled else high - low):
                place, weight = low + i, whole / _SAMPLED
                if is_sampled:
                    place = at_weight(suffixes, low, high, (i + 0.5) * weight)
                else:
                    weight = weight_of(suffixes, place, place + 1)
                weight *= coefficient * scale_of(cache, part)
                start = suffixes.order[place] + depth
                typed = _typed(suffixes, start, depth if asked.completes else 0)
                if typed < 0:
                    spoilt += weight
                    continue
                gap = 0
                while depth and suffixes.keys[start + gap] == _SPACE:
                    gap += 1
                start += gap
                end = _end(suffixes, start, typed, asked)
                vote = _number(suffixes, start, end, out.keys, size, trie)
                if vote == size:
                    out.where[vote, _PART], out.where[vote, _START] = part, start
                    out.where[vote, _TYPED], out.where[vote, _GAP_BEFORE] = typed, gap
                    size, out.in_context[vote], out.alone[vote] = size + 1, 0.0, 0.0
                if vote >= 0:
                    (out.in_context if depth else out.alone)[vote] += weight
        node = cache.shorter[node]
    return size, left


def _typed(suffixes: Suffixes, start: int, most: int) -> int:
    """How many characters of a word lie before `start`; or -1 if they are more than `most`."""
    if suffixes.keys[start] == _SPACE or suffixes.keys[start] == LINE:
        return 0
    for typed in range(most + 1):
        if suffixes.marks[start - typed] & STARTS_WORD:
            return typed
    return -1


def _end(suffixes: Suffixes, start: int, typed: int, asked: Asked) -> int:
    """Where the words from `start` end; or `start` if none may be offered. Within a clause, a
    phrase does not end on a word of one character, which is mostly a particle."""
    keys, marks = suffixes.keys, suffixes.marks
    end, at, word_start, words = start, start, start - typed, 0
    while words < asked.words and at - start < _LONGEST and keys[at] != LINE and keys[at] != _GAP:
        if marks[at] & IS_PUNCTUATION and not asked.punctuation:
            break
        word_start = at if marks[at] & STARTS_WORD else word_start
        at += 1
        if marks[at - 1] & ENDS_WORD:
            words += asked.words if marks[at - 1] & ENDS_SENTENCE else 1
            ends_clause = keys[at] == LINE or (marks[at] | marks[word_start]) & IS_PUNCTUATION
            end = at if asked.words == 1 or at - word_start > 1 or ends_clause else end
    return end


def _number(
    suffixes: Suffixes,
    start: int,
    end: int,
    out: Strings,
    size: int,
    trie: Trie,
) -> int:
    """The number of a vote, which is `size` if it is new; or -1 if it is empty or has no room."""
    used = out.ends[size - 1] if size else 0
    if start == end or used + end - start > len(out.codes):
        return -1
    node, (slots, numbers) = ROOT, trie
    for at in range(start, end):
        key = (node + 1) << 21 | suffixes.keys[at]
        node = slot_of(slots, key)
        slots[node], out.codes[used + at - start] = key, suffixes.keys[at]
    if not numbers[node]:
        numbers[node], out.starts[size], out.ends[size] = size + 1, used, used + end - start
    return int(numbers[node] - 1)
