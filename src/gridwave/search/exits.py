"""For kernels that work on whole words: a plane for each of 4 or 8 moves, of the cells that it can leave."""

import numpy as np

from gridwave.grid import planes
from gridwave.grid.arrays import allocate
from gridwave.grid.data import GridData
from gridwave.grid.moves import EIGHT, Moves, sides_needed
from gridwave.grid.planes import Plane, shifted


def exits_of(data: GridData, moves: Moves, reverse: bool) -> Plane:
    """The planes, stacked in the order of EIGHT. Walls, fences and corners are all taken in; the map doesn't wrap."""
    exits = allocate((len(moves.offsets), *data.plane.shape), np.uint64, "The exits of each cell")
    for index, (down, right) in enumerate(EIGHT[: len(exits)]):
        if reverse:
            exits[index] = shifted(_exits(data, moves, -down, -right), down, right) & data.plane
        else:
            exits[index] = _exits(data, moves, down, right)
    return exits


def roominess_of(exits: Plane, plane: Plane) -> float:
    """The share of open cells that are the corner of an open 2 × 2 block with no fence in it."""
    down, right = exits[0], exits[2]
    return planes.count(down & right & shifted(down, 0, 1) & shifted(right, 1, 0)) / max(planes.count(plane), 1)


def _exits(data: GridData, moves: Moves, down: int, right: int) -> Plane:
    lands: Plane = data.plane & shifted(data.plane, down, right)
    if not (down and right):
        return lands & _unfenced(data, down, right)
    down_first = _unfenced(data, down, 0) & shifted(_unfenced(data, 0, right), down, 0)
    across_first = _unfenced(data, 0, right) & shifted(_unfenced(data, down, 0), 0, right)
    if sides_needed(moves):
        down_first &= shifted(data.plane, down, 0)
        across_first &= shifted(data.plane, 0, right)
    lands &= down_first & across_first if sides_needed(moves) == 2 else down_first | across_first
    return lands


def _unfenced(data: GridData, down: int, right: int) -> Plane:
    fenced = data.fences.sides.get((down, right)) if data.fences else None
    return ~(np.zeros_like(data.plane) if fenced is None else fenced)
