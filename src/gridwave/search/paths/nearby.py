"""Routes that come close: to a goal that can't be reached, or to the best cost."""

import contextlib

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import InputError
from gridwave.geometry.clearance import cell_sizes, clearance
from gridwave.grid import Frame, Grid, Moves
from gridwave.grid.arrays import TOLERANCE, allocate, as_amount
from gridwave.grid.cells import CellArray, CellsLike, cells_of
from gridwave.grid.grid import GridLike, data_of
from gridwave.grid.moves import MovesLike, line_shift, stagger
from gridwave.grid.nearest import HEX_SPACING
from gridwave.grid.planes import Mask
from gridwave.rules.protocol import RulesLike
from gridwave.runtime.memory import guarded
from gridwave.runtime.slices import Progress, bands
from gridwave.search.dtypes import reached_in
from gridwave.search.ends import as_ends, open_ends
from gridwave.search.fields.distance import distances, reached_from
from gridwave.search.graph import as_limit, graph_of
from gridwave.search.paths.query import PathQuery
from gridwave.search.paths.result import Path
from gridwave.search.paths.shortest import find_path, with_ends
from gridwave.search.progress import one_climb
from gridwave.search.states.dijkstra import mark_corridor
from gridwave.search.states.query import StateQuery
from gridwave.search.states.rule_table import rule_table_of

_FEW_GOALS = 8


@guarded
def approach(
    grid: GridLike,
    start: CellsLike,
    goal: CellsLike,
    *,
    avoid: CellsLike | None = None,
    moves: MovesLike | None = None,
    rules: RulesLike = None,
    max_cost: float | None = None,
    progress: Progress | None = None,
) -> Path | None:
    """The path to the reachable cell nearest the goal in a straight line; of equals, to the cheapest.

    >>> approach([[True, True, False, True]], (0, 0), (0, 3))
    <Path (0, 0) to (0, 1): 1 steps, cost 1>
    """
    limit = as_limit(max_cost)
    if goal is None:
        raise InputError("approach needs a goal to come near; got None.")
    graph, starts, goals = with_ends(graph_of(grid, moves), start, goal, avoid)
    rule_table = rule_table_of(graph, rules)
    with one_climb(progress, graph.cells) as climb:
        path = find_path(graph, rule_table, starts, goals, limit, progress=climb)
        if path or goals is None or not len(goals) or not len(starts):
            return path
        reached = reached_from(graph, rule_table, np.asarray(starts), limit, climb)
        within_reach = Grid(reached, moves=graph.geometry.moves, frame=graph.data.frame)
        nearest = _nearest_open(within_reach, np.asarray(goals), climb)
        return find_path(graph, rule_table, starts, as_ends(nearest), limit, progress=climb)


def _nearest_open(grid: Grid, goals: CellArray, progress: Progress | None) -> CellArray:
    """The open cells that come nearest to any of the goals."""
    from gridwave.grid.nearest_many import nearest_to_any

    if len(goals) > _FEW_GOALS:
        with contextlib.suppress(InputError):  # it takes no frame that is sheared, or in degrees
            gaps = _gaps_to(goals, grid, progress)
            least = gaps.min(where=grid.passable, initial=np.inf)
            return cells_of(grid.passable & (gaps <= least * (1 + TOLERANCE)))
    return nearest_to_any(data_of(grid), goals, progress)


def _gaps_to(goals: CellArray, grid: Grid, progress: Progress | None) -> NDArray[np.float64]:
    """Each cell's straight distance to the nearest goal."""
    frame, moves = data_of(grid).frame, grid.moves
    if not any(stagger(moves)):
        all_open = Grid(np.broadcast_to(True, grid.shape), moves=moves, frame=frame)
        return clearance(all_open.with_walls(goals), progress=progress)
    # The centres of hexes are among those of rectangles half as long.
    by_rows = stagger(moves)[0]
    turn = slice(None, None, 1 if by_rows else -1)  # so that lines of hexes are rows
    sizes = (HEX_SPACING, 1.0)
    if frame is not None and frame.measured:
        height, width = cell_sizes(Grid([[True]], frame=Frame(frame.transform, crs=frame.crs)), "approach")[turn]
        sizes = height, width
    (lines, length), (line, place) = grid.shape[turn], goals.T[turn]
    shifts = np.array([2 * line_shift(moves, parity) for parity in (0, 1)], np.int64)
    all_open = Grid(
        np.broadcast_to(True, (lines, 2 * length)),
        moves=Moves(4, wrap=(moves.wrap[turn][0], moves.wrap[turn][1])),
        spacing=(sizes[0], sizes[1] / 2),
    )
    halves = clearance(all_open.with_walls(np.column_stack([line, 2 * place + shifts[line % 2]])), progress=progress)
    shifted = halves[shifts.argmax() :: 2]
    shifted[:, ::2] = shifted[:, 1::2]
    return halves[:, ::2] if by_rows else halves[:, ::2].T


@guarded
def corridor(
    grid: GridLike,
    start: CellsLike,
    goal: CellsLike | None,
    *,
    slack: float = 0,
    avoid: CellsLike | None = None,
    moves: MovesLike | None = None,
    rules: RulesLike = None,
    max_cost: float | None = None,
    progress: Progress | None = None,
) -> Mask:
    """A mask of the cells on some route that costs at most `slack` more than the best.

    >>> corridor([[True] * 3] * 2, (0, 0), (0, 2)).astype(int)
    array([[1, 1, 1],
           [0, 0, 0]])
    """
    slack = as_amount(slack, "slack")
    graph, starts, goals = with_ends(graph_of(grid, moves), start, goal, avoid)
    rule_table = rule_table_of(graph, rules)
    mask: Mask = allocate(graph.shape, bool, "This corridor", 0)
    with one_climb(progress, graph.cells, stages=3) as climb:
        if best := find_path(graph, rule_table, starts, goals, as_limit(max_cost), progress=climb):
            limit = min(as_limit(best.cost + slack), as_limit(max_cost))
            if rule_table:
                mark_corridor(StateQuery(rule_table, starts, goals=goals, limit=limit, progress=climb), mask)
            elif goals is not None:
                _mark_by_fields(PathQuery(graph, starts, open_ends(graph.data, goals), limit, climb), mask)
    return mask


def _mark_by_fields(query: PathQuery, mask: Mask) -> None:
    """Set the cells whose cost so far and cost to come fit in the limit."""
    graph, limit = query.graph, query.limit
    outward = distances(graph, None, np.asarray(query.starts), limit, progress=query.progress)
    inward = distances(graph, None, np.asarray(query.goals), limit, toward=True, progress=query.progress)
    for rows in bands(graph.shape):
        through = np.add(outward[rows], inward[rows], dtype=np.float64)
        mask[rows] = reached_in(outward[rows]) & reached_in(inward[rows]) & (through <= limit)
