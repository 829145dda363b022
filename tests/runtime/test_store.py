import os
import pickle
import subprocess
import sys

import numpy as np
import pytest
from samples import NEWS, ROOT, TAGGED, saved

from markovtext import InputError, ModelError, NgramModel, Tagger
from markovtext.models import cache
from markovtext.runtime import store

SMALL = store.Stored("ngram", {"名": 1}, {"a": np.arange(12).reshape(3, 4).T, "none": np.empty(0)})


def test_arrays_come_back_whatever_their_layout(tmp_path):
    store.save(tmp_path / "m", SMALL)
    loaded = store.load(tmp_path / "m")
    assert loaded[:2] == SMALL[:2]
    assert all(np.array_equal(loaded.arrays[name], array) for name, array in SMALL.arrays.items())


def test_every_flipped_bit_and_every_truncation_is_refused(tmp_path):
    path = tmp_path / "m"
    store.save(path, SMALL)
    whole = path.read_bytes()
    for i in range(len(whole)):
        flips = [whole[:i] + bytes([whole[i] ^ 1 << bit]) + whole[i + 1 :] for bit in range(8)]
        for broken in (whole[:i], *(flips if i < 32 else flips[:1])):
            path.write_bytes(broken)
            with pytest.raises(ModelError):
                store.load(path)


def test_a_newer_format_asks_for_an_upgrade(tmp_path):
    store.save(tmp_path / "m", SMALL._replace(format=store.FORMAT + 1))
    with pytest.raises(ModelError, match="upgrade markovtext"):
        store.load(tmp_path / "m")


@pytest.mark.parametrize("failure", [OSError(28, "No space left on device"), KeyboardInterrupt()])
def test_a_failed_save_leaves_the_old_model_and_no_litter(tmp_path, monkeypatch, failure):
    (tmp_path / "m").write_bytes(old := saved(NgramModel.train(NEWS)))

    def fail(_):
        raise failure

    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises((InputError, KeyboardInterrupt)):
        store.save(tmp_path / "m", SMALL)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [old]


def test_a_kill_while_saving_leaves_the_old_model(tmp_path):
    store.save(tmp_path / "m", SMALL)
    old = (tmp_path / "m").read_bytes()
    code = "import os; from markovtext.runtime import store; os.fsync = lambda _: os._exit(9); "
    code += "store.save('m', store.Stored('ngram', {}, {}))"
    assert subprocess.run([sys.executable, "-c", code], cwd=tmp_path).returncode == 9
    assert (tmp_path / "m").read_bytes() == old


def test_the_same_input_gives_the_same_bytes_in_another_process_and_when_interpreted(tmp_path):
    for kind, corpus, model in (
        ("ngram", "news.txt", NgramModel.train(NEWS)),
        ("tagger", "tagged.txt", Tagger.train(TAGGED)),
    ):
        command = ["train", kind, ROOT / "corpora" / corpus, "-o", tmp_path / kind]
        subprocess.run([sys.executable, "-m", "markovtext", *command], check=True)
        assert (tmp_path / kind).read_bytes() == saved(model)


@pytest.mark.parametrize("mapped", [False, True])
def test_a_pickled_model_is_the_same_model(small_models, mapped):
    files = [small_models[0], small_models[1], ROOT / "tests/fixtures/format-1-tagger.mt"]
    for kind, ask, path in zip(
        (NgramModel, Tagger, Tagger), ("suggest", "tag", "tag"), files, strict=True
    ):
        model = kind.load(path, mapped=mapped)
        copy = pickle.loads(data := pickle.dumps(model))
        assert (len(data) < 1000) == mapped
        assert saved(copy) == saved(model)
        assert getattr(copy, ask)("我爱上海") == getattr(model, ask)("我爱上海")


def test_it_keeps_its_name_its_figures_and_its_compiled_kernels(news):
    notes, copy = [], pickle.loads(pickle.dumps(news))
    copy.suggest("xyzzy", notify=notes.append)
    assert "-m general" in notes[0]
    assert not any(array.flags.writeable for array in copy.parts.table)
    for model in NgramModel.train(NEWS, holdout=0.2), Tagger.train(TAGGED, holdout=0.2):
        assert pickle.loads(pickle.dumps(model)).evaluation == model.evaluation is not None


