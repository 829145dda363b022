"""The folder that keeps the pretrained models."""

import os
import re
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path

import xxhash

from markovtext import __version__
from markovtext.errors import InputError, MarkovTextError, ModelError, Notify
from markovtext.runtime import files, store

# The source files that decide what each cached model holds.
_NGRAMS = ["text/*.py", "ngram/*.py", "models/pretrained.py"]
_PRONUNCIATIONS = [*_NGRAMS, "spelling/lexicon.py", "spelling/syllables.py"]
_TAGGER = ["text/*.py", "tagger/**/*.py", "corpus/builtin.py"]
_RECIPES = {
    "builtin-ngram": _NGRAMS,
    "builtin-sounds": _PRONUNCIATIONS,
    "builtin-tagger": _TAGGER,
    "general-ngram": [*_PRONUNCIATIONS, "models/fcitx.py"],
    "general-tagger": [*_TAGGER, "ngram/*.py"],
}
_VERSIONED = re.compile(r"(\w+-\w+)-(\d+\.\d+\.\d+)[\w.]*(?:-[0-9a-f]{8})?\.mt")


def folder() -> Path:
    """Where they are kept."""
    if named := os.environ.get("MARKOVTEXT_CACHE"):
        return Path(named).expanduser()
    import platformdirs

    return platformdirs.user_cache_path("markovtext", appauthor=False)


def path_of(name: str) -> Path:
    """A model's file, whose name changes with the code that makes it."""
    package = Path(__file__).parents[1]
    sources = sorted(path for pattern in _RECIPES[name] for path in package.glob(pattern))
    digest = xxhash.xxh32_hexdigest(b"".join(path.read_bytes() for path in sources))
    return folder() / f"{name}-{__version__}-{digest}.mt"


def cached(
    name: str, make: Callable[[], store.Stored], notify: Notify, mapped: bool = False
) -> store.Stored:
    """The cached model, or a new one if that is missing or damaged. Of two first runs at once, one
    makes it and the other waits."""
    path = path_of(name)
    with suppress(MarkovTextError):
        return store.load(path, mapped=mapped)
    from filelock import FileLock

    with ExitStack() as stack:
        with suppress(OSError, MarkovTextError):
            stack.enter_context(FileLock(path.with_name(f".{name}.lock")))
            files.remove_drafts(path.parent, name)
            return store.load(path, mapped=mapped)
        model = make()
        try:
            store.write(path, model)
        except InputError as error:
            problem = f"{error}; set MARKOVTEXT_CACHE to a folder that can keep the model"
            if name == "general-ngram":  # a model that is fetched is not made on each run
                raise ModelError(problem) from None
            notify(problem)
            return model
    _remove_outdated(name.partition("-")[0])
    with suppress(MarkovTextError):  # another installation may have removed it already
        return store.load(path, mapped=True) if mapped else model
    return model


def _remove_outdated(family: str) -> None:
    """A newer release's stay, or two installations would keep removing each other's."""
    for path in folder().glob(f"{family}-*.mt"):
        match = _VERSIONED.fullmatch(path.name)
        is_ours = match and match[1] in _RECIPES and _release(match[2]) <= _release(__version__)
        if match and is_ours and path != path_of(match[1]):
            with suppress(OSError):  # Windows keeps a file that is in use
                path.unlink()


def _release(version: str) -> list[int]:
    return list(map(int, re.findall(r"\d+", version)[:3]))
