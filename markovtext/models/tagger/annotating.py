"""The methods of `Tagger` that read text: tag, cut and entities."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, partial
from itertools import chain, repeat
from typing import Any, Literal, overload

from markovtext import limits
from markovtext.corpus.lists import Dictionary
from markovtext.entities.recogniser import Entity, Recogniser, can_find
from markovtext.errors import InputError, ModelError
from markovtext.models.tagger.core import Core
from markovtext.output.display import Rows
from markovtext.tagger import labels, tagsets
from markovtext.tagger.decoding import batches
from markovtext.tagger.formats import FORMATS, Writer
from markovtext.tagger.tokens import ScoredToken, Tagging, Token, Tokens, WrittenTagging
from markovtext.text import checks


class Annotating(Core):
    """Words, their tags, and the names among them."""

    # fmt: off
    @overload
    def tag(
        self, text: str, *, pretokenized: bool = ..., jieba_words: bool = ...,
        user_dict: Dictionary = ..., universal: bool = ..., confidence: Literal[False] = ...,
    ) -> Tokens[Token]: ...
    @overload
    def tag(
        self, text: str, *, pretokenized: bool = ..., jieba_words: bool = ...,
        user_dict: Dictionary = ..., universal: bool = ..., confidence: Literal[True],
    ) -> Tokens[ScoredToken]: ...
    @overload
    def tag(
        self, text: str, *, pretokenized: bool = ..., jieba_words: bool = ...,
        user_dict: Dictionary = ..., universal: bool = ..., confidence: bool = ..., n_best: int,
    ) -> Rows[Tagging]: ...
    @overload
    def tag(
        self, text: str, *, pretokenized: bool = ..., jieba_words: bool = ...,
        user_dict: Dictionary = ..., universal: bool = ..., confidence: bool = ..., format: str,
        explain: bool = ...,
    ) -> str: ...
    @overload
    def tag(
        self, text: str, *, pretokenized: bool = ..., jieba_words: bool = ...,
        user_dict: Dictionary = ..., universal: bool = ..., confidence: bool = ...,
        n_best: int | None = ..., format: str | None = ..., explain: bool = ...,
    ) -> Any: ...
    # fmt: on
    def tag(
        self,
        text: str,
        *,
        pretokenized: bool = False,
        jieba_words: bool = False,
        user_dict: Dictionary = None,
        universal: bool = False,
        confidence: bool = False,
        n_best: int | None = None,
        format: str | None = None,
        explain: bool = False,
    ) -> Any:
        """Find the words of a text and tag them, as `Tokens`.

        `pretokenized` takes the words between spaces, and `jieba_words` those that jieba cuts.
        `user_dict` is words, a mapping from word to tag, or a file's path. `universal` gives UD's
        tags, and `confidence` each token's probability. With `n_best`, the answer is a list of the
        n best taggings. With `format` or `explain`, tokens come as the string that `tag` prints.
        """
        if not (pretokenized or jieba_words or universal or format or explain) and n_best is None:
            decoder = self._decoder(user_dict)
            return batches.tag_text(decoder, decoder.raw, checks.text(text), confidence)
        return next(
            self.tag_many(
                [text],
                pretokenized=pretokenized,
                jieba_words=jieba_words,
                user_dict=user_dict,
                universal=universal,
                confidence=confidence,
                n_best=n_best,
                format=format,
                explain=explain,
            )
        )

    # fmt: off
    @overload
    def tag_many(
        self, texts: Iterable[str], *, pretokenized: bool = ..., jieba_words: bool = ...,
        user_dict: Dictionary = ..., universal: bool = ..., confidence: Literal[False] = ...,
    ) -> Iterator[Tokens[Token]]: ...
    @overload
    def tag_many(
        self, texts: Iterable[str], *, pretokenized: bool = ..., jieba_words: bool = ...,
        user_dict: Dictionary = ..., universal: bool = ..., confidence: Literal[True],
    ) -> Iterator[Tokens[ScoredToken]]: ...
    @overload
    def tag_many(
        self, texts: Iterable[str], *, pretokenized: bool = ..., jieba_words: bool = ...,
        user_dict: Dictionary = ..., universal: bool = ..., confidence: bool = ..., n_best: int,
    ) -> Iterator[Rows[Tagging]]: ...
    @overload
    def tag_many(
        self, texts: Iterable[str], *, pretokenized: bool = ..., jieba_words: bool = ...,
        user_dict: Dictionary = ..., universal: bool = ..., confidence: bool = ..., format: str,
        explain: bool = ...,
    ) -> Iterator[str]: ...
    @overload
    def tag_many(
        self, texts: Iterable[str], *, pretokenized: bool = ..., jieba_words: bool = ...,
        user_dict: Dictionary = ..., universal: bool = ..., confidence: bool = ...,
        n_best: int | None = ..., format: str | None = ..., explain: bool = ...,
    ) -> Iterator[Any]: ...
    # fmt: on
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
        """`tag` for each text, in batches and in threads."""
        limits.within("n-best", 1 if n_best is None else n_best, limits.PATHS)
        if pretokenized and jieba_words:
            raise InputError("pretokenized and jieba_words each say where words end: choose one")
        decoder, texts = self._decoder(user_dict), checks.each(checks.text, texts)
        prepare = decoder.spaced if pretokenized else partial(decoder.raw, jieba_words=jieba_words)
        writer = self.writer(format or "text", explain, universal, confidence)
        headers = chain([writer.header()], repeat(""))

        def shown(tokens: Tokens[Any]) -> Any:
            if format or explain:
                return next(headers) + writer.written(tokens)
            return tagsets.in_universal(tokens) if universal else tokens

        def several(text: str, n: int) -> Rows[Any]:
            limits.within("the length of a text for n-best", len(text), limits.N_BEST_CHARACTERS, 0)
            kind = WrittenTagging if format or explain else Tagging
            found = decoder.n_best(prepare(text), n, confidence)
            return Rows(kind(shown(Tokens(text, decoder.names, *one)), p) for one, p in found)

        if n_best:
            return map(several, texts, repeat(n_best))
        return map(shown, batches.tag_texts(decoder, prepare, texts, confidence))

    def tag_words(
        self, sentences: Iterable[Sequence[str]], *, user_dict: Dictionary = None
    ) -> list[list[str]]:
        """The tags of words that are cut already: a list for each sentence."""
        return batches.tag_words(self._decoder(user_dict), checks.each(checks.words, sentences))

    def writer(
        self, format: str, explain: bool = False, universal: bool = False, confidence: bool = False
    ) -> Writer:
        """What writes this tagger's tokens as the command does."""
        limits.one_of("format", format, FORMATS)
        if universal and not tagsets.has_universal(self.tags):
            raise ModelError(
                "universal tags are known for the built-in tag set, and this model has another"
            )
        return Writer(format, self.tags, explain, universal, confidence)

    def cut(self, text: str, *, user_dict: Dictionary = None) -> list[str]:
        """The words of a text."""
        return self.words_among(self.tag(text, user_dict=user_dict))

    def cut_many(
        self, texts: Iterable[str], *, user_dict: Dictionary = None
    ) -> Iterator[list[str]]:
        """`cut` for each text, in batches and in threads."""
        return map(self.words_among, self.tag_many(texts, user_dict=user_dict))

    def words_among(self, tokens: Tokens[Any]) -> list[str]:
        """`cut`, from a text's tokens. Tags such as B M E S join them into words."""
        return labels.joined_words(tokens) if self._marks_words else tokens.words

    def entities(self, text: str, *, user_dict: Dictionary = None) -> Rows[Entity]:
        """The people, places and organisations in a text; or what the model's own labels mark."""
        return self._recogniser(self.tag(text, user_dict=user_dict))

    def entities_many(
        self, texts: Iterable[str], *, user_dict: Dictionary = None
    ) -> Iterator[Rows[Entity]]:
        """`entities` for each text, in batches and in threads."""
        return map(self._recogniser, self.tag_many(texts, user_dict=user_dict))

    def entities_among(self, tokens: Tokens[Any]) -> Rows[Entity]:
        """`entities`, from a text's tokens."""
        return self._recogniser(tokens)

    @property
    def finds_entities(self) -> bool:
        """Whether the tags are labels such as B-PER, or have the built-in set's for names."""
        return can_find(self.tags)

    @cached_property
    def _recogniser(self) -> Recogniser:
        return Recogniser(self.tags, self._decoder(None).usual_tag)

    @cached_property
    def _marks_words(self) -> bool:
        return labels.marks_words(self.tags)
