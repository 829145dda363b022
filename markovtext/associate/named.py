"""The n-gram models that have names: how each is made, and where it is kept."""

from collections.abc import Callable

from markovtext import cache, store
from markovtext.errors import ModelError, Notify, Progress
from markovtext.ngram.model import BackoffModel

_RECIPE = ["text/*.py", "ngram/*.py", "associate/named.py"]
_SOUNDS_RECIPE = [*_RECIPE, "associate/sounds.py", "associate/syllables.py"]


def builtin(train: Callable[[], BackoffModel], notify: Notify, mapped: bool) -> store.Stored:
    """The model of the built-in corpus."""

    def make() -> store.Stored:
        from markovtext.corpus.builtin import TERMS

        notify(f"preparing the built-in model, once. It is {TERMS}")
        return train().stored()

    return cache.cached(cache.path_of("builtin-ngram", _RECIPE), make, notify, mapped)


def builtin_sounds(make: Callable[[], store.Stored]) -> store.Stored:
    """The readings of its words, which only `pinyin` needs."""
    return cache.cached(cache.path_of("builtin-sounds", _SOUNDS_RECIPE), make, lambda _: None)


def general(progress: Progress, notify: Notify, mapped: bool) -> store.Stored:
    """Fcitx's model, with its dictionary's readings."""
    path = cache.path_of("general-ngram", _SOUNDS_RECIPE)
    try:
        return store.load(path, "ngram", mapped)
    except ModelError:
        pass
    from markovtext.associate import sounds
    from markovtext.corpus.sources import Reading, lines_of, sources
    from markovtext.ngram import arpa, general, table

    notify(f"preparing the general model, once. It is {general.TERMS}")
    reading = Reading("utf-8")
    with general.archives(path.parent, progress) as (trigrams, dictionary):
        progress("converting the general model", None)
        model = arpa.read(lines_of(trigrams, reading, "arpa"), trigrams.name, "own")
        word, first, suffix, backoff, probability, _ = model.table
        model.table = table.with_peaks(
            word, first, suffix, backoff.astype("f4"), probability.astype("f4")
        )
        lines = (
            line
            for one in sources(dictionary, reading)
            if "dict_sc" in one.name
            for line in one.lines()
        )
        model.readings = sounds.of_fcitx(lines, model.vocabulary)._asdict()
        store.write(path, model.stored())
    return model.stored()
