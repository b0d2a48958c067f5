"""Breadth-first search: the fewest moves, found in a wave that spreads one move at a time."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable
from typing import Any

from gridwave.grid import Grid
from gridwave.grid.cells import Cell
from gridwave.reference.moves import Visit, as_rows, ignore, neighbours, retrace

UNSEEN = -1


def bfs_path(grid: Grid, start: Cell, goal: Cell, visit: Visit = ignore) -> list[Cell] | None:
    """A path with the fewest moves. Each cell remembers the one that it was reached from."""
    if not grid.passable[start]:
        return None
    came_from: dict[Cell, Cell] = {}
    frontier = deque([start])
    while frontier:
        here = frontier.popleft()
        visit(here)
        if here == goal:
            return retrace(came_from, goal)
        for there, _ in neighbours(grid, here):
            if there not in came_from and there != start:
                came_from[there] = here  # marked as it joins the queue, so that it joins only once
                frontier.append(there)
    return None


def bfs_field(grid: Grid, sources: Iterable[Cell]) -> list[Any]:
    """Each cell's number of moves from the nearest source, or -1. The sources all start in the queue."""
    distance = {source: 0 for source in sources if grid.passable[source]}
    frontier = deque(distance)
    while frontier:
        here = frontier.popleft()
        for there, _ in neighbours(grid, here):
            if there not in distance:
                distance[there] = distance[here] + 1
                frontier.append(there)
    return as_rows(grid, distance, UNSEEN)
