"""The hmm commands."""

import click

from markovtext.cli.hmm.fit import fit
from markovtext.cli.hmm.inspect import forecast, sample, show
from markovtext.cli.hmm.sequences import decode, posterior, score


@click.group(commands=[score, decode, posterior, fit, sample, forecast, show])
def hmm() -> None:
    """Any hidden Markov model or Markov chain.

    HMM is a JSON file, or one of the examples: weather, health and boxes.

    \b
    Example:
      markovtext hmm decode weather walk shop clean --trace
    """
