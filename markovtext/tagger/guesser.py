"""P(tag | form of a word): a logistic regression, learnt from the corpus's rare words."""

import math
from typing import NamedTuple

import numpy as np

from markovtext.arrays import Bools, Floats, Ints, group
from markovtext.kernels import kernel, prefetch
from markovtext.tagger.features import MOST_FEATURES, SHAPES, SYMBOL, features, shape_of
from markovtext.tagger.lexicon import Lexicon
from markovtext.tagger.units import Spelled
from markovtext.text.hashing import AHEAD, expect, slot_of, table_of

# Chosen on held-out Chinese and English. Stopping early is all the regularisation there is.
_RARE = 30  # the words seen this often or less stand in for those never seen
_PASSES = 3
_RATE = 0.13
_SHARPNESS = 1.3  # makes up for weights that stopped short
_LEAST_USES = 2  # of a feature that is kept
_SCARCE = 0.002  # a shape's share of the corpus


class Guesser(NamedTuple):
    """A row of weights for each feature. Row 0, for features never met, is zero."""

    keys: Ints
    rows: Ints
    weights: Floats  # (features + 1, T), with T padded to whole vector registers
    symbols: Floats  # (T,) the answer for punctuation and emoji, whose forms teach nothing
    scarce: Bools  # (shapes,) too rare for their contexts to teach anything, as Latin in Chinese


class Forms(NamedTuple):
    """The features of some words: those of word i are keys[bounds[i]:bounds[i + 1]]."""

    keys: Ints
    bounds: Ints
    shapes: Ints


def forms_of(text: Spelled, starts: Ints, ends: Ints, lexicon: Lexicon) -> Forms:
    """The features and the shape of each word."""
    keys = np.empty(len(starts) * MOST_FEATURES, np.int64)
    bounds, shapes = np.zeros(len(starts) + 1, np.int64), np.empty(len(starts), np.int8)
    _describe(starts, ends, text, lexicon, keys, bounds, shapes)
    return Forms(keys[: bounds[-1]], bounds, shapes)


def guess(guesser: Guesser, forms: Forms) -> Floats:
    """(words, T) P(tag | form)."""
    scores = np.zeros((len(forms.shapes), guesser.weights.shape[1]), np.float32)
    _add_weights(forms.keys, forms.bounds, guesser, scores, np.empty_like(forms.keys))
    scores = scores[:, : len(guesser.symbols)]
    chances: Floats = np.exp(scores - scores.max(axis=1, keepdims=True))
    chances /= chances.sum(axis=1, keepdims=True)
    chances[forms.shapes == SYMBOL] = guesser.symbols
    return chances


def train_guesser(forms: Forms, tag_counts: Floats) -> Guesser:
    """`tag_counts` (words, T) says how often each word has each tag."""
    counts = tag_counts.sum(axis=1)
    targets = tag_counts / counts[:, None]
    examples = counts <= max(_RARE, counts.min())
    distinct, feature, _ = group(forms.keys)
    uses = np.bincount(feature, np.repeat(examples, np.diff(forms.bounds)))
    kept = uses >= _LEAST_USES
    rows = np.cumsum(kept, dtype=np.int32) * kept
    weights = np.zeros((np.count_nonzero(kept) + 1, targets.shape[1]), np.float32)
    random = np.random.RandomState(0)  # the generator whose stream numpy promises to keep
    order = np.concatenate([random.permutation(np.flatnonzero(examples)) for _ in range(_PASSES)])
    squares, errors = np.full(len(weights), 0.1), np.empty(targets.shape[1])
    _learn(order, rows[feature], forms.bounds, targets, weights, squares, errors)
    symbols = forms.shapes == SYMBOL
    by_symbols = (targets[symbols] * np.sqrt(counts[symbols, None])).sum(axis=0)
    by_symbols = (by_symbols if symbols.any() else targets[examples].sum(axis=0)) ** 2
    keys, placed = table_of(distinct[kept], rows[kept])
    weights = np.pad(weights, [(0, 0), (0, -weights.shape[1] % 16)])
    answer = (by_symbols / by_symbols.sum()).astype(np.float32)
    shares = np.bincount(forms.shapes, counts, SHAPES) / counts.sum()
    scarce = (shares > 0) & (shares < _SCARCE)
    return Guesser(keys, placed, weights * _SHARPNESS, answer, scarce)


@kernel(cost=60.0)
def _describe(
    starts: Ints,
    ends: Ints,
    text: Spelled,
    lexicon: Lexicon,
    keys: Ints,
    bounds: Ints,
    shapes: Ints,
) -> None:
    for i in range(len(starts)):
        shapes[i] = shape_of(text.kinds, starts[i], ends[i])
        bounds[i + 1] = bounds[i] + features(text, starts[i], ends[i], lexicon, keys[bounds[i] :])


@kernel(cost=lambda keys, bounds, guesser, scores, _: 0.2 * len(keys) * scores.shape[1])
def _add_weights(keys: Ints, bounds: Ints, guesser: Guesser, scores: Floats, rows: Ints) -> None:
    tags = scores.shape[1]
    for i in range(len(keys)):
        expect(guesser.keys, guesser.rows, keys[min(i + AHEAD, len(keys) - 1)])
        rows[i] = guesser.rows[slot_of(guesser.keys, keys[i])]
    for word in range(len(bounds) - 1):
        for i in range(bounds[word], bounds[word + 1]):
            for column in range(0, min(tags, 64), 16):
                prefetch(guesser.weights, rows[min(i + AHEAD, len(rows) - 1)] * tags + column)
            for tag in range(tags if rows[i] else 0):
                scores[word, tag] += guesser.weights[rows[i], tag]


@kernel(cost=lambda order, rows, bounds, targets, *_: 6.0 * len(order) * targets.shape[1])
def _learn(
    order: Ints,
    rows: Ints,
    bounds: Ints,
    targets: Floats,
    weights: Floats,
    squares: Floats,
    errors: Floats,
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
            step = _RATE / math.sqrt(squares[row])
            for tag in range(tags if row else 0):
                weights[row, tag] -= step * errors[tag]
