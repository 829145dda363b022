"""What the tagger returns, and the ways to write it down."""

import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from markovtext.output.sheets import csv_line
from markovtext.runtime.files import shipped
from markovtext.text.boundaries import sentence_ends
from markovtext.text.characters import normalise
from markovtext.text.script import commonest_variant

FORMATS = ("text", "conllu", "csv")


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


class WrittenTagging(NamedTuple):
    """A `Tagging`, as `tag` prints it."""

    tokens: str
    probability: float


class Tagging(NamedTuple):
    """One of the n best ways to tag a text."""

    tokens: list[Token] | list[ScoredToken]
    probability: float  # given the text


Tokens = Sequence[Token | ScoredToken]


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
        found[tag] = (
            usual,
            {_folded(word): other for other, *words in map(str.split, others) for word in words},
        )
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


def universal(token: Token | ScoredToken) -> str:
    """UD's tag for a token."""
    usual, by_word = _universal_tags().get(token.tag, ("X", {}))
    word = _folded(token.word) if by_word else ""
    return by_word.get(word) or by_word.get(word[:1] + "*", usual)


def in_universal(tokens: Tokens) -> Tokens:
    """The tokens with UD's tags."""
    return [token._replace(tag=universal(token)) for token in tokens]


def inline(tokens: Tokens, explain: bool = False) -> str:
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


class Writer:
    """Writes the lines of one file in one of `FORMATS`, for a model with these tags."""

    def __init__(
        self,
        format: str,
        tags: Sequence[str],
        explain: bool,
        wants_universal: bool,
        confidence: bool,
    ) -> None:
        self._format, self._explain, self._universal = format, explain, wants_universal
        self._own_are_universal, self._lines, self._sentences = are_universal(tags), 0, 0
        self._columns = [
            "line",
            "word",
            "tag",
            "start",
            "end",
            *["confidence"] * confidence,
            *["name"] * explain,
        ]

    def header(self) -> str:
        """What comes before the first line."""
        return "\ufeff" + csv_line(self._columns) + "\n" if self._format == "csv" else ""

    def written(self, text: str, tokens: Tokens, comment: str = "", new_line: bool = True) -> str:
        """One text. In `text` form it has no line end; in the others each row has one."""
        self._lines += new_line
        if self._format == "conllu":
            return "".join(
                self._conllu(text, sentence, comment) for sentence in _sentences(text, tokens)
            )
        tokens = in_universal(tokens) if self._universal else tokens
        if self._format == "text":
            return inline(tokens, self._explain)
        names = tag_names()
        return "".join(
            csv_line([self._lines, *token, *[names.get(token.tag, ("",))[0]] * self._explain])
            + "\n"
            for token in tokens
        )

    def _conllu(self, text: str, tokens: Tokens, comment: str) -> str:
        """One sentence, with its blank line. A model's tags all go in one column."""
        self._sentences += 1
        whole = " ".join(text[tokens[0].start : tokens[-1].end].split())
        lines = [
            f"# sent_id = {self._sentences}",
            *[f"# {comment}"] * bool(comment),
            f"# text = {whole}",
        ]
        for number, token in enumerate(tokens, 1):
            notes = ["SpaceAfter=No"] if text[token.end : token.end + 1].strip() else []
            if isinstance(token, ScoredToken):
                notes.append(f"Confidence={token.confidence:.3f}")
            if self._explain and token.tag in tag_names():
                notes.append(f"TagName={tag_names()[token.tag][0]}")
            tags = (
                (token.tag, "_")
                if self._own_are_universal
                else (universal(token) if self._universal else "_", token.tag)
            )
            word, misc = " ".join(token.word.split()), "|".join(notes) or "_"
            lines.append("\t".join([str(number), word, "_", *tags, "_", "_", "_", "_", misc]))
        return "\n".join(lines) + "\n\n"


def _sentences(text: str, tokens: Tokens) -> Iterator[Tokens]:
    seen = normalise(text)
    ends = {int(seen.original(end)) for end in sentence_ends(seen.text)}  # type: ignore[arg-type]
    bounds = [
        i
        for i, (a, b) in enumerate(pairwise(tokens), 1)
        if a.end in ends or "\n" in text[a.end : b.start]
    ]
    return (tokens[a:b] for a, b in pairwise([0, *bounds, len(tokens)]) if a < b)
