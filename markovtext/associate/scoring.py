"""The probability of whole texts."""

import math
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from markovtext.associate.segmentation import Segmenter
from markovtext.ngram import table
from markovtext.ngram.model import BackoffModel
from markovtext.ngram.table import Table, advance
from markovtext.ngram.vocabulary import END, FIRST_WORD, START, UNKNOWN, with_markers
from markovtext.runtime.arrays import Bools, Float64s, Int32s, Int64s
from markovtext.runtime.kernels import kernel
from markovtext.text.boundaries import passages
from markovtext.text.characters import LINE_ENDS
from markovtext.text.hashing import Strings, Trie, number_of
from markovtext.text.tokenizer import Cut

BATCH = 1 << 17  # characters
_BETWEEN = -1  # in place of a state: no sentence is open


class Score(NamedTuple):
    """How likely a text is. An impossible one has -inf and inf, and so has a blank one."""

    log10: float
    tokens: int  # with one </s> for each sentence, if the model has it
    unknown: int
    perplexity: float

    @classmethod
    def of(cls, log10: float, tokens: float, unknown: float, wordless: float) -> "Score":
        """From a row of `score_batch`."""
        each = math.inf if wordless else perplexity(log10, int(tokens))
        return cls(log10, int(tokens), int(unknown), each)


class WordScore(NamedTuple):
    """One factor of a text's probability."""

    word: str
    probability: float
    context: list[str]  # of the longest n-gram that the model has for it
    known: bool


def perplexity(log10: float, tokens: int) -> float:
    """10 ** (-log10 / tokens), or inf."""
    exponent = -log10 / max(tokens, 1)
    return 10**exponent if exponent < 300 else math.inf


def read(model: BackoffModel, cut: Cut) -> tuple[Int32s, Float64s, Int32s]:
    """The text's ids with their markers; the probability of each (1 for <s>); the state after."""
    stream = with_markers(model.vocabulary.ids(cut.spans), cut.opens)
    stream = stream if model.has_markers else stream[stream != END]
    return stream, *table.walk(model.table, stream)


def trace(segmenter: Segmenter, text: str) -> Iterator[WordScore]:
    """Each word and sentence end of a text."""
    model, vocabulary, cut = segmenter.model, segmenter.model.vocabulary, segmenter.cut(text)
    stream, chances, states = read(model, cut)
    words = iter(cut.words())
    for word, chance, state in zip(stream[1:].tolist(), chances[1:].tolist(), states, strict=False):
        if word != START:
            context = table.back_off(model.table, int(state), word)[1]
            order = int(np.searchsorted(model.levels, context, "right")) - 1
            before = model.rows(np.array([context]), order)[0].tolist() if order else []
            names = [vocabulary.shown(vocabulary[one]) for one in before]
            shown = vocabulary.shown(vocabulary[END] if word == END else next(words))
            yield WordScore(shown, chance, names, word != UNKNOWN)


def score_batch(segmenter: Segmenter, texts: Sequence[str]) -> Float64s:
    """(texts, 4) log10 probability, tokens, unknown words, and 1 for a text that is blank or all
    addresses. Only `space` gives that a probability: for KenLM, an empty line is a sentence."""
    totals, tokenizer = _totals(segmenter, texts), segmenter.tokenizer
    for at in (totals[:, 1] - 2 * totals[:, 2] <= 1).nonzero()[0].tolist():  # hardly a known word
        if not tokenizer.anonymous(texts[at]).text.strip():
            totals[at, 3] = 1
            if tokenizer.folds or not totals[at, 1]:
                totals[at, 0] = -math.inf
    return totals


def _totals(segmenter: Segmenter, texts: Sequence[str]) -> Float64s:
    if len(texts[-1]) > 2 * BATCH:  # only the last of a batch can be so long
        total, state = np.zeros((1, 4)), _BETWEEN
        *parts, last = passages(texts[-1], BATCH)
        for part in parts:
            state = _add(segmenter, [part], total, state, closes=False)
        _add(segmenter, [last], total, state, closes=True)
        return np.concatenate([_totals(segmenter, texts[:-1]), total]) if texts[1:] else total
    totals = np.zeros((len(texts), 4))
    _add(segmenter, texts, totals, _BETWEEN, True)
    return totals


def _add(
    segmenter: Segmenter, texts: Sequence[str], totals: Float64s, state: int, closes: bool
) -> int:
    model, joined = segmenter.model, "\n".join(texts)
    cut = segmenter.cut(joined)
    ends = np.array(list(accumulate([len(text) + 1 for text in texts])))
    if len(cut.normalised.text) != len(joined):  # characters were dropped, but never a line end
        lines = [1 + sum(map(text.count, LINE_ENDS)) for text in texts]
        breaks = np.flatnonzero(np.append(cut.normalised.codes, 10) == 10)
        ends = breaks[(np.cumsum(lines) - 1).clip(max=len(breaks) - 1)] + 1
    if state != _BETWEEN and len(cut.spans.starts):
        cut.opens[0] = "\n" in cut.normalised.text[: cut.spans.starts[0]]
    ids = np.empty(len(cut.opens), np.int32)
    return _score(
        ids,
        cut.spans,
        cut.opens,
        ends,
        model.vocabulary.trie,
        model.table,
        model.has_markers,
        state,
        closes,
        totals,
    )


@kernel(cost=9.0)
def _score(
    ids: Int32s,
    words: Strings,
    opens: Bools,
    ends: Int64s,
    trie: Trie,
    table: Table,
    has_markers: bool,
    state: int,
    closes: bool,
    totals: Float64s,
) -> int:
    """Add to the totals of the texts that end at `ends`, and return the state after the last."""
    for i in range(len(words.starts)):
        number = number_of(trie, words.codes, words.starts[i], words.ends[i])
        ids[i] = number + FIRST_WORD if number >= 0 else UNKNOWN
    i, opening = 0, advance(table, 0, START)[1]
    for text in range(len(ends)):
        while True:
            inside = i < len(words.starts) and words.starts[i] < ends[text]
            over = opens[i] if inside else closes or (opens[i] and i > 0)
            empty = closes and not inside and not totals[text, 1]
            if over and (state != _BETWEEN or empty):
                if has_markers:
                    _add_word(table, opening if empty else state, END, totals, text)
                state = _BETWEEN
            if not inside:
                break
            state = _add_word(table, opening if state == _BETWEEN else state, ids[i], totals, text)
            i += 1
    return state


def _add_word(table: Table, state: int, word: int, totals: Float64s, text: int) -> int:
    probability, state = advance(table, state, word)
    totals[text, 0] += math.log10(probability) if probability > 0 else -math.inf
    totals[text, 1] += 1
    totals[text, 2] += word == UNKNOWN
    return state
