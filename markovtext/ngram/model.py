"""`NgramModel`: the front door to word association. It checks arguments and delegates."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, replace
from functools import cached_property, lru_cache, partial
from itertools import pairwise
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np

from markovtext import limits, store
from markovtext.corpus import builtin
from markovtext.corpus.lists import Block, Dictionary, given_dictionary
from markovtext.errors import InputError, ModelError, Notify, Progress, ignore
from markovtext.files import FilePath
from markovtext.ngram import scoring
from markovtext.ngram.counts import merge_all
from markovtext.ngram.estimate import IMPORTED, Estimate, Settings
from markovtext.ngram.prompt import Prompt, blocklist
from markovtext.ngram.smoothing import SMOOTHINGS, estimate
from markovtext.ngram.suggest import Suggestion, suggest
from markovtext.ngram.training import count_corpus, sentences_of
from markovtext.ngram.vocabulary import END, FIRST_WORD, PUNCTUATION, START, WORD
from markovtext.parallel import batches, threaded
from markovtext.text.tokenizer import TOKENIZERS, Text, Tokenizer

if TYPE_CHECKING:
    from markovtext.ngram.evaluate import NgramEvaluation
    from markovtext.ngram.fill import Filling
    from markovtext.ngram.generate import Generated, Generator


class Bigram(NamedTuple):
    """A row of the bigram table."""

    word: str
    next: str
    count: int  # type: ignore[assignment]
    frequency: float  # count of the pair / count of the word


class NgramModel:
    """An n-gram model of words. It never changes, so threads may share it."""

    def __init__(self, parts: Estimate) -> None:
        self._parts = parts
        self._tokenizer = Tokenizer(parts.settings.tokenizer, parts.settings.user_dict)
        self._typing = lru_cache(maxsize=4)(partial(_typing, parts))
        self.evaluation: NgramEvaluation | None = None
        """How the model did on the part of the corpus that `train(holdout=...)` set aside."""

    def __reduce__(self) -> tuple[type[Self], tuple[Estimate]]:
        return type(self), (self._parts,)

    @classmethod
    def train(
        cls,
        texts: Iterable[Text],
        order: int | None = None,
        tokenizer: str | None = None,
        *,
        smoothing: str | None = None,
        min_count: int = 1,
        user_dict: Dictionary = None,
        base: "NgramModel | FilePath | None" = None,
        holdout: float | None = None,
        cluster: str | None = None,
        progress: Progress = ignore,
    ) -> Self:
        """Train on texts, or on sentences given as lists of words.

        The default is a Kneser-Ney trigram on jieba's words. With `base`, the texts are added to
        that model, and its settings are the defaults.
        """
        base = None if base is None else _given(base)
        usual = base._parts.settings if base else Settings(3, "kneser-ney", 1, "jieba", [])
        cutter = Tokenizer(
            tokenizer or usual.tokenizer, given_dictionary(user_dict) or usual.user_dict
        )
        order = usual.order if order is None else order
        smoothing = smoothing or usual.smoothing
        settings = Settings(order, smoothing, min_count, cutter.name, cutter.dictionary.words)
        if base:
            _check_mergeable([usual, replace(settings, min_count=1)])
        limits.within("order", order, limits.ORDER)
        limits.within("min-count", min_count, limits.CORPUS_TOKENS)
        limits.one_of("smoothing", smoothing, SMOOTHINGS)
        held: list[str] = []
        if holdout is not None:
            lines = sentences_of(cutter, texts)
            size = limits.kept_for_training(len(lines), holdout)
            texts, held = lines[:size], lines[size:]
        counts = count_corpus(cutter, order, texts, cluster, progress)
        progress("smoothing", None)
        model = cls._smoothed(settings, [counts, base._parts.counts()] if base else [counts])
        if held:
            model.evaluation = model.evaluate(held, progress=progress)
        return model

    @classmethod
    def merge(cls, models: Sequence["NgramModel | FilePath"], *, min_count: int = 1) -> Self:
        """Exactly the model that training on all their corpora would give."""
        if not models:
            raise InputError("there are no models to merge")
        limits.within("min-count", min_count, limits.CORPUS_TOKENS)
        given = [_given(model)._parts for model in models]
        settings = [one.settings for one in given]
        _check_mergeable(settings)
        parts = [one.counts() for one in given]
        return cls._smoothed(replace(settings[0], min_count=min_count), parts)

    @classmethod
    def _smoothed(cls, settings: Settings, parts: list[Any]) -> Self:
        counts = merge_all(parts)
        assert counts is not None
        counts, table = estimate(counts, settings.smoothing, settings.min_count)
        if not len(counts.words.starts):
            raise InputError(f"no word of the corpus occurs {settings.min_count} times (min-count)")
        return cls(Estimate.of(settings, counts, table))

    @classmethod
    def load(cls, path: FilePath) -> Self:
        """Open a saved model."""
        return cls.from_stored(store.load(path, "ngram"))

    @classmethod
    def from_stored(cls, stored: store.Stored) -> Self:
        """The model in the contents of a file."""
        return cls(Estimate.from_stored(stored))

    @classmethod
    def builtin(cls, *, progress: Progress = ignore, notify: Notify = ignore) -> Self:
        """The news model, for study and research. It is trained on first use, and cached."""

        def train() -> store.Stored:
            return cls.train(builtin.texts(progress))._parts.stored()

        return cls.from_stored(builtin.cached("ngram", train, notify))

    @classmethod
    def import_arpa(cls, path: FilePath, tokenizer: str = "space", **reading: Any) -> Self:
        """Read an ARPA file. `reading` is `encoding`, `skip_damaged` and `notify`."""
        from markovtext.corpus.sources import Reading, lines_of
        from markovtext.ngram import arpa

        limits.one_of("tokenizer", tokenizer, TOKENIZERS)
        return cls(arpa.read(lines_of(path, Reading(**reading)), str(path), tokenizer))

    def save(self, path: FilePath) -> None:
        """Write the model to one file. Only an older model is ever overwritten."""
        store.save(path, self._parts.stored())

    def export_arpa(self, path: FilePath) -> None:
        """Write the model for KenLM or SRILM, with gzip if the name ends in .gz."""
        from markovtext.ngram import arpa

        arpa.write(self._parts, path)

    def info(self) -> dict[str, Any]:
        """The settings and the size of the model."""
        parts = self._parts
        return asdict(parts.settings) | {
            "kind": "ngram",
            "user_dict": len(parts.settings.user_dict),
            "script": parts.script,
            "sentences": int(parts.frequency[1 + START]),
            "words": int(parts.frequency[1 + FIRST_WORD : parts.levels[2]].sum()),
            "vocabulary": len(parts.vocabulary) - FIRST_WORD,
            "ngrams": np.diff(parts.levels[1:]).tolist(),
        }

    def tokenize(self, text: str) -> list[list[str]]:
        """The sentences of a text, each as the model's words."""
        cut = self._tokenizer.cut(text)
        words = list(map(self._parts.vocabulary.shown, cut.words()))
        bounds = [*np.flatnonzero(cut.opens[:-1]).tolist(), len(words)]
        return [words[begin:end] for begin, end in pairwise(bounds)]

    def suggest(
        self,
        text: str = "",
        k: int = 5,
        *,
        words: int = 1,
        before: bool = False,
        complete: bool = True,
        no_complete: bool = False,
        punctuation: bool = False,
        block: Block = None,
        user_dict: Dictionary = None,
        notify: Notify = ignore,
    ) -> list[Suggestion]:
        """The k likeliest ways to go on from the text, by one word or by `words` of them.

        Half-typed words are completed, unless `complete` is false (or `no_complete` is true).
        With `before`, the words that come before the text.
        """
        limits.within("words", words, limits.PHRASE_WORDS)
        limits.within("k", k, limits.K if words == 1 else limits.PATHS)
        tokenizer, extras = self._typing(frozenset(given_dictionary(user_dict)))
        least, blocked = PUNCTUATION if punctuation else WORD, blocklist(block)
        if before:
            from markovtext.ngram.backward import suggest_before

            if words > 1:
                raise InputError("--before gives single words, so it does not go with --words")
            return suggest_before(self._parts, tokenizer, text, k, least, blocked, notify)
        if classroom := self._parts.settings.smoothing == "none":
            extras = []
        complete = complete and not (no_complete or classroom)
        prompt = Prompt(self._parts, tokenizer, text, complete, remember=not classroom)
        if words == 1:
            found = suggest(prompt, k, least, complete, extras, blocked)
        else:
            from markovtext.ngram.phrases import suggest_phrases

            found = suggest_phrases(prompt, words, k, least, complete, extras, blocked)
        if notify is not ignore and all(len(one.word) <= len(one.append) for one in found):
            prompt.report(notify)
        return found

    def fill(
        self, text: str, k: int = 5, *, punctuation: bool = False, block: Block = None
    ) -> list["Filling"]:
        """The k best ways to put a word in each _ of the text. \\_ is an underscore."""
        from markovtext.ngram.fill import fill

        limits.within("k", k, limits.PATHS)
        tokenizer, least = self._typing(frozenset())[0], PUNCTUATION if punctuation else WORD
        return fill(self._parts, tokenizer, text, k, least, blocklist(block))

    def generate(
        self,
        text: str = "",
        n: int = 1,
        *,
        seed: int | None = None,
        temperature: float | None = None,
        top_k: int | None = None,
        max_words: int = 60,
        block: Block = None,
        notify: Notify = ignore,
    ) -> list[str]:
        """n sentences that go on from the text.

        At temperature 1 they follow the model's true distribution. With no temperature they are
        drawn to read well, and those that loop or may be copies are drawn again.
        """
        drawn = self._draw(text, n, seed, temperature, top_k, max_words, block, notify)
        return [text + added for added, _ in drawn[1]]

    def generate_words(
        self,
        text: str = "",
        n: int = 1,
        *,
        seed: int | None = None,
        temperature: float | None = None,
        top_k: int | None = None,
        max_words: int = 60,
        block: Block = None,
        notify: Notify = ignore,
    ) -> Iterator["Generated"]:
        """What `generate` gives, one text at a time and with its words."""
        from markovtext.ngram.generate import Generated

        prompt, drawn = self._draw(text, n, seed, temperature, top_k, max_words, block, notify)
        prefix = [word for sentence in self.tokenize(text) for word in sentence]
        spell = lru_cache(None)(lambda word: prompt.style.word(self._parts.vocabulary.words[word]))
        return (
            Generated(text + added, [*prefix, *map(spell, ids.tolist())]) for added, ids in drawn
        )

    def _draw(
        self,
        text: str,
        n: int,
        seed: int | None,
        temperature: float | None,
        top_k: int | None,
        max_words: int,
        block: Block,
        notify: Notify,
    ) -> tuple[Prompt, Iterator[tuple[str, Any]]]:
        limits.within("n", n, limits.GENERATED_TEXTS)
        limits.within("max-words", max_words, limits.GENERATED_WORDS)
        limits.within("top-k", 1 if top_k is None else top_k, limits.PATHS)
        limits.check_seed(seed)
        prompt = Prompt(self._parts, self._typing(frozenset())[0], text)
        prompt.report(notify)
        blocked = blocklist(block)
        return prompt, self._generator.sentences(
            prompt, n, seed, temperature, top_k, max_words, blocked
        )

    @cached_property
    def _generator(self) -> "Generator":
        from markovtext.ngram.generate import Generator

        return Generator(self._parts)

    def score(self, text: str) -> scoring.Score:
        """The probability and the perplexity of a text, from <s> to </s> of each sentence."""
        return self.scores([text])[0]

    def scores(self, texts: Iterable[str]) -> list[scoring.Score]:
        """`score` for each text."""
        return [
            scoring.Score(log10, tokens, unknown, scoring.perplexity(log10, tokens))
            for columns in self._scored(texts)
            for log10, tokens, unknown in zip(*(column.tolist() for column in columns), strict=True)
        ]

    def score_many(self, texts: Iterable[str]) -> list[float]:
        """The log10 probability of each text."""
        return [log10 for columns in self._scored(texts) for log10 in columns[0].tolist()]

    def _scored(self, texts: Iterable[str]) -> Iterator[tuple[Any, ...]]:
        work = partial(scoring.score_batch, self._parts, self._tokenizer)
        return threaded(work, batches([texts] if isinstance(texts, str) else texts, scoring.BATCH))

    def counts(self, word: str | None = None) -> Iterator[Bigram]:
        """The bigram table, or one word's rows of it: by word, and then commonest first."""
        parts, vocabulary = self._parts, self._parts.vocabulary
        if parts.settings.order == 1 or parts.settings.smoothing == IMPORTED:
            raise ModelError("this model has no bigram counts: it is of order 1, or was imported")
        ids: Iterable[int] = range(len(vocabulary))
        if word is not None:
            folded = self._tokenizer.plain(word).text.strip()
            ids = [vocabulary.index.get(folded, START if word == "<s>" else END)]

        def rows(first: int) -> Iterator[Bigram]:
            nodes = slice(*parts.table.first[first + 1 : first + 3])
            name, total = vocabulary.shown(vocabulary.words[first]), int(parts.frequency[first + 1])
            pairs = zip(
                parts.table.word[nodes].tolist(), parts.frequency[nodes].tolist(), strict=True
            )
            for second, count in sorted(pairs, key=lambda pair: -pair[1]):
                yield Bigram(name, vocabulary.shown(vocabulary.words[second]), count, count / total)

        return (row for first in ids for row in rows(first))

    def evaluate(self, texts: Iterable[Text], *, progress: Progress = ignore) -> "NgramEvaluation":
        """Perplexity, hit rates and typing saved on held-out texts."""
        from markovtext.ngram.evaluate import evaluate

        return evaluate(self._parts, self._tokenizer, texts, progress)


