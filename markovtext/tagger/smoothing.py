"""Transition and emission probabilities, with Witten-Bell back-off throughout:

    P(x | context) = (c(context, x) + κ · types · prior(x)) / (c(context) + κ · types)

Here `types` is the number of different x seen in the context, and the prior is the estimate from
a vaguer context.
"""

from typing import NamedTuple

import numpy as np

from markovtext.arrays import Floats, Ints, group, table
from markovtext.tagger.features import SHAPES
from markovtext.tagger.parameters import Emissions, Transitions
from markovtext.text.hashing import table_of

# Chosen on held-out Chinese and English. First, κ for each kind of context:
_STATE = 6.0
_TAGS = 50.0
_TAG_STATE = 30.0
_STATE_TAG = 24.0
_STATES = 12.0
_WORD_AFTER_TAG = 4.5
_WORD_AFTER_STATE = 5.0
_SHAPE = 15.0  # uses' worth of trust in a tag's usual shapes
_DISCOUNT = 0.5  # off each count of a word in a context, since single sightings mislead
_SHIFT = 0.8  # two contexts overlap in what they tell, so the second is not believed in full
_CELLS = 100_000_000  # in a corpus whose words × tags exceed this, rarer contexts get no row


class Steps(NamedTuple):
    """One step for each word of the corpus and each sentence end."""

    second_last: Ints  # the two states before it
    last: Ints
    tag: Ints  # T at a sentence end
    entry: Ints  # (words,)
    state_tag: Ints  # (S,)
    tags: int  # T

    @property
    def before_words(self) -> Ints:
        """The state before each word."""
        return self.last[self.tag < self.tags]


def steps_of(state: Ints, entry: Ints, opens: Ints, state_tag: Ints, tags: int) -> Steps:
    """From each word's state and entry, and whether it opens a sentence."""
    chain = np.append(np.insert(state, np.flatnonzero(opens), tags), tags)
    last = chain[:-1]
    second_last = np.where(last == tags, tags, np.roll(last, 1))
    return Steps(second_last, last, state_tag[chain[1:]], entry, state_tag, tags)


def tag_pairs(steps: Steps) -> Ints:
    """(T + 1, T + 1) how often each tag follows each other."""
    return table(steps.state_tag[steps.last], steps.tag, steps.tags + 1, steps.tags + 1)


