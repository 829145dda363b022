"""Wrong characters mended: the noisy channel again, with the text itself as what was received."""

from collections.abc import Iterator
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from markovtext.associate.history.suffixes import Suffixes
from markovtext.associate.memories import tiers_of
from markovtext.associate.segmentation import Segmenter
from markovtext.errors import ModelError
from markovtext.output.display import Rows
from markovtext.spelling import confidence, protection
from markovtext.spelling.confusable import NOTHING, Confusable, Meant
from markovtext.spelling.pairs import Pairs
from markovtext.spelling.recurrence import recurs
from markovtext.spelling.suspects import Sentence, Suspect
from markovtext.spelling.trust import smallness
from markovtext.text import checks, script
from markovtext.text.boundaries import passages
from markovtext.text.characters import (
    INVISIBLE,
    JOINER,
    SIMPLIFIED,
    TRADITIONAL,
    NormalisedText,
    code_points,
    is_traditional,
    kind_of,
)
from markovtext.text.tokenizer import Cut

if TYPE_CHECKING:
    from markovtext.associate.history.history import History

_PASSAGE = 1 << 14  # characters that are read together
_MOST_WORDS = 256  # in one lattice
_AROUND = 4  # characters on each side, which settle a traditional form


class Correction(NamedTuple):
    """`text[start:end]` is `wrong`."""

    start: int
    end: int
    wrong: str
    right: str
    probability: float


class Corrected(NamedTuple):
    """A text, and what it is with its corrections."""

    text: str
    corrected: str
    corrections: Rows[Correction]


class Corrector:
    """For one model and user dictionary, and a user's pairs."""

    def __init__(
        self, segmenter: Segmenter, confusable: Confusable, pairs: list[tuple[str, str]]
    ) -> None:
        if not segmenter.model.allows_unseen:
            raise ModelError(
                "this model takes all that it has not seen for impossible, so it cannot correct: "
                "train one with the default smoothing"
            )
        self._segmenter, self._confusable = segmenter, confusable
        self._pairs, self._dictionary = Pairs(segmenter, pairs), segmenter.tokenizer.dictionary
        self.nbytes = segmenter.nbytes + self._pairs.nbytes

    def correct(self, text: str, history: "History | None") -> Corrected:
        """With each correction that is likelier right than not."""
        tiers, begin, found = tiers_of(history)[0], 0, Rows[Correction]()
        for passage in passages(checks.text(text), _PASSAGE):
            for one in self._corrections(passage, tiers):
                found.append(one._replace(start=begin + one.start, end=begin + one.end))
            begin += len(passage)
        ends = [0, *(one.end for one in found)]
        parts = (text[done : one.start] + one.right for done, one in zip(ends, found, strict=False))
        return Corrected(text, "".join(parts) + text[ends[-1] :], found)

    def suspects(self, cut: Cut) -> Iterator[tuple[int, Suspect]]:
        """Each with the offset of its sentence."""
        protected = protection.protected(cut, self._dictionary)
        opening = {*np.flatnonzero(cut.opens[:-1]).tolist(), len(cut.spans.starts)}
        for begin, end in pairwise(sorted(opening)):
            for first in range(begin, end, _MOST_WORDS):
                sentence = Sentence(self._segmenter, cut, first, min(first + _MOST_WORDS, end))
                fixed = protected[sentence.begin : sentence.begin + len(sentence.text)]
                meant = list(map(self._meant, sentence.text, fixed.tolist(), strict=True))
                for suspect in sentence.suspects(meant, self._pairs, fixed):
                    yield sentence.begin, suspect

    def evidence(self, suspect: Suspect) -> confidence.Evidence:
        """What a suspect's probability rests on."""
        frequency = self._confusable.frequency(suspect.right)
        return confidence.evidence(suspect, frequency, smallness(self._segmenter.model))

    def _corrections(self, text: str, tiers: tuple[Suffixes, ...]) -> Iterator[Correction]:
        """In order. Where two overlap, the first stands."""
        seen = self._segmenter.tokenizer.normalise(text)
        cut, done = self._segmenter.tokenizer.cut(seen), 0
        for one in sorted([*self._of_forms(text, cut), *self._by_model(text, seen, cut, tiers)]):
            if one.start >= done:
                yield one
                done = one.end

    def _of_forms(self, text: str, cut: Cut) -> Iterator[Correction]:
        if self._pairs.forms:
            places = np.flatnonzero(protection.protected(cut, self._dictionary))
            protected = cut.normalised.original(places)
            for match in self._pairs.form.finditer(text):
                start, end = match.span()
                if protected.searchsorted(start) == protected.searchsorted(end):
                    yield from _differing(text, start, end, self._pairs.forms[match[0]], 1.0)

    def _by_model(
        self, text: str, seen: NormalisedText, cut: Cut, tiers: tuple[Suffixes, ...]
    ) -> Iterator[Correction]:
        folded, frequency = cut.normalised.text, self._confusable.frequency
        for begin, suspect in self.suspects(cut):
            start, end = begin + suspect.start, begin + suspect.end
            is_converted = not seen.text.startswith(suspect.sentence, begin)
            if not suspect.word or suspect.right in self._pairs.characters.get(folded[start], ()):
                probability = min(suspect.posterior, 1.0)  # The user has said what to look for.
            elif protection.is_right_anyway(suspect, is_converted):
                continue
            else:
                probability = confidence.probability(self.evidence(suspect), is_converted)
                if probability > 0.5 and recurs(folded, start, tiers, frequency):
                    continue
            if probability > 0.5:
                right = _in_script(suspect.right, seen, folded, start, end)
                yield from _differing(text, *_placed(text, seen, start, end), right, probability)

    def _meant(self, character: str, is_protected: bool) -> Meant:
        is_other_script = self._segmenter.tokenizer.simplifies and kind_of(character) == TRADITIONAL
        usual = NOTHING if is_protected or is_other_script else self._confusable.meant(character)
        if is_protected or not (own := self._pairs.characters.get(character)):
            return usual
        costs = dict(zip(map(chr, usual.codes.tolist()), usual.costs.tolist(), strict=True)) | own
        return Meant(code_points("".join(costs)), np.array(list(costs.values())))


def _in_script(right: str, seen: NormalisedText, folded: str, start: int, end: int) -> str:
    """A correction, in the script of its line."""
    line = slice(seen.text.rfind("\n", 0, start) + 1, (seen.text + "\n").find("\n", end))
    if not is_traditional(seen.kinds[line]):
        is_other = any(kind_of(character) == TRADITIONAL for character in right)
        return script.simplified(right) if is_other and SIMPLIFIED in seen.kinds[line] else right
    before = folded[max(start - _AROUND, 0) : start]
    whole = script.traditional(before + right + folded[end : end + _AROUND])
    return whole[len(before) : len(before) + len(right)]


def _placed(text: str, seen: NormalisedText, start: int, end: int) -> tuple[int, int]:
    """A place in the user's text, without what is invisible at its ends."""
    first, stop = seen.original(np.array([start, end])).tolist()
    visible = [at for at in range(first, stop) if not kind_of(text[at]) & (INVISIBLE | JOINER)]
    return visible[0], visible[-1] + 1


def _differing(
    text: str, first: int, stop: int, right: str, probability: float
) -> Iterator[Correction]:
    """Of two words of one length, only the part that differs, if any does."""
    if stop - first == len(right):
        differing = [at for at, character in enumerate(right) if character != text[first + at]]
        if not differing:
            return
        right = right[differing[0] : differing[-1] + 1]
        first, stop = first + differing[0], first + differing[-1] + 1
    yield Correction(first, stop, text[first:stop], right, probability)
