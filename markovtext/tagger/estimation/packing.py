"""The distributions as logarithms in flat arrays, and the lattice's scorer that reads them."""

from typing import NamedTuple

import numpy as np

from markovtext import lattice
from markovtext.runtime.arrays import Float32s, Floats, Int8s, Int16s, Int32s, Ints, offsets
from markovtext.runtime.kernels import invariant
from markovtext.tagger.estimation import distributions
from markovtext.tagger.shapes import SHAPES

_TAG_BITS = 10


class Entries(NamedTuple):
    """The entries of word w are first[w]:first[w + 1]."""

    first: Int32s
    tag: Int16s
    state: Int32s
    score: Float32s  # log P(word | tag)
    doubt: Float32s  # how far log P(tag | word) is behind that of the likeliest tag
    shape: Int8s  # (words,)


class Transitions(NamedTuple):
    """log P(next tag | context). A row also carries the emissions' back-off weights after its
    last state, which saves a look-up for each arc."""

    rows: Float32s  # (contexts, T + 1); the row of a lone state has the state's number
    after_tag: Int32s  # (S, T) the row for a state and then a plain tag


class Emissions(NamedTuple):
    """log P(word | tag, state before), less log P(word | tag) and the back-off weights. The corpus
    has entry e after the tags and states before[first[e]:first[e + 1]], which are in order."""

    first: Int32s
    before: Int32s
    score: Float32s
    row: Int32s  # of the transitions after that pair
    by_shape: Float32s  # (T + 1, T, shapes) added to log P(word | tag) after any other state
    tag_prior: Float32s  # (T,) log P(tag), for Bayes' rule


class Scorer(NamedTuple):
    """For the lattice. A label is an entry or a bare tag, with the shape of its word.
    A state is the transitions' row, the last state and its tag, in one number."""

    tag: Int16s  # of each entry
    state: Int32s
    transitions: Transitions
    emissions: Emissions


def label_of(entry: int, tag: int, shape: int) -> int:
    """`entry` is -1 for a word that has none with this tag. The gap has the tag T."""
    return (entry if entry >= 0 else -1 - tag) * SHAPES + shape


def tag_of(entry_tags: Int16s, label: int) -> int:
    """The tag of a label."""
    entry = label >> 3
    tag: int = entry_tags[entry] if entry >= 0 else -1 - entry
    return tag


def state_of(row: int, state: int, tag: int) -> int:
    """A state of the lattice."""
    return row << 32 | state << _TAG_BITS | tag


def step(scorer: Scorer, before: int, label: int) -> tuple[float, int]:
    """log P(tag | two states) + log P(word | tag, state), less the log P(word | tag) that the span
    has as its prior; and the next state."""
    transitions, emissions = scorer.transitions, scorer.emissions
    last, last_tag = (before & 0xFFFFFFFF) >> _TAG_BITS, before & (1 << _TAG_BITS) - 1
    entry, tag, tags = label >> 3, tag_of(scorer.tag, label), len(emissions.tag_prior)
    score = 0.0 + transitions.rows[before >> 32, tag]
    if tag == tags:
        return score, state_of(tags, tags, tags)
    state = row = scorer.state[entry] if entry >= 0 else tag
    pair = _pair(emissions, entry, last_tag) if entry >= 0 else -1
    if pair >= 0:  # only then can it have been seen after the very state
        pair = max(pair, _pair(emissions, entry, last)) if last != last_tag else pair
        score, row = score + emissions.score[pair], emissions.row[pair]
    else:
        score += emissions.by_shape[last_tag, tag, label & SHAPES - 1]
    return score, state_of(row if state > tags else transitions.after_tag[last, tag], state, tag)


def _pair(emissions: Emissions, entry: int, before: int) -> int:
    at: int = emissions.first[entry]
    size = emissions.first[entry + 1] - at
    if size == 0:
        return -1
    while size > 1:
        half = size >> 1
        at += half * (emissions.before[at + half] <= before)
        size -= half
    return at if emissions.before[at] == before else -1


build = lattice.Builder(invariant, step=step)


def pack(
    entries: distributions.Entries,
    state_tag: Ints,
    transitions: distributions.Transitions,
    emissions: distributions.Emissions,
    shapes: Int8s,
) -> tuple[Entries, Transitions, Emissions]:
    """Take logarithms, and work out ahead which row follows each step."""
    size, tags = len(state_tag), len(emissions.new_word_tags)
    contexts, first, second = transitions.contexts, emissions.after_tag, emissions.after_state
    rows = np.log(transitions.rows)
    backoff = np.log(first.backoff[state_tag] * second.backoff).astype(np.float32)
    rows[:, :-1] += backoff[np.append(np.arange(size), contexts % size)]
    by_context = np.argsort(contexts)
    ordered = np.append(contexts[by_context], size * size)

    def row_of(older: Ints, newer: Ints) -> Ints:
        """The row of the most telling context that has one."""
        row = newer
        for context in (state_tag[older] * size + newer, older * size + newer):
            at = ordered.searchsorted(context)
            row = np.where(ordered[at] == context, size + np.append(by_context, 0)[at], row)
        return row

    tag = entries.tag[first.entry]
    shaped = (
        emissions.word_given_tag[first.entry]
        * emissions.by_shape[first.before, tag, entries.shape[first.entry]]
    )
    after_tag = first.own / first.backoff[first.before, tag] + shaped
    vaguer = (first.entry * size + first.before).searchsorted(
        second.entry * size + state_tag[second.before]
    )
    after_state = (
        second.own / np.exp(backoff[second.before, entries.tag[second.entry]]) + after_tag[vaguer]
    )
    entry, before = np.append(first.entry, second.entry), np.append(first.before, second.before)

    starts = offsets(np.bincount(entries.word)).astype(np.int32)
    likeliest = np.maximum.reduceat(entries.tag_given_word, starts[:-1])[entries.word]
    score, doubt = (
        np.log(p).astype(np.float32)
        for p in (emissions.word_given_tag, likeliest / entries.tag_given_word)
    )
    return (
        Entries(
            starts,
            entries.tag.astype(np.int16),
            entries.state.astype(np.int32),
            score,
            doubt,
            shapes,
        ),
        Transitions(rows, row_of(np.arange(size)[:, None], np.arange(tags)).astype(np.int32)),
        Emissions(
            *by_entry(
                entry,
                before,
                np.log(np.append(after_tag, after_state)),
                row_of(before, entries.state[entry]),
                score,
            ),
            np.log(emissions.by_shape).astype(np.float32),
            np.log(emissions.new_word_tags).astype(np.float32),
        ),
    )


def by_entry(
    entry: Ints, before: Ints, score: Floats, row: Ints, usual: Float32s
) -> tuple[Int32s, Int32s, Float32s, Int32s]:
    """The first fields of `Emissions`, from pairs in any order. `usual` is log P(word | tag)."""
    order = np.argsort(entry.astype(np.int64) << 32 | before)
    first = offsets(np.bincount(entry, minlength=len(usual))).astype(np.int32)
    return (
        first,
        before[order].astype(np.int32),
        (score - usual[entry])[order].astype(np.float32),
        row[order].astype(np.int32),
    )
