import pytest

from markovtext import NgramModel


def test_the_measures_on_a_case_worked_by_hand():
    model = NgramModel.train(
        ["经济 发展 。", "经济 发展 。", "经济 增长"], 2, "space", smoothing="none"
    )
    result = model.evaluate(["经济 增长", "经济 发展 。"])
    assert (result.tokens, result.words, result.unknown_rate) == (7, 4, 0)
    assert result.perplexity == pytest.approx((1 / 3 * 2 / 3) ** (-1 / 7))
    assert result[-4:] == (3 / 4, 1, 1, 1 / 2)
    assert model.evaluate(["经济 衰退"]).characters_saved == 1 / 2


def test_the_cache_beats_the_trigram_alone_on_held_out_news(people_daily):
    train, dev = ([[word for word, _ in sentence] for sentence in part] for part in people_daily)
    model = NgramModel.train(train)
    with_history = model.evaluate(dev[:150])
    alone = [
        model.evaluate([words])
        for text in dev[:150]
        for words in model.tokenize("".join(text))
        if any(map(str.isalnum, words))
    ]
    hits = sum(one.hits_at_5 * one.words for one in alone) / sum(one.words for one in alone)
    assert with_history.hits_at_5 > hits + 0.01


def test_holdout_splits_a_corpus_that_is_all_on_one_line():
    model = NgramModel.train("经济发展。" * 9 + "你好。", holdout=0.1)
    assert (model.info()["sentences"], model.evaluation.words) == (10, 1)
