"""CSV and TSV, as spreadsheets and scripts write them."""

import csv
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from markovtext import limits
from markovtext.corpus.fields import Record, is_figure, is_prose, looks_like_name, wordiness
from markovtext.corpus.sources import Reading, Source, visible
from markovtext.errors import InputError

Row = tuple[int, list[str]]  # with its line number
_SAMPLE = 200


def rows_of(source: Source) -> Iterator[Row]:
    """The rows, split by whichever of tab, comma and semicolon gives the most even table."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.LINE_CHARACTERS))
    head = source.head()
    if head and (declared := re.fullmatch(r'"?sep=(.)"?', head[0])):
        return islice(_rows(source.lines(), declared[1]), 1, None)

    def evenness(delimiter: str) -> float:
        # The head may end inside a quoted cell: then close that, and leave its row out.
        whole_rows = list(_rows([*head, '"'], delimiter))[:-1]
        width, share = _usual_width(whole_rows or _rows(head, delimiter))
        return share * (width > 1) * (1.25 if delimiter == "\t" else 1)

    delimiters = "\t" if source.suffix == "tsv" and "\t" in "".join(head) else "\t,;"
    best = max(delimiters, key=evenness)
    return _rows(source.lines(), best if evenness(best) > 0.5 else "\0")


def records_of(source: Source, reading: Reading) -> Iterator[Record]:
    """The rows under the header. Columns with no header are named 1, 2, 3…"""
    rows = (row for row in rows_of(source) if any(visible(cell).strip() for cell in row[1]))
    sample = list(islice(rows, _SAMPLE))
    if not sample:
        return
    width, _ = _usual_width(sample)
    names = [str(column) for column in range(1, width + 1)]
    for at, (_, cells) in enumerate(sample[:10]):
        cells = [visible(cell).strip() for cell in cells]
        lone = width > 1 and sum(map(bool, cells)) == 1
        if len(cells) >= width and _is_header(cells, sample[at + 1 :], reading.fields, lone):
            names = [cell or str(column) for column, cell in enumerate(cells, 1)]
            sample = sample[at + 1 :]  # and any title above it goes too
            break
        if not (lone or width == 1 or len(cells) < width):
            break
    numbered = [
        str(column) if str(column) in reading.fields else name
        for column, name in enumerate(names, 1)
    ]
    for line, cells in chain(sample, rows):
        if any(map(str.strip, cells[len(names) :])):
            raise InputError(
                f"{source.name}, line {line}: {len(cells)} cells in a table of {len(names)} "
                "columns; quote the text, or read whole lines with --input-format text"
            )
        if cells != names:  # files that were joined repeat their header
            record: dict[str, list[str]] = {}
            for name, cell in zip(numbered, cells, strict=False):
                record.setdefault(name, []).append(cell)
            yield record


def _usual_width(rows: Iterable[Row]) -> tuple[int, float]:
    widths = Counter(len(cells) for _, cells in rows)
    width = max(widths, key=lambda width: (widths[width], width), default=0)
    return width, widths[width] / max(widths.total(), 1)


def _is_header(cells: list[str], below: list[Row], fields: list[str], lone: bool) -> bool:
    """`lone` says that only one cell is filled, as in a title."""
    columns = [[row[i] for _, row in below if i < len(row)] for i in range(len(cells))]
    filled = [(cell, column) for cell, column in zip(cells, columns, strict=True) if cell]
    if any(looks_like_name(cell) or (cell in fields and not cell.isdigit()) for cell in cells):
        return not any(_is_like(cell, column) for cell, column in filled)  # 新闻 may be a label
    if lone or not below:
        return False
    if any(is_figure(cell) or len(cell) > 30 or cell in column for cell, column in filled):
        return False
    if len(cells) == 1 and not cells[0].isascii():  # as likely a short first line as a name
        return False
    return any(_is_name_of(cell, column) for cell, column in filled)


def _is_like(cell: str, column: list[str]) -> bool:
    """Whether a cell reads as one more text of its column."""
    as_long = is_prose(column) and 2 * wordiness([cell]) > wordiness(column)
    return is_prose([cell]) and not looks_like_name(cell) and (as_long or len(cell) > 12)


def _is_name_of(cell: str, column: list[str]) -> bool:
    """Whether a cell is a word above figures, or far shorter than the texts below it."""
    if any(column) and not wordiness(column):
        return all(map(is_figure, column))
    return is_prose(column) and 3 * wordiness([cell]) < wordiness(column)


def _rows(lines: Iterable[str], delimiter: str) -> Iterator[Row]:
    """A quotation mark that opens no well-formed cell is text, as it often is in a headline."""
    numbered = enumerate(lines, 1)
    again: deque[tuple[int, str]] = deque()
    taken: list[tuple[int, str]] = []

    def following(first: str) -> Iterator[str]:
        yield first + "\n"
        while item := again.popleft() if again else next(numbered, None):
            taken.append(item)
            yield item[1] + "\n"

    while item := again.popleft() if again else next(numbered, None):
        number, line = item
        cells = line.split(delimiter)
        if '"' in line:
            taken.clear()
            try:
                parser = csv.reader(
                    following(line), delimiter=delimiter, strict=True, skipinitialspace=True
                )
                cells = next(parser)
            except csv.Error:
                again.extendleft(reversed(taken))
        yield number, cells
