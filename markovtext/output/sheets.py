"""Rows for spreadsheets, in which users' text stays text."""

import re
from collections.abc import Iterable

_FORMULA = tuple("=+-@＝＋－＠\t\r")
_NOT_TEXT = re.compile(r"[0-9][0-9.,:/%eE\-]*|TRUE|FALSE", re.IGNORECASE)  # 007, 1/2, 3-1, 1e5


def cell(text: str, numbers_too: bool = False) -> str:
    """Text that a spreadsheet will not run as a formula, nor take as opening a quotation; with
    `numbers_too`, nor turn into a number or a date."""
    if _needs_mark(text, numbers_too):
        text = "'" + text
    # Opened with other separators than it was written with, an unquoted word would begin a cell.
    if '"' in text or (len(text) > 1 and re.search("[,;\t\r\n]", text)):
        return '"' + text.replace('"', '""') + '"'
    return text


def unmarked(text: str) -> str:
    """The text of a cell of `csv_line`, without the ' that kept it text."""
    return text.removeprefix("'") if _needs_mark(text, True) else text


def _needs_mark(text: str, numbers_too: bool) -> bool:
    """A text that looks marked already is marked again, so that it comes back as it was."""
    bare = text.lstrip("'")
    return bare.startswith(_FORMULA) or bool(numbers_too and _NOT_TEXT.fullmatch(bare))


def csv_line(cells: Iterable[object]) -> str:
    """One row of CSV, without its line end."""
    return ",".join(map(_in_csv, cells))


def _in_csv(value: object) -> str:
    if isinstance(value, str):
        return f'"{value}"' if value in (",", ";") else cell(value, numbers_too=True)
    return f"{value:.6g}" if isinstance(value, float) else str(value)
