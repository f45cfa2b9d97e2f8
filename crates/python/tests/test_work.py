"""Long calls: the GIL, progress, Ctrl-C, timeouts and forked processes."""

import _thread
import multiprocessing
import os
import random
import threading

import pytest

import lexometry as lx


@pytest.fixture(scope="module")
def large():
    chance = random.Random(1)
    return lx.Corpus.from_texts([f"w{chance.randrange(20_000)}" for _ in range(30)] for _ in range(10_000))


def long_call(corpus, **options):
    """Takes many seconds unless it is stopped."""
    return corpus.word_classes(1500, **options)


def test_another_thread_runs_during_a_call_and_ctrl_c_stops_it(large):
    timer = threading.Timer(0.2, _thread.interrupt_main)
    with pytest.raises(KeyboardInterrupt):
        timer.start()
        long_call(large)
    assert large.count("w1") > 0


def test_a_timeout_stops_a_call(large):
    with pytest.raises(TimeoutError):
        long_call(large, timeout=0.1)


def test_a_progress_function_hears_the_stage_and_may_stop_the_work(large):
    def stop(stage, done, total):
        raise LookupError(stage, done <= total)

    with pytest.raises(LookupError) as caught:
        long_call(large, progress=stop)
    assert caught.value.args[0] and caught.value.args[1]


def test_a_bar_is_shown_on_standard_error(capsys):
    lx.Corpus.from_texts(["some text"], progress=True)
    assert "reading" in capsys.readouterr().err


def count_bigrams(corpus):
    return len(corpus.ngrams(max_len=2, min_frequency=1))


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_forked_process_can_work(large):
    expected = count_bigrams(large)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(count_bigrams, [large]).get(timeout=120) == expected
