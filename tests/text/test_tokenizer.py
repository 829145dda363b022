import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from markovtext.corpus import builtin
from markovtext.runtime.arrays import group
from markovtext.text.characters import normalise
from markovtext.text.engines import engine
from markovtext.text.hashing import look_up, number_words, strings_of
from markovtext.text.sorting import distinct_sorted
from markovtext.text.spacing import joined
from markovtext.text.tokenizer import Tokenizer


def shown(text, name="jieba", words=()):
    """The words with spaces between, and | before each sentence but the first."""
    cut = Tokenizer(name, words).cut(text)
    return " ".join("|" * int(opens) + w for w, opens in zip(cut.words(), cut.opens, strict=False))[
        1:
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("他说：“好！”我们走。", "他 说 : “ 好 ! ” |我们 走 。"),
        ('他说"好。"我说："走。"', '他 说 " 好 。 " |我 说 : " 走 。 "'),
        ("增长３．５％，即3·5个点", "增长 3.5% , 即 3.5 个点"),
        ("真的吗？！是的.好", "真的 吗 ? ! |是 的 . |好"),
        ("《走吧！》是书", "《 走 吧 ! 》 是 书"),
        ("Mr. Li left. He is in the U.S. Army", "Mr . Li left . |He is in the U.S . Army"),
        ("好\r\n\n\u3000经\u200b济\xa0发展", "好 |经济 发展"),
        ("cafe\u0301和Москва👨‍👩‍👧🇨🇳🇺🇸", "café 和 Москва 👨‍👩‍👧 🇨🇳 🇺🇸"),
        ("见https://example.com/a?b=1的报道", "见 https://example.com/a?b=1 的 报道"),
        ("好\ud83d的", "好 的"),
    ],
)
def test_words_and_sentences(text, expected):
    assert shown(text) == expected


def test_space_takes_tokens_as_they_are_and_char_keeps_marks_with_their_letter():
    assert shown("１９９８ 年。 好，\n<s>", "space") == "１９９８ 年。 好， |<s>"
    assert shown("经济q\u0301。好", "char") == "经 济 q\u0301 。 |好"


@pytest.mark.parametrize("name", ["jieba", "jieba-py"])
def test_dictionary_entries_stay_whole_unless_short_ones_would_tear_a_word(name):
    words = ["卡尔·马克思", "Apple Watch", "大学", "和尚", "AI"]
    text = "卡尔·马克思的Apple Watch，大学生和尚未发的MAIL"
    assert shown(text, name, words) == "卡尔·马克思 的 Apple Watch , 大学生 和 尚未 发 的 MAIL"
    assert shown("贾政道：贾母笑了", name, ["贾政", "贾母"]) == "贾政 道 : 贾母 笑 了"


@pytest.mark.large
def test_both_jieba_engines_cut_the_built_in_corpus_alike_outside_ascii():
    lines = normalise("\n".join(builtin.texts())).text.split("\n")
    different = [
        line for line in lines if engine("jieba").cut(line) != engine("jieba-py").cut(line)
    ]
    for line in different:
        ours, theirs = (engine(name).cuts(line) for name in ("jieba", "jieba-py"))
        assert all(
            re.fullmatch("[!-~]{2}", line[i - 1 : i + 1]) for i in np.flatnonzero(ours != theirs)
        )


def test_a_lone_traditional_character_leaves_the_engines_alike():
    assert shown("日本大藏大臣三塚博", "jieba") == shown("日本大藏大臣三塚博", "jieba-py")


def test_spaces_go_only_between_latin_words():
    assert (
        joined(["我", "用", "Apple", "Watch", "，", "ok", ",", "go", "."])
        == "我用Apple Watch，ok, go."
    )


@given(st.lists(st.text("a中\0\U0010ffff", min_size=1, max_size=8), max_size=30))
def test_words_sort_and_are_found_as_strings_are(words):
    ordered, places = distinct_sorted(strings_of(words))
    assert ordered.tolist() == sorted(set(words))
    assert [ordered.tolist()[place] for place in places] == words
    trie, numbers, _ = number_words(strings_of(words))
    assert numbers.tolist() == [list(dict.fromkeys(words)).index(word) for word in words]
    assert look_up(trie, strings_of([*words, "b", ""])).tolist() == [*numbers, -1, -1]


@given(st.lists(st.integers(0, 5) | st.integers(0, 2**63 - 1), max_size=20))
def test_keys_of_any_width_are_grouped(keys):
    keys = np.array(keys, np.int64)
    assert all(
        map(
            np.array_equal,
            group(keys),
            np.unique(keys, return_inverse=True, return_counts=True),
            strict=False,
        )
    )
