"""The models that are served, which follow their files."""

import os
import threading
from collections.abc import Callable

from markovtext.errors import MarkovTextError, Notify
from markovtext.models.ngram.model import NgramModel
from markovtext.models.pretrained import NAMES
from markovtext.models.tagger.model import Tagger

_LOOK_EVERY = 0.25  # seconds


class Served[Model: (NgramModel, Tagger)]:
    """A model that is ready. When its file has changed and then stood still, a new one is made
    ready beside it, and takes over between two requests."""

    def __init__(self, name: str, ready: Callable[[str], Model], notify: Notify) -> None:
        self._name, self._notify = name, notify
        self._ready: Callable[[str], Model] = ready
        self._loaded = self._stamp()
        self.model: Model = ready(name)
        self.problem = ""
        """Why the file now there is not the one served."""

    def follow(self, stop: threading.Event) -> None:
        """Watch the file until `stop` is set."""
        seen = self._loaded
        while self._name not in NAMES and not stop.wait(_LOOK_EVERY):
            before, seen = seen, self._stamp()
            if seen == before != self._loaded:
                self._loaded = seen
                try:
                    self.model, self.problem = self._ready(self._name), ""
                    self._notify(f"now serving the new {self._name}")
                except (MarkovTextError, MemoryError) as error:
                    self.problem = "the model's file cannot be used, so the one before it is served"
                    self._notify(f"{error or 'out of memory'}; the model before it goes on")

    def _stamp(self) -> tuple[int, ...]:
        try:
            stat = os.stat(self._name)
        except OSError:
            return ()
        return stat.st_ino, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns
