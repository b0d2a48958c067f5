"""--snap: moves an end that is closed to an open cell."""

import numpy as np

import gridwave as gw
from gridwave.cli.places import Places
from gridwave.grid.cells import CellArray
from gridwave.grid.grid import data_of


def snapped(grid: gw.Grid, found: Places, drawn: gw.Grid | None) -> Places:
    """A place with an open cell keeps just those, since its others could be moved through a wall. Any other moves.

    `drawn` is the map before it was inflated, if it was.
    """
    is_open = data_of(grid).are_open(found.cells)
    kept = is_open | ~np.isin(found.labels, found.labels[is_open])
    cells, moved = found.cells[kept], found.cells[kept]
    if (is_closed := ~is_open[kept]).any():
        from gridwave.grid.nearest_many import nearest_to_each

        moved[is_closed] = nearest_to_each(data_of(grid), cells[is_closed])
    if drawn is not None and (cells != moved).any():
        _keep_to_their_side(grid, drawn, cells, moved)
    return Places(moved, found.labels[kept], found.total)


def _keep_to_their_side(grid: gw.Grid, drawn: gw.Grid, cells: CellArray, moved: CellArray) -> None:
    """An end that only lacks room must not cross a wall to find it. It walks there instead, or else stays."""
    floor = gw.Grid(drawn.passable, moves=gw.Moves(2 * len(drawn.shape), wrap=drawn.moves.wrap))
    to_room = None
    for index in np.flatnonzero((cells != moved).any(axis=1) & data_of(drawn).are_open(cells)):
        round_a_corner = int(np.abs(moved[index] - cells[index]).sum()) + 2
        if gw.shortest_path(floor, cells[index], moved[index], max_cost=round_a_corner) is None:
            to_room = to_room or gw.distance_field(floor, grid.passable)
            walk = to_room.path_from(cells[index])
            moved[index] = cells[index] if walk is None else walk[-1]
