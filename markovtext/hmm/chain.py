"""Plain Markov chains, whose states are seen."""

import math
from collections.abc import Hashable, Iterable, Mapping
from itertools import chain
from numbers import Integral
from typing import Any, NamedTuple, Self

import numpy as np

from markovtext import limits
from markovtext.errors import InputError, Notify, ignore
from markovtext.hmm import storage, tables
from markovtext.hmm.results import Sheet, sheet
from markovtext.hmm.tables import Names, Observations
from markovtext.runtime.arrays import Floats, Ints, as_probabilities, frozen, log
from markovtext.runtime.files import FilePath
from markovtext.runtime.kernels import kernel

Seed = int | np.random.Generator | None


class Stationary(NamedTuple):
    """The distributions that a step leaves as they are: any mixture of these rows."""

    distributions: Floats  # (closed classes, S)

    @property
    def unique(self) -> bool:
        """Whether there is only one."""
        return len(self.distributions) == 1


class MarkovChain:
    """`start` is π (S,), and `transition` is A (S, S), from row to column."""

    def __init__(
        self, start: Any, transition: Any, states: Iterable[Hashable] | None = None
    ) -> None:
        start, transition = tables.from_pandas(start), tables.from_pandas(transition)
        keyed = isinstance(transition, Mapping) and states is None
        self.names = tables.names_for("state", states, [transition if keyed else start])
        limits.within("the number of states", len(self.names), limits.STATES)
        self.states = self.names.names
        self.start = tables.distribution("start", start, self.names)
        self.transition = tables.matrix("transition", transition, self.names, self.names)
        frozen([self.start, self.transition])

    @classmethod
    def load(
        cls,
        path: FilePath,
        *,
        encoding: str | None = None,
        skip_damaged: bool = False,
        notify: Notify = ignore,
    ) -> Self:
        """Read a file. Of an HMM, this is the hidden chain."""
        fields = storage.read(path, encoding, skip_damaged, notify)
        return cls(fields["start"], fields["transition"], fields.get("states"))

    @classmethod
    def fit(cls, sequences: Iterable[Observations], smoothing: float = 0.0) -> Self:
        """Count the steps of sequences of states. A state that is never left gets a uniform row."""
        lists = as_lists(sequences)
        refuse_single_items(max(map(len, lists)))
        return cls.counted(lists, smoothing)

    @classmethod
    def counted(cls, lists: list[list[Any]], smoothing: float) -> Self:
        """`fit`, of lists that are checked already."""
        names = Names("state", dict.fromkeys(chain.from_iterable(lists)))
        limits.within("the number of states", len(names), limits.STATES)
        states, bounds = names.encode(lists)
        first, size = bounds[:-1], len(names)
        later = np.delete(np.arange(len(states)), first)
        return cls(
            tables.counted(0 * first, states[first], (1, size), smoothing)[0],
            tables.counted(states[later - 1], states[later], (size, size), smoothing),
            names.names,
        )

    def fields(self) -> dict[str, Any]:
        """The chain as its file has it."""
        rows = {"start": self.start.tolist(), "transition": self.transition.tolist()}
        return {"states": self.states} | rows if self.names.given else rows

    def save(self, path: FilePath) -> None:
        """Write JSON. Only an older HMM file is ever overwritten."""
        storage.write(path, self.fields())

    def sheets(self) -> list[Sheet]:
        """π and A."""
        states = self.states
        start = sheet("π", "", states, ["start"], [self.start])
        return [start, sheet("A", "transition", states, states, self.transition)]

    def plot(self, diagram: bool = False, emissions: tuple[list[Any], Floats] | None = None) -> Any:
        """The matrices, or the state diagram, as a matplotlib figure."""
        from markovtext.output import pictures

        return (pictures.diagram if diagram else pictures.matrices)(
            self.states, self.start, self.transition, emissions
        )

    def __repr__(self) -> str:
        return f"<MarkovChain of {self.names}>"

    def _repr_html_(self) -> str:
        return "".join(one._repr_html_() for one in self.sheets())

    def log_likelihood(self, states: Observations) -> float:
        """log P(the states, in this order, from the start)."""
        path, _ = self.names.encode([states])
        return float(
            log(self.start[path[:1]]).sum() + log(self.transition[path[:-1], path[1:]]).sum()
        )

    def probability(self, states: Observations) -> float:
        """P(the states, in this order, from the start)."""
        return math.exp(self.log_likelihood(states))

    def forecast(self, steps: int, start: Hashable | None = None) -> Floats:
        """The distribution after so many transitions: π Aⁿ, or from the one state `start`."""
        limits.within("steps", steps, 10**18, lowest=0)
        now = self.start if start is None else np.eye(len(self.start))[self.names.index(start)]
        power = self.transition
        while steps:
            now = now @ power if steps & 1 else now
            steps >>= 1
            if steps:
                power = as_probabilities(power @ power)  # or rounding would compound
        return now

    def stationary(self) -> Stationary:
        """One distribution for each closed class of states."""
        reach = (self.transition > 0) | np.eye(len(self.start), dtype=np.bool_)
        while ((further := reach.astype(np.float32) @ reach > 0) != reach).any():
            reach = further
        closed = np.unique(reach[(reach <= reach.T).all(axis=1)], axis=0)[::-1]
        distributions = np.zeros(closed.shape)
        for row, members in zip(distributions, closed, strict=True):
            row[members] = _stationary(self.transition[np.ix_(members, members)])
        return Stationary(distributions)

    def sample(self, length: int = 10, seed: Seed = None) -> Any:
        """A random sequence of states."""
        return self.names.decode(self.walk(length, generator(seed)))

    def walk(self, length: int, random: np.random.Generator) -> Ints:
        """`sample`, as indices."""
        limits.within("length", length, limits.STEPS)
        path = np.full(length + 1, len(self.start))  # the start is one more row
        draw(path[:-1], np.vstack([self.transition, self.start]), random, path[1:])
        return path[1:]


