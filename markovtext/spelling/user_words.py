"""The pronunciations of a user dictionary's words."""

import math
import re
from typing import NamedTuple

from markovtext.associate.segmentation import Segmenter
from markovtext.spelling import lexicon
from markovtext.spelling.lexicon import Pronunciations
from markovtext.spelling.syllables import standard
from markovtext.text import pronunciation

LISTED = 1e-5  # the probability of a user's word that the model lacks


class UserWords(NamedTuple):
    """Those that the model's lexicon does not have already, or has as less likely."""

    lexicon: Pronunciations
    in_full: dict[str, str]  # the entries that have marks, as 卡尔·马克思 does


def user_words(segmenter: Segmenter, known: frozenset[str]) -> UserWords:
    """An entry keeps the pinyin that it came with, if that has only `known` syllables."""
    model, dictionary = segmenter.model, segmenter.tokenizer.dictionary
    codes: dict[str, list[str]] = getattr(segmenter.entries, "pronunciations", {})
    entries, in_full = list[lexicon.Entry](), dict[str, str]()
    for word in dictionary.whole:
        number, given = model.vocabulary.id_of(word), dictionary.as_given.get(word, word)
        weight, solid = raised(segmenter, number), "".join(filter(str.isalnum, word))
        ways = [_syllables_of(solid, code, known) for code in codes.get(given, ())]
        if any(ways):
            entries += [(way, solid, number, weight) for way in ways if way]
            in_full[solid] = word if solid not in dictionary.tags else solid
        elif weight:
            entries += lexicon.entries_of([(word, number)], weight)
    return UserWords(Pronunciations.of(entries), in_full)


def raised(segmenter: Segmenter, word: int) -> float:
    """The prior that makes a word as likely as one that a user lists."""
    alone = max(segmenter.model.table.probability.item(1 + word), segmenter.scorer.floor)
    return max(math.log(LISTED / alone), 0.0)


def _syllables_of(word: str, code: str, known: frozenset[str]) -> list[str]:
    """One for each character, from a dictionary's code; or none, if the code is not pinyin."""
    pieces = re.findall("[^ ']+", code)
    typed = [pronunciation.split_tone(one.rstrip("12345") or one)[0] for one in pieces]
    parts = typed if len(typed) == len(word) else pronunciation.spelling(word, code) or []
    spoken = [standard(one.lower()) for one in parts]
    pairs = zip(spoken, word.lower(), strict=False)
    return spoken * all(one.isalpha() and (one == c or one in known) for one, c in pairs)
