"""No wrong answer, crash, loss or leak under default settings."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time

import pytest
import rjieba
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from samples import CORPORA, NEWS, ROOT, TAGGED, saved

from markovtext import HMM, InputError, NgramModel, Tagger, read_dictionary
from markovtext import cli as command_line
from markovtext.associate import scoring
from markovtext.cli import options
from markovtext.cli import tag as tag_commands
from markovtext.tagger.decoding import batches

PROGRAM = [sys.executable, "-m", "markovtext"]


def test_a_loaded_model_outlives_its_file(small_models, tmp_path):
    for kind, path, ask in zip((NgramModel, Tagger), small_models, ("suggest", "tag"), strict=True):
        model = kind.load(live := shutil.copy(path, tmp_path))
        before = getattr(model, ask)("经济发展")
        with open(live, "wb") as file:
            file.write(b"short")
        assert getattr(model, ask)("经济发展") == before


def test_a_base_that_is_also_the_output_is_not_mapped(cli, monkeypatch):
    """Windows cannot replace a file that is mapped."""
    monkeypatch.setattr("mmap.mmap", lambda *_, **__: pytest.fail("mapped"))
    for kind, corpus in ("ngram", "news.txt"), ("tagger", "tagged.txt"):
        cli("train", kind, CORPORA / corpus, "-o", kind)
        assert cli("train", kind, CORPORA / corpus, "--base", kind, "-o", kind).status == 0


@pytest.mark.parametrize(
    "secret",
    [
        "13812345678",
        "１３８１２３４５６７８",
        "138-1234-5678",
        "138 1234 5678",
        "010-12345678",
        "11010119900307123X",
        "010)6655 7788",
        "138.1234.5678",
        "138—1234—5678",
        "415) 555-2671",
        "zhangsan@公司.cn",
        "@qq.com",
        "t.cn/A6abcd",
        "zhang@example.com",
    ],
)
@pytest.mark.parametrize("tokenizer", ["jieba", "char"])
def test_training_drops_what_identifies_a_person(secret, tokenizer):
    with_secret, without = (
        NgramModel.train([f"电话{s}找他，1998-2008年"], tokenizer=tokenizer) for s in (secret, " ")
    )
    assert saved(with_secret) == saved(without)
    assert saved(NgramModel.train(["在2018 2019 2020年"])) != saved(NgramModel.train(["在 年"]))
    assert with_secret.score("1998-2008").unknown == 0


@pytest.mark.parametrize(
    ("secret", "other"),
    [
        ("13812345678", "15999990001"),
        ("１３８１２３４５６７８", "15999990001"),
        ("138 - 1234 - 5678", "159 - 9999 - 0001"),
        ("138 1234 5678", "159 9999 0001"),
        ("1 3 8 1 2 3 4 5 6 7 8", "1 5 9 9 9 9 9 0 0 0 1"),
        ("zhang@example.com", "liwei@another.org"),
        ("张三@qq.com", "张三@yy.org"),
        ("zhang @ example . com", "liwei @ another . org"),
        ("https://a.cn/u/zhang", "https://b.hk/v/liwei"),
    ],
)
def test_a_tagger_is_the_same_whoever_the_person_was(secret, other):
    def trained(words, before="电话"):
        sentence = [(before, "n"), *((word, "x") for word in words.split()), ("ok", "a")]
        knowing = NgramModel.train([words.replace(" ", "")], tokenizer="space")
        return Tagger.train([*TAGGED, sentence], knowing=knowing)

    assert saved(trained(secret)) == saved(trained(other))
    assert b"call" in saved(trained(secret, "call"))


def test_only_an_hmm_file_is_replaced_by_one(cli, tmp_path):
    (tmp_path / "us.json").write_text(data := '{"states":["CA"],"population":[39]}')
    assert "not overwritten" in cli("hmm", "fit", "-", "-o", "us.json", stdin="a b a").err
    assert (tmp_path / "us.json").read_text() == data


def test_a_model_does_not_replace_one_of_the_other_kind(small_models, tmp_path):
    for model, other in zip(
        (Tagger.train(TAGGED), NgramModel.train(NEWS)), small_models, strict=True
    ):
        with pytest.raises(InputError, match="not overwritten"):
            model.save(shutil.copy(other, tmp_path))


@pytest.mark.usefixtures("news", "tagger")
def test_an_option_that_is_given_twice_counts_twice(cli, tmp_path):
    for name, word in ("a", "发展"), ("b", "的"), ("c", "我爱"), ("d", "爱你"):
        (tmp_path / name).write_text(word, "utf-8")
    assert cli("cut", "-i", "a", "-i", "b").out == "发展\n的\n"
    assert cli("suggest", "经济", "-k", 1, "--block", "a", "--block", "b").out.startswith("增长")
    assert cli("cut", "我爱，爱你", "--user-dict", "c", "--user-dict", "d").out == "我爱 ， 爱你\n"


@pytest.mark.parametrize(
    ("entry", "text", "word"),
    [
        ("由於", "由", "由于"),
        ("隨著", "随", "随着"),
        ("瞭解", "了", "了解"),
        ("衞生", "卫", "卫生"),
    ],
)
def test_a_block_list_holds_in_any_script(news, entry, text, word):
    assert word in [one.word for one in news.suggest(text, 30)]
    assert word not in [one.word for one in news.suggest(text, 30, block=[entry])]


def test_an_entry_stays_whole_and_a_deleted_one_never_does(news, tagger, tmp_path):
    assert all(one.word == one.append for one in news.suggest("微信", 200, user_dict=["微信"]))
    (tmp_path / "d").write_text("今天天气 0\n天安门 0", "utf-8")
    model = NgramModel.train(["今天天气很好"], user_dict=tmp_path / "d")
    assert model.tokenize("今天天气很好")[0][:2] == ["今天", "天气"]
    assert "天安门" not in tagger.cut("我爱天安门", user_dict=tmp_path / "d")


def test_a_list_that_changes_is_prepared_again(tagger, tmp_path):
    (tmp_path / "d").write_text("我爱", "utf-8")
    for entries in read_dictionary(tmp_path / "d"), {"我爱": None}:
        assert tagger.cut("我爱你", user_dict=entries) == ["我爱", "你"]
        entries["我爱你"] = None
        assert tagger.cut("我爱你", user_dict=entries) == ["我爱你"]


def test_greedy_generation_goes_round_what_is_blocked():
    model = NgramModel.train(["违反 本 条例 的"] * 3 + ["违反 本 办法 的"], tokenizer="space")
    assert model.generate("违反", temperature=0) == ["违反本条例的"]
    assert model.generate("违反", temperature=0, block=["本条例"]) == ["违反本办法的"]


def test_quotation_marks_do_not_derail_generation():
    model = NgramModel.train(["“今天下雨了。”", "“那就别出门。”", "“我们在家看书。”"])
    for text in model.generate(n=2000, seed=1):
        assert text[0] != "。"
        assert "。" not in text[:-1]
    assert all(
        any(map(str.isalpha, text))
        for text in NgramModel.train(["[Sighs] Ten minutes."]).generate(n=50, seed=1)
    )


def test_the_script_follows_the_weight_of_evidence(news, tagger):
    assert tagger.tag("崑山的效果显著")[-1][:2] == ("显著", "a")
    assert tagger.tag("位於北京")[0][:2] == ("位於", "v")
    assert news.suggest("华为昇腾芯片的效果显著") == news.suggest("华为升腾芯片的效果显著")
    assert "發展" in [one.word for one in news.suggest("見 https://a.cn 臺灣的經濟")]
    assert news.score("經濟發展很快。") == news.score("经济发展很快。")
    assert list(news.counts("經濟")) == list(news.counts("经济"))
    assert news.evaluate(["經濟發展很快。"]) == news.evaluate(["经济发展很快。"])


PIECES = [
    "经济",
    "發展",
    "显著",
    "崑",
    "Www.abc.com",
    "https://a.cn",
    "\uf90a",
    "👍🏽",
    "e\u0301",
    "a@b.cn",
    "13812345678",
    "。",
    '"',
    " ",
    "\u200b",
    "3·5",
    "_",
    "ni",
    "王",
    "23:59",
]


@settings(max_examples=8, phases=[Phase.generate])
@given(
    lines=st.lists(
        st.lists(st.sampled_from(PIECES), max_size=5).map("".join), min_size=2, max_size=4
    )
)
def test_a_batch_equals_its_lines_one_by_one(cli, small_models, lines):
    ngrams, tagger = small_models
    commands = [
        f"{name} -m {ngrams}"
        for name in ("score", "suggest", "fill", "pinyin", "generate --seed 1 -i -")
    ]
    for command in [*commands, *(f"{name} -m {tagger}" for name in ("tag", "cut", "entities"))]:
        together = cli(*command.split(), "--json", stdin="\n".join([*lines, ""])).out
        assert together == "".join(
            cli(*command.split(), "--json", stdin=line + "\n").out for line in lines
        )
        assert together.count("\n") == len(lines)
    parts = [NgramModel.train([line, "好"]) for line in lines]
    assert saved(NgramModel.merge(parts)) == saved(NgramModel.train([*lines, *["好"] * len(lines)]))


def test_a_long_line_is_done_in_parts_with_the_same_result(cli, small_models, monkeypatch):
    line, ngrams, tagger = "".join(NEWS) * 3, *small_models
    commands = [
        ("score", ngrams),
        ("tag", tagger),
        ("cut", tagger),
        ("tag", tagger, "--json"),
        ("tag", tagger, "--format", "csv"),
    ]
    words = NgramModel.train(["a b c"], tokenizer="space")
    whole = (
        [cli(name, line, "-m", *rest).out for name, *rest in commands],
        words.score("a b c " * 99).log10,
        Tagger.load(tagger).tag(line),
    )
    monkeypatch.setattr(scoring, "BATCH", 50)
    monkeypatch.setattr(batches, "BATCH", 50)
    monkeypatch.setattr(tag_commands, "_PASSAGE", 50)
    assert (
        [cli(name, line, "-m", *rest).out for name, *rest in commands],
        words.score("a b c " * 99).log10,
        Tagger.load(tagger).tag(line),
    ) == whole


def test_odd_texts(news, tagger):
    assert [one.words for one in news.fill("经济_\n发展")] == [
        one.words for one in news.fill("经济_\n农村")
    ]
    assert news.fill("经济_\n发展")[0].words != ["的"]
    assert [token.word for token in tagger.tag("好.\0\0")] == ["好", "."]
    assert len(tagger.tag_words([["\u200b", ""]])[0]) == 2
    with pytest.raises(InputError, match="read_texts"):
        NgramModel.train(str(CORPORA))


def test_the_host_programs_jieba_is_not_ours():
    rjieba.add_word("青川的经济", 100_000, "n")
    assert "青川的经济" in rjieba.cut("青川的经济")
    assert NgramModel.train(["好"]).tokenize("青川的经济") == [["青川", "的", "经济"]]


def test_a_comma_can_be_a_symbol_and_one_sequence_is_not_three():
    assert HMM([1], [[1]], [[0.5, 0.25, 0.25]], symbols="好，对").names_of("好，对") == [
        "好",
        "，",
        "对",
    ]
    with pytest.raises(InputError, match="second item"):
        HMM.load("boxes").baum_welch(["红", "白", "红"])


def test_conllu_has_one_column_for_a_model_and_a_block_for_a_sentence(cli, tmp_path):
    cli("train", "tagger", "-", "-o", "t", stdin="Go/VB now/RB +/SYM !/.\n")
    (tmp_path / "out.conllu").write_text(
        written := cli("tag", "Go + now! Go now!", "-m", "t", "--format", "conllu").out
    )
    assert "\t+\t_\t_\tSYM\t" in written
    assert [line for line in written.splitlines() if "sent_id" in line] == [
        "# sent_id = 1",
        "# sent_id = 2",
    ]
    assert json.loads(cli("evaluate", "out.conllu", "-m", "t", "--json").out)["accuracy"] == 1


@pytest.mark.skipif(os.name == "nt", reason="needs a POSIX shell")
def test_closed_output_gets_one_line():
    done = subprocess.run(
        ["sh", "-c", '"$@" >&-', "sh", *PROGRAM, "hmm", "show", "boxes"], capture_output=True
    )
    assert (done.returncode, done.stderr) == (1, b"error: standard output is closed\n")


@pytest.mark.skipif(os.name == "nt", reason="sends a POSIX signal")
def test_ctrl_c_ends_a_step_that_python_cannot_interrupt():
    code = "import hashlib, markovtext.cli as c\n"
    code += "c.main = lambda: print(flush=True) or "
    code += "hashlib.pbkdf2_hmac('sha256', b'', b'', 2**31 - 1)\nc.run()"
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        time.sleep(0.1)
        process.send_signal(signal.SIGINT)
        try:
            assert process.wait(60) == 130
        finally:
            process.kill()


def test_what_windows_does_otherwise(monkeypatch, capsys, tmp_path):
    monkeypatch.setattr(sys, "platform", "win32")
    assert options.end_of_input().startswith("Ctrl-Z")
    monkeypatch.undo()
    asked = {}
    monkeypatch.setattr(
        command_line.markovtext, "main", lambda *_, **settings: asked.update(settings)
    )
    command_line.main()
    assert asked["windows_expand_args"] is False
    code = "import sys; sys.stdout.reconfigure(newline='\\r\\n'); "
    code += "from markovtext.cli import run; run()"
    assert (
        b"\r"
        not in subprocess.run(
            [sys.executable, "-c", code, "hmm", "show", "boxes"], capture_output=True, check=True
        ).stdout
    )
    monkeypatch.syspath_prepend(ROOT / "scripts")
    assert __import__("environment").programs(tmp_path, "nt").name == "Scripts"
    for name in "demo", "test":
        compile((ROOT / "scripts" / name).read_text("utf-8"), name, "exec")
