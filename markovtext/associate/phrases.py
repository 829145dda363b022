"""Continuations of several words, as the best paths through a lattice.

The first word is any suggestion that the corpus has after the text. Each later span leaves its
word to the scorer, which offers those that have followed.
"""

import math
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from markovtext import lattice, limits
from markovtext.associate.prompt import Prompt
from markovtext.associate.ranking import Candidate, candidates
from markovtext.associate.style import Style
from markovtext.associate.suggest import Suggestion, allowed, first_kept, shown
from markovtext.errors import NoPathError
from markovtext.lattice import Beam, Spans
from markovtext.ngram.model import BackoffModel
from markovtext.ngram.table import Table, Wanted, advance, back_off, child, rank
from markovtext.ngram.vocabulary import END, PUNCTUATION
from markovtext.runtime.arrays import Float64s, Int8s, Int32s, Int64s, Uint32s
from markovtext.runtime.kernels import kernel
from markovtext.text.blocklist import Blocklist
from markovtext.viterbi import IMPOSSIBLE

_WIDTH = 16  # openings, and states at each position, at least
_DANGLING = -50.0  # nats: a phrase that cannot stand comes after all that can
_SELDOM_LAST = 0.02  # a word that is less likely than this to end a clause leaves a phrase dangling
_PARTICLES = "的地得之在把和对"  # these do end clauses, as in 是…的, but seldom a short phrase
# Labels that are no words. Below these, -label - _FOLLOWER is the shortest context to have had it.
_CLOSE, _OPENING, _FOLLOWER = 0, 1 << 30, 1
_UNOPENED, _CLOSED = -1, -2


class _Scorer(NamedTuple):
    table: Table
    classes: Int8s
    lowest_class: int
    openings: Int64s  # (n, 2) the word, and the state before it
    stops: Int32s  # the marks that end a clause
    particles: Int32s
    chances: Float64s  # scratch, as long as the number of words to offer


def _offer(scorer: _Scorer, state: int, label: int, labels: Int64s) -> int:
    if label >= 0:
        labels[0] = label
        return 1
    wanted = Wanted(scorer.classes, scorer.lowest_class, 0, len(scorer.classes), -label - _FOLLOWER)
    return rank(labels[: len(scorer.chances)], scorer.chances, scorer.table, state, wanted)


def _step(scorer: _Scorer, state: int, label: int) -> tuple[float, int]:
    table = scorer.table
    if label == _CLOSE:
        return _DANGLING * _dangles(scorer, table.word[state]) if state else 0.0, _CLOSED
    if label >= _OPENING:
        return 0.0, advance(
            table, scorer.openings[label - _OPENING, 1], scorer.openings[label - _OPENING, 0]
        )[1]
    probability, after = advance(table, state, label)
    return math.log(probability) if probability > 0 else IMPOSSIBLE, after


def _dangles(scorer: _Scorer, word: int) -> bool:
    for particle in scorer.particles:
        if word == particle:
            return True
    ending = 0.0
    for stop in scorer.stops:
        ending += back_off(scorer.table, 1 + word, stop)[0]
    return len(scorer.stops) > 1 and ending < _SELDOM_LAST and scorer.classes[word] != PUNCTUATION


_build = lattice.Builder(lambda scorer: scorer.table.probability.itemsize, step=_step, offer=_offer)


