"""The heaviest whole lines that begin with a prefix of characters, pinyin, initials or a mix.

Sorted lines serve as a trie, in which a prefix is a range. What is typed is an automaton whose
states are its offsets, kept as the bits of one number. The search runs the automaton down the
trie, and leaps over each range in which it dies or comes to its end.
"""

import re
from typing import NamedTuple

import numpy as np

from markovtext.associate.history.suffixes import LINE
from markovtext.runtime.arrays import Float64s, Int32s, Int64s, frozen, insert_ranked
from markovtext.runtime.kernels import invariant, kernel
from markovtext.text import pronunciation
from markovtext.text.characters import code_points
from markovtext.text.hashing import Strings, hash_table, slot_of
from markovtext.text.sorting import narrowed

_BLOCK = 32  # lines
_SPELT = 60  # Only so many characters at the end of a prefix may be pinyin, as each takes a bit.
_READINGS, _LETTERS = 5, 6  # of a character; of a syllable
_TONELESS = str.maketrans("āáǎàēéěèīíǐìōóǒòūúǔùǖǘǚǜü’", "aaaaeeeeiiiioooouuuuvvvvv'")
_SPACE, _APOSTROPHE, _A, _H, _Z = map(ord, " 'ahz")


class Lines(NamedTuple):
    """Distinct lines, sorted by their keys."""

    keys: Strings
    shared: Int32s  # (lines + 1,) how many characters each has in common with the one before
    leap: Int32s  # (lines,) the next line that shares fewer
    parting: Int32s  # (lines + 1,) the `_bit` of each way to begin its first character not shared
    rank: Int32s  # (lines,) the heaviest has the highest; 0 for a line that is never offered
    peak: Int32s  # the highest rank in each _BLOCK of lines
    cumulative: Float64s  # (lines + 1,) the weight of those before each
    characters: Int64s  # a hash table of those that have readings
    readings: Int32s  # (slots, _READINGS) a syllable has its letters in fives of bits, first lowest

    @classmethod
    def of(cls, keys: Int32s, rank: Int32s, weights: Float64s, arrays: dict[str, Int32s]) -> Lines:
        """From keys with a LINE around each line, and the `arrays_of` those."""
        peak = np.maximum.reduceat(rank, np.arange(0, len(rank), _BLOCK))
        cumulative = np.append(0, np.cumsum(weights * (rank > 0)))
        table = hash_table(arrays["alphabet"], arrays["readings"].reshape(-1, _READINGS))
        lines = frozen(strings_between(keys))
        links = arrays["shared"], arrays["leap"], arrays["parting"]
        return frozen(cls(lines, *links, rank, peak, cumulative, *table))


def strings_between(codes: Int32s) -> Strings:
    """The lines between each LINE and the next."""
    breaks = np.flatnonzero(codes == LINE)
    return Strings(breaks[:-1] + 1, breaks[1:], codes)


def arrays_of(keys: Int32s) -> dict[str, Int32s]:
    """What is slow to make of `Lines`, so that a file keeps it."""
    lines = strings_between(keys)
    shared, leap = np.zeros(len(lines.starts) + 1, np.int32), np.empty(len(lines.starts), np.int32)
    _link(leap, shared, lines)
    alphabet = np.flatnonzero(np.bincount(keys)).astype(np.int32)
    readings = np.zeros((len(alphabet), _READINGS), np.int32)
    ways = np.zeros(alphabet[-1] + 1, np.int32)
    for row, code in enumerate(alphabet.tolist()):
        syllables = pronunciation.spellings_in_use(chr(code))[:_READINGS]
        for column, syllable in enumerate(syllables):
            readings[row, column] = sum(ord(c) - _A + 1 << 5 * i for i, c in enumerate(syllable))
        beginnings = {_bit(code), *(_bit(ord(syllable[0])) for syllable in syllables)}
        ways[code] = -1 if code == _SPACE else sum(beginnings)
    parting = np.append(ways[keys[lines.starts + shared[:-1]]], np.int32(-1))
    return {
        "shared": shared,
        "leap": leap,
        "parting": parting,
        "alphabet": alphabet,
        "readings": readings.ravel(),
    }


def heaviest(lines: Lines, prefix: str, k: int, loose: bool) -> tuple[list[int], float]:
    """The k heaviest lines that begin with the keys `prefix`, and the weight of all that do.
    A line's space may be left out before a letter or, if `loose`, anywhere."""
    pinyin = re.search(".+" if loose else "[a-z].*", prefix[-_SPELT:].translate(_TONELESS))
    letters = code_points(pinyin[0] if pinyin else "")
    best, states = np.empty(k, np.int64), np.empty(4 * _SPELT, np.int64)
    found, weight = _search(lines, code_points(prefix), letters, loose, states, best, np.empty(k))
    return best[:found].tolist(), weight


