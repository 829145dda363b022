"""A search box's answers, against a sort of the whole log."""

from collections import Counter
from string import ascii_letters

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from markovtext import History, NgramModel
from markovtext.associate.history import history as history_module

MODEL = NgramModel.train(["你好"])
READINGS = {"西": ["xi"], "安": ["an"], "先": ["xian"], "长": ["zhang", "chang"], "海": ["hai"]}


def whole(history, prefix, k=5, **how):
    return [one.text for one in MODEL.complete(prefix, k, history=history, whole=True, **how)]


def begins(text, typed, loose=False):
    if not (typed and text):
        return not typed
    taken = {text[0]} | ({""} if text[0] == " " and (loose or typed[0] in ascii_letters) else set())
    for syllable in READINGS.get(text[0], ()):
        ways = {syllable, syllable[0], syllable[: 2 if syllable[1] == "h" else 1]}
        taken |= {way + mark for way in ways for mark in ("", " ", "'")}
        taken |= {typed} if syllable.startswith(typed) else set()
    return any(
        typed.startswith(way) and begins(text[1:], typed[len(way) :], loose) for way in taken
    )


texts = st.text("西安先长海aAx1 ", min_size=1, max_size=5).map(str.strip).filter(bool)
lessons = st.lists(
    st.lists(st.tuples(texts, st.integers(1, 4)), min_size=1, max_size=25), max_size=5
)
pieces = st.sampled_from([*"西安长xXaAzch1 '", "xi", "an", "zh", "ang", "hai"])


@settings(max_examples=40)
@given(
    lessons,
    st.lists(st.lists(pieces, max_size=3).map("".join), min_size=8, max_size=8),
    st.integers(1, 6),
)
def test_it_equals_a_sort_of_the_log(lessons, prefixes, k):
    history, weights, latest = History(), Counter(), {}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(history_module, "CAPACITIES", (12, 40, 120, 10**6))
        for lesson in lessons:
            history.learn(*zip(*lesson, strict=True))
    for at, (text, weight) in enumerate(pair for lesson in lessons for pair in lesson):
        weights[text], latest[text] = weights[text] + weight, at
    for prefix in prefixes:
        fitting = [text for text in weights if begins(text.lower(), prefix.lower().lstrip())]
        solid = prefix.lower().replace(" ", "")
        fitting = fitting or [text for text in weights if begins(text.lower(), solid, True)]
        best = sorted(fitting, key=lambda text: (weights[text], latest[text]), reverse=True)[:k]
        found = MODEL.complete(prefix, k, history=history, whole=True)
        assert [one.text for one in found] == best
        total = sum(map(weights.get, fitting))
        assert [one.probability for one in found] == pytest.approx(
            [weights[t] / total for t in best]
        )


@pytest.fixture(scope="module")
def shop():
    history = History()
    history.learn(
        {
            "苹果醋": 3,
            "苹果手机": 90000,
            "iPhone 15 手机壳": 70,
            "重庆火锅": 5,
            "绿茶": 4,
            "攻略": 2,
        }
    )
    history.learn(["订单13812345678查询", "長城門票"])
    return history


@pytest.mark.parametrize(
    ("prefixes", "expected"),
    [
        (
            "苹|苹果|蘋果|pg|PingGuo|ping guo|ping'g|苹果 |苹g|p果|ｐｇ| 苹果|píngguǒ",
            ["苹果手机", "苹果醋"],
        ),
        ("iphone15|iphone 15|IPHONE 15 s|iphone 15sjk|iphone 15 手j", ["iPhone 15 手机壳"]),
        ("chongq|cqhg", ["重庆火锅"]),
        ("lvcha|lücha", ["绿茶"]),
        ("gonglve|gonglue", ["攻略"]),
        ("长城|changcheng", ["長城門票"]),
        ("订单|订单查|订单13812345678|果|苹果手机壳|pinguo", []),
    ],
)
def test_a_prefix_may_be_typed_in_any_way(shop, prefixes, expected):
    assert {prefix: whole(shop, prefix) for prefix in prefixes.split("|")} == dict.fromkeys(
        prefixes.split("|"), expected
    )


def test_append_is_given_only_where_it_makes_the_text(shop):
    found = [
        MODEL.complete(t, 1, history=shop, whole=True)[0] for t in ("iPhone 15", "iphone", "pg")
    ]
    assert [one.append for one in found] == [" 手机壳", None, None]


def test_a_blocked_text_gives_way_to_the_next(shop):
    assert whole(shop, "苹果", 1, block=["手机"]) == ["苹果醋"]


def test_a_long_prefix_may_end_in_pinyin():
    history = History()
    history.learn(text := "ab" * 100 + "手机")
    assert whole(history, "AB" * 100 + "shouj") == [text]
