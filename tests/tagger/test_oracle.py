"""The second-order tagger against its equations, by enumeration."""

import math
import random
from collections import Counter, defaultdict
from itertools import product

import numpy as np
import pytest

from markovtext import Tagger
from markovtext.tagger.atoms import folded
from markovtext.tagger.estimation import distributions
from markovtext.tagger.estimation.counts import count
from markovtext.tagger.tuning import Tuning
from markovtext.tagger.unknown.oov import forms_of, guesses
from markovtext.text.characters import normalise

# No guesses at new tags and no pruning, so that the counts alone decide.
BARE = Tuning(
    new_tag_weight=0.0, new_tag_floor=1.0, beam=1e9, tag_margin=1e9, sharpness=1.0, specialised=12
)
WORDS, TAGS, EDGE = ["甲", "乙", "丙", "丁", "戊己", "庚辛", "壬癸"], "ABC", ("$",)


def corpus(seed):
    draw = random.Random(seed)
    pairs = list(product(WORDS, TAGS))
    weights = [draw.random() ** 4 for _ in pairs]
    return [draw.choices(pairs, weights, k=draw.randint(1, 5)) for _ in range(70)]


class Oracle:
    """A state is (tag,) or (tag, word)."""

    def __init__(self, sentences):
        self.uses = Counter(word for sentence in sentences for word, _ in sentence)
        self.after, self.emitted = defaultdict(Counter), defaultdict(Counter)
        for sentence in sentences:
            states = [EDGE, EDGE, *map(self.state, sentence), EDGE]
            for a, b, c, pair in zip(
                states, states[1:], states[2:], [*sentence, None], strict=False
            ):
                for context in [
                    ("all",),
                    ("t", b[:1]),
                    ("s", b),
                    ("tt", a[:1], b[:1]),
                    ("ts", a[:1], b),
                    ("st", a, b[:1]),
                    ("ss", a, b),
                ]:
                    self.after[context][c[0]] += 1
                if pair:
                    for before in ("t", b[:1]), ("s", b):
                        self.emitted[before, pair[1]][pair[0]] += 1

    def state(self, pair):
        return (pair[1], pair[0]) if self.uses[pair[0]] >= BARE.specialised else (pair[1],)

    def mixed(self, context, prior, kappa):
        seen = self.after[context]
        spare = kappa * max(len(seen), 1)
        return {tag: (seen[tag] + spare * p) / (seen.total() + spare) for tag, p in prior.items()}

    def transitions(self, a, b):
        def both(one, other, shared):
            raw = {tag: one[tag] * (other[tag] / shared[tag]) ** BARE.shift for tag in one}
            return {tag: p / sum(raw.values()) for tag, p in raw.items()}

        seen = self.after["all",]
        overall = {tag: (seen[tag] + 0.5) / (seen.total() + 2) for tag in [*TAGS, "$"]}
        by_tag = self.mixed(("t", b[:1]), overall, 1)
        if b == EDGE:
            return by_tag
        by_state = self.mixed(("s", b), by_tag, BARE.after_state) if b[1:] else by_tag
        tags = self.mixed(("tt", a[:1], b[:1]), by_tag, BARE.after_tags)
        tag_state = both(tags, by_state, by_tag)
        tag_state = self.mixed(("ts", a[:1], b), tag_state, BARE.after_tag_state) if b[1:] else tags
        state_tag = self.mixed(("st", a, b[:1]), tags, BARE.after_state_tag)
        states = self.mixed(("ss", a, b), both(tag_state, state_tag, tags), BARE.after_states)
        levels = [
            (("ss", a, b), states, a[1:] and b[1:]),
            (("st", a, b), state_tag, a[1:] and not b[1:]),
            (("ts" if b[1:] else "tt", a[:1], b), tag_state, True),
        ]
        return next(
            (
                row
                for context, row, applies in levels
                if applies and self.after[context].total() >= 2
            ),
            by_state,
        )

    def emission(self, word, tag, before, guess):
        """An unknown word's is known but for a factor that no tagging changes."""
        by_state = [
            seen for ((kind, _), own), seen in self.emitted.items() if kind == "s" and own == tag
        ]
        weights = {
            w: math.sqrt(sum(s[w] for s in by_state) * sum(s[w] > 0 for s in by_state))
            for w in WORDS
        }
        usual = sum(p for w, p in weights.items() if len(w) == len(word)) / sum(weights.values())
        there = +self.emitted[("t", before[:1]), tag]
        shaped = (sum(len(w) == len(word) for w in there) / (usual or 1) + BARE.shape_trust) / (
            len(there) + BARE.shape_trust
        )
        if word in self.uses:
            chance = weights[word] / sum(weights.values()) * shaped
        else:  # This is Bayes' rule, with P(tag) counted in contexts.
            chance = guess[tag] / sum(len(+seen) for seen in by_state) * shaped
        for seen, kappa in [
            (there, BARE.word_after_tag),
            (+self.emitted[("s", before), tag], BARE.word_after_state),
        ][: len(before)]:
            if seen:
                spare = kappa * len(seen)
                chance = (max(seen[word] - BARE.discount, 0) + spare * chance) / (
                    seen.total() - BARE.discount * len(seen) + spare
                )
        return chance

    def joint(self, sentence, guess=None):
        states = [EDGE, EDGE, *map(self.state, sentence), EDGE]
        moves = math.prod(
            self.transitions(a, b)[c[0]]
            for a, b, c in zip(states, states[1:], states[2:], strict=False)
        )
        return moves * math.prod(
            self.emission(*pair, before, guess)
            for pair, before in zip(sentence, states[1:], strict=False)
        )