@kernel(cost=3.0)
def _link(leap: Int32s, shared: Int32s, lines: Strings) -> None:
    starts, ends, keys = lines
    for line in range(1, len(leap)):
        size, most = 0, ends[line] - starts[line]
        while size < most and keys[starts[line] + size] == keys[starts[line - 1] + size]:
            size += 1
        shared[line] = size
    for line in range(len(leap) - 1, -1, -1):
        later = line + 1
        while later < len(leap) and shared[later] >= shared[line]:
            later = leap[later]
        leap[line] = later


@kernel(cost=lambda lines, *_: 5.0 * min(len(lines.rank), 40_000), variant=invariant)
def _search(
    lines: Lines,
    typed: Int32s,
    letters: Int32s,
    loose: bool,
    states: Int64s,
    best: Int64s,
    ranks: Float64s,
) -> tuple[int, float]:
    """`letters` is the end of what was `typed`, which may be pinyin; the rest stands for itself.
    `states[n]` has the offsets into that end which the next n characters of a line can reach."""
    line, high, literal = 0, len(lines.rank), len(typed) - len(letters)
    for depth in range(literal):
        line, high = narrowed(lines.keys, line, high, depth, typed[depth])
    rest, found, weight, depth = typed[literal:], 0, 0.0, 0
    states[0], done = 1, 1 << len(rest)
    while line < high:
        start = lines.keys.starts[line] + literal
        size = min(lines.keys.ends[line] - start, len(states) - 1)
        while depth < size and 0 < states[depth] < done:
            key = lines.keys.codes[start + depth]
            states[depth + 1] = _read(lines, rest, letters, loose, states[depth], key)
            depth += 1
        end = line + 1
        if not 0 < states[depth] < done:  # That holds for all the lines that begin alike.
            while end < high and lines.shared[end] >= literal + depth:
                end = lines.leap[end]
            end = min(end, high)
        if states[depth] >= done:
            weight += lines.cumulative[end] - lines.cumulative[line]
            found = _collect(lines, line, end, best, ranks, found)
        line, depth = end, lines.shared[end] - literal
        if line < high:
            line = _past_misfits(lines, line, high, rest, letters, states[depth])
            depth = lines.shared[line] - literal
    return found, weight


def _past_misfits(
    lines: Lines, line: int, high: int, typed: Int32s, letters: Int32s, states: int
) -> int:
    """Pass over the branches from this one on whose character cannot come next. That reads no text,
    and so spares most of the waits for memory."""
    wanted, depth, at = 0, lines.shared[line], 0
    while states >> at:
        wanted |= _bit(typed[at]) | _bit(letters[at]) if states >> at & 1 else 0
        at += 1
    while line < high and lines.shared[line] == depth and not lines.parting[line] & wanted:
        line += 1
        while line < high and lines.shared[line] > depth:
            line = lines.leap[line]
    return line


def _bit(key: int) -> int:
    """Each letter has one of its own, and other characters share the rest."""
    return 1 << (key - _A if _A <= key <= _Z else 26 + key % 5)


def _read(lines: Lines, typed: Int32s, letters: Int32s, loose: bool, states: int, key: int) -> int:
    """The offsets that one more character of a line leads to."""
    after, slot, at = 0, slot_of(lines.characters, key), 0
    while states >> at:
        if states >> at & 1:
            is_letter = _A <= letters[at] <= _Z
            if typed[at] == key:
                after |= 1 << at + 1
            elif key == _SPACE and (is_letter or loose):
                after |= 1 << at
            for column in range(_READINGS if is_letter else 0):
                if not lines.readings[slot, column]:
                    break
                after |= _spell(letters, at, lines.readings[slot, column])
        at += 1
    return after


def _spell(typed: Int32s, at: int, syllable: int) -> int:
    """The offsets after a syllable that is typed from `at`: whole, as its initial, or as far as the
    typing goes. A space or an apostrophe may follow it."""
    after = 0
    for size in range(1, min(_LETTERS, len(typed) - at) + 1):
        end = at + size
        if typed[end - 1] - _A + 1 != syllable & 31 or not syllable:
            break
        syllable >>= 5
        is_initial = size == 1 or (size == 2 and typed[end - 1] == _H)
        if is_initial or not syllable or end == len(typed):
            after |= 1 << end
            if end < len(typed) and (typed[end] == _SPACE or typed[end] == _APOSTROPHE):
                after |= 1 << end + 1
    return after


def _collect(lines: Lines, low: int, high: int, best: Int64s, ranks: Float64s, found: int) -> int:
    """Put the lines low:high among the best so far."""
    for block in range(low // _BLOCK, (high + _BLOCK - 1) // _BLOCK):
        if found < len(best) or lines.peak[block] > ranks[found - 1]:
            for line in range(max(low, block * _BLOCK), min(high, (block + 1) * _BLOCK)):
                if lines.rank[line]:
                    found = insert_ranked(best, ranks, found, line, 0.0 + lines.rank[line])
    return found
