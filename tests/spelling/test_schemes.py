from functools import partial

import pytest
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.output import DummyOutput
from pypinyin.constants import PINYIN_DICT

from markovtext import InputError
from markovtext.cli import live
from markovtext.spelling.schemes import keys_of
from markovtext.text.pronunciation import split_tone

# Each keyboard as its chart shows it, in three rows from q to m. A dash is a key's own letter.
CHARTS = {
    "xiaohe": "iu ei - uan ue/ve un - - uo/o ie "
    "- ong/iong ai en eng ang an ing/uai iang/uang none "
    "ou ia/ua ao ui/v in iao ian",
    "ziranma": "iu ia/ua - uan ue/ve ing/uai - - uo/o un "
    "- ong/iong iang/uang en eng ang an ao ai none "
    "ei ie iao ui/v ou in ian",
    "microsoft": "iu ia/ua - uan/er ue/ve uai/v - - uo/o un "
    "- ong/iong iang/uang en eng ang an ao ai ing "
    "ei ie iao ui ou in ian",
}
BARE = ["a", "ai", "an", "ang", "ao", "e", "ei", "en", "eng", "er", "o", "ou"]
BARE_KEYS = {
    "xiaohe": "aa ai an ah ao ee ei en eg er oo ou",
    "ziranma": "aa ai an ah ao ee ei en eg er oo ou",
    "microsoft": "oa ol oj oh ok oe oz of og or oo ob",
}
LISTED = {split_tone(one)[0] for each in PINYIN_DICT.values() for one in each.split(",")}
SYLLABLES = sorted(one for one in LISTED if set(one) & set("aeiouv"))


@pytest.mark.parametrize("scheme", CHARTS)
def test_every_syllable_is_spelt_as_the_chart_has_it(scheme):
    chart = zip("qwertyuiopasdfghjkl;zxcvbnm", CHARTS[scheme].split(), strict=True)
    key_of = {final: key for key, finals in chart for final in finals.replace("-", key).split("/")}
    expected = dict(zip(BARE, BARE_KEYS[scheme].split(), strict=True))
    for syllable in set(SYLLABLES) - set(BARE):
        short = syllable.replace("zh", "v").replace("ch", "i").replace("sh", "u")
        expected[syllable] = short[0] + key_of[short[1:]]
    assert {one: keys_of(one, scheme)[0] for one in SYLLABLES} == expected


@pytest.mark.parametrize(
    ("scheme", "typed", "expected"),
    [
        ("xiaohe", "vsgorfmbybhh", "中国人民银行"),
        ("ziranma", "vsgorfmnynhh", "中国人民银行"),
        ("microsoft", "vsgorfmnynhh", "中国人民银行"),
        ("xiaohe", "woaibwjk", "我爱北京"),
        ("ziranma", "wo ai bz jy", "我爱北京"),
        ("microsoft", "woolbzj;", "我爱北京"),
        ("microsoft", "j;jifavj; faly", "经济发展;法律"),
        ("microsoft", "xxxx;", "谢谢;"),
        ("microsoft", "vjlv", "战略"),
        ("xiaohe", "jtdk", "决定"),
        ("xiaohe", "jvxk", "举行"),
        ("xiaohe", "xian", "西安"),
        ("xiaohe", "vsg", "中国"),
        ("xiaohe", "woyc2bwkafw", "我要2杯咖啡"),
        ("xiaohe", "dakd PDF wfjm", "打开PDF文件"),
        ("xiaohe", "vsgorfbmybhh", "中国人民银行"),
    ],
)
def test_double_pinyin(news, scheme, typed, expected):
    assert news.pinyin(typed, scheme=scheme)[0].text == expected


def test_z_is_not_the_start_of_zh(news):
    assert "中国" not in [one.text for one in news.pinyin("z g", 20, scheme="xiaohe")]
    assert news.pinyin("v g", scheme="xiaohe")[0].text in ("中国", "这个")


def test_the_terminal_takes_a_semicolon_as_a_key_only_within_pinyin(news):
    with create_pipe_input() as keys:
        keys.send_text("bzj; ;\r")
        suggest = partial(live.choices, news, "", pinyin=True, scheme="microsoft")
        session = live.prompt_session(suggest, True, "microsoft", input=keys, output=DummyOutput())
        assert session.prompt() == "北京；"


def test_an_unknown_scheme_is_refused(news):
    with pytest.raises(InputError, match="xiaohe"):
        news.pinyin("ni", scheme="abc")
