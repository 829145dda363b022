"""Supervised training: count a tagged corpus, and smooth the counts."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np

from markovtext import limits
from markovtext.arrays import Bools, Floats, Ints, group, offsets, table
from markovtext.errors import InputError, Progress
from markovtext.tagger import smoothing
from markovtext.tagger.guesser import forms_of, guess, train_guesser
from markovtext.tagger.lexicon import build_lexicon
from markovtext.tagger.parameters import Entries, Parameters
from markovtext.tagger.spelling import train_spelling
from markovtext.tagger.units import Spelled, sentences_as_units, spelled
from markovtext.text.characters import DIGIT, SPACE, pieces, script_of, text_of
from markovtext.text.hashing import Spans, Trie, number_words, spans_of

TaggedSentence = Sequence[tuple[str, str]]

# Chosen on held-out Chinese and English.
_SPECIALISED = 5  # a word seen this often has states of its own
_NEW_TAG_WEIGHT = 0.25  # a guess at a known word's tags counts as much as this many uses
_UNLIKELY = 0.005  # a tag that a word was not seen with is tried only above this probability


class Trained(NamedTuple):
    """A new model, and the facts about it that `info` shows."""

    parameters: Parameters
    meta: dict[str, Any]


class _Corpus(NamedTuple):
    """A tagged corpus in numbers."""

    word: Ints  # (tokens,)
    tag: Ints
    opens: Bools
    words: list[str]  # the distinct ones, as they first come
    text: Spelled
    starts: Ints  # (words,) where each first comes in `text`
    ends: Ints
    figures: Trie


def train(sentences: Iterable[TaggedSentence], order: int, progress: Progress) -> Trained:
    """Order 1 is the textbook HMM; order 2 is the full model."""
    word_lists, names, tag = _columns(sentences)
    progress("counting", 0.5)
    corpus = _numbered(word_lists, tag)
    shape = (len(corpus.words), len(names))
    tag_counts = table(corpus.word, corpus.tag, *shape).astype(np.float32)
    counts = np.bincount(corpus.word)

    progress("learning the forms of words", 0.6)
    script = script_of(corpus.text.kinds, np.ones(len(corpus.text.kinds), np.int8))
    main_tag = tag_counts.argmax(axis=1).astype(np.int16)
    lexicon = build_lexicon(corpus.words, counts, main_tag, script)
    forms = forms_of(corpus.text, corpus.starts, corpus.ends, lexicon)
    guesser = train_guesser(forms, tag_counts)

    progress("smoothing", 0.8)
    new_tags = (guess(guesser, forms) + _related_tags(tag_counts)) / 2
    given_word = (tag_counts + _NEW_TAG_WEIGHT * new_tags) / (counts[:, None] + _NEW_TAG_WEIGHT)
    tried = (tag_counts > 0) | (given_word > _UNLIKELY)
    entry_word, entry_tag = np.nonzero(tried)
    entry = (np.cumsum(tried) - 1).reshape(shape)[corpus.word, corpus.tag]
    uses = tag_counts[tried]
    special = (counts[entry_word] >= _SPECIALISED) & (uses > 0) & (order == 2)
    entry_state = np.where(special, len(names) + np.cumsum(special), entry_tag)
    state_tag = np.concatenate([np.arange(len(names) + 1), entry_tag[special]])
    steps = smoothing.steps_of(entry_state[entry], entry, corpus.opens, state_tag, len(names))

    # What is backed off to should count contexts rather than uses, as in Kneser-Ney. For known
    # words half-way there is best; for the tags of new words, all the way.
    weight = given_word[tried] * counts[entry_word]
    spread = np.ones(len(uses))
    if order == 2:
        pairs = group(entry * len(state_tag) + steps.before_words).keys
        contexts = np.bincount(pairs // len(state_tag), minlength=len(uses))
        spread = contexts.clip(min=1) / uses.clip(min=1)
    tag_prior = np.bincount(entry_tag, weight * spread, len(names)) + 1e-9
    weight *= np.sqrt(spread)
    tag_prior *= weight.sum() / tag_prior.sum() / len(entry)
    given_tag = weight / np.bincount(entry_tag, weight)[entry_tag]

    entries = Entries(
        offsets(np.bincount(entry_word)).astype(np.int32),
        entry_tag.astype(np.int16),
        entry_state.astype(np.int32),
        np.log(given_tag).astype(np.float32),
        np.log(given_word.max(axis=1)[entry_word] / given_word[tried]).astype(np.float32),
        forms.shapes,
    )
    shapes = forms.shapes[entry_word]
    transitions, emissions = smoothing.estimate(steps, entries, shapes, tag_prior, order)
    spelling = train_spelling(corpus.words, counts)
    meta = {
        "order": order,
        "tags": names,
        "script": script,
        "sentences": len(word_lists),
        "words": len(entry),
        "vocabulary": len(corpus.words),
        "tag_pairs": smoothing.tag_pairs(steps).tolist(),
    }
    parts = (lexicon, entries, transitions, emissions, guesser, spelling, corpus.figures)
    return Trained(Parameters(*parts), meta)


def _numbered(sentences: list[list[str]], tag: Ints) -> _Corpus:
    text, units = sentences_as_units(sentences, simplify=False)
    solid = offsets(text.kinds != SPACE)
    visible = solid[units.ends] > solid[units.starts]
    if not visible.any():
        raise InputError("the corpus is empty: it has no tagged words to train on")
    starts, ends = units.starts[visible], units.ends[visible]
    opens = np.diff(np.cumsum(units.opens)[visible], prepend=0) > 0
    characters = spelled(text)
    _, word, firsts = number_words(Spans(starts, ends, characters.codes))
    words = pieces(text_of(characters.codes), starts[firsts], ends[firsts])
    digits = offsets(text.kinds == DIGIT)
    numeric = digits[ends] > digits[starts]
    figures = sorted(set(pieces(text.text, starts[numeric], ends[numeric])))
    return _Corpus(
        word.astype(np.int64),
        tag[visible],
        opens,
        words,
        characters,
        starts[firsts],
        ends[firsts],
        number_words(spans_of(figures))[0],
    )


def _columns(sentences: Iterable[TaggedSentence]) -> tuple[list[list[str]], list[str], Ints]:
    """The words of each sentence, the sorted tags, and the index of each word's tag."""
    words: list[list[str]] = []
    tags: list[int] = []
    index: defaultdict[str, int] = defaultdict(lambda: len(index))
    for sentence in filter(None, sentences):
        if isinstance(sentence[0], str) or len(sentence[0]) != 2:
            raise InputError("each sentence must be a sequence of (word, tag) pairs")
        words.append(list(map(itemgetter(0), sentence)))
        tags += map(index.__getitem__, map(itemgetter(1), sentence))
        limits.within("the number of different tags", len(index), limits.TAGS)
    if not all(isinstance(tag, str) and tag.strip() for tag in index):
        raise InputError("each tag must be a string that is not empty")
    names = sorted(index)
    return words, names, np.array([names.index(tag) for tag in index], np.int64)[tags]


def _related_tags(tag_counts: Floats) -> Floats:
    """(words, T) which new tag a word with its tags takes, judged by the tags used just once."""
    once = (tag_counts == 1).astype(np.float32)
    others = tag_counts / (tag_counts.sum(axis=1, keepdims=True) - 1).clip(min=1)
    affinity = others.T.astype(np.float64) @ once + 1e-3
    np.fill_diagonal(affinity, 1e-3)
    affinity /= affinity.sum(axis=1, keepdims=True)
    related: Floats = tag_counts / tag_counts.sum(axis=1, keepdims=True) @ affinity
    return related
