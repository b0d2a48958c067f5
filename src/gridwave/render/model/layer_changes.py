"""Where a route through a volume changes layer."""

import numpy as np
from numpy.typing import NDArray

from gridwave.grid import Grid
from gridwave.grid.cells import CellArray
from gridwave.grid.moves import wrapped_steps

MOST_TAGS = 100  # on a route's changes of layer; more would hide the map


def climbs(route: CellArray) -> NDArray[np.int64]:
    """For each step, how many layers it goes on by, or if negative, back."""
    return np.diff(route[:, 0]) if route.shape[1] == 3 else np.zeros(len(route) - 1, np.int64)


def straight_line(tail: CellArray, head: CellArray) -> CellArray:
    return np.rint(np.linspace(tail, head, np.abs(head - tail).max() + 1)).astype(np.int64)


def layer_by_layer(grid: Grid, waypoints: CellArray, hops: list[int]) -> tuple[CellArray, list[int]]:
    """Waypoints with the cells added at which their lines change layer, and the steps that then take a link."""
    is_split = (climbs(waypoints) != 0) & ~wrapped_steps(grid.moves, grid.shape, waypoints)
    is_split[hops] = False
    if not is_split.any():
        return waypoints, hops
    legs = list(waypoints[:, None])
    for step in np.flatnonzero(is_split):
        line = straight_line(waypoints[step], waypoints[step + 1])
        changes = np.flatnonzero(climbs(line))
        legs[step] = line[np.unique([0, *changes, *(changes + 1)])]
        legs[step] = legs[step][(legs[step] != line[-1]).any(axis=1)]
    firsts = np.cumsum([0, *map(len, legs)])
    return np.concatenate(legs), firsts[hops].tolist()
