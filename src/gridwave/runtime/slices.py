"""Long jobs run in slices. Between slices Python sees Ctrl-C, and progress is reported."""

import math
from collections.abc import Callable, Iterator
from threading import local
from time import perf_counter
from typing import Protocol, TypeAlias

from gridwave.errors import InputError, brief

Progress: TypeAlias = Callable[[int, int], object]

FIRST_BUDGET = 1 << 16
_LARGEST_BUDGET = 1 << 21
_SLICE_SECONDS = 0.02
_REPORT_SECONDS = 0.2
_BAND_CELLS = 1 << 19  # a band of float64, and its temporaries, stay near the CPU's cache

# Only the main thread sees Ctrl-C. A worker thread finds its `stop` event here.
worker = local()


class Kernel(Protocol):
    """A compiled job that works a slice at a time (_kernels/core/kernel.pxi)."""

    @property
    def explored(self) -> int: ...

    @property
    def gave_way(self) -> bool: ...

    def advance(self, budget: int) -> bool: ...


class Abandoned(BaseException):
    """Ends a worker's kernel when the job that it belongs to has failed or been interrupted."""


class Reporter:
    """Passes progress on a few times a second, and once more at the end."""

    def __init__(self, progress: Progress | None, total: int) -> None:
        if progress is not None and not callable(progress):
            raise InputError(f"progress must be a function of (done, total); got {brief(progress)}.")
        self._progress, self._total, self._due = progress, total, 0.0

    def update(self, done: int) -> None:
        if self._progress is not None and perf_counter() >= self._due:
            self._total = self._total if done < self._total else 2 * done + 1  # the total was only a guess
            self._progress(done, self._total)
            self._due = perf_counter() + _REPORT_SECONDS

    def finish(self) -> None:
        if self._progress is not None:
            self._progress(self._total, self._total)


def run(kernel: Kernel, total: int, progress: Progress | None = None) -> None:
    """Run a kernel to its end. `total` is about the most cells that it could explore."""
    finished = kernel.advance(FIRST_BUDGET)
    if finished and progress is None:
        return
    reporter, budget = Reporter(progress, total), FIRST_BUDGET
    while not finished:
        if (stop := getattr(worker, "stop", None)) and stop.is_set():
            raise Abandoned
        reporter.update(kernel.explored)
        began = perf_counter()
        finished = kernel.advance(budget)
        quick = perf_counter() - began < _SLICE_SECONDS
        budget = min(2 * budget, _LARGEST_BUDGET) if quick else budget // 2 + 1
    if not kernel.gave_way:
        reporter.finish()


def bands(shape: tuple[int, ...]) -> Iterator[slice]:
    """Split the rows, or a volume's layers, so that NumPy's work on a huge array needs no huge temporary."""
    height = max(1, _BAND_CELLS // max(1, math.prod(shape[1:])))
    for top in range(0, shape[0], height):
        yield slice(top, min(top + height, shape[0]))
