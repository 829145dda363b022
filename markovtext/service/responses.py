"""What is answered, for OpenAPI. The fields are read from the result types themselves."""

from types import GenericAlias
from typing import Any, get_type_hints

from pydantic import create_model

from markovtext.associate import fill, generate, scoring, suggestion
from markovtext.entities import recogniser
from markovtext.spelling import pinyin
from markovtext.tagger import tokens


def _model(result: type, name: str = "", **others: Any) -> Any:
    """A named tuple as an object, with some fields added or changed."""
    return create_model(name or result.__name__, **get_type_hints(result) | others)


def _listing(name: str, key: str, item: Any, **others: Any) -> Any:
    """The text that was asked about, and a list of results."""
    fields: dict[str, Any] = {"text": str, key: list[item]}
    return create_model(name, **fields | others)


Error = create_model("Error", error=str)
Suggested = _listing("Suggested", "suggestions", _model(suggestion.Suggestion))
Filled = _listing("Filled", "fillings", _model(fill.Filling))
Converted = _listing("Converted", "conversions", _model(pinyin.Conversion))
Found = _listing("Found", "entities", _model(recogniser.Entity))
Sentence = _model(generate.Generated, "Sentence")
# Where n is more than 1, `results` has them all.
Generated = _model(generate.Generated, results=(GenericAlias(list, Sentence), []))
Scored = _model(scoring.Score, "Scored", text=str, log10=float | None, perplexity=float | None)
_Token = _model(tokens.Token, confidence=(float | None, None))
Tagged = _listing("Tagged", "tokens", _Token, written=(str | None, None))
