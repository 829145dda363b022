"""Whole people, places and organisations, from tagged words.

The built-in corpus tags 王 小明 and 中国 科学院 as two words each, so it cannot teach where a name
ends. jieba's dictionary can: a *head* is a word that ends many of its organisations or places.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache, partial
from operator import eq
from typing import Any, NamedTuple

from markovtext.tagger.tokens import Tokens
from markovtext.tagger.unknown.names import SOUND
from markovtext.text import engines
from markovtext.text.characters import normalise, simplified

UsualTag = Callable[[str], str | None]
"""A word's commonest tag in the tagger's corpus."""

TYPES = {"nr": "PER", "ns": "LOC", "nt": "ORG"}
_PROPER = {"nr", "ns", "nt", "nz", "j", "nx"}
_INSIDE = {"n", "vn", "b", "a", "Ng", "f", "s", "m", "l", "an", *_PROPER}  # may stand within a name
_LONGEST = 7  # words
# A head ends at least so many entries of its type, and they are at least this share of all it ends.
_HEAD_ENTRIES, _HEAD_SHARE = {"ORG": 3, "LOC": 12}, {"ORG": 0.12, "LOC": 0.15}


def names(tokens: Tokens[Any], usual_tag: UsualTag) -> Iterator[tuple[int, int, str]]:
    """The first token of each name, the token after its last, and its type."""
    if not tokens:
        return
    words = simplified(normalise("\n".join(tokens.words)), variants=True).text.split("\n")
    tags = list(map(partial(_proper_tag, usual_tag), words, tokens.tags, strict=True))
    joined = [False, *map(eq, tokens.ends, tokens.starts[1:], strict=False)]
    text, first = _Words([*words, "", ""], [*tags, "", ""], [*joined, False, False]), 0
    while first < len(words):
        stop, kind = _name_from(text, first)
        if kind:
            yield first, stop, kind
        first = stop


class _Words(NamedTuple):
    words: list[str]
    tags: list[str]
    joined: list[bool]  # to the word before


def _proper_tag(usual_tag: UsualTag, word: str, tag: str) -> str:
    """The tagger's tag, unless the dictionary or the word's characters know better."""
    listed = _dictionary().parts.get(word, "")
    begins_with_a_name = tag == "n" and word[:2] in _dictionary().parts
    if listed == "nt" and len(word) > 2 and (tag in ("nz", "j", "l", "ns") or begins_with_a_name):
        return "nt"
    is_chinese_name = (
        len(word) == 3 and word[0] in _dictionary().surnames and not _head_type(word[-1])
    )
    is_listed_noun = tag in ("n", "nz", "l") and len(word) > 2 and listed
    if is_listed_noun and (_is_transcribed(word) or (tag != "n" and is_chinese_name)):
        return listed[:2]
    is_person = is_chinese_name or listed in ("nr", "nrfg")
    if tag == "ns" and listed != "ns" and is_person and not _head_type(word[-1]):
        return tag if usual_tag(word) else "nr"  # The dictionary has 莫斯科 as a person.
    if tag == "nr" and listed == "ns" and word not in _dictionary().surnames:
        return "ns" if _dictionary().frequency[word] > 30 else tag
    return "nr" if tag == "nz" and _is_transcribed(word) else tag


def _is_transcribed(word: str) -> bool:
    return len(word) > 1 and sum(c in _dictionary().sounds for c in word) >= 0.75 * len(word)


def _name_from(text: _Words, first: int) -> tuple[int, str]:
    """Where the name that begins here ends, and its type; "" if none does."""
    words, tags, joined = text
    tag, stop = tags[first], _person_end(text, first)
    if stop > first + 1:
        tag = "nr"
    elif tag not in _PROPER and not (
        tag == "n" and len(words[first]) > 3 and _head_type(words[first], inside=True) == "ORG"
    ):
        return stop, ""
    while tag == tags[stop] == "ns" and joined[stop] and _contains(words[stop - 1], words[stop]):
        stop += 1
    best = stop, TYPES.get(tag, "") if len(words[first]) > 1 or stop > first + 1 else ""
    whole = "".join(words[first:stop])
    is_foreign = stop == first + 1 and len(whole) > 2 and _is_transcribed(whole[:-1])
    if tag != "nt" and (tag != "nr" or len(whole) > 3 or is_foreign):
        best = stop, _head_type(whole, inside=True) or best[1]
    for last in range(stop, min(first + _LONGEST, len(words))):
        is_past_head = best[1] == "ORG" != _head_type(words[last]) and last == best[0] > stop
        if not joined[last] or tags[last] not in _INSIDE or tags[last] == "nr" or is_past_head:
            break
        kind = "ORG" if tags[last] == "nt" else _head_type(words[last])
        is_near = last <= stop + (tag == "ns") and tags[last] != "ns"
        is_near &= tag != "nr" or len(words[last]) == 1
        if (kind == "ORG" and (tag != "nr" or last <= stop + 1)) or (kind == "LOC" and is_near):
            best = last + 1, kind
    return best


def _contains(place: str, following: str) -> bool:
    """Whether two places in a row are one address, as 浙江省 永嘉县 and 美国 纽约 are."""
    kinds = [_head_type(one[-1]) for one in (place, following)]
    wider, narrower = (_dictionary().frequency.get(one, 0) for one in (place, following))
    return place[-1] != following[-1] and (any(kinds) or wider > 5 * narrower)


def _person_end(text: _Words, first: int) -> int:
    """A surname takes one given name. The parts of a foreign name have dots between."""
    words, tags, joined = text
    stop = first + 1
    is_surname = len(words[first]) == 1 or words[first] in _dictionary().surnames
    if tags[first] == tags[stop] == "nr" and is_surname and joined[stop] and len(words[stop]) <= 2:
        return stop + 1
    while tags[first] == tags[stop] == "nr" and joined[stop] and _is_one_name(text, stop):
        stop += 1
    while (
        words[stop] == "·"
        and joined[stop]
        and joined[stop + 1]
        and (tags[first] == "nr" or _is_transcribed(words[first]))
    ):
        stop += 2
        while tags[stop] == "nr" and joined[stop] and _is_one_name(text, stop):
            stop += 1
    return stop


def _is_one_name(text: _Words, at: int) -> bool:
    """Whether a name goes on with this word, as 佐藤 with 胜昭, and no second name begins."""
    before, word = text.words[at - 1].rpartition("·")[2], text.words[at]
    begins = len(word) == 1 and word in _dictionary().surnames and text.tags[at + 1] == "nr"
    is_open = len(before) <= 2 or (_is_transcribed(before) and len(word) <= 2)
    return is_open and before[0] != word[0] and not (begins and not _is_transcribed(before))


def _head_type(word: str, inside: bool = False) -> str:
    """What a name that ends with this word is. With `inside`, the word is the whole name."""
    for size in range(min(len(word) - 2 * inside, 4), 0, -1):
        if (kind := _dictionary().heads.get(word[-size:])) is not None:
            return kind if size > 1 or inside or len(word) <= 1 + (kind == "LOC") else ""
    return ""


class _Dictionary(NamedTuple):
    """What jieba's dictionary tells of names."""

    parts: dict[str, str]  # of its proper nouns
    frequency: dict[str, int]  # of its places
    heads: dict[str, str]  # the type of each ending of its longer words; "" if it has none
    surnames: set[str]
    sounds: set[str]  # the characters that transcribe foreign names


