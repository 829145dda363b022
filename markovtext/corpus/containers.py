"""From what the user names (files, folders, wildcards, archives) to streams of bytes."""

import io
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path, PurePosixPath
from typing import IO, Any

from markovtext import limits
from markovtext.errors import InputError, Notify, ignore
from markovtext.files import FilePath

Stream = tuple[str, io.BufferedReader]  # with the name that messages give it
STDIN = "standard input"

_COMPRESSIONS = {b"\x1f\x8b": "gzip", b"BZh91AY": "bz2", b"\xfd7zXZ\0": "lzma"}
_NOT_TEXT = re.compile(
    r"\.(docx?|xlsx?|pptx?|od[st]|pdf|rtf|epub|jpe?g|png|gif|bmp|svg|webp|ico|mp[34]|wav|rar|7z"
    r"|zst|parquet|db|sqlite|bin|exe|dll|lnk|ini|pyc?|pkl|npy|mt|arpa)$",
    re.IGNORECASE,
)
_BINARY = (b"\x89MARKOV", b"\x89PNG", b"\xff\xd8\xff", b"%PDF", b"\xd0\xcf\x11\xe0", b"\x7fELF")
_ABOUT = re.compile(r"(readme|licen[cs]e|copying)(\.\w+)?$|~\$", re.IGNORECASE)
_DEEPEST = 4  # archives within archives
_FIRST_LOOK = limits.ARCHIVE_BYTES // limits.ARCHIVE_RATIO


def expanded(paths: FilePath | Iterable[FilePath]) -> list[str]:
    """The paths, with the wildcards that no shell expanded. A missing one is refused at once."""
    found: list[str] = []
    for path in map(str, [paths] if isinstance(paths, str | os.PathLike) else paths):
        if path == "-" or os.path.lexists(path):
            found.append(path)
        elif matches := sorted(import_module("glob").glob(path, recursive=True)):
            found += matches
        else:
            raise InputError(f"{path}: no such file or folder")
    return found


def streams(paths: FilePath | Iterable[FilePath], notify: Notify) -> Iterator[Stream]:
    """Each text file, in order of name. A stream is closed when the next is asked for."""
    paths = expanded(paths)
    folders = {Path(os.path.abspath(path)) for path in paths if os.path.isdir(path)}
    for path in paths:
        if path == "-":
            stdin: Any = sys.stdin.buffer
            yield STDIN, stdin
        elif _reached_from(folders, Path(os.path.abspath(path))):
            continue  # it is read with its folder, as happens with news/**
        elif os.path.isdir(path):
            for file in _walk(Path(path), notify, set()):
                yield from _opened(str(file), notify, named=False)
        else:
            yield from _opened(path, notify, named=True)


def _reached_from(folders: set[Path], path: Path) -> bool:
    """Whether a walk of one of the folders comes to the path."""
    above = folders.intersection(path.parents)
    return any(not _is_hidden(str(path.relative_to(folder))) for folder in above)


def _walk(folder: Path, notify: Notify, seen: set[Path]) -> Iterator[Path]:
    seen.add(folder.resolve())
    with _blamed_on(str(folder)):
        entries = sorted(entry for entry in folder.iterdir() if not _is_hidden(entry.name))
    for entry in entries:
        if entry.is_file():
            yield entry
        elif entry.is_dir() and entry.resolve() not in seen:
            yield from _walk(entry, notify, seen)
        else:
            notify(f"{entry}: left out, as it is no file of its own")


def _is_hidden(name: str) -> bool:
    parts = PurePosixPath(name.replace("\\", "/")).parts
    return any(part == "__MACOSX" or (part[0] == "." and part != "..") for part in parts)


