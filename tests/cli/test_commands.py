import json
import os
import re
import signal
import subprocess
import sys
from functools import partial
from xml.etree import ElementTree

import click
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.output import DummyOutput
from samples import CORPORA, NEWS, solid

from markovtext.cli import live, markovtext
from markovtext.output import pictures

PROGRAM = [sys.executable, "-m", "markovtext"]


def results(run):
    assert run.status == 0, run.err
    return [json.loads(line, parse_constant=pytest.fail) for line in run.out.splitlines()]


def commands(group=markovtext, path=()):
    yield path
    if isinstance(group, click.Group):
        for name in group.list_commands(None):
            yield from commands(group.get_command(None, name), (*path, name))


@pytest.mark.parametrize("path", list(commands()), ids=" ".join)
def test_every_help_has_an_example(cli, path):
    assert " ".join(("markovtext", *path)) in cli(*path, "--help").out.partition("Example")[2]


def test_json_has_the_promised_fields_and_a_line_for_each_line(cli, small_models):
    ngrams, tagger = small_models
    lines = "经济\r\n\r\n我爱_"
    suggested = results(cli("suggest", "-m", ngrams, "--json", stdin=lines))
    assert [one["text"] for one in suggested] == ["经济", "", "我爱_"]
    assert list(suggested[0]["suggestions"][0]) == [
        "word",
        "append",
        "probability",
        "count",
        "matched",
    ]
    assert [
        len(one["fillings"]) for one in results(cli("fill", "-m", ngrams, "--json", stdin=lines))
    ] == [0, 0, 5]
    assert list(results(cli("score", "-m", ngrams, "--json", stdin=lines))[2]) == [
        "text",
        "log10",
        "tokens",
        "unknown",
        "perplexity",
    ]
    (made,) = results(cli("generate", "经济", "-m", ngrams, "--json"))
    assert "".join(made["words"]) == made["text"].replace(" ", "")
    tagged = results(cli("tag", "-m", tagger, "--json", stdin=lines))
    assert tagged[2]["tokens"][0] == {"word": "我", "tag": "r", "start": 0, "end": 1}
    assert cli("tag", "-m", tagger, "--n-best", 3, stdin=lines).out.count("\n") == 3
    decoded = results(cli("hmm", "decode", "boxes", "--json", stdin="红 白 红\n\n"))
    assert [one["states"] for one in decoded] == [["3", "3", "3"], []]


def test_the_impossible_is_null(cli):
    cli("train", "ngram", CORPORA / "news.txt", "--order", 2, "--smoothing", "none", "-o", "m")
    (scored,) = results(cli("score", "发展经济", "-m", "m", "--json"))
    assert scored["log10"] is scored["perplexity"] is None
    cli("hmm", "fit", "-", "--labelled", "-o", "h.json", stdin="x/A y/B\n")
    assert results(cli("hmm", "score", "h.json", "y", "--json")) == [
        {"log_probability": None, "probability": 0}
    ]
    assert "step 1 (y)" in cli("hmm", "decode", "h.json", "y").err


def test_queries_come_from_dumps_too(cli, small_models):
    clean = cli("tag", "-m", small_models[1], "-i", CORPORA / "news.txt").out
    assert cli("tag", "-m", small_models[1], "-i", CORPORA / "news.csv").out == clean
    assert (
        cli(
            "tag", "-m", small_models[1], "--encoding", "gbk", stdin="\n".join(NEWS).encode("gbk")
        ).out
        == clean
    )


