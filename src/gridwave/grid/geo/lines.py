"""The way of a line across a map: how it bends from one CRS to another, and the cells that it passes through."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from gridwave.grid.cells import CellArray, Shape
from gridwave.runtime import memory

Points: TypeAlias = NDArray[np.float64]
PlacesOf: TypeAlias = Callable[[Points], Points]

_STRAY = 1e-3  # of a cell
_SPLIT = 0.45  # not the middle, where a curve like an S crosses its chord
_MOST_SPLITS = 20  # a line that is cut at the edge of the world never comes straight


def followed(
    points: Points, owners: NDArray[np.intp], places_of: PlacesOf, shape: Shape, lap: Points
) -> tuple[Points, NDArray[np.intp]]:
    """The rows and columns of lines' points, and of more between them where a line bends near the map.

    `owners` says which line each point is of, and is returned for the new points too.
    """
    places, tails = places_of(points), np.flatnonzero(owners[1:] == owners[:-1])
    for _ in range(_MOST_SPLITS):
        if not len(tails):
            break
        memory.require(400 * len(points), "Reprojecting these shapes")
        between = points[tails] + _SPLIT * (points[tails + 1] - points[tails])
        here, middle, there = places[tails], places_of(between), places[tails + 1]
        stray = np.abs(here + _SPLIT * (there - here) - middle).max(axis=1, keepdims=True)
        low, high = np.minimum(here, there) - 4 * stray, np.maximum(here, there) + 4 * stray
        is_near = (((high >= 0) & (low <= shape)) | (lap != 0)).all(axis=1)
        bent = is_near & (stray[:, 0] > _STRAY)
        tails = tails[bent]
        points, places = np.insert(points, tails + 1, between[bent], 0), np.insert(places, tails + 1, middle[bent], 0)
        owners = np.insert(owners, tails + 1, owners[tails])
        tails = ((tails + np.arange(len(tails)))[:, None] + (0, 1)).ravel()
    return places, owners


def cells_along(line: Points, shape: Shape) -> CellArray:
    """The cells of the map that a line passes through. At a corner it takes one more, so all are joined by sides."""
    tails, heads = _clipped(line[:-1], line[1:], shape)
    firsts = np.floor(tails).astype(np.int64)
    spans = np.floor(heads).astype(np.int64) - firsts
    counts = np.abs(spans).ravel()
    memory.require(160 * int(counts.sum()), "The cells of this line")
    # One entry for each time that a segment crosses a cell's side
    segment, axis = np.divmod(np.repeat(np.arange(len(counts)), counts), 2)
    nth, sign = np.arange(len(axis)) - np.repeat(counts.cumsum() - counts, counts), np.sign(spans[segment, axis])
    side = firsts[segment, axis] + sign * nth + (sign > 0)
    order = np.lexsort(((side - tails[segment, axis]) / (heads - tails)[segment, axis], segment))
    steps = np.eye(2, dtype=np.int64)[axis[order]] * sign[order, None]
    cells = np.concatenate([firsts, steps.cumsum(axis=0) + (firsts - spans.cumsum(axis=0) + spans)[segment]])
    inside: CellArray = cells[((cells >= 0) & (cells < shape)).all(axis=1)]
    return inside


def _clipped(tails: Points, heads: Points, shape: Shape) -> tuple[Points, Points]:
    """The parts of segments that are within a cell of the map."""
    with np.errstate(all="ignore"):
        low, high = (-1 - tails) / (heads - tails), (np.add(shape, 1) - tails) / (heads - tails)
    enters, leaves = np.minimum(low, high).max(axis=1, initial=0), np.maximum(low, high).min(axis=1, initial=1)
    kept = enters <= leaves
    tails, heads, enters, leaves = tails[kept], heads[kept], enters[kept, None], leaves[kept, None]
    return tails + enters * (heads - tails), heads - (1 - leaves) * (heads - tails)
