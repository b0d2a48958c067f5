"""Land that arrives a cell at a time."""

from __future__ import annotations

import math
from operator import mul
from threading import Lock
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from gridwave._kernels.regions import add_cells, find_root
from gridwave.grid.arrays import allocate, as_shape, shape_text
from gridwave.grid.cells import CellLike, CellsLike, Shape, as_cell, as_cells
from gridwave.pickling import Pickled
from gridwave.regions.images import joining
from gridwave.runtime.memory import guarded
from gridwave.runtime.slices import bands


class Islands(Pickled, pickled_as="Islands"):
    """Counts islands as land is added to a map, or a volume, that starts as all water. Threads may share it.

    >>> islands = Islands((3, 3))
    >>> islands.add_many([(0, 0), (0, 2), (0, 1)])
    array([1, 2, 1])
    >>> islands.connected((0, 0), (0, 2)), islands.size((0, 0))
    (True, 3)
    """

    @guarded
    def __init__(self, shape: Shape, *, connectivity: int | None = None) -> None:
        self._shape = as_shape(shape)
        self._strides = [math.prod(side + 2 for side in self._shape[axis + 1 :]) for axis in range(len(self._shape))]
        self._lock = Lock()  # even a question shortens the paths to roots, and the kernel lets go of the GIL
        size = math.prod(side + 2 for side in self._shape)  # with a border of water
        self._links = allocate((size,), np.int32 if size < 2**31 else np.int64, "Islands of this shape", 0)
        self._offsets = np.array(joining(connectivity, len(self._shape)).offsets, np.int64) @ self._strides
        self._count = np.zeros(1, np.int64)  # the kernel keeps it, so Ctrl-C can't leave it behind

    @property
    def count(self) -> int:
        return int(self._count[0])

    def add(self, cell: CellLike) -> int:
        """Turn a cell into land, and return the number of islands. Adding it again changes nothing."""
        indices, counts = np.array([self._index(cell)]), np.empty(1, np.int64)
        with self._lock:
            add_cells(self._links, indices, self._offsets, self._count, counts)
        return int(counts[0])

    @guarded
    def add_many(self, cells: CellsLike) -> NDArray[np.int64]:
        """Add cells in order, and return the number of islands after each."""
        checked = as_cells(cells, self._shape, "cell")
        counts = np.empty(len(checked), np.int64)
        for part in bands(checked.shape):
            indices = checked[part, -1] + sum(self._strides)
            for axis, stride in enumerate(self._strides[:-1]):
                indices += checked[part, axis] * stride
            with self._lock:
                add_cells(self._links, indices, self._offsets, self._count, counts[part])
        return counts

    def connected(self, a: CellLike, b: CellLike) -> bool:
        """Whether two cells are land on one island."""
        first, second = self._index(a), self._index(b)
        with self._lock:
            root = find_root(self._links, first)
            return root == find_root(self._links, second) and bool(self._links[root])

    def size(self, cell: CellLike) -> int:
        """The number of cells in this cell's island, or 0 for water."""
        index = self._index(cell)
        with self._lock:
            return -int(self._links[find_root(self._links, index)])

    def _index(self, cell: CellLike) -> int:
        index: int = sum(map(mul, as_cell(cell, self._shape), self._strides), sum(self._strides))
        return index

    def _parts(self) -> dict[str, Any]:
        return {"shape": self._shape, "connectivity": len(self._offsets), "parents": self._links, "count": self.count}

    @classmethod
    def _from_parts(cls, parts: dict[str, Any]) -> Self:
        islands = cls(parts["shape"], connectivity=parts["connectivity"])
        islands._links[...] = parts["parents"]
        islands._count[0] = parts["count"]
        return islands

    def __repr__(self) -> str:
        return f"<Islands: {self.count} in {shape_text(self._shape)}>"
