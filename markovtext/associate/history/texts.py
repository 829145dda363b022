"""Texts as a history keeps them, and the keys by which it compares them."""

import re
from collections.abc import Sequence
from functools import cache

import numpy as np

from markovtext.runtime.arrays import Int32s
from markovtext.text import boundaries, script
from markovtext.text.characters import (
    CHINESE,
    TRADITIONAL,
    code_points,
    composed,
    kind_of,
    normalise,
    text_of,
)

GAP = "\ufffc"
"""Stands where an address or a long number stood, so that its neighbours never become each
other's. It is a context like any other character, and is never offered."""

_BETWEEN = "\ufdd0"  # Unicode keeps this character out of text.
_LINE_END = re.compile(r" *\n[ \n]*")


def plain(text: str) -> str:
    """The text with only spaces and line ends for white space, and nothing invisible."""
    return composed(normalise(text, fold=False).text)


def anonymous(text: str) -> str:
    """The `plain` text, with a GAP for each address."""
    seen = normalise(text := plain(text))
    if not (addresses := boundaries.addresses(seen)):
        return text
    bounds = [0, *seen.original(np.array(addresses).ravel()).tolist(), len(text)]
    return GAP.join(text[start:end] for start, end in zip(bounds[::2], bounds[1::2], strict=True))


def as_kept(texts: Sequence[str]) -> list[str]:
    """Each text `anonymous`, without blank lines or spaces at the ends of its lines."""
    whole = anonymous(_BETWEEN.join(text.replace(_BETWEEN, " ") for text in texts))
    parts = _LINE_END.sub("\n", whole).split(_BETWEEN) if texts else []
    return [part.strip() for part in parts]


def has_content(text: str) -> bool:
    """Whether anything is left of a text as it is kept."""
    return bool(text.strip(GAP + " \n"))


def keys_of(codes: Int32s) -> Int32s:
    """Characters with width, letter case and script folded, one for one."""
    table = _key_table()
    keys = table[codes]
    if not keys.all():
        for code in np.unique(codes[keys == 0]).tolist():
            table[code] = ord(_key(chr(code)))
        keys = table[codes]
    return keys


def key_of(text: str) -> str:
    """`keys_of` a string."""
    return text_of(keys_of(code_points(text)))


@cache
def _key_table() -> Int32s:
    """By code point. An item is filled when first met."""
    return np.zeros(0x110000, np.int32)


def _key(character: str) -> str:
    if (kind := kind_of(character)) & CHINESE:
        return script.simplified(character) if kind == TRADITIONAL else character
    return (normalise(character).text or character).lower()[0]
