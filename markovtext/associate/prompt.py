"""What the user has typed, as weighted readings.

The text may end with a whole word, or inside one that began earlier. A *reading* is a node of the
text's lattice: a position, a state of the model, and the probability α of getting there.
"""

import math
from typing import NamedTuple

import numpy as np

from markovtext import viterbi
from markovtext.associate import cache_model
from markovtext.associate.cache_model import Scorer, recalls_successors
from markovtext.associate.segmentation import History, Lexicons, Segmenter
from markovtext.errors import Notify
from markovtext.lattice import Beam, Lattice, Spans
from markovtext.ngram.table import has_successors
from markovtext.ngram.vocabulary import UNKNOWN
from markovtext.runtime.arrays import Float64s, Int32s, Int64s
from markovtext.runtime.kernels import kernel
from markovtext.text.engines import engine
from markovtext.text.hashing import ROOT, Strings, descend
from markovtext.text.sorting import narrowed
from markovtext.text.tokenizer import Cut

_TAIL = 4  # of the tokenizer's words for each order: enough for a context and a half-typed word
_BEAM = Beam(25.0, 12)
_GUESSED = -3.0  # nats against a last word that only jieba's HMM knows; chosen on held-out text
_NO_SPANS = Spans.of([])
TYPED, STATE, WORDS, RANGES = range(4)  # the columns of `Hypotheses.facts`


class Hypotheses(NamedTuple):
    """In order of position. For each: how many characters of a word are typed; the state; how many
    words came before; and in each lexicon, the range of the words that it may be."""

    facts: Int64s  # (readings, 9)
    weight: Float64s


class Prompt:
    """The words first:stop of a sentence, which ends at the offset `end`."""

    def __init__(
        self,
        segmenter: Segmenter,
        cut: Cut,
        first: int,
        stop: int,
        end: int,
        history: History,
        complete: bool,
        alone: bool = False,
    ) -> None:
        model = segmenter.model
        self.segmenter, self.cut, self.history, self.stop = segmenter, cut, history, stop
        self.scorer = history.scorer
        state = cache_model.state_of(history.scorer, model.opening)
        if alone:  # a word by itself, and not the start of a sentence
            self.scorer, state = history.scorer._replace(table=model.associations), 0
        if stop - first > (tail := _TAIL * model.settings.order):
            first, state = stop - tail, 0
        self.first = first
        begin = cut.spans.starts.item(first) if first < stop else end
        self.text, self.codes = cut.normalised.text[begin:end], cut.normalised.codes[begin:end]
        spans = (
            segmenter.spans(cut, first, stop, end, history.lexicons) if first < stop else _NO_SPANS
        )
        if complete and segmenter.tokenizer.name.startswith("jieba"):
            self._doubt_last_guess(spans)
        found = cache_model.build(spans, end - begin, self.scorer, state, _BEAM)
        forward = viterbi.forward_scores(found.graph)
        facts, weight = np.empty((len(forward), 9), np.int64), np.empty(len(forward))
        size = _weigh(
            forward,
            found,
            self.codes,
            history.lexicons,
            self.scorer,
            complete,
            Hypotheses(facts, weight),
        )
        self.hypotheses = Hypotheses(facts[:size], weight[:size])

    def _doubt_last_guess(self, spans: Spans) -> None:
        """jieba's HMM makes a word of any characters that its dictionary leaves over. At the end of
        a text those are often a word and the start of the next: 再升 for 再 升级."""
        for at in np.flatnonzero(spans.label == UNKNOWN).tolist():
            word = self.text[spans.start[at] :]
            is_guess = spans.end[at] == len(self.text) and len(word) > 1 and not word.isascii()
            if is_guess and not engine(self.segmenter.tokenizer.name).knows(word):
                spans.prior[at] += _GUESSED

    @classmethod
    def of(
        cls, segmenter: Segmenter, cut: Cut, complete: bool = False, suggesting: bool = False
    ) -> "Prompt":
        """The last sentence of a text. For `suggesting`, the earlier ones are remembered, and a
        text of one word stands for all that word's uses."""
        opens = cut.opens.tobytes()
        first, stop = opens.rfind(1), len(opens) - 1
        history = segmenter.history(cut, 0, first) if suggesting else segmenter.no_history
        text = cut.normalised.text
        alone = (
            suggesting
            and first == 0 < stop
            and (
                (stop == 1 and (segmenter.tokenizer.folds or len(text) < 3 or text.isascii()))
                or (len(text) < 9 and segmenter.model.vocabulary.id_of(text) > 0)
            )
        )
        return cls(segmenter, cut, first, stop, len(text), history, complete, alone)

    @property
    def whole_state(self) -> int:
        """The scorer's state in the likeliest reading that ends with a whole word."""
        facts, weight = self.hypotheses
        return int(facts[np.where(facts[:, TYPED], -1, weight).argmax(), STATE])

    @property
    def state(self) -> int:
        """The table's part of that."""
        return self.whole_state >> 32

    def report(self, notify: Notify, advice: str) -> None:
        """Say so if the answer rests on less than was typed."""
        if self.first == self.stop:
            return
        model, (word,) = self.segmenter.model, self.cut.words(slice(self.stop - 1, self.stop))
        state = self.state
        known = model.vocabulary.id_of(word) or word.lower() in model.vocabulary.by_lower_case
        if not known and word not in self.history.novel:
            last = int(model.table.word[state]) if state else 0
            if not last:
                notify(f"“{word}” is not in the model: backing off to its commonest words{advice}")
            elif len(model.vocabulary[last]) < len(word) and self.segmenter.tokenizer.folds:
                part = model.vocabulary[last]
                notify(f"“{word}” is not in the model: going on from “{part}”{advice}")
        elif model.method.is_classroom:
            wanted = min(model.settings.order - 1, int(self.hypotheses.facts[-1, WORDS]))
            if wanted and (state < model.levels[wanted] or not has_successors(model.table, state)):
                notify("the corpus does not have this context: backing off to a shorter one")


