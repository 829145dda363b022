"""People's names, which are spelled unlike other new words.

After a surname, any one or two characters may be a given name, however else they are used. A
foreign name is a run of the characters that transcribe sounds.
"""

import re
from collections import Counter
from typing import NamedTuple

import numpy as np

from markovtext.runtime.arrays import Float32s, Float64s, Int64s, count_pairs, log32
from markovtext.tagger.estimation.counts import Counts
from markovtext.text.characters import COMMON_HAN, FIRST_HAN, han_counts
from markovtext.viterbi import IMPOSSIBLE

PERSON, TRANSCRIBED = "nr", "nrt"
BEGINS, GOES_ON, ENDS = range(3)
_is_han = re.compile("[一-鿿]+").fullmatch
SOUND = 25  # uses in foreign names that show a character to transcribe a sound
_ENOUGH = 100  # names in the corpus
_LISTED = 0.1  # the weight of a name of jieba's dictionary, beside one of the corpus


class Names(NamedTuple):
    """Logarithms for each of the common Han characters; none if the corpus does not split names."""

    surname: Float32s  # P(a given name follows | this character as a word)
    given: Float32s  # (3, characters) P(it is the whole name), P(the first of two), P(the second)
    foreign: Float32s  # (3, characters) P(it begins a foreign name), P(goes on), P(ends one)
    tag: Int64s  # (1,)


_NO_ROWS = np.empty((3, 0), np.float32)
NO_NAMES = Names(np.empty(0, np.float32), _NO_ROWS, _NO_ROWS, np.zeros(1, np.int64))


def foreign_name(names: Names, place: int, code: int) -> float:
    """log P(a foreign name has this character), at the place BEGINS, GOES_ON or ENDS."""
    is_han = 0 <= code - FIRST_HAN < len(names.surname)
    return 0.0 + names.foreign[place, code - FIRST_HAN] if is_han else IMPOSSIBLE


def given_name(names: Names, before: int, first: int, second: int) -> tuple[float, float]:
    """log P(a name follows the character `before`), and log P(this one). `second` may be 0."""
    size = len(names.surname)
    if not (0 <= before - FIRST_HAN < size and names.surname[before - FIRST_HAN] > IMPOSSIBLE):
        return IMPOSSIBLE, IMPOSSIBLE
    if not (0 <= first - FIRST_HAN < size and (second == 0 or 0 <= second - FIRST_HAN < size)):
        return IMPOSSIBLE, IMPOSSIBLE
    spelt = 0.0 + names.given[1 if second else 0, first - FIRST_HAN]
    if second:
        spelt += names.given[2, second - FIRST_HAN]
    return 0.0 + names.surname[before - FIRST_HAN], spelt


def train_names(counts: Counts, listed: list[str], transcribed: list[str]) -> Names:
    """From the corpus's names, and from a dictionary's Chinese and foreign ones."""
    if PERSON not in counts.tags:
        return NO_NAMES
    tag, word = counts.tags.index(PERSON), counts.pairs[:, 0]
    is_person = np.append(counts.pairs[:, 1] == tag, False)
    _, before, after = counts.triples.T
    both = is_person[before] & is_person[after]
    seen = np.stack(count_pairs(before[both], after[both])[:2], axis=1)
    whole = [(counts.words[a], counts.words[b]) for a, b in word[seen].tolist()]
    whole = [(a, b) for a, b in whole if len(a) == 1 and len(b) <= 2 and _is_han(a + b)]
    if len(whole) < _ENOUGH:
        return NO_NAMES
    uses = np.ones(COMMON_HAN)
    for one, times in zip(counts.words, np.bincount(word, counts.by_pair()).tolist(), strict=True):
        if len(one) == 1 and _is_han(one):
            uses[ord(one) - FIRST_HAN] += times
    surnames = {a for a, _ in whole}
    sounds = {c for c, n in Counter("".join(transcribed)).items() if n >= SOUND}
    others = [w[1:] for w in listed if len(w) == 3 and w[0] in surnames and _is_han(w)]
    others = [name for name in others if not sounds.issuperset(name)]
    followed = han_counts(surname for surname, _ in whole)
    double = [name for _, name in whole if len(name) == 2]
    of_two = [
        han_counts(n[i] for n in double) + _LISTED * han_counts(n[i] for n in others)
        for i in (0, 1)
    ]
    given = np.array([han_counts(name for _, name in whole if len(name) == 1), *of_two])
    alone = sum(len(name) == 1 for _, name in whole) / len(whole)
    anywhere = given.sum(axis=0) + 0.03
    given += 0.3 * given.sum(axis=1, keepdims=True) * anywhere / anywhere.sum() + 1e-9
    given *= np.array([[alone + 1e-3], [1 - alone + 1e-3], [1]]) / given.sum(axis=1, keepdims=True)
    surname = np.where(followed > 1, np.log((followed / uses).clip(1e-9, 1)), IMPOSSIBLE)
    people = [counts.words[i] for i in word[is_person[:-1]].tolist()]
    foreign = _transcription([part for one in people + transcribed for part in one.split("·")])
    spelt, transcription = log32(np.array([given, foreign]))
    return Names(surname.astype(np.float32), spelt, transcription, np.array([tag]))


def _transcription(names: list[str]) -> Float64s:
    names = [name for name in names if len(name) > 2 and _is_han(name)]
    parts = slice(1), slice(1, -1), slice(-1, None)  # These are BEGINS, GOES_ON and ENDS.
    counts: Float64s = np.array([han_counts(name[part] for name in names) for part in parts])
    # One use is taken off each count, since a character seen once is mostly from a Chinese name.
    counts[:] = (counts + 0.1 * counts.sum(axis=0) - 1).clip(min=1e-3)
    counts[BEGINS] /= counts[BEGINS].sum()
    counts[GOES_ON:] /= counts[GOES_ON:].sum()
    return counts
