"""Tagging one text, which may have many lines, with one lattice."""

import math
from typing import Any, NamedTuple

import numpy as np

from markovtext import viterbi
from markovtext.lattice import NO_SPAN, Beam, Lattice, Offsets, Path, Spans
from markovtext.runtime.arrays import Bools, Float64s, Int8s, Int64s, offsets
from markovtext.tagger import hmm
from markovtext.tagger.atoms import (
    Atoms,
    atoms_between,
    folded,
    given_atoms,
    last_characters,
    normalise_for_tagging,
    sentences_as_atoms,
)
from markovtext.tagger.decoding import word_candidates
from markovtext.tagger.decoding.tag_candidates import ANY_ONE, FREE, Chooser, Positions, spans_of
from markovtext.tagger.decoding.word_candidates import Proposer
from markovtext.tagger.lexicon import is_in_corpus
from markovtext.tagger.parameters import Parameters
from markovtext.tagger.tokens import TAG
from markovtext.tagger.tuning import NEVER, Tuning
from markovtext.tagger.unknown.names import PERSON
from markovtext.text import boundaries
from markovtext.text.characters import DIGIT, NormalisedText
from markovtext.text.dictionary import NEVER_WHOLE, UserDictionary, impose
from markovtext.text.engines import engine
from markovtext.text.hashing import Strings, look_up, strings_of

_ANY_WIDTH = 1 << 20
# Probabilities are sums, in which paths that cannot win count too. These are in nats.
_CONFIDENCE_BEAM, _N_BEST_BEAM = 12.0, 20.0


class Decoded(NamedTuple):
    """Tagged words, as `Tokens` keeps them."""

    columns: Int64s  # (3, words) the start and the end in the user's text; the index of the tag
    confidences: Float64s | None

    @classmethod
    def joined(cls, parts: list[Decoded], confidence: bool) -> Decoded:
        """The words of several parts of a text."""
        columns = np.hstack([np.empty((3, 0), np.int64), *(part.columns for part in parts)])
        each = (part.confidences for part in parts if part.confidences is not None)
        return cls(columns, np.hstack([np.empty(0), *each]) if confidence else None)


class Job(NamedTuple):
    """A text that is ready to decode."""

    text: NormalisedText
    atoms: Atoms
    jieba_cuts: Int8s | None  # jieba's cut, where the words are still to be found


class _Candidates(NamedTuple):
    spans: Spans
    positions: Positions
    offsets: Offsets


