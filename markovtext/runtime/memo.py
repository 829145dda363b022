"""A cache of things that are large and slow to make, bounded in bytes."""

from collections.abc import Callable
from typing import Protocol

_RESULTS = 4
_BYTES = 256 << 20


class Measured(Protocol):
    """Anything that knows about how much memory it may come to take."""

    @property
    def nbytes(self) -> int: ...


class Memo[T: Measured]:
    """The last few results, as far as they fit. The latest is kept whatever its size, since its
    caller has just needed that much. Threads may share it.

    It holds no function of its owner's: in a reference cycle, large arrays would wait for a
    garbage collector that counts objects and not bytes.
    """

    def __init__(self) -> None:
        self._kept: list[tuple[object, T]] = []

    def get(self, key: object, make: Callable[[], T]) -> T:
        """The result for an equal key, or else a new one. A key need not be hashable."""
        for at, (known, result) in enumerate(kept := self._kept):
            if known is key or known == key:
                self._kept = [kept[at], *kept[:at], *kept[at + 1 :]] if at else kept
                return result
        result = make()
        kept = [(_copied(key), result), *self._kept[: _RESULTS - 1]]
        while len(kept) > 1 and sum(one.nbytes for _, one in kept) > _BYTES:
            kept.pop()
        self._kept = kept
        return result


def _copied(key: object) -> object:
    """What its owner changes later must not change a key that is kept."""
    if isinstance(key, dict):
        return {name: _copied(value) for name, value in key.items()}
    if isinstance(key, list):
        return list(map(_copied, key))
    return key.copy() if isinstance(key, set) else key
