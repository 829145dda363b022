"""Tagging a batch of text: units → proposed words → lattice → Viterbi."""

import math
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from markovtext import viterbi
from markovtext.arrays import Floats, Ints, offsets
from markovtext.tagger import lattice, proposals
from markovtext.tagger.parameters import Parameters
from markovtext.tagger.units import (
    Units,
    atom_cuts,
    given_units,
    spans,
    spelled,
    units_between,
)
from markovtext.text import boundaries
from markovtext.text.characters import DIGIT, Plain
from markovtext.text.dictionary import UserDictionary, impose
from markovtext.text.engines import engine
from markovtext.text.hashing import Spans, look_up, spans_of

_PART = 6000  # units in one lattice, which then fits the processor's cache
_SHARPNESS = 0.8  # the model is too sure of itself; this calibrates it on held-out text


class Decoded(NamedTuple):
    """Tagged words, as offsets into a `Plain` text."""

    starts: Ints
    ends: Ints
    tags: Ints  # indices into `Decoder.names`
    confidence: Floats  # empty unless asked for


class Job(NamedTuple):
    """A text that is ready to decode."""

    text: Plain
    units: Units
    hints: Ints | None  # jieba's cut, where the words are still to be found


class Decoder:
    """A model with a user dictionary. Tags that only the dictionary has follow the model's own."""

    def __init__(self, model: Parameters, tags: list[str], dictionary: UserDictionary) -> None:
        self._model, self._dictionary = model, dictionary
        extra = sorted({tag for tag in dictionary.tags.values() if tag} - set(tags))
        self.names = np.array(tags + extra, object)
        index = {tag: i for i, tag in enumerate(tags + extra)}
        # One more at the end, for the units whose entry is -1.
        self._entry_tags = np.array(
            [*(index.get(t or "", -1) for t in dictionary.tags.values()), -1]
        )
        self._forced = np.where(self._entry_tags >= len(tags), lattice.ANY_ONE, self._entry_tags)

    def raw(self, text: Plain, jieba_words: bool) -> Job:
        """Running text, whose words are to be found or taken from jieba."""
        hints: Ints | None = None
        if jieba_words:
            cuts = engine().cuts(text.text)
            boundaries.keep_whole(text, cuts, boundaries.ALPHABETS)
        else:
            cuts = atom_cuts(text)
            hints = engine().cuts(text.text)
        boundaries.mark_sentences(text, cuts)
        job = Job(text, units_between(text, cuts, hints), hints)
        if not self._dictionary:
            return job

        def usual_words() -> Spans:
            found = self.best(job)
            return Spans(found.starts, found.ends, text.codes)

        matches = list(self._dictionary.matches(text, usual_words, self._is_known))
        for start, end, _ in matches:
            impose(text, cuts, start, end)
        units = units_between(text, cuts, hints)
        at = units.starts.searchsorted([start for start, _, _ in matches])
        units.entry[at] = [entry for _, _, entry in matches]
        units.joins[at] = units.joins[at - 1] = False
        return Job(text, units, hints)

    def spaced(self, text: Plain) -> Job:
        """Text with white space between its words."""
        (starts, ends, _), opens = boundaries.words_between(
            text, np.zeros(len(text.codes) + 1, np.int8)
        )
        return self.given(text, given_units(text, starts, ends, np.flatnonzero(opens[:-1])))

    def given(self, text: Plain, units: Units) -> Job:
        """Words that are cut already."""
        if self._dictionary:
            units = units._replace(entry=look_up(self._dictionary.trie, spans(units, text.codes)))
        return Job(text, units, None)

    def best(self, job: Job, confidence: bool = False) -> Decoded:
        """The best words and tags."""
        empty = np.empty(0, np.int64)
        parts = [Decoded(empty, empty, empty, np.empty(0))]
        for units, words, graph in self._lattices(job, _PART):
            sureness = graph.posteriors(_SHARPNESS)[0] if confidence else None
            parts.append(self._read(units, words, graph, viterbi.best_path(graph.graph), sureness))
        return Decoded(*map(np.concatenate, zip(*parts, strict=True)))

    def n_best(self, job: Job, n: int, confidence: bool) -> list[tuple[Decoded, float]]:
        """The n best taggings of the whole text, each with its probability."""
        for units, words, graph in self._lattices(job, len(job.units.starts) + 1):
            sureness, total = graph.posteriors(_SHARPNESS)
            return [
                (
                    self._read(units, words, graph, path, sureness if confidence else None),
                    min(math.exp(path.score * _SHARPNESS - total), 1.0),
                )
                for path in viterbi.best_paths(graph.graph, n)
            ]
        return [(self.best(job), 1.0)]

    def known(self, job: Job) -> Ints:
        """For each unit, whether the training corpus has it as a word."""
        lexicon, words = self._model.lexicon, spans(job.units, job.text.codes)
        numbers, digits = look_up(lexicon.trie, words), offsets(job.text.kinds == DIGIT)
        return np.where(
            digits[words.ends] > digits[words.starts],
            look_up(self._model.figures, words) >= 0,
            (numbers >= 0) & (numbers < len(lexicon.main_tag)),
        )

    def _is_known(self, word: str) -> bool:
        return bool(look_up(self._model.lexicon.trie, spans_of([word]))[0] >= 0)

    def _lattices(
        self, job: Job, size: int
    ) -> Iterator[tuple[Units, proposals.Words, lattice.Lattice]]:
        """A lattice for each run of whole sentences of about `size` units."""
        model, text = self._model, spelled(job.text)
        firsts = np.flatnonzero(job.units.opens)
        bounds = firsts[np.diff(firsts // size, prepend=-1) > 0].tolist()
        for begin, end in pairwise([*bounds, len(job.units.opens)]):
            units = job.units.part(begin, end)
            if job.hints is None:
                words = proposals.each_unit(text, units, model.lexicon)
            else:
                words = proposals.propose(text, units, job.hints, model.lexicon, model.spelling)
            yield units, words, lattice.build(model, text, units, words, self._forced[units.entry])

    def _read(
        self,
        units: Units,
        words: proposals.Words,
        graph: lattice.Lattice,
        path: viterbi.Path,
        sureness: Floats | None,
    ) -> Decoded:
        chosen = graph.chosen(path)
        word = graph.choices.word[chosen]
        first = words.first[word]
        listed = self._entry_tags[units.entry[first]]
        return Decoded(
            units.starts[first],
            units.ends[words.stop[word] - 1],
            np.where(listed >= 0, listed, graph.choices.tag[chosen]),
            np.empty(0) if sureness is None else sureness[chosen],
        )