@pytest.mark.parametrize(
    ("command", "status", "cause"),
    [
        ("train ngram missing.txt -o old.mt", 1, "missing.txt: no such file"),
        ("train ngram empty.txt -o old.mt", 1, "empty"),
        ("train ngram news.txt -o old.mt --order 6", 2, "--order"),
        ("train ngram news.txt -o old.mt --encoding nope", 1, "unknown encoding"),
        ("train ngram news.txt -o old.mt --holdout nan", 1, "holdout"),
        ("train ngram news.txt -o old.mt --cluster nope://x", 1, "no Dask scheduler"),
        ("train ngram news.txt -o news.txt", 1, "not overwritten"),
        ("train ngram empty.txt -o no/folder.mt", 1, "cannot write"),
        ("train ngram old.mt -o new.mt", 1, "not a text file"),
        ("train tagger news.txt -o new.mt", 1, "not tagged"),
        ("train tagger news.txt -o old.mt", 1, "is not a tagger, so it is not overwritten"),
        ("arpa export old.mt -o old.mt", 1, "not overwritten"),
        ("hmm fit news.txt -o news.txt", 1, "not overwritten"),
        ("tag 好 -m old.mt", 1, "is an n-gram model, but a tagger"),
        ("suggest 好 -m news.txt", 1, "not a markovtext model"),
        ("suggest 好 -m old.mt -k 0", 2, "-k"),
        ("suggest 好 -m old.mt --words 3 -k 5000", 1, "1,000"),
        ("generate -m old.mt --temperature nan", 1, "temperature"),
        ("fill ___________ -m old.mt", 1, "blanks"),
        ("hmm score weather run", 1, "unknown symbol 'run'"),
        ("hmm show news.txt", 1, "not valid JSON"),
        ("hmm show boxes --plot a.gif", 1, ".svg or .png"),
        ("type -m old.mt", 1, "terminal"),
    ],
)
def test_a_mistake_gets_one_line_and_harms_nothing(
    cli, tmp_path, small_models, command, status, cause
):
    files = {
        "old.mt": small_models[0].read_bytes(),
        "empty.txt": b"",
        "news.txt": "\n".join(NEWS).encode(),
    }
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
    run = cli(*command.split())
    assert (run.status, run.out, run.err.count("\n")) == (status, "", 1)
    assert cause in run.err
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == files


def test_counts_cannot_run_as_formulas_and_json_keeps_them_exact(cli):
    words = ["=1+1", "+1", "-1", "@x", '"=2"', "a,=3"]
    cli("train", "ngram", "-", "--tokenizer", "space", "-o", "m", stdin="\n".join(words))
    assert {row["next"] for row in results(cli("counts", "<s>", "-m", "m", "--json"))} == set(words)
    cells = {line.split("\t")[1] for line in cli("counts", "<s>", "-m", "m").out.splitlines()}
    assert cells == {"'=1+1", "'+1", "'-1", "'@x", '"""=2"""', '"a,=3"'}


@settings(max_examples=25)
@given(text=st.text(st.characters(codec="utf-8") | st.sampled_from('经济發。_/ \n\t,"{[<\u200b')))
def test_no_command_raises_on_any_text(cli, small_models, text):
    ngrams, tagger = small_models
    for command in ("suggest", "suggest --words 2", "suggest --before", "generate", "score"):
        assert len(results(cli(*command.split(), "--json", "-m", ngrams, "--", text))) == 1
    (tagged,) = results(cli("tag", "--json", "--n-best", 2, "-m", tagger, "--", text))
    assert "".join(token["word"] for token in tagged["tokens"]) == solid(text)
    for command in (
        f"fill -m {ngrams}",
        f"evaluate - -m {ngrams}",
        f"evaluate - -m {tagger}",
        f"tag 好 -m {tagger} --user-dict -",
        f"generate -m {ngrams} --block -",
        "train ngram - -o m",
        "train tagger - -o t",
        "arpa import - -o m",
        "hmm fit - -o h",
        "hmm fit - --labelled -o h",
        "hmm decode boxes",
        "hmm show -",
    ):
        run = cli(*command.split(), stdin=text)
        assert run.status == 0 or run.err.splitlines()[-1].startswith("error: ")


def test_holdout_evaluates_on_the_last_share_and_saves_the_model_of_all(cli, tmp_path):
    for kind, corpus in ("tagger", "tagged.txt"), ("ngram", "news.txt"):
        held = cli("train", kind, CORPORA / corpus, "--holdout", 0.1, "-o", f"{kind}.held")
        whole = (CORPORA / corpus).read_text("utf-8")
        last = re.split("(?<=[？！。])(?=\\w)", whole.splitlines()[-1])[-1]  # its last sentence
        cli("train", kind, "-", "-o", kind, stdin=whole.rpartition(last)[0])
        assert held.out == cli("evaluate", "-", "-m", kind, stdin=last).out != ""
        cli("train", kind, CORPORA / corpus, "-o", kind)
        assert (tmp_path / kind).read_bytes() == (tmp_path / f"{kind}.held").read_bytes()


def test_evaluate_reads_the_column_that_is_like_the_model(cli):
    rows = [("我", "PRON", "PRP"), ("爱", "VERB", "VERB"), ("书", "NOUN", "NN")]
    corpus = "".join(
        f"{i}\t{w}\t_\t{u}\t{x}\t_\t_\t_\t_\t_\n" for i, (w, u, x) in enumerate(rows, 1)
    )
    for column in "upos", "xpos":
        cli("train", "tagger", "-", "--tags", column, "-o", "m", stdin=corpus)
        assert (
            json.loads(cli("evaluate", "-", "-m", "m", "--json", stdin=corpus).out)["accuracy"] == 1
        )
    assert "not the model's" in cli("evaluate", "-", "-m", "m", "--tags", "upos", stdin=corpus).err


