"""type: suggestions while typing."""

import re
import sys
from collections.abc import Callable
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from markovtext.cli import options
from markovtext.cli.output import note
from markovtext.corpus.sources import Loading
from markovtext.errors import InputError

if TYPE_CHECKING:
    from prompt_toolkit import PromptSession

    from markovtext.models.ngram.model import NgramModel

_TYPED_PINYIN = re.compile(r"[a-zü][a-zü']{0,119}$")
_TYPED_PAIRS = re.compile(r"[a-z][a-z;']{0,119}$")  # Microsoft's double pinyin has ; for ing.


class Choice(NamedTuple):
    """A candidate: taking it replaces the last `replaces` characters with `text`."""

    label: str
    text: str
    replaces: int = 0


@click.command("type")
@options.model
@options.count("-k", most=9, default=5, help="How many candidates.")
@options.flag("--pinyin", "Type pinyin, as in an input method.")
@options.scheme
@options.fuzzy
@options.traditional
@options.punctuation
@options.path("--history path", "FILE", "Draw on this history, and add each line to it.")
@options.block
@options.user_dict
@options.reads_files
def type_(model: str, pinyin: bool, path: str | None, loading: Loading, **settings: Any) -> None:
    """Show candidates while you type. Tab or a digit takes one; in pinyin, the space bar too.

    To type a digit itself, press Esc first; digits after a digit are always typed. Enter ends a
    line, whose words then rise among the candidates. Ctrl-D quits.

    \b
    Example:
      markovtext type --pinyin -m general
    """
    if not sys.stdin.isatty():
        raise InputError("type needs a terminal; in a script, use suggest or pinyin")
    from prompt_toolkit.output import create_output

    from markovtext.runtime.kernels import brief_work_interpreted

    pinyin = pinyin or settings["scheme"] != "full"
    settings, ngrams = options.opened(settings, loading), options.ngrams(model)
    history = settings["history"] = None if path is None else options.history_at(path, create=True)
    earlier = ""
    with brief_work_interpreted(0):  # so that no keystroke waits for numba
        for text in ("。好", "欧阳锋。ni"):
            choices(ngrams, "", text, pinyin, **settings)
        session = prompt_session(
            lambda text: choices(ngrams, earlier, text, pinyin, **settings),
            pinyin,
            settings["scheme"],
            output=create_output(always_prefer_tty=True),
        )
        note("Tab or a digit takes a candidate; Esc then a digit types it; Ctrl-D quits")
        while True:
            try:
                line = session.prompt()
            except EOFError, KeyboardInterrupt:
                return
            if history is not None:
                history.learn(line)
            earlier = f"{earlier}{line}\n"[-2000:]
            if not sys.stdout.isatty():
                print(line, flush=True)


def choices(
    model: "NgramModel",
    earlier: str,
    text: str,
    pinyin: bool,
    k: int = 5,
    punctuation: bool = False,
    scheme: str = "full",
    fuzzy: bool = False,
    traditional: bool = False,
    **lists: Any,
) -> list[Choice]:
    """After pinyin: texts for all of it, and then for its first word. Otherwise, the next words."""
    pattern = _TYPED_PAIRS if scheme == "microsoft" else _TYPED_PINYIN
    if not (pinyin and (match := pattern.search(text))):
        from markovtext.text import script

        shown = script.traditional if traditional else str
        found = model.suggest(earlier + text, k, punctuation=punctuation, **lists)
        words = [(shown(one.word), one.append) for one in found]
        return [
            Choice(word, word[-len(added) :] if traditional else added) for word, added in words
        ]
    typed = match[0]
    context = earlier + text[: match.start()]
    how: Any = {
        "context": context,
        "scheme": scheme,
        "fuzzy": fuzzy,
        "traditional": traditional,
        **lists,
    }
    whole = [(one.text, "") for one in model.pinyin(typed, k, **how)]
    first = model.pinyin_first_words(typed, k, **how)
    ranked = dict([*whole[: 1 + (k > 4)], *first, *whole])
    return [Choice(word, word + rest, len(typed)) for word, rest in ranked.items()][:k]


def prompt_session(
    suggest: Callable[[str], list[Choice]],
    pinyin: bool = False,
    scheme: str = "full",
    **terminal: Any,
) -> "PromptSession[str]":
    """A prompt with the candidates for the text before the cursor in a row below it."""
    from prompt_toolkit import PromptSession
    from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent

    from markovtext.text.spacing import CHINESE_PUNCTUATION

    candidates = lru_cache(maxsize=1)(suggest)
    keys, marks = KeyBindings(), CHINESE_PUNCTUATION | {".": "。", "\\": "、"} if pinyin else {}

    def pressed(event: KeyPressEvent) -> None:
        buffer, key = event.current_buffer, event.data
        before = buffer.document.text_before_cursor
        found, after_digit = candidates(before), before[-1:].isdigit()
        taken, typed = found[:1], ""
        if key == ";" and scheme == "microsoft" and any(one.replaces for one in found):
            taken, typed = [], key
        elif key.isdigit():
            is_choice = (
                len(event.key_sequence) == 1 and 0 < int(key) <= len(found) and not after_digit
            )
            taken, typed = (found[int(key) - 1 :][:1], "") if is_choice else ([], key)
        elif key != "\t":  # a space or a mark takes the pinyin before it, if there is any
            taken = [one for one in taken if one.replaces]
            typed = "" if key == " " and taken else key if after_digit else marks.get(key, key)
        for one in taken:
            buffer.delete_before_cursor(one.replaces)
            buffer.insert_text(one.text)
        buffer.insert_text(typed)

    for key in ["tab", *"0123456789", *marks, *" " * pinyin]:
        keys.add(key)(pressed)
    for digit in "0123456789":
        keys.add("escape", digit)(pressed)

    def row() -> str:
        found = candidates(session.default_buffer.document.text_before_cursor)
        return "  ".join(f"{number} {one.label}" for number, one in enumerate(found, 1))

    session: PromptSession[str] = PromptSession(
        "> ", key_bindings=keys, bottom_toolbar=row, **terminal
    )
    session.app.on_reset += lambda _: candidates.cache_clear()
    return session
