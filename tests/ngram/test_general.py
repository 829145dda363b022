"""The general model, made of small archives in the form of the real ones."""

import hashlib
import http.server
import io
import json
import tarfile
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from markovtext import ModelError, NgramModel, store
from markovtext.corpus import containers
from markovtext.ngram import general

ARPA = """\\data\\
ngram 1=11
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
    zstd = containers.import_module(containers._COMPRESSIONS[b"\x28\xb5\x2f\xfd"])
    for archive, name, text in zip(
        list(general.ARCHIVES), ("lm_sc.arpa", "dict_sc.txt"), (ARPA, READINGS), strict=True
    ):
        with tarfile.open(fileobj=(out := io.BytesIO()), mode="w") as tar:
            member = tarfile.TarInfo(name)
            member.size = len(text.encode())
            tar.addfile(member, io.BytesIO(text.encode()))
        (folder / archive).write_bytes(data := zstd.compress(out.getvalue()))
        monkeypatch.setitem(general.ARCHIVES, archive, hashlib.sha256(data).hexdigest())
    monkeypatch.setenv("MARKOVTEXT_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("MARKOVTEXT_MIRROR", str(folder))
    return folder


@pytest.fixture
def served(mirror, monkeypatch):
    handler = partial(http.server.SimpleHTTPRequestHandler, directory=mirror)
    monkeypatch.setattr(http.server.SimpleHTTPRequestHandler, "log_message", lambda *_: None)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("MARKOVTEXT_MIRROR", f"http://127.0.0.1:{server.server_port}/")
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        yield server
        server.shutdown()


def test_it_is_fetched_once_with_progress_even_by_two_at_a_time(served, tmp_path):
    stages = []
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda _: NgramModel.general(progress=lambda *one: stages.append(one)), "ab"))
    assert ("fetching the general model", 1.0) in stages
    served.shutdown()
    served.server_close()
    assert NgramModel.general().info()["vocabulary"] == 10
    assert len(list((tmp_path / "cache").iterdir())) == 1


@pytest.mark.parametrize("failure", ["unreachable", "missing", "cut", "full"])
def test_a_failure_gets_one_line_and_leaves_nothing(
    cli, mirror, served, failure, tmp_path, monkeypatch
):
    first = min(mirror.iterdir())
    if failure == "unreachable":
        served.shutdown()
        served.server_close()
    elif failure == "full":
        monkeypatch.setattr(
            store.os, "fsync", lambda _: (_ for _ in ()).throw(OSError(28, "No space left"))
        )
    else:
        first.write_bytes(first.read_bytes()[:-9]) if failure == "cut" else first.unlink()
    run = cli("suggest", "新", "-m", "general")
    assert (run.status, run.out) == (1, "")
    assert "MARKOVTEXT_MIRROR" in run.err.splitlines()[-1]
    assert not list((tmp_path / "cache").iterdir())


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
