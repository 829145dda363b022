"""Sentences, and the passages of a long text."""

from itertools import accumulate

import pytest
from hypothesis import given
from hypothesis import strategies as st

from markovtext.text.boundaries import AT_LINES, AT_SENTENCES, AT_WORDS, passages, sentences

PIECES = ["经济发展", "。", "！”", "\n", "\u200b", "，", " ", "3.5", "Mr. Li", "It ends. ", "Then"]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=60).map("".join)


def test_sentences_keep_the_users_characters():
    expected = ["他说：“好！”", "Mr. Li paid 3.5 yuan.", " Then\u200b he left\n", "完"]
    assert list(sentences("".join(expected))) == expected


@pytest.mark.parametrize("at", [AT_LINES, AT_SENTENCES, AT_WORDS])
@given(TEXTS, st.integers(8, 30))
def test_passages_add_up_to_the_text_and_end_where_they_may(at, text, size):
    parts = list(passages(text, size, at))
    assert "".join(parts) == text
    if at == AT_LINES:
        assert all(part.endswith("\n") for part in parts[:-1])
    elif at == AT_SENTENCES:
        ends = {len(text[:end].rstrip("\u200b")) for end in accumulate(map(len, sentences(text)))}
        assert {
            len(text[:end].rstrip("\u200b")) for end in accumulate(map(len, parts[:-1]))
        } <= ends
    else:
        assert max(map(len, parts)) <= 3 * size
