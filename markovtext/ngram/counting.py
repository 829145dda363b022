"""Running `counts` over a whole corpus: in chunks, in threads or on a Dask cluster."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import chain, pairwise
from types import SimpleNamespace
from typing import Any

from markovtext.errors import InputError, MarkovTextError, Progress
from markovtext.ngram.counts import Counts, count_text, merge_all
from markovtext.runtime.parallel import batches, mapped, threaded
from markovtext.text import checks
from markovtext.text.boundaries import AT_LINES, AT_SENTENCES, passages
from markovtext.text.tokenizer import Text, Tokenizer
from markovtext.text.weights import Weighted, WeightedLines

CHUNK = 1 << 20  # characters
_CHUNKS_IN_A_TASK = 4


def count_corpus(
    tokenizer: Tokenizer, order: int, texts: Iterable[Text], cluster: str | None, progress: Progress
) -> Counts:
    """Count all the texts. Neither the chunking nor the workers have any effect on the result."""
    chunks = chunked(tokenizer, texts)
    if cluster:
        parts = _on_cluster(cluster, tokenizer, order, chunks)
    else:
        parts = threaded(partial(count_text, tokenizer, order), chunks, spare=0)

    def reported() -> Iterator[Counts]:
        tokens = 0
        for part in parts:
            tokens += part.tokens
            progress(f"counting: {tokens:,} tokens", None)
            yield part

    counts = merge_all(reported())
    if counts is None or not len(counts.words.starts):
        raise InputError("the corpus is empty: it has no words to train on")
    return counts


def refuse_path(texts: object) -> None:
    """The name of a file or a folder is no corpus."""
    if isinstance(texts, os.PathLike) or (isinstance(texts, str) and os.path.exists(texts)):
        raise InputError(f"{texts} is a path, and texts are needed: pass it through read_texts")


def chunked(tokenizer: Tokenizer, texts: Iterable[Text]) -> Iterator[str]:
    """The texts, gathered or split into chunks of whole sentences."""
    refuse_path(texts)
    at = AT_SENTENCES if tokenizer.folds else AT_LINES
    lines = map(tokenizer.line, checks.each(checks.words, texts))

    def parts(batch: list[str]) -> Iterable[str]:
        if Weighted in map(type, batch):
            return [WeightedLines.of([text for text in batch if getattr(text, "weight", 1)])]
        return passages("\n".join(batch), CHUNK, at)

    return chain.from_iterable(map(parts, batches(lines, CHUNK)))


def sentences_of(tokenizer: Tokenizer, texts: Iterable[Text]) -> list[str]:
    """The texts, split where the tokenizer begins a sentence."""

    def split(chunk: str) -> list[str]:
        cut = tokenizer.cut(chunk)
        starts = cut.normalised.original(cut.spans.starts[cut.opens[:-1]])
        found = [chunk[start:end] for start, end in pairwise([*starts.tolist(), len(chunk)])]
        if isinstance(chunk, WeightedLines):
            return list(map(Weighted, found, chunk.at(starts).tolist(), strict=True))
        return found

    return list(chain.from_iterable(threaded(split, chunked(tokenizer, texts), spare=0)))


def _count_chunks(tokenizer: Tokenizer, order: int, chunks: list[str]) -> Counts | None:
    return merge_all(count_text(tokenizer, order, chunk) for chunk in chunks)


def _on_cluster(
    address: str, tokenizer: Tokenizer, order: int, chunks: Iterable[str]
) -> Iterator[Counts]:
    """A task carries its own text, so the scheduler can run it again if its worker dies."""
    try:
        from distributed import Client
    except ImportError:
        raise InputError("--cluster needs Dask: install markovtext's `cluster` extra") from None
    try:
        client = Client(address, timeout=10, set_as_default=False)
    except OSError, ValueError:
        raise InputError(f"no Dask scheduler answers at {address}") from None
    with _quiet_dask(), client:
        try:
            client.wait_for_workers(1, timeout=60)
            ahead = 2 * sum(client.nthreads().values())
            tasks = batches(chunks, CHUNK * _CHUNKS_IN_A_TASK)
            count = partial(_count_chunks, tokenizer, order)
            # The client's own futures fail with the scheduler; its executor's wait for ever.
            executor: Any = SimpleNamespace(submit=partial(client.submit, pure=False))
            yield from filter(None, mapped(executor, count, tasks, ahead))
        except MarkovTextError:
            raise
        except Exception as error:  # a lost scheduler shows as any of several errors
            raise InputError(f"the cluster at {address} failed: {error!r}") from None


@contextmanager
def _quiet_dask() -> Iterator[None]:
    """Dask logs a traceback for each task that a failure touches, and we report it once."""
    import logging

    loggers = [logging.getLogger(name) for name in ("distributed", "tornado", "asyncio")]
    levels = [logger.level for logger in loggers]
    for logger in loggers:
        logger.setLevel(logging.CRITICAL + 1)
    try:
        yield
    finally:
        for logger, level in zip(loggers, levels, strict=True):
            logger.setLevel(level)
