"""What the tagger returns, and the ways to write it down."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from markovtext.corpus.lists import UNIVERSAL_TAGS
from markovtext.files import shipped

FORMATS = ("text", "conllu")


class Token(NamedTuple):
    """A word of a text: `text[start:end] == word`."""

    word: str
    tag: str
    start: int
    end: int


class ScoredToken(NamedTuple):
    """A token, with the probability that both its word and its tag are right."""

    word: str
    tag: str
    start: int
    end: int
    confidence: float


class Tagging(NamedTuple):
    """One of the n best ways to tag a text."""

    tokens: list[Token] | list[ScoredToken]
    probability: float  # given the text


@cache
def tag_names() -> dict[str, tuple[str, str]]:
    """The Chinese and the English name of each built-in tag and each universal one."""
    rows = shipped("tags.tsv").read_text("utf-8").splitlines()[1:]
    return {tag: (chinese, english) for tag, chinese, english in (r.split("\t") for r in rows)}


def inline(tokens: Sequence[Token | ScoredToken], explain: bool = False) -> str:
    """word/tag text, with the tag's names and the confidence in brackets."""
    if not explain and not (tokens and isinstance(tokens[0], ScoredToken)):
        return " ".join([f"{token[0]}/{token[1]}" for token in tokens])
    parts = []
    for token in tokens:
        notes = list(tag_names().get(token.tag, ())) if explain else []
        if isinstance(token, ScoredToken):
            notes.append(f"{token.confidence:.2f}")
        parts.append(f"{token.word}/{token.tag}" + (f"({' '.join(notes)})" if notes else ""))
    return " ".join(parts)


def written(text: str, tokens: Sequence[Token | ScoredToken], format: str, explain: bool) -> str:
    """The tokens of a text in one of `FORMATS`."""
    return conllu(text, tokens, explain) if format == "conllu" else inline(tokens, explain)


def conllu(text: str, tokens: Sequence[Token | ScoredToken], explain: bool = False) -> str:
    """One sentence of CoNLL-U, with its blank line. Universal tags go in UPOS, others in XPOS."""
    lines = [f"# text = {' '.join(text.split())}"]
    for number, token in enumerate(tokens, 1):
        notes = ["SpaceAfter=No"] if text[token.end : token.end + 1].strip() else []
        if isinstance(token, ScoredToken):
            notes.append(f"Confidence={token.confidence:.3f}")
        if explain and token.tag in tag_names():
            notes.append(f"TagName={tag_names()[token.tag][0]}")
        tags = (token.tag, "_") if token.tag in UNIVERSAL_TAGS else ("_", token.tag)
        word, misc = " ".join(token.word.split()), "|".join(notes) or "_"
        lines.append("\t".join([str(number), word, "_", *tags, "_", "_", "_", "_", misc]))
    return "\n".join(lines) + "\n\n"
