"""The true k best ways to go on from a prompt, next words and completions in one ranking.

    score(append) = Σ over the readings of  weight · P(what is typed of a word + append | state)

No search scans the vocabulary. Each reading names its own best few words, and those are scored in
full. Any other word scores at most the sum of what the last of each few did; if the k-th best
reaches that, the answer is exact (Fagin's threshold algorithm), and otherwise the search widens.
"""

from typing import NamedTuple

import numpy as np

from markovtext.associate.cache_model import Scorer, fitted_total, for_model, recalled, usual_total
from markovtext.associate.prompt import RANGES, STATE, TYPED, WORDS, Hypotheses, Prompt
from markovtext.associate.segmentation import Lexicons
from markovtext.ngram.table import Wanted, back_off, insert_ranked, mass, rank
from markovtext.ngram.vocabulary import UNKNOWN
from markovtext.runtime.arrays import Float64s, Int8s, Int64s, Uint32s
from markovtext.runtime.kernels import kernel
from markovtext.text.hashing import ROOT, descend, slot_of

_UNSURE = -1
_UNMEASURED = 1e-3  # of a negligible share: so light a reading changes no probability that is shown
_NOT_REMEMBERED = (1 << 31) - 1  # an id that no word has
_ALPHABETS_END = 0x2000


class Candidate(NamedTuple):
    """A suggestion in the model's own terms."""

    word: int
    typed: int  # how many of its characters are there already
    state: int  # of the table, before it
    matched: int
    count: int  # type: ignore[assignment]
    probability: float


class _Search(NamedTuple):
    hypotheses: Hypotheses
    lexicons: Lexicons
    scorer: Scorer
    classes: Int8s
    lowest_class: int
    after_latin: bool  # a Latin next word then adds a space, which a completion does not


class _Work(NamedTuple):
    totals: Float64s  # (readings, 2) the memory's Σ c_1; and the probability of all its words
    own: Int64s  # the best few words of one reading
    own_chances: Float64s
    seen: Int64s  # a hash table of (typed, word)
    best: Int64s  # (k,) reading << 32 | word
    scores: Float64s


def candidates(
    prompt: Prompt, k: int, lowest_class: int, after_latin: bool = False
) -> list[Candidate]:
    """The k best, best first."""
    model, hypotheses = prompt.segmenter.model, prompt.hypotheses
    search = _Search(
        hypotheses,
        prompt.history.lexicons,
        prompt.scorer,
        model.vocabulary.classes,
        lowest_class,
        after_latin,
    )
    size, remembered = len(hypotheses.weight), len(prompt.scorer.cache.words)
    k = min(k, 4 * len(model.vocabulary) + remembered + len(prompt.segmenter.extras))
    few, negligible = k + 3, 2e-3 / k
    rows, scores = np.empty((k, 5), np.int64), np.empty(k)
    while True:
        seen = np.zeros(4 * (2 * few * size + remembered * size) + 16, np.int64)
        work = _Work(
            np.empty((size, 2)),
            np.empty(few, np.int64),
            np.empty(few),
            seen,
            np.empty(k, np.int64),
            scores,
        )
        if (found := _search(search, negligible, model.frequency, work, rows)) != _UNSURE:
            pairs = zip(rows[:found].tolist(), scores.tolist(), strict=False)
            return [Candidate(*row, score) for row, score in pairs]  # type: ignore[call-arg]
        few, negligible = 3 * few, negligible / 1000 if negligible > 1e-9 else 0.0


