"""What the hmm commands share."""

import os
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

import click

from markovtext.cli import options
from markovtext.cli.output import table
from markovtext.corpus.sources import Loading
from markovtext.errors import InputError

if TYPE_CHECKING:
    from markovtext.hmm.chain import MarkovChain
    from markovtext.hmm.model import HMM
    from markovtext.hmm.results import Sheet

name = click.argument("name", metavar="HMM", type=options.FILE)
seed = click.option(
    "--seed", type=options.SEED, metavar="N", help="The same seed gives the same result."
)


def load(name: str, loading: Loading) -> "tuple[MarkovChain, HMM | None]":
    """The chain, and the HMM around it if the file has emissions."""
    from markovtext.corpus.sources import lines_of
    from markovtext.hmm import storage
    from markovtext.hmm.chain import MarkovChain
    from markovtext.hmm.model import HMM

    if name in storage.EXAMPLES or not (name == "-" or os.path.exists(name)):
        fields = storage.read(name, **options.decoding(loading))
    else:
        fields = storage.parse("\n".join(lines_of(name, loading)), name)
    try:
        if "emission" in fields:
            return (model := HMM(**fields)).chain, model
        return MarkovChain(**fields), None
    except InputError as error:
        raise InputError(f"{name}: {error}") from None


def lines_of_sheets(sheets: "Iterable[Sheet]") -> Iterator[str]:
    """Each table under its title."""
    for title, columns, rows in sheets:
        yield from [title, *table([columns, *rows], aligned=True), ""]
