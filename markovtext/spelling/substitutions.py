"""The proposer for correction: each word that differs from the text in one confusable character."""

from typing import NamedTuple

import numpy as np

from markovtext.associate.lexicons import Lexicons
from markovtext.lattice import Spans, put
from markovtext.runtime.arrays import Float64s, Int32s, Int64s, lengths, offsets
from markovtext.runtime.kernels import kernel
from markovtext.spelling.confusable import Meant
from markovtext.text.hashing import ROOT, descend


class Substitutions(NamedTuple):
    """Each span has the character `right` in place of the one at `place`."""

    spans: Spans
    place: Int32s
    right: Int32s


class _Choices(NamedTuple):
    first: Int64s  # Those for the character at p are first[p]:first[p + 1].
    codes: Int32s
    costs: Float64s


def propose(codes: Int32s, meant: list[Meant], lexicons: Lexicons) -> Substitutions:
    """For a text, and what each of its characters may stand for."""
    others, costs = zip(*meant, strict=True)
    choices = _Choices(offsets(lengths(costs)), np.concatenate(others), np.concatenate(costs))
    room = 2 * len(choices.codes)
    while True:
        out = Substitutions(Spans.empty(room), np.empty(room, np.int32), np.empty(room, np.int32))
        if (count := _propose(choices, codes, lexicons, out)) <= room:
            return Substitutions(out.spans.first(count), out.place[:count], out.right[:count])
        room = count


@kernel(
    cost=lambda choices, *_: 15.0 * len(choices.codes),
    variant=lambda _, __, lexicons, ___: len(lexicons),
)
def _propose(choices: _Choices, codes: Int32s, lexicons: Lexicons, out: Substitutions) -> int:
    """Follow the text down a trie, and at each step try each other character there too."""
    count = 0
    for level in range(len(lexicons)):
        trie, base = lexicons[level].trie, lexicons[level].base
        for start in range(len(codes)):
            before, place = ROOT, start
            while before >= 0 and place < len(codes):
                for choice in range(choices.first[place], choices.first[place + 1]):
                    node, end = descend(trie, before, choices.codes[choice]), place + 1
                    while node >= 0:
                        if trie.numbers[node]:
                            if count < len(out.place):
                                out.place[count], out.right[count] = place, choices.codes[choice]
                            word = base + trie.numbers[node] - 1
                            count = put(out.spans, count, start, end, word, choices.costs[choice])
                        node = descend(trie, node, codes[end]) if end < len(codes) else -1
                        end += 1
                before, place = descend(trie, before, codes[place]), place + 1
    return count
