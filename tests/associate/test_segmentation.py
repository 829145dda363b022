"""The stack of lexicons, and the paths through a text."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from markovtext import NgramModel
from markovtext.associate.lexicons import Layer, Stack
from markovtext.associate.prompt import Prompt
from markovtext.associate.ranking import ranked
from markovtext.associate.segmentation import Segmenter
from markovtext.ngram.vocabulary import WORD

MODEL = NgramModel.train(["中国人民喜欢café。", "人民热爱中国。", "한글很美。"]).parts


@pytest.mark.parametrize(
    "lists", [[["中国结", "中国风"], ["中国队"]], [["中国结"], [], ["中国队"], ["中国风"]]]
)
def test_any_stack_of_dictionaries_suggests_what_one_with_all_their_words_does(lists):
    segmenter = Segmenter(MODEL)

    def suggested(*lists):
        stack = segmenter.stack = Stack(MODEL.vocabulary, *map(Layer.of, lists))
        prompt = Prompt(segmenter, segmenter.cut("热爱中"), 0, 2, 3, complete=True)
        return {stack[one.word]: one.probability for one in ranked(prompt, 50, WORD).candidates}

    expected = suggested(["中国结", "中国队", "中国风"], [])
    assert expected.keys() >= {"中国", "中国结", "中国队", "中国风"}
    assert suggested(*lists) == pytest.approx(expected)


PIECES = ["中国", "人\u200b民", "cafe\u0301", "\u1112\u1161\u11ab글", "。", "龘"]
WORDS = ["中国", "人民", "café", "한글", "。", "<unk>"]


@given(st.lists(st.tuples(st.integers(0, 5), st.sampled_from([" ", "\u3000 ", "\n"])), min_size=1))
def test_a_path_has_its_words_and_their_offsets_in_the_users_text(chosen):
    text, segmenter = "".join(PIECES[i] + gap for i, gap in chosen), Segmenter(MODEL)
    cut = segmenter.cut(text)
    path = segmenter.best_path(cut, 0, len(cut.spans.starts))
    found = [text[a:b] for a, b in zip(path.starts, path.ends, strict=True)]
    assert found == [PIECES[i] for i, _ in chosen]
    assert [MODEL.vocabulary[label] for label in path.labels] == [WORDS[i] for i, _ in chosen]
