"""The general model, made of small archives in the form of the real ones."""

import hashlib
import http.server
import io
import json
import shutil
import tarfile
import threading
from compression import zstd
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from types import SimpleNamespace

import pytest

from markovtext import ModelError, NgramModel, Tagger
from markovtext.corpus import builtin
from markovtext.models import cache, fcitx
from markovtext.runtime import store

FIRST, SECOND = fcitx.ARCHIVES
ARPA = """\\data\\
ngram 1=12
ngram 2=7

\\1-grams:
-6\t<unk>\t0
-1\t。\t0
-1\t新\t-1
-1.2\t能源\t-1
-2\t新能源\t0
-1\t汽车\t-1
-1\t银\t0
-1\t行\t0
-1.1\t银行\t-1
-1.1\tNBA\t-1
-1.1\t球员\t0
-2\t元宇宙\t0

\\2-grams:
-0.3\t新 能源
-0.1\t能源 汽车
-0.3\t汽车 。
-0.6\t汽车 银行
-0.1\t银行 。
-0.1\tNBA 球员
-1.5\t新 汽车

\\end\\
"""
READINGS = (
    "新\txin\t0\n能源\tneng'yuan\n行\txing\t-0.05\n行\thang\t-1\n银行\tyin'hang\t0\n犇\tben\t0\n"
)


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    (folder := tmp_path / "mirror").mkdir()
    for archive, name, text in zip(
        list(fcitx.ARCHIVES), ("lm_sc.arpa", "dict_sc.txt"), (ARPA, READINGS), strict=True
    ):
        with tarfile.open(fileobj=(out := io.BytesIO()), mode="w") as tar:
            member = tarfile.TarInfo(name)
            member.size = len(text.encode())
            tar.addfile(member, io.BytesIO(text.encode()))
        (folder / archive).write_bytes(data := zstd.compress(out.getvalue()))
        monkeypatch.setitem(fcitx.ARCHIVES, archive, hashlib.sha256(data).hexdigest())
    monkeypatch.setenv("MARKOVTEXT_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("MARKOVTEXT_MIRROR", str(folder))
    return folder


@pytest.fixture
def served(mirror, monkeypatch):
    """A server on this machine. `statuses` has, for an archive, those of its next requests."""

    class Handler(http.server.SimpleHTTPRequestHandler):
        def do_GET(self):
            server.asked.append(name := self.path.lstrip("/"))
            if statuses := server.statuses.get(name):
                self.send_error(statuses.pop())
            else:
                super().do_GET()

        def log_message(self, *_):
            pass

    monkeypatch.setattr("pooch.core.time", SimpleNamespace(sleep=lambda _: None))
    handler = partial(Handler, directory=mirror)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        server.asked, server.statuses = [], {}
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("MARKOVTEXT_MIRROR", f"http://127.0.0.1:{server.server_port}/")
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        yield server
        server.shutdown()


def in_cache():
    files = (path for path in cache.folder().rglob("*") if path.is_file())
    return {path.name for path in files if path.suffix != ".lock"}


def test_it_is_fetched_once_with_progress_even_by_two_at_a_time(served):
    stages = []
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda _: NgramModel.general(progress=lambda *one: stages.append(one)), "ab"))
    assert ("fetching the general model", 1.0) in stages
    assert NgramModel.general().info()["vocabulary"] == 11
    assert served.asked == [FIRST, SECOND]
    assert in_cache() == {FIRST, SECOND, cache.path_of("general-ngram").name}


def test_an_upgrade_converts_the_kept_archives_and_clears_what_is_outdated(served, monkeypatch):
    NgramModel.general()
    litter = [
        "general-tagger-0.1.0.mt",
        ".general-ngram-0.2.0-0123abcd.mt.0a.tmp",
        ".download-a/half",
        "general-archives/tmpab",
    ]
    others = {"general-ngram-mine.mt", "general-ngram-10.0.0-0123abcd.mt"}
    for name in *litter, *others:
        (cache.folder() / name).parent.mkdir(exist_ok=True)
        (cache.folder() / name).touch()
    monkeypatch.setattr(cache, "__version__", "9.0.0")
    assert NgramModel.general().suggest("新能源", 1)[0].word == "汽车"
    assert served.asked == [FIRST, SECOND]
    assert in_cache() == {
        FIRST,
        SECOND,
        *others,
        cache.path_of("general-ngram").name,
    }


