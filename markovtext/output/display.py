"""How results look in a notebook. Users' text stays text."""

import math
from collections.abc import Sequence
from typing import Any

_MOST_ROWS = 60
_MOST_COLUMNS = 30


def html_table(columns: Sequence[Any], rows: Sequence[Sequence[Any]], caption: str = "") -> str:
    """A table, cut short if it is large."""
    from html import escape

    def line(cells: Sequence[Any], tag: str) -> str:
        shown = [*cells[:_MOST_COLUMNS], *["…"] * (len(cells) > _MOST_COLUMNS)]
        return "<tr>" + "".join(f"<{tag}>{escape(_text(cell))}</{tag}>" for cell in shown) + "</tr>"

    body = [line(row, "td") for row in rows[:_MOST_ROWS]]
    body += [line([f"… {len(rows):,} rows in all"], "td")] * (len(rows) > _MOST_ROWS)
    title = f"<caption>{escape(caption)}</caption>" if caption else ""
    head = line(columns, "th") if columns else ""
    # The class keeps a notebook from reading $…$ as mathematics.
    return f'<table class="tex2jax_ignore mathjax_ignore">{title}{head}{"".join(body)}</table>'


def _text(cell: Any) -> str:
    if isinstance(cell, list | tuple):
        return ("/" if isinstance(cell, tuple) else " ").join(
            map(_text, cell[:2] if isinstance(cell, tuple) else cell)
        )
    return f"{cell:.6g}" if isinstance(cell, float) else "-" if cell is None else str(cell)


class Rows[T](list[T]):
    """A list of named tuples. A notebook shows it as a table, and pandas takes it as one."""

    __slots__ = ()

    def _repr_html_(self) -> str:
        rows: list[Any] = self
        return html_table(rows[0]._fields if rows else (), rows)


def probability(logarithm: float, digits: int = 6) -> str:
    """A probability given by its logarithm, even one too small for a float."""
    if logarithm > -700 or logarithm == -math.inf:
        return f"{math.exp(logarithm):.{digits}g}"
    exponent, fraction = divmod(logarithm / math.log(10), 1)
    return f"{10**fraction:.{digits}g}e{exponent:.0f}"