class Decoder:
    """A model with a user dictionary. Tags that only the dictionary has follow the model's own."""

    def __init__(self, model: Parameters, meta: dict[str, Any], dictionary: UserDictionary) -> None:
        tags, tuning = meta["tags"], Tuning.of(meta["tuning"])
        if not model.lexicon.listing.any():  # jieba knows nothing of this corpus's words.
            tuning = tuning._replace(trusted_listed=NEVER, trusted_guessed=NEVER, coined_share=0.0)
        self._model, self._dictionary, self._tuning = model, dictionary, tuning
        self.nbytes = dictionary.nbytes
        self.simplifies, self._by_character = meta["script"] == "simplified", meta["by_character"]
        self.tags: list[str] = tags
        self.names = self.tags + sorted(
            {*filter(None, dictionary.tags.values())} - {*tags, NEVER_WHOLE}
        )
        index: dict[str | None, int] = {tag: i for i, tag in enumerate(self.names)}
        self._entry_tags = np.array(
            [index.get(t, FREE) for t in dictionary.tags.values()], np.int64
        )
        forced = np.where(self._entry_tags >= len(tags), ANY_ONE, self._entry_tags)
        entries, _, emissions = model.hmm
        self._proposer = Proposer(model.lexicon, model.spelling, model.names, tuning)
        self._chooser = Chooser(
            model.lexicon, entries, model.oov, model.names, emissions.tag_prior, forced, tuning
        )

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
        job = Job(text, atoms_between(text, cuts), jieba_cuts)
        return self._with_entries(job, cuts) if self._dictionary.words else job

    def spaced(self, raw: str) -> Job:
        """Text with white space between its words."""
        text = normalise_for_tagging(raw, self.simplifies, lossless=True)
        (starts, ends, _), opens = boundaries.words_between(
            text, np.zeros(len(text.codes) + 1, np.int8)
        )
        firsts = np.flatnonzero(opens[:-1]).tolist()
        return self._given(text, given_atoms(last_characters(text, ends), starts, ends, firsts))

    def listed(self, sentences: Any) -> Job:
        """Lists of words."""
        return self._given(*sentences_as_atoms(sentences, self.simplifies))

    def best(self, job: Job, confidence: bool = False) -> Decoded:
        """The best words and tags."""
        if not len(job.atoms.starts):
            return Decoded.joined([], confidence)
        candidates, confidences = self._candidates(job), None
        if confidence:
            confidences = self._posteriors(self._lattice(candidates, _CONFIDENCE_BEAM))[0]
        return self._read(job, candidates, self._lattice(candidates).best_path(), confidences)

    def n_best(self, job: Job, n: int, confidence: bool) -> list[tuple[Decoded, float]]:
        """The n best taggings, each with its probability."""
        if not len(job.atoms.starts):
            return [(self.best(job, confidence), 1.0)]
        found = self._lattice(candidates := self._candidates(job), _N_BEST_BEAM)
        confidences, total = self._posteriors(found)
        return [
            (
                self._read(job, candidates, path, confidences if confidence else None),
                min(math.exp(path.score * self._tuning.sharpness - total), 1.0),
            )
            for path in found.best_paths(n)
        ]

    def known(self, job: Job) -> Bools:
        """For each atom, whether the training corpus has it as a word."""
        lexicon = self._model.lexicon
        words = Strings(job.atoms.starts, job.atoms.ends, job.text.codes)
        numbers, digits = look_up(lexicon.trie, words), offsets(job.text.kinds == DIGIT)
        return np.where(
            digits[words.ends] > digits[words.starts],
            look_up(self._model.numerals, words) >= 0,
            (numbers >= 0) & (numbers < len(lexicon.main_tag)),
        )

    def usual_tag(self, word: str) -> str | None:
        """A word's commonest tag in the training corpus, if it is there."""
        lexicon = self._model.lexicon
        number = int(look_up(lexicon.trie, strings_of([word]))[0])
        return self.names[lexicon.main_tag[number]] if is_in_corpus(lexicon, number) else None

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
            tag = self.usual_tag(word)
            return tag is not None and (len(word) != 2 or tag != PERSON)

        for start, end, entry in list(dictionary.matches(text, usual_words, is_known)):
            for a, b in dictionary.parts(entry, start, end, is_known):
                impose(text, cuts, a, b)
                wholes.append((a, entry))
        atoms = atoms_between(text, cuts)
        entries = np.full(len(atoms.starts), -1, np.int32)
        entries[atoms.starts.searchsorted([start for start, _ in wholes])] = [
            entry for _, entry in wholes
        ]
        return Job(text, atoms._replace(entry=entries), job.jieba_cuts)

    def _candidates(self, job: Job) -> _Candidates:
        text, atoms = folded(job.text), job.atoms
        if job.jieba_cuts is None:
            words = word_candidates.each_atom(text, atoms, self._model.lexicon)
        else:
            words = word_candidates.propose(text, atoms, job.jieba_cuts, self._proposer)
        spans, positions = spans_of(text, atoms, words, self._chooser)
        places = Offsets(
            lambda at: job.text.original(atoms.starts.take(positions.atom.take(at))),
            lambda at: job.text.original(atoms.ends.take(positions.atom.take(at) - 1)),
        )
        return _Candidates(spans, positions, places)

    def _lattice(self, candidates: _Candidates, least_beam: float = 0.0) -> Lattice:
        spans, positions, places = candidates
        size, opening = positions.of_atom.item(-1), hmm.opening(len(self.tags))
        beam = Beam(max(least_beam, self._tuning.beam), _ANY_WIDTH)
        return hmm.build(spans, size, self._model.hmm, opening, beam, places)

    def _posteriors(self, found: Lattice) -> tuple[Float64s, float]:
        """The probability of each span, and the score of all paths."""
        graph = found.graph._replace(weight=found.graph.weight * self._tuning.sharpness)
        arcs, total = viterbi.posteriors(graph)
        return np.bincount(found.span[: len(arcs)] - NO_SPAN, arcs)[1:].clip(max=1), total

    def _read(
        self, job: Job, candidates: _Candidates, path: Path, confidences: Float64s | None
    ) -> Decoded:
        path = path.without(hmm.label_of(len(self.tags), 0))
        tags = self._model.hmm.entries.tag.take(hmm.entry_of(path.labels))
        columns = np.array([path.starts, path.ends, tags], np.int64)
        if len(job.atoms.entry):  # An entry keeps its tag, even one that the model lacks.
            atoms = candidates.positions.atom[candidates.spans.start[path.spans]]
            entries = job.atoms.entry[atoms]
            listed = np.where(entries >= 0, self._entry_tags[entries], FREE)
            np.copyto(columns[TAG], listed, where=listed != FREE)
        return Decoded(columns, None if confidences is None else confidences[path.spans])
