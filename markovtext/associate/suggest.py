"""Suggestions as users see them: in the text's script, with no twins and nothing blocked."""

from collections.abc import Iterable, Iterator

from markovtext.associate.cache_model import Memories
from markovtext.associate.openers import openers
from markovtext.associate.prompt import Prompt
from markovtext.associate.ranking import Candidate, ranked
from markovtext.associate.recall import Recall
from markovtext.associate.style import Style
from markovtext.associate.suggestion import BACK_OFF, FITTING, NEARBY, SEEN, Offer, Suggestion
from markovtext.associate.widening import first_kept
from markovtext.text.blocklist import Blocklist

_SCREEN = 5  # So many are always ranked, so that asking for fewer gives the first of those.
_SPARE = 3  # The cache model may put these before the others.
_LIKELY = 0.05
_POOL = 32  # A word with evidence comes first, unless over so many that have none are likelier.


def suggest(
    prompt: Prompt, style: Style, memories: Memories, k: int, lowest_class: int, block: Blocklist
) -> list[Offer]:
    """The k best. If the prompt `completes`, those with evidence come first."""
    recall = Recall(prompt, style, memories, 1, lowest_class) if memories else None
    opening = openers(prompt) if prompt.completes else []
    # A unigram model has nothing but back-off.
    by_evidence = prompt.completes and (prompt.segmenter.model.settings.order > 1 or bool(opening))

    def search(n: int) -> list[Offer]:
        if not (by_evidence or recall):
            found = ranked(prompt, n, lowest_class, style.after_latin).candidates
            return [Offer(shown(prompt, style, one)) for one in found]
        size = max(n, _SCREEN)
        best, between_words = _by_evidence(prompt, style, opening, size, lowest_class)
        offers = [Offer(shown(prompt, style, one), evidence) for one, evidence in best]
        if recall:
            offers = recall.mixed(offers, between_words, size + 2)
            offers.sort(key=lambda one: -one.suggestion.probability)
        if by_evidence:
            # Words that were met somewhere are chosen first, and those that fit here shown first.
            offers = sorted(offers, key=lambda one: one.evidence not in (NEARBY, SEEN))[:size]
            offers.sort(key=lambda one: (one.evidence < FITTING, -one.suggestion.probability))
        return offers[:n]

    if not (block or style.traditional):  # which may write two words alike
        return search(k)
    return first_kept(search, lambda found: allowed(found, style.text, block), k, 2**31)


def _by_evidence(
    prompt: Prompt, style: Style, opening: list[Candidate], n: int, lowest_class: int
) -> tuple[list[tuple[Candidate, int]], float]:
    """A few more than the model's n best, with their evidence; and `Ranking.between_words`."""
    for size in n + _SPARE, n + _POOL:
        found, between_words = ranked(prompt, size, lowest_class, style.after_latin)
        found = _with_openers(found, opening)
        evidence = [SEEN] * len(opening)
        evidence += [_evidence(one, between_words) for one in found[len(opening) :]]
        if not prompt.completes or evidence.count(SEEN) >= n or len(found) < size:
            break
    pairs = zip(found, evidence, strict=True)
    best = sorted(pairs, key=lambda pair: prompt.completes and pair[1] != SEEN)
    return best[: n + _SPARE], between_words


def _evidence(candidate: Candidate, between_words: float) -> int:
    """Any word that begins with the text's last character may complete it, as 理论 does 办理. That
    is evidence only if the word is likely, or was seen after the word before."""
    if not candidate.typed:
        return SEEN if candidate.matched else BACK_OFF
    is_seen = candidate.matched > 1 or not candidate.before
    return SEEN if is_seen or candidate.probability >= _LIKELY * between_words else FITTING


def _with_openers(found: list[Candidate], opening: list[Candidate]) -> list[Candidate]:
    """The openers, and then the other words with the probability that those leave."""
    if not opening:
        return found
    words, rest = {one.word for one in opening}, 1 - sum(one.probability for one in opening)
    others = (one for one in found if one.word not in words)
    return opening + [one._replace(probability=rest * one.probability) for one in others]


def shown(prompt: Prompt, style: Style, candidate: Candidate) -> Suggestion:
    """A candidate in the script and spacing of the text."""
    number, typed, _, _, matched, count, probability = candidate
    word = style.word(prompt.segmenter.stack[number])
    if typed:
        return Suggestion(style.completed(word, typed), word[typed:], probability, count, matched)
    return Suggestion(word, style.appended(word), probability, count, matched)


def allowed(found: Iterable[Offer], text: str, block: Blocklist) -> Iterator[Offer]:
    """Leave out what is blocked, and what appends the same as a better suggestion."""
    seen = set()
    for offer in found:
        word, append, *_ = offer.suggestion
        if append not in seen and not (
            block and (block.blocks(append, text) or block.blocks(word))
        ):
            seen.add(append)
            yield offer
