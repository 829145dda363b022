"""The model file: named arrays and metadata, versioned and checksummed (docs/format.md)."""

import io
import json
import mmap
import os
import re
import struct
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any, BinaryIO, NamedTuple

import numpy as np
import xxhash
from numpy.typing import NDArray

from markovtext.errors import ModelError
from markovtext.runtime import files
from markovtext.runtime.arrays import aligned_empty, frozen
from markovtext.runtime.files import FilePath

FORMAT = 3  # the newest
MAGIC = b"\x89MARKOV\n"
_PRELUDE = struct.Struct("<8sIIQ")  # magic, format, header bytes, checksum of all that follows
_ALIGNMENT = 64
_KINDS = {"ngram": "an n-gram model", "tagger": "a tagger"}


class Stored(NamedTuple):
    """The contents of a model file."""

    kind: str
    meta: dict[str, Any]
    arrays: Mapping[str, NDArray[Any]]
    format: int = FORMAT
    mapping: tuple[str, bytes] | None = None  # a mapped file's path, and its prelude

    def __reduce__(self) -> tuple[Any, ...]:
        """A mapped model is pickled as the name of its file, for as long as that holds it."""
        if self.mapping and _prelude_of(self.mapping[0]) == self.mapping[1]:
            return _mapped_again, self.mapping
        return _read_only, self[:4]


def check_destination(path: FilePath, kind: str) -> None:
    """Raise unless a model can be saved at `path` with no harm but to an older one of its kind."""

    def is_alike(file: BinaryIO) -> bool:
        head = file.read(1 << 16)  # the header's keys are sorted, so `kind` precedes users' words
        found = re.search(rb'"kind": "(\w+)"', head)
        return head.startswith(MAGIC) and (not found or found[1].decode() == kind)

    files.check_destination(path, _KINDS[kind], is_alike)


def save(path: FilePath, model: Stored) -> None:
    """`write`, unless that would overwrite anything but a model of the same kind."""
    check_destination(path, model.kind)
    write(path, model)


def write(path: FilePath, model: Stored) -> None:
    """Write the file whole or not at all."""
    arrays = dict(sorted(model.arrays.items()))
    listing = [[name, array.dtype.str, array.shape] for name, array in arrays.items()]
    contents = {"kind": model.kind, "meta": model.meta, "arrays": listing}
    header = json.dumps(contents, sort_keys=True).encode()

    def body() -> Iterator[Any]:
        yield header
        position = _PRELUDE.size + len(header)
        for array in arrays.values():
            padding = -position % _ALIGNMENT
            yield bytes(padding)
            yield np.ascontiguousarray(array).reshape(-1).data
            position += padding + array.nbytes

    checksum = xxhash.xxh3_64(seed=model.format - 1)
    for part in body():
        checksum.update(part)
    with files.replacing(path) as out:
        out.write(_PRELUDE.pack(MAGIC, model.format, len(header), checksum.intdigest()))
        for part in body():
            out.write(part)


def load(path: FilePath, kind: str | None = None, mapped: bool = False) -> Stored:
    """Read the file and verify all of it, since compiled loops trust its every index. A `mapped`
    file opens sooner and is shared between processes, but must not be written to while in use."""
    try:
        with open(path, "rb") as file:
            if (start := file.read(len(MAGIC))) != MAGIC:
                advice = ": a history goes with --history" * start.startswith(b"SQLite")
                raise ModelError(f"{path} is not a markovtext model{advice}")
            data = _contents(file, mapped)
    except OSError as error:
        raise ModelError(f"cannot open the model {path}: {error.strerror}") from None
    damaged = ModelError(f"{path} is damaged or cut short: copy or train it again")
    if len(data) < _PRELUDE.size:
        raise damaged
    _, version, header_size, checksum = _PRELUDE.unpack_from(data)
    if version > FORMAT:
        raise ModelError(
            f"{path} has format {version}, and this markovtext reads format {FORMAT}: "
            "upgrade markovtext"
        )
    if not version or xxhash.xxh3_64_intdigest(data[_PRELUDE.size :], version - 1) != checksum:
        raise damaged
    try:
        model = _unpack(data, _PRELUDE.size + header_size)
    except ValueError, KeyError, TypeError:
        raise damaged from None
    if kind and model.kind != kind:
        found = _KINDS.get(model.kind, "another kind of model")
        raise ModelError(f"{path} is {found}, but {_KINDS[kind]} is needed here")
    mapping = (os.path.abspath(path), bytes(data[: _PRELUDE.size])) if mapped else None
    return model._replace(format=version, mapping=mapping)


def _prelude_of(path: str) -> bytes | None:
    with suppress(OSError), open(path, "rb") as file:
        return file.read(_PRELUDE.size)
    return None


def _mapped_again(path: str, prelude: bytes) -> Stored:
    model = load(path, mapped=True)
    if model.mapping != (path, prelude):
        raise ModelError(f"{path} has changed since the model that maps it was pickled")
    return model


def _read_only(kind: str, meta: dict[str, Any], arrays: Mapping[str, Any], version: int) -> Stored:
    """Kernels would be compiled again for arrays that can be written."""
    frozen(arrays.values())
    return Stored(kind, meta, arrays, version)


def _contents(file: io.BufferedReader, mapped: bool) -> memoryview:
    if mapped:
        return memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
    size = os.fstat(file.fileno()).st_size
    data = aligned_empty((size,), np.uint8).data
    file.seek(0)
    return data[: file.readinto(data)].toreadonly()


def _unpack(data: memoryview, position: int) -> Stored:
    header = json.loads(bytes(data[_PRELUDE.size : position]))
    arrays = {}
    for name, dtype, shape in header["arrays"]:
        position += -position % _ALIGNMENT
        flat = np.frombuffer(data, dtype, int(np.prod(shape)), position)
        arrays[name] = flat.reshape(shape)
        position += flat.nbytes
    if position != len(data):
        raise ValueError("the header does not describe the file")
    return Stored(header["kind"], header["meta"], arrays)
