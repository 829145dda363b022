"""The n-gram model beside KenLM, markovify and jieba."""

import heapq
import os
import random
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from bench_data import Data, cut, raw
from bench_tools import (
    MARKOVTEXT,
    Timing,
    agree,
    call,
    compare,
    has,
    heading,
    process,
    races,
    row,
    shown,
    versus,
)

from markovtext import NgramModel

_RJIEBA = "import sys, rjieba; sys.stdout.writelines(' '.join(rjieba.cut(x)) for x in sys.stdin)"


def speed(data: Data) -> None:
    races("N-grams")
    if has("lmplz", "build_binary", "kenlm"):
        _beside_kenlm(data)
    if has("markovify"):
        _beside_markovify(data)
    NgramModel.builtin()
    jieba = process(f"{sys.executable} -c \"import jieba; jieba.lcut('经济')\"")
    versus(
        "`markovtext suggest 经济`",
        process(f"{MARKOVTEXT} suggest 经济"),
        "`jieba.lcut` one-liner",
        jieba,
        10,
    )
    _latencies(data)


def _kenlm(source: str, folder: Path) -> str:
    train = f"lmplz -o 3 -S 1G -T {folder} --discount_fallback > {folder}/k.arpa"
    return f"{source} | {train} && build_binary {folder}/k.arpa {folder}/k.bin"


def _beside_kenlm(data: Data) -> None:
    import kenlm

    folder, large = data.folder, data.sampled(5_700_000)
    lines = large.read_text("utf-8").splitlines()
    ours = f"{MARKOVTEXT} train ngram -o {folder}/ours.mt"
    small = data.file("dev.cut", cut(data.dev))
    running = data.file("large.raw", [line.replace(" ", "") for line in lines])
    for size, path in (
        ("2.4M characters of reviews", data.file("reviews.txt", data.reviews)),
        ("5.7M words of raw text", running),
    ):
        peer = _kenlm(f'{sys.executable} -c "{_RJIEBA}" < {path}', folder)
        versus(f"train, {size}", process(f"{ours} {path}"), "rjieba, then KenLM", process(peer), 3)
    for size, path in ("108,000", small), ("5.7M", large):
        mine = process(f"{ours} {path} --tokenizer space")
        versus(f"train, {size} cut words", mine, "KenLM", process(_kenlm(f"cat {path}", folder)), 3)
    sizes = [os.path.getsize(folder / name) / 1e6 for name in ("ours.mt", "k.bin")]
    row(
        "size of that model",
        f"{sizes[0]:.0f} MB",
        "KenLM",
        f"{sizes[1]:.0f} MB",
        f"{sizes[1] / sizes[0]:.1f}x",
    )

    config = kenlm.Config()
    config.show_progress = False
    model, peer = NgramModel.load(folder / "ours.mt"), kenlm.Model(str(folder / "k.bin"), config)
    unseen = data.sampled(2_000_000, 0.99).read_text("utf-8").splitlines()
    for size, texts, times in ("2M cut words", unseen, 1), ("one sentence", unseen[:300], 10):
        whole = (
            model.score_many if times == 1 else lambda texts: [model.score(t).log10 for t in texts]
        )
        mine, theirs = versus(
            "`score_many`, 2M cut words"
            if times == 1
            else f"`score`, {size} at a time, 300 of them",
            call(lambda texts=texts, whole=whole: whole(texts), times),
            "`kenlm` module",
            call(lambda texts=texts: list(map(peer.score, texts)), times),
        )
        agree("scores", np.allclose(mine, theirs, rtol=1e-4))

    news = data.news_model
    news.export_arpa(folder / "news.arpa")
    peer = kenlm.Model(str(folder / "news.arpa"), config)
    vocabulary = [s.word for s in news.suggest(k=100_000, punctuation=True)]

    def scan(text: str) -> list[str]:
        prefix = " ".join(news.tokenize(text)[-1]) + " "
        return heapq.nlargest(5, vocabulary, key=lambda word: peer.score(prefix + word, eos=False))

    def scan_from_state(text: str) -> list[str]:
        state, after = kenlm.State(), kenlm.State()
        peer.BeginSentenceWrite(state)
        for word in news.tokenize(text)[-1]:
            peer.BaseScore(state, word, after)
            state, after = after, state
        return heapq.nlargest(5, vocabulary, key=lambda word: peer.BaseScore(state, word, after))

    prefixes = _prefixes(data, news)
    mine = _times(news.suggest, prefixes)
    for name, theirs in (
        ("KenLM, `score` for each word", scan),
        ("KenLM, `BaseScore` from a state", scan_from_state),
    ):
        compare(
            "`suggest`, one sentence, median",
            _quantile(mine, 50),
            name,
            _quantile(_times(theirs, prefixes[:30]), 50),
        )
    same = [
        news.suggest(text, 1, complete=False, punctuation=True)[0].word == scan(text)[0]
        for text in prefixes[:30]
    ]
    agree("the best next word", sum(same) >= 24)  # we alone sum over readings


