"""What the speed and accuracy suites share: the data, the programs, timing and scoring."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
DATA = Path(os.environ.get("LEXOMETRY_DATA", Path.home() / ".cache/lexometry-data"))
PROGRAMS = Path(os.environ.get("LEXOMETRY_PROGRAMS", ROOT / "target/release/examples"))
SCRATCH = ROOT / "target/bench-scratch"


@dataclass(frozen=True)
class Cost:
    """Wall time and peak memory of one whole process."""

    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.3f} s, {self.megabytes:.0f} MB"


def program(name: str) -> Path:
    """One of the example programs, built for release."""
    return PROGRAMS / name


def run(*command: object, output: Path | None = None) -> Cost:
    """Run a command, with its standard output in `output`, and measure it with GNU time."""
    SCRATCH.mkdir(parents=True, exist_ok=True)
    with open(output or os.devnull, "wb") as out, tempfile.NamedTemporaryFile("r") as memory:
        timed = ["/usr/bin/time", "-f", "%M", "-o", memory.name, *map(str, command)]
        start = time.perf_counter()
        done = subprocess.run(timed, stdout=out, stderr=subprocess.PIPE, check=False)
        seconds = time.perf_counter() - start
        if done.returncode:
            sys.exit(f"{command[0]} failed:\n{done.stderr.decode(errors='replace')}")
        return Cost(seconds, int(memory.read()) * 1024 / 1e6)


def capped(name: str, *arguments: object) -> tuple[int, Cost, str]:
    """Run a program within 8 GB and a minute. Gives its status, its cost and its last message."""
    with tempfile.NamedTemporaryFile("r") as memory:
        limits = ["timeout", "60", "prlimit", f"--as={8 * 10**9}"]
        command = ["/usr/bin/time", "-qf", "%M", "-o", memory.name, *limits, program(name), *arguments]
        start = time.perf_counter()
        done = subprocess.run(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=False)
        cost = Cost(time.perf_counter() - start, int(memory.read()) * 1024 / 1e6)
    return done.returncode, cost, "".join(done.stderr.decode(errors="replace").splitlines()[-1:])


def limit(what: str, below: Sequence[object], above: Sequence[object] = (), refused: bool = True) -> None:
    """Try a limit with two commands. The one above it must be `refused` with a message, or else work too."""
    for side, command, expected in [("below", below, [0]), ("above", above, [1, 2] if refused else [0])]:
        if command:
            status, cost, message = capped(str(command[0]), *command[1:])
            report(f"{what}, {side}", "as stated" if status in expected else f"STATUS {status}", cost, message[:100])


def score(scorer: str, *files: object) -> dict[str, float]:
    """The figures that `score.py` gives these files."""
    command = [sys.executable, str(ROOT / "benches/score.py"), scorer, *map(str, files)]
    figures: dict[str, float] = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    return figures


def report(work: str, *results: object) -> None:
    """Print one row of results."""
    print(f"{work:<56}", *results, sep="  ", flush=True)
