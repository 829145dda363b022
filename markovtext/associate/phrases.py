"""Continuations of several words, as the best paths through a lattice.

The first word is any suggestion that the corpus has after the text. Each later span leaves its
word to the scorer, which offers those that have followed.
"""

import math
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice, pairwise
from typing import NamedTuple

import numpy as np

from markovtext import lattice, limits
from markovtext.associate.cache_model import Memories
from markovtext.associate.endings import Endings, dangles, mostly_ends
from markovtext.associate.prompt import Prompt
from markovtext.associate.ranking import Candidate, ranked
from markovtext.associate.recall import Recall
from markovtext.associate.style import Style
from markovtext.associate.suggest import allowed, shown
from markovtext.associate.suggestion import Offer, Suggestion
from markovtext.associate.widening import first_kept
from markovtext.errors import NoPathError
from markovtext.lattice import Beam, Lattice, Path, Spans
from markovtext.ngram.table import Table, Wanted, advance, child, rank
from markovtext.ngram.vocabulary import PUNCTUATION
from markovtext.runtime.arrays import Float64s, Int32s, Int64s, Uint32s
from markovtext.runtime.kernels import kernel
from markovtext.text.blocklist import Blocklist
from markovtext.viterbi import IMPOSSIBLE

_WIDTH = 16  # openings, and states at each position, at least
_DANGLING = -50.0  # nats: where any phrase will do, one that dangles comes after all the others
_LIKELY, _LIKELY_WORD = 0.01, 0.04  # the least probability of a phrase; of its last word
# Smoothing makes any long phrase unlikely. So the rest of a clause is offered too, if the corpus
# goes on that way at least this often.
_USUAL = 0.2
# Labels that are no words. Below these, -label - _FOLLOWER is the shortest context to have had it.
_CLOSE, _END_CLAUSE, _OPENING, _FOLLOWER = 0, 1, 1 << 30, 1
_UNOPENED, _CLOSED = -1, -2


class Asked(NamedTuple):
    """What phrases are wanted."""

    k: int
    length: int  # in words
    attested: bool  # only what the corpus has whole, of up to that length
    likely: bool  # only what is whole and likely, of up to that length
    lowest_class: int

    @property
    def is_strict(self) -> bool:
        """Whether a phrase must reach a probability. One that is attested need not."""
        return self.likely and not self.attested


class _Scorer(NamedTuple):
    endings: Endings
    lowest_class: int
    openings: Int64s  # (n, 2) the word, and the state before it
    chances: Float64s  # scratch, as long as the number of words to offer
    dangling: float  # the score of that
    least: float  # probability of a later word


def phrases(
    prompt: Prompt,
    style: Style,
    memories: Memories,
    endings: Endings,
    asked: Asked,
    block: Blocklist,
) -> list[Suggestion]:
    """The k best, by the n-gram model and by what is remembered."""
    model, width = prompt.segmenter.model, max(_WIDTH, 4 * asked.k)
    found, between_words = ranked(prompt, width, asked.lowest_class, style.after_latin)
    search = _Search(prompt, style, endings, asked, found)

    def written(paths: list[Path]) -> Iterator[Offer]:
        return allowed(map(Offer, filter(None, map(search.written, paths))), style.text, block)

    try:
        paths = search.lattice(width)
        if asked.is_strict:
            offers = list(written(paths.best_paths(3 * width)))
        else:
            offers = first_kept(
                lambda n: paths.best_paths(n + 2), written, asked.k, 4 * limits.PATHS
            )
    except NoPathError:
        offers = []
    if not asked.attested:
        # The rest of a half-typed word may stand alone, if it is a dictionary's or a usual one.
        usual = (
            one for one in found if one.word >= len(model.vocabulary) or one.probability >= _USUAL
        )
        offers += [Offer(shown(prompt, style, one)) for one in usual if one.typed]
        offers = _longest(offers) if asked.likely else offers
        if memories:
            recall = Recall(prompt, style, memories, asked.length, asked.lowest_class)
            mixed, own = recall.mixed(offers, between_words, width), {o[0].append for o in offers}
            offers = [o for o in mixed if o[0].append in own or o[0].probability >= _LIKELY]
    offers.sort(key=lambda offer: -offer.suggestion.probability)
    return [offer.suggestion for offer in islice(allowed(offers, style.text, block), asked.k)]


