"""New words, names, words with no tags, labels, growing, and the ways of writing tags."""

import csv
import io
import json
import random

import conllu
import pytest
from samples import CORPORA, NEWS, ROOT, TAGGED, saved
from seqeval.metrics import f1_score
from seqeval.metrics.sequence_labeling import get_entities

from markovtext import ModelError, NgramModel, Tagger
from markovtext.tagger import labels


def by_character(sentence, kind=""):
    places = ("S" if len(word) == 1 else "B" + "M" * (len(word) - 2) + "E" for word, _ in sentence)
    return [
        (c, place + kind)
        for (word, _), own in zip(sentence, places, strict=True)
        for c, place in zip(word, own, strict=True)
    ]


@pytest.mark.parametrize(
    ("expected", "mistaken"),
    [
        ("列车/n 于/p 09:05:30/t 到/v 站/n", []),
        ("这/r 款/q 手机/n 送/v 8GB/nx 内存卡/n", []),
        ("请/v 在/p 23:59/t 前/f 提交/v", []),
        ("孙/nr 一楠/nr 获得/v 冠军/n", []),
        ("记者/n 刘/nr 甜/nr 报道/v", []),
        ("唐纳德·特朗普/nr 说/v", []),
        ("拼多多/nz 和/c 美团/nz", ["拼多多/nr", "美团/nr"]),
        ("淄博/ns 烧烤/n 火/v 了/y", ["烧/v", "烤火/v"]),
    ],
)
def test_todays_sentences(tagger, expected, mistaken):
    """`expected` is right. `mistaken` lists each token that the tagger is known to get wrong, so
    any other mistake fails, and so does one that is mended until it is taken off the list."""
    right = expected.split()
    found = tagger.tag("".join(one.rpartition("/")[0] for one in right), format="text").split()
    assert [ours for ours, one in zip(found, right, strict=True) if ours != one] == mistaken


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "王小明在北京的中国科学院工作",
            [("王小明", "PER"), ("北京", "LOC"), ("中国科学院", "ORG")],
        ),
        ("出席的有王小明李大伟", [("王小明", "PER"), ("李大伟", "PER")]),
        ("欧阳修到了浙江省永嘉县", [("欧阳修", "PER"), ("浙江省永嘉县", "LOC")]),
        ("他在臺灣大學讀書", [("臺灣大學", "ORG")]),
        ("他从莫斯科去了伊拉克", [("莫斯科", "LOC"), ("伊拉克", "LOC")]),
        ("今天天气很好", []),
    ],
)
def test_whole_names(tagger, text, expected):
    found = tagger.entities(text)
    assert [one[:2] for one in found] == expected
    assert all(text[one.start : one.end] == one.text for one in found)


def test_chunks_are_read_as_seqeval_reads_them():
    draw = random.Random(1)
    for _ in range(300):
        tags = draw.choices(["O", "B-A", "I-A", "E-A", "S-A", "B-Z", "I-Z"], k=6)
        assert list(labels.chunks(tags)) == [(a, b + 1, kind) for kind, a, b in get_entities(tags)]


def test_a_tagger_of_labels_gives_its_own_entities_and_seqevals_f1():
    corpus = [
        [
            (c, "O" if tag != "ns" else "B-CITY" if not i else "I-CITY")
            for word, tag in s
            for i, c in enumerate(word)
        ]
        for s in TAGGED
    ]
    tagger = Tagger.train(corpus[1:])
    assert [token.word for token in tagger.tag("1990年的上海")] == list("1990年的上海")
    assert tagger.entities("他爱上海的夜晚。") == [("上海", "CITY", 2, 4)]
    given = tagger.tag_words([[word for word, _ in sentence] for sentence in corpus])
    expected = f1_score([[tag for _, tag in sentence] for sentence in corpus], given)
    assert tagger.evaluate(corpus).entity_f1 == pytest.approx(expected)
    with pytest.raises(ModelError, match="B-PER"):
        Tagger.train([[("好", "ADJ")]]).entities("好")


def test_labels_of_words_are_scored_as_the_words_that_they_mark():
    tagger = Tagger.train(list(map(by_character, TAGGED)))
    assert tagger.cut("我们研究语言。") == ["我们", "研究", "语言", "。"]
    result = tagger.evaluate([by_character([("我们", ""), ("研究语言", ""), ("。", "")])])
    assert (result.word_precision, result.word_recall) == (2 / 4, 2 / 3)


def test_words_with_no_tags_train_a_cutter_and_are_scored_as_sighan_does(cli):
    cli(
        "train",
        "tagger",
        "-",
        "-o",
        "t",
        stdin="".join(" ".join(w for w, _ in s) + "\n" for s in TAGGED),
    )
    assert cli("cut", "我们研究语言。", "-m", "t").out == "我们 研究 语言 。\n"
    result = json.loads(
        cli("evaluate", "-", "-m", "t", "--json", stdin="我们 研究语言 。 iPhone\n").out
    )
    assert [
        result[name] for name in ("word_precision", "word_recall", "unknown_recall", "accuracy")
    ] == [3 / 5, 3 / 4, 1 / 2, None]


