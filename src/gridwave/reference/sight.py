"""A field of view, found by following a ray to each cell in turn."""

from __future__ import annotations

import math
from fractions import Fraction

import numpy as np

from gridwave.grid import Grid
from gridwave.grid.cells import Cell


def field_of_view(grid: Grid, eye: Cell) -> set[Cell]:
    """The open cells whose centres a ray reaches, or passes as near as you like, and the walls that any ray hits."""
    seen, hair = {eye}, Fraction(1, 16 * max(grid.shape) ** 2)  # less than any two slopes that matter differ by
    for cell in np.ndindex(grid.shape):
        for axis in (0, 1):
            depth, across = abs(cell[axis] - eye[axis]), cell[1 - axis] - eye[1 - axis]
            if not depth or abs(across) > depth:
                continue
            slopes = {Fraction(across, depth)}
            if not grid.passable[cell]:  # light on it ends at one of its own edges, or at that of a nearer cell
                slopes = {
                    Fraction(edge, 2 * line)
                    for line in range(1, depth + 1)
                    for edge in range((2 * across - 1) * line // depth, (2 * across + 1) * line // depth + 1)
                }
            rays = (slope + side for slope in slopes for side in (-hair, hair))
            if any(abs(ray) < 1 and _reaches(grid, eye, cell, axis, ray) for ray in rays):
                seen.add(cell)
    return seen


def _reaches(grid: Grid, eye: Cell, cell: Cell, axis: int, slope: Fraction) -> bool:
    """Whether a ray crosses the middle of each row, or column, in an open cell until it does so in this one."""
    way = 1 if cell[axis] > eye[axis] else -1
    for depth in range(1, abs(cell[axis] - eye[axis]) + 1):
        along, across = eye[axis] + way * depth, eye[1 - axis] + math.floor(slope * depth + Fraction(1, 2))
        here = (across, along) if axis else (along, across)
        if here == cell:
            return True
        if not (0 <= across < grid.shape[1 - axis] and grid.passable[here]):
            break
    return False
