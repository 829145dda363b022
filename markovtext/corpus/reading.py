"""Files of any known format, as what a command needs: texts, tagged sentences or queries."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, groupby, islice
from os.path import isdir, isfile
from typing import TYPE_CHECKING

from markovtext import limits
from markovtext.corpus.containers import STDIN, expanded
from markovtext.corpus.sources import DUMPS, PAGES, TAGGED, Paths, Reading, Source, sources
from markovtext.errors import InputError, Notify, ignore
from markovtext.parallel import batches

if TYPE_CHECKING:
    from markovtext.corpus.fields import Record

_BATCH = 1 << 17  # characters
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
    notify: Notify = ignore,
) -> Iterator[str | list[str]]:
    """The texts in files, folders and archives. A tagged sentence comes as a list of its words.
    Unless `verbatim`, entities such as &nbsp; are decoded."""
    from markovtext.corpus import tagged

    reading = Reading(encoding, field, input_format, skip_damaged, notify, join_lines)

    def texts(source: Source, form: str) -> Iterable[str | list[str]]:
        if form == "text":
            return prose_of(source, reading, verbatim)
        notify(f"{source.name}: read as a tagged corpus ({form}), without its tags")
        sentences = tagged.sentences(
            enumerate(source.lines(), 1), form, source.name, "none", reading
        )
        return ([word for word, _ in sentence] for sentence in sentences)

    return chain.from_iterable(texts(*one) for one in unwrapped(expanded(paths), reading, None))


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
    from markovtext.corpus import formats, tagged

    limits.one_of("tags", tags or "upos", ("upos", "xpos"))
    reading = Reading(encoding, field, input_format, skip_damaged, notify, join_lines)
    names = expanded(paths)
    usual = usual_kind(names, reading, expect_tags=True)

    def sentences(source: Source, form: str) -> Iterable[list[tuple[str, str]]]:
        if form == "text" and source.head():
            if usual == "tagged" or not (input_format or formats.is_cut(source.head())):
                if source.named or usual == "raw":
                    raise InputError(
                        f"{source.name} is not tagged: a tagger needs word/tag text, CoNLL-U, a "
                        "word and its tag on each line, or Chinese words with spaces between"
                    )
                notify(f"{source.name}: left out, as it is not {usual} like the other files")
                return ()
            notify(f"{source.name}: read as words with no tags")
        return tagged.sentences(enumerate(source.lines(), 1), form, source.name, tags, reading)

    return chain.from_iterable(sentences(*one) for one in unwrapped(names, reading, True))


def read_placed(
    paths: Paths, reading: Reading
) -> Iterator[tuple[str, int, str | list[str] | list[tuple[str, str]]]]:
    """Each text, list of words or tagged sentence, after its file and its line. In a dump, that is
    the number of its record."""
    from markovtext.corpus import formats, tagged

    for source, form in unwrapped(expanded(paths), reading, None, "\u2028"):
        if form != "text":
            found = tagged.sentences(enumerate(source.lines(), 1), form, source.name, None, reading)
            yield from ((source.name, sentence.line, sentence) for sentence in found)
        else:
            is_cut = formats.is_cut(source.head())
            for number, line in enumerate(prose_of(source, reading), 1):
                yield source.name, number, line.split() if is_cut else line


def read_queries(paths: Paths, reading: Reading) -> Iterator[tuple[str, list[str]]]:
    """Texts to answer one by one, as many at a time as have arrived, with the name of their file.
    Blank lines are kept."""
    if paths == ["-"] and not (
        reading.field or reading.join_lines or (reading.input_format or "text") != "text"
    ):
        # Standard input cannot wait for enough lines to show a format.
        return ((STDIN, batch) for source in sources(paths, reading) for batch in source.batches)
    return (
        (name, batch)
        for name, texts in _queries(paths, reading)
        for batch in (texts.batches if isinstance(texts, Source) else batches(texts, _BATCH))
    )


def _queries(paths: Paths, reading: Reading) -> Iterator[tuple[str, Source | Iterable[str]]]:
    from markovtext.corpus import formats, tagged
    from markovtext.text.spacing import joined

    for source, form, texts in _documents(paths, reading, expect_tags=False):
        if texts is None and not reading.input_format:
            found = formats.tagged_format(source.head(), expected=False)
            is_treebank = found == "conllu" or source.suffix in ("conll", "iob2", "bio", "bmes")
            form = found if found and is_treebank else "text"
        if texts is None and form in TAGGED:
            read = tagged.sentences(
                enumerate(source.lines(), 1), form, source.name, "none", reading
            )
            texts = (joined([word for word, _ in sentence]) for sentence in read)
        elif texts is None and reading.join_lines:
            texts = prose_of(source, reading)
        yield source.name, source if texts is None else texts


def usual_kind(paths: Paths, reading: Reading, expect_tags: bool | None = None) -> str:
    """Whether the first files are mostly "tagged", "cut" or "raw". Streams cannot be read twice,
    so they are not looked at."""
    from markovtext.corpus import formats

    lines = Counter({"raw": 0})
    files = [path for path in expanded(paths) if isfile(path) or isdir(path)]
    quiet = replace(reading, notify=ignore)
    for source, form in islice(unwrapped(files, quiet, expect_tags), _SURVEYED):
        head = source.head()
        kind = "tagged" if form != "text" else "cut" if formats.is_cut(head) else "raw"
        lines[kind] += len(head) * (1 if kind == "raw" else 10)
    return max(lines, key=lines.__getitem__)


def prose_of(source: Source, reading: Reading, verbatim: bool = False) -> Iterator[str]:
    """The lines of running text. Unless `verbatim`, entities are decoded."""
    from markovtext.corpus import pages, wrapping

    width = wrapping.wrapped_width(source.head(), expected=reading.join_lines)
    if width and not reading.join_lines:
        reading.notify(
            f"{source.name} seems to be wrapped to a width, and each line end counts as a "
            "sentence end: give --join-lines"
        )
    lines: Iterator[str] = chain.from_iterable(
        map(pages.without_entities, batch) if not verbatim and "&" in "".join(batch) else batch
        for batch in source.batches
    )
    return wrapping.joined(lines, width) if reading.join_lines else lines


def unwrapped(
    paths: Paths, reading: Reading, expect_tags: bool | None, line_end: str = "\n"
) -> Iterator[tuple[Source, str]]:
    """Each file or, of a dump, the text in it; and its format, which is "text" or a tagged one.
    `line_end` stands for those within one record."""
    from markovtext.corpus import formats

    for source, form, texts in _documents(paths, reading, expect_tags):
        if texts is not None:
            named, parts = (
                source.named,
                batches((text.replace("\n", line_end) for text in texts), _BATCH),
            )
            source = Source(source.name, ("\n".join(part) + "\n" for part in parts))
            source.named = named
            found = formats.tagged_format(source.head(), bool(expect_tags))
            form = found if found and (expect_tags or found != "columns") else "text"
        yield source, form


def _documents(
    paths: Paths, reading: Reading, expect_tags: bool | None
) -> Iterator[tuple[Source, str, Iterable[str] | None]]:
    """Each file, its format and, unless it is read line by line, its texts. Files that hold one
    record of JSON each count as one dump, so that all are read by the same field."""
    from markovtext.corpus import fields, pages

    found = (_records(source, reading, expect_tags) for source in sources(paths, reading))
    for pooled, group in groupby(found, lambda one: isinstance(one[2], list)):
        if pooled:
            first = list(islice(group, 2))
            name = first[0][0].name
            if len(first) > 1:
                name = f"{name} and the files like it"
            pool = (record for _, _, one in chain(first, group) for record in one or ())
            yield Source(name, iter(())), "json", fields.texts_of(pool, name, reading)
            continue
        for source, form, records in group:
            if records is not None:
                usual = "content" if form == "sogou" else ""
                yield source, form, fields.texts_of(records, source.name, reading, usual)
            else:
                yield source, form, pages.lines_of(source, form) if form in PAGES else None


def _records(
    source: Source, reading: Reading, expect_tags: bool | None
) -> tuple[Source, str, "Iterable[Record] | None"]:
    """The records of a dump: a list, if there is just one of JSON."""
    from markovtext.corpus import formats

    if (form := formats.format_of(source, reading, expect_tags)) not in DUMPS:
        return source, form, None
    from markovtext.corpus import dumps, tables

    if form in ("json", "sogou"):
        records = dumps.records(source, form, reading)
        head = list(islice(records, 2))
        return source, form, head if form == "json" and len(head) == 1 else chain(head, records)
    rows = tables.rows_of(source, form)
    top = list(islice(rows, 200))
    lines = [line for _, cells in top if (line := "\t".join(cells).strip())]
    may_be_words = expect_tags is not False and lines and not reading.field
    if may_be_words and formats.tagged_format(lines, bool(expect_tags)) == "columns":
        return (
            Source(source.name, ("\t".join(c) + "\n" for _, c in chain(top, rows))),
            "columns",
            None,
        )
    return source, form, tables.records_of(source.name, chain(top, rows), reading)
