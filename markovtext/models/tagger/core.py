"""What the jobs of a `Tagger` share: its arrays, and the decoders that it has prepared."""

from typing import Any, Self

from markovtext.corpus.lists import Dictionary, resolve_dictionary
from markovtext.models.base import Model
from markovtext.runtime import store
from markovtext.runtime.arrays import frozen
from markovtext.runtime.files import FilePath
from markovtext.runtime.memo import Memo
from markovtext.tagger.decoding.decoder import Decoder
from markovtext.tagger.migration import migrated
from markovtext.tagger.parameters import from_arrays
from markovtext.text.dictionary import UserDictionary, entries_of
from markovtext.text.wordlist import key_of


class Core(Model):
    """A tagger that answers no question yet."""

    kind = "tagger"

    def __init__(self, stored: store.Stored) -> None:
        self._loaded = stored
        self._stored = stored = migrated(stored)
        frozen(stored.arrays.values())
        self._parameters, self._decoders = from_arrays(stored.arrays), Memo[Decoder]()
        self.tags: list[str] = list(stored.meta["tags"])

    @classmethod
    def from_stored(cls, stored: store.Stored, name: str = "") -> Self:
        return cls(stored)

    def save(self, path: FilePath) -> None:
        """Write the model to one file. Only an older tagger is ever overwritten."""
        store.save(path, self._stored)

    def info(self) -> dict[str, Any]:
        """The settings and the size of the model."""
        meta = {
            n: value for n, value in self._stored.meta.items() if n not in ("tag_pairs", "tuning")
        }
        return meta | {"kind": "tagger", "user_dict": len(meta["user_dict"])}

    def _decoder(self, user_dict: Dictionary) -> Decoder:
        key, given = key_of(user_dict)

        def make() -> Decoder:
            meta = self._stored.meta
            entries = meta["user_dict"] | entries_of(resolve_dictionary(given))
            dictionary = UserDictionary(entries, simplify=meta["script"] == "simplified")
            return Decoder(self._parameters, meta, dictionary)

        return self._decoders.get(key, make)
