"""`HMM`: the three problems of a hidden Markov model. It checks arguments and delegates."""

import math
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence, Sized
from contextlib import contextmanager
from itertools import chain, pairwise
from typing import Any, Self, overload

import numpy as np

from markovtext import limits, viterbi
from markovtext.errors import InputError, NoPathError, Notify, Progress, ignore
from markovtext.hmm import inference, logarithms, storage, tables
from markovtext.hmm.chain import (
    MarkovChain,
    Seed,
    as_lists,
    as_sequences,
    draw,
    generator,
    refuse_single_items,
)
from markovtext.hmm.inference import Smoothed, Tables
from markovtext.hmm.results import Decoding, Learning, Pass, Sample, Sheet, sheet
from markovtext.hmm.tables import UNKNOWN, Names, Observations
from markovtext.hmm.trace import Trace
from markovtext.runtime.arrays import Float64s, Int64s, as_probabilities, frozen
from markovtext.runtime.files import FilePath

_BLOCK = 1 << 16  # cells of a table that sequences share, so that it stays in the cache


class HMM:
    """`start` is π (S,), `transition` is A (S, S) and `emission` is B (S, V), a row for each state.

    Any of them may be keyed by name instead, or be a table of pandas.
    A model never changes, so threads may share it.
    """

    def __init__(
        self,
        start: Any,
        transition: Any,
        emission: Any,
        states: Iterable[Hashable] | None = None,
        symbols: Iterable[Hashable] | None = None,
    ) -> None:
        self.chain, emission = MarkovChain(start, transition, states), tables.from_pandas(emission)
        rows = list(emission.values()) if isinstance(emission, Mapping) else emission
        self._symbols = tables.names_for(
            "symbol", symbols, rows if hasattr(rows, "__len__") else []
        )
        self._states = self.chain.names
        self.states, self.symbols = self._states.names, self._symbols.names
        self.start, self.transition = self.chain.start, self.chain.transition
        (self.emission,) = frozen(
            [tables.matrix("emission", emission, self._states, self._symbols)]
        )
        self._tables = Tables(self.start.copy(), self.transition.copy(), self.emission.T.copy())
        self._trellis = self._tables.in_logarithms()

    @classmethod
    def load(
        cls,
        path: FilePath,
        *,
        encoding: str | None = None,
        skip_damaged: bool = False,
        notify: Notify = ignore,
    ) -> Self:
        """Read a file, or the example "weather", "health" or "boxes"."""
        fields = storage.read(path, encoding, skip_damaged, notify)
        if "emission" not in fields:
            raise InputError(f"{path} has no emissions: it is a plain chain, for MarkovChain.load")
        return cls(**fields)

    def fields(self) -> dict[str, Any]:
        """The model as its file has it."""
        symbols = {"symbols": self.symbols} if self._symbols.given else {}
        return self.chain.fields() | symbols | {"emission": self.emission.tolist()}

    def save(self, path: FilePath) -> None:
        """Write JSON. Only an older HMM file is ever overwritten."""
        storage.write(path, self.fields())

    def sheets(self) -> list[Sheet]:
        """π, A and B."""
        emission = sheet("B", "emission", self.symbols, self.states, self.emission)
        return [*self.chain.sheets(), emission]

    def plot(self, diagram: bool = False) -> Any:
        """The matrices, or the state diagram, as a matplotlib figure."""
        return self.chain.plot(diagram, emissions=(self.symbols, self.emission))

    def __repr__(self) -> str:
        return f"<HMM of {self._states}, {self._symbols}>"

    def _repr_html_(self) -> str:
        return "".join(one._repr_html_() for one in self.sheets())

    def names_of(self, observations: Observations) -> list[Any]:
        """The observations as a list of the model's symbols."""
        return [self.symbols[i] for i in self._symbols.encode([observations])[0].tolist()]

    # Evaluation

    def log_likelihood(self, observations: Observations) -> float:
        """log P(observations); -inf if they are impossible."""
        return float(self.log_likelihood_many([observations])[0])

    def log_likelihood_many(self, sequences: Iterable[Observations]) -> Float64s:
        """`log_likelihood` for each sequence."""
        symbols, bounds = self._symbols.encode(sequences)
        return inference.log_likelihoods(self._tables, symbols, bounds)

    def trace(self, observations: Observations) -> Trace:
        """The working: α, β, γ, δ and ψ."""
        symbols, bounds = self._encode([observations], cells_for_a_step=self.transition.size)
        about = self, self.names_of(observations)
        limits.within("the number of observations to trace", len(symbols), limits.TRACE_STEPS)
        alpha = logarithms.forward(self._trellis, symbols, bounds)[1]
        beta = logarithms.backward(self._trellis, symbols, bounds)
        if alpha[-1].max() == -math.inf:
            return Trace(alpha, beta, None, None, None, *about)
        gamma = self.posterior(observations)
        return Trace(alpha, beta, gamma, *viterbi.delta_and_psi(self._trellis, symbols), *about)

    # Decoding

    @overload
    def viterbi(self, observations: Observations, n_best: None = None) -> Decoding: ...
    @overload
    def viterbi(self, observations: Observations, n_best: int) -> list[Decoding]: ...
    def viterbi(self, observations: Observations, n_best: int | None = None) -> Any:
        """The likeliest sequence of states; or a list of the n likeliest that are possible."""
        if n_best is None:
            return self.viterbi_many([observations])[0]
        return self._n_best(observations, n_best)

    def viterbi_many(self, sequences: Iterable[Observations]) -> list[Decoding]:
        """`viterbi` for each sequence."""
        symbols, bounds = self._encode(sequences)
        with self._explaining(symbols, bounds):
            path, scores = viterbi.decode(self._trellis, symbols, bounds)
        states = self._states.decode(path)
        parts = (states[begin:end] for begin, end in pairwise(bounds.tolist()))
        return list(map(Decoding, parts, scores.tolist(), strict=True))

    def _n_best(self, observations: Observations, n: int) -> list[Decoding]:
        limits.within("n-best", n, limits.PATHS)
        symbols, bounds = self._encode([observations], cells_for_a_step=6 * n * len(self.states))
        if not len(symbols):
            return [self.viterbi(observations)]
        with self._explaining(symbols, bounds):
            paths = viterbi.decode_n_best(self._trellis, symbols, n)
        return [Decoding(self._states.decode(path.steps), path.score) for path in paths]

    def posterior(self, observations: Observations) -> Float64s:
        """γ (T, S): the probability of each state at each step, given all the observations."""
        return self.posterior_many([observations])[0]

    def posterior_many(self, sequences: Iterable[Observations]) -> list[Float64s]:
        """`posterior` for each sequence."""
        results = []
        for _, bounds, found in self._smoothed(self._tables, *self._encode(sequences), pairs=False):
            results += [found.gamma[begin:end] for begin, end in pairwise(bounds.tolist())]
        return results

    def posterior_path(self, observations: Observations) -> Decoding:
        """The likeliest state at each step, taken alone. Together they may be impossible."""
        symbols, _ = self._encode([observations])
        path = self.posterior(observations).argmax(axis=1)
        states, emitted = self._states.decode(path), self._trellis.emission[symbols, path].sum()
        return Decoding(states, self.chain.log_likelihood(states) + float(emitted))

    # Learning

    @classmethod
    def fit_labelled(
        cls, sequences: Iterable[Sequence[tuple[Hashable, Hashable]]], smoothing: float = 0.0
    ) -> Self:
        """Count sequences of (symbol, state), with `smoothing` added to each count. A smoothed
        model has the symbol <unk> too, for those that it never saw."""
        lists = as_lists(sequences)
        for pair in chain.from_iterable(lists):
            if isinstance(pair, str) or not isinstance(pair, Sized) or len(pair) != 2:
                raise InputError(f"a pair of (symbol, state) is needed, not {pair!r:.40}")
        hidden = MarkovChain.counted([[state for _, state in pairs] for pairs in lists], smoothing)
        seen, states = zip(*chain.from_iterable(lists), strict=True)
        symbols = Names("symbol", dict.fromkeys([*seen, *[UNKNOWN] * bool(smoothing)]))
        shape = (len(hidden.states), len(symbols))
        emission = tables.counted(
            hidden.names.indices(states), symbols.indices(seen), shape, smoothing
        )
        return cls(hidden.start, hidden.transition, emission, hidden.states, symbols.names)

    @classmethod
    def fit(
        cls,
        sequences: Iterable[Observations],
        states: int | None = None,
        *,
        init: HMM | FilePath | None = None,
        labelled: bool = False,
        smoothing: float = 0.0,
        restarts: int = 5,
        seed: int | None = 0,
        iterations: int = 100,
        tolerance: float = 1e-6,
        trace: bool = False,
        progress: Progress = ignore,
    ) -> Learning[HMM]:
        """Baum-Welch from several random models with so many `states`, keeping the likeliest
        result; or from the model `init`; or, for `labelled` sequences, `fit_labelled`."""
        if (states is not None) + (init is not None) + labelled != 1:
            raise InputError("give one of states, init and labelled")
        passes: dict[str, Any] = {"smoothing": smoothing, "trace": trace}
        if init is not None:
            first = init if isinstance(init, HMM) else cls.load(init)
            return first.baum_welch(sequences, iterations, tolerance, progress, **passes)
        if states is None:
            return Learning(cls.fit_labelled(as_lists(sequences), smoothing), [], True)
        limits.within("states", states, limits.STATES)
        limits.within("restarts", restarts, 10_000)
        lists, random = as_lists(sequences), generator(seed)
        names = list(dict.fromkeys(chain.from_iterable(lists)))
        if all(isinstance(name, int) and name >= 0 for name in names):  # indices stay indices
            limits.within("the highest symbol", max(names), limits.CELLS // states, lowest=0)
            names = list(range(max(names) + 1))
        limits.within("states × symbols", states * len(names), limits.CELLS)

        def attempt(_: int) -> Learning[HMM]:
            shapes = (states, (states, states), (states, len(names)))
            start, transition, emission = (as_probabilities(random.random(s) + 0.1) for s in shapes)
            model = cls(start, transition, emission, [f"S{i + 1}" for i in range(states)], names)
            return model.baum_welch(lists, iterations, tolerance, progress, **passes)

        results = map(attempt, range(restarts))
        return max(results, key=lambda result: result.model.log_likelihood_many(lists).sum())

    def baum_welch(
        self,
        sequences: Iterable[Observations],
        iterations: int = 50,
        tolerance: float = 1e-6,
        progress: Progress = ignore,
        *,
        smoothing: float = 0.0,
        trace: bool = False,
    ) -> Learning[HMM]:
        """Improve on this model until a pass gains less than `tolerance` in log-likelihood.

        Zeros stay zero, and a state that is never visited keeps its rows. But `smoothing` is added
        to each expected count, and makes room for <unk>. `trace` keeps the working of each pass.
        """
        limits.within("iterations", iterations, limits.TRACE_STEPS if trace else 1_000_000)
        tables.check_smoothing(smoothing)
        symbols, bounds = self._encode(as_sequences(sequences))
        if not len(symbols):
            raise InputError("there are no sequences to learn from")
        refuse_single_items(int(np.diff(bounds).max()))
        states, names = (n.names if n.given else None for n in (self._states, self._symbols))
        current, history, passes, converged = self._tables, list[float](), list[Pass[HMM]](), False
        if smoothing and UNKNOWN not in self.symbols:
            names = [*self.symbols, UNKNOWN]
            current = current._replace(emission=np.pad(current.emission, [(0, 1), (0, 0)]))

        def model() -> HMM:
            return HMM(current.start, current.transition, current.emission.T, states, names)

        while len(history) < iterations and not converged:
            counts, likelihood = Tables(*(np.zeros(table.shape) for table in current)), 0.0
            for part, within, found in self._smoothed(current, symbols, bounds, pairs=True):
                likelihood += float(found.log_likelihoods.sum())
                inference.add_expected_counts(counts, part, within, found)
            current = Tables(
                as_probabilities(counts.start + smoothing),
                as_probabilities(counts.transition + smoothing, current.transition),
                as_probabilities(counts.emission.T + smoothing, current.emission.T).T.copy(),
            )
            if trace:
                passes.append(Pass(counts.start, counts.transition, counts.emission.T, model()))
            gain = likelihood - history[-1] if history else math.inf
            converged = (abs(gain) if smoothing else gain) < tolerance  # smoothing may cost some
            history.append(likelihood)
            progress(f"log-likelihood {likelihood:.6f}", len(history) / iterations)
        return Learning(model(), history, converged, passes)

    @overload
    def sample(self, length: int = 10, seed: Seed = None, n: None = None) -> Sample: ...
    @overload
    def sample(self, length: int = 10, seed: Seed = None, *, n: int) -> list[Sample]: ...
    def sample(self, length: int = 10, seed: Seed = None, n: int | None = None) -> Any:
        """A random run, or a list of n."""
        random = generator(seed)
        if n is not None:
            limits.within("n", n, limits.GENERATED_TEXTS)
            return [self.sample(length, random) for _ in range(n)]
        states = self.chain.walk(length, random)
        symbols = np.empty_like(states)
        draw(states, self.emission, random, symbols)
        return Sample(self._symbols.decode(symbols), self._states.decode(states))

    def _encode(
        self, sequences: Iterable[Observations], cells_for_a_step: int = 0
    ) -> tuple[Int64s, Int64s]:
        symbols, bounds = self._symbols.encode(sequences)
        most = limits.CELLS // (cells_for_a_step or len(self.states))
        if len(symbols) > most:
            limits.within(
                "for this task, the length of a sequence", int(np.diff(bounds).max()), most
            )
        return symbols, bounds

    def _smoothed(
        self, model: Tables, symbols: Int64s, bounds: Int64s, pairs: bool
    ) -> Iterator[tuple[Int64s, Int64s, Smoothed]]:
        """The symbols, bounds and forward-backward of a few sequences at a time, all possible."""
        blocks = bounds[:-1] * len(self.states) // _BLOCK
        firsts = np.flatnonzero(np.diff(blocks, prepend=-1)).tolist()
        for begin, end in pairwise([*firsts, len(blocks)]):
            part = symbols[bounds[begin] : bounds[end]]
            within = bounds[begin : end + 1] - bounds[begin]
            found = inference.forward_backward(model, part, within, pairs)
            if found.log_likelihoods.min() == -math.inf:
                with self._explaining(symbols, bounds):  # Viterbi says where the paths die.
                    viterbi.decode(model.in_logarithms(), symbols, bounds)
            yield part, within, found

    @contextmanager
    def _explaining(self, symbols: Int64s, bounds: Int64s) -> Iterator[None]:
        try:
            yield
        except NoPathError as error:
            raise self._impossible(symbols, bounds, error.step or 0) from None

    def _impossible(self, symbols: Int64s, bounds: Int64s, at: int) -> NoPathError:
        sequence = int(bounds.searchsorted(at, "right")) - 1
        step = at - int(bounds[sequence])
        which = f"sequence {sequence + 1}" if len(bounds) > 2 else "the sequence"
        symbol = self.symbols[symbols[at]]
        return NoPathError(
            f"{which} is impossible: every path dies at step {step + 1} ({symbol})", step
        )
