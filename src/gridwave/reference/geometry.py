"""Distance in a straight line."""

import math
from fractions import Fraction
from itertools import product

from gridwave.grid import Grid
from gridwave.grid.cells import Cell
from gridwave.reference.moves import is_fenced


def clearance(grid: Grid) -> list[list[float]]:
    """Each cell's distance, in cells, to the nearest wall, found by measuring to them all."""
    rows, cols = grid.shape
    walls = list(zip(*(~grid.passable).nonzero(), strict=True))
    return [
        [min((math.dist((row, col), wall) for wall in walls), default=math.inf) for col in range(cols)]
        for row in range(rows)
    ]


def line_cost(grid: Grid, a: Cell, b: Cell) -> float:
    """The mean cost, by length, of the cells along the line between two centres. inf if it isn't clear."""
    total, down, right = 0.0, _sign(b[0] - a[0]), _sign(b[1] - a[1])
    rows, cols = (range(min(ends), max(ends) + 1) for ends in zip(a, b, strict=True))
    for cell in product(rows, cols):
        enters, leaves = _crossing(a, b, cell)
        if enters <= leaves:
            if not grid.passable[cell]:
                return math.inf
            for side in ((down, 0), (0, right)):
                beside = cell[0] + side[0], cell[1] + side[1]
                if is_fenced(grid, cell, side) and beside[0] in rows and beside[1] in cols:
                    first, last = _crossing(a, b, beside)
                    if first <= last:
                        return math.inf
            total += float(leaves - enters) * (1 if grid.cost is None else float(grid.cost[cell]))
    return total


def _crossing(a: Cell, b: Cell, cell: Cell) -> tuple[Fraction, Fraction]:
    """How far along the line from a to b it enters a cell's square, and leaves it."""
    enters, leaves = Fraction(0), Fraction(1)
    for start, end, middle in zip(a, b, cell, strict=True):
        if start != end:
            sides = [Fraction(2 * (middle - start) + side, 2 * (end - start)) for side in (-1, 1)]
            enters, leaves = max(enters, min(sides)), min(leaves, max(sides))
    return enters, leaves


def _sign(number: int) -> int:
    return (number > 0) - (number < 0)
