"""The cells under a level's objects, gathered into marks."""

import math
from collections import defaultdict
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from gridwave.grid.arrays import allocate
from gridwave.grid.cells import CellArray, Shape, cells_of
from gridwave.runtime import memory

Numbers: TypeAlias = NDArray[np.int64]  # of cells, in row order

_BYTES_PER_CELL = 48  # of a mark, with its copies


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
