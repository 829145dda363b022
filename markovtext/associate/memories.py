"""Gathering the cache model's memories: a text's earlier clauses, and a history."""

import re
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from markovtext.associate.cache_model import LONGEST, Memories
from markovtext.associate.history.suffixes import NO_SUFFIXES, TIERS, Suffixes, sorted_suffixes
from markovtext.associate.history.texts import anonymous, keys_of, plain
from markovtext.errors import InputError
from markovtext.runtime.arrays import Int8s, frozen
from markovtext.runtime.memo import Memo
from markovtext.text.characters import code_points

if TYPE_CHECKING:
    from markovtext.associate.history.history import History

REACH = 1000  # characters of a text that are read
_HALF = 80.0  # A use that lies so many characters back counts half.
_TAIL = 200  # characters, which leave a context even where they have an address
_CLAUSE_END = re.compile(r"(?s:.*)(?:[，。！？；：、\n]|[,.:;!?](?![0-9A-Za-z/]))")
_SENTENCE_END = re.compile(r"(?s:.*)(?:[。！？\n]|[!?](?![0-9A-Za-z/])|\.\s)")
_MARKS = "，。！？；：、,.!?;: \n"
_NO_HISTORY = (NO_SUFFIXES,) * TIERS, 1.0
NOTHING = Memories((NO_SUFFIXES, *_NO_HISTORY[0]), 1.0, *frozen([np.empty(0, np.int32)]))


class _Indexed(NamedTuple):
    suffixes: Suffixes
    nbytes: int


class Recaller:
    """It keeps the last few indexes of earlier clauses, since those stay the same from one
    keystroke to the next."""

    def __init__(self) -> None:
        self._indexed = Memo[_Indexed]()

    def memories(
        self,
        text: str,
        history: "History | None",
        clauses: bool,
        forgetful: bool,
        marks: Callable[[str], Int8s],
    ) -> Memories:
        """With its earlier `clauses`, or else its earlier sentences; or if `forgetful`, neither."""
        tiers, scale = tiers_of(history)
        text = text[-2 * REACH :]
        match = None if forgetful else (_CLAUSE_END if clauses else _SENTENCE_END).match(text)
        # The last mark is left out, or a text that ends there would match itself.
        earlier = text[: match.end()][-REACH:].rstrip(_MARKS) if match else ""
        if not earlier and history is None:
            return NOTHING
        recent = self._indexed.get(earlier, lambda: _index(earlier, marks)).suffixes
        context = code_points(("\n" + anonymous(text[-_TAIL:]))[-LONGEST:])
        return Memories((recent, *tiers), scale, *frozen([keys_of(context)]))


def tiers_of(history: "History | None") -> tuple[tuple[Suffixes, ...], float]:
    """A history's suffix arrays, and the scale of their weights."""
    if history is not None and not hasattr(history, "suffixes"):
        raise InputError(f"a History is needed, not {history!r:.60}")
    return _NO_HISTORY if history is None else history.suffixes()


def _index(earlier: str, marks: Callable[[str], Int8s]) -> _Indexed:
    if not earlier:
        return _Indexed(NO_SUFFIXES, 0)
    text = f"\n{plain(earlier)}\n"
    keys = keys_of(shown := code_points(text))
    weights = _HALF / (_HALF + np.arange(len(keys) - 1, 0, -1))
    found = Suffixes.of(keys, shown, marks(text), sorted_suffixes(keys), weights)
    return _Indexed(found, sum(array.nbytes for array in found))
