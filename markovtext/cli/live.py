"""type: suggestions while typing."""

import sys
from collections.abc import Callable
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import click

from markovtext.cli import options, words
from markovtext.cli.output import note
from markovtext.corpus.sources import Reading
from markovtext.errors import InputError

if TYPE_CHECKING:
    from prompt_toolkit import PromptSession

    from markovtext.ngram.suggest import Suggestion


@click.command("type")
@options.model
@options.count("-k", most=9, default=5, help="How many candidates.")
@options.punctuation
@options.block
@options.user_dict
@options.reads_files
def type_(
    model: str, block: str | None, user_dict: str | None, reading: Reading, **settings: Any
) -> None:
    """Show candidates while you type. Tab or a digit takes one.

    To type a digit itself, press Esc first; digits after a digit are always typed. Enter ends a
    line, whose words then rise among the candidates. Ctrl-D quits.

    \b
    Example:
      markovtext type
    """
    if not sys.stdin.isatty():
        raise InputError("type needs a terminal; in a script, use suggest")
    from prompt_toolkit.output import create_output

    settings["block"] = options.blocked(block, reading)
    settings["user_dict"] = frozenset(options.dictionary(user_dict, reading))
    ngrams = words.load(model)
    ngrams.suggest("。好", k=1000)  # more than is interpreted, so that no keystroke waits for numba
    earlier = ""
    session = prompt_session(
        lambda text: ngrams.suggest(earlier + text, **settings),
        output=create_output(always_prefer_tty=True),
    )
    note("Tab or a digit takes a candidate; Esc then a digit types it; Ctrl-D quits")
    while True:
        try:
            line = session.prompt()
        except (EOFError, KeyboardInterrupt):
            return
        earlier = f"{earlier}{line}\n"[-2000:]
        if not sys.stdout.isatty():
            print(line, flush=True)


def prompt_session(
    suggest: Callable[[str], list["Suggestion"]], **terminal: Any
) -> "PromptSession[str]":
    """A prompt with the candidates for the text before the cursor in a row below it."""
    from prompt_toolkit import PromptSession
    from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent

    candidates = lru_cache(maxsize=1)(suggest)
    keys = KeyBindings()

    def pressed(event: KeyPressEvent) -> None:
        buffer, key = event.current_buffer, event.data
        before = buffer.document.text_before_cursor
        found = candidates(before)
        if key == "\t":
            buffer.insert_text(found[0].append if found else "")
        elif (
            len(event.key_sequence) == 1
            and 0 < int(key) <= len(found)
            and not before[-1:].isdigit()
        ):
            buffer.insert_text(found[int(key) - 1].append)
        else:
            buffer.insert_text(key)

    keys.add("tab")(pressed)
    for digit in "0123456789":
        keys.add(digit)(pressed)
        keys.add("escape", digit)(pressed)

    def row() -> str:
        found = candidates(session.default_buffer.document.text_before_cursor)
        return "  ".join(f"{number} {one.word}" for number, one in enumerate(found, 1))

    session: PromptSession[str] = PromptSession(
        "> ", key_bindings=keys, bottom_toolbar=row, **terminal
    )
    session.app.on_reset += lambda _: candidates.cache_clear()
    return session
