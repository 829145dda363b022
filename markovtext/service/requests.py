"""What may be asked, within limits that are set for typing.

A request is data only: where the Python API takes the name of a file, a request takes a list.
"""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

BODY_BYTES = 65_536
TEXT, PINYIN, ENTRIES = 10_000, 200, 200
K, N, WORDS, MAX_WORDS, N_BEST = 50, 20, 5, 200, 10
STATES, STEPS = 8, 30

Entry = Annotated[str, Field(max_length=50)]
Entries = Annotated[list[Entry], Field(max_length=ENTRIES)]
Dictionary = Entries | Annotated[dict[Entry, Entry | None], Field(max_length=ENTRIES)]
Many = Annotated[int, Field(ge=1, le=K)]
Row = Annotated[list[Annotated[float, Field(ge=0, le=1)]], Field(min_length=1, max_length=STATES)]
Names = Annotated[list[Entry], Field(min_length=1, max_length=STATES)]


class Request(BaseModel):
    """A key that is not known is refused, and so is a value of another type."""

    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False)


class Text(Request):
    text: str = Field(max_length=TEXT)


class Suggest(Text):
    k: Many = 5
    words: int = Field(default=1, ge=1, le=WORDS)
    attested: bool = False
    before: bool = False
    no_complete: bool = False
    punctuation: bool = False
    block: Entries = []
    user_dict: Dictionary = []


class Fill(Text):
    k: Many = 5
    punctuation: bool = False
    block: Entries = []


class Generate(Request):
    text: str = Field(default="", max_length=TEXT)
    n: int = Field(default=1, ge=1, le=N)
    seed: int | None = Field(default=None, ge=0, lt=2**63)
    temperature: float | None = Field(default=None, ge=0, le=100)
    top_k: Many | None = None
    max_words: int = Field(default=60, ge=1, le=MAX_WORDS)
    block: Entries = []


class Score(Text):
    trace: bool = False


class Pinyin(Request):
    text: str = Field(max_length=PINYIN)
    k: Many = 1
    context: str = Field(default="", max_length=TEXT)
    scheme: Literal["full", "xiaohe", "ziranma", "microsoft"] = "full"
    fuzzy: bool = False
    strict: bool = False
    traditional: bool = False
    first_words: bool = Field(default=False, description="Also give the likeliest first words.")
    block: Entries = []
    user_dict: Dictionary = []


class Cut(Text):
    user_dict: Dictionary = []


class Tag(Cut):
    pretokenized: bool = False
    jieba_words: bool = False
    confidence: bool = False
    n_best: int | None = Field(default=None, ge=1, le=N_BEST)
    universal: bool = False
    explain: bool = False
    format: Literal["text", "conllu", "csv"] | None = Field(
        default=None, description="Also give this form, as `written`."
    )


class Collocations(Request):
    text: str = Field(min_length=1, max_length=50)
    measure: Literal["logdice", "pmi", "log-likelihood", "t-score"] = "logdice"
    window: int = Field(default=1, ge=1, le=WORDS)
    side: Literal["both", "left", "right"] = "both"
    tag: Entry | Entries | None = None
    min_count: int = Field(default=3, ge=1, le=10**9)
    examples: int = Field(default=0, ge=0, le=N_BEST)
    k: Many = 20


class Trace(Request):
    text: str = Field(max_length=STEPS * 50, description=f"Up to {STEPS} observations.")
    states: Names
    symbols: Names
    start: Row
    transition: list[Row] = Field(max_length=STATES)
    emission: list[Row] = Field(max_length=STATES)
