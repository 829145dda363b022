"""Segmenting text into a model's own words.

The tokenizer's words are only candidates. Each lexicon of the stack proposes its words too,
wherever Chinese may be cut, and the lattice weighs the segmentations.
"""

from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from markovtext import lattice
from markovtext.associate import scorer
from markovtext.associate.cache_model import Memories
from markovtext.associate.history.suffixes import marks_of
from markovtext.associate.lexicons import Layer, Lexicons, Stack
from markovtext.associate.memories import Recaller
from markovtext.associate.scorer import Scorer, for_model
from markovtext.lattice import Beam, Spans, put
from markovtext.ngram.model import BackoffModel
from markovtext.ngram.table import Table, has_successors
from markovtext.ngram.vocabulary import START, UNKNOWN
from markovtext.runtime.arrays import Bools, Int8s, Int16s, Int32s, Ints
from markovtext.runtime.kernels import kernel
from markovtext.text import boundaries
from markovtext.text.boundaries import ATOMS, GRAPHEMES
from markovtext.text.characters import CHINESE, LETTER, NormalisedText, code_points, text_of
from markovtext.text.dictionary import NEVER_WHOLE, Entries, entries_of
from markovtext.text.engines import engine
from markovtext.text.hashing import ROOT, Strings, descend, number_of
from markovtext.text.tokenizer import Cut, Tokenizer

if TYPE_CHECKING:
    from markovtext.associate.history.history import History

FLOOR = 1e-200  # a classroom model must read even a text that it thinks impossible
_BEAM = Beam(14.0, 8)
_DEAD_END = -9.0  # nats against a word that says nothing of its neighbours, where those matter
_PART = 1 << 12  # words in one lattice
_SHUT, _INSIDE, _EDGE = range(3)  # before a character: no cut; any cut; a cut that must be made
_NO_WORDS = Layer.of([])


