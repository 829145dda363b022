"""Filling blanks from the context on both sides."""

import math
import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from markovtext import limits
from markovtext.errors import InputError, NoPathError
from markovtext.ngram import table
from markovtext.ngram.backward import known_ids, predecessors
from markovtext.ngram.estimate import Estimate
from markovtext.ngram.paths import Ranking, WordGraph
from markovtext.ngram.prompt import Style, first_kept
from markovtext.ngram.vocabulary import END, START
from markovtext.text.blocklist import Blocklist
from markovtext.text.tokenizer import Tokenizer

_BLANK = re.compile(r"(?<!\\)[_＿]")
_ESCAPE = re.compile(r"\\(?=[_＿])")


class Filling(NamedTuple):
    """One way to fill all the blanks of a text."""

    text: str
    words: list[str]  # one for each blank
    probability: float  # among the fillings that were weighed


def fill(
    model: Estimate, tokenizer: Tokenizer, text: str, k: int, least: int, block: Blocklist | None
) -> list[Filling]:
    """The k best fillings, best first."""
    parts = [_ESCAPE.sub("", part) for part in _BLANK.split(text)]
    if len(parts) == 1:
        raise InputError("the text has no blank: mark each with _, as in 经济_发展")
    limits.within("the number of blanks", len(parts) - 1, limits.BLANKS)
    style = Style(model, tokenizer, text, text, tokenizer.plain(text))
    try:
        ranking = _ranking(model, [_ids(model, tokenizer, part) for part in parts], k, least)
    except NoPathError:
        return []
    total = ranking.total()

    def written(paths: list[tuple[list[int], float]]) -> Iterator[Filling]:
        for ids, score in paths:
            words = [style.word(model.vocabulary.words[word]) for word in ids]
            whole, blocked = parts[0], False
            for word, part in zip(words, parts[1:], strict=True):
                added = style.gap(whole, word) + word + (style.gap(word, part) if part else "")
                blocked |= bool(block and block.blocks(added, whole, part))
                whole += added + part
            if not blocked:
                yield Filling(whole, words, math.exp(score - total))

    return first_kept(ranking.best, written, k, 4 * limits.PATHS)


def _ids(model: Estimate, tokenizer: Tokenizer, part: str) -> list[int]:
    """The words between two blanks, with the markers of the sentence ends among them."""
    cut, ids = tokenizer.cut(part), []
    for i, word in enumerate(cut.words()):
        ids += known_ids(model, [word]) + [END, START] * bool(cut.opens[i + 1])
    return ids


def _ranking(model: Estimate, parts: list[list[int]], k: int, least: int) -> Ranking:
    def state_after(ids: list[int]) -> int:
        return int(table.walk(model.table, np.array(ids, np.int32))[1][-1])

    reach = model.settings.order - 1  # how many words after a blank depend on it
    graph = WordGraph(model, state_after([START, *parts[0]]))
    for ids in parts[1:]:
        before = np.empty(0, np.int32)
        if ids:
            before, _, chances = predecessors(model, ids[0])
            before = before[np.argsort(-chances, kind="stable")]
        graph.add_free_word(model.vocabulary.grades, least, k, before)
        for word in ids[:reach]:
            graph.add_word(word)
        if len(ids) > reach:
            graph.join(state_after(ids))
    return graph.finish()


def has_blank(text: str) -> bool:
    """Whether there is anything to fill."""
    return bool(_BLANK.search(text))
