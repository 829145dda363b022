"""The continuations that save the most typing.

A typist takes the longest offer that is right, for one key. So an offer adds to the expected saving
only where no longer one is right, and only the characters by which it beats a shorter one. The
offers are picked greedily by that gain.
"""

import numpy as np

from markovtext.associate import continuations
from markovtext.associate.cache_model import Memories
from markovtext.associate.continuations import COPIED, END, KEY, MARKS, MODELLED, PARENT, PART, SIZE
from markovtext.associate.endings import Endings
from markovtext.associate.history.suffixes import ENDS_WORD
from markovtext.associate.model_tree import model_tree
from markovtext.associate.prompt import Prompt
from markovtext.associate.style import Style
from markovtext.associate.suggestion import Completion
from markovtext.runtime.arrays import Bools, Float64s, Int64s
from markovtext.runtime.kernels import invariant, kernel
from markovtext.text.blocklist import Blocklist
from markovtext.text.characters import code_points, text_of

_PICK = 0.95  # keys: a little under one, so that a lone character is offered where it is sure
_WORTH, _BESIDE_BEST = 0.02, 0.05  # the least gain of an offer: in keys; as a share of the first's
_PICKED, _COVERED, _ASSURED = range(3)
_NEVER_LAST = code_points(" ([{<《〈【「『“‘")


def complete(
    prompt: Prompt, style: Style, memories: Memories, endings: Endings, k: int, block: Blocklist
) -> list[Completion]:
    """Up to k that save the most together, in the order of their expected characters."""
    texts, modelled = model_tree(prompt, style, endings)
    nodes, probability = continuations.grown(memories, modelled, prompt.last_word_size())

    def written(node: int) -> str:
        added = ""
        while node and (size := min(nodes.item(node, COPIED), nodes.item(node, SIZE))):
            shown, end = memories.parts[nodes.item(node, PART)].shown, nodes.item(node, END)
            added = text_of(shown[end - size : end]) + added
            for _ in range(size):
                node = nodes.item(node, PARENT)
        return texts[nodes.item(node, MODELLED)] + style.recalled(added)

    may_end = (nodes[:, MARKS] & ENDS_WORD > 0) & (nodes[:, KEY, None] != _NEVER_LAST).all(axis=1)
    for node in np.flatnonzero(may_end).tolist() if block else ():
        may_end[node] = not block.blocks(written(node), style.text)
    picks = np.empty(k, np.int64)
    size = _pick(probability, nodes, may_end, np.zeros((3, len(nodes))), picks)
    chosen = ((written(node), probability.item(node)) for node in picks[:size].tolist())
    best = sorted(chosen, key=lambda pair: -len(pair[0]) * pair[1])
    return [Completion(added, style.text + added, chance) for added, chance in best]


@kernel(cost=10.0, variant=invariant)
def _pick(
    probability: Float64s, nodes: Int64s, may_end: Bools, work: Float64s, picks: Int64s
) -> int:
    """For each node, `work` has whether it is _PICKED, the probability that is _COVERED by longer
    picks, and the saving that is _ASSURED by a shorter one."""
    least = _WORTH
    for count in range(len(picks)):
        best, most = 0, least
        for node in range(1, len(probability)):
            saving, assured = nodes[node, SIZE] - _PICK, work[_ASSURED, nodes[node, PARENT]]
            work[_ASSURED, node] = saving if work[_PICKED, node] else assured
            gain = (probability[node] - work[_COVERED, node]) * (saving - assured)
            if may_end[node] and not work[_PICKED, node] and gain > most:
                best, most = node, gain
        if not best:
            return count
        least = max(least, _BESIDE_BEST * most)
        picks[count], work[_PICKED, best] = best, 1.0
        node, newly = nodes[best, PARENT], probability[best] - work[_COVERED, best]
        while node and not work[_PICKED, node]:
            work[_COVERED, node] += newly
            node = nodes[node, PARENT]
        work[_COVERED, node] += newly
    return len(picks)
