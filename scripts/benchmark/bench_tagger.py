"""The tagger beside CRFsuite, NLTK's TnT and jieba."""

import logging
import sys
from collections.abc import Callable
from itertools import chain
from pathlib import Path

import rjieba
from bench_data import Data, Tagged, raw, words_of
from bench_tools import MARKOVTEXT, call, compare, has, heading, process, race, races, row, versus

from markovtext import Tagger

TagWords = Callable[[list[list[str]]], list[list[str]]]
_POSSEG = "import sys, jieba.posseg as p; [print(*p.cut(line.strip())) for line in sys.stdin]"


def _features(words: list[str]) -> list[list[str]]:
    """A window of two words each way, word pairs, affixes, shape and length."""
    padded = ["", "", *words, "", ""]
    return [
        [
            *(f"w={w}", f"a={a}", f"b={b}", f"c={c}", f"d={d}", f"bw={b}|{w}", f"wc={w}|{c}"),
            *(f"p1={w[:1]}", f"p2={w[:2]}", f"s1={w[-1:]}", f"s2={w[-2:]}", f"s3={w[-3:]}"),
            *(f"n={len(w)}", f"shape={w[:1].isdigit()}{w[:1].isupper()}{w.isascii()}"),
        ]
        for a, b, w, c, d in zip(*(padded[i:] for i in range(5)), strict=False)
    ]


def _crfsuite(train: Tagged, folder: Path) -> TagWords:
    import pycrfsuite

    trainer = pycrfsuite.Trainer("ap", {"max_iterations": 10}, verbose=False)
    for sentence, words in zip(train, words_of(train), strict=True):
        trainer.append(_features(words), [tag for _, tag in sentence])
    trainer.train(str(folder / "crf.model"))
    tagger = pycrfsuite.Tagger()
    tagger.open(str(folder / "crf.model"))
    return lambda sentences: [tagger.tag(_features(words)) for words in sentences]


def _tnt(train: Tagged, _: Path) -> TagWords:
    from nltk.tag.tnt import TnT

    tagger = TnT()
    tagger.train(train)
    return lambda sentences: [[tag for _, tag in tagger.tag(words)] for words in sentences]


_PEERS = {"CRFsuite": ("pycrfsuite", _crfsuite), "NLTK TnT": ("nltk", _tnt)}


def speed(data: Data) -> None:
    import jieba.posseg

    jieba.setLogLevel(logging.ERROR)
    jieba.initialize()
    races("Tagging")
    tagger, given = data.tagger, words_of(data.dev)
    (training,) = race(call(lambda: Tagger.train(data.train)), rounds=3)
    for name, (module, make) in _PEERS.items():
        if has(module):
            trained = call(lambda make=make: make(data.train, data.folder))()
            compare("train, 910,000 words", training, name, trained)
            for size, words, times in (
                ("108,000 words", given, 1),
                ("one sentence", [given[5][:25]], 200),
            ):
                ours = call(lambda words=words: tagger.tag_words(words), times)
                theirs = call(lambda words=words, peer=trained.result: peer(words), times)
                versus(f"`tag_words`, {size}", ours, name, theirs)

    for size, texts, times in (
        ("178,000 characters of news", raw(data.dev), 1),
        ("reviews", data.reviews[::12], 1),
        ("one sentence", ["他说，今年的经济发展很快，农民的收入也增加了。"], 200),
    ):
        work = "tag_many" if times == 1 else "tag"
        ours = call(
            lambda texts=texts: list(tagger.tag_many(texts)) if texts[1:] else tagger.tag(texts[0]),
            times,
        )
        for name, peer in ("jieba.posseg", jieba.posseg.lcut), ("rjieba.tag", rjieba.tag):
            theirs = call(lambda texts=texts, peer=peer: list(map(peer, texts)), times)
            versus(f"`{work}`, {size}", ours, name, theirs, 3)

    Tagger.builtin()
    large = data.file("10MB.txt", data.reviews + raw(data.train)[:10_000])
    (mine,) = race(process(f"{MARKOVTEXT} tag -i {large}"), rounds=3)
    posseg = f'{sys.executable} -c "{_POSSEG}"'
    compare("`markovtext tag -i`, 10 MB", mine, "jieba.posseg", process(f"{posseg} < {large}")())
    one = process(f"{MARKOVTEXT} tag 我爱北京天安门")
    versus(
        "`markovtext tag`, one sentence",
        one,
        "jieba.posseg",
        process(f"echo 我爱北京天安门 | {posseg}"),
    )


def accuracy(data: Data) -> None:
    columns = ("words given", "unknown words", "word F1", "word and tag F1", "calibration error")
    heading("Tagging accuracy", "corpus", *columns, *_PEERS)
    peers = [make if has(module) else None for module, make in _PEERS.values()]
    for name, corpus in data.corpora().items():
        if not corpus:
            row(f"skipped: {name} needs --data")
            continue
        train, dev = corpus
        result = Tagger.train(train).evaluate(dev)
        shares = [result.accuracy, result.unknown_accuracy, result.word_f1, result.word_and_tag_f1]
        cells = [*(f"{share:.2%}" for share in shares), f"{result.calibration_error:.3f}"]
        right = [tag for _, tag in chain.from_iterable(dev)]
        for make in peers:
            given = chain.from_iterable(make(train, data.folder)(words_of(dev))) if make else ()
            cells.append(
                f"{sum(map(str.__eq__, right, given, strict=False)) / len(right):.2%}"
                if make
                else "-"
            )
        row(name, *cells)
