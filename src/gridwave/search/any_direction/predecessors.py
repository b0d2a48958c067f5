"""The routes behind a field in any direction."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave._kernels.core import Graph
from gridwave._kernels.routes import Descent, Forest, plant
from gridwave.grid.arrays import allocate
from gridwave.grid.cells import Cell
from gridwave.runtime.cached import cached_property
from gridwave.runtime.slices import run
from gridwave.search.fields.cell_predecessors import CellPredecessors
from gridwave.search.paths.result import Path


class EikonalPredecessors(CellPredecessors, pickled_as="EikonalPredecessors"):
    """Routes in any direction. A path descends the field between the cells' centres, and costs only the cells that it
    passes, unless it meets a tie. Steps follow a forest of neighbours, which keeps close to those lines.
    """

    _planted: NDArray[np.uint8] | None = None  # marks at the sources alone

    @property
    def _has_one_catchment(self) -> bool:
        return len(self.query.sources) == 1

    def path(self, distance: NDArray[Any], cell: Cell, outward: bool) -> Path:
        exact = self._exact(distance)
        marks = self._tree[0] if self._tree else self._planted
        if marks is None:
            marks = self._planted = self._plant(exact, None)
        descent = Descent(self._down_the_field, exact, marks, cell)
        run(descent, distance.size)
        if descent.gave_way:
            descent = Descent(self._down_the_field, exact, self._grow(distance, None)[0], cell)
            run(descent, distance.size)
        assert not descent.gave_way, "each cell of a field has a neighbour that it came from"
        order = slice(None, None, -1 if outward else 1)
        points, cells = descent.points()[order].copy(), descent.cells()[order].copy()
        return self.query.graph.line(points, cells, distance.item(cell), "eikonal", 0)

    @cached_property
    def _down_the_field(self) -> Graph:
        return self.query.graph.compiled(counting=False, reverse=not self.query.toward)

    def _exact(self, distance: NDArray[Any]) -> NDArray[Any]:
        exact = super()._exact(distance)
        if exact is not distance:
            self._unrounded = exact
        return exact

    def _without_tree(self, distance: NDArray[Any]) -> None:
        return None

    def _plant(self, exact: NDArray[Any], nearest: NDArray[np.int32] | None) -> NDArray[np.uint8]:
        marks = allocate(exact.shape, np.uint8, "The routes of this field", 0)
        plant(self._down_the_field, self._roots(exact), marks, nearest)
        return marks

    def _grow(self, distance: NDArray[Any], nearest: NDArray[np.int32] | None) -> tuple[NDArray[np.uint8], None]:
        exact = self._exact(distance)
        marks = self._plant(exact, nearest)
        if self._tree:
            marks[...] = self._tree[0]
        run(Forest(self._down_the_field, exact, marks, nearest), distance.size)
        self._tree, self._planted = (marks, None), None
        return marks, None
