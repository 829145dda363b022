"""Results as JSON: the one form that the commands print and the service sends."""

import json
import math
from collections.abc import Sequence
from typing import Any

Json = dict[str, Any]
_encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False).encode
_KEYS = {
    "suggest": "suggestions",
    "complete": "completions",
    "fill": "fillings",
    "pinyin": "conversions",
    "cut": "words",
    "entities": "entities",
}


def as_json(value: Any) -> str:
    """One line of JSON."""
    line = _encode(value)
    for separator in "\x85\u2028\u2029":  # which some readers take for line ends
        line = line.replace(separator, f"\\u{ord(separator):04x}")
    return line


def as_data(value: Any) -> Any:
    """Named tuples as objects, and the impossible as null."""
    if hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, dict):
        return {key: as_data(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return list(map(as_data, value))
    return None if isinstance(value, float) and not math.isfinite(value) else value


def listed(command: str, text: str, results: Sequence[Any]) -> Json:
    """The answer of suggest, complete, fill, pinyin, cut or entities."""
    items = results if command == "cut" else [one._asdict() for one in results]
    return {"text": text, _KEYS[command]: items}


def scored(text: str, score: Any, trace: Sequence[Any] | None = None) -> Json:
    """The answer of score."""
    return {"text": text, **as_data(score)} | ({} if trace is None else {"trace": as_data(trace)})


def collocated(word: str | None, found: Sequence[Any]) -> Json:
    """The answer of collocations."""
    rows = [
        one._asdict()
        | {"sources": [{"file": e.source, "line": e.line, "marks": e.marks} for e in one.examples]}
        for one in found
    ]
    return {"word": word, "collocations": rows}
