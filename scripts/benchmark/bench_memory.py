"""Memory over many mixed calls with varied options, in Python and in the service."""

import json
import os
import random
import subprocess
import time
from collections import Counter
from collections.abc import Callable, Iterator
from http.client import HTTPConnection
from typing import Any

from bench_data import Data, raw
from bench_tools import MARKOVTEXT, heading, megabytes, row

from markovtext import HMM, InputError, NgramModel, Tagger, collocations
from markovtext.text.pronunciation import usual_pronunciation
from markovtext.text.script import traditional

_CALLS, _ROUNDS = 2000, 3
_PORT = 8767


def requests(texts: list[str]) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each endpoint in turn. No text, list or temperature is likely to come twice."""
    draw = random.Random(1)

    def text() -> str:
        chosen = draw.choice(texts)[: draw.randint(2, 80)]
        return traditional(chosen) if draw.random() < 0.1 else chosen

    def words() -> list[str]:
        return [text()[-3:] for _ in range(draw.choice([0, 1, 50]))]

    def some(*names: str) -> dict[str, bool]:
        return {name: draw.random() < 0.3 for name in names}

    while True:
        k, lists = draw.randint(1, 20), {"block": words(), "user_dict": words()}
        asked = {"text": text(), "k": k, "words": draw.randint(1, 3)}
        yield "suggest", asked | lists | some("attested", "punctuation", "no_complete")
        yield "suggest", {"text": text(), "before": True}
        yield "fill", {"text": f"{text()}_{text()}", "k": k, "block": words()}
        asked = {"text": text(), "n": k, "temperature": draw.uniform(0.3, 2), "block": words()}
        yield "generate", asked | {"top_k": draw.choice([None, k])}
        yield "score", {"text": text()} | some("trace")
        asked = {"text": "".join(usual_pronunciation(text()[:20])), "k": k, "context": text()}
        yield "pinyin", asked | draw.choice([lists, {}]) | some("fuzzy", "traditional")
        asked = {"text": text(), "n_best": draw.choice([None, 3]), "user_dict": words()}
        yield "tag", asked | some("confidence", "universal", "jieba_words")
        yield "cut", {"text": text(), "user_dict": words()}
        yield "entities", {"text": text(), "user_dict": words()}
        yield "collocations", {"text": text()[:2], "window": draw.randint(1, 5), "examples": 2}
        yield "hmm", {"text": " ".join(draw.choices(["walk", "shop", "clean"], k=k))}


def _in_python(name: str, corpus: list[str]) -> Callable[[str, dict[str, Any]], bool]:
    ngrams, tagger = NgramModel.resolve(name), Tagger.resolve(name)
    others = {
        "collocations": lambda text, **rest: collocations(text, corpus[:5], model=tagger, **rest),
        "hmm": lambda text: HMM.load("weather").trace(text),
    }

    def ask(method: str, options: dict[str, Any]) -> bool:
        try:
            (others.get(method) or getattr(ngrams, method, None) or getattr(tagger, method))(
                **options
            )
        except InputError:
            return False
        return True

    return ask


def _over_http(method: str, options: dict[str, Any]) -> bool:
    body = json.dumps(options | (HMM.load("weather").fields() if method == "hmm" else {}))
    connection = HTTPConnection("127.0.0.1", _PORT)
    try:
        connection.request("POST", f"/v1/{method}", body, {"Content-Type": "application/json"})
        return connection.getresponse().status == 200
    except ConnectionError:
        return False
    finally:
        connection.close()


def memory(data: Data) -> None:
    marks = (f"after {(n + 1) * _CALLS:,}" for n in range(_ROUNDS))
    heading("Memory over mixed calls", "door", "model", "after 500", *marks, "refused")
    texts = raw(data.dev)

    def measure(door: str, name: str, ask: Callable[..., bool], pid: int) -> None:
        sizes, answered = [], Counter()
        for done, request in zip(range(1, _ROUNDS * _CALLS + 1), requests(texts), strict=False):
            answered[ask(*request)] += 1
            if done == 500 or done % _CALLS == 0:
                sizes.append(f"{megabytes(pid):,} MB")
        row(door, f"`{name}`", *sizes, answered[False])

    for name in "builtin", "general":
        measure("Python", name, _in_python(name, texts), os.getpid())
        command = [MARKOVTEXT, "serve", "--port", str(_PORT), "-m", name, "--tagger", name]
        command += ["--corpus", str(data.file("dev-raw.txt", texts))]
        with subprocess.Popen(command, stderr=subprocess.DEVNULL) as server:
            while server.poll() is None and not _over_http("cut", {"text": ""}):
                time.sleep(1)
            measure("service", name, _over_http, server.pid)
            server.terminate()
