"""Routes that come close: to a goal that can't be reached, or to the best cost."""

import numpy as np

from gridwave._kernels import bits
from gridwave._kernels.slices import Progress, bands
from gridwave.grid.arrays import TOLERANCE, allocate, as_amount
from gridwave.grid.cells import CellLike, CellsLike, as_cell, as_cell_list
from gridwave.grid.grid import GridLike
from gridwave.grid.moves import MovesLike
from gridwave.grid.nearest import nearest_cells
from gridwave.grid.planes import Mask
from gridwave.rules.protocol import RulesLike
from gridwave.search import stateful
from gridwave.search.book import as_rule_list, open_book
from gridwave.search.fields import reachable
from gridwave.search.numbers import reached_in
from gridwave.search.path import Path
from gridwave.search.paths import shortest_path
from gridwave.search.spread import Spread
from gridwave.search.travel import as_limit, prepare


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
    grid, travel = prepare(grid, moves)
    start, goals = as_cell(start, travel.shape, "start"), as_cell_list(goal, travel.shape, "goal")
    moves, rules = travel.gait.moves, as_rule_list(rules)
    path = shortest_path(grid, start, goals, moves=moves, rules=rules, max_cost=max_cost, progress=progress)
    if path or not goals or not bits.get_bit(travel.plane, *start):
        return path
    within = reachable(grid, start, moves=moves, rules=rules, max_cost=max_cost, progress=progress)
    found = [nearest_cells(travel.shape, grid.frame, moves, goal, within.__getitem__) for goal in goals]
    least = min(gap for gap, _ in found)
    ends = np.concatenate([cells for gap, cells in found if gap <= least * (1 + TOLERANCE)])
    return shortest_path(grid, start, ends, moves=moves, rules=rules, max_cost=max_cost, progress=progress)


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
    grid, travel = prepare(grid, moves)
    start, slack = as_cell(start, travel.shape, "start"), as_amount(slack, "slack")
    goals = None if goal is None else as_cell_list(goal, travel.shape, "goal")
    rules = as_rule_list(rules)
    best = shortest_path(grid, start, goals, moves=travel.gait.moves, rules=rules, max_cost=max_cost, progress=progress)
    mask: Mask = allocate(travel.shape, bool, "This corridor", 0)
    if best is None:
        return mask
    limit = min(as_limit(best.cost + slack), as_limit(max_cost))
    if book := open_book(grid, travel, rules):
        stateful.mark_corridor(book, start, goals, limit, mask, progress)
        return mask
    ends = np.array(goals, np.int64)
    outward = Spread(travel, np.array([start]), None, limit, False).field(None, progress)
    inward = Spread(travel, ends[bits.get_bits(travel.plane, ends)], None, limit, True).field(None, progress)
    for rows in bands(travel.shape):
        through = np.add(outward[rows], inward[rows], dtype=np.float64)
        mask[rows] = reached_in(outward[rows]) & reached_in(inward[rows]) & (through <= limit)
    return mask
