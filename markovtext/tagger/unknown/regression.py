"""Multinomial logistic regression on sparse features.

    P(class | example) = softmax(Σ_f value(f) · weights[f])

Feature 0 stands for any that was never met, and its weights stay 0.
"""

import math
from typing import NamedTuple

import numpy as np

from markovtext.runtime.arrays import Float32s, Floats, Int64s, Ints, greatest
from markovtext.runtime.kernels import kernel

ALL_ONES = np.empty(0, np.float32)
_LANES = 16  # A row of weights is padded to whole vector registers.
_NEGLIGIBLE = -9.0  # nats behind the best class


class Examples(NamedTuple):
    """The features of example i are features[bounds[i]:bounds[i + 1]]."""

    bounds: Int64s
    features: Int64s
    values: Float32s = ALL_ONES  # one for each of `features`


def fit(examples: Examples, chosen: Ints, targets: Floats, passes: int, rate: float) -> Float32s:
    """The weights (features, padded classes), from the `chosen` examples. `targets` has each
    example's distribution over the classes. Stopping early is all the regularisation there is."""
    random = np.random.RandomState(0)  # numpy promises to keep the stream of this generator.
    order = np.concatenate([random.permutation(chosen) for _ in range(passes)])
    size, classes = examples.features.max(initial=0) + 1, targets.shape[1]
    weights = np.zeros((size, classes + -classes % _LANES), np.float32)
    errors = np.empty(weights.shape[1], np.float32)
    _descend(order, examples, targets, weights, np.full(size, 0.1), errors, rate)
    return weights


def predict(weights: Float32s, examples: Examples, classes: int) -> Float32s:
    """(examples, classes) the probabilities."""
    chances = np.empty((len(examples.bounds) - 1, weights.shape[1]), np.float32)
    _predict(chances.reshape(-1), weights, examples, classes)
    return chances[:, :classes]


def softmax(
    weights: Float32s, features: Int64s, values: Float32s, classes: int, out: Float32s
) -> None:
    """Write the probabilities of one example."""
    for c in range(len(out)):
        out[c] = 0.0
    for i in range(len(features)):
        row = features[i]
        if len(values):
            for c in range(len(out)):
                out[c] += (0.0 + values[i]) * weights[row, c]
        else:
            for c in range(len(out)):
                out[c] += weights[row, c]
    top, total = greatest(out[:classes]), 0.0
    for c in range(classes):
        out[c] = math.exp(out[c] - top) if out[c] - top > _NEGLIGIBLE else 0.0
        total += out[c]
    share = 1 / total
    for c in range(len(out)):
        out[c] *= share


@kernel(cost=5.0)
def _predict(chances: Float32s, weights: Float32s, examples: Examples, classes: int) -> None:
    bounds, features, values = examples
    for i in range(len(bounds) - 1):
        out = chances[i * weights.shape[1] : (i + 1) * weights.shape[1]]
        begin, end = bounds[i], bounds[i + 1]
        softmax(weights, features[begin:end], values[begin:end], classes, out)


@kernel(cost=lambda order, _, __, weights, *___: 6.0 * len(order) * weights.shape[1])
def _descend(
    order: Ints,
    examples: Examples,
    targets: Floats,
    weights: Float32s,
    squares: Floats,
    errors: Float32s,
    rate: float,
) -> None:
    """Stochastic gradient descent on the cross-entropy, with an AdaGrad step for each feature."""
    bounds, features, values = examples
    for example in order:
        begin, end, square = bounds[example], bounds[example + 1], 0.0
        softmax(weights, features[begin:end], values[begin:end], targets.shape[1], errors)
        for c in range(targets.shape[1]):
            errors[c] -= targets[example, c]
            square += (0.0 + errors[c]) * errors[c]
        for i in range(begin, end):
            row, value = features[i], 0.0 + values[i] if len(values) else 1.0
            squares[row] += square * value * value
            step = rate * value / math.sqrt(squares[row])
            for c in range(len(errors) if row else 0):
                weights[row, c] -= step * errors[c]
