"""Words that open a clause, for a model that has seen none after punctuation, as `general` has
not. Back-off would offer its commonest words there, and no clause begins with 的 or 了."""

from functools import cache

from markovtext.associate.prompt import CLAUSE_MARKS, SENTENCE_MARKS, Prompt
from markovtext.associate.ranking import Candidate
from markovtext.ngram.table import has_successors
from markovtext.runtime.files import read_text, shipped

_USUAL, _CUED = 0.35, 0.4  # how much of the probability a list of each kind has
_FLATNESS = 4  # Within a list, the n-th word's share goes as 1 / (n + this).


def openers(prompt: Prompt) -> list[Candidate]:
    """The openers that the model has, best first; or none, where they are not needed."""
    if not prompt.opens_clause or has_successors(prompt.scorer.table, prompt.state):
        return []
    mark = prompt.text.rstrip()[-1:]
    lists = _lists()
    place = (
        "<clause>" if mark and mark in CLAUSE_MARKS else "<sentence>" if prompt.stop else "<text>"
    )
    shares = _shares(lists[place], _USUAL)
    if place == "<clause>" and (cued := _cued(prompt)):
        shares |= {word: shares.get(word, 0) + p for word, p in _shares(cued, _CUED).items()}
    id_of, best = prompt.segmenter.model.vocabulary.id_of, sorted(shares, key=lambda w: -shares[w])
    return [Candidate(number, 0, 0, 0, 0, 0, shares[w]) for w in best if (number := id_of(w))]


def _cued(prompt: Prompt) -> list[str]:
    """What the clause before calls for, by its first cue: 虽然 calls for 但是. A cue of one
    character is part of many words, so it counts only at either end of the clause."""
    text = prompt.cut.normalised.text.rstrip()[:-1]
    clause = text[1 + max(map(text.rfind, CLAUSE_MARKS + SENTENCE_MARKS + "\n")) :]
    places = [
        (clause.find(cue), words)
        for cue, words in _lists().items()
        if cue in clause and (len(cue) > 1 or cue in (clause[0], clause[-1]))
    ]
    return min(places)[1] if places else []


def _shares(words: list[str], total: float) -> dict[str, float]:
    weights = [1 / (n + _FLATNESS) for n in range(len(words))]
    scale = total / sum(weights)
    return {word: scale * weight for word, weight in zip(words, weights, strict=True)}


@cache
def _lists() -> dict[str, list[str]]:
    lines = read_text(shipped("openers.tsv"), "utf-8").splitlines()
    rows = [line.split("\t") for line in lines if not line.startswith("#")]
    return {cue: words.split() for cues, words in rows for cue in cues.split()}
