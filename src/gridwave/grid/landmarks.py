"""A prepared grid's distances to its landmarks. search/paths/preparing.py works them out."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from gridwave.grid.arrays import allocate
from gridwave.pickling import Parts, Pickled

_LINE_BYTES = 64


@dataclass(frozen=True, eq=False, repr=False)
class Landmarks(Pickled, pickled_as="Landmarks"):
    """No step under the grid's own moves raises a column of the table by more than it costs, rounding aside."""

    table: NDArray[np.float32]  # finite, with a row for each cell, and 4, 8, 12 or 16 columns
    unit: float  # the cost that 1 stands for, which is about that of a typical step
    is_symmetric: bool  # no step lowers a column by more than it costs, either

    @classmethod
    def _from_parts(cls, parts: Parts) -> Self:
        table = new_table(*parts["table"].shape)
        table[...] = parts["table"]
        return cls(table, parts["unit"], parts["is_symmetric"])


def new_table(cells: int, count: int) -> NDArray[np.float32]:
    """It starts on a cache line, so that a cell's row takes one read from memory."""
    spare = allocate((cells * count + _LINE_BYTES // 4,), np.float32, "Preparing this map")
    first = -spare.ctypes.data % _LINE_BYTES // 4
    return spare[first : first + cells * count].reshape(cells, count)
