"""Inputs that several tests share."""

import random
import tempfile
import unicodedata
from pathlib import Path

import numpy as np

from markovtext.ngram import table
from markovtext.ngram.vocabulary import START

ROOT = Path(__file__).parents[1]
CORPORA = ROOT / "corpora"
NEWS = (CORPORA / "news.txt").read_text("utf-8").splitlines()
TAGGED = [
    [tuple(token.rsplit("/", 1)) for token in line.split()]
    for line in (CORPORA / "tagged.txt").read_text("utf-8").splitlines()
]
DESK = [
    *["不客气，祝您旅途愉快！再见。", "请问还有什么可以帮您？", "推荐您去颐和园游玩。"] * 6,
    "推荐您去椿荷轩用餐。",
    "电话是010-12345678，欢迎咨询。",
]


def random_corpus(seed, words="abcdef", sentences=40):
    """Lines of words with spaces between, the first words commonest."""
    draw = random.Random(seed)
    weights = [1 / rank for rank in range(1, len(words) + 1)]
    return [" ".join(draw.choices(words, weights, k=draw.randint(1, 7))) for _ in range(sentences)]


def saved(model):
    """The bytes of a model's file."""
    with tempfile.TemporaryDirectory() as folder:
        model.save(Path(folder) / "model.mt")
        return (Path(folder) / "model.mt").read_bytes()


def sums_by_context(parts):
    """The sum of each context's probabilities, over all the words."""
    words = np.delete(np.arange(parts.first[1] - 1, dtype=np.int32), START)
    states = (np.full(len(words), context, np.int32) for context in range(len(parts.suffix)))
    return np.array([table.step(parts, state, words)[0].sum() for state in states])


def solid(text):
    """The text without white space and control characters."""
    return "".join(c for c in text if not c.isspace() and unicodedata.category(c) != "Cc")
