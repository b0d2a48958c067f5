"""Jump point search, for octile moves that cut no corners.

Open ground has many equal paths. This follows only those that take their diagonals first, so it needs to
stop only where a wall's corner lets such a path turn.
"""

import math
from collections.abc import Iterator
from heapq import heappop, heappush

from gridwave.grid import Grid
from gridwave.grid.cells import Cell
from gridwave.grid.moves import EIGHT, Offset
from gridwave.reference.cheapest_first import Found
from gridwave.reference.moves import retrace


def jps(grid: Grid, start: Cell, goal: Cell) -> Found:
    """A* in which a cell's neighbours are its jump points. The cells returned are those points."""
    if not grid.passable[start]:
        return None
    frontier: list[tuple[float, Cell, Offset]] = [(0.0, start, (0, 0))]
    cost_so_far = {start: 0.0}
    came_from: dict[Cell, Cell] = {}
    while frontier:
        _, here, came = heappop(frontier)
        if here == goal:
            return cost_so_far[goal], retrace(came_from, goal)
        for way in _ways_on(grid, here, came):
            there = _jump(grid, here, way, goal)
            if there and (cost := cost_so_far[here] + math.dist(here, there)) < cost_so_far.get(there, math.inf):
                cost_so_far[there], came_from[there] = cost, here
                heappush(frontier, (cost + math.dist(there, goal), there, way))
    return None


def _ways_on(grid: Grid, cell: Cell, came: Offset) -> Iterator[Offset]:
    down, right = came
    if came == (0, 0):
        yield from EIGHT
    elif down and right:
        yield from (came, (down, 0), (0, right))
    else:
        yield came
        for side in _openings(grid, cell, came):
            yield from (side, (side[0] + down, side[1] + right))


def _openings(grid: Grid, cell: Cell, way: Offset) -> list[Offset]:
    """On a straight run, the sides that are open here and were blocked one step back."""
    (row, col), (down, right) = cell, way
    return [
        (aside, across)
        for aside, across in ((right, down), (-right, -down))
        if _is_open(grid, row + aside, col + across) and not _is_open(grid, row + aside - down, col + across - right)
    ]


def _jump(grid: Grid, cell: Cell, way: Offset, goal: Cell) -> Cell | None:
    (row, col), (down, right) = cell, way
    while (
        _is_open(grid, row + down, col + right) and grid.passable[row + down, col] and grid.passable[row, col + right]
    ):
        cell = row, col = row + down, col + right
        if down and right:
            stops = any(_jump(grid, cell, straight, goal) for straight in ((down, 0), (0, right)))
        else:
            stops = bool(_openings(grid, cell, way))
        if stops or cell == goal:
            return cell
    return None


def _is_open(grid: Grid, row: int, col: int) -> bool:
    return 0 <= row < grid.shape[0] and 0 <= col < grid.shape[1] and bool(grid.passable[row, col])
