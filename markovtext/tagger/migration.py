"""Taggers that were saved in earlier formats, as today's (docs/format.md)."""

from typing import Any

import numpy as np

from markovtext.runtime.arrays import offsets
from markovtext.runtime.store import Stored
from markovtext.tagger.estimation.packing import bigram_table, entry_table
from markovtext.tagger.hmm import Emissions, Hmm, Transitions
from markovtext.tagger.parameters import named_arrays
from markovtext.tagger.tuning import NEVER, Tuning
from markovtext.tagger.unknown.names import NO_NAMES

_RENAMED = {"guesser": "oov", "company": "distributional", "figures": "numerals"}
# Format 1 saved no constants, and had none of the rules that NEVER and 0 switch off.
_TUNING_1 = {
    "trusted_listed": NEVER,
    "trusted_guessed": NEVER,
    "coined_share": 0.0,
    "beam": -NEVER,
    "new_cost": 4.0,
    "jieba_bonus": 0.5,
    "word_margin": 10.0,
    "new_word_margin": 6.0,
    "tag_margin": 9.0,
    "guess_floor": 0.02,
    "hopeless": 42.0,
    "sharpness": 0.8,
}


def migrated(stored: Stored) -> Stored:
    """The tagger in the newest format."""
    for migrate in (_from_format_1, _from_format_2)[stored.format - 1 :]:
        stored = migrate(stored)
    return stored


def _from_format_1(stored: Stored) -> Stored:
    """Its bigrams were in one hash table, with whole scores. It has no counts."""
    arrays = dict(stored.arrays)
    keys, values = arrays.pop("emissions.keys"), arrays.pop("emissions.values")
    order = np.argsort(keys)[np.count_nonzero(keys == 0) :]
    entry, before = np.divmod(keys[order] - 1, len(arrays["transitions.after_tag"]))
    (score, row), usual = values[order].T, arrays["entries.score"]
    words = len(arrays["lexicon.prior"])
    arrays |= dict(named_arrays(NO_NAMES, "names.")) | {
        "emissions.first": offsets(np.bincount(entry, minlength=len(usual))),
        "emissions.before": before,
        "emissions.score": score - usual[entry],
        "emissions.row": row,
        "lexicon.stand_ins": np.append(arrays.pop("lexicon.emoji"), -1),
        "guesser.coined": arrays["guesser.symbols"],
        "lexicon.company": np.zeros(words, np.int64),
        "lexicon.undisputed": np.zeros(words, np.bool_),
    }
    return Stored("tagger", stored.meta | {"tuning": _TUNING_1, "by_character": False}, arrays, 2)


def _from_format_2(stored: Stored) -> Stored:
    """Its bigrams were in sorted lists, and unknown words had no entries. Its transitions include
    the emissions' back-off weights, so with weights of 1 every path has the score that it had."""
    arrays = {
        ".".join(_RENAMED.get(part, part) for part in name.split(".")): array
        for name, array in stored.arrays.items()
        if name != "lexicon.side_by_side"
    }

    def taken(part: str, names: str) -> list[Any]:
        return [arrays.pop(f"{part}.{name}") for name in names.split()]

    tags = len(stored.meta["tags"])
    entries = entry_table(tags, *taken("entries", "first shape tag state score doubt"))
    transitions = Transitions(*taken("transitions", "rows after_tag"))
    first, *columns, by_shape, prior = taken(
        "emissions", "first before score row by_shape tag_prior"
    )
    entry = np.repeat(np.arange(len(first) - 1), np.diff(first))
    bigrams = bigram_table(tags, len(first) - 1, entry, *columns)
    backoff = np.zeros(transitions.row_for_tag.shape, np.float32)
    hmm = Hmm(entries, transitions, Emissions(*bigrams, backoff, by_shape, prior))
    meta = stored.meta | {"tuning": Tuning.of(stored.meta["tuning"])._asdict()}
    return Stored("tagger", meta, arrays | dict(named_arrays(hmm, "hmm.")), 3)
