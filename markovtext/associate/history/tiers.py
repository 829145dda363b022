"""The index of a history, in tiers of growing size.

Each tier indexes a run of the texts, and counts add up across tiers. New texts go into the
smallest tier that has room for them and for all the smaller tiers, so learning one more mostly
builds a few thousand characters again, however large the history is.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
import xxhash
from numpy.typing import NDArray

from markovtext import limits
from markovtext.associate.history import prefixes, suffixes
from markovtext.associate.history.prefixes import Lines
from markovtext.associate.history.suffixes import LINE, Suffixes
from markovtext.associate.history.texts import GAP, key_of, keys_of
from markovtext.runtime.arrays import Float64s, Int8s, Int32s, Int64s
from markovtext.runtime.parallel import threaded
from markovtext.text.boundaries import AT_LINES, passages
from markovtext.text.characters import code_points, text_of
from markovtext.text.tokenizer import Tokenizer

CAPACITIES = (1 << 11, 1 << 15, 1 << 19, limits.HISTORY_CHARACTERS)
_PART = 1 << 19  # characters that are cut into words at a time
_HEAD_START = 10  # lessons: without these, the second lesson would dwarf the first

Read = Callable[[str], NDArray[Any]]
"""Gives an array of a tier by its name."""


class Learnt(NamedTuple):
    """A text of a history. A lesson is one call of `learn`, and they count from 1."""

    text: str
    weight: float
    lesson: int


def recency(time: Any) -> Any:
    """What a text weighs that was learnt after so many lessons, before it is divided by the same
    of the latest. Unlike a half-life, such forward decay never changes a stored weight, and never
    lets one vanish (Cormode and others, 2009)."""
    return (time + _HEAD_START) ** 0.5


def built(rows: Sequence[Learnt], first: int, older: Iterable[Read]) -> dict[str, NDArray[Any]]:
    """The arrays of a tier of whole lessons. `first` numbers its first text among all."""
    lines, row_of, line_of = _distinct_lines([row.text for row in rows])
    weights = np.array([row.weight for row in rows], np.float64)
    times = _times(np.array([row.lesson for row in rows]), weights)
    own = np.bincount(line_of, weights[row_of])
    latest = np.zeros(len(lines), np.int64)
    np.maximum.at(latest, line_of, first + row_of)
    digests = np.fromiter((xxhash.xxh3_64_intdigest(one.encode()) for one in lines), np.uint64)
    totals, by_digest = own + _weights_so_far(digests, older), digests.argsort()
    rank = np.empty(len(lines), np.int32)
    rank[np.lexsort((latest, totals))] = np.arange(1, len(lines) + 1)
    rank[[GAP in line for line in lines]] = 0
    text = "\n".join(["", *lines, ""])
    keys = keys_of(shown := code_points(text))
    return prefixes.arrays_of(keys) | {
        "keys": keys,
        "folding": shown - keys,  # It is mostly 0, which takes no room in the file.
        "marks": np.concatenate(list(threaded(_marks, passages(text, _PART, AT_LINES), spare=0))),
        "order": suffixes.sorted_suffixes(keys),
        "decayed": np.bincount(line_of, (weights * recency(times))[row_of]),
        "own": own,
        "totals": totals,
        "latest": latest,
        "rank": rank,
        "digests": digests[by_digest],
        "by_digest": by_digest.astype(np.int32),
    }


def suffixes_of(read: Read) -> Suffixes:
    """A tier as the cache model counts in it."""
    keys = read("keys")
    weights = np.repeat(read("decayed"), np.diff(np.flatnonzero(keys == LINE)))
    return Suffixes.of(keys, keys + read("folding"), read("marks"), read("order"), weights)


class Listing(NamedTuple):
    """A tier as a search box looks in it."""

    lines: Lines
    folding: Int32s  # (characters,) what was written, less its key
    totals: Float64s  # (lines,) the weight in this tier and all the older ones
    latest: Int64s  # (lines,) the number of the last text that has each

    @classmethod
    def of(cls, read: Read) -> Listing:
        """From its arrays."""
        arrays = {
            name: read(name) for name in ("shared", "leap", "parting", "alphabet", "readings")
        }
        lines = Lines.of(read("keys"), read("rank"), read("own"), arrays)
        return cls(lines, read("folding"), read("totals"), read("latest"))

    def text(self, line: int) -> str:
        """A line as it was written."""
        starts, ends, keys = self.lines.keys
        place = slice(starts[line], ends[line])
        return text_of(keys[place] + self.folding[place])


def heaviest(
    listings: Iterable[Listing], prefix: str, k: int, loose: bool
) -> list[tuple[str, float]]:
    """The k heaviest lines that begin so, and each one's share of the weight of all that do. Of
    equal weights, the later comes first. If `loose`, spaces make no difference.

    A line's total only grows, and its newest tier has all of it. So each of the k heaviest is
    among the k heaviest of that tier.
    """
    found: dict[str, tuple[float, int]] = {}
    whole, key = 0.0, key_of(prefix.replace(" ", "") if loose else prefix)
    for listing in listings:
        lines, weight = prefixes.heaviest(listing.lines, key, k, loose)
        whole += weight
        for line in lines:
            standing = listing.totals.item(line), listing.latest.item(line)
            text = listing.text(line)
            found[text] = max(standing, found.get(text, standing))
    best = sorted(found, key=found.__getitem__, reverse=True)[:k]
    return [(text, min(found[text][0] / whole, 1.0) if whole else 1.0) for text in best]


def _marks(text: str) -> Int8s:
    """A history goes with any model, so its words are jieba's."""
    return suffixes.marks_of(Tokenizer().cut(text), len(text))


def _distinct_lines(texts: list[str]) -> tuple[list[str], Int64s, Int64s]:
    """The distinct lines in the order of their keys; and for each line of the texts, its text and
    its place among those."""
    every = "\n".join(texts).split("\n")
    distinct = list(dict.fromkeys(every))
    keys = key_of("\n".join(distinct)).split("\n")
    lines = [distinct[i] for i in sorted(range(len(keys)), key=keys.__getitem__)]
    places = {line: place for place, line in enumerate(lines)}
    row_of = np.repeat(np.arange(len(texts)), [text.count("\n") + 1 for text in texts])
    return lines, row_of, np.fromiter(map(places.__getitem__, every), np.int64)


def _times(lessons: Int64s, weights: Float64s) -> Float64s:
    """Lesson n lasts from time n - 1 to n, and its texts share that by their weights."""
    local = lessons - lessons[0]
    sizes = np.bincount(local, weights)
    passed = np.cumsum(weights) - weights / 2 - (np.cumsum(sizes) - sizes)[local]
    times: Float64s = lessons - 1 + (passed / sizes[local]).clip(0, 1)
    return times


def _weights_so_far(digests: NDArray[np.uint64], older: Iterable[Read]) -> Float64s:
    weights = np.zeros(len(digests))
    for read in older:
        known = read("digests")
        at = known.searchsorted(digests).clip(max=len(known) - 1)
        weights = np.maximum(
            weights, read("totals")[read("by_digest")[at]] * (known[at] == digests)
        )
    return weights
