"""The Latin words that a run of letters may hold: python, PDF, iPhone."""

from collections.abc import Container, Iterable, Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from markovtext.runtime import arrays, files
from markovtext.spelling.runs import Run

# In nats, chosen on held-out text.
_LISTED = -11.0  # log P(a listed word)
_OTHER = -4.0  # log P(some other word), before its spelling
_CAPITALS, _EACH_CAPITAL = -5.0, -1.5  # the same for one that is all capitals, and its spelling
# For an end of a word that neither a separator nor a capital shows: in an input that has no
# separators at all, and in one that has.
_JOINED, _JOINED_THOUGH_SPACED = -2.0, -4.0
_ACCENT = -6.0  # for what would be a tone in pinyin, as in café
_LONGEST = 16  # letters of a word that is not a whole run
_EDGE = "`"  # It stands for the start and the end of a word, and comes before a.
_ADDED = 0.3  # to the count of each pair of letters


class _English(NamedTuple):
    """A list of common words, and a Markov chain of letters for all the others."""

    words: frozenset[str]
    beginnings: frozenset[str]  # of those words
    transition: dict[str, float]  # log P(second letter | first), by the pair


def latin_words(
    run: Run, starts: Iterable[int], known: Container[str], any_word: bool, is_alone: bool
) -> Iterator[tuple[int, int, float]]:
    """The letters start:end of each, and its log probability. Without `any_word`, only those that
    are listed, `known` or in capitals."""
    letters, capitals, english = run.letters, run.capitals, _english()
    joined = _JOINED if is_alone else _JOINED_THOUGH_SPACED
    for start in starts:
        spelt, before = _OTHER, _EDGE
        for end in range(start + 1, len(letters) + 1):
            word = letters[start:end]
            is_capitals = start in capitals and capitals.issuperset(range(start, end))
            if not (
                is_capitals
                or (any_word and (len(word) <= _LONGEST or not start))
                or word in english.beginnings
            ):
                break
            spelt, before = spelt + english.transition.get(before + word[-1], -np.inf), word[-1]
            if is_capitals:
                cost = _CAPITALS + _EACH_CAPITAL * len(word)
            elif any_word and (len(word) > 1 or word == letters):
                cost = spelt + english.transition.get(before + _EDGE, -np.inf)
            else:
                cost = -np.inf
            if word in english.words or (len(word) > 2 and word in known):
                cost = max(cost, _LISTED)
            if cost > -np.inf:
                cost += _ACCENT * sum(start <= letter < end for letter, _ in run.tones)
                yield start, end, cost + joined * (_is_hidden(run, start) + _is_hidden(run, end))


def _is_hidden(run: Run, at: int) -> bool:
    return 0 < at < len(run.letters) and (at - 1 in run.capitals) == (at in run.capitals)


@cache
def _english() -> _English:
    """From `corpora/latin.txt`, whose abbreviations are words but teach no spelling."""
    _, *lines = files.shipped("latin.txt").read_text("utf-8").splitlines()
    listed = " ".join(lines).split()
    text = _EDGE.join(["", *filter(str.islower, listed), ""])
    symbols = np.frombuffer(text.encode(), np.uint8).astype(np.int64) - ord(_EDGE)
    counts = arrays.table(symbols[:-1], symbols[1:], 27, 27) + _ADDED
    alphabet = [chr(ord(_EDGE) + symbol) for symbol in range(27)]
    pairs = (first + second for first in alphabet for second in alphabet)
    logarithms = np.log(arrays.as_probabilities(counts)).ravel().tolist()
    words = frozenset(map(str.lower, listed))
    beginnings = frozenset(word[:size] for word in words for size in range(1, len(word) + 1))
    return _English(words, beginnings, dict(zip(pairs, logarithms, strict=True)))
