"""Pinyin to characters: the syllables propose words, and the n-gram model chooses among them."""

import math
import re
from collections.abc import Callable, Iterator
from functools import lru_cache, reduce
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from markovtext import limits, viterbi
from markovtext.associate import cached_scorer, scorer
from markovtext.associate.cache_model import Memories
from markovtext.associate.memories import REACH
from markovtext.associate.prompt import Prompt
from markovtext.associate.segmentation import Segmenter
from markovtext.associate.style import Style
from markovtext.lattice import Beam, Lattice, Spans
from markovtext.ngram.vocabulary import END, START, UNKNOWN
from markovtext.runtime.arrays import Int64s
from markovtext.spelling import lexicon
from markovtext.spelling.lexicon import Edges, Pronunciations
from markovtext.spelling.syllables import Run, Syllables, standard
from markovtext.spelling.syllables import number as number_of
from markovtext.text import checks, pronunciation, script, spacing
from markovtext.text.blocklist import Blocklist
from markovtext.text.hashing import Strings, strings_of
from markovtext.text.sorting import concatenated

if TYPE_CHECKING:
    from markovtext.associate.history.history import History

# Chosen on held-out text.
_MOST = 24  # words for one run of letters
_BEAM = Beam(13.0, 12)
_PATHS = 24  # a text's probability is summed over its cuts among at least so many best paths
_LISTED = 1e-5  # the probability of a user dictionary's word that the model lacks
_UNSPELT, _LETTER = -10.0, -3.5  # nats for letters that pass through, and for each of them
_WRONG_TONE = -15.0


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


class _Candidates(NamedTuple):
    spans: Spans
    size: int  # of the input, in positions
    kept: list[str]  # the texts of the first spans, which pass through
    parts: list[tuple[int, Callable[[int], str], Int64s]]  # from which span on, which entries
    texts: list[Strings]  # of all the spans, part by part, if anything is remembered
    rest: list[str]  # what is still to convert after each position

    def text(self, span: int) -> str:
        for first, text, entries in reversed(self.parts):
            if span >= first:
                return text(entries[span - first])
        return self.kept[span]


