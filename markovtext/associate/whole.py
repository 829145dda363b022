"""A search box's answers: the whole texts of a history that begin with a prefix."""

from collections.abc import Iterator

from markovtext import limits
from markovtext.associate.history.history import History
from markovtext.associate.history.texts import anonymous
from markovtext.associate.suggestion import Completion
from markovtext.associate.widening import first_kept
from markovtext.errors import InputError
from markovtext.text.blocklist import Blocklist


def whole_texts(history: History | None, prefix: str, k: int, block: Blocklist) -> list[Completion]:
    """The k heaviest. Spaces before the prefix make no difference."""
    if not isinstance(history, History):
        raise InputError(f"whole texts need a History, not {history!r:.60}")
    typed = anonymous(prefix).lstrip()

    def kept(found: list[tuple[str, float]]) -> Iterator[Completion]:
        for text, share in found:
            if not (block and block.blocks(text)):
                yield Completion(
                    text[len(prefix) :] if text.startswith(prefix) else None, text, share
                )

    return first_kept(lambda n: history.heaviest(typed, n), kept, k, 16 * limits.PATHS)
