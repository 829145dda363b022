"""Pictures, as matplotlib figures. Names in them are text, never mathematics."""

import io
import math
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from importlib.util import find_spec
from itertools import chain, product
from typing import Any, BinaryIO

from markovtext import limits
from markovtext.errors import InputError, Notify, ignore
from markovtext.runtime import files

Emissions = tuple[Sequence[Any], Any] | None  # the symbols, and B
Cell = tuple[str, list[str]]  # a number, and the lines of its working

_CHINESE_FONTS = (
    *("Noto Sans CJK SC", "Noto Sans SC", "Source Han Sans SC", "PingFang SC", "Hiragino Sans GB"),
    *("Microsoft YaHei", "SimHei", "WenQuanYi Zen Hei", "WenQuanYi Micro Hei", "Noto Sans CJK JP"),
    *("Arial Unicode MS", "Droid Sans Fallback"),
)
_PATH, _INK = "#d1495b", "#30638e"
_CHARACTER, _LINE = 0.072, 0.135  # the inches that the working takes
_BREAK = (math.nan, math.nan)  # in a line


def check_destination(path: str | None) -> None:
    """Raise unless a picture can be drawn at `path`, if there is one."""
    if path is None:
        return
    if not path.lower().endswith((".svg", ".png")):
        raise InputError(f"--plot writes .svg or .png, not {path}")
    _need_matplotlib()

    def is_picture(file: BinaryIO) -> bool:
        return (head := file.read(1 << 16))[:4] == b"\x89PNG" or b"<svg" in head

    files.check_destination(path, "a picture", is_picture)


def save(figure: Any, path: str, notify: Notify = ignore) -> None:
    """Write a figure of this module as SVG or PNG."""
    form = path[-3:].lower()
    if missing := figure.missing_characters:
        advice = f"no font here has {missing[:8]}: install Noto Sans CJK (Debian: fonts-noto-cjk)"
        if form == "png":
            raise InputError(f"{advice}, or draw an .svg")
        notify(f"{advice}, or open the picture where one is installed")
    with files.replacing(path) as out:
        out.write(figure.rendered(form))


def trellis(
    title: str,
    cells: Sequence[Sequence[Cell]],
    states: Sequence[Any],
    symbols: Sequence[Any],
    edges: Iterable[tuple[int, int, int]],
    path: Sequence[int],
    total: Cell | None,
) -> Any:
    """A cell for each state at each step. An edge (t, i, j) goes from state i to state j at step t.
    Nothing is written on the edges, which cross. All lengths are in inches."""
    steps, size, shown = len(symbols), len(states), [*chain(*cells), *filter(None, [total])]
    width = 0.3 + _CHARACTER * max(len(line) for cell in shown for line in [cell[0], *cell[1]])
    height = 0.4 + _LINE * max(len(working) for _, working in shown)
    columns, across, down = steps + bool(total), width + 0.7, height + 0.15
    whole = max(across * columns, 0.09 * len(title))
    with _figure(whole + 1.2, down * size + 1.0, [*states, *symbols]) as figure:
        axes, half = figure.subplots(), width / across / 2

        def node(x: float, y: float, cell: Cell, is_marked: bool) -> None:
            top, colours = y - height / down / 2, ("#fbe9eb", _PATH) if is_marked else ("w", "0.6")
            axes.bar(x, height / down, 2 * half, top, color=colours[0], edgecolor=colours[1])
            axes.text(x, top + 0.16 / down, cell[0], ha="center", va="center", size=10)
            style = {"ha": "center", "va": "top", "ma": "right", "size": 8, "color": _INK}
            axes.text(x, top + 0.3 / down, "\n".join(cell[1]), **style)

        def join(links: Iterable[tuple[int, float, float]], **style: Any) -> None:
            points: Any = [
                point for t, i, j in links for point in ((t - 1 + half, i), (t - half, j), _BREAK)
            ]
            axes.plot([x for x, _ in points], [y for _, y in points], **style)

        join(edges, color="0.7", lw=1)
        join(zip(range(1, steps), path, path[1:], strict=False), color=_PATH, lw=2.5)
        for t, state in product(range(steps), range(size)):
            node(t, state, cells[t][state], bool(path) and path[t] == state)
        if total:
            join(((steps, state, (size - 1) / 2) for state in range(size)), color=_PATH, lw=1)
            node(steps, (size - 1) / 2, total, True)
        _name_axes(axes, [*symbols, "total"][:columns], states)
        margin = (whole / across - columns + 1) / 2
        axes.set(xlim=(-margin, columns - 1 + margin), ylim=(size - 0.5, -0.5), frame_on=False)
        axes.set_title(title, size=11)
    return figure


