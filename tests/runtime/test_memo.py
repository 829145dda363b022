import gc
import weakref
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import NEWS, TAGGED

from markovtext import NgramModel, Tagger
from markovtext.associate.generate import Generator
from markovtext.associate.segmentation import Segmenter
from markovtext.runtime import memo
from markovtext.spelling.pinyin import Converter
from markovtext.tagger.decoding.decoder import Decoder
from markovtext.text.blocklist import Blocklist


@pytest.fixture
def _no_collector():
    gc.collect()
    gc.disable()
    yield
    gc.enable()


@given(st.lists(st.sampled_from([1, 2, 3, 4, 5, 100, 120, 130, 300]), max_size=20))
def test_it_keeps_the_latest_results_that_fit(megabytes):
    cache, expected = memo.Memo(), []
    for size in megabytes:
        new = SimpleNamespace(nbytes=size << 20)
        found = cache.get(size, lambda new=new: new)
        assert (found.nbytes, found is new) == (size << 20, size not in expected)
        latest = [size, *(one for one in expected if one != size)][:4]
        expected = [one for n, one in enumerate(latest) if not n or sum(latest[: n + 1]) <= 256]


def ask_in_many_ways(ngrams, tagger, times):
    for n in range(times):
        words = [f"经济{n}"]
        ngrams.generate("經濟" * (n % 2), temperature=0.5 + n / 100, block=words)
        ngrams.pinyin("jingji", user_dict=words)
        tagger.tag("经济", user_dict=words)


@pytest.mark.usefixtures("_no_collector")
def test_what_a_cache_drops_is_freed_without_the_garbage_collector():
    def alive():
        kinds = list(map(type, gc.get_objects()))
        return [kinds.count(kind) for kind in (Generator, Segmenter, Converter, Blocklist, Decoder)]

    models = NgramModel.train(NEWS), Tagger.train(TAGGED)
    ask_in_many_ways(*models, 6)
    full = alive()
    ask_in_many_ways(*models, 30)
    assert all(0 < now <= before for now, before in zip(alive(), full, strict=True))


@pytest.mark.usefixtures("_no_collector")
def test_so_is_a_model_that_is_replaced(small_models):
    ask_in_many_ways(NgramModel.load(small_models[0]), Tagger.load(small_models[1]), 2)  # compiles
    models = NgramModel.load(small_models[0]), Tagger.load(small_models[1])
    ask_in_many_ways(*models, 2)
    references = list(map(weakref.ref, (*models, models[0].parts)))
    del models
    assert [reference() for reference in references] == [None] * 3
