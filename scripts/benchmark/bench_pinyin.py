"""Pinyin on today's text, beside libime on the same model."""

import random
import re

import numpy as np
from bench_data import Data
from bench_today import libime, reviews, timed
from bench_tools import Timing, has, heading, row, shown

from markovtext import NgramModel
from markovtext.spelling.schemes import SCHEMES, keys_of
from markovtext.spelling.slips import NEIGHBOURS
from markovtext.text.pronunciation import usual_pronunciation

SLIPS = ["a swap", "a neighbouring key", "a dropped letter", "a doubled letter"]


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

    _as_people_type(data, general, text)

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


def _slipped(typed: str, kind: int, chance: random.Random) -> str:
    """With one slip of this kind, at a letter that is drawn evenly."""
    while True:
        at = chance.randrange(len(typed))
        if (key := typed[at]) not in NEIGHBOURS:
            continue
        pair, other = typed[at : at + 2], chance.choice(NEIGHBOURS[key])
        middle, taken = [(pair[::-1], 2), (other, 1), ("", 1), (key + key, 1)][kind]
        slipped = typed[:at] + middle + typed[at + taken :]
        if slipped != typed and middle.strip(" ;") == middle:
            return slipped


def _as_people_type(data: Data, general: NgramModel, text: str) -> None:
    heading(
        "Pinyin as people type it, with `general`",
        "typed",
        "characters",
        "clauses",
        "of those with no slip",
        "a clause",
    )
    rows = [
        line.split("\t")
        for line in (data.public / "pinyin/ntrex.tsv").read_text("utf-8").splitlines()
    ]
    spaced, answers = [one[0] for one in rows], [one[1] for one in rows]
    joined = [one.replace(" ", "") for one in spaced]

    def report(
        name: str, inputs: list[str], answers: list[str], clean: float = 0, **options
    ) -> float:
        found, times = timed(lambda typed: general.pinyin(typed, **options)[0].text, inputs)
        pairs = list(zip(found, answers, strict=True))
        characters = sum(sum(map(str.__eq__, *pair, strict=False)) for pair in pairs) / len(
            "".join(answers)
        )
        clauses = sum(ours == answer for ours, answer in pairs) / len(pairs)
        share = f"{clauses / clean:.0%}" if clean else "-"
        row(
            name, f"{characters:.2%}", f"{clauses:.1%}", share, shown(Timing(float(np.mean(times))))
        )
        return clauses

    def with_slips(inputs: list[str], kinds: list[int]) -> list[str]:
        chance = random.Random(1)
        return [_slipped(one, kinds[at % len(kinds)], chance) for at, one in enumerate(inputs)]

    clean = report("no slip", joined, answers)
    report("no slip, `--strict`", joined, answers, strict=True)
    report(
        "one slip, of each kind in turn", with_slips(joined * 4, [0, 1, 2, 3]), answers * 4, clean
    )
    for kind, name in enumerate(SLIPS):
        report(name, with_slips(joined, [kind]), answers, clean)
    clean = report("with spaces, no slip", spaced, answers)
    report("with spaces, one slip", with_slips(spaced * 4, [0, 1, 2, 3]), answers * 4, clean)
    for scheme in SCHEMES[1:]:
        keys = [[[*keys_of(one, scheme), one][0] for one in line.split()] for line in spaced]
        report(f"`--scheme {scheme}`", list(map("".join, keys)), answers, scheme=scheme)
    for name, inside in ("a number", "[0-9]+"), ("a Latin word", "[A-Za-z]+"):
        mixed = re.findall(f"(?<![\\w ])([一-鿿]+) ?({inside}) ?([一-鿿]+)(?![\\w ])", text)
        typed = [
            "".join([*usual_pronunciation(a), b, *usual_pronunciation(c)]) for a, b, c in mixed
        ]
        report(f"{len(mixed)} other clauses, with {name}", typed, list(map("".join, mixed)))