@pytest.mark.parametrize(
    ("command", "cell"), [("score", "0.077"), ("decode", "0.0504"), ("posterior", "0.415426")]
)
def test_the_trellis_shows_the_table_of_its_command(cli, tmp_path, command, cell):
    cli("hmm", command, "boxes", "红", "白", "红", "--plot", "p.svg")
    assert cell in ElementTree.parse(tmp_path / "p.svg").getroot().itertext()


def test_baum_welch_says_why_it_stopped(cli, tmp_path):
    days = cli("hmm", "sample", "weather", "-n", 20, "--unlabelled", "--seed", 1).out
    fit = ("hmm", "fit", "-", "--init", "weather", "-o", "h.json")
    assert "not converged" in cli(*fit, "--iterations", 2, "--plot", "curve.png", stdin=days).out
    assert "\nconverged" in cli(*fit, "--tolerance", 0.1, stdin=days).out
    assert (tmp_path / "curve.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize("command", [("show",), ("decode", "$x$"), ("posterior", "$x$", "$x$")])
def test_names_in_a_picture_stay_text(cli, tmp_path, command):
    model = {
        "states": ["<b>&", r"$\bad$"],
        "symbols": ["$x$"],
        "start": [1, 0],
        "transition": [[0, 1]] * 2,
        "emission": [[1]] * 2,
    }
    (tmp_path / "h.json").write_text(json.dumps(model))
    assert cli("hmm", command[0], "h.json", *command[1:], "--plot", "p.svg").status == 0
    assert {"<b>&", r"$\bad$", "$x$"} <= set(
        ElementTree.parse(tmp_path / "p.svg").getroot().itertext()
    )


def test_a_symbol_may_have_a_space_in_it(cli, tmp_path):
    model = {"start": [1], "transition": [[1]], "emission": [{"ice cream": 0.2, "tea": 0.8}]}
    (tmp_path / "h.json").write_text(json.dumps(model))
    assert cli("hmm", "score", "h.json", "ice cream", "tea").out.startswith("probability 0.16\t")


def test_a_missing_chinese_font_is_named(cli, monkeypatch):
    monkeypatch.setattr(pictures, "_CHINESE_FONTS", ())
    assert "Noto Sans CJK" in cli("hmm", "show", "boxes", "--plot", "p.png").err


def test_typing_takes_candidates_by_tab_or_digit(news):
    with create_pipe_input() as keys:
        keys.send_text("中华人民共\t1\x1b198\r")
        line = live.prompt_session(
            partial(live.choices, news, "", pinyin=False), input=keys, output=DummyOutput()
        ).prompt()
    assert line == f"中华人民共和国{news.suggest('中华人民共和国')[0].append}198"


@pytest.mark.skipif(os.name == "nt", reason="sends a POSIX signal")
def test_lines_are_answered_as_they_arrive_in_utf8_and_ctrl_c_is_quiet(small_models):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    environment = os.environ | {"LC_ALL": "C", "PYTHONIOENCODING": "ascii", "PYTHONUNBUFFERED": ""}
    with subprocess.Popen(
        [*PROGRAM, "tag", "-m", small_models[1]], env=environment, **pipes
    ) as process:
        process.stdin.write("我爱北京\n".encode())
        process.stdin.flush()
        assert process.stdout.readline().decode() == "我/r 爱/v 北京/ns\n"
        process.send_signal(signal.SIGINT)
        assert (process.wait(), process.stderr.read().strip()) == (130, b"")


@pytest.mark.skipif(os.name == "nt", reason="arguments are bytes only on POSIX")
def test_an_argument_is_utf8_where_the_locale_is_ascii(small_models):
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    good, bad = (
        subprocess.run(
            [*PROGRAM, "tag", "-m", small_models[1], text], env=ascii_only, capture_output=True
        )
        for text in ("我爱北京".encode(), "我爱北京".encode("gbk"))
    )
    assert good.stdout.decode() == "我/r 爱/v 北京/ns\n"
    assert (bad.returncode, b"not UTF-8" in bad.stderr) == (2, True)


@pytest.mark.usefixtures("news")
def test_a_closed_pipe_is_quiet():
    with subprocess.Popen(
        [*PROGRAM, "counts"], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""


def test_shell_completion():
    asking = {
        "_MARKOVTEXT_COMPLETE": "bash_complete",
        "COMP_WORDS": "markovtext hmm de",
        "COMP_CWORD": "2",
    }
    assert subprocess.run(PROGRAM, env=os.environ | asking, capture_output=True).stdout.split() == [
        b"plain,decode"
    ]
