"""A history: the keys that it saves a help desk, and its speed in a search box."""

import bisect
import heapq
import random
import subprocess
import sys
import time
from collections.abc import Callable
from itertools import pairwise

import numpy as np
from bench_data import Data
from bench_today import timed
from bench_tools import MARKOVTEXT, Timing, agree, heading, process, race, row, shown
from pypinyin import lazy_pinyin

from markovtext import History, NgramModel
from markovtext.text.engines import dictionary

_LEARNER = """
import sys, markovtext
history = markovtext.History(sys.argv[1])
for n in range(10**6):
    history.learn([f"{sys.argv[2]}批{n}条", *["很长的一条消息。" * 40] * (n % 20)])
    print(f"{sys.argv[2]}批{n}条", flush=True)
"""


def history(data: Data) -> None:
    if data.public:
        _desk(data)
    _large(data)
    _search_box(data)


def _keys_saved(offers: Callable, messages: list[str]) -> float:
    keys = 0
    for message in messages:
        done = 0
        while done < len(message):
            right = [o.append for o in offers(message[:done]) if message.startswith(o.append, done)]
            done, keys = done + max(map(len, right), default=1), keys + 1
    return 1 - keys / sum(map(len, messages))


def _desk(data: Data) -> None:
    lines = (data.public / "crosswoz/desk.txt").read_text("utf-8").splitlines()
    general, learnt, later = NgramModel.general(), History(), lines[3800:]
    learnt.learn(lines[:3800])
    heading("A help desk, with `general`", "measure", "no history", "3,800 messages learnt")
    both = None, learnt
    for name, method in ("`suggest`", general.suggest), ("`complete`", general.complete):
        shares = (_keys_saved(lambda t, h=h, m=method: m(t, history=h), later) for h in both)
        row(f"keys saved by {name}", *(f"{share:.1%}" for share in shares))
    results = [general.evaluate(later, pinyin=True, history=one) for one in both]
    row("pinyin, characters wrong", *(f"{1 - one.characters_right:.1%}" for one in results))

    heading("How often `complete` is right there", "probability", "offers", "their mean", "right")
    offers = [
        (one.probability, message.startswith(one.append, at))
        for message in later
        for at in range(len(message))
        for one in general.complete(message[:at], history=learnt)
    ]
    for low, high in pairwise([0.01, 0.03, 0.1, 0.3, 0.6, 1]):
        inside = np.array([one for one in offers if low < one[0] <= high])
        row(f"{low} to {high}", f"{len(inside):,}", *(f"{x:.1%}" for x in inside.mean(axis=0)))


def _spread(times: list[float]) -> list[str]:
    return [shown(Timing(float(np.percentile(times, percent)))) for percent in (50, 99)]


def _large(data: Data) -> None:
    """The sentences of the news and the reviews, and more that are drawn from a model."""
    general, draw = NgramModel.general(), random.Random(1)
    texts = data.reviews + ["".join(word for word, _ in one) for one in data.train]
    sentences = sorted(
        {"".join(words) for text in texts for words in data.news_model.tokenize(text)}
    )
    sentences += filter(None, data.news_model.generate(n=102_000 - len(sentences), seed=1))
    draw.shuffle(sentences)
    (path := data.folder / "large.db").unlink(missing_ok=True)
    learnt, size = History(path), 100_000
    learnt.learn(sentences[:size])
    heading(f"{size:,} sentences learnt, with `general`", "call", "median", "99th percentile")
    for kind, chosen in ("new", sentences[-1000:]), ("learnt", sentences[:1000]):
        prompts = [one[: draw.randint(1, min(len(one), 20))] for one in chosen]
        for name, call in (
            ("`suggest`, no history", general.suggest),
            ("`suggest`", lambda text: general.suggest(text, history=learnt)),
            ("`complete`", lambda text: general.complete(text, history=learnt)),
        ):
            row(f"{name}, in a {kind} sentence", *_spread(timed(call, prompts)[1]))
    row("`learn`, one more", *_spread(timed(learnt.learn, sentences[-1000:-700])[1]))
    lost = 0
    for run in range(20):
        command = [sys.executable, "-c", _LEARNER, path, str(run)]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as learner:
            first = learner.stdout.readline()
            time.sleep(draw.random() / 2)
            learner.kill()
            said = map(str.strip, [first, *learner.stdout])
            lost += sum(not general.complete(text, history=learnt, whole=True) for text in said)
    row("acknowledged texts lost in 20 kills", lost, "-")


def _queries(size: int) -> dict[str, int]:
    """Distinct runs of two or three words of jieba's dictionary, with counts by Zipf's law."""
    words, frequencies, _ = dictionary()
    draw = np.random.default_rng(1)
    shares = np.array(frequencies, float) ** 0.7 * [len(word) > 1 for word in words]
    picks = draw.choice(len(words), (size * 6 // 5, 3), p=shares / shares.sum()).tolist()
    texts = dict.fromkeys("".join(words[i] for i in one[: 2 + one[0] % 2]) for one in picks)
    return dict(zip(texts, draw.zipf(1.7, size).clip(max=10**6).tolist(), strict=False))


def _search_box(data: Data) -> None:
    counts, draw = _queries(10**6), random.Random(1)
    log = data.file("log.tsv", [f"{text}\t{count}" for text, count in counts.items()])
    path = data.folder / "log.db"
    heading("A search box with a million queries", "work", "median", "99th percentile")
    learning = process(f"rm -f {path}; {MARKOVTEXT} learn {path} -i {log}")()
    row(f"`learn`, into {path.stat().st_size / 1e6:.0f} MB", shown(learning), "-")
    model, learnt, ordered = NgramModel.builtin(), History(path), sorted(counts)
    standing = {text: (count, at) for at, (text, count) in enumerate(counts.items())}

    def ours(prefix: str) -> list[str]:
        return [one.text for one in model.complete(prefix, history=learnt, whole=True)]

    def by_bisect(prefix: str) -> list[str]:
        low, high = (bisect.bisect_left(ordered, prefix + end) for end in ("", "\U0010ffff"))
        return heapq.nlargest(5, ordered[low:high], standing.get)

    def prefixes(spell: Callable[[str], str]) -> list[str]:
        typed = map(spell, draw.choices([text for text in ordered if not text.isascii()], k=2000))
        return [text[: draw.randint(1, len(text))] for text in typed]

    characters = [text for text in prefixes(str) if min(text) >= "一"]
    (answers, times), (expected, others) = timed(ours, characters), timed(by_bisect, characters)
    agree("whole texts", answers == expected)
    row("characters", *_spread(times))
    row("the same by `bisect` and `heapq`", *_spread(others))
    row("pinyin", *_spread(timed(ours, prefixes(lambda t: "".join(lazy_pinyin(t))))[1]))
    initials = prefixes(lambda text: "".join(one[0] for one in lazy_pinyin(text)))
    row("initials", *_spread(timed(ours, initials)[1]))
    for prefix in "中国", "zg":
        (timing,) = race(process(f"{MARKOVTEXT} complete {prefix} --whole --history {path}"))
        row(f"`markovtext complete {prefix} --whole`", shown(timing), "-")
