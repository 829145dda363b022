"""Looking left: the words that come before a text."""

import numpy as np

from markovtext.associate.memories import REACH
from markovtext.associate.segmentation import Segmenter
from markovtext.associate.style import Style
from markovtext.associate.suggestion import Suggestion
from markovtext.associate.widening import first_kept
from markovtext.errors import Notify
from markovtext.ngram import table
from markovtext.ngram.vocabulary import END
from markovtext.text.blocklist import Blocklist


def suggest_before(
    segmenter: Segmenter, text: str, k: int, lowest_class: int, block: Blocklist, notify: Notify
) -> list[Suggestion]:
    """The k likeliest words before the text. Its later words sharpen what its first word says."""
    model, vocabulary = segmenter.model, segmenter.model.vocabulary
    seen = segmenter.tokenizer.normalise(text[:REACH])
    style = Style(segmenter, text, seen)
    cut = segmenter.best_segmentation(segmenter.tokenizer.cut(seen), for_context=True)
    words = cut.words(slice(max(model.settings.order - 1, 1)))
    following = list(map(vocabulary.id_of, words)) or [END]
    ids, counts, chances = model.predecessors(following[0])
    matched = int(len(ids) > 0)
    if not matched:
        notify(
            f"the model has no word before “{''.join(words[:1])}”: these are its commonest words"
        )
        ids = np.arange(len(vocabulary), dtype=np.int32)
        counts = np.zeros(len(ids), np.uint32)
        chances = model.table.probability[1 + ids].astype(float)
    elif len(following) > 1:
        states = table.step(model.table, np.zeros(len(ids), np.int32), ids)[1]
        sharpened = chances.copy()
        for position, word in enumerate(following):
            likelihood, states = table.step(model.table, states, np.full(len(ids), word, np.int32))
            sharpened *= likelihood if position else 1
        chances = sharpened / sharpened.sum() if sharpened.any() else chances
    order = np.argsort(-chances, kind="stable")
    order = order[(vocabulary.classes[ids[order]] >= lowest_class) & (chances[order] > 0)]

    def search(n: int) -> list[Suggestion]:
        found = []
        for i in order[:n].tolist():
            word = style.word(vocabulary[ids[i]])
            added = word + style.gap(word, text)
            found.append(Suggestion(word, added, float(chances[i]), int(counts[i]), matched))
        return found

    def keep(found: list[Suggestion]) -> list[Suggestion]:
        best = {one.append: one for one in reversed(found)}  # Two words may be written alike.
        distinct = (one for one in found if best[one.append] is one)
        return [one for one in distinct if not (block and block.blocks(one.append, after=text))]

    return first_kept(search, keep, k, len(order))
