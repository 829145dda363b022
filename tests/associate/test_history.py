"""A history's file: what it keeps, what it forgets, and what it survives."""

import os
import pickle
import random
import shutil
import sqlite3
import subprocess
import sys
import time
from collections import Counter
from compression import zstd
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import numpy as np
import pytest
from samples import DESK, ROOT

from markovtext import History, InputError, ModelError, NgramModel, limits
from markovtext.associate.history import suffixes, tiers

MODEL = NgramModel.train(["今天天气很好。"])
LEARNER = """
import sys
from markovtext import History
history = History(sys.argv[1])
for n in range(int(sys.argv[3])):
    history.learn([f"{sys.argv[2]}第{n}条", "很长的话" * (n % 7) * 60 + "。"])
    print(n, flush=True)
"""


def texts_in(path):
    with closing(sqlite3.connect(path)) as connection:
        assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        return [text for (text,) in connection.execute("SELECT text FROM texts ORDER BY id")]


def whole(history, prefix="", k=1000):
    return [one.text for one in MODEL.complete(prefix, k, history=history, whole=True)]


def answers(history):
    prompts = ("", "不客气", "推荐您去", "林", "我和", "电话是")
    asked = (MODEL.complete, MODEL.suggest)
    return [ask(text, history=history) for text in prompts for ask in asked], whole(history)


def test_texts_count_at_once_and_later_ones_for_more(tmp_path):
    reader, writer = History(tmp_path / "me.db"), History(tmp_path / "me.db")
    assert MODEL.complete("我住在", history=reader) == []
    for city in "杭州", "上海":
        writer.learn(f"我住在{city}")
        assert MODEL.complete("我住在", history=reader)[0].append == city
        assert MODEL.suggest("我住在", history=reader)[0].word == city
        assert whole(reader, "我住在")[0] == f"我住在{city}"


def test_a_weight_is_so_many_repeats():
    weighted, repeated, counted = History(), History(), History()
    weighted.learn(["我住在杭州", "我住在上海", "我住在北京"], [7, 3, 0])
    repeated.learn(["我住在杭州"] * 7 + ["我住在上海"] * 3)
    counted.learn(Counter({"我住在杭州": 7, "我住在上海": 3}))
    found = [
        {c.append: c.probability for c in MODEL.complete("我住", history=h)}
        for h in (weighted, repeated, counted)
    ]
    assert found[0] == found[2] == pytest.approx(found[1], rel=1e-3)
    assert found[0]["在杭州"] > 2 * found[0]["在上海"]


@pytest.mark.parametrize(
    "address",
    [
        "138-1234-5678",
        "138 - 1234 - 5678",
        "13812 345678",
        "１３８１２３４５６７８",
        "li@example.org",
        "https://example.com/a?b=1",
        "13812\u200b345678",
    ],
)
def test_an_address_leaves_a_gap_that_nothing_crosses(tmp_path, address):
    history = History(path := tmp_path / "me.db")
    history.learn([f"请联系{address}办理退款。", address], [9, 1])
    assert texts_in(path) == ["请联系\ufffc办理退款。"]
    offers = [
        *MODEL.complete("请", history=history),
        *MODEL.suggest("请", words=5, history=history),
    ]
    assert {one.append for one in offers} == {"联系"}
    assert MODEL.complete("请联系", history=history) == whole(history) == []
    assert MODEL.complete("请联系13900001111", history=history)[0].append == "办理退款。"
    assert history.forget(address) == 0
    assert history.forget(f"请联系{address}办理退款。") == 1


def test_forgetting_leaves_no_trace_in_the_file_or_in_any_answer(tmp_path):
    history, other, innocent = (History(tmp_path / name) for name in ("a.db", "a.db", "b.db"))
    secrets = ["我和林晓棠去杭州。", "第一行\n林曉棠说Secret", "林晓棠" * 5000]
    for lesson, secret in zip((DESK[:9], DESK[9:], ["我和你"]), secrets, strict=True):
        history.learn([*lesson, secret])
        history.learn(secret)
        innocent.learn(lesson)
    assert answers(other) != answers(innocent)
    assert history.forget("林晓棠") == 6
    assert answers(other) == answers(history) == answers(innocent)
    assert history.info() | {"bytes": 0} == innocent.info() | {"bytes": 0}
    assert sorted(os.listdir(tmp_path)) == ["a.db", "b.db"]
    data = (tmp_path / "a.db").read_bytes()
    assert not any(trace.encode() in data for trace in ("棠", "Secret", "第一行"))
    with closing(sqlite3.connect(tmp_path / "a.db")) as connection:
        arrays = [data for (data,) in connection.execute("SELECT data FROM arrays")]
    assert data.count(arrays[0][:4]) <= len(arrays)  # No older array is left among the bytes.
    assert not any("棠".encode("utf-32-le") in zstd.decompress(array) for array in arrays)


def test_an_address_in_what_is_to_be_forgotten_takes_no_other_text_along():
    history = History()
    history.learn(["张三电话13812345678请回电", "李四电话13900000000请回电", "网址www.a.com。"])
    with pytest.raises(InputError, match="2 different texts"):
        history.forget("电话13812345678")
    assert [history.forget(text) for text in ("13812345678。", "张三电话13812345678")] == [0, 1]


def test_all_can_be_forgotten_but_not_by_an_empty_text(tmp_path):
    history = History(tmp_path / "me.db")
    history.learn(DESK)
    with pytest.raises(InputError, match="name a text"):
        history.forget(" ")
    assert history.clear() == len(DESK)
    assert answers(history) == answers(History())
    assert "客气".encode() not in (tmp_path / "me.db").read_bytes()


