"""Word lists that are prepared for searching once, however often they are passed in."""

import os
from collections.abc import Callable, Mapping
from typing import Any, Generic, TypeVar

T = TypeVar("T")
_KEPT = 4


class WordList(dict[str, str | None]):
    """A user dictionary as it was read: the tag of each word, or None."""

    def __init__(self, *entries: Any) -> None:
        super().__init__(*entries)
        self.readings: dict[str, str] = {}
        """The pinyin of the entries that came with their own."""
        self.stamp = object()
        """Replaced at each change, so that an unchanged list is known without a look at it."""


def _stamping(method: Callable[..., Any]) -> Callable[..., Any]:
    def changed(self: WordList, *arguments: Any, **keywords: Any) -> Any:
        self.stamp = object()
        return method(self, *arguments, **keywords)

    return changed


for _name in (
    "__setitem__",
    "__delitem__",
    "__ior__",
    "clear",
    "pop",
    "popitem",
    "setdefault",
    "update",
):
    setattr(WordList, _name, _stamping(getattr(dict, _name)))


class Prepared(Generic[T]):
    """`prepare`, with the results for the last few lists kept."""

    def __init__(self, prepare: Callable[[Any], T]) -> None:
        self._prepare = prepare
        self._kept: list[tuple[Any, T]] = []

    def __call__(self, given: Any) -> T:
        """`given` is None, the path of a file, or a collection of words."""
        key = given
        if given is None or isinstance(given, frozenset | tuple):
            pass
        elif isinstance(given, WordList):
            key = given.stamp
        elif isinstance(given, str | os.PathLike):
            stat = os.stat(given) if os.path.isfile(given) else None
            key = (stat.st_dev, stat.st_ino, stat.st_mtime_ns, stat.st_size) if stat else object()
        elif not isinstance(given, list | set | dict):
            key = given = dict(given) if isinstance(given, Mapping) else tuple(given)
        for at, (known, result) in enumerate(kept := self._kept):
            if known is key or known == key:
                self._kept = [kept[at], *kept[:at], *kept[at + 1 :]] if at else kept
                return result
        result = self._prepare(given)
        copy = key.copy() if isinstance(key, list | set | dict) else key
        self._kept = [(copy, result), *self._kept[: _KEPT - 1]]
        return result
