"""The visible sheets of Excel and OpenDocument files."""

import re
from collections.abc import Iterator
from typing import Any

from markovtext import limits
from markovtext.corpus.containers import blamed_on
from markovtext.corpus.sources import Source

Row = tuple[int, list[str]]  # with its line number
_EXCEL_CELL = re.compile(rb' r="([A-Z]+)(\d+)"[^>/]*><(?!/)')  # one that is not empty
_OPEN_ELEMENT = re.compile(rb"<table:(?:covered-)?table(-row|-cell|)\b(?!-)([^>]*)>")


def sheets_of(source: Source) -> list[tuple[Source, Iterator[Row]]]:
    """Each sheet under a name of its own, and its rows."""
    from zipfile import ZipFile, is_zipfile

    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    file, found = source.stream.data, list[tuple[Source, Iterator[Row]]]()
    with blamed_on(source.name):
        for part in (package := ZipFile(file)).namelist() if is_zipfile(file) else ():
            if re.fullmatch(r"content\.xml|xl/worksheets/[^/]*\.xml", part):
                _check_extent(source, package.read(part))
        file.seek(0)
        book = CalamineWorkbook.from_filelike(file)
        sheets = [one for one in book.sheets_metadata if one.typ == SheetTypeEnum.WorkSheet]
        for one in sheets:
            sheet = source.part(f"sheet {one.name}") if sheets[1:] else source
            if one.visible == SheetVisibleEnum.Visible:
                rows = book.get_sheet_by_name(one.name, load_merged_cells=False).iter_rows()
                found.append((sheet, enumerate(map(_texts, rows), 1)))
            else:
                sheet.note("left out, as it is hidden")
    return found


def _texts(row: list[Any]) -> list[str]:
    return [f"{cell:.15g}" if isinstance(cell, float) else str(cell) for cell in row]


def _check_extent(source: Source, xml: bytes) -> None:
    """calamine makes room for the whole rectangle around a sheet's cells, or else aborts."""
    cells = _EXCEL_CELL.findall(xml)
    columns = {sum((c - 64) * 26**i for i, c in enumerate(x[::-1])) for x in {x for x, _ in cells}}
    rows, filled, row, column = {int(y) for _, y in cells}, len(cells), 0, 0
    for kind, attributes in _OPEN_ELEMENT.findall(xml) if b"<table:table " in xml else ():
        times = int((re.findall(rb'-repeated="(\d+)"', attributes) or [1])[0])
        row, column = (row, column + times) if kind == b"-cell" else (row + times if kind else 0, 0)
        if b"value-type" in attributes:
            rows.add(row)
            columns.add(column)
            filled += 1
    height, width = (max(one, default=0) - min(one, default=0) + 1 for one in (rows, columns))
    if height * width > max(limits.SHEET_CELLS, 10 * filled):
        raise source.error(
            f"a sheet has {filled:,} cells, spread up to row {max(rows):,} and column "
            f"{max(columns):,}: delete those that stray, or save it as CSV"
        )
    if re.search(rb'<c r="\w+"(?: s="\d+")?><f>[^<]*</f>(?:<v ?/>|<v></v>)?</c>', xml):
        source.note("formulas that were never worked out are left out: save it in Excel first")
