"""From what the user names (files, folders, wildcards, archives) to streams of bytes."""

import io
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path, PurePosixPath
from typing import IO, Any, NamedTuple

from markovtext import limits
from markovtext.errors import InputError, Notify, ignore
from markovtext.runtime.files import FilePath

STDIN = "standard input"

ZSTD = "compression.zstd"
_COMPRESSIONS = {
    "gzip": rb"\x1f\x8b",
    "bz2": rb"BZh\d1AY",
    "lzma": rb"\xfd7zXZ\0",
    ZSTD: rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18",  # a frame, or one to be skipped
}
PACKED = {"docx": "word", "docm": "word", "parquet": "parquet"} | dict.fromkeys(
    ("xlsx", "xlsm", "xls", "ods"), "spreadsheet"
)
"""The formats that are not text, by suffix."""

_SUFFIX = re.compile(r"\.(\w+?)(?:\.(?:gz|bz2|xz|zst))?$", re.IGNORECASE)
_OTHER = re.compile(  # documents and archives that are refused even by name
    r"doc|dot[xm]|xlsb|xlt[xm]|pptx?|od[tp]|wps|et|pdf|rtf|eml|mbox|msg|mht|epub|rar|7z|lz4"
)
_NOT_TEXT = re.compile(
    rf"{_OTHER.pattern}|mobi|jpe?g|png|gif|bmp|svg|webp|ico|mp[34]|wav|br|db|sqlite|bin"
    r"|exe|dll|lnk|ini|pyc?|pkl|np[yz]|mt|arpa|css|js"
)
_BINARY = re.compile(
    rb"\x89MARKOV|\x89PNG|\xff\xd8\xff|%PDF|\xd0\xcf\x11\xe0|\x7fELF|\{\\rtf|\x04\x22\x4d\x18|PAR1"
    rb"|Rar!\x1a|7z\xbc\xaf|GIF8|.*\0{4}",
    re.DOTALL,
)
_ABOUT = re.compile(r"(readme|licen[cs]e|copying)(\.\w+)?$|~\$", re.IGNORECASE)
_CODE_PAGES = ("utf-8", "gb2312", "cp950", "gb18030")
_DEEPEST = 4  # archives within archives
_FIRST_LOOK = limits.ARCHIVE_BYTES // limits.ARCHIVE_RATIO


class Stream(NamedTuple):
    """The bytes of one file."""

    name: str  # as messages give it
    data: Any  # a binary file
    named: bool  # by the user, and not just found in a folder or an archive


def suffix_of(name: str) -> str:
    """In lower case, without its dot, and past that of a compression."""
    return match[1].lower() if (match := _SUFFIX.search(name)) else ""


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


def streams(
    paths: FilePath | Iterable[FilePath], notify: Notify, keep: str = ""
) -> Iterator[Stream]:
    """Each file that can be read, in order of name. A stream is closed when the next is asked for.
    `keep` is a suffix that is wanted although no corpus has it, or "packed" to unpack no zip."""
    paths = expanded(paths)
    folders = {Path(os.path.abspath(path)) for path in paths if os.path.isdir(path)}
    for path in paths:
        if path == "-":
            yield Stream(STDIN, sys.stdin.buffer, True)
        elif _reached_from(folders, Path(os.path.abspath(path))):
            continue  # it is read with its folder, as happens with news/**
        elif os.path.isdir(path):
            for file in _walk(Path(path), notify, set()):
                yield from _opened(str(file), notify, keep, named=False)
        else:
            yield from _opened(path, notify, keep, named=True)


def _reached_from(folders: set[Path], path: Path) -> bool:
    """Whether a walk of one of the folders comes to the path."""
    above = folders.intersection(path.parents)
    return any(not _is_hidden(str(path.relative_to(folder))) for folder in above)


def _walk(folder: Path, notify: Notify, seen: set[Path]) -> Iterator[Path]:
    seen.add(folder.resolve())
    with blamed_on(str(folder)):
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


def _opened(path: str, notify: Notify, keep: str, named: bool) -> Iterator[Stream]:
    with blamed_on(path), open(path, "rb") as file:
        if file.seekable() and suffix_of(path) not in PACKED:
            # A first look, which costs little, refuses a bomb before any work is spent on it.
            for _, stream, _ in _Unpacker(path, file, ignore, keep).unpack(path, file, named):
                while stream is not file and file.tell() < _FIRST_LOOK and stream.read(1 << 20):
                    pass
                if file.tell() >= _FIRST_LOOK:
                    break
            file.seek(0)
        yield from _Unpacker(path, file, notify, keep).unpack(path, file, named)


@contextmanager
def blamed_on(name: str) -> Iterator[None]:
    """Each decompressor has errors of its own, which all mean that this file cannot be read."""
    try:
        yield
    except InputError, MemoryError:
        raise
    except Exception as error:
        said = " ".join(str(error).split())
        cause = getattr(error, "strerror", None) or f"it is damaged or cut short ({said})"
        is_sound = isinstance(error, RuntimeError)  # it has a password, or a method that we lack
        raise InputError(f"cannot read {name}: {said if is_sound else cause}") from None


