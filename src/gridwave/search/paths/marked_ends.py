"""The ends of a search as a byte for each cell, which is how routes are counted and chokepoints found."""

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import TooLargeError
from gridwave.grid.arrays import allocate
from gridwave.grid.cells import CellArray, CellsLike, as_cells
from gridwave.search.graph import SearchGraph, as_avoided

_MOST_CELLS = 2**31 - 1  # the kernels number them in 32 bits


def check_size(graph: SearchGraph, call: str) -> None:
    if graph.cells > _MOST_CELLS:
        raise TooLargeError(f"{call} takes at most {_MOST_CELLS:,} cells; this map has {graph.cells:,}.")


def marked_ends(
    graph: SearchGraph, start: CellsLike, goal: CellsLike, avoid: CellsLike | None
) -> tuple[SearchGraph, CellArray, NDArray[np.uint8]]:
    """The graph without the cells to avoid, its open starts, and an array with 1 at those, plus 2 at each goal."""
    starts, goals = as_cells(start, graph.shape, "start"), as_cells(goal, graph.shape, "goal")
    graph = graph.avoiding(as_avoided(avoid, graph), starts, goals)
    starts = starts[graph.data.are_open(starts)]
    marks = allocate(graph.shape, np.uint8, "Marking the ends", 0)
    marks[tuple(starts.T)] = 1
    marks[tuple(goals.T)] |= 2
    return graph, starts, marks
