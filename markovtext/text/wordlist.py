"""Word lists that are prepared for searching once, however often they are passed in."""

import os
from collections.abc import Callable, Collection, Mapping
from typing import Any


class WordList(dict[str, str | None]):
    """A user dictionary as it was read: the tag of each word, or None."""

    def __init__(self, *entries: Any) -> None:
        super().__init__(*entries)
        self.pronunciations: dict[str, list[str]] = {}
        """The pinyin, or the codes of another input method, that entries came with."""
        self.stamp = object()
        """Replaced at each change, so that an unchanged list is known without a look at it."""


def _stamping(method: Callable[..., Any]) -> Callable[..., Any]:
    def changed(self: WordList, *arguments: Any, **keywords: Any) -> Any:
        self.stamp = object()
        return method(self, *arguments, **keywords)

    return changed


_CHANGES = "__setitem__ __delitem__ __ior__ clear pop popitem setdefault update"
for _name in _CHANGES.split():
    setattr(WordList, _name, _stamping(getattr(dict, _name)))


def key_of(words: Any) -> tuple[object, Any]:
    """A key that changes when a list does, and the list, which is read if it was an iterator.
    `words` is None, the path of a file, or a collection of words."""
    if words is None or isinstance(words, frozenset | tuple):
        return words, words
    if isinstance(words, WordList):
        return words.stamp, words
    if isinstance(words, str | os.PathLike):
        stat = os.stat(words) if os.path.isfile(words) else None
        key = (stat.st_dev, stat.st_ino, stat.st_mtime_ns, stat.st_size) if stat else object()
        return key, words
    if not isinstance(words, list | set | dict):
        words = dict(words) if isinstance(words, Mapping) else tuple(words)
    return words, words


def bytes_for(words: Collection[str]) -> int:
    """About the most that these words take once they are prepared, in strings, tables and tries."""
    return 400 * len(words) + 60 * sum(map(len, words))
