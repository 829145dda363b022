"""Measuring an n-gram model on held-out text (docs/suggestions.md gives the protocol)."""

from collections import Counter
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from markovtext.associate import scoring
from markovtext.associate.cache_model import HISTORY
from markovtext.associate.prompt import Prompt
from markovtext.associate.ranking import candidates
from markovtext.associate.segmentation import History, Segmenter
from markovtext.errors import InputError, Progress
from markovtext.ngram.counting import chunked
from markovtext.ngram.vocabulary import START, UNKNOWN, WORD, word_classes
from markovtext.runtime.arrays import log
from markovtext.text.tokenizer import Cut, Text

_SHOWN = 5
_TYPED = 60  # the typist's sentence is looked back on for this many characters


class NgramEvaluation(NamedTuple):
    """The shares are of the words, not counting punctuation, or of their characters."""

    tokens: int  # words and sentence ends
    unknown_rate: float  # of the tokens
    perplexity: float
    perplexity_known: float  # leaving out the unknown words
    words: int
    hits_at_1: float
    hits_at_5: float
    characters_saved: float
    keys_saved: float  # the same, less one key for each suggestion taken


def evaluate(segmenter: Segmenter, texts: Iterable[Text], progress: Progress) -> NgramEvaluation:
    """The texts are read as one, so each sentence has those before it as its history."""
    tally: Counter[str] = Counter()
    log10 = log10_known = 0.0
    for chunk in chunked(segmenter.tokenizer, texts):
        cut = segmenter.cut(chunk)
        stream, chances, _ = scoring.read(segmenter.model, cut)
        scores = log(chances) / np.log(10)
        tally["tokens"] += int(np.count_nonzero(stream != START))
        tally["unknown"] += int(np.count_nonzero(stream == UNKNOWN))
        log10 += float(scores.sum())
        log10_known += float(scores[stream != UNKNOWN].sum())
        starts, ends, _ = cut.spans
        for first, stop in pairwise([*np.flatnonzero(cut.opens[:-1]).tolist(), len(starts)]):
            history = segmenter.history(
                cut, int(starts.searchsorted(starts[first] - HISTORY)), first
            )
            _guess(segmenter, history, cut, first, stop, tally)
            _type(segmenter, history, cut.normalised.text[starts[first] : ends[stop - 1]], tally)
            progress(f"evaluating: {tally['words']:,} words", None)
    if not tally["words"]:
        raise InputError("there are no words to evaluate on")
    return NgramEvaluation(
        tally["tokens"],
        tally["unknown"] / tally["tokens"],
        scoring.perplexity(log10, tally["tokens"]),
        scoring.perplexity(log10_known, tally["tokens"] - tally["unknown"]),
        tally["words"],
        tally["first"] / tally["words"],
        tally["shown"] / tally["words"],
        tally["saved"] / tally["characters"],
        (tally["saved"] - tally["taken"]) / tally["characters"],
    )


def _guess(
    segmenter: Segmenter, history: History, cut: Cut, first: int, stop: int, tally: Counter[str]
) -> None:
    """Predict each word of a sentence from the whole words before it."""
    words = cut.words(slice(first, stop))
    for at, (word, word_class) in enumerate(
        zip(words, word_classes(words).tolist(), strict=True), first
    ):
        if word_class == WORD:
            prompt = Prompt(segmenter, cut, first, at, int(cut.spans.starts[at]), history, False)
            shown = [history.stack[one.word] for one in candidates(prompt, _SHOWN, WORD)]
            tally.update(
                words=1, characters=len(word), first=shown[:1] == [word], shown=word in shown
            )


def _type(segmenter: Segmenter, history: History, text: str, tally: Counter[str]) -> None:
    """Type a sentence a character at a time, taking the longest suggestion that is right."""
    done, complete = 0, not segmenter.model.method.is_classroom
    while done < len(text):
        cut = segmenter.tokenizer.cut(text[max(done - _TYPED, 0) : done])
        first, stop = cut.opens.tobytes().rfind(1), len(cut.opens) - 1
        prompt = Prompt(segmenter, cut, first, stop, len(cut.normalised.text), history, complete)
        tails = [history.stack[one.word][one.typed :] for one in candidates(prompt, _SHOWN, WORD)]
        saved = max((len(tail) for tail in tails if text.startswith(tail, done)), default=0)
        tally["saved"] += saved
        tally["taken"] += saved > 0
        done += saved or 1
