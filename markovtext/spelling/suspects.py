"""One sentence on the lattice, where its own words compete with names and with corrections.

A *suspect* is a correction that the best path makes.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from markovtext import lattice
from markovtext.associate import scorer
from markovtext.associate.segmentation import Segmenter
from markovtext.lattice import Beam, Spans
from markovtext.ngram.vocabulary import UNKNOWN
from markovtext.runtime.arrays import Bools, offsets
from markovtext.spelling import substitutions
from markovtext.spelling.confusable import Meant
from markovtext.spelling.names import names
from markovtext.spelling.pairs import Pairs
from markovtext.text.characters import CHINESE, SPACE
from markovtext.text.tokenizer import Cut

# In nats, chosen on held-out text.
_BEAM = Beam(16.0, 8)
_HOPELESS = 8.0  # behind the best path, with no context
_OWN, _NAME, _CHARACTER, _PAIR = range(4)  # who proposed a span
_TINY = 1e-9


class Suspect(NamedTuple):
    """`sentence[start:end]` may be wrong for `right`."""

    sentence: str
    start: int
    end: int
    right: str
    posterior: float  # of that correction, in whichever word
    as_written: float  # the posterior of no correction there
    as_name: float  # the share of that in which it is part of a name
    as_long_name: float  # of one of three characters or more
    word: str  # the corrected word on the best path; none for a user's pair of words
    alone: float  # log P(that word), with no context
    beside: float  # the log probability of the words on either side, for each character
    overall: float  # that of the whole path


class Sentence:
    """The words first:stop of a text."""

    def __init__(self, segmenter: Segmenter, cut: Cut, first: int, stop: int) -> None:
        self.begin, end = cut.spans.starts.item(first), cut.spans.ends.item(stop - 1)
        self._segmenter, seen = segmenter, cut.normalised
        self.text, self._codes = seen.text[self.begin : end], seen.codes[self.begin : end]
        self._kinds = seen.kinds[self.begin : end]
        self._own = segmenter.spans(cut, first, stop, end, segmenter.stack.lexicons)

    def suspects(self, meant: list[Meant], pairs: Pairs, protected: Bools) -> Iterator[Suspect]:
        """Given what each character may stand for, and which of them no pair may change."""
        segmenter, text = self._segmenter, self.text
        table = segmenter.model.table
        named = self._names()
        changed = substitutions.propose(self._codes, meant, segmenter.stack.lexicons)
        matches = [one for one in pairs.matches(text) if not protected[one[0] : one[1]].any()]
        paired = Spans.of([(start, end, one.label, one.prior) for start, end, one in matches])
        parts = [self._own, named, changed.spans, paired]
        firsts = offsets(np.array([len(part.end) for part in parts]))
        proposer = np.arange(len(parts)).repeat(np.diff(firsts))
        spans = self._past_spaces(Spans.joined(parts))
        known = np.where(spans.label < len(segmenter.model.vocabulary), spans.label, UNKNOWN)
        alone = np.log(table.probability[1 + known].clip(min=_TINY), dtype=np.float64)

        behind = lattice.shortfalls(spans.start, spans.end, spans.prior + alone, len(text))
        chosen = np.flatnonzero((behind < _HOPELESS) | (proposer == _OWN))
        found = scorer.build(
            spans.chosen(chosen), len(text), segmenter.scorer, segmenter.model.opening, _BEAM
        )
        path = found.best_path()
        taken = chosen[path.spans]
        if proposer[taken].max() < _CHARACTER:
            return
        posteriors = np.zeros(len(proposer))
        posteriors[chosen] = found.posteriors()
        scores = found.graph.weight[path.arcs] - spans.prior[taken] * (proposer[taken] > _NAME)
        # Digits, Latin and markup are unknown words, and say nothing of how well the model fits.
        is_chinese = self._kinds[spans.start[taken]] & CHINESE > 0
        scores, sizes = scores * is_chinese, (spans.end - spans.start)[taken] * is_chinese
        overall = scores.sum().item() / max(sizes.sum().item(), 1)
        of_changed = posteriors[firsts[_CHARACTER] : firsts[_PAIR]]

        for step in np.flatnonzero(proposer[taken] >= _CHARACTER).tolist():
            span = taken.item(step)
            if proposer[span] == _PAIR:
                start, end, replacement = matches[span - firsts[_PAIR]]
                right, word, posterior = replacement.right, "", posteriors[span]
            else:
                start, code = (one.item(span - firsts[_CHARACTER]) for one in changed[1:])
                end, right, word = start + 1, chr(code), segmenter.stack[spans.label.item(span)]
                posterior = of_changed[(changed.place == start) & (changed.right == code)].sum()
            here = posteriors * ((spans.start <= start) & (start < spans.end))
            as_written = max(here.sum() - of_changed[changed.place == start].sum(), _TINY)
            as_name = min(here[proposer == _NAME].sum() / as_written, 1.0)
            as_long_name = (
                here[(proposer == _NAME) & (spans.end - spans.start > 2)].sum() / as_written
            )
            others = [other for other in (step - 1, step + 1) if 0 <= other < len(taken)]
            size = sizes[others].sum()
            beside = scores[others].sum() / size if size else overall
            yield Suspect(
                text,
                start,
                end,
                right,
                float(posterior),
                float(as_written),
                float(as_name),
                float(as_long_name),
                word,
                alone.item(span),
                float(beside),
                overall,
            )

    def _names(self) -> Spans:
        """A name has its own probability, but it stands where a pronoun does, or any new word."""
        found, model = names().spans(self.text, self._codes), self._segmenter.model
        parts = []
        for label in {UNKNOWN, model.vocabulary.id_of("他")}:
            prior = found.prior - np.float32(math.log(2 * model.table.probability[1 + label]))
            parts.append(found._replace(label=np.full_like(found.label, label), prior=prior))
        return Spans.joined(parts)

    def _past_spaces(self, spans: Spans) -> Spans:
        """A span takes in the white space after it, as the sentence's own do."""
        if not (is_space := self._kinds == SPACE).any():
            return spans
        solid = np.flatnonzero(np.append(~is_space, True)).astype(np.int32)
        return spans._replace(end=solid[solid.searchsorted(spans.end)])
