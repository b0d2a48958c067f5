"""A time limit on the planning of a fleet."""

import math
from time import perf_counter

from gridwave.errors import TimeLimitError, option
from gridwave.grid.arrays import as_amount
from gridwave.runtime.slices import Kernel, Progress, Reporter

_SLICE = 1 << 14  # a few milliseconds
_MOST_MILLISECONDS = 2**62  # a larger limit could overflow a float


class Clock:
    """Keeps the time limit, and reports progress: the milliseconds used, of the limit or of a guess."""

    def __init__(self, time_limit: float | None, progress: Progress | None) -> None:
        self.limit = math.inf if time_limit is None else as_amount(time_limit, option("time_limit"), finite=True)
        self._began = perf_counter()
        total = 1000 if time_limit is None else math.ceil(min(1000 * self.limit, _MOST_MILLISECONDS)) + 1
        self._reporter = Reporter(progress, total)

    @property
    def used(self) -> float:
        return perf_counter() - self._began

    def has_time(self, until: float) -> bool:
        used = self.used
        self._reporter.update(int(1000 * min(used, self.limit)))
        return used < until

    def run(self, kernel: Kernel, until: float, most_work: float = math.inf) -> bool:
        """Run a kernel until so many seconds are used, or it has explored so much. Say whether it finished."""
        while not kernel.advance(_SLICE):
            if not self.has_time(until) or kernel.explored >= most_work:
                return False
        return True

    def too_late(self) -> TimeLimitError:
        if self.limit == math.inf:
            return TimeLimitError(
                "No plan was found within the limit on work, though there may be one. "
                f"To search for longer, give {option('time_limit')} in seconds."
            )
        return TimeLimitError(f"No plan was found in {self.limit:g} s, though there may be one. Allow more time.")

    def finish(self) -> None:
        self._reporter.finish()
