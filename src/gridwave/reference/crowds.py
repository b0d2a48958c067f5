"""One step of a crowd down a field."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from gridwave.grid import Grid
from gridwave.grid.cells import Cell
from gridwave.reference.moves import neighbours


def step_crowd(grid: Grid, distance: ArrayLike, units: Sequence[Cell], wanted: Sequence[Cell]) -> list[Cell]:
    """Where each unit goes, if no two may share a cell. `wanted` holds the next cell of each one's route.

    >>> from gridwave import Grid
    >>> step_crowd(Grid.from_tiles(["..."]), [[0, 1, 2]], [(0, 2), (0, 1)], [(0, 1), (0, 0)])
    [(0, 1), (0, 0)]
    """
    field = np.asarray(distance)
    field = np.where(field < 0, math.inf, field) if field.dtype.kind == "i" else field
    places, taken = list(units), set(units)
    for unit in sorted(range(len(units)), key=lambda unit: field[units[unit]]):
        here, there = units[unit], wanted[unit]
        if there == here:
            continue
        if there in taken:
            nearer = [(cell, cost) for cell, cost in neighbours(grid, here) if field[cell] < field[here]]
            free = [(cell, cost + field[cell]) for cell, cost in nearer if cell not in taken]
            there, _ = min(free, key=lambda choice: choice[1], default=(here, 0))
        taken.remove(here)
        taken.add(there)
        places[unit] = there
    return places
