"""The tagger's HMM in flat arrays, and how that goes into a model file.

    P(words, tags) = Π P(t_i | s_{i-2}, s_{i-1}) · P(w_i | t_i, s_{i-1})

A state s is a tag or, for a common word, that word with its tag. States 0..T-1 are the tags, and
state T stands before and after each sentence. An entry is a known word with one of its tags.
"""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple, get_type_hints

from markovtext.arrays import Floats, Ints
from markovtext.tagger.guesser import Guesser
from markovtext.tagger.lexicon import Lexicon
from markovtext.tagger.spelling import Spelling
from markovtext.text.hashing import Trie


class Entries(NamedTuple):
    """The entries of word w are first[w]:first[w + 1]."""

    first: Ints
    tag: Ints
    state: Ints
    score: Floats  # log P(word | tag)
    doubt: Floats  # how far log P(tag | word) is behind that of the likeliest tag
    shape: Ints  # (words,)


class Transitions(NamedTuple):
    """log P(next tag | context). A row also carries the emissions' back-off weights after its
    last state, which saves a look-up for each arc."""

    rows: Floats  # (contexts, T + 1); the row of a lone state has the state's number
    after_tag: Ints  # (S, T) the row for a state and then a plain tag


class Emissions(NamedTuple):
    """log P(word | tag, previous state), less the back-off weights."""

    keys: Ints  # entry · S + previous state + 1, for the pairs that the corpus has
    values: Floats  # (slots, 2) the score, and beside it the transition row after that pair
    by_shape: Floats  # (T + 1, T, shapes) added to log P(word | tag) where there is no key
    tag_prior: Floats  # (T,) log P(tag), for Bayes' rule


class Parameters(NamedTuple):
    """All that decoding needs."""

    lexicon: Lexicon
    entries: Entries
    transitions: Transitions
    emissions: Emissions
    guesser: Guesser
    spelling: Spelling
    figures: Trie  # the words with digits, as they were written: which of them count as known


def named_arrays(part: Any, prefix: str = "") -> Iterator[tuple[str, Any]]:
    """The arrays of nested named tuples, with names such as `lexicon.trie.keys`."""
    for name, value in part._asdict().items():
        if isinstance(value, tuple):
            yield from named_arrays(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value


def from_arrays(arrays: Mapping[str, Any], kind: Any = Parameters, prefix: str = "") -> Any:
    """The inverse of `named_arrays`."""
    return kind._make(
        arrays[prefix + name]
        if prefix + name in arrays
        else from_arrays(arrays, part, f"{prefix}{name}.")
        for name, part in get_type_hints(kind).items()
    )
