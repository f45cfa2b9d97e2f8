"""The installed Python package: its calls, which `python.rs` makes from Rust; its peers; and Dask."""

import functools
import itertools
import shutil
import statistics
import time
import timeit
from collections.abc import Callable
from typing import Any

from harness import DATA, SCRATCH, report

ENGLISH = DATA / "mono/en.txt"


def seconds(work: Callable[[], object], repeats: int = 3) -> float:
    return statistics.median(timeit.repeat(work, number=1, repeat=repeats))


def first_lines(count: int) -> list[str]:
    with open(ENGLISH, encoding="utf-8") as text:
        return list(itertools.islice(text, count))


def calls() -> None:
    import lexometry as lx

    lx.Corpus.read(ENGLISH, format="tokens").save(SCRATCH / "en.lxm")
    english = lx.Corpus.open(SCRATCH / "en.lxm")
    works: dict[str, Callable[[], object]] = {
        "count, rare": lambda: english.count("dialog box"),
        "count, CQL": lambda: english.count("'the' []{0,3} 'of'", cql=True),
        "kwic, rare": lambda: english.kwic("dialog box"),
        "kwic, wildcard": lambda: english.kwic("*ation"),
        "kwic, sorted": lambda: english.kwic("water", sort="right"),
        "collocates": lambda: english.collocates("water"),
        "ngrams": lambda: english.ngrams(max_len=2, min_frequency=50),
    }
    for name, work in works.items():
        report(name, f"{seconds(work, max(5, int(1 / seconds(work)))) * 1e3:.4f} ms")
    lines = len(english.kwic("the"))
    report(f"{lines} lines, found and in pandas", f"{seconds(lambda: english.kwic('the').to_pandas()):.3f} s")


def bigrams() -> None:
    """All three start from lines of tokens, and end with every bigram and its score."""
    import lexometry as lx
    from gensim.models.phrases import Phrases
    from nltk.collocations import BigramCollocationFinder
    from nltk.metrics import BigramAssocMeasures

    lines = first_lines(70_000)

    def ours() -> object:
        corpus = lx.Corpus.from_texts(lines, tokenizer="whitespace")
        return corpus.ngrams(window=1, min_frequency=1, measure="pmi", case_sensitive=True, keep_punctuation=True)

    def nltk() -> object:
        return BigramCollocationFinder.from_documents(map(str.split, lines)).score_ngrams(BigramAssocMeasures.pmi)

    def gensim() -> object:
        return Phrases(map(str.split, lines), min_count=1).export_phrases()

    times = [f"{work.__name__} {seconds(work):.3f} s" for work in (ours, nltk, gensim)]
    report(f"bigrams of {sum(len(line.split()) for line in lines)} tokens", *times)


def from_spacy() -> None:
    import lexometry as lx
    import spacy

    parsed = list(spacy.load("en_core_web_sm").pipe(first_lines(2_500)))
    for docs in (parsed, parsed * 10):
        tokens, work = sum(map(len, docs)), functools.partial(lx.Corpus.from_spacy, docs)
        report(f"from_spacy, {tokens} tokens", f"{tokens / min(timeit.repeat(work, number=1, repeat=3)):,.0f} a second")


def cluster() -> None:
    import lexometry.dask
    from distributed import Client

    copies, path = [SCRATCH / f"en-{number}.txt" for number in range(10)], SCRATCH / "ten.lxc"
    for copy in copies:
        shutil.copyfile(ENGLISH, copy)
    for workers in (1, 2):
        shutil.rmtree(path, ignore_errors=True)
        with Client(n_workers=workers, threads_per_worker=1, memory_limit="2GB", dashboard_address=None):
            start = time.perf_counter()
            big = lexometry.dask.index(copies, path, format="tokens")
            report(f"{workers} workers: index, {len(big)} tokens", f"{time.perf_counter() - start:.1f} s")
            for name, work in counts(big).items():
                report(f"{workers} workers: {name}", f"{seconds(work, 1):.2f} s")
    for name, work in counts(big.corpus).items():
        report(f"tasks of {name}", *task_costs(work(_job=True)))
    shutil.rmtree(path)
    for copy in copies:
        copy.unlink()


def counts(corpus: Any) -> dict[str, Callable[..., Any]]:
    return {
        "count": functools.partial(corpus.count, "'the' []{0,3} 'of'", cql=True),
        "collocates": functools.partial(corpus.collocates, "water"),
        "ngrams": functools.partial(corpus.ngrams, max_len=3, min_frequency=500),
    }


def task_costs(job: Any) -> list[str]:
    """What one shard costs a worker, over all the rounds of a statistic."""
    from lexometry._native import _merge

    counting: list[float] = []
    merging: list[float] = []
    sizes: list[int] = []

    def gather(request: bytes) -> bytes:
        start = time.perf_counter()
        tables = [job.count(shard, request) for shard in range(job.shards)]
        counting.append(time.perf_counter() - start)
        total: bytes = _merge(tables)
        merging.append(time.perf_counter() - start - counting[-1])
        sizes.extend(map(len, tables))
        return total

    job.score(gather)
    return [
        f"{job.shards} shards, {len(counting)} rounds; a shard takes",
        f"{sum(counting) / job.shards:.3f} s to count, {sum(merging) / job.shards:.3f} s to merge",
        f"and gives {sum(sizes) / job.shards / 1e6:.2f} MB",
    ]


def speed() -> None:
    for part in (calls, bigrams, from_spacy, cluster):
        part()
