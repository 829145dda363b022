"""Words back into running text: spaces go only between Latin words."""

from collections.abc import Sequence

from markovtext.text.characters import DIGIT, LETTER, MARK, kind_of

CHINESE_PUNCTUATION = dict(zip(",!?:;()", "，！？：；（）", strict=True))

_LATIN = LETTER | DIGIT | MARK
_LATIN_PUNCTUATION = ",.!?:;)"


def takes_space_before(word: str) -> bool:
    """Whether the word begins as a Latin word does."""
    return bool(kind_of(word[0]) & (LETTER | DIGIT))


def takes_space_after(word: str) -> bool:
    """Whether a Latin word that follows needs a space."""
    return bool(kind_of(word[-1]) & _LATIN) or word[-1] in _LATIN_PUNCTUATION


def gap(before: str, word: str) -> str:
    """What stands between a text and its next word."""
    return " " if before and takes_space_after(before) and takes_space_before(word) else ""


def joined(words: Sequence[str]) -> str:
    """The words as running text. Chinese with a character in each place keeps 1990年 whole."""
    whole = "".join(words)
    if max(map(len, words), default=0) == 1 and not whole.isascii():
        return whole
    words = list(filter(None, words))
    return "".join(
        gap(before, word) + word for before, word in zip(("", *words), words, strict=False)
    )
