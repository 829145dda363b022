"""Filling blanks from the context on both sides.

A blank's candidates are the likeliest words after what precedes it, and before what follows it.
"""

import itertools
import math
import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from markovtext import limits, viterbi
from markovtext.associate import scorer
from markovtext.associate.segmentation import Segmenter
from markovtext.associate.style import Style
from markovtext.associate.widening import first_kept
from markovtext.errors import InputError, NoPathError
from markovtext.lattice import Beam, Path, Spans
from markovtext.ngram import table
from markovtext.ngram.model import BackoffModel
from markovtext.ngram.vocabulary import END, START
from markovtext.runtime.arrays import Int32s, offsets
from markovtext.text.blocklist import Blocklist

_BLANK = re.compile(r"(?<!\\)[_＿]")
_ESCAPE = re.compile(r"\\(?=[_＿])")
_FROM_THE_LEFT, _FROM_THE_RIGHT = 48, 160  # candidates, at least
_STEPS = 5000  # from the states at one blank to the candidates of the next


class Filling(NamedTuple):
    """One way to fill all the blanks of a text."""

    text: str
    words: list[str]  # one for each blank
    probability: float  # among the fillings that were weighed


def has_blank(text: str) -> bool:
    """Whether there is anything to fill."""
    return bool(_BLANK.search(text))


def fill(
    segmenter: Segmenter, text: str, k: int, lowest_class: int, block: Blocklist
) -> list[Filling]:
    """The k best fillings, best first."""
    model, parts = segmenter.model, [_ESCAPE.sub("", part) for part in _BLANK.split(text)]
    if len(parts) == 1:
        raise InputError("the text has no blank: mark each with _, as in 经济_发展")
    limits.within("the number of blanks", len(parts) - 1, limits.BLANKS)
    style = Style(segmenter, text, segmenter.tokenizer.normalise(text))
    opening, *later = _given_words(segmenter, parts)
    state = start = table.state_after_words(model.table, model.opening, opening)
    reach, states = model.settings.order - 1, np.array([state], np.int32)
    columns: list[list[int] | Int32s] = []  # the labels at each position
    blanks = []
    for ids in later:
        if len(ids) > 2 * reach + 1:  # the words between depend on no blank
            ids = [*ids[:reach], START, *ids[len(ids) - reach :]]
        blanks.append(len(columns))
        words = _candidates(model, states, ids[:1], k, lowest_class)
        columns += [words, *([word] for word in ids)]
        if ids:
            states = np.array([table.state_after_words(model.table, 0, ids)], np.int32)
        else:
            states = _likely(model, states, words)
    sizes = np.array(list(map(len, columns)))
    at = np.repeat(np.arange(len(columns), dtype=np.int32), sizes)
    spans = Spans(
        at, at + 1, np.concatenate(columns, dtype=np.int32), np.zeros(len(at), np.float32)
    )
    exact = segmenter.scorer._replace(floor=0.0)
    crowded = any(b - a <= reach for a, b in itertools.pairwise(blanks))
    width = max(k, _STEPS // int(sizes.max() + 1)) if crowded else int(offsets(sizes)[-1])
    found = scorer.build(spans, len(columns), exact, start, Beam(math.inf, width))
    total = viterbi.forward_scores(found.graph)[-1]

    def written(paths: list[Path]) -> Iterator[Filling]:
        for path in paths:
            words = [style.word(model.vocabulary[word]) for word in path.labels[blanks].tolist()]
            whole, blocked = parts[0], False
            for word, part in zip(words, parts[1:], strict=True):
                added = style.gap(whole, word) + word + style.gap(word, part)
                blocked |= bool(block and block.blocks(added, whole, part))
                whole += added + part
            if not blocked:
                yield Filling(whole, words, math.exp(path.score - total))

    try:
        return first_kept(found.best_paths, written, k, 4 * limits.PATHS)
    except NoPathError:
        return []


def _given_words(segmenter: Segmenter, parts: list[str]) -> list[list[int]]:
    """The words between the blanks, with the markers of the sentence ends among them."""
    model = segmenter.model
    gap = [END, START] if model.has_markers else []
    result = []
    for at, part in enumerate(parts):
        cut = segmenter.tokenizer.cut(part)
        ids = model.vocabulary.ids(cut.spans).tolist()
        if segmenter.tokenizer.name == "own" or not all(ids) or not model.method.has_counts:
            cut = segmenter.best_segmentation(cut, for_context=True)
            ids = model.vocabulary.ids(cut.spans).tolist()
        lead = cut.normalised.text[: cut.spans.starts[0]] if ids else cut.normalised.text
        stream = gap * (at > 0 and "\n" in lead)
        for word, opens in zip(ids, cut.opens[1:].tolist(), strict=True):
            stream += [word, *gap] if opens else [word]
        result.append(stream)
    return result


def _candidates(
    model: BackoffModel, states: Int32s, following: list[int], k: int, lowest_class: int
) -> Int32s:
    classes = model.vocabulary.classes
    wanted = table.Wanted(classes, lowest_class, 0, len(classes), 0)
    each = min(max(_FROM_THE_LEFT // len(states) + 8, k), len(classes))
    words, chances = table.likeliest(model.table, states, wanted, each)
    found = set(words[chances > 0].tolist())
    for word in following:
        before, _, shares = model.predecessors(word)
        if len(before) > (most := max(_FROM_THE_RIGHT, k)):
            least = np.partition(shares, -most)[-most]  # Of equal shares, the first words stay.
            before = np.append(before[shares > least], before[shares == least])[:most]
        found.update(before[classes[before] >= lowest_class].tolist())
    return np.array(sorted(found), np.int32)


def _likely(model: BackoffModel, states: Int32s, words: Int32s) -> Int32s:
    """The states after a blank's likeliest candidates, for a blank that follows at once."""
    chances, after = table.step(model.table, np.full(len(words), states[0], np.int32), words)
    return after[np.argsort(-chances, kind="stable")[:8]] if len(words) else states
