"""P(tag | form of a word): a logistic regression, learnt from the corpus's rare words."""

import math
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
from markovtext.runtime.kernels import kernel
from markovtext.tagger.atoms import Characters
from markovtext.tagger.lexicon import Lexicon
from markovtext.tagger.shapes import SHAPES, SYMBOL, shape_of
from markovtext.tagger.tuning import Tuning
from markovtext.tagger.unknown.features import MOST_FEATURES, features
from markovtext.text.hashing import hash_table, slot_of

_LEAST_USES = 2  # of a feature that is kept
_NEGLIGIBLE = -16.0  # nats behind the best tag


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
    size = features(text, start, end, lexicon, keys)
    _weigh(oov, keys[:size], shape_of(text.kinds, start, end), chances)


def forms_of(text: Characters, starts: Ints, ends: Ints, lexicon: Lexicon) -> Forms:
    """The features and the shape of each word."""
    keys = np.empty(len(starts) * MOST_FEATURES, np.int64)
    bounds, shapes = np.zeros(len(starts) + 1, np.int64), np.empty(len(starts), np.int8)
    _describe(starts, ends, text, lexicon, Forms(keys, bounds, shapes))
    return Forms(keys[: bounds[-1]], bounds, shapes)


def guesses(oov: OovModel, forms: Forms) -> Float32s:
    """(words, T) P(tag | form)."""
    chances = np.empty((len(forms.shapes), oov.weights.shape[1]), np.float32)
    _weigh_each(chances.reshape(-1), oov, forms._replace(keys=forms.keys.copy()))
    return chances[:, : len(oov.symbols)]


def train_oov(
    forms: Forms, tag_counts: Floats, tuning: Tuning, ordinary: Bools | None = None
) -> OovModel:
    """`tag_counts` (words, T) says how often each word has each tag. The `ordinary` words are those
    that a newly coined word is like."""
    counts = tag_counts.sum(axis=1)
    targets = tag_counts / counts[:, None]
    examples = counts <= max(tuning.rare, counts.min())
    distinct, feature, _ = group(forms.keys)
    uses = np.bincount(feature, np.repeat(examples, np.diff(forms.bounds)))
    kept = uses >= _LEAST_USES
    rows = np.cumsum(kept, dtype=np.int32) * kept
    weights = np.zeros((np.count_nonzero(kept) + 1, targets.shape[1]), np.float32)
    random = np.random.RandomState(0)  # the generator whose stream numpy promises to keep
    order = np.concatenate(
        [random.permutation(np.flatnonzero(examples)) for _ in range(tuning.passes)]
    )
    squares, errors = np.full(len(weights), 0.1), np.empty(targets.shape[1])
    _learn(order, rows[feature], forms.bounds, targets, weights, squares, errors, tuning.rate)
    symbols = forms.shapes == SYMBOL
    by_symbols = (targets[symbols] * np.sqrt(counts[symbols, None])).sum(axis=0)
    by_symbols = (by_symbols if symbols.any() else targets[examples].sum(axis=0)) ** 2
    usual = as_probabilities(
        targets[examples if ordinary is None else examples & ordinary].sum(axis=0)
    )
    keys, placed = hash_table(distinct[kept], rows[kept])
    weights = np.pad(weights, [(0, 0), (0, -weights.shape[1] % 16)])
    answer = (by_symbols / by_symbols.sum()).astype(np.float32)
    shares = np.bincount(forms.shapes, counts, SHAPES) / counts.sum()
    scarce = (shares > 0) & (shares < tuning.scarce)
    return OovModel(
        keys, placed, weights * tuning.guess_sharpness, answer, usual.astype(np.float32), scarce
    )


def _weigh(oov: OovModel, keys: Int64s, shape: int, chances: Float32s) -> None:
    """The softmax of the sum of the features' rows. This leaves the rows' numbers in `keys`."""
    tags = len(oov.symbols)
    if shape == SYMBOL:
        for tag in range(tags):
            chances[tag] = oov.symbols[tag]
        return
    for i in range(len(keys)):
        keys[i] = oov.rows[slot_of(oov.keys, keys[i])]
    for tag in range(len(chances)):
        chances[tag] = 0.0
    for row in keys:
        for tag in range(len(chances)):
            chances[tag] += oov.weights[row, tag]
    top, total = -math.inf, 0.0
    for tag in range(tags):
        top = max(top, 0.0 + chances[tag])
    for tag in range(tags):
        chances[tag] = math.exp(chances[tag] - top) if chances[tag] - top > _NEGLIGIBLE else 0.0
        total += chances[tag]
    for tag in range(tags):
        chances[tag] /= total


@kernel(cost=60.0)
def _describe(starts: Ints, ends: Ints, text: Characters, lexicon: Lexicon, out: Forms) -> None:
    keys, bounds, shapes = out
    for i in range(len(starts)):
        shapes[i] = shape_of(text.kinds, starts[i], ends[i])
        bounds[i + 1] = bounds[i] + features(text, starts[i], ends[i], lexicon, keys[bounds[i] :])


@kernel(cost=lambda chances, oov, forms: 5.0 * len(chances))
def _weigh_each(chances: Float32s, oov: OovModel, forms: Forms) -> None:
    width = oov.weights.shape[1]
    for i in range(len(forms.shapes)):
        keys = forms.keys[forms.bounds[i] : forms.bounds[i + 1]]
        _weigh(oov, keys, forms.shapes[i], chances[i * width : (i + 1) * width])


@kernel(cost=lambda order, rows, bounds, targets, *_: 6.0 * len(order) * targets.shape[1])
def _learn(
    order: Ints,
    rows: Ints,
    bounds: Ints,
    targets: Floats,
    weights: Floats,
    squares: Floats,
    errors: Floats,
    rate: float,
) -> None:
    """Stochastic gradient descent on the cross-entropy, with an AdaGrad step for each feature."""
    tags = len(errors)
    for word in order:
        for tag in range(tags):
            errors[tag] = 0.0
        for i in range(bounds[word], bounds[word + 1]):
            for tag in range(tags):
                errors[tag] += weights[rows[i], tag]
        top, total, square = -math.inf, 0.0, 0.0
        for tag in range(tags):
            top = max(top, errors[tag])
        for tag in range(tags):
            errors[tag] = math.exp(errors[tag] - top)
            total += errors[tag]
        for tag in range(tags):
            errors[tag] = errors[tag] / total - targets[word, tag]
            square += errors[tag] * errors[tag]
        for i in range(bounds[word], bounds[word + 1]):
            row = rows[i]
            squares[row] += square
            step = rate / math.sqrt(squares[row])
            for tag in range(tags if row else 0):
                weights[row, tag] -= step * errors[tag]
