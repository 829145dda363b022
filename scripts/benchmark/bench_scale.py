"""Time and memory as the input grows."""

import random

from bench_data import Data, raw
from bench_tools import MARKOVTEXT, heading, process, race, row, shown

from markovtext import Tagger


def scale(data: Data) -> None:
    heading(
        "Training on large corpora",
        "words",
        "order",
        "time and peak memory",
        "model",
        "3 × model + 300 MB",
        "first `suggest`",
    )
    model = data.folder / "scale.mt"
    for words, order in (10**7, 3), (10**8, 3):
        train = f"{MARKOVTEXT} train ngram {data.sampled(words)} --tokenizer space --order {order}"
        timing = process(f"{train} -o {model}")()
        size = model.stat().st_size / 1e6
        (first,) = race(process(f"{MARKOVTEXT} suggest -m {model} 经济"), rounds=2)
        row(
            f"{words:,}",
            order,
            shown(timing),
            f"{size:,.0f} MB",
            f"{3 * size + 300:,.0f} MB",
            shown(first._replace(megabytes=None)),
        )
    model.unlink()

    heading("Tagging long input", "input", "100,000 characters", "1,000,000", "10,000,000")
    Tagger.builtin()
    news = "\n".join(raw(data.train)) * 7
    han = "".join(filter(str.isalpha, news[:1_500_000]))
    noise = "".join(map(chr, random.Random(1).choices(range(0x4E00, 0x9FA5), k=10**6)))
    for name, text in (
        ("lines of news", news),
        ("one line, no punctuation", han),
        ("one line of random characters", noise),
    ):
        cells = ["-"] * 3
        for i, size in enumerate(n for n in (10**5, 10**6, 10**7) if n <= len(text)):
            path = data.file("long.txt", [text[:size]])
            cells[i] = shown(race(process(f"{MARKOVTEXT} tag -i {path}"), rounds=2)[0])
        row(name, *cells)
