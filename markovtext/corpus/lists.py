"""User dictionaries and block lists."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from os import PathLike
from typing import Any

from markovtext.corpus import rime
from markovtext.corpus.containers import PACKED
from markovtext.corpus.sources import Loading, Paths, Source, sources, visible
from markovtext.errors import Notify, ignore
from markovtext.runtime.files import FilePath
from markovtext.text.blocklist import Blocklist
from markovtext.text.dictionary import NEVER_WHOLE, Entries
from markovtext.text.pronunciation import spelling
from markovtext.text.wordlist import WordList

Dictionary = Entries | FilePath | None
Block = Iterable[str] | FilePath | Blocklist | None

# After a Latin word, these are tags and not more of the entry: jieba's, the corpus's and Penn's.
_SURELY_A_TAG = re.compile(
    r"[a-z]|n[a-z]|nr(?:t|fg)|v[dgin]|a[dgn]|eng|[A-Z]g|NN|NR|VV|JJ|[A-Z_]{3,}"
)
_NUMBER = re.compile(r"-?\d+(?:\.\d+)?%?")
_JIEBA = re.compile(r"\S*[^\s!-~，](?: \d+(?: [a-z]+)?)?")  # nearly every line of a large list
_HANLP = re.compile(r"(?:[a-z]{1,5}\d? \d+ ?)+")  # 云原生 nz 12
_COMMAS = re.compile(r"[^,，]*[^,，\d](?:[,，] ?(?:\d+|[A-Za-z]{1,8})){1,2}")  # 区块链,nz
_SYLLABLES = re.compile(r"'?[a-zà-ǜ]{1,6}[1-5]?(?:[ '][a-zà-ǜ]{1,6}[1-5]?)+")
_SEPARATOR = re.compile("[,，、;；|｜/／]")
_QUOTES = "\"'“”‘’「」"
_JSON = re.compile(r'\s*(?:\[[\s\[{]*["\]]|\{\s*")')
_HEADERS = {"word", "words", "term", "词", "词语", "词条", "敏感词"}
_TAG_HEADERS = {"tag", "pos", "词性"}


def read_dictionary(
    paths: Paths,
    *,
    encoding: str | None = None,
    skip_damaged: bool = False,
    notify: Notify = ignore,
) -> WordList:
    """A user dictionary of jieba, HanLP or Rime: on each line a word, then perhaps a frequency, a
    tag or pinyin. Tabs between them settle any doubt."""
    entries = WordList()
    loading = Loading(encoding, skip_damaged=skip_damaged, notify=notify)
    for source in sources(paths, loading):
        found = list(rime.entries(source) if rime.is_rime(source) else _entries(source))
        for word, tag, code in found:
            entries[word] = tag or entries.get(word)
            if code:
                entries.pronunciations.setdefault(word, []).append(code)
        _report(source, [word for word, _, _ in found])
    return entries


def read_blocklist(
    paths: Paths,
    *,
    encoding: str | None = None,
    skip_damaged: bool = False,
    notify: Notify = ignore,
) -> frozenset[str]:
    """A block list: entries between line ends, tabs or any of , ; | and /. Chinese entries may
    have just spaces between."""
    blocked: set[str] = set()
    loading = Loading(encoding, skip_damaged=skip_damaged, notify=notify)
    for source in sources(paths, loading):
        if rime.is_rime(source):
            words = [word for word, _, _ in rime.entries(source)]
        else:
            words = list(_blocked(source))
        _report(source, words)
        blocked.update(words)
    return frozenset(blocked)


def resolve_dictionary(entries: Dictionary) -> Entries:
    """What `user_dict=` was given: entries, or the path of a file of them."""
    return read_dictionary(entries) if isinstance(entries, str | PathLike) else entries or ()


def resolve_blocklist(words: Iterable[str] | FilePath | None) -> Iterable[str]:
    """What `block=` was given: words, or the path of a file of them."""
    return read_blocklist(words) if isinstance(words, str | PathLike) else words or ()


def _report(source: Source, words: list[str]) -> None:
    """A few words of GBK can be valid UTF-8 too, as 图片 is for ͼƬ."""
    text, size = "".join(words), len(set(words))
    garbled = not source.loading.encoding and text and all("\x80" <= c < "\u0800" for c in text)
    is_index = not source.stream.named and source.name.endswith(".dict.yaml")  # of other tables
    if not (words or is_index) or (
        garbled and "\ufffd" not in text.encode().decode("gb2312", "replace")
    ):
        raise source.error("it has no usable entry: if it should, name its --encoding")
    source.note(f"{size:,} {'entry' if size == 1 else 'entries'}")


def _blocked(source: Source) -> Iterator[str]:
    for _, cells, has_header in rows_of(source):
        listed = cells[:1] if has_header else [c for c in cells if not _NUMBER.fullmatch(c)]
        for entry in _SEPARATOR.split(",".join(listed or cells)):
            parts = [entry] if entry.isascii() else [entry, *entry.split()]
            yield from filter(None, (part.strip().strip(_QUOTES) for part in parts))


def _entries(source: Source) -> Iterator[tuple[str, str | None, str]]:
    """Each word with its tag or its code. Where most words have pinyin, the others have codes."""
    rows = [(number, _word_first(source, number, cells)) for number, cells, _ in rows_of(source)]
    codes = [rest[0] if rest and _is_pinyin(word, rest[0]) else "" for _, (word, *rest) in rows]
    is_coded = 2 * sum(map(bool, codes)) > sum(len(cells) > 1 for _, cells in rows)
    for (number, (word, *rest)), code in zip(rows, codes, strict=True):
        may_be_code = is_coded and not code and rest and rest[0].islower()
        if may_be_code and (not _SURELY_A_TAG.fullmatch(rest[0]) or spelling(word, rest[0])):
            code = rest[0]
        fields = " ".join(cell for cell in rest if cell != code).split()
        tags = [field for field in fields if not _NUMBER.fullmatch(field)]
        if len(tags) > 1 and len(fields) != 2 * len(tags):  # HanLP has a count for each tag
            raise source.error("an entry is a word, a frequency and a tag, not more", number)
        if not (code and word.startswith("#")):  # as Rime has it
            yield word, NEVER_WHOLE if fields[:1] == ["0"] and not code else [*tags, None][0], code


def _is_pinyin(word: str, cell: str) -> bool:
    is_tag = _SURELY_A_TAG.fullmatch(cell) and not len(word) == 1 < len(cell)  # 你 is ni
    spoken = "".join(c for c in cell if c not in word)  # 4S店 is 4S dian
    if is_tag or _NUMBER.match(spoken) or not (cell.islower() or spoken.islower()):
        return False
    return bool(_SYLLABLES.fullmatch(cell) or spelling(word, cell))


def _word_first(source: Source, number: int, cells: list[str]) -> list[str]:
    if cells[2:] and _SYLLABLES.fullmatch(cells[2]):  # after its frequency, as Google's IME has it
        return [cells[0], cells[2]]
    first, *rest = cells if cells[1:] else cells[0].split()
    if first.isascii() and rest and not rest[0].isascii():
        two = "".join(rest).replace(" ", "")[:2]
        if [spelling(character, first) for character in two] == [[first]] * 2:
            advice = "give it to `pinyin` with --readings"
            raise source.error(f"this is a table of readings, and no word list: {advice}", number)
        if _is_pinyin(rest[0], first):
            return [rest[0], first]
    return cells if cells[1:] else _columns(cells[0])


def rows_of(source: Source) -> Iterator[tuple[int, list[str], bool]]:
    """For each line that is no comment: its number, its cells, and whether a header names them.
    The columns before the one that a header calls the word are left out."""
    from markovtext.corpus import dumps, tables

    form = PACKED.get(source.suffix, source.suffix)
    parts: list[Iterable[tuple[int, list[str]]]]
    if form in ("csv", "spreadsheet"):
        parts = [rows for _, rows in tables.tables_of(source, form)]
    elif form == "parquet":
        records = ({k: v[0] for k, v in r.items() if v} for r in dumps.RECORDS["parquet"](source))
        parts = [enumerate(_json_rows(records), 1)]
    elif _JSON.match("\n".join(source.head()[:20])):
        try:
            value = json.loads("\n".join(source.lines()))
        except (json.JSONDecodeError, RecursionError) as error:
            raise source.error(f"not valid JSON ({error})") from None
        parts = [enumerate(_json_rows(value), 1)]
    else:
        parts = [enumerate((line.split("\t") for line in source.lines()), 1)]
    for rows in parts:
        body = [(n, [visible(cell).strip().strip(_QUOTES) for cell in raw]) for n, raw in rows]
        # A header is the first row, or the first with several cells if a title stands above it.
        wide = next((at for at, (_, row) in enumerate(body[:6]) if sum(map(bool, row)) > 1), 0)
        order: list[int] = []
        for at in (0, wide) if body and form in ("csv", "tsv", "spreadsheet") else ():
            titles = list(enumerate(map(str.casefold, body[at][1])))
            if order := [i for i, title in titles if title in _HEADERS][:1]:
                order += [i for i, title in titles if i > order[0] or title in _TAG_HEADERS]
                if at:
                    source.note(f"left out {at} row(s) above the header")
                body = body[at + 1 :]
                break
        for number, row in body:
            cells = list(filter(None, [row[i] for i in order if row[i:]] if order else row))
            if cells and not re.match("#+( |$)", cells[0]):
                yield number, cells, bool(order)


def _json_rows(value: Any) -> Iterator[list[str]]:
    """An array of words, of rows or of objects; or an object of words and tags, or of arrays."""
    if isinstance(value, dict):
        lists = [inner for inner in value.values() if isinstance(inner, list)]
        value = list(chain.from_iterable(lists)) if lists else list(map(list, value.items()))
    for item in value:
        if isinstance(item, dict):
            word = next((item[key] for key in item if key.casefold() in _HEADERS), None)
            item = [word, item.get("tag") or item.get("pos")] if word else list(item.values())
        cells = item if isinstance(item, list) else [item, ""]
        yield [str(cell) for cell in cells if cell is not None]


def _columns(line: str) -> list[str]:
    """Split a line with no tabs into its word, which may hold spaces, and what follows it."""
    if _JIEBA.fullmatch(line):
        return line.split()
    if _COMMAS.fullmatch(line):
        return re.split(r"\s*[,，]\s*", line)
    size = len(parts := line.split())
    spoken = " ".join(parts[1 : size - bool(_NUMBER.fullmatch(parts[-1]))])
    if _is_pinyin(parts[0], spoken) and ("'" in spoken or spelling(parts[0], spoken)):
        return [parts[0], spoken]
    if size > 2 and not parts[0].isascii() and _HANLP.fullmatch(" ".join(parts[1:])):
        return parts
    if size > 1 and not _NUMBER.fullmatch(last := parts[-1]):
        after_latin = parts[-2][-1].isascii() and last.isascii()
        after_number = size > 2 and _NUMBER.fullmatch(parts[-2]) and not last.istitle()
        chinese_entry = size > 2 and _NUMBER.fullmatch(parts[-2]) and not parts[-3].isascii()
        if not after_latin or after_number or chinese_entry or _SURELY_A_TAG.fullmatch(last):
            size -= 1
    if size > 1 and _NUMBER.fullmatch(parts[size - 1]):
        size -= 1
    return [" ".join(parts[:size]), *parts[size:]]
