"""`Tagger`: the front door to part-of-speech tagging. It checks arguments and delegates."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import accumulate, chain, islice, pairwise, repeat
from typing import TYPE_CHECKING, Any, Literal, Self, TypedDict, Unpack, overload

import numpy as np

from markovtext import limits
from markovtext.corpus.lists import Dictionary, resolve_dictionary
from markovtext.errors import InputError, ModelError, Progress, ignore
from markovtext.models.base import Model
from markovtext.output.display import Rows
from markovtext.runtime import store
from markovtext.runtime.arrays import as_probabilities, frozen, lengths, offsets
from markovtext.runtime.files import FilePath
from markovtext.runtime.memo import Memo
from markovtext.runtime.parallel import batches, threaded
from markovtext.tagger import labels, tokens
from markovtext.tagger.decoding.decoder import Decoded, Decoder, Job
from markovtext.tagger.parameters import from_arrays, migrated
from markovtext.tagger.tokens import FORMATS, ScoredToken, Tagging, Token, Writer, WrittenTagging
from markovtext.tagger.tuning import Tuning
from markovtext.text import checks
from markovtext.text.boundaries import passages
from markovtext.text.dictionary import UserDictionary, entries_of
from markovtext.text.wordlist import key_of

if TYPE_CHECKING:
    from markovtext.entities.rules import Entity
    from markovtext.hmm.chain import MarkovChain
    from markovtext.models.ngram.model import NgramModel
    from markovtext.tagger.evaluate import TaggerEvaluation

BATCH = 1 << 14  # characters or words

Sentences = Iterable[Sequence[tuple[str, str]]]


class _Options(TypedDict, total=False):
    pretokenized: bool
    jieba_words: bool
    user_dict: Dictionary
    universal: bool


class Tagger(Model):
    """A hidden Markov model of words and their tags."""

    kind = "tagger"

    def __init__(self, stored: store.Stored) -> None:
        self._loaded = stored
        self._stored = stored = migrated(stored)
        frozen(stored.arrays.values())
        self._parameters, self._decoders = from_arrays(stored.arrays), Memo[Decoder]()
        self.tags: list[str] = list(stored.meta["tags"])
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
        tuning = tuning or Tuning(**(grown.meta["tuning"] if grown else {}))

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

    @classmethod
    def from_stored(cls, stored: store.Stored, name: str = "") -> Self:
        return cls(stored)

    def save(self, path: FilePath) -> None:
        """Write the model to one file. Only an older tagger is ever overwritten."""
        store.save(path, self._stored)

    def warm_up(self) -> None:
        """Load or compile all that tagging needs, so that no call waits for that."""
        text = "王小明在2024年用iPhone\u200b。好"
        for entries in (None, ["小明在"]):
            self.tag(text, confidence=True, n_best=2, user_dict=entries)
            self.tag(text, pretokenized=True, user_dict=entries)
        self.tag_words([[text]])
        if self.finds_entities:
            self.entities(text)

    def info(self) -> dict[str, Any]:
        """The settings and the size of the model."""
        meta = {
            n: value for n, value in self._stored.meta.items() if n not in ("tag_pairs", "tuning")
        }
        return meta | {"kind": "tagger", "user_dict": len(meta["user_dict"])}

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

    @overload
    def tag(
        self, text: str, *, confidence: Literal[False] = ..., **options: Unpack[_Options]
    ) -> Rows[Token]: ...
    @overload
    def tag(
        self, text: str, *, confidence: Literal[True], **options: Unpack[_Options]
    ) -> Rows[ScoredToken]: ...
    @overload
    def tag(
        self, text: str, *, n_best: int, confidence: bool = ..., **options: Unpack[_Options]
    ) -> Rows[Tagging]: ...
    @overload
    def tag(
        self,
        text: str,
        *,
        format: str,
        explain: bool = ...,
        confidence: bool = ...,
        **options: Unpack[_Options],
    ) -> str: ...
    @overload
    def tag(
        self,
        text: str,
        *,
        explain: Literal[True],
        confidence: bool = ...,
        **options: Unpack[_Options],
    ) -> str: ...
    @overload
    def tag(
        self,
        text: str,
        *,
        n_best: int,
        format: str,
        explain: bool = ...,
        confidence: bool = ...,
        **options: Unpack[_Options],
    ) -> Rows[WrittenTagging]: ...
    @overload
    def tag(
        self,
        text: str,
        *,
        n_best: int,
        explain: Literal[True],
        confidence: bool = ...,
        **options: Unpack[_Options],
    ) -> Rows[WrittenTagging]: ...
    def tag(self, text: str, **options: Any) -> Any:
        """Find the words of a text and tag them. `tag_many` describes the options."""
        if options:
            return next(self.tag_many([text], **options))
        return self._tokens_of(text, None)

    @overload
    def tag_many(
        self, texts: Iterable[str], *, confidence: Literal[False] = ..., **options: Unpack[_Options]
    ) -> Iterator[Rows[Token]]: ...
    @overload
    def tag_many(
        self, texts: Iterable[str], *, confidence: Literal[True], **options: Unpack[_Options]
    ) -> Iterator[Rows[ScoredToken]]: ...
    @overload
    def tag_many(
        self,
        texts: Iterable[str],
        *,
        n_best: int,
        confidence: bool = ...,
        **options: Unpack[_Options],
    ) -> Iterator[Rows[Tagging]]: ...
    @overload
    def tag_many(
        self,
        texts: Iterable[str],
        *,
        format: str,
        explain: bool = ...,
        confidence: bool = ...,
        **options: Unpack[_Options],
    ) -> Iterator[str]: ...
    @overload
    def tag_many(
        self,
        texts: Iterable[str],
        *,
        confidence: bool = ...,
        n_best: int | None = ...,
        format: str | None = ...,
        explain: bool = ...,
        **options: Unpack[_Options],
    ) -> Iterator[Any]: ...
    def tag_many(
        self,
        texts: Iterable[str],
        *,
        pretokenized: bool = False,
        jieba_words: bool = False,
        user_dict: Dictionary = None,
        universal: bool = False,
        confidence: bool = False,
        n_best: int | None = None,
        format: str | None = None,
        explain: bool = False,
    ) -> Iterator[Any]:
        """The tokens of each text, found in batches and in threads.

        `pretokenized` takes the words between spaces, and `jieba_words` those that jieba cuts.
        `universal` gives UD's tags. With `n_best`, a text gets a list of its n best taggings. With
        `format` or `explain`, it gets the string that the command prints.
        """
        limits.within("n-best", 1 if n_best is None else n_best, limits.PATHS)
        if pretokenized and jieba_words:
            raise InputError("pretokenized and jieba_words each say where words end: choose one")
        decoder, writer = (
            self._decoder(user_dict),
            self.writer(format or "text", explain, universal, confidence),
        )
        job_of: Any = (
            Decoder.spaced if pretokenized else partial(Decoder.raw, jieba_words=jieba_words)
        )
        headers = chain([writer.header()], repeat(""))

        def shown(text: str, found: Any) -> Any:
            if format or explain:
                return next(headers) + writer.written(text, found)
            return Rows(tokens.in_universal(found)) if universal else found

        def best(batch: list[str]) -> Iterable[tuple[str, Any]]:
            return zip(batch, _best(decoder, job_of, confidence, batch), strict=True)

        def several(text: str, n: int) -> list[Any]:
            limits.within("the length of a text for n-best", len(text), limits.N_BEST_CHARACTERS, 0)
            job, kind = job_of(decoder, text), WrittenTagging if format or explain else Tagging
            return Rows(
                kind(shown(text, _tokens(decoder, job, one, [text], text)[0]), p)
                for one, p in decoder.n_best(job, n, confidence)
            )

        texts = checks.each(checks.text, texts)
        if n_best:
            return map(several, texts, repeat(n_best))
        return (shown(*pair) for pairs in threaded(best, batches(texts, BATCH)) for pair in pairs)

    def writer(
        self, format: str, explain: bool = False, universal: bool = False, confidence: bool = False
    ) -> Writer:
        """What writes this tagger's tokens as the command does."""
        limits.one_of("format", format, FORMATS)
        if universal and not tokens.has_universal(self.tags):
            raise ModelError(
                "universal tags are known for the built-in tag set, and this model has another"
            )
        return Writer(format, self.tags, explain, universal, confidence)

    def tag_words(
        self, sentences: Iterable[Sequence[str]], *, user_dict: Dictionary = None
    ) -> list[list[str]]:
        """The tags of words that are cut already: a list for each sentence."""
        decoder = self._decoder(user_dict)

        def work(batch: list[Sequence[str]]) -> list[list[str]]:
            if str in map(type, batch):
                raise InputError('tag_words takes a list of sentences, as in [["我", "爱", "你"]]')
            tags = list(
                map(decoder.names.__getitem__, decoder.best(decoder.listed(batch)).rows[2].tolist())
            )
            return [tags[a:b] for a, b in pairwise([0, *accumulate(map(len, batch))])]

        return list(
            chain.from_iterable(
                threaded(work, batches(checks.each(checks.words, sentences), BATCH))
            )
        )

    def cut(self, text: str, *, user_dict: Dictionary = None) -> list[str]:
        """The words of a text."""
        return self.words_among(text, self._tokens_of(text, user_dict))

    def words_among(self, text: str, found: Sequence[Token]) -> list[str]:
        """`cut`, from the text's tokens. Tags such as B M E S join them into words."""
        if not labels.marks_words(self.tags):
            return [token.word for token in found]
        chunks = labels.chunks([token.tag for token in found])
        return [
            word for a, b, _ in chunks for word in text[found[a].start : found[b - 1].end].split()
        ]

    @property
    def finds_entities(self) -> bool:
        """Whether the tags are labels such as B-PER, or have the built-in set's for names."""
        return (
            (labels.marks_chunks(self.tags) and not labels.marks_words(self.tags))
            or not {"nr", "ns", "nt"}.isdisjoint(self.tags)
            or any(t[:2] == "B-" for t in self.tags)
        )

    def entities(self, text: str, *, user_dict: Dictionary = None) -> "Rows[Entity]":
        """The people, places and organisations in a text; or what the model's own labels mark."""
        return self.entities_among(text, self._tokens_of(text, user_dict))

    def entities_among(self, text: str, found: Sequence[Token]) -> "Rows[Entity]":
        """`entities`, from the text's tokens."""
        from markovtext.entities.rules import entities

        if not self.finds_entities:
            raise ModelError(
                "entities need the built-in tags nr, ns and nt, or labels such as B-PER"
            )
        return Rows(entities(text, found, labels.marks_chunks(self.tags)))

    def evaluate(self, sentences: Sentences, *, progress: Progress = ignore) -> "TaggerEvaluation":
        """Accuracy, F1 from raw text, and the mistakes made on held-out sentences."""
        from markovtext.tagger.evaluate import evaluate

        return evaluate(self, self._decoder(None), checks.each(checks.tagged, sentences), progress)

    def _tokens_of(self, text: str, user_dict: Dictionary) -> Any:
        return _best(self._decoder(user_dict), Decoder.raw, False, [checks.text(text)])[0]

    def _decoder(self, user_dict: Dictionary) -> Decoder:
        key, given = key_of(user_dict)

        def make() -> Decoder:
            meta = self._stored.meta
            entries = meta["user_dict"] | entries_of(resolve_dictionary(given))
            dictionary = UserDictionary(entries, simplify=meta["script"] == "simplified")
            return Decoder(self._parameters, meta, dictionary)

        return self._decoders.get(key, make)