@pytest.mark.skipif(os.name == "nt", reason="replaces a file that is mapped")
def test_it_never_turns_into_the_model_that_replaced_its_file(tmp_path):
    NgramModel.train(NEWS).save(tmp_path / "m")
    model = NgramModel.load(tmp_path / "m", mapped=True)
    early = pickle.dumps(model)
    NgramModel.train(["好"]).save(tmp_path / "m")
    assert saved(pickle.loads(pickle.dumps(model))) == saved(model)
    with pytest.raises(ModelError, match="has changed"):
        pickle.loads(early)


def test_a_damaged_cache_is_rebuilt_and_an_unwritable_one_is_done_without(tmp_path, monkeypatch):
    monkeypatch.setenv("MARKOVTEXT_CACHE", str(tmp_path))
    notes = []

    def make():
        notes.append("made")
        return SMALL

    for damage in (True, False, False):
        assert cache.cached("builtin-ngram", make, notes.append).meta == SMALL.meta
        (path,) = tmp_path.glob("*.mt")
        path.write_bytes(path.read_bytes()[: -1 if damage else None])
    assert notes == ["made", "made"]
    monkeypatch.setenv("MARKOVTEXT_CACHE", str(path / "below-a-file"))
    assert cache.cached("builtin-ngram", make, notes.append).meta == SMALL.meta
    assert "MARKOVTEXT_CACHE" in notes[-1]


def test_models_saved_in_format_1_still_open():
    """Never make these files anew: a new format gets new ones beside them."""
    ngrams = NgramModel.load(ROOT / "tests/fixtures/format-1-ngram.mt")
    assert ngrams.suggest("经济", 1)[0].word == "发展"
    assert ngrams.score("区块链改变了我们。").log10 == pytest.approx(-7.080982, abs=1e-5)
    assert saved(NgramModel.merge([ngrams])) == saved(NgramModel.train(NEWS, user_dict=["区块链"]))
    tagger = Tagger.load(ROOT / "tests/fixtures/format-1-tagger.mt")
    tokens = tagger.tag("我们研究区块链的发展。")
    assert [token.tag for token in tokens] == ["r", "v", "nz", "u", "vn", "w"]


def test_models_saved_in_format_2_still_open():
    """Never make these files anew either."""
    ngrams = NgramModel.load(ROOT / "tests/fixtures/format-2-ngram.mt")
    fresh = NgramModel.train(NEWS, smoothing="witten-bell", user_dict=["区块链"])
    text = "区块链改变了我们。"
    assert ngrams.score(text).log10 == pytest.approx(fresh.score(text).log10)
    assert saved(NgramModel.merge([ngrams])) == saved(fresh)
    tagger = Tagger.load(ROOT / "tests/fixtures/format-2-tagger.mt")
    tokens = tagger.tag("我们研究区块链的发展。")
    assert [token.tag for token in tokens] == ["r", "v", "nz", "u", "vn", "w"]
    assert Tagger.train([[("走", "v")]], base=tagger).info()["words"] == tagger.info()["words"] + 1


def test_a_tagger_saved_in_format_3_still_opens_and_grows():
    """Never make this file anew either."""
    tagger = Tagger.load(ROOT / "tests/fixtures/format-3-tagger.mt")
    assert tagger.tag("我们研究区块链的发展。").tags == ["r", "v", "nz", "u", "vn", "w"]
    grown = Tagger.train([[("走", "v")]], base=tagger)
    assert grown.info()["words"] == tagger.info()["words"] + 1


@pytest.mark.parametrize(
    ("version", "expected"),
    [
        (1, {"ns u vn v": 0.193688, "n u vn v": 0.133902, "ns u vn n": 0.119361}),
        (2, {"ns u vn v": 0.171732, "ns u vn n": 0.136682, "n u vn v": 0.112793}),
    ],
)
def test_an_old_tagger_has_the_probabilities_that_it_had(version, expected, tmp_path):
    """The figures are those of release 0.2.0."""
    Tagger.load(old := ROOT / f"tests/fixtures/format-{version}-tagger.mt").save(tmp_path / "m")
    for path in old, tmp_path / "m":
        ways = Tagger.load(path).tag("我们研究青川的发展工作", n_best=3)
        assert {" ".join(way.tags[2:]): p for way, p in ways} == pytest.approx(expected, abs=1e-5)
