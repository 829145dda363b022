"""`@kernel`: a hot loop, written once, that numba compiles when it is first called.

Loading numba takes longer than answering a short question, so inside `brief_work_interpreted()`
the same function runs as plain Python for as long as that is the quicker way. To mean the same
in both, a kernel and the functions that it calls keep to three rules: they allocate nothing, they
read and write arrays one element at a time, and they neither divide by 0, take its logarithm, nor
let a number that matters overflow. (`0.0 + x` widens a float32, as Python does and numba does not.)
"""

import dis
import pickle
import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache, cached_property
from types import CodeType, FunctionType, ModuleType
from typing import Any, get_type_hints

import numpy as np
import xxhash

from markovtext.runtime.arrays import CACHE_LINE

Variant = Callable[..., Hashable]

AHEAD = 8  # A loop asks to `prefetch` what it will need so many turns later.

# Nothing is allocated, so reference counting (_nrt) would only slow the calls between functions.
_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


@dataclass
class _Budget:
    microseconds: float


_budget: ContextVar[_Budget | None] = ContextVar("budget", default=None)


@contextmanager
def brief_work_interpreted(seconds: float = 0.3) -> Iterator[None]:
    """Interpret this thread's kernels until that would take more than `seconds` in all."""
    token = _budget.set(_Budget(seconds * 1e6))
    try:
        yield
    finally:
        _budget.reset(token)


class Kernel[**P, R]:
    """A function that runs compiled, or interpreted when there is little to do."""

    def __init__(
        self, function: Callable[P, R], cost: Callable[..., float], variant: Variant | None
    ) -> None:
        self.function: Any = function
        self._cost, self._variant = cost, variant
        self._entry_points: dict[Hashable, Callable[..., R]] = {}

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:
        result: R
        if budget := _budget.get():
            if self._cost(*args) < budget.microseconds:
                began = time.perf_counter()
                result = self.function(*map(_plain, args))
                budget.microseconds -= (time.perf_counter() - began) * 1e6
                return result
            budget.microseconds = 0
        try:
            result = self._entry_point(args)(*args)
        except EOFError, pickle.UnpicklingError:  # A cache file was cut short.
            self._compiled.recompile()
            result = self._entry_point(args)(*args)
        except OSError:  # The cache cannot be written after all, as on a full disk.
            self._compiled = _compile(self.function, cache=False)
            result = self._entry_point(args)(*args)
        return result

    def calling(self, variant: Variant, **functions: Callable[..., Any]) -> Kernel[P, R]:
        """This kernel, with other functions in place of those of these names."""
        return Kernel(_rebound(self.function, functions), self._cost, variant)

    def _entry_point(self, args: tuple[Any, ...]) -> Any:
        """What runs these arguments. Numba finds the machine code from the type of every array in
        every named tuple, which would be a third of the time of a `suggest`."""
        if not self._variant:
            return self._compiled
        if (variant := self._variant(*args)) not in self._entry_points:
            from numba import typeof

            self._entry_points[variant] = self._compiled.compile(tuple(map(typeof, args)))
        return self._entry_points[variant]

    @cached_property
    def _compiled(self) -> Any:
        try:
            return _compile(self.function, cache=True)
        except RuntimeError:  # no folder can hold a cache
            return _compile(self.function, cache=False)


def kernel[**P, R](
    cost: float | Callable[..., float], variant: Variant | None = None
) -> Callable[[Callable[P, R]], Kernel[P, R]]:
    """Mark a kernel. `cost` is roughly its interpreted time in microseconds: either for each
    element of the first argument, or as a function of the arguments.

    A kernel that is called often, on many arrays, may have a `variant`. That function of the
    arguments promises that where it gives the same, they have the same types and are contiguous.
    """
    estimate = cost if callable(cost) else lambda first, *_: cost * len(first)
    return lambda function: Kernel(function, estimate, variant)


def invariant(*_: Any) -> None:
    """The `variant` of a kernel whose arguments always have the same types."""


def prefetch(array: Any, index: int) -> None:
    """Start to load `array.flat[index]`, which need not exist. Interpreted, this does nothing."""


def prefetch_row(table: Any, row: int) -> None:
    """`prefetch` for each line of the processor's cache that a row has."""
    for column in range(0, table.shape[1], CACHE_LINE // table.itemsize):
        prefetch(table, row * table.shape[1] + column)


def digest(function: FunctionType) -> str:
    """Part of a cache file's name, since numba notices changes in the kernel's own file only. It
    covers all that the kernel can reach: functions, constants and the layout of named tuples."""
    return xxhash.xxh3_64_hexdigest(repr(_described(function)).encode())


def _described(value: Any) -> Any:
    if isinstance(value, FunctionType):
        named = [*_globals_of(value).values(), *value.__annotations__.values()]
        code = value.__code__
        for module in [one for one in named if isinstance(one, ModuleType)]:
            named += [vars(module)[name] for name in code.co_names if name in vars(module)]
        return [_described(code), list(map(_described, named))]
    if isinstance(value, CodeType):
        return [value.co_code, value.co_names, list(map(_described, value.co_consts))]
    if isinstance(value, type) and hasattr(value, "_fields"):
        return [(name, _described(kind)) for name, kind in get_type_hints(value).items()]
    return value if isinstance(value, int | float | str | tuple) else None


def _globals_of(function: FunctionType) -> dict[str, Any]:
    names = (i.argval for i in dis.get_instructions(function) if i.opname == "LOAD_GLOBAL")
    return {name: function.__globals__[name] for name in names if name in function.__globals__}


def _plain(value: Any) -> Any:
    """Memory views yield Python numbers, which are quick and, like numba's, not 32 bits wide."""
    if isinstance(value, np.ndarray):
        return value.data
    if isinstance(value, tuple):
        return tuple.__new__(type(value), map(_plain, value))
    return value.item() if isinstance(value, np.generic) else value


def _rebound(function: FunctionType, names: dict[str, Any]) -> FunctionType:
    copy = FunctionType(function.__code__, function.__globals__ | names, function.__name__)
    copy.__annotations__ = function.__annotations__
    return copy


def _compile(function: FunctionType, **options: bool) -> Any:
    """Compile a copy of `function` whose calls go to compiled copies of the functions it names."""
    import numba

    called = _globals_of(function).items()
    copy = _rebound(function, {n: _inlined(f) for n, f in called if isinstance(f, FunctionType)})
    if options.get("cache"):
        copy.__qualname__ += f"_{digest(function)}"
    settings: Any = _OPTIONS | options
    return numba.njit(copy, **settings)


@cache
def _inlined(function: FunctionType) -> Any:
    if function is prefetch:
        return _prefetch_instruction()
    return _compile(function, forceinline=True, no_cpython_wrapper=True)


def _prefetch_instruction() -> Any:
    from llvmlite import ir
    from numba import extending, types

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), ir.IntType(8).as_pointer())
        settings = [ir.IntType(32)(value) for value in (0, 3, 1)]  # It is data to read and keep.
        shape = ir.FunctionType(ir.VoidType(), [address.type, *(value.type for value in settings)])
        instruction = builder.module.declare_intrinsic("llvm.prefetch.p0", fnty=shape)
        builder.call(instruction, [address, *settings])
        return context.get_dummy_value()

    return extending.intrinsic(lambda _, array, index: (types.void(array, types.intp), generate))
