"""What the jobs of an `NgramModel` share: its arrays, and what it has prepared from them."""

from dataclasses import asdict
from itertools import pairwise
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from markovtext.associate.segmentation import Segmenter
from markovtext.corpus.lists import Block, Dictionary, resolve_blocklist, resolve_dictionary
from markovtext.models.base import Model
from markovtext.ngram.model import BackoffModel
from markovtext.ngram.vocabulary import FIRST_WORD, START
from markovtext.runtime import store
from markovtext.runtime.files import FilePath
from markovtext.runtime.memo import Memo
from markovtext.text.blocklist import Blocklist
from markovtext.text.wordlist import key_of

if TYPE_CHECKING:
    from markovtext.associate.evaluate import NgramEvaluation
    from markovtext.associate.generate import Generator
    from markovtext.spelling.correction import Corrector
    from markovtext.spelling.pinyin import Converter

_NOTHING_BLOCKED = Blocklist(())


class Core(Model):
    """An n-gram model that answers no question yet."""

    kind = "ngram"

    def __init__(self, parts: BackoffModel) -> None:
        self.parts, self._name = parts, ""
        self._loaded: store.Stored | None = None
        self._segmenter = Segmenter(parts)
        self._segmenters: Memo[Segmenter] = Memo()
        self._blocklists: Memo[Blocklist] = Memo()
        self._generators: Memo[Generator] = Memo()
        self._converters: Memo[Converter] = Memo()
        self._correctors: Memo[Corrector] = Memo()
        self.evaluation: NgramEvaluation | None = None
        """After `train(holdout=...)`: how a model of the rest did on the part set aside."""
        self.weights: list[float] | None = None
        """After `mix`: the weight of each model."""

    def __reduce__(self) -> tuple[Any, ...]:
        stored = self._loaded or self.parts.stored()
        state = {"evaluation": self.evaluation, "weights": self.weights}
        return type(self).from_stored, (stored, self._name), state

    @classmethod
    def from_stored(cls, stored: store.Stored, name: str = "") -> Self:
        model = cls(BackoffModel.from_stored(stored))
        model._loaded, model._name = stored, name
        return model

    def save(self, path: FilePath) -> None:
        """Write the model to one file. Only an older n-gram model is ever overwritten."""
        store.save(path, self.parts.stored())

    def info(self) -> dict[str, Any]:
        """The settings and the size of the model."""
        parts, settings = self.parts, asdict(self.parts.settings)
        shown = {name: settings[name] for name in ("order", "smoothing")}
        if settings["add"] != 1:
            shown["add"] = settings["add"]
        if settings["smoothing"] == "interpolated":
            shown["lambdas"] = parts.lambdas
        return shown | {
            "min_count": parts.settings.min_count,
            "tokenizer": parts.settings.tokenizer,
            "user_dict": len(parts.settings.user_dict),
            "kind": "ngram",
            "script": parts.script,
            "sentences": int(parts.frequency[1 + START]),
            "words": int(parts.frequency[1 + FIRST_WORD : parts.levels[2]].sum()),
            "vocabulary": len(parts.vocabulary) - FIRST_WORD,
            "ngrams": np.diff(parts.levels[1:]).tolist(),
        }

    def tokenize(self, text: str) -> list[list[str]]:
        """The sentences of a text, each as the model's words, in the text's own script."""
        seen = self._segmenter.tokenizer.normalise(text)
        cut = self._segmenter.cut(seen)
        words = list(map(self.parts.vocabulary.shown, cut._replace(normalised=seen).words()))
        bounds = [*np.flatnonzero(cut.opens[:-1]).tolist(), len(words)]
        return [words[begin:end] for begin, end in pairwise(bounds)]

    def _segmenter_with(self, user_dict: Dictionary) -> Segmenter:
        key, given = key_of(user_dict)
        if not given:
            return self._segmenter
        return self._segmenters.get(key, lambda: Segmenter(self.parts, resolve_dictionary(given)))

    def _blocklist(self, block: Block) -> Blocklist:
        if block is None or isinstance(block, Blocklist):
            return block or _NOTHING_BLOCKED
        key, given = key_of(block)
        return self._blocklists.get(key, lambda: Blocklist(resolve_blocklist(given)))