class _Search:
    """The n-gram model's own phrases after one prompt."""

    def __init__(
        self, prompt: Prompt, style: Style, endings: Endings, asked: Asked, found: list[Candidate]
    ) -> None:
        self._prompt, self._style, self._endings, self._asked = prompt, style, endings, asked
        self._model = model = prompt.segmenter.model
        is_free = prompt.first == prompt.stop or (model.settings.order == 1 and not asked.attested)
        self._openings = [
            one
            for one in found
            if (one.matched or is_free) and one.word < len(model.vocabulary)
            if not (asked.likely and asked.attested) or self._has_whole_context(one)
            if one.probability >= _LIKELY or not asked.is_strict
        ]

    def lattice(self, width: int) -> Lattice:
        """All the phrases, with at most so many states at each position."""
        asked = self._asked
        pairs = np.array([(one.word, one.context) for one in self._openings], np.int64)
        offered = np.empty(min(max(asked.k + 3, _WIDTH // 2), len(self._model.vocabulary)))
        rules = (IMPOSSIBLE, _LIKELY_WORD) if asked.is_strict else (_DANGLING, 0.0)
        scorer = _Scorer(self._endings, asked.lowest_class, pairs.reshape(-1, 2), offered, *rules)
        return _build(*self._spans(), scorer, _UNOPENED, Beam(math.inf, width))

    def written(self, path: Path) -> Suggestion | None:
        """A path as a suggestion, unless it is not fit to be one."""
        model, style = self._model, self._style
        opening, *rest, last = path.labels.tolist()
        first = self._openings[opening - _OPENING]
        ids = [first.word, *rest]
        marks = [model.vocabulary.classes[word] == PUNCTUATION for word in ids]
        if (loops(ids) and not self._asked.attested) or any(a and b for a, b in pairwise(marks)):
            return None
        chance = math.exp(path.score - path.lattice.graph.weight[path.arcs[-1]])
        if self._asked.is_strict and chance < (_LIKELY if rest else _LIKELY_WORD):
            if last != _END_CLAUSE or not self._has_whole_context(first):
                return None
            if (
                _share(np.array(ids, np.int32), first.context, model.table, model.frequency)
                < _USUAL
            ):
                return None
        before = [int(model.table.word[first.context])] * (_matched_before(first) > 0)
        words = np.array(before + ids, np.int32)
        count = _rarest_part(words, model.table, model.frequency, model.settings.order)
        head = shown(self._prompt, style, first)
        tail = style.joined((style.word(model.vocabulary[word]) for word in rest), head.word)
        count *= head.matched > 0
        return Suggestion(head.word + tail, head.append + tail, chance, count, head.matched)

    def _has_whole_context(self, opening: Candidate) -> bool:
        """Whether the corpus has it after as many of the text's words as the model can see."""
        return _matched_before(opening) >= min(opening.before, self._model.settings.order - 1)

    def _spans(self) -> tuple[Spans, int]:
        """A chain of positions for each group of openings, and the number of positions."""
        (_, length, attested, likely, _), order = self._asked, self._model.settings.order
        # The most words of a phrase, and how many words before it must be part of its n-grams.
        groups: defaultdict[tuple[int, int], list[int]] = defaultdict(list)
        for number, one in enumerate(self._openings):
            follows = attested and not one.typed and one.matched > 0
            longest = min(length, order - follows) if attested else length
            groups[longest, _matched_before(one) if attested and likely else follows].append(number)
        size = len(groups) * length + 1
        rows: list[tuple[int, int, int, float]] = []
        for at, ((longest, before), members) in zip(
            range(0, size, length), groups.items(), strict=False
        ):
            rows += [
                (0, at + 1, _OPENING + i, math.log(self._openings[i].probability)) for i in members
            ]
            for words in range(1, longest + 1):
                if words < longest:
                    shortest = self._model.levels[min(before + words if attested else 1, order - 1)]
                    rows.append((at + words, at + words + 1, -shortest - _FOLLOWER, 0.0))
                if self._asked.is_strict:
                    rows.append((at + words, size, _END_CLAUSE, 0.0))
                if attested or words == longest or (self._asked.is_strict and words > 1):
                    rows.append((at + words, size, _CLOSE, 0.0))
        return Spans.of(rows), size


def _longest(offers: list[Offer]) -> list[Offer]:
    """Without the phrases that usually go on to another one."""
    further: dict[str, float] = {}
    for (_, added, chance, *_), _ in offers:
        chance = chance if chance >= _LIKELY else 1.0  # The corpus's own counts speak for that one.
        for size in range(1, len(added)):
            further[added[:size]] = max(further.get(added[:size], 0.0), chance)
    return [one for one in offers if further.get(one[0].append, 0.0) < _USUAL * one[0].probability]


def _matched_before(opening: Candidate) -> int:
    return opening.matched - (opening.typed > 0 and opening.matched > 0)


def _offer(scorer: _Scorer, state: int, label: int, labels: Int64s) -> int:
    if label >= 0:
        labels[0] = label
        return 1
    table, classes = scorer.endings.table, scorer.endings.classes
    wanted = Wanted(classes, scorer.lowest_class, 0, len(classes), -label - _FOLLOWER)
    return rank(labels[: len(scorer.chances)], scorer.chances, table, state, wanted)


def _step(scorer: _Scorer, state: int, label: int) -> tuple[float, int]:
    table = scorer.endings.table
    if label == _CLOSE:
        return scorer.dangling if state and dangles(scorer.endings, state) else 0.0, _CLOSED
    if label == _END_CLAUSE:
        return 0.0 if state and mostly_ends(scorer.endings, state) else IMPOSSIBLE, _CLOSED
    if label >= _OPENING:
        opening = label - _OPENING
        return 0.0, advance(table, scorer.openings[opening, 1], scorer.openings[opening, 0])[1]
    probability, after = advance(table, state, label)
    return math.log(probability) if probability > scorer.least else IMPOSSIBLE, after


_build = lattice.Builder(
    lambda scorer: scorer.endings.table.probability.itemsize, step=_step, offer=_offer
)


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


@kernel(cost=10.0)
def _share(ids: Int32s, state: int, table: Table, frequency: Uint32s) -> float:
    """The probability of the words by bare counts, with no smoothing and no back-off."""
    share = 1.0
    for word in ids:
        node = child(table.word, table.first, state, word)
        if node < 0 or not frequency[state]:
            return 0.0
        share, state = share * frequency[node] / frequency[state], advance(table, state, word)[1]
    return share
