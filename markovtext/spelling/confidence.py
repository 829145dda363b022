"""The probability that a suspect is really wrong, by logistic regression.

The lattice's own posterior is far too sure, since a model finds much that is right unlikely. The
benchmark's section `correction-weights` fits the weights, on text in which about one sentence in
four has a wrong character.
"""

import math
from typing import NamedTuple

from markovtext.spelling.confusable import habits
from markovtext.spelling.suspects import Suspect
from markovtext.text.characters import covering
from markovtext.text.engines import engine

_SURE = 12.0  # nats; greater odds say no more
_SHORT, _LONG = 8, 80  # characters of a sentence
_LONGEST_WORD = 4
_CONVERTED = -1.0  # Such a text has other usage too, as 身分 and 報導, which is no mistake.


class Evidence(NamedTuple):
    """The features of a suspect, or their weights. Probabilities and counts are logarithms."""

    bias: float
    odds: float  # of the correction against the text as written
    posterior: float  # of the correction, which is low if it has rivals
    alone: float  # the corrected word's probability
    is_single: float  # whether that word is one character
    single_frequency: float  # and if so, that character's frequency
    listed: float  # if not, its count in jieba's dictionary
    is_habitual: float  # and whether writers often confuse these two characters
    listed_as_written: float  # that of the commonest word there that has the written character
    as_name: float
    as_long_name: float
    beside: float
    overall: float
    length: float  # of the sentence
    smallness: float  # of the model


WEIGHTS = Evidence(
    bias=7.382,
    odds=0.242,
    posterior=2.006,
    alone=0.156,
    is_single=-1.066,
    single_frequency=-0.339,
    listed=0.200,
    is_habitual=0.131,
    listed_as_written=-0.103,
    as_name=-0.518,
    as_long_name=-2.509,
    beside=0.121,
    overall=0.715,
    length=-0.982,
    smallness=-0.312,
)


def evidence(suspect: Suspect, frequency: float, smallness: float) -> Evidence:
    """`frequency` is that of the right character."""
    text, at, is_single = suspect.sentence, suspect.start, len(suspect.word) == 1
    around = covering(text, at, range(2, _LONGEST_WORD + 1))
    return Evidence(
        bias=1.0,
        odds=min(math.log(suspect.posterior / suspect.as_written), _SURE),
        posterior=math.log(suspect.posterior),
        alone=suspect.alone,
        is_single=is_single,
        single_frequency=math.log(frequency) if is_single and frequency else 0.0,
        listed=0.0 if is_single else math.log1p(engine().frequency(suspect.word)),
        is_habitual=not is_single and suspect.right in habits().get(text[at], ()),
        listed_as_written=math.log1p(max(map(engine().frequency, around), default=0)),
        as_name=suspect.as_name,
        as_long_name=suspect.as_long_name,
        beside=suspect.beside,
        overall=suspect.overall,
        length=math.log(min(max(len(text), _SHORT), _LONG)),
        smallness=smallness,
    )


def probability(features: Evidence, is_converted: bool) -> float:
    """That the correction is right. A text `is_converted` if the model has the other script."""
    odds = math.sumprod(WEIGHTS, features) + _CONVERTED * is_converted
    return (1 + math.tanh(odds / 2)) / 2
