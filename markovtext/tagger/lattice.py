"""From proposed words to the graph that Viterbi decodes.

A choice is a word with one of its tags, or the gap between two sentences. A node is a choice
together with the choice before it, since the next transition depends on both.
"""

import math
from typing import NamedTuple

import numpy as np

from markovtext import viterbi
from markovtext.arrays import Floats, Ints, log, offsets
from markovtext.kernels import kernel, prefetch
from markovtext.tagger.guesser import forms_of, guess
from markovtext.tagger.parameters import Emissions, Entries, Parameters, Transitions
from markovtext.tagger.proposals import Words
from markovtext.tagger.units import Spelled, Units
from markovtext.text.characters import EMOJI
from markovtext.text.hashing import AHEAD, expect, slot_of

FREE, ANY_ONE = -1, -2  # in place of a tag that a word must take
_GAP = -1  # in place of a word
_MARGIN = 9.0  # nats: how doubtful a tag and its word may be together
_KEYCAP = 0x20E3  # makes an emoji of the digit before it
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
    choice: Ints  # (nodes,)

    def chosen(self, path: viterbi.Path) -> Ints:
        """The choices along a path, without the gaps."""
        along = self.choice[self.graph.source[path.steps]]
        chosen: Ints = along[self.choices.word[along] != _GAP]
        return chosen

    def posteriors(self, sharpness: float) -> tuple[Floats, float]:
        """The probability of each choice, and the score of all paths, with weights so scaled."""
        arcs, total = viterbi.posteriors(self.graph._replace(weight=self.graph.weight * sharpness))
        owner = np.repeat(self.choice, np.diff(self.graph.first))
        return np.bincount(owner, arcs).clip(max=1), total


class _Guesses(NamedTuple):
    """For each unknown word."""

    probability: Floats  # (words, T)
    score: Floats  # (words, T) log P(tag | word) - log P(tag)
    shape: Ints


def build(model: Parameters, text: Spelled, units: Units, words: Words, forced: Ints) -> Lattice:
    """`forced` gives for each unit the tag that it must take, or FREE, or ANY_ONE."""
    entries = model.entries
    emoji = (text.kinds[units.starts] == EMOJI) | (text.codes[units.ends - 1] == _KEYCAP)
    words.number[(words.number < 0) & emoji[words.first]] = model.lexicon.emoji
    known = (words.number >= 0) & (words.number < len(entries.shape))
    new = np.flatnonzero(~known)
    forms = forms_of(
        text, units.starts[words.first[new]], units.ends[words.stop[new] - 1], model.lexicon
    )
    probability = guess(model.guesser, forms)
    scarce = model.guesser.scarce[forms.shapes, None]
    probability[scarce & (probability < probability.max(axis=1, keepdims=True))] = 0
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
    arriving = (ending_first[1:] - ending_first[:-1])[choices.begin]
    nodes = np.where(choices.word == _GAP, 1, arriving)
    first_node = offsets(nodes)
    arcs = int(np.bincount(choices.end, nodes)[choices.begin].sum())
    graph = viterbi.Graph(
        np.zeros(first_node[-1] + 1, np.int64), np.empty(arcs, np.int32), np.empty(arcs, np.float32)
    )
    previous, chosen = np.zeros((2, first_node[-1]), np.int32)
    _pair_up(previous, chosen, choices, ending, ending_first)
    rows, emitted = np.empty(len(chosen), np.int32), np.empty(len(chosen))
    _score_nodes(rows, emitted, previous, chosen, choices, model.transitions, model.emissions)
    weighing = (rows, emitted, model.transitions.rows)
    _connect(graph.source, graph, previous, chosen, choices, first_node, *weighing)
    return Lattice(graph, choices, chosen)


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
        leeway = max(_MARGIN - words.shortfall[word], 0.0)
        if 0 <= number < len(entries.shape):
            shape = entries.shape[number]
            for entry in range(entries.first[number], entries.first[number + 1]):
                if wanted == entries.tag[entry] or (wanted < 0 and entries.doubt[entry] <= leeway):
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
                least = max(
                    least, max(_UNLIKELY, math.exp(-leeway)) * guesses.probability[new, best]
                )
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


@kernel(cost=0.5)
def _pair_up(previous: Ints, chosen: Ints, choices: Choices, ending: Ints, bounds: Ints) -> None:
    """The two choices of each node. A gap has one node, since what came before it is forgotten."""
    node = 1
    for choice in range(1, len(choices.word)):
        place = choices.begin[choice]
        for i in range(bounds[place], bounds[place + 1]):
            previous[node], chosen[node] = ending[i], choice
            node += 1
            if choices.word[choice] == _GAP:
                break


@kernel(cost=8.0)
def _score_nodes(
    rows: Ints,
    emitted: Floats,
    previous: Ints,
    chosen: Ints,
    choices: Choices,
    transitions: Transitions,
    emissions: Emissions,
) -> None:
    """For each node: the emission score on the way in, and the transition row on the way out."""
    states, tags = transitions.after_tag.shape
    keys, values = emissions.keys, emissions.values
    for node in range(len(rows)):
        later = min(node + AHEAD, len(rows) - 1)
        word = choices.entry[chosen[later]] * states + 1
        expect(keys, values, word + choices.tag[previous[later]])
        expect(keys, values, word + choices.state[previous[later]])

        choice, before = chosen[node], previous[node]
        if choices.word[choice] == _GAP:
            rows[node], emitted[node] = tags, 0.0
            continue
        word, tag = choices.entry[choice] * states + 1, choices.tag[choice]
        slot = slot_of(keys, word + choices.tag[before]) if word > 0 else -1
        if slot >= 0 and keys[slot]:  # only then can it have been seen after the very state
            closer = slot_of(keys, word + choices.state[before])
            slot = closer if keys[closer] else slot
            emitted[node], rows[node] = values[slot, 0], int(values[slot, 1])
        else:
            shaped = emissions.by_shape[choices.tag[before], tag, choices.shape[choice]]
            emitted[node], rows[node] = 0.0 + choices.score[choice] + shaped, choices.state[choice]
        if choices.state[choice] < tags:
            rows[node] = transitions.after_tag[choices.state[before], tag]


@kernel(cost=0.8)
def _connect(
    source: Ints,
    graph: viterbi.Graph,
    previous: Ints,
    chosen: Ints,
    choices: Choices,
    first_node: Ints,
    rows: Ints,
    emitted: Floats,
    transitions: Floats,
) -> None:
    """A node is entered from the nodes of its previous choice; a gap, from all that end there."""
    arc, width = 0, transitions.shape[1]
    for node in range(1, len(rows)):
        for column in range(0, min(width, 64), 16):  # its row is needed a few nodes from now
            prefetch(transitions, rows[min(node + AHEAD, len(rows) - 1)] * width + column)
        choice, begin = chosen[node], first_node[previous[node]]
        is_gap = choices.word[choice] == _GAP
        for before in range(begin, node if is_gap else first_node[previous[node] + 1]):
            if not is_gap or choices.end[chosen[before]] == choices.begin[choice]:
                source[arc] = before
                graph.weight[arc] = emitted[node] + transitions[rows[before], choices.tag[choice]]
                arc += 1
        graph.first[node + 1] = arc