@kernel(
    cost=lambda search, _, __, work, ___: (
        len(work.totals) * (len(work.own) ** 2 + len(search.classes) / 100) + 8 * len(work.seen)
    )
)
def _search(
    search: _Search, negligible: float, frequency: Uint32s, work: _Work, out: Int64s
) -> int:
    """A reading with less than the share `negligible` of the whole names no words."""
    facts, weight = search.hypotheses
    scorer, whole, unnamed, found = search.scorer, 0.0, 0.0, 0
    for hypothesis in range(len(weight) - 1, -1, -1):  # those that end with a whole word come first
        work.totals[hypothesis, 1] = weight[hypothesis]
        if weight[hypothesis] < negligible * _UNMEASURED * whole:
            work.totals[hypothesis, 0] = usual_total(scorer.cache)
            continue
        work.totals[hypothesis, 0] = (
            fitted_total(scorer, facts[hypothesis, STATE]) if weight[hypothesis] else 0.0
        )
        work.totals[hypothesis, 1] = weight[hypothesis] * _mass(search, work, hypothesis)
        whole += work.totals[hypothesis, 1]
    for hypothesis in range(len(weight) - 1, -1, -1):
        if work.totals[hypothesis, 1] <= negligible * whole:
            unnamed += work.totals[hypothesis, 1]
            continue
        low, high = facts[hypothesis, RANGES], facts[hypothesis, RANGES + 1]
        base = search.lexicons[0].base
        wanted = Wanted(search.classes, search.lowest_class, base + low, base + high, 0)
        size = rank(
            work.own, work.own_chances, scorer.table, facts[hypothesis, STATE] >> 32, wanted
        )
        if size == len(work.own):
            unnamed += (
                weight[hypothesis]
                * _model_share(search, work, hypothesis)
                * work.own_chances[size - 1]
            )
        low, high = facts[hypothesis, RANGES + 4], facts[hypothesis, RANGES + 5]
        listed = min(high - low, len(work.own))  # a dictionary's words are all equally likely
        for i in range(size + listed + len(scorer.cache.words)):
            if i < size:
                word = work.own[i]
            elif i < size + listed:
                word = search.lexicons[2].base + low + i - size
            else:
                word = scorer.cache.words[i - size - listed]
            if _may_be(search, hypothesis, word, search.lowest_class):
                found = _consider(search, work, found, hypothesis, word)
    if unnamed and (found < len(work.best) or work.scores[found - 1] < unnamed * (1 - 1e-9)):
        return _UNSURE
    for i in range(found):
        work.scores[i] /= whole
        _describe(search, frequency, work.best[i] >> 32, work.best[i] & 0xFFFFFFFF, out, i)
    return found


def _lexicon_of(search: _Search, word: int) -> int:
    return 0 if word < len(search.classes) else 2 if word >> 30 else 1


def _may_be(search: _Search, hypothesis: int, word: int, lowest_class: int) -> bool:
    which, facts = _lexicon_of(search, word), search.hypotheses.facts
    at = word - search.lexicons[which].base
    inside = facts[hypothesis, RANGES + 2 * which] <= at < facts[hypothesis, RANGES + 2 * which + 1]
    return bool(inside and search.lexicons[which].classes[at] >= lowest_class)


def _chance(search: _Search, work: _Work, hypothesis: int, word: int) -> float:
    """P(word | the reading's state). The dictionary's words that fit share that of <unk>."""
    facts, table = search.hypotheses.facts, search.scorer.table
    state, which = facts[hypothesis, STATE], _lexicon_of(search, word)
    given = back_off(table, state >> 32, for_model(table, word))[0]
    listed = facts[hypothesis, RANGES + 5] - facts[hypothesis, RANGES + 4]
    share = 1.0 if which == 0 else 1 / max(listed, 1) if which == 2 else 0.0
    if not len(search.scorer.cache.words):
        return given * share
    return recalled(search.scorer, state, word, given, share, work.totals[hypothesis, 0])


def _model_share(search: _Search, work: _Work, hypothesis: int) -> float:
    """What the memory leaves of the model's probabilities."""
    state = search.hypotheses.facts[hypothesis, STATE]
    return recalled(search.scorer, state, _NOT_REMEMBERED, 1.0, 1.0, work.totals[hypothesis, 0])


