"""`NgramModel`: the front door to word association. It checks arguments and delegates."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from functools import cached_property, partial
from itertools import chain, pairwise
from typing import TYPE_CHECKING, Any, Literal, Self, overload

import numpy as np

from markovtext import limits
from markovtext.associate import scoring
from markovtext.associate.cache_model import HISTORY
from markovtext.associate.prompt import Prompt
from markovtext.associate.segmentation import Segmenter
from markovtext.associate.style import Style
from markovtext.associate.suggest import Suggestion, suggest
from markovtext.corpus.lists import Block, Dictionary, resolve_blocklist, resolve_dictionary
from markovtext.errors import InputError, Notify, Progress, ignore
from markovtext.models import cache
from markovtext.models.base import Model
from markovtext.ngram import listing, table
from markovtext.ngram.model import BackoffModel
from markovtext.ngram.vocabulary import END, FIRST_WORD, PUNCTUATION, START, WORD
from markovtext.output.display import Rows
from markovtext.runtime import store
from markovtext.runtime.files import FilePath
from markovtext.runtime.memo import Memo
from markovtext.runtime.parallel import batches, threaded
from markovtext.text import checks
from markovtext.text.blocklist import Blocklist
from markovtext.text.tokenizer import TOKENIZERS, Text
from markovtext.text.wordlist import key_of

if TYPE_CHECKING:
    from markovtext.associate.evaluate import NgramEvaluation
    from markovtext.associate.fill import Filling
    from markovtext.associate.generate import Generated, Generator
    from markovtext.associate.phrases import Phrases
    from markovtext.spelling.lexicon import Pronunciations
    from markovtext.spelling.pinyin import Conversion, Converter, PinyinEvaluation


class NgramModel(Model):
    """An n-gram model of words."""

    kind = "ngram"

    def __init__(self, parts: BackoffModel) -> None:
        self.parts, self._name = parts, ""
        self._loaded: store.Stored | None = None
        self._segmenter = Segmenter(parts)
        self._segmenters: Memo[Segmenter] = Memo()
        self._blocklists: Memo[Blocklist] = Memo()
        self._generators: Memo[Generator] = Memo()
        self._converters: Memo[Converter] = Memo()
        self.evaluation: NgramEvaluation | None = None
        """After `train(holdout=...)`: how a model of the rest did on the part set aside."""
        self.weights: list[float] | None = None
        """After `mix`: the weight of each model."""

    def __reduce__(self) -> tuple[Any, ...]:
        stored = self._loaded or self.parts.stored()
        state = {"evaluation": self.evaluation, "weights": self.weights}
        return type(self).from_stored, (stored, self._name), state

    # Making a model

    @classmethod
    def train(
        cls,
        texts: Iterable[Text],
        order: int | None = None,
        tokenizer: str | None = None,
        *,
        smoothing: str | None = None,
        add: float | None = None,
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
        from markovtext.ngram import training

        grown = None if base is None else cls.resolve(base).parts
        asked = {"order": order, "tokenizer": tokenizer, "smoothing": smoothing, "add": add}
        trainer = training.Trainer(
            grown, asked, min_count, resolve_dictionary(user_dict), cluster, progress
        )
        evaluation = None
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
        if (
            len(shares) != len(models)
            or not all(0 <= w < math.inf for w in shares)
            or not sum(shares)
        ):
            raise InputError(f"{len(models)} model(s) need as many weights from 0 up, not {shares}")
        parts = [cls.resolve(model).parts for model in models]
        mixed = cls(mixing.mix(parts, shares := [share / sum(shares) for share in shares]))
        if tune is not None:
            texts = read_texts(tune) if isinstance(tune, str | PathLike) else tune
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
    def import_arpa(cls, path: FilePath, tokenizer: str = "space", **loading: Any) -> Self:
        """Read an ARPA file. `loading` is `encoding`, `skip_damaged` and `notify`."""
        from markovtext.corpus.sources import Loading, lines_of
        from markovtext.ngram import arpa

        limits.one_of("tokenizer", tokenizer, TOKENIZERS)
        return cls(arpa.read(lines_of(path, Loading(**loading), "arpa"), str(path), tokenizer))

    # Opening and saving

    @classmethod
    def from_stored(cls, stored: store.Stored, name: str = "") -> Self:
        model = cls(BackoffModel.from_stored(stored))
        model._loaded, model._name = stored, name
        return model

    def save(self, path: FilePath) -> None:
        """Write the model to one file. Only an older n-gram model is ever overwritten."""
        store.save(path, self.parts.stored())

    def export_arpa(self, path: FilePath) -> None:
        """Write the model for KenLM or SRILM, with gzip if the name ends in .gz."""
        from markovtext.ngram import arpa

        arpa.write(self.parts, path)

    def warm_up(self) -> None:
        """Load or compile all that questions need, so that none of them waits for that."""
        word = self.parts.vocabulary[len(self.parts.vocabulary) // 2]
        for text in ("", word, f"欧阳锋用iPhone。{word}，经济"):
            for words in (1, 3):
                self.suggest(text, words=words, user_dict=["欧阳锋", "A"] if text else None)
            self.suggest(text, before=True)
            self.fill(f"{text}__{word}")
            self.generate(text, block=[word + word])
            self.pinyin("ni3hao, zg", 2, context=text)
            self.score(text)
            self.score(text, trace=True)

    def info(self) -> dict[str, Any]:
        """The settings and the size of the model."""
        parts, settings = self.parts, asdict(self.parts.settings)
        shown = ["order", "smoothing", *["add"] * (settings["add"] != 1), "min_count", "tokenizer"]
        return {name: settings[name] for name in shown} | {
            "user_dict": len(parts.settings.user_dict),
            "kind": "ngram",
            "script": parts.script,
            "sentences": int(parts.frequency[1 + START]),
            "words": int(parts.frequency[1 + FIRST_WORD : parts.levels[2]].sum()),
            "vocabulary": len(parts.vocabulary) - FIRST_WORD,
            "ngrams": np.diff(parts.levels[1:]).tolist(),
        }

    # Going on from a text

    def suggest(
        self,
        text: str = "",
        k: int = 5,
        *,
        words: int = 1,
        attested: bool = False,
        before: bool = False,
        complete: bool = True,
        no_complete: bool = False,
        punctuation: bool = False,
        block: Block = None,
        user_dict: Dictionary = None,
        notify: Notify = ignore,
    ) -> Rows[Suggestion]:
        """The k likeliest ways to go on from the text, by one word or by `words` of them.

        Half-typed words are completed, unless `complete` is false (or `no_complete` is true).
        `attested` keeps to what the corpus has whole. With `before`, the words before the text.
        """
        limits.within("words", words, limits.PHRASE_WORDS)
        limits.within("k", k, limits.K if words == 1 and not attested else limits.PATHS)
        checks.text(text)
        segmenter, blocked = self._segmenter_with(user_dict), self._blocklist(block)
        lowest_class = PUNCTUATION if punctuation else WORD
        if before:
            from markovtext.associate.backward import suggest_before

            if words > 1:
                raise InputError("--before gives single words, so it does not go with --words")
            found = suggest_before(segmenter, text, k, lowest_class, blocked, notify)
            return Rows(one for one in found if one.matched or not attested)
        complete = complete and not (no_complete or self.parts.method.is_classroom)
        seen = segmenter.tokenizer.normalise(text[-HISTORY:])
        prompt, style = (
            Prompt.of(segmenter, segmenter.tokenizer.cut(seen), complete, True),
            Style(segmenter, text, seen),
        )
        if words == 1 and not attested:
            found = suggest(prompt, style, k, lowest_class, blocked)
        else:
            found = self._phrases.suggest(prompt, style, words, attested, k, lowest_class, blocked)
        if notify is not ignore and all(len(one.word) <= len(one.append) for one in found[:1]):
            prompt.report(notify, self._advice)
        return Rows(found)

    def fill(
        self, text: str, k: int = 5, *, punctuation: bool = False, block: Block = None
    ) -> "Rows[Filling]":
        """The k best ways to put a word in each _ of the text. \\_ is an underscore."""
        from markovtext.associate.fill import fill

        limits.within("k", k, limits.PATHS)
        checks.text(text)
        return Rows(
            fill(
                self._segmenter,
                text,
                k,
                PUNCTUATION if punctuation else WORD,
                self._blocklist(block),
            )
        )

    def pinyin(
        self,
        text: str,
        k: int = 1,
        *,
        context: str = "",
        fuzzy: bool = False,
        traditional: bool = False,
        block: Block = None,
        user_dict: Dictionary = None,
    ) -> "Rows[Conversion]":
        """The k likeliest texts that the pinyin spells. `context` is the text so far."""
        converter = self._converter(self._segmenter_with(user_dict))
        return Rows(converter.convert(text, k, context, fuzzy, traditional, self._blocklist(block)))

    def pinyin_first_words(
        self,
        text: str,
        k: int = 5,
        *,
        context: str = "",
        fuzzy: bool = False,
        traditional: bool = False,
        block: Block = None,
        user_dict: Dictionary = None,
    ) -> list[tuple[str, str]]:
        """The likeliest first words of the pinyin, each with the pinyin that it leaves."""
        converter = self._converter(self._segmenter_with(user_dict))
        return converter.first_words(text, k, context, fuzzy, traditional, self._blocklist(block))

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
        from markovtext.associate.generate import Generated

        style, drawn = self._draw(text, n, seed, temperature, top_k, max_words, block, notify)
        prefix, words = (
            list(chain.from_iterable(self.tokenize(text))),
            self._generator(temperature).words,
        )
        return (Generated(text + added, prefix + words(ids, style)) for added, ids in drawn)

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
    ) -> tuple[Style, Iterator[tuple[str, list[int]]]]:
        limits.within("n", n, limits.GENERATED_TEXTS)
        limits.within("max-words", max_words, limits.GENERATED_WORDS)
        limits.within("top-k", 1 if top_k is None else top_k, limits.PATHS)
        limits.check_seed(seed)
        segmenter, state, style = self._segmenter, self.parts.opening, self._no_prefix
        if checks.text(text):
            seen = segmenter.tokenizer.normalise(text[-HISTORY:])
            prompt, style = (
                Prompt.of(segmenter, segmenter.tokenizer.cut(seen)),
                Style(segmenter, text, seen),
            )
            prompt.report(notify, self._advice)
            state = prompt.state
        return style, self._generator(temperature).sentences(
            state, style, n, seed, top_k, max_words, self._blocklist(block)
        )

    # Measuring

    def tokenize(self, text: str) -> list[list[str]]:
        """The sentences of a text, each as the model's words, in the text's own script."""
        seen = self._segmenter.tokenizer.normalise(text)
        cut = self._segmenter.cut(seen)
        words = list(map(self.parts.vocabulary.shown, cut._replace(normalised=seen).words()))
        bounds = [*np.flatnonzero(cut.opens[:-1]).tolist(), len(words)]
        return [words[begin:end] for begin, end in pairwise(bounds)]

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
        work = partial(scoring.score_batch, self._segmenter)
        return threaded(work, batches(checks.each(checks.text, texts), scoring.BATCH))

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
        self, texts: Iterable[Text], *, pinyin: Literal[False] = False, progress: Progress = ignore
    ) -> "NgramEvaluation": ...
    @overload
    def evaluate(
        self, texts: Iterable[Text], *, pinyin: Literal[True], progress: Progress = ignore
    ) -> "PinyinEvaluation": ...
    def evaluate(
        self, texts: Iterable[Text], *, pinyin: bool = False, progress: Progress = ignore
    ) -> Any:
        """Perplexity, hit rates and typing saved on held-out texts; or how `pinyin` does."""
        from markovtext.associate import evaluate
        from markovtext.spelling import pinyin as conversion

        if not pinyin:
            return evaluate.evaluate(self._segmenter, texts, progress)
        lines = map("".join, checks.each(checks.words, texts))
        return conversion.evaluate(self._converter(self._segmenter), lines, progress)

    # What is made when first needed

    def _segmenter_with(self, user_dict: Dictionary) -> Segmenter:
        key, given = key_of(user_dict)
        if not given:
            return self._segmenter
        return self._segmenters.get(key, lambda: Segmenter(self.parts, resolve_dictionary(given)))

    def _blocklist(self, block: Block) -> Blocklist:
        if isinstance(block, Blocklist):
            return block
        key, given = key_of(block)
        return self._blocklists.get(key, lambda: Blocklist(resolve_blocklist(given)))

    def _id_of(self, word: str) -> int:
        vocabulary, segmenter = self.parts.vocabulary, self._segmenter
        seen = segmenter.tokenizer.normalise(word)
        known = vocabulary.id_of(seen.text.strip()) or vocabulary.id_of(
            segmenter.tokenizer.cut(seen).normalised.text.strip()
        )
        return known or {"<s>": START, "</s>": END}.get(word, 0)

    @property
    def _advice(self) -> str:
        return "; -m general knows today's words" if self._name == "builtin" else ""

    @cached_property
    def _no_prefix(self) -> Style:
        return Style(self._segmenter, "", self._segmenter.tokenizer.normalise(""))

    @cached_property
    def _phrases(self) -> "Phrases":
        from markovtext.associate.phrases import Phrases

        return Phrases(self.parts)

    def _generator(self, temperature: float | None) -> "Generator":
        from markovtext.associate.generate import Generator

        return self._generators.get(temperature, lambda: Generator(self.parts, temperature))

    def _converter(self, segmenter: Segmenter) -> "Converter":
        from markovtext.spelling.pinyin import Converter

        return self._converters.get(segmenter, lambda: Converter(segmenter, self._pronunciations))

    @cached_property
    def _pronunciations(self) -> "list[Pronunciations]":
        """The pronunciations that the model came with, and pypinyin's for its other words."""
        from markovtext.spelling.lexicon import Pronunciations, lacking

        own = (
            Pronunciations(**self.parts.pronunciations)
            if self.parts.pronunciations
            else Pronunciations.of([])
        )

        def others() -> store.Stored:
            return store.Stored(
                "sounds", {}, Pronunciations.of(lacking(self.parts.vocabulary, own.word))._asdict()
            )

        return [
            own,
            Pronunciations(
                **(
                    cache.cached("builtin-sounds", others, ignore)
                    if self._name == "builtin"
                    else others()
                ).arrays
            ),
        ]
