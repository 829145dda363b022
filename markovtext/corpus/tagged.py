"""Tagged corpora as sentences of (word, tag)."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, groupby, islice

from markovtext.corpus.sources import visible
from markovtext.errors import InputError
from markovtext.text.characters import composed

Sentence = list[tuple[str, str]]
Lines = Iterable[tuple[int, str]]

_LINE_ID = re.compile(r"\s*\d{8}-\d\d-\d{3}-\d{3}(?:/m)?(?!\S)")
_COMPOUND_END = re.compile(r"(/[A-Za-z]+)(?:\]/?[A-Za-z]*|\s+\][A-Za-z]+){1,4}(?!\S)")
_COMPOUND_START = re.compile(r"(?<!\S)\[(?=\S+/)(?!/[^/\s]*(?!\S))")
_CHINESE = r"[\u3001-\u9fff，！？：；]"
_RUN_ON = re.compile(rf"/(?<={_CHINESE}/)[a-z]{{1,3}}(?={_CHINESE}+/[a-z])")  # 我/r爱/v
_QUOTED = re.compile('"(?:[^"]|"")+"')
_HEADER = re.compile(
    r"(?:id |序号 )?(?:word|token|form|词语?|单词) (?:lemma )?"
    r"(?:tag|[ux]?pos|label|词性|标记)(?: .+)?",
    re.IGNORECASE,
)


def sentences(lines: Lines, form: str, name: str, tags: str | None) -> Iterator[Sentence]:
    """From numbered lines. `tags` is CoNLL-U's column: "upos", "xpos", None for the first that
    is filled, or "none" if the tags do not matter."""
    tidy = ((number, composed(visible(line))) for number, line in lines)
    if form == "conllu":
        return _conllu(tidy, name, tags)
    if form == "columns":
        return _columns(tidy, name)
    return _inline(tidy, name, "_" if form == "word_tag" else "/")


def _untagged(name: str, number: int, word: str, advice: str = "") -> InputError:
    return InputError(f"{name}, line {number}: {word[:30]!r} has no tag{advice}")


def _inline(lines: Lines, name: str, separator: str) -> Iterator[Sentence]:
    for number, line in lines:
        if line.startswith("# "):
            continue
        line = _RUN_ON.sub(r"\g<0> ", line)
        if line_id := _LINE_ID.match(line):
            line = line[line_id.end() :]
        if "]" in line:  # People's Daily brackets compounds: [中央/n 电视台/n]nt
            line, compounds = _COMPOUND_END.subn(r"\1", line)
            line = _COMPOUND_START.sub("", line) if compounds else line
        sentence = [token.rpartition(separator)[::2] for token in line.split()]
        if not all(map(all, sentence)):
            token = next(t for t, pair in zip(line.split(), sentence, strict=True) if not all(pair))
            raise _untagged(name, number, token, f": write each as word{separator}tag")
        if sentence:
            yield sentence


def _blocks(lines: Lines) -> Iterator[Lines]:
    return (block for filled, block in groupby(lines, lambda item: bool(item[1].strip())) if filled)


def _cells(line: str) -> list[str]:
    line = line.strip()
    cells = [cell.strip() for cell in line.split("\t" if "\t" in line else None) if cell.strip()]
    # A spreadsheet may quote any cell. A lone " is a word or a tag, so no CSV reader will do.
    return [cell[1:-1].replace('""', '"') if _QUOTED.fullmatch(cell) else cell for cell in cells]


def _columns(lines: Lines, name: str) -> Iterator[Sentence]:
    rest = iter(lines)
    head = list(islice(rest, 200))
    for at, (_, line) in enumerate(head[:5]):
        if _HEADER.fullmatch(" ".join(_cells(line))):
            head = head[at + 1 :]  # and any title above it goes too
            break
    word, tag = _checked_columns(head, name)
    for block in _blocks(chain(head, rest)):
        sentence = []
        for number, line in block:
            cells = _cells(line)
            if line.startswith("#") and "\t" not in line and len(cells) != 2:
                continue
            if len(cells) <= tag:
                raise _untagged(name, number, " ".join(cells))
            sentence.append((cells[word], cells[tag]))
        if sentence:
            yield sentence


def columns_of(rows: list[list[str]]) -> tuple[int, int]:
    """Which cell of a row is the word, and which the tag: not a running number, nor a lemma."""
    wide = [row for row in rows if len(row) > 2]
    word = int(sum(row[0].isdecimal() for row in wide) > 0.8 * len(rows))
    lemmas = sum(row[word].lower() == row[word + 1].lower() for row in wide if row[word + 2 :])
    return word, word + (2 if lemmas > 0.5 * len(rows) else 1)


def _checked_columns(head: list[tuple[int, str]], name: str) -> tuple[int, int]:
    """Refuse a title that would pass for a word and its tag, and columns in the wrong order."""
    rows = [(number, line.strip()) for number, line in head if line.strip()[:1] not in ("", "#")]
    tabbed = ["\t" in line for _, line in rows]
    if any(tabbed) and not tabbed[0]:
        raise _untagged(name, *rows[0], ": if it is a title, remove it")
    table = [_cells(line) for _, line in rows]
    word, tag = columns_of(table)
    words, tags = ({row[column] for row in table if len(row) > tag} for column in (word, tag))
    if len(tags) > 10 + 2 * len(words):
        raise InputError(f"{name} seems to have its tags first: put the word in the first column")
    return word, tag


def _conllu(lines: Lines, name: str, tags: str | None) -> Iterator[Sentence]:
    for block in _blocks(lines):
        sentence: Sentence = []
        for number, line in block:
            cells = line.strip().split("\t")
            if cells[0].startswith("#"):
                continue
            if len(cells) < 5:
                raise InputError(
                    f"{name}, line {number}: CoNLL-U has ten columns, with tabs between"
                )
            if not cells[0].isdigit():  # a multiword token (1-2) or an empty node (1.1)
                continue
            if cells[0] == "1" and sentence:
                yield sentence
                sentence = []
            tags = tags or ("xpos" if cells[3] == "_" else "upos")
            tag = cells[3 if tags == "upos" else 4].strip()
            if tag in ("_", "") and tags != "none":
                raise _untagged(name, number, cells[1], f" in {tags.upper()}: see --tags")
            sentence.append((cells[1], tag))
        if sentence:
            yield sentence
