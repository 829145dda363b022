"""Timing calls and processes, and printing the tables."""

import gc
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

MARKOVTEXT = str(Path(sys.executable).with_name("markovtext"))

# A child's peak memory starts from its parent's, so a small process in between does the measuring.
_MEASURE = """
import resource, subprocess, sys, time
began = time.perf_counter()
subprocess.run(sys.argv[1], shell=True, check=True, stdout=subprocess.DEVNULL)
print(time.perf_counter() - began, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


class Timing(NamedTuple):
    seconds: float
    megabytes: float | None = None
    result: Any = None


Job = Callable[[], Timing]


def call(function: Callable[[], Any], times: int = 1) -> Job:
    """A job that calls a function so many times, and reports the mean."""

    def job() -> Timing:
        gc.collect()
        gc.freeze()  # the benchmark's own data is not the callee's to pay for
        began = time.perf_counter()
        for _ in range(times):
            result = function()
        return Timing((time.perf_counter() - began) / times, None, result)

    return job


def process(command: str) -> Job:
    """A job that runs a shell command."""

    def job() -> Timing:
        done = subprocess.run(
            [sys.executable, "-c", _MEASURE, command], capture_output=True, text=True
        )
        if done.returncode:
            raise RuntimeError(f"{command} failed:\n{done.stderr}")
        seconds, peak = map(float, done.stdout.split())
        return Timing(seconds, peak / (1e6 if sys.platform == "darwin" else 976.6))

    return job


def megabytes(pid: int) -> int:
    """The memory that a process holds now."""
    return int(re.search(r"VmRSS:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) // 977


def race(*jobs: Job, rounds: int = 5) -> list[Timing]:
    """The best time of each job. They take turns, so a busy moment is fair to all."""
    runs = [[job() for job in jobs] for _ in range(rounds)]
    return [min(column, key=lambda run: run.seconds) for column in zip(*runs, strict=True)]


def has(*peers: str) -> bool:
    """Whether these modules or programs are installed. One that is not is named as skipped."""
    missing = [peer for peer in peers if not (find_spec(peer) or shutil.which(peer))]
    if missing:
        row(f"skipped: {', '.join(missing)} is not installed")
    return not missing


def heading(title: str, *columns: str) -> None:
    print(f"\n### {title}\n")
    row(*columns)
    row(*["---"] * len(columns))


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def shown(timing: Timing) -> str:
    seconds = timing.seconds
    scale, unit = (1, "s") if seconds >= 1 else (1e3, "ms") if seconds >= 1e-3 else (1e6, "µs")
    return f"{seconds * scale:.3g} {unit}" + (
        f", {timing.megabytes:,.0f} MB" if timing.megabytes else ""
    )


def races(title: str) -> None:
    heading(title, "work", "markovtext", "peer", "its time", "ratio")


def versus(work: str, ours: Job, peer: str, theirs: Job, rounds: int = 5) -> tuple[Any, Any]:
    """Print one row of `races`, and return both results."""
    mine, other = race(ours, theirs, rounds=rounds)
    compare(work, mine, peer, other)
    return mine.result, other.result


def compare(work: str, mine: Timing, peer: str, other: Timing) -> None:
    ratio = other.seconds / mine.seconds
    row(
        work,
        shown(mine),
        peer,
        shown(other),
        f"{ratio:,.0f}x" if ratio > 100 else f"{ratio:.2g}x" if ratio < 1 else f"{ratio:.1f}x",
    )


def agree(what: str, holds: object) -> None:
    if not holds:
        raise SystemExit(f"the answers differ: {what}")
