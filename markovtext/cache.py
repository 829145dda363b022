"""The cache of the models that have names: builtin and general."""

import os
from collections.abc import Callable
from pathlib import Path

import xxhash

from markovtext import __version__, store
from markovtext.errors import InputError, MarkovTextError, Notify

NAMES = ("builtin", "general")


def folder() -> Path:
    """Where they are kept."""
    if named := os.environ.get("MARKOVTEXT_CACHE"):
        return Path(named).expanduser()
    import platformdirs

    return platformdirs.user_cache_path("markovtext", appauthor=False)


def path_of(name: str, recipe: list[str]) -> Path:
    """A model's file. `recipe` has patterns for the source files that decide what it holds."""
    package = Path(__file__).parent
    sources = sorted(path for pattern in recipe for path in package.glob(pattern))
    digest = xxhash.xxh32_hexdigest(b"".join(path.read_bytes() for path in sources))
    return folder() / f"{name}-{__version__}-{digest}.mt"


def cached(
    path: Path, make: Callable[[], store.Stored], notify: Notify, mapped: bool = False
) -> store.Stored:
    """The cached model, or a new one if that is missing or damaged.

    Two first runs at once both make it, and each puts the same whole file in place.
    """
    try:
        return store.load(path, mapped=mapped)
    except MarkovTextError:
        model = make()
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        store.write(path, model)
    except (OSError, InputError):
        notify(f"cannot keep the model in {path.parent}: set MARKOVTEXT_CACHE to a writable folder")
    return model
