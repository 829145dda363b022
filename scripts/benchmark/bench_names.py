"""The tagger on today's words and on names."""

import logging
import re
from collections import Counter
from collections.abc import Callable, Iterable
from itertools import accumulate
from pathlib import Path

from bench_data import Data, Tagged, raw
from bench_tools import call, heading, race, row, shown

from markovtext import Tagger, read_tagged
from markovtext.tagger.labels import chunks

_FITTING = {
    "noun": {"n", "nz", "vn", "j"},
    "verb": {"v", "vn"},
    "adjective": {"a", "ad", "an", "z", "b"},
    "firm": {"nz", "nt"},
    "person": {"nr", "nrt", "nrfg"},
}


def recent_words(tag: Callable[[str], Iterable[tuple[str, str]]]) -> tuple[float, float]:
    """The shares that are kept whole, and that also get a fitting tag."""
    lines = Path(__file__).with_name("recent-words.tsv").read_text("utf-8").splitlines()[1:]
    whole = fitting = 0
    for kind, before, word, after in (re.split(r"[\t\[\]]", line) for line in lines):
        tokens = [tuple(token)[:2] for token in tag(before + word + after)]
        starts = accumulate((len(token[0]) for token in tokens), initial=0)
        tags = [
            t for at, (w, t) in zip(starts, tokens, strict=False) if (at, w) == (len(before), word)
        ]
        whole, fitting = whole + len(tags), fitting + len(_FITTING[kind].intersection(tags))
    return whole / len(lines), fitting / len(lines)


def entity_f1(tagger: Tagger, sentences: Tagged) -> dict[str, float]:
    """From raw text, by exact span and type."""
    tally: Counter[tuple[str, str]] = Counter()
    for sentence, text in zip(sentences, raw(sentences), strict=True):
        at = [0, *accumulate(len(word) for word, _ in sentence)]
        right = {(kind, at[a], at[b]) for a, b, kind in chunks([tag for _, tag in sentence])}
        ours = {one[1:] for one in tagger.entities(text)}
        for name, found in ("right", right), ("ours", ours), ("both", right & ours):
            tally.update((name, kind) for one in found for kind in (one[0], "all"))
    return {
        k: 2 * tally["both", k] / (tally["right", k] + tally["ours", k])
        for k in ("all", "PER", "LOC", "ORG")
    }


def names(data: Data) -> None:
    import jieba.posseg

    jieba.setLogLevel(logging.ERROR)
    taggers = {"`builtin`": Tagger.builtin(), "`general`": Tagger.general()}
    heading("Recent words", "tagger", "kept whole", "and fittingly tagged", "`tag_many` on reviews")
    jobs = (
        call(lambda tagger=tagger: list(tagger.tag_many(data.reviews[::12])))
        for tagger in taggers.values()
    )
    for (name, tagger), timing in zip(taggers.items(), race(*jobs), strict=True):
        row(name, *(f"{share:.1%}" for share in recent_words(tagger.tag)), shown(timing))
    row("jieba.posseg", *(f"{share:.1%}" for share in recent_words(jieba.posseg.cut)), "-")

    heading("Entities", "tagger", "F1", "people", "places", "organisations")
    if not data.public:
        return row("skipped: needs --data")
    train, dev = (
        list(read_tagged(data.public / f"uner-gsdsimp/{part}.iob2")) for part in ("train", "dev")
    )
    taggers["trained on the treebank"] = Tagger.train(train)
    taggers["the same, knowing `general`"] = Tagger.train(train, knowing="general")
    for name, tagger in taggers.items():
        row(name, *(f"{100 * f1:.1f}" for f1 in entity_f1(tagger, dev).values()))
    return None