def _opened(path: str, notify: Notify, named: bool) -> Iterator[Stream]:
    with _blamed_on(path), open(path, "rb") as file:
        if file.seekable():
            # A first look, which costs little, refuses a bomb before any work is spent on it.
            for _, stream in _Unpacker(path, file, ignore).unpack(path, file, named):
                while stream is not file and file.tell() < _FIRST_LOOK and stream.read(1 << 20):
                    pass
                if file.tell() >= _FIRST_LOOK:
                    break
            file.seek(0)
        yield from _Unpacker(path, file, notify).unpack(path, file, named)


@contextmanager
def _blamed_on(name: str) -> Iterator[None]:
    """Each decompressor has errors of its own, which all mean that this file cannot be read."""
    try:
        yield
    except (InputError, MemoryError):
        raise
    except Exception as error:
        cause = getattr(error, "strerror", None) or f"it is damaged or cut short ({error})"
        raise InputError(f"cannot read {name}: {cause}") from None


class _Unpacker:
    """Opens the archives in one file, and keeps count of what comes out of them."""

    def __init__(self, path: str, file: io.BufferedReader, notify: Notify) -> None:
        self._path, self._file, self._notify = path, file, notify
        self._unpacked = 0

    def unpack(
        self, name: str, stream: io.BufferedReader, named: bool, depth: int = 0
    ) -> Iterator[Stream]:
        head = re.sub(rb"^BZh\d", b"BZh9", stream.peek(512)[:512])
        module = next((m for magic, m in _COMPRESSIONS.items() if head.startswith(magic)), None)
        limits.within(f"the depth of archives in {self._path}", depth, _DEEPEST, least=0)
        archive = head.startswith((b"PK\3\4", b"PK\5\6")) or head[257:262] == b"ustar"
        binary = head.startswith(_BINARY) or (b"\0" * 4 in head and not (module or archive))
        if binary or (_NOT_TEXT.search(name) and (archive or not named)):
            if named:
                raise InputError(f"{name} is not a text file: save it as .txt, .csv or .jsonl")
            self._notify(f"{name}: left out, as it is not a text file")
        elif not named and _ABOUT.match(Path(name).name):
            self._notify(f"{name}: left out, as it is not part of a corpus")
        elif module:
            inner = self._metered(name, import_module(module).open(stream))
            yield from self.unpack(name, inner, named, depth + 1)
        elif archive:
            for member, data in (_zip_members if head[:2] == b"PK" else _tar_members)(stream):
                if not _is_hidden(member):
                    inner = self._metered(f"{name}/{member}", data)
                    yield from self.unpack(f"{name}/{member}", inner, False, depth + 1)
        else:
            yield name, stream

    def _metered(self, name: str, source: IO[bytes]) -> io.BufferedReader:
        def read(size: int) -> bytes:
            with _blamed_on(name):
                data = source.read(size)
            self._unpacked += len(data)
            packed = self._file.tell() if self._file.seekable() else self._unpacked
            if self._unpacked > max(limits.ARCHIVE_BYTES, limits.ARCHIVE_RATIO * packed):
                raise InputError(
                    f"{self._path} unpacks to over {limits.ARCHIVE_RATIO} times its size, which no "
                    "real text does: if it is sound, unpack it first"
                )
            return data

        return io.BufferedReader(_Reader(read), 1 << 18)


class _Reader(io.RawIOBase):
    def __init__(self, read: Callable[[int], bytes]) -> None:
        self._read = read

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._read(len(buffer))
        buffer[: len(data)] = data
        return len(data)


def _zip_members(stream: io.BufferedReader) -> Iterator[tuple[str, IO[bytes]]]:
    import zipfile

    with zipfile.ZipFile(stream if stream.seekable() else io.BytesIO(stream.read())) as archive:
        for member in sorted(archive.infolist(), key=lambda member: member.filename):
            if not member.is_dir():
                with archive.open(member) as data:
                    yield member.filename, data


def _tar_members(stream: io.BufferedReader) -> Iterator[tuple[str, IO[bytes]]]:
    import tarfile

    with tarfile.open(fileobj=stream, mode="r|") as archive:
        for member in archive:
            if member.isfile() and (data := archive.extractfile(member)):
                yield member.name, data
