"""Where a run of an n-gram model's words may stop, and still be a whole phrase."""

from typing import NamedTuple

import numpy as np

from markovtext.ngram.model import BackoffModel
from markovtext.ngram.table import Table, back_off, child
from markovtext.ngram.vocabulary import END, PUNCTUATION, UNKNOWN
from markovtext.runtime.arrays import Bools, Int8s, Int32s, Uint32s
from markovtext.runtime.kernels import kernel

_STOPS = "。,，、!！?？"
_PARTICLES = "的地得之在把和对"  # These do end clauses, as in 是…的, but seldom a short phrase.
# How likely a clause is to end, beside how likely that is with no context.
_SELDOM, _OFTEN = 0.2, 0.75


class Endings(NamedTuple):
    """What a model knows of the ends of clauses."""

    table: Table
    frequency: Uint32s
    classes: Int8s
    stops: Int32s  # the marks that end a clause
    particles: Int32s
    usual: float  # the probability of a stop with no context

    @classmethod
    def of(cls, model: BackoffModel) -> Endings:
        """Those of a model."""
        stops, particles = (
            filter(None, map(model.vocabulary.id_of, s)) for s in (_STOPS, _PARTICLES)
        )
        marks = np.array([END, *stops], np.int32), np.fromiter(particles, np.int32)
        usual = float(model.table.probability[1 + marks[0]].sum())
        return cls(model.table, model.frequency, model.vocabulary.classes, *marks, usual)


def are_whole(endings: Endings, states: Int32s) -> Bools:
    """For each state, whether a phrase that leads to it does not dangle."""
    whole = np.empty(len(states), np.bool_)
    _are_whole(states, endings, whole)
    return whole


def dangles(endings: Endings, state: int) -> bool:
    """Whether more must follow. A model with no punctuation can tell that only of particles."""
    word = endings.table.word[state]
    if word == UNKNOWN or endings.classes[word] == PUNCTUATION:
        return False
    for particle in endings.particles:
        if word == particle:
            return True
    return (
        len(endings.stops) > 1
        and min(_chance(endings, state), _chance(endings, 1 + word)) < _SELDOM * endings.usual
    )


def mostly_ends(endings: Endings, state: int) -> bool:
    """Whether the corpus ends a clause here more often than not; or with no counts, often."""
    table, ended = endings.table, 0
    if not endings.frequency[state]:
        return _chance(endings, state) >= _OFTEN * endings.usual
    for stop in endings.stops:
        node = child(table.word, table.first, state, stop)
        ended += endings.frequency[node] if node >= 0 else 0
    return bool(2 * ended >= endings.frequency[state])


def _chance(endings: Endings, state: int) -> float:
    chance = 0.0
    for stop in endings.stops:
        chance += back_off(endings.table, state, stop)[0]
    return chance


@kernel(cost=60.0, variant=lambda _, endings, __: endings.table.probability.itemsize)
def _are_whole(states: Int32s, endings: Endings, whole: Bools) -> None:
    for i in range(len(states)):
        whole[i] = not dangles(endings, states[i])
