"""Measuring a tagger on a tagged corpus."""

from collections import Counter
from collections.abc import Callable, Iterable
from itertools import accumulate, chain, islice
from typing import Any, NamedTuple

import numpy as np

from markovtext.corpus.tagged import NO_TAG
from markovtext.errors import InputError, Progress
from markovtext.runtime.parallel import batches
from markovtext.tagger import labels
from markovtext.tagger.decoding.batches import BATCH, tag_texts
from markovtext.tagger.decoding.decoder import Decoder
from markovtext.tagger.estimation.counts import TaggedSentence
from markovtext.tagger.tokens import TAG, Tokens
from markovtext.text.spacing import joined

_CONFUSIONS = 10
_BINS = 10

FindEntities = Callable[[Tokens[Any]], Iterable[Any]]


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
    """Accuracies are with the corpus's own words; the F1 scores are from raw text. A measure that
    does not apply to the corpus or the model is None."""

    words: int
    unknown_rate: float
    accuracy: float | None
    known_accuracy: float | None
    unknown_accuracy: float | None
    calibration_error: float | None  # the mean gap between confidence and accuracy, in ten bins
    word_f1: float | None
    word_and_tag_f1: float | None
    tags: list[TagScore]
    confusions: list[Confusion]
    word_precision: float | None = None
    word_recall: float | None = None
    unknown_recall: float | None = None  # of the words that the training corpus lacks
    entity_f1: float | None = None  # with the corpus's own tokens, as seqeval has it
    raw_entity_f1: float | None = None


class _Matches(Counter[str]):
    def add(self, ours: set[Any], theirs: set[Any]) -> None:
        self.update(ours=len(ours), theirs=len(theirs), same=len(ours & theirs))

    @property
    def f1(self) -> float | None:
        return _share(2 * self["same"], self["ours"] + self["theirs"]) if self["theirs"] else None


def evaluate(
    decoder: Decoder,
    find_entities: FindEntities,
    sentences: Iterable[TaggedSentence],
    progress: Progress,
) -> TaggerEvaluation:
    """Tag the corpus twice: as it is cut, and as running text."""
    pairs: Counter[tuple[str, str]] = Counter()
    columns = []
    words, tokens, unknown, entities, raw_entities = (_Matches() for _ in range(5))
    finds_words = labels.marks_words(decoder.tags) or not labels.marks_chunks(decoder.tags)
    for batch in batches(filter(None, sentences), BATCH):
        lists = [[word for word, _ in sentence] for sentence in batch]
        right = [tag for _, tag in chain.from_iterable(batch)]
        decoded = decoder.best(job := decoder.listed(lists), confidence=True)
        given = [decoder.names[tag] for tag in decoded.columns[TAG].tolist()]
        known = decoder.known(job)
        pairs.update(zip(right, given, strict=True))
        columns.append(
            (np.array(given, object) == np.array(right, object), known, decoded.confidences)
        )
        tags_given, is_known, texts = iter(given), iter(known.tolist()), list(map(joined, lists))
        gold_tags = list(set(right))
        has_chunks, has_words = labels.marks_chunks(gold_tags), labels.marks_words(gold_tags)
        for sentence, found in zip(batch, tag_texts(decoder, decoder.raw, texts), strict=True):
            theirs, ours = _placed(sentence), _placed([token[:2] for token in found])
            own = [(word, tag) for (word, _), tag in zip(sentence, tags_given, strict=False)]
            marked = zip(theirs, islice(is_known, len(sentence)), strict=True)
            new = {one[:2] for one, seen in marked if not seen}
            ours = _grouped(ours) if labels.marks_words(decoder.tags) else ours
            if has_chunks and not has_words:
                entities.add(set(_grouped(_placed(own))), set(_grouped(theirs)))
                raw_entities.add(_entities(found, find_entities), set(_grouped(theirs)))
            elif finds_words:
                theirs = _grouped(theirs) if has_words else theirs
                places = {one[:2] for one in ours}
                words.add(places, {one[:2] for one in theirs})
                tokens.add(set(ours), set(theirs))
                unknown.add(places, set() if has_words or labels.marks_words(decoder.tags) else new)
        progress(f"evaluating: {pairs.total():,} words", None)
    if not pairs:
        raise InputError("there are no tagged words to evaluate on")

    correct, known, confidence = map(np.concatenate, zip(*columns, strict=True))
    gaps = np.bincount(
        (confidence * _BINS).astype(np.int64).clip(max=_BINS - 1), confidence - correct
    )
    mistakes = (Confusion(*pair, n) for pair, n in pairs.most_common() if pair[0] != pair[1])
    result = TaggerEvaluation(
        len(correct),
        1 - float(known.mean()),
        float(correct.mean()),
        _share(correct[known].sum(), known.sum()),
        _share(correct[~known].sum(), (~known).sum()),
        float(np.abs(gaps).sum() / len(correct)),
        words.f1,
        tokens.f1,
        _by_tag(pairs),
        list(mistakes)[:_CONFUSIONS],
        _share(words["same"], words["ours"]),
        _share(words["same"], words["theirs"]),
        _share(unknown["same"], unknown["theirs"]),
        entities.f1,
        raw_entities.f1,
    )
    gold = list({tag for tag, _ in pairs})
    other_kind = labels.marks_chunks(gold) > labels.marks_chunks(decoder.tags)
    if other_kind or [NO_TAG] in (gold, decoder.tags):
        untagged: Any = dict.fromkeys([*result._fields[2:6], "word_and_tag_f1", "entity_f1"])
        return result._replace(**untagged, tags=[], confusions=[])
    return result


Placed = list[tuple[int, int, str]]


def _placed(sentence: TaggedSentence) -> Placed:
    """Each word's tag, with its place among the characters that are not white space."""
    ends = list(accumulate(len("".join(word.split())) for word, _ in sentence))
    return [(a, b, tag) for a, b, (_, tag) in zip([0, *ends], ends, sentence, strict=False)]


def _grouped(tokens: Placed) -> Placed:
    found = labels.chunks([tag for _, _, tag in tokens])
    return [(tokens[first][0], tokens[stop - 1][1], kind) for first, stop, kind in found]


def _entities(tokens: Tokens[Any], find: FindEntities) -> set[tuple[int, int, str]]:
    solid = [0, *accumulate(not c.isspace() for c in tokens.text)]
    return {(solid[one.start], solid[one.end], one.type) for one in find(tokens)}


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


def _share(part: int | np.integer, whole: int | np.integer) -> float | None:
    return float(part / whole) if whole else None
