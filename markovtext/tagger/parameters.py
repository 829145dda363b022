"""All that decoding needs, and how that goes into a model file."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict
from typing import Any, NamedTuple, get_type_hints

import numpy as np

from markovtext.runtime.store import Stored
from markovtext.tagger.estimation.packing import Emissions, Entries, Transitions, by_entry
from markovtext.tagger.lexicon import Lexicon
from markovtext.tagger.tuning import Tuning
from markovtext.tagger.unknown.names import NO_NAMES, Names
from markovtext.tagger.unknown.oov import OovModel
from markovtext.tagger.unknown.spelling import SpellingModel
from markovtext.text.hashing import Trie


class Parameters(NamedTuple):
    """The tagger's HMM in flat arrays."""

    lexicon: Lexicon
    entries: Entries
    transitions: Transitions
    emissions: Emissions
    guesser: OovModel
    spelling: SpellingModel
    names: Names
    figures: Trie  # the words with digits, as they were written: which of them count as known


def named_arrays(part: Any, prefix: str = "") -> Iterator[tuple[str, Any]]:
    """The arrays of nested named tuples, with names such as `lexicon.trie.keys`."""
    for name, value in part._asdict().items():
        if isinstance(value, tuple):
            yield from named_arrays(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value


def from_arrays(arrays: Mapping[str, Any], kind: Any = Parameters, prefix: str = "") -> Any:
    """The inverse of `named_arrays`."""
    return kind._make(
        arrays[prefix + name]
        if prefix + name in arrays
        else from_arrays(arrays, part, f"{prefix}{name}.")
        for name, part in get_type_hints(kind).items()
    )


def migrated(stored: Stored) -> Stored:
    """A tagger of format 1 as one of today's, with the same tags but for ties. It has no counts."""
    if stored.format > 1:
        return stored
    arrays = dict(stored.arrays)
    keys, values = arrays.pop("emissions.keys"), arrays.pop("emissions.values")
    entry, before = np.divmod(keys[keys > 0] - 1, len(arrays["transitions.after_tag"]))
    score, row = values[keys > 0].T
    pairs = by_entry(entry, before, score, row, arrays["entries.score"])
    arrays |= {
        f"emissions.{name}": one for name, one in zip(Emissions._fields, pairs, strict=False)
    }
    words = len(arrays["lexicon.prior"])
    arrays |= dict(named_arrays(NO_NAMES, "names.")) | {
        "lexicon.stand_ins": np.append(arrays.pop("lexicon.emoji"), -1),
        "guesser.coined": arrays["guesser.symbols"],
        "lexicon.company": np.zeros(words, np.int64),
        "lexicon.undisputed": np.zeros(words, np.bool_),
        "lexicon.side_by_side": np.zeros(1, np.int64),
    }
    never = -1e9
    tuning = Tuning(
        trusted_listed=never,
        trusted_guessed=never,
        mixed_cost=0.0,
        straddling_cost=0.0,
        coined_share=0.0,
        beam=-never,
        new_cost=4.0,
        jieba_bonus=0.5,
        word_margin=10.0,
        new_word_margin=6.0,
        tag_margin=9.0,
        guess_floor=0.02,
        hopeless=42.0,
        sharpness=0.8,
    )
    return Stored("tagger", stored.meta | {"tuning": asdict(tuning), "by_character": False}, arrays)
