"""Tables: their rows, from a library for each format, and the header among those."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.util import find_spec, module_from_spec
from itertools import chain, islice
from statistics import multimode
from typing import Any

from markovtext import limits
from markovtext.corpus.counted import names_counts
from markovtext.corpus.fields import Record, is_figure, is_prose, looks_like_name, wordiness
from markovtext.corpus.sources import HEAD, Loading, Source, visible
from markovtext.corpus.workbooks import Row, sheets_of


def tables_of(source: Source, form: str) -> list[tuple[Source, Iterator[Row]]]:
    """The rows of each sheet of a "spreadsheet", or of the one table in a file of text."""
    return sheets_of(source) if form == "spreadsheet" else [(source, _delimited(source))]


def _delimited(source: Source) -> Iterator[Row]:
    from clevercsv import Detector

    head = source.head()
    if head and (declared := re.fullmatch(r'"?sep=(.)"?', head[0])):
        return islice(_rows(source.lines(), declared[1]), 1, None)
    # What is inside quotes only confuses the detector, and the head may end there.
    sample = re.sub(r'(?<![^\t,;\n])"(?:[^"]|"")*+(?:"|\Z)', '"x"', "\n".join(head))
    sample = sample[:20_000].replace("\0", " ")
    delimiters = ["\t"] if source.suffix == "tsv" and "\t" in sample else ["\t", ",", ";"]
    dialect = Detector().detect(sample, [one for one in delimiters if one in sample] or [","])
    return _rows(source.lines(), (dialect and dialect.delimiter) or "\0")


def records_of(source: Source, all_rows: Iterable[Row]) -> Iterator[Record]:
    """The rows under the header. Columns with no header are named 1, 2, 3…"""
    rows = (row for row in all_rows if visible("".join(row[1])).strip())
    sample, fields = list(islice(rows, HEAD)), source.loading.fields
    if not sample:
        return
    width = max(multimode(len(cells) for _, cells in sample))
    names = [str(column) for column in range(1, width + 1)]
    for at, (_, cells) in enumerate(sample[:10]):
        cells = [visible(cell).strip() for cell in cells]
        lone = width > 1 and sum(map(bool, cells)) == 1
        if len(cells) >= width and _is_header(cells, sample[at + 1 :], source.loading, lone):
            names = [cell or str(column) for column, cell in enumerate(cells, 1)]
            if at:
                source.note(f"left out {at} row(s) above the header")
            sample = sample[at + 1 :]
            break
        if not (lone or width == 1 or len(cells) < width):
            break
    asked = [*fields, source.loading.count_name]
    numbered = [str(n) if str(n) in asked else title for n, title in enumerate(names, 1)]
    for line, cells in chain(sample, rows):
        if any(map(str.strip, cells[len(names) :])):
            advice = "quote the text, or read whole lines with --input-format text"
            raise source.error(f"{len(cells)} cells under {len(names)} columns; {advice}", line)
        if cells != names:  # files that were joined repeat their header
            record: dict[str, list[str]] = {}
            for title, cell in zip(numbered, cells, strict=False):
                record.setdefault(title, []).append(cell)
            yield record


def _is_header(cells: list[str], below: list[Row], loading: Loading, lone: bool) -> bool:
    """`lone` says that only one cell is filled, as in a title."""
    pairs = [(c, [row[i] for _, row in below if row[i:]]) for i, c in enumerate(cells) if c]
    texts = [(cell, wordiness(column)) for cell, column in pairs if is_prose(column)]
    asked = {name for name in (*loading.fields, loading.count_name) if name and not name.isdigit()}
    # 次数 may be a word of a list too, and then its own count stands beside it.
    titles_counts = (
        loading.weighs and any(map(names_counts, cells)) and not any(map(str.isdigit, cells))
    )
    if titles_counts or any(looks_like_name(cell) or cell in asked for cell in cells):
        # 新闻 may be the label of a first record, whose text is then as long as the others.
        return all(looks_like_name(c) or 2 * wordiness([c]) <= max(usual, 8) for c, usual in texts)
    is_data = any(is_figure(cell) or len(cell) > 30 or cell in column for cell, column in pairs)
    if lone or is_data or (len(cells) == 1 and not cells[0].isascii()):
        return False
    above_figures = any(any(column) and all(map(is_figure, column)) for _, column in pairs)
    return above_figures or any(3 * wordiness([cell]) < usual for cell, usual in texts)


def _rows(lines: Iterable[str], delimiter: str) -> Iterator[Row]:
    """A quotation mark that opens no well-formed cell is text, as it often is in a headline."""
    csv = _own_csv()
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
                dialect = {"delimiter": delimiter, "strict": True, "skipinitialspace": True}
                cells = next(csv.reader(following(line), **dialect))
            except csv.Error:
                again.extendleft(reversed(taken))
        yield number, cells


@cache
def _own_csv() -> Any:
    """An instance of the csv module's core, whose limit on a cell holds for all who share it."""
    spec = find_spec("_csv")
    assert spec
    assert spec.loader
    spec.loader.exec_module(module := module_from_spec(spec))
    module.field_size_limit(limits.LINE_CHARACTERS)
    return module
