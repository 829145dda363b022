"""The cache model, against its equation. Each of these emoji is a word to every tokenizer."""

import math
import random
from collections import Counter

import pytest
from oracles import CacheModel, KneserNey

from markovtext import History, NgramModel
from markovtext.associate.history import history as history_module

SIGNS = "🍎🍐🍊🍋🍌"


def lines_of(seed, count, signs=SIGNS):
    draw = random.Random(seed)
    return [
        "".join(draw.choices(signs, [8, 4, 2, 1, 1], k=draw.randint(1, 16))) for _ in range(count)
    ]


def learnt(lessons):
    """A history, and the same as a memory of the oracle."""
    history, text, weights = History(), "", []
    for number, lines in enumerate(lessons):
        lines = [line for line in dict.fromkeys(lines) if f"\n{line}\n" not in text + "\n"]
        history.learn(lines)
        for at, line in enumerate(lines):
            time = number + (at + 0.5) / len(lines)
            text += "\n" + line
            weights += [math.sqrt((time + 10) / (len(lessons) + 10))] * (len(line) + 1)
    return history, (text + "\n", weights)


@pytest.fixture(params=[False, True], ids=["one tier", "several tiers"])
def remembered(request, monkeypatch):
    if request.param:
        monkeypatch.setattr(history_module, "CAPACITIES", (25, 60, 150, 10**6))
    return learnt(
        [lines_of(1, 20), lines_of(2, 8), lines_of(3, 3), *([one] for one in lines_of(4, 2))]
    )


@pytest.mark.parametrize("earlier", ["", "\n".join(lines_of(5, 4))])
def test_next_words_equal_the_equation(remembered, earlier):
    corpus = lines_of(6, 30, SIGNS[::-1])
    model = NgramModel.train(corpus, 2, "char")
    ngrams = KneserNey(list(map(" ".join, corpus)), 2)
    recent = f"\n{earlier}\n", [80 / (81 + len(earlier) - at) for at in range(len(earlier) + 1)]
    oracle = CacheModel(remembered[1], recent if earlier else ("", []))
    for text in lines_of(1, 6) + lines_of(7, 6):
        terms = {x: oracle.terms(text, x) for x in SIGNS}
        given = {x: ngrams.next(list(text), x) for x in SIGNS}
        alone = Counter({x: terms[x][1] * (given[x] / ngrams._given((), x)) ** 0.7 for x in SIGNS})
        left = sum(oracle.terms(text, x)[1] for x in SIGNS + "\n") + terms[SIGNS[0]][2]
        excess = max(alone.total() - sum(term[1] for term in terms.values()), 0)
        scale = left / (left + excess)
        rest = left - scale * alone.total()
        expected = {x: terms[x][0] + scale * alone[x] + rest * given[x] for x in SIGNS}
        found = model.suggest(f"{earlier}\n{text}", 9, complete=False, history=remembered[0])
        assert {one.word: one.probability for one in found} == pytest.approx(expected, rel=1e-4)
        assert [one.word for one in found] == sorted(expected, key=expected.get, reverse=True)


def test_a_completion_is_as_likely_as_the_chain_of_its_characters(remembered):
    history, memory = remembered
    model, oracle, checked = NgramModel.train(["a b"]), CacheModel(memory), 0
    for line in lines_of(1, 10):
        for one in model.complete(text := line[: len(line) // 2 + 1], 9, history=history):
            steps = (
                oracle.terms(one.text[:at], one.text[at], shortest=1)
                for at in range(len(text), len(one.text))
            )
            assert one.probability == pytest.approx(math.prod(chance for chance, _, _ in steps))
            checked += 1
    assert checked > 20


@pytest.mark.large
def test_sampling_a_common_context_comes_close_to_counting_it():
    history, memory = learnt([lines_of(8, 1500)])
    model = NgramModel.train(["a b"])
    found = model.suggest("\n🍐🍎", 9, complete=False, history=history)
    for one in (one for one in found if one.word in SIGNS):
        assert one.probability == pytest.approx(
            sum(CacheModel(memory).terms("🍐🍎", one.word)[:2]), abs=0.01
        )
    assert {one.word for one in found} >= set(SIGNS)
