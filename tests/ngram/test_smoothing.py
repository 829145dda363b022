"""The smoothings that courses compare, against their equations and against NLTK."""

import math
from collections import Counter, defaultdict
from functools import cache
from itertools import pairwise, product

import pytest
from nltk import lm
from nltk.lm.smoothing import WittenBell
from oracles import Arpa
from samples import random_corpus, saved

from markovtext import InputError, NgramModel

LETTERS = [f"w{i}" for i in range(60)]
METHODS = ["add-k", "witten-bell", "good-turing", "interpolated"]


def oracle(method, lines, order):
    """P(word | the words before, from <s> on)."""
    after = defaultdict(Counter)
    for words in (("<s>", *line.split(), "</s>") for line in lines):
        for i in range(1, len(words)):
            for n in range(min(order, i + 1)):
                after[words[i - n : i]][words[i]] += 1
    vocabulary = [*after[()], "<unk>"]

    def grams(n):
        return [(h, w, c) for h, seen in after.items() if len(h) == n for w, c in seen.items()]

    def held_out(h, w):
        lower = held_out(h[1:], w) if h else 1 / len(vocabulary)
        own, total = after[h][w] - 1, after[h].total() - 1
        return weight(len(h)) * own / total + (1 - weight(len(h))) * lower if total else lower

    @cache
    def weight(n):
        rows = [
            (c, (c - 1) / (after[h].total() - 1), held_out(h[1:], w) if h else 1 / len(vocabulary))
            for h, w, c in grams(n)
            if after[h].total() > 1
        ]
        share = 0.5
        for _ in range(25):
            share = (1 + sum(c * share * a / (share * a + (1 - share) * b) for c, a, b in rows)) / (
                2 + sum(c for c, _, _ in rows)
            )
        return share

    @cache
    def katz(n, r):
        t = Counter(c for _, _, c in grams(n))
        m = 6 * t[6] / t[1] if t[1] else 1
        d = ((r + 1) * t[r + 1] / t[r] / r - m) / (1 - m) if r <= 5 and m < 1 else 1
        return d if 0 < d <= 1 else 1

    @cache
    def given(h, w):
        seen = after.get(h, Counter())
        if method == "add-k":
            return (seen[w] + 0.5) / (seen.total() + 0.5 * len(vocabulary))

        def lower(word):
            return given(h[1:], word) if h else 1 / len(vocabulary)

        if not seen:
            return lower(w)
        if method == "witten-bell":
            return (seen[w] + len(seen) * lower(w)) / (seen.total() + len(seen))
        if method == "interpolated":
            return weight(len(h)) * seen[w] / seen.total() + (1 - weight(len(h))) * lower(w)
        kept = {word: katz(len(h), c) * c for word, c in seen.items()}
        total = seen.total() + (kept == seen)
        return (
            kept[w] / total
            if w in seen
            else (1 - sum(kept.values()) / total) * lower(w) / (1 - sum(map(lower, seen)))
        )

    return lambda words, w: given(tuple(words[max(len(words) - order + 1, 0) :]), w)


def trained(method, lines, order):
    return NgramModel.train(
        lines, order, "space", smoothing=method, add=0.5 if method == "add-k" else None
    )


@pytest.mark.parametrize(("method", "order"), list(product(METHODS, (1, 2, 3))))
def test_each_follows_its_equations_and_so_does_its_export(method, order, tmp_path):
    lines, texts = random_corpus(order, LETTERS, 150), random_corpus(9, [*LETTERS[:9], "new"], 30)
    model, given = trained(method, lines, order), oracle(method, lines, order)
    expected = [
        sum(math.log10(given(words[:i], words[i])) for i in range(1, len(words)))
        for words in (["<s>", *text.split(), "</s>"] for text in texts)
    ]
    assert model.score_many(texts) == pytest.approx(expected)
    model.export_arpa(tmp_path / "m.arpa")
    assert list(map(Arpa((tmp_path / "m.arpa").read_text()).score, texts)) == pytest.approx(
        expected, abs=1e-4
    )
    assert saved(
        NgramModel.merge([trained(method, part, order) for part in (lines[:70], lines[70:])])
    ) == saved(model)


