"""`ngrams` as a whole process, beside NLTK, gensim and Colibri on the first 70,000 lines of en.txt."""

import itertools
import subprocess
import time
from collections.abc import Callable

from harness import DATA, ROOT, SCRATCH, program, report, run

SLICE = SCRATCH / "slice.txt"


def timed(name: str, work: Callable[[], object]) -> None:
    start = time.perf_counter()
    work()
    report(name, f"{time.perf_counter() - start:.3f} s")


def colibri() -> None:
    import colibricore

    encoder = colibricore.ClassEncoder()
    encoder.build(str(SLICE))
    encoder.encodefile(str(SLICE), str(SCRATCH / "slice.dat"))
    options = colibricore.PatternModelOptions(mintokens=2, maxlength=6, quiet=True)
    timed(
        "Colibri, on encoded text",
        lambda: colibricore.UnindexedPatternModel().train(str(SCRATCH / "slice.dat"), options),
    )


def speed() -> None:
    from gensim.models.phrases import Phrases
    from nltk.collocations import BigramCollocationFinder
    from nltk.metrics import BigramAssocMeasures

    with open(DATA / "mono/en.txt", encoding="utf-8") as text:
        lines = [line.split() for line in itertools.islice(text, 70_000)]
    SLICE.write_text("".join(" ".join(line) + "\n" for line in lines), encoding="utf-8")
    ngrams = [program("ngrams"), SLICE, "--from", "tokens", "--case-sensitive", "--keep-punctuation"]
    report("tokens", sum(map(len, lines)))
    report(
        "all bigrams, scored and written", run(*ngrams, "--window", 1, "--min-frequency", 1, "--all", "--format", "tsv")
    )
    timed("NLTK", lambda: BigramCollocationFinder.from_documents(lines).score_ngrams(BigramAssocMeasures.pmi))
    timed("gensim", lambda: Phrases(lines, min_count=1).export_phrases())
    report("n-grams to length 6, counted", run(*ngrams, "--min-len", 1, "--max-len", 6, "--count"))
    colibri()


def accuracy() -> None:
    subprocess.run(["cargo", "bench", "-p", "lexometry-benches", "--bench", "gold_scores"], cwd=ROOT, check=True)
