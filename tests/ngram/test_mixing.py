import pytest
from samples import NEWS, random_corpus, saved, sums_by_context

from markovtext import InputError, ModelError, NgramModel

ONE, OTHER = random_corpus(1, "abcdef", 200), random_corpus(2, "fedcba", 200)


def space(lines, order=3, **settings):
    return NgramModel.train(lines, order, "space", **settings)


def test_each_stored_ngram_has_the_weighted_sum():
    models = [space(ONE), space(OTHER, 2, min_count=2)]
    mixed = NgramModel.mix(models, weights=[3, 7])
    parts = mixed.parts
    for order in 1, 2, 3:
        for row in parts.rows(parts.nodes(order), order).tolist():
            *context, word = (parts.vocabulary[i] for i in row)
            expected = 0.3 * models[0].probability(word, context) + 0.7 * models[1].probability(
                word, context
            )
            assert mixed.probability(word, context) == pytest.approx(expected, rel=1e-5)
    assert sums_by_context(parts.table) == pytest.approx(1, abs=1e-5)


def test_any_models_mix_into_one_that_sums_to_one_and_does_everything(tmp_path):
    space(["经济 发展 ， 很 快", "新 能源 汽车"], 4).export_arpa(tmp_path / "m.arpa")
    models = [
        NgramModel.import_arpa(tmp_path / "m.arpa"),
        NgramModel.train(NEWS, 2, user_dict=["青川县"]),
        NgramModel.train(NEWS, 1, "char", smoothing="none"),
    ]
    NgramModel.mix(models).save(tmp_path / "m.mt")
    mixed = NgramModel.load(tmp_path / "m.mt")
    assert sums_by_context(mixed.parts.table) == pytest.approx(1, abs=1e-5)
    assert mixed.suggest("新能源", 1)[0].word == "汽车"
    assert mixed.tokenize("青川县的经济发展，") == [["青川县", "的", "经济", "发展", "，"]]
    assert mixed.fill("新_汽车")[0].words == ["能源"]
    with pytest.raises(ModelError, match="mixed, so it has no counts"):
        list(mixed.counts())


def test_tuning_finds_the_weights_that_made_the_text():
    models = [space(ONE, 1), space(OTHER, 1)]
    text = NgramModel.mix(models, [0.8, 0.2]).generate(n=3000, seed=1, temperature=1)
    assert NgramModel.mix(models, tune=text).weights == pytest.approx([0.8, 0.2], abs=0.03)


@pytest.mark.parametrize("weights", [[1], [1, -1], [0, 0], [1, float("nan")]])
def test_bad_weights_are_refused(weights):
    with pytest.raises(InputError, match="weights"):
        NgramModel.mix([space(ONE)] * 2, weights)


def test_a_base_takes_a_larger_dictionary():
    base = NgramModel.train(NEWS, user_dict=["青川县"])
    grown = NgramModel.train(["云原生很好"], base=base, user_dict=["云原生"])
    assert saved(grown) == saved(
        NgramModel.train([*NEWS, "云原生很好"], user_dict=["青川县", "云原生"])
    )
