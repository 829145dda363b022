"""Traditional and simplified script, through OpenCC. Conversion keeps the length."""

from functools import cache, lru_cache
from typing import Any

_CORNER_QUOTES = str.maketrans("「」『』妳", "“”‘’你")


def is_traditional(character: str) -> bool:
    """Whether a Han character is evidence of traditional script."""
    if character.encode("gb2312", "ignore"):  # this spares most texts the loading of OpenCC
        return character in "後麽於"
    return simplified(character) != character


def is_simplified(character: str) -> bool:
    """Whether a Han character is evidence of simplified script."""
    return bool(character.encode("gb2312", "ignore")) and not character.encode("big5", "ignore")


def simplified(text: str) -> str:
    """The text in simplified script."""
    return _convert(text, "tw2s").translate(_CORNER_QUOTES)


def traditional(text: str) -> str:
    """The text in traditional script, with the character forms that Taiwan uses."""
    return _convert(text, "s2tw")


@lru_cache(1 << 14)
def commonest_variant(character: str) -> str:
    """One character for all the forms that simplified script, Taiwan and Hong Kong give it."""
    return _convert(_convert(character, "hk2s"), "tw2s").replace("著", "着").replace("瞭", "了")


def _convert(text: str, direction: str) -> str:
    converted: str = _converter(direction).convert(text)
    return converted if len(converted) == len(text) else text


@cache
def _converter(direction: str) -> Any:
    import opencc

    return opencc.OpenCC(direction)
