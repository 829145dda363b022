"""What the user has typed, as the model reads it."""

from collections.abc import Callable, Iterable
from functools import cached_property, lru_cache
from itertools import accumulate, islice
from typing import TypeVar

import numpy as np

from markovtext.corpus.lists import Block, given_blocklist
from markovtext.errors import Notify
from markovtext.ngram import table
from markovtext.ngram.estimate import Estimate
from markovtext.ngram.predictor import Predictor
from markovtext.ngram.recency import HISTORY, Memory
from markovtext.ngram.vocabulary import UNKNOWN
from markovtext.text import characters, script, spacing
from markovtext.text.blocklist import Blocklist
from markovtext.text.tokenizer import Tokenizer

T = TypeVar("T")
U = TypeVar("U")

_TAIL = 12  # words: enough for the longest context before the longest half-typed word


class Style:
    """How the model's words are written after a text: its script, spacing and punctuation.

    The script is that of `part` of the text, which the tokenizer turned into `seen`.
    """

    def __init__(
        self, model: Estimate, tokenizer: Tokenizer, text: str, part: str, seen: characters.Plain
    ) -> None:
        self.text = text
        self._entries = tokenizer.dictionary.spellings
        self._shown = model.vocabulary.shown
        self.spaced = model.settings.tokenizer != "char"
        self.traditional = _in_traditional(part, seen, tokenizer)
        self._after_latin = bool(self.gap(text, "a"))

    def word(self, word: str) -> str:
        """One word, as it is shown."""
        if not self.traditional:
            return self._shown(word)
        # Conversion does not come back to every name: 張三豐 → 张三丰 → 張三丰.
        own, simplified = self._recent
        if len(word) > 1 and (at := simplified.rfind(word)) >= 0:
            return own[at : at + len(word)]
        return self._entries.get(word) or script.traditional(self._shown(word))

    def completed(self, word: str, typed: int) -> str:
        """A half-typed word, with its first characters as the user wrote them."""
        return self._recent[0][-typed:] + word[typed:] if self.traditional else word

    @cached_property
    def _recent(self) -> tuple[str, str]:
        own = characters.plain(self.text[-HISTORY:]).text
        return own, script.simplified(own)

    def gap(self, before: str, word: str) -> str:
        """What stands between a text and its next word."""
        return spacing.gap(before, word) if self.spaced else ""

    def appended(self, word: str) -> str:
        """What a next word adds to the text."""
        return self.gap(self.text, word) + word if self._after_latin else word

    def joined(self, words: Iterable[str], before: str = "") -> str:
        """What shown words add to a text."""
        added = ""
        for word in words:
            added += self.gap(added or before, word) + word
        return added


def _in_traditional(text: str, seen: characters.Plain, tokenizer: Tokenizer) -> bool:
    """Whether a text that the tokenizer turned into `seen` should be answered in that script."""
    if not (tokenizer.simplifies and seen.present & characters.TRADITIONAL):
        return False
    kinds = characters.plain(text).kinds
    kinds = kinds[kinds & characters.CHINESE > 0]
    return characters.script_of(kinds, np.ones(len(kinds))) == "traditional"


class Prompt:
    """The end of the last sentence of a text, and a memory of the sentences before it."""

    def __init__(
        self,
        model: Estimate,
        tokenizer: Tokenizer,
        text: str,
        complete: bool = False,
        remember: bool = False,
        predictor: Predictor | None = None,
    ) -> None:
        cut = tokenizer.cut(text[-HISTORY:])
        size = len(cut.opens) - 1
        earlier = size - int(cut.opens[::-1].argmax())
        if predictor is None:
            remember = remember and earlier > 0
            memory = Memory(model, cut, model.vocabulary.ids(cut), earlier) if remember else None
            predictor = Predictor(model, memory)
        self.model, self.predictor, self.text = model, predictor, cut.plain.text
        self.style = Style(model, tokenizer, text, text[-HISTORY:], cut.plain)

        tail = slice(max(earlier, size - _TAIL), size)
        self.words: list[str] = cut.words(tail)
        self.starts: list[int] = cut.spans.starts[tail].tolist()
        self.last_word = self.words[-1] if self.words else ""
        # An unknown last word is cut again; so is the one before, if a word may be half typed.
        for i in reversed(range(len(self.words))[-2 if complete else -1 :]):
            if predictor.id_of(self.words[i]) == UNKNOWN:
                self.words[i : i + 1] = pieces = model.vocabulary.known_pieces(self.words[i])
                self.starts[i : i + 1] = accumulate(map(len, pieces[:-1]), initial=self.starts[i])
        self.ids = list(map(predictor.id_of, self.words))
        self.contexts, self.chances = predictor.read(self.ids)

    def report(self, notify: Notify) -> None:
        """Say so if the answer rests on less than was typed."""
        model, state = self.model, self.contexts[-1].state
        if self.ids and self.ids[-1] == UNKNOWN:
            notify(f"“{self.last_word}” is not in the model: backing off to its commonest words")
        elif self.ids and model.settings.smoothing == "none":
            wanted = min(model.settings.order - 1, len(self.ids) + 1)
            seen = table.matched(model.table, state) >= model.levels[wanted]
            if not seen or self.words[-1] != self.last_word:
                notify("the corpus does not have this context: backing off to a shorter one")


def blocklist(block: Block) -> Blocklist | None:
    """The list, prepared for searching and kept for the next call."""
    words = frozenset(given_blocklist(block))
    return _blocklist(words) if words else None


_blocklist = lru_cache(maxsize=4)(Blocklist)


def first_kept(
    search: Callable[[int], list[T]], keep: Callable[[list[T]], Iterable[U]], k: int, most: int
) -> list[U]:
    """The first k results that `keep` lets through. `search(n)` gives the n best, and is asked
    for more and more, up to `most`."""
    wanted = k
    while True:
        found = search(wanted)
        kept = list(islice(keep(found), k))
        if len(kept) == k or len(found) < wanted or wanted >= most:
            return kept
        wanted = min(4 * wanted, most)
