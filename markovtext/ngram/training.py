"""From texts or models to a new model: its settings, its counts, and then smoothing."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from markovtext import limits
from markovtext.errors import InputError, ModelError, Progress
from markovtext.ngram.counting import count_corpus, refuse_path, sentences_of
from markovtext.ngram.counts import Counts, merge_all
from markovtext.ngram.methods import METHODS, SMOOTHINGS
from markovtext.ngram.model import BackoffModel, Settings
from markovtext.ngram.smoothing import smoothed
from markovtext.text.dictionary import NEVER_WHOLE, Entries, entries_of
from markovtext.text.tokenizer import Text, Tokenizer
from markovtext.text.weights import Weighted, Weights, weighed

_DEFAULTS = Settings(3, "kneser-ney", 1, "jieba", [])


class Trainer:
    """Counts texts, perhaps on top of a model. What is not `asked` is as that model has it."""

    def __init__(
        self,
        base: BackoffModel | None,
        asked: dict[str, Any],
        min_count: int,
        user_dict: Entries,
        cluster: str | None,
        progress: Progress,
    ) -> None:
        usual = base.settings if base else _DEFAULTS
        if base:
            base.need_counts("to add to: use mix")
        given = {name: value for name, value in asked.items() if value is not None}
        if "lambdas" in given:
            given = _implied_by(given.pop("lambdas")) | given
        settings = replace(usual, **given)
        limits.within("order", settings.order, limits.ORDER)
        limits.within("min-count", min_count, limits.CORPUS_TOKENS)
        limits.one_of("smoothing", settings.smoothing, SMOOTHINGS)
        if settings.tokenizer == "own":
            raise InputError(
                "the tokenizer own is for imported models, which have their words already"
            )
        if not 0 < settings.add < math.inf or (asked.get("add") and settings.smoothing != "add-k"):
            raise InputError(
                f"add is a number above 0, for the smoothing add-k; not {settings.add}"
            )
        if settings.lambdas and (settings.smoothing, settings.order) != (
            "interpolated",
            len(settings.lambdas),
        ):
            raise InputError(
                f"{len(settings.lambdas)} lambdas make an interpolated model of order "
                f"{len(settings.lambdas)}: give one for each order, and no other smoothing"
            )
        if base:
            _check_mergeable([usual, settings])
        # The dictionary may grow. The texts that were counted before stay as they were cut.
        saved = dict.fromkeys(usual.user_dict) | dict.fromkeys(usual.never_whole, NEVER_WHOLE)
        self._tokenizer = Tokenizer(settings.tokenizer, saved | entries_of(user_dict))
        whole = self._tokenizer.dictionary.whole
        deleted = sorted(set(self._tokenizer.dictionary.words) - set(whole))
        self._settings = replace(
            settings,
            add=float(settings.add),
            min_count=min_count,
            user_dict=whole,
            never_whole=deleted,
        )
        self._counts = [base.counts()] if base else []
        self._cluster, self._progress = cluster, progress

    def weighted(self, texts: Iterable[Text], weights: Weights) -> Iterable[Text]:
        """The texts, each carrying its weight, if there are any weights."""
        if weights is None and not isinstance(texts, Mapping):
            return texts
        refuse_path(texts)
        return (Weighted(self._tokenizer.line(text), n) for text, n in weighed(texts, weights))

    def split(self, texts: Iterable[Text], holdout: float) -> tuple[list[str], list[str]]:
        """The sentences before the last share `holdout`, and those in it."""
        lines = sentences_of(self._tokenizer, texts)
        size = limits.kept_for_training(len(lines), holdout)
        return lines[:size], lines[size:]

    def count(self, texts: Iterable[Text]) -> None:
        """Add texts."""
        order = self._settings.order
        self._counts.append(
            count_corpus(self._tokenizer, order, texts, self._cluster, self._progress)
        )

    def model(self) -> BackoffModel:
        """The model of all that was counted."""
        self._progress("smoothing", None)
        return _model_of(self._settings, self._counts)


def merged(models: list[BackoffModel], min_count: int) -> BackoffModel:
    """Exactly the model that training on all their corpora would give."""
    if not models:
        raise InputError("there are no models to merge")
    limits.within("min-count", min_count, limits.CORPUS_TOKENS)
    for model in models:
        model.need_counts("to merge: use mix")
    _check_mergeable([model.settings for model in models])
    return _model_of(replace(models[0].settings, min_count=min_count), [m.counts() for m in models])


def _implied_by(lambdas: Iterable[float]) -> dict[str, Any]:
    """The settings that weights for each order stand for."""
    try:
        weights = list(map(float, lambdas))
    except TypeError, ValueError:
        raise InputError(f"lambdas must be numbers, not {lambdas!r}") from None
    if not (all(weight >= 0 for weight in weights) and math.isclose(sum(weights), 1, abs_tol=1e-6)):
        raise InputError(
            "lambdas are a weight for each order, from the unigram's up. None is negative and they "
            f"sum to 1, as 0.1,0.3,0.6 do; not {','.join(f'{weight:g}' for weight in weights)}"
        )
    return {"lambdas": weights, "smoothing": "interpolated", "order": len(weights)}


def _model_of(settings: Settings, parts: list[Counts]) -> BackoffModel:
    counts, estimate = merge_all(parts), METHODS[settings.smoothing].estimate
    assert counts
    assert estimate
    counts, table = smoothed(counts, estimate, settings.min_count, settings.add, settings.lambdas)
    if not len(counts.words.starts):
        raise InputError(f"no word of the corpus occurs {settings.min_count} times (min-count)")
    return BackoffModel.of(settings, counts, table)


def _check_mergeable(settings: list[Settings]) -> None:
    for one in settings:
        if one.min_count > 1:
            raise ModelError(
                "a pruned model has lost its rare counts, so it cannot grow or merge: use mix"
            )
        for name in ("tokenizer", "order", "smoothing", "add", "lambdas"):
            if (ours := getattr(settings[0], name)) != (theirs := getattr(one, name)):
                raise ModelError(f"the models must have the same {name}, not {ours} and {theirs}")
        if (one.user_dict, one.never_whole) != (settings[0].user_dict, settings[0].never_whole):
            raise ModelError(
                "the models must have the same user dictionary, which cuts their words"
            )
