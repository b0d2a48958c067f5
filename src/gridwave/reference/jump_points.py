"""Jump point search, for octile moves.

Open ground has many equal paths. This follows only those that take their diagonals first, so it needs to
stop only where a wall's corner lets such a path turn.
"""

from __future__ import annotations

import math
from heapq import heappop, heappush

from gridwave.grid import Grid
from gridwave.grid.cells import Cell
from gridwave.grid.moves import EIGHT, Offset, sides_needed
from gridwave.reference.cheapest_first import Found
from gridwave.reference.moves import Visit, ignore, refuse_any_direction, retrace, rounded


def jps(grid: Grid, start: Cell, goal: Cell, visit: Visit = ignore) -> Found:
    """A* in which a cell's neighbours are its jump points. The cells returned are those points."""
    refuse_any_direction(grid)
    if not grid.passable[start]:
        return None
    frontier, cost_so_far, expanded = [(0.0, 0.0, start)], {start: 0.0}, set()
    came_from: dict[Cell, Cell] = {}
    last_way: dict[Cell, Offset] = {}
    while frontier:
        _, _, here = heappop(frontier)
        if here in expanded:
            continue
        expanded.add(here)
        visit(here)
        if here == goal:
            return cost_so_far[goal], retrace(came_from, goal)
        came = last_way.get(here)
        for way in [*_natural_ways(came), *_forced_ways(grid, here, came)] if came else EIGHT:
            there = _jump(grid, here, way, goal)
            if there is None or there in expanded:
                continue
            cost, to_come = cost_so_far[here] + _octile(here, there), _octile(there, goal)
            if cost < cost_so_far.get(there, math.inf):
                cost_so_far[there], came_from[there], last_way[there] = cost, here, way
                heappush(frontier, (rounded(cost + to_come), to_come, there))
    return None


def _octile(one: Cell, other: Cell) -> float:
    less, more = sorted([abs(one[0] - other[0]), abs(one[1] - other[1])])
    return more + (math.sqrt(2) - 1) * less


def _natural_ways(came: Offset) -> list[Offset]:
    """The ways on across open ground."""
    down, right = came
    return [came, (down, 0), (0, right)] if down and right else [came]


def _forced_ways(grid: Grid, cell: Cell, came: Offset) -> list[Offset]:
    """The turns that a path makes here only because a wall kept it from making them sooner."""
    (row, col), (down, right) = cell, came
    cuts_corners = sides_needed(grid.moves) < 2
    ways: list[Offset] = []
    if down and right:
        ways += [(-down, right)] * (cuts_corners and not _is_open(grid, row - down, col))
        ways += [(down, -right)] * (cuts_corners and not _is_open(grid, row, col - right))
    else:
        for aside, across in (right, down), (-right, -down):
            if cuts_corners and not _is_open(grid, row + aside, col + across):
                ways += [(aside + down, across + right)]
            if not cuts_corners and not _is_open(grid, row + aside - down, col + across - right):
                ways += [(aside, across), (aside + down, across + right)]
    return [way for way in ways if _can_step(grid, cell, way)]


def _jump(grid: Grid, cell: Cell, way: Offset, goal: Cell) -> Cell | None:
    while _can_step(grid, cell, way):
        cell = cell[0] + way[0], cell[1] + way[1]
        if cell == goal or _forced_ways(grid, cell, way):
            return cell
        if any(_jump(grid, cell, straight, goal) for straight in _natural_ways(way)[1:]):
            return cell
    return None


def _can_step(grid: Grid, cell: Cell, way: Offset) -> bool:
    (row, col), (down, right) = cell, way
    open_sides = _is_open(grid, row + down, col) + _is_open(grid, row, col + right)
    return _is_open(grid, row + down, col + right) and open_sides >= sides_needed(grid.moves)


def _is_open(grid: Grid, row: int, col: int) -> bool:
    return 0 <= row < grid.shape[0] and 0 <= col < grid.shape[1] and bool(grid.passable[row, col])
