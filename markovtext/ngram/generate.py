"""Generated text: the settings of a draw, and its words written out."""

import math
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from markovtext.arrays import Ints
from markovtext.errors import InputError
from markovtext.ngram.estimate import IMPORTED, Estimate
from markovtext.ngram.prompt import Prompt
from markovtext.ngram.sampling import Rules, Sampler, Weights, weights_of
from markovtext.ngram.vocabulary import END, NEVER, START
from markovtext.text import spacing
from markovtext.text.blocklist import Blocklist

# With no temperature given, these make text that reads like the corpus and yet is new.
_TEMPERATURE = 0.9
_DAMPING = 0.1
_COPIES = 0.01  # about the most that copies of training sentences may make up
_PAIRED = '“”‘’「」『』《》〈〉【】()（）[]"'  # an n-gram model cannot match them up
_COLD = 0.05  # below this temperature powers underflow, and only the best words matter anyway
_BLOCKED_IN_A_ROW = 1000


class Generated(NamedTuple):
    """A generated text, prefix and all."""

    text: str
    words: list[str]


class Generator:
    """Keeps the sums of the last settings, so that many short calls are as quick as one long."""

    def __init__(self, model: Estimate) -> None:
        self._model = model
        self._last: tuple[object, Weights] | None = None

    def sentences(
        self,
        prompt: Prompt,
        n: int,
        seed: int | None,
        temperature: float | None,
        top_k: int | None,
        max_words: int,
        block: Blocklist | None,
    ) -> Iterator[tuple[str, Ints]]:
        """For each of n texts: what it adds to the prefix, and the ids of those words."""
        if temperature is not None and not 0 <= temperature < math.inf:
            raise InputError(f"temperature must be a number from 0 up, not {temperature}")
        if temperature is not None and temperature < _COLD:
            top_k = 1 if temperature < 1e-9 else top_k or 100
        model = self._model
        imported = model.settings.smoothing == IMPORTED
        sentences = model.levels[-1] if imported else int(model.frequency[1 + START])
        # Copies that are each this rare cannot add up to more than _COPIES.
        rules = Rules(max_words, temperature is None, _COPIES / sentences)
        weights, state = self._weights(temperature, block), prompt.contexts[-1].state
        sampler = Sampler(model.table, weights, state, rules, top_k or 0, seed)
        refused = 0
        while n:
            words, ends = sampler.draw(n)
            bounds = [0, *ends.tolist()]
            pieces = self._pieces(prompt, words, ends)
            for begin, end in pairwise(bounds):
                added = "".join(pieces[begin:end])
                if not (block and block.blocks(added, prompt.style.text)):
                    n, refused = n - 1, 0
                    yield added, words[begin:end]
                elif (refused := refused + 1) == _BLOCKED_IN_A_ROW:
                    raise InputError("all that the model generates from here is blocked")

    def _weights(self, temperature: float | None, block: Blocklist | None) -> Weights:
        last = self._last
        if last and last[0] == (temperature, block):
            return last[1]
        vocabulary = self._model.vocabulary
        allowed = (vocabulary.grades > NEVER).astype(np.int8)
        if block:
            allowed[block.blocked_among(vocabulary.words)] = 0
        power, damping = 1 / max(temperature or 0, 1e-9), 1.0
        if temperature is None:
            power, damping = 1 / _TEMPERATURE, _DAMPING
            if self._model.settings.smoothing == "none":
                power = 1.0
            else:
                allowed[
                    [vocabulary.index[mark] for mark in _PAIRED if mark in vocabulary.index]
                ] = 0
        allowed[END] = 1
        weights = weights_of(self._model.table, allowed, power, damping)
        self._last = (temperature, block), weights
        return weights

    @cached_property
    def _spacing(self) -> Ints:
        """For each word, once met: 4, plus 1 if it takes a space before, plus 2 if after."""
        return np.zeros(len(self._model.vocabulary), np.int8)

    @cached_property
    def _shown(self) -> Ints:
        return np.empty(len(self._model.vocabulary), object)

    def _pieces(self, prompt: Prompt, words: Ints, ends: Ints) -> list[str]:
        """Each word as it is shown, with the space before it if it has one."""
        vocabulary, style, known = self._model.vocabulary, prompt.style, self._spacing
        for new in np.unique(words[known[words] == 0]).tolist():
            self._shown[new] = word = vocabulary.shown(vocabulary.words[new])
            known[new] = 4 + spacing.takes_space_before(word) + 2 * spacing.takes_space_after(word)
        pieces = self._shown[words]
        if style.traditional:
            pieces[:] = list(map(style.word, pieces))
        if style.spaced:
            takes = known[words]
            after = np.append(0, takes & 2)
            after[0] = after[ends] = bool(style.text) and spacing.takes_space_after(style.text)
            spaced = np.flatnonzero((takes & 1) * after[:-1])
            pieces[spaced] = " " + pieces[spaced]
        return list(pieces.tolist())
