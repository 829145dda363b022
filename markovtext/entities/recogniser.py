"""Entities from a tagger's tokens: by its own labels, or else by rules on its parts of speech."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from markovtext.entities import rules
from markovtext.errors import ModelError
from markovtext.output.display import Rows
from markovtext.tagger import labels
from markovtext.tagger.tokens import Tokens


class Entity(NamedTuple):
    """`text[start:end]` of the text that it was found in."""

    text: str
    type: str  # PER, LOC or ORG; or the model's own
    start: int
    end: int


def can_find(tags: Sequence[str]) -> bool:
    """Whether the tags are labels such as B-PER, or have the built-in set's for names."""
    return (
        (labels.marks_chunks(tags) and not labels.marks_words(tags))
        or not rules.TYPES.keys().isdisjoint(tags)
        or any(tag.startswith("B-") for tag in tags)
    )


class Recogniser:
    """For a tagger with these tags."""

    def __init__(self, tags: Sequence[str], usual_tag: rules.UsualTag) -> None:
        if not can_find(tags):
            raise ModelError(
                "entities need the built-in tags nr, ns and nt, or labels such as B-PER"
            )
        self._labelled, self._usual_tag = labels.marks_chunks(tags), usual_tag

    def __call__(self, tokens: Tokens[Any]) -> Rows[Entity]:
        """The entities among the tokens of a text."""
        text, starts, ends = tokens.text, tokens.starts, tokens.ends
        found = (
            labels.chunks(tokens.tags) if self._labelled else rules.names(tokens, self._usual_tag)
        )
        places = ((starts[first], ends[stop - 1], kind) for first, stop, kind in found)
        return Rows(Entity(text[a:b], kind or "ENTITY", a, b) for a, b, kind in places)
