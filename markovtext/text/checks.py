"""Refusing what is passed in place of text, such as the None or NaN of a table's empty cell."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from operator import itemgetter
from typing import Any

from markovtext.errors import InputError


def text(given: object) -> str:
    """A string."""
    if not isinstance(given, str):
        raise _needed("a text", given)
    return given


def words(given: Any) -> Any:
    """A string, or a collection of them. An iterator comes back as a list."""
    given = list(given) if isinstance(given, Iterator) else given
    try:
        if not isinstance(given, str):
            "".join(given)
    except TypeError:
        raise _needed("a text or a list of words", given) from None
    return given


def tagged(given: Any) -> Sequence[tuple[str, str]]:
    """Words with their tags."""
    sentence: Sequence[tuple[str, str]] = list(given) if isinstance(given, Iterator) else given
    try:
        "".join(map(itemgetter(0), sentence))
    except TypeError, LookupError:
        raise _needed("a sequence of (word, tag) pairs", given) from None
    return sentence


def each[T](check: Callable[[Any], T], batch: object) -> Iterator[T]:
    """The items of a batch, checked as they are taken. A string is a batch of one."""
    if not isinstance(batch, Iterable):
        raise _needed("a collection", batch)
    if hasattr(batch, "columns"):  # pandas would give their names
        raise InputError("one column of the table is needed, not all of it")
    return map(check, [batch] if isinstance(batch, str) else batch)


def _needed(what: str, given: object) -> InputError:
    return InputError(f"{what} is needed, not {given!r:.60}")
