"""Jobs on threads: they run at once, stop together, and leave nothing behind."""

import multiprocessing
import signal
import sys
import threading

import numpy as np
import pytest

from gridwave.runtime import threads
from gridwave.runtime.slices import worker
from gridwave.runtime.threads import in_threads, stable_order

PATIENCE = 30  # seconds, which only a failing test waits for
needs_posix = pytest.mark.skipif(sys.platform == "win32", reason="it forks, or signals one thread")


def meet_in_pairs():
    """No job can end unless another is running."""
    gate = threading.Barrier(2, timeout=PATIENCE)
    return in_threads(lambda index: (gate.wait(), index)[1], 6, workers=2)


def test_two_workers_run_two_jobs_at_once():
    before = threading.active_count()
    assert meet_in_pairs() == [0, 1, 2, 3, 4, 5]
    assert threading.active_count() == before


def test_the_first_failure_stops_the_rest():
    begun = []

    def job(index):
        begun.append(index)
        if index == 1:
            raise KeyError(index)
        assert worker.stop.wait(PATIENCE)

    with pytest.raises(KeyError):
        in_threads(job, 1000, workers=2)
    assert sorted(begun) == [0, 1]


def press_ctrl_c():
    signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)


@needs_posix
def test_ctrl_c_stops_the_jobs():
    begun, before = [], threading.active_count()

    def job(index):
        begun.append(index)
        assert worker.stop.wait(PATIENCE)

    with pytest.raises(KeyboardInterrupt):
        in_threads(job, 1000, workers=2, progress=lambda *_: press_ctrl_c())
    assert (len(begun) <= 2, threading.active_count()) == (True, before)


@needs_posix
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_process_has_threads_of_its_own():
    meet_in_pairs()
    child = multiprocessing.get_context("fork").Process(target=meet_in_pairs, daemon=True)
    child.start()
    child.join(PATIENCE)
    assert child.exitcode == 0


@pytest.mark.parametrize("count", [0, 10, 5000])
def test_a_sort_keeps_equal_values_in_order(count, monkeypatch):
    monkeypatch.setattr(threads, "_LONG_SORT", 100)
    values = np.random.default_rng(0).integers(-2, 3, count)
    assert stable_order(values).tolist() == sorted(range(count), key=values.__getitem__)


@needs_posix
def test_ctrl_c_does_not_wait_for_a_long_sort(monkeypatch):
    released, ended = threading.Event(), threading.Event()

    def long_sort(values, kind):
        press_ctrl_c()
        released.wait(PATIENCE)
        ended.set()

    monkeypatch.setattr(threads, "_LONG_SORT", 0)
    monkeypatch.setattr(np, "argsort", long_sort)
    before = set(threading.enumerate())
    with pytest.raises(KeyboardInterrupt):
        stable_order(np.zeros(3))
    assert not ended.is_set()
    released.set()
    for thread in set(threading.enumerate()) - before:
        thread.join()
