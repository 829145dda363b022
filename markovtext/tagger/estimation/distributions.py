"""The tagger's probabilities, from its counts. Transitions and emissions each sum to 1.

`tagger.hmm` has the model, and says what its states and entries are.

Estimates back off by Witten-Bell:

    P(x | context) = (c(context, x) + κ · types · prior(x)) / (c(context) + κ · types)

Here `types` is the number of different x seen in the context, and the prior is the estimate from
a vaguer context. For emissions, each count c(context, word) first loses a fixed discount.
"""

from typing import NamedTuple

import numpy as np

from markovtext.runtime.arrays import (
    Bools,
    Float64s,
    Floats,
    Int8s,
    Int64s,
    Ints,
    as_probabilities,
    count_pairs,
    table,
)
from markovtext.tagger.estimation.counts import Counts
from markovtext.tagger.shapes import SHAPES
from markovtext.tagger.tuning import Tuning

_CELLS = 100_000_000  # in a corpus whose words × tags exceed this, rarer contexts get no row


class Entries(NamedTuple):
    """In order of word, and then of tag."""

    word: Int64s
    tag: Int64s
    state: Int64s
    shape: Int8s
    tag_given_word: Float64s  # over all tags; those that are no entry have the small rest


class Steps(NamedTuple):
    """The corpus's triples, in states."""

    older: Int64s
    newer: Int64s
    tag: Int64s  # the next one; T at a sentence end
    entry: Int64s  # the next one, or -1
    times: Ints
    state_tag: Int64s  # (S,)
    tags: int  # T


class Transitions(NamedTuple):
    """P(next tag | context): first a row for each lone state, then one for each of `contexts`."""

    contexts: Int64s  # older · S + newer
    rows: Floats  # (S + contexts, T + 1)


class WordsAfter(NamedTuple):
    """P(word | tag, what is before) = own + backoff[before, tag] · the vaguer estimate."""

    entry: Int64s
    before: Int64s
    own: Float64s
    backoff: Float64s  # (S, T)


class Emissions(NamedTuple):
    """From the vaguest to the most exact."""

    word_given_tag: Float64s  # (entries,)
    by_shape: Float64s  # (T + 1, T, shapes) multiplies that, for the shapes that follow each tag
    after_tag: WordsAfter
    after_state: WordsAfter
    new_word_tags: Float64s  # (T,) about P(tag), which turns a guess into an emission


def entries_of(
    counts: Counts, tag_counts: Floats, guessed: Floats, shapes: Int8s, order: int, tuning: Tuning
) -> tuple[Entries, Steps]:
    """P(tag | word) is its counts, and a little of what its form and its other tags suggest."""
    uses, tags = tag_counts.sum(axis=1, keepdims=True), len(counts.tags)
    new_tags = (guessed + _related_tags(tag_counts)) / 2
    given_word = (tag_counts + tuning.new_tag_weight * new_tags) / (uses + tuning.new_tag_weight)
    tried = (tag_counts > 0) | (given_word > tuning.new_tag_floor)
    word, tag = np.nonzero(tried)
    special = (uses[word, 0] >= tuning.specialised) & (tag_counts[tried] > 0) & (order == 2)
    state = np.where(special, tags + np.cumsum(special), tag)
    state_tag = np.concatenate([np.arange(tags + 1), tag[special]])

    # The corpus's triples of tagged words become steps from two states to a tag and an entry.
    entry_of_pair = (word * tags + tag).searchsorted(
        counts.pairs[:, 0].astype(np.int64) * tags + counts.pairs[:, 1]
    )
    older, newer, following = np.append(state[entry_of_pair], tags)[counts.triples.T]
    entry = np.append(entry_of_pair, -1)[counts.triples[:, 2]]
    steps = Steps(older, newer, state_tag[following], entry, counts.times, state_tag, tags)
    return Entries(word, tag, state, shapes[word], given_word[tried]), steps


def tag_pairs(steps: Steps) -> Ints:
    """(T + 1, T + 1) how often each tag follows each other."""
    return table(
        steps.state_tag[steps.newer], steps.tag, steps.tags + 1, steps.tags + 1, steps.times
    )


