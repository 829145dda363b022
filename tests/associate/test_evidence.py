"""Suggestions that a native speaker would accept."""

import pytest

from markovtext import NgramModel

ARPA = """\\data\\
ngram 1=15
ngram 2=9

\\1-grams:
-7\t<unk>\t0
-1\t的\t0
-1.2\t了\t0
-1.3\t，\t0
-2\t我\t0
-2\t但是\t0
-2\t所以\t0
-2.5\t请问\t-0.1
-2.5\t晚安\t-0.1
-3\t您\t0
-3\t怎么\t0
-3\t办理\t0
-3\t手续\t0
-2.9\t理论\t0
-5\t怎么办\t0

\\2-grams:
-1.6\t请问 您
-1.9\t请问 我
-1.5\t晚安 的
-1.8\t晚安 我
-2\t怎么 办理
-2\t办理 手续
-1\t了 ，
-1\t手续 ，
-1\t您 的

\\end\\
"""


@pytest.fixture(scope="module")
def pruned(tmp_path_factory):
    """Like `general`, it has no markers, no counts, and no n-gram that starts with punctuation."""
    (path := tmp_path_factory.mktemp("arpa") / "pruned.arpa").write_text(ARPA, "utf-8")
    return NgramModel.import_arpa(path, "own")


def words(found):
    return [one.word for one in found]


def test_words_seen_in_the_context_come_before_those_of_back_off(pruned):
    assert words(pruned.suggest("请问", 3)) == ["您", "我", "的"]
    assert words(pruned.suggest("请问", 1)) == ["您"]
    assert words(pruned.suggest("请问", 3, complete=False)) == ["的", "了", "您"]


def test_an_ngram_that_is_rarer_than_back_off_would_have_it_is_no_evidence(pruned):
    assert [(one.word, one.matched) for one in pruned.suggest("晚安", 2)] == [("我", 1), ("了", 0)]


def test_a_whole_word_is_not_taken_apart_for_an_unlikely_completion(pruned, news):
    assert words(pruned.suggest("怎么办理", 3)) == ["手续", "的", "了"]
    assert words(news.suggest("这件事很麻", 1)) == ["麻烦"]


@pytest.mark.parametrize(
    "text", ["", "您好，", "他来了，", "好的, ", "他来了。", "他说：", "我的书，他的笔，"]
)
def test_a_clause_starts_with_words_that_can_start_one(pruned, text):
    found = pruned.suggest(text, 50)
    assert found[0].word in ("我", "他", "请问")
    assert sum(one.probability for one in found) <= 1
    assert words(pruned.suggest(text, 1, complete=False)) == ["的"]


def test_a_conjunction_calls_for_its_partner(pruned):
    assert "但是" in words(pruned.suggest("虽然很累，", 2))
    assert "所以" in words(pruned.suggest("因為下雨，", 2))
    assert words(pruned.suggest("虽然很累。他来了，", 2)) == ["我", "但是"]
    assert pruned.complete("虽然很累，")[0].append == "但是"


def test_a_model_that_has_seen_clauses_start_needs_no_list():
    model = NgramModel.train(["您好，欢迎光临。", "我很好。"])
    assert words(model.suggest("您好，", 1)) == ["欢迎光临"]


def test_an_earlier_clause_counts_as_an_earlier_sentence_does(news):
    for mark in "，。":
        assert words(news.suggest(f"我和林晓棠一起去杭州旅游{mark}林", 1)) == ["林晓棠"]
    assert "林晓棠" not in words(news.suggest("林晓棠来了。这片森林"))


def test_a_phrase_is_whole_and_likely_or_is_not_offered(news):
    found = [
        one for text in ("我们要", "经济", "他说", "这是") for one in news.suggest(text, words=3)
    ]
    assert "高举邓小平理论伟大旗帜" in words(found)
    assert min(one.probability for one in found) >= 0.01
    assert not [word for word in words(found) if word[-1] in "的在把和一"]


def test_a_phrase_may_be_the_rest_of_a_clause_however_much_smoothing_takes(news):
    assert words(news.suggest("高举邓小平理论", 1, words=8)) == ["伟大旗帜"]
    model = NgramModel.train(
        ["请把发票寄到我们公司的前台，谢谢。", "今天很好。"], smoothing="add-k"
    )
    (found,) = model.suggest("请把发票", words=8)
    assert (found.word, found.probability < 0.01) == ("寄到我们公司的前台", True)


def test_a_users_word_and_an_earlier_one_open_a_phrase_too(news):
    assert words(news.suggest("发展区块", 1, words=2, user_dict=["区块链"])) == ["区块链"]
    assert words(news.suggest("欧阳锋来了。他问欧", 1, words=2)) == ["欧阳锋"]


def test_attested_phrases_go_on_from_all_the_words_that_were_typed():
    model = NgramModel.train(["华为 手机", "手机 壳", "小米 手机 壳"], tokenizer="space")
    assert words(model.suggest("华为 手", words=3, attested=True)) == ["手机"]
    assert words(model.suggest("华为 手机", words=3, attested=True)) == []
    assert words(model.suggest("小米 手", words=3, attested=True)) == ["手机", "手机壳"]


def test_a_word_that_is_all_but_typed_is_offered_among_phrases(news):
    assert words(news.suggest("这件事很麻", 1, words=2)) == ["麻烦"]
