"""The spans that typed pinyin may be: words, and text that stays as it was typed."""

import math
from functools import reduce
from typing import NamedTuple

import numpy as np

from markovtext.associate.cache_model import Memories
from markovtext.associate.segmentation import Segmenter
from markovtext.lattice import Spans
from markovtext.ngram.vocabulary import END, START, UNKNOWN
from markovtext.runtime.arrays import Float64s, Int64s, Ints
from markovtext.spelling import search, tones
from markovtext.spelling.graph import Kept, Reader, SyllableGraph
from markovtext.spelling.latin import known_words
from markovtext.spelling.lexicon import Pronunciations
from markovtext.spelling.search import Index
from markovtext.spelling.spellings import Typing, spellings_of
from markovtext.spelling.trust import smallness
from markovtext.spelling.user_words import user_words
from markovtext.text.hashing import Strings, strings_of
from markovtext.text.sorting import concatenated

# In nats, chosen on held-out text.
_PER_SMALLNESS = -2.0
_ORDINAL = 4.0  # A model has 第三 as one word, so it has hardly seen 第 before a number.
_ANY_NUMBER = "三"  # It stands in for a number that the model lacks, as a context.


class _Part(NamedTuple):
    first: int  # of the spans
    lexicon: Pronunciations
    entries: Int64s
    in_full: dict[str, str]


class Candidates(NamedTuple):
    """The first spans are the `graph.kept`, and the others are words."""

    typed: str
    graph: SyllableGraph
    spans: Spans
    promise: Float64s  # of each span: its log probability with no context, before its prior
    parts: list[_Part]

    @property
    def size(self) -> int:
        """The number of positions."""
        return len(self.graph.places) - 1

    def kept(self, span: int) -> Kept | None:
        """What a span keeps, unless it is a word."""
        return self.graph.kept[span] if span < len(self.graph.kept) else None

    def text(self, span: int) -> str:
        """A span's characters."""
        for first, lexicon, entries, in_full in reversed(self.parts):
            if span >= first:
                return in_full.get(word := lexicon.text(entries.item(span - first)), word)
        return self.typed[self.graph.kept[span].start : self.graph.kept[span].end]

    def texts(self) -> Strings:
        """Those of all the spans."""
        kept = strings_of(list(map(self.text, range(len(self.graph.kept)))))
        return reduce(concatenated, (part.lexicon.texts(part.entries) for part in self.parts), kept)


class Proposer:
    """A model's pronunciations, with those of a user dictionary."""

    def __init__(self, segmenter: Segmenter, indexes: list[Index]) -> None:
        self._segmenter, table = segmenter, segmenter.model.table
        known = frozenset[str]().union(*(index.lexicon.all_syllables() for index in indexes))
        own = user_words(segmenter, known)
        lexicons = [
            *((index, {}) for index in indexes),
            (Index.of(own.lexicon, table), own.in_full),
        ]
        self._indexes = [(index, in_full) for index, in_full in lexicons if len(index.alone)]
        self._syllables = known | own.lexicon.all_syllables()
        listed = filter(str.isascii, segmenter.tokenizer.dictionary.whole)
        self._latin = known_words(segmenter.model.vocabulary.by_lower_case, listed)
        # Any repair would beat what a model takes for impossible.
        self._distrust = -math.inf
        if segmenter.model.allows_unseen:
            self._distrust = _PER_SMALLNESS * smallness(segmenter.model)

    def reader(self, typing: Typing) -> Reader:
        """What makes the syllable graphs."""
        return Reader(
            spellings_of(self._syllables, typing), self._labels, self._latin, self._distrust
        )

    def propose(
        self, text: str, graph: SyllableGraph, memories: Memories, most: int, margin: float
    ) -> Candidates:
        """With at most so many words between any two positions, from each lexicon."""
        kept, promise = self._kept(graph.kept)
        spans, promises, parts = [kept], [promise], list[_Part]()
        has_tones = bool((graph.edges.tone % tones.ERHUA).any())
        if has_tones:  # The search does not know which words fit them.
            most, margin = 4 * most, math.inf
        for index, in_full in self._indexes:
            found = search.propose(index, graph.edges, memories, most, margin)
            for span in np.flatnonzero(found.tones).tolist():
                entry, lexicon = found.entries.item(span), index.lexicon
                typed = found.tones.item(span)
                found.spans.prior[span] += tones.cost(
                    lexicon.text(entry), lexicon.syllables(entry), typed
                )
            if not self._segmenter.model.allows_unseen:
                # All that was never seen is equally impossible, yet a known word should be first.
                found.spans.prior[found.spans.label == UNKNOWN] += math.log(
                    self._segmenter.scorer.floor
                )
            found.spans.prior[self._ordinals(text, graph, found.spans)] += _ORDINAL
            parts.append(_Part(sum(map(len, promises)), index.lexicon, found.entries, in_full))
            spans.append(found.spans)
            promises.append(found.promise)
        return Candidates(text, graph, Spans.joined(spans), np.concatenate(promises), parts)

    def _ordinals(self, text: str, graph: SyllableGraph, spans: Spans) -> Ints:
        """The spans of 第 before a number."""
        numbers = [one.first for one in graph.kept if text[one.start : one.end][:1].isdigit()]
        if not numbers or not (prefix := self._segmenter.model.vocabulary.id_of("第")):
            return np.empty(0, np.int64)
        return np.flatnonzero((spans.label == prefix) & np.isin(spans.end, numbers))

    def _kept(self, kept: list[Kept]) -> tuple[Spans, Float64s]:
        """To the model a Latin word is unknown, so its own probability replaces that of <unk>."""
        model = self._segmenter.model
        unknown = math.log(model.table.probability[1 + UNKNOWN]) if model.allows_unseen else 0.0
        rows = [(one.first, one.last, one.label, one.cost and one.cost - unknown) for one in kept]
        return Spans.of(rows), np.array([unknown * bool(one.cost) for one in kept])

    def _labels(self, text: str) -> list[int]:
        """The words of text that is no pinyin, which are the context of the words after them."""
        model, tokenizer = self._segmenter.model, self._segmenter.tokenizer
        cut = self._segmenter.cut(text) if tokenizer.folds else tokenizer.cut(text)
        number = model.vocabulary.id_of(_ANY_NUMBER)
        labels, ids = [], model.vocabulary.ids(cut.spans).tolist()
        for word, written, ends_sentence in zip(ids, cut.words(), cut.opens[1:], strict=True):
            labels.append(number if word == UNKNOWN and written[0].isdigit() else word)
            if ends_sentence and model.has_markers:
                labels += [END, START]
        return labels or [START]
