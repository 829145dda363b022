"""Tagged corpora as sentences of (word, tag)."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, groupby, islice, repeat
from statistics import mode

from markovtext.corpus.sources import HEAD, Source, visible
from markovtext.output.sheets import unmarked
from markovtext.text.characters import composed

Lines = Iterator[tuple[int, str]]
Tokens = Iterator[tuple[int, str, str] | None]  # a line, a word and a tag; None between sentences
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
_TITLES = (
    {"word", "token", "form", "词", "词语", "单词"},
    {"tag", "pos", "upos", "xpos", "label", "词性", "标记"},
)
_PLACED = re.compile(r"^(\D+|\d|)\d\d?$")  # 杭0, 州1: a character, and its place in the word
_BLANK_WORD = re.compile(r"(?:\d+\t)?\s*[\t ]\s*[!-~]")  # once what is invisible is gone


class Sentence(list[tuple[str, str]]):
    """Words with their tags."""

    def __init__(self, line: int, pairs: Iterable[tuple[str, str]]) -> None:
        super().__init__(pairs)
        self.line = line  # of the file, where it begins


def sentences(source: Source, form: str, tags: str | None = None) -> Iterator[Sentence]:
    """`tags` is CoNLL-U's column: "upos", "xpos", None for the first that is filled, or "none" if
    the tags do not matter."""
    numbered = enumerate(source.lines(), 1)
    lines = ((n, composed(visible(line))) for n, line in numbered if not is_heading(line))
    if form in ("conllu", "columns"):
        tokens = _conllu(source, lines, tags) if form == "conllu" else _columns(source, lines)
        blocks = (list(filter(None, block)) for filled, block in groupby(tokens, bool) if filled)
        return (Sentence(block[0][0], (token[1:] for token in block)) for block in blocks)
    if form == "word(tag)":
        lines = ((number, _BRACKETED.sub(r"/\1", line)) for number, line in lines)
    if form == "text":
        return filter(None, (Sentence(n, zip(line.split(), repeat(NO_TAG))) for n, line in lines))
    return filter(None, _inline(source, lines, "_" if form == "word_tag" else "/"))


def is_heading(line: str) -> bool:
    """Whether a line only marks a document or a sentence, as -DOCSTART- and <S ID=1> do."""
    return line.startswith(("<", "-")) and bool(_HEADING.fullmatch(line.strip()))


def _untagged(source: Source, number: int, word: str, advice: str = "") -> None:
    if not source.loading.skip_damaged:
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
            for token, (word, tag) in zip(line.split(), sentence, strict=True):
                if not (tag and (word or token[0] == separator)):  # or white space was the word
                    _untagged(source, number, token, f": write each as word{separator}tag")
            sentence = list(filter(all, sentence))
        yield Sentence(number, sentence)


def cells_of(line: str, keep_empty: bool = False) -> list[str]:
    """The columns of a line that has one word."""
    parts = map(str.strip, line.split("\t" if "\t" in line.rstrip() else None))
    # A spreadsheet may quote any cell. A lone " is a word or a tag, so no CSV reader will do.
    cells = (c[1:-1].replace('""', '"') if _QUOTED.fullmatch(c) else c for c in parts)
    return [cell for cell in cells if cell or keep_empty]


def titled_columns(line: str) -> list[int]:
    """The columns of the word and of the tag, if the line is a header that names both."""
    titles = list(enumerate(cells_of(line.casefold(), keep_empty=True)))
    found = [next((at for at, title in titles if title in names), -1) for names in _TITLES]
    return [] if -1 in found or line.startswith("#") else found


def columns_of(rows: list[list[str]]) -> list[int]:
    """Which cell of a row is the word, and which the tag: not a running number, nor a lemma."""
    wide = [row for row in rows if len(row) > 2]
    word = int(sum(row[0].isdecimal() for row in wide) > 0.8 * len(rows))
    lemmas = sum(row[word].lower() == row[word + 1].lower() for row in wide if row[word + 2 :])
    return [word, word + (2 if lemmas > 0.5 * len(rows) else 1)]


def _columns(source: Source, lines: Lines) -> Tokens:
    head = list(islice(lines, HEAD))
    at = next((at for at, (_, line) in enumerate(head[:5]) if titled_columns(line)), -1)
    header, head = head[at][1] if at >= 0 else "", head[at + 1 :]
    if at > 0:
        source.note(f"left out {at} row(s) above the header")
    filled = [(number, line) for number, line in head if line.strip()[:1] not in ("", "#")]
    titles, rows = cells_of(header.casefold(), True), [cells_of(line) for _, line in filled]
    word, tag = titled_columns(header) or columns_of(rows)
    words, tags = ([row[column] for row in rows if row[max(word, tag) :]] for column in (word, tag))
    if any("\t" in line for _, line in filled) and "\t" not in filled[0][1]:
        raise source.error(f"{filled[0][1][:30]!r} has no tag after a tab", filled[0][0])
    if not header and len(set(tags)) > 10 + 2 * len(set(words)):
        raise source.error("it seems to have its tags first: put the word in the first column")
    for field in map(str.casefold, source.loading.fields[:1]):
        if field not in titles and not (field.isdecimal() and int(field) > 0):
            raise source.error(f"no column is {field!r}: give the number of the tag's column")
        tag = titles.index(field) if field in titles else int(field) - 1
    is_placed = all(map(_PLACED.fullmatch, words)) and re.search(r"(?m)^[^!-~]0$", "\n".join(words))
    is_numbered = "line" in titles and ("start" in titles or len(filled) == len(head))
    width, sentence = mode(map(len, rows or [[]])), 0
    for number, line in chain(head, lines):
        size = len(cells := cells_of(line, keep_empty=line.count("\t") < len(titles)))
        cells += [""] * (len(titles) + tag + 1)
        if is_numbered:  # as `tag --format csv` writes it, with a number for each sentence
            own, cells[word] = cells[titles.index("line")], unmarked(cells[word])
            if own.isdecimal() and sentence != (sentence := int(own)):
                yield None
        elif not line.strip() or line == header:
            yield None
        is_comment = line.startswith("#") and "\t" not in line and (size != width or "=" in cells)
        if is_comment or line == header or (size < width and _BLANK_WORD.match(line)):
            continue
        text = _PLACED.sub(r"\1", cells[word]) if is_placed else cells[word]
        if text and cells[tag]:
            yield number, text, cells[tag]
        elif text:
            _untagged(source, number, text)


def _conllu(source: Source, lines: Lines, tags: str | None) -> Tokens:
    for number, line in lines:
        cells = line.strip().split("\t")
        if cells[0] in ("", "1"):
            yield None
        if re.fullmatch(r"|#.*|\d+[-.]\d+", cells[0]):  # also multiword tokens and empty nodes
            continue
        if len(cells) < 5:
            raise source.error("CoNLL-U has ten columns, with tabs between", number)
        if not cells[0].isdigit():
            raise source.error(f"{cells[0]!r} is not a word's number", number)
        tags = tags or ("xpos" if cells[3] == "_" else "upos")
        tag = cells[3 if tags == "upos" else 4].strip()
        if tag in ("_", "") and tags != "none":
            raise source.error(f"{cells[1]!r} has no tag in {tags.upper()}: see --tags", number)
        yield number, cells[1], tag