def transitions(steps: Steps, emission_backoff: Floats, order: int) -> Transitions:
    """Contexts back off from (state, state) to (tag, state) to the last state and to its tag."""
    state_tag, size, width = steps.state_tag, len(steps.state_tag), steps.tags + 1
    overall = (np.bincount(steps.tag, minlength=width) + 0.5) / (len(steps.tag) + 0.5 * width)
    by_tag = _mixed(tag_pairs(steps), overall, 1.0)
    by_state = _mixed(table(steps.last, steps.tag, size, width), by_tag[state_tag], _STATE)
    by_state[:width] = by_tag
    rows, keys, last_states = [by_state], [np.empty(0, np.int64)], [np.arange(size)]

    class Level(NamedTuple):
        contexts: Ints  # sorted
        estimates: Floats

        def at(self, older: Ints, newer: Ints) -> Floats:
            return self.estimates.take(self.contexts.searchsorted(older * size + newer), axis=0)

    def counted(older: Ints, newer: Ints) -> tuple[Ints, Ints, Ints]:
        contexts, which, uses = group(older * size + newer)
        kept = uses >= max(2, len(steps.tag) * width // _CELLS)
        rows_of = (np.cumsum(kept) * kept)[which]
        counts = table(rows_of, steps.tag, int(kept.sum()) + 1, width)[1:]
        return *np.divmod(contexts[kept], size), counts

    def level(older: Ints, newer: Ints, estimates: Floats, kept: Ints | slice) -> Level:
        contexts = older * size + newer
        rows.append(estimates[kept])
        keys.append(contexts[kept] + 1)
        last_states.append(newer[kept])
        return Level(contexts, estimates)

    if order == 2:
        older_tag, newer_tag = state_tag[steps.second_last], state_tag[steps.last]
        a, b, counts = counted(older_tag, newer_tag)
        two_tags = level(a, b, _mixed(counts, by_tag[b], _TAGS), slice(None))
        # Two vaguer contexts each shift the estimate that they share; the prior has both shifts.
        a, b, counts = counted(older_tag, steps.last)
        prior = _both(two_tags.at(a, state_tag[b]), by_state[b], by_tag[state_tag[b]])
        estimates = np.where(b[:, None] < width, prior, _mixed(counts, prior, _TAG_STATE))
        tag_state = level(a, b, estimates, b >= width)
        a, b, counts = counted(steps.second_last, newer_tag)
        state_tags = level(
            a, b, _mixed(counts, two_tags.at(state_tag[a], b), _STATE_TAG), a >= width
        )
        a, b, counts = counted(steps.second_last, steps.last)
        shared = two_tags.at(state_tag[a], state_tag[b])
        prior = _both(tag_state.at(state_tag[a], b), state_tags.at(a, state_tag[b]), shared)
        level(a, b, _mixed(counts, prior, _STATES), (a >= width) & (b >= width))

    scores = np.log(np.concatenate(rows, dtype=np.float32))
    scores[:, :-1] += emission_backoff[np.concatenate(last_states)]
    numbers = np.arange(size, len(scores), dtype=np.int32)
    return Transitions(state_tag.astype(np.int16), *table_of(np.concatenate(keys), numbers), scores)


def emissions(
    steps: Steps,
    entry_tag: Ints,
    entry_shape: Ints,
    given_tag: Floats,
    tag_prior: Floats,
    order: int,
) -> tuple[Emissions, Floats]:
    """P(word | tag, state) backs off to the state's tag, and then to P(word | tag), corrected for
    the shapes of words there. Also returns the log back-off weights, (S, T)."""
    state_tag, size, tags = steps.state_tag, len(steps.state_tag), steps.tags
    log_prior = np.log(tag_prior).astype(np.float32)
    if order == 1:
        nothing = table_of(np.empty(0, np.int64), np.empty(0, np.float32))
        flat = np.zeros((tags + 1, tags, SHAPES), np.float32)
        return Emissions(*nothing, flat, log_prior), np.zeros((size, tags), np.float32)

    def counted(entry: Ints, state: Ints, kappa: float) -> tuple[Ints, Ints, Floats, Floats]:
        """The distinct pairs, the part of each that is its own, and the back-off weights."""
        keys, _, uses = group(entry * size + state)
        entry, state = np.divmod(keys, size)
        cell = state * tags + entry_tag[entry]
        spare = kappa * np.bincount(cell, minlength=size * tags) + 1e-9
        total = np.bincount(cell, uses - _DISCOUNT, size * tags) + spare
        return entry, state, (uses - _DISCOUNT) / spare[cell], (spare / total).reshape(size, tags)

    before = steps.before_words
    entry2, state2, own2, backoff2 = counted(
        steps.entry[before > tags], before[before > tags], _WORD_AFTER_STATE
    )
    entry1, tag1, own1, backoff1 = counted(steps.entry, state_tag[before], _WORD_AFTER_TAG)

    cell = entry_tag * SHAPES + entry_shape
    usual = np.bincount(cell, given_tag, tags * SHAPES).reshape(tags, SHAPES) + 1e-4
    there = table(tag1, cell[entry1], tags + 1, tags * SHAPES).reshape(tags + 1, tags, SHAPES)
    by_shape = (there / usual + _SHAPE) / (there.sum(axis=2, keepdims=True) + _SHAPE)

    scores1 = own1 + given_tag[entry1] * by_shape[tag1, entry_tag[entry1], entry_shape[entry1]]
    keys1 = entry1 * size + tag1
    vaguer = keys1.searchsorted(entry2 * size + state_tag[state2])
    scores2 = own2 / backoff1[state_tag[state2], entry_tag[entry2]] + scores1[vaguer]
    hashed = table_of(
        np.append(keys1, entry2 * size + state2) + 1,
        np.log(np.append(scores1, scores2)).astype(np.float32),
    )
    backoff = np.log(backoff1[state_tag] * backoff2).astype(np.float32)
    return Emissions(*hashed, np.log(by_shape).astype(np.float32), log_prior), backoff


def _mixed(counts: Ints, prior: Floats, kappa: float) -> Floats:
    spare = kappa * np.count_nonzero(counts, axis=1, keepdims=True).clip(min=1)
    mixed: Floats = (counts + spare * prior) / (counts.sum(axis=1, keepdims=True) + spare)
    return mixed


def _both(one: Floats, other: Floats, shared: Floats) -> Floats:
    product = one * (other / shared) ** _SHIFT
    both: Floats = product / product.sum(axis=1, keepdims=True)
    return both
