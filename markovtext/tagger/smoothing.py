"""Transition and emission probabilities, with Witten-Bell back-off throughout:

    P(x | context) = (c(context, x) + κ · types · prior(x)) / (c(context) + κ · types)

Here `types` is the number of different x seen in the context, and the prior is the estimate from
a vaguer context.
"""

from typing import NamedTuple

import numpy as np

from markovtext.arrays import Floats, Ints, group, table
from markovtext.tagger.features import SHAPES
from markovtext.tagger.parameters import Emissions, Entries, Transitions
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


def estimate(
    steps: Steps, entries: Entries, entry_shape: Ints, tag_prior: Floats, order: int
) -> tuple[Transitions, Emissions]:
    """Order 1 conditions a tag on the tag before, and a word on its tag alone."""
    state_tag, size, tags = steps.state_tag, len(steps.state_tag), steps.tags
    contexts, rows = _transitions(steps, order)
    words = _WordScores(
        np.empty(0, np.int64),
        np.empty(0),
        np.zeros((tags + 1, tags, SHAPES)),
        np.zeros((size, tags)),
    )
    if order == 2:
        words = _emissions(steps, entries.tag.astype(np.int64), entry_shape, np.exp(entries.score))
    rows[:, :-1] += words.backoff.astype(np.float32)[np.append(np.arange(size), contexts % size)]

    by_context = np.argsort(contexts)
    ordered = np.append(contexts[by_context], size * size)

    def row_of(older: Ints, newer: Ints) -> Ints:
        """The row of the most telling context that has one."""
        row = newer
        for context in (state_tag[older] * size + newer, older * size + newer):
            at = ordered.searchsorted(context)
            row = np.where(ordered[at] == context, size + np.append(by_context, 0)[at], row)
        return row

    after_tag = row_of(np.arange(size)[:, None], np.arange(tags)).astype(np.int32)
    entry, before = np.divmod(words.keys, size)
    values = np.stack([words.scores, row_of(before, entries.state[entry])], axis=1)
    keys, values = table_of(words.keys + 1, values.astype(np.float32))
    shapes, prior = words.by_shape.astype(np.float32), np.log(tag_prior).astype(np.float32)
    return Transitions(rows, after_tag), Emissions(keys, values, shapes, prior)


class _Level(NamedTuple):
    """P(next tag | two states), for the contexts of one kind."""

    contexts: Ints  # older · S + newer, sorted
    estimates: Floats


def _transitions(steps: Steps, order: int) -> tuple[Ints, Floats]:
    """The contexts of two states, and log P(next tag) after each lone state and then after those.

    Contexts back off from (state, state) through (tag, state) and (state, tag) to (tag, tag).
    """
    state_tag, size, width = steps.state_tag, len(steps.state_tag), steps.tags + 1
    overall = (np.bincount(steps.tag, minlength=width) + 0.5) / (len(steps.tag) + 0.5 * width)
    by_tag = _mixed(tag_pairs(steps), overall, 1.0)
    by_state = _mixed(table(steps.last, steps.tag, size, width), by_tag[state_tag], _STATE)
    by_state[:width] = by_tag
    levels = [_Level(np.empty(0, np.int64), by_state)]

    def at(level: _Level, older: Ints, newer: Ints) -> Floats:
        found: Floats = level.estimates[level.contexts.searchsorted(older * size + newer)]
        return found

    def counted(older: Ints, newer: Ints) -> tuple[Ints, Ints, Ints]:
        contexts, which, uses = group(older * size + newer)
        kept = uses >= max(2, len(steps.tag) * width // _CELLS)
        rows_of = (np.cumsum(kept) * kept)[which]
        counts = table(rows_of, steps.tag, int(kept.sum()) + 1, width)[1:]
        return *np.divmod(contexts[kept], size), counts

    def level(older: Ints, newer: Ints, estimates: Floats, used: Ints | slice) -> _Level:
        """Only some of a level's contexts get a row; the others are there to be backed off to."""
        whole = _Level(older * size + newer, estimates)
        levels.append(_Level(whole.contexts[used], estimates[used]))
        return whole

    if order == 2:
        older_tag, newer_tag = state_tag[steps.second_last], state_tag[steps.last]
        a, b, counts = counted(older_tag, newer_tag)
        two_tags = level(a, b, _mixed(counts, by_tag[b], _TAGS), slice(None))
        # Two vaguer contexts each shift the estimate that they share; the prior has both shifts.
        a, b, counts = counted(older_tag, steps.last)
        prior = _both(at(two_tags, a, state_tag[b]), by_state[b], by_tag[state_tag[b]])
        estimates = np.where(b[:, None] < width, prior, _mixed(counts, prior, _TAG_STATE))
        tag_state = level(a, b, estimates, b >= width)
        a, b, counts = counted(steps.second_last, newer_tag)
        state_tags = level(
            a, b, _mixed(counts, at(two_tags, state_tag[a], b), _STATE_TAG), a >= width
        )
        a, b, counts = counted(steps.second_last, steps.last)
        shared = at(two_tags, state_tag[a], state_tag[b])
        prior = _both(at(tag_state, state_tag[a], b), at(state_tags, a, state_tag[b]), shared)
        level(a, b, _mixed(counts, prior, _STATES), (a >= width) & (b >= width))

    contexts, rows = zip(*levels, strict=True)
    return np.concatenate(contexts), np.log(np.concatenate(rows, dtype=np.float32))


class _WordScores(NamedTuple):
    """Logarithms. P(word | tag, state) is a score, or else by_shape · P(word | tag), × backoff."""

    keys: Ints  # entry · S + previous state
    scores: Floats
    by_shape: Floats  # (T + 1, T, shapes)
    backoff: Floats  # (S, T)


def _emissions(steps: Steps, entry_tag: Ints, entry_shape: Ints, given_tag: Floats) -> _WordScores:
    """P(word | tag, state) backs off to the state's tag, and then to P(word | tag), corrected for
    the shapes that words have there."""
    state_tag, size, tags = steps.state_tag, len(steps.state_tag), steps.tags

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
    parts = (np.append(scores1, scores2), by_shape, backoff1[state_tag] * backoff2)
    return _WordScores(np.append(keys1, entry2 * size + state2), *map(np.log, parts))


def _mixed(counts: Ints, prior: Floats, kappa: float) -> Floats:
    spare = kappa * np.count_nonzero(counts, axis=1, keepdims=True).clip(min=1)
    mixed: Floats = (counts + spare * prior) / (counts.sum(axis=1, keepdims=True) + spare)
    return mixed


def _both(one: Floats, other: Floats, shared: Floats) -> Floats:
    product = one * (other / shared) ** _SHIFT
    both: Floats = product / product.sum(axis=1, keepdims=True)
    return both
