import os
import signal

import pytest
from distributed import Client, LocalCluster
from samples import random_corpus, saved

from markovtext import InputError, NgramModel
from markovtext.ngram import counting


@pytest.fixture
def cluster():
    settings = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": 50}
    with LocalCluster(n_workers=2, threads_per_worker=1, processes=True, **settings) as running:
        yield running


def test_a_cluster_that_loses_a_worker_midway_gives_the_same_bytes(cluster, monkeypatch):
    monkeypatch.setattr(counting, "CHUNK", 500)
    lines = random_corpus(1, ["经济", "发展", "很快", "青川", "县", "。"], 3000)
    with Client(cluster, set_as_default=False) as client:
        workers = client.run(os.getpid)
        reports = []

        def kill_one_midway(stage, _):
            reports.append(stage)
            if len(reports) == 5:
                os.kill(
                    min(workers.values()), signal.SIGTERM if os.name == "nt" else signal.SIGKILL
                )

        model = NgramModel.train(
            lines, user_dict=["青川县"], cluster=cluster.scheduler_address, progress=kill_one_midway
        )
        assert len(reports) > 10
        assert min(workers.values()) not in client.run(os.getpid, on_error="ignore").values()
    assert saved(model) == saved(NgramModel.train(lines, user_dict=["青川县"]))


def test_a_scheduler_that_dies_gets_one_error(cluster, monkeypatch):
    monkeypatch.setattr(counting, "CHUNK", 500)
    with pytest.raises(InputError, match=r"the cluster at .* failed"):
        NgramModel.train(
            random_corpus(1, sentences=9000),
            cluster=cluster.scheduler_address,
            progress=lambda *_: cluster.close(),
        )
