"""Rime's dictionaries, custom phrases and user tables, as librime reads them."""

import re
from collections.abc import Iterator
from pathlib import Path

from markovtext.corpus.containers import PACKED, blamed_on
from markovtext.corpus.sources import Source, sources, visible

_SIGN = re.compile(r"(?m)^# Rime (?:table|dict|user dict)|^#@/|^name:.*\n(?:.*\n)*\.\.\.\s*$")


def is_rime(source: Source) -> bool:
    """Whether the file says so itself."""
    head = [] if source.suffix in PACKED else source.head()
    return source.name.endswith(".dict.yaml") or bool(_SIGN.search("\n".join(head)))


def entries(source: Source, imports: bool = True) -> Iterator[tuple[str, None, str]]:
    """Each word, with no tag, and its code. A table that is imported imports no others."""
    import yaml

    lines = [visible(line).rstrip() for line in source.lines()]
    body = lines.index("...") + 1 if "..." in lines else 0
    if not body and "---" in lines:
        raise source.error("its header does not end: Rime needs a line of ... after it")
    with blamed_on(source.name):
        header = dict(yaml.load("\n".join(lines[:body]).expandtabs(), yaml.BaseLoader) or {})
    is_snapshot = "#@/db_type\tuserdb" in lines and "\tc=" in lines[-1]
    columns = header.get("columns") or (("code", "text") if is_snapshot else ("text", "code"))
    last_comment = lines.index("# no comment") if "# no comment" in lines else len(lines)
    for at, line in enumerate(lines[body:], body):
        row = dict(zip(columns, map(str.strip, line.split("\t")), strict=False))
        is_deleted = re.search(r"\t(?:c=)?-\d", line)
        if row.get("text") and not (line[0] == "#" and at <= last_comment) and not is_deleted:
            yield row["text"], None, row.get("code", "")
    # In a folder or an archive, the other tables are read in their turn.
    for name in header.get("import_tables") or () if imports and source.stream.named else ():
        if not (path := Path(source.name).parent / f"{name}.dict.yaml").is_file():
            raise source.error(f"it imports {path}: no such file")
        for table in sources(path, source.loading):
            yield from entries(table, imports=False)
