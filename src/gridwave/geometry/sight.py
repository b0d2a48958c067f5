"""Straight lines between the centres of cells."""

import numpy as np
from numpy.typing import NDArray

from gridwave._kernels.core import Graph, MoveTable
from gridwave._kernels.geometry import mean_costs
from gridwave.grid.cells import CellArray, CellsLike, as_cell_pairs, stack_shape
from gridwave.grid.data import GridData
from gridwave.grid.grid import GridLike, data_of
from gridwave.runtime.memory import guarded

_NO_MOVES = MoveTable([], [], (False, False), (False, False), 0, False)


@guarded
def visible(grid: GridLike, a: CellsLike, b: CellsLike) -> NDArray[np.bool_]:
    """Pair by pair, whether the line from a centre in `a` to its centre in `b` touches no wall and no fence.

    A single cell pairs with each of the others. The line never goes around a wrapped edge, or through a link.

    >>> visible([[True, False, True], [True, True, True]], (0, 0), [(1, 0), (0, 2)])
    array([ True, False])
    """
    data = data_of(grid)
    return np.isfinite(Sight(data, "visible", priced=False).mean_costs(*as_cell_pairs(a, b, data.shape)))


class Sight:
    def __init__(self, data: GridData, job: str, *, priced: bool) -> None:
        data.refuse_hexes(job)
        # These say what a move costs or whether it is allowed, and a straight line is no move.
        data.refuse(job, "heights", "move_costs")
        self._rows = data.shape[-2]
        self._graph = Graph(data.plane, stack_shape(data.shape), _NO_MOVES, np.ones((1, 0)), False)
        if data.costs and priced:
            self._graph.add_costs(data.costs.values, False)
        if data.fences:
            self._graph.add_fences(data.fences.sides)

    def mean_costs(self, starts: CellArray, ends: CellArray) -> NDArray[np.float64]:
        """The mean cost of the cells along each line, by length. It is inf if the line isn't clear."""
        means = np.empty(len(ends))
        mean_costs(self._graph, self._rows, starts, ends, means)
        return means
