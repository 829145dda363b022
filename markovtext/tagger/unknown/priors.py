"""log P(word) for the words of a lexicon, most of which the corpus lacks.

Whether the corpus would keep such a string whole is learnt from the listed strings that it has
just once: whole, or as several words. That is a logistic regression on the OOV model's features.
"""

import numpy as np

from markovtext.runtime.arrays import Float64s, Int32s, Int64s, Ints, group
from markovtext.runtime.kernels import kernel
from markovtext.tagger.atoms import Characters
from markovtext.tagger.estimation.counts import Counts
from markovtext.tagger.lexicon import ENOUGH_LISTED, Evidence, Lexicon
from markovtext.tagger.tuning import Tuning
from markovtext.tagger.unknown.oov import forms_of, guesses, train_oov
from markovtext.text.characters import normalise, text_of
from markovtext.text.hashing import ROOT, Strings, Trie, descend

_DISPUTE = 6.0  # nats against a word, times the log of 1 + how often the corpus splits it
_WORDS = 1 << 15  # described at a time


def with_priors(lexicon: Lexicon, evidence: Evidence, counts: Counts, tuning: Tuning) -> Lexicon:
    """The lexicon, finished."""
    words, uses, heard = evidence
    word_of, apart = np.append(counts.pairs[:, 0], np.int32(-1)), np.zeros(len(uses), np.int64)
    _count_apart(word_of[counts.triples], counts.times, words, lexicon.trie, apart)
    total, length, unseen = uses.sum(), words.ends - words.starts, uses == 0
    # Good-Turing, among listed words alike in part of speech, frequency and length: the unseen
    # ones together are as likely as those that were seen once.
    alike = group(lexicon.listing.astype(np.int64) << 3 | length.clip(max=5)).inverse
    expected = (np.bincount(alike, uses == 1) + 0.1) / (np.bincount(alike, unseen) + 5)
    by_class = np.log((expected * tuning.listed_weight).clip(max=0.5) / total)
    listed = np.where(lexicon.listing > 0, by_class[alike], -np.inf)

    once = np.flatnonzero(
        (uses + apart == 1) & ((lexicon.listing > 0) | (heard > -np.inf)) & (length > 1)
    )
    asked = np.flatnonzero(unseen & (length > 1) & ((length <= 3) | (heard > -np.inf)))
    odds = np.zeros(len(uses))
    if len(once) >= ENOUGH_LISTED:
        odds[asked] = _odds_of_a_word(lexicon, evidence, once, asked, tuning)
        listed += (odds - tuning.usual_odds).clip(max=tuning.most_odds) * (odds != 0)
    heard = (
        heard + tuning.known_bonus + odds.clip(max=tuning.most_odds) - _DISPUTE * np.log1p(apart)
    )
    estimated = np.maximum(listed, np.where(length > 1, heard, -np.inf))
    prior = np.where(unseen, estimated, np.log(uses.clip(min=1) / total))
    return lexicon._replace(prior=prior.astype(np.float32), undisputed=(apart == 0) & (odds > 0))


def _odds_of_a_word(
    lexicon: Lexicon, evidence: Evidence, once: Ints, asked: Ints, tuning: Tuning
) -> Float64s:
    starts, ends, codes = evidence.words
    text = Characters(codes, normalise(text_of(codes)).kinds)
    outcomes = np.stack([evidence.uses[once], 1 - evidence.uses[once]], axis=1).astype(np.float32)
    oov = train_oov(forms_of(text, starts[once], ends[once], lexicon), outcomes, tuning)
    parts = np.array_split(asked, len(asked) // _WORDS + 1)
    chances = np.concatenate(
        [guesses(oov, forms_of(text, starts[part], ends[part], lexicon)) for part in parts]
    )
    odds: Float64s = np.log((chances[:, 0] + 1e-4) / (chances[:, 1] + 1e-4))
    return odds


@kernel(cost=8.0)
def _count_apart(triples: Int32s, times: Int32s, words: Strings, trie: Trie, apart: Int64s) -> None:
    """How often each word of the trie is spelled by two or three words in a row."""
    for row in range(len(times)):
        for first in range(2):
            node = ROOT
            for column in range(first, 3):
                word = triples[row, column]
                node = node if word >= 0 else -1
                for at in range(words.starts[word], words.ends[word] if node >= 0 else 0):
                    node = descend(trie, node, words.codes[at]) if node >= 0 else -1
            if node >= 0 and trie.numbers[node]:
                apart[trie.numbers[node] - 1] += times[row]
