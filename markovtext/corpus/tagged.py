"""Tagged corpora as sentences of (word, tag)."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, groupby, islice

from markovtext.corpus.sources import HEAD, Source, visible
from markovtext.text.characters import composed

Lines = Iterable[tuple[int, str]]
NO_TAG = "_"  # of each word in a corpus that is only cut

_LINE_ID = re.compile(r"\s*\d{8}-\d\d-\d{3}-\d{3}(?:/m)?(?!\S)")
_COMPOUND_END = re.compile(r"(/[A-Za-z]\w*)(?:\]/?\w*|\s+\][A-Za-z]+){1,4}(?!\S)", re.ASCII)
_COMPOUND_START = re.compile(r"(?<!\S)\[+(?=\S+/)(?!/[^/\s]*(?!\S))")
_READING = re.compile(r"(?<=\S)\{[a-z:]+[1-5]?\}(?=/)")  # 那{na4}/rz
_BRACKETED = re.compile(r"\(([A-Za-z]\w*)\)(?:\[\S+?])*(?!\S)")  # Sinica's 喜歡(VK)[+nom]
_HEADING = re.compile(r"-DOCSTART-.*|</?[A-Za-z]+(?: [^<>]*=[^<>]*)?>|<([A-Z]+)>[^/_]*</\1>")
_CHINESE = r"[\u3001-\u9fff，！？：；]"
_RUN_ON = re.compile(rf"/(?<={_CHINESE}/)[a-z]{{1,3}}(?={_CHINESE}+/[a-z])")  # 我/r爱/v
_QUOTED = re.compile('"(?:[^"]|"")+"')
_HEADER = re.compile(
    r"(?:id |序号 )?(?:word|token|form|词语?|单词) (?:lemma )?"
    r"(?:tag|[ux]?pos|label|词性|标记)(?: .+)?",
    re.IGNORECASE,
)


class Sentence(list[tuple[str, str]]):
    """Words with their tags."""

    line = 0  # of the file, where it begins

    def at(self, line: int) -> "Sentence":
        """Note its line, unless it has one."""
        self.line = self.line or line
        return self


def sentences(source: Source, form: str, tags: str | None = None) -> Iterator[Sentence]:
    """`tags` is CoNLL-U's column: "upos", "xpos", None for the first that is filled, or "none" if
    the tags do not matter."""
    numbered = enumerate(source.lines(), 1)
    lines = ((n, composed(visible(line))) for n, line in numbered if not is_heading(line))
    if form == "conllu":
        return _conllu(source, lines, tags)
    if form == "columns":
        return _columns(source, lines)
    if form == "text":
        return filter(
            None, (Sentence((w, NO_TAG) for w in line.split()).at(n) for n, line in lines)
        )
    if form == "word(tag)":
        lines = ((number, _BRACKETED.sub(r"/\1", line)) for number, line in lines)
    return _inline(source, lines, "_" if form == "word_tag" else "/")


def is_heading(line: str) -> bool:
    """Whether a line only marks a document or a sentence, as -DOCSTART- and <S ID=1> do."""
    return line.startswith(("<", "-")) and bool(_HEADING.fullmatch(line.strip()))


def _untagged(source: Source, number: int, word: str, advice: str = "") -> None:
    if not source.reading.skip_damaged:
        raise source.error(f"{word[:30]!r} has no tag{advice}", number)
    source.note(f"skipped {word[:30]!r} in line {number}, as it lacks a word or a tag")


def _inline(source: Source, lines: Lines, separator: str) -> Iterator[Sentence]:
    for number, line in lines:
        if line.startswith("# "):
            continue
        line = _RUN_ON.sub(r"\g<0> ", _READING.sub("", line) if "{" in line else line)
        if line_id := _LINE_ID.match(line):
            line = line[line_id.end() :]
        if "]" in line:  # People's Daily brackets compounds: [中央/n 电视台/n]nt
            line, compounds = _COMPOUND_END.subn(r"\1", line)
            line = _COMPOUND_START.sub("", line) if compounds else line
        sentence = [token.rpartition(separator)[::2] for token in line.split()]
        if not all(map(all, sentence)):
            token = next(t for t, pair in zip(line.split(), sentence, strict=True) if not all(pair))
            _untagged(source, number, token, f": write each as word{separator}tag")
            sentence = list(filter(all, sentence))
        if sentence:
            yield Sentence(sentence).at(number)


def _blocks(lines: Lines) -> Iterator[Lines]:
    return (block for filled, block in groupby(lines, lambda item: bool(item[1].strip())) if filled)


def cells_of(line: str) -> list[str]:
    """The columns of a line that has one word."""
    line = line.strip()
    cells = [cell.strip() for cell in line.split("\t" if "\t" in line else None) if cell.strip()]
    # A spreadsheet may quote any cell. A lone " is a word or a tag, so no CSV reader will do.
    return [cell[1:-1].replace('""', '"') if _QUOTED.fullmatch(cell) else cell for cell in cells]


def _columns(source: Source, lines: Lines) -> Iterator[Sentence]:
    rest, titles = iter(lines), list[str]()
    head = list(islice(rest, HEAD))
    for at, (_, line) in enumerate(head[:5]):
        if _HEADER.fullmatch(" ".join(cells_of(line))):
            titles, head = cells_of(line.casefold()), head[at + 1 :]  # any title above goes too
            break
    word, tag = _checked_columns(source, head)
    for field in map(str.casefold, source.reading.fields[:1]):
        if field not in titles and not (field.isdecimal() and int(field) > 0):
            raise source.error(f"no column is {field!r}: give the number of the tag's column")
        tag = titles.index(field) if field in titles else int(field) - 1
    for block in _blocks(chain(head, rest)):
        sentence = Sentence()
        for number, line in block:
            cells = cells_of(line)
            if line.startswith("#") and "\t" not in line and len(cells) != 2:
                continue
            if len(cells) <= tag:
                _untagged(source, number, " ".join(cells))
                continue
            sentence.at(number).append((cells[word], cells[tag]))
        if sentence:
            yield sentence


def columns_of(rows: list[list[str]]) -> tuple[int, int]:
    """Which cell of a row is the word, and which the tag: not a running number, nor a lemma."""
    wide = [row for row in rows if len(row) > 2]
    word = int(sum(row[0].isdecimal() for row in wide) > 0.8 * len(rows))
    lemmas = sum(row[word].lower() == row[word + 1].lower() for row in wide if row[word + 2 :])
    return word, word + (2 if lemmas > 0.5 * len(rows) else 1)


def _checked_columns(source: Source, head: list[tuple[int, str]]) -> tuple[int, int]:
    """Refuse a title that would pass for a word and its tag, and columns in the wrong order."""
    rows = [(number, line.strip()) for number, line in head if line.strip()[:1] not in ("", "#")]
    tabbed = ["\t" in line for _, line in rows]
    if any(tabbed) and not tabbed[0]:
        raise source.error(
            f"{rows[0][1][:30]!r} has no tag: if it is a title, remove it", rows[0][0]
        )
    table = [cells_of(line) for _, line in rows]
    word, tag = columns_of(table)
    words, tags = ({row[column] for row in table if len(row) > tag} for column in (word, tag))
    if len(tags) > 10 + 2 * len(words):
        raise source.error("it seems to have its tags first: put the word in the first column")
    return word, tag


def _conllu(source: Source, lines: Lines, tags: str | None) -> Iterator[Sentence]:
    for block in _blocks(lines):
        sentence = Sentence()
        for number, line in block:
            cells = line.strip().split("\t")
            if cells[0].startswith("#"):
                continue
            if len(cells) < 5:
                raise source.error("CoNLL-U has ten columns, with tabs between", number)
            if not cells[0].isdigit():
                if re.fullmatch(r"\d+[-.]\d+", cells[0]):  # a multiword token, or an empty node
                    continue
                raise source.error(f"{cells[0]!r} is not a word's number", number)
            if cells[0] == "1" and sentence:
                yield sentence
                sentence = Sentence()
            tags = tags or ("xpos" if cells[3] == "_" else "upos")
            tag = cells[3 if tags == "upos" else 4].strip()
            if tag in ("_", "") and tags != "none":
                raise source.error(f"{cells[1]!r} has no tag in {tags.upper()}: see --tags", number)
            sentence.at(number).append((cells[1], tag))
        if sentence:
            yield sentence
