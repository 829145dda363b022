"""`collocations` and `discover`, which check their arguments and find their tagger."""

from collections.abc import Iterable, Sequence
from functools import partial

from markovtext import limits
from markovtext.analysis.collocations import MEASURES, SIDES, Collocation, collocates
from markovtext.analysis.corpus import Corpus, Passage, numbered
from markovtext.analysis.discovery import NewWord, new_words
from markovtext.corpus.lists import Dictionary, resolve_dictionary
from markovtext.errors import Notify, Progress, ignore
from markovtext.models.tagger.model import Tagger
from markovtext.output.display import Rows
from markovtext.runtime.files import FilePath
from markovtext.text import checks
from markovtext.text.tokenizer import Text


def collocations(
    word: str | None = None,
    texts: Iterable[Passage] | Corpus | None = None,
    *,
    measure: str = "logdice",
    window: int = 1,
    side: str = "both",
    tag: str | Sequence[str] | None = None,
    min_count: int = 3,
    examples: int = 0,
    k: int = 20,
    model: Tagger | FilePath = "builtin",
    user_dict: Dictionary = None,
    progress: Progress = ignore,
    notify: Notify = ignore,
) -> Rows[Collocation]:
    """The k words that go most with `word`; or with no word, the strongest pairs.

    A text is a string, which `model` cuts and tags, or a list of words or of (word, tag). With no
    texts, the built-in corpus is read.
    """
    limits.one_of("measure", measure, MEASURES)
    limits.one_of("side", side, SIDES)
    limits.within("window", window, limits.WINDOW)
    limits.within("k", k, limits.NGRAMS)
    limits.within("min-count", min_count, limits.CORPUS_TOKENS, lowest=0)
    word = None if word is None else checks.text(word)
    limits.within("examples", examples, limits.PATHS, lowest=0)
    if not isinstance(texts, Corpus):
        texts = Corpus(numbered(texts), partial(Tagger.resolve, model), user_dict, word, progress)
    return collocates(texts, word, measure, window, side, tag, min_count, examples, k, notify)


def discover(
    texts: Iterable[Text],
    k: int = 100,
    *,
    min_count: int = 5,
    user_dict: Dictionary = None,
    model: Tagger | FilePath = "builtin",
    progress: Progress = ignore,
) -> Rows[NewWord]:
    """The k strings that are most like words, with tags guessed by `model`. A line that the texts
    have several times counts once. The words of `user_dict` are not new."""
    limits.within("k", k, limits.NGRAMS)
    limits.within("min-count", min_count, limits.CORPUS_TOKENS, lowest=2)
    entries = resolve_dictionary(user_dict)
    return new_words(texts, k, min_count, entries, partial(Tagger.resolve, model), progress)
