"""Continuations of several words, as the best paths through the model."""

import math
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from markovtext import limits
from markovtext.arrays import log
from markovtext.errors import NoPathError
from markovtext.ngram import table
from markovtext.ngram.estimate import Estimate
from markovtext.ngram.paths import WordGraph
from markovtext.ngram.prompt import Prompt, first_kept
from markovtext.ngram.suggest import Suggestion, allowed, candidates, shown
from markovtext.ngram.vocabulary import PUNCTUATION, UNKNOWN
from markovtext.text.blocklist import Blocklist

_OPENINGS = 128


def suggest_phrases(
    prompt: Prompt,
    length: int,
    k: int,
    least: int,
    complete: bool,
    extras: list[str],
    block: Blocklist | None,
) -> list[Suggestion]:
    """The k best phrases. The first word is any suggestion, and the model alone goes on from it."""
    model, style, vocabulary = prompt.model, prompt.style, prompt.model.vocabulary
    openings = candidates(prompt, max(_OPENINGS, k), least, complete, extras)
    first = np.array([vocabulary.index.get(one.word, UNKNOWN) for one in openings], np.int32)
    _, states = table.step(
        model.table, np.array([one.context.state for one in openings], np.int32), first
    )
    graph = WordGraph(model, 0)
    try:
        weights = log(np.array([one.probability for one in openings]))
        graph.add(np.zeros(len(first), np.int64), np.arange(len(first)), weights, states)
        for _ in range(1, length):
            graph.add_free_word(vocabulary.grades, least, k)
    except NoPathError:
        return []

    def worth_offering(paths: list[tuple[list[int], float]]) -> Iterator[Suggestion]:
        for (opening, *rest), score in paths:
            ids = [int(first[opening]), *rest]
            marks = [vocabulary.grades[word] == PUNCTUATION for word in ids]
            if loops(ids) or any(a and b for a, b in pairwise(marks)):
                continue
            head = shown(prompt, openings[opening], 0)
            tail = style.joined((style.word(vocabulary.words[word]) for word in rest), head.word)
            yield Suggestion(
                head.word + tail, head.append + tail, math.exp(score), _count(model, ids)
            )

    return first_kept(
        graph.finish().best,
        lambda paths: allowed(worth_offering(paths), style.text, block),
        k,
        4 * limits.PATHS,
    )


def loops(ids: list[int]) -> bool:
    """Whether a word comes twice in a row, or a pair of words comes twice."""
    pairs = list(pairwise(ids))
    return len(set(pairs)) < len(pairs) or any(a == b for a, b in pairs)


def _count(model: Estimate, ids: list[int]) -> int:
    """How often the corpus has the phrase or, if it is longer than the order, its rarest part."""
    width = min(len(ids), model.settings.order)
    counts = []
    for start in range(len(ids) - width + 1):
        node = 0
        for word in ids[start : start + width]:
            node = table.child(model.table.word, model.table.first, node, word)
            if node < 0:
                return 0
        counts.append(int(model.frequency[node]))
    return min(counts)
