"""Which field of a news dump holds the text, and that text without its markup."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice

from markovtext.corpus.sources import Reading
from markovtext.errors import InputError

Record = Mapping[str, list[str]]  # a field may repeat, as the items of a JSON list do

_SAMPLE = 200
_TEXT_NAME = re.compile(
    r"(?:[a-z]+_)?(?:text|content|body|article|sentence|review|comment|title|headline|news)"
    r"|(?:新闻|新聞|文章|评论|評論)?(?:正文|内容|內容|文本|标题|標題)|句子|评论|新闻"
)
_NOT_WORDS = re.compile(r"(?:\w+://|www\.)\S*|[\d\s年月日时分秒TZ:/.,+\-]*")
_WORD = re.compile(r"[A-Za-z]+(?= )|(?<= )[A-Za-z]+|[^\x00-\x7f\W]")
_HIDDEN = re.compile(r"<!--(?:(?!<!--).)*?-->|<(script|style)\b(?:(?!<\1).)*?</\1>", re.S | re.I)
_BLOCK = re.compile(
    r"</?(?:p|br|div|li|[uo]l|h[1-6r]|t[rdh]|table|tbody|section|article|blockquote|figure"
    r"|figcaption|center|pre|html|head|body|title)(?:[\s/][^<>]*)?>",
    re.IGNORECASE,
)
_INLINE = re.compile(
    r"</?(?:a|b|i|u|em|strong|span|font|img|su[bp]|code)>|<\w+\s[^<>=]++=[^<>]*>", re.I
)
_ANY_TAG = re.compile(r"<[/!?]?[A-Za-z\[][^<>]*>")
_ENTITY = re.compile(r"&#?\w+;")


def looks_like_name(cell: str) -> bool:
    """Whether a cell is one of the usual names of a text field."""
    return bool(_TEXT_NAME.fullmatch(cell.strip().casefold()))


def is_figure(cell: str) -> bool:
    """Whether a cell is a number, a date, a URL or empty."""
    return bool(_NOT_WORDS.fullmatch(cell.strip()))


def wordiness(values: Sequence[str]) -> float:
    """Chinese characters and spaced Latin words, on average in the values that are not empty."""
    sizes = [0 if is_figure(v) else len(_WORD.findall(v[:300])) for v in values if v.strip()]
    return sum(sizes) / max(len(sizes), 1)


def is_prose(values: Sequence[str]) -> bool:
    """Whether values read as text, and not as labels, names, numbers or links."""
    return wordiness(values) >= (3 if all(map(str.isascii, values)) else 5)


def without_markup(text: str, all_tags: bool = False) -> str:
    """HTML as plain text. Unless `all_tags`, only its usual tags go, so that <s> stays text."""
    if "<" in text:
        text = _INLINE.sub("", _BLOCK.sub("\n", _HIDDEN.sub("", text)))
        text = (_ANY_TAG.sub("\n", text) if all_tags else text).strip()
    if "&" in text:
        from html import unescape

        text = _ENTITY.sub(lambda entity: unescape(entity[0]), text)
    return text


def texts_of(
    records: Iterable[Record], name: str, reading: Reading, usual: str = ""
) -> Iterator[str]:
    """One text for each record: that of the fields asked for, or of the one evident text field."""
    records = iter(records)
    sample = list(islice(records, _SAMPLE))
    values: dict[str, list[str]] = {}
    for field, texts in chain.from_iterable(record.items() for record in sample):
        values.setdefault(field, []).extend(texts[:_SAMPLE])
    if not sample:
        return
    listing = ", ".join(islice(filter(None, values), 30)) or "none that hold text"
    by_key = {field.casefold(): field for field in values}
    wanted = [f if f in values else by_key.get(f.strip().casefold(), f) for f in reading.fields]
    if missing := [field for field in wanted if field not in values]:
        raise InputError(f"{name} has no field {missing[0]!r}; its fields are: {listing}")
    if not wanted:
        wanted = [usual] if usual in values else _evident(values)
        if len(wanted) != 1:
            raise InputError(
                f"{name}: name the text with --field, or read whole lines with --input-format "
                f"text; its fields are: {listing}"
            )
        if wanted[0]:
            reading.notify(f"{name}: reading the field {wanted[0]!r}")
    lacking = 0
    for record in chain(sample, records):
        lacking += not any(field in record for field in wanted)
        yield "\n".join(without_markup(text) for field in wanted for text in record.get(field, ()))
    if lacking:
        reading.notify(f"{name}: {lacking:,} record(s) have no {' or '.join(map(repr, wanted))}")


def _evident(values: dict[str, list[str]]) -> list[str]:
    """The fields that may be the text."""
    sizes = {field: wordiness(texts) for field, texts in values.items()}
    if len(values) == 1:
        return list(values)
    prose = [field for field in values if is_prose(values[field])]
    # A label, such as the name of a source, may be long, but it is repeated.
    varied = [field for field in prose if 2 * len(set(values[field])) > len(values[field])]
    named = [field for field in values if looks_like_name(field) and sizes[field]]
    longest = [field for field in values if 2 * sizes[field] > max(sizes.values())]
    return varied or prose or named or longest
