"""The probability of whole texts."""

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from markovtext.associate.segmentation import Segmenter
from markovtext.ngram import table
from markovtext.ngram.model import BackoffModel
from markovtext.ngram.vocabulary import END, START, UNKNOWN, with_markers
from markovtext.runtime.arrays import Bools, Float64s, Int8s, Int32s, Int64s, lengths, offsets
from markovtext.runtime.kernels import kernel
from markovtext.runtime.parallel import batches, threaded
from markovtext.text.boundaries import ANYWHERE, AT_SPACES, passages
from markovtext.text.tokenizer import Cut

BATCH = 1 << 14  # characters
_TINY = 1e-60


class Score(NamedTuple):
    """How likely a text is. An impossible one has -inf and inf, and so has a blank one."""

    log10: float
    tokens: int  # with one </s> for each sentence, if the model has it
    unknown: int
    perplexity: float

    @classmethod
    def of(cls, log10: float, tokens: float, unknown: float, wordless: float) -> Score:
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


def read(model: BackoffModel, cut: Cut) -> tuple[Int32s, Float64s, Int8s]:
    """The text's ids with their markers, and then what `table.walk` says of each."""
    stream = _stream(model, model.vocabulary.ids(cut.spans), cut.opens)
    return stream, *table.walk(model.table, stream)


def trace(segmenter: Segmenter, text: str) -> Iterator[WordScore]:
    """Each word and sentence end of a text."""
    vocabulary, cut = segmenter.model.vocabulary, segmenter.cut(text)
    stream, chances, orders = (column.tolist() for column in read(segmenter.model, cut))
    words = iter(cut.words())
    for i, word in enumerate(stream):
        if word != START:
            context = [vocabulary.shown(vocabulary[one]) for one in stream[i + 1 - orders[i] : i]]
            shown = vocabulary.shown(vocabulary[END] if word == END else next(words))
            yield WordScore(shown, chances[i], context, word != UNKNOWN)


def score_batches(segmenter: Segmenter, texts: Iterable[str]) -> Iterator[Float64s]:
    """`score_batch` in threads. Text that is cut already is less work, so it has larger ones."""
    size = BATCH if segmenter.tokenizer.folds else 4 * BATCH
    return threaded(partial(score_batch, segmenter), batches(texts, size))


def score_batch(segmenter: Segmenter, texts: Sequence[str]) -> Float64s:
    """(texts, 4) log10 probability, tokens, unknown words, and 1 for a text that is blank or all
    addresses. Only `space` gives that a probability: for KenLM, an empty line is a sentence."""
    totals, tokenizer = _totals(segmenter, texts), segmenter.tokenizer
    marked = totals[:, 3].nonzero()[0].tolist()
    if marked and segmenter.model.has_markers:  # A text with no words is an empty sentence.
        empty = table.walk(segmenter.model.table, np.array([START, END], np.int32))[0]
        totals[totals[:, 1] == 0, :2] = _log10(empty[1]), 1
    for at in marked:
        totals[at, 3] = not tokenizer.anonymous(texts[at]).text.strip()
        if totals[at, 3] and (tokenizer.folds or not totals[at, 1]):
            totals[at, 0] = -math.inf
    return totals


def _totals(segmenter: Segmenter, texts: Sequence[str]) -> Float64s:
    model = segmenter.model
    if len(texts[-1]) <= 2 * BATCH:
        ids, opens, sizes = _words_of_lines(segmenter, texts)
    elif len(texts) > 1:  # Only the last of a batch can be so long.
        return np.vstack([_totals(segmenter, texts[:-1]), _totals(segmenter, texts[-1:])])
    else:
        ids, opens = _words_of_passages(segmenter, texts[0])
        sizes = np.array([len(ids)])
    stream, totals = _stream(model, ids, opens), np.zeros((len(texts), 4))
    _add_up(stream, table.walk(model.table, stream)[0], sizes, segmenter.tokenizer.folds, totals)
    return totals


def _words_of_lines(segmenter: Segmenter, texts: Sequence[str]) -> tuple[Int32s, Bools, Int64s]:
    """The ids of all the words, which of them open a sentence, and how many each text has."""
    cut = segmenter.cut("\n".join(texts))
    ids = segmenter.model.vocabulary.ids(cut.spans)
    if len(texts) == 1:
        return ids, cut.opens, np.array([len(ids)])
    starts = cut.normalised.original(cut.spans.starts)
    return ids, cut.opens, np.diff(starts.searchsorted(offsets(lengths(texts) + 1)))


def _words_of_passages(segmenter: Segmenter, text: str) -> tuple[Int32s, Bools]:
    """The same for one long text, whose sentences may go on from one passage into the next."""
    ids, opens, is_open = [], [], True
    at = ANYWHERE if segmenter.tokenizer.folds else AT_SPACES
    for cut in threaded(segmenter.cut, passages(text, BATCH, at)):
        first_word = cut.spans.starts[0] if len(cut.spans.starts) else None
        cut.opens[0] = is_open or "\n" in cut.normalised.text[:first_word]
        is_open = cut.opens[-1]
        ids.append(segmenter.model.vocabulary.ids(cut.spans))
        opens.append(cut.opens[:-1].copy())
    return np.concatenate(ids), np.concatenate(opens)


def _stream(model: BackoffModel, ids: Int32s, opens: Bools) -> Int32s:
    stream = with_markers(ids, opens)
    return stream if model.has_markers else stream[stream != END]


@kernel(cost=1.0)
def _add_up(
    stream: Int32s, chances: Float64s, sizes: Int64s, folds: bool, totals: Float64s
) -> None:
    """The rows of `score_batch`, for texts of so many words. The last column marks those that may
    be wordless: where the tokenizer `folds`, an address is an unknown word."""
    at = 0
    for text in range(len(sizes)):
        words, product, log10, tokens, unknown = sizes[text], 1.0, 0.0, 0, 0
        while words or (at < len(stream) and stream[at] == END):
            word = stream[at]
            if product < _TINY:  # A logarithm for each word would take a tenth of all the time.
                log10, product = log10 + _log10(product), 1.0
            product, at = product * chances[at], at + 1
            tokens, unknown = tokens + (word != START), unknown + (word == UNKNOWN)
            words -= (word != START) & (word != END)
        totals[text, 0], totals[text, 1], totals[text, 2] = log10 + _log10(product), tokens, unknown
        totals[text, 3] = sizes[text] == (unknown if folds else 0)


def _log10(probability: float) -> float:
    return math.log10(probability) if probability > 0 else -math.inf
