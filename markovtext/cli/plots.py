"""Pictures: the trellis, the matrices and the learning curve. matplotlib is imported on use."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.util import find_spec
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from markovtext import files, limits
from markovtext.cli.output import note
from markovtext.cli.working import probability
from markovtext.errors import InputError

if TYPE_CHECKING:
    from markovtext.hmm.chain import MarkovChain
    from markovtext.hmm.model import HMM
    from markovtext.hmm.tables import Observations

_CHINESE_FONTS = (
    *("Noto Sans CJK SC", "Noto Sans SC", "Source Han Sans SC", "PingFang SC", "Hiragino Sans GB"),
    *("Microsoft YaHei", "SimHei", "WenQuanYi Zen Hei", "WenQuanYi Micro Hei", "Noto Sans CJK JP"),
    *("Arial Unicode MS", "Droid Sans Fallback"),
)
_PATH, _INK = "#d1495b", "#30638e"


def check_destination(path: str | None) -> None:
    """Raise unless a picture can be drawn at `path`, if there is one."""
    if path is None:
        return
    if not path.lower().endswith((".svg", ".png")):
        raise InputError(f"--plot writes .svg or .png, not {path}")
    if not find_spec("matplotlib"):
        raise InputError("--plot needs matplotlib: install markovtext's `plot` extra")
    files.check_destination(
        path, "a picture", lambda head: head[:4] == b"\x89PNG" or b"<svg" in head
    )


def trellis(model: "HMM", observations: "Observations", table: str, path: str) -> None:
    """Each state at each step with its α, γ or δ; and the best path, or for γ the posterior one."""
    from markovtext.arrays import log

    symbols, names = model.names_of(observations), list(map(str, model.states))
    limits.within("the number of steps in a picture", len(symbols), limits.PLOT_STEPS)
    limits.within("the number of states in a picture", len(names), limits.PLOT_NAMES)
    decoded = model.posterior_path(observations) if table == "γ" else model.viterbi(observations)
    chosen = [names.index(str(state)) for state in decoded.states]
    alpha, _, gamma, delta, psi = model.trace(observations)
    assert gamma is not None
    assert delta is not None
    assert psi is not None
    cells = {"α": alpha, "γ": log(gamma), "δ": delta}[table]
    with _figure(
        path, 1.2 * len(symbols) + 1.6, 0.75 * len(names) + 1.2, [*names, *symbols]
    ) as figure:
        axes = figure.subplots()
        for t, row in enumerate(cells.tolist()):
            for state, value in enumerate(row):
                if table == "δ" and t and value > -float("inf"):
                    axes.plot([t - 1, t], [psi[t - 1, state], state], color="0.7", lw=1)
                on_path = chosen[t] == state
                box = {"boxstyle": "round,pad=0.4", "fc": "#fbe9eb" if on_path else "white"}
                box["ec"] = _PATH if on_path else "0.6"
                axes.text(
                    t, state, probability(value, 4), ha="center", va="center", size=9, bbox=box
                )
        for (t, a), (_, b) in pairwise(enumerate(chosen)):
            axes.plot([t, t + 1], [a, b], color=_PATH, lw=2.5)
        _name_axes(axes, symbols, names)
        axes.set(xlim=(-0.5, len(symbols) - 0.5), ylim=(len(names) - 0.5, -0.5), frame_on=False)
        axes.set_title(f"{table}, and the {'posterior' if table == 'γ' else 'best'} path")


def matrices(chain: "MarkovChain", model: "HMM | None", path: str) -> None:
    """The transitions, under the start distribution, and the emissions if there are any."""
    panels = [
        ("transition", chain.states, ["(start)", *chain.states], [chain.start, *chain.transition])
    ]
    if model:
        panels.append(("emission", model.symbols, chain.states, list(model.emission)))
    widths = [len(columns) for _, columns, _, _ in panels]
    limits.within("the number of states or symbols in a picture", max(widths), limits.PLOT_NAMES)
    cell = 0.7 if max(widths) <= 12 else 0.24
    size = (cell * sum(widths) + 1.6 * len(panels), cell * len(chain.states) + 1.8)
    with _figure(path, *size, [name for panel in panels for name in panel[1]]) as figure:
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


def learning_curve(log_likelihoods: Sequence[float], path: str) -> None:
    """The log-likelihood at each pass of Baum-Welch."""
    with _figure(path, 6, 3.6, []) as figure:
        axes = figure.subplots()
        axes.plot(range(1, len(log_likelihoods) + 1), log_likelihoods, ".-", color=_INK)
        axes.set(xlabel="pass", ylabel="log-likelihood", title="Baum-Welch")
        axes.xaxis.get_major_locator().set_params(integer=True)


def _name_axes(axes: Any, columns: Sequence[Any], rows: Sequence[Any]) -> None:
    axes.set_xticks(range(len(columns)), list(map(_label, columns)))
    axes.set_yticks(range(len(rows)), list(map(_label, rows)))
    axes.tick_params(length=0)


def _label(name: Any) -> str:
    return "".join(c if c.isprintable() else "?" for c in str(name)[:40])


@contextmanager
def _figure(path: str, width: float, height: float, names: Sequence[Any]) -> Iterator[Any]:
    """A figure that is saved when the block ends. Names are text, never mathematics."""
    import logging

    logging.getLogger("matplotlib").setLevel(logging.ERROR)
    import matplotlib
    from matplotlib.figure import Figure

    form = path[-3:].lower()
    fonts, missing = _fonts("".join(map(_label, names)))
    if missing:
        advice = f"no font here has {missing[:8]}: install Noto Sans CJK (Debian: fonts-noto-cjk)"
        if form == "png":
            raise InputError(f"{advice}, or draw an .svg")
        note(f"{advice}, or open the picture where one is installed")
    style: Any = {
        "font.family": [*fonts, "sans-serif"],
        "text.parse_math": False,
        "text.usetex": False,
    }
    style |= {"svg.fonttype": "none", "svg.hashsalt": "markovtext"}
    with matplotlib.rc_context(style), warnings.catch_warnings(action="ignore"):
        figure = Figure(figsize=(width, height), layout="constrained")
        yield figure
        with files.replacing(path) as out:
            figure.savefig(
                out, format=form, dpi=120, metadata={"Date": None} if form == "svg" else None
            )


def _fonts(text: str) -> tuple[list[str], str]:
    """Font families that have the characters of a text, and the characters that none has."""
    from matplotlib import font_manager

    manager, families = font_manager.fontManager, []
    missing = set(text) | {"δ"}
    if not text.isascii():  # matplotlib's list does not notice fonts that were installed after it
        for file in set(font_manager.findSystemFonts()) - {font.fname for font in manager.ttflist}:
            try:
                manager.addfont(file)
            except (OSError, RuntimeError):
                continue
    for family in ("DejaVu Sans", *_CHINESE_FONTS):
        file = next((font.fname for font in manager.ttflist if font.name == family), "")
        if file and (
            had := {c for c in missing if font_manager.get_font(file).get_char_index(ord(c))}
        ):
            families.append(family)
            missing -= had
    return families, "".join(sorted(missing))
