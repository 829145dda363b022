import json
import math

import pytest
from samples import NEWS

from markovtext import NgramModel

ADDRESSES = ["3.1415926", "12000000", "138 1234 5678", "li@example.org", "https://a.cn/12345678?q"]


@pytest.mark.parametrize("text", ["", " \u200b", *ADDRESSES, "http://a.cn/ www.b.cn\n13812345678"])
def test_a_text_with_no_words_has_no_score(cli, news, text):
    answer = json.loads(cli("score", text, "--json").out)
    assert (answer["log10"], answer["perplexity"]) == (None, None)
    assert news.scores(["好", text]) == [news.score("好"), news.score(text)]
    assert (news.score_many([text]), news.score(text).perplexity) == ([-math.inf], math.inf)


@pytest.mark.usefixtures("news")
def test_nor_has_a_record_that_lacks_the_field(cli):
    records = '{"text": "经济发展"}\n{"id": 1}\n'
    lines = cli("score", "--json", "--field", "text", stdin=records).out.splitlines()
    assert [json.loads(line)["perplexity"] is None for line in lines] == [False, True]


def test_for_space_an_empty_line_is_a_sentence_as_in_kenlm():
    model = NgramModel.train(["a b"], tokenizer="space")
    assert model.score("") == (
        pytest.approx(math.log10(model.probability("</s>", ["<s>"]))),
        1,
        0,
        math.inf,
    )


@pytest.mark.parametrize("address", ADDRESSES)
@pytest.mark.parametrize("tokenizer", ["jieba", "char"])
def test_an_address_is_one_unknown_word(address, tokenizer):
    model, text = NgramModel.train(NEWS, tokenizer=tokenizer), "经济发展{}很快。"
    assert model.score(text.format(address)) == model.score(text.format("§"))
    assert address in model.tokenize(text.format(address))[0]
    assert model.suggest(f"经济{address}") == model.suggest("经济§") != model.suggest("经济")
    assert [one[1:] for one in model.fill(f"经济{address}_")] == [
        one[1:] for one in model.fill("经济§_")
    ]
