"""Tags that mark chunks of tokens: B-PER I-PER O for entities, and B M E S for words."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from markovtext.tagger.tokens import Tokens

_LABEL = re.compile(r"([BIMESLU])(?:[-_](.+))?|O", re.IGNORECASE)


def marks_chunks(tags: Sequence[str]) -> bool:
    """Whether a tag set is of that kind."""
    return all(map(_LABEL.fullmatch, tags)) and any(tag[0] in "Bb" for tag in tags)


def marks_words(tags: Sequence[str]) -> bool:
    """Whether its chunks are words, since no token is outside them all."""
    return marks_chunks(tags) and "O" not in map(str.upper, tags)


def chunks(tags: Sequence[str]) -> Iterator[tuple[int, int, str]]:
    """(first, stop, type) of each, as conlleval and seqeval read them: a label that cannot go on
    from the one before begins a new chunk."""
    first, kind = None, ""
    for at, tag in enumerate([*tags, "O"]):
        match = _LABEL.fullmatch(tag)
        place, own = (match[1].upper(), match[2] or "") if match and match[1] else ("O", "")
        if first is not None and (place in "OBSU" or own != kind):
            yield first, at, kind
            first = None
        if first is None and place != "O":
            first, kind = at, own
        if first is not None and place in "ESLU":
            yield first, at + 1, kind
            first = None


def joined_words(tokens: Tokens[Any]) -> list[str]:
    """The words that tokens with such tags as B M E S make up."""
    text, starts, ends = tokens.text, tokens.starts, tokens.ends
    found = (text[starts[first] : ends[stop - 1]] for first, stop, _ in chunks(tokens.tags))
    return " ".join(found).split()
