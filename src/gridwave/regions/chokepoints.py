"""The cells that can't be walled without cutting the map."""

from __future__ import annotations

import math

import numpy as np

from gridwave._kernels.core import Graph
from gridwave._kernels.regions import CutSearch
from gridwave.errors import InputError, option
from gridwave.grid import Moves
from gridwave.grid.arrays import allocate
from gridwave.grid.cells import CellsLike, no_cells
from gridwave.grid.grid import GridLike
from gridwave.grid.moves import FOUR, SIX, MovesLike, sides_needed, slides
from gridwave.grid.planes import Mask
from gridwave.runtime.memory import guarded
from gridwave.runtime.slices import Progress, bands, run
from gridwave.search.graph import SearchGraph, as_avoided, graph_of
from gridwave.search.move_geometry import geometry_of
from gridwave.search.paths.marked_ends import check_size, marked_ends

_PURPOSE = "Finding chokepoints"


@guarded
def chokepoints(
    grid: GridLike,
    start: CellsLike | None = None,
    goal: CellsLike | None = None,
    *,
    avoid: CellsLike | None = None,
    moves: MovesLike | None = None,
    progress: Progress | None = None,
) -> Mask:
    """A mask of each cell that, made a wall, would leave no route from any start to any goal.

    The ends aren't marked, and with no route nothing is. Without ends, it marks each cell that would split its region.
    On an inflated grid the cells are positions of the body. One-way steps are refused.

    >>> chokepoints([[True, True, True, True], [True, True, False, True]], (1, 0), (1, 3)).astype(int)
    array([[0, 1, 1, 1],
           [0, 0, 0, 0]])
    """
    if (start is None) != (goal is None):
        raise InputError(f"chokepoints takes both {option('start')} and {option('goal')}, or neither.")
    graph, marks, cuts = graph_of(grid, moves), None, None
    check_size(graph, _PURPOSE)
    if start is None or goal is None:
        graph = graph.avoiding(as_avoided(avoid, graph), no_cells(graph.shape))
    else:
        graph, _, marks = marked_ends(graph, start, goal, avoid)
        cuts = allocate(graph.shape, np.uint32, _PURPOSE, 0)
    mask: Mask = allocate(graph.shape, bool, _PURPOSE, 0)
    numbers = allocate(graph.shape, np.uint32, _PURPOSE, 0)
    search = CutSearch(_joins(graph), numbers, mask if marks is None else marks, cuts)
    run(search, 4 * graph.cells, progress)
    if marks is not None and search.goals and cuts is not None:
        for rows in bands(graph.shape):
            mask[rows] = (cuts[rows] == search.goals) & (marks[rows] == 0)
    return mask


def _joins(graph: SearchGraph) -> Graph:
    """A graph that joins the same cells, and in which a new wall takes away only its own edges."""
    data, moves = graph.data, graph.geometry.moves
    if cause := _one_way_steps(graph):
        raise InputError(f"{_PURPOSE} needs steps that go both ways, and this map has {cause}.")
    needed = _needed_moves(moves)
    if data.heights and data.heights.steepest_allowed < math.inf:
        if needed != moves:
            raise InputError(
                f"With {option('max_slope')}, a diagonal may pass where straight moves can't, and a wall beside it "
                f"would close it. {_PURPOSE} then needs {option('moves', 4)}, or 8 with {option('corners', 'allow')}."
            )
        return graph.forward
    geometry = geometry_of(needed, None, 1)
    joins = Graph(data.plane, graph.shape, geometry.table, geometry.ones, False)
    if data.fences:
        joins.add_fences(data.fences.sides)
    if data.links:
        joins.add_links(data.links.forward, 1)
    return joins


def _one_way_steps(graph: SearchGraph) -> str | None:
    data = graph.data
    if not graph.geometry.is_reversible:
        return "moves with no opposite"
    if data.links and data.links.has_one_way:
        return "one-way links"
    if data.fences and data.fences.has_one_way:
        return "one-way fences"
    if data.heights and (not isinstance(data.heights.pace, str) or graph.greatest_step == math.inf):
        return "a pace that may forbid a step one way"
    if data.move_costs and any(np.isinf(part).any() for part in data.open_move_costs()):
        return "move costs that forbid some steps"
    return None


def _needed_moves(moves: Moves) -> Moves:
    """Drops the diagonals that need open cells beside them, since straight moves through those join the same."""
    offsets = moves.offsets[:8] if slides(moves) else moves.offsets
    if sides_needed(moves):
        if not set(FOUR if len(moves.wrap) == 2 else SIX) <= set(offsets):
            raise InputError(
                f"{_PURPOSE} needs every straight move beside diagonals, or else {option('corners', 'allow')}."
            )
        offsets = tuple(each for each in offsets if not max(map(abs, each)) == 1 < sum(map(abs, each)))
    return moves if offsets == moves.offsets else Moves(offsets, corners="allow", wrap=moves.wrap)
