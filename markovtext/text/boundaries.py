"""Where text may be cut: sentence ends, and the runs of characters that must stay whole.

`cuts` is an int8 array with a value for each character, and one for the end of the text. It says
what begins there: nothing (0), a WORD or a SENTENCE. White space ends a word in any case.
"""

import re
import string
from collections.abc import Iterator
from itertools import chain

import numpy as np

from markovtext.runtime.arrays import Bools, Int8s, Ints
from markovtext.runtime.kernels import kernel
from markovtext.text.characters import (
    CHINESE,
    DIGIT,
    EMOJI,
    JOINER,
    LETTER,
    MARK,
    SPACE,
    NormalisedText,
    normalise,
    text_of,
)
from markovtext.text.hashing import Strings

WORD, SENTENCE = 1, 2

AT_LINES, AT_SPACES, AT_SENTENCES, ANYWHERE = range(4)  # where `passages` may end one
_LOOKED_BACK = 6  # characters that decide whether a full stop ends a sentence

# How much `keep_whole` keeps whole. Each level includes those before it.
GRAPHEMES = 1  # a letter with its accents, an emoji sequence, a flag
ALPHABETS = 2  # café and Москва, which jieba would take apart
ATOMS = 3  # iPhone15, don't, 3.5%, 1,000, 12:30, URLs and e-mail addresses

_CLOSERS = r"”’」』)\]】〕"
_SENTENCE_END = re.compile(
    rf"""[。!?.] (?:
        (?<!\.)
      | (?<=[^\x00-\u2e7f]\.) (?![.0-9A-Za-z])  # a full stop typed after Chinese
      | (?<!\b[A-Z]\.) (?<!\.\w\.) (?<!\.\.) (?<!\b[DJMS][rst]\.) (?<!\bMrs\.) (?<!\bProf\.)
        (?<!^\d\.) (?<!^\d\d\.)  # one that ends English, and no abbreviation or list number
        (?=["'{_CLOSERS}]*+ [ ]++ (?:[^\sa-z0-9]|$))
    ) [。!?]*+ [{_CLOSERS}]*+ (?![,;、》〉])""",
    re.VERBOSE | re.MULTILINE,
)
_PATH = r"(?:[\w\-.~:/?#@!$&*+,;=%]|\([\w\-]++\))*(?:[\w/=#\-]|(?<=_)\([\w\-]++\))"
# A pattern that begins with a plain set of characters is several times quicker to search for.
URL = re.compile(rf"[hfwHFW](?i:(?<=h)ttps?://|(?<=f)tp://|(?<=w)ww\.){_PATH}", re.ASCII)
_DOMAIN_END = re.compile(r"\.(?:com|cn|org|net|edu|gov|io)\b", re.ASCII)
_DOMAIN = re.compile(rf"(?<![\w.@\-])[\w.\-]+{_DOMAIN_END.pattern}(?:/{_PATH})?", re.ASCII)
_EMAIL = re.compile(r"(?<![\w.+\-])[\w.+\-]++@[\w\-]++(?:\.[\w\-]++)+", re.ASCII)
# These match from the @, or from the end of a domain, which is quick to find. `addresses` then
# takes the letters before. Of a Chinese name there, nothing shows where it begins.
_AT_DOMAIN = re.compile(r"@(?:[\w\-]++(?:\.[\w\-]++)+|[一-鿿]{1,12}+\.(?:com|cn|中国))", re.ASCII)
_DOMAIN_PATH = re.compile(rf"{_DOMAIN_END.pattern}/{_PATH}", re.ASCII)
_IN_NAME = frozenset(string.ascii_letters + string.digits + "_.+-")
_IN_DOMAIN = _IN_NAME - {"+"}
_THREE_DIGITS = re.compile("[0-9][0-9]{2}[-0-9 .)—–]{3}")
_LONG_NUMBER = re.compile(
    r"[0-9](?<![0-9]{2})(?:(?:[0-9]*+[-.][0-9])?[0-9]{6,}+(?:[Xx](?![A-Za-z]))?"
    # Or it has the eleven digits of a mobile telephone, however those are spaced.
    r"|(?<=1)(?=[3-9](?:[- ]{0,3}+[0-9]){9}(?![0-9]))[0-9]{2,6}+(?:[- ]{1,3}+[0-9]{3,8}+){1,2}+"
    # Or it is written in groups, as 138-1234-5678 is, and is no list of decimals or years.
    r"|(?<![0-9]\..)(?![09][0-9]{2}[- ](?:19|20)[0-9]{2}[- ](?:19|20))"
    r"[0-9]{2,3}+(?:(?:\) ?|[-. —–])[0-9]{3,4}+){2,}+(?![0-9]))"
)
_PAUSE = re.compile(r"\s|[，；、](?=[^\W\d])")
_STOP, _COMMA, _COLON, _SLASH, _PERCENT, _PER_MILLE, _APOSTROPHE, _CURLY = map(ord, ".,:/%‰'’")
_FLAG_LETTERS = 0x1F1E6


