"""Texts that come with counts: which column has those, and lists with no header."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median

from markovtext.corpus.sources import Source, visible
from markovtext.text.weights import Weighted, checked

_NAME = re.compile(
    r"(?:(?:search|query|total)[_ ]?)?(?:counts?|cnt|freq|frequency)|weight"
    r"|(?:搜索|搜尋|查询|查詢|出现|出現|使用)?(?:次[数數]|[频頻][次数數率])|[词詞][频頻]|[权權]重"
)
_NAME_IN_LOG = re.compile(
    r"(?:search[_ ]?)?volume|searches|times|hits|pv"
    r"|搜[索尋](?:量|人[气氣数數]|指[数數])|[计計][数數]|[热熱]度"
)
_NUMBER = re.compile(r"((?:\d+|\d{1,3}(?:[, ]\d{3})+)(?:\.\d+)?(?:[eE][-+]?\d+)?)([万萬亿億]?)")
_UNITS = {"万": 10**4, "萬": 10**4, "亿": 10**8, "億": 10**8}
_LISTS = (
    re.compile(r"(?P<text>\S.*?)(?<![\s,，])[\s,，]++(?P<count>\d+)\s*"),
    re.compile(r"(?P<text>\S+)\s+(?P<count>\d+)(?:\s+[a-z]{1,4})?\s*"),  # as jieba's dictionary
    re.compile(r" *(?P<count>\d+) (?P<text>.*)"),  # as `uniq -c` writes
)
_TOTALS = ("合计", "总计", "合計", "總計", "total", "sum", "grand total")
_SHORT = 10  # characters: a word or a query, and no sentence
_LABELS = 10  # In a column of more rows than this, numbers up to this are classes or ratings.


def names_counts(cell: str) -> bool:
    """Whether a cell is one of the usual names of a column of counts."""
    name = cell.strip().casefold()
    return bool(_NAME.fullmatch(name) or _NAME_IN_LOG.fullmatch(name))


def number_in(cell: str) -> float | None:
    """The number in a cell, as a spreadsheet may have written it."""
    cell = cell if cell.isascii() else unicodedata.normalize("NFKC", visible(cell))
    if not (match := _NUMBER.fullmatch(cell.strip())):
        return None
    number = float(re.sub("[, ]", "", match[1]))
    return float(f"{number * _UNITS[match[2]]:.15g}") if match[2] else number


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


def with_count(line: str) -> str:
    """A line on its own, with the count that may follow its last tab."""
    text, _, cell = line.rpartition("\t")
    return (
        Weighted(text, checked(count)) if text and (count := number_in(cell)) is not None else line
    )


def count_field(source: Source, values: dict[str, list[str]]) -> str | None:
    """The field that evidently has counts. Beside sentences that takes a name that means nothing
    else. Beside queries or words, the numbers of a file with no header may show it."""
    numbers = {field: _numbers(cells) for field, cells in values.items()}
    numeric = [field for field in values if numbers[field] and field not in source.loading.fields]
    others = [field for field in values if field not in numeric and any(values[field])]
    if not (numeric and others):
        return None
    text = max(others, key=lambda field: len("".join(values[field])))
    is_log, is_bare_pair = _are_short(values[text]), text.isdigit() and len(numeric + others) == 2

    def is_evident(field: str) -> bool:
        if is_bare_pair:
            return is_log and _are_counts(numbers[field], follow=field > text)
        is_plain = bool(_NAME.fullmatch(field.strip().casefold()))
        return is_plain or (is_log and names_counts(field))

    if len(found := list(filter(is_evident, numeric))) == 1:
        return found[0]
    doubtful = found or [
        field for field in numeric if is_log or is_bare_pair or names_counts(field)
    ]
    if doubtful:
        names = " or ".join(map(repr, doubtful[:3]))
        source.note(f"each text counts once; if the field {names} has counts, give --weight-field")
    return None


def has_count_column(head: list[str]) -> bool:
    """Whether these first lines, but for a header, are each a text, a tab and a number."""
    rows = [line.strip().split("\t") for line in head]
    fitting = sum(len(row) > 1 and any(number_in(c) is not None for c in row) for row in rows)
    return fitting >= max(0.6 * len(rows), len(rows) - 1 - len(rows) // 10)


def is_list(source: Source) -> bool:
    """Whether each line is a text and its count, with no tab between. A query may well end in a
    number, as 小米 14 does, so the numbers must fall or range widely, or a column be named."""
    head, asked = source.head(), source.loading.count_name
    if not (pattern := _pattern_of(head)):
        return False
    column = "2" if pattern.groupindex["count"] == 2 else "1"
    if asked:
        return asked == column or (_has_header(head) and asked in head[0])
    rows = [match for match in map(pattern.fullmatch, head) if match]
    texts, numbers = [row["text"] for row in rows], [float(row["count"]) for row in rows]
    if _has_header(head) or not _are_short(texts):
        return _has_header(head)
    is_wide = max(numbers) >= 2 * min(numbers)
    if not _fall(numbers):
        may_be_models = column == "2" and 5 * sum(one[-1:].isascii() for one in texts) > len(texts)
        is_wide = max(numbers) >= max(10 * min(numbers), 100) and not may_be_models
    if is_wide and len(set(texts)) > 0.7 * len(texts) and _are_counts(numbers, follow=True):
        return True
    source.note(
        f"each line's number is read as text; if it is a count, give --weight-field {column}"
    )
    return False


def listed(source: Source) -> Iterator[Weighted]:
    """The texts of a file that `is_list`."""
    pattern = _pattern_of(source.head())
    assert pattern
    source.note("reading a count from each line; --weight-field none keeps it as text")
    header = source.head()[0] if _has_header(source.head()) else None
    for number, line in enumerate(map(visible, source.lines()), 1):
        if match := pattern.fullmatch(line):
            yield weighted(source, match["text"], match["count"])
        elif line.strip() and line != header:
            raise source.error("it has no count, unlike those before; see --weight-field", number)


def _pattern_of(head: list[str]) -> re.Pattern[str] | None:
    lines = head[_has_header(head) :]
    return next((one for one in _LISTS if lines and all(map(one.fullmatch, lines))), None)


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


def _fall(numbers: list[float]) -> bool:
    return numbers[0] > numbers[-1] and all(a >= b for a, b in pairwise(numbers))


def _are_counts(numbers: list[float], follow: bool) -> bool:
    """Whether numbers that `follow` their texts, or come before them, are counts; and not scores,
    labels, ids, or years and codes, which lie close together."""
    low, high, is_long = min(numbers), max(numbers), len(numbers) >= _LABELS
    are_years = low > 1900 and high < 1.1 * low
    if high <= 1 or are_years or not all(number.is_integer() for number in numbers):
        return False
    if _fall(numbers):
        return True
    rise = len(numbers) > 2 and all(a < b for a, b in pairwise(numbers))
    return follow and not rise and not (is_long and (high <= _LABELS or high < 2 * low))


def is_total(text: str, weight: float, so_far: float) -> bool:
    """Whether a row is the sum that a spreadsheet has under its rows."""
    return weight == so_far > 0 and text.strip(" :：").casefold() in _TOTALS
