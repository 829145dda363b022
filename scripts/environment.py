"""What `demo` and `test` share: the project's virtual environment, on any system."""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def programs(root=ROOT, system=os.name):
    """The folder of the environment's programs."""
    return root / ".venv" / ("Scripts" if system == "nt" else "bin")


def start(program, *arguments, **settings):
    """Start a program of the environment, in the project's root."""
    return subprocess.Popen([str(programs() / program), *arguments], cwd=ROOT, **settings)


def run(program, *arguments):
    """Run one, and end with it if it fails."""
    if status := start(program, *arguments).wait():
        sys.exit(status)


def install(target):
    """Install the project into .venv, which is made by this Python or the one that PYTHON names."""
    if not any(programs().glob("pip*")):
        if python := os.environ.get("PYTHON"):
            subprocess.run([python, "-m", "venv", str(ROOT / ".venv")], check=True)
        elif sys.version_info < (3, 14):  # noqa: UP036
            sys.exit(
                "markovtext needs Python 3.14 or newer: run this with one, or name it in PYTHON"
            )
        else:
            venv.create(ROOT / ".venv", with_pip=True, symlinks=os.name != "nt")
    print(f"Installing {target} into .venv", file=sys.stderr)
    run(
        "python",
        "-m",
        "pip",
        "install",
        "--quiet",
        "--disable-pip-version-check",
        "--editable",
        target,
    )
