"""Run the comparisons with peers, the accuracy runs, or the limits: run.py speed|accuracy|limits [SUITE...]"""

import importlib
import os
import subprocess
import sys

from harness import ROOT, SCRATCH


def main(kind: str, names: list[str]) -> None:
    SCRATCH.mkdir(parents=True, exist_ok=True)
    if "LEXOMETRY_PROGRAMS" not in os.environ:
        subprocess.run(["cargo", "build", "--release", "--examples", "-p", "lexometry-examples"], cwd=ROOT, check=True)
    for name in names or sorted(path.stem for path in (ROOT / "benches/suites").glob("*.py")):
        suite = importlib.import_module(f"suites.{name}")
        if hasattr(suite, kind):
            print(f"\n== {name}", flush=True)
            getattr(suite, kind)()
        if kind == "speed" and (ROOT / f"benches/{name}.rs").exists():
            bench = ["cargo", "bench", "-p", "lexometry-benches", "--features", "peers", "--bench", name]
            subprocess.run(bench, cwd=ROOT, check=True)


if __name__ == "__main__":
    if len(sys.argv) < 2 or sys.argv[1] not in ("speed", "accuracy", "limits"):
        sys.exit(__doc__)
    main(sys.argv[1], sys.argv[2:])
