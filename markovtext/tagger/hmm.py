"""The tagger's HMM, as the scorer of a lattice.

    P(words, tags) = Π P(t_i | s_{i-2}, s_{i-1}) · P(w_i | t_i, s_{i-1})
                         transition                emission

A state s is a tag or, for a common word, that word with its tag. The states 0..T-1 are the tags,
and state T is the edge, which stands before and after each sentence. At order 1 this is the
textbook's Π P(t_i | t_{i-1}) · P(w_i | t_i).

To `lattice`, a label is an *entry*, which is a word with a tag, and a state is a *history*, which
stands for s_{i-2} and s_{i-1}. `estimation.distributions` says how the probabilities are estimated,
and `decoding.tag_candidates` gives P(word | tag) to unknown words. Here all are logarithms, which
`0.0 +` widens to 64 bits.
"""

from typing import NamedTuple

from markovtext import lattice
from markovtext.runtime.arrays import Float32s, Int8s, Int16s, Int32s
from markovtext.runtime.kernels import AHEAD, invariant, prefetch, prefetch_row
from markovtext.tagger.shapes import SHAPES

_TAG_BITS = 10
VACANT = _UNSEEN = -1


class Entries(NamedTuple):
    """An entry is a word with one of its tags. Those of the known word w are first[w]:first[w + 1].
    Before them, entry t is any unknown word with the tag t, and entry T is the edge."""

    first: Int32s  # (words + 1,)
    shape: Int8s  # (words,)
    tag: Int16s  # (entries,) as are the rest
    state: Int32s
    score: Float32s  # log P(word | tag)
    doubt: Float32s  # how far log P(tag | word) is behind that of the likeliest tag


class Transitions(NamedTuple):
    """log P(tag | the two states before). Two states use the row of the longest context that the
    corpus has for them."""

    rows: Float32s  # (contexts, T + 1); the row of a lone state has the state's number
    row_for_tag: Int32s  # (S, T) the row for a state and then a plain tag


class Emissions(NamedTuple):
    """log P(word | tag, what is before) - log P(word | tag). A *bigram* is an entry after a tag
    or a state. Those that the corpus has of entry e are a hash table: first[e]:first[e + 1]."""

    first: Int32s  # (entries + 1,)
    before: Int32s  # (slots,) as are the next two; VACANT in a slot with no bigram
    score: Float32s
    row: Int32s  # of the transitions that follow the bigram
    backoff: Float32s  # (S, T) the weight of the estimate after the state's tag
    by_shape: Float32s  # (T + 1, T, shapes) after a tag with no such bigram: weight × shape
    tag_prior: Float32s  # (T,) log P(tag), for Bayes' rule


class Hmm(NamedTuple):
    """The scorer."""

    entries: Entries
    transitions: Transitions
    emissions: Emissions


def step(hmm: Hmm, history: int, label: int) -> tuple[float, int]:
    """log transition + log emission, and the history after the word. The emission's own factor
    P(word | tag) is the same in every history, so a span has it as its prior."""
    row, last, last_tag = _unpacked(history)
    entry, shape = entry_of(label), label % SHAPES
    tag, state, edge = hmm.entries.tag[entry], hmm.entries.state[entry], _edge(hmm)
    transition = 0.0 + hmm.transitions.rows[row, tag]
    if tag == edge:
        return transition, opening(edge)
    emission, bigram = _emission(hmm.emissions, last, last_tag, entry, tag, shape)
    # Training worked out which row the last state and this one use. If this is a plain tag, it is
    # in a table. If it is a word, it is kept with their bigram, and with no bigram it is its own.
    if state < edge:
        row = hmm.transitions.row_for_tag[last, tag]
    else:
        row = state if bigram == _UNSEEN else hmm.emissions.row[bigram]
    prefetch_row(hmm.transitions.rows, row)
    return transition + emission, _packed(row, state, tag)


def _emission(
    emissions: Emissions, last: int, last_tag: int, entry: int, tag: int, shape: int
) -> tuple[float, int]:
    """Back off from the last state to its tag, and from the word to its shape. Returns the score
    and the bigram that gave it."""
    after_tag = _bigram(emissions, last_tag, entry)
    if after_tag == _UNSEEN:  # Then it is unseen after the state too.
        by_shape = emissions.by_shape[last_tag, tag, shape]
        return 0.0 + emissions.backoff[last, tag] + by_shape, _UNSEEN
    after_state = after_tag if last == last_tag else _bigram(emissions, last, entry)
    if after_state == _UNSEEN:
        return 0.0 + emissions.backoff[last, tag] + emissions.score[after_tag], after_tag
    return 0.0 + emissions.score[after_state], after_state


def _bigram(emissions: Emissions, before: int, entry: int) -> int:
    slot = slot_of_bigram(emissions.first, emissions.before, before, entry)
    return slot if emissions.before[slot] == before else _UNSEEN


def slot_of_bigram(first: Int32s, befores: Int32s, before: int, entry: int) -> int:
    """The slot that holds a bigram, or the vacant one where it would go."""
    begin, end = first[entry], first[entry + 1]
    slot: int = begin + ((before * 0x9E3779B1 & 0xFFFFFFFF) * (end - begin) >> 32)
    while befores[slot] != before and befores[slot] != VACANT:
        slot = slot + 1 if slot + 1 < end else begin
    return slot


def label_of(entry: int, shape: int) -> int:
    """A label of the lattice is an entry, with the shape of its word."""
    return entry * SHAPES + shape


def entry_of[Labels: (int, Int32s)](label: Labels) -> Labels:
    """The entry of a label, or of each."""
    return label // SHAPES


def opening(tags: int) -> int:
    """The history at the start of a sentence, in a model with so many tags."""
    return _packed(tags, tags, tags)


def _edge(hmm: Hmm) -> int:
    return len(hmm.emissions.tag_prior)


def _packed(row: int, state: int, tag: int) -> int:
    """A history is the lattice's state: the row of the last two states, the last, and its tag."""
    return row << 32 | state << _TAG_BITS | tag


def _unpacked(history: int) -> tuple[int, int, int]:
    return history >> 32, (history & 0xFFFFFFFF) >> _TAG_BITS, history & (1 << _TAG_BITS) - 1


def _prefetch_bigrams(hmm: Hmm, labels: Int32s, span: int) -> None:
    if span + 2 * AHEAD < len(labels):
        entry = entry_of(labels[span + 2 * AHEAD])
        prefetch(hmm.entries.state, entry)
        prefetch(hmm.emissions.first, entry)
        slot = hmm.emissions.first[entry_of(labels[span + AHEAD])]
        prefetch(hmm.emissions.before, slot)
        prefetch(hmm.emissions.score, slot)
        prefetch(hmm.emissions.row, slot)


# `invariant` says that every tagger's arrays have the same types.
build = lattice.Builder(invariant, step=step, look_ahead=_prefetch_bigrams)
