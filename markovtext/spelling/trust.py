"""How far a model may be trusted to overrule its user."""

import math

from markovtext.ngram.model import BackoffModel

_AMPLE = 250_000  # words, which leave few that people write unknown


def smallness(model: BackoffModel) -> float:
    """The log of how many times too small its vocabulary is. What a small model finds unlikely is
    more often just new to it."""
    return max(math.log(_AMPLE / len(model.vocabulary)), 0.0)
