"""Counting the cheapest routes, and finding chokepoints by walling each cell in turn."""

from __future__ import annotations

import math
from graphlib import TopologicalSorter

import numpy as np

from gridwave.grid import Grid
from gridwave.grid.cells import Cell, listed
from gridwave.grid.planes import Mask
from gridwave.reference.cheapest_first import dijkstra_field
from gridwave.reference.moves import neighbours


def count_paths(grid: Grid, start: Cell, goal: Cell) -> int:
    """The number of cheapest routes, on a map small enough for floats to tell ties. A free cycle is a `CycleError`."""
    cost = np.array(dijkstra_field(grid, {start: 0}))
    before: dict[Cell, set[Cell]] = {cell: set() for cell in np.ndindex(grid.shape)}
    for here in listed(np.argwhere(np.isfinite(cost))):
        for there, step in neighbours(grid, here):
            if there != here and math.isclose(cost[here] + step, cost[there], rel_tol=1e-12):
                before[there].add(here)
    on_routes, waiting = {}, [goal]
    while waiting:
        if (cell := waiting.pop()) not in on_routes:
            on_routes[cell] = before[cell]
            waiting += before[cell]
    routes: dict[Cell, int] = {}
    for cell in TopologicalSorter(on_routes).static_order():
        routes[cell] = (cell == start) + sum(routes[each] for each in before[cell])
    return routes[goal]


def chokepoints(grid: Grid, start: Cell | None = None, goal: Cell | None = None) -> Mask:
    """Each cell that, made a wall, parts the start from the goal or, with no ends, splits its region."""
    mask = np.zeros(grid.shape, bool)
    for cell in listed(np.argwhere(grid.passable)):
        walled = grid.with_walls([cell])
        if start is None:
            rest = _reached(grid, cell) - {cell}
            mask[cell] = bool(rest) and _reached(walled, min(rest)) != rest
        elif cell not in (start, goal):
            mask[cell] = goal not in _reached(walled, start) and goal in _reached(grid, start)
    return mask


def _reached(grid: Grid, start: Cell) -> set[Cell]:
    seen, waiting = {start}, [start]
    while waiting:
        fresh = {there for there, _ in neighbours(grid, waiting.pop())} - seen
        seen |= fresh
        waiting += fresh
    return seen
