"""User dictionaries and block lists."""

import re
from collections.abc import Iterable, Iterator, Sequence
from os import PathLike

from markovtext.corpus.sources import Paths, Reading, sources, visible
from markovtext.errors import InputError, Notify, ignore
from markovtext.files import FilePath
from markovtext.text.dictionary import Entries

Dictionary = Entries | FilePath | None
Block = Iterable[str] | FilePath | None

UNIVERSAL_TAGS = frozenset(
    {"ADJ", "ADP", "ADV", "AUX", "CCONJ", "CONJ", "DET", "INTJ", "NOUN"}
    | {"NUM", "PART", "PRON", "PROPN", "PUNCT", "SCONJ", "SYM", "VERB", "X"}
)
# After a Latin word, these are tags and not more of the entry: jieba's, the corpus's and Penn's.
_SURELY_A_TAG = re.compile(
    r"[a-z]|n[a-z]|nr(?:t|fg)|v[dgin]|a[dgn]|eng|[A-Z]g|NN|NR|VV|JJ|[A-Z_]{3,}"
)
_NUMBER = re.compile(r"\d+(?:\.\d+)?")
_HEADERS = {"word", "words", "term", "词", "词语", "词条", "敏感词"}


def read_dictionary(
    paths: Paths,
    *,
    encoding: str | None = None,
    skip_damaged: bool = False,
    notify: Notify = ignore,
) -> dict[str, str | None]:
    """A user dictionary in jieba's format: on each line a word, then perhaps a frequency (which
    is not used), then perhaps a tag. Tabs between them settle any doubt."""
    entries: dict[str, str | None] = {}
    reading = Reading(encoding, skip_damaged=skip_damaged, notify=notify)
    for place, cells, _ in _entries(paths, reading):
        word, *rest = cells if len(cells) > 1 else _columns(cells[0].split())
        tags = [cell for cell in " ".join(rest).split() if not _NUMBER.fullmatch(cell)]
        if len(tags) > 1:
            raise InputError(f"{place}: an entry is a word, a frequency and a tag, not more")
        entries[word] = tags[0] if tags else entries.get(word)
    return entries


def read_blocklist(
    paths: Paths,
    *,
    encoding: str | None = None,
    skip_damaged: bool = False,
    notify: Notify = ignore,
) -> frozenset[str]:
    """A block list: entries between line ends, commas or tabs; Chinese ones between spaces too."""
    words: set[str] = set()
    reading = Reading(encoding, skip_damaged=skip_damaged, notify=notify)
    for _, cells, has_header in _entries(paths, reading):
        entries = cells[:1] if has_header else [c for c in cells if not _NUMBER.fullmatch(c)]
        for entry in re.split("[,，、]", ",".join(entries or cells)):
            words.update([entry.strip()] if entry.isascii() else [entry.strip(), *entry.split()])
    return frozenset(words - {""})


def given_dictionary(entries: Dictionary) -> Entries:
    """What `user_dict=` was given: entries, or the path of a file of them."""
    return read_dictionary(entries) if isinstance(entries, str | PathLike) else entries or ()


def given_blocklist(words: Block) -> Iterable[str]:
    """What `block=` was given: words, or the path of a file of them."""
    return read_blocklist(words) if isinstance(words, str | PathLike) else words or ()


def _entries(paths: Paths, reading: Reading) -> Iterator[tuple[str, list[str], bool]]:
    """For each line that is no comment: its place, its cells, and whether a header names them.
    The columns before the one that a header calls the word are left out."""
    for source in sources(paths, reading):
        rows = ((number, line.split("\t")) for number, line in enumerate(source.lines(), 1))
        if source.suffix == "csv":
            from markovtext.corpus.tables import rows_of

            rows = (row for row in rows_of(source))
        column = None
        for number, raw in rows:
            cells = [visible(cell).strip() for cell in raw]
            if number == 1 and len(cells) > 1 and source.suffix in ("csv", "tsv"):
                column = next((i for i, c in enumerate(cells) if c.casefold() in _HEADERS), None)
                if column is not None:
                    continue
            if (cells := list(filter(None, cells[column:]))) and cells[0][:2] != "# ":
                yield f"{source.name}, line {number}", cells, column is not None


def _columns(parts: Sequence[str]) -> list[str]:
    """Split a line with no tabs into its word, which may hold spaces, and what follows it."""
    size = len(parts)
    if size > 1 and not _NUMBER.fullmatch(last := parts[-1]):
        after_latin = parts[-2][-1].isascii() and last.isascii()
        after_number = size > 2 and _NUMBER.fullmatch(parts[-2]) and not last.istitle()
        chinese_entry = size > 2 and _NUMBER.fullmatch(parts[-2]) and not parts[-3].isascii()
        if not after_latin or after_number or chinese_entry or _SURELY_A_TAG.fullmatch(last):
            size -= 1
    if size > 1 and _NUMBER.fullmatch(parts[size - 1]):
        size -= 1
    return [" ".join(parts[:size]), *parts[size:]]
