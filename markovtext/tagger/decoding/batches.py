"""Tagging many texts: short ones together, long ones in passages, and both in threads."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import accumulate, chain, pairwise
from typing import Any

import numpy as np

from markovtext.errors import InputError
from markovtext.runtime.arrays import lengths, offsets
from markovtext.runtime.parallel import batches, threaded
from markovtext.tagger.decoding.decoder import Decoded, Decoder, Job
from markovtext.tagger.tokens import START, TAG, Tokens
from markovtext.text.boundaries import passages

BATCH = 1 << 13  # characters or words

Prepare = Callable[[str], Job]


def tag_texts(
    decoder: Decoder, prepare: Prepare, texts: Iterable[str], confidence: bool = False
) -> Iterator[Tokens[Any]]:
    """The tokens of each text."""
    work = partial(_tag_batch, decoder, prepare, confidence)
    return chain.from_iterable(threaded(work, batches(texts, BATCH)))


def tag_text(
    decoder: Decoder, prepare: Prepare, text: str, confidence: bool = False
) -> Tokens[Any]:
    """The tokens of one text."""
    if len(text) <= 2 * BATCH:
        return Tokens(text, decoder.names, *decoder.best(prepare(text), confidence))
    parts = list(passages(text, BATCH))
    found = list(threaded(lambda part: decoder.best(prepare(part), confidence), parts))
    for one, start in zip(found, offsets(lengths(parts)), strict=False):
        one.columns[:TAG] += start
    return Tokens(text, decoder.names, *Decoded.joined(found, confidence))


def tag_words(decoder: Decoder, sentences: Iterable[Sequence[str]]) -> list[list[str]]:
    """The tags of words that are cut already."""

    def work(batch: list[Sequence[str]]) -> list[list[str]]:
        if str in map(type, batch):
            raise InputError('tag_words takes a list of sentences, as in [["我", "爱", "你"]]')
        found = decoder.best(decoder.listed(batch)).columns[TAG].tolist()
        tags = list(map(decoder.names.__getitem__, found))
        return [tags[a:b] for a, b in pairwise(accumulate(map(len, batch), initial=0))]

    return list(chain.from_iterable(threaded(work, batches(sentences, BATCH))))


def _tag_batch(
    decoder: Decoder, prepare: Prepare, confidence: bool, texts: list[str]
) -> list[Tokens[Any]]:
    """The texts are decoded as the lines of one. Only the last of a batch can be long."""
    if len(texts) == 1 or len(texts[-1]) > BATCH:
        short = _tag_batch(decoder, prepare, confidence, texts[:-1]) if texts[1:] else []
        return [*short, tag_text(decoder, prepare, texts[-1], confidence)]
    columns, confidences = decoder.best(prepare("\n".join(texts)), confidence)
    lines = offsets(lengths(texts) + 1)
    bounds = columns[START].searchsorted(lines)
    columns[:TAG] -= np.repeat(lines[:-1], np.diff(bounds))
    return [
        Tokens(
            text, decoder.names, columns[:, a:b], None if confidences is None else confidences[a:b]
        )
        for text, (a, b) in zip(texts, pairwise(bounds.tolist()), strict=True)
    ]
