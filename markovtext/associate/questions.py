"""From a text to all that its answers start from."""

from typing import TYPE_CHECKING, NamedTuple

from markovtext.associate.cache_model import Memories
from markovtext.associate.memories import REACH
from markovtext.associate.prompt import Prompt
from markovtext.associate.segmentation import Segmenter
from markovtext.associate.style import Style

if TYPE_CHECKING:
    from markovtext.associate.history.history import History

_TAIL = 150  # characters, which is far more than an n-gram sees


class Question(NamedTuple):
    """A text that is to go on."""

    prompt: Prompt
    style: Style
    memories: Memories

    @classmethod
    def of(
        cls, segmenter: Segmenter, text: str, history: "History | None", completes: bool = True
    ) -> Question:
        """Unless it `completes`, the last word is whole, and its sentence is the model's alone."""
        tokenizer = segmenter.tokenizer
        seen = tokenizer.normalise(text[-REACH:])
        cut = tokenizer.cut(text[-_TAIL:] if len(text) > _TAIL else seen)
        prompt = Prompt.of(
            segmenter, cut, completes and not segmenter.model.method.is_classroom, True
        )
        return cls(
            prompt, Style(segmenter, text, seen), segmenter.memories(text, history, completes)
        )
