"""Pinyin to characters: the syllables propose words, and the n-gram model chooses among them."""

import math
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from markovtext import lattice, limits, viterbi
from markovtext.associate import cached_scorer, scorer
from markovtext.associate.cache_model import TINY, Memories
from markovtext.associate.memories import REACH
from markovtext.associate.openers import openers
from markovtext.associate.prompt import Prompt
from markovtext.associate.segmentation import Segmenter
from markovtext.associate.style import Style
from markovtext.lattice import Beam, Lattice
from markovtext.runtime.arrays import Ints
from markovtext.spelling import tones
from markovtext.spelling.candidates import Candidates, Proposer
from markovtext.spelling.runs import letter_runs
from markovtext.spelling.search import Index
from markovtext.spelling.spellings import Typing
from markovtext.text import checks, script
from markovtext.text.blocklist import Blocklist
from markovtext.text.characters import NormalisedText

if TYPE_CHECKING:
    from markovtext.associate.history.history import History

# Chosen on held-out text.
_MOST = 24  # words for one run of letters
_BEAM = Beam(13.0, 12)
_HOPELESS = 10.0  # nats behind the best path, with no context
_NEGLIGIBLE = 7.0  # nats behind the best path, past which a path adds nothing to its text
_MOST_STEPS = 100_000  # paths × positions, where many paths give one text, as for aaaaaa
_OPENING = 0.3  # the weight of the list of openers, beside the model
_PATHS = 24  # a text's probability is summed over its cuts among at least so many best paths
# A class checks its own Viterbi against ours, so on its models every character stays in play.
_CLASS_MOST, _CLASS_BEAM = 200, Beam(30.0, 200)


class Conversion(NamedTuple):
    """One way to write the pinyin."""

    text: str
    words: list[str]
    probability: float  # given the pinyin


class Context(NamedTuple):
    """What came before the pinyin."""

    text: str
    state: int
    memories: Memories
    style: Style
    openers: dict[int, float]  # the priors of first words, if the model knows of none there


class _Effort(NamedTuple):
    most: int  # words between two positions
    margin: float  # how far behind a word may be with no context, and still be tried in one
    beam: Beam


class _Decoded(NamedTuple):
    candidates: Candidates
    lattice: Lattice
    spans: Ints  # the candidates that the lattice has
    total: float  # the score of all its paths together


