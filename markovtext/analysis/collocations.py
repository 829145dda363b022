"""The words that go with a word.

With f(x) the count of the word, f(y) that of its collocate, f(x, y) how often y is within the
window of x, and N the number of tokens:

    logDice = 14 + log2(2 f(x, y) / (f(x) + f(y)))

The other measures compare O = f(x, y) / window with E = f(x) f(y) / N, as NLTK does.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from markovtext.analysis.corpus import Corpus, Example
from markovtext.errors import Notify
from markovtext.output.display import Rows
from markovtext.runtime.arrays import Float64s, Int64s, Ints, count_pairs
from markovtext.text import checks

SIDES = ("both", "left", "right")
_GOOD_LENGTH = 16  # words in an example
_TAGGED_USES = 30  # of a pair, which show its tags


class Collocation(NamedTuple):
    """A word that goes with the one asked about; or, with none, two words with a space between."""

    word: str
    tag: str  # its commonest here
    score: float
    count: int  # type: ignore[assignment]
    side: str  # where it usually stands: "left" or "right"
    examples: list[Example]


class _Counts(NamedTuple):
    together: Float64s
    x: Float64s
    y: Float64s
    tokens: int
    window: int

    @property
    def observed(self) -> Float64s:
        return self.together / self.window

    @property
    def expected(self) -> Float64s:
        return self.x * self.y / self.tokens


def _log_likelihood(c: _Counts) -> Float64s:
    """Dunning's G² = 2 Σ O log(O / E), over the four cells of the contingency table."""
    rows, columns = (c.x, c.tokens - c.x), (c.y, c.tokens - c.y)
    cells = (c.observed, c.x - c.observed), (c.y - c.observed, c.tokens - c.x - c.y + c.observed)
    terms = [
        cell.clip(min=0) * np.log(cell.clip(min=1e-20) * c.tokens / (row * column).clip(min=1e-20))
        for row, pair in zip(rows, cells, strict=True)
        for column, cell in zip(columns, pair, strict=True)
    ]
    total: Float64s = 2 * np.sum(terms, axis=0)
    return total


MEASURES: dict[str, Callable[[_Counts], Float64s]] = {
    "logdice": lambda c: 14 + np.log2(2 * c.together / (c.x + c.y)),
    "pmi": lambda c: np.log2(c.observed / c.expected),
    "log-likelihood": _log_likelihood,
    "t-score": lambda c: (c.observed - c.expected) / np.sqrt(c.observed),
}


def collocates(
    corpus: Corpus,
    word: str | None,
    measure: str,
    window: int,
    side: str,
    tag: str | Sequence[str] | None,
    min_count: int,
    examples: int,
    k: int,
    notify: Notify,
) -> Rows[Collocation]:
    """The k words that go most with `word`; or with no word, the strongest pairs."""
    size, uses = len(corpus.words), corpus.uses
    nodes, lasts = (
        corpus.places_of(word) if word else (np.flatnonzero(corpus.is_word[corpus.ids]),) * 2
    )
    if word and not len(nodes):
        notify(f"the corpus has no word “{word}”")
    here, there = _neighbours(corpus, nodes, lasts, window, side if word else "right")
    if wanted := list(checks.each(checks.text, tag or ())):
        tags = corpus.tags_at(np.arange(len(corpus.ids)))
        has_tag = np.isin(corpus.tag_names, wanted)[tags]
        for name in sorted(set(wanted).difference(corpus.tag_names)):
            known = " ".join(sorted(corpus.tag_names)[1:41])
            notify(f"the corpus has no tag {name!r}; its tags are: {known}")
        here = here[has_tag[there]]
        there = there[has_tag[there]]
        uses = np.bincount(corpus.ids[has_tag], minlength=size)

    own_word = np.zeros_like(here) if word else corpus.ids[here]
    first, second, together, which = count_pairs(own_word, corpus.ids[there])
    kept = np.flatnonzero(together >= min_count)
    first, second = first[kept], second[kept]
    own = np.full(len(kept), len(nodes)) if word else corpus.uses[first]
    both, x, y = np.array([together[kept], own, uses[second]], np.float64)
    counts = _Counts(both, x, y, len(corpus.ids), window)
    scores = MEASURES[measure](counts)
    repelled = (counts.observed < counts.expected) & (measure == "log-likelihood")  # G² has no sign
    best = np.lexsort((-counts.together, -scores, repelled))[:k]

    rank = np.full(len(together), len(best))
    rank[kept[best]] = np.arange(len(best))
    chosen = np.flatnonzero(rank[which] < len(best))
    each = np.split(
        chosen[np.argsort(rank[which[chosen]], kind="stable")], np.cumsum(together[kept[best]])
    )
    samples = [at[:: len(at) // _TAGGED_USES + 1] for at in each[:-1]]
    corpus.tags_at(
        here[np.concatenate([*samples, each[-1]])]
    )  # all at once, for those still untagged

    def row(i: int, at: Ints, sample: Ints) -> Collocation:
        members = [there[sample]] if word else [here[sample], there[sample]]
        words = " ".join(corpus.words[corpus.ids[places[0]]] for places in members)
        tags = " ".join(
            corpus.tag_names[np.bincount(corpus.tags_at(places)).argmax()] for places in members
        )
        usual = "left" if 2 * np.count_nonzero(there[at] < here[at]) > len(at) else "right"
        shown = _examples(
            corpus, here[at], lasts[nodes.searchsorted(here[at])], there[at], examples
        )
        return Collocation(words, tags, float(scores[i]), len(at), usual, shown)

    return Rows(map(row, best.tolist(), each, samples, strict=False))


def _neighbours(
    corpus: Corpus, nodes: Int64s, lasts: Int64s, window: int, side: str
) -> tuple[Int64s, Int64s]:
    """Each of the tokens `nodes` with each word within its window and its sentence. The window to
    the right begins after its token in `lasts`."""
    found = []
    for distance in [*range(1, window + 1)] * (side != "left") + [*range(-window, 0)] * (
        side != "right"
    ):
        there = (lasts if distance > 0 else nodes) + distance
        inside = (there >= 0) & (there < len(corpus.ids))
        here, there = nodes[inside], there[inside]
        near = (corpus.sentence[here] == corpus.sentence[there]) & corpus.is_word[corpus.ids[there]]
        found.append((here[near], there[near]))
    here, there = map(np.concatenate, zip(*found, strict=True))
    return here, there


def _examples(corpus: Corpus, here: Int64s, lasts: Int64s, there: Int64s, n: int) -> list[Example]:
    """Different sentences, of a length that reads well."""
    found: dict[str, Example] = {}
    if n:
        begins, ends = corpus.sentence_around(here)
        for i in np.argsort(abs(ends - begins - _GOOD_LENGTH) // 6, kind="stable").tolist():
            example = corpus.example(int(here[i]), int(lasts[i]), int(there[i]))
            found.setdefault(example, example)
            if len(found) == n:
                break
    return list(found.values())