def test_a_base_grows_into_the_tagger_of_all_the_sentences(tagger):
    assert saved(Tagger.train(TAGGED[5:], base=Tagger.train(TAGGED[:5]))) == saved(
        Tagger.train(TAGGED)
    )
    grown = Tagger.train([[("拼多多", "nt"), ("上市", "v")]], base=tagger)
    assert grown.tag("他在拼多多工作")[2][:2] == ("拼多多", "nt")
    with pytest.raises(ModelError, match="no counts"):
        Tagger.train(TAGGED, base=ROOT / "tests/fixtures/format-1-tagger.mt")


@pytest.mark.parametrize(
    ("corpus", "cause"),
    [
        ("我 爱 北京", "no tags, and the base has"),
        ("我/PN 爱/VV 北京/NR 的/u", r"another tag set (NR PN VV)"),
        ("我/r 买/v 云雀/BRAND 手环/PRODUCT", None),
        ("云雀/BRAND 青禾/BRAND 上市/v", None),
        ("阿司匹林/drug 布洛芬/drug", None),
    ],
)
def test_a_base_takes_a_few_new_tags_but_no_other_tag_set(cli, small_models, corpus, cause):
    run = cli("train", "tagger", "-", "--base", small_models[1], "-o", "t", stdin=corpus)
    assert run.status == bool(cause)
    assert (cause or "wrote t") in run.err


def test_an_ngram_model_teaches_words_and_their_tags(people_daily, tmp_path):
    train = people_daily[0][:2500]
    lines = [" ".join(word for word, _ in sentence) for sentence in train]
    lines += [
        line.replace(" 重要 ", " 走心 ").replace(" 参加 ", " 围观 ")
        for line in lines
        if "重要" in line or "参加" in line
    ]
    Tagger.train(train, knowing=NgramModel.train(lines, 2, "space")).save(tmp_path / "t")
    knowing = Tagger.load(tmp_path / "t")
    text, wanted = "这是一项走心的工作", " 走心/a "
    assert wanted not in Tagger.train(train).tag(text, format="text")
    assert wanted in knowing.tag(text, format="text")
    assert wanted in Tagger.train(TAGGED, base=knowing).tag(text, format="text")


def test_universal_tags(tagger):
    assert (
        tagger.tag("他是北京人。", universal=True, format="text")
        == "他/PRON 是/AUX 北京/PROPN 人/NOUN 。/PUNCT"
    )
    (sentence,) = conllu.parse(tagger.tag("我爱你", universal=True, format="conllu"))
    assert [(word["upos"], word["xpos"]) for word in sentence] == [
        ("PRON", "r"),
        ("VERB", "v"),
        ("PRON", "r"),
    ]


@pytest.mark.parametrize(
    ("forms", "expected"),
    [
        (["我 应该 去", "我 應該 去"], "PRON AUX VERB"),
        (["因为 他 看 着 我", "因為 他 看 著 我"], "SCONJ PRON VERB AUX PRON"),
        (["这些 % ，", "這些 ％ ,"], "DET SYM PUNCT"),
        (["但是 他 少 而 精"], "CCONJ PRON ADJ CCONJ ADJ"),
        (["所以 第一 个 和 第3 个", "所以 第一 個 和 第３ 個"], "ADV ADJ NOUN CCONJ ADJ NOUN"),
    ],
)
def test_universal_tags_follow_the_guidelines_in_either_script_and_width(tagger, forms, expected):
    for text in forms:
        found = tagger.tag(text, pretokenized=True, universal=True)
        assert [token.tag for token in found] == expected.split()


def test_csv_opens_in_excel_and_its_text_stays_text(cli, small_models):
    written = cli(
        "tag",
        "-m",
        small_models[1],
        "--pretokenized",
        "--format",
        "csv",
        stdin='我\n=1+1 a,"b" , 007\n',
    ).out
    assert written.startswith("\ufeffline,word,tag,start,end\n1,我,r,0,1\n")
    assert [row[:2] for row in csv.reader(io.StringIO(written))][2:] == [
        ["2", "'=1+1"],
        ["2", 'a,"b"'],
        ["2", ","],
        ["2", "'007"],
    ]


def test_a_folder_is_tagged_into_a_folder_and_nothing_is_overwritten(cli, small_models, tmp_path):
    (tmp_path / "in" / "sub").mkdir(parents=True)
    for name, line in ("a.txt", NEWS[0]), ("a.md", NEWS[1]), ("sub/a.txt", NEWS[2]):
        (tmp_path / "in" / name).write_text(line, "utf-8")
    tag = ("tag", "-m", small_models[1], "-i", "in")
    assert cli(*tag, "-o", "out").status == 0
    written = {path.read_text("utf-8") for path in (tmp_path / "out").rglob("*.txt")}
    assert written == {cli(*tag[:3], line).out for line in NEWS[:3]}
    assert (tmp_path / "out/sub/a.txt").exists()
    assert [
        json.loads(line)["file"].replace("\\", "/") for line in cli(*tag, "--json").out.splitlines()
    ] == ["in/a.md", "in/a.txt", "in/sub/a.txt"]
    assert "not overwritten" in cli(*tag, "-o", "out").err
    assert "it is the input" in cli(*tag, "-o", "in/out").err
    assert "it is the input" in cli(*tag[:4], CORPORA / "news.txt", "-o", CORPORA / "news.txt").err
