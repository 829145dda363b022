"""Linear interpolation of models, into one ordinary back-off model, as SRILM's -mix-lm does.

    p(w | h) = Σ λ_i p_i(w | h)     for each n-gram h w that any of the models has

and each back-off weight is then what makes its context sum to 1. A model gives nothing to a word
that it lacks.
"""

from collections.abc import Sequence

import numpy as np

from markovtext.ngram import table
from markovtext.ngram.counts import tree_of_rows
from markovtext.ngram.methods import MIXED
from markovtext.ngram.model import BackoffModel, Settings
from markovtext.ngram.smoothing import link_suffixes
from markovtext.ngram.vocabulary import END, FIRST_WORD, START, UNKNOWN
from markovtext.runtime.arrays import Float64s, Int32s, as_probabilities
from markovtext.text.characters import normalise

_ABSENT = -1
_EM_PASSES = 500


def mix(models: Sequence[BackoffModel], weights: Sequence[float]) -> BackoffModel:
    """The weights sum to 1. Models that cut text differently make one that reads its own words."""
    settings = _settings(models)
    spelt = [_words(model, settings) for model in models]
    words = sorted(set().union(*spelt))
    index = {word: i for i, word in enumerate(words, FIRST_WORD)}
    ids = [np.array([*range(FIRST_WORD), *map(index.__getitem__, own)], np.int32) for own in spelt]

    def of_order(n: int) -> Int32s:
        each = zip(models, ids, strict=True)
        return np.vstack([new[m.rows(m.nodes(n), n)] for m, new in each if n <= m.settings.order])

    rows = list(map(of_order, range(1, settings.order + 1)))
    counts, _ = tree_of_rows(words, rows)
    tree, levels = counts.tree, counts.levels
    parent = table.parents(tree.first, np.arange(levels[-1]))

    probability = np.zeros(levels[-1])
    for model, own, weight in zip(models, spelt, weights, strict=True):
        own_ids, state = _own_ids(model, own, words), np.zeros(levels[-1], np.int32)
        for n in range(1, settings.order + 1):
            nodes = slice(*levels[n : n + 2])
            word = own_ids[tree.word[nodes]]
            chance, state[nodes] = table.step(model.table, state[parent[nodes]], word.clip(min=0))
            probability[nodes] += weight * chance * (word != _ABSENT) * (word != START)
    probability[1 : levels[2]] /= probability[1 : levels[2]].sum()  # pruned files may fall short

    suffix, backoff = link_suffixes(counts)[: levels[-2]].copy(), np.ones(levels[-2])
    for n in range(2, settings.order + 1):
        contexts, nodes = slice(*levels[n - 1 : n + 1]), slice(*levels[n : n + 2])
        so_far = table.with_peaks(tree.word, tree.first, suffix, backoff.view(), probability.view())
        shorter, _ = table.step(so_far, suffix[parent[nodes]], tree.word[nodes].copy())
        own_sum, shorter_sum = (
            np.bincount(parent[nodes], p, contexts.stop)[contexts]
            for p in (probability[nodes], shorter)
        )
        closed = (own_sum >= 1) | (shorter_sum > 1 - 1e-12)  # nothing is left for other words
        backoff[contexts] = np.where(closed, 0, (1 - own_sum) / (1 - shorter_sum).clip(min=1e-12))
        probability[nodes] /= np.where(closed, own_sum, 1)[parent[nodes] - contexts.start]
    single = (array.astype(np.float32) for array in (backoff, probability))
    mixed = BackoffModel.of(
        settings, counts, table.with_peaks(tree.word, tree.first, suffix, *single)
    )
    for model, new in zip(models, ids, strict=True):
        if len(model.pronunciations.get("word", ())) > len(mixed.pronunciations.get("word", ())):
            mixed.pronunciations = model.pronunciations | {
                "word": new[model.pronunciations["word"]]
            }
    return mixed


def best_weights(
    models: Sequence[BackoffModel], mixed: BackoffModel, stream: Int32s
) -> list[float]:
    """The weights that make held-out text likeliest, by EM. `stream` is in the ids of `mixed`."""
    words, chances = mixed.vocabulary.words[FIRST_WORD:], []
    for model in models:
        own = _own_ids(model, _words(model, mixed.settings), words)[stream]
        chances.append(table.walk(model.table, own.clip(min=0))[0] * (own != _ABSENT))
    likelihood = np.stack(chances, axis=1)[(stream != START) & (stream != UNKNOWN)]
    weights: Float64s = np.full(len(models), 1 / len(models))
    for _ in range(_EM_PASSES):
        before = weights
        weights = as_probabilities(as_probabilities(likelihood * weights).sum(axis=0))
        if abs(weights - before).max() < 1e-6:
            break
    return list(weights.tolist())


def _settings(models: Sequence[BackoffModel]) -> Settings:
    each = [model.settings for model in models]
    first = each[0]
    alike = all(
        (one.tokenizer, one.user_dict) == (first.tokenizer, first.user_dict) for one in each
    )
    same = alike or len({one.tokenizer for one in each}) == 1
    return Settings(
        max(one.order for one in each),
        MIXED,
        1,
        first.tokenizer if same else "own",
        sorted({word for one in each for word in one.user_dict}),
        sorted({word for one in each for word in one.never_whole}),
        word_spaces="".join(sorted({c for one in each for c in one.word_spaces})),
    )


def _words(model: BackoffModel, settings: Settings) -> list[str]:
    """The model's words, folded as the mixture's tokenizer will fold a text."""
    lines = "\n".join(model.vocabulary.words[FIRST_WORD:])
    return normalise(lines, settings.tokenizer != "space", solid=settings.word_spaces).text.split(
        "\n"
    )


def _own_ids(model: BackoffModel, own: list[str], words: list[str]) -> Int32s:
    """For each id of the mixture, the model's. Of words that fold alike, the likeliest stands."""
    order = np.argsort(model.table.probability[1 + FIRST_WORD : model.levels[2]], kind="stable")
    index = {own[i]: FIRST_WORD + i for i in order.tolist()}
    markers = [UNKNOWN, START, END if model.has_markers else _ABSENT]
    return np.array([*markers, *(index.get(word, _ABSENT) for word in words)], np.int32)