class Converter:
    """A model's pronunciations, with those of a user dictionary."""

    def __init__(self, segmenter: Segmenter, indexes: list[Pronunciations]) -> None:
        self._segmenter, model = segmenter, segmenter.model
        self._unknown = math.log(max(model.table.probability[1 + UNKNOWN], segmenter.scorer.floor))
        own: dict[str, list[str]] = getattr(segmenter.entries, "pronunciations", {})
        codes = {code for one in indexes for code in np.unique(one.codes).tolist()}
        entries, dictionary = list[lexicon.Entry](), segmenter.tokenizer.dictionary
        self._in_full: dict[str, str] = {}  # the entries that have marks, as 卡尔·马克思 does
        for word in dictionary.whole:
            number, given = model.vocabulary.id_of(word), dictionary.as_given.get(word, word)
            weight = max(math.log(_LISTED / max(model.table.probability[1 + number], 1e-200)), 0.0)
            solid = "".join(filter(str.isalnum, word))
            ways = [_syllables_of(solid, code, codes) for code in own.get(given, ())]
            if any(ways):
                entries += [(way, solid, number, weight) for way in ways if way]
                self._in_full[solid] = word if solid not in dictionary.tags else solid
            elif weight:
                entries += lexicon.entries_of([(word, number)], weight)
        self._own = Pronunciations.of(entries)
        self._indexes = [index for index in (*indexes, self._own) if len(index.word)]
        self._syllables = Syllables(codes.union(self._own.codes.tolist()))
        # It keeps the segmenter, and the pronunciations of that one's entries.
        self.nbytes = 2 * segmenter.nbytes + self._syllables.nbytes
        self._nothing_seen = segmenter.tokenizer.normalise("")

    def convert(
        self, text: str, k: int, before: Context, fuzzy: bool, block: Blocklist
    ) -> list[Conversion]:
        """The k likeliest texts."""
        limits.within("k", k, limits.PATHS)
        context, style = before.text, before.style
        candidates = self._propose(text, before, fuzzy, max(_MOST, min(k, 500)))
        n = max(_PATHS, 4 * k)
        while True:
            found = self._lattice(candidates, before, k)
            total, paths = viterbi.forward_scores(found.graph)[-1], found.best_paths(n)
            texts: dict[str, Conversion] = {}
            written, blocked = lru_cache(None)(candidates.text), set()
            for path in paths:
                chosen = path.spans.tolist()
                words = list(filter(None, map(written, chosen)))
                whole = "".join(words)
                if (
                    block
                    and (bad := _first_blocked(candidates, chosen, context, block)) is not None
                ):
                    blocked.add(bad)
                    continue
                _, words, so_far = texts.get(whole, (whole, words, 0.0))
                texts[whole] = Conversion(
                    whole, words, min(so_far + math.exp(path.score - total), 1.0)
                )
            if len(texts) >= k or not (blocked or (len(paths) == n and n < 16 * limits.PATHS)):
                break
            candidates.spans.prior[list(blocked)] = -math.inf
            n *= 1 if blocked else 4
        best = sorted(texts.values(), key=lambda one: -one.probability)[:k]
        shown: dict[str, Conversion] = {}  # Two texts may be one in traditional characters.
        for one in (_shown(conversion, candidates.kept, style) for conversion in best):
            shown.setdefault(one.text, one)
        return list(shown.values())

    def first_words(
        self, text: str, k: int, before: Context, fuzzy: bool, block: Blocklist
    ) -> list[tuple[str, str]]:
        """The k likeliest first words, each with the pinyin that it leaves."""
        limits.within("k", k, limits.PATHS)
        context, style = before.text, before.style
        candidates = self._propose(text, before, fuzzy, _MOST)
        found = self._lattice(candidates, before, _MOST)
        shares, words = viterbi.posteriors(found.graph)[0], dict[str, str]()
        arcs = np.flatnonzero(
            (found.graph.source == 0) & (found.span[: len(shares)] >= len(candidates.kept))
        )
        for span in found.span[
            arcs[np.lexsort((-found.graph.weight[arcs], -shares[arcs]))]
        ].tolist():
            if not block.blocks(word := candidates.text(span), context):
                words.setdefault(style.word(word), candidates.rest[candidates.spans.end[span]])
        return list(words.items())[:k]

    def context(self, text: str, history: "History | None", traditional: bool) -> Context:
        """Read the text so far."""
        segmenter, seen, state = self._segmenter, self._nothing_seen, self._segmenter.model.opening
        if checks.text(text):
            seen = segmenter.tokenizer.normalise(text[-REACH:])
            state = Prompt.of(segmenter, segmenter.tokenizer.cut(seen)).state
        style = Style(segmenter, text, seen, traditional and segmenter.tokenizer.simplifies)
        return Context(text, state, segmenter.memories(text, history), style)

    def _lattice(self, candidates: _Candidates, before: Context, k: int) -> Lattice:
        beam = Beam(_BEAM.margin + 4 * math.log(k), max(_BEAM.width, min(2 * k, 200)))
        spans, size, plain = candidates.spans, candidates.size, self._segmenter.scorer
        if not before.memories:
            return scorer.build(spans, size, plain, before.state, beam)
        texts, given = reduce(concatenated, candidates.texts), len(candidates.kept)
        return cached_scorer.build(
            spans, texts, given, size, plain, before.state, before.memories, beam
        )

    def _propose(self, text: str, before: Context, fuzzy: bool, most: int) -> _Candidates:
        """A position is a letter, or a word of the text between the letters."""
        limits.within(
            "the length of the pinyin", len(checks.text(text)), limits.PINYIN_CHARACTERS, 0
        )
        first, rows, costs = [0], list[tuple[int, int, int, int]](), list[float]()
        kept: list[tuple[tuple[int, int, int, float], str]] = []
        runs, rest = list(self._syllables.runs(text)), list[str]()
        for number, run in enumerate(runs):
            begin = len(first) - 1
            later = " ".join(one.typed for one in runs[number + 1 : number + 40])
            if not run.letters:
                for at, label in enumerate(self._labels(run.typed), begin):
                    kept.append(((at, at + 1, label, 0.0), run.typed * (at == begin)))
                    first.append(len(costs))
                    rest.append(f"{run.typed} {later}".strip())
                continue
            reached, ends_input = {0}, number == len(runs) - 1 and text[-1].isalpha()
            for at in range(len(run.letters)):
                letters = run.letters[at : at + 7]
                edges = (
                    self._syllables.edges(letters, at > 0, ends_input, fuzzy)
                    if at in reached
                    else None
                )
                for size, low, high, cost in edges or ():
                    tones = [tone for place, tone in run.tones if at <= place < at + size]
                    if len(tones) < 2:
                        rows.append((begin + at + size, low, high, sum(tones)))
                        costs.append(cost)
                        reached.add(at + size)
                if edges is not None and (at == 0 or len(costs) == first[-1]):
                    kept += self._unspelt(run, begin, at)
                    reached.add(at + 1) if len(costs) == first[-1] else None
                first.append(len(costs))
                rest.append(f"{run.letters[at:]} {later}".strip())
        graph = Edges(
            np.array(first), np.array(rows, np.int64).reshape(-1, 4), np.array(costs, np.float64)
        )
        every = [Spans.of([span for span, _ in kept])]
        parts: list[tuple[int, Callable[[int], str], Int64s]] = []
        passing = [text for _, text in kept]
        texts = [strings_of(passing)] if before.memories else []
        has_tones = any(run.tones for run in runs)
        for index in self._indexes:
            spans, entries, tones_typed = lexicon.propose(
                index,
                graph,
                self._segmenter.model.table,
                before.memories,
                most * (1 + 3 * has_tones),
            )
            for span in np.flatnonzero(tones_typed).tolist():
                spans.prior[span] += _WRONG_TONE * (
                    not index.has_tones(entries[span], int(tones_typed[span]))
                )
            written = self._own_text if index is self._own else index.text
            parts.append((sum(len(one.start) for one in every), written, entries))
            every.append(spans)
            texts += [index.texts(entries)] if before.memories else []
        return _Candidates(Spans.joined(every), len(first) - 1, passing, parts, texts, [*rest, ""])

    def _own_text(self, entry: int) -> str:
        return self._in_full.get(text := self._own.text(entry), text)

    def _labels(self, text: str) -> list[int]:
        """The words of text that is no pinyin, which are the context of the words after them."""
        model, cut = self._segmenter.model, self._segmenter.cut(text)
        gap = [END, START] if model.has_markers else []
        words = zip(model.vocabulary.ids(cut.spans).tolist(), cut.opens[1:].tolist(), strict=True)
        return [label for word, ends in words for label in [word, *gap * ends]] or [START]

    def _unspelt(
        self, run: Run, begin: int, at: int
    ) -> Iterator[tuple[tuple[int, int, int, float], str]]:
        """Letters as they are: the one at this place, and all from it to the end of their run."""
        size = len(run.letters)
        typed = run.typed if len(run.typed.rstrip("12345")) == size or not at else run.letters
        for end in {at + 1, size} if len(typed) >= size else {size}:
            # Whatever the model gives an unknown word, this must lose to any real word.
            letter = _LETTER - 6.0 * self._is_pinyin(run)
            prior = _UNSPELT + letter * (end - at) + min(-14.0 - self._unknown, 400.0)
            yield (begin + at, begin + end, UNKNOWN, prior), typed[at : end if end < size else None]

    def _is_pinyin(self, run: Run) -> bool:
        """Whether syllables and initials can cover all the letters."""
        reached = {0}
        for at in range(len(run.letters)):
            if at in reached:
                edges = self._syllables.edges(run.letters[at : at + 7], at > 0, True, False)
                reached.update(at + edge[0] for edge in edges)
        return len(run.letters) in reached


