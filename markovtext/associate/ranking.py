"""The true k best ways to go on from a prompt, next words and completions in one ranking.

    score(append) = Σ over the hypotheses of  weight · P(what is typed of a word + append | state)

No search scans the vocabulary. Each hypothesis names its own best few words, and those are scored
in full. Any other word scores at most the sum of what the last of each few did; if the k-th best
reaches that, the answer is exact (Fagin's threshold algorithm), and otherwise the search widens.
"""

from typing import NamedTuple

import numpy as np

from markovtext.associate.lexicons import Lexicons, level_of
from markovtext.associate.prompt import HIGH, LOW, Hypotheses, Prompt
from markovtext.associate.scorer import Scorer, for_model, variant_of
from markovtext.ngram.table import Table, Wanted, back_off, mass, rank
from markovtext.ngram.vocabulary import UNKNOWN
from markovtext.runtime.arrays import Float64s, Int8s, Int64s, Uint32s, insert_ranked
from markovtext.runtime.kernels import kernel
from markovtext.text.hashing import ROOT, descend, slot_of

_UNSURE = -1
_UNMEASURED = 1e-3  # of a negligible share: so light a hypothesis changes no figure shown
_ALL = (1 << 31) - 1  # more words than there are
_ALPHABETS_END = 0x2000


class Candidate(NamedTuple):
    """A suggestion in the model's own terms."""

    word: int
    typed: int  # how many of its characters are there already
    context: int  # of the table, before it
    before: int  # how many words the text has there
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
    mass: Float64s  # (hypotheses,) the weight of all the words that it may go on with
    own: Int64s  # the best few words of one hypothesis
    own_chances: Float64s
    seen: Int64s  # a hash table of (typed, word)
    best: Int64s  # (k,) hypothesis << 32 | word
    scores: Float64s


class Ranking(NamedTuple):
    """The best candidates, best first."""

    candidates: list[Candidate]
    between_words: float  # the probability that the text ends with a whole word


def ranked(prompt: Prompt, k: int, lowest_class: int, after_latin: bool = False) -> Ranking:
    """The k best."""
    model, stack, scorer = prompt.segmenter.model, prompt.segmenter.stack, prompt.scorer
    classes = model.vocabulary.classes
    search = _Search(prompt.hypotheses, stack.lexicons, scorer, classes, lowest_class, after_latin)
    size = len(prompt.hypotheses.weight)
    k = min(k, 4 * stack.size)
    few, negligible = k + 3, 2e-3 / k
    columns, best, scores = np.empty((6, k), np.int64), np.empty(k, np.int64), np.empty(k)
    while True:
        own = np.empty(few, np.int64), np.empty(few)
        seen = np.zeros(4 * size * few * len(stack.lexicons) + 16, np.int64)
        work = _Work(np.empty(size), *own, seen, best, scores)
        found, between_words = _search(search, negligible, model.frequency, work, columns)
        if found != _UNSURE:
            rows = map(
                Candidate, *columns[:, :found].tolist(), scores[:found].tolist(), strict=True
            )
            return Ranking(list(rows), between_words)
        few, negligible = 3 * few, negligible / 1000 if negligible > 1e-9 else 0.0


@kernel(
    cost=lambda search, _, __, work, ___: (
        len(work.mass) * (len(work.own) ** 2 + len(search.classes) / 100) + 6 * len(work.seen)
    ),
    variant=lambda search, *_: (len(search.lexicons), variant_of(search.scorer)),
)
def _search(
    search: _Search, negligible: float, frequency: Uint32s, work: _Work, out: Int64s
) -> tuple[int, float]:
    """A hypothesis with less than the share `negligible` of the whole names no words."""
    weight, typed, state, _, ranges = search.hypotheses
    scorer, whole, between_words, unnamed, found = search.scorer, 0.0, 0.0, 0.0, 0
    for h in range(len(weight) - 1, -1, -1):  # Those that end with a whole word come first.
        work.mass[h] = weight[h]
        if weight[h] > negligible * _UNMEASURED * whole:
            work.mass[h] *= _prefix_probability(search, h)
            whole += work.mass[h]
            between_words += work.mass[h] * (typed[h] == 0)
    for h in range(len(weight) - 1, -1, -1):
        if work.mass[h] <= negligible * whole:
            unnamed += work.mass[h]
            continue
        wanted = Wanted(
            search.classes, search.lowest_class, ranges[h, 0, LOW], ranges[h, 0, HIGH], 0
        )
        size = rank(work.own, work.own_chances, scorer.table, state[h], wanted)
        if size == len(work.own):
            unnamed += weight[h] * work.own_chances[size - 1]
        for i in range(size + _listed(search, h, len(work.own))):
            word = work.own[i] if i < size else _listed_word(search, h, len(work.own), i - size)
            if _may_be(search, h, word):
                found = _consider(search, work, found, h, word)
    if unnamed and (found < len(work.best) or work.scores[found - 1] < unnamed * (1 - 1e-9)):
        return _UNSURE, 0.0
    for i in range(found):
        work.scores[i] /= whole
        _describe(search, frequency, work.best[i] >> 32, work.best[i] & 0xFFFFFFFF, out, i)
    return found, between_words / whole if whole else 1.0


def _fitting(search: _Search, h: int, level: int) -> int:
    """How many words of a lexicon fit the hypothesis."""
    return int(search.hypotheses.ranges[h, level, HIGH] - search.hypotheses.ranges[h, level, LOW])


