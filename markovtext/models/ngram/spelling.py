"""The methods of `NgramModel` that go through the noisy channel: pinyin, and correction."""

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import TYPE_CHECKING

from markovtext.corpus.lists import Block, Dictionary
from markovtext.corpus.spelling import Confusions, Readings, resolve_confusions, resolve_readings
from markovtext.errors import Notify, Progress, ignore
from markovtext.models import cache
from markovtext.models.ngram.core import Core
from markovtext.output.display import Rows
from markovtext.runtime import store
from markovtext.text.wordlist import key_of

if TYPE_CHECKING:
    from markovtext.associate.history.history import History
    from markovtext.spelling.confusable import Confusable
    from markovtext.spelling.correction import Corrected, Corrector
    from markovtext.spelling.evaluate import CorrectionEvaluation, Mistake, PinyinEvaluation
    from markovtext.spelling.pinyin import Conversion, Converter
    from markovtext.spelling.search import Index


class Spelling(Core):
    """Pinyin input, and wrong characters."""

    def pinyin(
        self,
        text: str,
        k: int = 1,
        *,
        context: str = "",
        scheme: str = "full",
        fuzzy: bool = False,
        strict: bool = False,
        readings: Readings = None,
        traditional: bool = False,
        block: Block = None,
        user_dict: Dictionary = None,
        history: "History | None" = None,
        notify: Notify = ignore,
    ) -> "Rows[Conversion]":
        """The k likeliest texts that the pinyin spells. `context` is the text so far. `scheme` may
        be "xiaohe", "ziranma" or "microsoft". `strict` gives one character for each syllable."""
        from markovtext.spelling.spellings import Typing

        converter, typing = self._converter(user_dict, readings), Typing(scheme, fuzzy, strict)
        before = converter.context(context, history, traditional)
        found = Rows(converter.convert(text, k, before, typing, self._blocklist(block)))
        for letters in converter.unspelt(text, typing) if strict else ():
            notify(f"“{letters[:40]}” stays as it is: it is not made of known syllables")
        return found

    def pinyin_first_words(
        self,
        text: str,
        k: int = 5,
        *,
        context: str = "",
        scheme: str = "full",
        fuzzy: bool = False,
        strict: bool = False,
        readings: Readings = None,
        traditional: bool = False,
        block: Block = None,
        user_dict: Dictionary = None,
        history: "History | None" = None,
    ) -> list[tuple[str, str]]:
        """The likeliest first words of the pinyin, each with the pinyin that it leaves."""
        from markovtext.spelling.spellings import Typing

        converter, typing = self._converter(user_dict, readings), Typing(scheme, fuzzy, strict)
        before = converter.context(context, history, traditional)
        return converter.first_words(text, k, before, typing, self._blocklist(block))

    def correct(
        self,
        text: str,
        *,
        confusions: Confusions = None,
        user_dict: Dictionary = None,
        history: "History | None" = None,
    ) -> "Corrected":
        """The text with its wrong characters mended, and each correction with its place."""
        return self._corrector(user_dict, confusions).correct(text, history)

    def evaluate_pinyin(
        self,
        lines: Iterable[str],
        answers: Iterable[str] | None = None,
        *,
        scheme: str = "full",
        fuzzy: bool = False,
        strict: bool = False,
        readings: Readings = None,
        user_dict: Dictionary = None,
        history: "History | None" = None,
        on_error: "Callable[[Mistake], object]" = ignore,
        progress: Progress = ignore,
    ) -> "PinyinEvaluation":
        """How `pinyin` does. Without `answers`, a line is pinyin, a tab and the answer; or Chinese
        text, whose clauses are typed in turn. `on_error` is called for each that is wrong."""
        from markovtext.spelling import evaluate
        from markovtext.spelling.spellings import Typing

        converter, typing = self._converter(user_dict, readings), Typing(scheme, fuzzy, strict)

        def converted(typed: str, context: str) -> str:
            before = converter.context(context, history, False)
            return converter.convert(typed, 1, before, typing, self._blocklist(None))[0].text

        return evaluate.of_pinyin(converted, lines, answers, scheme, on_error, progress)

    def evaluate_correct(
        self,
        lines: Iterable[str],
        answers: Iterable[str] | None = None,
        *,
        confusions: Confusions = None,
        user_dict: Dictionary = None,
        history: "History | None" = None,
        on_error: "Callable[[Mistake], object]" = ignore,
        progress: Progress = ignore,
    ) -> "CorrectionEvaluation":
        """How `correct` does. Without `answers`, a line is a sentence, a tab and its correction; or
        a sound sentence. `on_error` is called for each that comes out wrong."""
        from markovtext.spelling import evaluate

        corrector = self._corrector(user_dict, confusions)
        return evaluate.of_correction(
            lambda text: corrector.correct(text, history).corrected,
            lines,
            answers,
            on_error,
            progress,
        )

    def _converter(self, user_dict: Dictionary, readings: Readings) -> "Converter":
        from markovtext.spelling.lexicon import of_table
        from markovtext.spelling.pinyin import Converter
        from markovtext.spelling.search import Index

        segmenter, (key, given) = self._segmenter_with(user_dict), key_of(readings)

        def indexes() -> list[Index]:
            if given is None:
                return self._indexes
            others = [] if self.parts.settings.tokenizer == "char" else self._indexes
            vocabulary, lexicons = self.parts.vocabulary, [index.lexicon for index in others]
            found = of_table(resolve_readings(given), vocabulary, lexicons)
            return [Index.of(lexicon, self.parts.table) for lexicon in found]

        return self._converters.get([segmenter, key], lambda: Converter(segmenter, indexes()))

    def _corrector(self, user_dict: Dictionary, confusions: Confusions) -> "Corrector":
        from markovtext.spelling.correction import Corrector

        segmenter, (key, given) = self._segmenter_with(user_dict), key_of(confusions)
        return self._correctors.get(
            [segmenter, key],
            lambda: Corrector(segmenter, self._confusable, resolve_confusions(given)),
        )

    @cached_property
    def _confusable(self) -> "Confusable":
        from markovtext.spelling.confusable import Confusable

        return Confusable(self._indexes)

    @cached_property
    def _indexes(self) -> "list[Index]":
        """The pronunciations that the model came with, and pypinyin's for its other words."""
        from markovtext.spelling.lexicon import Pronunciations, lacking
        from markovtext.spelling.search import Index

        arrays = self.parts.pronunciations
        own = Pronunciations(**arrays) if arrays else Pronunciations.of([])

        def others() -> store.Stored:
            lexicon = Pronunciations.of(lacking(self.parts.vocabulary, own.word))
            return store.Stored("pronunciations", {}, lexicon._asdict())

        is_builtin = self._name == "builtin"
        kept = cache.cached("builtin-sounds", others, ignore) if is_builtin else others()
        return [Index.of(one, self.parts.table) for one in (own, Pronunciations(**kept.arrays))]
