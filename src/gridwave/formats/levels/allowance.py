"""The limits on how many cells a level's objects may cover, and their outlines pass over."""

import math

from gridwave.errors import TooLargeError
from gridwave.grid.cells import Shape

MOST_COVERED, MOST_TRACED = 100_000_000, 10_000_000  # cells
_TIMES_THE_MAP = 10  # which objects may always cover


class Allowance:
    """Each object may cover the whole map, so a small file could ask for hours."""

    def __init__(self, shape: Shape) -> None:
        self._most_covered = max(MOST_COVERED, _TIMES_THE_MAP * math.prod(shape))
        self._covered = self._traced = 0

    def cover(self, cells: int) -> None:
        self._covered += cells
        if self._covered > self._most_covered:
            raise TooLargeError(
                f"This level's objects cover over {self._most_covered:,} cells in all, which is the limit. "
                "Remove some that overlap."
            )

    def trace(self, cells: int) -> None:
        self._traced += cells
        if self._traced > MOST_TRACED:
            raise TooLargeError(
                f"The outlines of this level's objects pass over {MOST_TRACED:,} cells in all, which is the limit. "
                "Draw them with fewer points."
            )
