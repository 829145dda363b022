"""What a writer has written twice is what the writer means: a name, a term or a way to spell."""

import math
from collections.abc import Callable, Sequence

from markovtext.associate.history.suffixes import Suffixes, narrow, weight_of
from markovtext.associate.history.texts import key_of
from markovtext.text.characters import CHINESE, covering, kind_of

_SIZES = 2, 3  # characters
_BEYOND_CHANCE = 10.0  # times as often as its characters would meet anyway
_SHORTEST = 1000  # A text counts as at least so long, or in a short one any pair would stand out.


def recurs(
    text: str, at: int, history: Sequence[Suffixes], frequency: Callable[[str], float]
) -> bool:
    """Whether a character is part of a string that the text has again, or that a history has."""
    for piece in covering(text, at, _SIZES):
        if all(kind_of(character) & CHINESE for character in piece):
            chance = _BEYOND_CHANCE * math.prod(map(frequency, piece))
            if text.count(piece) - 1 > chance * max(len(text), _SHORTEST):
                return True
            learnt = sum(_count(tier, piece) for tier in history)
            if learnt > chance * max(sum(len(tier.order) for tier in history), _SHORTEST):
                return True
    return False


def _count(suffixes: Suffixes, piece: str) -> int:
    low, high = 0, len(suffixes.order)
    for depth, key in enumerate(key_of(piece)):
        low, high = narrow(suffixes, low, high, depth, ord(key))
    return high - low if weight_of(suffixes, low, high) > 0 else 0
