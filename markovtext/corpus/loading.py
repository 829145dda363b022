"""Files of any known format, as what a command needs: texts, tagged sentences or queries."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, groupby, islice
from os.path import isdir, isfile
from typing import Any

from markovtext import limits
from markovtext.corpus import (
    counted,
    dumps,
    fields,
    formats,
    markup,
    pages,
    tables,
    tagged,
    wrapping,
)
from markovtext.corpus.containers import expanded
from markovtext.corpus.sources import BATCH, HEAD, PAGES, TAGGED, Loading, Paths, Source, sources
from markovtext.errors import InputError, Notify, ignore
from markovtext.runtime.parallel import batches
from markovtext.text.spacing import joined
from markovtext.text.weights import Weighted

_Dump = tuple[Source, str, fields.Parts]  # with its format
_SURVEYED = 30  # files that show what a folder holds


def read_texts(
    paths: Paths,
    *,
    encoding: str | None = None,
    field: str | Sequence[str] | None = None,
    input_format: str | None = None,
    skip_damaged: bool = False,
    join_lines: bool = False,
    verbatim: bool = False,
    weight_field: str | None = None,
    notify: Notify = ignore,
) -> Iterator[str | list[str]]:
    """The texts in files, folders and archives. A tagged sentence comes as a list of its words.
    Unless `verbatim`, entities such as &nbsp; are decoded.

    A text that has a count, in `weight_field` or an evident column, carries it as `.weight`, which
    training and learning heed. "none" looks for no counts.
    """
    loading = Loading(encoding, field, input_format, skip_damaged, notify, join_lines, weight_field)

    def texts(source: Source, form: str, found: Iterable[str] | None) -> Iterable[str | list[str]]:
        if found is not None:
            first = list(islice(found := iter(found), HEAD))
            found = chain(first, found)
            if first and isinstance(first[0], Weighted):
                if formats.tagged_format(list(filter(str.strip, first)), False) in (
                    None,
                    "columns",
                ):
                    return found if verbatim else map(_decoded, found)
                source.note("the counts are left out, as the texts are tagged")
        source, form = _as_lines(source, form, found, None)
        if loading.count_name and source.head():
            raise source.error(f"it has no column of counts {loading.count_name!r}")
        if form == "text":
            return _prose(source, verbatim)
        source.note(f"read as a tagged corpus ({form}), without its tags")
        return _words(source, form)

    return chain.from_iterable(texts(*one) for one in _documents(expanded(paths), loading, None))


def read_tagged(
    paths: Paths,
    *,
    tags: str | None = None,
    encoding: str | None = None,
    field: str | Sequence[str] | None = None,
    input_format: str | None = None,
    skip_damaged: bool = False,
    join_lines: bool = False,
    notify: Notify = ignore,
) -> Iterator[list[tuple[str, str]]]:
    """The sentences of tagged corpora, as (word, tag). `tags` picks CoNLL-U's "upos" or "xpos".
    In a corpus of words with spaces between and no tags, each tag is "_"."""
    limits.one_of("tags", tags or "upos", ("upos", "xpos"))
    loading = Loading(encoding, field, input_format, skip_damaged, notify, join_lines)
    usual = usual_kind(names := expanded(paths), loading, expect_tags=True)

    def sentences(source: Source, form: str) -> Iterable[list[tuple[str, str]]]:
        if form == "text" and source.head():
            if usual == "tagged" or not (input_format or formats.is_cut(source.head())):
                if source.stream.named or usual == "raw":
                    raise InputError(
                        f"{source.name} is not tagged: a tagger needs word/tag text, CoNLL-U, a "
                        "word and its tag on each line, or Chinese words with spaces between"
                    )
                source.note(f"left out, as it is not {usual} like the other files")
                return ()
            source.note("read as words with no tags")
        return tagged.sentences(source, form, tags)

    return chain.from_iterable(sentences(*one) for one in _unwrapped(names, loading, True))


def read_placed(
    paths: Paths, loading: Loading
) -> Iterator[tuple[str, int, str | list[str] | list[tuple[str, str]]]]:
    """Each text, list of words or tagged sentence, after its file and its line. In a dump, that is
    the number of its record."""
    for source, form in _unwrapped(expanded(paths), loading, None, "\u2028"):
        if form != "text":
            yield from ((source.name, one.line, one) for one in tagged.sentences(source, form))
        else:
            is_cut = formats.is_cut(source.head())
            for number, line in enumerate(_prose(source), 1):
                yield source.name, number, line.split() if is_cut else line


def read_queries(paths: Paths, loading: Loading) -> Iterator[tuple[str, list[str]]]:
    """Texts to answer one by one, as many at a time as have arrived, with the name of their file.
    Blank lines are kept."""
    if paths == ["-"] and not (loading.field or loading.input_format):
        loading = replace(loading, input_format="text")  # it cannot wait for lines to show a format
    for source, form, texts in _documents(paths, loading, expect_tags=False):
        if texts is None and not (loading.input_format or loading.as_lines):
            found = formats.tagged_format(source.head(), expected=False)
            is_treebank = found == "conllu" or source.suffix in ("conll", "iob2", "bio", "bmes")
            form = found if found and is_treebank else "text"
        if texts is None and form in TAGGED:
            texts = map(joined, _words(source, form))
        elif texts is None and loading.join_lines:
            texts = _prose(source)
        for batch in source.batches if texts is None else batches(texts, BATCH):
            yield source.name, batch


def usual_kind(paths: Paths, loading: Loading, expect_tags: bool | None = None) -> str:
    """Whether the first files are mostly "tagged", "cut" or "raw". Streams cannot be read twice,
    so they are not looked at."""
    lines = Counter({"raw": 0})
    files = [path for path in expanded(paths) if isfile(path) or isdir(path)]
    quiet = replace(loading, notify=ignore)
    for source, form in islice(_unwrapped(files, quiet, expect_tags), _SURVEYED):
        head = source.head()
        kind = "tagged" if form != "text" else "cut" if formats.is_cut(head) else "raw"
        lines[kind] += len(head) * (1 if kind == "raw" else 10)
    return max(lines, key=lines.__getitem__)


def _words(source: Source, form: str) -> Iterator[list[str]]:
    return ([word for word, _ in one] for one in tagged.sentences(source, form, "none"))


def _prose(source: Source, verbatim: bool = False) -> Iterator[str]:
    """The lines of running text. Unless `verbatim`, entities are decoded."""
    width = wrapping.wrapped_width(source.head(), expected=source.loading.join_lines)
    if width and not source.loading.join_lines:
        source.note("each line end ends a sentence, yet the lines seem wrapped: give --join-lines")
    lines: Iterator[str] = chain.from_iterable(
        map(markup.without_entities, batch) if not verbatim and "&" in "".join(batch) else batch
        for batch in source.batches
    )
    return wrapping.joined(lines, width) if source.loading.join_lines else lines


def _unwrapped(
    paths: Paths, loading: Loading, expect_tags: bool | None, line_end: str = "\n"
) -> Iterator[tuple[Source, str]]:
    """Each file or, of a dump, the text in it; and its format, which is "text" or a tagged one.
    `line_end` stands for those within one record."""
    for document in _documents(paths, loading, expect_tags):
        yield _as_lines(*document, expect_tags, line_end)


def _as_lines(
    source: Source,
    form: str,
    texts: Iterable[str] | None,
    expect_tags: bool | None,
    line_end: str = "\n",
) -> tuple[Source, str]:
    if texts is None:
        return source, form
    source = source.holding(text.replace("\n", line_end) for text in texts)
    found = formats.tagged_format(source.head(), bool(expect_tags))
    return source, found if found and (expect_tags or found != "columns") else "text"


def _decoded(text: Any) -> Weighted:
    return Weighted(markup.without_entities(text), text.weight) if "&" in text else text


def _documents(
    paths: Paths, loading: Loading, expect_tags: bool | None
) -> Iterator[tuple[Source, str, Iterable[str] | None]]:
    """Each file, its format and, unless it is read line by line, its texts. Files that hold one
    record of JSON each count as one dump, so that all are read by the same field."""
    found = (one for source in sources(paths, loading) for one in _records(source, expect_tags))
    for is_lone, group in groupby(found, lambda one: one[1] == "one record"):
        for source, form, parts in (files := iter(group)):
            if is_lone and (second := next(files, None)):
                source = source.part("and the files like it")
                pool = (record for *_, one in chain([second], files) for record in one[0][1])
                parts = [(source, chain(parts[0][1], pool))]
            if parts:
                yield source, form, fields.texts_of(source, parts, "content" * (form == "sogou"))
            elif form == "counts":
                yield source, form, counted.listed(source)
            else:
                yield source, form, pages.lines_of(source, form) if form in PAGES else None


def _records(source: Source, expect_tags: bool | None) -> Iterator[_Dump]:
    """A file with its records, if it is a dump. A table of words and tags comes as lines."""
    form = formats.format_of(source, expect_tags)
    if form in dumps.RECORDS:
        head = list(islice(records := dumps.RECORDS[form](source), 2))
        form = "one record" if form == "json" and len(head) == 1 else form
        yield source, form, [(source, chain(head, records))]
    elif form in ("table", "spreadsheet"):
        parts = []
        for sheet, rows in tables.tables_of(source, form):
            top = list(islice(rows, HEAD))
            lines = [line for _, cells in top if (line := "\t".join(cells).strip())]
            is_titled = expect_tags and any(map(tagged.titled_columns, lines[:5]))
            may_be_words = is_titled or (
                expect_tags is not False and not (source.loading.field or source.loading.count_name)
            )
            if may_be_words and formats.tagged_format(lines, bool(expect_tags)) == "columns":
                tidy = ("\t".join(" ".join(c.split()) for c in row) for _, row in chain(top, rows))
                yield sheet.holding(tidy), "columns", []
            elif lines or len(top) == HEAD:
                parts.append((sheet, tables.records_of(sheet, chain(top, rows))))
        yield from [(parts[0][0] if len(parts) == 1 else source, form, parts)] if parts else ()
    else:
        yield source, form, []
