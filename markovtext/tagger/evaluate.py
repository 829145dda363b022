"""Measuring a tagger on a tagged corpus."""

from collections import Counter
from collections.abc import Callable, Iterable
from itertools import accumulate, chain
from typing import NamedTuple

import numpy as np

from markovtext.arrays import Floats, Ints
from markovtext.errors import InputError, Progress
from markovtext.parallel import batches
from markovtext.tagger.decoding import Decoder
from markovtext.tagger.tokens import Token
from markovtext.tagger.training import TaggedSentence
from markovtext.tagger.units import sentences_as_units
from markovtext.text.spacing import joined

_CONFUSIONS = 10
_BINS = 10


class TagScore(NamedTuple):
    """How one tag fares, with the words given."""

    tag: str
    precision: float | None  # None if it was never given
    recall: float | None  # None if it was never right
    words: int


class Confusion(NamedTuple):
    """A mistake, and how often it was made."""

    right: str
    given: str
    words: int


class TaggerEvaluation(NamedTuple):
    """Accuracies are with the corpus's own words; the F1 scores are from raw text."""

    words: int
    unknown_rate: float
    accuracy: float
    known_accuracy: float | None
    unknown_accuracy: float | None
    calibration_error: float  # the mean gap between confidence and accuracy, in ten bins
    word_f1: float
    word_and_tag_f1: float
    tags: list[TagScore]
    confusions: list[Confusion]


def evaluate(
    decoder: Decoder,
    simplify: bool,
    tag_many: Callable[[Iterable[str]], Iterable[list[Token]]],
    sentences: Iterable[TaggedSentence],
    progress: Progress,
) -> TaggerEvaluation:
    """Tag the corpus twice: as it is cut, and as running text."""
    pairs: Counter[tuple[str, str]] = Counter()
    columns: list[tuple[Ints, Ints, Floats]] = []
    found = same_words = same_tokens = 0
    for batch in batches(filter(None, sentences), 1 << 15):
        words = [[word for word, _ in sentence] for sentence in batch]
        right = [tag for _, tag in chain.from_iterable(batch)]
        job = decoder.given(*sentences_as_units(words, simplify))
        decoded = decoder.best(job, confidence=True)
        given = decoder.names[decoded.tags]
        pairs.update(zip(right, given, strict=True))
        columns.append((given == np.array(right, object), decoder.known(job), decoded.confidence))
        for sentence, tokens in zip(batch, tag_many(map(joined, words)), strict=True):
            ours, theirs = _spans([token[:2] for token in tokens]), _spans(sentence)
            found += len(tokens)
            same_words += len(ours.keys() & theirs.keys())
            same_tokens += len(ours.items() & theirs.items())
        progress(f"evaluating: {pairs.total():,} words", None)
    if not pairs:
        raise InputError("there are no tagged words to evaluate on")

    correct, known, confidence = map(np.concatenate, zip(*columns, strict=True))
    bins = (confidence * _BINS).astype(np.int64).clip(max=_BINS - 1)
    total = len(correct)
    mistakes = (Confusion(*pair, n) for pair, n in pairs.most_common() if pair[0] != pair[1])
    return TaggerEvaluation(
        total,
        1 - float(known.mean()),
        float(correct.mean()),
        _share(correct[known].sum(), known.sum()),
        _share(correct[~known].sum(), (~known).sum()),
        float(np.abs(np.bincount(bins, confidence - correct)).sum() / total),
        2 * same_words / (found + total),
        2 * same_tokens / (found + total),
        _by_tag(pairs),
        list(mistakes)[:_CONFUSIONS],
    )


def _spans(sentence: TaggedSentence) -> dict[tuple[int, int], str]:
    """The tag of each word, by its place among the characters that are not white space."""
    ends = list(accumulate(len("".join(word.split())) for word, _ in sentence))
    return {(a, b): tag for a, b, (_, tag) in zip([0, *ends], ends, sentence, strict=False)}


def _by_tag(pairs: Counter[tuple[str, str]]) -> list[TagScore]:
    right: Counter[str] = Counter()
    given: Counter[str] = Counter()
    for (gold, tag), n in pairs.items():
        right[gold] += n
        right[tag] += 0
        given[tag] += n
    return [
        TagScore(tag, _share(pairs[tag, tag], given[tag]), _share(pairs[tag, tag], n), n)
        for tag, n in right.most_common()
    ]


def _share(part: int, whole: int) -> float | None:
    return float(part / whole) if whole else None