def _syllables_of(word: str, code: str, known: set[int]) -> list[str]:
    """One for each character, from a dictionary's code; or none, if the code is not pinyin."""
    pieces = re.findall("[^ ']+", code)
    typed = [pronunciation.split_tone(one.rstrip("12345") or one)[0] for one in pieces]
    parts = typed if len(typed) == len(word) else pronunciation.spelling(word, code) or []
    spoken = [standard(one.lower()) for one in parts]
    pairs = zip(spoken, word.lower(), strict=False)
    return spoken * all(one.isalpha() and (one == c or number_of(one) in known) for one, c in pairs)


def _first_blocked(
    candidates: _Candidates, chosen: list[int], before: str, block: Blocklist
) -> int | None:
    """The first span of a path that makes an entry. What passes through is the user's own."""
    words = list(map(candidates.text, chosen))
    for at, span in enumerate(chosen):
        after = (
            words[at + 1] if at + 1 < len(chosen) and chosen[at + 1] < len(candidates.kept) else ""
        )
        if span >= len(candidates.kept) and block.blocks(words[at], before, after):
            return span
        before += words[at]
    return None


def _shown(conversion: Conversion, kept: list[str], style: Style) -> Conversion:
    words = conversion.words
    if style.traditional:  # the whole text settles 發 or 髮, and the user's own names stay
        whole, words = iter(script.traditional(conversion.text)), []
        for word in conversion.words:
            converted = "".join(next(whole) for _ in word)
            words.append(word if word in kept else style.word(word) if len(word) > 1 else converted)
    spaced = (
        " " * (a[-1:].isascii() and a[-1:].isalnum() and bool(spacing.gap(a, b))) + b
        for a, b in zip(["", *words], words, strict=False)
    )
    return Conversion("".join(spaced), words, conversion.probability)
