"""The tagger's constants. They were chosen on held-out text, and are saved with each model."""

from collections.abc import Mapping
from typing import Any, NamedTuple

NEVER = -1e9  # A prior that no word gets by, and that JSON can hold.


class Tuning(NamedTuple):
    """Costs, margins and priors are in nats."""

    # States and entries
    specialised: int = 5  # a word seen this often has states of its own
    new_tag_weight: float = 0.25  # a guess at a known word's tags counts as so many uses
    new_tag_floor: float = 0.005  # a tag that a word was not seen with is tried only above this

    # Witten-Bell's κ for each kind of context
    after_state: float = 6.0
    after_tags: float = 50.0
    after_tag_state: float = 30.0
    after_state_tag: float = 24.0
    after_states: float = 12.0
    word_after_tag: float = 4.5
    word_after_state: float = 5.0
    shape_trust: float = 15.0  # uses' worth of trust in a tag's usual shapes
    discount: float = 0.5  # off each count of a word in a context, since single sightings mislead
    shift: float = 0.8  # two contexts overlap in what they tell, so the second counts for less

    # The OOV model
    rare: int = 30  # the words seen this often or less stand in for those never seen
    passes: int = 3
    rate: float = 0.13
    guess_sharpness: float = 1.3  # makes up for weights that stopped short
    scarce: float = 0.002  # a shape's share of the corpus, below which contexts teach nothing of it

    # The priors of listed words that the corpus lacks
    listed_weight: float = 0.06  # Good-Turing cannot know that many entries are phrases here
    usual_odds: float = 1.0  # the usual log odds that the corpus keeps a listed string whole
    most_odds: float = 2.0  # the most that those odds add to a prior
    known_bonus: float = -2.0  # for a word of an n-gram model, beside its frequency there

    # The least prior of a short word that jieba cuts, unless the corpus disputes it
    trusted_listed: float = -14.0  # if it is in jieba's dictionary
    trusted_guessed: float = -15.0  # if jieba's own HMM guessed it
    trusted_beside_knowledge: float = -30.0  # if it was guessed, and an n-gram model lacks it too
    trusted_longer: float = 3.0  # the cost of a third character
    common: float = -7.7  # a one-character word with this prior is no part of a trusted guess

    # Words that no list has
    new_cost: float = 4.0  # of a new word, beyond its spelling
    jieba_bonus: float = 2.0  # for one that jieba finds too
    hopeless: float = 39.0  # a spelling that costs this much is not made longer
    foreign_cost: float = 4.0  # of a foreign name, beyond its characters
    name_cost: float = 1.5  # of a given name after a surname, beyond its characters
    coined_share: float = 0.3  # of ordinary words' tags, in the guess at one of two characters

    # The search
    word_margin: float = 9.0  # how far behind the best cut a word may be and still be tagged
    new_word_margin: float = 6.0  # the same for a new word, which has less to gain from context
    tag_margin: float = 7.5  # how doubtful a tag and its word may be together
    guess_floor: float = 0.02  # a guessed tag is tried if it is this likely beside the best
    beam: float = 5.5  # how far behind the best at its position a path may be
    sharpness: float = 0.8  # the model is too sure of itself; this calibrates its confidence

    @classmethod
    def of(cls, saved: Mapping[str, Any]) -> Tuning:
        """From a model's file, which may lack some constants and have others that are gone."""
        usual = cls._field_defaults.items()
        return cls._make(type(value)(saved.get(name, value)) for name, value in usual)
