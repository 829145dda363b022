"""jieba behind one small interface: its two engines, and its dictionary."""

import warnings
from collections.abc import Callable
from functools import cache
from importlib.machinery import PathFinder
from importlib.util import module_from_spec
from typing import Any, NamedTuple

import numpy as np

from markovtext.runtime.arrays import Int8s, Int32s
from markovtext.runtime.files import installed
from markovtext.runtime.kernels import kernel
from markovtext.text.boundaries import WORD
from markovtext.text.characters import code_points

_PART = 1 << 14  # characters: the words of so many stay in the cache, and hold the GIL only briefly
_OFTEN = 100  # a million words of news have under a quarter of the entries that are rarer


class Engine(NamedTuple):
    """A way to cut Chinese. The pieces that `cut` returns add up to the text."""

    cut: Callable[[str], list[str]]
    frequency: Callable[[str], int]  # in its dictionary

    def knows(self, word: str) -> bool:
        """Whether its dictionary has a word."""
        return self.frequency(word) > 0

    def is_sure_of(self, word: str) -> bool:
        """Whether it has the word often. Its rare entries include such mistakes as 贾母笑."""
        return self.frequency(word) >= _OFTEN

    def cuts(self, text: str) -> Int8s:
        """The cut, in the form that `boundaries` describes."""
        cuts = np.zeros(len(text) + 1, np.int8)
        cuts[0], start = WORD, 0
        while start < len(text):
            end = text.find("\n", start + _PART) + 1 or len(text)
            _mark_ends(code_points("\0".join(self.cut(text[start:end]))), start, cuts)
            start = end
        return cuts


@kernel(cost=0.3)
def _mark_ends(codes: Int32s, start: int, cuts: Int8s) -> None:
    """`codes` has a NUL after each word but the last. Normalised text has none of its own."""
    for code in codes:
        cuts[start] |= WORD * (code == 0)
        start += code != 0
    cuts[start] = WORD


@cache
def engine(name: str = "jieba") -> Engine:
    """The Rust port ("jieba") or the original ("jieba-py")."""
    if name == "jieba":
        own = _rust_module().Jieba()  # a host program may add words to the package's instance
        return Engine(own.cut, lambda word: own.has_word(word) and own.suggest_freq(word))
    with warnings.catch_warnings(action="ignore"):
        import jieba
    # Filling it by hand avoids the logging, and the cache in the shared temporary folder.
    original = jieba.Tokenizer()
    with original.get_dict_file() as file:
        original.FREQ, original.total = original.gen_pfdict(file)
    original.initialized = True
    return Engine(original.lcut, lambda word: original.FREQ.get(word, 0))


def _rust_module() -> Any:
    """`rjieba.rjieba` without its package, which would spend 0.2 s on an instance of its own."""
    spec = PathFinder.find_spec("rjieba.rjieba", [str(installed("rjieba"))])
    assert spec
    assert spec.loader
    module = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def dictionary() -> tuple[list[str], list[str], list[str]]:
    """The columns of jieba's dictionary: word, frequency and part of speech."""
    fields = (installed("jieba") / "dict.txt").read_text("utf-8").split()
    return fields[0::3], fields[1::3], fields[2::3]
