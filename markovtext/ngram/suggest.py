"""Next words and completions in one ranking.

The text may end with a whole word, or inside one that began at any of its last word boundaries.
Each such reading has the probability of the words before that boundary. A way of going on is
scored by the sum, over the readings, of that probability times the probability of its word.
"""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from markovtext.ngram import table
from markovtext.ngram.estimate import Estimate
from markovtext.ngram.predictor import Context
from markovtext.ngram.prompt import Prompt, first_kept
from markovtext.ngram.vocabulary import UNKNOWN, longer_than
from markovtext.text.blocklist import Blocklist

_BOUNDARIES = 7  # how many words back a half-typed word may begin


class Suggestion(NamedTuple):
    """One way to go on."""

    word: str
    append: str  # what to add to the text: all of a next word, or the rest of a half-typed one
    probability: float
    count: int  # type: ignore[assignment]  # after the longest context that matched


class Candidate(NamedTuple):
    """A suggestion in the model's own terms."""

    word: str
    typed: int  # how many of its characters are there already
    context: Context
    probability: float


class _Reading(NamedTuple):
    typed: int
    context: Context
    chances: dict[str, float]  # by the text that is appended; weighted, not normalised


def candidates(
    prompt: Prompt, k: int, least: int, complete: bool, extras: list[str]
) -> list[Candidate]:
    """The k best. `extras` are the sorted dictionary words that the model lacks."""
    predictor, context = prompt.predictor, prompt.contexts[-1]
    ids, chances = predictor.likeliest(context, k, least)
    words = list(map(predictor.word_of, ids.tolist()))
    readings, weight = _half_typed(prompt, extras) if complete else ([], 1.0)
    if not readings and not extras:
        return [Candidate(w, 0, context, p) for w, p in zip(words, chances.tolist(), strict=True)]

    scores = dict(readings[0].chances) if readings else {}
    for reading in readings[1:]:
        for tail, chance in reading.chances.items():
            scores[tail] = scores.get(tail, 0.0) + chance
    total = weight + sum(scores.values())

    # Any next word but the k best can only win if a completion appends the same text, and then
    # gains no more than the k-th best has.
    reach = weight * float(chances[-1]) if len(chances) == k else 0.0
    floor = sorted(scores.values())[-k] - reach if len(scores) >= k else 0.0
    scores = {tail: score for tail, score in scores.items() if score >= floor or tail in words}
    ahead = dict(zip(words, chances.tolist(), strict=True))
    if others := [tail for tail in scores if tail not in ahead and predictor.id_of(tail)]:
        ids = np.array(list(map(predictor.id_of, others)), np.int32)
        ahead.update(zip(others, predictor.chances(context, ids).tolist(), strict=True))
    if extras:
        share = _unknown_chance(prompt, context) / len(extras)
        for word in extras[:k]:
            ahead.setdefault(word, share)
    next_words = {prompt.style.appended(word): weight * p for word, p in ahead.items()}
    readings.append(_Reading(0, context, next_words))
    for appended, chance in next_words.items():
        scores[appended] = scores.get(appended, 0.0) + chance

    best = []
    for appended in sorted(scores, key=scores.__getitem__, reverse=True)[:k]:
        typed, context, _ = max(readings, key=lambda reading: reading.chances.get(appended, -1))
        word = prompt.text[-typed:] + appended if typed else appended.lstrip()
        best.append(Candidate(word, typed, context, scores[appended] / total))
    return best


def suggest(
    prompt: Prompt, k: int, least: int, complete: bool, extras: list[str], block: Blocklist | None
) -> list[Suggestion]:
    """The k best, as users see them."""

    def search(n: int) -> list[Suggestion]:
        found = candidates(prompt, n, least, complete, extras)
        return list(map(partial(shown, prompt), found, _counts(prompt.model, found)))

    return first_kept(search, lambda found: allowed(found, prompt.style.text, block), k, 2**31)


def shown(prompt: Prompt, candidate: Candidate, count: int) -> Suggestion:
    """A candidate in the script and spacing of the text."""
    style = prompt.style
    word = style.word(candidate.word)
    if typed := candidate.typed:
        return Suggestion(style.completed(word, typed), word[typed:], candidate.probability, count)
    return Suggestion(word, style.appended(word), candidate.probability, count)


def allowed(
    found: Iterable[Suggestion], text: str, block: Blocklist | None
) -> Iterator[Suggestion]:
    """Leave out what is blocked, and what appends the same as a better suggestion."""
    seen = set()
    for one in found:
        if one.append not in seen and not (
            block and (block.blocks(one.append, text) or block.blocks(one.word))
        ):
            seen.add(one.append)
            yield one


def _half_typed(prompt: Prompt, extras: list[str]) -> tuple[list[_Reading], float]:
    """The readings that end inside a word, and the weight of the one that does not."""
    predictor = prompt.predictor
    readings: list[_Reading] = []
    weight = 1.0  # P(the words so far), counted from the first boundary that has a reading
    for i in range(max(len(prompt.ids) - _BOUNDARIES, 0), len(prompt.ids)):
        context, rest = prompt.contexts[i], prompt.text[prompt.starts[i] :]
        words, ids = predictor.completions(rest)
        listed = longer_than(rest, extras) if extras else ()
        if words or listed:
            typed = len(rest)
            chances = (weight * predictor.chances(context, np.array(ids, np.int32))).tolist()
            tails = dict(zip([word[typed:] for word in words], chances, strict=True))
            for j in listed:  # those that fit share the probability of <unk>
                share = weight * _unknown_chance(prompt, context) / len(listed)
                tails[extras[j][typed:]] = tails.get(extras[j][typed:], 0.0) + share
            readings.append(_Reading(typed, context, tails))
        if readings and predictor.memory:
            weight *= float(predictor.chances(context, np.array([prompt.ids[i]], np.int32))[0])
        elif readings:
            weight *= prompt.chances[i]
    return readings, weight


def _unknown_chance(prompt: Prompt, context: Context) -> float:
    return float(prompt.predictor.chances(context, np.array([UNKNOWN], np.int32))[0])


def _counts(model: Estimate, found: list[Candidate]) -> list[int]:
    states = np.array([candidate.context.state for candidate in found], np.int32)
    words = np.array([model.vocabulary.index.get(one.word, UNKNOWN) for one in found], np.int32)
    nodes = table.find(model.table, states, words).tolist()
    return [model.frequency.item(node) if node >= 0 else 0 for node in nodes]
