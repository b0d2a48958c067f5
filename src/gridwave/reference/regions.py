"""Regions: start a flood at each cell that no flood has reached yet."""

from collections import deque
from collections.abc import Callable, Iterable
from itertools import product

from gridwave.grid import Grid
from gridwave.grid.cells import Cell
from gridwave.reference.moves import landings, neighbours


def label_bfs(grid: Grid) -> list[list[int]]:
    """Number the regions of open cells from 1. The flood takes its oldest cell next."""
    return _label(grid, deque.popleft)


def label_dfs(grid: Grid) -> list[list[int]]:
    """The same labels. The flood takes its newest cell next, from a stack, so nothing recurses."""
    return _label(grid, deque.pop)


def _label(grid: Grid, take: Callable[[deque[Cell]], Cell]) -> list[list[int]]:
    rows, cols = grid.shape
    labels, count = [[0] * cols for _ in range(rows)], 0
    for first_row, first_col in product(range(rows), range(cols)):
        if grid.passable[first_row, first_col] and not labels[first_row][first_col]:
            count += 1
            labels[first_row][first_col] = count
            frontier = deque([(first_row, first_col)])
            while frontier:
                for (row, col), _ in neighbours(grid, take(frontier)):
                    if not labels[row][col]:
                        labels[row][col] = count
                        frontier.append((row, col))
    return labels


def count_islands(sea: Grid, cells: Iterable[Cell]) -> list[int]:
    """The number of islands after each cell becomes land, by union-find. `sea` is all open."""
    parent: dict[Cell, Cell] = {}

    def root(cell: Cell) -> Cell:
        while parent[cell] != cell:
            parent[cell] = parent[parent[cell]]
            cell = parent[cell]
        return cell

    counts = [0]
    for cell in cells:
        count = counts[-1] + (cell not in parent)
        parent.setdefault(cell, cell)
        for _, other in landings(sea, cell):
            if other in parent and root(other) != root(cell):
                parent[root(other)] = root(cell)
                count -= 1
        counts.append(count)
    return counts[1:]
