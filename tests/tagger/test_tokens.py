"""Tokens are columns, and behave as a list of them does."""

import pickle

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import NEWS

from markovtext import InputError, ModelError, Tagger

TEXT = "王小明\u200b在 北京。"
ROWS = [
    ("王", "nr", 0, 1),
    ("小明\u200b", "nr", 1, 4),
    ("在", "p", 4, 5),
    ("北京", "ns", 6, 8),
    ("。", "w", 8, 9),
]


def test_the_columns_are_the_fields_of_the_tokens(tagger):
    for tokens in tagger.tag(TEXT), list(tagger.tag_many(["好", TEXT, ""]))[1]:
        assert list(zip(tokens.words, tokens.tags, tokens.starts, tokens.ends, strict=True)) == ROWS
        assert tokens.confidences is None
    scored = tagger.tag(TEXT, confidence=True)
    assert scored.confidences == [token.confidence for token in scored]
    assert scored[-1] == list(scored)[-1]
    assert tagger.tag(TEXT, universal=True).tags == ["PROPN", "PROPN", "ADP", "PROPN", "PUNCT"]


@pytest.mark.parametrize("confidence", [False, True])
def test_tokens_compare_print_and_go_into_pandas_as_a_list(tagger, confidence):
    tokens = tagger.tag(TEXT, confidence=confidence)
    listed = list(tokens)
    assert tokens == listed == tokens == pickle.loads(pickle.dumps(tokens))
    assert tokens != listed[1:]
    assert tokens[:2] < listed <= tokens == pickle.loads(pickle.dumps(tokens, 0))
    assert (repr(tokens), str(tokens)) == (repr(listed), str(listed))
    assert pd.DataFrame(tokens).equals(pd.DataFrame(listed))
    assert tokens + listed == listed + tokens == 2 * listed
    assert (tokens.index(listed[2]), list(reversed(tokens))) == (2, listed[::-1])
    assert tagger.tag("", confidence=confidence) == []
    with pytest.raises(IndexError):
        tokens[len(listed)]
    with pytest.raises(TypeError):
        tokens["word"]


@given(st.slices(8))
def test_a_slice_is_that_of_the_list(tagger, part):
    assert tagger.tag(TEXT)[part] == ROWS[part]


def test_many_texts_get_what_each_gets_alone(tagger):
    texts = [*NEWS, "", " ", "甲\n乙", "青川银行开业"] * 40
    entries = {"青川银行": "nt"}
    assert list(tagger.cut_many(texts, user_dict=entries)) == [
        tagger.cut(text, user_dict=entries) for text in texts
    ]
    found = list(tagger.entities_many(iter(texts), user_dict=entries))
    assert found == [tagger.entities(text, user_dict=entries) for text in texts]
    assert found[-1] == [("青川银行", "ORG", 0, 4)]
    with pytest.raises(InputError, match="None"):
        list(tagger.cut_many(["好", None]))
    with pytest.raises(ModelError, match="B-PER"):
        Tagger.train([[("好", "ADJ")]]).entities_many(["好"])


@pytest.mark.parametrize("word", ["", "\u200b"])
def test_a_last_word_with_no_characters_gets_a_tag(tagger, word):
    assert len(tagger.tag_words([["王", word]])[0]) == 2