def transitions(steps: Steps, order: int, tuning: Tuning) -> Transitions:
    """Order 1 conditions a tag on the tag before. In order 2, contexts back off from (state, state)
    through (tag, state) and (state, tag) to (tag, tag)."""
    state_tag, size, width = steps.state_tag, len(steps.state_tag), steps.tags + 1
    overall = as_probabilities(np.bincount(steps.tag, steps.times, width) + 0.5)
    by_tag = _witten_bell(tag_pairs(steps), overall, 1.0)
    after_states = table(steps.newer, steps.tag, size, width, steps.times)
    by_state = _witten_bell(after_states, by_tag[state_tag], tuning.after_state)
    by_state[:width] = by_tag
    levels = [Transitions(np.empty(0, np.int64), by_state)]

    def at(level: Transitions, older: Ints, newer: Ints) -> Floats:
        return level.rows[level.contexts.searchsorted(older * size + newer)]

    def counted(older: Ints, newer: Ints) -> tuple[Ints, Ints, Floats]:
        """The contexts that were seen twice or more, and the counts of the tags after each."""
        older, newer, _, which = count_pairs(older, newer)
        kept = np.bincount(which, steps.times) >= max(2, int(steps.times.sum()) * width // _CELLS)
        row = np.where(kept, np.cumsum(kept), 0)[which]
        counts = np.zeros((np.count_nonzero(kept) + 1, width), np.float32)
        np.add.at(counts.reshape(-1), row * width + steps.tag, steps.times.astype(np.float32))
        return older[kept], newer[kept], counts[1:]

    def level(older: Ints, newer: Ints, rows: Floats, used: Bools | slice) -> Transitions:
        """Only some of a level's contexts get a row; the others are there to be backed off to."""
        whole = Transitions((older * size + newer).astype(np.int64), rows)
        levels.append(Transitions(whole.contexts[used], rows[used]))
        return whole

    def both(one: Floats, other: Floats, shared: Floats) -> Floats:
        """Two vaguer contexts each shift the estimate that they share; this has both shifts."""
        shifted: Floats = one * (other / shared) ** tuning.shift
        shifted /= shifted.sum(axis=1, keepdims=True)
        return shifted

    if order == 2:
        older_tag, newer_tag = state_tag[steps.older], state_tag[steps.newer]
        # At each level, a and b are the older and the newer half of its contexts.
        a, b, counts = counted(older_tag, newer_tag)
        two_tags = level(a, b, _witten_bell(counts, by_tag[b], tuning.after_tags), slice(None))

        a, b, counts = counted(older_tag, steps.newer)
        prior = both(at(two_tags, a, state_tag[b]), by_state[b], by_tag[state_tag[b]])
        rows = np.where(
            b[:, None] < width, prior, _witten_bell(counts, prior, tuning.after_tag_state)
        )
        tag_state = level(a, b, rows, b >= width)

        a, b, counts = counted(steps.older, newer_tag)
        rows = _witten_bell(counts, at(two_tags, state_tag[a], b), tuning.after_state_tag)
        state_tags = level(a, b, rows, a >= width)

        a, b, counts = counted(steps.older, steps.newer)
        shared = at(two_tags, state_tag[a], state_tag[b])
        prior = both(at(tag_state, state_tag[a], b), at(state_tags, a, state_tag[b]), shared)
        level(a, b, _witten_bell(counts, prior, tuning.after_states), (a >= width) & (b >= width))

    contexts, tables = zip(*levels, strict=True)
    return Transitions(np.concatenate(contexts), np.concatenate(tables, dtype=np.float32))


def emissions(entries: Entries, steps: Steps, order: int, tuning: Tuning) -> Emissions:
    """Order 1 conditions a word on its tag alone."""
    state_tag, size, tags = steps.state_tag, len(steps.state_tag), steps.tags
    is_word = steps.entry >= 0
    entry, before, times = steps.entry[is_word], steps.newer[is_word], steps.times[is_word]

    # What is backed off to should count contexts rather than uses, as in Kneser-Ney. For known
    # words half-way there is best; for the tags of new words, all the way.
    uses = np.bincount(entry, times, len(entries.word))
    weight = entries.tag_given_word * np.bincount(entries.word, uses)[entries.word]
    spread = np.ones(len(uses))
    if order == 2:
        contexts = np.bincount(count_pairs(entry, before).left, minlength=len(uses))
        spread = contexts.clip(min=1) / uses.clip(min=1)
    new_word_tags = as_probabilities(np.bincount(entries.tag, weight * spread, tags) + 1e-9)
    weight *= np.sqrt(spread)
    new_word_tags *= weight.sum() / uses.sum()  # on the same scale as the known words
    word_given_tag = weight / np.bincount(entries.tag, weight)[entries.tag]

    def after(contexts: Ints, seen: Bools, kappa: float) -> WordsAfter:
        seen = seen & (order == 2)
        own_entry, context, _, which = count_pairs(entry[seen], contexts[seen])
        counts = np.bincount(which, times[seen]) - tuning.discount
        cell = context * tags + entries.tag[own_entry]
        spare = kappa * np.bincount(cell, minlength=size * tags) + 1e-9
        total = np.bincount(cell, counts, size * tags) + spare
        return WordsAfter(
            own_entry, context, counts / total[cell], (spare / total).reshape(size, tags)
        )

    after_tag = after(state_tag[before], before >= 0, tuning.word_after_tag)
    after_state = after(before, before > tags, tuning.word_after_state)
    # A shape's factor is its share among the words of a tag that follow some tag, over its usual
    # share among the words of that tag. With few words to go by, it stays near 1.
    cell = entries.tag * SHAPES + entries.shape
    usual = np.bincount(cell, word_given_tag, tags * SHAPES).reshape(tags, SHAPES).clip(min=1e-12)
    there = table(after_tag.before, cell[after_tag.entry], tags + 1, tags * SHAPES).reshape(
        -1, tags, SHAPES
    )
    by_shape = (there / usual + tuning.shape_trust) / (
        there.sum(axis=2, keepdims=True) + tuning.shape_trust
    )
    return Emissions(word_given_tag, by_shape, after_tag, after_state, new_word_tags)


def _witten_bell(counts: Ints | Floats, prior: Floats, kappa: float) -> Floats:
    spare = kappa * np.count_nonzero(counts, axis=1, keepdims=True).clip(min=1)
    mixed: Floats = np.multiply(spare, prior, dtype=np.float32)
    mixed += counts
    mixed /= (counts.sum(axis=1, keepdims=True) + spare).astype(np.float32)
    return mixed


def _related_tags(tag_counts: Floats) -> Floats:
    """(words, T) which new tag a word with its tags takes, judged by the tags used just once."""
    once = (tag_counts == 1).astype(np.float32)
    others = tag_counts / (tag_counts.sum(axis=1, keepdims=True) - 1).clip(min=1)
    affinity = others.T.astype(np.float64) @ once + 1e-3
    np.fill_diagonal(affinity, 1e-3)
    return as_probabilities(tag_counts) @ as_probabilities(affinity)
