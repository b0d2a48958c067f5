"""Shares numbered jobs among threads, while the caller's thread reports progress and sees Ctrl-C."""

import itertools
import threading
from collections.abc import Callable
from typing import Any, TypeVar

from gridwave.runtime.slices import Abandoned, Progress, Reporter, worker

_Result = TypeVar("_Result")


def in_threads(
    job: Callable[[int], _Result], count: int, workers: int, progress: Progress | None = None
) -> list[_Result]:
    """`[job(i) for i in range(count)]`. The first failure stops the rest, and is raised."""
    reporter = Reporter(progress, count)
    results: list[Any] = [None] * count
    if min(workers, count) <= 1:
        for index in range(count):
            reporter.update(index)
            results[index] = job(index)
    else:
        _share(job, results, min(workers, count), reporter)
    reporter.finish()
    return results


def _share(job: Callable[[int], object], results: list[Any], workers: int, reporter: Reporter) -> None:
    from concurrent.futures import ThreadPoolExecutor, wait

    indices, stop, started = itertools.count(), threading.Event(), 0

    def work() -> None:
        nonlocal started
        worker.stop = stop
        try:
            while (index := next(indices)) < len(results) and not stop.is_set():
                started = max(started, index)
                results[index] = job(index)
        except Abandoned:
            pass
        except BaseException:
            stop.set()
            raise

    with ThreadPoolExecutor(workers) as pool:
        try:
            futures = [pool.submit(work) for _ in range(workers)]
            while wait(futures, timeout=0.1).not_done:
                reporter.update(started)
        finally:
            stop.set()
    for future in futures:
        future.result()
