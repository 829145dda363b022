"""The channel model of correction: for each character, those that a writer may have meant by it."""

import math
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from itertools import permutations
from typing import NamedTuple

import numpy as np

from markovtext.runtime import files
from markovtext.runtime.arrays import Float64s, Int32s, count_pairs
from markovtext.spelling.schemes import initial_and_final
from markovtext.spelling.search import Index
from markovtext.spelling.syllables import heard_alike, letters_of
from markovtext.text import script
from markovtext.text.characters import code_points

# In nats, chosen on held-out text: log P(the wrong character | the right one), by their sounds.
_SAME, _NEAR, _FAR = -4.5, -6.5, -8.0
_BY_HABIT, _HABITUAL = 2.0, -4.0  # what a habit adds to that, and the least that it gives
# Of the characters with a sound, people write the commoner ones. So P(wrong | right) goes by a
# power of the wrong one's frequency, up to that of the commonest.
_POWER, _USUAL, _COMMONEST = 0.7, 1e-3, 3e-3
_RARE = 2e-6  # A character that is rarer than this is never proposed.
_IN_USE = 0.01  # the least share of a pronunciation
_INITIALS_ALIKE = "b/p d/t g/k j/q/x z/c zh/ch c/s ch/sh f/h r/l"
_PRONOUNS = frozenset("他她它祂牠你妳您")  # No model of a few words can tell who is meant.


class Meant(NamedTuple):
    """What one character may stand for."""

    codes: Int32s
    costs: Float64s


NOTHING = Meant(code_points(""), np.empty(0))


class Confusable:
    """By the pronunciations of a model's words, and by the habits in `corpora/confusions.txt`."""

    def __init__(self, indexes: Iterable[Index]) -> None:
        self._uses: dict[str, dict[str, float]] = {}  # of each character, with each syllable
        self._spoken: defaultdict[str, list[str]] = defaultdict(list)
        for lexicon, alone, _ in indexes:
            pairs = count_pairs(lexicon.characters, lexicon.codes)
            weights = np.exp(alone + lexicon.weight).repeat(np.diff(lexicon.bounds))
            totals = np.bincount(pairs.inverse, weights).tolist()
            for code, number, total in zip(
                pairs.left.tolist(), pairs.right.tolist(), totals, strict=True
            ):
                uses, syllable = self._uses.setdefault(chr(code), {}), letters_of(number)
                uses[syllable] = uses.get(syllable, 0.0) + total
                if total > _RARE:
                    self._spoken[syllable].append(chr(code))
        self._met: dict[str, Meant] = {}

    def frequency(self, character: str) -> float:
        """How many times a word has the character, on average."""
        return sum(self._uses.get(character, {}).values())

    def meant(self, wrong: str) -> Meant:
        """Never another form of the same character, as 着 is of 著."""
        if wrong not in self._uses:
            return NOTHING
        if (found := self._met.get(wrong)) is None:
            costs = self._by_sound(wrong)
            for right in habits().get(wrong, ()):
                costs[right] = max(costs.get(right, -math.inf) + _BY_HABIT, _HABITUAL)
            same = script.commonest_variant(wrong)
            others = [
                right
                for right in costs
                if script.commonest_variant(right) != same and not {wrong, right} <= _PRONOUNS
            ]
            found = Meant(code_points("".join(others)), np.array([costs[one] for one in others]))
            self._met[wrong] = found
        return found

    def _by_sound(self, wrong: str) -> dict[str, float]:
        """A pronunciation counts by its share of each character's uses."""
        costs, frequency = dict[str, float](), self.frequency(wrong)
        usualness = _POWER * math.log(min(frequency, _COMMONEST) / _USUAL)
        for syllable, uses in self._uses[wrong].items():
            for heard, by_sound in _sounds_like(syllable).items():
                for right in self._spoken.get(heard, ()):
                    share = uses / frequency * self._uses[right][heard] / self.frequency(right)
                    if share > _IN_USE:
                        cost = by_sound + math.log(share) / 2 + usualness
                        costs[right] = max(cost, costs.get(right, cost))
        return costs


def _sounds_like(syllable: str) -> dict[str, float]:
    initial, final = initial_and_final(syllable)
    pairs = (
        pair for group in _INITIALS_ALIKE.split() for pair in permutations(group.split("/"), 2)
    )
    found = {other + final: _FAR for own, other in pairs if own == initial}
    found[initial + {"u": "v", "v": "u"}.get(final, final)] = _NEAR
    alike = heard_alike(syllable).items()
    return found | {one: (_SAME, _NEAR, _FAR)[differences] for one, differences in alike}


@cache
def habits() -> dict[str, list[str]]:
    """The characters that each is often written for."""
    _, *lines = files.shipped("confusions.txt").read_text("utf-8").splitlines()
    found: dict[str, list[str]] = {}
    for pair in " ".join(lines).split():
        found.setdefault(pair[0], []).append(pair[1])
    return found
