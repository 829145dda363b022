"""The n-gram model's likely ways to go on, as a tree of characters for the cache model to mix."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from markovtext.associate import continuations
from markovtext.associate.continuations import MARKS, UNLIKELY, Tree
from markovtext.associate.endings import Endings, are_whole
from markovtext.associate.history.suffixes import ENDS_SENTENCE, ENDS_WORD
from markovtext.associate.history.texts import key_of
from markovtext.associate.openers import openers
from markovtext.associate.prompt import Prompt
from markovtext.associate.ranking import ranked
from markovtext.associate.scorer import for_model
from markovtext.associate.style import Style
from markovtext.associate.suggest import shown
from markovtext.ngram import table
from markovtext.ngram.vocabulary import PUNCTUATION

_FIRST_WORDS, _LATER_WORDS = 12, 4  # that are tried at each step
_SENTENCE_ENDS = "。!?！？"


class _Step(NamedTuple):
    """A word after some others."""

    before: str
    added: str
    probability: float  # of all of them
    context: int
    word: int


def model_tree(prompt: Prompt, style: Style, endings: Endings) -> tuple[list[str], Tree]:
    """The text of each node, and the tree. A node is as likely as all the words that pass through
    it, and each word has been seen after the one before."""
    numbers, texts, rows, probability = {"": 0}, [""], [[0, 0, 0]], [1.0]
    steps = list(_steps(prompt, style, endings))
    all_keys = key_of("\n".join(step.before + step.added for step, _ in steps)).split("\n")
    for ((before, added, chance, *_), is_whole), keys in zip(steps, all_keys, strict=False):
        parent = numbers[keys[: len(before)]]
        for size in range(len(before) + 1, len(keys) + 1):
            if (node := numbers.setdefault(keys[:size], len(rows))) == len(rows):
                texts.append((before + added)[:size])
                rows.append([parent, ord(keys[size - 1]), 0])
                probability.append(0.0)
            probability[node], parent = min(probability[node] + chance, probability[parent]), node
        rows[parent][MARKS] |= ENDS_WORD * is_whole | ENDS_SENTENCE * (added[-1] in _SENTENCE_ENDS)
    return texts, Tree(np.array(rows, np.int64), np.array(probability))


def _steps(prompt: Prompt, style: Style, endings: Endings) -> Iterator[tuple[_Step, bool]]:
    """The likely steps, a word further at a time, and whether an offer may end with each."""
    model = prompt.segmenter.model
    vocabulary, steps = model.vocabulary, _first_steps(prompt, style)
    wanted = table.Wanted(vocabulary.classes, PUNCTUATION, 0, len(vocabulary), 1)
    while steps:
        contexts = np.array([step.context for step in steps], np.int32)
        words = np.array([for_model(model.table, step.word) for step in steps], np.int32)
        states = table.step(model.table, contexts, words)[1]
        whole = are_whole(endings, states).tolist() if steps[0].before else [True] * len(steps)
        yield from zip(steps, whole, strict=True)
        following, shares = table.likeliest(model.table, states, wanted, _LATER_WORDS)
        chances = shares * np.array([[step.probability] for step in steps])
        earlier, steps = steps, []
        for row, column in np.argwhere(chances >= UNLIKELY).tolist():
            before, word = earlier[row].before + earlier[row].added, following.item(row, column)
            if before[-1] not in _SENTENCE_ENDS and len(before) < continuations.LONGEST:
                added = style.joined([style.word(vocabulary[word])], before)
                steps.append(
                    _Step(before, added, chances.item(row, column), states.item(row), word)
                )


def _first_steps(prompt: Prompt, style: Style) -> list[_Step]:
    if not (found := openers(prompt)):
        best = ranked(prompt, _FIRST_WORDS, PUNCTUATION, style.after_latin).candidates
        found = [one for one in best if one.matched or one.typed]
    return [
        _Step("", shown(prompt, style, one).append, one.probability, one.context, one.word)
        for one in found
        if one.probability >= UNLIKELY
    ]
