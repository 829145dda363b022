"""Prose that was wrapped to a width, whose line ends are not sentence ends."""

from collections.abc import Iterable, Iterator

from markovtext.text.spacing import gap

_ENDINGS = tuple('。！？!?.”」』"…：:；;')
_FULL = 0.85  # a line this share of the width was broken by the margin


def wrapped_width(head: list[str], expected: bool) -> int:
    """The width that these first lines were wrapped to, in columns; or 0 if they were not."""
    widths = sorted(map(_width, head))
    width = widths[len(widths) * 9 // 10] if widths else 0
    full = [line for line in head if _FULL * width <= _width(line) <= width / _FULL]
    broken = [line for line in full if not line.rstrip().endswith(_ENDINGS)]
    has_stops = sum("。" in line or ". " in line for line in broken) > len(broken) / 4
    evident = len(broken) >= max(3, 0.4 * len(head)) and has_stops and 30 <= width <= 200
    return width if evident or expected else 0


def joined(lines: Iterable[str], width: int) -> Iterator[str]:
    """Paragraphs. One ends with a short line, or before a blank or an indented one."""
    parts: list[str] = []
    for line in lines:
        if parts and (not line or line[0].isspace() or _width(parts[-1]) < _FULL * width):
            yield "".join(parts)
            parts = []
        parts.append((gap(parts[-1], line) if parts else "") + line.rstrip())
    if parts:
        yield "".join(parts)


def _width(line: str) -> int:
    return 2 * len(line) - len(line.encode("ascii", "ignore"))
