"""Suggestions as users see them: in the text's script, with no twins and nothing blocked."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from markovtext.associate.prompt import Prompt
from markovtext.associate.ranking import Candidate, candidates
from markovtext.associate.style import Style
from markovtext.text.blocklist import Blocklist


class Suggestion(NamedTuple):
    """One way to go on."""

    word: str
    append: str  # what to add to the text: all of a next word, or the rest of a half-typed one
    probability: float
    count: int  # type: ignore[assignment]  # after the words that matched
    matched: int = 0  # how many of the text's last words the corpus has before it


def suggest(
    prompt: Prompt, style: Style, k: int, lowest_class: int, block: Blocklist
) -> list[Suggestion]:
    """The k best."""

    def search(n: int) -> list[Suggestion]:
        found = candidates(prompt, n, lowest_class, style.after_latin)
        return [shown(prompt, style, one) for one in found]

    if not (block or style.traditional):  # which may write two words alike
        return search(k)
    return first_kept(search, lambda found: allowed(found, style.text, block), k, 2**31)


def shown(prompt: Prompt, style: Style, candidate: Candidate) -> Suggestion:
    """A candidate in the script and spacing of the text."""
    number, typed, _, matched, count, probability = candidate
    word = style.word(prompt.history.stack[number])
    if typed:
        return Suggestion(style.completed(word, typed), word[typed:], probability, count, matched)
    return Suggestion(word, style.appended(word), probability, count, matched)


def allowed(found: Iterable[Suggestion], text: str, block: Blocklist) -> Iterator[Suggestion]:
    """Leave out what is blocked, and what appends the same as a better suggestion."""
    seen = set()
    for one in found:
        if one.append not in seen and not (
            block and (block.blocks(one.append, text) or block.blocks(one.word))
        ):
            seen.add(one.append)
            yield one


def first_kept[T, U](
    search: Callable[[int], list[T]], keep: Callable[[list[T]], Iterable[U]], k: int, most: int
) -> list[U]:
    """The first k results that `keep` lets through. `search(n)` gives the n best, and is asked
    for more and more, up to `most`."""
    wanted = k
    while True:
        found = search(wanted)
        kept = list(islice(keep(found), k))
        if len(kept) == k or len(found) < wanted or wanted >= most:
            return kept
        wanted = min(4 * wanted, most)
