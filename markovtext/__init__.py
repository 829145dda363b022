"""Markov models for Chinese text: word association, part-of-speech tagging and HMMs."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from markovtext.analysis.collocations import Collocation as Collocation
    from markovtext.analysis.corpus import Example as Example
    from markovtext.analysis.discovery import NewWord as NewWord
    from markovtext.associate.evaluate import NgramEvaluation as NgramEvaluation
    from markovtext.associate.fill import Filling as Filling
    from markovtext.associate.generate import Generated as Generated
    from markovtext.associate.history.history import History as History
    from markovtext.associate.scoring import Score as Score
    from markovtext.associate.scoring import WordScore as WordScore
    from markovtext.associate.suggestion import Completion as Completion
    from markovtext.associate.suggestion import Suggestion as Suggestion
    from markovtext.corpus.lists import read_blocklist as read_blocklist
    from markovtext.corpus.lists import read_dictionary as read_dictionary
    from markovtext.corpus.loading import read_tagged as read_tagged
    from markovtext.corpus.loading import read_texts as read_texts
    from markovtext.corpus.spelling import read_confusions as read_confusions
    from markovtext.corpus.spelling import read_readings as read_readings
    from markovtext.entities.recogniser import Entity as Entity
    from markovtext.errors import InputError as InputError
    from markovtext.errors import MarkovTextError as MarkovTextError
    from markovtext.errors import ModelError as ModelError
    from markovtext.errors import NoPathError as NoPathError
    from markovtext.hmm.chain import MarkovChain as MarkovChain
    from markovtext.hmm.chain import Stationary as Stationary
    from markovtext.hmm.model import HMM as HMM
    from markovtext.hmm.results import Decoding as Decoding
    from markovtext.hmm.results import Learning as Learning
    from markovtext.hmm.results import Pass as Pass
    from markovtext.hmm.results import Sample as Sample
    from markovtext.hmm.results import Sheet as Sheet
    from markovtext.hmm.trace import Trace as Trace
    from markovtext.models.analysis import collocations as collocations
    from markovtext.models.analysis import discover as discover
    from markovtext.models.ngram.model import NgramModel as NgramModel
    from markovtext.models.tagger.model import Tagger as Tagger
    from markovtext.ngram.listing import Bigram as Bigram
    from markovtext.ngram.listing import Ngram as Ngram
    from markovtext.output.display import Rows as Rows
    from markovtext.spelling.correction import Corrected as Corrected
    from markovtext.spelling.correction import Correction as Correction
    from markovtext.spelling.evaluate import CorrectionEvaluation as CorrectionEvaluation
    from markovtext.spelling.evaluate import Mistake as Mistake
    from markovtext.spelling.evaluate import PinyinEvaluation as PinyinEvaluation
    from markovtext.spelling.pinyin import Conversion as Conversion
    from markovtext.tagger.evaluate import Confusion as Confusion
    from markovtext.tagger.evaluate import TaggerEvaluation as TaggerEvaluation
    from markovtext.tagger.evaluate import TagScore as TagScore
    from markovtext.tagger.tokens import ScoredToken as ScoredToken
    from markovtext.tagger.tokens import Tagging as Tagging
    from markovtext.tagger.tokens import Token as Token
    from markovtext.tagger.tokens import Tokens as Tokens
    from markovtext.tagger.tokens import WrittenTagging as WrittenTagging
    from markovtext.text.wordlist import WordList as WordList

__version__ = "0.2.0"

# Each name is imported when first asked for, so that a command loads only what it runs.
_EXPORTS = {
    "analysis.collocations": "Collocation",
    "analysis.corpus": "Example",
    "analysis.discovery": "NewWord",
    "associate.evaluate": "NgramEvaluation",
    "associate.fill": "Filling",
    "associate.generate": "Generated",
    "associate.history.history": "History",
    "associate.scoring": "Score WordScore",
    "associate.suggestion": "Completion Suggestion",
    "corpus.lists": "read_blocklist read_dictionary",
    "corpus.loading": "read_tagged read_texts",
    "corpus.spelling": "read_confusions read_readings",
    "entities.recogniser": "Entity",
    "errors": "InputError MarkovTextError ModelError NoPathError",
    "hmm.chain": "MarkovChain Stationary",
    "hmm.model": "HMM",
    "hmm.results": "Decoding Learning Pass Sample Sheet",
    "hmm.trace": "Trace",
    "models.analysis": "collocations discover",
    "models.ngram.model": "NgramModel",
    "models.tagger.model": "Tagger",
    "ngram.listing": "Bigram Ngram",
    "output.display": "Rows",
    "spelling.correction": "Corrected Correction",
    "spelling.evaluate": "CorrectionEvaluation Mistake PinyinEvaluation",
    "spelling.pinyin": "Conversion",
    "tagger.evaluate": "Confusion TaggerEvaluation TagScore",
    "tagger.tokens": "ScoredToken Tagging Token Tokens WrittenTagging",
    "text.wordlist": "WordList",
}
_HOMES = {name: module for module, names in _EXPORTS.items() for name in names.split()}
__all__ = list(_HOMES)

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'markovtext' has no attribute {name!r}")
        return getattr(import_module(f"markovtext.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
