"""Tagging a batch of text: atoms → proposed words → spans with tags → lattice → Viterbi."""

import math
from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from markovtext import viterbi
from markovtext.lattice import NO_SPAN, Beam, Lattice, Spans
from markovtext.runtime.arrays import Bools, Float64s, Int8s, Int16s, Int32s, Int64s, offsets
from markovtext.runtime.kernels import kernel
from markovtext.tagger.atoms import (
    Atoms,
    atoms_between,
    folded,
    given_atoms,
    last_characters,
    normalise_for_tagging,
    sentences_as_atoms,
)
from markovtext.tagger.decoding import tag_candidates, word_candidates
from markovtext.tagger.estimation import packing
from markovtext.tagger.estimation.packing import tag_of
from markovtext.tagger.parameters import Parameters
from markovtext.tagger.tuning import Search, Tuning
from markovtext.tagger.unknown.names import PERSON
from markovtext.text import boundaries
from markovtext.text.characters import DIGIT, NormalisedText
from markovtext.text.dictionary import NEVER_WHOLE, UserDictionary, impose
from markovtext.text.engines import engine
from markovtext.text.hashing import Strings, look_up, strings_of

_PART = 2000  # atoms in one lattice, which then fits the processor's cache


class Decoded(NamedTuple):
    """Tagged words, as `Tokens` keeps them."""

    columns: Int64s  # (3, words) the start and the end in the user's text; the index of the tag
    confidences: Float64s | None

    @classmethod
    def joined(cls, parts: list["Decoded"], confidence: bool) -> "Decoded":
        """The words of several parts of a text."""
        columns = np.hstack([np.empty((3, 0), np.int64), *(part.columns for part in parts)])
        each = (part.confidences for part in parts if part.confidences is not None)
        return cls(columns, np.hstack([np.empty(0), *each]) if confidence else None)


class Job(NamedTuple):
    """A text that is ready to decode."""

    text: NormalisedText
    atoms: Atoms
    jieba_cuts: Int8s | None  # jieba's cut, where the words are still to be found


class _Part(NamedTuple):
    atoms: Atoms
    spans: Spans
    position: Int32s
    lattice: Lattice


