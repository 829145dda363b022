"""Measuring an n-gram model on held-out text (docs/suggestions.md gives the protocol)."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from markovtext import limits
from markovtext.errors import InputError, Progress
from markovtext.ngram import scoring
from markovtext.ngram.estimate import Estimate
from markovtext.ngram.predictor import Predictor
from markovtext.ngram.prompt import Prompt
from markovtext.ngram.recency import HISTORY, Memory
from markovtext.ngram.suggest import candidates
from markovtext.ngram.training import chunked
from markovtext.ngram.vocabulary import START, UNKNOWN, WORD, grades_of
from markovtext.text.tokenizer import Cut, Text, Tokenizer

_SHOWN = 5
_TYPED = 200  # the typist's sentence is looked back on for this many characters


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


def evaluate(
    model: Estimate, tokenizer: Tokenizer, texts: Iterable[Text], progress: Progress
) -> NgramEvaluation:
    """The texts are read as one, so each sentence has those before it as its history."""
    tally: Counter[str] = Counter()
    log10 = log10_known = 0.0
    clever = model.settings.smoothing != "none"
    for chunk in chunked(tokenizer, texts):
        cut = tokenizer.cut(chunk)
        stream, scores = scoring.read(model, cut)
        tally["tokens"] += int(np.count_nonzero(stream != START))
        tally["unknown"] += int(np.count_nonzero(stream == UNKNOWN))
        log10 += float(scores.sum())
        log10_known += float(scores[stream != UNKNOWN].sum())
        for predictor, words, text in _sentences(model, cut, remember=clever):
            scored = (grades_of(words) == WORD).tolist()
            _guess(predictor, words, scored, tally)
            _type(predictor, tokenizer, text, clever, tally)
            tally["characters"] += sum(len(w) for w, s in zip(words, scored, strict=True) if s)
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


def _sentences(
    model: Estimate, cut: Cut, remember: bool
) -> Iterator[tuple[Predictor, list[str], str]]:
    """Each sentence: a predictor that remembers what came before it, its words and its text."""
    starts, ends, _ = cut.spans
    ids = model.vocabulary.ids(cut)
    for begin, end in pairwise([*np.flatnonzero(cut.opens[:-1]).tolist(), len(ids)]):
        past = slice(int(starts.searchsorted(starts[begin] - HISTORY)), begin)
        memory = None
        if remember and past.start < begin:
            history = Cut(cut.plain, cut.spans.chosen(past), cut.opens[past])
            memory = Memory(model, history, ids[past], begin - past.start)
        text = cut.plain.text[starts[begin] : ends[end - 1]]
        yield Predictor(model, memory), cut.words(slice(begin, end)), text


def _guess(predictor: Predictor, words: list[str], scored: list[bool], tally: Counter[str]) -> None:
    """Predict each word from the whole words before it."""
    ids = list(map(predictor.id_of, words))
    for i, (context, word) in enumerate(zip(predictor.read(ids)[0], ids, strict=False)):
        if scored[i]:
            if context.last == UNKNOWN:  # `suggest` cuts an unknown last word again
                pieces = map(predictor.id_of, predictor.model.vocabulary.known_pieces(words[i - 1]))
                context = predictor.read([*ids[max(i - limits.ORDER, 0) : i - 1], *pieces])[0][-1]
            shown = predictor.likeliest(context, _SHOWN, WORD)[0].tolist()
            tally["words"] += 1
            tally["first"] += shown[:1] == [word]
            tally["shown"] += word in shown


def _type(
    predictor: Predictor, tokenizer: Tokenizer, text: str, complete: bool, tally: Counter[str]
) -> None:
    """Type a sentence a character at a time, taking the longest suggestion that is right."""
    done = 0
    while done < len(text):
        typed = text[max(done - _TYPED, 0) : done]
        prompt = Prompt(predictor.model, tokenizer, typed, complete, predictor=predictor)
        tails = [one.word[one.typed :] for one in candidates(prompt, _SHOWN, WORD, complete, [])]
        saved = max((len(tail) for tail in tails if text.startswith(tail, done)), default=0)
        tally["saved"] += saved
        tally["taken"] += saved > 0
        done += saved or 1
