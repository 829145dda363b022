"""Results on standard output; notes and progress on standard error."""

import sys
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import chain, islice
from typing import Any

from markovtext.errors import Progress, ignore

_BLOCK = 1 << 15  # characters written at a time
_ALIGNED_ROWS = 2000


def note(message: str) -> None:
    """Tell the user something that is no result."""
    print("note:", message, file=sys.stderr)


def write_parts(parts: Iterable[str], write: Callable[[str], object]) -> None:
    """Write many short texts in a few calls."""
    block: list[str] = []
    size = 0
    try:
        for part in parts:
            block.append(part)
            if (size := size + len(part)) > _BLOCK:
                text, block, size = "".join(block), [], 0
                write(text)
    finally:  # the answers before an error stand
        write("".join(block))


def write_lines(lines: Iterable[str]) -> None:
    """Write lines, and pass them on at once to whoever is waiting."""
    write_parts((line + "\n" for line in lines), sys.stdout.write)
    sys.stdout.flush()


def answer_each(batches: Iterable[list[str]], answer: Callable[[str], Iterable[str]]) -> None:
    """Write the lines that answer each query, a batch at a time."""
    for batch in batches:
        write_lines(row for line in batch for row in answer(line))


def columns(header: Sequence[str], rows: Sequence[Sequence[object]], text: str | None) -> list[str]:
    """The answers to lines that were read have an empty line after each."""
    return [*table(rows, header=header), *[""] * (text is None)]


def write_table(header: Sequence[str], rows: Iterable[Sequence[Any]], form: str | None) -> None:
    """As CSV for Excel; on a terminal in columns; or else as TSV with no header."""
    from markovtext.output.sheets import cell, csv_line

    def shown(row: Sequence[Any], text: Callable[[str], str]) -> list[str]:
        return [
            text(v) if isinstance(v, str) else f"{v:.6g}" if isinstance(v, float) else str(v)
            for v in row
        ]

    rows = iter(rows)
    if form == "csv":
        write_lines(chain(["\ufeff" + csv_line(header)], map(csv_line, rows)))
    elif form or not sys.stdout.isatty():
        write_lines("\t".join(shown(row, cell)) for row in rows)
    else:
        while part := [shown(row, str) for row in islice(rows, _ALIGNED_ROWS)]:
            write_lines(table(part, header=header))
            header = ()


def table(
    rows: Sequence[Sequence[object]], aligned: bool | None = None, header: Sequence[str] = ()
) -> list[str]:
    """Aligned columns under their header; or by default, off a terminal, tabs alone."""
    cells = [list(map(str, row)) for row in rows]
    if not (sys.stdout.isatty() if aligned is None else aligned):
        return ["\t".join(row) for row in cells]
    cells = [list(header), *cells] if header and cells else cells
    widths = [
        max(width(row[i]) for row in cells if i < len(row))
        for i in range(max(map(len, cells), default=0))
    ]
    padded = (
        [cell + " " * (w - width(cell)) for cell, w in zip(row, widths, strict=False)]
        for row in cells
    )
    return ["  ".join(row).rstrip() for row in padded]


def width(text: str) -> int:
    """In columns of a terminal."""
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in text)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar that appears, on a terminal only, once there is progress to show."""
    if not sys.stderr.isatty():
        yield ignore
        return
    with ExitStack() as stack:
        bars: list[Any] = []

        def show(stage: str, share: float | None) -> None:
            if not bars:
                from rich import console, progress

                columns = (
                    progress.TextColumn("{task.description}"),
                    progress.BarColumn(),
                    progress.TimeElapsedColumn(),
                )
                bar = progress.Progress(
                    *columns,
                    console=console.Console(stderr=True),
                    transient=True,
                    redirect_stdout=False,
                )
                bars.extend([stack.enter_context(bar), bar.add_task(stage, total=None)])
            bars[0].update(bars[1], description=stage, completed=share, total=share and 1)

        yield show
