"""The methods of `NgramModel` that go on from a text: suggest, fill and generate."""

from collections.abc import Iterator
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING

from markovtext import limits
from markovtext.associate.memories import REACH
from markovtext.associate.prompt import Prompt
from markovtext.associate.questions import Question
from markovtext.associate.style import Style
from markovtext.associate.suggest import suggest
from markovtext.associate.suggestion import Suggestion
from markovtext.corpus.lists import Block, Dictionary
from markovtext.errors import InputError, Notify, ignore
from markovtext.models.ngram.core import Core
from markovtext.ngram.vocabulary import PUNCTUATION, WORD
from markovtext.output.display import Rows
from markovtext.text import checks

if TYPE_CHECKING:
    from markovtext.associate.endings import Endings
    from markovtext.associate.fill import Filling
    from markovtext.associate.generate import Generated, Generator
    from markovtext.associate.history.history import History
    from markovtext.associate.suggestion import Completion


class Writing(Core):
    """Word association."""

    def suggest(
        self,
        text: str = "",
        k: int = 5,
        *,
        words: int = 1,
        attested: bool = False,
        before: bool = False,
        complete: bool = True,
        no_complete: bool = False,
        punctuation: bool = False,
        block: Block = None,
        user_dict: Dictionary = None,
        history: "History | None" = None,
        notify: Notify = ignore,
    ) -> Rows[Suggestion]:
        """The k likeliest ways to go on from the text, by one word or by `words` of them.

        Half-typed words are completed, and what has evidence comes first, unless `complete` is
        false (or `no_complete` is true), which keeps the model's own order.
        `attested` keeps to what the corpus has whole. With `before`, the words before the text.
        """
        limits.within("words", words, limits.PHRASE_WORDS)
        limits.within("k", k, limits.K if words == 1 and not attested else limits.PATHS)
        checks.text(text)
        segmenter, blocked = self._segmenter_with(user_dict), self._blocklist(block)
        lowest_class = PUNCTUATION if punctuation else WORD
        if before:
            from markovtext.associate.backward import suggest_before

            if words > 1:
                raise InputError("--before gives single words, so it does not go with --words")
            found = suggest_before(segmenter, text, k, lowest_class, blocked, notify)
            return Rows(one for one in found if one.matched or not attested)
        complete = complete and not no_complete
        question = Question.of(segmenter, text, history, complete)
        if words == 1 and not attested:
            found = [offer.suggestion for offer in suggest(*question, k, lowest_class, blocked)]
        else:
            from markovtext.associate.phrases import Asked, phrases

            asked = Asked(k, words, attested, complete, lowest_class)
            found = phrases(*question, self._endings, asked, blocked)
        if notify is not ignore and all(len(one.word) <= len(one.append) for one in found[:1]):
            question.prompt.report(notify, self._advice, question.memories)
        return Rows(found)

    def complete(
        self,
        text: str = "",
        k: int = 5,
        *,
        history: "History | None" = None,
        whole: bool = False,
        block: Block = None,
        user_dict: Dictionary = None,
    ) -> "Rows[Completion]":
        """Up to k continuations, to the end of the sentence at most, that save the most typing.

        With `whole`, the heaviest texts of the history that begin with the text, which may be
        characters, pinyin, initials or a mix.
        """
        limits.within("k", k, limits.PATHS)
        checks.text(text)
        blocked = self._blocklist(block)
        if whole:
            from markovtext.associate.whole import whole_texts

            return Rows(whole_texts(history, text, k, blocked))
        from markovtext.associate.complete import complete

        question = Question.of(self._segmenter_with(user_dict), text, history)
        return Rows(complete(*question, self._endings, k, blocked))

    def fill(
        self, text: str, k: int = 5, *, punctuation: bool = False, block: Block = None
    ) -> "Rows[Filling]":
        """The k best ways to put a word in each _ of the text. \\_ is an underscore."""
        from markovtext.associate.fill import fill

        limits.within("k", k, limits.PATHS)
        checks.text(text)
        lowest_class = PUNCTUATION if punctuation else WORD
        return Rows(fill(self._segmenter, text, k, lowest_class, self._blocklist(block)))

    def generate(
        self,
        text: str = "",
        n: int = 1,
        *,
        seed: int | None = None,
        temperature: float | None = None,
        top_k: int | None = None,
        max_words: int = 60,
        block: Block = None,
        notify: Notify = ignore,
    ) -> list[str]:
        """n sentences that go on from the text.

        At temperature 1 they follow the model's true distribution. With no temperature they are
        drawn to read well, and those that loop or may be copies are drawn again.
        """
        drawn = self._draw(text, n, seed, temperature, top_k, max_words, block, notify)
        return [text + added for added, _ in drawn[1]]

    def generate_words(
        self,
        text: str = "",
        n: int = 1,
        *,
        seed: int | None = None,
        temperature: float | None = None,
        top_k: int | None = None,
        max_words: int = 60,
        block: Block = None,
        notify: Notify = ignore,
    ) -> Iterator["Generated"]:
        """What `generate` gives, one text at a time and with its words."""
        from markovtext.associate.generate import Generated

        style, drawn = self._draw(text, n, seed, temperature, top_k, max_words, block, notify)
        prefix = list(chain.from_iterable(self.tokenize(text)))
        words = self._generator(temperature).words
        return (Generated(text + added, prefix + words(ids, style)) for added, ids in drawn)

    def _draw(
        self,
        text: str,
        n: int,
        seed: int | None,
        temperature: float | None,
        top_k: int | None,
        max_words: int,
        block: Block,
        notify: Notify,
    ) -> tuple[Style, Iterator[tuple[str, list[int]]]]:
        limits.within("n", n, limits.GENERATED_TEXTS)
        limits.within("max-words", max_words, limits.GENERATED_WORDS)
        limits.within("top-k", 1 if top_k is None else top_k, limits.PATHS)
        limits.check_seed(seed)
        segmenter, state, style = self._segmenter, self.parts.opening, self._no_prefix
        if checks.text(text):
            seen = segmenter.tokenizer.normalise(text[-REACH:])
            prompt = Prompt.of(segmenter, segmenter.tokenizer.cut(seen))
            style = Style(segmenter, text, seen)
            prompt.report(notify, self._advice)
            state = prompt.state
        return style, self._generator(temperature).sentences(
            state, style, n, seed, top_k, max_words, self._blocklist(block)
        )

    @property
    def _advice(self) -> str:
        return "; -m general knows today's words" if self._name == "builtin" else ""

    @cached_property
    def _no_prefix(self) -> Style:
        return Style(self._segmenter, "", self._segmenter.tokenizer.normalise(""))

    @cached_property
    def _endings(self) -> "Endings":
        from markovtext.associate.endings import Endings

        return Endings.of(self.parts)

    def _generator(self, temperature: float | None) -> "Generator":
        from markovtext.associate.generate import Generator

        return self._generators.get(temperature, lambda: Generator(self.parts, temperature))
