"""Markov models for Chinese text: word association, part-of-speech tagging and HMMs."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from markovtext.analysis.collocations import Collocation as Collocation
    from markovtext.analysis.collocations import collocations as collocations
    from markovtext.analysis.discovery import NewWord as NewWord
    from markovtext.analysis.discovery import discover as discover
    from markovtext.associate.suggest import Suggestion as Suggestion
    from markovtext.corpus.lists import read_blocklist as read_blocklist
    from markovtext.corpus.lists import read_dictionary as read_dictionary
    from markovtext.corpus.loading import read_tagged as read_tagged
    from markovtext.corpus.loading import read_texts as read_texts
    from markovtext.entities.recogniser import Entity as Entity
    from markovtext.errors import InputError as InputError
    from markovtext.errors import MarkovTextError as MarkovTextError
    from markovtext.errors import ModelError as ModelError
    from markovtext.errors import NoPathError as NoPathError
    from markovtext.hmm.chain import MarkovChain as MarkovChain
    from markovtext.hmm.model import HMM as HMM
    from markovtext.models.ngram.model import NgramModel as NgramModel
    from markovtext.models.tagger.model import Tagger as Tagger
    from markovtext.spelling.pinyin import Conversion as Conversion
    from markovtext.tagger.tokens import Token as Token

__version__ = "0.2.0"

# Each name is imported when first asked for, so that a command loads only what it runs.
_HOMES = {
    "Collocation": "analysis.collocations",
    "Conversion": "spelling.pinyin",
    "Entity": "entities.recogniser",
    "HMM": "hmm.model",
    "InputError": "errors",
    "MarkovChain": "hmm.chain",
    "MarkovTextError": "errors",
    "ModelError": "errors",
    "NewWord": "analysis.discovery",
    "NgramModel": "models.ngram.model",
    "NoPathError": "errors",
    "Suggestion": "associate.suggest",
    "Tagger": "models.tagger.model",
    "Token": "tagger.tokens",
    "collocations": "analysis.collocations",
    "discover": "analysis.discovery",
    "read_blocklist": "corpus.lists",
    "read_dictionary": "corpus.lists",
    "read_tagged": "corpus.loading",
    "read_texts": "corpus.loading",
}
__all__ = list(_HOMES)

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'markovtext' has no attribute {name!r}")
        return getattr(import_module(f"markovtext.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
