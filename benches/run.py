"""Run the comparisons with peers, or the accuracy runs: run.py speed|accuracy [SUITE...]"""

import importlib
import subprocess
import sys

from harness import ROOT, SCRATCH


def main(kind: str, names: list[str]) -> None:
    SCRATCH.mkdir(parents=True, exist_ok=True)
    subprocess.run(["cargo", "build", "--release", "--examples", "-p", "lexometry-examples"], cwd=ROOT, check=True)
    for name in names or sorted(path.stem for path in (ROOT / "benches/suites").glob("*.py")):
        print(f"\n== {name}", flush=True)
        suite = importlib.import_module(f"suites.{name}")
        if hasattr(suite, kind):
            getattr(suite, kind)()
        if kind == "speed" and (ROOT / f"benches/{name}.rs").exists():
            bench = ["cargo", "bench", "-p", "lexometry-benches", "--features", "peers", "--bench", name]
            subprocess.run(bench, cwd=ROOT, check=True)


if __name__ == "__main__":
    if len(sys.argv) < 2 or sys.argv[1] not in ("speed", "accuracy"):
        sys.exit(__doc__)
    main(sys.argv[1], sys.argv[2:])
