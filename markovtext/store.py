"""The model file: named arrays and metadata, versioned and checksummed (docs/format.md)."""

import json
import mmap
import struct
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
import xxhash
from numpy.typing import NDArray

from markovtext import files
from markovtext.errors import ModelError
from markovtext.files import FilePath

FORMAT = 1
MAGIC = b"\x89MARKOV\n"
_PRELUDE = struct.Struct("<8sIIQ")  # magic, format, header bytes, checksum of all that follows
_ALIGNMENT = 64
_KINDS = {"ngram": "an n-gram model", "tagger": "a tagger"}


class Stored(NamedTuple):
    """The contents of a model file."""

    kind: str
    meta: dict[str, Any]
    arrays: Mapping[str, NDArray[Any]]


def check_destination(path: FilePath) -> None:
    """Raise unless a model can be saved at `path` with no harm to anything but an older model."""
    files.check_destination(path, "a model", lambda head: head.startswith(MAGIC))


def save(path: FilePath, model: Stored) -> None:
    """`write`, unless that would overwrite something that is not a model."""
    check_destination(path)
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

    checksum = xxhash.xxh3_64()
    for part in body():
        checksum.update(part)
    with files.replacing(path) as out:
        out.write(_PRELUDE.pack(MAGIC, FORMAT, len(header), checksum.intdigest()))
        for part in body():
            out.write(part)


def load(path: FilePath, kind: str | None = None) -> Stored:
    """Map the file and verify all of it, since compiled loops trust its every index."""
    try:
        with open(path, "rb") as file:
            if file.read(len(MAGIC)) != MAGIC:
                raise ModelError(f"{path} is not a markovtext model")
            data = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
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
    if version < FORMAT or xxhash.xxh3_64_intdigest(data[_PRELUDE.size :]) != checksum:
        raise damaged
    try:
        model = _unpack(data, _PRELUDE.size + header_size)
    except (ValueError, KeyError, TypeError):
        raise damaged from None
    if kind and model.kind != kind:
        found = _KINDS.get(model.kind, "another kind of model")
        raise ModelError(f"{path} is {found}, but {_KINDS[kind]} is needed here")
    return model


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
