"""What is no text, or no count, is refused wherever it is passed."""

from functools import partial

import pandas as pd
import pytest
from samples import NEWS, TAGGED, saved

from markovtext import InputError, NgramModel, Tagger, collocations, discover

missing = pytest.mark.parametrize("bad", [None, float("nan"), b"ni"], ids=repr)


@pytest.fixture(scope="module")
def models(small_models):
    return NgramModel.load(small_models[0]), Tagger.load(small_models[1])


def refused(call, *arguments, **options):
    with pytest.raises(InputError, match=r"is needed, not|must be from"):
        list(call(*arguments, **options))


@missing
def test_in_place_of_a_text(models, bad):
    ngrams, tagger = models
    for name in (
        "suggest",
        "fill",
        "pinyin",
        "correct",
        "generate",
        "tokenize",
        "score",
        "probability",
    ):
        refused(getattr(ngrams, name), bad)
    for call in tagger.tag, tagger.cut, tagger.entities, partial(ngrams.score, trace=True):
        refused(call, bad)
    refused(ngrams.pinyin, "ni", context=bad)
    refused(ngrams.suggest, "经济", block=["好", bad])
    refused(tagger.tag, "经济", user_dict=["好", bad])


@missing
def test_among_the_texts_of_a_batch(models, bad):
    ngrams, tagger = models
    for call in (
        ngrams.scores,
        ngrams.score_many,
        ngrams.evaluate,
        partial(ngrams.evaluate, pinyin=True),
        NgramModel.train,
        tagger.tag_many,
        partial(tagger.tag_many, n_best=2),
        partial(discover, model=tagger),
        partial(collocations, "经济", model=tagger),
    ):
        refused(call, [*NEWS, bad])
    for call in tagger.tag_words, NgramModel.train:
        refused(call, [["我", bad]])
    for call in tagger.evaluate, Tagger.train, partial(collocations, "我"):
        refused(call, [*TAGGED, bad])
        refused(call, [*TAGGED, [(bad, "n")]])


def test_a_table_is_no_batch_and_a_sentence_may_be_an_iterator(models):
    refused(NgramModel.train, pd.DataFrame({"正文": NEWS}))
    words = [[word for word, _ in sentence] for sentence in TAGGED]
    assert saved(NgramModel.train(map(iter, words))) == saved(NgramModel.train(words))
    assert saved(Tagger.train(map(iter, TAGGED))) == saved(Tagger.train(TAGGED))
    assert models[0].probability("发展", iter(["经济"])) == models[0].probability("发展", "经济")


def test_a_count_below_zero(models):
    refused(models[0].pinyin_first_words, "nihao", -1)
    refused(models[0].counts, min_count=-1)
    refused(collocations, "我", TAGGED, min_count=-1)
