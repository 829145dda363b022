import math
import re
from collections import Counter

import pytest
from oracles import KneserNey
from samples import random_corpus

from markovtext import NgramModel
from markovtext.corpus import builtin


@pytest.mark.parametrize(
    ("temperature", "top_k"), [(1, None), (0.5, None), (2, None), (1, 3), (0, None)]
)
def test_words_are_drawn_from_the_true_distribution(temperature, top_k):
    lines, draws = random_corpus(3), 40_000
    model, oracle = NgramModel.train(lines, tokenizer="space"), KneserNey(lines, 3)
    chances = Counter({word: oracle.next(["a", "b"], word) for word in [*oracle.words, "</s>"]})
    weights = {
        w: p ** (1 / (temperature or 1))
        for w, p in chances.most_common(top_k if temperature else 1)
    }
    texts = model.generate("a b", draws, seed=1, temperature=temperature, top_k=top_k, max_words=1)
    drawn = Counter(text[4:] or "</s>" for text in texts)
    assert drawn.keys() == weights.keys()
    for word, weight in weights.items():
        expected = draws * weight / sum(weights.values())
        assert abs(drawn[word] - expected) < 4 * math.sqrt(expected)


@pytest.mark.large
def test_whole_sentences_are_as_frequent_as_they_are_likely():
    model = NgramModel.train(random_corpus(4, "abc"), tokenizer="space", smoothing="none")
    for text, times in Counter(model.generate(n=40_000, seed=1, temperature=1)).most_common(20):
        expected = 40_000 * 10 ** model.score(text).log10
        assert abs(times - expected) < 4 * math.sqrt(expected)


def test_a_seed_repeats_and_the_prefix_stays_as_typed(news):
    texts = news.generate("１９９８年,  iPhone", 300, seed=7)
    assert (
        texts[:3]
        == news.generate("１９９８年,  iPhone", 3, seed=7)
        != news.generate("１９９８年,  iPhone", 3, seed=8)
    )
    assert texts == [one.text for one in news.generate_words("１９９８年,  iPhone", 300, seed=7)]
    for text in texts:
        added = text.removeprefix("１９９８年,  iPhon")
        assert added[0] == "e"
        assert not re.search(r"[,?!]|[^ -~] | [^ -~]", added)


def test_a_seed_gives_the_same_texts_however_many_are_drawn(news):
    texts = news.generate(n=2500, seed=1)
    assert [news.generate(n=n, seed=1) for n in (1, 7, 1001)] == [texts[:n] for n in (1, 7, 1001)]
    assert texts[:50] != texts[1000:1050]


def test_by_default_no_mark_follows_another(news):
    assert not re.search("[，、；：][，、；：。]", "\n".join(news.generate("今年", 2000, seed=3)))


def test_by_default_it_seldom_copies_or_loops(news):
    corpus = {"".join(words) for words in news.tokenize("\n".join(builtin.texts()))}
    made = list(news.generate_words(n=3000, seed=1))
    assert sum(one.text in corpus for one in made) < 0.02 * len(made)
    for _, words in made:
        triples = list(zip(words, words[1:], words[2:], strict=False))
        assert words
        assert len(set(triples)) == len(triples)


def test_a_corpus_of_one_sentence_answers():
    model = NgramModel.train(["今年经济发展很快。"], smoothing="none")
    assert model.generate("今年") == ["今年经济发展很快。"]
    assert NgramModel.train(["今年经济发展很快。"]).suggest("今年")[0].word == "经济"
