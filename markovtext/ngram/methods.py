"""The table of smoothing methods. A new method is a function and an entry here."""

from collections.abc import Callable
from typing import NamedTuple

from markovtext.ngram import smoothing, textbook
from markovtext.ngram.smoothing import Corpus
from markovtext.runtime.arrays import Floats


class Method(NamedTuple):
    """How a model's probabilities are made, and what follows from that."""

    estimate: Callable[[Corpus], tuple[Floats, Floats]] | None  # probabilities and back-offs
    is_classroom: bool = False  # answers are its bare fractions: no completions, no cache

    @property
    def has_counts(self) -> bool:
        """Whether it starts from counts, which the model then keeps."""
        return self.estimate is not None


IMPORTED, MIXED = "imported", "mixed"
METHODS = {
    "kneser-ney": Method(smoothing.kneser_ney),
    "none": Method(smoothing.relative_frequency, is_classroom=True),
    "add-k": Method(textbook.add_k),
    "good-turing": Method(textbook.katz),
    "witten-bell": Method(textbook.witten_bell),
    "interpolated": Method(textbook.deleted_interpolation),
    IMPORTED: Method(None),
    MIXED: Method(None),
}
SMOOTHINGS = [name for name, method in METHODS.items() if method.has_counts]
