"""The Latin words that a run of letters may hold: python, PDF, iPhone."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import NamedTuple

import numpy as np

from markovtext.runtime import arrays, files
from markovtext.spelling.runs import Run
from markovtext.viterbi import IMPOSSIBLE

# In nats, chosen on held-out text.
_LISTED, _USERS = -11.0, -6.0  # log P(a listed word); that of a user dictionary's
_APART = 4.0  # for either, if it stands between separators and spells no syllables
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
    transition: dict[str, float]  # log P(second letter | first), by the pair


def known_words(of_model: Iterable[str], of_user: Iterable[str]) -> dict[str, float]:
    """log P of each word that is listed anywhere. A corpus's shortest words are mostly noise."""
    listed = [*_english().words, *(word for word in of_model if len(word) > 2)]
    return dict.fromkeys(listed, _LISTED) | dict.fromkeys(map(str.lower, of_user), _USERS)


def latin_words(
    run: Run, starts: Iterable[int], known: Mapping[str, float], any_word: bool, is_alone: bool
) -> Iterator[tuple[int, int, float]]:
    """The letters start:end of each, and its log probability. Without `any_word`, only those that
    are `known` or in capitals."""
    letters, capitals, transition = run.letters, run.capitals, _english().transition
    joined = _JOINED if is_alone else _JOINED_THOUGH_SPACED
    for start in starts:
        spelt, before = _OTHER, _EDGE
        longest = _LONGEST if start else len(letters)
        for end in range(start + 1, min(start + longest, len(letters)) + 1):
            word = letters[start:end]
            cost = known.get(word, IMPOSSIBLE)
            if any_word:
                if word == letters and not (is_alone or run.tones):
                    cost += _APART
                spelt, before = spelt + transition.get(before + word[-1], IMPOSSIBLE), word[-1]
                if len(word) > 1 or word == letters:
                    cost = max(cost, spelt + transition.get(before + _EDGE, IMPOSSIBLE))
            if start in capitals and capitals.issuperset(range(start, end)):
                cost = max(cost, _CAPITALS + _EACH_CAPITAL * len(word))
            if cost > IMPOSSIBLE:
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
    return _English(words, dict(zip(pairs, logarithms, strict=True)))
