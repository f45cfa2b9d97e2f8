"""On a real cluster of two worker processes."""

import os
import pickle
import signal
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import cloudpickle
import pytest
from distributed import Client, WorkerPlugin

import lexometry as lx
import lexometry.dask

# The workers cannot import this file.
cloudpickle.register_pickle_by_value(sys.modules[__name__])

CALLS = [
    ("count", ["solar power"], {}),
    ("count", ['"the" []{1,2} "\\."'], {"cql": True, "where": "year>=2004"}),
    ("count", ["solar pover"], {"fuzzy": 1}),
    ("collocates", ["the"], {"window": 3, "positions": True, "no_stop_words": True}),
    ("collocates", ['"the" noun:[]'], {"cql": True, "around": "noun", "measure": "dice", "top": 30}),
    ("ngrams", [], {"max_len": 3, "min_frequency": 12}),
    ("ngrams", [], {"max_len": 1, "case_sensitive": True}),
    ("ngrams", [], {"window": 2, "min_frequency": 12}),
    ("keywords", [], {"where": {"genre": "news"}, "against": "year<=2003", "min_documents": 3, "dispersion": True}),
    ("keywords", [{"the": 5000, "solar": 1, "cat": 70}], {}),
    ("trends", ["year"], {}),
    ("trends", ["year"], {"query": "solar"}),
    ("kwic", ["solar"], {"sort": "left"}),
]


@pytest.fixture(scope="module")
def client():
    with Client(n_workers=2, threads_per_worker=1, processes=True, dashboard_address=None) as client:
        yield client


@pytest.fixture(scope="module")
def one(crawl):
    return lx.Corpus.read(crawl, lang="en")


@pytest.fixture(scope="module")
def big(client, crawl, tmp_path_factory):
    return lexometry.dask.index(crawl, tmp_path_factory.mktemp("dask") / "big.lxc", lang="en", task_size=0)


def rows(result):
    return result if isinstance(result, int) else (result.columns, result.total, list(result))


@pytest.mark.parametrize(("method", "arguments", "options"), CALLS)
def test_results_are_those_of_one_corpus(big, one, method, arguments, options):
    expected = getattr(one, method)(*arguments, **options)
    assert expected
    assert rows(getattr(big, method)(*arguments, **options)) == rows(expected)


def test_a_reference_may_be_a_part_or_another_corpus(big, one, manual):
    late, early = big.where("year>=2006"), big.where("year<=2002")
    assert rows(late.keywords(early)) == rows(one.where("year>=2006").keywords(one.where("year<=2002")))
    assert rows(big.keywords(manual)) == rows(one.keywords(manual))


def test_workers_count_each_shard_and_merge_in_a_tree(big):
    reports = []
    pickle.loads(pickle.dumps(big)).count("solar", progress=lambda *report: reports.append(report))
    # The request, nine shards, three merges and the last merge.
    assert reports[-1] == ("counting", 14, 14)


def test_options_may_be_iterators(big, one):
    assert big.count("solar", where=iter(["year=2001"])) == one.count("solar", where="year=2001") == 12


def test_only_new_files_are_read(client, crawl, one, tmp_path):
    reports = []
    lexometry.dask.index(sorted(crawl.iterdir())[2:], tmp_path / "a.lxc", lang="en")
    big = lexometry.dask.index(crawl, tmp_path / "a.lxc", task_size=0, progress=lambda *it: reports.append(it))
    assert reports[-1] == ("building shards", 2, 2)
    assert big.sentences() == one.sentences()


def test_a_bad_file_commits_nothing_unless_it_may_be_passed_over(client, crawl, tmp_path, caplog):
    bad, path = tmp_path / "bad.jsonl", tmp_path / "a.lxc"
    bad.write_text('{"text": "Fine."}\n{"text": \n', encoding="utf-8")
    before = len(lexometry.dask.index(crawl / "2000.jsonl", path))
    with pytest.raises(ValueError, match="bad.jsonl") as caught:
        lexometry.dask.index(bad, path)
    assert (caught.value.line, len(lexometry.dask.open(path))) == (2, before)
    assert len(lexometry.dask.index(bad, path, lenient=True)) == before + 2
    assert "bad.jsonl" in caplog.text


def test_workers_never_count_another_commit(client, crawl, tmp_path):
    old = lexometry.dask.index(crawl / "2001.jsonl", tmp_path / "a.lxc")
    assert old.count("solar") == 12
    lexometry.dask.index(crawl / "2002.jsonl", tmp_path / "a.lxc")
    with pytest.raises(ValueError, match="has changed"):
        old.count("solar")


def test_a_timeout_cancels_the_tasks(client, big):
    naps = [client.submit(time.sleep, 1, pure=False, workers=[worker]) for worker in client.nthreads()]
    with pytest.raises(TimeoutError):
        big.count("solar", timeout=0.1)
    client.gather(naps)
    assert big.count("solar") == 432


class KillOnce(WorkerPlugin):
    """Kills the first worker that runs a task of some name, as soon as `is_due` says so."""

    def __init__(self, task, marker, is_due=lambda: True):
        self.task, self.marker, self.is_due = task, marker, is_due

    def transition(self, key, start, finish, **_):
        if finish == "executing" and key.lstrip("_").startswith(self.task):
            try:
                self.marker.touch(exist_ok=False)
            except FileExistsError:
                return
            self.kill() if self.is_due() else threading.Thread(target=self.kill).start()

    def kill(self):
        while not self.is_due():
            time.sleep(0.001)
        os.kill(os.getpid(), signal.SIGKILL)


def killing(client, plugin, work):
    """The result of some work during which a worker dies."""
    client.wait_for_workers(2)
    before = set(client.run(os.getpid).values())
    client.register_plugin(plugin, name="kill")
    result = work()
    client.wait_for_workers(2)
    client.unregister_worker_plugin("kill")
    assert len(before & set(client.run(os.getpid).values())) == 1
    return result


def test_a_worker_may_die_during_a_build(client, crawl, one, tmp_path):
    path = tmp_path / "a.lxc"
    plugin = KillOnce("build", tmp_path / "killed", lambda: any(path.glob("**/*.lxm")))
    big = killing(client, plugin, lambda: lexometry.dask.index(crawl, path, lang="en", task_size=0))
    assert big.sentences() == one.sentences()
    assert len(list(path.glob("**/*.lxm"))) == 9


@pytest.mark.parametrize("task", ["count", "merge"])
def test_a_worker_may_die_during_a_count(client, big, one, tmp_path, task):
    ngrams = killing(client, KillOnce(task, tmp_path / "killed"), lambda: big.ngrams(min_frequency=12))
    assert rows(ngrams) == rows(one.ngrams(min_frequency=12))


def test_a_task_may_run_twice_at_once_and_again_after_the_commit(crawl, one, tmp_path, monkeypatch):
    calls, build = [], lx._native._build

    def twice(*arguments, **options):
        calls.append(lambda: build(*arguments, **options))
        with ThreadPoolExecutor() as pool:
            first, second = pool.submit(calls[-1]), pool.submit(calls[-1])
        first.result()
        return second.result()

    monkeypatch.setattr(lx._native, "_build", twice)
    with Client(
        n_workers=1, threads_per_worker=1, processes=False, dashboard_address=None, set_as_default=False
    ) as own:
        big = lexometry.dask.index(crawl, tmp_path / "a.lxc", client=own, lang="en", task_size=0)
        assert len([call() for call in calls]) == 9
        assert big.sentences() == lx.Corpus.open(tmp_path / "a.lxc").sentences() == one.sentences()
        assert big.count("solar") == 432
