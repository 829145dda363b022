"""News dumps as texts: JSON, tables, Sogou's <doc> files and web pages."""

import json
import re
from collections.abc import Iterator
from typing import Any

from markovtext import limits
from markovtext.corpus import tables
from markovtext.corpus.fields import Record, texts_of, without_markup
from markovtext.corpus.sources import Reading, Source
from markovtext.errors import InputError

_BETWEEN = re.compile(r"[\s,\ufeff\u200b\x1a]*")
_ELEMENT = re.compile(r"<(?!doc>)(\w+)>(.*?)</\1>", re.DOTALL)
_SOGOU_PARAGRAPH = "\ue40c"


def texts(source: Source, form: str, reading: Reading) -> Iterator[str]:
    """One text for each record."""
    if form == "markup":
        return iter(without_markup("\n".join(source.lines()), all_tags=True).split("\n"))
    if form == "sogou":
        return texts_of(_documents(source), source.name, reading, usual="content")
    if form == "table":
        return texts_of(tables.records_of(source, reading), source.name, reading)
    return texts_of(_json_records(source, reading), source.name, reading)


def _json_records(source: Source, reading: Reading) -> Iterator[Record]:
    for value in _json_values(source, reading):
        record: dict[str, list[str]] = {}
        if isinstance(value, list) and not any(isinstance(item, dict) for item in value):
            value = {str(column): item for column, item in enumerate(value, 1)}  # a table's row
        try:
            _flatten(value, "", record)
        except RecursionError:
            raise InputError(f"{source.name}: the JSON is nested too deeply") from None
        yield record


def _flatten(value: Any, path: str, record: dict[str, list[str]]) -> None:
    """Fields within fields get dotted names."""
    if isinstance(value, dict):
        for key, inner in value.items():
            _flatten(inner, f"{path}.{key}" if path else key, record)
    elif isinstance(value, list):
        for inner in value:
            _flatten(inner, path, record)
    elif value is not None:
        record.setdefault(path, []).append(str(value))


def _json_values(source: Source, reading: Reading) -> Iterator[Any]:
    """The values of JSON Lines or of one array, read a part at a time."""
    decoder = json.JSONDecoder(strict=False)
    head = [line.strip() for line in source.head()[:2]]
    array_on_each_line = len(head) == 2 and head[0][-1] + head[1][0] == "]["
    text, at, line, ended, in_array = "", 0, 1, False, False
    while True:
        at = _BETWEEN.match(text, at).end()  # type: ignore[union-attr]
        if not array_on_each_line and text.startswith("]" if in_array else "[", at):
            at, in_array = at + 1, not in_array
            continue
        try:
            value, at = decoder.raw_decode(text, at)
        except (ValueError, RecursionError) as error:
            position = getattr(error, "pos", at)
            unfinished = position >= len(text) or "Unterminated" in str(error)
            if unfinished and not ended:
                line += text.count("\n", 0, at)
                parts, size = [text[at:]], 0
                while size <= len(parts[0]) and not ended:  # doubling keeps a long value linear
                    batch = next(source.batches, None)
                    ended = batch is None
                    parts.append("\n".join([*(batch or ()), ""]))
                    size += len(parts[-1])
                text, at = "".join(parts), 0
                limits.within(
                    f"the size of a value in {source.name}",
                    len(text),
                    2 * limits.LINE_CHARACTERS,
                    0,
                )
                continue
            if at == len(text) and not in_array:
                return
            where = f"{source.name}, line {line + text.count(chr(10), 0, at)}"
            if not reading.skip_damaged:
                cause = "cut short" if unfinished else getattr(error, "msg", "it is too large")
                raise InputError(
                    f"{where}: not valid JSON ({cause}); --skip-damaged goes on past it"
                ) from None
            reading.notify(f"{where}: skipped, as it is not valid JSON")
            if at == len(text):
                return
            at = text.find("\n", at) + 1 or len(text)
        else:
            yield value


def _documents(source: Source) -> Iterator[Record]:
    """These files are not XML: they have no root, and do not escape & or <."""
    rest = ""
    for batch in source.batches:
        *documents, rest = "\n".join([rest, *batch]).split("</doc>")
        for document in documents:
            body = document.partition("<doc>")[2].replace(_SOGOU_PARAGRAPH, "\n")
            yield {name: [text] for name, text in _ELEMENT.findall(body)}
    if "<doc>" in rest:
        raise InputError(f"{source.name} is cut short: its last <doc> has no </doc>")
