"""Supervised training: counts → distributions → packed arrays, and the model file that has them."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from markovtext.corpus.tagged import NO_TAG
from markovtext.errors import InputError, ModelError, Progress
from markovtext.runtime.arrays import lengths, offsets, table
from markovtext.runtime.parallel import together
from markovtext.runtime.store import Stored
from markovtext.tagger.atoms import folded
from markovtext.tagger.estimation import distributions, packing
from markovtext.tagger.estimation.counts import Counts, TaggedSentence, count, merged
from markovtext.tagger.hmm import Hmm
from markovtext.tagger.lexicon import Knowledge, Lexicon, Listed, build_lexicon
from markovtext.tagger.parameters import Parameters, named_arrays
from markovtext.tagger.tuning import Tuning
from markovtext.tagger.unknown import distributional, names
from markovtext.tagger.unknown.oov import OovModel, forms_of, guesses, train_oov
from markovtext.tagger.unknown.priors import with_priors
from markovtext.tagger.unknown.spelling import SpellingModel, train_spelling
from markovtext.text.characters import normalise, script_of
from markovtext.text.hashing import number_words, strings_of

if TYPE_CHECKING:
    from markovtext.ngram.model import BackoffModel

_LARGE = 20_000  # triples of tagged words


def train(
    sentences: Iterable[TaggedSentence],
    order: int,
    base: Stored | None,
    knowing: "BackoffModel | None",
    tuning: Tuning,
    progress: Progress,
) -> Stored:
    """Order 1 is the textbook HMM; order 2 is the full model."""
    parts, learnt = [], None
    if base:
        if "counts.times" not in base.arrays:
            raise ModelError("a tagger saved in format 1 has no counts to add to: train it again")
        parts.append(Counts.from_arrays(_under("counts.", base.arrays), base.meta["tags"]))
        if kept := _under("knowledge.", base.arrays):
            learnt = Knowledge.from_arrays(kept)
    parts.append(count(sentences, bool(base and base.meta["script"] == "simplified")))
    if base:
        _check_tag_set(*parts)
    progress("counting", 0.5)
    counts = merged(parts) if len(parts) > 1 else parts[0]
    word, tag = counts.pairs.T.astype(np.int64)
    tag_counts = table(word, tag, len(counts.words), len(counts.tags), counts.by_pair()).astype(
        np.float32
    )
    uses, sizes = tag_counts.sum(axis=1, dtype=np.int64), lengths(counts.words)
    text = normalise("".join(counts.words))
    script = script_of(text.kinds, np.repeat(uses, sizes))
    by_character = script != "other" and bool(uses[sizes > 1].sum() < 0.02 * uses.sum())

    if knowing:
        progress("learning from the n-gram model", 0.55)
        learnt = distributional.learn(knowing, counts.words, tag_counts, script)
    if learnt:  # it knows better than jieba which strings are words
        tuning = tuning._replace(
            trusted_guessed=min(tuning.trusted_guessed, tuning.trusted_beside_knowledge)
        )
    progress("learning the forms of words", 0.6)
    listed = Listed.beside(counts.words, script)
    main_tag = tag_counts.argmax(axis=1).astype(np.int16)
    lexicon, evidence = build_lexicon(counts, uses, main_tag, listed, learnt)

    def tagging() -> tuple[Hmm, OovModel, distributions.Steps]:
        bounds = offsets(sizes)
        forms = forms_of(folded(text), bounds[:-1], bounds[1:], lexicon)
        ordinary = (sizes == 2) & (lexicon.listing[: len(sizes)] > 0)
        oov = train_oov(forms, tag_counts, tuning, ordinary)
        progress("smoothing", 0.8)
        entries, steps = distributions.entries_of(
            counts, tag_counts, guesses(oov, forms), forms.shapes, order, tuning
        )
        transitions, emissions = together(
            lambda: distributions.transitions(steps, order, tuning),
            lambda: distributions.emissions(entries, steps, order, tuning),
            large,
        )
        hmm = packing.pack(entries, steps.state_tag, transitions, emissions, forms.shapes)
        return hmm, oov, steps

    def finding_words() -> tuple[Lexicon, SpellingModel, names.Names]:
        people, foreign = map(listed.of_part, (names.PERSON, names.TRANSCRIBED))
        finished, spelling = (
            with_priors(lexicon, evidence, counts, tuning),
            train_spelling(counts.words, uses),
        )
        return finished, spelling, names.train_names(counts, people, foreign)

    large = len(counts.times) > _LARGE
    (hmm, oov, steps), (finished, spelling, people) = together(tagging, finding_words, large)
    numerals = number_words(strings_of(counts.numerals))[0]
    parameters = Parameters(hmm, finished, oov, spelling, people, numerals)
    meta = {
        "order": order,
        "tags": counts.tags,
        "script": script,
        "by_character": by_character,
        "sentences": int(counts.times[steps.entry < 0].sum()),
        "words": int(uses.sum()),
        "vocabulary": len(counts.words),
        "knowing": len(learnt.words) if learnt else 0,
        "tag_pairs": distributions.tag_pairs(steps).tolist(),
        "tuning": tuning._asdict(),
        "user_dict": base.meta["user_dict"] if base else {},
    }
    arrays = dict(named_arrays(parameters)) | {f"counts.{n}": a for n, a in counts.arrays().items()}
    arrays |= {f"knowledge.{n}": a for n, a in (learnt.arrays() if learnt else {}).items()}
    return Stored("tagger", meta, arrays)


def _check_tag_set(base: Counts, added: Counts) -> None:
    """A few new tags may join the base's. Another tag set would give its tags to the same words."""
    new = [tag for tag in added.tags if tag not in base.tags]
    if NO_TAG in new:
        raise InputError(
            "these words have no tags, and the base has: tag them, or train without --base"
        )
    is_new = np.isin(added.tags, new)[added.pairs[:, 1]]
    if 2 * len(new) > max(len(added.tags), 2) and np.average(is_new, weights=added.by_pair()) > 0.5:
        usual = [base.tags[i] for i in np.argsort(-np.bincount(base.pairs[:, 1]))[:8]]
        raise InputError(
            f"the corpus has another tag set ({' '.join(new[:8])}) than the base "
            f"({' '.join(usual)} …): use the base's tags, or train without --base"
        )


def _under(prefix: str, arrays: Mapping[str, Any]) -> dict[str, Any]:
    return {
        name.removeprefix(prefix): one for name, one in arrays.items() if name.startswith(prefix)
    }
