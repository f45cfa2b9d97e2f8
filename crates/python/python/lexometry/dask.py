"""Builds and counts a collection on the workers of a Dask cluster, which share a file system.

Dask schedules the tasks, and runs those of a lost worker again. The Rust library says what is to be
counted, counts it and scores it. This module only carries bytes between the two.
"""

from __future__ import annotations

import functools
import os
import pickle
import time
import uuid
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from typing import TYPE_CHECKING, Any

from lexometry import _native
from lexometry._interop import Bar, note, require
from lexometry._native import Corpus, Table

if TYPE_CHECKING:
    from distributed import Client
    from typing_extensions import Unpack

    from lexometry._native import _Collocates, _Count, _Index, _Keywords, _Ngrams, _Path, _Paths, _Reference, _Trends

distributed = require("distributed", "dask")

__all__ = ["DistributedCorpus", "index", "open"]

MEGABYTE = 1_000_000
# A task reads between so many bytes of source files, unless one file is larger.
SMALLEST_TASK, LARGEST_TASK = 4 * MEGABYTE, 256 * MEGABYTE
# With a few tasks for each thread, none is left working long after the others.
TASKS_PER_THREAD = 4
# How many tables of counts one task merges.
FAN_IN = 4
# Above so many bytes of memory, a worker lets go of the shards that it has mapped.
MAX_RESIDENT = 400 * MEGABYTE


def index(
    paths: _Paths,
    output: _Path,
    *,
    client: Client | None = None,
    task_size: float | None = None,
    **options: Unpack[_Index],
) -> DistributedCorpus:
    """Like `lexometry.index`, with the shards built by workers and committed once.

    A task reads whole files, about `task_size` megabytes of them, on one core and within `memory`.
    """
    cluster = client or distributed.default_client()
    given = _portable(options)
    with closing(_Tasks(cluster, given)) as tasks:

        def build(files: list[tuple[bytes, int]], words: bool) -> list[bytes]:
            size = _task_bytes(files, cluster) if task_size is None else task_size * MEGABYTE
            how = tasks.share(pickle.dumps((os.path.abspath(output), {**given, "words": words})))
            built = [tasks.submit(_build, run, how) for run in _runs(files, size)]
            batches = []
            for batch, notes in tasks.results("building shards", built):
                batches.append(batch)
                for line in notes:
                    note(line)
            return batches

        here: dict[str, Any] = {**given, "_workers": build}
        return DistributedCorpus(_native.index(paths, output, **here), cluster)


def open(path: _Path, *, client: Client | None = None) -> DistributedCorpus:
    """Opens a collection (NAME.lxc) to be counted by the workers of `client`, or of the current client."""
    return DistributedCorpus(Corpus.open(path), client)


class DistributedCorpus:
    """A collection whose counts are made by workers. Its results are those of `corpus`.

    The other methods of `Corpus`, such as `kwic`, work too, and run in this process.
    """

    def __init__(self, corpus: Corpus, client: Client | None = None) -> None:
        if corpus.path is None:
            raise ValueError("workers can only share a collection, NAME.lxc; make one with lexometry.dask.index")
        self.corpus = corpus
        self._client = client

    def where(self, *conditions: str, **values: object) -> DistributedCorpus:
        """The part whose attributes meet some conditions, as for `Corpus.where`."""
        return DistributedCorpus(self.corpus.where(*conditions, **values), self._client)

    def count(self, query: str, **options: Unpack[_Count]) -> int:
        """How often a query matches, as for `Corpus.count`."""
        number: int = self._run("count", query=query, **options)
        return number

    def collocates(self, query: str, **options: Unpack[_Collocates]) -> Table:
        """The words that keep company with a query's hits, as for `Corpus.collocates`."""
        table: Table = self._run("collocates", query=query, **options)
        return table

    def ngrams(self, **options: Unpack[_Ngrams]) -> Table:
        """Repeated phrases, as for `Corpus.ngrams`. Pairs within a `window` are counted in this process."""
        table: Table = self._run("ngrams", **options)
        return table

    def keywords(self, reference: _Reference | DistributedCorpus | None = None, **options: Unpack[_Keywords]) -> Table:
        """The words that set it apart, as for `Corpus.keywords`. Another corpus is counted in this process."""
        if isinstance(reference, DistributedCorpus):
            reference = reference.corpus
        table: Table = self._run("keywords", reference=reference, **options)
        return table

    def trends(self, by: str, **options: Unpack[_Trends]) -> Table:
        """The words that rise or fall, as for `Corpus.trends`. A `query` is counted in this process."""
        table: Table = self._run("trends", by=by, **options)
        return table

    def __len__(self) -> int:
        return len(self.corpus)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name == "corpus":
            raise AttributeError(name)
        return getattr(self.corpus, name)

    def __repr__(self) -> str:
        return f"<DistributedCorpus of {len(self)} tokens in {self.corpus.path}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return DistributedCorpus, (self.corpus,)

    def _run(self, method: str, **options: Any) -> Any:
        arguments = _portable(options)
        job = getattr(self.corpus, method)(**arguments, _job=True)
        if not isinstance(job, _native._Job):
            return job
        with closing(_Tasks(self._client or distributed.default_client(), arguments)) as tasks:
            reference = arguments.get("reference")
            if reference is not None and getattr(reference, "path", None) != self.corpus.path:
                # Workers are only ever asked about the collection's own shards.
                arguments["reference"] = {}
            call = tasks.share(pickle.dumps((self.corpus, method, arguments, uuid.uuid4())))

            def gather(request: bytes) -> bytes:
                asked = tasks.submit(bytes, request)
                level = [tasks.submit(_count, call, shard, asked) for shard in range(job.shards)]
                while len(level) > 1:
                    starts = range(0, len(level), FAN_IN)
                    level = [tasks.submit(_native._merge, level[start : start + FAN_IN]) for start in starts]
                total: bytes = tasks.results("counting", level)[0]
                return total

            return job.score(gather)