def diagram(states: Sequence[Any], start: Any, transition: Any, emissions: Emissions) -> Any:
    """The states on a circle, with an arrow for each transition, and beside each its π and B."""
    from matplotlib.patches import Circle, FancyArrowPatch

    size = len(states)
    limits.within("the number of states in a diagram", size, limits.DIAGRAM_STATES)
    radius, angles = max(1.2, 0.42 * size), [math.pi - 2 * math.pi * i / size for i in range(size)]
    spots = [complex(math.cos(angle), math.sin(angle)) for angle in angles]
    with _figure(
        0.9 * (2 * radius + 5),
        0.9 * (2 * radius * (size > 2) + 3.6),
        [*states, *(emissions[0] if emissions else ())],
    ) as figure:
        axes = figure.subplots()

        def label(at: complex, text: str, **style: Any) -> None:
            axes.text(
                at.real, at.imag, text, **({"ha": "center", "va": "center", "size": 9} | style)
            )

        for i, j in product(range(size), repeat=2):
            if transition[i, j] > 0:
                a, b = radius * spots[i], radius * spots[j]
                if i == j:
                    middle, bend = a + 1.1 * spots[i], -1.5
                    a, b = a + 0.42 * spots[i] * (0.8 + 0.6j), a + 0.42 * spots[i] * (0.8 - 0.6j)
                else:
                    unit, bend = (b - a) / abs(b - a), 0.15
                    a, b = a + 0.42 * unit * (0.95 - 0.3j), b - 0.42 * unit * (0.95 + 0.3j)
                    middle = a + (b - a) * (0.4 - 0.075j)
                arrow: Any = {"arrowstyle": "-|>", "mutation_scale": 14, "color": _INK}
                arrow |= {"connectionstyle": f"arc3,rad={bend}", "lw": 0.6 + 2 * transition[i, j]}
                axes.add_patch(FancyArrowPatch((a.real, a.imag), (b.real, b.imag), **arrow))
                box = {"fc": "white", "ec": "none", "pad": 1}
                place = middle + 0.2 * spots[i] * (i == j)
                label(place, f"{transition[i, j]:.3g}", color=_INK, bbox=box)
        for i, spot in enumerate(spots):
            centre = (radius * spot).real, (radius * spot).imag
            axes.add_patch(Circle(centre, 0.42, fc="#fbe9eb", ec=_PATH, lw=1.5))
            label(radius * spot, _label(states[i]), size=10)
            emitted = zip(emissions[0], emissions[1][i], strict=True) if emissions else ()
            likeliest = sorted(emitted, key=lambda pair: -pair[1])[:4]
            lines = [f"π {start[i]:.3g}", *(f"{_label(one)} {p:.3g}" for one, p in likeliest if p)]
            label((radius + 2.05) * spot, "\n".join(lines), color="0.3", size=8)
        width, height = radius + 2.7, radius + 2.6 if size > 2 else 1.5
        axes.set(xlim=(-width, width), ylim=(-height, height), aspect="equal")
        axes.axis("off")
    return figure


def collocates(word: str, rows: Sequence[tuple[str, float, str]], measure: str) -> Any:
    """A word between those that usually stand to its left and to its right: (word, score, side)."""
    rows = rows[: limits.PLOT_NAMES]
    sides = [[row for row in rows if (row[2] == "left") == is_left] for is_left in (True, False)]
    height = max(*map(len, sides), 1)
    low, high = (pick([score for _, score, _ in rows], default=0) for pick in (min, max))
    with _figure(7, 0.42 * height + 1.2, [word, *(row[0] for row in rows)]) as figure:
        axes = figure.subplots()
        for sign, side, colour in (-1, sides[0], _INK), (1, sides[1], _PATH):
            for rank, (other, score, _) in enumerate(side):
                strength, y = (score - low) / (high - low or 1), rank - (len(side) - 1) / 2
                xs = [step / 20 for step in range(21)]
                curve = [sign * x for x in xs], [y * x * x * (3 - 2 * x) for x in xs]
                axes.plot(*curve, color=colour, lw=0.8 + 4 * strength, alpha=0.5)
                text = (
                    f"{score:.1f}  {_label(other)}" if sign < 0 else f"{_label(other)}  {score:.1f}"
                )
                edge = "right" if sign < 0 else "left"
                axes.text(1.04 * sign, y, text, ha=edge, va="center", size=10 + 4 * strength)
        box = {"boxstyle": "round,pad=0.4", "fc": "white", "ec": "0.4"}
        axes.text(0, 0, _label(word), ha="center", va="center", size=18, bbox=box)
        top = height / 2 + 0.3
        axes.set(xlim=(-2, 2), ylim=(top, -top), title=f"before and after, by {measure}")
        axes.axis("off")
    return figure


