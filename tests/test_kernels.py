import os
import subprocess
import sys

import pytest
from oracles import random_hmm

from markovtext import HMM
from markovtext.kernels import brief_work_interpreted

PROGRAM = "from markovtext import HMM; print(*HMM.load('boxes').viterbi('红白红').states)"


def python(code, **environment):
    done = subprocess.run(
        [sys.executable, "-c", code], env=os.environ | environment, capture_output=True
    )
    assert not done.stderr
    return done.stdout.decode().strip()


def test_interpreted_and_compiled_kernels_agree(news, tagger):
    model = HMM(*random_hmm(1, 5, 3, zeros=0.3))
    symbols = model.sample(30, seed=1).symbols

    def answers():
        return [
            news.suggest("欧阳锋来了。他说中华人民共"),
            news.generate("今年", 3, seed=1),
            news.score("经济发展很快。"),
            tagger.tag("2024年，欧阳锋锐在iPhone上看了三遍👨‍👩‍👧。"),
            model.posterior(symbols).tolist(),
            model.viterbi(symbols).states.tolist(),
        ]

    with brief_work_interpreted(seconds=100):
        interpreted = answers()
    assert interpreted == answers()


def test_a_truncated_kernel_cache_is_replaced(tmp_path):
    assert python(PROGRAM, NUMBA_CACHE_DIR=str(tmp_path)) == "3 3 3"
    cached = list(tmp_path.rglob("*.nb?"))
    assert cached
    for path in cached:
        path.write_bytes(path.read_bytes()[:100])
    assert python(PROGRAM, NUMBA_CACHE_DIR=str(tmp_path)) == "3 3 3"


def test_kernels_run_where_no_folder_can_hold_their_cache():
    read_only = "import numba, tempfile\ndef refuse(**_): raise PermissionError\n"
    read_only += "tempfile.TemporaryFile = refuse\n"
    assert python(read_only + PROGRAM) == "3 3 3"


@pytest.mark.usefixtures("news", "tagger")
@pytest.mark.parametrize(
    "command", ["--help", "suggest 经济", "tag 我爱北京", "hmm score boxes 红"]
)
def test_a_short_command_loads_neither_numba_nor_the_original_jieba(command):
    code = f"import sys; from markovtext.cli import main; main({command.split()}); "
    code += "print({'numba', 'jieba', 'rich', 'snownlp'} & sys.modules.keys())"
    assert python(code, PYTHONUTF8="1").endswith("set()")
