"""User dictionaries: entries that stay whole, each with its tag or none."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property

import numpy as np

from markovtext.runtime.arrays import Ints
from markovtext.runtime.kernels import kernel
from markovtext.text import checks
from markovtext.text.boundaries import WORD, finest_cuts
from markovtext.text.characters import (
    PUNCTUATION,
    SPACE,
    NormalisedText,
    composed,
    normalise,
    simplified,
)
from markovtext.text.hashing import ROOT, Strings, Trie, descend, number_words, strings_of
from markovtext.text.wordlist import bytes_for

Entries = Mapping[str, str | None] | Iterable[str]
"""Words with their tags (None lets the model pick), or words alone."""

NEVER_WHOLE = "<never whole>"
"""In place of a tag: the entry is no word. jieba's dictionaries say so by a frequency of 0."""

# An entry yields to a known word that it would split, if it is no longer than this:
_SHORT_ACROSS = 2  # 和尚 in 和 尚未
_SHORT_INSIDE = 3  # 共和国 in 中华人民共和国


def entries_of(entries: Entries) -> dict[str, str | None]:
    """Either form of `Entries` as a dict."""
    return dict(entries) if isinstance(entries, Mapping) else dict.fromkeys(entries)


class UserDictionary:
    """Entries, folded as the text that they are sought in."""

    def __init__(self, entries: Entries = (), fold: bool = True, simplify: bool = False) -> None:
        given = entries_of(entries)
        lines = "\n".join(" ".join(composed(checks.text(word)).split()) for word in given)
        seen = normalise(lines, fold)
        words = (simplified(seen) if simplify else seen).text.split("\n") if given else []
        tags = dict(zip(map(str.strip, words), given.values(), strict=True))
        self.tags = {word: tags[word] for word in sorted(tags) if word}
        self.words = list(self.tags)
        self.whole = [word for word, tag in self.tags.items() if tag != NEVER_WHOLE]
        written = seen.text.split("\n") if given else []
        self.as_given = {a: b for a, b in zip(words, written, strict=True) if a != b}
        """The entries that were simplified, as they were given."""
        self.nbytes = bytes_for(self.words)

    def __bool__(self) -> bool:
        return bool(self.words)

    @cached_property
    def trie(self) -> Trie:
        """Numbers the entries as `words` does."""
        return number_words(strings_of(self.words))[0]

    def matches(
        self,
        text: NormalisedText,
        usual_words: Callable[[], Strings],
        is_known: Callable[[str], object],
    ) -> Iterator[tuple[int, int, int]]:
        """(start, end, entry) of each use, leftmost and longest first.

        `usual_words` gives the cut of the text without the dictionary.
        """
        found = np.full(len(text.codes), -1, np.int32)
        _longest_entries(text.codes, finest_cuts(text), self.trie, found)
        starts = np.flatnonzero(found >= 0)
        if not len(starts):
            return
        words = usual_words()
        ends = starts + [len(self.words[entry]) for entry in found[starts].tolist()]
        heads, tails = (np.searchsorted(words.starts, at, "right") - 1 for at in (starts, ends - 1))
        done = 0
        for start, end, head, tail in zip(
            starts.tolist(), ends.tolist(), heads, tails, strict=True
        ):
            if start < done:
                continue
            short = end - start <= (_SHORT_INSIDE if head == tail else _SHORT_ACROSS)
            around = [(words.starts[i], words.ends[i]) for i in (head, tail)]
            torn = (text.text[a:b] for a, b in around if done <= a < start or b > end)
            if self.tags[self.words[found[start]]] == NEVER_WHOLE:
                if head == tail and around[0] == (start, end):
                    yield start, end, int(found[start])
            elif not (short and any(map(is_known, torn))):
                done = end
                yield start, end, int(found[start])

    def parts(
        self, entry: int, start: int, end: int, is_known: Callable[[str], object]
    ) -> list[tuple[int, int]]:
        """The words that a use of an entry makes: itself or, if it is never whole, the two halves
        that leave the most in known words."""
        word = self.words[entry]
        if self.tags[word] != NEVER_WHOLE or len(word) == 1:
            return [(start, end)]
        halves = [(word[:i], word[i:]) for i in range(1, len(word))]
        sizes = [sum(len(half) for half in two if half[1:] and is_known(half)) for two in halves]
        middle = start + 1 + sizes.index(max(sizes))
        return [(start, middle), (middle, end)]


def impose(text: NormalisedText, cuts: Ints, start: int, end: int) -> None:
    """Make `text[start:end]` one word, spaces and all."""
    cuts[start], cuts[end] = max(cuts[start], WORD), max(cuts[end], WORD)
    cuts[start + 1 : end] = 0
    inside = text.kinds[start:end]
    inside[inside == SPACE] = PUNCTUATION


@kernel(cost=2.0)
def _longest_entries(codes: Ints, cuts: Ints, trie: Trie, found: Ints) -> None:
    for start in range(len(codes)):
        node = ROOT
        for end in range(start + 1, len(codes) + 1 if cuts[start] else 0):
            node = descend(trie, node, codes[end - 1])
            if node < 0:
                break
            if trie.numbers[node] and cuts[end]:
                found[start] = trie.numbers[node] - 1
