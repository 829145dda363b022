"""Every command and API call that has no peer, on a small input and a large one."""

import os
import tempfile
from pathlib import Path

from bench_data import Data, raw
from bench_tools import MARKOVTEXT, call, heading, process, race, row, shown
from pypinyin import lazy_pinyin

from markovtext import HMM, MarkovChain, NgramModel, Tagger, read_tagged, read_texts


def commands(data: Data) -> None:
    heading("First use, with training and compiling", "command", "time and peak memory")
    for command in ("suggest 经济", "tag 我爱北京天安门"):
        with tempfile.TemporaryDirectory() as empty:
            fresh = f"MARKOVTEXT_CACHE={empty} NUMBA_CACHE_DIR={empty} {MARKOVTEXT} {command}"
            row(f"`{command}`", shown(process(fresh)()))

    sizes = {
        "small": _inputs(data, "small", 10, 1, 10),
        "large": _inputs(data, "large", 15587, 1000, 10**6),
    }
    heading("Commands, whole process", "command", *sizes)
    for command in (
        "train ngram raw.txt -o ngram.mt",
        "train ngram queries.txt --base ngram.mt -o out.mt",
        "train tagger tagged.txt -o tagger.mt",
        "suggest -m ngram.mt -i queries.txt",
        "suggest -m ngram.mt -i queries.txt --words 3",
        "suggest -m ngram.mt -i queries.txt --before",
        "fill -m ngram.mt -i blanks.txt",
        "generate -m ngram.mt -i queries.txt -n 10",
        "score -m ngram.mt -i raw.txt",
        "counts -m ngram.mt",
        "tag -m tagger.mt -i raw.txt --json",
        "tag -m tagger.mt -i raw.txt --confidence",
        "tag -m tagger.mt -i queries.txt --n-best 5",
        "cut -m tagger.mt -i raw.txt",
        "entities -m tagger.mt -i raw.txt",
        "train tagger few.txt --base tagger.mt -o grown.mt",
        "train tagger tagged.txt --knowing ngram.mt -o grown.mt",
        "pinyin -m ngram.mt -i pinyin.txt",
        "collocations 发展 raw.txt -m tagger.mt --examples 3",
        "discover raw.txt -m tagger.mt",
        "mix ngram.mt builtin -o out.mt",
        "evaluate -m ngram.mt queries.txt",
        "evaluate -m tagger.mt tagged.txt",
        "info ngram.mt",
        "merge ngram.mt ngram.mt -o out.mt",
        "arpa export ngram.mt -o out.arpa",
        "arpa import out.arpa -o out.mt",
        "hmm score weather -i days.txt",
        "hmm decode weather -i days.txt",
        "hmm posterior weather -i days.txt",
        "hmm fit days.txt --init weather --iterations 10 -o out.json",
        "hmm sample weather --length $(wc -w < days.txt)",
        "hmm forecast weather --steps $(wc -w < days.txt)",
        "hmm show weather",
    ):
        jobs = (process(f"cd {folder} && {MARKOVTEXT} {command}") for folder in sizes.values())
        row(f"`{command}`", *map(shown, race(*jobs, rounds=1)))

    heading("Python calls", "call", *sizes)
    scopes = list(map(_scope, sizes.values()))
    for statement in (
        "list(read_texts('raw.txt'))",
        "list(read_tagged('tagged.txt'))",
        "NgramModel.train(texts)",
        "NgramModel.load('ngram.mt')",
        "model.save('out.mt')",
        "NgramModel.merge([model, model])",
        "model.score_many(texts)",
        "list(model.counts())",
        "NgramModel.mix([model, model])",
        "model.evaluate(queries)",
        "model.export_arpa('out.arpa')",
        "NgramModel.import_arpa('out.arpa')",
        "Tagger.train(sentences)",
        "Tagger.load('tagger.mt')",
        "tagger.save('grown.mt')",
        "[tagger.tag(text) for text in queries]",
        "list(tagger.tag_many(texts, jieba_words=True))",
        "list(tagger.tag_many(texts, user_dict=['经济发展']))",
        "tagger.evaluate(sentences)",
        "weather.viterbi(days)",
        "weather.viterbi(days, n_best=5)",
        "weather.sample(len(days))",
        "HMM.fit([days], 2, iterations=10)",
        "HMM.fit_labelled([list(zip(days, days))])",
        "MarkovChain.fit([days]).stationary()",
    ):
        cells = []
        for folder, scope in zip(sizes.values(), scopes, strict=True):
            os.chdir(folder)
            cells += race(call(lambda code=statement, scope=scope: eval(code, scope)), rounds=2)
        row(f"`{statement}`", *map(shown, cells))
    os.chdir(Path(__file__).parent)


def _inputs(data: Data, name: str, paragraphs: int, queries: int, steps: int) -> Path:
    (data.folder / name).mkdir(exist_ok=True)
    sentences, asked = data.train[:paragraphs], [text[:12] for text in raw(data.dev)[:queries]]
    data.file(f"{name}/raw.txt", raw(sentences))
    data.file(f"{name}/tagged.txt", [" ".join(map("/".join, s)) for s in sentences])
    data.file(f"{name}/queries.txt", asked)
    data.file(f"{name}/few.txt", [" ".join(map("/".join, s)) for s in data.dev[:3]])
    data.file(f"{name}/pinyin.txt", ["".join(lazy_pinyin(text)) for text in asked])
    data.file(f"{name}/blanks.txt", [f"{text[:5]}_{text[7:]}" for text in asked[:100]])
    data.file(f"{name}/days.txt", [" ".join(HMM.load("weather").sample(steps, seed=1).symbols)])
    return data.folder / name


def _scope(folder: Path) -> dict[str, object]:
    names = (HMM, MarkovChain, NgramModel, Tagger, read_tagged, read_texts)
    return {name.__name__: name for name in names} | {
        "texts": list(read_texts(folder / "raw.txt")),
        "queries": list(read_texts(folder / "queries.txt")),
        "sentences": list(read_tagged(folder / "tagged.txt")),
        "days": (folder / "days.txt").read_text("utf-8").split(),
        "model": NgramModel.load(folder / "ngram.mt"),
        "tagger": Tagger.load(folder / "tagger.mt"),
        "weather": HMM.load("weather"),
    }
