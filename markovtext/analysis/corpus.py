"""A corpus as arrays of words and tags, which knows where each of its lines came from."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import count, groupby, pairwise, tee
from operator import itemgetter
from typing import Any, Protocol

import numpy as np

from markovtext.corpus import builtin
from markovtext.corpus.lists import Dictionary, resolve_dictionary
from markovtext.errors import InputError, Progress, ignore
from markovtext.ngram.counting import refuse_path
from markovtext.ngram.vocabulary import WORD, word_classes
from markovtext.runtime.arrays import Bools, Int32s, Int64s, Ints, lengths, offsets
from markovtext.tagger.tokens import Token, Tokens
from markovtext.text import checks
from markovtext.text.boundaries import sentence_ends
from markovtext.text.characters import LINE_ENDS, normalise, simplified
from markovtext.text.dictionary import entries_of
from markovtext.text.spacing import takes_space_after, takes_space_before

Passage = str | Sequence[str] | Sequence[tuple[str, str]]
"""Running text, the words of a sentence, or its words with their tags."""

_GAPS = ("", " ", "\n")  # what may stand before a word
_JOINED, _SPACED, _NEW_LINE = range(3)
_BLOCK = 1 << 20  # words that are spelt out at a time
_UNTAGGED = 0
_WORD, _TAG = itemgetter(0), itemgetter(1)


class Tagger(Protocol):
    """What the analyses need of a tagger."""

    def tag_many(
        self, texts: Iterable[str], *, user_dict: Dictionary
    ) -> Iterator[Tokens[Token]]: ...
    def tag_words(self, sentences: Iterable[Sequence[str]]) -> list[list[str]]: ...
    def cut(self, text: str) -> list[str]: ...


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
        tagger: Callable[[], Tagger],
        user_dict: Dictionary = None,
        keep_whole: str | None = None,
        progress: Progress = ignore,
    ) -> None:
        """`passages` has each one's source and line. Raw text keeps the word `keep_whole` whole."""
        self._load_tagger, self._places = tagger, list[tuple[str, int]]()
        words: defaultdict[str, int] = defaultdict(count().__next__)
        self._tag_index: defaultdict[str, int] = defaultdict(count(1).__next__, {"": _UNTAGGED})
        ids, tags, sizes, gaps, raw = array("i"), array("h"), array("q"), array("b"), array("b")
        for is_raw, run in groupby(passages, lambda one: isinstance(one[2], str)):
            found: Any = self._tagged(run, user_dict, keep_whole) if is_raw else run  # noqa: B031
            for source, line, items in found:
                if not items:
                    continue
                own_words, own_tags = _columns(items)
                ids.fromlist(list(map(words.__getitem__, own_words)))
                if own_tags is None:
                    tags.frombytes(bytes(2 * len(items)))
                else:
                    tags.fromlist(list(map(self._tag_index.__getitem__, own_tags)))
                gaps.frombytes(bytes(_gaps_in(items) if is_raw else len(items)))
                sizes.append(len(items))
                raw.append(is_raw)
                self._places.append((source, line))
                if len(sizes) % 512 == 0:
                    progress(f"reading: {len(ids):,} words", None)
        if not ids:
            raise InputError("the corpus is empty: it has no words")
        self.words: list[str] = list(words)
        self.ids: Int32s = np.asarray(ids)
        self._tags, self._gaps = np.asarray(tags), np.asarray(gaps)
        self._bounds = offsets(np.asarray(sizes))
        self.uses: Int64s = np.bincount(self.ids)
        self.is_word = word_classes([word or "." for word in self._folded]) == WORD

        self._space_latin_words(np.repeat(np.asarray(raw) == 0, np.asarray(sizes)))
        self._gaps[self._bounds[:-1]] = _NEW_LINE
        self.sentence: Int32s = np.cumsum(self._sentence_starts(), dtype=np.int32)

    def places_of(self, word: str) -> tuple[Int64s, Int64s]:
        """The first and the last token of each use of a word, in any width or script. If the corpus
        usually cuts it in several, as People's Daily does names, those uses count too."""
        wanted, folded = simplified(normalise(word.strip())).text, self._folded
        starting = {i for i, one in enumerate(folded) if one and wanted.startswith(one)}
        same = {i for i in starting if folded[i] == wanted}
        whole, parted = np.flatnonzero(np.isin(self.ids, list(same))), list[tuple[int, int]]()
        for first in np.flatnonzero(np.isin(self.ids, list(starting - same))).tolist():
            last, spelt = first, folded[self.ids[first]]
            while spelt != wanted and wanted.startswith(spelt) and last + 1 < len(self.ids):
                last += 1
                spelt += _GAPS[self._gaps[last]] + folded[self.ids[last]]
            if spelt == wanted:
                parted.append((first, last))
        if len(parted) <= len(whole):
            return whole, whole
        firsts, lasts = np.array(sorted([*zip(whole, whole, strict=True), *parted]), np.int64).T
        return firsts, lasts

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

    def example(self, node: int, last: int, other: int) -> Example:
        """The sentence of the tokens from `node` to `last`, and of another."""
        (begin,), (end,) = self.sentence_around(np.array([node]))
        passage = int(self._bounds.searchsorted(node, "right")) - 1
        text, marks = "", {}
        for at in range(max(begin, node - 60), min(end, last + 60)):
            text += " " * bool(text and self._gaps[at])
            marks[at] = len(text), len(text := text + self.words[self.ids[at]])
        example = Example(text)
        example.source, example.line = self._places[passage]
        example.marks = (marks[node][0], marks[last][1]), marks[other]
        return example

    def _space_latin_words(self, is_cut: Bools) -> None:
        """Words that came cut have lost the spaces between them."""
        after = np.array([w[-1:].isascii() and takes_space_after(w or " ") for w in self.words])
        before = np.array([w[:1].isascii() and takes_space_before(w or " ") for w in self.words])
        self._gaps[1:][is_cut[1:] & after[self.ids[:-1]] & before[self.ids[1:]]] = _SPACED

    def _sentence_starts(self) -> Bools:
        """For each token, by the rule that training and tagging follow."""
        opens: Bools = self._gaps == _NEW_LINE
        pieces = np.array([[gap + word for word in self._folded] for gap in _GAPS], object)
        sizes, lines = lengths(self._folded), np.flatnonzero(opens)
        blocks = lines[np.diff(lines // _BLOCK, prepend=-1) > 0].tolist()
        for begin, end in pairwise([*blocks, len(opens)]):
            ids, gaps = self.ids[begin:end], self._gaps[begin:end]
            stops = list(sentence_ends("".join(pieces[gaps, ids].tolist())))
            opens[begin:end] |= np.isin(offsets(sizes[ids] + (gaps > 0))[:-1], stops)
        return opens

    @cached_property
    def _folded(self) -> list[str]:
        lines = "\n".join(" ".join(word.split()) for word in self.words)
        return simplified(normalise(lines)).text.split("\n")

    @cached_property
    def _tagger(self) -> Tagger:
        return self._load_tagger()

    def _tagged(
        self, run: Iterable[tuple[str, int, Any]], user_dict: Dictionary, word: str | None
    ) -> Iterator[tuple[str, int, Tokens[Token]]]:
        """The source, the line and the tokens of each raw passage."""
        entries = entries_of(resolve_dictionary(user_dict))
        if word and len(self._tagger.cut(word)) > 1:
            entries.setdefault(word, None)
        places, texts = tee(run)
        found = self._tagger.tag_many((text for _, _, text in texts), user_dict=entries)
        for (source, line, _), tokens in zip(places, found, strict=True):
            yield source, line, tokens


def numbered(texts: Iterable[Passage] | None) -> Iterator[tuple[str, int, Passage]]:
    """The passages of a `Corpus` of these texts; or with none, of the built-in corpus."""
    if texts is None:
        return (("builtin", *one) for one in enumerate(builtin.sentences(), 1))
    refuse_path(texts)
    return (("", *one) for one in enumerate(checks.each(_checked, texts), 1))


def _columns(items: Any) -> tuple[Iterable[str], Iterable[str] | None]:
    """The words of a passage, and their tags if it has any."""
    if isinstance(items, Tokens):
        return items.words, items.tags
    return (items, None) if isinstance(items[0], str) else (map(_WORD, items), map(_TAG, items))


def _gaps_in(tokens: Tokens[Token]) -> Iterator[int]:
    yield _NEW_LINE
    for end, start in zip(tokens.ends, tokens.starts[1:], strict=False):
        if end == start:
            yield _JOINED
        else:
            yield _SPACED if set(tokens.text[end:start]).isdisjoint(LINE_ENDS) else _NEW_LINE


def _checked(passage: Any) -> Any:
    is_tagged = isinstance(passage, list | tuple) and passage and not isinstance(passage[0], str)
    return checks.tagged(passage) if is_tagged else checks.words(passage)
