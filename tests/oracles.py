"""Slow, plain versions of what the package does quickly. They share no code with it."""

import math
from collections import Counter, defaultdict
from functools import cache
from itertools import pairwise, product

import numpy as np


class KneserNey:
    """Interpolated modified Kneser-Ney, from its equations."""

    def __init__(self, lines, order):
        self.order = order
        self.raw = Counter()
        for line in lines:
            words = ("<s>", *line.split(), "</s>")
            for n in range(1, order + 1):
                self.raw.update(words[i : i + n] for i in range(len(words) - n + 1))
        left = Counter(gram[1:] for gram in self.raw)
        self.after = defaultdict(dict)
        for gram, count in self.raw.items():
            if gram != ("<s>",):
                keeps_raw = len(gram) == order or gram[0] == "<s>"
                self.after[gram[:-1]][gram[-1]] = count if keeps_raw else left[gram]
        self.words = sorted(self.after[()].keys() - {"</s>"})
        self.discounts = [self._discounts(n) for n in range(order)]
        self._given = cache(self._given)

    def _discounts(self, n):
        t = Counter(a for h, seen in self.after.items() if len(h) == n for a in seen.values())
        if all(t[k] for k in (1, 2, 3, 4)):
            y = t[1] / (t[1] + 2 * t[2])
            d = {k: k - (k + 1) * y * t[k + 1] / t[k] for k in (1, 2, 3)}
            if all(0 < d[k] <= k for k in d):
                return {0: 0} | d
        return {0: 0, 1: 0.5, 2: 1, 3: 1.5}

    def _given(self, context, word):
        lower = self._given(context[1:], word) if context else 1 / (len(self.words) + 2)
        if not (seen := self.after.get(context)):
            return lower
        d, total, a = self.discounts[len(context)], sum(seen.values()), seen.get(word, 0)
        return (a - d[min(a, 3)] + sum(d[min(c, 3)] for c in seen.values()) * lower) / total

    def next(self, words, word):
        """P(word | a sentence that began with the words)."""
        history = ("<s>", *words)
        return self._given(history[max(len(history) - self.order + 1, 0) :], word)

    def prefix(self, words):
        """P(a sentence begins with the words)."""
        return math.prod(self.next(words[:i], word) for i, word in enumerate(words))


class Arpa:
    """Scores from the text of an ARPA file."""

    def __init__(self, text):
        self.grams = {}
        for line in text.splitlines():
            if "\t" in line:
                logp, gram, *backoff = line.split("\t")
                self.grams[tuple(gram.split(" "))] = float(logp), float(*backoff)

    def given(self, context, word):
        if (*context, word) in self.grams:
            return self.grams[(*context, word)][0]
        if not context:
            return self.grams.get(("<unk>",), [-100])[0]
        return self.grams.get(context, (0, 0))[1] + self.given(context[1:], word)

    def score(self, line):
        words = ("<s>", *(w if (w,) in self.grams else "<unk>" for w in line.split()), "</s>")
        return sum(self.given(words[:i], words[i]) for i in range(1, len(words)))


def random_hmm(seed, states, symbols, zeros=0.0):
    """π, A and B, with about this share of zeros."""
    draw = np.random.default_rng(seed)

    def rows(height, width):
        table = draw.random((height, width)) * (draw.random((height, width)) >= zeros)
        table[np.arange(height), draw.integers(width, size=height)] += draw.random(height) + 0.1
        return table / table.sum(axis=1, keepdims=True)

    return rows(1, states)[0], rows(states, states), rows(states, symbols)


def all_paths(start, transition, emission, observations):
    """The log probability of each possible sequence of states, together with the observations."""
    paths = {}
    for path in product(range(len(start)), repeat=len(observations)):
        factors = [start[path[0]], *(transition[a][b] for a, b in pairwise(path))]
        factors += [
            emission[state][symbol] for state, symbol in zip(path, observations, strict=True)
        ]
        if all(factors):
            paths[path] = sum(map(math.log, factors))
    return paths


class CacheModel:
    """The cache model's equation, by scanning, for text in which each character is a word.

    A memory is a text with a line end around each line, and the weight of each place in it. They
    are given in the order in which they update a probability.
    """

    def __init__(self, history=("", []), recent=("", [])):
        self.memories = history, recent

    def terms(self, context, x, shortest=0):
        """P(x) is the first, plus the second, plus the third times the n-gram model's P(x)."""
        in_context, alone, rest = 0.0, 0.0, 1.0
        context = "\n" + context.rpartition("\n")[2]
        for n in range(shortest, min(len(context), 12) + 1):
            h = context[len(context) - n :]
            for is_recent, (text, weights) in enumerate(self.memories):
                after, places = Counter(), 0
                for at, weight in enumerate(weights):
                    if text.startswith(h, at):
                        after[text[at + n]] += weight
                        places += 1
                if total := after.total():
                    count = min(total, places) if n <= 2 and h[:1] != "\n" else total
                    theta = self._theta(h, count, len(after), is_recent) * total / count
                    kept, own = theta / (total + theta), after[x] / (total + theta)
                    in_context, alone = (
                        kept * in_context + own * (n > 0),
                        kept * alone + own * (n == 0),
                    )
                    rest *= kept
        return in_context, alone, rest

    @staticmethod
    def _theta(h, total, successors, is_recent):
        if not h:
            return 100 if is_recent else 200 * total**0.6
        variety = min(successors, 6) ** 1.4 * min(total, 1) ** 0.6
        return ((1 if is_recent else 2) if h == "\n" else 7) * max(
            variety, 3 * total**0.6 * (successors >= 6)
        )
