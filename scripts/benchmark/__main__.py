"""Time markovtext beside its peers: `python scripts/benchmark [SECTION...]`.

Prints Markdown tables. docs/benchmarks.md gives the method and the current figures.
"""

import argparse
import compileall
import os
import platform
import sys
import tempfile
from pathlib import Path

import bench_correction
import bench_history
import bench_hmm
import bench_memory
import bench_names
import bench_ngram
import bench_pinyin
import bench_releases
import bench_scale
import bench_tagger
import bench_today
import bench_usage
from bench_commands import commands
from bench_data import Data

import markovtext

SECTIONS = {
    "ngram": bench_ngram.speed,
    "tagger": bench_tagger.speed,
    "hmm": bench_hmm.speed,
    "commands": commands,
    "ngram-accuracy": bench_ngram.accuracy,
    "tagger-accuracy": bench_tagger.accuracy,
    "today": bench_today.suggestions,
    "everyday": bench_today.everyday,
    "history": bench_history.history,
    "pinyin": bench_pinyin.pinyin,
    "correction": bench_correction.correction,
    "correction-weights": bench_correction.weights,
    "names": bench_names.names,
    "usage": bench_usage.usage,
    "service": bench_usage.service,
    "memory": bench_memory.memory,
    "scale": bench_scale.scale,
    "releases": bench_releases.releases,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", help=f"of {', '.join(SECTIONS)}; all by default")
    parser.add_argument("--data", "--treebanks", type=Path, help="the folder of public corpora")
    parser.add_argument("--libime", type=Path, help="a folder with its sc.lm and sc.dict")
    parser.add_argument(
        "--checkout", type=Path, action="append", default=[], help="another one, for `releases`"
    )
    parser.add_argument("--keep", type=Path, help="a folder that keeps the inputs between runs")
    arguments = parser.parse_args()
    if unknown := set(arguments.sections) - SECTIONS.keys():
        parser.error(f"no such section: {', '.join(unknown)}")

    # An installed package has its bytecode, and without it every start-up looks slower.
    compileall.compile_dir(Path(markovtext.__file__).parent, quiet=1)
    print(f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores")
    with tempfile.TemporaryDirectory() as scratch:
        folder = (arguments.keep or Path(scratch)).resolve()
        folder.mkdir(exist_ok=True)
        os.environ["MARKOVTEXT_CACHE"] = str(folder / "cache")
        data = Data(folder, arguments.data, arguments.libime, arguments.checkout)
        for name in arguments.sections or SECTIONS:
            SECTIONS[name](data)
            sys.stdout.flush()


main()
