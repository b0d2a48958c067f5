"""The shortest line among walls: Dijkstra's algorithm on a visibility graph of the corners."""

from __future__ import annotations

import math
from itertools import product

from gridwave.grid import Grid
from gridwave.grid.cells import Cell
from gridwave.reference.geometry import is_line_clear


def shortest_line(grid: Grid, start: Cell, goal: Cell) -> tuple[float, list[Cell]] | None:
    """The length, in cells or by the spacing, and the points of the shortest clear line on a flat map; or None.

    >>> shortest_line(Grid.from_tiles([".....", ".....", ".....", ".....", "#...."]), (0, 0), (4, 3))
    (5.0, [(0, 0), (4, 3)])
    """
    if not (grid.passable[start] and grid.passable[goal]):
        return None
    height, width = grid.spacing or (1, 1)
    waiting = dict.fromkeys([*_corners(grid), goal], (math.inf, [start])) | {start: (0.0, [start])}
    while True:
        cell = min(waiting, key=waiting.__getitem__)
        length, points = waiting.pop(cell)
        if length == math.inf:
            return None
        if cell == goal:
            return length, points
        for other, (known, _) in waiting.items():
            offer = length + math.hypot(height * (other[0] - cell[0]), width * (other[1] - cell[1]))
            if offer < known and is_line_clear(grid, cell, other):
                waiting[other] = offer, [*points, other]


def _corners(grid: Grid) -> list[Cell]:
    """The open cells that have a wall diagonally beside them, with both cells between open."""
    is_open, corners = grid.passable, list[Cell]()
    for top, left in product(range(grid.shape[0] - 1), range(grid.shape[1] - 1)):
        square = list(product((top, top + 1), (left, left + 1)))
        walls = [index for index, cell in enumerate(square) if not is_open[cell]]
        if len(walls) == 1:
            corners.append(square[3 - walls[0]])
    return corners
