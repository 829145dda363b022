"""New words: strings that behave as words, and that the tokenizer splits.

A word is *frequent*; it is *cohesive*, in that no cut of it leaves two parts that are mostly seen
apart; and it is *free*, in that its neighbours on both sides vary. Strings are counted one length
at a time, and only those whose two shorter parts are frequent, so the work grows with the text.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np
import xxhash

from markovtext.analysis.corpus import Tagger
from markovtext.errors import Progress
from markovtext.ngram.counting import chunked
from markovtext.output.display import Rows
from markovtext.runtime.arrays import Float64s, Int8s, Int32s, Int64s, Ints, lengths
from markovtext.runtime.kernels import kernel
from markovtext.runtime.parallel import threaded
from markovtext.text import engines
from markovtext.text.characters import CHINESE, text_of
from markovtext.text.dictionary import Entries
from markovtext.text.hashing import slot_of
from markovtext.text.script import simplified
from markovtext.text.tokenizer import Text, Tokenizer

_LONGEST = 7  # characters
_NONE = -1
_TIMES, _PLACE, _WHOLE, _ALIGNED = range(4)
# Chosen on news and reviews.
_SPLIT = 0.25  # the tokenizer splits a word if it does so in this share of its uses
_FREE = 0.9  # nats: the least entropy of the neighbours, on each side
_FUNCTION_WORDS = ("u", "p", "c", "d", "r", "y", "m", "q", "f", "e", "zg")  # jieba's tags begin so


class NewWord(NamedTuple):
    """A string that behaves as a word."""

    word: str
    count: int  # type: ignore[assignment]
    score: float
    tag: str  # a guess


class _Text(NamedTuple):
    codes: Int32s  # 0 for all that is not Chinese
    cuts: Int8s


class _Level(NamedTuple):
    """The frequent strings of one length."""

    tallies: Int32s  # (strings, 4) uses; the place of one; uses as one token; as whole tokens
    parts: Int64s  # (strings, 2) its number without the last character, and without the first


def new_words(
    texts: Iterable[Text],
    k: int,
    min_count: int,
    user_dict: Entries,
    tagger: Callable[[], Tagger],
    progress: Progress,
) -> Rows[NewWord]:
    """The k strings that are most like words. `tagger` gives what guesses their tags."""
    tokenizer = Tokenizer("jieba", user_dict)
    text = _read(texts, tokenizer, progress)
    levels = list(_levels(text, min_count, progress))
    progress("scoring", None)
    found = _without_fragments(sorted(_candidates(text, levels, tokenizer), reverse=True))[:k]
    if not found:
        return Rows()
    words = [word for _, word, _, _ in found]
    around = [
        text_of(text.codes[max(at - 12, 0) : at + len(word) + 12]) for _, word, _, at in found
    ]
    contexts = [
        next(part for part in one.split("\0") if word in part)
        for word, one in zip(words, around, strict=True)
    ]
    guessing, tags = tagger(), []
    for word, tokens in zip(words, guessing.tag_many(contexts, user_dict=words), strict=True):
        in_context = (token.tag for token in tokens if token.word == word)
        tags.append(next(in_context, None) or guessing.tag_words([[word]])[0][0])
    return Rows(
        NewWord(word, count, score, tag)
        for (score, word, count, _), tag in zip(found, tags, strict=True)
    )


def _read(texts: Iterable[Text], tokenizer: Tokenizer, progress: Progress) -> _Text:
    seen: set[int] = set()

    def is_new(line: str) -> bool:
        size = len(seen)
        seen.add(xxhash.xxh3_64_intdigest(line.encode("utf-8", "ignore")))
        return len(seen) > size

    def arrays(chunk: str) -> _Text:
        cut = tokenizer.cut(chunk + "\n")
        cuts = np.zeros(len(cut.normalised.codes), np.int8)
        cuts[cut.spans.starts] = cuts[cut.spans.ends] = 1
        return _Text(cut.normalised.codes * (cut.normalised.kinds & CHINESE > 0), cuts)

    parts = [_Text(np.zeros(1, np.int32), np.zeros(1, np.int8))]
    chunks = ("\n".join(filter(is_new, chunk.split("\n"))) for chunk in chunked(tokenizer, texts))
    for part in threaded(arrays, chunks, spare=0):
        parts.append(part)
        progress(f"reading: {lengths(one.codes for one in parts).sum():,} characters", None)
    return _Text(*map(np.concatenate, zip(*parts, strict=True)))


def _levels(text: _Text, min_count: int, progress: Progress) -> Iterator[_Level]:
    """One more than the longest word, for its neighbours. There, rarer strings are kept too."""
    number = np.zeros(len(text.codes), np.int32)  # of the string that starts at each place
    number[text.codes == 0] = _NONE
    for size in range(1, _LONGEST + 2):
        progress("counting", size / (_LONGEST + 1))
        candidates = min(len(number), 0x110000)
        if size > 1:
            candidates = int(np.count_nonzero((number[:-1] >= 0) & (number[1:] >= 0)))
        keys = np.zeros(candidates * 9 // 8 + 16, np.int64)
        slots = np.zeros(len(keys), np.int32)
        room = _count(number, text.codes, size, keys, slots)
        level = _Level(np.zeros((room, 4), np.int32), np.empty((room, 2), np.int64))
        _tally(number, text, size, keys, slots, min_count, level)
        yield level


@kernel(cost=1.0)
def _count(number: Int32s, codes: Int32s, size: int, keys: Int64s, slots: Int32s) -> int:
    """Count each string of this size in its slot. Returns how many are there more than once."""
    repeated = 0
    for at in range(len(number) - 1):
        key = _key(number, codes, size, at)
        if key:
            slot = slot_of(keys, key)
            keys[slot], slots[slot] = key, slots[slot] + 1
            repeated += slots[slot] == 2
    return repeated


def _key(number: Int32s, codes: Int32s, size: int, at: int) -> int:
    """A string is its two shorter parts; 0 if one of them is rare."""
    if size == 1:
        code: int = 0 + codes[at]
        return code
    if number[at] < 0 or number[at + 1] < 0:
        return 0
    key: int = (number[at] + 1) << 31 | number[at + 1]
    return key


@kernel(cost=2.0)
def _tally(
    number: Int32s, text: _Text, size: int, keys: Int64s, slots: Int32s, min_count: int, out: _Level
) -> None:
    """Number the repeated strings, and leave in `number` those that are frequent."""
    strings = 0
    for slot in range(len(keys)):
        if slots[slot] > 1:
            out.tallies[strings, _TIMES] = slots[slot]
            out.parts[strings, 0] = (keys[slot] >> 31) - 1
            out.parts[strings, 1] = keys[slot] & (1 << 31) - 1
            slots[slot], strings = strings, strings + 1
        else:
            slots[slot] = _NONE
    for at in range(len(number) - 1):
        key = _key(number, text.codes, size, at)
        string = slots[slot_of(keys, key)] if key else _NONE
        number[at] = string if string >= 0 and out.tallies[string, _TIMES] >= min_count else _NONE
        if number[at] >= 0:
            tokens = 0
            for inside in range(at, at + size):
                tokens += text.cuts[inside]
            aligned = text.cuts[at] > 0 and text.cuts[at + size] > 0
            out.tallies[string, _PLACE] = at
            out.tallies[string, _WHOLE] += aligned and tokens == 1
            out.tallies[string, _ALIGNED] += aligned


def _candidates(
    text: _Text, levels: list[_Level], tokenizer: Tokenizer
) -> Iterator[tuple[float, str, int, int]]:
    """Each one's score, characters, count and a place where it stands."""
    words, frequencies, parts = engines.dictionary()
    common = {w: part for w, n, part in zip(words, frequencies, parts, strict=True) if len(n) > 3}
    characters = np.count_nonzero(text.codes)
    for size in range(2, _LONGEST + 1):
        times, place, whole, aligned = levels[size - 1].tallies.T.astype(np.int64)
        freedom = np.minimum(*(_entropy(times, levels[size], side) for side in (0, 1)))
        chosen = np.flatnonzero((place > 0) & (whole <= (1 - _SPLIT) * times) & (freedom >= _FREE))
        uses = times[chosen]
        heads, tails = (_uses_of_ends(levels, size, chosen, side) for side in (0, 1))
        # At the weakest cut: how much commoner than by chance, and what share of the rarer part.
        surprise = np.log(uses * characters / (heads * tails[::-1])).min(axis=0)
        share = np.log(uses / np.minimum(heads, tails[::-1])).min(axis=0)
        scores = 0.6 * surprise + share + 1.2 * freedom[chosen].clip(max=2.5) + 0.3 * np.log(uses)
        scores += 2 * (aligned[chosen] / uses - 1)
        for score, at, count in zip(
            scores.tolist(), place[chosen].tolist(), uses.tolist(), strict=True
        ):
            if score > 0:
                word = text_of(text.codes[at : at + size])
                pieces = engines.engine().cut(simplified(word))
                is_known = len(pieces) == 1 and engines.engine().knows(pieces[0])
                if word not in tokenizer.dictionary.whole and (
                    not is_known or word in tokenizer.dictionary.tags
                ):
                    yield score - _as_phrase(pieces, common), word, count, at