def as_sequences(given: Any) -> list[Any]:
    """What a model is to learn from. A string, a column or a flat list of numbers is one sequence,
    as `viterbi` takes it."""
    given = given.to_numpy() if hasattr(given, "to_numpy") else given
    if not isinstance(given, Iterable):
        raise InputError(f"sequences are needed, not {given!r:.40}")
    if isinstance(given, str) or (isinstance(given, np.ndarray) and given.shape[1:] == (1,)):
        return [given]
    items = list(given)
    if items and all(isinstance(item, Integral) for item in items):
        return [np.array(items)]
    for item in (item for item in items if not isinstance(item, Iterable)):
        raise InputError(f"a sequence is needed, not {item!r:.40}")
    return items


def as_lists(sequences: Any) -> list[list[Any]]:
    """The sequences that are not empty, as lists."""
    split = [s.split() if isinstance(s, str) else s for s in as_sequences(sequences)]
    lists = [s.ravel().tolist() if isinstance(s, np.ndarray) else list(s) for s in split]
    if not any(lists):
        raise InputError("there are no sequences to learn from")
    return list(filter(None, lists))


def refuse_single_items(longest: int) -> None:
    """["红", "白", "红"] is one sequence that lacks its brackets, and not three."""
    if longest == 1:
        raise InputError(
            "no sequence has a second item: write each as one list, or on one line with spaces "
            "between its items"
        )


def generator(seed: Seed) -> np.random.Generator:
    """A source of random numbers."""
    if not isinstance(seed, np.random.Generator):
        limits.check_seed(seed)
    return np.random.default_rng(seed)


def draw(rows: Ints, table: Floats, random: np.random.Generator, out: Ints) -> None:
    """Draw `out[t]` from row `rows[t]` of a table. `rows` may be `out` one step behind."""
    cumulative = table.cumsum(axis=1)
    _draw(rows, cumulative / cumulative[:, -1:], random.random(len(rows)), out)


@kernel(cost=2.0)
def _draw(rows: Ints, cumulative: Floats, numbers: Floats, out: Ints) -> None:
    for t in range(len(rows)):
        low, high = 0, cumulative.shape[1] - 1
        while low < high:
            middle = (low + high) // 2
            if cumulative[rows[t], middle] > numbers[t]:
                high = middle
            else:
                low = middle + 1
        out[t] = low


def _stationary(transition: Floats) -> Floats:
    """Grassmann, Taksar and Heyman's elimination, which never subtracts and so stays accurate."""
    a = transition.copy()
    for n in range(len(a) - 1, 0, -1):
        a[:n, n] /= a[n, :n].sum()
        a[:n, :n] += np.outer(a[:n, n], a[n, :n])
    weights = np.ones(len(a))
    for n in range(1, len(a)):
        weights[n] = weights[:n] @ a[:n, n]
        weights[: n + 1] /= weights[: n + 1].sum()
    return weights
