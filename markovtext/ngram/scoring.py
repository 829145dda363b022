"""The probability of whole texts."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from markovtext.arrays import Floats, Ints, lengths, log, offsets
from markovtext.ngram import table
from markovtext.ngram.estimate import Estimate
from markovtext.ngram.vocabulary import END, START, UNKNOWN, with_markers
from markovtext.text.characters import LINE_ENDS
from markovtext.text.tokenizer import Cut, Tokenizer

BATCH = 1 << 17  # characters


class Score(NamedTuple):
    """How likely a text is. An impossible one has -inf and inf."""

    log10: float
    tokens: int  # with one </s> for each sentence
    unknown: int
    perplexity: float


def perplexity(log10: float, tokens: int) -> float:
    """10 ** (-log10 / tokens), or inf."""
    exponent = -log10 / tokens
    return 10**exponent if exponent < 300 else math.inf


def read(model: Estimate, cut: Cut) -> tuple[Ints, Floats]:
    """The text's ids with their markers, and the log10 probability of each (0 for <s>)."""
    stream = with_markers(model.vocabulary.ids(cut), cut.opens)
    return stream, log(table.walk(model.table, stream)[0]) / math.log(10)


def score_batch(
    model: Estimate, tokenizer: Tokenizer, texts: Sequence[str]
) -> tuple[Floats, Ints, Ints]:
    """For each text: log10 probability, tokens and unknown words. No words is an empty sentence."""
    joined = "\n".join(texts)
    cut = tokenizer.cut(joined)
    sizes = lengths(texts)
    if len(cut.plain.text) != len(joined):  # characters were dropped, but never a line end
        lines = [1 + sum(map(text.count, LINE_ENDS)) for text in texts]
        breaks = np.flatnonzero(np.append(cut.plain.codes, 10) == 10)
        sizes = np.diff(breaks[np.cumsum(lines) - 1], prepend=-1) - 1
    starts = offsets(sizes + 1)
    stream, log10 = read(model, cut)
    words = np.searchsorted(cut.spans.starts, starts)  # before each text, and in all
    sentences = np.searchsorted(np.flatnonzero(cut.opens[:-1]), words)
    bounds = words + 2 * sentences
    totals = np.add.reduceat(np.append(log10, 0), bounds)[:-1]
    tokens = np.diff(words + sentences)
    if not tokens.all():
        empty = table.walk(model.table, np.array([START, END], np.int32))[0]
        totals[tokens == 0] = log(empty)[1] / math.log(10)
    unknown = np.diff(np.searchsorted(np.flatnonzero(stream == UNKNOWN), bounds))
    return totals, tokens.clip(min=1), unknown
