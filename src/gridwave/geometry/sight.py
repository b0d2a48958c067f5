"""Straight lines between the centres of cells."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from gridwave._kernels.core import Graph, MoveTable
from gridwave._kernels.geometry import mean_costs
from gridwave.grid.cells import CellArray, CellsLike, as_cell_pairs, stack_shape
from gridwave.grid.data import GridData
from gridwave.grid.grid import GridLike, data_of
from gridwave.runtime.memory import guarded

_NO_MOVES = MoveTable([], [], (False, False), (False, False), 0, False)
_NO_LENGTHS = np.ones((1, 0))


@guarded
def visible(grid: GridLike, a: CellsLike, b: CellsLike) -> NDArray[np.bool_]:
    """Pair by pair, whether the line from a centre in `a` to its centre in `b` touches no wall and no fence.

    A single cell pairs with each of the others. The line never goes around a wrapped edge, or through a link.

    >>> visible([[True, False, True], [True, True, True]], (0, 0), [(1, 0), (0, 2)])
    array([ True, False])
    """
    data = data_of(grid)
    refuse_lines(data, "visible")
    return np.isfinite(line_costs(data, *as_cell_pairs(a, b, data.shape), priced=False))


def line_costs(data: GridData, starts: CellArray, ends: CellArray, *, priced: bool) -> NDArray[np.float64]:
    """The mean cost of the cells along each line, by length. It is inf if the line touches a wall or a fence."""
    means = np.empty(len(ends))
    mean_costs(graph_for_lines(data, priced=priced), data.shape[-2], starts, ends, means)
    return means


def refuse_lines(data: GridData, job: str) -> None:
    """Refuse a map on which a straight line has no meaning."""
    data.refuse_hexes(job)
    # These say what a move costs or whether it is allowed, and a straight line is no move.
    data.refuse(job, "heights", "move_costs")


def graph_for_lines(data: GridData, *, priced: bool) -> Graph:
    graph = Graph(data.plane, stack_shape(data.shape), _NO_MOVES, _NO_LENGTHS, False)
    if data.costs and priced:
        graph.add_costs(data.costs.values, False)
    if data.fences:
        graph.add_fences(data.fences.sides)
    return graph
