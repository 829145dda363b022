"""The n-gram counter against a Counter of tuples."""

from collections import Counter

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from markovtext.ngram.counts import count_ngrams
from markovtext.ngram.vocabulary import END, FIRST_WORD, START

SIZE = FIRST_WORD + 4
SENTENCES = st.lists(st.lists(st.integers(FIRST_WORD, SIZE - 1), min_size=1, max_size=6))


@given(SENTENCES, st.integers(1, 4))
def test_counts_equal_a_counter_of_each_sentences_ngrams(sentences, order):
    marked = [(START, *sentence, END) for sentence in sentences]
    stream, ngrams = np.array([word for one in marked for word in one], np.int32), [()]
    for n, level in enumerate(count_ngrams(stream, SIZE, order), 1):
        ngrams = [(*ngrams[context], word) for context, word, _ in zip(*level, strict=True)]
        expected = Counter(one[i : i + n] for one in marked for i in range(len(one) - n + 1))
        assert Counter(dict(zip(ngrams, level.times, strict=True))) == expected
        assert ngrams == sorted(ngrams)
    assert n == order
