"""A user's own confusions, as a proposer: each wrong string, and what to write for it."""

import math
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from markovtext.associate.segmentation import Segmenter
from markovtext.spelling.user_words import LISTED
from markovtext.text.engines import engine
from markovtext.text.wordlist import bytes_for

# In nats. A word that a user calls wrong is changed unless its context speaks strongly for it. A
# character, or a pair that is listed both ways, is changed only if the context speaks against it.
_CALLED_WRONG, _CONFUSED = 4.0, -2.0


class Replacement(NamedTuple):
    """What may stand in place of a wrong string."""

    right: str  # as the user gave it
    label: int
    prior: float


class Pairs:
    """Ready for one model. Those of one character are `characters`, and the others are `words`."""

    def __init__(self, segmenter: Segmenter, pairs: Iterable[tuple[str, str]]) -> None:
        vocabulary, probability = segmenter.model.vocabulary, segmenter.model.table.probability
        given = list(pairs)
        seen = segmenter.tokenizer.cut("\n".join(one for pair in given for one in pair))
        folded = seen.normalised.text.split("\n") if given else []
        listed = set(zip(folded[::2], folded[1::2], strict=True))
        self.characters: dict[str, dict[str, float]] = {}
        self.words: dict[str, dict[str, Replacement]] = {}
        self.forms: dict[str, str] = {}
        """The pairs that are one to the model, as 裏面 and 裡面 are. They always apply."""
        for wrong, right, (typed, written) in zip(folded[::2], folded[1::2], given, strict=True):
            if wrong == right:
                self.forms[typed] = written
                continue
            if len(wrong) == len(right) == 1:
                self.characters.setdefault(wrong, {})[right] = _CONFUSED
                continue
            label = vocabulary.id_of(right)
            # How common each is must not decide, so the right one is made as common as the wrong.
            common = max(probability.item(1 + vocabulary.id_of(wrong)), LISTED)
            raised = max(math.log(common / probability.item(1 + label)), 0.0)
            prior = _CONFUSED if (right, wrong) in listed else raised + _CALLED_WRONG
            self.words.setdefault(wrong, {})[right] = Replacement(written, label, prior)
        self._sizes = sorted(set(map(len, self.words)))
        longest_first = sorted(self.forms, key=len, reverse=True)
        self.form = re.compile("|".join(map(re.escape, longest_first)) or "(?!)")
        self.nbytes = 2 * bytes_for(folded)

    def matches(self, text: str) -> Iterator[tuple[int, int, Replacement]]:
        """The start and end of each wrong word in a text, with each of its replacements."""
        for size in self._sizes:
            for start in range(len(text) - size + 1):
                replacements = self.words.get(text[start : (end := start + size)], {})
                if replacements and not _tears_word(text, start, end):
                    yield from ((start, end, one) for one in replacements.values())


def _tears_word(text: str, start: int, end: int) -> bool:
    """Whether a common word lies partly inside and partly outside, as 基因 does in 基因该."""
    at = 0
    for word in engine().cut(text):
        first, at = at, at + len(word)
        is_sure = engine().knows if len(word) > 2 else engine().is_sure_of
        if (first < start < at < end or start < first < end < at) and is_sure(word):
            return True
    return False
