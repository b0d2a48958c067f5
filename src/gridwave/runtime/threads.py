"""Shares numbered jobs, or one field, among threads. The caller's thread reports progress and sees Ctrl-C."""

import contextlib
import itertools
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple, Protocol, TypeVar

from gridwave.runtime.slices import Abandoned, Kernel, Progress, Reporter, run, worker

_Result = TypeVar("_Result")
_SHARED_BUDGET = 1 << 20  # cells in a slice: a few hundredths of a second
_NAP_SECONDS = 1e-5


class SharedKernel(Kernel, Protocol):
    """One of several that work at one job (_kernels/fields/schedule.pxi)."""

    @property
    def is_idle(self) -> bool: ...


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
    indices, started = itertools.count(), 0

    def work(stop: threading.Event) -> None:
        nonlocal started
        while (index := next(indices)) < len(results) and not stop.is_set():
            started = max(started, index)
            results[index] = job(index)

    with _threads([work] * workers) as crew:
        if not crew.threads:
            work(crew.stop)
        for thread in crew.threads:
            while thread.is_alive():
                thread.join(0.1)
                reporter.update(started)


def run_together(kernels: Sequence[SharedKernel], total: int, progress: Progress | None = None) -> None:
    """Run the first kernel to its end, while each of the others helps it on a thread."""
    if len(kernels) == 1:
        run(kernels[0], total, progress)
        return
    reporter = Reporter(progress, total)
    explored = [0] * len(kernels)  # as of each one's last slice, since a running kernel's own count can't be read

    def advance(index: int) -> bool:
        finished = kernels[index].advance(_SHARED_BUDGET)
        explored[index] = kernels[index].explored
        if kernels[index].is_idle:
            time.sleep(_NAP_SECONDS)
        return finished

    def assist(index: int, stop: threading.Event) -> None:
        while not stop.is_set():
            advance(index)

    with _threads([partial(assist, index) for index in range(1, len(kernels))]) as crew:
        while not advance(0) and not crew.stop.is_set():
            reporter.update(sum(explored))
    reporter.finish()


class _Crew(NamedTuple):
    threads: list[threading.Thread]
    stop: threading.Event


@contextlib.contextmanager
def _threads(tasks: Sequence[Callable[[threading.Event], None]]) -> Iterator[_Crew]:
    """Start as many tasks as the system has threads for. A failure stops them all, as leaving does, and is raised."""
    crew = _Crew([], threading.Event())
    failures: list[BaseException] = []

    def attempt(task: Callable[[threading.Event], None]) -> None:
        worker.stop = crew.stop
        try:
            task(crew.stop)
        except Abandoned:
            pass
        except BaseException as failure:
            failures.append(failure)
            crew.stop.set()

    try:
        with contextlib.suppress(RuntimeError, MemoryError):  # "can't start new thread"
            for task in tasks:
                thread = threading.Thread(target=attempt, args=(task,))
                thread.start()
                crew.threads.append(thread)
        yield crew
    finally:
        crew.stop.set()
        for thread in crew.threads:
            thread.join()
    if failures:
        raise failures[0]
