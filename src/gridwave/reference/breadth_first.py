"""Breadth-first search: the fewest moves, found in a wave that spreads one move at a time."""

from collections import deque
from collections.abc import Iterable

from gridwave.grid import Grid
from gridwave.grid.cells import Cell
from gridwave.reference.moves import neighbours

UNSEEN = -1


def bfs_path(grid: Grid, start: Cell, goal: Cell) -> list[Cell] | None:
    """A path with the fewest moves. Cells are numbered row by row, and each remembers its parent."""
    if not grid.passable[start]:
        return None
    rows, cols = grid.shape
    first, last = start[0] * cols + start[1], goal[0] * cols + goal[1]
    parent = [UNSEEN] * (rows * cols)
    parent[first] = first
    frontier = deque([first])
    while frontier and parent[last] == UNSEEN:
        here = frontier.popleft()
        for (row, col), _ in neighbours(grid, divmod(here, cols)):
            there = row * cols + col
            if parent[there] == UNSEEN:
                parent[there] = here  # marked as it joins the queue, so that it joins only once
                frontier.append(there)
    if parent[last] == UNSEEN:
        return None
    path = [last]
    while path[-1] != first:
        path.append(parent[path[-1]])
    return [divmod(index, cols) for index in reversed(path)]


def bfs_field(grid: Grid, sources: Iterable[Cell]) -> list[list[int]]:
    """Each cell's number of moves from the nearest source, or -1. The sources all start in the queue."""
    rows, cols = grid.shape
    distance = [[UNSEEN] * cols for _ in range(rows)]
    frontier = deque(source for source in sources if grid.passable[source])
    for row, col in frontier:
        distance[row][col] = 0
    while frontier:
        here = frontier.popleft()
        for (row, col), _ in neighbours(grid, here):
            if distance[row][col] == UNSEEN:
                distance[row][col] = distance[here[0]][here[1]] + 1
                frontier.append((row, col))
    return distance
