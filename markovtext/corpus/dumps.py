"""News dumps as records: JSON, Parquet, and Sogou's <doc> files."""

import json
import re
from collections.abc import Iterator
from typing import Any

from markovtext.corpus.containers import blamed_on
from markovtext.corpus.counted import names_counts
from markovtext.corpus.fields import Record, flattened
from markovtext.corpus.sources import Source, visible

_ELEMENT = re.compile(r"<(?!doc>)(\w+)>(.*?)</\1>", re.DOTALL)
_REPEATED = re.compile(r"\.(?:list|key_value)\.")  # in the path of a column of Parquet
_SOGOU_PARAGRAPH = "\ue40c"
_NAN = re.compile(r'(?<!\\)(": ?)NaN\b')  # Python writes it, and JSON does not have it
_parse = json.JSONDecoder(strict=False).decode


def _json_records(source: Source) -> Iterator[Record]:
    if not (head := source.head()[:20]):
        return
    whole = sum(line.strip()[0] + line.strip()[-1] in ("{}", "[]") for line in head)
    has_lines = 2 * whole >= len(head) > 1 or source.suffix in ("jsonl", "ndjson")
    read = _json_lines if has_lines and head[0].strip() not in "[{" else _json_document
    try:
        for value in read(source):
            if not isinstance(value, list):
                yield flattened(value)
            elif any(isinstance(item, dict) for item in value):
                yield from map(flattened, value)
            else:  # a table's row
                yield flattened({str(column): item for column, item in enumerate(value, 1)})
    except RecursionError:
        raise source.error("the JSON is nested too deeply") from None


def _json_lines(source: Source) -> Iterator[Any]:
    for number, line in enumerate(source.lines(), 1):
        if line := line.strip(" \t,\ufeff\u200b\u3000\xa0\x1a"):
            try:
                yield _parse(line)
            except ValueError as error:
                _damaged(source, getattr(error, "msg", "too large"), number)


def _json_document(source: Source) -> Iterator[Any]:
    """The items of an array, read a part at a time, or any other values."""
    import ijson

    prefix = "item" if "".join(source.head()[:1]).lstrip().startswith("[") else ""
    parts = (
        _NAN.sub(r"\1null", visible("\n".join(lines))).encode() + b"\n" for lines in source.batches
    )
    try:
        yield from ijson.items(ijson.from_iter(parts), prefix, multiple_values=True)
    except (ijson.JSONError, UnicodeError) as error:
        cause = str(error).partition("\n")[0].replace("parse error: premature EOF", "cut short")
        _damaged(source, cause)


def _damaged(source: Source, cause: str, line: int = 0) -> None:
    if not source.loading.skip_damaged:
        raise source.error(f"not valid JSON ({cause}); --skip-damaged goes on past it", line)
    source.note(f"skipped {f'line {line}' if line else 'the rest'}, as it is not valid JSON")


def _parquet_records(source: Source) -> Iterator[Record]:
    """Only the columns of strings, bytes and counts, since Python cannot hold every other value."""
    try:
        from pyarrow import parquet
    except ImportError:
        raise source.error("it needs pyarrow: install markovtext's `parquet` extra") from None
    encoding, binary = source.loading.encoding or "utf-8", set[str]()

    def text(field: str, cell: str | bytes) -> str:
        try:
            return cell if isinstance(cell, str) else cell.decode(encoding)
        except UnicodeError:
            if field not in binary:
                source.note(f"left out cells of {field!r} that are not {encoding}: see --encoding")
            binary.add(field)
            return ""

    def is_read(column: Any) -> bool:
        asked = (source.loading.weight_field or "").casefold()
        has_counts = column.path.casefold() == asked if asked else names_counts(column.path)
        return column.physical_type == "BYTE_ARRAY" or (source.loading.weighs and has_counts)

    with blamed_on(source.name):
        table = parquet.ParquetFile(source.stream.data)
        paths = [column.path for column in table.schema if is_read(column)]
        # A column is a field even where the rows that are sampled leave it null.
        empty: Record = {path: [] for path in paths if not _REPEATED.search(path)}
        for batch in table.iter_batches(1024, columns=paths):
            for row in map(flattened, batch.to_pylist(maps_as_pydicts="lossy")):
                yield empty | {f: [text(f, cell) for cell in cells] for f, cells in row.items()}


def _documents(source: Source) -> Iterator[Record]:
    """These files are not XML: they have no root, and do not escape & or <."""
    rest = ""
    for batch in source.batches:
        *documents, rest = "\n".join([rest, *batch]).split("</doc>")
        for document in documents:
            body = document.partition("<doc>")[2].replace(_SOGOU_PARAGRAPH, "\n")
            yield flattened([{name: text} for name, text in _ELEMENT.findall(body)])
    if "<doc>" in rest:
        raise source.error("it is cut short, as its last <doc> has no </doc>")


RECORDS = {"json": _json_records, "parquet": _parquet_records, "sogou": _documents}