class Decoder:
    """A model with a user dictionary. Tags that only the dictionary has follow the model's own."""

    def __init__(self, model: Parameters, meta: dict[str, Any], dictionary: UserDictionary) -> None:
        tags, tuning = meta["tags"], Tuning(**meta["tuning"])
        self._model, self._dictionary, self._tuning = model, dictionary, tuning
        self.nbytes = dictionary.nbytes
        self.simplifies, self._by_character = meta["script"] == "simplified", meta["by_character"]
        self.tags: list[str] = tags
        self.names: list[str] = tags + sorted(
            {t for t in dictionary.tags.values() if t} - {*tags, NEVER_WHOLE}
        )
        index = {tag: i for i, tag in enumerate(self.names)}
        self._entry_tags = np.array(
            [index.get(t or "", tag_candidates.FREE) for t in dictionary.tags.values()], np.int64
        )
        forced = np.where(self._entry_tags >= len(tags), tag_candidates.ANY_ONE, self._entry_tags)
        search = Search.of(tuning)
        self._proposer = word_candidates.Proposer(
            model.lexicon, model.spelling, model.names, search
        )
        self._chooser = tag_candidates.Chooser(
            model.lexicon,
            model.entries,
            model.guesser,
            model.names,
            model.emissions.tag_prior,
            forced,
            search,
        )
        self._scorer = packing.Scorer(
            model.entries.tag, model.entries.state, model.transitions, model.emissions
        )
        self._start = packing.state_of(len(tags), len(tags), len(tags))
        self._beam = Beam(float(tuning.beam), 1 << 20)

    def raw(self, raw: str, jieba_words: bool = False) -> Job:
        """Running text, whose words are to be found or taken from jieba."""
        text, jieba_cuts = normalise_for_tagging(raw, self.simplifies, lossless=True), None
        if jieba_words:
            cuts = engine().cuts(text.text)
            boundaries.keep_whole(text, cuts, boundaries.ALPHABETS)
        elif self._by_character:
            cuts = boundaries.finest_cuts(text, boundaries.GRAPHEMES)
        else:
            cuts, jieba_cuts = boundaries.finest_cuts(text), engine().cuts(text.text)
        boundaries.mark_sentences(text, cuts)
        job = Job(text, atoms_between(text, cuts, jieba_cuts), jieba_cuts)
        return self._with_entries(job, cuts) if self._dictionary.words else job

    def spaced(self, raw: str) -> Job:
        """Text with white space between its words."""
        text = normalise_for_tagging(raw, self.simplifies, lossless=True)
        (starts, ends, _), opens = boundaries.words_between(
            text, np.zeros(len(text.codes) + 1, np.int8)
        )
        return self._given(
            text,
            given_atoms(
                last_characters(text, ends), starts, ends, np.flatnonzero(opens[:-1]).tolist()
            ),
        )

    def listed(self, sentences: Any) -> Job:
        """Lists of words."""
        return self._given(*sentences_as_atoms(sentences, self.simplifies))

    def best(self, job: Job, confidence: bool = False) -> Decoded:
        """The best words and tags."""
        found = [
            self._read(
                job,
                part,
                viterbi.best_path(part.lattice.graph),
                self._posteriors(part)[0] if confidence else None,
            )
            for part in self._parts(job, _PART, self._beam)
        ]
        return found[0] if len(found) == 1 else Decoded.joined(found, confidence)

    def n_best(self, job: Job, n: int, confidence: bool) -> list[tuple[Decoded, float]]:
        """The n best taggings of the whole text, each with its probability."""
        for part in self._parts(
            job, len(job.atoms.starts), self._beam._replace(margin=2 * self._beam.margin)
        ):
            sureness, total = self._posteriors(part)
            return [
                (
                    self._read(job, part, path, sureness if confidence else None),
                    min(math.exp(path.score * self._tuning.sharpness - total), 1.0),
                )
                for path in viterbi.best_paths(part.lattice.graph, n)
            ]
        return [(self.best(job, confidence), 1.0)]

    def known(self, job: Job) -> Bools:
        """For each atom, whether the training corpus has it as a word."""
        lexicon, words = (
            self._model.lexicon,
            Strings(job.atoms.starts, job.atoms.ends, job.text.codes),
        )
        numbers, digits = look_up(lexicon.trie, words), offsets(job.text.kinds == DIGIT)
        return np.where(
            digits[words.ends] > digits[words.starts],
            look_up(self._model.figures, words) >= 0,
            (numbers >= 0) & (numbers < len(lexicon.main_tag)),
        )

    def _given(self, text: NormalisedText, atoms: Atoms) -> Job:
        if self._dictionary.words:
            atoms = atoms._replace(
                entry=look_up(self._dictionary.trie, Strings(atoms.starts, atoms.ends, text.codes))
            )
        return Job(text, atoms, None)

    def _with_entries(self, job: Job, cuts: Int8s) -> Job:
        """The job, with each use of the dictionary as one atom."""
        text, dictionary, wholes = job.text, self._dictionary, []

        def usual_words() -> Strings:
            starts, ends, _ = self.best(job._replace(text=text._replace(origin=None))).columns
            return Strings(starts, ends, text.codes)

        def is_known(word: str) -> bool:
            """By the corpus, since the word lists have many such strings as 贾母笑. The given name
            of one of its people, such as 政道, is only a guess in another text."""
            lexicon = self._model.lexicon
            number = int(look_up(lexicon.trie, strings_of([word]))[0])
            if not 0 <= number < len(lexicon.main_tag):
                return False
            return len(word) != 2 or self.names[lexicon.main_tag[number]] != PERSON

        for start, end, entry in list(dictionary.matches(text, usual_words, is_known)):
            for a, b in dictionary.parts(entry, start, end, is_known):
                impose(text, cuts, a, b)
                wholes.append((a, entry))
        atoms = atoms_between(text, cuts, job.jieba_cuts)
        entries = np.full(len(atoms.starts), -1, np.int32)
        entries[atoms.starts.searchsorted([start for start, _ in wholes])] = [
            entry for _, entry in wholes
        ]
        return Job(text, atoms._replace(entry=entries), job.jieba_cuts)

    def _parts(self, job: Job, size: int, beam: Beam) -> Iterator[_Part]:
        """A lattice for each run of whole sentences of about `size` atoms."""
        text, whole = folded(job.text), len(job.atoms.starts)
        parts = [job.atoms] if whole else []
        if whole > size:
            firsts = np.flatnonzero(job.atoms.opens[:-1])
            bounds = firsts[np.diff(firsts // size, prepend=-1) > 0].tolist()
            parts = [job.atoms.part(begin, end) for begin, end in pairwise([*bounds, whole])]
        for atoms in parts:
            if job.jieba_cuts is None:
                words = word_candidates.each_atom(text, atoms, self._model.lexicon)
            else:
                words = word_candidates.propose(text, atoms, job.jieba_cuts, self._proposer)
            spans, position = tag_candidates.spans_of(
                text, atoms, job.jieba_cuts, words, self._chooser
            )
            yield _Part(
                atoms,
                spans,
                position,
                packing.build(spans, position.item(-1), self._scorer, self._start, beam),
            )

    def _posteriors(self, part: _Part) -> tuple[Float64s, float]:
        """The probability of each span, and the score of all paths."""
        graph = part.lattice.graph
        arcs, total = viterbi.posteriors(
            graph._replace(weight=graph.weight * self._tuning.sharpness)
        )
        return np.bincount(part.lattice.span[: len(arcs)] - NO_SPAN, arcs)[1:].clip(max=1), total

    def _read(
        self, job: Job, part: _Part, path: viterbi.Path, sureness: Float64s | None
    ) -> Decoded:
        rows = np.empty((4, len(path.steps)), np.int64)
        chosen = part.lattice.span[path.steps]
        size = _words_along(
            chosen,
            part.spans,
            part.position,
            part.atoms,
            self._model.entries.tag,
            self._entry_tags,
            rows,
        )
        rows[:2, :size] = job.text.original(rows[:2, :size])
        return Decoded(rows[:3, :size], None if sureness is None else sureness[rows[3, :size]])


@kernel(cost=2.0)
def _words_along(
    chosen: Int32s,
    spans: Spans,
    position: Int32s,
    atoms: Atoms,
    tags: Int16s,
    listed: Int64s,
    out: Int64s,
) -> int:
    """Write the start, end, tag and span of each word of a path, and count them."""
    count = atom = 0
    for i in range(len(chosen) - 1):
        span = chosen[i]
        if position[atom] == spans.start[span]:  # and so it is no gap between sentences
            stop, tag = atom + spans.end[span] - spans.start[span], tag_of(tags, spans.label[span])
            if len(atoms.entry) and atoms.entry[atom] >= 0 and listed[atoms.entry[atom]] >= 0:
                tag = listed[atoms.entry[atom]]
            out[0, count], out[1, count], out[2, count], out[3, count] = (
                atoms.starts[atom],
                atoms.ends[stop - 1],
                tag,
                span,
            )
            count, atom = count + 1, stop
    return count
