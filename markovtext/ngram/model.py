"""What an n-gram model consists of, and how that goes into a model file."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import Any, Self

import numpy as np

from markovtext.errors import ModelError
from markovtext.ngram import table
from markovtext.ngram.counts import Counts, Tree
from markovtext.ngram.methods import METHODS, Method
from markovtext.ngram.table import Table
from markovtext.ngram.vocabulary import END, FIRST_WORD, START, UNKNOWN, Vocabulary
from markovtext.runtime.arrays import Float64s, Int32s, Int64s, Ints, Uint32s, frozen, lengths
from markovtext.runtime.store import Stored
from markovtext.text import characters
from markovtext.text.hashing import Trie

_FORMAT = 2  # Later formats differ only for taggers, so earlier releases can open these files.
_TABLE = Table._fields[:-1]  # These are in the file.
_MANY_LISTED, _LISTED_SHARE = 10_000, 0.1
_DISCOUNT = 0.5  # off each count in `associations`


@dataclass(frozen=True)
class Settings:
    """How a model is trained."""

    order: int
    smoothing: str
    min_count: int
    tokenizer: str
    user_dict: list[str]
    never_whole: list[str] = field(default_factory=list)  # the dictionary's deleted words
    add: float = 1.0  # the k of add-k
    word_spaces: str = ""  # white space that is part of an imported model's words
    lambdas: list[float] = field(default_factory=list)  # from the unigram's up, if set by hand


@dataclass
class BackoffModel:
    """The read-only parts of a model, which the searches share."""

    settings: Settings
    vocabulary: Vocabulary
    table: Table
    frequency: Uint32s  # the raw count of each node; 0 in a model with no counts
    levels: list[int]  # the n-grams of order n are the nodes levels[n]:levels[n + 1]
    script: str  # "simplified", "traditional" or "other"
    pronunciations: dict[str, Any] = field(
        default_factory=dict
    )  # arrays of pinyin, if it has its own

    @classmethod
    def of(cls, settings: Settings, counts: Counts, table: Table) -> Self:
        """Put together what counting and smoothing made."""
        words = counts.words.tolist()
        kinds = characters.normalise("".join(words), fold=False).kinds
        times = counts.tree.times[1 + FIRST_WORD : counts.levels[2]].clip(min=1)
        script = characters.script_of(kinds, np.repeat(times, lengths(words)))
        vocabulary = Vocabulary.of(words, _widens(settings, script))
        (frequency,) = frozen([counts.tree.times])
        return cls(settings, vocabulary, table, frequency, counts.levels, script)

    @classmethod
    def from_stored(cls, stored: Stored) -> Self:
        """The inverse of `stored`. Format 1 lacks only settings that have defaults."""
        meta, arrays = stored.meta, stored.arrays
        settings = Settings(**meta["settings"], lambdas=meta.get("lambdas", []))
        vocabulary = Vocabulary(
            str(arrays["words"].data, "utf-8"),
            Trie(arrays["trie_keys"], arrays["trie_numbers"]),
            arrays["grades"],
            _widens(settings, meta["script"]),
        )
        commonest = table.commonest(arrays["first"], arrays["probability"])
        parts = frozen(Table._make([*(arrays[name] for name in _TABLE), commonest]))
        pronunciations = {
            name[7:]: one for name, one in arrays.items() if name.startswith("pinyin.")
        }
        levels, script = meta["levels"], meta["script"]
        return cls(settings, vocabulary, parts, arrays["count"], levels, script, pronunciations)

    def stored(self) -> Stored:
        """The contents of the model's file."""
        settings = asdict(self.settings)
        meta = {"settings": settings, "levels": self.levels, "script": self.script}
        if lambdas := settings.pop("lambdas"):  # An earlier release takes no other setting.
            meta["lambdas"] = lambdas
        arrays: dict[str, Any] = dict(zip(_TABLE, self.table, strict=False)) | {
            "count": self.frequency,
            "words": np.frombuffer(self.vocabulary.lines.encode(), np.uint8),
            "trie_keys": self.vocabulary.trie.keys,
            "trie_numbers": self.vocabulary.trie.numbers,
            "grades": self.vocabulary.classes,
        }
        arrays |= {f"pinyin.{name}": one for name, one in self.pronunciations.items()}
        return Stored("ngram", meta, arrays, _FORMAT)

    @cached_property
    def method(self) -> Method:
        """How the probabilities were made."""
        return METHODS[self.settings.smoothing]

    @property
    def lambdas(self) -> list[float]:
        """The weight of each order in an interpolated model, from the unigram's up. Those that EM
        found show in the back-offs, and leave a little for the words that were never seen."""
        if self.settings.lambdas:
            return self.settings.lambdas
        found, rest = list[float](), 1.0
        for begin, end in reversed(list(pairwise(self.levels[:-1]))):
            back_off = float(self.table.backoff[begin:end].min(initial=1.0))
            found, rest = [rest * (1 - back_off), *found], rest * back_off
        return found

    @cached_property
    def allows_unseen(self) -> bool:
        """Whether a word that the corpus lacks has any probability."""
        return bool(self.table.probability[1 + UNKNOWN] > 0)

    @cached_property
    def has_markers(self) -> bool:
        """Whether the model knows where sentences begin and end."""
        return bool(self.table.probability[1 + END] > 1e-99)

    @cached_property
    def opening(self) -> int:
        """The state in which a sentence begins: after <s> or, for want of that, a full stop."""
        word = START if self.has_markers else self.vocabulary.id_of("。")
        return 1 + word if word and self.settings.order > 1 else 0

    def need_counts(self, purpose: str) -> None:
        """Refuse a model that has no counts."""
        if not self.method.has_counts:
            raise ModelError(
                f"this model was {self.settings.smoothing}, so it has no counts {purpose}"
            )

    def counts(self) -> Counts:
        """The raw counts, from which the model can grow."""
        tree = Tree(self.table.word, self.table.first, self.frequency)
        return Counts(self.vocabulary.lexicon.words, tree, self.levels)

    def nodes(self, order: int) -> Int32s:
        """The nodes of the n-grams of one order."""
        return np.arange(*self.levels[order : order + 2], dtype=np.int32)

    def rows(self, nodes: Ints, order: int) -> Int32s:
        """(nodes, order) the words of n-grams of one order."""

        def backwards(nodes: Ints) -> Iterator[Int32s]:
            for _ in range(order):
                yield self.table.word[nodes]
                nodes = table.parents(self.table.first, nodes)

        return np.stack(list(backwards(nodes))[::-1], axis=1)

    @cached_property
    def associations(self) -> Table:
        """What follows a word in all its uses: a bigram table of the raw counts, by absolute
        discounting. The lower orders of a smoothed model estimate something else."""
        if not self.method.has_counts:
            return self._with_listed_words_rarer()
        if self.settings.order < 3 or self.method.is_classroom:
            return self.table
        words, pairs = self.levels[2:4]
        first, dtype = self.table.first[: words + 1], self.table.probability.dtype
        uses = self.frequency[:words].astype(dtype).clip(min=_DISCOUNT)
        alone = uses * (np.arange(words) != 1 + START)
        alone /= alone[1:].sum()
        context = np.repeat(np.arange(1, words, dtype=np.int32), np.diff(first[1:]))
        own = (self.frequency[words:pairs].astype(dtype) - _DISCOUNT) / uses[context]
        backoff = (1 - np.bincount(context, own, words)).astype(dtype)
        after = own + backoff[context] * alone[1 + self.table.word[words:pairs]]
        suffix, probability = self.table.suffix[:words], np.append(alone, after)
        return table.with_peaks(self.table.word[:pairs], first, suffix, backoff, probability)

    def _with_listed_words_rarer(self) -> Table:
        """A pruned model may list many words that it has never seen beside another, and smoothing
        gives those more than their due, as completions of the word that was typed."""
        words = self.levels[2]
        silent = np.diff(self.table.first[: words + 1]) == 0
        if self.settings.order == 1 or silent.sum() < max(words / 3, _MANY_LISTED):
            return self.table
        word, first, suffix, backoff, probability, *_ = self.table
        backoff, probability = backoff.copy(), probability.copy()
        alone = probability[:words]
        whole = alone.sum()
        alone[silent] *= _LISTED_SHARE
        alone *= (gain := whole / alone.sum())
        backoff[:words] /= gain
        return table.with_peaks(word, first, suffix, backoff, probability)

    def predecessors(self, word: int) -> tuple[Int32s, Uint32s, Float64s]:
        """The words seen before a word: their ids, each pair's count, and P(previous | word)."""
        pairs = self._pairs_by_second_word
        begin, end = pairs.searchsorted([word << 32, word + 1 << 32]).tolist()
        ids = (pairs[begin:end] & 0xFFFFFFFF).astype(np.int32)
        nodes = table.children(self.table, ids + 1, word)
        counts = self.frequency[nodes]
        if self.method.has_counts:
            return ids, counts, counts / max(int(self.frequency[1 + word]), 1)
        alone = self.table.probability[1 + np.where(ids == START, END, ids)].astype(np.float64)
        joint = alone * self.table.probability[nodes]  # with no counts, Bayes' rule must do
        return ids, counts, joint / (joint.sum() or 1)

    @cached_property
    def _pairs_by_second_word(self) -> Int64s:
        if self.settings.order == 1:
            return np.empty(0, np.int64)
        words, pairs = self.levels[2:4]
        keys = self.table.word[words:pairs].astype(np.int64) << 32
        keys |= np.repeat(np.arange(words - 1), np.diff(self.table.first[1 : words + 1]))
        keys.sort()
        return keys


def _widens(settings: Settings, script: str) -> bool:
    return settings.tokenizer != "space" and script != "other"