def _as_phrase(pieces: list[str], common: dict[str, str]) -> float:
    """How much a string looks like a phrase, by the parts of speech of the `common` words in it."""
    marks = 0.0
    for piece in pieces if len(pieces) > 1 else []:
        part = common.get(piece, "")
        marks += 3.0 * part.startswith(_FUNCTION_WORDS) + 2.0 * part.startswith(("a", "v"))
        marks += 1.2 * (len(piece) > 1 and bool(engines.engine().knows(piece)))
    is_statement = sum(map(len, pieces)) > 2 and common.get(pieces[-1][-1], "")[:1] in ("a", "d")
    return marks + 3.0 * (is_statement and len(pieces) > 1)  # as 床太硬 is


def _entropy(times: Int64s, longer: _Level, side: int) -> Float64s:
    """Of each string's neighbours after it (0) or before it (1). A neighbour that was not counted,
    as punctuation or the rare are not, counts as different each time."""
    uses = longer.tallies[:, _TIMES]
    repeats = np.bincount(longer.parts[:, side], uses * np.log(uses), len(times))
    entropy: Float64s = np.log(times) - repeats / times
    return entropy


def _uses_of_ends(levels: list[_Level], size: int, strings: Ints, side: int) -> Float64s:
    """(size - 1, strings) the counts of their beginnings (0) or endings (1), longest first."""
    rows = []
    for shorter in range(size - 1, 0, -1):
        strings = levels[shorter].parts[strings, side]
        rows.append(levels[shorter - 1].tallies[strings, _TIMES])
    return np.array(rows, np.float64)


def _without_fragments(
    ranked: list[tuple[float, str, int, int]],
) -> list[tuple[float, str, int, int]]:
    """Drop a string that is mostly a part of a better one, or a better one and a little more."""
    counts: dict[str, int] = {}
    inside: dict[str, int] = {}
    kept = []
    for one in ranked:
        _, word, count, _ = one
        parts = [word[a:b] for a in range(len(word)) for b in range(a + 2, len(word) + 1)]
        if inside.get(word, 0) < 0.7 * count and not any(
            part in counts and len(part) > len(word) / 2 for part in parts
        ):
            kept.append(one)
            counts[word] = count
            inside.update({part: inside.get(part, 0) + count for part in parts})
    return kept