def _listed(search: _Search, h: int, most: int) -> int:
    """How many fit that the model lacks, counting at most so many of each lexicon."""
    total = 0
    for level in range(1, len(search.lexicons)):
        total += min(_fitting(search, h, level), most)
    return total


def _listed_word(search: _Search, h: int, most: int, i: int) -> int:
    """The i-th of the `_listed` words, which are all equally likely."""
    level = 1
    while i >= min(_fitting(search, h, level), most):
        i, level = i - min(_fitting(search, h, level), most), level + 1
    return int(search.hypotheses.ranges[h, level, LOW] + i)


def _may_be(search: _Search, h: int, word: int) -> bool:
    level, ranges = level_of(search.lexicons, word), search.hypotheses.ranges
    lexicon = search.lexicons[level]
    fits = ranges[h, level, LOW] <= word < ranges[h, level, HIGH]
    return bool(fits and lexicon.classes[word - lexicon.base] >= search.lowest_class)


def _chance(search: _Search, h: int, word: int) -> float:
    """P(word | the state of hypothesis h)."""
    table = search.scorer.table
    given = back_off(table, search.hypotheses.state[h], for_model(table, word))[0]
    return given if word < len(search.classes) else given / _listed(search, h, _ALL)


def _prefix_probability(search: _Search, h: int) -> float:
    """The probability that the next word begins as it was typed."""
    table, ranges, state = search.scorer.table, search.hypotheses.ranges, search.hypotheses.state[h]
    if not search.hypotheses.typed[h]:
        return 1.0
    total = mass(table, state, ranges[h, 0, LOW], ranges[h, 0, HIGH])
    return total + back_off(table, state, UNKNOWN)[0] if _listed(search, h, 1) else total


def _consider(search: _Search, work: _Work, found: int, h: int, word: int) -> int:
    """Score what a word appends under every hypothesis, and rank it under the likeliest."""
    weight, typed, _, _, ranges = search.hypotheses
    if work.seen[slot_of(work.seen, (typed[h] + 1) << 32 | word)]:
        return found
    score, most, item = 0.0, 0.0, h << 32 | word
    for level in range(len(search.lexicons)):
        twin = twin_typed = -1
        for other in range(len(weight)):
            if ranges[other, level, LOW] == ranges[other, level, HIGH]:
                continue
            if typed[other] != twin_typed:
                twin_typed, twin = typed[other], _twin(search, h, word, other, level)
                if twin >= 0:
                    key = (twin_typed + 1) << 32 | twin
                    work.seen[slot_of(work.seen, key)] = key
            if twin >= 0 and weight[other]:
                part = weight[other] * _chance(search, other, twin)
                score += part
                most, item = (part, other << 32 | twin) if part > most else (most, item)
    return insert_ranked(work.best, work.scores, found, item, score) if score > 0 else found


def _twin(search: _Search, h: int, word: int, other: int, level: int) -> int:
    """The word of a lexicon that appends under another hypothesis what `word` does; or -1."""
    typed, other_typed = search.hypotheses.typed[h], search.hypotheses.typed[other]
    own_level = level_of(search.lexicons, word)
    if typed == other_typed and own_level == level:
        return word
    own, lexicon = search.lexicons[own_level], search.lexicons[level]
    start, end = own.words.starts[word - own.base] + typed, own.words.ends[word - own.base]
    only_one_completes = (typed == 0) != (other_typed == 0)
    if search.after_latin and only_one_completes and own.words.codes[start] < _ALPHABETS_END:
        return -1
    node = ROOT
    prefix = lexicon.words.starts[search.hypotheses.ranges[other, level, LOW] - lexicon.base]
    for i in range(prefix, prefix + other_typed):
        node = descend(lexicon.trie, node, lexicon.words.codes[i])
    for i in range(start, end):
        node = descend(lexicon.trie, node, own.words.codes[i])
        if node < 0:
            return -1
    twin: int = lexicon.base + lexicon.trie.numbers[node] - 1
    is_word = twin >= lexicon.base and _may_be(search, other, twin)
    return twin if is_word else -1


def _describe(search: _Search, frequency: Uint32s, h: int, word: int, out: Int64s, i: int) -> None:
    """The fields of a `Candidate`. What is typed of a word counts as one word that matched."""
    typed, context = search.hypotheses.typed[h], search.hypotheses.state[h]
    table, matched, count = search.scorer.table, 0, 0
    if word < len(search.classes):
        _, used, node = back_off(table, context, word)
        while used and not frequency[node] and _is_below_back_off(table, used, node):
            _, used, node = back_off(table, table.suffix[used], word)
        first_of_order = 1
        while used >= first_of_order:
            matched, first_of_order = matched + 1, table.first[first_of_order]
        matched = min(matched, search.hypotheses.words_before[h]) + (typed > 0)
        count = frequency[node] if matched else 0
    out[0, i], out[1, i], out[2, i] = word, typed, context
    out[3, i], out[4, i], out[5, i] = search.hypotheses.words_before[h], matched, count


def _is_below_back_off(table: Table, context: int, node: int) -> bool:
    """A pruned model may list an n-gram only to say that it is rare, which is no evidence."""
    shorter = back_off(table, table.suffix[context], table.word[node])[0]
    return bool(table.probability[node] <= table.backoff[context] * shorter)
