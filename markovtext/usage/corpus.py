"""A corpus as arrays of words and tags, which knows where each of its lines came from."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import count, groupby, pairwise, tee
from operator import itemgetter
from os import PathLike
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from markovtext.arrays import Int32s, Int64s, Ints, offsets
from markovtext.corpus import builtin
from markovtext.corpus.lists import Dictionary, given_dictionary
from markovtext.corpus.sources import Paths, Reading
from markovtext.errors import InputError, Progress, ignore
from markovtext.files import FilePath
from markovtext.ngram.training import refuse_path
from markovtext.ngram.vocabulary import WORD, grades_of
from markovtext.text import checks
from markovtext.text.characters import plain, simplified
from markovtext.text.dictionary import entries_of
from markovtext.text.spacing import gap

if TYPE_CHECKING:
    from markovtext.tagger.model import Tagger

Passage = str | Sequence[str] | Sequence[tuple[str, str]]
"""Running text, the words of a sentence, or its words with their tags."""

_FULL_STOPS = set("。！？!?｡")
_CLOSERS = set("”’」』）)")
_UNTAGGED = 0
_WORD, _TAG = itemgetter(0), itemgetter(1)


class Example(str):
    """A sentence, which knows where it is from and where the two words are in it."""

    source: str
    line: int
    marks: tuple[tuple[int, int], tuple[int, int]]  # the word, and its collocate


class Corpus:
    """Raw text is cut and tagged as it is read. Words with no tags get theirs when asked."""

    def __init__(
        self,
        passages: Iterable[tuple[str, int, Passage]],
        tagger: "Tagger | FilePath | Callable[[], Tagger]" = "builtin",
        user_dict: Dictionary = None,
        keep_whole: str | None = None,
        progress: Progress = ignore,
    ) -> None:
        """`passages` has each one's source and line. Raw text keeps the word `keep_whole` whole."""
        self._given_tagger, self._places = tagger, list[tuple[str, int]]()
        words: defaultdict[str, int] = defaultdict(count().__next__)
        self._tag_index: defaultdict[str, int] = defaultdict(count(1).__next__, {"": _UNTAGGED})
        ids, tags, sizes, spaced = array("i"), array("h"), array("q"), array("b")
        self._is_raw = array("b")
        for is_raw, run in groupby(passages, lambda one: isinstance(one[2], str)):
            for source, line, tokens in self._tagged(run, user_dict, keep_whole) if is_raw else run:
                if not tokens:
                    continue
                items: Any = tokens
                is_cut = isinstance(items[0], str)
                ids.fromlist(list(map(words.__getitem__, items if is_cut else map(_WORD, items))))
                if is_cut:
                    tags.frombytes(bytes(2 * len(items)))
                else:
                    tags.fromlist(list(map(self._tag_index.__getitem__, map(_TAG, items))))
                gaps = (
                    [0, *(a.end != b.start for a, b in pairwise(items))] if is_raw else len(items)
                )
                spaced.frombytes(bytes(gaps))
                sizes.append(len(tokens))
                self._is_raw.append(is_raw)
                self._places.append((source, line))
                if len(sizes) % 512 == 0:
                    progress(f"reading: {len(ids):,} words", None)
        if not ids:
            raise InputError("the corpus is empty: it has no words")
        self.words: list[str] = list(words)
        self.ids: Int32s = np.asarray(ids)
        self._tags, self._spaced, self._bounds = (
            np.asarray(tags),
            np.asarray(spaced),
            offsets(np.asarray(sizes)),
        )
        self.uses: Int64s = np.bincount(self.ids)
        self.is_word = grades_of([word or "." for word in self._folded]) == WORD

        # A sentence ends with its passage, or with its full stop and any closing marks.
        stops, closers = (
            np.isin(self.ids, [words[mark] for mark in marks & words.keys()])
            for marks in (_FULL_STOPS, _CLOSERS)
        )
        closing = np.append(closers[1:] | stops[1:], False)
        opens = np.append(
            False, ((stops | (closers & np.append(False, stops[:-1]))) & ~closing)[:-1]
        )
        opens[self._bounds[:-1]] = True
        self.sentence: Int32s = np.cumsum(opens, dtype=np.int32)

    @classmethod
    def of(cls, texts: Iterable[Passage] | None, **options: Any) -> Self:
        """From texts; or with none, the built-in corpus."""
        if texts is None:
            return cls((("builtin", *one) for one in enumerate(builtin.sentences(), 1)), **options)
        refuse_path(texts)
        return cls((("", *one) for one in enumerate(checks.each(_checked, texts), 1)), **options)

    @classmethod
    def read(cls, paths: Paths, reading: Reading, **options: Any) -> Self:
        """From files of any format."""
        from markovtext.corpus.reading import read_placed

        return cls(read_placed(paths, reading), **options)

    def ids_of(self, word: str) -> list[int]:
        """The words that are this one, in any width or script."""
        wanted = simplified(plain(word.strip())).text
        return [i for i, one in enumerate(self._folded) if one == wanted]

    def tags_at(self, places: Ints) -> Ints:
        """The tags of these tokens, as indices into `tag_names`."""
        untagged = places[self._tags[places] == _UNTAGGED]
        if len(passages := np.unique(self._bounds.searchsorted(untagged, "right") - 1).tolist()):
            parts = [slice(*self._bounds[one : one + 2]) for one in passages]
            found = self._tagger.tag_words(
                [self.words[i] for i in self.ids[part].tolist()] for part in parts
            )
            for part, tags in zip(parts, found, strict=True):
                self._tags[part] = list(map(self._tag_index.__getitem__, tags))
        return self._tags[places]

    @property
    def tag_names(self) -> list[str]:
        """By index."""
        return list(self._tag_index)

    def sentence_around(self, places: Ints) -> tuple[Int64s, Int64s]:
        """Where the sentence of each token begins and ends."""
        own = self.sentence[places]
        return self.sentence.searchsorted(own), self.sentence.searchsorted(own, "right")

    def example(self, node: int, other: int) -> Example:
        """The sentence of two tokens."""
        (begin,), (end,) = self.sentence_around(np.array([node]))
        passage = int(self._bounds.searchsorted(node, "right")) - 1
        text, marks = "", {}
        for at in range(max(begin, node - 60), min(end, node + 60)):
            word = self.words[self.ids[at]]
            text += (
                " " * bool(text and self._spaced[at])
                if self._is_raw[passage]
                else gap(text, word) * (text[-1:] + word[0]).isascii()
            )
            marks[at] = len(text), len(text := text + word)
        example = Example(text)
        (example.source, example.line), example.marks = (
            self._places[passage],
            (marks[node], marks[other]),
        )
        return example

    @cached_property
    def _folded(self) -> list[str]:
        lines = "\n".join(" ".join(word.split()) for word in self.words)
        return simplified(plain(lines)).text.split("\n")

    @cached_property
    def _tagger(self) -> "Tagger":
        from markovtext.tagger.model import Tagger

        given = self._given_tagger
        return Tagger.given(given) if isinstance(given, str | PathLike | Tagger) else given()

    def _tagged(
        self, run: Iterable[tuple[str, int, Any]], user_dict: Dictionary, word: str | None
    ) -> Iterator[tuple[str, int, Any]]:
        entries = entries_of(given_dictionary(user_dict))
        if word and len(self._tagger.cut(word)) > 1:
            entries.setdefault(word, None)
        places, texts = tee(run)
        found = self._tagger.tag_many((text for _, _, text in texts), user_dict=entries)
        return (
            (source, line, tokens) for (source, line, _), tokens in zip(places, found, strict=True)
        )


def _checked(passage: Any) -> Any:
    is_tagged = isinstance(passage, list | tuple) and passage and not isinstance(passage[0], str)
    return checks.tagged(passage) if is_tagged else checks.words(passage)
