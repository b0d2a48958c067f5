"""Where a grid's fences stand, side by side, for everything that draws them."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from gridwave.grid import Grid, planes
from gridwave.grid.grid import data_of
from gridwave.grid.moves import Offset

# What the fence on one side of a cell stops. A plain fence does both.
LEAVING, ENTERING, BOTH = 1, 2, 3


def stops_at(grid: Grid, side: Offset) -> NDArray[np.uint8]:
    """For each cell, what is stopped at that side of it. A fence on a wrapped seam shows at both edges."""
    fences, stops = data_of(grid).fences, np.zeros(grid.shape, np.uint8)
    opposite = (-side[0], -side[1])
    if fences and side in fences.sides:
        stops[planes.unpack(fences.sides[side], grid.shape)] |= LEAVING
    if fences and opposite in fences.sides:
        stops[np.roll(planes.unpack(fences.sides[opposite], grid.shape), opposite, (0, 1))] |= ENTERING
    return stops


def each_fence_once(grid: Grid, *, seams_twice: bool) -> Iterator[tuple[Offset, NDArray[np.uint8]]]:
    """As `stops_at` for every side, but a fence belongs to just one of its two cells."""
    fences = data_of(grid).fences
    rows, cols = np.ogrid[: grid.shape[0], : grid.shape[1]]
    for down, right in sorted({max(side, (-side[0], -side[1])) for side in fences.sides} if fences else ()):
        yield (down, right), stops_at(grid, (down, right))
        if seams_twice:
            is_inside = (rows >= down) & (cols >= right) & (cols - right < grid.shape[1])
            yield (-down, -right), stops_at(grid, (-down, -right)) * ~is_inside
