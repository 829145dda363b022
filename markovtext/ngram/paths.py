"""A bounded graph of word sequences, for the shared Viterbi. A node is (position, state)."""

import numpy as np

from markovtext import viterbi
from markovtext.arrays import Floats, Ints, group, log
from markovtext.errors import NoPathError
from markovtext.ngram import table
from markovtext.ngram.estimate import Estimate

_STATES = 128  # the best states at a position, from which a free word is tried
_WORDS = 64  # the likeliest words tried from each of them
_ALL_WORDS = 100_000  # while there are no more arcs than this, every word is tried
NO_WORD = -1


class WordGraph:
    """Grows one position at a time. The frontier is the nodes of the last position."""

    def __init__(self, model: Estimate, state: int) -> None:
        self._model = model
        self._states = np.array([state], np.int32)  # of the frontier
        self._best = np.zeros(1)  # the score of the best path to each, which bounds the graph
        self._base = 0  # the first node of the frontier
        self._layers: list[tuple[Ints, Ints, Floats, Ints]] = []

    def add(self, rows: Ints, labels: Ints, weights: Floats, states: Ints) -> None:
        """Add a position: arcs from the frontier's `rows` into `states`."""
        possible = weights > viterbi.IMPOSSIBLE
        if not possible.any():
            raise NoPathError("no word can stand here")
        rows, labels, weights = rows[possible], labels[possible], weights[possible]
        distinct, target, _ = group(states[possible].astype(np.int64))
        best = np.full(len(distinct), viterbi.IMPOSSIBLE)
        np.maximum.at(best, target, self._best[rows] + weights)
        base = self._base + len(self._states)
        self._layers.append((self._base + rows, base + target, weights, labels))
        self._states, self._best, self._base = distinct.astype(np.int32), best, base

    def add_word(self, word: int) -> None:
        """Add a word that is given."""
        rows = np.arange(len(self._states))
        self._read(rows, np.full(len(rows), word, np.int32), np.full(len(rows), NO_WORD))

    def add_free_word(self, grades: Ints, least: int, k: int, also: Ints | None = None) -> None:
        """Add a word to be chosen, among the likeliest and the words `also`."""
        rows = np.argsort(-self._best, kind="stable")[: max(_STATES, k)]
        if also is not None and len(rows) * len(grades) <= _ALL_WORDS:
            choices = [np.flatnonzero(grades >= least).astype(np.int32)] * len(rows)
        else:
            choices = [
                table.likeliest(self._model.table, state, grades, least, max(_WORDS, k))[0]
                for state in self._states[rows].tolist()
            ]
            if also is not None:
                also = also[grades[also] >= least][: max(_WORDS, _ALL_WORDS // 10 // len(rows))]
                choices = [np.union1d(words, also) for words in choices]
        words = np.concatenate(choices)
        self._read(np.repeat(rows, list(map(len, choices))), words, words)

    def join(self, state: int) -> None:
        """Lead the whole frontier into one state, at no cost."""
        size = len(self._states)
        self.add(np.arange(size), np.full(size, NO_WORD), np.zeros(size), np.full(size, state))

    def finish(self) -> "Ranking":
        """End the graph."""
        self.join(0)
        return Ranking(self._layers)

    def _read(self, rows: Ints, words: Ints, labels: Ints) -> None:
        probabilities, states = table.step(self._model.table, self._states[rows], words)
        self.add(rows, labels, log(probabilities), states)


class Ranking:
    """The paths of a finished graph."""

    def __init__(self, layers: list[tuple[Ints, Ints, Floats, Ints]]) -> None:
        source, target, weight, labels = map(np.concatenate, zip(*layers, strict=True))
        self._graph, order = viterbi.graph_of(source, target, weight)
        self._target, self._labels = target[order], labels[order]
        self._shortfalls = viterbi.shortfalls(self._graph)
        self._layers = np.split(self._shortfalls, np.cumsum([len(arcs[0]) for arcs in layers]))

    def total(self) -> float:
        """The log probability of all paths together."""
        return viterbi.posteriors(self._graph)[1]

    def best(self, n: int) -> list[tuple[list[int], float]]:
        """The labels and the log probability of the n best paths."""
        # The arcs of a layer lie on different paths, so its n-th best bounds the n-th best path.
        bounds = [np.partition(arcs, n)[n] for arcs in self._layers if len(arcs) > n]
        kept = np.flatnonzero(self._shortfalls < min(bounds, default=np.inf) + 1e-9)
        nodes = group(np.append(self._graph.source[kept], self._target[kept])).inverse
        graph, _ = viterbi.graph_of(
            nodes[: len(kept)], nodes[len(kept) :], self._graph.weight[kept]
        )
        paths = [(self._labels[kept[p.steps]], p.score) for p in viterbi.best_paths(graph, n)]
        return [(labels[labels != NO_WORD].tolist(), score) for labels, score in paths]
