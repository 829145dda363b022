"""The passages of a long text, against the tokenizer's cut of all of it."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from markovtext import NgramModel
from markovtext.text import boundaries
from markovtext.text.boundaries import ANYWHERE, AT_LINES, AT_SENTENCES, AT_SPACES, passages
from markovtext.text.tokenizer import Tokenizer

URL = "https://shop.example.com/reset?token=SECRET!abc&user=zhang"
PIECES = [
    "经济发展",
    "。",
    "！”",
    "?",
    "\n",
    "\u200b",
    "，",
    " ",
    "3.5",
    "Mr. Li",
    "It ends. ",
    URL,
]
TEXTS = st.lists(st.sampled_from([*PIECES, "Then", "!\ufe0f"]), max_size=60).map("".join)


def sentences(tokenizer, text):
    cut, found = tokenizer.cut(text), []
    for word, opens in zip(cut.words(), cut.opens, strict=False):
        found += [[]] * int(opens)
        found[-1].append(word)
    return found


@pytest.mark.parametrize(("name", "at"), [("jieba", AT_SENTENCES), ("space", AT_LINES)])
@given(TEXTS, st.integers(8, 30))
def test_passages_have_the_sentences_of_the_whole_text(name, at, text, size):
    parts, tokenizer = list(passages(text, size, at)), Tokenizer(name)
    assert "".join(parts) == text
    assert [one for part in parts for one in sentences(tokenizer, part)] == sentences(
        tokenizer, text
    )


@given(TEXTS, st.integers(8, 30))
def test_passages_keep_cut_words_whole_or_else_stay_short(text, size):
    assert [
        word for part in passages(text, size, AT_SPACES) for word in part.split()
    ] == text.split()
    parts = list(passages(text, size, ANYWHERE))
    assert "".join(parts) == text
    assert max(map(len, parts)) <= 3 * size


@pytest.mark.parametrize("shift", range(0, 60, 6))
def test_no_passage_ends_inside_a_url_while_a_sentence_ends_near(shift):
    parts = list(passages("好" * (150 + shift) + URL + "好。" * 300, 200))
    assert len(parts) > 2
    assert URL in parts[0]


def test_a_holdout_changes_neither_sentences_nor_what_is_forgotten():
    texts = [f"请看 {URL} 这个链接。他用Yahoo!Japan。", "我们今天去北京!\ufe0f好。"] * 10
    whole, held = (
        NgramModel.train(texts, holdout=share, user_dict=["Yahoo!Japan"]) for share in (None, 0.1)
    )
    assert list(held.counts()) == list(whole.counts())
    assert not {"SECRET", "abc", "zhang"} & set(held.parts.vocabulary.words)


@given(
    st.lists(st.sampled_from(["a", ".com", ".cn", "@", "/", "-", "+", " ", "好", "."])).map("".join)
)
def test_domains_are_found_from_their_endings_as_a_plain_search_finds_them(line):
    found = [match.span() for match in boundaries._domains(line)]
    assert found == [match.span() for match in boundaries._DOMAIN.finditer(line)]