class _Unpacker:
    """Opens the archives in one file, and keeps count of what comes out of them."""

    def __init__(self, path: str, file: io.BufferedReader, notify: Notify, keep: str) -> None:
        self._path, self._file, self._notify, self._keep = path, file, notify, keep
        self._unpacked = 0

    def unpack(
        self, name: str, stream: io.BufferedReader, named: bool, depth: int = 0
    ) -> Iterator[Stream]:
        head, suffix = stream.peek(512)[:512], suffix_of(name)
        module = next((m for m, magic in _COMPRESSIONS.items() if re.match(magic, head)), None)
        limits.within(f"the depth of archives in {self._path}", depth, _DEEPEST, lowest=0)
        archive = head.startswith((b"PK\3\4", b"PK\5\6")) or head[257:262] == b"ustar"
        packed = suffix in PACKED or (self._keep == "packed" and named)
        by_name = suffix != self._keep and (_OTHER if named else _NOT_TEXT).fullmatch(suffix)
        if by_name or (_BINARY.match(head) and not (module or archive or packed)):
            if named:
                raise InputError(f"{name} is not a text file: save it as .txt, .docx or .csv")
            self._notify(f"{name}: left out, as it is not a text file")
        elif not named and _ABOUT.match(Path(name).name):
            self._notify(f"{name}: left out, as it is not part of a corpus")
        elif packed and not module:
            file = _seekable(stream)  # an Office file is a zip, and has the same limit
            for _, data in _zip_members(file) if archive else ():
                inner = self._metered(name, data)
                while inner.read(1 << 20):
                    pass
            file.seek(0)
            yield Stream(name, file, named)
        elif module:
            inner = self._metered(name, _decompressed(module, stream))
            yield from self.unpack(name, inner, named, depth + 1)
        elif archive:
            for member, data in (_zip_members if head[:2] == b"PK" else _tar_members)(stream):
                if not _is_hidden(member):
                    inner = self._metered(f"{name}/{member}", data)
                    yield from self.unpack(f"{name}/{member}", inner, False, depth + 1)
        else:
            yield Stream(name, stream, named)

    def _metered(self, name: str, source: IO[bytes]) -> io.BufferedReader:
        def read(size: int) -> bytes:
            with blamed_on(name):
                data = source.read(size)
            self._unpacked += len(data)
            packed = self._file.tell() if self._file.seekable() else self._unpacked
            if self._unpacked > max(limits.ARCHIVE_BYTES, limits.ARCHIVE_RATIO * packed):
                raise InputError(
                    f"{self._path} unpacks to over {limits.ARCHIVE_RATIO} times its size, which no "
                    "real text does: if it is sound, unpack it or save it as text first"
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


def _seekable(stream: io.BufferedReader) -> Any:
    """The stream, or its bytes in memory if it can only be read in order."""
    return stream if stream.seekable() else io.BytesIO(stream.read())


def _decompressed(module: str, stream: IO[bytes]) -> Any:
    library = import_module(module)
    window = {library.DecompressionParameter.window_log_max: 31} if module == ZSTD else None
    file = library.open(stream, options=window) if window else library.open(stream)
    file._buffer.raw._trailing_error = ()  # bz2 and lzma take a damaged later stream for the end
    return file


def _zip_members(stream: io.BufferedReader) -> Iterator[tuple[str, IO[bytes]]]:
    import zipfile

    file = _seekable(stream)
    with zipfile.ZipFile(file) as archive:  # Windows writes names in its code page, unmarked
        unmarked = (one.orig_filename for one in archive.infolist() if not one.flag_bits & 0x800)
        names = "\n".join(unmarked).encode("cp437")
    fitting = (one for one in _CODE_PAGES if "\ufffd" not in str(names, one, "replace"))
    with zipfile.ZipFile(file, metadata_encoding=next(fitting, None)) as archive:
        for member in sorted(archive.infolist(), key=lambda member: member.filename):
            if not member.is_dir():
                with archive.open(member) as data:
                    yield member.filename, data


def _tar_members(stream: io.BufferedReader) -> Iterator[tuple[str, IO[bytes]]]:
    import tarfile

    class Checked(tarfile.TarInfo):
        @classmethod
        def fromtarfile(cls, archive: tarfile.TarFile) -> Any:
            try:
                return super().fromtarfile(archive)
            except (tarfile.InvalidHeaderError, tarfile.TruncatedHeaderError) as error:  # type: ignore[attr-defined]
                raise tarfile.ReadError(error) from None  # tarfile takes these for the end

    with tarfile.open(fileobj=stream, mode="r|", tarinfo=Checked, ignore_zeros=True) as archive:
        for member in archive:
            if member.isfile() and (data := archive.extractfile(member)):
                yield member.name, data
