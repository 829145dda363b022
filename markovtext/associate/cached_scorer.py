"""The n-gram model with the cache model, as a scorer for the lattice."""

import math
from typing import NamedTuple

import numpy as np

from markovtext import lattice
from markovtext.associate.cache_model import (
    FIT,
    TINY,
    Cache,
    Memories,
    alignment,
    as_context,
    follow,
    weigh,
)
from markovtext.associate.history.texts import keys_of
from markovtext.associate.scorer import Scorer, for_model, variant_of
from markovtext.lattice import Beam, Lattice, Spans
from markovtext.ngram.table import advance
from markovtext.runtime.arrays import Int32s
from markovtext.text.hashing import Strings

# Chosen on held-out text. The input narrows the choice already, so the cache model need only tip
# the balance, and its share is smaller than its own equation gives.
_SHARE = 0.5
_UNALIGNED = 0.05  # times a string that was met only as part of a word, as in a name that is new


class _Scorer(NamedTuple):
    """A label is the number of a span. A state is the table's context << 32 | the cache's node."""

    plain: Scorer
    cache: Cache
    words: Int32s  # (spans,)
    keys: Strings  # (spans,)
    given: int  # The first so many spans are the user's own text, which needs no remembering.


def build(
    spans: Spans,
    texts: Strings,
    given: int,
    size: int,
    scorer: Scorer,
    state: int,
    memories: Memories,
    beam: Beam,
) -> Lattice:
    """The lattice of spans that have these texts, from a state of the n-gram model."""
    keys = texts._replace(codes=keys_of(texts.codes))
    numbered = spans._replace(label=np.arange(len(spans.label), dtype=np.int32))

    def built(cache: Cache, node: int) -> Lattice:
        both = _Scorer(scorer, cache, spans.label, keys, given)
        return _build(numbered, size, both, state << 32 | node, beam)

    return memories.search(built, 4 * len(keys.codes) + 1024)


def _step(scorer: _Scorer, state: int, span: int) -> tuple[float, int]:
    table, cache, (starts, ends, keys) = scorer.plain.table, scorer.cache, scorer.keys
    word, before = for_model(table, scorer.words[span]), state & 0xFFFFFFFF
    probability, context = advance(table, state >> 32, word)
    node = before
    for at in range(starts[span], ends[span]):
        node = follow(cache, node, keys[at])
    if span >= scorer.given:
        fit = max(probability, TINY) / max(0.0 + table.probability[1 + word], TINY)
        cached = _cached(cache, before, node, ends[span] - starts[span], probability, fit)
        probability += _SHARE * (cached - probability)
    return math.log(max(probability, scorer.plain.floor)), context << 32 | as_context(cache, node)


def _cached(cache: Cache, before: int, after: int, size: int, by_model: float, fit: float) -> float:
    """The cache model's probability of a word."""
    in_context, alone, rest = weigh(cache, before, after, size, True)
    if in_context:
        in_context *= max(alignment(cache, after)[0], _UNALIGNED)
    if alone:
        while cache.length[after] > size:
            after = cache.shorter[after]
        alone *= fit**FIT * max(alignment(cache, after)[1], _UNALIGNED)
    return in_context + alone + rest * by_model


_build = lattice.Builder(lambda scorer: variant_of(scorer.plain), step=_step)
