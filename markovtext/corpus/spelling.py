"""The tables of pinyin and correction: a course's readings, and a user's confusions."""

import re
from collections.abc import Iterable, Mapping
from os import PathLike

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
_HEADERS = {"wrong", "错", "错字", "错词", "错误", "错别字"}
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
        size = len(pairs)
        for number, cells, _ in rows_of(source):
            parts = cells if cells[1:] else _ARROW.sub(" ", cells[0]).split()
            parts = parts[:2] if parts[2:] and parts[2].isdigit() else parts  # a frequency
            if len(parts) != 2:
                raise source.error(
                    "a line needs what is wrong and then what is right, as in “因该 应该”", number
                )
            if len(pairs) > size or parts[0].casefold() not in _HEADERS:
                pairs.append((parts[0], parts[1]))
        if len(pairs) == size:
            raise source.error("it has no pairs")
        source.note(f"{len(pairs) - size:,} pair" + "s" * (len(pairs) > size + 1))
    return pairs


def resolve_readings(readings: Mapping[str, Iterable[str]] | FilePath) -> list[tuple[str, str]]:
    """What `readings=` was given, as each plain syllable with each of its characters."""
    table = read_readings(readings) if isinstance(readings, str | PathLike) else readings
    if not isinstance(table, Mapping):
        raise InputError(f"readings are the characters of each syllable, not {table!r:.60}")
    found = []
    for typed, characters in table.items():
        syllable = split_tone(checks.text(typed).lower().replace("u:", "v").rstrip("012345") + " ")[
            0
        ].strip()
        if not (syllable.isalpha() and len(syllable) <= _LONGEST):
            raise InputError(f"{typed!r} is not a syllable")
        found += [
            (syllable, one) for one in "".join(map(checks.text, characters)) if not one.isspace()
        ]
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
