"""The n-gram models that have names: how each is made, and where it is kept."""

from collections.abc import Callable

from markovtext.errors import Notify, Progress, ignore
from markovtext.models import cache
from markovtext.ngram.model import BackoffModel
from markovtext.runtime import store


def builtin(train: Callable[[], BackoffModel], notify: Notify, mapped: bool) -> store.Stored:
    """The model of the built-in corpus."""

    def make() -> store.Stored:
        from markovtext.corpus.builtin import TERMS

        notify(f"preparing the built-in model, once. It is {TERMS}")
        return train().stored()

    return cache.cached("builtin-ngram", make, notify, mapped)


def builtin_pronunciations(make: Callable[[], store.Stored]) -> store.Stored:
    """The pronunciations of its words, which only `pinyin` needs."""
    return cache.cached("builtin-sounds", make, ignore)


def general(progress: Progress, notify: Notify, mapped: bool) -> store.Stored:
    """Fcitx's model, with its dictionary's pronunciations."""
    return cache.cached("general-ngram", lambda: _converted(progress, notify), notify, mapped)


def _converted(progress: Progress, notify: Notify) -> store.Stored:
    from markovtext.corpus.sources import Loading, lines_of, sources
    from markovtext.models import fcitx
    from markovtext.ngram import arpa, table
    from markovtext.spelling import lexicon

    notify(f"preparing the general model, once. It is {fcitx.TERMS}")
    trigrams, dictionary = fcitx.archives(cache.folder(), progress)
    progress("converting the general model", None)
    loading = Loading("utf-8")
    model = arpa.read(lines_of(trigrams, loading, "arpa"), trigrams.name, "own")
    word, first, suffix, backoff, probability, _ = model.table
    model.table = table.with_peaks(
        word, first, suffix, backoff.astype("f4"), probability.astype("f4")
    )
    lines = (
        line
        for one in sources(dictionary, loading)
        if "dict_sc" in one.name
        for line in one.lines()
    )
    model.pronunciations = lexicon.of_fcitx(lines, model.vocabulary)._asdict()
    return model.stored()
