"""The tagger's constants. They were chosen on held-out text, and are saved with each model."""

from dataclasses import dataclass
from typing import NamedTuple


@dataclass(frozen=True)
class Tuning:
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

    # The guesser. Stopping early is all the regularisation there is
    rare: int = 30  # the words seen this often or less stand in for those never seen
    passes: int = 3
    rate: float = 0.13
    guess_sharpness: float = 1.3  # makes up for weights that stopped short
    scarce: float = 0.002  # a shape's share of the corpus, below which contexts teach nothing of it

    # Words that the corpus lacks
    listed_weight: float = 0.06  # Good-Turing cannot know that many entries are phrases here
    listed_convention: float = 1.0  # the weight of the log odds that the corpus keeps it whole,
    usual_odds: float = 1.0  # less these,
    listed_most: float = 2.0  # and at most this for an entry of jieba's dictionary,
    known_most: float = 2.0  # or this for a word of an n-gram model
    known_bonus: float = -2.0  # for a word of an n-gram model, beside its frequency there
    convention: float = 1.0  # the weight of how often the corpus keeps words of its class whole
    trusted_listed: float = -14.0  # the least prior of a word that jieba cuts, from its dictionary,
    trusted_guessed: float = -15.0  # and by its own HMM, where the corpus has no opinion
    trusted_beside_knowledge: float = -30.0  # the latter, where an n-gram model lacks the word too
    coined_share: float = 0.3  # of the guess at a two-character word that no list has
    trusted_longer: float = 3.0  # less this for a third character
    new_cost: float = 4.0  # of a new word, beyond its spelling
    jieba_bonus: float = 2.0  # for one that jieba finds too
    mixed_cost: float = 20.0  # for one that goes on into digits or letters, or past a dotted name
    hopeless: float = 42.0  # a spelling that costs this much is not made longer
    foreign_cost: float = 4.0  # of a foreign name, beyond its characters
    common: float = -7.7  # a one-character word with this prior is no part of jieba's guesses
    straddling_cost: float = 4.0  # of a corpus word across two of jieba's, as 烤火 in 烧烤 火,
    straddling_below: float = -11.5  # if its prior is below this
    name_cost: float = 1.5  # of a given name after a surname, beyond its characters

    # The search
    word_margin: float = 10.0  # how far behind the best cut a word may be and still be tagged
    new_word_margin: float = 6.0  # the same for a new word, which has less to gain from context
    tag_margin: float = 9.0  # how doubtful a tag and its word may be together
    guess_floor: float = 0.02  # a guessed tag is tried if it is this likely beside the best
    beam: float = 10.0
    sharpness: float = 0.8  # the model is too sure of itself; this calibrates its confidence


class Search(NamedTuple):
    """The part of `Tuning` that kernels use."""

    trusted_listed: float
    trusted_guessed: float
    trusted_longer: float
    new_cost: float
    jieba_bonus: float
    mixed_cost: float
    hopeless: float
    straddling_cost: float
    straddling_below: float
    name_cost: float
    foreign_cost: float
    common: float
    coined_share: float
    word_margin: float
    new_word_margin: float
    tag_margin: float
    guess_floor: float

    @classmethod
    def of(cls, tuning: Tuning) -> "Search":
        """Take its fields."""
        return cls(*(float(getattr(tuning, name)) for name in cls._fields))
