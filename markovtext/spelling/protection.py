"""What correction never changes, however unlikely the model finds it."""

import re

import numpy as np

from markovtext.runtime.arrays import Bools
from markovtext.spelling.names import names
from markovtext.spelling.suspects import Suspect
from markovtext.text.characters import covering
from markovtext.text.dictionary import UserDictionary
from markovtext.text.tokenizer import Cut

_LITERAL = re.compile(
    r"""(?:[a-z]{3,5}://|www\.)[^\s"'<>()“”「」。、,;!]++  # a URL, which may have Chinese in it
      | `[^`\n]++` | \]\([^\s)]++\) | (?:src|href)=(?:"[^"\n]*+"|'[^'\n]*+')
      | (?<![\w/\\-])[\w/\\-]++\.(?:docx?|xlsx?|pptx?|pdf|txt|csv|md|html?|jpe?g|png|gif|zip)\b""",
    re.VERBOSE | re.IGNORECASE,
)
_RARE_WORD = -10.5  # log P
_ALSO_RIGHT = frozenset(["甚么", "其它"])
_TAIWAN = frozenset(
    [
        "身分",
        "部份",
        "义大",
        "报导",
        "精采",
        "连络",
        "连系",
        "计画",
        "规画",
        "纪录",
        "想像",
        "帐户",
        "帐号",
        "藉由",
        "藉口",
        "抱持",
    ]
)


def protected(cut: Cut, dictionary: UserDictionary) -> Bools:
    """Which characters are in a user's word; or in a link, code or the name of a file, which a
    change would break."""
    seen = cut.normalised
    spans = [match.span() for match in _LITERAL.finditer(seen.text)]
    if dictionary:
        matches = dictionary.matches(seen, lambda: cut.spans, is_known=lambda _: False)
        spans += [(start, end) for start, end, _ in matches]
    found = np.zeros(len(seen.codes), np.bool_)
    for start, end in spans:
        found[start:end] = True
    return found


def is_right_anyway(suspect: Suspect, is_converted: bool) -> bool:
    """Whether it is a name, or part of a word that is spelt so in Taiwan or anywhere."""
    pairs = covering(suspect.sentence, suspect.start, [2])
    accepted = _ALSO_RIGHT | _TAIWAN if is_converted else _ALSO_RIGHT
    return _is_another_name(suspect) or not accepted.isdisjoint(pairs)


def _is_another_name(suspect: Suspect) -> bool:
    """Whether it would make a name into a better known one, as 王一搏 into 王一博."""
    word, was_name = suspect.word, suspect.as_name > 0.5
    is_listed, is_spelt_so = word in names().listed, names().may_be_chinese(word)
    is_rare_word = len(word) > 1 and suspect.alone < _RARE_WORD
    return is_listed + is_spelt_so + was_name + is_rare_word >= 2  # No one sign is sure enough.