def matrices(states: Sequence[Any], start: Any, transition: Any, emissions: Emissions) -> Any:
    """The transitions, under the start distribution, and the emissions if there are any."""
    panels = [("transition", states, ["(start)", *states], [start, *transition])]
    if emissions:
        panels.append(("emission", emissions[0], list(states), list(emissions[1])))
    widths = [len(columns) for _, columns, _, _ in panels]
    limits.within("the number of states or symbols in a picture", max(widths), limits.PLOT_NAMES)
    cell = 0.7 if max(widths) <= 12 else 0.24
    size = (cell * sum(widths) + 1.6 * len(panels), cell * len(states) + 1.8)
    with _figure(*size, [name for panel in panels for name in panel[1]]) as figure:
        grid = figure.subplots(1, len(panels), squeeze=False, width_ratios=widths)
        for axes, (title, columns, rows, values) in zip(grid[0], panels, strict=True):
            image = axes.imshow(values, cmap="Blues", vmin=0, vmax=1)
            _name_axes(axes, columns, rows)
            axes.set_title(title)
            if cell < 0.7:
                axes.tick_params(axis="x", rotation=90)
                figure.colorbar(image, shrink=0.5)
                continue
            for y, row in enumerate(values):
                for x, value in enumerate(row):
                    colour = "white" if value > 0.6 else "black"
                    axes.text(x, y, f"{value:.3g}", ha="center", va="center", size=9, color=colour)
    return figure


def learning_curve(log_likelihoods: Sequence[float]) -> Any:
    """The log-likelihood at each pass of Baum-Welch."""
    with _figure(6, 3.6, []) as figure:
        axes = figure.subplots()
        axes.plot(range(1, len(log_likelihoods) + 1), log_likelihoods, ".-", color=_INK)
        axes.set(xlabel="pass", ylabel="log-likelihood", title="Baum-Welch")
        axes.xaxis.get_major_locator().set_params(integer=True)
    return figure


def _name_axes(axes: Any, columns: Sequence[Any], rows: Sequence[Any]) -> None:
    axes.set_xticks(range(len(columns)), list(map(_label, columns)))
    axes.set_yticks(range(len(rows)), list(map(_label, rows)))
    axes.tick_params(length=0)


def _label(name: Any) -> str:
    return "".join(c if c.isprintable() else "?" for c in str(name)[:40])


def _need_matplotlib() -> None:
    if not find_spec("matplotlib"):
        raise InputError("a picture needs matplotlib: install markovtext's `plot` extra")


@contextmanager
def _figure(width: float, height: float, names: Sequence[Any]) -> Iterator[Any]:
    """A figure to draw on, with fonts for these names."""
    _need_matplotlib()
    import matplotlib

    fonts, missing = _fonts("".join(map(_label, names)))
    style: Any = {"text.parse_math": False, "text.usetex": False}
    style["font.family"] = [*fonts, "sans-serif"]
    with matplotlib.rc_context(style):
        figure = _figure_class()(figsize=(width, height), layout="constrained")
        figure.missing_characters = missing
        yield figure


@cache
def _figure_class() -> Any:
    import matplotlib
    from matplotlib.figure import Figure

    class Picture(Figure):
        """A figure that a notebook shows without pyplot."""

        def rendered(self, form: str) -> bytes:
            style: Any = {"svg.fonttype": "none", "svg.hashsalt": "markovtext"}
            with matplotlib.rc_context(style), warnings.catch_warnings(action="ignore"):
                metadata = {"Date": None} if form == "svg" else None
                self.savefig(out := io.BytesIO(), format=form, dpi=120, metadata=metadata)
            return out.getvalue()

        def _repr_png_(self) -> bytes:
            return self.rendered("png")

    return Picture


def _fonts(text: str) -> tuple[list[str], str]:
    """Font families that have the characters of a text, and the characters that none has."""
    from matplotlib import font_manager

    manager, families = font_manager.fontManager, []
    missing = set(text) | {"δ"}
    if not text.isascii():  # matplotlib's list does not notice fonts that were installed after it
        for file in set(font_manager.findSystemFonts()) - {font.fname for font in manager.ttflist}:
            try:
                manager.addfont(file)
            except OSError, RuntimeError:
                continue
    for family in ("DejaVu Sans", *_CHINESE_FONTS):
        file = next((font.fname for font in manager.ttflist if font.name == family), "")
        if file and (
            had := {c for c in missing if font_manager.get_font(file).get_char_index(ord(c))}
        ):
            families.append(family)
            missing -= had
    return families, "".join(sorted(missing))
