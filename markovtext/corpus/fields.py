"""Which field of a news dump holds the text."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import chain, islice
from typing import Any

from markovtext.corpus import counted
from markovtext.corpus.containers import PACKED
from markovtext.corpus.markup import without_html
from markovtext.corpus.sources import HEAD, Source
from markovtext.errors import InputError

Record = dict[str, list[str]]  # a field may repeat, as the items of a JSON list do
Parts = list[tuple[Source, Iterator[Record]]]  # the sheets of a workbook, or else one dump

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


def flattened(value: Any, path: str = "", record: dict[str, Any] | None = None) -> dict[str, Any]:
    """A value of JSON as a record. Fields within fields get dotted names. Bytes stay bytes."""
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
        record.setdefault(path, []).append(value if isinstance(value, bytes) else str(value))
    return record


def texts_of(source: Source, parts: Parts, usual: str = "") -> Iterator[str]:
    """One text for each record: that of the fields asked for, or of the one evident text field."""
    sampled = []
    for part, records in parts:
        sample, values = list(islice(records, HEAD)), dict[str, list[str]]()
        for field, texts in chain.from_iterable(record.items() for record in sample):
            values.setdefault(field, []).extend(texts[:HEAD])
        sampled += [(part, values, chain(sample, records))] if sample else []
    samples = [values for _, values, _ in sampled]
    counts = _count_field(source, samples) if sampled and source.loading.weighs else None
    samples = [{f: cells for f, cells in one.items() if f != counts} for one in samples]
    wanted = _chosen(source, samples, usual) if sampled else []
    for part, values, records in sampled:
        lacking, uncounted, total, names = 0, 0, 0.0, " or ".join(map(repr, wanted))
        if values.keys().isdisjoint(wanted):
            part.note(f"left out, as it has no field {names}")
            continue
        for record in records:
            texts = [text for field in wanted for text in record.get(field, ())]
            lacking += not texts
            text = without_html("\n".join(texts))
            if counts is None:
                yield text
            else:
                count = " and ".join(record.get(counts, ())).strip()
                uncounted += bool(text and not count)
                one = counted.weighted(part, text, count or "1")
                if counted.is_total(text, one.weight, total):
                    part.note(f"left out the row {text!r}, which sums those above it")
                else:
                    total += one.weight
                    yield one
        if uncounted:
            part.note(f"{uncounted:,} record(s) have no {counts!r}, and count once")
        if lacking:
            part.note(f"{lacking:,} record(s) have no {names}")


def _count_field(source: Source, samples: list[Record]) -> str | None:
    if asked := source.loading.weight_field:
        return _named(source, dict.fromkeys(chain.from_iterable(samples)), [asked])[0]
    largest = max(samples, key=lambda sample: sum(map(len, sample.values())))
    if found := counted.count_field(source, largest):
        source.note(f"reading counts from the field {found!r}; --weight-field none ignores them")
    return found


def _named(source: Source, known: Collection[str], asked: list[str]) -> list[str]:
    """The fields of these names, in any letter case."""
    by_key = {field.casefold(): field for field in known} | {field: field for field in known}
    wanted = [by_key.get(f) or by_key.get(f.strip().casefold(), f) for f in asked]
    if missing := [field for field in wanted if field not in known]:
        raise InputError(f"{source.name} has no field {missing[0]!r}; {_listing(known)}")
    return wanted


def _listing(known: Collection[str]) -> str:
    return "its fields are: " + (", ".join(islice(filter(None, known), 30)) or "none of text")


def _chosen(source: Source, samples: list[Record], usual: str) -> list[str]:
    """Among several sheets, a little text with no header is taken for a cover sheet."""
    known = dict.fromkeys(chain.from_iterable(samples))
    wanted = _named(source, known, source.loading.fields)
    if wanted or (usual and usual in known):
        return wanted or [usual]
    found = list(dict.fromkeys(chain.from_iterable(map(_evident, samples))))
    size = {f: sum(len("".join(sample.get(f, ()))) for sample in samples) for f in found}
    found = [f for f in found if not (samples[1:] and f.isdigit() and size[f] < max(size.values()))]
    if len(found) != 1:
        whole = ", or read whole lines with --input-format text" * (source.suffix not in PACKED)
        raise source.error(f"name the text with --field{whole}; {_listing(known)}")
    if found[0]:
        source.note(f"reading the field {found[0]!r}")
    return found


def _evident(values: Record) -> list[str]:
    """The fields that may be the text."""
    sizes = {field: wordiness(texts) for field, texts in values.items()}
    prose = [field for field in values if is_prose(values[field])]
    # A label, such as the name of a source, may be long, but it is repeated.
    varied = [field for field in prose if 2 * len(set(values[field])) > len(values[field])]
    named = [field for field in values if looks_like_name(field) and sizes[field]]
    longest = [field for field in values if 2 * sizes[field] > max(sizes.values())]
    return varied or prose or named or longest or list(values) * (len(values) == 1)
