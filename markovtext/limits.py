"""How large a request may be. docs/limits.md lists these for users."""

from collections.abc import Collection
from operator import index

from markovtext.errors import InputError

ORDER = 5
K = 100_000
PATHS = 1_000  # --n-best, and k for phrases and blanks
PHRASE_WORDS = 10
BLANKS = 10
GENERATED_TEXTS = 10_000_000
GENERATED_WORDS = 100_000  # in one text
CORPUS_TOKENS = 2**32 - 1  # counts are uint32
NGRAMS = 2**31 - 1  # nodes are int32
HISTORY_CHARACTERS = 50_000_000  # with one for the end of each text
TAGS = 1_000
PINYIN_CHARACTERS = 2_000  # in one input
N_BEST_CHARACTERS = 2_000  # in a line that is given n best taggings
STATES = 2_000
STEPS = 100_000_000  # of a sample
CELLS = 300_000_000  # in a table that an HMM algorithm keeps, such as steps × states
TRACE_STEPS = 1_000
PLOT_STEPS = 60
PLOT_NAMES = 100
DIAGRAM_STATES = 12
WINDOW = 20  # words on each side, for collocations
ARCHIVE_RATIO = 200  # an archive may unpack to this many times its size,
ARCHIVE_BYTES = 128 << 20  # or to this size, whichever is more
SHEET_CELLS = 10_000_000  # in the rectangle around a sheet's cells, unless a tenth are filled
LINE_CHARACTERS = 100_000_000


def within(name: str, value: int, most: int, lowest: int = 1) -> None:
    """Refuse a whole number outside [lowest, most]."""
    try:
        if lowest <= index(value) <= most:
            return
    except TypeError:
        raise InputError(f"{name} must be a whole number, not {value!r}") from None
    raise InputError(f"{name} must be from {lowest:,} to {most:,}, not {value:,}")


def one_of(name: str, value: object, choices: Collection[str]) -> None:
    """Refuse a value that is not among `choices`."""
    if value not in choices:
        raise InputError(f"{name} must be one of {', '.join(choices)}, not {value!r}")


def check_seed(seed: int | None) -> None:
    """Refuse a seed that numpy would."""
    if seed is not None:
        within("seed", seed, 2**128, lowest=0)


def kept_for_training(size: int, holdout: float) -> int:
    """How many of `size` items are left when the last share `holdout` is set aside."""
    if not 0 < holdout < 1:
        raise InputError(f"holdout must be a share between 0 and 1, such as 0.1, not {holdout}")
    if size < 2:
        raise InputError("holdout needs a corpus of at least two sentences")
    return min(max(round(size * (1 - holdout)), 1), size - 1)
