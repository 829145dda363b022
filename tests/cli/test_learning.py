"""learn, forget, complete, and --history."""

import json
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from samples import DESK, saved

from markovtext import History, NgramModel
from markovtext.cli import live


@pytest.fixture
def desk(cli):
    Path("desk.txt").write_text("\n".join(DESK), "gb18030")
    assert "learnt 20 texts, and made desk.db" in cli("learn", "desk.db", "-i", "desk.txt").err
    return "--history", "desk.db"


def test_a_desk_learns_completes_measures_and_forgets(cli, desk):
    answer = json.loads(cli("complete", "不客气", "-k", 1, "--json", *desk).out)
    chance = answer["completions"][0]["probability"]
    offer = {"append": "，祝您旅途愉快！", "text": "不客气，祝您旅途愉快！", "probability": chance}
    assert answer == {"text": "不客气", "completions": [offer]}
    assert cli("suggest", "-k", 1, *desk, stdin="推荐您去\n").out.startswith("颐和园\t")
    assert cli("pinyin", "chunhexuan", *desk).out == "椿荷轩\n"
    assert json.loads(cli("evaluate", "desk.txt", "--json", *desk).out)["keys_saved"] > 0.6
    assert (
        json.loads(cli("evaluate", "desk.txt", "--pinyin", "--json", *desk).out)["clauses_right"]
        == 1
    )
    assert cli("forget", "desk.db", "椿荷轩").err == "note: forgot 1 text\n"
    assert cli("pinyin", "chunhexuan", *desk).out != "椿荷轩\n"
    assert json.loads(cli("info", "desk.db", "--json").out)["texts"] == 19
    assert json.loads(cli("forget", "desk.db", "--all", "--json").out)["forgotten"] == 19


def test_a_log_weighs_in_a_history_and_in_a_model_and_needs_no_model(cli):
    Path("log.csv").write_text("q,sold\n苹果醋,3\n苹果手机,9\n", "utf-8")
    cli("learn", "log.db", "-i", "log.csv", "--weight-field", "sold")
    cli("learn", "log.db", stdin="苹果派\t5\n苹果醋\t3\n")
    found = cli("complete", "PG", "--whole", "--history", "log.db", "-m", "absent.mt").out
    assert found == "苹果手机\t0.45\n苹果醋\t0.3\n苹果派\t0.25\n"
    cli("train", "ngram", "log.csv", "--weight-field", "sold", "-o", "log.mt")
    assert Path("log.mt").read_bytes() == saved(NgramModel.train(["苹果醋"] * 3 + ["苹果手机"] * 9))


def test_json_acknowledges_each_line(cli):
    out = cli("learn", "me.db", "--json", stdin="你好\n\n13812345678\n").out
    assert [json.loads(line)["learnt"] for line in out.splitlines()] == [True, False, False]
    cli("learn", "me.db", "--json", stdin="再见\t3\n")
    assert cli("complete", "", "--whole", "--history", "me.db").out == "再见\t0.75\n你好\t0.25\n"


def test_type_learns_each_line_and_offers_it_again(cli, monkeypatch):
    lines, offered = iter(["我和林晓棠去杭州"]), []

    def session(choices, *_, **__):
        def prompt():
            offered.append(choices("林")[0].label)
            for line in lines:
                return line
            raise EOFError

        return SimpleNamespace(prompt=prompt)

    monkeypatch.setattr(live, "prompt_session", session)
    monkeypatch.setattr(
        live, "sys", SimpleNamespace(stdin=SimpleNamespace(isatty=lambda: True), stdout=sys.stdout)
    )
    assert [cli("type", "--history", "me.db").status for _ in range(2)] == [0, 0]
    assert [label == "林晓棠" for label in offered] == [False, True, True]
    assert History("me.db").info()["texts"] == 1


@pytest.mark.parametrize(
    ("command", "status", "cause"),
    [
        ("complete 你 --history absent.db", 1, "no history absent.db"),
        ("forget absent.db 你", 1, "no history absent.db"),
        ("learn absent.db -i absent.txt", 1, "absent.txt"),
        ("learn absent.db desk.txt", 1, "give it with -i"),
        ("learn desk.txt 你好", 1, "not a markovtext history"),
        ("learn . 你好", 1, "folder"),
        ("learn no/such/folder.db 你好", 1, "cannot use"),
        ("train ngram desk.txt -o desk.db", 1, "not overwritten"),
        ("suggest 你 -m desk.db", 1, "--history"),
        ("complete 你 --whole", 2, "needs --history"),
        ("forget desk.db", 2, "--all"),
        ("forget desk.db 你 --all", 2, "--all"),
    ],
)
@pytest.mark.usefixtures("desk")
def test_a_mistake_is_named_and_changes_nothing(cli, command, status, cause):
    before = {path: path.read_bytes() for path in Path().iterdir()}
    run = cli(*command.split())
    assert (run.status, cause in run.err) == (status, True)
    assert {path: path.read_bytes() for path in Path().iterdir()} == before
