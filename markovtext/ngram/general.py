"""The general model: Fcitx's word trigram and pinyin dictionary, fetched and checked."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from markovtext.errors import MarkovTextError, ModelError, Progress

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


@contextmanager
def archives(folder: Path, progress: Progress) -> Iterator[list[Path]]:
    """The two archives, below `folder` until the block ends. Any failure gets one line."""
    import pooch

    pooch.get_logger().setLevel("ERROR")
    mirror = os.environ.get("MARKOVTEXT_MIRROR") or HOME

    def copy(source: str, target: str, _: Any) -> None:
        shutil.copyfile(os.path.expanduser(source), target)

    is_url = mirror.startswith(("http://", "https://"))
    fetch = pooch.HTTPDownloader(_Bar(progress), 1 << 16, timeout=30) if is_url else copy
    base = mirror.removeprefix("file://").rstrip("/")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".download-", dir=folder) as scratch:
            yield [
                Path(pooch.retrieve(f"{base}/{name}", digest, name, scratch, downloader=fetch))
                for name, digest in ARCHIVES.items()
            ]
    except (OSError, ValueError, MarkovTextError) as error:
        cause = getattr(error, "strerror", None) or type(error).__name__
        if isinstance(error, MarkovTextError):
            cause = str(error)
        elif "hash" in str(error).lower():
            cause = "an archive is cut short or changed: its SHA-256 is wrong"
        raise ModelError(
            f"cannot prepare the general model from {mirror.rpartition('@')[2]} ({cause}). "
            f"It needs 150 MB in {folder}; set MARKOVTEXT_MIRROR to a folder or URL with "
            + " and ".join(ARCHIVES)
        ) from None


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
