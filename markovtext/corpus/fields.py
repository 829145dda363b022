"""Which field of a news dump holds the text."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import Any

from markovtext.corpus.markup import without_html
from markovtext.corpus.sources import HEAD, Source
from markovtext.errors import InputError

Record = Mapping[str, list[str]]  # a field may repeat, as the items of a JSON list do

_TEXT_NAME = re.compile(
    r"(?:[a-z]+_)?(?:text|content|body|article|sentence|review|comment|title|headline|news)"
    r"|(?:新闻|新聞|文章|评论|評論)?(?:正文|内容|內容|文本|标题|標題)|句子|评论|新闻"
)
_NOT_WORDS = re.compile(r"(?:\w+://|www\.)\S*|[\d\s年月日时分秒TZ:/.,+\-]*")
_WORD = re.compile(r"[A-Za-z]+(?= )|(?<= )[A-Za-z]+|[^\x00-\x7f\W]")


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


def flattened(value: Any, path: str = "", record: dict[str, list[str]] | None = None) -> Record:
    """A value of JSON as a record. Fields within fields get dotted names."""
    record = {} if record is None else record
    if isinstance(value, dict):
        for key, inner in value.items():
            if isinstance(inner, str) and not path and key not in record:
                record[key] = [inner]
            else:
                flattened(inner, f"{path}.{key}" if path else key, record)
    elif isinstance(value, list):
        for inner in value:
            flattened(inner, path, record)
    elif value is not None and value == value:  # NaN is how pandas writes an empty cell
        record.setdefault(path, []).append(str(value))
    return record


def texts_of(source: Source, records: Iterable[Record], usual: str = "") -> Iterator[str]:
    """One text for each record: that of the fields asked for, or of the one evident text field."""
    records = iter(records)
    sample = list(islice(records, HEAD))
    values: dict[str, list[str]] = {}
    for field, texts in chain.from_iterable(record.items() for record in sample):
        values.setdefault(field, []).extend(texts[:HEAD])
    if not sample:
        return
    listing = ", ".join(islice(filter(None, values), 30)) or "none that hold text"
    by_key = {field.casefold(): field for field in values}
    wanted = [
        f if f in values else by_key.get(f.strip().casefold(), f) for f in source.reading.fields
    ]
    if missing := [field for field in wanted if field not in values]:
        raise InputError(f"{source.name} has no field {missing[0]!r}; its fields are: {listing}")
    if not wanted:
        wanted = [usual] if usual in values else _evident(values)
        if len(wanted) != 1:
            raise source.error(
                "name the text with --field, or read whole lines with --input-format "
                f"text; its fields are: {listing}"
            )
        if wanted[0]:
            source.note(f"reading the field {wanted[0]!r}")
    lacking = 0
    for record in chain(sample, records):
        texts = [text for field in wanted for text in record.get(field, ())]
        lacking += not texts
        yield without_html("\n".join(texts))
    if lacking:
        source.note(f"{lacking:,} record(s) have no {' or '.join(map(repr, wanted))}")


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