class _Tasks:
    """The tasks of one call. It takes `progress` and `timeout` out of the call's options."""

    def __init__(self, client: Client, options: dict[str, Any]) -> None:
        progress, timeout = options.pop("progress", None), options.pop("timeout", None)
        self.client: Any = client
        self.bar = Bar()
        self.report: Callable[[str, int, int], object] | None = self.bar if progress is True else progress or None
        self.deadline = None if timeout is None else time.monotonic() + timeout
        self.shared: list[Any] = []
        self.pending: list[Any] = []

    def share(self, value: bytes) -> Any:
        """Sends a value once for all the tasks. Unlike scattered data, it outlives a worker."""
        self.shared.append(self.client.submit(bytes, value, pure=False))
        return self.shared[-1]

    def submit(self, function: Callable[..., object], *arguments: object) -> Any:
        self.pending.append(self.client.submit(function, *arguments, pure=False))
        return self.pending[-1]

    def results(self, stage: str, wanted: list[Any]) -> list[Any]:
        """Waits for all that was submitted, and gives the results of some of it."""
        left = None if self.deadline is None else max(self.deadline - time.monotonic(), 0.001)
        finished = distributed.as_completed(self.pending, loop=self.client.loop, timeout=left)
        # Dask frees a table of counts once it is merged, unless its future is still held.
        total, self.pending = len(self.pending), []
        for done, task in enumerate(finished, 1):
            if task.status != "finished":
                task.result()
            if self.report is not None:
                self.report(stage, done, total)
        return list(self.client.gather(wanted))

    def close(self) -> None:
        """After an error or Ctrl-C, this cancels what is left, since it all depends on what was shared."""
        self.bar.close()
        self.client.cancel(self.shared)


def _portable(options: Any) -> dict[str, Any]:
    """Options that mean the same when they are read again, in another working directory."""
    portable: dict[str, Any] = {
        name: list(value) if isinstance(value, Iterator) else value for name, value in options.items()
    }
    for name in ("stop_words", "mecab_dictionary"):
        if isinstance(portable.get(name), (str, os.PathLike)):
            portable[name] = os.path.abspath(portable[name])
    return portable


def _task_bytes(files: Sequence[tuple[bytes, int]], client: Any) -> float:
    tasks = TASKS_PER_THREAD * max(1, sum(client.nthreads().values()))
    return float(min(max(sum(size for _, size in files) / tasks, SMALLEST_TASK), LARGEST_TASK))


def _runs(files: Iterable[tuple[bytes, int]], limit: float) -> Iterator[list[bytes]]:
    """Neighbouring files in runs of at most `limit` bytes. A larger file is a run of its own."""
    run: list[bytes] = []
    total = 0
    for file, size in files:
        if run and total + size > limit:
            yield run
            run, total = [], 0
        run.append(file)
        total += size
    if run:
        yield run


def _build(files: list[bytes], how: bytes) -> tuple[bytes, list[str]]:
    output, options = pickle.loads(how)
    return _native._build(files, output, **options)


@functools.lru_cache(maxsize=2)
def _job(call: bytes) -> _native._Job:
    """A worker keeps the collection open from one task of a call to the next."""
    corpus, method, arguments, _ = pickle.loads(call)
    job: _native._Job = getattr(corpus, method)(**arguments, _job=True)
    return job


def _count(call: bytes, shard: int, request: bytes) -> bytes:
    counts = _job(call).count(shard, request)
    # Dask counts mapped pages against a worker's memory, and would end up killing it.
    if require("psutil", "dask").Process().memory_info().rss > MAX_RESIDENT:
        _job.cache_clear()
    return counts