@kernel(cost=12.0)
def _weigh(
    forward: Float64s,
    found: Lattice,
    codes: Int32s,
    lexicons: Lexicons,
    scorer: Scorer,
    complete: bool,
    out: Hypotheses,
) -> int:
    """Gather the nodes from which a word can reach the end of the text, or go past it."""
    size, count, top = len(codes), 0, -math.inf
    for position in range(0 if complete else size, size + 1):
        begin, end = found.first_node[position], found.first_node[position + 1]
        if begin == end or not _completions(lexicons, codes, position, out.facts, count):
            continue
        for node in range(begin, end):
            for column in range(RANGES, RANGES + 6):
                out.facts[count + node - begin, column] = out.facts[count, column]
        for node in range(begin, end):
            words, before = 0, node
            while before:
                words, before = words + 1, found.graph.source[found.graph.first[before]]
            out.facts[count, TYPED], out.facts[count, STATE] = size - position, found.state[node]
            out.facts[count, WORDS], out.weight[count] = words, forward[node]
            count, top = count + 1, max(top, forward[node])
    for hypothesis in range(count):
        out.weight[hypothesis] = math.exp(out.weight[hypothesis] - top)
    _let_others_speak(out, count, scorer, lexicons[0].words, lexicons[0].base)
    return count


def _completions(lexicons: Lexicons, codes: Int32s, position: int, facts: Int64s, row: int) -> bool:
    """Note the words of each lexicon that begin as `codes[position:]` and go on, if any do."""
    any_at_all = False
    for which in range(3):
        words = lexicons[which].words
        node, depth = ROOT, 0
        for at in range(position, len(codes)):  # the trie says sooner that there are none
            node = descend(lexicons[which].trie, node, codes[at]) if node >= 0 else -1
        low, high = 0, len(words.starts) if node >= 0 else 0
        while low < high and position + depth < len(codes):
            low, high = narrowed(words, low, high, depth, codes[position + depth])
            depth += 1
        if low < high and words.ends[low] - words.starts[low] == depth:
            low += 1
        facts[row, RANGES + 2 * which], facts[row, RANGES + 2 * which + 1] = low, high
        any_at_all |= low < high
    return any_at_all


def _let_others_speak(
    hypotheses: Hypotheses, count: int, scorer: Scorer, words: Strings, base: int
) -> None:
    """A last word with no successors says nothing of the next. It leaves its weight to the readings
    that do: 今天天气 to 天气. A lone character does not count, as 铁 tells nothing of 高铁."""
    facts, weight = hypotheses
    silent = speaking = 0.0
    for passing in range(2):
        for hypothesis in range(count):
            state = facts[hypothesis, STATE]
            if facts[hypothesis, TYPED] or recalls_successors(state):
                continue
            last = scorer.table.word[state >> 32] - base
            if not has_successors(scorer.table, state >> 32):
                if not passing:
                    silent += weight[hypothesis]
                elif speaking:
                    weight[hypothesis] = 0.0
            elif last >= 0 and words.ends[last] - words.starts[last] > 1:
                if not passing:
                    speaking += weight[hypothesis]
                elif speaking:
                    weight[hypothesis] += silent * (weight[hypothesis] / speaking)
