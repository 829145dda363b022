"""Measuring an n-gram model on held-out text (docs/models.md gives the protocol)."""

from collections import Counter
from collections.abc import Callable, Iterable
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from markovtext.associate import scoring
from markovtext.associate.complete import complete
from markovtext.associate.endings import Endings
from markovtext.associate.memories import REACH
from markovtext.associate.prompt import Prompt
from markovtext.associate.questions import Question
from markovtext.associate.segmentation import Segmenter
from markovtext.associate.style import Style
from markovtext.associate.suggest import suggest
from markovtext.errors import InputError, Progress
from markovtext.ngram.counting import chunked
from markovtext.ngram.vocabulary import START, UNKNOWN, WORD, word_classes
from markovtext.runtime.arrays import lengths, log
from markovtext.text.blocklist import Blocklist
from markovtext.text.tokenizer import Cut, Text

if TYPE_CHECKING:
    from markovtext.associate.history.history import History

_SHOWN = 5
_NOTHING_BLOCKED = Blocklist(())


class NgramEvaluation(NamedTuple):
    """The shares are of the words, not counting punctuation, or of their characters. With a
    history, what is saved is a share of all the characters."""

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
    segmenter: Segmenter, texts: Iterable[Text], history: "History | None", progress: Progress
) -> NgramEvaluation:
    """The texts are read as one, so each sentence has those before it as earlier clauses. With a
    history, though, each line is typed as a message of its own, and with `complete`."""
    endings = Endings.of(segmenter.model)

    def suggested(text: str) -> list[str]:
        offers = suggest(*Question.of(segmenter, text, None), _SHOWN, WORD, _NOTHING_BLOCKED)
        return [offer.suggestion.append for offer in offers]

    def completed(text: str) -> list[str]:
        found = complete(*Question.of(segmenter, text, history), endings, _SHOWN, _NOTHING_BLOCKED)
        return [one.append or "" for one in found]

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
        (starts, ends, _), text = cut.spans, cut.normalised.text
        for first, stop in pairwise([*np.flatnonzero(cut.opens[:-1]).tolist(), len(starts)]):
            _guess(segmenter, history, cut, first, stop, tally)
            if history is None:
                begin, words = starts[first], cut.words(slice(first, stop))
                before = text[max(begin - REACH, 0) : begin] or "\n"
                _type(suggested, before, text[begin : ends[stop - 1]], tally)
                tally["characters"] += int(lengths(words)[word_classes(words) == WORD].sum())
            progress(f"evaluating: {tally['words']:,} words", None)
        for line in map(str.strip, chunk.split("\n")) if history is not None else ():
            _type(completed, "", line, tally)
            tally["characters"] += len(line)
            progress(f"typing: {tally['characters']:,} characters", None)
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
    segmenter: Segmenter,
    history: "History | None",
    cut: Cut,
    first: int,
    stop: int,
    tally: Counter[str],
) -> None:
    """Predict each word of a sentence from the whole words before it."""
    words, text = cut.words(slice(first, stop)), cut.normalised.text
    style = Style(segmenter, "", segmenter.tokenizer.normalise(""))
    for at, word_class in enumerate(word_classes(words).tolist(), first):
        if word_class == WORD:
            word, start = words[at - first], int(cut.spans.starts[at])
            prompt = Prompt(segmenter, cut, first, at, start, False)
            memories = segmenter.memories(text[max(start - 2 * REACH, 0) : start], history)
            offers = suggest(prompt, style, memories, _SHOWN, WORD, _NOTHING_BLOCKED)
            shown = [offer.suggestion.word for offer in offers]
            tally.update(words=1, first=shown[:1] == [word], shown=word in shown)


def _type(
    offered: Callable[[str], Iterable[str]], before: str, text: str, tally: Counter[str]
) -> None:
    """Type a text a character at a time, taking the longest offer that is right."""
    done = 0
    while done < len(text):
        offers = offered(before + text[max(done - 2 * REACH, 0) : done])
        saved = max((len(added) for added in offers if text.startswith(added, done)), default=0)
        tally.update(saved=saved, taken=saved > 0)
        done += saved or 1
