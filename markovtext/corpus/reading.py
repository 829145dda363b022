"""Files of any known format, as what a command needs: texts, tagged sentences or queries."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from os.path import isdir, isfile

from markovtext import limits
from markovtext.corpus.containers import STDIN, expanded
from markovtext.corpus.sources import Paths, Reading, Source, sources
from markovtext.errors import InputError, Notify, ignore
from markovtext.parallel import batches

_BATCH = 1 << 17  # characters


def read_texts(
    paths: Paths,
    *,
    encoding: str | None = None,
    field: str | Sequence[str] | None = None,
    input_format: str | None = None,
    skip_damaged: bool = False,
    notify: Notify = ignore,
) -> Iterator[str | list[str]]:
    """The texts in files, folders and archives. A tagged sentence comes as a list of its words."""
    from markovtext.corpus import tagged

    reading = Reading(encoding, field, input_format, skip_damaged, notify)

    def texts(source: Source) -> Iterator[str | list[str]]:
        source, form = _unwrapped(source, reading, expect_tags=None)
        if form == "text":
            return source.lines()
        notify(f"{source.name}: read as a tagged corpus ({form}), without its tags")
        sentences = tagged.sentences(enumerate(source.lines(), 1), form, source.name, "none")
        return ([word for word, _ in sentence] for sentence in sentences)

    return chain.from_iterable(map(texts, sources(expanded(paths), reading)))


def read_tagged(
    paths: Paths,
    *,
    tags: str | None = None,
    encoding: str | None = None,
    field: str | Sequence[str] | None = None,
    input_format: str | None = None,
    skip_damaged: bool = False,
    notify: Notify = ignore,
) -> Iterator[list[tuple[str, str]]]:
    """The sentences of tagged corpora, as (word, tag). `tags` picks CoNLL-U's "upos" or "xpos"."""
    from markovtext.corpus import tagged

    limits.one_of("tags", tags or "upos", ("upos", "xpos"))
    reading = Reading(encoding, field, input_format, skip_damaged, notify)

    def sentences(source: Source) -> Iterator[list[tuple[str, str]]]:
        source, form = _unwrapped(source, reading, expect_tags=True)
        if form == "text" and source.head():
            raise InputError(
                f"{source.name} is not tagged: a tagger needs word/tag text, CoNLL-U, or a word "
                "and its tag on each line"
            )
        return tagged.sentences(enumerate(source.lines(), 1), form, source.name, tags)

    return chain.from_iterable(map(sentences, sources(expanded(paths), reading)))


def read_queries(paths: Paths, reading: Reading) -> Iterator[list[str]]:
    """Texts to answer one by one, as many at a time as have arrived. Blank lines are kept."""
    for source in sources(paths, reading):
        form = "text"  # standard input cannot wait for enough lines to show a format
        if source.name != STDIN or reading.field or reading.input_format:
            from markovtext.corpus import dumps, formats

            form = formats.format_of(source, reading, expect_tags=False)
        if form in ("json", "table", "sogou", "markup"):
            yield from batches(dumps.texts(source, form, reading), _BATCH)
        else:
            yield from source.batches


def is_tagged(paths: Paths, reading: Reading) -> bool:
    """Whether the first file is a tagged corpus. A stream cannot be read twice, so it is not."""
    quiet = replace(reading, notify=ignore)
    for source in sources([p for p in expanded(paths) if isfile(p) or isdir(p)], quiet):
        return _unwrapped(source, quiet, expect_tags=None)[1] != "text"
    return False


def _unwrapped(source: Source, reading: Reading, expect_tags: bool | None) -> tuple[Source, str]:
    """The file or, of a dump, the text in it; and its format, which is "text" or a tagged one."""
    from markovtext.corpus import dumps, formats, tables

    form, expected = formats.format_of(source, reading, expect_tags), bool(expect_tags)
    if form in ("text", *formats.TAGGED):
        return source, form
    if form == "table" and not reading.field and formats.is_word_table(source, expected):
        rows = ("\t".join(cells) + "\n" for _, cells in tables.rows_of(source))
        return Source(source.name, rows), "columns"
    texts = batches(dumps.texts(source, form, reading), _BATCH)
    inner = Source(source.name, ("\n".join(batch) + "\n" for batch in texts))
    found = formats.tagged_format(inner.head(), expected)
    return inner, found if found and (expected or found != "columns") else "text"