class Phrases:
    """A model's phrases."""

    def __init__(self, model: BackoffModel) -> None:
        self._model = model
        stops, particles = (
            list(filter(None, map(model.vocabulary.id_of, s))) for s in ("。,，、", _PARTICLES)
        )
        self._marks = np.array([END, *stops], np.int32), np.array(particles, np.int32)

    def suggest(
        self,
        prompt: Prompt,
        style: Style,
        length: int,
        attested: bool,
        k: int,
        lowest_class: int,
        block: Blocklist,
    ) -> list[Suggestion]:
        """The k best of `length` words; or if `attested`, of up to so many that the corpus has."""
        model, width = self._model, max(_WIDTH, 4 * k)
        found = candidates(prompt, width, lowest_class, style.after_latin)
        free = prompt.first == prompt.stop or (model.settings.order == 1 and not attested)
        openings = [
            one for one in found if (one.matched or free) and one.word < len(model.vocabulary)
        ]
        pairs = np.array([(one.word, one.context) for one in openings], np.int64).reshape(-1, 2)
        offered = np.empty(min(max(k + 3, _WIDTH // 2), len(model.vocabulary)))
        scorer = _Scorer(
            model.table, model.vocabulary.classes, lowest_class, pairs, *self._marks, offered
        )
        # Attested phrases that begin with a completed word have no typed word before them.
        follows = [one.typed == 0 and not free for one in openings]
        groups = [(n, [i for i, one in enumerate(follows) if one == n]) for n in (0, 1)]
        spans, size = self._spans(
            openings, groups if attested else [(0, list(range(len(openings))))], length, attested
        )
        paths = _build(spans, size, scorer, _UNOPENED, Beam(math.inf, width))

        classes = model.vocabulary.classes

        def written(best: list[lattice.Path]) -> Iterator[Suggestion]:
            for path in best:
                opening, *rest, _ = path.labels.tolist()
                first = openings[opening - _OPENING]
                ids = [first.word, *rest]
                marks = [classes[word] == PUNCTUATION for word in ids]
                if (loops(ids) and not attested) or any(a and b for a, b in pairwise(marks)):
                    continue
                head = shown(prompt, style, first)
                tail = style.joined(
                    (style.word(model.vocabulary[word]) for word in rest), head.word
                )
                before = [int(model.table.word[first.context])] * (
                    first.matched > (first.typed > 0)
                )
                words = np.array(before + ids, np.int32)
                count = _rarest_part(words, model.table, model.frequency, model.settings.order)
                chance = math.exp(path.score - paths.graph.weight[path.arcs[-1]])
                count *= head.matched > 0
                yield Suggestion(head.word + tail, head.append + tail, chance, count, head.matched)

        try:
            kept = first_kept(
                lambda n: paths.best_paths(n + 2),
                lambda best: allowed(written(best), style.text, block),
                k,
                4 * limits.PATHS,
            )
        except NoPathError:
            return []
        return sorted(kept, key=lambda one: -one.probability)

    def _spans(
        self,
        openings: list[Candidate],
        groups: list[tuple[int, list[int]]],
        length: int,
        attested: bool,
    ) -> tuple[Spans, int]:
        """A chain of positions for each group of openings, and the number of positions."""
        order, levels = self._model.settings.order, self._model.levels
        size = len(groups) * length + 1
        rows: list[tuple[int, int, int, float]] = []
        for at, (before, members) in zip(range(0, size, length), groups, strict=False):
            rows += [(0, at + 1, _OPENING + i, math.log(openings[i].probability)) for i in members]
            longest = min(length, order - before) if attested else length
            for words in range(1, longest + 1):
                if words < longest:
                    shortest = levels[before + words] if attested else min(order - 1, 1)
                    rows.append((at + words, at + words + 1, -shortest - _FOLLOWER, 0.0))
                if attested or words == longest:
                    rows.append((at + words, size, _CLOSE, 0.0))
        return Spans.of(rows), size


def loops(ids: list[int]) -> bool:
    """Whether a word comes twice in a row, or a pair of words comes twice."""
    pairs = list(pairwise(ids))
    return len(set(pairs)) < len(pairs) or any(a == b for a, b in pairs)


@kernel(cost=10.0)
def _rarest_part(ids: Int32s, table: Table, frequency: Uint32s, order: int) -> int:
    """How often the corpus has the words or, if they are more than the order, their rarest part."""
    width, rarest = min(len(ids), order), 1 << 62
    for start in range(len(ids) - width + 1):
        node = 0
        for i in range(start, start + width):
            node = child(table.word, table.first, node, ids[i])
            if node < 0:
                return 0
        rarest = min(rarest, 0 + frequency[node])
    return rarest
