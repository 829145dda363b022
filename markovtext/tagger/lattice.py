"""From proposed words to the graph that Viterbi decodes.

A choice is a word with one of its tags, or the gap between two sentences. A node is a choice
together with the choice before it, since the next transition depends on both.
"""

from typing import NamedTuple

import numpy as np

from markovtext import viterbi
from markovtext.arrays import Floats, Ints, log, offsets
from markovtext.kernels import kernel
from markovtext.tagger.guesser import forms_of, guess
from markovtext.tagger.parameters import Emissions, Entries, Parameters, Transitions
from markovtext.tagger.proposals import Words
from markovtext.tagger.units import Spelled, Units
from markovtext.text.hashing import slot_of

FREE, ANY_ONE = -1, -2  # in place of a tag that a word must take
_GAP = -1  # in place of a word
_GUESSES = 6  # tags tried for an unknown word,
_UNLIKELY = 0.02  # if they are this likely beside the best


class Choices(NamedTuple):
    """In the order of the places where they begin."""

    word: Ints
    begin: Ints  # places are numbered through units and gaps
    end: Ints
    tag: Ints
    state: Ints
    entry: Ints  # or -1
    shape: Ints
    score: Floats  # log P(word | tag)


class Lattice(NamedTuple):
    """The graph, and the choice that each of its nodes makes."""

    graph: viterbi.Graph
    choices: Choices
    first_node: Ints  # (choices + 1,)

    def chosen(self, path: viterbi.Path) -> Ints:
        """The choices along a path, without the gaps."""
        nodes = self.graph.source[path.steps]
        along = np.repeat(np.arange(len(self.choices.word)), np.diff(self.first_node))[nodes]
        chosen: Ints = along[self.choices.word[along] != _GAP]
        return chosen

    def posteriors(self, sharpness: float) -> tuple[Floats, float]:
        """The probability of each choice, and the score of all paths, with weights so scaled."""
        arcs, total = viterbi.posteriors(self.graph._replace(weight=self.graph.weight * sharpness))
        owner = np.repeat(
            np.arange(len(self.choices.word)), np.diff(self.graph.first[self.first_node])
        )
        return np.bincount(owner, arcs).clip(max=1), total


class _Guesses(NamedTuple):
    """For each unknown word."""

    probability: Floats  # (words, T)
    score: Floats  # (words, T) log P(tag | word) - log P(tag)
    shape: Ints


def build(model: Parameters, text: Spelled, units: Units, words: Words, forced: Ints) -> Lattice:
    """`forced` gives for each unit the tag that it must take, or FREE, or ANY_ONE."""
    entries, tags = model.entries, len(model.emissions.tag_prior)
    known = (words.number >= 0) & (words.number < len(entries.shape))
    new = np.flatnonzero(~known)
    forms = forms_of(
        text, units.starts[words.first[new]], units.ends[words.stop[new] - 1], model.lexicon
    )
    probability = guess(model.guesser, forms)
    guesses = _Guesses(probability, log(probability) - model.emissions.tag_prior, forms.shapes)

    numbers = words.number[known]
    room = (entries.first[numbers + 1] - entries.first[numbers]).sum()
    room += _GUESSES * len(new) + len(units.opens) + 1
    choices = Choices._make([*np.empty((7, room), np.int32), np.empty(room, np.float32)])
    gaps = np.cumsum(units.opens, dtype=np.int32)
    count = _choose(words.first, words, gaps, forced, entries, guesses, choices)
    choices = Choices(*(column[:count] for column in choices))

    ending = np.argsort(choices.end, kind="stable")
    ending_first = offsets(np.bincount(choices.end))
    arriving = np.diff(ending_first)[choices.begin]
    gap = choices.word == _GAP
    first_node = offsets(np.where(gap, 1, arriving))
    nodes_ending = np.bincount(choices.end, np.diff(first_node))
    arcs = int(nodes_ending[choices.begin].sum())
    graph = viterbi.Graph(
        np.zeros(first_node[-1] + 1, np.int64), np.empty(arcs, np.int32), np.empty(arcs, np.float32)
    )
    rows = np.full(first_node[-1], tags, np.int32)
    _connect(
        graph.source,
        graph,
        choices,
        ending,
        ending_first,
        first_node,
        rows,
        model.transitions,
        model.emissions,
    )
    return Lattice(graph, choices, first_node)


