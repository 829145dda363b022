"""What `NgramModel` and `Tagger` share: they are opened, pickled and shown in one way."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar, Self

from markovtext.errors import ModelError, Notify, Progress, ignore
from markovtext.models import pretrained
from markovtext.output.display import html_table
from markovtext.runtime import store
from markovtext.runtime.files import FilePath


class Model(ABC):
    """A model never changes, so threads may share it."""

    kind: ClassVar[str]

    @classmethod
    @abstractmethod
    def from_stored(cls, stored: store.Stored, name: str = "") -> Self:
        """The model in the contents of a file. `name` is that of a pretrained one."""

    @abstractmethod
    def info(self) -> dict[str, Any]:
        """The settings and the size of the model."""

    @classmethod
    def load(cls, path: FilePath, *, mapped: bool = False) -> Self:
        """Open a saved model. A `mapped` one shares the file's memory: never write into that."""
        return cls.from_stored(store.load(path, cls.kind, mapped))

    @classmethod
    def builtin(
        cls, *, progress: Progress = ignore, notify: Notify = ignore, mapped: bool = False
    ) -> Self:
        """The news model, for study and research. It is trained on first use, and cached."""
        return cls.resolve("builtin", progress=progress, notify=notify, mapped=mapped)

    @classmethod
    def general(
        cls, *, progress: Progress = ignore, notify: Notify = ignore, mapped: bool = False
    ) -> Self:
        """Fcitx's model of today's Chinese, or the built-in tagger knowing that model's words. It
        is fetched on first use, and cached."""
        return cls.resolve("general", progress=progress, notify=notify, mapped=mapped)

    @classmethod
    def resolve(
        cls,
        model: Model | FilePath,
        *,
        progress: Progress = ignore,
        notify: Notify = ignore,
        mapped: bool = False,
    ) -> Self:
        """A model as it is, or the one that "builtin", "general" or a path stands for."""
        if isinstance(model, Model):
            if not isinstance(model, cls):
                raise ModelError(f"{cls.__name__} is needed here, not {type(model).__name__}")
            return model
        stored = pretrained.resolve(model, cls.kind, progress, notify, mapped)
        return cls.from_stored(stored, str(model) if model in pretrained.NAMES else "")

    def __repr__(self) -> str:
        facts = (
            f"{key}={len(value) if key == 'tags' else value!r}" for key, value in self._facts()
        )
        return f"<{type(self).__name__} {', '.join(facts)}>"

    def _repr_html_(self) -> str:
        return html_table((), self._facts(), type(self).__name__)

    def _facts(self) -> list[tuple[str, Any]]:
        return [(key, value) for key, value in self.info().items() if key != "kind"]
