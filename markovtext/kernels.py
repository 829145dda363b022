"""`@kernel`: a hot loop, written once, that numba compiles when it is first called.

Loading numba takes longer than answering a short question, so inside `brief_work_interpreted()`
the same function runs as plain Python for as long as that is the quicker way. To mean the same
in both, a kernel and the functions that it calls keep to three rules: they allocate nothing, they
read and write arrays one element at a time, and they neither divide by 0 nor take its logarithm.
(`0.0 + x` widens a float32, as Python does and numba does not.)
"""

import dis
import pickle
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from types import FunctionType
from typing import Any, Generic, ParamSpec, TypeVar

import numpy as np
import xxhash

P = ParamSpec("P")
R = TypeVar("R")

# Nothing is allocated, so reference counting (_nrt) would only slow the calls between functions.
_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


@dataclass
class _Budget:
    microseconds: float


_budget: ContextVar[_Budget | None] = ContextVar("budget", default=None)


@contextmanager
def brief_work_interpreted(seconds: float = 0.2) -> Iterator[None]:
    """Interpret this thread's kernels until that would take more than `seconds` in all."""
    token = _budget.set(_Budget(seconds * 1e6))
    try:
        yield
    finally:
        _budget.reset(token)


class Kernel(Generic[P, R]):
    """A function that runs compiled, or interpreted when there is little to do."""

    def __init__(self, function: Callable[P, R], cost: Callable[..., float]) -> None:
        self.function: Any = function
        self._cost = cost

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
            result = self._compiled(*args)
        except (EOFError, pickle.UnpicklingError):  # a cache file was cut short
            self._compiled.recompile()
            result = self._compiled(*args)
        except OSError:  # the cache cannot be written after all, as on a full disk
            self._compiled = _compile(self.function, cache=False)
            result = self._compiled(*args)
        return result

    @cached_property
    def _compiled(self) -> Any:
        try:
            return _compile(self.function, cache=True)
        except RuntimeError:  # no folder can hold a cache
            return _compile(self.function, cache=False)


def kernel(cost: float | Callable[..., float]) -> Callable[[Callable[P, R]], Kernel[P, R]]:
    """Mark a kernel. `cost` is roughly its interpreted time in microseconds: either for each
    element of the first argument, or as a function of the arguments."""
    estimate = cost if callable(cost) else lambda first, *_: cost * len(first)
    return lambda function: Kernel(function, estimate)


def prefetch(array: Any, index: int) -> None:
    """Start to load `array.flat[index]`, which need not exist. Only compiled code does anything."""


def _prefetch_instruction() -> Any:
    from llvmlite import ir
    from numba import extending, types

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), ir.IntType(8).as_pointer())
        settings = [ir.IntType(32)(value) for value in (0, 3, 1)]  # read, keep, data
        shape = ir.FunctionType(ir.VoidType(), [address.type, *(value.type for value in settings)])
        instruction = builder.module.declare_intrinsic("llvm.prefetch.p0", fnty=shape)
        builder.call(instruction, [address, *settings])
        return context.get_dummy_value()

    return extending.intrinsic(lambda _, array, index: (types.void(array, types.intp), generate))


def _plain(value: Any) -> Any:
    """Memory views yield Python numbers, which are quick and, like numba's, not 32 bits wide."""
    if isinstance(value, np.ndarray):
        return value.data
    if isinstance(value, tuple):
        return tuple.__new__(type(value), map(_plain, value))
    return value


def _compile(function: FunctionType, **options: bool) -> Any:
    """Compile a copy of `function` whose calls go to compiled copies of the functions it names."""
    import numba

    scope = dict(function.__globals__)
    for instruction in dis.get_instructions(function):
        name = instruction.argval
        if instruction.opname == "LOAD_GLOBAL" and isinstance(scope.get(name), FunctionType):
            scope[name] = _inlined(scope[name])
    copy = FunctionType(function.__code__, scope, function.__name__)
    copy.__qualname__ += f"_{_source_digest()}"
    settings: Any = _OPTIONS | options
    return numba.njit(copy, **settings)


@cache
def _inlined(function: FunctionType) -> Any:
    if function is prefetch:
        return _prefetch_instruction()
    return _compile(function, forceinline=True, no_cpython_wrapper=True)


@cache
def _source_digest() -> str:
    """Part of each cache file's name, since numba does not notice changes in a callee's file."""
    sources = sorted(Path(__file__).parent.rglob("*.py"))
    code = (path.read_bytes() for path in sources)
    return xxhash.xxh32_hexdigest(b"".join(text for text in code if b"@kernel" in text))
