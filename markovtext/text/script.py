"""Traditional and simplified script, through OpenCC. Conversion keeps the length."""

from functools import cache
from typing import Any

_CORNER_QUOTES = str.maketrans("「」『』妳", "“”‘’你")


def is_traditional(character: str) -> bool:
    """Whether a Han character shows its text to be in traditional script."""
    if character.encode("gb2312", "ignore"):  # this spares most texts the loading of OpenCC
        return character in "後麽"
    return simplified(character) != character


def simplified(text: str) -> str:
    """The text in simplified script."""
    return _convert(text, "tw2s").translate(_CORNER_QUOTES)


def traditional(text: str) -> str:
    """The text in traditional script, with the character forms that Taiwan uses."""
    return _convert(text, "s2tw")


def _convert(text: str, direction: str) -> str:
    converted: str = _converter(direction).convert(text)
    return converted if len(converted) == len(text) else text


@cache
def _converter(direction: str) -> Any:
    import opencc

    return opencc.OpenCC(direction)