@pytest.mark.parametrize("seed", range(6))
def test_every_tagging_has_the_probability_of_the_equations(seed):
    sentences = corpus(seed)
    tagger, oracle = Tagger.train(sentences, tuning=BARE), Oracle(sentences)
    seen = {pair for sentence in sentences for pair in sentence}
    for words in (random.Random(seed + n).choices(sorted(oracle.uses), k=n) for n in (1, 2, 4, 5)):
        ways = product(*([tag for tag in TAGS if (word, tag) in seen] for word in words))
        joint = {tags: oracle.joint(list(zip(words, tags, strict=True))) for tags in ways}
        found = {
            tuple(t.tag for t in tokens): p
            for tokens, p in tagger.tag(" ".join(words), pretokenized=True, n_best=1000)
        }
        assert found == pytest.approx(
            {tags: p / sum(joint.values()) for tags, p in joint.items()}, rel=1e-3
        )
        assert tuple(tagger.tag_words([words])[0]) == max(joint, key=joint.get)


@pytest.mark.parametrize("seed", range(3))
def test_an_unknown_word_is_emitted_by_bayes_rule(seed):
    sentences = corpus(seed)
    tagger, oracle = (
        Tagger.train(sentences, tuning=BARE._replace(guess_floor=0.0)),
        Oracle(sentences),
    )
    model, text = tagger._parameters, folded(normalise("子丑"))
    forms = forms_of(text, np.array([0]), np.array([2]), model.lexicon)
    guess, first = dict(zip(TAGS, guesses(model.oov, forms)[0], strict=True)), sentences[0][0][0]
    ways = product({tag for one in sentences for word, tag in one if word == first}, TAGS)
    joint = {(a, b): oracle.joint([(first, a), ("子丑", b)], guess) for a, b in ways}
    found = tagger.tag(f"{first} 子丑", pretokenized=True, n_best=100)
    assert {tuple(tokens.tags): p for tokens, p in found} == pytest.approx(
        {tags: p / sum(joint.values()) for tags, p in joint.items()}, rel=1e-3
    )


def test_each_distribution_sums_to_one():
    counts, tuning = count(corpus(0)), Tuning()
    tag_counts = np.zeros((len(counts.words), 3), np.float32)
    tag_counts[*counts.pairs.T] = counts.by_pair()
    shapes = np.array([4 + len(word) for word in counts.words], np.int8)
    entries, steps = distributions.entries_of(
        counts, tag_counts, np.full(tag_counts.shape, 1 / 3), shapes, 2, tuning
    )
    assert distributions.transitions(steps, 2, tuning).rows.sum(axis=1) == pytest.approx(1)
    usual, by_shape, *levels, _ = distributions.emissions(entries, steps, 2, tuning)
    for before in range(4):
        assert np.bincount(
            entries.tag, usual * by_shape[before, entries.tag, entries.shape]
        ) == pytest.approx(1)
    for entry, before, own, backoff in levels:
        np.add.at(backoff, (before, entries.tag[entry]), own)
        assert backoff == pytest.approx(1)
