"""The unknown-word (OOV) model, P(tag | form): a logistic regression, learnt from rare words."""

from typing import NamedTuple

import numpy as np

from markovtext.runtime.arrays import (
    Bools,
    Float32s,
    Floats,
    Int8s,
    Int32s,
    Int64s,
    Ints,
    as_probabilities,
    group,
)
from markovtext.runtime.kernels import kernel, prefetch_row
from markovtext.tagger.atoms import Characters
from markovtext.tagger.lexicon import Lexicon
from markovtext.tagger.shapes import SHAPES, SYMBOL, shape_of
from markovtext.tagger.tuning import Tuning
from markovtext.tagger.unknown.features import MOST_FEATURES, features
from markovtext.tagger.unknown.regression import Examples, fit, predict, softmax
from markovtext.text.hashing import hash_table, prefetch_slot, slot_of, slots_of

_LEAST_USES = 2  # of a feature that is kept


class OovModel(NamedTuple):
    """A row of weights for each feature. Row 0, for features never met, is zero."""

    keys: Int64s
    rows: Int32s
    weights: Float32s  # (features + 1, T), with T padded to whole vector registers
    symbols: Float32s  # (T,) the answer for punctuation and emoji, whose forms teach nothing
    coined: Float32s  # (T,) P(tag) of a newly coined word, whatever its form
    scarce: Bools  # (shapes,) too rare for their contexts to teach anything, as Latin in Chinese


class Forms(NamedTuple):
    """The features of some words: those of word i are keys[bounds[i]:bounds[i + 1]]."""

    keys: Int64s
    bounds: Int64s
    shapes: Int8s


def guess(
    text: Characters,
    start: int,
    end: int,
    lexicon: Lexicon,
    oov: OovModel,
    keys: Int64s,
    chances: Float32s,
) -> None:
    """Write P(tag | form) of one word."""
    if shape_of(text.kinds, start, end) == SYMBOL:
        for tag in range(len(chances)):
            chances[tag] = oov.symbols[tag] if tag < len(oov.symbols) else 0.0
        return
    size = features(text, start, end, lexicon, keys)
    for i in range(size):
        prefetch_slot(oov.keys, oov.rows, keys[i])
    for i in range(size):
        keys[i] = oov.rows[slot_of(oov.keys, keys[i])]
        prefetch_row(oov.weights, keys[i])
    no_values = chances[:0]  # So each feature counts 1.
    softmax(oov.weights, keys[:size], no_values, len(oov.symbols), chances)


def forms_of(text: Characters, starts: Ints, ends: Ints, lexicon: Lexicon) -> Forms:
    """The features and the shape of each word."""
    keys = np.empty(len(starts) * MOST_FEATURES, np.int64)
    bounds, shapes = np.zeros(len(starts) + 1, np.int64), np.empty(len(starts), np.int8)
    _describe(starts, ends, text, lexicon, Forms(keys, bounds, shapes))
    return Forms(keys[: bounds[-1]], bounds, shapes)


def guesses(oov: OovModel, forms: Forms) -> Float32s:
    """(words, T) P(tag | form)."""
    rows = oov.rows[slots_of(oov.keys, forms.keys)].astype(np.int64)
    chances = predict(oov.weights, Examples(forms.bounds, rows), len(oov.symbols))
    chances[forms.shapes == SYMBOL] = oov.symbols
    return chances


def train_oov(
    forms: Forms, tag_counts: Floats, tuning: Tuning, ordinary: Bools | None = None
) -> OovModel:
    """`tag_counts` (words, T) says how often each word has each tag. The `ordinary` words are those
    that a newly coined word is like."""
    counts = tag_counts.sum(axis=1)
    targets = tag_counts / counts[:, None]
    examples = counts <= max(tuning.rare, float(counts.min()))
    distinct, feature, _ = group(forms.keys)
    uses = np.bincount(feature, np.repeat(examples, np.diff(forms.bounds)))
    kept = uses >= _LEAST_USES
    rows = np.cumsum(kept, dtype=np.int32) * kept
    described = Examples(forms.bounds, rows[feature].astype(np.int64))
    weights = fit(described, np.flatnonzero(examples), targets, tuning.passes, tuning.rate)
    # Symbols vote by the root of their counts, and squaring the votes favours the usual tag.
    symbols = forms.shapes == SYMBOL
    by_symbols = (targets[symbols] * np.sqrt(counts[symbols, None])).sum(axis=0)
    by_symbols = (by_symbols if symbols.any() else targets[examples].sum(axis=0)) ** 2
    usual = as_probabilities(
        targets[examples if ordinary is None else examples & ordinary].sum(axis=0)
    )
    keys, placed = hash_table(distinct[kept], rows[kept])
    answer = (by_symbols / by_symbols.sum()).astype(np.float32)
    shares = np.bincount(forms.shapes, counts, SHAPES) / counts.sum()
    scarce = (shares > 0) & (shares < tuning.scarce)
    return OovModel(
        keys, placed, weights * tuning.guess_sharpness, answer, usual.astype(np.float32), scarce
    )


@kernel(cost=60.0)
def _describe(starts: Ints, ends: Ints, text: Characters, lexicon: Lexicon, out: Forms) -> None:
    keys, bounds, shapes = out
    for i in range(len(starts)):
        shapes[i] = shape_of(text.kinds, starts[i], ends[i])
        bounds[i + 1] = bounds[i] + features(text, starts[i], ends[i], lexicon, keys[bounds[i] :])