class Converter:
    """For one model and user dictionary."""

    def __init__(self, segmenter: Segmenter, indexes: list[Index]) -> None:
        self._segmenter, self._proposer = segmenter, Proposer(segmenter, indexes)
        # It keeps the segmenter, and the pronunciations of that one's entries.
        self.nbytes = 2 * segmenter.nbytes
        self._at_start = self._after("")

    def convert(
        self, text: str, k: int, before: Context, typing: Typing, block: Blocklist
    ) -> list[Conversion]:
        """The k likeliest texts."""
        limits.within("k", k, limits.PATHS)
        effort = self._effort(k, typing)
        found, n = self._read(text, before, typing, effort), max(_PATHS, 4 * k)
        candidates, written = found.candidates, lru_cache(None)(found.candidates.text)
        while True:
            paths, blocked = found.lattice.best_paths(n), set[int]()
            texts: dict[str, tuple[list[int], float]] = {}
            for path in paths:
                if len(texts) >= k and path.score < paths[0].score - _NEGLIGIBLE - 4 * math.log(k):
                    break
                chosen = found.spans[path.spans].tolist()
                bad = _first_blocked(candidates, chosen, before.text, block) if block else None
                if bad is not None:
                    blocked.add(bad)
                    continue
                whole = "".join(map(written, chosen))
                chosen, so_far = texts.get(whole, (chosen, 0.0))
                texts[whole] = chosen, min(so_far + math.exp(path.score - found.total), 1.0)
            may_go_on = len(paths) == n and n * candidates.size < _MOST_STEPS
            if len(texts) >= k or not (blocked or may_go_on):
                break
            if blocked:
                candidates.spans.prior[list(blocked)] = -math.inf
                found = self._decoded(candidates, before, effort)
            else:
                n *= 4
        shown: dict[str, Conversion] = {}  # Two texts may be one in traditional characters.
        for chosen, probability in sorted(texts.values(), key=lambda one: -one[1])[:k]:
            whole, words = _shown(candidates, chosen, before.style)
            shown.setdefault(whole, Conversion(whole, words, probability))
        return list(shown.values())

    def first_words(
        self, text: str, k: int, before: Context, typing: Typing, block: Blocklist
    ) -> list[tuple[str, str]]:
        """The k likeliest first words, each with the pinyin that it leaves."""
        limits.within("k", k, limits.PATHS)
        candidates, found, spans, _ = self._read(text, before, typing, self._effort(_MOST, typing))
        shares, words = viterbi.posteriors(found.graph)[0], dict[str, str]()
        arcs = np.flatnonzero((found.graph.source == 0) & (found.span[: len(shares)] >= 0))
        ranked = arcs[np.lexsort((-found.graph.weight[arcs], -shares[arcs]))]
        for span in spans[found.span[ranked]].tolist():
            word, place = candidates.text(span), candidates.graph.places[candidates.spans.end[span]]
            if not (candidates.kept(span) or place < 0 or block.blocks(word, before.text)):
                words.setdefault(before.style.word(word), text[place:])
        return list(words.items())[:k]

    def unspelt(self, text: str, typing: Typing) -> list[str]:
        """The runs of letters that are not whole syllables."""
        spellings = self._proposer.reader(typing).spellings
        return [
            text[run.start : run.end]
            for run in letter_runs(text, spellings)
            if not (spellings.count(run.letters) or run.letters in spellings.alone)
        ]

    def context(self, text: str, history: "History | None", traditional: bool) -> Context:
        """Read the text so far."""
        segmenter = self._segmenter
        seen, state, first = self._after(text[-REACH:]) if checks.text(text) else self._at_start
        style = Style(segmenter, text, seen, traditional and segmenter.tokenizer.simplifies)
        return Context(text, state, segmenter.memories(text, history), style, first)

    def _after(self, text: str) -> tuple[NormalisedText, int, dict[int, float]]:
        """A text normalised; the state after it; and there, the priors of the words that open a
        clause. Without those, `general` would begin 我是学生 with 卧室."""
        segmenter, model = self._segmenter, self._segmenter.model
        seen = segmenter.tokenizer.normalise(text)
        if not text and model.has_markers:
            return seen, model.opening, {}
        prompt, priors = Prompt.of(segmenter, segmenter.tokenizer.cut(seen)), {}
        for one in openers(prompt):
            alone = max(model.table.probability.item(1 + one.word), TINY)
            priors[one.word] = math.log1p(_OPENING * one.probability / alone)
        return seen, prompt.state, priors

    def _read(self, text: str, before: Context, typing: Typing, effort: _Effort) -> _Decoded:
        """The lattice of the input. If its digits may be tones or numbers, the likelier one."""
        size = len(checks.text(text))
        limits.within("the length of the pinyin", size, limits.PINYIN_CHARACTERS, 0)
        reader, ways = self._proposer.reader(typing), []
        for runs, cost in tones.interpretations(
            text, letter_runs(text, reader.spellings), reader.spellings
        ):
            candidates = self._proposer.propose(
                text, reader.graph(text, runs), before.memories, effort.most, effort.margin
            )
            if before.openers:
                first = np.flatnonzero(candidates.spans.start == 0)
                words = candidates.spans.label[first].tolist()
                candidates.spans.prior[first] += [before.openers.get(word, 0.0) for word in words]
            ways.append((self._decoded(candidates, before, effort), cost))
        return max(ways, key=lambda way: way[0].total + way[1])[0]

    def _decoded(self, candidates: Candidates, before: Context, effort: _Effort) -> _Decoded:
        beam, plain = effort.beam, self._segmenter.scorer
        spans, size, given = candidates.spans, candidates.size, len(candidates.graph.kept)
        behind = lattice.shortfalls(spans.start, spans.end, spans.prior + candidates.promise, size)
        chosen = np.flatnonzero(behind < effort.margin)
        spans = spans.chosen(chosen)
        if before.memories:
            texts, given = candidates.texts().chosen(chosen), int(chosen.searchsorted(given))
            found = cached_scorer.build(
                spans, texts, given, size, plain, before.state, before.memories, beam
            )
        else:
            found = scorer.build(spans, size, plain, before.state, beam)
        return _Decoded(candidates, found, chosen, viterbi.forward_scores(found.graph).item(-1))

    def _effort(self, k: int, typing: Typing) -> _Effort:
        if typing.strict and self._segmenter.tokenizer.name == "char":
            return _Effort(max(_CLASS_MOST, k), math.inf, _CLASS_BEAM)
        wider = 4 * math.log(k)
        margin = _HOPELESS + wider if self._segmenter.model.allows_unseen else math.inf
        beam = Beam(_BEAM.margin + wider, max(_BEAM.width, min(2 * k, 200)))
        return _Effort(max(_MOST, min(k, 500)), margin, beam)


def _first_blocked(
    candidates: Candidates, chosen: list[int], before: str, block: Blocklist
) -> int | None:
    """The first span of a path that makes an entry. What is kept is the user's own."""
    words = list(map(candidates.text, chosen))
    for at, span in enumerate(chosen):
        after = words[at + 1] if at + 1 < len(chosen) and candidates.kept(chosen[at + 1]) else ""
        if not candidates.kept(span) and block.blocks(words[at], before, after):
            return span
        before += words[at]
    return None


def _shown(candidates: Candidates, chosen: list[int], style: Style) -> tuple[str, list[str]]:
    """The text and its words. What was typed between two things that are kept is kept too."""
    words, kept = list(map(candidates.text, chosen)), list(map(candidates.kept, chosen))
    if style.traditional:  # The whole text settles 發 or 髮, and the user's own names stay.
        whole = iter(script.traditional("".join(words)))
        for at, word in enumerate(words):
            converted = "".join(next(whole) for _ in word)
            words[at] = word if kept[at] else style.word(word) if len(word) > 1 else converted
    gaps = (
        candidates.typed[last.end : this.start] if last and this else ""
        for last, this in zip([None, *kept], kept, strict=False)
    )
    text = "".join(gap + word for gap, word in zip(gaps, words, strict=True))
    return text, list(filter(None, words))
