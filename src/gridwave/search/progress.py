"""One report of progress that only rises, for a call that may run several kernels, restart one, or run none."""

from contextlib import AbstractContextManager, nullcontext
from typing import Self

from gridwave.runtime.slices import Progress, Reporter

_SILENT = nullcontext()


def combined_progress(
    progress: Progress | None, cells: int, stages: int = 1
) -> AbstractContextManager[Progress | None]:
    """Gives what each kernel of a call is to report to. `stages` is how many are expected, of about `cells` each."""
    return _SILENT if progress is None else _Combined(progress, cells, stages)


class _Combined:
    def __init__(self, progress: Progress, cells: int, stages: int) -> None:
        Reporter(progress, cells)  # refuses a progress that is no function
        self._progress = progress
        self._cells = cells
        self._stages_left = stages  # with the one that is running
        self._before = 0  # done by the kernels before that one
        self._done = 0  # and by that one
        self._total = stages * cells

    def __call__(self, done: int, total: int) -> None:
        if done == total:  # the end of a kernel, which may not be the last
            self._before, self._done = self._before + total, 0
            self._stages_left = max(self._stages_left - 1, 1)
            return
        if done < self._done:  # the one before gave way
            self._before += self._done
        self._done = done
        self._total = self._before + total + (self._stages_left - 1) * self._cells
        self._progress(self._before + done, self._total)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        if failure is None:
            self._progress(self._total, self._total)
