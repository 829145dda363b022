"""What a trained n-gram model consists of, and how that goes into a model file."""

from dataclasses import asdict, dataclass
from typing import NamedTuple, Self

import numpy as np

from markovtext.arrays import Ints, lengths
from markovtext.ngram.counts import Counts, Tree
from markovtext.ngram.table import Table
from markovtext.ngram.vocabulary import FIRST_WORD, Vocabulary
from markovtext.store import Stored
from markovtext.text import characters
from markovtext.text.hashing import Trie, spans_of

IMPORTED = "imported"  # the smoothing of a model that came from an ARPA file and has no counts


@dataclass(frozen=True)
class Settings:
    """How a model is trained."""

    order: int
    smoothing: str
    min_count: int
    tokenizer: str
    user_dict: list[str]


class Estimate(NamedTuple):
    """The read-only parts of a model, which the searches share."""

    settings: Settings
    vocabulary: Vocabulary
    table: Table
    frequency: Ints  # the raw count of each node
    levels: list[int]
    script: str  # "simplified", "traditional" or "other"

    @classmethod
    def of(cls, settings: Settings, counts: Counts, table: Table) -> Self:
        """Put together what counting and smoothing made."""
        words = counts.words.strings()
        kinds = characters.plain("".join(words), fold=False).kinds
        times = counts.tree.times[1 + FIRST_WORD : counts.levels[2]].clip(min=1)
        script = characters.script_of(kinds, np.repeat(times, lengths(words)))
        vocabulary = Vocabulary.of(words, _widens(settings, script))
        return cls(settings, vocabulary, table, counts.tree.times, counts.levels, script)

    @classmethod
    def from_stored(cls, stored: Stored) -> Self:
        """The inverse of `stored`."""
        meta, arrays = stored.meta, stored.arrays
        settings = Settings(**meta["settings"])
        vocabulary = Vocabulary(
            str(arrays["words"].data, "utf-8").split("\n"),
            Trie(arrays["trie_keys"], arrays["trie_numbers"]),
            arrays["grades"],
            _widens(settings, meta["script"]),
        )
        table = Table(*(arrays[name] for name in Table._fields))
        return cls(settings, vocabulary, table, arrays["count"], meta["levels"], meta["script"])

    def stored(self) -> Stored:
        """The contents of the model's file."""
        meta = {"settings": asdict(self.settings), "levels": self.levels, "script": self.script}
        arrays = self.table._asdict() | {
            "count": self.frequency,
            "words": np.frombuffer("\n".join(self.vocabulary.words).encode(), np.uint8),
            "trie_keys": self.vocabulary.trie.keys,
            "trie_numbers": self.vocabulary.trie.numbers,
            "grades": self.vocabulary.grades,
        }
        return Stored("ngram", meta, arrays)

    def counts(self) -> Counts:
        """The raw counts, from which the model can grow."""
        tree = Tree(self.table.word, self.table.first, self.frequency)
        return Counts(spans_of(self.vocabulary.words[FIRST_WORD:]), tree, self.levels)


def _widens(settings: Settings, script: str) -> bool:
    return settings.tokenizer != "space" and script != "other"
