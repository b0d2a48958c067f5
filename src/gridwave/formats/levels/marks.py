"""The cells under a level's objects: a limit on how many, and the marks that they become."""

import math
from collections import defaultdict
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import TooLargeError
from gridwave.grid.arrays import allocate
from gridwave.grid.cells import CellArray, Shape, cells_of
from gridwave.runtime import memory

Numbers: TypeAlias = NDArray[np.int64]  # of cells, in row order

MOST_COVERED, MOST_TRACED = 100_000_000, 10_000_000  # cells
_TIMES_THE_MAP = 10  # which objects may always cover
_BYTES_PER_CELL = 48  # of a mark, with its copies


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


class Marks:
    """Gathers cells by name. A name that has many is kept as a mask, so objects that overlap take no more room."""

    def __init__(self, shape: Shape) -> None:
        self._shape, self._size = shape, math.prod(shape)
        self._listed: dict[str, list[Numbers]] = defaultdict(list)
        self._counts: dict[str, int] = defaultdict(int)
        self._masks: dict[str, NDArray[np.bool_]] = {}

    def add(self, name: str, cells: Numbers) -> None:
        self._listed[name].append(cells)
        self._counts[name] += len(cells)
        if self._counts[name] * cells.itemsize > self._size:
            if name not in self._masks:
                self._masks[name] = allocate((self._size,), bool, "Marking this level's objects", 0)
            while self._listed[name]:
                self._masks[name][self._listed[name].pop()] = True

    def by_name(self) -> dict[str, CellArray]:
        counts = self._counts | {name: int(np.count_nonzero(mask)) for name, mask in self._masks.items()}
        memory.require(_BYTES_PER_CELL * sum(counts.values()), "Marking this level's objects")
        return {name: self._cells(name) for name in counts}

    def _cells(self, name: str) -> CellArray:
        if name in self._masks:
            return cells_of(self._masks[name].reshape(self._shape))
        return np.column_stack(np.divmod(np.concatenate(self._listed[name]), self._shape[1]))
