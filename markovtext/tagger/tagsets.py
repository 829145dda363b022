"""The built-in tag set: the names of its tags, and their tags in Universal Dependencies."""

import unicodedata
from collections.abc import Sequence
from functools import cache

from markovtext.runtime.files import shipped
from markovtext.tagger.tokens import ScoredToken, Token, Tokens
from markovtext.text.script import commonest_variant


@cache
def _tag_table() -> list[list[str]]:
    return [row.split("\t") for row in shipped("tags.tsv").read_text("utf-8").splitlines()[1:]]


@cache
def tag_names() -> dict[str, tuple[str, str]]:
    """The Chinese and the English name of each built-in tag and each universal one."""
    return {tag: (chinese, english) for tag, chinese, english, _ in _tag_table()}


@cache
def _universal_tags() -> dict[str, tuple[str, dict[str, str]]]:
    """For each tag: its universal one, and those of the words that differ. 第* is any word that
    begins with 第."""
    found = {}
    for tag, _, _, rule in _tag_table():
        usual, *others = rule.split(";")
        by_word = {
            _folded(word): other for other, *words in map(str.split, others) for word in words
        }
        found[tag] = usual, by_word
    return found


def _folded(word: str) -> str:
    """One spelling for a word in either script and any width."""
    return "".join(map(commonest_variant, unicodedata.normalize("NFKC", word)))


def are_universal(tags: Sequence[str]) -> bool:
    """Whether a tag set is UD's."""
    return 2 * sum(tag == _universal_tags().get(tag, (None,))[0] for tag in tags) > len(tags)


def has_universal(tags: Sequence[str]) -> bool:
    """Whether a tag set is UD's, or the built-in one."""
    return 2 * len(_universal_tags().keys() & tags) > len(tags)


def universal(word: str, tag: str) -> str:
    """UD's tag for a word with a built-in one."""
    usual, by_word = _universal_tags().get(tag, ("X", {}))
    word = _folded(word) if by_word else ""
    return by_word.get(word) or by_word.get(word[:1] + "*", usual)


def in_universal[T: (Token, ScoredToken)](tokens: Tokens[T]) -> Tokens[T]:
    """The tokens with UD's tags."""
    return tokens.retagged(list(map(universal, tokens.words, tokens.tags, strict=True)))
