"""`Tagger`: training one, measuring it and looking into it."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from markovtext import limits
from markovtext.corpus.lists import Dictionary, resolve_dictionary
from markovtext.errors import Progress, ignore
from markovtext.models.tagger.annotating import Annotating
from markovtext.runtime import store
from markovtext.runtime.arrays import as_probabilities
from markovtext.runtime.files import FilePath
from markovtext.tagger.tuning import Tuning
from markovtext.text import checks
from markovtext.text.dictionary import UserDictionary

if TYPE_CHECKING:
    from markovtext.hmm.chain import MarkovChain
    from markovtext.models.ngram.model import NgramModel
    from markovtext.tagger.evaluate import TaggerEvaluation

Sentences = Iterable[Sequence[tuple[str, str]]]


class Tagger(Annotating):
    """A hidden Markov model of words and their tags."""

    def __init__(self, stored: store.Stored) -> None:
        super().__init__(stored)
        self.evaluation: TaggerEvaluation | None = None
        """After `train(holdout=...)`: how a model of the rest did on the part set aside."""

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._loaded,), {"evaluation": self.evaluation}

    @classmethod
    def train(
        cls,
        sentences: Sentences,
        order: int | None = None,
        *,
        user_dict: Dictionary = None,
        base: "Tagger | FilePath | None" = None,
        knowing: "NgramModel | FilePath | None" = None,
        holdout: float | None = None,
        tuning: Tuning | None = None,
        progress: Progress = ignore,
    ) -> Self:
        """Train on sentences of (word, tag). Order 1 is the textbook HMM, and 2 the default.

        With `base`, the sentences are added to that tagger's. From the n-gram model `knowing`, the
        tagger learns which strings are words and what they are.
        """
        from markovtext.models.ngram.model import NgramModel
        from markovtext.tagger.training import train

        sentences = checks.each(checks.tagged, sentences)
        grown = None if base is None else cls.resolve(base)._stored
        order = (grown.meta["order"] if grown else 2) if order is None else order
        limits.within("order", order, 2)
        entries = UserDictionary(resolve_dictionary(user_dict))
        ngrams = None if knowing is None else NgramModel.resolve(knowing).parts
        tuning = tuning or Tuning.of(grown.meta["tuning"] if grown else {})

        def trained(sentences: Sentences) -> store.Stored:
            stored = train(sentences, order, grown, ngrams, tuning, progress)
            stored.meta["user_dict"] = stored.meta["user_dict"] | entries.tags
            return stored

        if holdout is None:
            return cls(trained(sentences))
        whole = list(filter(None, sentences))
        size = limits.kept_for_training(len(whole), holdout)
        evaluation = cls(trained(whole[:size])).evaluate(whole[size:], progress=progress)
        tagger = cls(trained(whole))
        tagger.evaluation = evaluation
        return tagger

    def warm_up(self) -> None:
        """Load or compile all that tagging needs, so that no call waits for that."""
        text = "王小明在2024年用iPhone\u200b。好"
        for entries in (None, ["小明在"]):
            self.tag(text, confidence=True, n_best=2, user_dict=entries)
            self.tag(text, pretokenized=True, user_dict=entries)
        self.tag_words([[text]])
        if self.finds_entities:
            self.entities(text)

    def tag_chain(self) -> "MarkovChain":
        """How tags follow one another within the sentences of the training corpus."""
        from markovtext.hmm.chain import MarkovChain

        pairs = np.array(self._stored.meta["tag_pairs"], np.float64)[:, :-1]
        return MarkovChain(
            as_probabilities(pairs[-1]), as_probabilities(pairs[:-1]), states=self.tags
        )

    def plot(self) -> Any:
        """The transitions between tags, as a matplotlib figure."""
        return self.tag_chain().plot()

    def evaluate(self, sentences: Sentences, *, progress: Progress = ignore) -> "TaggerEvaluation":
        """Accuracy, F1 from raw text, and the mistakes made on held-out sentences."""
        from markovtext.tagger.evaluate import evaluate

        entities = self.entities_among if self.finds_entities else lambda tokens: ()
        sentences = checks.each(checks.tagged, sentences)
        return evaluate(self._decoder(None), entities, sentences, progress)
