"""The built-in models on text that they were not trained on. Each floor lies a point or two
under the measured figure, and each test shows that a weaker model falls through it."""

import re

import pytest
from samples import ROOT, TAGGED

from markovtext import NgramModel, Tagger

FITTING = {
    "noun": {"n", "nz", "vn", "j"},
    "verb": {"v", "vn"},
    "adjective": {"a", "ad", "an", "z", "b"},
    "firm": {"nz", "nt"},
    "person": {"nr"},
}
RECENT = [
    re.split(r"[\t\[\]]", line)
    for line in (ROOT / "scripts/benchmark/recent-words.tsv").read_text("utf-8").splitlines()[1:]
]
TEXTS = ["".join(parts) for _, *parts in RECENT]
NAMED = (ROOT / "tests/names.txt").read_text("utf-8").splitlines()[1:]


@pytest.fixture(scope="module")
def weaker_tagger(people_daily):
    return Tagger.train(people_daily[0][:500], order=1)


@pytest.fixture(scope="module")
def weaker_news(people_daily):
    return NgramModel.train([word for word, _ in sentence] for sentence in people_daily[0][:4000])


def assert_floors(measure, model, weaker, floors):
    for figure, weak, floor in zip(measure(model), measure(weaker), floors, strict=True):
        assert figure >= floor > weak


def test_tagging(tagger, weaker_tagger):
    def measure(tagger):
        fitting = 0
        for (kind, before, word, _), tokens in zip(RECENT, tagger.tag_many(TEXTS), strict=True):
            tags = {t.tag for t in tokens if (t.start, t.word) == (len(before), word)}
            fitting += len(tags & FITTING[kind])
        return fitting / len(RECENT), tagger.evaluate(TAGGED).word_and_tag_f1

    assert_floors(measure, tagger, weaker_tagger, [0.52, 0.95])
    whole = [word in tagger.cut(text) for (_, _, word, _), text in zip(RECENT, TEXTS, strict=True)]
    assert sum(whole) >= 0.73 * len(whole)


def test_entities(tagger, weaker_tagger):
    def measure(tagger):
        right, ours = set(), set()
        for n, line in enumerate(NAMED):
            right |= {(n, *one) for one in re.findall(r"\[(\w+)/(\w+)]", line)}
            ours |= {(n, *one[:2]) for one in tagger.entities(re.sub(r"\[|/\w+]", "", line))}
        return [2 * len(right & ours) / (len(right) + len(ours))]

    assert_floors(measure, tagger, weaker_tagger, [0.8])


def test_pinyin_and_suggestions(news, weaker_news):
    def measure(model):
        converted = model.evaluate(TEXTS, pinyin=True)
        return converted.characters_right, model.evaluate(TEXTS).hits_at_5

    assert_floors(measure, news, weaker_news, [0.74, 0.225])
