"""Fast marching's offers in a volume, where a cell may be reached from a triangle of its neighbours, or an edge of one.

A triangle's corners lie one, two and three steps from the cell, each step along another axis.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from functools import cache
from itertools import accumulate, pairwise, permutations, product
from operator import add, sub

from gridwave.grid import Grid
from gridwave.grid.cells import Cell
from gridwave.grid.grid import data_of
from gridwave.grid.moves import Offset
from gridwave.reference.moves import ground_length

Corners = tuple[Offset, ...]


def triangle_offers(grid: Grid, known: Mapping[Cell, float], here: Cell, toward: bool) -> Iterator[tuple[float, Cell]]:
    """The offers that `here`, once it is known, lets its neighbours take from between cells."""
    data = data_of(grid)
    share_left = 0.5 if data.costs and data.costs.charge == "mean" else float(toward)
    lengths = {offset: ground_length(grid, here, offset) for offset in _faces()}
    for offset, faces in _faces().items():
        cell = tuple(map(sub, here, offset))
        if cell in known or not _is_open(grid, cell):
            continue
        around = {each: tuple(map(add, cell, each)) for each in lengths}
        for face, whole in faces:
            if not all(around[corner] in known for corner in face):
                continue
            if all(_is_open(grid, each) for each in product(*zip(cell, around[whole[-1]], strict=True))):
                dearest = max(_cost(grid, around[corner]) for corner in whole)
                pace = share_left * dearest + (1 - share_left) * _cost(grid, cell)
                gaps = [lengths[tuple(map(sub, after, before))] for before, after in pairwise(face)]
                offer = _offer([known[around[corner]] for corner in face], lengths[face[0]], gaps, pace)
                if offer < math.inf:
                    yield offer, cell


@cache
def _faces() -> dict[Offset, list[tuple[Corners, Corners]]]:
    """For each neighbour, the triangles and edges that it is a corner of, each with the corners that price it."""
    faces: set[tuple[Corners, Corners]] = set()
    for axes, signs in product(permutations(range(3)), product((-1, 1), repeat=3)):
        steps = [tuple(signs[axis] * (each == axis) for each in range(3)) for axis in axes]
        a, b, c = accumulate(steps, lambda one, other: tuple(map(add, one, other)))
        faces |= {((a, b), (a, b)), ((a, c), (a, b, c)), ((b, c), (a, b, c)), ((a, b, c), (a, b, c))}
    offsets = (offset for offset in product((-1, 0, 1), repeat=3) if any(offset))
    return {offset: [pair for pair in faces if offset in pair[0]] for offset in offsets}


def _offer(distances: list[float], near: float, gaps: list[float], pace: float) -> float:
    """What the best line from a face's plane comes to, or inf if it starts outside the face.

    The first corner is `near` to the cell, and that line and the `gaps` between corners are all at right angles.
    """
    drops = [before - after for before, after in pairwise(distances)]
    if not all(0 <= drop < pace * gap for drop, gap in zip(drops, gaps, strict=True)):
        return math.inf
    sines = [drop / gap / pace for drop, gap in zip(drops, gaps, strict=True)]
    cosine = math.sqrt(max(1 - sum(sine**2 for sine in sines), 0))
    leans = [cosine / near, *(sine / gap for sine, gap in zip(sines, gaps, strict=True))]
    return distances[0] + pace * near * cosine if leans == sorted(leans, reverse=True) else math.inf


def _is_open(grid: Grid, cell: Cell) -> bool:
    return all(0 <= at < side for at, side in zip(cell, grid.shape, strict=True)) and bool(grid.passable[cell])


def _cost(grid: Grid, cell: Cell) -> float:
    return 1.0 if grid.cost is None else float(grid.cost[cell])
