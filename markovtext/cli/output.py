"""Results on standard output; notes and progress on standard error."""

import json
import math
import sys
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

from markovtext.errors import Progress, ignore

_encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False).encode


def note(message: str) -> None:
    """Tell the user something that is no result."""
    print("note:", message, file=sys.stderr)


def write_lines(lines: Iterable[str]) -> None:
    """Write lines, and pass them on at once to whoever is waiting."""
    block: list[str] = []
    for line in lines:
        block.append(line + "\n")
        if len(block) == 256:
            sys.stdout.write("".join(block))
            block.clear()
    sys.stdout.write("".join(block))
    sys.stdout.flush()


def as_json(value: Any) -> str:
    """One line of JSON."""
    line = _encode(value)
    for separator in "\x85\u2028\u2029":  # which some readers take for line ends
        line = line.replace(separator, f"\\u{ord(separator):04x}")
    return line


def as_data(value: Any) -> Any:
    """Named tuples as objects, and the impossible as null."""
    if hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, dict):
        return {key: as_data(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return list(map(as_data, value))
    return None if isinstance(value, float) and not math.isfinite(value) else value


def table(rows: Sequence[Sequence[object]], aligned: bool | None = None) -> list[str]:
    """Aligned columns, or by default tabs where the output is no terminal."""
    cells = [list(map(str, row)) for row in rows]
    if not (sys.stdout.isatty() if aligned is None else aligned):
        return ["\t".join(row) for row in cells]
    widths = [
        max(_width(row[i]) for row in cells if i < len(row))
        for i in range(max(map(len, cells), default=0))
    ]
    padded = (
        [cell + " " * (w - _width(cell)) for cell, w in zip(row, widths, strict=False)]
        for row in cells
    )
    return ["  ".join(row).rstrip() for row in padded]


def _width(text: str) -> int:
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