def sentence_ends(text: str) -> Iterator[int]:
    """The offset after each sentence of folded text, with its closing quotes. Line ends aside."""
    counted = quotes = 0
    for match in _SENTENCE_END.finditer(text):
        end = match.end()
        if text.startswith('"', end):  # it closes if an odd number stand before it in the line
            if line := text.rfind("\n", counted, end) + 1:
                counted, quotes = line, 0
            quotes += text.count('"', counted, end)
            counted = end
            end += quotes % 2
        yield end


def mark_sentences(text: NormalisedText, cuts: Ints) -> None:
    """Raise to SENTENCE the cuts at which a sentence ends."""
    for end in sentence_ends(text.text):
        cuts[end] = cuts[end] and SENTENCE


def _may_have_url(text: str) -> bool:
    return "://" in text or "w." in text or "W." in text


def addresses(text: NormalisedText) -> list[tuple[int, int]]:
    """The start and end of each URL, e-mail address and long number, such as that of a telephone or
    an identity card. A model must not give them away. Those that overlap count as one."""
    if not text.present & (LETTER | DIGIT):
        return []
    line = text.text
    spans = [m.span() for m in URL.finditer(line)] if _may_have_url(line) else []
    spans += [m.span() for m in _LONG_NUMBER.finditer(line)] if _THREE_DIGITS.search(line) else []
    for pattern in _AT_DOMAIN, _DOMAIN_PATH:
        for match in pattern.finditer(line):
            spans.append((_start_of_run(line, match.start(), _IN_NAME), match.end()))
    found: list[tuple[int, int]] = []
    for start, end in sorted(spans):
        if found and start < found[-1][1]:
            start, before = found.pop()
            end = max(end, before)
        found.append((start, end))
    return found


def without_addresses(text: NormalisedText) -> NormalisedText:
    """The text with spaces in place of its `addresses`."""
    for start, end in (found := addresses(text)):
        text.codes[start:end], text.kinds[start:end] = 32, SPACE
    return text._replace(text=text_of(text.codes)) if found else text


def masked(text: NormalisedText) -> NormalisedText:
    """The text with x for each letter of its `addresses` and 0 for each digit, so that a model can
    learn what such words look like and hold none of them."""
    for start, end in (found := addresses(text)):
        codes, kinds = text.codes[start:end], text.kinds[start:end]
        codes[kinds & LETTER > 0], codes[kinds == DIGIT] = ord("x"), ord("0")
    return text._replace(text=text_of(text.codes)) if found else text


def passages(text: str, size: int, at: int = ANYWHERE) -> Iterator[str]:
    """A long text in parts of about `size` characters, which add up to it. A part ends with a line
    if one ends near, or else where `at` allows. ANYWHERE prefers a sentence, then a clause."""
    start = 0
    for near in range(size, len(text) - size, size):
        if end := _first_break(text[near : near + size], at):
            yield text[start : (start := near + end)]
    yield text[start:]


def _first_break(window: str, at: int) -> int:
    """An offset to end a passage at, or 0."""
    if (end := window.find("\n") + 1) or at == AT_LINES:
        return end
    if at == AT_SPACES:
        return window.find(" ") + 1
    seen = normalise(window)
    for end in sentence_ends(seen.text):
        # A URL may have ? and ! in it, but neither a space nor Chinese.
        if _LOOKED_BACK < end < len(seen.codes) - 1 and seen.kinds[end] & (SPACE | CHINESE):
            return int(seen.original(np.array(end)))
    if at == AT_SENTENCES:
        return 0
    return pause.end() if (pause := _PAUSE.search(window)) else len(window)


def finest_cuts(text: NormalisedText, level: int = ATOMS) -> Int8s:
    """A cut before every character, except inside what `level` keeps whole."""
    cuts = np.empty(len(text.codes) + 1, np.int8)
    cuts.fill(WORD)
    keep_whole(text, cuts, level)
    return cuts


