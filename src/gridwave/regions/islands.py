"""Land that arrives a cell at a time."""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from gridwave._kernels.regions import add_cells, find_root
from gridwave.grid.arrays import allocate, as_shape
from gridwave.grid.cells import CellLike, CellsLike, as_cell, as_cells
from gridwave.pickling import Pickled
from gridwave.regions.images import joining
from gridwave.runtime.slices import bands


class Islands(Pickled, pickled_as="Islands"):
    """Counts islands as land is added to a map that starts as all water.

    >>> islands = Islands((3, 3))
    >>> islands.add_many([(0, 0), (0, 2), (0, 1)])
    array([1, 2, 1])
    >>> islands.connected((0, 0), (0, 2)), islands.size((0, 0))
    (True, 3)
    """

    def __init__(self, shape: tuple[int, int], *, connectivity: int = 4) -> None:
        self._shape = as_shape(shape)
        self._stride = self._shape[1] + 2
        self._offsets = np.array(joining(connectivity).offsets, np.int64) @ (self._stride, 1)
        size = (self._shape[0] + 2) * self._stride
        self._links = allocate((size,), np.int32 if size < 2**31 else np.int64, "Islands of this shape", 0)
        self._count = np.zeros(1, np.int64)  # the kernel keeps it, so Ctrl-C can't leave it behind

    @property
    def count(self) -> int:
        return int(self._count[0])

    def add(self, cell: CellLike) -> int:
        """Turn a cell into land, and return the number of islands. Adding it again changes nothing."""
        counts = np.empty(1, np.int64)
        add_cells(self._links, np.array([self._index(cell)]), self._offsets, self._count, counts)
        return self.count

    def add_many(self, cells: CellsLike) -> NDArray[np.int64]:
        """Add cells in order, and return the number of islands after each."""
        checked = as_cells(cells, self._shape, "cell")
        counts = np.empty(len(checked), np.int64)
        for part in bands(checked.shape):
            indices = checked[part, 0] * self._stride + checked[part, 1] + (self._stride + 1)
            add_cells(self._links, indices, self._offsets, self._count, counts[part])
        return counts

    def connected(self, a: CellLike, b: CellLike) -> bool:
        """Whether two cells are land on one island."""
        root = find_root(self._links, self._index(a))
        return root == find_root(self._links, self._index(b)) and bool(self._links[root])

    def size(self, cell: CellLike) -> int:
        """The number of cells in this cell's island, or 0 for water."""
        return -int(self._links[find_root(self._links, self._index(cell))])

    def _index(self, cell: CellLike) -> int:
        row, col = as_cell(cell, self._shape)
        return (row + 1) * self._stride + col + 1

    def _parts(self) -> dict[str, Any]:
        return {"shape": self._shape, "connectivity": len(self._offsets), "parents": self._links, "count": self.count}

    @classmethod
    def _from_parts(cls, parts: dict[str, Any]) -> Self:
        islands = cls(parts["shape"], connectivity=parts["connectivity"])
        islands._links[...] = parts["parents"]
        islands._count[0] = parts["count"]
        return islands

    def __repr__(self) -> str:
        return f"<Islands: {self.count} in {self._shape[0]} × {self._shape[1]}>"
