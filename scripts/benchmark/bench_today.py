"""Suggestions on today's text, beside libime on the same model."""

import random
import re
import subprocess
import tempfile
import time
from collections.abc import Callable
from itertools import accumulate, pairwise
from pathlib import Path

import numpy as np
import rjieba
from bench_data import Data
from bench_tools import MARKOVTEXT, Timing, has, heading, process, race, row, shown

from markovtext import NgramModel

_CHINESE = re.compile("[\u4e00-\u9fff]+")
Boundary = tuple[str, list[str], str]  # the text before the sentence; its words so far; its rest


def boundaries(text: str, size: int = 2500) -> list[Boundary]:
    """A sample of the places between two Chinese words of jieba's cut."""
    found, start = [], 0
    for line in text.split("\n"):
        words = rjieba.cut(line)
        for i, (at, pair) in enumerate(
            zip(accumulate(map(len, words)), pairwise(words), strict=False)
        ):
            if all(map(_CHINESE.fullmatch, pair)):
                found.append((text[max(start - 1000, 0) : start], words[: i + 1], line[at:]))
        start += len(line) + 1
    return random.Random(1).sample(found, size)


def after_commas(text: str) -> list[Boundary]:
    """Every place between a comma and Chinese."""
    ends = [match.end() for match in re.finditer("，(?=[\u4e00-\u9fff])", text)]
    starts = [text.rfind("\n", 0, end) + 1 for end in ends]
    return [
        (text[max(start - 1000, 0) : start], [text[start:end]], text[end : end + 20])
        for start, end in zip(starts, ends, strict=True)
    ]


def hits(model: NgramModel, places: list[Boundary], history: bool = False) -> tuple[float, Timing]:
    """The share of places where the rest begins with one of five suggestions, and a call's time."""
    texts = [earlier * history + "".join(words) for earlier, words, _ in places]
    answers, times = timed(model.suggest, texts)
    right = (
        any(p[2].startswith(one.append) for one in found)
        for p, found in zip(places, answers, strict=True)
    )
    return sum(right) / len(places), Timing(float(np.mean(times)))


def timed(function: Callable, inputs: list) -> tuple[list, list[float]]:
    """After one pass to warm up."""
    for one in inputs[:300]:
        function(one)
    answers, times = [], []
    for one in inputs:
        began = time.perf_counter()
        answers.append(function(one))
        times.append(time.perf_counter() - began)
    return answers, times


def libime(data: Data, task: str, lines: list[str]) -> tuple[list[str], Timing]:
    command = ["libime", task, data.libime / "sc.lm", data.libime / "sc.dict"]
    done = subprocess.run(
        command, input="\n".join(lines) + "\n", capture_output=True, text=True, check=True
    )
    return done.stdout.split("\n")[:-1], Timing(float(done.stderr.split()[-4]) / 1e6)


def reviews(data: Data) -> tuple[list[str], list[str], list[str]]:
    """Distinct reviews to train on, to tune on and to measure on."""
    lines = sorted(set(data.reviews))
    random.Random(1).shuffle(lines)
    return lines[2000:], lines[:1000], lines[1000:2000]


def suggestions(data: Data) -> None:
    heading("Hits among five on today's text", "text", "model", "hits", "a call")
    if not data.public:
        return row("skipped: needs --data")
    news = (data.public / "ntrex/news.zh-CN.txt").read_text("utf-8")
    general, places = NgramModel.general(), boundaries(news)
    for name, model, history in (
        ("`builtin`", NgramModel.builtin(), False),
        ("`general`", general, False),
        ("`general`, 1,000 characters before", general, True),
    ):
        share, timing = hits(model, places, history)
        row("NTREX", name, f"{share:.1%}", shown(timing))
        share, timing = hits(model, after_commas(news), history)
        row("NTREX, after a comma", name, f"{share:.1%}", shown(timing))
    if has("libime") and data.libime:
        answers, timing = libime(data, "predict", [" ".join(words) for _, words, _ in places])
        fives = (list(filter(_CHINESE.match, one.split()))[:5] for one in answers)  # no punctuation
        right = sum(p[2].startswith(tuple(five)) for p, five in zip(places, fives, strict=True))
        row("NTREX", "libime, from cut words", f"{right / len(places):.1%}", shown(timing))
    train, tune, test = reviews(data)
    own, places = NgramModel.train(train), boundaries("\n".join(test), 10_000)
    mixed = NgramModel.mix([general, own], tune=tune)
    for name, model in (
        ("`general`", general),
        ("other reviews", own),
        (f"both, with {mixed.weights[0]:.2f} for `general`", mixed),
    ):
        share, timing = hits(model, places)
        row("reviews", name, f"{share:.1%}", shown(timing))

    heading("The general model, whole process", "command", "time and peak memory")
    with tempfile.TemporaryDirectory() as empty:
        row(
            "`suggest 经济 -m general`, first use",
            shown(process(f"MARKOVTEXT_CACHE={empty} {MARKOVTEXT} suggest 经济 -m general")()),
        )
    commands = [
        "suggest 经济 -m general",
        "suggest 经济",
        "pinyin nihao -m general",
        "pinyin nihao",
    ]
    for command, timing in zip(
        commands, race(*(process(f"{MARKOVTEXT} {c}") for c in commands)), strict=True
    ):
        row(f"`{command}`", shown(timing))
    return None


def everyday(_: Data) -> None:
    """These are for reading, as a native speaker would."""
    heading("Everyday prompts, with `general`", "prompt", "`suggest`", "`complete`")
    general, prompts = NgramModel.general(), Path(__file__).with_name("everyday-prompts.tsv")
    for kind, text in map(str.split, prompts.read_text("utf-8").splitlines()[1:]):
        words = [one.word for one in general.suggest(text, words=1 if kind == "word" else 3)]
        row(text, " ".join(words), " ".join(one.append for one in general.complete(text)))