def keep_whole(text: NormalisedText, cuts: Ints, level: int) -> None:
    """Take out the cuts that fall inside what `level` keeps whole."""
    if text.present & (MARK | JOINER | EMOJI | LETTER | DIGIT * (level == ATOMS)):
        _glue(text.codes, text.kinds, level, cuts)
    if level == ATOMS and text.present & (LETTER | DIGIT):
        for start, end in web_addresses(text.text):
            cuts[start] = WORD
            cuts[start + 1 : end] = 0


def web_addresses(line: str) -> list[tuple[int, int]]:
    """The start and end of each domain, URL and e-mail address. They may overlap."""
    urls = URL.finditer(line) if _may_have_url(line) else ()
    mails = _EMAIL.finditer(line) if "@" in line else ()
    return [match.span() for match in chain(_domains(line), urls, mails)]


def _domains(line: str) -> Iterator[re.Match[str]]:
    """The matches of `_DOMAIN`, found from their fixed part, which is several times quicker."""
    at = 0
    while ending := _DOMAIN_END.search(line, at):
        if match := _DOMAIN.match(line, _start_of_run(line, ending.start(), _IN_DOMAIN, at)):
            yield match
        at = match.end() if match else ending.end()


def _start_of_run(line: str, end: int, characters: frozenset[str], earliest: int = 0) -> int:
    """Where the run of these characters that ends at `end` begins."""
    while end > earliest and line[end - 1] in characters:
        end -= 1
    return end


def words_between(text: NormalisedText, cuts: Ints) -> tuple[Strings, Bools]:
    """The words that the cuts and the white space leave, and which of them open a sentence.

    The flags have one more at the end, for a word that would come next.
    """
    room = len(text.codes) + 1
    starts, ends = np.empty(room, np.int64), np.empty(room, np.int64)
    opens = np.empty(room, np.bool_)
    count = _split(text.codes, text.kinds, cuts, starts, ends, opens)
    return Strings(starts[:count], ends[:count], text.codes), opens[: count + 1]


@kernel(cost=0.6)
def _split(codes: Ints, kinds: Ints, cuts: Ints, starts: Ints, ends: Ints, opens: Bools) -> int:
    """Word lengths defeat branch prediction, so this writes always and counts conditionally."""
    begun = ended = 0
    inside, opening = False, True
    for i in range(len(codes)):
        space, cut = kinds[i] == SPACE, cuts[i] > 0
        opening |= (cuts[i] == SENTENCE) | (codes[i] == 10)
        begins = (not space) & (cut | (not inside))
        starts[begun], opens[begun], ends[ended] = i, opening, i
        begun += begins
        ended += inside & (space | cut)
        inside, opening = not space, opening & (not begins)
    ends[ended], opens[begun] = len(codes), opening | (cuts[len(codes)] == SENTENCE)
    return begun


@kernel(cost=0.8)
def _glue(codes: Ints, kinds: Ints, level: int, cuts: Ints) -> None:
    half_flag = False
    for i in range(1, len(codes)):
        left, right = kinds[i - 1], kinds[i]
        if not (left | right) & (MARK | JOINER | EMOJI | LETTER | DIGIT):
            continue
        half_flag = 0 <= codes[i - 1] - _FLAG_LETTERS < 26 and not half_flag
        if right & (MARK | JOINER) or (left == JOINER and right & (EMOJI | LETTER)):
            whole = True
        elif right == EMOJI:
            whole = half_flag and 0 <= codes[i] - _FLAG_LETTERS < 26
        elif left & (LETTER | DIGIT | MARK) and right & (LETTER | DIGIT):
            foreign = (codes[i - 1] | codes[i]) > 127
            emoji = left == MARK and codes[i - 1] >= 0x20E3
            whole = level >= (ALPHABETS if foreign else ATOMS) and not emoji
        elif left == DIGIT and (codes[i] == _PERCENT or codes[i] == _PER_MILLE):
            whole = level == ATOMS
        else:
            whole = level == ATOMS and _links(codes, kinds, i if left & (LETTER | DIGIT) else i - 1)
        if whole and left != SPACE:
            cuts[i] = 0


def _links(codes: Ints, kinds: Ints, i: int) -> bool:
    """Whether the sign at i is inside a number or a word."""
    if i == 0 or i + 1 == len(codes):
        return False
    sign = codes[i]
    if sign in (_APOSTROPHE, _CURLY):
        return bool(kinds[i - 1] & LETTER and kinds[i + 1] & LETTER)
    digits = 0
    while digits < 4 and i + digits + 1 < len(codes) and kinds[i + digits + 1] == DIGIT:
        digits += 1
    if kinds[i - 1] != DIGIT or digits == 0:
        return False
    return sign in (_STOP, _SLASH) or (sign, digits) in ((_COMMA, 3), (_COLON, 2))
