"""complete, learn and forget."""

import os
import sys
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

import click

from markovtext import limits
from markovtext.cli import options
from markovtext.cli.output import answer_each, columns, note, progress_bar, write_lines
from markovtext.corpus.sources import Loading
from markovtext.errors import InputError
from markovtext.output import answers
from markovtext.output.answers import as_json

if TYPE_CHECKING:
    from markovtext.associate.suggestion import Completion

history_file = click.argument("path", metavar="HISTORY", type=options.FILE)


@click.command()
@options.text
@options.model
@options.history
@options.count("-k", most=limits.PATHS, default=5, help="How many at most.")
@options.flag("--whole", "Whole learnt texts that begin so, for a search box.")
@options.block
@options.user_dict
@options.source
@options.as_json
@options.reads_files
def complete(
    text: str | None,
    model: str,
    whole: bool,
    source: tuple[str, ...],
    json: bool,
    loading: Loading,
    **settings: Any,
) -> None:
    """The continuations that save the most typing, up to the end of the sentence.

    With --whole, the text may be characters, pinyin, initials or a mix.

    \b
    Examples:
      markovtext complete 不客气 -m general --history desk.db
      markovtext complete pgsj --whole --history queries.db
    """
    if whole and not settings["history"]:
        raise click.UsageError("--whole needs --history")
    batches = options.queries(text, source, loading)
    completed = _completer(model, whole, text is not None, options.opened(settings, loading))

    def answer(line: str) -> list[str]:
        found = completed(line)
        if json:
            return [as_json(answers.listed("complete", line, found))]
        if not found:
            cause = "no learnt text begins with" if whole else "nothing is likely enough after"
            note(f"{cause} “{line[-20:]}”")
        rows = [(one.text if whole else one.append, f"{one.probability:.4g}") for one in found]
        return columns(("text" if whole else "append", "probability"), rows, text)

    answer_each(batches, answer)


def _completer(
    model: str, whole: bool, once: bool, settings: dict[str, Any]
) -> "Callable[[str], list[Completion]]":
    from markovtext.text.blocklist import Blocklist

    if whole:  # That needs no model, so none is loaded.
        from markovtext.associate.whole import whole_texts

        block = Blocklist(settings["block"])
        return lambda line: whole_texts(settings["history"], line, settings["k"], block)
    ngrams = options.ngrams(model, once)
    return lambda line: ngrams.complete(line, **settings)


@click.command()
@history_file
@options.text
@options.path("-i --input source", "FILE", "Learn each text of FILE.", multiple=True)
@options.weight_field
@options.flag("--json json", "A line of JSON for each text, once it is on the disk.")
@options.reads_files
def learn(
    path: str,
    text: str | None,
    source: tuple[str, ...],
    weight_field: str | None,
    json: bool,
    loading: Loading,
) -> None:
    """Add texts to a history, which is made if it is not there.

    \b
    Examples:
      markovtext learn desk.db 祝您旅途愉快！
      markovtext learn queries.db -i log.csv --weight-field count
    """
    from markovtext.associate.history.history import History
    from markovtext.corpus.counted import with_count
    from markovtext.corpus.loading import read_texts

    if text is not None and os.path.isfile(text):
        raise InputError(f"{text} is a file: give it with -i, to learn what it holds")
    if text is not None and weight_field:
        raise click.UsageError("--weight-field names a column of the files of -i")
    is_plain = not (source or weight_field or loading.field or loading.input_format)
    batches: Any = options.queries(text, source, loading)
    if text is None and not (is_plain and (json or sys.stdin.isatty())):
        # A file is one lesson, which is learnt whole or not at all.
        how: Any = loading.keywords() | {"weight_field": weight_field}
        batches = [read_texts(source or "-", **how)]
    elif text is None:
        batches = (map(with_count, batch) for batch in batches)
    learnt, is_new = 0, not os.path.lexists(path)
    with progress_bar() as progress:
        for batch in map(list, batches):
            with History(path) as history:
                learnt += history.learn(batch, progress=progress, notify=note)
            write_lines(_receipts(batch) if json else ())
    if not json:
        made = f", and made {path}" * (is_new and os.path.exists(path))
        note(f"learnt {_texts(learnt)}{made}" if learnt else f"there was no text to keep{made}")


@click.command()
@history_file
@options.text
@options.flag("--all everything", "Forget every text.")
@options.as_json
def forget(path: str, text: str | None, everything: bool, json: bool) -> None:
    """Take every learnt text that contains TEXT out of a history, and leave no trace of it.

    \b
    Examples:
      markovtext forget desk.db 林晓棠
      markovtext forget desk.db --all
    """
    from markovtext.associate.history.history import History
    from markovtext.associate.history.texts import GAP, anonymous
    from markovtext.runtime.kernels import brief_work_interpreted

    if everything == (text is not None):
        raise click.UsageError("give a text to forget, or else --all")
    with brief_work_interpreted(), History(path, create=False) as history:
        count = history.clear() if text is None else history.forget(text)
    if json:
        write_lines([as_json({"text": text, "forgotten": count})])
    else:
        missing = "no learnt text contains that"
        if text and GAP in anonymous(text):
            missing += ". Addresses and long numbers are never kept: name the words beside one"
        note(f"forgot {_texts(count)}" if count or everything else missing)


def _receipts(batch: list[Any]) -> Iterator[str]:
    from markovtext.associate.history.texts import as_kept, has_content

    texts = [one if isinstance(one, str) else "".join(one) for one in batch]
    for text, kept in zip(texts, as_kept(texts), strict=True):
        yield as_json(
            {"text": text, "learnt": has_content(kept) and getattr(text, "weight", 1) > 0}
        )


def _texts(count: int) -> str:
    return f"{count:,} text" + "s" * (count != 1)
