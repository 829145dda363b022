"""Looking left: the words that come before a text."""

import numpy as np

from markovtext.arrays import Floats, Ints
from markovtext.errors import Notify
from markovtext.ngram import table
from markovtext.ngram.estimate import IMPORTED, Estimate
from markovtext.ngram.prompt import Style, first_kept
from markovtext.ngram.recency import HISTORY
from markovtext.ngram.suggest import Suggestion, allowed
from markovtext.ngram.vocabulary import END, START, UNKNOWN
from markovtext.text.blocklist import Blocklist
from markovtext.text.tokenizer import Tokenizer


def predecessors(model: Estimate, word: int) -> tuple[Ints, Ints, Floats]:
    """The words seen before a word: their ids, the count of each pair, and P(previous | word)."""
    begin, end = model.levels[2], model.levels[min(3, model.settings.order + 1)]
    nodes = begin + np.flatnonzero(model.table.word[begin:end] == word)
    ids = (np.searchsorted(model.table.first, nodes.astype(np.int32), "right") - 2).astype(np.int32)
    counts = model.frequency[nodes]
    if model.settings.smoothing != IMPORTED:
        return ids, counts, counts / max(int(model.frequency[1 + word]), 1)
    alone = model.table.probability[1 + np.where(ids == START, END, ids)]
    joint = alone * model.table.probability[nodes]  # with no counts, Bayes' rule must do
    return ids, counts, joint / joint.sum()


def known_ids(model: Estimate, words: list[str]) -> list[int]:
    """The ids of words, with each unknown one cut again into known pieces."""
    vocabulary = model.vocabulary
    pieces = ([w] if w in vocabulary.index else vocabulary.known_pieces(w) for w in words)
    return [vocabulary.index.get(piece, UNKNOWN) for word in pieces for piece in word]


def suggest_before(
    model: Estimate,
    tokenizer: Tokenizer,
    text: str,
    k: int,
    least: int,
    block: Blocklist | None,
    notify: Notify,
) -> list[Suggestion]:
    """The k likeliest words before the text. Its later words sharpen what its first word says."""
    cut, vocabulary = tokenizer.cut(text[:HISTORY]), model.vocabulary
    style = Style(model, tokenizer, text, text[:HISTORY], cut.plain)
    words = cut.words(slice(max(model.settings.order - 1, 1)))
    following = known_ids(model, words)[: max(model.settings.order - 1, 1)] or [END]
    ids, counts, chances = predecessors(model, following[0])
    if not len(ids):
        notify(
            f"the model has no word before “{''.join(words[:1])}”: these are its commonest words"
        )
        ids, chances = table.likeliest(model.table, 0, vocabulary.grades, least, 2 * k + 100)
        counts = model.frequency[1 + ids]
    elif len(following) > 1:
        states = table.step(model.table, np.zeros(len(ids), np.int32), ids)[1]
        sharpened = chances.copy()
        for position, word in enumerate(following):
            likelihood, states = table.step(model.table, states, np.full(len(ids), word, np.int32))
            sharpened *= likelihood if position else 1
        chances = sharpened / sharpened.sum() if sharpened.any() else chances
    order = np.argsort(-chances, kind="stable")
    order = order[(vocabulary.grades[ids[order]] >= least) & (chances[order] > 0)]

    def search(n: int) -> list[Suggestion]:
        found = []
        for i in order[:n].tolist():
            word = style.word(vocabulary.words[ids[i]])
            added = word + (style.gap(word, text) if text else "")
            found.append(Suggestion(word, added, float(chances[i]), int(counts[i])))
        return found

    def keep(found: list[Suggestion]) -> list[Suggestion]:
        distinct = allowed(found, "", None)
        return [one for one in distinct if not (block and block.blocks(one.append, after=text))]

    return first_kept(search, keep, k, len(order))