def test_add_k_and_witten_bell_equal_nltk():
    """NLTK's vocabulary has <s> unless it is left out, and its unigrams are not smoothed."""
    lines = random_corpus(1)
    padded = [["<s>", *line.split(), "</s>"] for line in lines]
    pairs = [list(pairwise(words)) for words in padded]
    ours = {method: trained(method, lines, 2) for method in METHODS[:2]}
    add_k = lm.Lidstone(0.5, 2)
    add_k.fit(pairs, [word for words in padded for word in words[1:]])
    witten_bell = lm.WittenBellInterpolated(2)
    witten_bell.fit(pairs, [word for words in padded for word in words])
    assert isinstance(witten_bell.estimator, WittenBell)
    witten_bell.estimator.unigram_score = ours["witten-bell"].probability
    for before, word in product("abcdef", [*"abcdef", "</s>"]):
        assert ours["add-k"].probability(word, [before]) == pytest.approx(
            add_k.score(word, [before])
        )
        assert ours["witten-bell"].probability(word, [before]) == pytest.approx(
            witten_bell.score(word, [before])
        )


def test_the_trace_names_each_factor_and_its_context():
    model = NgramModel.train(["a b c", "x b d"], tokenizer="space")
    trace = model.score("a b d new", trace=True)
    assert [(one.word, one.context, one.known) for one in trace] == [
        ("a", ["<s>"], True),
        ("b", ["<s>", "a"], True),
        ("d", ["b"], True),
        ("new", [], False),
        ("</s>", [], True),
    ]
    assert math.log10(math.prod(one.probability for one in trace)) == pytest.approx(
        model.score("a b d new").log10
    )
    assert model.probability("b", "<s> a") == trace[1].probability != model.probability("b", "a")


@pytest.mark.parametrize(
    "settings",
    [{"add": 2}, {"smoothing": "add-k", "add": 0}, {"smoothing": "add-k", "add": math.nan}],
)
def test_a_k_that_means_nothing_is_refused(settings):
    with pytest.raises(InputError, match="add-k"):
        NgramModel.train(["好"], **settings)


def test_frequency_lists():
    model = NgramModel.train(["a b ， a b", "a c"], tokenizer="space")
    assert list(model.counts(order=1, k=2)) == [("a", 3, 3 / 7), ("b", 2, 2 / 7)]
    assert [row[:2] for row in model.counts(order=2, punctuation=False)] == [("a b", 2), ("a c", 1)]
    assert [row[:2] for row in model.counts("a", order=3)] == [("a b ，", 1)]
    assert [row[:3] for row in model.counts(min_count=2)] == [("<s>", "a", 2), ("a", "b", 2)]


@pytest.mark.parametrize(
    "lambdas", [[1], [0.25, 0.75], [0.1, 0.3, 0.6], [0.5, 0, 0.2, 0.3], [0, 1]]
)
def test_weights_set_by_hand_give_the_textbooks_sum(lambdas, tmp_path):
    lines, order = random_corpus(1, LETTERS[:5], 60), len(lambdas)
    model = NgramModel.train(lines, tokenizer="space", lambdas=lambdas)
    padded = [("<s>",) * (order - 1) + (*line.split(), "</s>") for line in lines]
    places = [(words, at) for words in padded for at in range(order - 1, len(words))]
    counts = Counter((w[at - n : at], w[at]) for w, at in places for n in range(order))
    totals = Counter(w[at - n : at] for w, at in places for n in range(order))
    for words, at in places[:40]:
        contexts = [words[at - n : at] for n in range(order)]
        for word in *LETTERS[:6], "</s>":
            terms = [counts[context, word] / totals[context] for context in contexts]
            found = model.probability(word, list(words[max(order - 2, 0) : at]))
            assert found == pytest.approx(math.sumprod(lambdas, terms), abs=1e-12)
    model.save(tmp_path / "a.mt")
    assert NgramModel.train(lines, base=tmp_path / "a.mt").info()["lambdas"] == lambdas


def test_the_weights_that_em_found_are_shown_too():
    lines = random_corpus(1, LETTERS[:5], 60)
    model = NgramModel.train(lines, 2, "space", smoothing="interpolated")
    unigram, bigram = model.info()["lambdas"]
    tokens = [word for line in lines for word in (*line.split(), "</s>")]
    after = [second for first, second in pairwise(tokens) if first == "w0"]
    expected = unigram * tokens.count("w1") / len(tokens) + bigram * after.count("w1") / len(after)
    assert model.probability("w1", ["w0"]) == pytest.approx(expected + (1 - unigram - bigram) / 7)


@pytest.mark.parametrize(
    "settings",
    [
        *({"lambdas": one} for one in ([], [0.9], [-0.5, 1.5], [math.nan, 1], "ab", 1)),
        {"lambdas": [0.5, 0.5], "order": 3},
        {"lambdas": [0.5, 0.5], "smoothing": "kneser-ney"},
    ],
)
def test_weights_that_cannot_be_meant_are_refused(settings):
    with pytest.raises(InputError, match="lambdas"):
        NgramModel.train(["a b"], **settings)
