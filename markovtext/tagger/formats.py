"""The ways to write tokens down."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from markovtext.output.sheets import csv_line
from markovtext.tagger.tagsets import are_universal, in_universal, tag_names, universal
from markovtext.tagger.tokens import ScoredToken, Tagging, Token, Tokens
from markovtext.text.boundaries import sentence_ends
from markovtext.text.characters import normalise

FORMATS = ("text", "conllu", "csv")


def inline(tokens: Tokens[Any], explain: bool = False) -> str:
    """word/tag text, with the tag's names and the confidence in brackets."""
    pairs = map("/".join, zip(tokens.words, tokens.tags, strict=True))
    if not explain and tokens.confidences is None:
        return " ".join(pairs)
    parts = []
    for pair, token in zip(pairs, tokens, strict=True):
        notes = list(tag_names().get(token.tag, ())) if explain else []
        if isinstance(token, ScoredToken):
            notes.append(f"{token.confidence:.2f}")
        parts.append(f"{pair}({' '.join(notes)})" if notes else pair)
    return " ".join(parts)


def as_objects(tokens: Tokens[Any], explain: bool) -> list[dict[str, Any]]:
    """The tokens for JSON. With `explain`, each has its tag's names."""
    objects = [token._asdict() for token in tokens]
    for one in objects if explain else ():
        one["name"], one["english"] = tag_names().get(one["tag"], (None, None))
    return objects


def as_answer(found: Tokens[Any] | list[Tagging], explain: bool) -> dict[str, Any]:
    """The JSON of `tag`, from the best tokens or from the n best taggings."""
    if isinstance(found, Tokens):
        return {"text": found.text, "tokens": as_objects(found, explain)}
    ways = [{"probability": p, "tokens": as_objects(tokens, explain)} for tokens, p in found]
    return {"text": found[0].tokens.text, "tokens": ways[0]["tokens"], "n_best": ways}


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
        self._columns = ["line", *Token._fields, *["confidence"] * confidence, *["name"] * explain]

    def header(self) -> str:
        """What comes before the first line."""
        return "\ufeff" + csv_line(self._columns) + "\n" if self._format == "csv" else ""

    def written(self, tokens: Tokens[Any], comment: str = "", new_line: bool = True) -> str:
        """One text. In `text` form it has no line end; in the others each row has one."""
        self._lines += new_line
        if self._format == "conllu":
            return "".join(self._conllu(sentence, comment) for sentence in _sentences(tokens))
        tokens = in_universal(tokens) if self._universal else tokens
        if self._format == "text":
            return inline(tokens, self._explain)
        names = tag_names()
        rows = (
            [self._lines, *one, *[names.get(one.tag, ("",))[0]] * self._explain] for one in tokens
        )
        return "".join(csv_line(row) + "\n" for row in rows)

    def _conllu(self, tokens: Tokens[Any], comment: str) -> str:
        """One sentence, with its blank line. A model's tags all go in one column."""
        self._sentences += 1
        text = tokens.text
        whole = " ".join(text[tokens.starts[0] : tokens.ends[-1]].split())
        comments = [f"sent_id = {self._sentences}", comment, f"text = {whole}"]
        lines = [f"# {one}" for one in comments if one]
        for number, token in enumerate(tokens, 1):
            notes = ["SpaceAfter=No"] if text[token.end : token.end + 1].strip() else []
            if isinstance(token, ScoredToken):
                notes.append(f"Confidence={token.confidence:.3f}")
            if self._explain and token.tag in tag_names():
                notes.append(f"TagName={tag_names()[token.tag][0]}")
            if self._own_are_universal:
                tags = token.tag, "_"
            else:
                tags = universal(token.word, token.tag) if self._universal else "_", token.tag
            word, misc = " ".join(token.word.split()), "|".join(notes) or "_"
            lines.append("\t".join([str(number), word, "_", *tags, "_", "_", "_", "_", misc]))
        return "\n".join(lines) + "\n\n"


def _sentences(tokens: Tokens[Any]) -> Iterator[Tokens[Any]]:
    """A sentence ends with a token, so not inside a URL."""
    if not tokens:
        return
    text, starts, ends = tokens.text, tokens.starts, tokens.ends
    seen = normalise(text[starts[0] : ends[-1]])
    stops = set((starts[0] + seen.original(np.fromiter(sentence_ends(seen.text), int))).tolist())
    gaps = enumerate(zip(ends, starts[1:], strict=False), 1)
    bounds = [i for i, (end, start) in gaps if end in stops or "\n" in text[end:start]]
    yield from (tokens[a:b] for a, b in pairwise([0, *bounds, len(tokens)]))
