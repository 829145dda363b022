"""Correction: its figures, and the fit of its weights."""

import random
import re
from collections import Counter, defaultdict
from itertools import pairwise
from pathlib import Path

import numpy as np
import rjieba
from bench_data import Data, raw
from bench_tools import MARKOVTEXT, call, heading, process, race, row, shown
from pypinyin import lazy_pinyin

from markovtext import NgramModel
from markovtext.spelling import confidence, protection
from markovtext.spelling.syllables import heard_alike

Pairs = list[tuple[str, str]]
_SLIP = re.compile(r"\[(.)(.)\]")
_FRAMES = ["我和{}一起去吃饭。", "{}说明天再来。", "这是{}的电脑。", "请联系{}。", "{}"]


def _lines(path: Path) -> list[str]:
    return path.read_text("utf-8").splitlines()


def _sentences(lines: list[str], size: int, pattern: str = "[^。！？]{8,118}[。！？]") -> list[str]:
    found = sorted({one for line in lines for one in re.findall(pattern, line)})
    return random.Random(1).sample(found, min(size, len(found)))


def _sound(lines: list[str]) -> Pairs:
    return [(line, line) for line in lines]


def _learners(data: Data) -> tuple[Pairs, Pairs]:
    """The half that the weights are fitted on, and the other."""
    pairs = [tuple(line.split("\t")) for line in _lines(data.public / "sighan15/train.tsv")]
    return pairs[: len(pairs) // 2], pairs[len(pairs) // 2 :]


def _with_homophones(sentences: list[str], texts: list[str]) -> Pairs:
    """In each, a character that is in no name gives way to one of the same or a near sound."""
    counts, chance = Counter("".join(texts)), random.Random(1)
    spoken = defaultdict(list)
    for character in sorted(one for one, n in counts.items() if n > 20 and "一" <= one <= "鿿"):
        spoken[lazy_pinyin(character)[0]].append(character)
    found = []
    for text in sentences:
        tags = [tag for word, tag in rjieba.tag(text) for _ in word]
        places = [at for at, tag in enumerate(tags) if not re.match("n[rstz]|x|eng", tag)]
        at = chance.choice(places or [0])
        syllable = lazy_pinyin(text[at])[0]
        heard = chance.choice(list(heard_alike(syllable))) if chance.random() < 0.15 else syllable
        if others := [one for one in spoken[heard] if one != text[at] and one not in "他她它"]:
            (wrong,) = chance.choices(others, [counts[one] ** 0.7 for one in others])
            found.append((text[:at] + wrong + text[at + 1 :], text))
    return found


def _with_new_names(people: list[tuple[str, str]]) -> list[str]:
    """Sentences about people who have one person's surname and another's given name."""
    chance = random.Random(1)
    names = (chance.choice(people)[0] + chance.choice(people)[1] for _ in range(3000))
    return [chance.choice(_FRAMES).format(name) for name in names]


def weights(data: Data) -> None:
    """For `WEIGHTS` in spelling/confidence.py. NTREX and the native slips play no part."""
    heading("The weights of correction", "feature", "weight")
    if not data.public:
        return row("skipped: needs --data")
    files = sorted((data.public / "uner-gsdsimp").iterdir())
    wiki = [line[9:] for file in files for line in _lines(file) if line.startswith("# text = ")]
    texts = raw(data.dev), wiki, _lines(data.public / "crosswoz/desk.txt")
    whole = [line for lines in texts for line in lines]
    sentences = _sentences(texts[0], 2500) + _sentences(wiki, 4100) + _sentences(texts[2], 1500)
    sentences += _sentences(whole, 1800, "(?<![一-鿿])[一-鿿]{3,10}(?![一-鿿])")
    random.Random(1).shuffle(sentences)
    pairs = (pair for words in data.dev for pair in pairwise(words))
    people = sorted({(a, b) for (a, first), (b, second) in pairs if first == second == "nr"})
    framed = _with_new_names(people)
    sets = [
        (_learners(data)[0], 1.0),
        (_with_homophones(sentences[:1400], whole), 0.5),
        (_sound(sentences[1400:] + framed), 0.65),
    ]
    small = NgramModel.train(raw(data.train[:500]))
    rows = [
        (*features, is_right, weight * share)
        for model, share in ((NgramModel.general(), 1.0), (data.news_model, 0.2), (small, 0.2))
        for pairs, weight in sets
        for features, is_right in _suspects(model, pairs)
    ]
    table = np.array(rows)
    for name, weight in zip(confidence.Evidence._fields, _logistic(table), strict=True):
        row(name, f"{weight:.3f}")
    return None


def _suspects(model: NgramModel, pairs: Pairs):
    corrector = model._corrector(None, None)
    for text, answer in pairs:
        cut = model._segmenter.tokenizer.cut(text)
        if len(cut.normalised.text) == len(text) == len(answer):
            for begin, one in corrector.suspects(cut):
                if not protection.is_right_anyway(one, False):
                    yield corrector.evidence(one), answer[begin + one.start] == one.right


def _logistic(table: np.ndarray) -> np.ndarray:
    """Newton's method. The last two columns are the outcome and the row's weight."""
    features, outcome, weight = table[:, :-2], table[:, -2], table[:, -1]
    found = np.zeros(features.shape[1])
    for _ in range(25):
        p = 1 / (1 + np.exp(-features @ found))
        hessian = features.T * (weight * p * (1 - p)) @ features
        found += np.linalg.solve(hessian, features.T @ (weight * (outcome - p)))
    return found


def correction(data: Data) -> None:
    heading("Correction", "text", "model", "faulty", "mended", "sound", "changed", "F1")
    if not data.public:
        return row("skipped: needs --data")
    general, news = NgramModel.general(), _lines(data.public / "ntrex/news.zh-CN.txt")
    marked = _lines(Path(__file__).with_name("native-slips.txt"))[1:]
    native = [(_SLIP.sub(r"\1", line), _SLIP.sub(r"\2", line)) for line in marked]
    reviews = _sentences(data.reviews, 2000)
    seen, unseen = _learners(data)
    sets = {
        "NTREX": _sound(news),
        "NTREX, traditional": _sound(_lines(data.public / "ntrex/news.zh-TW.txt")),
        "SIGHAN": seen + unseen,
        "SIGHAN, the half not fitted on": unseen,
        "native slips": native + _sound([answer for _, answer in native]),
        "reviews, random homophones": _with_homophones(reviews[:1000], data.reviews)
        + _sound(reviews[1000:]),
    }
    for name, pairs in sets.items():
        for model_name, model in ("`general`", general), ("`builtin`", NgramModel.builtin()):
            texts, answers = zip(*pairs, strict=True)
            result = model.evaluate_correct(texts, answers)
            recall, alarms = (f"{one:.1%}" if one is not None else "-" for one in result[2:4])
            f1 = "-" if result.f1 is None else f"{result.f1:.3f}"
            row(name, model_name, f"{result.faulty:,}", recall, f"{result.sound:,}", alarms, f1)

    heading("Its probabilities, with `general`", "given", "corrections", "mean", "right")
    # One sentence in four is faulty, and none was fitted on.
    mixed = unseen[:444] + _with_homophones(news[:222], news) + _sound(news[222:])
    found = np.array(
        [
            (one.probability, answer[one.start : one.end] == one.right)
            for text, answer in mixed
            for one in general.correct(text).corrections
        ]
    )
    for low, high in pairwise([0.5, 0.7, 0.9, 1]):
        within = found[(low < found[:, 0]) & (found[:, 0] <= high)]
        row(f"{low} to {high}", str(len(within)), *(f"{mean:.0%}" for mean in within.mean(0)))

    heading("Its speed, with `general`", "work", "time", "sentences a second")
    path = data.file("news-to-correct.txt", news * 5)
    for name, size, job in (
        ("NTREX, in Python", len(news), call(lambda: list(map(general.correct, news)))),
        (
            "five times that, as a command",
            5 * len(news),
            process(f"{MARKOVTEXT} correct -m general -i {path}"),
        ),
        ("`correct 明天在见`", 0, process(f"{MARKOVTEXT} correct -m general 明天在见")),
    ):
        (timing,) = race(job)
        row(name, shown(timing), f"{size / timing.seconds:,.0f}" if size else "-")
    return None