def _beside_markovify(data: Data) -> None:
    import markovify

    model = data.news_model
    chain = markovify.Chain(
        [words for text in raw(data.train) for words in model.tokenize(text)], 2
    ).compile()
    for name, n, times in ("50,000 sentences", 50_000, 1), ("one sentence", 1, 2000):
        for label, settings in ("", {}), (" at temperature 1", {"temperature": 1}):
            our_words = statistics.mean(
                len(s.words) for s in model.generate_words(n=5000, seed=1, **settings)
            )
            their_words = statistics.mean(len(chain.walk()) for _ in range(5000))
            mine = call(lambda n=n, settings=settings: model.generate(n=n, **settings), times)
            theirs = call(lambda n=n: ["".join(chain.walk()) for _ in range(n)], times)
            versus(
                f"`generate`{label}, {name}, for each word",
                lambda mine=mine, words=n * our_words: Timing(mine().seconds / words),
                "markovify, compiled",
                lambda theirs=theirs, words=n * their_words: Timing(theirs().seconds / words),
            )


def _prefixes(data: Data, model: NgramModel) -> list[str]:
    """Sentences of dev, each cut off at a random character."""
    draw = random.Random(1)
    sentences = ["".join(words) for text in raw(data.dev) for words in model.tokenize(text)]
    return [s[: draw.randrange(1, len(s) - 2)] for s in draw.sample(sentences, 2500) if len(s) > 4]


def _times(function: Callable[[str], Any], texts: list[str]) -> list[float]:
    function(texts[0])
    times = []
    for text in texts:
        began = time.perf_counter()
        function(text)
        times.append(time.perf_counter() - began)
    return times


def _quantile(times: list[float], percent: int) -> Timing:
    return Timing(float(np.percentile(times, percent)))


def _latencies(data: Data) -> None:
    heading("Suggestions", "call", "median", "99th percentile")
    model, text = data.news_model, "\n".join(raw(data.dev))
    prefixes = _prefixes(data, model)
    histories = [text[end - 1000 : end] for end in range(1000, len(text), 71)]
    blanks = [f"{p[:-3]}_{p[-2:]}" for p in prefixes[:300]]
    for name, function, texts in (
        ("`suggest`, one sentence", model.suggest, prefixes),
        ("`suggest`, 1,000 characters of history", model.suggest, histories),
        ("`suggest`, `words=3`", lambda text: model.suggest(text, words=3), prefixes[:300]),
        ("`suggest`, `before=True`", lambda text: model.suggest(text, before=True), prefixes[:300]),
        ("`fill`, one blank", model.fill, blanks),
        ("`fill`, two blanks", model.fill, [f"{text}__的".replace("_", "", 1) for text in blanks]),
    ):
        times = _times(function, texts)
        row(name, shown(_quantile(times, 50)), shown(_quantile(times, 99)))


def accuracy(data: Data) -> None:
    heading(
        "Perplexity on the corpus's own words",
        "order",
        "n-grams",
        "perplexity",
        "without unknown words",
    )
    for order in (2, 3):
        model = NgramModel.train(cut(data.train), order, "space")
        result = model.evaluate(cut(data.dev))
        sizes = " / ".join(f"{n:,}" for n in model.info()["ngrams"])
        row(order, sizes, f"{result.perplexity:.3f}", f"{result.perplexity_known:.3f}")

    heading("The next word", "model", "first", "among five", "characters saved", "keys saved")
    classroom = NgramModel.train(raw(data.train), order=2, smoothing="none")
    for name, model in ("bigram table", classroom), ("default", data.news_model):
        result = model.evaluate(raw(data.dev))
        row(name, *(f"{share:.2%}" for share in result[-4:]))

    heading("Copies of training sentences", "settings", "of 20,000 generated")
    seen = {"".join(words) for text in raw(data.train) for words in data.news_model.tokenize(text)}
    for name, settings in (
        ("default", {}),
        ("temperature 1", {"temperature": 1}),
        ("temperature 0.5", {"temperature": 0.5}),
    ):
        texts = data.news_model.generate(n=20_000, seed=1, **settings)
        row(name, f"{sum(text.replace(' ', '') in seen for text in texts) / len(texts):.2%}")
