"""Checking probability tables and names."""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from markovtext import limits
from markovtext.errors import InputError
from markovtext.runtime.arrays import (
    Float64s,
    Int64s,
    Ints,
    as_probabilities,
    lengths,
    offsets,
    table,
)

Observations = str | Sequence[Any] | Ints
"""Names, in a sequence or with spaces between them, or integers. An integer is an index, unless
the names are all numbers themselves, as the faces of a die are."""

UNKNOWN = "<unk>"  # a model with this symbol reads any that it lacks as this one
_SLACK = 0.005  # lets 0.333 0.333 0.333 pass


class Names:
    """The states or the symbols of a model. Without names of their own they are 0, 1, 2…"""

    def __init__(self, kind: str, names: Iterable[Hashable] | None, size: int = 0) -> None:
        self.kind, self.given = kind, names is not None
        self.names: list[Any] = list(range(size) if names is None else names)
        if not self.names:
            raise InputError(f"a model needs at least one {kind}")
        for name in (name for name in self.names if name is None or name != name):
            raise InputError(f"{name} is a missing value, and no {kind}")
        if len(set(self.names)) < len(self.names):
            raise InputError(f"the {kind} {Counter(self.names).most_common(1)[0][0]!r} comes twice")
        spelt = list(map(str, self.names))
        numeric = all(name.removeprefix("-").isdecimal() for name in spelt)
        integers = list(map(int, spelt) if numeric else range(len(spelt)))
        self._integers_are_indices = integers == list(range(len(spelt)))
        self._index: dict[Any, int] = {}
        for keys in integers, spelt, self.names:  # where they clash, the later wins
            self._index.update(zip(keys, range(len(keys)), strict=True))

    def __len__(self) -> int:
        return len(self.names)

    def __str__(self) -> str:
        shown = " ".join(map(str, self.names if len(self) <= 8 else [*self.names[:8], "…"]))
        return f"{len(self):,} {self.kind}s ({shown})"

    def index(self, name: Hashable) -> int:
        """The index of one name."""
        if name not in self._index:
            raise self._unknown(name)
        return self._index[name]

    def indices(self, sequence: Observations) -> Ints:
        """The index of each item, unchecked if they are indices already."""
        if isinstance(sequence, np.ndarray):
            if sequence.ndim != 1 and sequence.shape[1:] != (1,):
                raise InputError(f"a sequence has one dimension, not the shape {sequence.shape}")
            if sequence.dtype.kind in "iu" and self._integers_are_indices:
                return sequence.ravel()
            sequence = sequence.ravel().tolist()
        if isinstance(sequence, str):
            sequence = sequence.split()
            if joined := {word: self._parts(word) for word in set(sequence) - self._index.keys()}:
                sequence = [name for word in sequence for name in joined.get(word, [word])]
        try:
            if self.kind == "symbol" and UNKNOWN in self._index:
                return np.array(
                    [self._index.get(one, self._index[UNKNOWN]) for one in sequence], np.int64
                )
            return np.fromiter(map(self._index.__getitem__, sequence), np.int64)
        except KeyError as error:
            raise self._unknown(error.args[0]) from None
        except TypeError:
            raise InputError(
                f"a sequence of {self.kind}s is needed, not {sequence!r:.40}"
            ) from None

    def encode(self, sequences: Iterable[Observations]) -> tuple[Int64s, Int64s]:
        """The indices of all the sequences end to end, and the bounds of each."""
        parts = list(map(self.indices, sequences))
        joined = parts[0] if len(parts) == 1 else np.concatenate(parts or [np.empty(0, np.int64)])
        flat = np.ascontiguousarray(joined, np.int64)
        if (unsigned := flat.view(np.uint64)).max(initial=0) >= len(self):
            raise self._unknown(int(flat[(unsigned >= len(self)).argmax()]))
        return flat, offsets(lengths(parts))

    def decode(self, indices: Ints) -> Any:
        """A list of names; or the array itself, if there are no names."""
        return list(map(self.names.__getitem__, indices.tolist())) if self.given else indices

    def _parts(self, word: str) -> list[str]:
        """The names in 红,白,红 or 红白红, which have no spaces between them."""
        is_spelt = self._index.keys() >= set(word)
        parts = list(word if is_spelt else filter(None, re.split("[,，、]", word)))
        if UNKNOWN in self._index:  # 中国 is then a new word, unless all symbols are characters
            are_short = all(len(str(name)) == 1 for name in self.names if name != UNKNOWN)
            return parts if are_short else [word]
        return parts or [word]

    def _unknown(self, name: object) -> InputError:
        known = " ".join(map(str, self.names if len(self) <= 20 else [*self.names[:20], "…"]))
        return InputError(f"unknown {self.kind} {name!r}; the {self.kind}s are: {known}")


def names_for(kind: str, names: Iterable[Hashable] | None, rows: Sequence[Any]) -> Names:
    """The names that were given, or else the keys or the number of the columns of some rows."""
    if names is None and all(isinstance(row, Mapping) for row in rows):
        names = dict.fromkeys(key for row in rows for key in row)
    return Names(kind, names, len(rows[0]) if len(rows) and hasattr(rows[0], "__len__") else 0)


