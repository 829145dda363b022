import random

import numpy as np
import pytest
from samples import DESK

from markovtext import History, InputError, NgramModel
from markovtext.associate import complete
from markovtext.associate.continuations import PARENT, SIZE


@pytest.fixture(scope="module")
def desk():
    history = History()
    history.learn(DESK)
    return history


def appends(found):
    return [one.append for one in found]


@pytest.mark.parametrize("seed", range(10))
def test_each_pick_adds_most_to_the_expected_saving(seed):
    draw = random.Random(seed)
    texts = {"".join(draw.choices("ab", k=draw.randint(1, 6))): draw.random() for _ in range(12)}
    nodes = sorted({text[:n] for text in texts for n in range(7)}, key=len)
    chance = np.array([sum(p for text, p in texts.items() if text.startswith(n)) for n in nodes])

    def saving(offers):
        best = ([len(one) - 0.95 for one in offers if text.startswith(one)] for text in texts)
        return sum(p * max(one, default=0) for p, one in zip(texts.values(), best, strict=True))

    tree = np.zeros((len(nodes), SIZE + 1), np.int64)
    tree[:, PARENT], tree[:, SIZE] = [nodes.index(n[:-1]) for n in nodes], list(map(len, nodes))
    picks, work = np.empty(4, np.int64), np.zeros((3, len(nodes)))
    assert complete._pick(chance, tree, np.ones(len(nodes), bool), work, picks) == 4
    chosen = [nodes[pick] for pick in picks]
    for n in range(4):
        best = max(saving([*chosen[:n], one]) for one in nodes[1:])
        assert saving(chosen[: n + 1]) == pytest.approx(best)


def test_it_goes_to_the_end_of_the_sentence_where_it_is_sure_and_no_further(news, desk):
    best, *others = news.complete("不客气", history=desk)
    assert best[:2] == ("，祝您旅途愉快！", "不客气，祝您旅途愉快！")
    assert best.probability > 0.3
    assert not any("再见" in one.append for one in others)
    assert appends(news.complete("不客气，祝您旅途愉快！", 1, history=desk)) == ["再见。"]


def test_it_offers_nothing_where_nothing_is_likely(news, desk):
    assert news.complete("麤龘", history=desk) == news.complete("麤龘") == []


def test_the_model_alone_finishes_a_word_and_goes_on(news):
    assert appends(news.complete("高举邓小", 1)) == ["平理论伟大旗帜，"]
    assert appends(news.complete("建设社会主"))[0].startswith("义")


def test_every_offer_ends_on_a_whole_word(news, desk):
    line, ends = "推荐您去颐和园游玩。", {2, 3, 4, 7, 9, 10}
    offers = [one.text for n in range(len(line)) for one in news.complete(line[:n], history=desk)]
    assert {len(text) for text in offers if line.startswith(text)} <= ends
    assert line in offers


def test_it_keeps_the_spacing_and_case_that_were_learnt(news):
    history = History()
    history.learn({"iPhone 15 手机壳": 9})
    for typed in "iPhone 15", "IPHONE １５":
        assert appends(news.complete(typed, 1, history=history)) == [" 手机壳"]
        assert news.suggest(typed, 1, history=history)[0][:2] == ("手机", " 手机")
    assert appends(news.complete("", 1, history=history)) == ["iPhone 15 手机壳"]


def test_traditional_text_is_finished_in_its_own_script(news, desk):
    assert appends(news.complete("不客氣", 1, history=desk)) == ["，祝您旅途愉快！"]
    assert appends(news.complete("請問還有", 1, history=desk)) == ["什麼可以幫您？"]


def test_blocked_words_are_left_out_and_what_comes_before_them_is_not(news, desk):
    assert appends(news.complete("不客气", 1, history=desk, block=["愉快"])) == ["，祝您"]


def test_a_dictionarys_word_and_an_earlier_clause_are_completed(news):
    assert appends(news.complete("去云雀", user_dict=["云雀工坊"]))[0] == "工坊"
    assert appends(news.complete("我和林晓棠一起去杭州，林"))[0].startswith("晓棠")


def test_a_history_helps_suggest_and_pinyin_too(news, desk):
    assert news.suggest("推荐您去", 1, history=desk)[0].word == "颐和园"
    assert news.suggest("推荐您去", 1, words=3, history=desk)[0].word == "颐和园游玩"
    assert news.pinyin("quchunhexuan")[0].text != "去椿荷轩"
    assert news.pinyin("quchunhexuan", history=desk)[0].text == "去椿荷轩"


def test_keys_saved_are_those_of_a_typist_who_takes_completions(news, desk):
    message, done, keys = "不客气，祝您旅途愉快！再见。", 0, 0
    while done < len(message):
        offers = appends(news.complete(message[:done], history=desk))
        done += max([1, *(len(one) for one in offers if message.startswith(one, done))])
        keys += 1
    result = news.evaluate([message, "", message], history=desk)
    assert result.keys_saved == pytest.approx(1 - keys / len(message))
    assert result.keys_saved > 0.7 > news.evaluate([message], history=History()).keys_saved


@pytest.mark.parametrize("how", [{"k": 0}, {"history": "me.db"}, {"whole": True}, {"text": None}])
def test_bad_arguments_are_refused(how):
    with pytest.raises(InputError):
        NgramModel.train(["你好"]).complete(**how)


def test_a_heavy_text_does_not_speak_for_unrelated_ones(news):
    history = History()
    history.learn({"苹果手机": 5e7, "济南": 3e7})
    for text in "高举邓小", "市场经济":
        assert appends(news.complete(text, 1, history=history)) == appends(news.complete(text, 1))
        assert news.suggest(text, 1, history=history)[0].word == news.suggest(text, 1)[0].word


def test_simplified_text_is_finished_in_its_own_script(news):
    history = History()
    history.learn({"這個軟體很好用": 9})
    assert appends(news.complete("这个", 1, history=history)) == ["软体很好用"]


def test_no_offer_stops_inside_a_number(news):
    history = History()
    history.learn({"售价1,299.00元": 9, "售价1,300.00元": 9})
    assert sorted(appends(news.complete("售价", 2, history=history))) == [
        "1,299.00元",
        "1,300.00元",
    ]
    assert news.suggest("售价", 1, history=history)[0].word in ("1,299.00", "1,300.00")


def test_warming_up_teaches_a_history_nothing(news):
    news.warm_up(history := History())
    assert history.info()["texts"] == 0


def test_a_word_of_the_model_is_not_the_start_of_a_learnt_one():
    model, history = NgramModel.train(["他不客气地说"] * 9), History()
    history.learn([f"第{n}个地址" for n in range(30)])
    found = model.complete("他不客气", history=history)
    assert "地说" in appends(found)
    assert "地址" not in appends(found)