@cache
def _dictionary() -> _Dictionary:
    words, frequencies, tags = engines.dictionary()
    parts = {word: tag for word, tag in zip(words, tags, strict=True) if tag[:2] in TYPES}
    frequency = {
        word: int(n) for word, n, tag in zip(words, frequencies, tags, strict=True) if tag == "ns"
    }
    named = [(word, TYPES[tag]) for word, tag in parts.items() if tag in ("ns", "nt")]
    typed = Counter(
        (word[-n:], kind) for word, kind in named for n in range(1, min(len(word) - 1, 5))
    )
    totals: Counter[str] = Counter()
    for n in range(1, 5):
        totals.update([word[-n:] for word in words if len(word) > n + 1])
    heads = {ending: "" for ending, total in totals.items() if total >= 20}
    for (ending, kind), n in reversed(typed.most_common()):
        if n >= _HEAD_ENTRIES[kind] and n >= _HEAD_SHARE[kind] * totals[ending]:
            heads[ending] = kind
    starts = Counter(
        word[:-2] for word, tag in parts.items() if tag in ("nr", "nrfg") and len(word) in (3, 4)
    )
    surnames = {start for start, n in starts.items() if n >= (40 if len(start) == 1 else 5)}
    sounds = Counter("".join(word for word, tag in parts.items() if tag == "nrt"))
    return _Dictionary(
        parts, frequency, heads, surnames, {c for c, n in sounds.items() if n >= SOUND}
    )
