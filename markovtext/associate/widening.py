"""Searching further when some results are thrown away."""

from collections.abc import Callable, Iterable
from itertools import islice


def first_kept[T, U](
    search: Callable[[int], list[T]], keep: Callable[[list[T]], Iterable[U]], k: int, most: int
) -> list[U]:
    """The first k results that `keep` lets through. `search(n)` gives the n best, and is asked
    for more and more, up to `most`."""
    wanted = k
    while True:
        found = search(wanted)
        kept = list(islice(keep(found), k))
        if len(kept) == k or len(found) < wanted or wanted >= most:
            return kept
        wanted = min(4 * wanted, most)