def _given(model: NgramModel | FilePath) -> NgramModel:
    if isinstance(model, NgramModel):
        return model
    return NgramModel.builtin() if model == "builtin" else NgramModel.load(model)


def _typing(parts: Estimate, user_dict: frozenset[str]) -> tuple[Tokenizer, list[str]]:
    """The tokenizer for typed text, and the dictionary words that the model lacks."""
    words = [*parts.settings.user_dict, *user_dict]
    tokenizer = Tokenizer(parts.settings.tokenizer, words, simplify=parts.script == "simplified")
    return tokenizer, [w for w in tokenizer.dictionary.words if w not in parts.vocabulary.index]


def _check_mergeable(settings: list[Settings]) -> None:
    for one in settings:
        if one.smoothing == IMPORTED:
            raise ModelError("a model imported from ARPA has no counts, so it cannot grow or merge")
        if one.min_count > 1:
            raise ModelError("a pruned model has lost its rare counts, so it cannot grow or merge")
        for name in ("tokenizer", "order", "smoothing"):
            if (ours := getattr(settings[0], name)) != (theirs := getattr(one, name)):
                raise ModelError(f"the models must have the same {name}, not {ours} and {theirs}")
        if one.user_dict != settings[0].user_dict:
            raise ModelError(
                "the models must have the same user dictionary, which cuts their words"
            )