def _mass(search: _Search, work: _Work, hypothesis: int) -> float:
    """The probability that the next word begins as it was typed."""
    facts, table, base = search.hypotheses.facts, search.scorer.table, search.lexicons[0].base
    if not facts[hypothesis, TYPED]:
        return 1.0
    state, share = facts[hypothesis, STATE] >> 32, _model_share(search, work, hypothesis)
    total = share * mass(
        table, state, base + facts[hypothesis, RANGES], base + facts[hypothesis, RANGES + 1]
    )
    if facts[hypothesis, RANGES + 4] < facts[hypothesis, RANGES + 5]:
        total += share * back_off(table, state, UNKNOWN)[0]
    for word in search.scorer.cache.words:
        if _may_be(search, hypothesis, word, 0):
            total += _chance(search, work, hypothesis, word)
            total -= share * back_off(table, state, word)[0] if word < len(search.classes) else 0.0
    return total


def _consider(search: _Search, work: _Work, found: int, hypothesis: int, word: int) -> int:
    """Score what this word appends, under every reading; rank it under the one that gives most."""
    facts, weight = search.hypotheses
    if work.seen[slot_of(work.seen, (facts[hypothesis, TYPED] + 1) << 32 | word)]:
        return found
    score, most, item = 0.0, 0.0, hypothesis << 32 | word
    for which in range(3):
        twin = typed = -1
        for other in range(len(weight)):
            if facts[other, RANGES + 2 * which] == facts[other, RANGES + 2 * which + 1]:
                continue
            if facts[other, TYPED] != typed:
                typed, twin = facts[other, TYPED], _twin(search, hypothesis, word, other, which)
                if twin >= 0:
                    work.seen[slot_of(work.seen, (typed + 1) << 32 | twin)] = (
                        typed + 1
                    ) << 32 | twin
            if twin >= 0 and weight[other]:
                part = weight[other] * _chance(search, work, other, twin)
                score += part
                most, item = (part, other << 32 | twin) if part > most else (most, item)
    return insert_ranked(work.best, work.scores, found, item, score) if score > 0 else found


def _twin(search: _Search, hypothesis: int, word: int, other: int, which: int) -> int:
    """The word of a lexicon that appends, in the other reading, what `word` does in this; or -1."""
    facts, lexicon, own = (
        search.hypotheses.facts,
        search.lexicons[which],
        search.lexicons[_lexicon_of(search, word)],
    )
    typed, other_typed = facts[hypothesis, TYPED], facts[other, TYPED]
    if typed == other_typed and own.base == lexicon.base:
        return word
    start, end = own.words.starts[word - own.base] + typed, own.words.ends[word - own.base]
    if (
        search.after_latin
        and (typed == 0) != (other_typed == 0)
        and own.words.codes[start] < _ALPHABETS_END
    ):
        return -1
    node, prefix = ROOT, lexicon.words.starts[facts[other, RANGES + 2 * which]]
    for i in range(other_typed + end - start):
        code = (
            lexicon.words.codes[prefix + i]
            if i < other_typed
            else own.words.codes[start + i - other_typed]
        )
        node = descend(lexicon.trie, node, code)
        if node < 0:
            return -1
    twin: int = lexicon.base + lexicon.trie.numbers[node] - 1
    return (
        twin if twin >= lexicon.base and _may_be(search, other, twin, search.lowest_class) else -1
    )


def _describe(
    search: _Search, frequency: Uint32s, hypothesis: int, word: int, out: Int64s, row: int
) -> None:
    """The fields of a `Candidate`. What is typed of a word counts as one word that matched."""
    facts, table = search.hypotheses.facts, search.scorer.table
    typed, state, matched, count = facts[hypothesis, TYPED], facts[hypothesis, STATE] >> 32, 0, 0
    if word < len(search.classes):
        _, context, node = back_off(table, state, word)
        first_of_order = 1
        while context >= first_of_order:
            matched, first_of_order = matched + 1, table.first[first_of_order]
        matched = min(matched, facts[hypothesis, WORDS]) + (typed > 0)
        count = frequency[node] if matched else 0
    out[row, 0], out[row, 1], out[row, 2], out[row, 3], out[row, 4] = (
        word,
        typed,
        state,
        matched,
        count,
    )