class Segmenter:
    """A model with a user dictionary."""

    def __init__(self, model: BackoffModel, user_dict: Entries = ()) -> None:
        settings = model.settings
        saved = dict.fromkeys(settings.user_dict) | dict.fromkeys(settings.never_whole, NEVER_WHOLE)
        self.model, self.entries = model, user_dict
        entries, simplify = saved | entries_of(user_dict), model.script == "simplified"
        self.tokenizer = Tokenizer(settings.tokenizer, entries, simplify, settings.word_spaces)
        self.nbytes = self.tokenizer.dictionary.nbytes
        # `space` scores tokens as they are, in whichever script, as KenLM does.
        self._for_scores = self.tokenizer
        if not self.tokenizer.folds:
            self._for_scores = Tokenizer("space", solid=settings.word_spaces)
        listed = [] if model.method.is_classroom else self.tokenizer.dictionary.whole
        extras = [word for word in listed if not model.vocabulary.id_of(word)]
        self.stack = Stack(model.vocabulary, Layer.of(extras) if extras else _NO_WORDS)
        self.scorer = Scorer(model.table, FLOOR)
        self._recaller = Recaller()

    def cut(self, text: str | NormalisedText) -> Cut:
        """The text as the words that are scored: the tokenizer's, or for `own` the model's."""
        cut = self._for_scores.cut(text)
        return self.best_segmentation(cut) if self.tokenizer.name == "own" else cut

    def memories(self, text: str, history: "History | None", clauses: bool = True) -> Memories:
        """What the cache model has for a text. A classroom model remembers only a history."""
        is_classroom = self.model.method.is_classroom
        return self._recaller.memories(text, history, clauses, is_classroom, self._marks)

    def _marks(self, text: str) -> Int8s:
        """Where the words of an earlier clause lie, which are the model's own or else new ones."""
        cut = self.tokenizer.cut(text)
        if self.tokenizer.name == "own":
            cut = self.best_segmentation(cut, new_words=True)
        return marks_of(cut, len(text), GRAPHEMES if self.tokenizer.name == "char" else ATOMS)

    def spans(
        self, cut: Cut, first: int, stop: int, end: int, lexicons: Lexicons, dead_end: float = 0.0
    ) -> Spans:
        """The candidates among the words first:stop, with any white space up to the offset `end`.
        A position is an offset from the first word, plus one for each <s> between sentences."""
        starts, ends, codes = cut.spans
        words = Strings(starts[first:stop], ends[first:stop], codes)
        if cut.normalised.present & LETTER:
            words = self._in_known_case(words, cut.normalised)
        whole = np.zeros(stop - first, np.bool_)
        if cut.entries:
            whole = np.isin(words.starts, cut.entries)
        begin = starts.item(first)
        # Words that the user cut stay as they are, if the model has them.
        trusted = self._trusts_words or (self.tokenizer.name == "space" and stop - first > 1)
        cuts = np.empty(end - begin + 1, np.int8)
        opens, uncut = cut.opens[first:stop], self.tokenizer.name == "space"
        text = _Text(words, cut.normalised.kinds, opens, whole, trusted, uncut, cuts)
        return lattice.proposed(
            _propose, 3 * (end - begin) + 8, text, lexicons, self.model.table, dead_end
        )

    def best_segmentation(
        self, cut: Cut, new_words: bool = False, for_context: bool = False
    ) -> Cut:
        """The likeliest words. With `new_words`, jieba proposes words that the model lacks, such
        as names. `for_context` prefers words that the model has seen beside others."""
        if not len(cut.spans.starts):
            return cut
        firsts = np.flatnonzero(cut.opens[:-1])
        bounds = [0, *firsts[1:][np.diff(firsts // _PART) > 0].tolist(), len(cut.spans.starts)]
        # A `Cut` has offsets into the normalised text, so that stands in for the user's.
        own = cut._replace(normalised=cut.normalised._replace(origin=None))
        paths = [self.best_path(own, a, b, new_words, for_context) for a, b in pairwise(bounds)]
        starts = np.concatenate([path.starts for path in paths], dtype=np.int64)
        ends = np.concatenate([path.ends for path in paths], dtype=np.int64)
        opens = np.zeros(len(starts) + 1, np.bool_)
        opens[starts.searchsorted(cut.spans.starts[firsts])], opens[-1] = True, cut.opens[-1]
        return cut._replace(spans=Strings(starts, ends, cut.spans.codes), opens=opens)

    def best_path(
        self, cut: Cut, first: int, stop: int, new_words: bool = False, for_context: bool = False
    ) -> lattice.Path:
        """`best_segmentation` of the words first:stop. The labels are ids in the stack."""
        text, stack = cut.normalised, self.stack
        begin, end = int(cut.spans.starts[first]), int(cut.spans.ends[stop - 1])
        spans = self.spans(cut, first, stop, end, stack.lexicons, _DEAD_END * for_context)
        gaps = spans.start[spans.label == START]
        if new_words:
            spans = Spans.joined([spans, _new_words(text, begin, end, gaps)])

        def offset_of(positions: Ints) -> Ints:
            offsets: Ints = begin + positions - gaps.searchsorted(positions)
            return offsets

        def before_space(offsets: Ints) -> Ints:
            last_word = cut.spans.starts.searchsorted(offsets) - 1
            ends: Ints = np.minimum(offsets, cut.spans.ends[last_word])
            return ends

        offsets = lattice.Offsets(
            lambda positions: text.original(offset_of(positions)),
            lambda positions: text.original(before_space(offset_of(positions))),
        )
        size, state = end - begin + len(gaps), self.model.opening
        found = scorer.build(spans, size, self.scorer, state, _BEAM, offsets)
        return found.best_path().without(START)

    @cached_property
    def _trusts_words(self) -> bool:
        method = self.model.method
        return method.is_classroom or (self.tokenizer.name == "space" and method.has_counts)

    def _in_known_case(self, words: Strings, text: NormalisedText) -> Strings:
        """nba as NBA, where the model has only that."""
        vocabulary, codes = self.model.vocabulary, words.codes.copy()
        for at in np.flatnonzero(text.kinds[words.starts] & LETTER).tolist():
            word = text_of(codes[(place := slice(words.starts[at], words.ends[at]))])
            known = vocabulary.by_lower_case.get(word.lower(), word)
            if known != word and len(known) == len(word) and not vocabulary.id_of(word):
                codes[place] = code_points(known)
        return Strings(words.starts, words.ends, codes)


def _new_words(text: NormalisedText, begin: int, end: int, gaps: Int32s) -> Spans:
    """jieba's Chinese words of several characters, each as the unknown word."""
    (starts, ends, _), _ = boundaries.words_between(text, engine().cuts(text.text))
    others = np.append(0, np.cumsum(text.kinds & CHINESE == 0))
    kept = (
        (begin <= starts) & (ends <= end) & (ends - starts > 1) & (others[starts] == others[ends])
    )
    shift = (gaps - np.arange(len(gaps))).searchsorted(starts[kept] - begin, "right") - begin
    start, stop = ((at[kept] + shift).astype(np.int32) for at in (starts, ends))
    return Spans(
        start, stop, np.full(len(start), UNKNOWN, np.int32), np.zeros(len(start), np.float32)
    )


class _Text(NamedTuple):
    words: Strings  # the tokenizer's
    kinds: Int16s
    opens: Bools
    whole: Bools  # a dictionary's entry
    trusted: bool  # a word that the model has stays whole too
    uncut: bool  # a word may be any run of text, so an unknown one is unknown only in pieces
    cuts: Int8s  # scratch, for each character and the end


@kernel(
    cost=lambda text, *_: 25.0 * len(text.cuts),
    variant=lambda _, lexicons, table, *__: (len(lexicons), table.probability.itemsize),
)
def _propose(text: _Text, lexicons: Lexicons, table: Table, dead_end: float, out: Spans) -> int:
    """Each of the tokenizer's words, known or not, and each word of a lexicon between two cuts."""
    starts, ends, codes = text.words
    begin, size, count, shift = starts[0], len(text.cuts) - 1, 0, -starts[0]
    _mark_cuts(text, lexicons)
    for word in range(len(starts)):
        if word and text.opens[word]:
            count = put(out, count, starts[word] + shift, starts[word] + shift + 1, START, 0.0)
            shift += 1
        is_known, atom_start, atom_end = False, starts[word], starts[word]
        for start in range(starts[word], ends[word]):
            if start == atom_end:
                is_known, atom_start, atom_end = False, start, _atom_end(text, word, start)
            for level in range(len(lexicons) if text.cuts[start - begin] else 0):
                lexicon, node, end = lexicons[level], ROOT, start
                while end - begin < size and (end == start or text.cuts[end - begin] != _EDGE):
                    node, end = descend(lexicon.trie, node, codes[end]), end + 1
                    if node < 0:
                        break
                    is_atom = start == atom_start and end == atom_end
                    is_word = lexicon.trie.numbers[node] and text.cuts[end - begin]
                    if is_word and not (is_atom and is_known):
                        is_known |= is_atom
                        label = lexicon.base + lexicon.trie.numbers[node] - 1
                        prior = dead_end if dead_end and _is_dead_end(table, label) else 0.0
                        stop = _past_space(text, word, end)
                        count = put(out, count, start + shift, stop + shift, label, prior)
            if start + 1 == atom_end and not is_known:
                stop = _past_space(text, word, atom_end)
                count = put(out, count, atom_start + shift, stop + shift, UNKNOWN, dead_end)
    return count


def _is_dead_end(table: Table, word: int) -> bool:
    """Whether the model has the word, and no word after it. A unigram model has no dead ends."""
    is_known = for_model(table, word) == word
    return is_known and len(table.suffix) > 1 and not has_successors(table, 1 + word)


def _atom_end(text: _Text, word: int, start: int) -> int:
    """The end of the run that is one unknown word, unless a lexicon has it."""
    end: int = start + 1 if text.uncut else text.words.ends[word]
    while text.cuts[end - text.words.starts[0]] == _SHUT:
        end += 1
    return end


def _mark_cuts(text: _Text, lexicons: Lexicons) -> None:
    starts, ends, codes = text.words
    begin, was_whole = starts[0], False
    for at in range(len(text.cuts)):
        text.cuts[at] = _EDGE
    for word in range(len(starts)):
        start, end = starts[word], ends[word]
        whole = bool(text.whole[word])
        for level in range(len(lexicons) if text.trusted else 0):
            whole |= number_of(lexicons[level].trie, codes, start, end) >= 0
        if word and ends[word - 1] == start and not (whole or was_whole or text.opens[word]):
            text.cuts[start - begin] = _INSIDE
        for at in range(start + 1, end):
            chinese = (text.kinds[at - 1] | text.kinds[at]) & CHINESE
            text.cuts[at - begin] = _INSIDE if chinese and not whole else _SHUT
        was_whole = whole


def _past_space(text: _Text, word: int, end: int) -> int:
    """A span takes in the white space after it."""
    starts, ends, _ = text.words
    while ends[word] < end:
        word += 1
    if end < ends[word]:
        return end
    following: int = starts[word + 1] if word + 1 < len(starts) else starts[0] + len(text.cuts) - 1
    return following
