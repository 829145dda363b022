"""The `markovtext` command. A command's module is imported only when it is run."""

import _thread
import gc
import os
import signal
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from typing import NoReturn

import click

from markovtext import __version__
from markovtext.errors import MarkovTextError

# For each job, its commands: the module of each, and what --help says of it.
_JOBS = {
    "Suggest and write": {
        "suggest": ("words", "The likeliest next words."),
        "complete": ("history", "The rest of the phrase, or a search box's whole queries."),
        "learn": ("history", "Add what you write to a history."),
        "forget": ("history", "Take texts out of a history."),
        "pinyin": ("spelling", "The characters that pinyin spells."),
        "correct": ("spelling", "Mend characters that were written for others."),
        "type": ("live", "Candidates while you type, in characters or in pinyin."),
        "fill": ("words", "The best word for each _ in a text."),
        "generate": ("words", "A sentence that goes on from a text."),
        "score": ("words", "The probability and the perplexity of a text."),
    },
    "Cut and tag": {
        "cut": ("tag", "Put spaces between words."),
        "tag": ("tag", "Words and their parts of speech."),
        "entities": ("tag", "People, places and organisations."),
    },
    "Study a corpus": {
        "collocations": ("analysis", "The words that go with a word, with examples."),
        "discover": ("analysis", "New words that the tokenizer splits."),
        "counts": ("analysis", "The bigram table, and frequency lists."),
    },
    "Make and measure models": {
        "download": ("train", "Fetch the general model ahead of time."),
        "train": ("train", "An n-gram model or a tagger, from your files."),
        "mix": ("train", "Blend any n-gram models by weight."),
        "merge": ("train", "Add up the counts of n-gram models."),
        "arpa": ("train", "Exchange models with KenLM and SRILM."),
        "evaluate": ("models", "Measure models on held-out text."),
        "info": ("models", "What a model or a history is."),
    },
    "Teach and deploy": {
        "hmm": ("hmm", "Any HMM or Markov chain, with the working shown."),
        "serve": ("serve", "An HTTP service, and a page to try it all."),
    },
}
_COMMANDS = {name: module for job in _JOBS.values() for name, (module, _) in job.items()}
_PATIENCE = 0.6  # seconds after Ctrl-C


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        module = import_module(f"markovtext.cli.{_COMMANDS[cmd_name]}")
        return next(
            c for c in vars(module).values() if isinstance(c, click.Command) and c.name == cmd_name
        )

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for job, commands in _JOBS.items():
            with formatter.section(job):
                formatter.write_dl([(name.ljust(12), said) for name, (_, said) in commands.items()])


@click.group(
    cls=_Commands,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, message="markovtext %(version)s")
def markovtext() -> None:
    """Markov models for Chinese text: word association, tagging, and any HMM.

    \b
    Examples:
      markovtext suggest -m general 新能源
      markovtext tag 我爱北京天安门
      markovtext train ngram my-news/ -o news.mt
    """


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command and return its exit status. A user's mistake gets one line."""
    try:
        status = markovtext.main(
            arguments, "markovtext", standalone_mode=False, windows_expand_args=False
        )
        sys.stdout.flush()
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return 2
    except click.UsageError as error:
        where = error.ctx.command_path if error.ctx else "markovtext"
        return _fail(f"{error.format_message()} (see {where} --help)", 2)
    except click.Abort, KeyboardInterrupt:
        return 130
    except MarkovTextError as error:
        return _fail(str(error))
    except MemoryError:
        return _fail("out of memory: the input or the request is too large for this machine")
    except BrokenPipeError:
        return 1
    except OSError as error:
        return _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    return status or 0


def _fail(message: str, status: int = 1) -> int:
    print("error:", " ".join(message.splitlines()), file=sys.stderr)
    return status


def _watch_for_ctrl_c() -> None:
    """Python acts on Ctrl-C only between its own steps, and a compiled loop can be one long step.
    So if the command has not ended soon after, a thread ends the process."""
    signalled, signalling = os.pipe()

    def watch() -> None:
        while os.read(signalled, 1)[0] != signal.SIGINT:
            pass
        time.sleep(_PATIENCE)
        os.write(2, b"\x1b[?25h" * sys.stderr.isatty())  # a progress bar hides the cursor
        os._exit(130)

    with suppress(OSError):
        os.set_blocking(signalling, False)
        signal.set_wakeup_fd(signalling)
        _thread.start_new_thread(watch, ())


def run() -> NoReturn:
    """The entry point: set up the process, run the command, and exit."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # starting its threads delays every command
    closed = sys.stdout is None
    for name in "stdin", "stdout", "stderr":
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, "r+", encoding="utf-8"))  # noqa: SIM115
    for stream in sys.stdout, sys.stderr:
        encoding = None if stream.isatty() else "utf-8"
        stream.reconfigure(encoding=encoding, errors="backslashreplace", newline="\n")  # type: ignore[union-attr]
    _watch_for_ctrl_c()
    gc.set_threshold(100_000)  # results are many small tuples, and hardly anything is cyclic
    status = _fail("standard output is closed") if closed else main()
    for stream in sys.stdout, sys.stderr:
        with suppress(OSError):  # main has dealt with output that cannot be written
            stream.flush()
    os._exit(status)  # taking jieba's dictionary and numba apart again would take a tenth as long
