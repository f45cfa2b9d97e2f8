"""Collections of copies of en.txt. `LEXOMETRY_COPIES=38` makes a billion tokens, in 20 GB."""

import os
import shutil
import subprocess
import time
import zlib
from pathlib import Path

from harness import DATA, SCRATCH, Cost, program, report, run

COPIES = int(os.environ.get("LEXOMETRY_COPIES", "10"))
FOLDER = SCRATCH / "collections"


def copies(source: Path, count: int) -> list[Path]:
    """In each copy but the first, one word in eight of those with seven letters or more is new."""
    lines = source.read_bytes().split(b"\n")
    words = {word for line in lines for word in line.split(b" ") if len(word) >= 7 and word.isalpha()}
    paths = [FOLDER / f"{number:03}{source.suffix}" for number in range(count)]
    for number, path in enumerate(paths):
        ending = bytes([97 + number // 26, 97 + number % 26])
        new = {word: word + ending for word in words if number and zlib.crc32(word + ending) // 7 % 8 == 0}
        with path.open("wb") as out:
            out.writelines(b" ".join([new.get(word, word) for word in line.split(b" ")]) + b"\n" for line in lines)
    return paths


def run_mapped(*command: object) -> Cost:
    """Like `run`, with the peak of the memory that is not mapped from files, as Linux reports it."""
    start, peak = time.perf_counter(), 0
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            status = Path(f"/proc/{process.pid}/status").read_text().splitlines()
            peak = max([peak, *(int(line.split()[1]) for line in status if line.startswith("RssAnon"))])
            time.sleep(0.01)
    if process.returncode:
        raise SystemExit(f"{command[0]} failed")
    return Cost(time.perf_counter() - start, peak * 1024 / 1e6)


def fastest(name: str, *arguments: object) -> str:
    """The best time of seven runs."""
    return f"{min(run(program(name), *arguments).seconds for _ in range(7)):.3f} s"


def build(name: str, files: list[Path], *flags: str) -> Path:
    collection = FOLDER / f"{name}.lxc"
    cost = run(program("index"), *files, "-o", collection, *flags)
    shards = list(collection.glob("*.lxm"))
    size = sum(shard.stat().st_size for shard in shards) / 1e9
    report(f"index {len(files)} copies {' '.join(flags)}", cost, f"{len(shards)} shards, {size:.2f} GB")
    return collection


def ask(collection: Path) -> None:
    report("count `of the`", fastest("kwic", "of the", collection, "--count"))
    report("first page of `of the`", fastest("kwic", "of the", collection))
    report("`water`, sorted right", fastest("kwic", "water", collection, "--sort", "right"))
    report("collocates of `water`", fastest("collocates", "water", collection))
    ngrams = ["--max-len", 4, "--min-frequency", 50]
    report("n-grams to length 4 seen 50 times", run_mapped(program("ngrams"), collection, *ngrams))


def change(collection: Path, files: list[Path]) -> None:
    small = FOLDER / "small.txt"
    with files[-1].open("rb") as last:
        small.write_bytes(b"".join(last.readlines(1_000_000)))
    index = [program("index"), "-o", collection]
    report("add 1 MB", run(*index, small, "--from", "tokens"))
    report("index the same files again", run(*index, *files, "--from", "tokens"))
    report("remove a file", run(*index, "--remove", small))
    report("verify", run_mapped(*index, "--verify"))


def speed() -> None:
    shutil.rmtree(FOLDER, ignore_errors=True)
    FOLDER.mkdir(parents=True)
    try:
        files = copies(DATA / "mono/en.txt", COPIES)
        shutil.rmtree(build("one", files[:1], "--from", "tokens"))
        for flags in [[], ["--memory", "300"]][: 2 if COPIES <= 10 else 1]:
            collection = build("all", files, "--from", "tokens", *flags)
            ask(collection)
            change(collection, files)
            shutil.rmtree(collection)
        tagged = [FOLDER / f"{number:03}.vrt" for number in range(min(COPIES, 10))]
        for link in tagged:
            link.symlink_to(DATA / "annotated/en.vrt")
        query = '[pos="ADJ"] "plans"'
        report(query, fastest("kwic", query, "--cql", build("tagged", tagged), "--count"))
    finally:
        shutil.rmtree(FOLDER)
