"""`index` and `kwic` as whole processes, beside tokengrams."""

import random
import time

from harness import DATA, SCRATCH, program, report, run

ENGLISH = DATA / "mono/en.txt"


def tokengrams() -> None:
    """It gets ready-made ids, and neither reads text nor syncs a file."""
    import numpy
    from tokengrams import InMemoryIndex

    numbers: dict[str, int] = {}
    ids = [numbers.setdefault(word, len(numbers)) for word in ENGLISH.read_text(encoding="utf-8").split()]
    numpy.array(ids, dtype="<u4").tofile(SCRATCH / "en.ids")
    start = time.perf_counter()
    index = InMemoryIndex.from_token_file(str(SCRATCH / "en.ids"), vocab=max(len(numbers), 1 << 17))
    report("tokengrams, suffix array alone", f"{time.perf_counter() - start:.3f} s")
    phrases = [ids[(at := n * (len(ids) // 10_001)) : at + 1 + n % 5] for n in range(10_000)]
    start = time.perf_counter()
    for phrase in phrases:
        index.count(phrase)
    report("tokengrams, 10,000 counts", f"{time.perf_counter() - start:.3f} s")


def speed() -> None:
    saved, same = SCRATCH / "index.lxm", SCRATCH / "same.txt"
    same.write_text("a " * 10_000_000)
    dump = SCRATCH / "dump.txt"
    dump.write_text(random.Random(0).randbytes(25_000_000).hex())
    for name, layout, files in [
        ("one token of 50 MB", "text", [dump]),
        ("ten million identical tokens", "tokens", [same]),
        ("zh.txt", "lines", [DATA / "mono/zh.txt"]),
        ("en.txt, tokenised", "lines", [ENGLISH]),
        ("en.txt", "tokens", [ENGLISH]),
    ]:
        cost = run(program("index"), *files, "--from", layout, "-o", saved)
        report(f"index {name}", cost, f"file {saved.stat().st_size / 1e6:.1f} MB")
    report(
        "kwic the --sort right --all", run(program("kwic"), "the", saved, "--sort", "right", "--all", "--format", "tsv")
    )
    tokengrams()
