"""Pinyin on today's text, beside libime on the same model."""

import numpy as np
from bench_data import Data
from bench_today import libime, reviews, timed
from bench_tools import Timing, has, heading, row, shown

from markovtext import NgramModel


def pinyin(data: Data) -> None:
    heading("Pinyin", "text", "model", "characters", "clauses", "a clause")
    if not data.public:
        return row("skipped: needs --data")
    text = (data.public / "ntrex/news.zh-CN.txt").read_text("utf-8")
    cases = [
        line.split("\t")
        for line in (data.public / "pinyin/ntrex.tsv").read_text("utf-8").splitlines()
    ]
    cases = [(typed.replace(" ", ""), answer, int(at)) for typed, answer, at in cases]

    def report(name: str, answers: list[str], timing: Timing) -> None:
        pairs = [(ours, answer) for ours, (_, answer, _) in zip(answers, cases, strict=True)]
        right = sum(sum(map(str.__eq__, *pair, strict=False)) for pair in pairs) / sum(
            len(answer) for _, answer in pairs
        )
        row(
            "NTREX",
            name,
            f"{right:.2%}",
            f"{sum(a == b for a, b in pairs) / len(pairs):.1%}",
            shown(timing),
        )

    general = NgramModel.general()
    for name, model, size in (
        ("`builtin`", NgramModel.builtin(), 0),
        ("`general`", general, 0),
        ("`general`, 1,000 characters of context", general, 1000),
    ):
        answers, times = timed(
            lambda case, model=model, size=size: (
                model.pinyin(case[0], context=text[max(case[2] - size, 0) : case[2]])[0].text
            ),
            cases,
        )
        report(name, answers, Timing(float(np.mean(times))))
    if has("libime") and data.libime:
        report("libime", *libime(data, "pinyin", [typed for typed, _, _ in cases]))
    train, tune, test = reviews(data)
    for name, model in (
        ("`general`", general),
        (
            "`general` mixed with other reviews",
            NgramModel.mix([general, NgramModel.train(train)], tune=tune),
        ),
    ):
        result = model.evaluate(test[:300], pinyin=True)
        row(
            "reviews, with context",
            name,
            f"{result.characters_right:.2%}",
            f"{result.clauses_right:.1%}",
            "-",
        )

    heading("A keystroke of pinyin, with `general`", "typed as", "median", "99th percentile")
    spaced = [
        line.partition("\t")[0].split()
        for line in (data.public / "pinyin/ntrex.tsv").read_text("utf-8").splitlines()[:200]
    ]
    whole, initials = ["".join(s) for s in spaced], ["".join(one[0] for one in s) for s in spaced]
    for name, inputs in ("syllables", whole), ("initials", initials), ("both", whole + initials):
        _, times = timed(
            general.pinyin, [one[:n] for one in inputs for n in range(1, len(one) + 1)]
        )
        row(name, *(shown(Timing(float(np.percentile(times, percent)))) for percent in (50, 99)))
    return None
