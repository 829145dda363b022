"""A whole input as a graph: the syllables that its letters may be, and what may stay as typed."""

from collections.abc import Callable, Mapping
from itertools import chain
from typing import NamedTuple

import numpy as np

from markovtext import lattice
from markovtext.ngram.vocabulary import UNKNOWN
from markovtext.runtime.arrays import Float64s, offsets, ranges
from markovtext.spelling.edges import Doubt, Edge, edges_of
from markovtext.spelling.latin import latin_words
from markovtext.spelling.runs import Run, with_other_text
from markovtext.spelling.search import HIDDEN_SLIP, SLIP, Edges
from markovtext.spelling.spellings import Spellings

# In nats, chosen on held-out text.
_MARGIN = 10.5  # An edge goes if the best way through it is so far behind, by the keys alone.
_LETTER = -2.0  # about what a model gives a letter of pinyin, which a Latin word does not pay
_LAST_RESORT = -1e3  # for each letter of a run that stays as typed for want of any other way
_START, _END, _GROUP, _KIND, _TONE, _COST = range(6)  # the columns of a table of edges
_LATIN, _OTHER = -1, -2  # in place of a group of `Spellings`


class Kept(NamedTuple):
    """`text[start:end]` as it was typed, over the positions first:last."""

    first: int
    last: int
    label: int
    cost: float  # For letters, this is log P(the word); other text is left to the model.
    start: int
    end: int


class SyllableGraph(NamedTuple):
    """The ways to read an input."""

    edges: Edges
    kept: list[Kept]
    places: list[int]  # where each position lies in the text; -1 if between two swapped keys


class Reader(NamedTuple):
    """For one model, and one way of typing."""

    spellings: Spellings
    labels: Callable[[str], list[int]]  # the model's words in text that is no pinyin
    known: Mapping[str, float]  # log P of the model's Latin words and its user's, in lower case
    distrust: float  # the added cost of a slip or a Latin word among letters that spell syllables

    def graph(self, text: str, runs: list[Run]) -> SyllableGraph:
        """Of a text that has these runs of letters."""
        spellings, places = self.spellings, list[int]()
        kept, parts = list[Kept](), [np.empty((0, 6))]
        for run in with_other_text(text, runs):
            base = len(places)
            if run.letters:
                ends_input = run.end == len(text) and text[-1].isalpha()
                rows = self._rows(run, len(runs) == 1, ends_input)
                cost, size = _LAST_RESORT * len(run.letters), 2 * len(run.letters)
                kept.append(Kept(base, base + size, UNKNOWN, cost, run.start, run.end))
                places += [place for at in run.places for place in (at, -1)]
                rows.append((0, size, _OTHER, 0, 0, cost))
            else:
                labels = self.labels(text[run.start : run.end])
                places += [run.start] + [run.end] * (len(labels) - 1)
                kept += [
                    Kept(at, at + 1, label, 0.0, places[at], run.end)
                    for at, label in enumerate(labels, base)
                ]
                rows = [(0, len(labels), _OTHER, 0, 0, 0.0)]
            parts.append(np.fromiter(chain.from_iterable(rows), np.float64).reshape(-1, 6))
            parts[-1][:, _START : _END + 1] += base
        places.append(len(text))
        likely = _likely(np.concatenate(parts), spellings, len(places) - 1)
        ends = {one.last: one.end for one in kept}
        for first, last, *_, cost in likely[likely[:, _GROUP] == _LATIN].tolist():
            first, last = int(first), int(last)
            kept.append(
                Kept(first, last, UNKNOWN, cost, places[first], ends.get(last, places[last]))
            )
        edges = _expanded(likely[likely[:, _GROUP] >= 0], spellings, len(places) - 1)
        return SyllableGraph(edges, kept, places)

    def _rows(self, run: Run, is_alone: bool, ends_input: bool) -> list[Edge]:
        """Where all is whole syllables, a slip or a Latin word can start only where one does.
        Someone who types such syllables with their tones has made no slip."""
        spellings, size = self.spellings, len(run.letters)
        reached = spellings.reached(run.letters)
        doubt = Doubt(range(size), SLIP, 0.0)
        if spellings.is_strict or (size in reached and run.tones):
            doubt = Doubt((), SLIP, 0.0)
        elif size in reached:
            doubt = Doubt(sorted(reached)[:-1], HIDDEN_SLIP, self.distrust)
        rows = edges_of(run, spellings, is_alone, ends_input, doubt)
        if run.capitals:
            doubt = Doubt(range(size), SLIP, 0.0)
        elif reached.get(size) == 1:
            return rows
        words = latin_words(run, doubt.starts, self.known, size not in reached, is_alone)
        return rows + [(2 * a, 2 * b, _LATIN, 0, 0, cost + doubt.cost) for a, b, cost in words]


def _likely(rows: Float64s, spellings: Spellings, size: int) -> Float64s:
    """Without the edges that are hopeless whatever the model may say."""
    start, end, group = rows[:, :_KIND].T.astype(np.int32)
    cost = rows[:, _COST] + np.where(group >= 0, spellings.best[group], 0.0)
    cost = np.where(group == _LATIN, np.minimum(cost - _LETTER * (end - start) / 2, 0.0), cost)
    return rows[lattice.shortfalls(start, end, cost, size) < _MARGIN]


def _expanded(rows: Float64s, spellings: Spellings, size: int) -> Edges:
    """An edge for each meaning of each group."""
    rows = rows[rows[:, _START].argsort(kind="stable")]
    numbers = rows[:, :_COST].astype(np.int64)
    firsts = spellings.first[numbers[:, _GROUP]]
    sizes = spellings.first[numbers[:, _GROUP] + 1] - firsts
    meanings, (start, end, _, kind, tone) = ranges(firsts, sizes), numbers.repeat(sizes, 0).T.copy()
    cost = rows[:, _COST].repeat(sizes) + spellings.costs[meanings]
    first = offsets(np.bincount(start, minlength=size))
    return Edges(first, end, spellings.low[meanings], spellings.high[meanings], kind, tone, cost)
