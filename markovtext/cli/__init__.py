"""The `markovtext` command. A command's module is imported only when it is run."""

import gc
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from typing import NoReturn

import click

from markovtext import __version__
from markovtext.errors import MarkovTextError

_COMMANDS = {
    "suggest": "words",
    "generate": "words",
    "fill": "words",
    "score": "words",
    "counts": "words",
    "type": "live",
    "tag": "tag",
    "train": "train",
    "evaluate": "models",
    "info": "models",
    "merge": "train",
    "arpa": "train",
    "hmm": "hmm",
}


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


@click.group(
    cls=_Commands,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, message="markovtext %(version)s")
def markovtext() -> None:
    """Markov models for Chinese text: word association, tagging, and any HMM.

    \b
    Examples:
      markovtext suggest 经济
      markovtext tag 我爱北京天安门
      markovtext train ngram my-news/ -o news.mt
    """


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command and return its exit status. A user's mistake gets one line."""
    try:
        status = markovtext.main(arguments, "markovtext", standalone_mode=False)
        sys.stdout.flush()
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return 2
    except click.UsageError as error:
        where = error.ctx.command_path if error.ctx else "markovtext"
        return _fail(f"{error.format_message()} (see {where} --help)", 2)
    except (click.Abort, KeyboardInterrupt):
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


def run() -> NoReturn:
    """The entry point: set up the process, run the command, and exit."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # starting its threads delays every command
    for stream in sys.stdout, sys.stderr:
        encoding = None if stream.isatty() else "utf-8"
        stream.reconfigure(encoding=encoding, errors="backslashreplace")  # type: ignore[union-attr]
    gc.set_threshold(100_000)  # results are many small tuples, and hardly anything is cyclic
    status = main()
    for stream in sys.stdout, sys.stderr:
        with suppress(OSError):  # main has dealt with output that cannot be written
            stream.flush()
    os._exit(status)  # taking jieba's dictionary and numba apart again would take a tenth as long
