"""`python -m markovtext`."""

from markovtext.cli import run

if __name__ == "__main__":
    run()
