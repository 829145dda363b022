"""What some keys may stand for: a table from each way of typing a syllable to the syllables.

This is the channel model, P(keys | syllable). A cost is in nats, and was chosen on held-out text.
"""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from markovtext.runtime.arrays import Int64s, lengths, offsets
from markovtext.spelling import schemes
from markovtext.spelling.slips import slips
from markovtext.spelling.syllables import LONGEST, beginning_with, has_vowel, heard_alike, number

_UNFINISHED, _GOES_ON, _FUZZY, _ERHUA = -1.0, -4.5, -3.0, -1.0

Meaning = tuple[int, int, float]  # the syllables low:high, and their cost


class Typing(NamedTuple):
    """How the pinyin is typed."""

    scheme: str = schemes.FULL
    fuzzy: bool = False
    strict: bool = False  # It has only whole syllables.


class Spellings:
    """Each dictionary gives keys a *group*, whose meanings are `first[group]:first[group + 1]`."""

    def __init__(self, syllables: Iterable[str], typing: Typing) -> None:
        self.is_full, self.is_strict = typing.scheme == schemes.FULL, typing.strict
        self._groups: list[list[Meaning]] = []
        keys = {one: schemes.keys_of(one, typing.scheme) for one in sorted(syllables)}
        whole = {one: ways for one, ways in keys.items() if has_vowel(one) and ways}
        self.whole = self._grouped(_exactly(whole, typing))
        self.has_semicolon = any(";" in typed for typed in self.whole)
        self.alone = self._grouped(_exactly(keys, typing._replace(fuzzy=False)))
        """Between separators, n and ng are syllables too."""
        loose = {} if typing.strict else whole
        self.erhua = self._grouped([("r", _just("er", _ERHUA))] * (self.is_full and bool(loose)))
        self.initials = self._grouped(_initials(loose, typing.scheme))
        self.unfinished = self._grouped(_unfinished(loose))
        self.slipped = self._grouped(_slipped(loose))
        self.first: Int64s = offsets(lengths(self._groups))
        self.best = np.array([max(cost for _, _, cost in group) for group in self._groups])
        meanings = np.array([one for group in self._groups for one in group]).reshape(-1, 3)
        self.low, self.high = meanings[:, :2].T.astype(np.int64)
        self.costs = meanings[:, 2].copy()

    def reached(self, letters: str) -> dict[int, int]:
        """The beginnings of some letters that are whole syllables: the fewest, by their length."""
        fewest = {0: 0}
        for at in range(len(letters)):
            for end in range(at + 1, min(at + LONGEST, len(letters)) + 1) if at in fewest else ():
                if letters[at:end] in self.whole:
                    fewest[end] = min(fewest.get(end, end), fewest[at] + 1)
        return fewest

    def count(self, letters: str) -> int:
        """The fewest whole syllables that the letters spell; 0 if they spell none."""
        return self.reached(letters).get(len(letters), 0)

    def _grouped(self, pairs: Iterable[tuple[str, Meaning]]) -> dict[str, int]:
        """Of several ways to the same syllables, the cheapest counts."""
        costs: defaultdict[str, dict[tuple[int, int], float]] = defaultdict(dict)
        for typed, (low, high, cost) in pairs:
            costs[typed][low, high] = max(cost, costs[typed].get((low, high), cost))
        first = len(self._groups)
        self._groups += [[(*key, cost) for key, cost in one.items()] for one in costs.values()]
        return {typed: group for group, typed in enumerate(costs, first)}


@lru_cache(8)
def spellings_of(syllables: frozenset[str], typing: Typing) -> Spellings:
    """Most models have the same syllables, and so can share a table."""
    return Spellings(syllables, typing)


Keys = dict[str, list[str]]  # the ways to type each syllable
Pairs = Iterable[tuple[str, Meaning]]


def _just(syllable: str, cost: float) -> Meaning:
    return number(syllable), number(syllable) + 1, cost


def _exactly(keys: Keys, typing: Typing) -> Pairs:
    for syllable in keys:
        alike = heard_alike(syllable) if typing.fuzzy else {syllable: 0}
        for heard, differences in alike.items():
            for typed in keys.get(heard) or schemes.keys_of(heard, typing.scheme):
                yield typed, _just(syllable, _FUZZY * differences)


def _initials(keys: Keys, scheme: str) -> Pairs:
    """In full pinyin, z stands for zh too, since those syllables begin with it."""
    for initial in sorted({schemes.initial_and_final(one)[0] for one in keys} - {""}):
        if scheme == schemes.FULL or len(initial) > 1 or initial not in "zcs":
            yield schemes.initial_key(initial, scheme), (*beginning_with(initial), 0.0)
        else:
            low, high = beginning_with(initial)
            yield initial, (low, number(initial + "h"), 0.0)
            yield initial, (beginning_with(initial + "h")[1], high, 0.0)


def _unfinished(keys: Keys) -> Pairs:
    """Keys that spell a syllable already are less likely to be going on."""
    finished = {typed for ways in keys.values() for typed in ways}
    for syllable, ways in keys.items():
        for typed in ways:
            for begun in (typed[:size] for size in range(1, len(typed))):
                yield begun, _just(syllable, _GOES_ON if begun in finished else _UNFINISHED)


def _slipped(keys: Keys) -> Pairs:
    for syllable, (usual, *others) in keys.items():
        for typed, cost in slips(usual):
            if typed not in others:
                yield typed, _just(syllable, cost)
