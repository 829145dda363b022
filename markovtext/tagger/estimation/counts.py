"""A tagged corpus as counts. All of the tagger is estimated from these, so it can grow."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np

from markovtext import limits
from markovtext.errors import InputError
from markovtext.runtime.arrays import Int32s, Int64s, Ints, count_pairs, lengths, offsets
from markovtext.tagger.atoms import Atoms, folded, sentences_as_atoms
from markovtext.text.boundaries import masked
from markovtext.text.characters import DIGIT, LETTER, SPACE, NormalisedText, pieces, text_of
from markovtext.text.hashing import Strings, number_words

TaggedSentence = Sequence[tuple[str, str]]
EDGE = -1  # in place of a pair: before or after a sentence


class Counts(NamedTuple):
    """How often each three tagged words come in a row. Words and tags are sorted."""

    words: list[str]  # with every digit as 0
    tags: list[str]
    pairs: Int32s  # (pairs, 2) a word and a tag that it had
    triples: Int32s  # (triples, 3) of pairs, or EDGE
    times: Int32s  # (triples,)
    numerals: list[str]  # the words with digits, as they were written

    def by_pair(self) -> Int64s:
        """How often each pair occurs."""
        return np.bincount(self.triples[:, 2] + 1, self.times)[1:].astype(np.int64)

    def arrays(self) -> dict[str, Any]:
        """As a model file holds them. Words have no line ends, and the tags are in its header."""
        lines = {
            n: np.frombuffer("\n".join(getattr(self, n)).encode(), np.uint8)
            for n in ("words", "numerals")
        }
        return lines | {name: getattr(self, name) for name in ("pairs", "triples", "times")}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Any], tags: list[str]) -> Counts:
        """The inverse of `arrays`."""
        words, numerals = (
            list(filter(None, str(arrays[n].data, "utf-8").split("\n")))
            for n in ("words", "numerals")
        )
        return cls(words, tags, arrays["pairs"], arrays["triples"], arrays["times"], numerals)


def count(sentences: Iterable[TaggedSentence], simplify: bool = False) -> Counts:
    """Count a corpus."""
    word_lists, names, tag = _columns(sentences)
    text, atoms = sentences_as_atoms(word_lists, simplify)
    text = _masked(text, atoms)
    solid = offsets(text.kinds != SPACE)
    visible = solid[atoms.ends] > solid[atoms.starts]
    if not visible.any():
        raise InputError("the corpus is empty: it has no tagged words to train on")
    starts, ends, codes = atoms.starts[visible], atoms.ends[visible], folded(text).codes
    _, word, firsts = number_words(Strings(starts, ends, codes))
    words = pieces(text_of(codes).replace("\n", " "), starts[firsts], ends[firsts])
    digits = offsets(text.kinds == DIGIT)
    numeric = digits[ends] > digits[starts]
    numerals = pieces(text.text.replace("\n", " "), starts[numeric], ends[numeric])

    *distinct, _, pair = count_pairs(word, tag[visible])
    opens = np.diff(np.cumsum(atoms.opens[:-1])[visible], prepend=0) > 0
    chain = np.append(np.insert(pair, np.flatnonzero(opens), EDGE), EDGE)
    older = np.where(chain[:-1] == EDGE, EDGE, np.roll(chain[:-1], 1))
    triples = np.stack([older, chain[:-1], chain[1:]], axis=1, dtype=np.int32)
    pairs = np.stack(distinct, axis=1, dtype=np.int32)
    return merged([Counts(words, names, pairs, triples, np.ones(len(triples), np.int32), numerals)])


def merged(parts: list[Counts]) -> Counts:
    """The counts of several corpora together, in order and with each triple once."""
    words, tags, numerals = (
        sorted({one for part in parts for one in part[field]}) for field in (0, 1, 5)
    )
    limits.within("the number of different tags", len(tags), limits.TAGS)
    word_index, tag_index = ({name: i for i, name in enumerate(names)} for names in (words, tags))
    word = [np.array([word_index[one] for one in p.words])[p.pairs[:, 0]] for p in parts]
    tag = [np.array([tag_index[one] for one in p.tags])[p.pairs[:, 1]] for p in parts]
    pairs = count_pairs(np.concatenate(word), np.concatenate(tag))
    numbers = np.split(pairs.inverse + 1, np.cumsum(lengths(word[:-1])))  # Here EDGE is 0.
    rows = np.vstack([np.append(own, 0)[p.triples] for p, own in zip(parts, numbers, strict=True)])
    contexts = count_pairs(rows[:, 0], rows[:, 1])
    context, last, _, which = count_pairs(contexts.inverse, rows[:, 2])
    triples = np.stack([contexts.left[context], contexts.right[context], last], 1, dtype=np.int32)
    times = np.bincount(which, np.concatenate([part.times for part in parts])).astype(np.int32)
    distinct = np.stack([pairs.left, pairs.right], 1, dtype=np.int32)
    return Counts(words, tags, distinct, triples - 1, times, numerals)


def _masked(text: NormalisedText, atoms: Atoms) -> NormalisedText:
    """The text of the words, with its addresses `masked`."""
    # An address may be cut into several words, but whole Latin words had a space between them.
    starts, is_long = atoms.starts[1:], atoms.ends - atoms.starts > 1
    latin = np.append(text.kinds & (LETTER | DIGIT) > 0, False)
    gaps = starts[latin[starts] & latin[starts - 1] & (is_long[1:] | is_long[:-1])]
    codes, kinds = np.insert(text.codes, gaps, ord(" ")), np.insert(text.kinds, gaps, SPACE)
    spaced = masked(text._replace(text=text_of(codes), codes=codes, kinds=kinds))
    codes = np.delete(spaced.codes, gaps + np.arange(len(gaps)))
    return text._replace(text=text_of(codes), codes=codes)


def _columns(sentences: Iterable[TaggedSentence]) -> tuple[list[list[str]], list[str], Ints]:
    """The words of each sentence, the tags as they come, and the index of each word's tag."""
    words: list[list[str]] = []
    tags = array("q")
    index: defaultdict[str, int] = defaultdict(lambda: len(index))
    for sentence in filter(None, sentences):
        if isinstance(sentence[0], str) or len(sentence[0]) != 2:
            raise InputError("each sentence must be a sequence of (word, tag) pairs")
        words.append(list(map(itemgetter(0), sentence)))
        tags.fromlist(list(map(index.__getitem__, map(itemgetter(1), sentence))))
        limits.within("the number of different tags", len(index), limits.TAGS)
    if not all(isinstance(tag, str) and tag.strip() for tag in index):
        raise InputError("each tag must be a string that is not empty")
    return words, list(index), np.asarray(tags)
