"""A proposer of names that a model may lack, which are spelled unlike any of its words.

A Chinese name is a surname and one or two characters. A foreign one is a run of the characters that
transcribe sounds. How often each character serves is counted in jieba's dictionary.
"""

import math
import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from markovtext.lattice import Spans, proposed, put
from markovtext.ngram.vocabulary import UNKNOWN
from markovtext.runtime.arrays import Float64s, Int32s, frozen, log
from markovtext.runtime.kernels import invariant, kernel
from markovtext.text import engines
from markovtext.text.characters import COMMON_HAN, FIRST_HAN, han_counts

_SURNAME, _GIVEN, _SOUND = range(3)
_SURNAMES = (
    "王李张刘陈杨黄赵吴周徐孙马朱胡郭何高林罗郑梁谢宋唐许韩冯邓曹彭曾肖田董袁潘于蒋蔡余杜叶程苏魏吕丁任沈"
    "姚卢姜崔钟谭陆汪范金石廖贾夏韦付方白邹孟熊秦邱江尹薛闫段雷侯龙史陶黎贺顾毛郝龚邵万钱严覃武戴莫孔向汤"
    "常温康施文牛樊葛邢安齐易乔伍庞颜倪庄聂章鲁岳翟殷詹申欧耿关兰焦俞左柳甘祝包宁尚符舒阮柯纪梅童凌毕单季"
    "裴霍涂成苗谷盛曲翁冉骆蓝路游辛靳管柴蒙鲍华喻祁蒲房滕屈饶解牟艾尤阳时穆农司卓古吉缪简车项连芦麦褚娄窦"
    "戚岑景党宫费卜冷晏席卫米柏宗瞿桂全佟应臧闵苟邬边卞姬师仇栾隋商刁沙荣巫寇桑郎甄丛仲虞敖巩佘池查麻苑迟"
    "邝萧傅阎赖洪"
)
_COMPOUND_SURNAME = re.compile(
    "欧阳|司马|诸葛|上官|司徒|夏侯|皇甫|慕容|令狐|公孙|尉迟|长孙|宇文|端木|南宫"
)
_BEFORE_NAME = re.compile("叫|姓名:?|记者|作者|同事|同学|朋友|学生|老师|教授|医生|经理|主任")
_AFTER_NAME = re.compile("先生|女士|小姐|同志|同学|老师|教授|医生|律师|经理|主任|师傅|说|表示")
# In nats, chosen on held-out text: log P(a word is such a name), by its length.
_CHINESE = (0.0, 0.0, -7.5, -6.5)
_COMPOUND = -9.0  # with one such surname
_FOREIGN, _GOES_ON = -5.0, -0.5
_CUED = 3.0  # for a title or the like beside it
_UNLIKE = -11.0  # A character that is less likely than this is part of no name.
_LONGEST = 8


class Names(NamedTuple):
    """What is known of names."""

    spelling: Float64s  # (3, characters) log P(character) as a _SURNAME, a _GIVEN name or a _SOUND
    listed: frozenset[str]  # People and places. Of two characters, jieba lists too much else.

    def spans(self, text: str, codes: Int32s) -> Spans:
        """Those that a text may have, each with its log probability as its prior."""
        found = proposed(_propose, 2 * len(codes), codes, self.spelling)
        found = Spans.joined([found, Spans.of(list(self._after_compound_surnames(text)))])
        for match in _BEFORE_NAME.finditer(text):
            found.prior[found.start == match.end()] += _CUED
        for match in _AFTER_NAME.finditer(text):
            found.prior[found.end == match.start()] += _CUED
        return found

    def _after_compound_surnames(self, text: str) -> Iterator[tuple[int, int, int, float]]:
        for match in _COMPOUND_SURNAME.finditer(text):
            prior = _COMPOUND
            for end, character in enumerate(text[match.end() : match.end() + 2], match.end() + 1):
                prior += _spelt(self.spelling, _GIVEN, ord(character))
                if prior > -math.inf:
                    yield match.start(), end, UNKNOWN, prior

    def may_be_chinese(self, word: str) -> bool:
        """Whether a word is a surname and two characters that are used in names."""
        given = (_spelt(self.spelling, _GIVEN, ord(one)) for one in word[1:])
        return len(word) == 3 and word[0] in _SURNAMES and min(given) > _UNLIKE


@cache
def names() -> Names:
    """From jieba's dictionary."""
    words, _, tags = engines.dictionary()
    tagged: dict[str, list[str]] = {"nr": [], "nrfg": [], "nrt": [], "ns": []}
    for word, tag in zip(words, tags, strict=True):
        if tag in tagged:
            tagged[tag].append(word)
    surnames, people = set(_SURNAMES), tagged["nr"] + tagged["nrfg"]
    chinese = [word for word in people if len(word) == 3 and word[0] in surnames]
    foreign = [word for word in people + tagged["ns"] if len(word) > 3 and word[0] not in surnames]
    counts = np.array(
        [
            han_counts(word[0] for word in chinese),
            han_counts(word[1:] for word in chinese) + 0.2,
            han_counts(tagged["nrt"] + [w for w in foreign if "斯" in w or "尔" in w]),
        ]
    )
    (spelling,) = frozen([log(counts / counts.sum(axis=1, keepdims=True))])
    return Names(spelling, frozenset(word for each in tagged.values() for word in each if word[2:]))


def _spelt(spelling: Float64s, part: int, code: int) -> float:
    return (
        float(spelling[part, code - FIRST_HAN]) if 0 <= code - FIRST_HAN < COMMON_HAN else -math.inf
    )


@kernel(cost=5.0, variant=invariant)
def _propose(codes: Int32s, spelling: Float64s, out: Spans) -> int:
    count = 0
    for start in range(len(codes)):
        chinese = _spelt(spelling, _SURNAME, codes[start])
        for end in range(start + 2, min(start + 3, len(codes)) + 1):
            chinese += _spelt(spelling, _GIVEN, codes[end - 1])
            if chinese > -math.inf:
                count = put(out, count, start, end, UNKNOWN, chinese + _CHINESE[end - start])
        foreign = _FOREIGN
        for end in range(start + 1, min(start + _LONGEST, len(codes)) + 1):
            sound = _spelt(spelling, _SOUND, codes[end - 1])
            if sound < _UNLIKE:
                break
            foreign += sound + _GOES_ON
            if end - start > 1:
                count = put(out, count, start, end, UNKNOWN, foreign)
    return count
