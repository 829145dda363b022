"""HMM files: JSON that a person can write."""

import io
import json
import os
import re
from typing import Any, BinaryIO, cast

from markovtext.errors import InputError, Notify
from markovtext.runtime import files
from markovtext.runtime.files import FilePath

EXAMPLES = ("weather", "health", "boxes")
_FIELDS = ("states", "symbols", "start", "transition", "emission")


def example(name: str) -> FilePath:
    """The file of one of the `EXAMPLES`."""
    return files.shipped(f"{name}.json")


def read(
    path: FilePath, encoding: str | None, skip_damaged: bool, notify: Notify
) -> dict[str, Any]:
    """The fields of a file, or of the example of that name."""
    if path in EXAMPLES and not os.path.isfile(path):
        path, encoding = example(str(path)), "utf-8"
    elif not os.path.exists(path):
        raise InputError(f"{path}: no such file, and none of the examples ({', '.join(EXAMPLES)})")
    return parse(files.read_text(path, encoding, skip_damaged, notify), str(path))


def parse(text: str, name: str) -> dict[str, Any]:
    """The fields of an HMM file's text."""

    def unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        keys = [key for key, _ in pairs]
        if len(set(keys)) < len(keys):
            raise InputError(f"{name}: the key {max(keys, key=keys.count)!r} comes twice")
        return dict(pairs)

    # Outside strings, forgive what people type: .5, a last comma, and Chinese spaces and commas.
    def mended(match: re.Match[str]) -> str:
        return (
            match[0] if match[0][0] == '"' else {".": "0.", "，": ",", "：": ":"}.get(match[0], " ")
        )

    slips = r'"(?:[^"\\]|\\.)*"|(?<!\d)\.(?=\d)|[,，](?=\s*[\]}])|[，：\u3000\xa0\u200b\x1a]'
    try:
        fields = json.loads(re.sub(slips, mended, text), object_pairs_hook=unique)
    except json.JSONDecodeError as error:
        raise InputError(f"{name}, line {error.lineno}: not valid JSON ({error.msg})") from None
    except RecursionError:
        raise InputError(f"{name}: the JSON is nested too deeply") from None
    fields = fields if isinstance(fields, dict) else {}
    needed = ["start", "transition", "emission"] if "symbols" in fields else ["start", "transition"]
    if missing := [key for key in needed if key not in fields]:
        raise InputError(f"{name} is not an HMM file: it lacks {' and '.join(missing)}")
    for key in fields.keys() - {*_FIELDS, "stationary", "stationary_all"}:  # `hmm show` adds those
        if isinstance(fields[key], list | dict):  # a title or a comment does no harm
            raise InputError(f"{name}: unknown table {key!r}; the keys are {', '.join(_FIELDS)}")
    for key in {"states", "symbols"} & fields.keys():
        if not isinstance(fields[key], list):
            raise InputError(f"{name}: {key} must be a list of names")
        fields[key] = list(map(str, fields[key]))
    return {key: fields[key] for key in _FIELDS if key in fields}


def check_destination(path: FilePath) -> None:
    """Raise unless an HMM can be saved at `path` with no harm to anything but an older one."""

    def is_model(file: BinaryIO) -> bool:
        try:
            return bool(parse("".join(files.decoded(cast(io.BufferedIOBase, file), "")), ""))
        except InputError:
            return False

    files.check_destination(path, "an HMM file", is_model)


def write(path: FilePath, fields: dict[str, Any]) -> None:
    """A line for each row."""
    check_destination(path)

    def written(key: str) -> str:
        if key in ("transition", "emission"):
            return "[\n    " + ",\n    ".join(map(json.dumps, fields[key])) + "\n  ]"
        return json.dumps(fields[key], ensure_ascii=False, default=str)

    body = ",\n".join(f'  "{key}": {written(key)}' for key in _FIELDS if key in fields)
    with files.replacing(path) as out:
        out.write(f"{{\n{body}\n}}\n".encode(errors="backslashreplace"))
