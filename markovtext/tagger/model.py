"""`Tagger`: the front door to part-of-speech tagging. It checks arguments and delegates."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import chain, pairwise, repeat
from typing import TYPE_CHECKING, Any, Literal, Self, TypedDict, Unpack, overload

import numpy as np

from markovtext import limits, store
from markovtext.arrays import frozen, lengths, offsets
from markovtext.corpus import builtin
from markovtext.corpus.lists import Dictionary, given_dictionary
from markovtext.errors import InputError, Notify, Progress, ignore
from markovtext.files import FilePath
from markovtext.parallel import batches, threaded
from markovtext.tagger.decoding import Decoded, Decoder, Job
from markovtext.tagger.parameters import Parameters, from_arrays, named_arrays
from markovtext.tagger.tokens import FORMATS, ScoredToken, Tagging, Token, written
from markovtext.tagger.units import sentences_as_units
from markovtext.text.characters import pieces, plain
from markovtext.text.dictionary import UserDictionary, entries_of

if TYPE_CHECKING:
    from markovtext.hmm.chain import MarkovChain
    from markovtext.tagger.evaluate import TaggerEvaluation

_BATCH = 1 << 14  # characters or words
Sentences = Iterable[Sequence[tuple[str, str]]]


class _Cutting(TypedDict, total=False):
    pretokenized: bool
    jieba_words: bool
    user_dict: Dictionary


class Tagger:
    """A hidden Markov model of words and their tags. It never changes, so threads may share it."""

    def __init__(self, stored: store.Stored) -> None:
        frozen(stored.arrays.values())
        self._stored = stored
        self._simplify = stored.meta["script"] == "simplified"
        self._decoders = lru_cache(maxsize=4)(
            partial(_decoder, from_arrays(stored.arrays), stored.meta)
        )
        self.tags: list[str] = list(stored.meta["tags"])
        self.evaluation: TaggerEvaluation | None = None
        """How the model did on the part of the corpus that `train(holdout=...)` set aside."""

    def __reduce__(self) -> tuple[type[Self], tuple[store.Stored]]:
        return type(self), (self._stored,)

    @classmethod
    def train(
        cls,
        sentences: Sentences,
        order: int = 2,
        *,
        user_dict: Dictionary = None,
        holdout: float | None = None,
        progress: Progress = ignore,
    ) -> Self:
        """Train on sentences of (word, tag). Order 1 is the textbook HMM."""
        from markovtext.tagger.training import train

        limits.within("order", order, 2)
        entries = UserDictionary(given_dictionary(user_dict))
        held: list[Sequence[tuple[str, str]]] = []
        if holdout is not None:
            whole = list(filter(None, sentences))
            size = limits.kept_for_training(len(whole), holdout)
            sentences, held = whole[:size], whole[size:]
        parameters, meta = train(sentences, order, progress)
        meta["user_dict"] = entries.tags
        tagger = cls(store.Stored("tagger", meta, dict(named_arrays(parameters))))
        if held:
            tagger.evaluation = tagger.evaluate(held, progress=progress)
        return tagger

    @classmethod
    def load(cls, path: FilePath) -> Self:
        """Open a saved model."""
        return cls(store.load(path, "tagger"))

    @classmethod
    def builtin(cls, *, progress: Progress = ignore, notify: Notify = ignore) -> Self:
        """The news model, for study and research. It is trained on first use, and cached."""

        def train() -> store.Stored:
            return cls.train(builtin.sentences(progress), progress=progress)._stored

        return cls(builtin.cached("tagger", train, notify))

    def save(self, path: FilePath) -> None:
        """Write the model to one file. Only an older model is ever overwritten."""
        store.save(path, self._stored)

    def info(self) -> dict[str, Any]:
        """The settings and the size of the model."""
        meta = {name: value for name, value in self._stored.meta.items() if name != "tag_pairs"}
        return meta | {"kind": "tagger", "user_dict": len(meta["user_dict"])}

    def tag_chain(self) -> "MarkovChain":
        """How tags follow one another within the sentences of the training corpus."""
        from markovtext.hmm.chain import MarkovChain
        from markovtext.hmm.tables import normalized

        pairs = np.array(self._stored.meta["tag_pairs"], np.float64)[:, :-1]
        return MarkovChain(normalized(pairs[-1]), normalized(pairs[:-1]), states=self.tags)

    @overload
    def tag(self, text: str, **cutting: Unpack[_Cutting]) -> list[Token]: ...
    @overload
    def tag(
        self, text: str, *, confidence: Literal[True], **cutting: Unpack[_Cutting]
    ) -> list[ScoredToken]: ...
    @overload
    def tag(
        self, text: str, *, n_best: int, confidence: bool = ..., **cutting: Unpack[_Cutting]
    ) -> list[Tagging]: ...
    @overload
    def tag(
        self,
        text: str,
        *,
        confidence: bool = ...,
        n_best: int | None = ...,
        format: str | None = ...,
        explain: bool = ...,
        **cutting: Unpack[_Cutting],
    ) -> Any: ...
    def tag(self, text: str, **options: Any) -> Any:
        """Find the words of a text and tag them. `tag_many` describes the options."""
        return next(self.tag_many([text], **options))

    @overload
    def tag_many(
        self, texts: Iterable[str], **cutting: Unpack[_Cutting]
    ) -> Iterator[list[Token]]: ...
    @overload
    def tag_many(
        self,
        texts: Iterable[str],
        *,
        confidence: bool = ...,
        n_best: int | None = ...,
        format: str | None = ...,
        explain: bool = ...,
        **cutting: Unpack[_Cutting],
    ) -> Iterator[Any]: ...
    def tag_many(
        self,
        texts: Iterable[str],
        *,
        pretokenized: bool = False,
        jieba_words: bool = False,
        user_dict: Dictionary = None,
        confidence: bool = False,
        n_best: int | None = None,
        format: str | None = None,
        explain: bool = False,
    ) -> Iterator[Any]:
        """The tokens of each text, found in batches and in threads.

        `pretokenized` takes the words between spaces, and `jieba_words` those that jieba cuts.
        With `n_best`, a text gets a list of its n best taggings. With `format` or `explain`, it
        gets the string that the command prints.
        """
        limits.one_of("format", format or "text", FORMATS)
        limits.within("n-best", 1 if n_best is None else n_best, limits.PATHS)
        if pretokenized and jieba_words:
            raise InputError("pretokenized and jieba_words each say where words end: choose one")
        decoder = self._decoder(user_dict)

        def job_of(text: str) -> Job:
            seen = plain(text, simplify=self._simplify, lossless=True)
            return decoder.spaced(seen) if pretokenized else decoder.raw(seen, jieba_words)

        def shown(text: str, tokens: list[Any]) -> Any:
            return written(text, tokens, format or "text", explain) if format or explain else tokens

        def best(batch: list[str]) -> list[Any]:
            job = job_of(whole := "\n".join(batch))
            found = _tokens(decoder, job, decoder.best(job, confidence), batch, whole)
            return list(map(shown, batch, found))

        def several(text: str, n: int) -> list[Tagging]:
            limits.within("the length of a text for n-best", len(text), limits.N_BEST_CHARACTERS, 0)
            job = job_of(text)
            return [
                Tagging(shown(text, _tokens(decoder, job, decoded, [text], text)[0]), probability)
                for decoded, probability in decoder.n_best(job, n, confidence)
            ]

        texts = [texts] if isinstance(texts, str) else texts
        if n_best:
            return map(several, texts, repeat(n_best))
        return chain.from_iterable(threaded(best, batches(texts, _BATCH)))

    def tag_words(
        self, sentences: Iterable[Sequence[str]], *, user_dict: Dictionary = None
    ) -> list[list[str]]:
        """The tags of words that are cut already: a list for each sentence."""
        decoder = self._decoder(user_dict)

        def work(batch: list[Sequence[str]]) -> list[list[str]]:
            if any(isinstance(sentence, str) for sentence in batch):
                raise InputError('tag_words takes a list of sentences, as in [["我", "爱", "你"]]')
            job = decoder.given(*sentences_as_units(batch, self._simplify))
            tags = decoder.names[decoder.best(job).tags].tolist()
            return [tags[a:b] for a, b in pairwise(offsets(lengths(batch)).tolist())]

        return list(chain.from_iterable(threaded(work, batches(sentences, _BATCH))))

    def evaluate(self, sentences: Sentences, *, progress: Progress = ignore) -> "TaggerEvaluation":
        """Accuracy, F1 from raw text, and the mistakes made on held-out sentences."""
        from markovtext.tagger.evaluate import evaluate

        return evaluate(self._decoder(()), self._simplify, self.tag_many, sentences, progress)

    def _decoder(self, user_dict: Dictionary) -> Decoder:
        return self._decoders(tuple(entries_of(given_dictionary(user_dict)).items()))


def _decoder(
    model: Parameters, meta: dict[str, Any], entries: tuple[tuple[str, str | None], ...]
) -> Decoder:
    dictionary = UserDictionary(
        meta["user_dict"] | dict(entries), simplify=meta["script"] == "simplified"
    )
    return Decoder(model, meta["tags"], dictionary)


def _tokens(
    decoder: Decoder, job: Job, decoded: Decoded, texts: list[str], whole: str
) -> list[list[Any]]:
    """The tokens of each text, in its own characters and offsets. `whole` is the texts as lines."""
    starts, ends = job.text.original(decoded.starts), job.text.original(decoded.ends)
    words = pieces(whole, starts, ends)
    lines = offsets(lengths(texts) + 1)
    bounds = starts.searchsorted(lines)
    shift = np.repeat(lines[:-1], np.diff(bounds))
    columns = [decoder.names[decoded.tags], starts - shift, ends - shift]
    kind: Any = Token
    if len(decoded.confidence):
        kind, columns = ScoredToken, [*columns, decoded.confidence]
    rows = zip(words, *(column.tolist() for column in columns), strict=True)
    tokens = list(map(tuple.__new__, repeat(kind), rows))  # twice as fast as calling the class
    return [tokens[a:b] for a, b in pairwise(bounds.tolist())]
