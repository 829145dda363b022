"""Answers to lines of input: on standard output, in a file, or in a file for each file read."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from pathlib import Path
from typing import Any, BinaryIO

from markovtext.cli import options
from markovtext.cli.output import note, write_parts
from markovtext.corpus.sources import Loading
from markovtext.errors import InputError
from markovtext.runtime import files

Answer = Callable[[str, list[str]], Iterable[str]]


class Queries:
    """What a command is to answer, and where. The destination is checked before any work."""

    def __init__(
        self, text: str | None, source: tuple[str, ...], loading: Loading, output: str | None
    ) -> None:
        from markovtext.corpus.containers import PACKED, expanded, suffix_of

        self.batches = options.named_queries(text, source, loading)
        self._paths = [Path(os.path.abspath(path)) for path in expanded(source)]
        self._has_many = len(self._paths) > 1 or any(
            path.is_dir() or path.suffix == ".zip" for path in self._paths
        )
        self.output = output
        self.is_folder = bool(output) and (
            os.path.isdir(output or "")
            or str(output).endswith(("/", os.sep))
            or (self._has_many and not Path(str(output)).suffix)
        )
        if output:
            target = Path(output).resolve()
            if any(target.is_relative_to(path.resolve()) for path in self._paths):
                raise InputError(f"cannot write {output}: it is the input, or inside it")
            if suffix_of(output) in PACKED:
                raise InputError(
                    f"cannot write {output}: the answers are text, so name a .txt file"
                )
            if not self.is_folder:
                _check(output)

    def named(self, answer: dict[str, Any], name: str) -> dict[str, Any]:
        """An answer in JSON, with the file of its line where there may be several."""
        return answer | {"file": name} if self._has_many else answer

    def file_for(self, name: str, suffix: str, taken: set[Path]) -> Path:
        """Where the answers for one file go: at the same place in the folder."""
        whole = Path(os.path.abspath(name))
        roots = [path if path.is_dir() else path.parent for path in self._paths] or [whole.parent]
        root = Path(os.path.commonpath(roots))
        inner = whole.relative_to(root) if whole.is_relative_to(root) else Path(whole.name)
        target = Path(str(self.output), inner.with_suffix(f".{suffix}"))
        while target in taken:
            target = target.with_suffix(
                f"{inner.suffix}.{suffix}" if inner.suffix else f"._.{suffix}"
            )
            inner = target
        taken.add(target)
        if target.resolve() in map(Path.resolve, self._paths):
            raise InputError(f"cannot write {target}: it is the input")
        return target


def write_answers(
    queries: Queries, suffix: str | None, begin: Callable[[], tuple[str, Answer]]
) -> None:
    """`begin` gives what a new file starts with, and the function that answers its lines. With no
    `suffix`, a file of text keeps its own."""

    def parts(batches: Iterable[tuple[str, list[str]]]) -> Iterator[Iterable[str]]:
        header, answer = begin()
        yield [header]
        yield from (answer(name, lines) for name, lines in batches)

    if not queries.output:
        for part in parts(queries.batches):
            write_parts(part, sys.stdout.write)
            sys.stdout.flush()
        return
    taken: set[Path] = set()
    by_file = groupby(queries.batches, lambda batch: batch[0])
    for name, batches in by_file if queries.is_folder else [("", queries.batches)]:
        target = (
            queries.file_for(name, suffix or _own_suffix(name), taken)
            if queries.is_folder
            else Path(queries.output)
        )
        if queries.is_folder:
            target.parent.mkdir(parents=True, exist_ok=True)
            _check(target)
        with files.replacing(target) as out:
            for part in parts(batches):
                write_parts(part, lambda text: out.write(text.encode(errors="backslashreplace")))
    note(f"wrote {queries.output}" + f": {len(taken):,} file(s)" * queries.is_folder)


def _own_suffix(name: str) -> str:
    from markovtext.corpus.containers import PACKED, suffix_of

    suffix = suffix_of(name)
    return suffix if suffix and suffix not in PACKED and name.lower().endswith(suffix) else "txt"


def _check(path: files.FilePath) -> None:
    """An earlier answer looks like a corpus that someone corrected, so nothing is replaced."""

    def never(_: BinaryIO) -> bool:
        return False

    files.check_destination(path, "empty", never)
