"""Texts that come with counts: which column has those, and lists with no header."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median

from markovtext.corpus.sources import Source, visible
from markovtext.text.weights import Weighted, checked

_NAME = re.compile(
    r"(?:(?:search|query|total)[_ ]?)?(?:counts?|cnt|freq|frequency|weight|times|hits|pv|volume)"
    r"|searches|(?:搜索|搜尋|查询|查詢|出现|出現|使用)?(?:次[数數]|[频頻][次数數率])"
    r"|搜[索尋]量|[词詞][频頻]|[权權]重|[计計][数數]|[热熱]度"
)
_NUMBER = re.compile(r"(?:\d+|\d{1,3}(?:[, ]\d{3})+)(?:\.\d+)?(?:[eE][-+]?\d+)?")
_LISTS = (
    re.compile(r"(?P<text>\S.*?)\s*[\s,，]\s*(?P<count>\d+)\s*"),
    re.compile(r"(?P<text>\S+)\s+(?P<count>\d+)(?:\s+[a-z]{1,4})?\s*"),  # as jieba's dictionary
    re.compile(r" *(?P<count>\d+) (?P<text>.*)"),  # as `uniq -c` writes
)
_SHORT = 10  # characters: a word or a query, and no sentence
_LABELS = 20  # Beside sentences, numbers up to this are classes or ratings.


def names_counts(cell: str) -> bool:
    """Whether a cell is one of the usual names of a column of counts."""
    return bool(_NAME.fullmatch(cell.strip().casefold()))


def number_in(cell: str) -> float | None:
    """The number in a cell, as a spreadsheet may have written it."""
    cell = cell if cell.isascii() else unicodedata.normalize("NFKC", visible(cell))
    return float(re.sub("[, ]", "", cell)) if _NUMBER.fullmatch(cell := cell.strip()) else None


def weighted(source: Source, text: str, count: str) -> Weighted:
    """A text with the count in a cell."""
    try:
        number = int(count) if count.isdecimal() else number_in(count)
        return Weighted(text, checked(count if number is None else number))
    except ValueError:
        raise source.error(
            f"the count of “{text[:20]}” is {count[:20]!r}, and no number from 0 to 10^15: mend "
            "it, or give another --weight-field, or none"
        ) from None


def count_field(source: Source, values: dict[str, list[str]]) -> str | None:
    """The field that evidently has counts, by its name or, with no header, by its numbers."""
    numbers = {field: _numbers(cells) for field, cells in values.items()}
    numeric = [field for field in values if numbers[field] and field not in source.loading.fields]
    others = [cells for field, cells in values.items() if field not in numeric and cells]
    texts = max(others, key=lambda cells: len("".join(cells)), default=[])
    plausible = [field for field in numeric if texts and _are_counts(numbers[field], texts)]
    named = [field for field in numeric if texts and names_counts(field)]
    found = named or [field for field in plausible if field.isdigit() and len(values) == 2]
    if len(found) == 1:
        return found[0]
    if (doubtful := found or plausible) and _are_short(texts):
        source.note(f"each text counts once; if {doubtful[0]!r} has counts, give --weight-field")
    return None


def has_count_column(head: list[str]) -> bool:
    """Whether these first lines, but for a header, are each a text, a tab and a number."""
    rows = [line.strip().split("\t") for line in head]
    fitting = sum(len(row) > 1 and any(number_in(c) is not None for c in row) for row in rows)
    return fitting >= max(0.6 * len(rows), len(rows) - 1 - len(rows) // 10)


def list_pattern(head: list[str], expected: bool) -> re.Pattern[str] | None:
    """How each of these first lines is a text and its count, with no tab between, if all are."""
    head = head[_has_header(head) :]
    for pattern in _LISTS:
        rows = [match for match in map(pattern.fullmatch, head) if match]
        texts, numbers = [row["text"] for row in rows], [float(row["count"]) for row in rows]
        is_list = 1 < len(set(texts)) == len(texts) and _are_short(texts)
        if (
            rows
            and len(rows) == len(head)
            and (expected or (is_list and _are_counts(numbers, texts)))
        ):
            return pattern
    return None


def listed(source: Source) -> Iterator[Weighted]:
    """The texts of a file that has a `list_pattern`."""
    pattern = list_pattern(source.head(), expected=bool(source.loading.weight_field))
    assert pattern
    source.note("reading a count from each line; --weight-field none keeps it as text")
    header = source.head()[0] if _has_header(source.head()) else None
    for number, line in enumerate(map(visible, source.lines()), 1):
        if match := pattern.fullmatch(line):
            yield weighted(source, match["text"], match["count"])
        elif line.strip() and line != header:
            raise source.error("it has no count, unlike the lines before it", number)


def _has_header(head: list[str]) -> bool:
    names = re.split(r"[\s,，]+", "".join(head[:1]).strip())
    return len(names) == 2 and any(map(names_counts, names)) and not any(map(str.isdigit, names))


def _numbers(cells: list[str]) -> list[float]:
    """Those of a column that has hardly anything else."""
    filled = [number_in(cell) for cell in cells if cell.strip()]
    numbers = [number for number in filled if number is not None]
    return numbers if len(numbers) >= 0.6 * len(filled) else []


def _are_short(texts: Sequence[str]) -> bool:
    return bool(texts) and median(len(t) / (3 if t.isascii() else 1) for t in texts) <= _SHORT


def _are_counts(numbers: list[float], texts: Sequence[str]) -> bool:
    """Or else they are scores, labels, row numbers, or years, dates and codes, which lie close."""
    low, high = min(numbers), max(numbers)
    are_labels = high <= 1 or (high <= _LABELS and (low == 0 or not _are_short(texts)))
    are_serial = len(numbers) > 2 and all(0 <= b - a <= 1 for a, b in pairwise(numbers))
    are_close = high < 2 * low and (len(numbers) > 4 or low > 1900)
    are_whole = all(number.is_integer() for number in numbers)
    return are_whole and not (are_labels or are_serial or are_close)
