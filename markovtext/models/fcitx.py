"""The general model: Fcitx's word trigram and pinyin dictionary, fetched and converted."""

import os
import shutil
from pathlib import Path
from typing import Any

from markovtext.corpus.sources import Loading, lines_of, sources
from markovtext.errors import ModelError, Progress
from markovtext.ngram import arpa, table
from markovtext.ngram.model import BackoffModel
from markovtext.spelling.lexicon import of_fcitx

TERMS = (
    "the word trigram and pinyin dictionary of libime (Fcitx 5), by Weng Xuetian and the Fcitx "
    "project; LGPL-2.1-or-later by Debian's copyright file for libime. The archives hold no "
    "licence of their own, and the training text is not named"
)
HOME = "https://download.fcitx-im.org/data/"
ARCHIVES = {
    "lm_sc.arpa-20250113.tar.zst": (
        "ee83ecf20d52e8bccdba4cf6cd57183d53c257713a5eb77ee3a63d50fc3796dd"
    ),
    "dict-20250327.tar.zst": "7ca6be4754c0d4c27ba7702c0dce651659bd2ca1faa5cbf2848d81a0053c8c13",
}
_RETRIES = 2


def converted(cache: Path, progress: Progress) -> BackoffModel:
    """The model, with its dictionary's pronunciations."""
    trigrams, dictionary = archives(cache, progress)
    progress("converting the general model", None)
    loading = Loading("utf-8")
    model = arpa.read(lines_of(trigrams, loading, "arpa"), trigrams.name, "own")
    word, first, suffix, backoff, probability, *_ = model.table
    model.table = table.with_peaks(
        word, first, suffix, backoff.astype("f4"), probability.astype("f4")
    )
    files = (one for one in sources(dictionary, loading) if "dict_sc" in one.name)
    lines = (line for file in files for line in file.lines())
    model.pronunciations = of_fcitx(lines, model.vocabulary)._asdict()
    return model


def archives(cache: Path, progress: Progress) -> list[Path]:
    """The two archives, which are kept in the cache. Only one process may ask at a time."""
    import pooch

    pooch.get_logger().setLevel("ERROR")
    mirror, folder = os.environ.get("MARKOVTEXT_MIRROR") or HOME, cache / "general-archives"

    def copy(source: str, target: str, _: Any) -> None:
        shutil.copyfile(os.path.expanduser(source), target)

    is_url = mirror.startswith(("http://", "https://"))
    fetch = pooch.HTTPDownloader(_Bar(progress), 1 << 16, timeout=30) if is_url else copy
    base = mirror.removeprefix("file://").rstrip("/") + "/"
    kept = pooch.Pooch(folder, base, ARCHIVES, retry_if_failed=_RETRIES * is_url)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for unfinished in [*folder.glob("tmp*"), *cache.glob(".download-*")]:  # of a killed run
            shutil.rmtree(unfinished) if unfinished.is_dir() else unfinished.unlink()
        return [Path(kept.fetch(name, downloader=fetch)) for name in ARCHIVES]
    except (OSError, ValueError) as error:
        raise ModelError(
            f"cannot fetch the general model from {mirror.rpartition('@')[2]} ({_cause(error)}). "
            f"It needs 150 MB in {cache}; set MARKOVTEXT_MIRROR to a folder or URL with "
            + " and ".join(ARCHIVES)
        ) from None


def _cause(error: Any) -> str:
    """Not in the words of requests, which would show a password in the URL."""
    if (response := getattr(error, "response", None)) is not None:
        return f"HTTP {response.status_code} {response.reason}"
    if "hash" in str(error).lower():
        return "an archive is cut short or changed: its SHA-256 is wrong"
    return getattr(error, "strerror", None) or type(error).__name__


class _Bar:
    """What pooch expects of a progress bar."""

    def __init__(self, progress: Progress) -> None:
        self._progress, self._done, self.total = progress, 0, 0

    def update(self, size: int) -> None:
        self._done += size
        self._progress("fetching the general model", self._done / max(self.total, self._done, 1))

    def reset(self) -> None:
        self._done = 0

    close = reset
