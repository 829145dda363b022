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
    from markovtext.corpus import dumps, formats, tagged

    reading = Reading(encoding, field, input_format, skip_damaged, notify)

    def texts(source: Source) -> Iterator[str | list[str]]:
        form = formats.format_of(source, reading, expect_tags=None)
        if form not in formats.TAGGED:
            return source.lines() if form == "text" else dumps.texts(source, form, reading)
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
    from markovtext.corpus import dumps, formats, tables, tagged

    limits.one_of("tags", tags or "upos", ("upos", "xpos"))
    reading = Reading(encoding, field, input_format, skip_damaged, notify)

    def sentences(source: Source) -> Iterator[list[tuple[str, str]]]:
        form = formats.format_of(source, reading, expect_tags=True)
        if form not in ("text", *formats.TAGGED):  # the tagged text is inside a dump
            if form == "table" and not field and formats.is_word_table(source):
                lines = ("\t".join(cells) for _, cells in tables.rows_of(source))
            else:
                lines = (text for text in dumps.texts(source, form, reading))
            source = Source(source.name, (line + "\n" for line in lines))
            form = formats.format_of(source, Reading(), expect_tags=True)
        if form not in formats.TAGGED and source.head():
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
            yield from batches(dumps.texts(source, form, reading), 1 << 17)
        else:
            yield from source.batches


def is_tagged(paths: Paths, reading: Reading) -> bool:
    """Whether the first file is a tagged corpus. A stream cannot be read twice, so it is not."""
    from markovtext.corpus import formats

    quiet = replace(reading, notify=ignore)
    for source in sources([p for p in expanded(paths) if isfile(p) or isdir(p)], quiet):
        return formats.format_of(source, quiet, expect_tags=None) in formats.TAGGED
    return False
