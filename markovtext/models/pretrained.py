"""What a model's name or path stands for, and how `builtin` and `general` are made."""

from markovtext.errors import Notify, Progress, ignore
from markovtext.models import cache
from markovtext.runtime import store
from markovtext.runtime.files import FilePath
from markovtext.runtime.store import Stored

NAMES = ("builtin", "general")


def resolve(
    model: FilePath,
    kind: str,
    progress: Progress = ignore,
    notify: Notify = ignore,
    mapped: bool = False,
) -> Stored:
    """The pretrained "ngram" or "tagger" of this name, made on first use; or else a file's."""
    if model not in NAMES:
        return store.load(model, kind, mapped)

    def make() -> Stored:
        if kind == "tagger":
            return _tagger(str(model), progress, notify)
        return (_builtin_ngrams if model == "builtin" else _general_ngrams)(progress, notify)

    return cache.cached(f"{model}-{kind}", make, notify, mapped)


def terms(name: str, kind: str) -> str:
    """Where a pretrained model is from, and how it may be used."""
    from markovtext.corpus import builtin
    from markovtext.models import fcitx

    if name == "builtin":
        return builtin.TERMS
    return f"{builtin.TERMS}; knowing {fcitx.TERMS}" if kind == "tagger" else fcitx.TERMS


def _builtin_ngrams(progress: Progress, notify: Notify) -> Stored:
    from markovtext.corpus import builtin
    from markovtext.ngram.training import Trainer

    notify(f"preparing the built-in model, once. It is {builtin.TERMS}")
    trainer = Trainer(None, {}, 1, (), None, progress)
    trainer.count(builtin.texts(progress))
    return trainer.model().stored()


def _general_ngrams(progress: Progress, notify: Notify) -> Stored:
    from markovtext.models import fcitx

    notify(f"preparing the general model, once. It is {fcitx.TERMS}")
    return fcitx.converted(cache.folder(), progress).stored()


def _tagger(name: str, progress: Progress, notify: Notify) -> Stored:
    """Both learn from the built-in corpus, and `general` from the general model too."""
    from markovtext.corpus import builtin
    from markovtext.ngram.model import BackoffModel
    from markovtext.tagger.training import train
    from markovtext.tagger.tuning import Tuning

    knowing = None
    if name == "general":
        knowing = BackoffModel.from_stored(resolve(name, "ngram", progress, notify))
    shown = "general" if knowing else "built-in"
    notify(f"preparing the {shown} tagger, once. It is {builtin.TERMS}")
    return train(builtin.sentences(progress), 2, None, knowing, Tuning(), progress)
