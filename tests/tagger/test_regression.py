"""The logistic regression against its equations, in dense matrices."""

import numpy as np
import pytest

from markovtext.tagger.unknown.regression import ALL_ONES, Examples, fit, predict


@pytest.mark.parametrize("binary", [True, False])
def test_it_learns_the_model_that_made_the_targets(binary):
    random = np.random.default_rng(1)
    dense = (random.random((200, 7)) < 0.5) * (1 if binary else random.random((200, 7)))
    dense[:, 0], dense[:, 1] = 0, 1

    def softmax(weights):
        odds = np.exp(dense @ weights)
        return odds / odds.sum(axis=1, keepdims=True)

    targets, (example, feature) = softmax(random.normal(size=(7, 3))), np.nonzero(dense)
    values = ALL_ONES if binary else dense[example, feature].astype(np.float32)
    examples = Examples(example.searchsorted(np.arange(201)), feature.copy(), values)
    weights = fit(examples, np.arange(150), targets, passes=30, rate=0.5)
    assert predict(weights, examples, 3) == pytest.approx(softmax(weights[:, :3]), abs=1e-3)
    assert predict(weights, examples, 3)[150:] == pytest.approx(targets[150:], abs=0.01)
