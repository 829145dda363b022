"""Mixing the words that the cache model expects into those of the n-gram model."""

import numpy as np

from markovtext.associate.cache_model import FIT, TINY, Memories
from markovtext.associate.history.texts import keys_of
from markovtext.associate.prompt import Prompt
from markovtext.associate.style import Style
from markovtext.associate.successors import Asked, successors
from markovtext.associate.suggestion import BACK_OFF, NEARBY, SEEN, Offer, Suggestion
from markovtext.ngram import table
from markovtext.ngram.vocabulary import PUNCTUATION, UNKNOWN
from markovtext.text.hashing import look_up, strings_of


class Recall:
    """What is remembered to follow a prompt, of up to so many words."""

    def __init__(
        self, prompt: Prompt, style: Style, memories: Memories, words: int, lowest_class: int
    ) -> None:
        # Few of the words that were met elsewhere can open a clause, or make a phrase.
        anywhere = words == 1 and not (prompt.completes and prompt.opens_clause)
        punctuation, shortest = lowest_class == PUNCTUATION, prompt.last_word_size()
        asked = Asked(words, punctuation, prompt.completes, shortest, anywhere)
        self._found, self._style = successors(memories, asked), style
        votes, model = self._found.votes, prompt.scorer.table
        ids = prompt.segmenter.model.vocabulary.ids(votes.keys)
        here = table.step(model, np.full(len(ids), prompt.state, np.int32), ids)[0]
        fit = np.maximum(here, TINY) / np.maximum(model.probability[1 + ids], TINY)
        self._alone = votes.alone * fit**FIT
        self._by_model = here * (ids != UNKNOWN) * anywhere

    def mixed(self, offers: list[Offer], between_words: float, n: int) -> list[Offer]:
        """The n-gram model's offers and the n likeliest others, with the probabilities of both
        models. `between_words` is the probability that the text ends with a whole word."""
        _, votes, trie, rest = self._found
        alone = self._alone * between_words
        if (whole := alone.sum()) > (usual := votes.alone.sum()):
            alone *= rest / (rest + whole - usual)  # so that all still sum to at most 1
        rest = max(rest - float(alone.sum()), 0.0)
        added = strings_of([offer.suggestion.append.lstrip() for offer in offers])
        numbers = look_up(trie, added._replace(codes=keys_of(added.codes))).tolist()
        scores = votes.in_context + alone + rest * between_words * self._by_model
        mixed, others = [], set(np.argsort(-scores, kind="stable")[:n].tolist()) - set(numbers)
        for (one, evidence), vote in zip(offers, numbers, strict=True):
            probability = rest * one.probability
            if vote >= 0:
                in_context, nearby = votes.in_context.item(vote), alone.item(vote)
                if in_context > probability:  # It keeps the spelling and spacing that were met.
                    one = self._suggestion(vote, 0.0)._replace(count=one.count, matched=one.matched)
                evidence = max(evidence, _evidence(in_context, nearby, probability))
                probability = min(probability + in_context + nearby, 1.0)
            mixed.append(Offer(Suggestion(*one[:2], probability, *one[3:]), evidence))
        for vote in sorted(others):
            score, in_context = scores.item(vote), votes.in_context.item(vote)
            evidence = _evidence(in_context, alone.item(vote), score - alone.item(vote))
            mixed.append(Offer(self._suggestion(vote, min(score, 1.0)), evidence))
        return [offer for offer in mixed if offer.suggestion.probability > 0]

    def _suggestion(self, vote: int, probability: float) -> Suggestion:
        typed, gap, text = self._found.written(vote)
        style = self._style
        word = style.recalled(typed + text)
        if typed:
            return Suggestion(style.completed(word, len(typed)), word[len(typed) :], probability, 0)
        has_spacing = style.keeps_spaces and self._found.votes.in_context[vote] > 0
        return Suggestion(word, gap + word if has_spacing else style.appended(word), probability, 0)


def _evidence(in_context: float, nearby: float, by_model: float) -> int:
    return SEEN if in_context or nearby > by_model else NEARBY if nearby else BACK_OFF
