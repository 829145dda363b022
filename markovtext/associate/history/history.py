"""`History`: the texts that one person or one site has written."""

import os
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from itertools import batched, compress
from pathlib import Path
from sqlite3 import Connection
from typing import Any, NamedTuple, Self

from markovtext import limits
from markovtext.associate.history import tiers
from markovtext.associate.history.database import FORMAT, Database
from markovtext.associate.history.suffixes import NO_SUFFIXES, TIERS, Suffixes
from markovtext.associate.history.texts import GAP, as_kept, has_content, key_of
from markovtext.associate.history.tiers import CAPACITIES, Learnt, Listing, Read
from markovtext.errors import InputError, Notify, Progress, ignore
from markovtext.ngram.counting import refuse_path
from markovtext.runtime.files import FilePath
from markovtext.text import checks, spacing
from markovtext.text.tokenizer import Text
from markovtext.text.weights import Weights, weighed

_BATCH = 10_000  # texts that are cleaned at a time


class _View(NamedTuple):
    """The tiers in one form, as they were at one version of the file."""

    version: object
    by_stamp: dict[int, Any]
    lessons: int


class History:
    """Weighted texts in one SQLite file, which only its owner can read; or, with no path, in
    memory. Threads and processes may share it, and each sees at once what the others learn."""

    def __init__(self, path: FilePath | None = None, *, create: bool = True) -> None:
        if not isinstance(path, str | os.PathLike | None):
            raise InputError(f"the path of a history is needed, not {path!r:.60}")
        self.path = None if path is None else Path(path).expanduser().absolute()
        self._database = Database(path, create or path is None)
        self._views: dict[object, _View] = {}

    def learn(
        self,
        texts: str | Iterable[Text] | Mapping[str, float],
        weights: Weights = None,
        *,
        progress: Progress = ignore,
        notify: Notify = ignore,
    ) -> int:
        """Add a text, or many, and say how many had anything to keep. They are all on the disk when
        this returns, and none is if it fails."""
        if not isinstance(texts, str):
            refuse_path(texts)
        kept, size, gapped = list[tuple[str, float]](), 0, 0
        for batch in batched(weighed(texts, weights), _BATCH, strict=False):
            cleaned = as_kept([t if isinstance(t, str) else spacing.joined(t) for t, _ in batch])
            for text, (_, weight) in zip(cleaned, batch, strict=True):
                if has_content(text):
                    kept.append((text, weight))
                    size += len(text) + 1
            _check_size(size)
            gapped += sum(GAP in text for text in cleaned)
            progress(f"reading: {len(kept):,} texts", None)
        if kept:
            progress(f"learning {len(kept):,} texts", None)
            with self._database.writing() as connection:
                lesson = self._lessons() + 1
                self._add(connection, [Learnt(text, weight, lesson) for text, weight in kept])
        if gapped:
            notify(f"dropped the URLs, e-mail addresses and long numbers of {gapped:,} text(s)")
        return len(kept)

    def forget(self, text: str) -> int:
        """Take out every learnt text that contains this one, in any width, letter case or script,
        and say how many there were. The history is then as if it had never learnt them."""
        (wanted,) = as_kept([checks.text(text)])
        if not wanted:
            raise InputError("name a text to forget: every learnt text contains an empty one")
        if GAP in wanted and not any(map(str.isalnum, wanted)):  # Addresses were never kept.
            return 0
        with self._database.writing() as connection:
            rows, key = _rows_after(connection, 0), key_of(wanted)
            stays = [key not in one for one in _keys_of(row.text for row in rows)]
            going = {row.text for row, stay in zip(rows, stays, strict=True) if not stay}
            if GAP in wanted and len(going) > 1:
                raise InputError(
                    f"addresses and long numbers are not kept, so {len(going):,} different texts "
                    "may have contained that: give more of the text, or leave the address out"
                )
            if going:
                self._erase(connection)
                self._add(connection, _renumbered(list(compress(rows, stays))))
        return stays.count(False)

    def clear(self) -> int:
        """Forget every text, and say how many there were."""
        with self._database.writing() as connection:
            size = self._size()
            self._erase(connection)
        return size

    def info(self) -> dict[str, Any]:
        """How much the history holds."""
        value = self._database.value
        with self._database.reading():
            weight = value("SELECT total(weight) FROM texts")
            return {
                "kind": "history",
                "format": FORMAT,
                "texts": self._size(),
                "weight": int(weight) if weight.is_integer() else weight,
                "characters": int(value("SELECT total(characters) FROM tiers")) - self._size(),
                "bytes": value("PRAGMA page_count") * value("PRAGMA page_size"),
            }

    def close(self) -> None:
        """Let go of the file. All that was learnt is in it already."""
        self._views = {}
        self._database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __del__(self) -> None:
        if hasattr(self, "_views"):
            self.close()

    def __reduce__(self) -> tuple[Any, ...]:
        if self.path is None:
            raise InputError("a history in memory cannot be pickled: give it a file")
        return partial(History, create=False), (self.path,)

    def __repr__(self) -> str:
        return "History()" if self.path is None else f"History({str(self.path)!r})"

    def suffixes(self) -> tuple[tuple[Suffixes, ...], float]:
        """For the cache model: each tier, and what its weights are to be multiplied by."""
        view = self._view(tiers.suffixes_of)
        absent = (NO_SUFFIXES,) * (TIERS - len(view.by_stamp))
        return (*view.by_stamp.values(), *absent), 1 / tiers.recency(view.lessons)

    def heaviest(self, prefix: str, k: int) -> list[tuple[str, float]]:
        """For a search box: `tiers.heaviest`, which is loose only if it finds nothing otherwise."""
        search = partial(tiers.heaviest, self._view(Listing.of).by_stamp.values(), prefix, k)
        return search(loose=False) or search(loose=True)

    def _view(self, form: Callable[[Read], Any]) -> _View:
        """Only the tiers that have changed are read again."""
        database, view = self._database, self._views.get(form, _View(None, {}, 0))
        if view.version != database.version():
            with database.reading() as connection:
                stamps = connection.execute("SELECT level, stamp FROM tiers").fetchall()
                by_stamp = {
                    stamp: view.by_stamp.get(stamp) or form(partial(database.array, level))
                    for level, stamp in stamps
                }
                view = self._views[form] = _View(database.version(), by_stamp, self._lessons())
        return view

    def _add(self, connection: Connection, rows: list[Learnt]) -> None:
        """Write texts, and build the one tier that takes them and the smaller tiers."""
        if not rows:
            return
        query = "SELECT level, last, characters FROM tiers"
        known = {level: (last, size) for level, last, size in connection.execute(query)}
        size = sum(len(row.text) + 1 for row in rows)
        _check_size(size + sum(characters for _, characters in known.values()))
        level = 0
        while (size := size + known.pop(level, (0, 0))[1]) > CAPACITIES[level]:
            level += 1
        before = max((last for last, _ in known.values()), default=0)
        taken = _rows_after(connection, before) + rows
        older = [partial(self._database.array, one) for one in known]
        arrays = tiers.built(taken, before + 1, older)
        connection.executemany("INSERT INTO texts (text, weight, lesson) VALUES (?, ?, ?)", rows)
        connection.execute("DELETE FROM tiers WHERE level <= ?", (level,))
        connection.execute("DELETE FROM arrays WHERE level <= ?", (level,))
        tier = level, before + len(taken), size
        connection.execute("INSERT INTO tiers VALUES (?, random(), ?, ?)", tier)
        self._database.put_arrays(level, arrays)

    def _erase(self, connection: Connection) -> None:
        self._views = {}
        for table in "texts", "tiers", "arrays":
            connection.execute(f"DELETE FROM {table}")

    def _size(self) -> int:
        return int(self._database.value("SELECT max(id) FROM texts") or 0)

    def _lessons(self) -> int:
        query = "SELECT (SELECT lesson FROM texts ORDER BY id DESC LIMIT 1)"
        return int(self._database.value(query) or 0)


def _rows_after(connection: Connection, number: int) -> list[Learnt]:
    query = "SELECT text, weight, lesson FROM texts WHERE id > ? ORDER BY id"
    return list(map(Learnt._make, connection.execute(query, (number,))))


def _keys_of(texts: Iterable[str]) -> list[str]:
    """`key_of` each, in few calls. A kept text has no blank line, so one can part them."""
    batches = batched(texts, _BATCH, strict=False)
    return [key for batch in batches for key in key_of("\n\n".join(batch)).split("\n\n")]


def _renumbered(rows: list[Learnt]) -> list[Learnt]:
    """With no number missing among the lessons, which would show that one was forgotten."""
    numbers = {old: new for new, old in enumerate(sorted({row.lesson for row in rows}), 1)}
    return [Learnt(text, weight, numbers[lesson]) for text, weight, lesson in rows]


def _check_size(characters: int) -> None:
    if characters > limits.HISTORY_CHARACTERS:
        raise InputError(
            f"a history holds at most {limits.HISTORY_CHARACTERS:,} characters, so nothing was "
            "learnt: give repeated texts once with their counts, or train an n-gram model"
        )
