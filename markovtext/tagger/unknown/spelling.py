"""P(a new word is spelled so): a bigram model of the atoms of words that were seen once."""

from typing import NamedTuple

import numpy as np

from markovtext.runtime.arrays import Float32s, Floats, Int64s, Ints, count_pairs, log32
from markovtext.runtime.kernels import kernel
from markovtext.tagger.atoms import Characters, atoms_between, folded
from markovtext.text.boundaries import finest_cuts
from markovtext.text.characters import LETTER, normalise
from markovtext.text.hashing import hash_table, prefetch_slot, slot_of

LENGTHS = 6
_LETTER_COST = 2.5  # nats for each character of an atom after its first
_SMOOTHING = 1.5
_CHARACTERS = 0x10000  # those past this share one place
_LATIN = ord("a")


class SpellingModel(NamedTuple):
    """Log probabilities. An atom's symbol is its first character, with all letters as one."""

    begins: Float32s  # (symbols,) that a word is new and begins so
    stops: Float32s  # (symbols,) that it ends after this
    backoff: Float32s  # (symbols,) that it goes on, by a symbol not seen after this one
    inside: Float32s  # (symbols,) of that symbol then
    pair_keys: Int64s
    pairs: Float32s  # that it goes on by a symbol that was seen after this one
    length: Float32s  # (LENGTHS + 1,) what corrects a chain's geometric lengths


def symbol_of(text: Characters, start: int) -> int:
    """The symbol of the atom that starts here."""
    return _LATIN if text.kinds[start] & LETTER else min(text.codes[start], _CHARACTERS - 1)


def atom_cost(start: int, end: int) -> float:
    """What its symbol leaves unsaid of an atom."""
    return _LETTER_COST * (end - start - 1)


def goes_on(spelling: SpellingModel, symbol: int, following: int) -> float:
    """log P(the word goes on with `following` | symbol)."""
    slot = slot_of(spelling.pair_keys, symbol * _CHARACTERS + following)
    if spelling.pair_keys[slot]:
        return float(0.0 + spelling.pairs[slot])
    return float(0.0 + spelling.backoff[symbol] + spelling.inside[following])


def prefetch_step(spelling: SpellingModel, symbol: int, following: int) -> None:
    """Start to load what `goes_on` reads."""
    prefetch_slot(spelling.pair_keys, spelling.pairs, symbol * _CHARACTERS + following)


def train_spelling(words: list[str], counts: Ints) -> SpellingModel:
    """From the corpus's distinct words and their counts."""
    text = normalise("\n".join(w for w, count in zip(words, counts, strict=True) if count == 1))
    atoms, characters = atoms_between(text, finest_cuts(text)), folded(text)
    symbols = np.empty(len(atoms.starts), np.int64)
    _symbols(atoms.starts, characters, symbols)
    first, last = atoms.opens[:-1], np.roll(atoms.opens[:-1], -1)

    def tally(which: Ints) -> Floats:
        return np.bincount(which, minlength=_CHARACTERS).astype(np.float64)

    seen = tally(symbols)
    anywhere = (seen + 0.05) / (seen + 0.05).sum()
    begins, inside = (
        (tally(symbols[at]) + 2000 * anywhere) / (np.count_nonzero(at) + 2000)
        for at in (first, ~first)
    )
    stops = (tally(symbols[last]) + 2 * (last.sum() + 1) / (len(last) + 2)) / (seen + 2)
    before, after, times, _ = count_pairs(symbols[~last], symbols[~first])
    spare = _SMOOTHING * tally(before) + 1e-9
    scale = (1 - stops) / (tally(symbols[~last]) + spare)
    pairs = (times + spare[before] * inside[after]) * scale[before]

    sizes = np.diff(np.flatnonzero(np.append(first, True))).clip(max=LENGTHS)
    stop = (len(sizes) + 1) / (len(symbols) + 2)
    chain = stop * (1 - stop) ** (np.arange(LENGTHS + 1) - 1.0)
    chain[-1] /= stop
    actual = (np.bincount(sizes, minlength=LENGTHS + 1) + 1) / (len(sizes) + LENGTHS)
    new = (np.count_nonzero(counts == 1) + 1) / (counts.sum() + 1)
    keys, placed = hash_table(before * _CHARACTERS + after, log32(pairs))
    begun, stopped, backoff, within = map(log32, (begins * new, stops, spare * scale, inside))
    return SpellingModel(begun, stopped, backoff, within, keys, placed, log32(actual / chain))


@kernel(cost=0.5)
def _symbols(starts: Int64s, text: Characters, out: Int64s) -> None:
    for i in range(len(starts)):
        out[i] = symbol_of(text, starts[i])
