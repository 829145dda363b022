"""Generated text: the settings of a draw, and its words written out."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from random import Random, SystemRandom
from typing import NamedTuple

import numpy as np

from markovtext.associate import sampling
from markovtext.associate.sampling import FINAL, PLAIN, SILENT, Rules, Weights
from markovtext.associate.style import Style
from markovtext.errors import InputError
from markovtext.ngram import table
from markovtext.ngram.model import BackoffModel
from markovtext.ngram.vocabulary import END, NEVER, START, Vocabulary
from markovtext.runtime.parallel import threaded
from markovtext.text import spacing
from markovtext.text.blocklist import Blocklist

# With no temperature given, these make text that reads like the corpus and yet is new.
_TEMPERATURE = 0.9
_DAMPING = 0.1
_COPIES = 0.01  # about the most that copies of training sentences may make up
_PAIRED = '“”‘’「」『』《》〈〉【】()（）[]"'  # an n-gram model cannot match them up
_FULL_STOPS = "。!?！？"
_COLD = 0.05  # below this temperature powers underflow, and only the best words matter anyway
_BATCH = 1000  # Each batch of sentences has its own random numbers, so threads change nothing.
_REPAIRS = 1000
_PIECE_BYTES = 150  # a short string, and its place in a dict
_BEFORE, _AFTER = "\1", "\2"  # mark the ends of Latin words; where two meet, a space belongs


class Generated(NamedTuple):
    """A generated text, prefix and all."""

    text: str
    words: list[str]


class _Pieces(dict[int, str]):
    """Each word as it is written, once it has been met."""

    def __init__(self, vocabulary: Vocabulary, shown: Callable[[str], str]) -> None:
        self._vocabulary, self._shown = vocabulary, shown

    def __missing__(self, number: int) -> str:
        word = self._shown(self._vocabulary[number])
        before, after = spacing.takes_space_before(word), spacing.takes_space_after(word)
        self[number] = piece = _BEFORE * before + word + _AFTER * after
        return piece


class Generator:
    """Draws at one temperature. It keeps its sums, so that short calls are quick too."""

    def __init__(self, model: BackoffModel, temperature: float | None) -> None:
        if temperature is not None and not 0 <= temperature < math.inf:
            raise InputError(f"temperature must be a number from 0 up, not {temperature}")
        self._model, self._temperature = model, temperature
        vocabulary = model.vocabulary
        is_tidy = temperature is None and not model.method.is_classroom
        roles = np.where(vocabulary.classes > NEVER, PLAIN, 0).astype(np.int8)
        if is_tidy:
            roles[list(filter(None, map(vocabulary.id_of, _PAIRED)))] = SILENT
        if is_tidy or not model.has_markers:
            stops = _FULL_STOPS + "." * (not model.has_markers)
            roles[list(filter(None, map(vocabulary.id_of, stops)))] = FINAL
        roles[END] = PLAIN * model.has_markers
        power, damping = 1 / max(temperature or 0, _COLD), 1.0
        if temperature is None:
            power, damping = 1 / _TEMPERATURE if is_tidy else 1.0, _DAMPING
        # Untouched pages take no memory, so the sums are cheap even for a large model.
        sums = np.zeros(len(model.table.word)), np.zeros((len(model.table.suffix), 3))
        self._weights = Weights(roles, vocabulary.classes, power, damping, *sums)
        # Copies that are each this rare cannot add up to more than _COPIES.
        self._rare = _COPIES / (int(model.frequency[1 + START]) or model.levels[-1])
        self._pieces = _Pieces(vocabulary, vocabulary.shown)
        self.nbytes = sum(one.nbytes for one in sums) + _PIECE_BYTES * len(vocabulary)

    def sentences(
        self,
        state: int,
        style: Style,
        n: int,
        seed: int | None,
        top_k: int | None,
        max_words: int,
        block: Blocklist,
    ) -> Iterator[tuple[str, list[int]]]:
        """For each of n texts: what it adds to the prefix, and the ids of those words."""
        model, temperature, power = self._model, self._temperature, self._weights.power
        if temperature is not None and temperature < _COLD:
            top_k, power = (1, 1.0) if temperature < 1e-9 else (top_k or 100, 1 / temperature)
        rules = Rules(
            max_words, temperature is None, self._rare, bool(style.text), top_k or 0, power
        )
        draw = partial(sampling.draw, model.table, self._weights)
        pieces = self._pieces
        if style.traditional:
            pieces = _Pieces(model.vocabulary, style.word)
        piece = pieces.__getitem__
        lead, space = _AFTER * style.after_latin, " " * style.spaced

        def text_of(ids: list[int]) -> str:
            text = lead + "".join(map(piece, ids))
            if _AFTER in text or _BEFORE in text:
                return (
                    text.replace(_AFTER + _BEFORE, space).replace(_AFTER, "").replace(_BEFORE, "")
                )
            return text

        def unblocked(ids: list[int], random: Random) -> list[int]:
            """Draw again from the first word that makes an entry, without that word."""
            refused: dict[tuple[int, ...], list[int]] = {}
            for _ in range(_REPAIRS):
                if not block.blocks(text_of(ids), style.text):
                    return ids
                at = next(
                    i for i in range(len(ids)) if block.blocks(text_of(ids[: i + 1]), style.text)
                )
                kept = ids[:at]
                refused.setdefault(tuple(kept), []).append(ids[at])
                rest = rules._replace(
                    max_words=max_words - at, has_prefix=rules.has_prefix or at > 0
                )
                after = table.state_after_words(model.table, state, kept)
                ids = kept + draw(after, rest, 1, random, refused[tuple(kept)])[0]
            raise InputError("all that the model generates from here is blocked")

        def batch(first: int) -> list[list[int]]:
            random = SystemRandom() if seed is None else Random(int(seed) << 32 | first)
            drawn = draw(state, rules, min(_BATCH, n - first), random)
            return [unblocked(ids, random) for ids in drawn] if block else drawn

        for drawn in threaded(batch, range(0, n, _BATCH)):
            yield from zip(map(text_of, drawn), drawn, strict=True)

    def words(self, ids: list[int], style: Style) -> list[str]:
        """The words that are written."""
        if style.traditional:
            return [style.word(self._model.vocabulary[word]) for word in ids]
        return [piece.strip(_BEFORE + _AFTER) for piece in map(self._pieces.__getitem__, ids)]
