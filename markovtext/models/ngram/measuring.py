"""The methods of `NgramModel` that give figures: scores, counts and evaluation."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import TYPE_CHECKING, Any, Literal, overload

import numpy as np

from markovtext import limits
from markovtext.associate import scoring
from markovtext.errors import InputError, Progress, ignore
from markovtext.models.ngram.spelling import Spelling
from markovtext.ngram import listing, table
from markovtext.ngram.vocabulary import END, START
from markovtext.output.display import Rows
from markovtext.text import checks
from markovtext.text.tokenizer import Text

if TYPE_CHECKING:
    from markovtext.associate.evaluate import NgramEvaluation
    from markovtext.associate.history.history import History
    from markovtext.spelling.evaluate import CorrectionEvaluation, PinyinEvaluation


class Measuring(Spelling):
    """Probabilities of texts, and measures of the model."""

    @overload
    def score(self, text: str, *, trace: Literal[False] = False) -> scoring.Score: ...
    @overload
    def score(self, text: str, *, trace: Literal[True]) -> Rows[scoring.WordScore]: ...
    def score(self, text: str, *, trace: bool = False) -> Any:
        """The probability and the perplexity of a text, from <s> to </s> of each sentence. With
        `trace`, the probability of each word and the context that it came from."""
        if trace:
            return Rows(scoring.trace(self._segmenter, text))
        return scoring.Score.of(
            *scoring.score_batch(self._segmenter, [checks.text(text)]).tolist()[0]
        )

    def scores(self, texts: Iterable[str]) -> list[scoring.Score]:
        """`score` for each text."""
        return [scoring.Score.of(*row) for totals in self._scored(texts) for row in totals.tolist()]

    def score_many(self, texts: Iterable[str]) -> list[float]:
        """The log10 probability of each text."""
        return [log10 for totals in self._scored(texts) for log10 in totals[:, 0].tolist()]

    def _scored(self, texts: Iterable[str]) -> Iterator[Any]:
        return scoring.score_batches(self._segmenter, checks.each(checks.text, texts))

    def probability(self, word: str, context: str | Sequence[str] = ()) -> float:
        """P(word | context). The context is the words before it, as a list or as text; it is the
        start of a sentence only if it begins with "<s>"."""
        if isinstance(context, str):
            opening, text = ["<s>"] * context.startswith("<s>"), context.removeprefix("<s>")
            context = opening + list(chain.from_iterable(self.tokenize(text)))
        if word == "<s>":
            return 0.0
        ids = np.array([self._id_of(one) for one in (*checks.words(context), word)], np.int32)
        return float(table.walk(self.parts.table, ids)[0][-1])

    @overload
    def counts(
        self,
        word: str | None = None,
        *,
        order: None = None,
        k: int | None = None,
        min_count: int = 1,
        punctuation: bool = True,
    ) -> Iterator[listing.Bigram]: ...
    @overload
    def counts(
        self,
        word: str | None = None,
        *,
        order: int,
        k: int | None = None,
        min_count: int = 1,
        punctuation: bool = True,
    ) -> Iterator[listing.Ngram]: ...
    def counts(
        self,
        word: str | None = None,
        *,
        order: int | None = None,
        k: int | None = None,
        min_count: int = 1,
        punctuation: bool = True,
    ) -> Any:
        """The bigram table; or with `order`, the n-grams of that order, commonest first. With a
        `word`, the rows that begin with it. `k` keeps the k commonest."""
        limits.within("k", 1 if k is None else k, limits.NGRAMS)
        limits.within("min-count", min_count, limits.CORPUS_TOKENS, lowest=0)
        first = None if word is None else self._id_of(word)
        return listing.rows(self.parts, first, order, k, min_count, punctuation)

    @overload
    def evaluate(
        self,
        texts: Iterable[Text],
        *,
        pinyin: Literal[False] = False,
        correct: Literal[False] = False,
        history: "History | None" = None,
        progress: Progress = ignore,
    ) -> "NgramEvaluation": ...
    @overload
    def evaluate(
        self,
        texts: Iterable[Text],
        *,
        pinyin: Literal[True],
        history: "History | None" = None,
        progress: Progress = ignore,
    ) -> "PinyinEvaluation": ...
    @overload
    def evaluate(
        self,
        texts: Iterable[Text],
        *,
        correct: Literal[True],
        history: "History | None" = None,
        progress: Progress = ignore,
    ) -> "CorrectionEvaluation": ...
    def evaluate(
        self,
        texts: Iterable[Text],
        *,
        pinyin: bool = False,
        correct: bool = False,
        history: "History | None" = None,
        progress: Progress = ignore,
    ) -> Any:
        """Perplexity, hit rates and typing saved on held-out texts; or how `pinyin` or `correct`
        does. `evaluate_pinyin` and `evaluate_correct` have more options for those."""
        from markovtext.associate import evaluate

        if pinyin and correct:
            raise InputError("choose one of pinyin and correct")
        if not (pinyin or correct):
            return evaluate.evaluate(self._segmenter, texts, history, progress)
        measure = self.evaluate_pinyin if pinyin else self.evaluate_correct
        lines = map("".join, checks.each(checks.words, texts))
        return measure(lines, history=history, progress=progress)

    def _id_of(self, word: str) -> int:
        vocabulary, segmenter = self.parts.vocabulary, self._segmenter
        seen = segmenter.tokenizer.normalise(word)
        known = vocabulary.id_of(seen.text.strip()) or vocabulary.id_of(
            segmenter.tokenizer.cut(seen).normalised.text.strip()
        )
        return known or {"<s>": START, "</s>": END}.get(word, 0)
