"""Work on a stream in several threads, in order and in bounded memory."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sized
from itertools import chain, islice
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future


# Beyond a few threads, the parts of a job that hold the GIL leave nothing to gain.
_MOST_THREADS = 4


def threaded[T, R](function: Callable[[T], R], items: Iterable[T], spare: int = 1) -> Iterator[R]:
    """Like `map`. A lone item is done in the calling thread. A `spare` thread keeps the cores busy
    while another waits for the GIL, and costs the memory of one more item."""
    items = iter(items)
    head = list(islice(items, 2))
    if len(head) < 2:
        yield from map(function, head)
        return
    from concurrent.futures import ThreadPoolExecutor

    threads = min((os.process_cpu_count() or 1) + spare, _MOST_THREADS)
    with ThreadPoolExecutor(threads) as pool:
        yield from mapped(pool, function, chain(head, items), ahead=threads + 1)


def mapped[T, R](
    executor: "Executor", function: Callable[[T], R], items: Iterable[T], ahead: int
) -> Iterator[R]:
    """Like `executor.map`, with no more than `ahead` items under way."""
    pending: deque[Future[R]] = deque()
    for item in items:
        pending.append(executor.submit(function, item))
        if len(pending) >= ahead:
            yield pending.popleft().result()
    while pending:
        yield pending.popleft().result()


def together[T, R](first: Callable[[], T], second: Callable[[], R], large: bool) -> tuple[T, R]:
    """The results of two jobs, which are done at once if they are `large` enough for a thread."""
    if not large:
        return first(), second()
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(1) as pool:
        other = pool.submit(second)
        return first(), other.result()


def batches[S: Sized](items: Iterable[S], size: int) -> Iterator[list[S]]:
    """Gather items into lists whose lengths add up to about `size`."""
    batch: list[S] = []
    room = size
    for item in items:
        batch.append(item)
        room -= len(item) + 1
        if room <= 0:
            yield batch
            batch, room = [], size
    if batch:
        yield batch
