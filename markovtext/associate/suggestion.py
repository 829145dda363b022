"""Suggestions and completions, as users see them and as they are ranked."""

from typing import NamedTuple

# What speaks for a word, from least to most.
BACK_OFF = 0  # nothing but that it is common
NEARBY = 1  # The cache model has it in other contexts, but back-off gives most of its probability.
FITTING = 2  # It begins with the end of the text.
SEEN = 3


class Suggestion(NamedTuple):
    """One way to go on."""

    word: str
    append: str  # what to add to the text: all of a next word, or the rest of a half-typed one
    probability: float
    count: int  # type: ignore[assignment]  # after the words that matched
    matched: int = 0  # how many of the text's last words the corpus has before it


class Completion(NamedTuple):
    """One way to go on, or with `whole`, a learnt text."""

    append: str | None  # None where a whole text does not start with what was typed
    text: str
    probability: float  # that the text goes on so; with `whole`, its share of those that begin so


class Offer(NamedTuple):
    """A suggestion that is yet to be ranked."""

    suggestion: Suggestion
    evidence: int = SEEN
