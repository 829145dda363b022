"""This checkout beside others, such as earlier releases. Each has a process, and they take turns.

Run as a program, this is that process: it reads the names of jobs, and prints their times.
"""

import os
import pickle
import random
import subprocess
import sys
from collections.abc import Callable
from contextlib import ExitStack
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from bench_tools import Timing, call, heading, race, row, shown

import markovtext

if TYPE_CHECKING:
    from bench_data import Data

_ROUNDS = 15


def _jobs(train: list, texts: list[str], words: list[list[str]]) -> dict[str, Callable[[], Any]]:
    """What makes each job. That fails with AttributeError in a release that lacks the job."""
    from markovtext import HMM, NgramModel, Tagger

    draw, numbers = random.Random(1), np.random.default_rng(1)
    prefixes = [text[: draw.randrange(1, len(text) - 2)] for text in texts if len(text) > 4]
    spaced = list(map(" ".join, words)) * 10
    hmm = HMM(
        *(numbers.dirichlet(np.ones(n), rows) for rows, n in ((None, 44), (44, 44), (44, 50)))
    )
    tagger, builtin, general = Tagger.builtin(), NgramModel.builtin(), cache(_general)

    def tokens_read() -> list[list[tuple[str, str]]]:
        return [[(one.word, one.tag) for one in tokens] for tokens in tagger.tag_many(texts)]

    def cut_all() -> Callable[[], list[list[str]]]:
        many = getattr(tagger, "cut_many", None) or partial(map, tagger.cut)
        return lambda: list(many(texts))

    def suggest_all(model: NgramModel) -> Callable[[], list[Any]]:
        return lambda: list(map(model.suggest, prefixes))

    return {
        "`tag_many`": lambda: lambda: list(tagger.tag_many(texts)),
        "`tag_many`, every token read": lambda: tokens_read,
        "`cut_many`, or else a loop over `cut`": cut_all,
        "a loop over `tag`": lambda: lambda: list(map(tagger.tag, texts)),
        "`tag_words`": lambda: partial(tagger.tag_words, words),
        "`Tagger.train`, 910,000 words": lambda: partial(Tagger.train, train),
        "`score_many`, cut words ten times over": lambda: partial(
            NgramModel.train(_spaced(train), 3, "space").score_many, spaced
        ),
        "`score_many`, raw text, `builtin`": lambda: partial(builtin.score_many, texts),
        "`score_many`, raw text, `general`": lambda: partial(general().score_many, texts),
        "`suggest` for each line, `builtin`": lambda: suggest_all(builtin),
        "`suggest` for each line, `general`": lambda: suggest_all(general()),
        "`generate`, 50,000 sentences": lambda: partial(builtin.generate, n=50_000, seed=1),
        "Viterbi, 44 states, 100,000 steps": lambda: partial(
            hmm.viterbi, numbers.integers(50, size=100_000)
        ),
    }


def _general() -> Any:
    return markovtext.NgramModel.general()


def _spaced(sentences: list) -> list[str]:
    return [" ".join(word for word, _ in sentence) for sentence in sentences]


def _serve(inputs: str) -> None:
    jobs = _jobs(*pickle.loads(Path(inputs).read_bytes()))
    print(*jobs, sep="\t", flush=True)
    made = cache(lambda name: jobs[name]())
    for name in map(str.strip, sys.stdin):
        try:
            job = made(name)
        except AttributeError:
            print("inf", flush=True)
        else:
            print(call(job)().seconds, flush=True)


def _ask(worker: subprocess.Popen, name: str) -> Timing:
    print(name, file=worker.stdin, flush=True)
    return Timing(float(worker.stdout.readline()))


def releases(data: "Data") -> None:
    import rjieba

    others = [checkout.name for checkout in data.checkouts]
    heading("Beside earlier releases", "work", "ours", *others)
    if not (data.public and others):
        return row("skipped: needs --data and --checkout")
    texts = (data.public / "ntrex/news.zh-CN.txt").read_text("utf-8").splitlines()
    words = [" ".join(rjieba.cut(text)).split() for text in texts]
    (inputs := data.folder / "releases.pickle").write_bytes(
        pickle.dumps((data.train, texts, words))
    )
    with ExitStack() as stack:
        workers = []
        for checkout in [Path(markovtext.__file__).parents[1], *data.checkouts]:
            own = {"PYTHONPATH": checkout, "MARKOVTEXT_CACHE": data.folder / "of" / checkout.name}
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
            worker = subprocess.Popen(
                [sys.executable, __file__, inputs], env=os.environ | own, **pipes
            )
            workers.append(stack.enter_context(worker))
            names = worker.stdout.readline().strip().split("\t")
        for name in names:
            ours, *theirs = race(*(partial(_ask, one, name) for one in workers), rounds=_ROUNDS)
            ratios = (f"{one.seconds / ours.seconds:.2f}x".replace("infx", "-") for one in theirs)
            row(name, shown(ours), *ratios)
    return None


if __name__ == "__main__":
    _serve(sys.argv[1])
