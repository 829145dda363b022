"""What the user has typed, as weighted hypotheses.

The text may end with a whole word, or inside one that began earlier. A *hypothesis* is a node of
the text's lattice: a position, a state of the scorer, and the probability α of getting there.
"""

import math
from functools import cached_property
from typing import NamedTuple

import numpy as np

from markovtext import viterbi
from markovtext.associate.cache_model import LONGEST, Memories
from markovtext.associate.lexicons import Lexicons
from markovtext.associate.memories import NOTHING
from markovtext.associate.scorer import Scorer, build, variant_of
from markovtext.associate.segmentation import Segmenter
from markovtext.errors import Notify
from markovtext.lattice import Beam, Nodes, Spans
from markovtext.ngram.table import has_successors
from markovtext.ngram.vocabulary import FIRST_WORD, UNKNOWN, Lexicon
from markovtext.runtime.arrays import Float64s, Int32s, Int64s
from markovtext.runtime.kernels import kernel
from markovtext.text.engines import engine
from markovtext.text.hashing import ROOT, descend
from markovtext.text.sorting import narrowed
from markovtext.text.tokenizer import Cut
from markovtext.viterbi import Graph

_TAIL = 4  # of the tokenizer's words for each order: enough for a context and a half-typed word
_BEAM = Beam(25.0, 12)
_GUESSED = -3.0  # nats against a last word that only jieba's HMM knows; chosen on held-out text
_NO_SPANS = Spans.of([])
_DEAD_END, _GOES_ON, _NEITHER = range(3)
LOW, HIGH = range(2)
CLAUSE_MARKS, SENTENCE_MARKS = ",，;；、", "。!！?？:：“「…"  # A sentence may follow the latter.


class Hypotheses(NamedTuple):
    """In order of position."""

    weight: Float64s
    typed: Int64s  # how many characters of the next word are there already
    state: Int64s
    words_before: Int64s
    ranges: Int64s  # (hypotheses, lexicons, 2) the next word's id is in one of these LOW:HIGH


class Prompt:
    """The words first:stop of a sentence, which ends at the offset `end`."""

    def __init__(
        self,
        segmenter: Segmenter,
        cut: Cut,
        first: int,
        stop: int,
        end: int,
        complete: bool,
        alone: bool = False,
    ) -> None:
        model = segmenter.model
        self.segmenter, self.cut, self.stop = segmenter, cut, stop
        self.scorer, state = segmenter.scorer, model.opening
        if alone:  # a word by itself, and not the start of a sentence
            self.scorer, state = self.scorer._replace(table=model.associations), 0
        if stop - first > (tail := _TAIL * model.settings.order):
            first, state = stop - tail, 0
        self.first, self.completes = first, complete
        begin = cut.spans.starts.item(first) if first < stop else end
        self.text, codes = cut.normalised.text[begin:end], cut.normalised.codes[begin:end]
        lexicons = segmenter.stack.lexicons
        spans = segmenter.spans(cut, first, stop, end, lexicons) if first < stop else _NO_SPANS
        if complete and first < stop and segmenter.tokenizer.name.startswith("jieba"):
            self._doubt_last_guess(spans, cut.spans.starts.item(stop - 1) - begin)
        found = build(spans, end - begin, self.scorer, state, _BEAM)
        forward = viterbi.forward_scores(found.graph)
        room = len(forward)
        typed, states, words = np.empty(room, int), np.empty(room, int), np.empty(room, int)
        weight, ranges = np.empty(room), np.empty((room, len(lexicons), 2), int)
        out = Hypotheses(weight, typed, states, words, ranges)
        size = _gather(
            forward, found.graph, found.nodes, codes, lexicons, self.scorer, bool(complete), out
        )
        self.hypotheses = Hypotheses(
            weight[:size], typed[:size], states[:size], words[:size], ranges[:size]
        )

    def _doubt_last_guess(self, spans: Spans, start: int) -> None:
        """jieba's HMM makes a word of any characters that its dictionary leaves over. At the end of
        a text those are often a word and the start of the next: 再升 for 再 升级."""
        word = self.text[start:]
        is_chinese = len(word) > 1 and not word.isascii()
        if is_chinese and not engine(self.segmenter.tokenizer.name).knows(word):
            spans.prior[(spans.label == UNKNOWN) & (spans.start == start)] += _GUESSED

    @classmethod
    def of(
        cls, segmenter: Segmenter, cut: Cut, complete: bool = False, suggesting: bool = False
    ) -> Prompt:
        """The last sentence of a text. For `suggesting`, a text of one word stands for all that
        word's uses."""
        opens = cut.opens.tobytes()
        first, stop = opens.rfind(1), len(opens) - 1
        text = cut.normalised.text
        alone = suggesting and first == 0 < stop and _is_one_word(segmenter, text, stop)
        return cls(segmenter, cut, first, stop, len(text), complete, alone)

    @cached_property
    def state(self) -> int:
        """The scorer's state in the likeliest hypothesis that ends with a whole word."""
        found = self.hypotheses
        return int(found.state[np.where(found.typed, -1, found.weight).argmax()])

    @property
    def opens_clause(self) -> bool:
        """Whether the next word is the first of a clause."""
        return self.text.rstrip()[-1:] in CLAUSE_MARKS + SENTENCE_MARKS

    def last_word_size(self) -> int:
        """How many characters the model's likeliest last word has; 1 if it does not know it."""
        state, model = self.state, self.segmenter.model
        word = int(model.table.word[state])
        return len(model.vocabulary[word]) if state and word >= FIRST_WORD else 1

    def report(self, notify: Notify, advice: str, memories: Memories = NOTHING) -> None:
        """Say so if the answer rests on less than was typed."""
        if self.first == self.stop:
            return
        model, (word,) = self.segmenter.model, self.cut.words(slice(self.stop - 1, self.stop))
        known = model.vocabulary.id_of(word) or word.lower() in model.vocabulary.by_lower_case
        if (known and not model.method.is_classroom) or memories.have(min(len(word), LONGEST)):
            return
        state = self.state
        if not known:
            last = int(model.table.word[state]) if state else 0
            if not last:
                notify(f"“{word}” is not in the model: backing off to its commonest words{advice}")
            elif len(model.vocabulary[last]) < len(word) and self.segmenter.tokenizer.folds:
                part = model.vocabulary[last]
                notify(f"“{word}” is not in the model: going on from “{part}”{advice}")
        else:  # The model is a classroom's.
            wanted = min(model.settings.order - 1, int(self.hypotheses.words_before[-1]))
            if wanted and (state < model.levels[wanted] or not has_successors(model.table, state)):
                notify("the corpus does not have this context: backing off to a shorter one")


