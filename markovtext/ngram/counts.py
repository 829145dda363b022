"""Counting n-grams as a map and a merge: `count_text` on each chunk, then `merge`.

A bigram is a pair of words in a row. A longer n-gram is a pair too: the (n - 1)-gram that is its
context, and its last word. So `count_ngrams` is one bigram counter, run once for each order.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from markovtext import limits
from markovtext.errors import InputError
from markovtext.ngram.vocabulary import END, FIRST_WORD, START, with_markers
from markovtext.runtime.arrays import (
    Float64s,
    Int32s,
    Ints,
    Uint32s,
    count_pairs,
    frozen,
    lengths,
    offsets,
)
from markovtext.runtime.kernels import kernel
from markovtext.text.hashing import Strings, number_words, strings_of
from markovtext.text.sorting import concatenated, distinct_sorted
from markovtext.text.tokenizer import Tokenizer
from markovtext.text.weights import WeightedLines


class Ngrams(NamedTuple):
    """The distinct n-grams of one order, sorted."""

    context: Ints  # its place among those of the order below
    word: Ints
    times: Ints


class Tree(NamedTuple):
    """N-grams as a tree, numbered level by level. Node 0 is the empty n-gram, node 1 + w is the
    word w, and the children of a node are its successors, in the order of their ids."""

    word: Int32s  # (nodes,) the last word
    first: Int32s  # (contexts + 1,) the children of n are first[n]:first[n + 1]
    times: Uint32s  # (nodes,) the count


class Counts(NamedTuple):
    """The n-grams of a corpus, up to some order."""

    words: Strings  # sorted; they have the ids from FIRST_WORD on
    tree: Tree
    levels: list[int]  # the n-grams of order n are the nodes levels[n]:levels[n + 1]

    @property
    def tokens(self) -> int:
        """The number of words and markers that were counted."""
        return int(self.tree.times[1 : self.levels[2]].sum())


def count_text(tokenizer: Tokenizer, order: int, text: str) -> Counts:
    """Count one chunk, which holds whole sentences."""
    cut = tokenizer.cut(tokenizer.anonymous(text), has_addresses=False)
    _, numbers, firsts = number_words(cut.spans)
    words, places = distinct_sorted(cut.spans.chosen(firsts))
    stream = with_markers((places + FIRST_WORD)[numbers], cut.opens)
    weights = None
    if isinstance(text, WeightedLines):
        by_sentence = text.at(cut.normalised.original(cut.spans.starts[cut.opens[:-1]]))
        weights = _checked(by_sentence[np.cumsum(stream == START) - 1])
    return tree_of(
        words, list(count_ngrams(stream, FIRST_WORD + len(words.starts), order, weights))
    )


def _checked(weights: Float64s) -> Float64s:
    if (fractions := weights[weights % 1 > 0]).size:
        raise InputError(
            f"a model's counts are whole numbers, not {fractions[0]}: see --weight-field"
        )
    if weights.sum() > limits.CORPUS_TOKENS:
        raise InputError(
            f"a model holds at most {limits.CORPUS_TOKENS:,} words, and the counts give more"
        )
    return weights


def count_ngrams(
    stream: Int32s, size: int, order: int, weights: Float64s | None = None
) -> Iterator[Ngrams]:
    """c(w), then c(v w), then c(u v w) and so on, in a stream of ids below `size`. Each place in
    it counts once, or by its weight."""
    yield _unigrams(np.bincount(stream, weights, size).astype(np.int64, copy=False))
    # For each n-gram of the text: where it ends, and which of the distinct n-grams it is.
    position: Ints = np.arange(len(stream))
    ngram: Ints = stream
    for _ in range(1, order):
        goes_on = stream[position] != END  # No n-gram crosses the end of a sentence.
        context, position = ngram[goes_on], position[goes_on] + 1
        pairs = count_pairs(context, stream[position])
        times = pairs.counts
        if weights is not None:
            times = np.bincount(pairs.inverse, weights[position]).astype(np.int64)
        yield Ngrams(context=pairs.left, word=pairs.right, times=times)
        ngram = pairs.inverse


def tree_of(words: Strings, levels: list[Ngrams]) -> Counts:
    """From the n-grams of each order."""
    sizes = [1, *(len(level.word) for level in levels)]
    children = [
        np.bincount(one.context, minlength=n) for one, n in zip(levels, sizes, strict=False)
    ]
    tree = Tree(
        np.concatenate([[0], *(level.word for level in levels)], dtype=np.int32),
        (1 + offsets(np.concatenate(children))).astype(np.int32),
        np.concatenate([[0], *(one.times for one in levels)], dtype=np.uint32, casting="unsafe"),
    )
    return Counts(words, frozen(tree), offsets(np.array(sizes)).tolist())


def tree_of_rows(words: list[str], rows: list[Int32s]) -> tuple[Counts, list[Ints]]:
    """The tree, with no counts, that has these n-grams and their prefixes; and the node of each.
    `rows[n - 1]` has a row of ids for each n-gram."""
    levels = [_unigrams(np.zeros(FIRST_WORD + len(words), np.uint32))]
    places: list[Ints] = [grams[:, 0].astype(np.int64) for grams in rows]  # within their order
    for n in range(1, len(rows)):
        last_words = np.concatenate([grams[:, n] for grams in rows[n:]])
        pairs = count_pairs(np.concatenate(places[n:]), last_words)
        levels.append(Ngrams(pairs.left, pairs.right, np.zeros(len(pairs.left), np.uint32)))
        places[n:] = np.split(pairs.inverse, np.cumsum(lengths(rows[n:-1])))
    counts = tree_of(strings_of(words), levels)
    return counts, [begin + at for begin, at in zip(counts.levels[1:], places, strict=False)]


def _unigrams(times: Ints) -> Ngrams:
    return Ngrams(np.zeros(len(times), np.int64), np.arange(len(times)), times)


def merge(a: Counts, b: Counts) -> Counts:
    """The counts of both corpora. Ids stay in order, so this is one pass over the two trees."""
    room = len(a.tree.word) + len(b.tree.word)
    if a.tokens + b.tokens > limits.CORPUS_TOKENS or room > limits.NGRAMS:
        raise InputError(
            f"a model holds at most {limits.CORPUS_TOKENS:,} words and {limits.NGRAMS:,} n-grams"
        )
    words, places = distinct_sorted(concatenated(a.words, b.words))
    a_ids, b_ids = (
        np.concatenate([np.arange(FIRST_WORD, dtype=np.int32), part])
        for part in np.split(places + FIRST_WORD, [len(a.words.starts)])
    )
    contexts = len(a.tree.first) + len(b.tree.first)
    # The room that is left over is never touched, so it takes no memory.
    out = Tree(np.zeros(room, np.int32), np.ones(contexts, np.int32), np.zeros(room, np.uint32))
    sides, levels = np.zeros(room, np.int8), np.zeros(len(a.levels), np.int64)
    _merge_trees(sides, frozen(a.tree), a_ids, frozen(b.tree), b_ids, out, levels)
    nodes = levels[-1]
    tree = Tree(out.word[:nodes], out.first[: levels[-2] + 1], out.times[:nodes])
    return Counts(words, frozen(tree), levels.tolist())


def merge_all(parts: Iterable[Counts]) -> Counts | None:
    """Merge parts of like size as they come, so that an n-gram is copied only a few times."""
    stack: list[Counts] = []
    for part in parts:
        stack.append(part)
        while len(stack) > 1 and stack[-2].levels[-1] < 3 * stack[-1].levels[-1]:
            stack.append(merge(stack.pop(), stack.pop()))
    while len(stack) > 1:
        stack.append(merge(stack.pop(), stack.pop()))
    return stack[0] if stack else None


@kernel(cost=1.0)
def _merge_trees(
    sides: Ints, a: Tree, a_ids: Ints, b: Tree, b_ids: Ints, out: Tree, levels: Ints
) -> None:
    """sides[n] says which trees have node n: 1 for a, 2 for b, 3 for both."""
    sides[0] = 3
    i = j = node = 1  # the next node of a, of b and of the result
    a_parent = b_parent = 0
    for level in range(1, len(levels) - 1):
        levels[level] = node
        for parent in range(levels[level - 1], levels[level]):
            a_parent += sides[parent] & 1
            b_parent += sides[parent] >> 1
            a_end, b_end = a.first[a_parent], b.first[b_parent]
            while i < a_end or j < b_end:
                a_word = a_ids[a.word[i]] if i < a_end else limits.NGRAMS
                b_word = b_ids[b.word[j]] if j < b_end else limits.NGRAMS
                in_a, in_b = a_word <= b_word, b_word <= a_word
                out.word[node] = min(a_word, b_word)
                out.times[node] = a.times[i * in_a] + b.times[j * in_b]  # Node 0 counts nothing.
                sides[node] = in_a + 2 * in_b
                i, j, node = i + in_a, j + in_b, node + 1
            out.first[parent + 1] = node
    levels[len(levels) - 1] = node
