"""All that decoding needs, and how that goes into a model file."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple, get_type_hints

from markovtext.tagger.hmm import Hmm
from markovtext.tagger.lexicon import Lexicon
from markovtext.tagger.unknown.names import Names
from markovtext.tagger.unknown.oov import OovModel
from markovtext.tagger.unknown.spelling import SpellingModel
from markovtext.text.hashing import Trie


class Parameters(NamedTuple):
    """The tagger in flat arrays."""

    hmm: Hmm
    lexicon: Lexicon
    oov: OovModel
    spelling: SpellingModel
    names: Names
    numerals: Trie  # the words with digits, as they were written: which of them count as known


def named_arrays(part: Any, prefix: str = "") -> Iterator[tuple[str, Any]]:
    """The arrays of nested named tuples, with names such as `lexicon.trie.keys`."""
    for name, value in part._asdict().items():
        if isinstance(value, tuple):
            yield from named_arrays(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value


def from_arrays(arrays: Mapping[str, Any], kind: Any = Parameters, prefix: str = "") -> Any:
    """The inverse of `named_arrays`."""
    return kind._make(
        arrays[prefix + name]
        if prefix + name in arrays
        else from_arrays(arrays, part, f"{prefix}{name}.")
        for name, part in get_type_hints(kind).items()
    )