def _is_one_word(segmenter: Segmenter, text: str, tokens: int) -> bool:
    """By the tokenizer, which for `space` has not cut Chinese; or else by the model."""
    if tokens == 1 and (segmenter.tokenizer.folds or len(text) < 3 or text.isascii()):
        return True
    return len(text) < 9 and segmenter.model.vocabulary.id_of(text) > 0


@kernel(cost=12.0, variant=lambda *args: (len(args[4]), variant_of(args[5])))
def _gather(
    forward: Float64s,
    graph: Graph,
    nodes: Nodes,
    codes: Int32s,
    lexicons: Lexicons,
    scorer: Scorer,
    complete: bool,
    out: Hypotheses,
) -> int:
    """Write the nodes from which a word can go past the end of the text, and count them."""
    size, count, top = len(codes), 0, -math.inf
    for position in range(0 if complete else size, size + 1):
        first, begin, end = count, nodes.first[position], nodes.first[position + 1]
        if begin == end or not _find_completions(lexicons, codes, position, out.ranges, first):
            continue
        for node in range(begin, end):
            for level in range(len(lexicons)):
                out.ranges[count, level, LOW] = out.ranges[first, level, LOW]
                out.ranges[count, level, HIGH] = out.ranges[first, level, HIGH]
            words, before = 0, node
            while before:
                words, before = words + 1, graph.source[graph.first[before]]
            out.typed[count], out.state[count] = size - position, nodes.state[node]
            out.words_before[count], out.weight[count] = words, forward[node]
            count, top = count + 1, max(top, forward[node])
    for i in range(count):
        out.weight[i] = math.exp(out.weight[i] - top)
    _reweight_dead_ends(out, count, scorer, lexicons[0])
    return count


def _find_completions(
    lexicons: Lexicons, codes: Int32s, position: int, ranges: Int64s, row: int
) -> bool:
    """Write each lexicon's range of the words that go on from `codes[position:]`, if any do."""
    any_at_all = False
    for level in range(len(lexicons)):
        lexicon, node, depth = lexicons[level], ROOT, 0
        for at in range(position, len(codes)):  # The trie says sooner that there are none.
            node = descend(lexicon.trie, node, codes[at]) if node >= 0 else -1
        low, high = 0, len(lexicon.classes) if node >= 0 else 0
        while low < high and position + depth < len(codes):
            low, high = narrowed(lexicon.words, low, high, depth, codes[position + depth])
            depth += 1
        if low < high and lexicon.words.ends[low] - lexicon.words.starts[low] == depth:
            low += 1
        ranges[row, level, LOW], ranges[row, level, HIGH] = lexicon.base + low, lexicon.base + high
        any_at_all |= low < high
    return any_at_all


def _reweight_dead_ends(found: Hypotheses, count: int, scorer: Scorer, known: Lexicon) -> None:
    """A last word with no successors says nothing of the next, so its weight goes to the hypotheses
    that do: from 今天天气 to 天气."""
    dead = live = 0.0
    for i in range(count):
        outlook = _outlook(found, i, scorer, known)
        dead += found.weight[i] * (outlook == _DEAD_END)
        live += found.weight[i] * (outlook == _GOES_ON)
    for i in range(count if live else 0):
        outlook = _outlook(found, i, scorer, known)
        if outlook == _DEAD_END:
            found.weight[i] = 0.0
        elif outlook == _GOES_ON:
            found.weight[i] += dead * (found.weight[i] / live)


def _outlook(found: Hypotheses, i: int, scorer: Scorer, known: Lexicon) -> int:
    """A lone character takes over no weight, as 铁 tells nothing of what follows 高铁."""
    context = found.state[i]
    if found.typed[i]:
        return _NEITHER
    if not has_successors(scorer.table, context):
        return _DEAD_END
    last = scorer.table.word[context] - known.base
    is_long = last >= 0 and known.words.ends[last] - known.words.starts[last] > 1
    return _GOES_ON if is_long else _NEITHER
