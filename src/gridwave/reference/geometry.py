"""Straight lines: how long they are, and whether they are clear."""

from __future__ import annotations

import math
from fractions import Fraction
from itertools import product
from typing import Any

import numpy as np

from gridwave.grid import Grid
from gridwave.grid.cells import Cell
from gridwave.reference.moves import is_fenced


def clearance(grid: Grid) -> list[Any]:
    """Each cell's distance to the nearest wall, in cells or by the grid's spacing, found by measuring to them all."""
    sizes = grid.spacing or 1
    walls = (np.argwhere(~grid.passable) * sizes).tolist()
    distances = np.empty(grid.shape)
    for cell in np.ndindex(grid.shape):
        place = np.multiply(cell, sizes).tolist()
        distances[cell] = min((math.dist(place, wall) for wall in walls), default=math.inf)
    return list(distances.tolist())


def is_line_clear(grid: Grid, a: Cell, b: Cell) -> bool:
    """Whether a traveller one cell in size can follow the line between two centres, and overlap no wall or fence."""
    forward = [_sign(end - start) for start, end in zip(a, b, strict=True)]
    for cell in product(*(range(min(ends), max(ends) + 1) for ends in zip(a, b, strict=True))):
        enters, leaves = _crossing(a, b, cell, width=2)
        if enters < leaves and not grid.passable[cell]:
            return False
        for side in ((forward[0], 0), (0, forward[1])) if len(cell) == 2 else ():
            enters_next, leaves_next = _crossing(a, b, (cell[0] + side[0], cell[1] + side[1]), width=2)
            if any(side) and max(enters, enters_next) < min(leaves, leaves_next) and is_fenced(grid, cell, side):
                return False
    return True


def line_cost(grid: Grid, a: Cell, b: Cell) -> float:
    """The mean cost, by length, of the cells along the line between two centres. inf if it isn't clear."""
    total = 0.0
    for cell in product(*(range(min(ends), max(ends) + 1) for ends in zip(a, b, strict=True))):
        enters, leaves = _crossing(a, b, cell)
        if enters <= leaves:
            if not grid.passable[cell] or (len(cell) == 2 and _meets_fence(grid, a, b, cell)):
                return math.inf
            total += float(leaves - enters) * (1 if grid.cost is None else float(grid.cost[cell]))
    return total


def _meets_fence(grid: Grid, a: Cell, b: Cell, cell: Cell) -> bool:
    """Whether the line from a to b touches a fence on its way out of a cell. Only maps have them."""
    for side in ((_sign(b[0] - a[0]), 0), (0, _sign(b[1] - a[1]))):
        beside = cell[0] + side[0], cell[1] + side[1]
        is_between = all(min(ends) <= place <= max(ends) for place, *ends in zip(beside, a, b, strict=True))
        if is_between and is_fenced(grid, cell, side):
            enters, leaves = _crossing(a, b, beside)
            if enters <= leaves:
                return True
    return False


def _crossing(a: Cell, b: Cell, cell: Cell, width: int = 1) -> tuple[Fraction, Fraction]:
    """How far along the line from a to b it enters a square or cube about a cell's centre, and leaves it."""
    enters, leaves = Fraction(0), Fraction(1)
    for start, end, middle in zip(a, b, cell, strict=True):
        if start != end:
            sides = [Fraction(2 * (middle - start) + side, 2 * (end - start)) for side in (-width, width)]
            enters, leaves = max(enters, min(sides)), min(leaves, max(sides))
    return enters, leaves


def _sign(number: int) -> int:
    return (number > 0) - (number < 0)
