"""Routes that come close: to a goal that can't be reached, or to the best cost."""

import contextlib
from typing import Any

import numpy as np

from gridwave._kernels import core
from gridwave.errors import InputError
from gridwave.geometry.clearance import clearance
from gridwave.grid import Grid
from gridwave.grid.arrays import TOLERANCE, allocate, as_amount
from gridwave.grid.cells import Cell, CellLike, CellsLike, as_cell, as_cell_list, cells_of
from gridwave.grid.grid import GridLike
from gridwave.grid.moves import MovesLike
from gridwave.grid.nearest import nearest_cells
from gridwave.grid.planes import Mask
from gridwave.rules.protocol import RulesLike
from gridwave.runtime.slices import Progress, Reporter, bands
from gridwave.search.dtypes import reached_in
from gridwave.search.fields.distance import reachable
from gridwave.search.fields.solvers import FieldSolver
from gridwave.search.graph import as_limit, prepare
from gridwave.search.paths.result import Path
from gridwave.search.paths.shortest import shortest_path
from gridwave.search.states import dijkstra as state_dijkstra
from gridwave.search.states.rule_table import rule_table_of

_FEW_GOALS = 8


def approach(
    grid: GridLike,
    start: CellLike,
    goal: CellsLike,
    *,
    moves: MovesLike | None = None,
    rules: RulesLike = None,
    max_cost: float | None = None,
    progress: Progress | None = None,
) -> Path | None:
    """The path to the reachable cell nearest the goal in a straight line; of equals, to the cheapest.

    >>> approach([[True, True, False, True]], (0, 0), (0, 3))
    <Path (0, 0) to (0, 1): 1 steps, cost 1>
    """
    grid, graph = prepare(grid, moves)
    start, goals = as_cell(start, graph.shape, "start"), as_cell_list(goal, graph.shape, "goal")
    shared: dict[str, Any] = {"moves": graph.geometry.moves, "max_cost": max_cost, "progress": progress}
    shared["rules"] = rule_table_of(grid, graph, rules)
    path = shortest_path(grid, start, goals, **shared)
    if path or not goals or not core.get_bit(graph.plane, *start):
        return path
    within = Grid(reachable(grid, start, **shared), moves=graph.geometry.moves, frame=grid.frame)
    return shortest_path(grid, start, _nearest_open(within, goals, progress), **shared)


def _nearest_open(grid: Grid, goals: list[Cell], progress: Progress | None) -> CellsLike:
    """The open cells that come nearest to any of the goals."""
    if len(goals) > _FEW_GOALS:
        with contextlib.suppress(InputError):  # it takes only rectangular cells
            all_open = Grid(np.broadcast_to(True, grid.shape), moves=grid.moves, frame=grid.frame)
            gaps = clearance(all_open.with_walls(goals), progress=progress)
            least = gaps.min(where=grid.passable, initial=np.inf)
            return cells_of(grid.passable & (gaps <= least * (1 + TOLERANCE)))
    reporter, found = Reporter(progress, len(goals)), []
    for index, goal in enumerate(goals):
        reporter.update(index)
        found.append(nearest_cells(grid.shape, grid.frame, grid.moves, goal, grid.passable.__getitem__))
    least = min(gap for gap, _ in found)
    return np.concatenate([cells for gap, cells in found if gap <= least * (1 + TOLERANCE)])


def corridor(
    grid: GridLike,
    start: CellLike,
    goal: CellsLike | None,
    *,
    slack: float = 0,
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
    grid, graph = prepare(grid, moves)
    start, slack = as_cell(start, graph.shape, "start"), as_amount(slack, "slack")
    goals = None if goal is None else as_cell_list(goal, graph.shape, "goal")
    rule_table: Any = rule_table_of(grid, graph, rules)
    best = shortest_path(
        grid, start, goals, moves=graph.geometry.moves, rules=rule_table, max_cost=max_cost, progress=progress
    )
    mask: Mask = allocate(graph.shape, bool, "This corridor", 0)
    if best is None:
        return mask
    limit = min(as_limit(best.cost + slack), as_limit(max_cost))
    if rule_table:
        state_dijkstra.mark_corridor(rule_table, start, goals, limit, mask, progress)
        return mask
    ends = np.array(goals, np.int64)
    outward = FieldSolver(graph, np.array([start]), None, limit, False).field(None, progress)
    inward = FieldSolver(graph, ends[core.get_bits(graph.plane, ends)], None, limit, True).field(None, progress)
    for rows in bands(graph.shape):
        through = np.add(outward[rows], inward[rows], dtype=np.float64)
        mask[rows] = reached_in(outward[rows]) & reached_in(inward[rows]) & (through <= limit)
    return mask
