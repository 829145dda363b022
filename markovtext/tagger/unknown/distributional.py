"""Distributional features, from an n-gram model: which strings are words, and by their neighbours
what they are.

A word's neighbours are described by P(neighbour | word) on each side: for the commonest words, and
summed by the neighbours' tags. A logistic regression learns from the corpus's words which tag goes
with which neighbours. Its three best tags for each word become features for the OOV model.
"""

from typing import NamedTuple

import numpy as np

from markovtext.ngram import table
from markovtext.ngram.model import BackoffModel
from markovtext.ngram.vocabulary import FIRST_WORD
from markovtext.runtime.arrays import (
    Float32s,
    Floats,
    Int64s,
    Ints,
    as_probabilities,
    log32,
    offsets,
    ranges,
)
from markovtext.tagger.atoms import folded
from markovtext.tagger.lexicon import Knowledge
from markovtext.tagger.unknown.features import DISTRIBUTIONAL_BITS
from markovtext.tagger.unknown.regression import Examples, fit, predict
from markovtext.text import script
from markovtext.text.boundaries import masked
from markovtext.text.characters import normalise, text_of

_COMMONEST = 400
_POWER = 0.35
_BANDS = [0.05, 0.12, 0.25, 0.4, 0.55, 0.7, 0.85]
_FOLDS, _PASSES, _RATE = 3, 5, 0.5
_SILENT = 1  # the feature of a word that has no neighbours


class _Side(NamedTuple):
    """The neighbours on one side. Those of word w are first[w]:first[w + 1]."""

    first: Int64s
    neighbour: Ints
    share: Floats  # P(neighbour | word)


def learn(model: BackoffModel, words: list[str], tag_counts: Floats, written_in: str) -> Knowledge:
    """`tag_counts` (words, T) is the corpus's."""
    lines = "\n".join(model.vocabulary.words)
    if {model.script, written_in} == {"simplified", "traditional"}:
        lines = (script.simplified if written_in == "simplified" else script.traditional)(lines)
    text = masked(normalise(lines, solid=model.settings.word_spaces))
    spelt = text_of(folded(text).codes).split("\n")
    index = {word: i for i, word in enumerate(words)}
    in_corpus = np.array([index.get(word, -1) for word in spelt])
    tags = np.vstack([as_probabilities(tag_counts), np.zeros(tag_counts.shape[1])]).astype(
        np.float32
    )[in_corpus]
    unigrams = model.associations if model.method.has_counts else model.table
    alone = unigrams.probability[1 : model.levels[2]].astype(np.float64)

    distributional = np.full(len(spelt), _SILENT, np.int64)
    if model.settings.order > 1:
        sides = _sides(model, alone)
        heard = np.flatnonzero(sum(np.diff(side.first) for side in sides))
        column = np.full(len(spelt), -1)
        uses = np.bincount(np.concatenate([side.neighbour for side in sides]), minlength=len(spelt))
        common = np.argsort(-uses, kind="stable")[:_COMMONEST]
        column[common] = np.arange(len(common))

        def described(chosen: Ints) -> Examples:
            parts = [_describe(side, chosen, column, tags) for side in sides]
            dense = np.hstack([np.zeros((len(chosen), 1), np.float32), *parts])
            word, feature = np.nonzero(dense)
            return Examples(offsets(np.bincount(word)), feature.copy(), dense[word, feature])

        taught = heard[in_corpus[heard] >= 0]
        if len(taught) >= _FOLDS:
            examples, folds = described(taught), np.arange(len(taught)) % _FOLDS
            weights = [
                fit(examples, np.flatnonzero(folds != fold), tags[taught], _PASSES, _RATE)
                for fold in range(_FOLDS)
            ]
            mean, size = np.mean(weights, axis=0), tags.shape[1]
            for part in np.array_split(heard, len(heard) // 8192 + 1):
                distributional[part] = _best_tags(predict(mean, described(part), size))
            # The OOV model must see the corpus's words as it will see new ones: held out.
            for fold, own in enumerate(weights):
                held_out = predict(own, examples, size)[folds == fold]
                distributional[taught[folds == fold]] = _best_tags(held_out)
    frequency = log32(alone.clip(min=1e-30))
    if model.method.has_counts:  # what a tokenizer cut once or twice is as likely its mistake
        frequency -= 6 / model.frequency[1 : model.levels[2]].clip(min=1)
    return Knowledge(spelt[FIRST_WORD:], frequency[FIRST_WORD:], distributional[FIRST_WORD:])


def _sides(model: BackoffModel, alone: Floats) -> list[_Side]:
    nodes, size = model.nodes(2), len(alone)
    left, right = table.parents(model.table.first, nodes) - 1, model.table.word[nodes]
    joint = (
        model.frequency[nodes]
        if model.method.has_counts
        else alone[left] * model.table.probability[nodes]
    )
    sides = []
    for own, other in (left, right), (right, left):
        order = np.argsort(own, kind="stable")
        share = joint / np.bincount(own, joint, size)[own].clip(min=1e-300)
        first = offsets(np.bincount(own, minlength=size))
        sides.append(_Side(first, other[order], share[order].astype(np.float32)))
    return sides


def _describe(side: _Side, words: Ints, column: Ints, tags: Float32s) -> Float32s:
    """(words, features) for one side; the last two say how many neighbours it has, and 1."""
    sizes = np.diff(side.first)[words]
    at, row = ranges(side.first[words], sizes), np.repeat(np.arange(len(words)), sizes)
    neighbour, share = side.neighbour[at], side.share[at]
    by_word = np.zeros((len(words), _COMMONEST + 1), np.float32)
    by_word[row, column[neighbour]] = share  # the others fall in the last column
    by_tag = [
        np.bincount(row, share * tags[neighbour, tag], len(words)) for tag in range(tags.shape[1])
    ]
    shares = np.column_stack([by_word[:, :-1], *by_tag]).astype(np.float32) ** np.float32(_POWER)
    return np.column_stack([shares, np.log1p(sizes) / 5, np.ones(len(words))]).astype(np.float32)


def _best_tags(chances: Floats) -> Int64s:
    """The three best, each as (tag + 1) << 3 | the band of its probability."""
    best = np.argsort(-chances, axis=1, kind="stable")[:, :3]
    codes = (best + 1) << 3 | np.digitize(np.take_along_axis(chances, best, 1), _BANDS)
    packed: Int64s = (codes << DISTRIBUTIONAL_BITS * np.arange(best.shape[1])).sum(axis=1)
    return packed
