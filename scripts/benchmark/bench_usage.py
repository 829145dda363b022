"""Collocations and the courses' smoothings beside NLTK; new words; the service; reading."""

import json
import random
import re
import subprocess
import sys
import time
from collections import Counter
from functools import partial
from itertools import chain

import rjieba
from bench_data import Data, cut, raw, words_of
from bench_tools import (
    MARKOVTEXT,
    call,
    has,
    heading,
    megabytes,
    process,
    race,
    races,
    row,
    shown,
    versus,
)

from markovtext import NgramModel, collocations, discover, read_texts
from markovtext.text.dictionary import NEVER_WHOLE

_EMPTY = """
import fastapi, pydantic, uvicorn
class Asked(pydantic.BaseModel):
    text: str
app = fastapi.FastAPI()
@app.post("/v1/suggest")
async def empty(asked: Asked):
    return {}
uvicorn.run(app, port=8766, access_log=False, log_level="error")
"""
_REQUESTS = """
texts = {%s}
request = function()
  at = (at or 0) %% #texts + 1
  return wrk.format("POST", nil, {["Content-Type"] = "application/json"}, texts[at])
end
"""


def usage(data: Data) -> None:
    races("Collocations and smoothings")
    if has("nltk"):
        _beside_nltk(data)

    heading("New words", "input", "result")
    texts = raw(data.train + data.dev)
    uses = Counter(word for text in texts for word in rjieba.cut(text))
    listed = [
        w
        for w, n in uses.items()
        if n >= 10 and re.fullmatch("[一-鿿]{2,4}", w) and rjieba.has_word(w)
    ]
    hidden = random.Random(1).sample(listed, 500)
    for k in 1000, 2000, 10**6:
        found = {
            one.word for one in discover(texts, k, user_dict=dict.fromkeys(hidden, NEVER_WHOLE))
        }
        row(
            f"news with 500 words hidden, the first {len(found):,} found",
            f"{len(found.intersection(hidden)) / 500:.0%} of them",
        )
    lines = data.sampled(22_000_000).read_text("utf-8").replace(" ", "").splitlines()
    for part in lines[: len(lines) // 10], lines:
        path = data.file("discover.txt", part)
        row(
            f"`discover`, {path.stat().st_size / 1e6:.0f} MB",
            shown(process(f"{MARKOVTEXT} discover {path}")()),
        )
    dump = data.file(
        "discover.jsonl",
        [
            json.dumps({"id": 1, "text": "".join(lines[i : i + 10])}, ensure_ascii=False)
            for i in range(0, len(lines), 10)
        ],
    )
    for one in path, dump:
        row(
            f"`read_texts`, the same as `{one.suffix}`",
            shown(race(call(lambda one=one: sum(map(len, read_texts(one)))), rounds=3)[0]),
        )


def _beside_nltk(data: Data) -> None:
    from nltk import lm
    from nltk.collocations import BigramAssocMeasures, BigramCollocationFinder
    from nltk.lm.preprocessing import padded_everygram_pipeline

    words = words_of(data.train)

    def finder(word: str | None) -> list:
        found = BigramCollocationFinder.from_documents(words)
        found.apply_freq_filter(3)
        if word:
            found.apply_ngram_filter(lambda *pair: word not in pair)
        return found.nbest(BigramAssocMeasures.pmi, 20)

    for word in "加强", None:
        ours = call(partial(collocations, word, words, measure="pmi", model=data.tagger))
        versus(
            f"`collocations` of {word or 'all pairs'}, 910,000 cut words",
            ours,
            "NLTK",
            call(partial(finder, word)),
            3,
        )

    def fitted(make: type) -> lm.api.LanguageModel:
        (model := make(order=3)).fit(*padded_everygram_pipeline(3, words))
        return model

    held = words_of(data.dev[:12])
    triples = list(
        chain.from_iterable(
            zip(["<s>", "<s>", *s], ["<s>", *s], [*s, "</s>"], strict=False) for s in held
        )
    )
    for make, methods in (
        (lm.Laplace, ["add-k"]),
        (lm.WittenBellInterpolated, ["witten-bell", "good-turing", "interpolated"]),
    ):
        trained = call(partial(fitted, make))()
        scored = call(lambda peer=trained.result: [peer.score(c, (a, b)) for a, b, c in triples])()
        for method in methods:
            train = partial(NgramModel.train, words, 3, "space", smoothing=method)
            model, _ = versus(
                f"train {method}, 910,000 words",
                call(train),
                f"`nltk.lm.{make.__name__}`",
                lambda t=trained: t,
                3,
            )
            versus(
                f"score {method}, {len(triples):,} words",
                call(partial(model.score_many, cut(data.dev[:12]))),
                "the same",
                lambda t=scored: t,
                3,
            )


def service(data: Data) -> None:
    heading(
        "The service, with 32 clients on loopback",
        "handler",
        "requests a second",
        "errors",
        "memory before and after",
    )
    if not has("fastapi", "wrk"):
        return
    draw = random.Random(1)
    bodies = (json.dumps({"text": text[: draw.randint(2, 20)]}) for text in raw(data.dev))
    script = data.file("requests.lua", [_REQUESTS % ",".join(f"[==[{body}]==]" for body in bodies)])
    for name, port, command in (
        ("an empty one, on FastAPI and uvicorn", 8766, [sys.executable, "-c", _EMPTY]),
        ("`/v1/suggest`", 8765, [MARKOVTEXT, "serve", "--port", "8765"]),
    ):
        load = ["wrk", "-t1", "-c32", "-s", str(script), f"http://127.0.0.1:{port}/v1/suggest"]
        with subprocess.Popen(command, stderr=subprocess.DEVNULL) as server:
            while subprocess.run([*load, "-d1s"], capture_output=True).returncode:
                time.sleep(1)
            before = megabytes(server.pid)
            report = subprocess.run(
                [*load, "-d55s" if port == 8765 else "-d8s"], capture_output=True, text=True
            ).stdout
            errors = sum(
                map(
                    int,
                    re.findall(r"\d+", " ".join(re.findall(r"(?:errors|responses): (.*)", report))),
                )
            )
            total, rate = (
                re.search(r"(\d+) requests in", report)[1],
                re.search(r"Requests/sec: +(\d+)", report)[1],
            )
            row(
                name,
                f"{int(rate):,}",
                f"{errors} in {int(total):,}",
                f"{before} MB, {megabytes(server.pid)} MB",
            )
            server.terminate()
