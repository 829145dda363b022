"""`NgramModel`: all its jobs together, and the ways to make one."""

import math
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from markovtext import limits
from markovtext.associate import scoring
from markovtext.corpus.lists import Dictionary, resolve_dictionary
from markovtext.corpus.sources import NO_WEIGHTS
from markovtext.errors import InputError, Notify, Progress, ignore
from markovtext.models.ngram.measuring import Measuring
from markovtext.models.ngram.writing import Writing
from markovtext.ngram.vocabulary import FIRST_WORD
from markovtext.runtime.files import FilePath
from markovtext.text.tokenizer import TOKENIZERS, Text
from markovtext.text.weights import Weights

if TYPE_CHECKING:
    from markovtext.associate.history.history import History


class NgramModel(Writing, Measuring):
    """An n-gram model of words."""

    @classmethod
    def train(
        cls,
        texts: Iterable[Text],
        order: int | None = None,
        tokenizer: str | None = None,
        *,
        weights: Weights = None,
        smoothing: str | None = None,
        add: float | None = None,
        lambdas: Sequence[float] | None = None,
        min_count: int = 1,
        user_dict: Dictionary = None,
        base: "NgramModel | FilePath | None" = None,
        holdout: float | None = None,
        cluster: str | None = None,
        progress: Progress = ignore,
    ) -> Self:
        """Train on texts, or on sentences given as lists of words.

        The default is a Kneser-Ney trigram on jieba's words. With `base`, the texts are added to
        that model, and its settings are the defaults. A text counts as often as `weights` says, or
        its value in a mapping such as a Counter.
        """
        from markovtext.ngram import training

        grown = None if base is None else cls.resolve(base).parts
        asked: dict[str, Any] = {"order": order, "tokenizer": tokenizer, "smoothing": smoothing}
        asked |= {"add": add, "lambdas": lambdas}
        trainer = training.Trainer(
            grown, asked, min_count, resolve_dictionary(user_dict), cluster, progress
        )
        texts, evaluation = trainer.weighted(texts, weights), None
        if holdout is not None:
            texts, held = trainer.split(texts, holdout)
            trainer.count(texts)
            evaluation, texts = cls(trainer.model()).evaluate(held, progress=progress), held
        trainer.count(texts)
        model = cls(trainer.model())
        model.evaluation = evaluation
        return model

    @classmethod
    def merge(cls, models: Sequence["NgramModel | FilePath"], *, min_count: int = 1) -> Self:
        """Exactly the model that training on all their corpora would give."""
        from markovtext.ngram import training

        return cls(training.merged([cls.resolve(model).parts for model in models], min_count))

    @classmethod
    def mix(
        cls,
        models: Sequence["NgramModel | FilePath"],
        weights: Sequence[float] | None = None,
        *,
        tune: Iterable[Text] | FilePath | None = None,
    ) -> Self:
        """Interpolate any models into one: equally, by `weights`, or to suit the texts `tune`."""
        from os import PathLike

        from markovtext.corpus.loading import read_texts
        from markovtext.ngram import mixing
        from markovtext.ngram.counting import chunked

        if weights is not None and tune is not None:
            raise InputError("give either weights or a text to tune them on")
        shares = [1.0] * len(models) if weights is None else list(weights)
        are_weights = all(0 <= share < math.inf for share in shares) and any(shares)
        if len(shares) != len(models) or not are_weights:
            raise InputError(f"{len(models)} model(s) need as many weights from 0 up, not {shares}")
        parts = [cls.resolve(model).parts for model in models]
        mixed = cls(mixing.mix(parts, shares := [share / sum(shares) for share in shares]))
        if tune is not None:
            texts = (
                read_texts(tune, weight_field=NO_WEIGHTS)
                if isinstance(tune, str | PathLike)
                else tune
            )
            cuts = map(mixed._segmenter.cut, chunked(mixed._segmenter.tokenizer, texts))
            stream = np.concatenate(
                [np.empty(0, np.int32), *(scoring.read(mixed.parts, cut)[0] for cut in cuts)]
            )
            if not (stream >= FIRST_WORD).any():
                raise InputError("the text to tune on has none of the models' words")
            mixed = cls(
                mixing.mix(parts, shares := mixing.best_weights(parts, mixed.parts, stream))
            )
        mixed.weights = shares
        return mixed

    @classmethod
    def import_arpa(
        cls,
        path: FilePath,
        tokenizer: str = "space",
        *,
        encoding: str | None = None,
        skip_damaged: bool = False,
        notify: Notify = ignore,
    ) -> Self:
        """Read an ARPA file."""
        from markovtext.corpus.sources import Loading, lines_of
        from markovtext.ngram import arpa

        limits.one_of("tokenizer", tokenizer, TOKENIZERS)
        loading = Loading(encoding, skip_damaged=skip_damaged, notify=notify)
        return cls(arpa.read(lines_of(path, loading, "arpa"), str(path), tokenizer))

    def export_arpa(self, path: FilePath) -> None:
        """Write the model for KenLM or SRILM, with gzip if the name ends in .gz."""
        from markovtext.ngram import arpa

        arpa.write(self.parts, path)

    def warm_up(self, history: "History | None" = None) -> None:
        """Load or compile all that questions need, so that none of them waits for that. With a
        history, also its indexes, and what learning needs."""
        if history is not None:
            self.complete("n", history=history, whole=True)
            self.complete("n", history=history)
            with type(history)() as scratch:
                scratch.learn("你好")
                self.complete("n", history=scratch, whole=True)
        word = self.parts.vocabulary[len(self.parts.vocabulary) // 2]
        for text in ("", word, f"欧阳锋用iPhone。{word}，经济"):
            for words in (1, 3):
                self.suggest(text, words=words, user_dict=["欧阳锋", "A"] if text else None)
            self.complete(text)
            self.suggest(text, before=True)
            self.fill(f"{text}__{word}")
            self.generate(text, block=[word + word])
            self.pinyin("ni3hao, zg", 2, context=text)
            if self.parts.allows_unseen:
                self.correct(text + "我门")
            self.score(text)
            self.score(text, trace=True)
