"""Moves an end that is closed to an open cell."""

from collections.abc import Callable

import numpy as np

from gridwave.grid import Grid, Moves
from gridwave.grid.cells import CellArray
from gridwave.grid.grid import data_of
from gridwave.grid.nearest_many import nearest_to_each
from gridwave.grid.planes import Mask
from gridwave.grid.sites import Places
from gridwave.search.fields.distance import distance_field
from gridwave.search.paths.shortest import shortest_path


def snapped(grid: Grid, found: Places, find_floor: Callable[[], Mask | None]) -> Places:
    """A place with no open cell moves. One that has some keeps only those, since the rest might cross a wall.

    `find_floor` gives the cells that are no wall, or None if those are just the open ones.
    """
    is_open = data_of(grid).are_open(found.cells)
    kept = is_open | ~np.isin(found.labels, found.labels[is_open])
    cells, moved = found.cells[kept], found.cells[kept]
    if (is_closed := ~is_open[kept]).any():
        moved[is_closed] = nearest_to_each(data_of(grid), cells[is_closed])
    if (cells != moved).any() and (floor := find_floor()) is not None:
        _keep_to_their_side(grid, Grid(floor, moves=Moves(2 * len(grid.shape), wrap=grid.moves.wrap)), cells, moved)
    return found._replace(cells=moved, labels=found.labels[kept])


def _keep_to_their_side(grid: Grid, floor: Grid, cells: CellArray, moved: CellArray) -> None:
    """An end on the floor must not cross a wall to find an open cell. It walks to one instead, or else stays."""
    to_room = None
    for index in np.flatnonzero((cells != moved).any(axis=1) & data_of(floor).are_open(cells)):
        round_a_corner = int(np.abs(moved[index] - cells[index]).sum()) + 2
        if shortest_path(floor, cells[index], moved[index], max_cost=round_a_corner) is None:
            to_room = to_room or distance_field(floor, grid.passable)
            walk = to_room.path_from(cells[index])
            moved[index] = cells[index] if walk is None else walk[-1]
