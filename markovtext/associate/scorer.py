"""An n-gram model as a scorer for the lattice. A state is a context of its table."""

import math
from collections.abc import Hashable
from typing import NamedTuple

from markovtext import lattice
from markovtext.ngram.table import Table, advance
from markovtext.ngram.vocabulary import UNKNOWN
from markovtext.viterbi import IMPOSSIBLE


class Scorer(NamedTuple):
    """A label is a word's id in a stack of lexicons."""

    table: Table
    floor: float  # the least probability of a word; above 0, any text can be read


def variant_of(scorer: Scorer) -> Hashable:
    """For `kernel`: a table has 32 or 64 bits for a probability."""
    return scorer.table.probability.itemsize


def for_model(table: Table, word: int) -> int:
    """The id as the table knows it."""
    return word if word < table.first[1] - 1 else UNKNOWN


def step(scorer: Scorer, state: int, word: int) -> tuple[float, int]:
    """log P(word | state), and the next state."""
    probability, after = advance(scorer.table, state, for_model(scorer.table, word))
    probability = max(probability, scorer.floor)
    return math.log(probability) if probability > 0 else IMPOSSIBLE, after


build = lattice.Builder(variant_of, step=step)
