"""From the distributions to the tables of `tagger.hmm`: logarithms, in flat arrays."""

from collections.abc import Callable

import numpy as np

from markovtext.runtime.arrays import Float32s, Floats, Int8s, Int32s, Ints, log32, offsets
from markovtext.runtime.kernels import kernel
from markovtext.tagger import hmm
from markovtext.tagger.estimation.distributions import Emissions, Entries, Transitions
from markovtext.tagger.hmm import slot_of_bigram
from markovtext.text.hashing import hash_table, slots_of

RowOf = Callable[[Ints, Ints], Ints]


def pack(
    entries: Entries, state_tag: Ints, transitions: Transitions, emissions: Emissions, shapes: Int8s
) -> hmm.Hmm:
    """`state_tag` is the tag of each state, and `shapes` the shape of each word."""
    states, tags = len(state_tag), len(emissions.new_word_tags)
    row_of = _row_finder(transitions, state_tag)
    row_for_tag = row_of(np.arange(states)[:, None], np.arange(tags)).astype(np.int32)
    first = offsets(np.bincount(entries.word))
    likeliest = np.maximum.reduceat(entries.tag_given_word, first[:-1])[entries.word]
    score, doubt = log32(emissions.word_given_tag), log32(likeliest / entries.tag_given_word)
    return hmm.Hmm(
        entry_table(tags, first, shapes, entries.tag, entries.state, score, doubt),
        hmm.Transitions(np.log(transitions.rows), row_for_tag),
        _emissions(entries, state_tag, emissions, row_of),
    )


def entry_table(
    tags: int, first: Ints, shape: Int8s, tag: Ints, state: Ints, score: Float32s, doubt: Float32s
) -> hmm.Entries:
    """The known words' entries, after those of unknown words and of the edge."""
    return hmm.Entries(
        (first + tags + 1).astype(np.int32),
        shape,
        np.concatenate([np.arange(tags + 1), tag], dtype=np.int16),
        np.concatenate([np.arange(tags + 1), state], dtype=np.int32),
        np.pad(score, (tags + 1, 0)),
        np.pad(doubt, (tags + 1, 0)),
    )


def bigram_table(
    tags: int, known: int, entry: Ints, before: Ints, score: Floats, row: Ints
) -> tuple[Int32s, Int32s, Float32s, Int32s]:
    """The first fields of `hmm.Emissions`. `entry` counts only the entries of `known` words."""
    entry = entry.astype(np.int64) + tags + 1
    first = offsets(2 * np.bincount(entry, minlength=tags + 1 + known) + 1).astype(np.int32)
    befores, slots = np.full(first[-1], hmm.VACANT, np.int32), np.empty(len(entry), np.int64)
    _insert(entry, before.astype(np.int64), first, befores, slots)
    scores, rows = np.zeros(len(befores), np.float32), np.zeros(len(befores), np.int32)
    scores[slots], rows[slots] = score, row
    return first, befores, scores, rows


@kernel(cost=1.5)
def _insert(entry: Ints, before: Ints, first: Int32s, befores: Int32s, slots: Ints) -> None:
    for i in range(len(entry)):
        slots[i] = slot_of_bigram(first, befores, before[i], entry[i])
        befores[slots[i]] = before[i]


def _emissions(
    entries: Entries, state_tag: Ints, emissions: Emissions, row_of: RowOf
) -> hmm.Emissions:
    """Each bigram's whole probability: its own part, and the back-off to the vaguer estimate."""
    usual, by_shape, tag_level, state_level, new_word_tags = emissions
    by_shape = by_shape * tag_level.backoff[: len(by_shape), :, None]
    entry, before, own, _ = tag_level
    after_tag = own + by_shape[before, entries.tag[entry], entries.shape[entry]] * usual[entry]
    keys = entry * len(state_tag) + before
    entry, before, own, backoff = state_level
    vaguer = keys.searchsorted(entry * len(state_tag) + state_tag[before])
    after_state = own + backoff[before, entries.tag[entry]] * after_tag[vaguer]
    entry, before = np.append(tag_level.entry, entry), np.append(tag_level.before, before)
    score = np.log(np.append(after_tag, after_state) / usual[entry])
    row = row_of(before, entries.state[entry])
    bigrams = bigram_table(len(new_word_tags), len(usual), entry, before, score, row)
    return hmm.Emissions(*bigrams, log32(backoff), log32(by_shape), log32(new_word_tags))


def _row_finder(transitions: Transitions, state_tag: Ints) -> RowOf:
    """What gives two states the row of the longest context that has one."""
    states = len(state_tag)
    keys, rows = hash_table(transitions.contexts + 1, np.arange(states, len(transitions.rows)))

    def row_of(older: Ints, newer: Ints) -> Ints:
        row = newer
        for context in (state_tag[older] * states + newer, older * states + newer):
            own = rows[slots_of(keys, context.ravel() + 1)].reshape(context.shape)
            row = np.where(own > 0, own, row)
        return row

    return row_of
