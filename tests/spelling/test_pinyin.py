from collections import Counter
from functools import partial

import pytest
from oracles import KneserNey
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.output import DummyOutput
from pypinyin.constants import PINYIN_DICT
from samples import random_corpus

from markovtext import InputError, NgramModel, limits
from markovtext.cli import live
from markovtext.text.pronunciation import split_tone

SOUNDS = {
    "西": "xi",
    "希": "xi",
    "安": "an",
    "按": "an",
    "西安": "xi an",
    "望": "wang",
    "王": "wang",
    "希望": "xi wang",
}


def best(model, text, **options):
    return model.pinyin(text, **options)[0].text


@pytest.mark.parametrize("order", [1, 2, 3])
@pytest.mark.parametrize("typed", ["xi an", "xi wang xi an", "wang an xi"])
def test_the_k_best_equal_enumeration(order, typed):
    lines = random_corpus(order, list(SOUNDS), 400)
    model, oracle = NgramModel.train(lines, order, "space"), KneserNey(lines, order)

    def pronunciations(rest):
        return (
            [
                [w, *more]
                for w, s in SOUNDS.items()
                if rest.startswith(s + " ")
                for more in pronunciations(rest[len(s) + 1 :])
            ]
            if rest
            else [[]]
        )

    scores = Counter()
    for words in pronunciations(typed + " "):
        scores["".join(words)] += oracle.prefix(words)
    found = model.pinyin(typed, 6)[: len(scores)]
    assert [scores[one.text] for one in found] == pytest.approx(
        [p for _, p in scores.most_common(6)]
    )
    assert [one.probability / found[0].probability for one in found] == pytest.approx(
        [p / max(scores.values()) for _, p in scores.most_common(6)], rel=1e-3
    )


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        *(
            (one, "北京")
            for one in (
                "beijing",
                "bei jing",
                "Bei'Jing",
                "BEIJING",
                "běijīng",
                "bei3jing1",
                "bj",
                "beij",
                "ｂｅｉｊｉｎｇ",
            )
        ),
        *((one, "法律") for one in ("falv", "falü", "falu:", "fǎlǜ")),
        *((one, "战略") for one in ("zhanlue", "zhanlve", "zhanlüe")),
        ("xi'an", "西安"),
        ("bei4jing3", "背景"),
        ("zhrmghg", "中华人民共和国"),
        ("jingjifazh", "经济发展"),
        ("zhonggu", "中国"),
        ("yinhang", "银行"),
        ("xingzou", "行走"),
        ("chongqing", "重庆"),
        ("changshijian", "长时间"),
        ("henchang", "很长"),
        ("niboer", "尼泊尔"),
        ("zhongyao", "重要"),
        ("1998 nian，jingji发展!", "1998年，经济发展!"),
        ("wo yong iPhone", "我用iPhone"),
        ("", ""),
        ("vvv", "vvv"),
        ("3.5%", "3.5%"),
    ],
)
def test_pinyin_as_people_type_it(news, typed, expected):
    assert best(news, typed) == expected


def test_the_model_decides_where_syllables_end(news):
    assert {"先", "西安"} <= {one.text for one in news.pinyin("xian", 20)}
    assert best(news, "xiandeng", context="北京、上海、") == "西安等"


def test_fuzzy_sounds_are_allowed_at_a_cost(news):
    assert best(news, "zongguolenmin") != best(news, "zongguorenming", fuzzy=True) == "中国人民"
    assert best(news, "sanren", fuzzy=True) == "三人"


@pytest.mark.large
def test_every_syllable_gives_a_character_even_in_a_model_that_has_none():
    model = NgramModel.train(["a b"])
    listed = {
        split_tone(one)[0]
        for pronunciations in PINYIN_DICT.values()
        for one in pronunciations.split(",")
    }
    assert [one for one in listed if set(one) & set("aeiouv") and best(model, one).isascii()] == []


def test_context_dictionaries_block_lists_and_script(news, tmp_path):
    assert best(news, "ouyangfeng") != best(news, "ouyangfeng", context="欧阳锋来了。") == "欧阳锋"
    assert best(news, "yiyuan", context="他是一位医生，在一家") == "医院"
    assert best(news, "qukuailian", user_dict=["区块链"]) == "区块链"
    (tmp_path / "a.dict.yaml").write_text("---\nname: a\n...\n乐乐棠\tyue le tang\t1\n", "utf-8")
    assert best(news, "yueletang", user_dict=tmp_path / "a.dict.yaml") == "乐乐棠"
    blocked = news.pinyin("beijingshi", 20, block=["北京"])
    assert ["北京" in one.text for one in blocked] == [False] * 20
    assert (
        best(news, "jingjifazhan", traditional=True)
        == best(news, "jingjifazhan", context="臺灣的")
        == "經濟發展"
    )
    with pytest.raises(InputError, match="2,000"):
        news.pinyin("a" * (limits.PINYIN_CHARACTERS + 1))


def test_a_line_may_have_its_context_and_evaluation_takes_pairs_or_text(cli, news):
    assert cli("pinyin", stdin="欧阳锋来了。\touyangfeng\n\nnihao\n").out == "欧阳锋\n\n你好\n"
    assert news.evaluate(["bei jing\t北京", "bei jing\t北方"], pinyin=True) == (2, 4, 0.75, 0.5)
    assert news.evaluate(["经济发展，中国人民。"], pinyin=True) == (2, 8, 1, 1)


def test_the_terminal_input_method(news):
    second = live.choices(news, "", "zhongguorenmin", True)[2]
    assert second.text == "中国renmin"
    with create_pipe_input() as keys:
        keys.send_text("zhongguorenmin3 ,beijing 1\r")
        line = live.prompt_session(
            partial(live.choices, news, "", pinyin=True), True, input=keys, output=DummyOutput()
        ).prompt()
    assert line == "中国人民，北京" + news.suggest("中国人民，北京")[0].append