@pytest.mark.parametrize("status", [403, 404, 503])
def test_a_download_is_tried_again_and_goes_on_where_it_failed(served, status):
    served.statuses = {FIRST: [503], SECOND: [status] * 4}
    with pytest.raises(ModelError, match=f"HTTP {status}"):
        NgramModel.general()
    assert in_cache() == {FIRST}
    NgramModel.general()
    assert served.asked == [FIRST] * 2 + [SECOND] * 5


@pytest.mark.parametrize(
    ("failure", "cause"), [("unreachable", "Connection"), ("cut", "SHA-256"), ("full", "No space")]
)
def test_a_failure_gets_one_line_and_leaves_only_whole_archives(
    cli, mirror, served, failure, cause, monkeypatch
):
    if failure == "unreachable":
        served.shutdown()
        served.server_close()
    elif failure == "full":
        monkeypatch.setattr(
            store.os, "fsync", lambda _: (_ for _ in ()).throw(OSError(28, "No space left"))
        )
    else:
        (mirror / SECOND).write_bytes((mirror / SECOND).read_bytes()[:-9])
    run = cli("suggest", "新", "-m", "general")
    assert (run.status, run.out) == (1, "")
    assert cause in run.err.splitlines()[-1]
    assert in_cache() == {"unreachable": set(), "cut": {FIRST}, "full": {FIRST, SECOND}}[failure]


def test_the_general_tagger_knows_its_words_through_every_door(
    cli, mirror, monkeypatch, people_daily
):
    monkeypatch.setattr(builtin, "sentences", lambda *_: iter(people_daily[0][:1500]))
    assert cli("download", "general").status == 0
    shutil.rmtree(mirror)
    shutil.rmtree(cache.folder() / "general-archives")
    text = "他在研究元宇宙"
    assert "元宇宙" not in Tagger.builtin().cut(text)
    assert (
        Tagger.general().cut(text)
        == Tagger.resolve("general").cut(text)
        == ["他", "在", "研究", "元宇宙"]
    )
    assert cli("tag", "-m", "general", text).out == "他/r 在/p 研究/v 元宇宙/n\n"
    facts = json.loads(cli("info", "general", "--kind", "tagger", "--json").out)
    assert (facts["knowing"], "Weng Xuetian" in facts["terms"]) == (11, True)


@pytest.mark.usefixtures("mirror")
def test_everything_works_on_a_model_with_no_markers_and_no_counts(cli, monkeypatch):
    model = NgramModel.general()
    assert model.suggest("新能源", 1)[0][:2] == ("汽车", "汽车")
    assert model.suggest("nba", 1)[0].word == "球员"
    assert model.suggest("新", 1, words=2, complete=False)[0].word == "能源汽车"
    assert model.suggest("汽车", 1, before=True)[0].word == "能源"
    assert model.fill("新_汽车")[0].words == ["能源"]
    assert all(
        text.index("。") == len(text) - 1
        for text in model.generate("新", 50, seed=1, temperature=1)
    )
    assert model.score("新能源汽车。")[:3] == (pytest.approx(-1.7), 4, 0)
    assert model.evaluate(["新能源汽车。"]).perplexity == pytest.approx(10 ** (1.7 / 4))
    assert [model.pinyin(one)[0].text for one in ("yinhang", "xinnengyuanqiche", "ben")] == [
        "银行",
        "新能源汽车",
        "犇",
    ]
    for use in (lambda: list(model.counts()), lambda: NgramModel.train(["好"], base=model)):
        with pytest.raises(ModelError, match="no counts"):
            use()
    monkeypatch.setenv("MARKOVTEXT_MODEL", "general")
    assert "Weng Xuetian" in json.loads(cli("info", "--json").out)["terms"]


def test_one_word_keeps_the_trigrams_of_a_model_that_lists_many_words(tmp_path):
    listed = [f"-6\tw{n}\t0" for n in range(60_000)]
    unigrams = ["-1\t新\t0", "-1\t能源\t0", "-2\t汽车\t0", "-2\t公司\t0", "-6\t新能源\t0", *listed]
    (tmp_path / "a.arpa").write_text(
        f"\\data\\\nngram 1={len(unigrams)}\nngram 2=3\nngram 3=1\n\n\\1-grams:\n"
        + "\n".join(unigrams)
        + "\n\n\\2-grams:\n-0.3\t新 能源\t-0.5\n-0.4\t能源 公司\n-1.5\t能源 汽车\n"
        + "\n\\3-grams:\n-0.2\t新 能源 汽车\n\n\\end\\\n",
        "utf-8",
    )
    model = NgramModel.import_arpa(tmp_path / "a.arpa", tokenizer="jieba")
    assert model.parts.associations is not model.parts.table
    assert [one.word for one in model.suggest("新能源", 2)] == ["汽车", "公司"]
