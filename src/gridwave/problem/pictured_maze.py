"""A picture of a maze: keeping routes inside it, and finding its openings."""

from dataclasses import replace
from typing import Any

import numpy as np

from gridwave.errors import InputError, option
from gridwave.grid import Grid
from gridwave.grid.cells import Cell, CellArray
from gridwave.grid.conventions import Conventions
from gridwave.grid.grid import data_of, from_data
from gridwave.grid.variants import with_marks


def as_maze(grid: Grid, inside: bool | None) -> Grid:
    """A picture's grid, with the outside of its outer wall closed if it is a maze, or if `inside` says so."""
    data, wall = replace(data_of(grid), conventions=Conventions(is_picture=True)), None
    if inside or (inside is None and _has_margin(grid)):
        from gridwave.problem.outer_wall import find_maze_wall, find_outer_wall  # here, to keep start-up quick

        wall = find_outer_wall(grid) if inside else find_maze_wall(grid)
    if wall is None:
        if inside:
            raise InputError(f"The picture has no outer wall to close. Leave out {option('inside', True)}.")
        return from_data(data)
    outside = wall.outside_plane()
    said = Conventions(is_picture=True, openings=tuple(wall.openings), outside=outside)
    closed = from_data(replace(data, plane=data.plane & ~outside, conventions=said))
    return with_marks(closed, {name: moved_inside(closed, cells) for name, cells in grid.marks.items()})


def with_outside(grid: Grid, *, is_open: bool) -> Grid:
    """The grid with what lies outside its maze opened or closed."""
    data = data_of(grid)
    if (outside := data.conventions.outside) is None or not outside.any():
        return grid
    return from_data(replace(data, plane=data.plane | outside if is_open else data.plane & ~outside, bare=None))


def moved_inside(grid: Grid, cells: CellArray) -> CellArray:
    """A place that lies wholly outside a closed maze stands for the nearest opening."""
    said = data_of(grid).conventions
    if said.outside is None or not said.openings or not len(cells):
        return cells
    if not replace(data_of(grid), plane=said.outside).are_open(cells).all():
        return cells
    nearest = min(said.openings, key=lambda gap: float(np.linalg.norm(gap - cells.mean(axis=0), axis=1).min()))
    return np.array([middle(nearest)])


def openings(grid: Grid) -> list[CellArray]:
    """Those of a maze that was closed; or the two gaps in the picture's border; or else those in its outer wall."""
    if (known := data_of(grid).conventions.openings) is not None:
        return list(known)
    if min(grid.shape) >= 2 and len(runs := border_runs(grid)) == 2:
        return [np.array([gap]) for gap in sorted(run[(len(run) - 1) // 2].tolist() for run in runs)]
    from gridwave.problem.outer_wall import find_outer_wall

    if not ((wall := find_outer_wall(grid)) and wall.is_solid):
        return []
    if len(wall.openings) == 2 and wall.outside.any() and _has_margin(grid):
        raise InputError(
            "A route between this picture's two openings could go round the outside. "
            f"Pass {option('inside', True)} to keep it within, or name its ends."
        )
    return wall.openings


def middle(cells: CellArray) -> Cell:
    row, col = cells[np.linalg.norm(cells - cells.mean(axis=0), axis=1).argmin()].tolist()
    return row, col


def _has_margin(grid: Grid) -> bool:
    return min(grid.shape) >= 3 and open_share_of_border(grid) > 0.1


def _border(grid: Grid) -> CellArray:
    """The cells round the map's edge, clockwise."""
    rows, cols = grid.shape
    down, across = np.arange(rows - 1), np.arange(cols - 1)
    sides: list[tuple[Any, Any]] = [(0, across), (down, cols - 1), (rows - 1, cols - 1 - across), (rows - 1 - down, 0)]
    return np.concatenate([np.stack(np.broadcast_arrays(*side), axis=1) for side in sides])


def open_share_of_border(grid: Grid) -> float:
    return float(data_of(grid).are_open(_border(grid)).mean())


def border_runs(grid: Grid) -> list[CellArray]:
    """The runs of open cells round the map's edge, clockwise. There are none if the edge has no wall."""
    border = _border(grid)
    border = np.roll(border, -int(data_of(grid).are_open(border).argmin()), axis=0)  # begin at a wall
    changes = np.flatnonzero(np.diff(data_of(grid).are_open(border), append=False)) + 1
    return [border[first:end] for first, end in zip(changes[::2], changes[1::2], strict=False)]
