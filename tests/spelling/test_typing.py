"""Pinyin with digits, Latin words, tones and slips."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from markovtext import NgramModel
from markovtext.spelling import trust
from markovtext.spelling.slips import NEIGHBOURS


def best(model, text, **options):
    return model.pinyin(text, **options)[0].text


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("woyao2beikafei", "我要2杯咖啡"),
        ("tamen4geren", "他们4个人"),
        ("3yue5ri", "3月5日"),
        ("xiawu3dian", "下午3点"),
        ("zengzhang1.5%", "增长1.5%"),
        ("wǒyào2bēikāfēi", "我要2杯咖啡"),
        ("wo3 yao4 2 bei1 ka1 fei1", "我要2杯咖啡"),
        ("2024nian3yue5", "2024年3月5"),
        ("1mi5", "1米5"),
        ("2xuan1", "2选1"),
        ("woshidi1ming", "我是第1名"),
        ("ni3hao", "你好"),
        ("ren2min", "人民"),
        ("wo3 de peng2you", "我的朋友"),
        ("xiao3 hair2", "小孩儿"),
        ("hua1 r5", "花儿"),
        ("yidianr", "一点儿"),
        ("ma1 ma0", "妈妈"),
        ("hen2 hao3", "很好"),
        ("zhan2 lan2 guan3", "展览馆"),
    ],
)
def test_digits_are_tones_only_in_an_input_that_is_written_with_tones(news, typed, expected):
    assert best(news, typed) == expected


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("yong python xie wenzhang", "用python写文章"),
        ("yongpythonxiewenzhang", "用python写文章"),
        ("yong grafana kan", "用grafana看"),
        ("qing ba PDF fa gei wo", "请把PDF发给我"),
        ("dakaiAPP", "打开APP"),
        ("yong AI xie", "用AI写"),
        ("weishengsuC", "维生素C"),
        ("nindeApple ID", "您的Apple ID"),
        ("fa dao li@example.org", "发到li@example.org"),
        (
            "dakai https://example.org/ni/hao?wo=ni kankan",
            "打开https://example.org/ni/hao?wo=ni看看",
        ),
        ("baogao.pdf", "报告.pdf"),
        ("dakai main.py", "打开main.py"),
        ("zai /home/li/data limian", "在/home/li/data里面"),
        ("ba user_name gaile", "把user_name改了"),
        ("mai2kgpingguo", "买2kg苹果"),
        ("pao le 5km", "跑了5km"),
        ("deng 5 min", "等5 min"),
        ("youge bug", "有个bug"),
        ("WO AI NI", "我爱你"),
        ("WoAiNi", "我爱你"),
        *(
            (one, one)
            for one in ("PDF", "UNESCO", "iPhone15", "iPhone 15", "mp3", "señor", "ＡＰＰ")
        ),
        ("hello,  world", "hello,  world"),
    ],
)
def test_latin_words_and_addresses_stay_as_typed(news, typed, expected):
    assert best(news, typed) == expected


def test_a_users_latin_word_stays_too(news):
    assert best(news, "yong kuaishx") != "用kuaishx"
    assert best(news, "yong kuaishx", user_dict=["Kuaishx"]) == "用kuaishx"
    assert best(news, "gen Mike shuo", user_dict=["Mike"]) == "跟Mike说"


@pytest.mark.parametrize("typed", ["beng pan", "beng'pan", "bang hui", "qu xian", "hua run"])
def test_a_whole_syllable_between_separators_is_one_character(news, typed):
    assert all(re.fullmatch("[^ -~]{2}", one.text) for one in news.pinyin(typed, 30))


def test_a_model_with_no_smoothing_gives_its_own_character_for_each_syllable():
    model = NgramModel.train(["他好", "你们", "牛好"], 2, "char", smoothing="none")
    assert [best(model, typed) for typed in ("ni hao", "nihao", "hao ni")] == [
        "你好",
        "你好",
        "好你",
    ]


def test_traditional_text_is_simplified_for_a_model_of_cut_words():
    model = NgramModel.train(["经济 实力"] * 3 + ["这个 事例"] * 9, 2, "space")
    assert best(model, "shili") == "事例"
    assert best(model, "shili", context="經濟") == "實力"
    assert best(model, "經濟 shili") == "經濟实力"


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("gaoxign", "高兴"),
        ("Gaoxign", "高兴"),
        ("mingtain", "明天"),
        ("ming tain", "明天"),
        ("mintgian", "明天"),
        ("zhognguo", "中国"),
        ("duibuqii", "对不起"),
        ("jingjifaxhan", "经济发展"),
        ("zhonguorenmin", "中国人民"),
        ("zhognguorenminyinhnag", "中国人民银行"),
        ("shehuizhuyixiandahuajianshe", "社会主义现代化建设"),
    ],
)
def test_a_slip_is_mended(news, typed, expected):
    assert best(news, typed) == expected


@pytest.mark.parametrize("typed", ["woaibeijing", "woxingzhong", "wanzuile", "bingxiang"])
def test_what_was_typed_rightly_does_not_lose_to_a_repair(news, typed):
    assert best(news, typed) == best(news, typed, strict=True)


def test_every_slip_of_a_sentence_that_a_model_is_sure_of_is_mended(monkeypatch):
    monkeypatch.setattr(trust, "_AMPLE", 1)
    model, right = NgramModel.train(["明天 开会"] * 3000, 2, "space"), "mingtiankaihui"
    slipped = {
        right[:at] + middle + right[at + taken :]
        for at, key in enumerate(right)
        for middle, taken in [
            ("", 1),
            (key + key, 1),
            (right[at : at + 2][::-1], 2),
            *((other, 1) for other in NEIGHBOURS[key] if other != ";"),
        ]
    }
    assert {typed for typed in slipped if best(model, typed) != "明天开会"} == set()


def test_neighbours_are_the_keys_that_touch():
    assert [sorted(NEIGHBOURS[key]) for key in "gqm"] == [list("bfhtvy"), list("aw"), list("jkn")]


PIECES = st.sampled_from(
    ["nihao", "zhongguo", "women", "PDF", "12", "3", "，", " ", "好", "😀", "%"]
)


@given(st.lists(PIECES, max_size=8))
def test_nothing_but_pinyin_is_lost(news, pieces):
    typed = "jintian " + "".join(pieces)
    assert re.sub("[一-鿿 ]", "", best(news, typed)) == re.sub("[a-z好 ]", "", typed)


@given(st.text("aeinghzxvAZ:;'1 3ǎü\u0301.@", max_size=14), st.sampled_from(["full", "microsoft"]))
def test_any_keys_give_texts_whose_probabilities_sum_to_one_at_most(news, typed, scheme):
    found = news.pinyin(typed, 3, scheme=scheme)
    assert 0 < sum(one.probability for one in found) < 1.001
    assert all(typed.endswith(rest) for _, rest in news.pinyin_first_words(typed, scheme=scheme))


def test_a_model_that_knows_no_start_of_a_sentence_still_opens_with_an_opener(tmp_path):
    grams = {"<unk>": -7, "卧室": -4, "我": -2.1, "是": -2}
    rows = [f"{log10}\t{word}" for word, log10 in grams.items()]
    lines = ["\\data\\", "ngram 1=4", "", "\\1-grams:", *rows, "", "\\end\\"]
    (tmp_path / "a.arpa").write_text("\n".join(lines), "utf-8")
    model = NgramModel.import_arpa(tmp_path / "a.arpa", "own")
    assert [best(model, "woshi", context=context) for context in ("", "是")] == ["我是", "卧室"]