def _best(
    decoder: Decoder, job_of: Any, confidence: bool, texts: list[str], offset: int = 0
) -> list[Any]:
    """The tokens of each text. Only the last of a batch can be long; it is then done in parts."""
    if len(texts[-1]) > 2 * BATCH:
        found: Rows[Any] = Rows()
        for part in passages(texts[-1], BATCH):
            found += _best(decoder, job_of, confidence, [part], offset)[0]
            offset += len(part)
        return [*(_best(decoder, job_of, confidence, texts[:-1]) if texts[1:] else ()), found]
    job = job_of(decoder, whole := "\n".join(texts))
    return _tokens(decoder, job, decoder.best(job, confidence), texts, whole, offset)


def _tokens(
    decoder: Decoder, job: Job, decoded: Decoded, texts: list[str], whole: str, offset: int = 0
) -> list[Any]:
    """The tokens of each text, in its own characters and offsets. `whole` is the texts as lines."""
    places = job.text.original(decoded.rows[:2])
    starts, ends = places.tolist()
    words = [whole[a:b] for a, b in zip(starts, ends, strict=True)]
    bounds = [0, len(words)]
    if len(texts) > 1 or offset:
        lines = offsets(lengths(texts) + 1)
        bounds = places[0].searchsorted(lines).tolist()
        starts, ends = (places + offset - np.repeat(lines[:-1], np.diff(bounds))).tolist()
    kind: Any = Token
    columns: list[Any] = [
        words,
        map(decoder.names.__getitem__, decoded.rows[2].tolist()),
        starts,
        ends,
    ]
    if len(decoded.confidence):
        kind, columns = ScoredToken, [*columns, decoded.confidence.tolist()]
    found = map(
        tuple.__new__, repeat(kind), zip(*columns, strict=True)
    )  # twice as fast as calling the class
    return [Rows(islice(found, b - a)) for a, b in pairwise(bounds)]
