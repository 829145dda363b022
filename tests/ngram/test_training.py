import math
from itertools import product

import numpy as np
import pytest
from oracles import KneserNey
from samples import NEWS, random_corpus, saved, sums_by_context

from markovtext import InputError, ModelError, NgramModel
from markovtext.associate import scoring
from markovtext.ngram import counting
from markovtext.ngram.methods import SMOOTHINGS
from markovtext.ngram.vocabulary import UNKNOWN


@pytest.mark.parametrize(
    ("order", "ngrams", "perplexity", "known"),
    [
        (2, [49404, 393104], 752.322, 561.082),
        (3, [49404, 393104, 718759], 638.058, 472.972),
    ],
)
def test_counts_and_perplexity_are_those_of_kenlm(people_daily, order, ngrams, perplexity, known):
    train, dev = ([[word for word, _ in sentence] for sentence in part] for part in people_daily)
    model = NgramModel.train(train, order, "space")
    stream, chances, _ = scoring.read(
        model.parts, model._segmenter.cut("\n".join(map(" ".join, dev)))
    )
    log10 = np.log10(chances)
    assert model.info()["ngrams"] == ngrams
    assert 10 ** (-log10.sum() / 110_111) == pytest.approx(perplexity, rel=1e-5)
    assert 10 ** (-log10[stream != UNKNOWN].sum() / (110_111 - 4291)) == pytest.approx(
        known, rel=1e-5
    )


@pytest.mark.parametrize(("order", "sentences"), list(product(range(1, 6), (1, 300))))
def test_scores_follow_the_equations(order, sentences):
    lines = random_corpus(order, "abcdefghijklmnopqrstuvw", sentences)
    model, oracle = NgramModel.train(lines, order, "space"), KneserNey(lines, order)
    texts = [*lines[:5], *random_corpus(99, "abcz", 60), ""]
    expected = [math.log10(oracle.prefix([*text.split(), "</s>"])) for text in texts]
    assert model.score_many(texts) == pytest.approx(expected, rel=1e-5)


@pytest.mark.parametrize(
    ("order", "smoothing", "min_count"), list(product((1, 2, 4), SMOOTHINGS, (1, 3)))
)
def test_every_context_sums_to_one(order, smoothing, min_count):
    lines = random_corpus(1, "abcdefghijklmnopqrstuvw")
    parts = NgramModel.train(lines, order, "space", smoothing=smoothing, min_count=min_count).parts
    assert sums_by_context(parts.table) == pytest.approx(1, abs=1e-6)
    assert sums_by_context(parts.associations) == pytest.approx(1, abs=1e-6)


def test_pruning_keeps_exactly_the_frequent_ngrams():
    lines = random_corpus(1, "abcdefghijklmnopqrstuvw")
    frequent = [gram for gram, count in KneserNey(lines, 3).raw.items() if count >= 3]
    model = NgramModel.train(lines, 3, "space", min_count=3)
    assert model.info()["ngrams"] == [
        sum(len(g) == n for g in frequent) + (n == 1) for n in (1, 2, 3)
    ]
    assert {row[:2] for row in model.counts()} == {gram for gram in frequent if len(gram) == 2}


def test_the_classroom_method_is_count_of_the_pair_over_count_of_the_word():
    model = NgramModel.train(
        ["我爱你。我爱他。你爱我"], order=2, smoothing="none", tokenizer="char"
    )
    assert model.suggest("我") == [("爱", "爱", 2 / 3, 2, 1)]
    assert list(model.counts("我")) == [("我", "爱", 2, 2 / 3), ("我", "</s>", 1, 1 / 3)]
    assert model.score("我爱你。").log10 == pytest.approx(math.log10(2 / 3 * 2 / 3 * 1 / 3 * 1 / 2))
    assert model.score("爱我").log10 == model.score("我是").log10 == -math.inf
    notes = []
    assert model.suggest("是", 1, notify=notes.append)[0].probability == 3 / 14
    assert "backing off" in notes[0]


def test_each_text_is_scored_alone_whatever_its_neighbours_hold():
    model = NgramModel.train(NEWS)
    texts = ["经\u200b济\r\n发展。很快", "", "见 http://a.cn/x 。", "e\u0301\u2028", " ", NEWS[0]]
    assert model.scores(texts) == [pytest.approx(model.score(text)) for text in texts]
    assert model.score("经济。xyzzy")[1:3] == (5, 1)


@pytest.mark.parametrize("order", [1, 3, 5])
def test_chunking_merging_and_growing_give_the_very_same_model(order, monkeypatch):
    whole = saved(NgramModel.train(NEWS, order))
    halves = [NgramModel.train(part, order) for part in (NEWS[4:], NEWS[:4])]
    assert saved(NgramModel.merge(halves)) == whole
    assert saved(NgramModel.train(NEWS[:4], base=halves[0])) == whole
    monkeypatch.setattr(counting, "CHUNK", 16)
    assert saved(NgramModel.train(NEWS, order)) == whole
    assert saved(NgramModel.train("".join(NEWS), order)) == whole


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"order": 2}, "order"),
        ({"tokenizer": "char"}, "tokenizer"),
        ({"min_count": 2}, "pruned"),
        ({"smoothing": "none"}, "smoothing"),
        ({"user_dict": ["青川"]}, "user dictionary"),
    ],
)
def test_models_that_cannot_merge_exactly_are_refused(settings, cause):
    with pytest.raises(ModelError, match=cause):
        NgramModel.merge([NgramModel.train(NEWS), NgramModel.train(NEWS, **settings)])


def test_text_that_looks_like_a_marker_is_text():
    odd = NgramModel.train(["a <s> b </s> <unk> a"], tokenizer="space")
    usual = NgramModel.train(["a x b y z a"], tokenizer="space")
    assert odd.score("b </s> <s> <unk>") == usual.score("b y x z")


@pytest.mark.parametrize("texts", [[], [""], [" \n\u200b"]])
def test_an_empty_corpus_is_refused(texts):
    with pytest.raises(InputError, match="empty"):
        NgramModel.train(texts)


def test_traditional_text_is_cut_as_its_simplified_twin():
    model = NgramModel.train(["美國總統訪問臺灣。"])
    assert model.tokenize("美國總統發表講話") == [["美國", "總統", "發表", "講話"]]


def test_a_path_is_not_taken_for_a_text():
    with pytest.raises(InputError, match="read_texts"):
        NgramModel.train(__file__)


def test_space_scores_tokens_in_the_script_that_they_have():
    model = NgramModel.train(["经济 发展 很 快"] * 20 + ["經濟 發展"], tokenizer="space")
    assert model.info()["script"] == "simplified"
    words = ["<s>", "經濟", "發展", "</s>"]
    expected = np.prod([model.probability(words[i], words[:i]) for i in (1, 2, 3)])
    assert 10 ** model.score("經濟 發展").log10 == pytest.approx(expected)
    assert model.score("經濟 發展") != model.score("经济 发展")
