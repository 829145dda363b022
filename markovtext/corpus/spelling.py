"""The tables of pinyin and correction: a course's readings, and a user's confusions."""

import re
from collections.abc import Iterable, Iterator, Mapping
from os import PathLike

from markovtext.corpus.containers import PACKED
from markovtext.corpus.lists import rows_of
from markovtext.corpus.sources import Loading, Paths, sources
from markovtext.errors import InputError, Notify, ignore
from markovtext.runtime.files import FilePath
from markovtext.text import checks
from markovtext.text.characters import CHINESE, kind_of, normalise
from markovtext.text.pronunciation import split_tone

Readings = Mapping[str, Iterable[str]] | FilePath | None
"""The characters of each syllable."""
Confusions = Mapping[str, str] | Iterable[tuple[str, str]] | FilePath | None
"""Each wrong string, and the right one."""

_SYLLABLE = re.compile(r"(?:u:(?=e?\b)|[a-zà-ǿḿ\u0300-\u036f])+")
_ARROW = re.compile(r"\s*(?:[-=]+>|[→,，=])\s*")
_WRONG = {"wrong", "source", "text", "错", "错字", "错词", "错句", "错误", "错别字", "原文", "原句"}
_RIGHT = {"right", "target", "corrected", "correct", "正", "正字", "正词", "正句", "正确", "改正"}
_TOP = 6  # rows, among which a header may stand below a title
_LONGEST = 6  # letters of a syllable


def read_readings(
    paths: Paths,
    *,
    encoding: str | None = None,
    skip_damaged: bool = False,
    notify: Notify = ignore,
) -> dict[str, str]:
    """A table with a syllable and its characters on each line, as in `a 啊 阿`."""
    table: dict[str, str] = {}
    for source in sources(paths, Loading(encoding, skip_damaged=skip_damaged, notify=notify)):
        rows = [(number, normalise(" ".join(cells)).text) for number, cells, _ in rows_of(source)]
        for at, (number, line) in enumerate(rows):
            syllables = _SYLLABLE.findall(line.lower().replace("u: ", "u "))
            characters = "".join(one for one in line if kind_of(one) & CHINESE)
            if not at and rows[1:] and not (syllables and characters):
                continue  # It is a header.
            if (
                not syllables
                or (len(syllables) > 1 and len(characters) != 1)
                or max(map(len, syllables)) > _LONGEST
            ):
                raise source.error(
                    "a line needs one syllable and its characters, as in “a 啊 阿”", number
                )
            for syllable in syllables:
                table[syllable] = table.get(syllable, "") + characters
        if not any(table.values()):
            raise source.error("it has no readings: if it should, name its --encoding")
    return table


def read_confusions(
    paths: Paths,
    *,
    encoding: str | None = None,
    skip_damaged: bool = False,
    notify: Notify = ignore,
) -> list[tuple[str, str]]:
    """A list with a wrong character or word on each line, and then the right one."""
    pairs: list[tuple[str, str]] = []
    for source in sources(paths, Loading(encoding, skip_damaged=skip_damaged, notify=notify)):
        rows = [
            (number, cells if cells[1:] else _ARROW.sub(" ", cells[0]).split())
            for number, cells, _ in rows_of(source)
        ]
        wrong, right, width = 0, 1, 2
        if header := _header([cells for _, cells in rows]):
            at, wrong, right = header
            width, rows = len(rows[at][1]), rows[at + 1 :]
        for number, cells in rows:
            extra = [
                cell for cell in cells[width:] if not cell.isdigit()
            ]  # A frequency may follow.
            if extra or len(cells) <= max(wrong, right):
                example = "as in “因该 应该”"
                raise source.error(
                    f"a line needs what is wrong and what is right, {example}", number
                )
            pairs.append((cells[wrong], cells[right]))
        if not rows:
            raise source.error("it has no pairs")
        source.note(f"{len(rows):,} pair" + "s" * (len(rows) > 1))
    return pairs


def _header(rows: list[list[str]]) -> tuple[int, int, int] | None:
    """The row that names the columns of what is wrong and what is right; and those columns."""
    for at, cells in enumerate(rows[:_TOP]):
        titles = [cell.strip().casefold() for cell in cells]
        wrong = [column for column, title in enumerate(titles) if title in _WRONG]
        right = [column for column, title in enumerate(titles) if title in _RIGHT]
        if wrong and right:
            return at, wrong[0], right[0]
    return None


def read_sentence_pairs(paths: Paths, loading: Loading) -> Iterator[str]:
    """The rows of a table or of plain text, each as a line with tabs. A header may name the columns
    of a sentence and its correction; it and the rows above it come as blank lines."""
    from markovtext.corpus.tables import tables_of

    for source in sources(paths, loading):
        if (form := PACKED.get(source.suffix, source.suffix)) in ("csv", "spreadsheet"):
            rows = [cells for _, sheet in tables_of(source, form) for _, cells in sheet]
        else:
            rows = [line.split("\t") for line in source.lines()]
        if header := _header(rows):
            at, *columns = header
            below = ([row[one] for one in columns if row[one:]] for row in rows[at + 1 :])
            rows = [*[[""]] * (at + 1), *below]
        yield from map("\t".join, rows)


def resolve_readings(readings: Mapping[str, Iterable[str]] | FilePath) -> list[tuple[str, str]]:
    """What `readings=` was given, as each plain syllable with each of its characters."""
    table = read_readings(readings) if isinstance(readings, str | PathLike) else readings
    if not isinstance(table, Mapping):
        raise InputError(f"readings are the characters of each syllable, not {table!r:.60}")
    found = []
    for typed, characters in table.items():
        marked = checks.text(typed).strip().lower().replace("u:", "v").rstrip("012345")
        syllable = split_tone(marked)[0] if marked else ""
        if not (syllable.isalpha() and len(syllable) <= _LONGEST):
            raise InputError(f"{typed!r} is not a syllable")
        found += [(syllable, one) for one in "".join("".join(checks.words(characters)).split())]
    if not found:
        raise InputError("the table of readings is empty")
    return found


def resolve_confusions(confusions: Confusions) -> list[tuple[str, str]]:
    """What `confusions=` was given, as pairs."""
    if isinstance(confusions, str | PathLike):
        return read_confusions(confusions)
    given = confusions.items() if isinstance(confusions, Mapping) else confusions or ()
    pairs = [
        tuple(" ".join(checks.text(one).split()) for one in checks.words(pair)) for pair in given
    ]
    for pair in pairs:
        if len(pair) != 2 or not all(normalise(one).text for one in pair):
            raise InputError(f"a confusion is what is wrong and what is right, not {pair!r:.60}")
    return [(pair[0], pair[1]) for pair in pairs]
