import io
import os
import signal
import sys
import tempfile
from contextlib import nullcontext
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings
from samples import CORPORA

from markovtext import NgramModel, Tagger, read_tagged, read_texts
from markovtext.cli import main
from markovtext.corpus import builtin
from markovtext.runtime.kernels import Kernel, brief_work_interpreted

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=60,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


KERNEL_TESTS = (
    "test_viterbi",
    "test_lattice",
    "test_hmm",
    "test_chain",
    "test_smoothing",
    "test_mixing",
    "test_arpa",
    "test_suggest",
    "test_generate",
    "test_pinyin",
    "test_typing",
    "test_classroom",
    "test_correction",
    "test_oracle",
    "test_tokenizer",
    "test_discovery",
    "test_counts",
    "test_regression",
    "test_segmentation",
    "test_tokens",
    "test_cache_model",
    "test_complete",
    "test_whole",
    "test_evidence",
)
LARGE = {"news", "tagger", "people_daily", "general"}  # fixtures that are too slow to interpret


def pytest_addoption(parser):
    parser.addoption(
        "--kernels",
        choices=["interpreted", "checked"],
        help="run the kernels' tests interpreted, or compiled with bounds checks",
    )


def pytest_configure(config):
    if config.getoption("--kernels") == "checked":
        cache = tempfile.TemporaryDirectory()  # numba's cache does not know of the checks
        config.add_cleanup(cache.cleanup)
        os.environ |= {"NUMBA_BOUNDSCHECK": "1", "NUMBA_CACHE_DIR": cache.name}


def pytest_ignore_collect(collection_path, config):
    name = collection_path.stem
    return (
        config.getoption("--kernels") and name.startswith("test_") and name not in KERNEL_TESTS
    ) or None


def pytest_collection_modifyitems(config, items):
    if config.getoption("--kernels") == "interpreted":
        items[:] = [
            i for i in items if not (LARGE & {*i.fixturenames} or i.get_closest_marker("large"))
        ]


@pytest.fixture(scope="session", autouse=True)
def _kernels(request):
    with (
        brief_work_interpreted(1e6)
        if request.config.getoption("--kernels") == "interpreted"
        else nullcontext()
    ):
        yield


@pytest.fixture(scope="session", autouse=True)
def _variants_keep_their_promise(request):
    """With the bounds checks, a kernel's arguments must have the types of its variant's first."""
    entry_point, first = Kernel._entry_point, {}

    def checked(kernel, arguments):
        if kernel._variant:
            types = " ".join(str(numba.typeof(one)) for one in arguments).replace("readonly ", "")
            assert first.setdefault((kernel, kernel._variant(*arguments)), types) == types
        return entry_point(kernel, arguments)

    with pytest.MonkeyPatch.context() as patch:
        if request.config.getoption("--kernels") == "checked":
            import numba

            patch.setattr(Kernel, "_entry_point", checked)
        yield


class Result(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture(scope="session", autouse=True)
def _private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MARKOVTEXT_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture
def cli(capsys, monkeypatch, tmp_path):
    """Run a command in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, stdin=""):
        data = stdin.encode() if isinstance(stdin, str) else stdin
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(data))))
        return Result(main(list(map(str, arguments))), *capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def people_daily():
    """Train and dev. The lines after them are a final test, which nothing here looks at."""
    sentences = list(builtin.sentences())
    return sentences[:15587], sentences[15587:17535]


@pytest.fixture(scope="session")
def news():
    return NgramModel.builtin()


@pytest.fixture(scope="session")
def tagger():
    return Tagger.builtin()


@pytest.fixture(scope="session")
def small_models(tmp_path_factory):
    """The files of an n-gram model and a tagger, trained on the samples."""
    folder = tmp_path_factory.mktemp("models")
    NgramModel.train(read_texts(CORPORA / "news.txt")).save(folder / "ngram.mt")
    Tagger.train(read_tagged(CORPORA / "tagged.txt")).save(folder / "tagger.mt")
    return folder / "ngram.mt", folder / "tagger.mt"


@pytest.fixture(scope="session", autouse=True)
def _ctrl_c_is_heard():
    """A shell's background job ignores SIGINT, and the commands that it starts would too."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
