import gzip
import tarfile

import pytest
from oracles import Arpa
from samples import NEWS, random_corpus

from markovtext import InputError, ModelError, NgramModel

# As SRILM prunes: no <unk>, back-offs left out, "b c" (a suffix) and "c a" (a prefix) missing.
PRUNED = """
\\data\\
ngram 1=5
ngram 2=3
ngram 3=3

\\1-grams:
-0.7\t</s>
-99\t<s>\t-0.3
-0.5\ta\t-0.2
-0.6\tb
-0.9\tc\t-0.1

\\2-grams:
-0.2\t<s> a\t-0.15
-0.3\ta b\t-0.25
-0.4\tb </s>

\\3-grams:
-0.1\t<s> a b
-0.35\ta b c
-0.45\tc a b

\\end\\
"""
TEXTS = random_corpus(5, "abcz", 80)


@pytest.mark.parametrize(("order", "min_count"), [(1, 1), (2, 1), (3, 2), (5, 1)])
def test_an_export_scores_as_the_model_and_so_does_its_import(tmp_path, order, min_count):
    model = NgramModel.train(random_corpus(order), order, "space", min_count=min_count)
    model.export_arpa(tmp_path / "m.arpa.gz")
    oracle = Arpa(gzip.decompress((tmp_path / "m.arpa.gz").read_bytes()).decode())
    expected = pytest.approx(model.score_many(TEXTS), abs=1e-5)
    assert list(map(oracle.score, TEXTS)) == expected
    assert NgramModel.import_arpa(tmp_path / "m.arpa.gz").score_many(TEXTS) == expected


@pytest.mark.parametrize(
    "text", [PRUNED, PRUNED.replace("-99", "0"), PRUNED.replace("\t", " ").replace("\n", "\r\n")]
)
def test_pruned_files_import(tmp_path, text):
    (tmp_path / "m.arpa").write_bytes(text.encode())
    model = NgramModel.import_arpa(tmp_path / "m.arpa")
    assert model.score_many(TEXTS) == pytest.approx(list(map(Arpa(PRUNED).score, TEXTS)))
    assert model.suggest("a b", 1)[0].word == "c"
    assert model.suggest("b", before=True)[0].word == "a"
    with pytest.raises(ModelError, match="imported"):
        NgramModel.merge([model, model])


@pytest.mark.parametrize(
    ("texts", "tokenizer"), [(NEWS, "jieba"), (["a <s> \\<s> </s> <unk> b"], "space")]
)
def test_chinese_punctuation_and_words_like_markers_survive_the_round_trip(
    tmp_path, texts, tokenizer
):
    model = NgramModel.train(texts, tokenizer=tokenizer)
    model.export_arpa(tmp_path / "m.arpa")
    again = NgramModel.import_arpa(tmp_path / "m.arpa", tokenizer)
    assert again.score_many(texts) == pytest.approx(model.score_many(texts), abs=1e-4)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (PRUNED.rpartition("\n-")[0], "cut short"),
        (PRUNED.replace("-0.6", "nan"), "line 11"),
        (PRUNED.replace("c a b", "c a d"), "'d' is missing"),
        ("经济发展", "not an ARPA file"),
    ],
)
def test_a_broken_file_is_named(tmp_path, text, cause):
    (tmp_path / "m.arpa").write_text(text, "utf-8")
    with pytest.raises(InputError, match=cause):
        NgramModel.import_arpa(tmp_path / "m.arpa")


def test_a_word_like_kenlms_other_unknown_is_escaped(tmp_path):
    NgramModel.train(["a <UNK>"], tokenizer="space").export_arpa(tmp_path / "m.arpa")
    assert "\t\\<UNK>\t" in (tmp_path / "m.arpa").read_text()


@pytest.mark.parametrize("word", ["x\u2028y", "x\u3000y", "\xa0", "x\x85"])
def test_only_ascii_white_space_separates_words(tmp_path, word):
    (tmp_path / "m.arpa").write_text(PRUNED.replace("b", word), "utf-8")
    model = NgramModel.import_arpa(tmp_path / "m.arpa")
    assert model.score(f"a {word} c").log10 == pytest.approx(Arpa(PRUNED).score("a b c"))


def test_an_archive_is_opened_and_irstlms_own_form_is_refused(tmp_path):
    (tmp_path / "lm.arpa").write_text(PRUNED)
    with tarfile.open(tmp_path / "lm.tgz", "w:gz") as archive:
        archive.add(tmp_path / "lm.arpa", "lm.arpa")
    assert NgramModel.import_arpa(tmp_path / "lm.tgz").info()["vocabulary"] == 3
    (tmp_path / "lm.arpa").write_text("iARPA\n" + PRUNED)
    with pytest.raises(InputError, match="compile-lm"):
        NgramModel.import_arpa(tmp_path / "lm.arpa")
