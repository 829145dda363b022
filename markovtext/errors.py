"""What the library tells its caller: errors, notes and progress. It never prints."""

from collections.abc import Callable

Notify = Callable[[str], None]
"""Takes a remark that is no error, such as the encoding that a file turned out to have."""

Progress = Callable[[str, float | None], None]
"""Takes what is being done, and the share of the work that is finished where that is known."""


def ignore(*_: object) -> None:
    """The default `notify` and `progress`."""


class MarkovTextError(Exception):
    """A mistake that the user can mend. The message is one line that names the cause."""


class InputError(MarkovTextError, ValueError):
    """A text, file or option value that cannot be used."""


class ModelError(MarkovTextError):
    """A model that is missing, damaged or of the wrong kind."""


class NoPathError(InputError):
    """Every path has probability 0. `step` counts from 0 to where the last of them died."""

    def __init__(self, message: str, step: int | None = None) -> None:
        super().__init__(message)
        self.step = step