@kernel(cost=15.0)
def _choose(
    firsts: Ints,
    words: Words,
    gaps: Ints,
    forced: Ints,
    entries: Entries,
    guesses: _Guesses,
    out: Choices,
) -> int:
    """gaps[u]: how many gaps come before unit u."""
    tags = guesses.probability.shape[1]
    count = new = gaps_made = 0
    for word in range(len(firsts) + 1):
        unit = firsts[word] if word < len(firsts) else len(gaps)
        if unit == len(gaps) or gaps[unit] > gaps_made:
            _put(out, count, tags, tags, -1, 0.0)
            out.word[count], out.shape[count] = _GAP, 0
            out.begin[count], out.end[count] = unit + gaps_made, unit + gaps_made + 1
            count, gaps_made = count + 1, gaps_made + 1
        if unit == len(gaps):
            break
        number, wanted, begin = words.number[word], forced[unit], count
        if 0 <= number < len(entries.shape):
            shape = entries.shape[number]
            for entry in range(entries.first[number], entries.first[number + 1]):
                if wanted < 0 or wanted == entries.tag[entry]:
                    _put(
                        out,
                        count,
                        entries.tag[entry],
                        entries.state[entry],
                        entry,
                        entries.score[entry],
                    )
                    count += 1
        else:
            shape, least = guesses.shape[new], 0.0
            for _ in range(_GUESSES if wanted < 0 else 0):
                best = 0
                for tag in range(1, tags):
                    if guesses.probability[new, tag] > guesses.probability[new, best]:
                        best = tag
                if guesses.probability[new, best] <= least:
                    break
                least = max(least, _UNLIKELY * guesses.probability[new, best])
                guesses.probability[new, best] = 0.0
                _put(out, count, best, best, -1, guesses.score[new, best] + words.prior[word])
                count += 1
            new += 1
        if count == begin:
            _put(out, count, wanted, wanted, -1, words.prior[word])
            count += 1
        if wanted == ANY_ONE:
            count = begin + 1
        for choice in range(begin, count):
            out.word[choice], out.shape[choice] = word, shape
            out.begin[choice], out.end[choice] = unit + gaps_made, words.stop[word] + gaps_made
    return count


def _put(out: Choices, at: int, tag: int, state: int, entry: int, score: float) -> None:
    out.tag[at], out.state[at], out.entry[at], out.score[at] = tag, state, entry, score


@kernel(cost=1.5)
def _connect(
    source: Ints,
    graph: viterbi.Graph,
    choices: Choices,
    ending: Ints,
    ending_first: Ints,
    first_node: Ints,
    rows: Ints,
    transitions: Transitions,
    emissions: Emissions,
) -> None:
    """rows[n]: the transition row that leads on from node n."""
    arc = 0
    for choice in range(1, len(choices.word)):
        node, tag, place = first_node[choice], choices.tag[choice], choices.begin[choice]
        is_word = choices.word[choice] != _GAP
        for i in range(ending_first[place], ending_first[place + 1]):
            previous = ending[i]
            state, state_tag = choices.state[previous], choices.tag[previous]
            emitted = 0.0
            if is_word:
                emitted = _emission(
                    emissions, len(transitions.state_tag), state, state_tag, choices, choice
                )
                rows[node] = _row(transitions, state, state_tag, choices.state[choice])
            for before in range(first_node[previous], first_node[previous + 1]):
                source[arc] = before
                graph.weight[arc] = emitted + transitions.rows[rows[before], tag]
                arc += 1
            graph.first[node + 1] = arc
            node += is_word
        if not is_word:
            graph.first[node + 1] = arc


def _row(transitions: Transitions, older: int, older_tag: int, newer: int) -> int:
    """The row of the most telling context that the corpus had."""
    states = len(transitions.state_tag)
    row: int = transitions.row[slot_of(transitions.keys, older * states + newer + 1)]
    if row == 0 and older != older_tag:
        row = transitions.row[slot_of(transitions.keys, older_tag * states + newer + 1)]
    return row or newer


def _emission(
    emissions: Emissions, states: int, state: int, state_tag: int, choices: Choices, choice: int
) -> float:
    entry = choices.entry[choice]
    if entry >= 0:
        slot = slot_of(emissions.keys, entry * states + state_tag + 1)
        if emissions.keys[
            slot
        ]:  # only a word seen after the tag can have been seen after the state
            closer = (
                slot_of(emissions.keys, entry * states + state + 1) if state != state_tag else slot
            )
            return float(0.0 + emissions.scores[closer if emissions.keys[closer] else slot])
    shaped = emissions.by_shape[state_tag, choices.tag[choice], choices.shape[choice]]
    return float(0.0 + choices.score[choice] + shaped)
