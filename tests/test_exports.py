"""What `import markovtext` offers."""

import ast
import inspect
import re
from pathlib import Path

import markovtext

NAMES = {name: getattr(markovtext, name) for name in markovtext.__all__}
MODELS = [NAMES[name] for name in ("NgramModel", "Tagger", "HMM", "MarkovChain")]
CALLS = [
    *filter(inspect.isfunction, NAMES.values()),
    *(
        method
        for model in MODELS
        for name, method in inspect.getmembers(model, inspect.isroutine)
        if not name.startswith("_")
    ),
]


def test_every_argument_has_a_name():
    for call in CALLS:
        kinds = {one.kind for one in inspect.signature(call).parameters.values()}
        assert inspect.Parameter.VAR_KEYWORD not in kinds, call


def test_every_result_type_is_exported():
    sources = (path.read_text("utf-8") for path in Path(markovtext.__file__).parent.rglob("*.py"))
    ours = {name for source in sources for name in re.findall(r"^class (\w+)", source, re.M)}
    returned = " ".join(str(inspect.signature(call).return_annotation) for call in CALLS)
    assert ours.intersection(re.findall(r"\w+", returned)) - {"Writer"} <= NAMES.keys()


def test_type_checkers_see_the_same_names():
    tree = ast.parse(inspect.getsource(markovtext))
    assert {one.asname for one in ast.walk(tree) if getattr(one, "asname", None)} == NAMES.keys()
