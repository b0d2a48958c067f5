"""Shares numbered jobs, or one field, among threads. The caller's thread reports progress and sees Ctrl-C.

Each call has a pool of its own, so no thread is left over for a forked process to wait on.
"""

import contextlib
import itertools
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from gridwave.runtime.slices import Kernel, Progress, Reporter, run, worker

if TYPE_CHECKING:
    from concurrent.futures import Future

_Result = TypeVar("_Result")
_SHARED_BUDGET = 1 << 20  # cells in a slice: a few hundredths of a second
_NAP_SECONDS = 1e-5
_LONG_SORT = 1 << 20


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
    indices, started = itertools.count(), 0

    def work(_: int) -> None:
        nonlocal started
        while (index := next(indices)) < count and not worker.stop.is_set():
            started = max(started, index)
            results[index] = job(index)

    if min(workers, count) > 1:
        with _started(work, min(workers, count)) as tasks:
            _wait_for(tasks, lambda: reporter.update(started))
    while (index := next(indices)) < count:  # those that no thread took
        reporter.update(index)
        results[index] = job(index)
    reporter.finish()
    return results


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

    def assist(number: int) -> None:
        while not worker.stop.is_set():
            advance(number + 1)

    with _started(assist, len(kernels) - 1) as tasks:
        while not advance(0) and not any(task.done() for task in tasks):  # one ends early only if it fails
            reporter.update(sum(explored))
    for task in tasks:
        task.result()
    reporter.finish()


def stable_order(values: NDArray[Any]) -> NDArray[np.intp]:
    """NumPy's stable argsort. It holds Ctrl-C up until it ends, so a long one runs on a thread."""
    if len(values) > _LONG_SORT:
        with _started(lambda _: np.argsort(values, kind="stable"), 1, join=False) as tasks:
            _wait_for(tasks)
        if tasks:
            return tasks[0].result()
    return np.argsort(values, kind="stable")


@contextlib.contextmanager
def _started(task: Callable[[int], _Result], count: int, *, join: bool = True) -> Iterator[list["Future[_Result]"]]:
    """Start `task(0)`, `task(1)` and so on, as far as the system has threads. Leaving tells them to stop."""
    tasks, stop = [], threading.Event()
    with contextlib.ExitStack() as stack:
        with contextlib.suppress(RuntimeError, MemoryError):  # "can't start new thread", or Python is exiting
            from concurrent.futures import ThreadPoolExecutor

            pool = ThreadPoolExecutor(count, initializer=lambda: setattr(worker, "stop", stop))
            stack.callback(pool.shutdown, join)
            stack.callback(stop.set)
            for number in range(count):
                tasks.append(pool.submit(task, number))
        yield tasks


def _wait_for(tasks: Sequence["Future[Any]"], report: Callable[[], None] = lambda: None) -> None:
    from concurrent.futures import FIRST_EXCEPTION, wait

    while tasks:
        done, running = wait(tasks, 0.1, FIRST_EXCEPTION)
        for task in done:
            task.result()
        tasks = list(running)
        report()
