"""The methods of `NgramModel` that turn pinyin into characters."""

from typing import TYPE_CHECKING

from markovtext.corpus.lists import Block, Dictionary
from markovtext.models.ngram.core import Core
from markovtext.output.display import Rows
from markovtext.spelling.spellings import Typing

if TYPE_CHECKING:
    from markovtext.associate.history.history import History
    from markovtext.spelling.pinyin import Conversion


class Converting(Core):
    """Pinyin input."""

    def pinyin(
        self,
        text: str,
        k: int = 1,
        *,
        context: str = "",
        scheme: str = "full",
        fuzzy: bool = False,
        strict: bool = False,
        traditional: bool = False,
        block: Block = None,
        user_dict: Dictionary = None,
        history: "History | None" = None,
    ) -> "Rows[Conversion]":
        """The k likeliest texts that the pinyin spells. `context` is the text so far."""
        converter = self._converter(self._segmenter_with(user_dict))
        before = converter.context(context, history, traditional)
        return Rows(
            converter.convert(
                text, k, before, Typing(scheme, fuzzy, strict), self._blocklist(block)
            )
        )

    def pinyin_first_words(
        self,
        text: str,
        k: int = 5,
        *,
        context: str = "",
        scheme: str = "full",
        fuzzy: bool = False,
        strict: bool = False,
        traditional: bool = False,
        block: Block = None,
        user_dict: Dictionary = None,
        history: "History | None" = None,
    ) -> list[tuple[str, str]]:
        """The likeliest first words of the pinyin, each with the pinyin that it leaves."""
        converter = self._converter(self._segmenter_with(user_dict))
        before = converter.context(context, history, traditional)
        return converter.first_words(
            text, k, before, Typing(scheme, fuzzy, strict), self._blocklist(block)
        )