def test_one_more_text_leaves_the_large_index_alone(monkeypatch):
    history, built, sizes = History(), tiers.built, []
    history.learn([f"第{n}条消息" for n in range(6000)])
    large = history.suffixes()[0][0]
    monkeypatch.setattr(
        tiers, "built", lambda rows, *rest: sizes.append(len(rows)) or built(rows, *rest)
    )
    history.learn("你好")
    history.learn("再见")
    assert sizes == [1, 2]
    assert any(tier is large for tier in history.suffixes()[0])


def test_suffixes_are_sorted_also_in_parts(monkeypatch):
    monkeypatch.setattr(suffixes, "_PART", 50)
    text = "".join(random.Random(1).choices("\n中国𠮷a", k=400))
    order = suffixes.sorted_suffixes(np.array(list(map(ord, text)), np.int32))
    assert order.tolist() == sorted(range(399), key=lambda at: text[at : at + suffixes.DEPTH])


@pytest.mark.skipif(os.name == "nt", reason="POSIX permissions")
def test_only_its_owner_can_read_it(tmp_path):
    (tmp_path / "touched.db").touch(0o666)
    for name in "new.db", "touched.db":
        History(tmp_path / name).learn("你好")
        assert (tmp_path / name).stat().st_mode & 0o777 == 0o600


def test_kills_lose_nothing_that_was_acknowledged(tmp_path):
    path, draw, acknowledged = tmp_path / "me.db", random.Random(1), []
    for run in "甲乙丙丁":
        command = [sys.executable, "-c", LEARNER, path, run, "1000"]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
            first = process.stdout.readline()
            time.sleep(draw.random() / 5)
            process.kill()
            acknowledged += [f"{run}第{int(n)}条" for n in [first, *process.stdout]]
        assert set(acknowledged) <= set(whole(History(path))) == set(texts_in(path))


def test_processes_and_threads_learn_side_by_side(tmp_path):
    path = tmp_path / "me.db"
    commands = ([sys.executable, "-c", LEARNER, path, name, "15"] for name in "甲乙")
    processes = [subprocess.Popen(command, stdout=subprocess.DEVNULL) for command in commands]
    history = History(path)

    def work(n):
        history.learn(f"丙第{n}条")
        return whole(history, f"丙第{n}条")

    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(work, range(15))) == [[f"丙第{n}条"] for n in range(15)]
    assert [process.wait() for process in processes] == [0, 0]
    assert {f"{name}第{n}条" for name in "甲乙丙" for n in range(15)} <= set(whole(history))


@pytest.mark.parametrize(
    ("texts", "weights"),
    [
        (["好", None], None),
        (["好", "的"], [1]),
        (["好"], [-1]),
        ("好", float("nan")),
        ("好", ["2"]),
        (ROOT, None),
        ("好" * 60, None),
    ],
)
def test_a_bad_lesson_is_refused_whole(monkeypatch, texts, weights):
    monkeypatch.setattr(limits, "HISTORY_CHARACTERS", 100)
    history = History()
    history.learn("你" * 60)
    with pytest.raises(InputError):
        history.learn(texts, weights)
    assert whole(history) == ["你" * 60]


def test_another_kind_of_file_is_left_as_it_is(tmp_path):
    (tmp_path / "notes.txt").write_text("我的笔记\n" * 50, "utf-8")
    (tmp_path / "short.txt").write_text("\n")
    with closing(sqlite3.connect(tmp_path / "other.db")) as connection:
        connection.execute("CREATE TABLE texts (x)")
    for path in tmp_path.iterdir():
        before = path.read_bytes()
        with pytest.raises(ModelError, match="not a markovtext history"):
            History(path)
        assert path.read_bytes() == before


def test_damage_and_a_newer_format_are_named(tmp_path):
    History(path := tmp_path / "me.db").learn(DESK)
    (tmp_path / "cut.db").write_bytes(path.read_bytes()[:9000])
    with pytest.raises(ModelError, match="damaged"):
        whole(History(tmp_path / "cut.db"))
    with closing(sqlite3.connect(path, autocommit=True)) as connection:
        connection.execute("UPDATE arrays SET data = substr(data, 1, 30) WHERE name = 'keys'")
        with pytest.raises(ModelError, match="damaged"):
            whole(History(path))
        connection.execute("PRAGMA user_version = 2")
    with pytest.raises(ModelError, match="upgrade markovtext"):
        History(path)


def test_it_is_pickled_as_the_name_of_its_file(tmp_path):
    History(tmp_path / "me.db").learn("你好")
    assert whole(pickle.loads(pickle.dumps(History(tmp_path / "me.db")))) == ["你好"]
    with pytest.raises(InputError, match="in memory"):
        pickle.dumps(History())


def test_a_history_of_format_1_opens_whole_and_goes_on_learning(tmp_path):
    history = History(shutil.copy(ROOT / "tests/fixtures/format-1-history.db", tmp_path))
    assert whole(history, "pg") == ["苹果手机", "苹果醋"]
    assert MODEL.complete("不客气", history=history)[0].append == "，祝您旅途愉快！"
    assert (history.info()["texts"], history.info()["weight"]) == (303, 90309)
    history.learn("苹果醋", 90000)
    assert whole(history, "pg") == ["苹果醋", "苹果手机"]
    assert history.forget("条消息") == 300