def distribution(what: str, row: Any, names: Names) -> Float64s:
    """One checked row, given as a list or keyed by name."""
    checked: Float64s = _checked(_numbers(what, row, names)[None], names, lambda _: what)[0]
    return checked


def matrix(what: str, rows: Any, states: Names, columns: Names) -> Float64s:
    """A checked row for each state."""
    shape = (len(states), len(columns))
    limits.within(f"the size of {what}", shape[0] * shape[1], limits.CELLS)

    def label(state: int) -> str:
        return f"the {what} row of {states.names[state]!r}"

    try:
        if not (isinstance(rows, np.ndarray) and rows.shape == shape and rows.dtype.kind == "f"):
            ordered = _in_order(what, rows, states, missing={})
            rows = [_numbers(label(state), row, columns) for state, row in enumerate(ordered)]
        return _checked(np.array(rows, np.float64, order="C"), columns, label)
    except InputError:
        if _is_transposed(rows, len(states)):
            raise InputError(
                f"{what} looks transposed, as its columns sum to 1: give each state a row"
            ) from None
        raise


def _is_transposed(rows: Any, states: int) -> bool:
    """Whether a table has a column for each state, and only its columns are distributions."""
    try:
        rows = list(rows.values() if isinstance(rows, Mapping) else rows)
        if all(isinstance(row, Mapping) for row in rows):
            keys = set().union(*rows)
            rows = [[row.get(key, 0) for key in keys] for row in rows]
        cells = np.array([list(map(_number, row)) for row in rows])
        down, across = (bool((abs(cells.sum(axis) - 1) <= _SLACK).all()) for axis in (0, 1))
        return cells.shape[1] == states and down and not across
    except ValueError, TypeError, ArithmeticError:
        return False


def _numbers(what: str, row: Any, names: Names) -> Float64s:
    cells = _in_order(what, row, names, missing=0)
    try:
        values = np.array(list(map(_number, cells)) if isinstance(cells, list) else cells, float)
    except ValueError, TypeError, ArithmeticError:
        raise InputError(f"{what} must hold only numbers, not {cells!r:.80}") from None
    if values.ndim != 1:
        raise InputError(f"{what} must be one row of numbers, not of the shape {values.shape}")
    return values


def _checked(rows: Float64s, columns: Names, label: Callable[[int], str]) -> Float64s:
    """The rows, scaled to sum to 1 where they nearly do."""
    for row, column in np.argwhere(~(rows >= 0))[:1]:
        fault = "a negative number" if rows[row, column] < 0 else "NaN"
        raise InputError(
            f"{label(row)} has {fault} for the {columns.kind} {columns.names[column]!r}"
        )
    sums = rows.sum(axis=1, keepdims=True)
    for row in np.flatnonzero(abs(sums - 1) > _SLACK)[:1]:
        raise InputError(f"{label(row)} sums to {sums[row, 0]:.6g}, not 1")
    return np.where(abs(sums - 1) < 1e-12, rows, rows / sums)


def check_smoothing(smoothing: float) -> None:
    """Refuse what cannot be added to a count."""
    if not 0 <= smoothing < np.inf:
        raise InputError(f"smoothing must be a number from 0 up, not {smoothing}")


def counted(rows: Ints, columns: Ints, shape: tuple[int, int], smoothing: float) -> Float64s:
    """The relative frequency of each column in each row, with `smoothing` added to every count."""
    check_smoothing(smoothing)
    limits.within("states × symbols", shape[0] * shape[1], limits.CELLS)
    return as_probabilities(table(rows, columns, *shape) + float(smoothing))


def from_pandas(given: Any) -> Any:
    """A Series or a DataFrame as a dict by its labels, or as a list where it has none."""
    if not hasattr(given, "iloc"):
        return given
    items = given.tolist() if given.ndim == 1 else [from_pandas(row) for _, row in given.iterrows()]
    if given.index.has_duplicates:
        raise InputError(f"the label {given.index[given.index.duplicated()][0]!r} comes twice")
    is_numbered = type(given.index).__name__ == "RangeIndex"
    return items if is_numbered else dict(zip(given.index, items, strict=True))


def _number(cell: Any) -> float:
    return float(Fraction(cell) if isinstance(cell, str) and "/" in cell else cell)


def _in_order(what: str, items: Any, names: Names, missing: object) -> Any:
    if isinstance(items, Mapping):
        ordered = [missing] * len(names)
        for name, item in items.items():
            try:
                ordered[names.index(name)] = item
            except InputError as error:
                raise InputError(f"{what}: {error}") from None
        return ordered
    if isinstance(items, str) or not hasattr(items, "__len__"):
        raise InputError(f"{what} must be a list with an item for each {names.kind}")
    if len(items) != len(names):
        raise InputError(
            f"{what} has the wrong shape: {len(items)} item(s) for {len(names)} {names.kind}(s)"
        )
    return items
