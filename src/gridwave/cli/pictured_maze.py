"""What a search needs from a picture of a maze: its default ends, its outside and its colours."""

import math
import warnings
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from gridwave.cli.ends import GOAL
from gridwave.cli.places import Places, as_one
from gridwave.errors import InputError
from gridwave.formats.files import Source
from gridwave.grid import Grid
from gridwave.grid.cells import Cell, CellArray
from gridwave.grid.grid import data_of

if TYPE_CHECKING:
    from gridwave.formats.pictures.outer_wall import OuterWall

_LARGEST_CHECKED = 9_000_000  # pixels; finding the outer wall takes far more time and memory than a search


class PicturedMaze:
    def __init__(self, grid: Grid, source: Source, *, inside: bool, named_ends: int, needed_ends: int) -> None:
        self._grid, self._source, self._named_ends = grid, source, named_ends
        self._gaps = [] if inside else _border_gaps(grid)
        self._stays_inside = inside or (named_ends < needed_ends and len(self._gaps) != 2)
        if inside and self._wall is None:
            warnings.warn("No outer wall was found, so --inside closes nothing.", stacklevel=1)

    @cached_property
    def _wall(self) -> "OuterWall | None":
        from gridwave.formats.pictures.outer_wall import find_outer_wall

        return find_outer_wall(self._grid)

    def closed(self, grid: Grid) -> Grid:
        """The picture's grid, or one made from it, with the outside made wall if the search stays inside."""
        return self._wall.close(grid) if self._stays_inside and self._wall else grid

    def default_end(self, end: tuple[str, str]) -> CellArray:
        if len(self._gaps) == 2:
            return np.array([self._gaps[end == GOAL]])
        openings = self._wall.openings if self._wall and self._wall.is_solid else []
        if len(openings) == 2 - self._named_ends:
            return openings[-1 if end == GOAL else 0]
        flag, colours = end[0], self.other_colours()
        wanted = "the other end is taken from the one gap" if self._named_ends else "the ends are taken from two gaps"
        message = f"Pass {flag} R,C: {wanted} in the border or the outer wall, and it has "
        message += str(len(openings) or len(self._gaps))
        if 0 < len(openings) <= 6:
            message += ", at " + " and ".join("{},{}".format(*_middle(cells)) for cells in openings)
        if colours:
            message += f". Or name a colour, as in {flag} {colours[0]}: the picture has {', '.join(colours)}"
        raise InputError(message + ".")

    def moved_inside(self, place: Places, flag: str) -> Places:
        """An end that lies wholly outside the outer wall stands for the nearest opening."""
        wall = self._wall if self._stays_inside else None
        cells = place.cells
        if not (wall and wall.openings and len(cells) and wall.outside[tuple(cells.T)].all()):
            return place
        nearest = _middle(wall.openings[_nearest_opening(wall, cells.mean(axis=0))[0]])
        where = "{},{}".format(*nearest)
        warnings.warn(f"{flag} lies outside the outer wall, so it moves to the opening at {where}.", stacklevel=1)
        return as_one(np.array([nearest]))

    def check_route(self, cells: CellArray) -> None:
        if not self._stays_inside and self._has_margin() and self._wall and _goes_round(self._wall, cells):
            warnings.warn("The route goes round the outside of the maze. --inside keeps it within.", stacklevel=1)

    def check_outside(self) -> None:
        """For a search with too many routes to check."""
        wall = self._wall if not self._stays_inside and self._has_margin() else None
        if wall and wall.is_solid and len(wall.openings) > 1:
            warnings.warn("Routes may go round the outside of the maze. --inside keeps them within.", stacklevel=1)

    def other_colours(self) -> list[str]:
        """The picture's strong colours that aren't marks."""
        from gridwave.formats.pictures.markers import colours_seen
        from gridwave.formats.pictures.pixels import Pixels

        return [name for name in colours_seen(Pixels(self._source)) if name not in self._grid.marks]

    def colour_at(self, cell: Cell) -> str | None:
        from gridwave.formats.pictures.markers import colour_names
        from gridwave.formats.pictures.pixels import Pixels

        row, col = cell
        return next(iter(colour_names(Pixels(self._source).on_white(slice(row, row + 1), slice(col, col + 1)))), None)

    def _has_margin(self) -> bool:
        shape = self._grid.shape
        if min(shape) < 3 or math.prod(shape) > _LARGEST_CHECKED:
            return False
        return bool(data_of(self._grid).are_open(_border(self._grid)).mean() > 0.1)


def _goes_round(wall: "OuterWall", route: CellArray) -> bool:
    if len(wall.openings) < 2 or not wall.is_solid:
        return False
    is_outside = wall.outside[tuple(route.T)]
    (first, to_first), (last, to_last) = _nearest_opening(wall, route[0]), _nearest_opening(wall, route[-1])
    if is_outside.all():
        return first != last
    # An end that lies outside must walk to its opening, and a route may graze an opening as it passes.
    walk = 2 * (to_first * is_outside[0] + to_last * is_outside[-1])
    return bool(np.count_nonzero(is_outside) > walk + max(map(len, wall.openings)))


def _nearest_opening(wall: "OuterWall", point: Any) -> tuple[int, float]:
    distances = [np.linalg.norm(cells - point, axis=1).min() for cells in wall.openings]
    return int(np.argmin(distances)), float(min(distances))


def _middle(cells: CellArray) -> Cell:
    row, col = cells[np.linalg.norm(cells - cells.mean(axis=0), axis=1).argmin()].tolist()
    return row, col


def _border(grid: Grid) -> CellArray:
    """The cells round the picture's edge, clockwise."""
    rows, cols = grid.shape
    down, across = np.arange(rows - 1), np.arange(cols - 1)
    sides: list[tuple[Any, Any]] = [(0, across), (down, cols - 1), (rows - 1, cols - 1 - across), (rows - 1 - down, 0)]
    return np.concatenate([np.stack(np.broadcast_arrays(*side), axis=1) for side in sides])


def _border_gaps(grid: Grid) -> list[Cell]:
    """The middle of each run of open cells around the border, in row order."""
    if min(grid.shape) < 2:
        return []
    border = _border(grid)
    border = np.roll(border, -int(data_of(grid).are_open(border).argmin()), axis=0)  # begin at a wall
    changes = np.flatnonzero(np.diff(data_of(grid).are_open(border), append=False)) + 1
    middles = border[(changes[:-1:2] + changes[1::2] - 1) // 2]
    return sorted((row, col) for row, col in middles.tolist())
