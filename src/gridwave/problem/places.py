"""The cells that a user names: by number, by coordinates, as a tile, a mark or a colour, or in a file."""

from collections import Counter
from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from gridwave.errors import InputError, brief, option
from gridwave.grid import Frame, Grid
from gridwave.grid.cells import Cell, CellArray, as_cell, listed
from gridwave.grid.grid import data_of
from gridwave.grid.sites import Name, Places, each_its_own


class Point(NamedTuple):
    x: float
    y: float
    crs: Any = None  # by default, the map's own


class SitesFile(str):
    """The name of a file whose shapes or patches are each a place."""


Place: TypeAlias = Cell | Point | str
SitesReader: TypeAlias = Callable[[Grid, str], Places]


def as_one(cells: CellArray) -> Places:
    return Places(cells, np.zeros(len(cells), np.int64), 1)


def joined(groups: list[Places]) -> Places:
    """The labels of each group follow on from those of the one before."""
    firsts = np.cumsum([0, *(group.total for group in groups)])
    labels = [group.labels + first for group, first in zip(groups, firsts, strict=False)]
    cells = np.concatenate([group.cells for group in groups])
    if not any(group.names for group in groups):
        return Places(cells, np.concatenate(labels), int(firsts[-1]))
    names = tuple(name for group in groups for name in headings(group))
    if repeated := [name for name, count in Counter(map(str, names)).items() if count > 1]:
        raise InputError(f"Two of the places given are called {brief(repeated[0])}. Give each once, by its own name.")
    return Places(cells, np.concatenate(labels), len(names), names)


def first_cells(found: Places) -> list[Cell | None]:
    labels, starts = np.unique(found.labels, return_index=True)
    firsts = dict(zip(labels.tolist(), listed(found.cells[starts]), strict=True))
    return [firsts.get(label) for label in range(found.total)]


def headings(found: Places) -> tuple[Name, ...]:
    """Places with no names go by their first cells."""
    return found.names or tuple(",".join(map(str, cell)) if cell else "no cell" for cell in first_cells(found))


def find(grid: Grid, place: Place, name: str, read_sites: SitesReader | None) -> Places:
    """`name` is that of the option which gave the place."""
    if isinstance(place, Point):
        return as_one(np.array([_frame(grid, name).to_cell(place.x, place.y, crs=place.crs)]))
    if not isinstance(place, str):
        return as_one(np.array([given_cell(place, grid, name)]))
    tiles = data_of(grid).tiles
    if tiles and len(cells := tiles.find_all(place)):
        return each_its_own(cells)
    if place in grid.marks:
        return as_one(grid.marks[place])
    if isinstance(place, SitesFile) and read_sites:
        return read_sites(grid, place)
    raise InputError(
        f"{option(name)}: the map has no {brief(place)}.{list_marks(grid)} "
        f"Give a cell as {_spelt_out(grid)}, a tile, a mark, a colour in a picture, or a file of shapes or patches."
    )


def given_cell(cell: Cell, grid: Grid, name: str) -> Cell:
    if len(cell) != len(grid.shape):
        kind = "2-D" if len(grid.shape) == 2 else "a volume"
        hint = f" If it is a TIFF or an array that holds layers, pass {option('stack', True)}." * (len(cell) == 3)
        raise InputError(
            f"{option(name, cell)} has {len(cell)} numbers, but the map is {kind}, of shape {grid.shape}, "
            f"so a cell is {_spelt_out(grid)}.{hint}"
        )
    return as_cell(cell, grid.shape, option(name))


def ask_for_cell(grid: Grid, name: str) -> str:
    return f"Pass {option(name, 'R,C' if len(grid.shape) == 2 else 'L,R,C')}"


def list_marks(grid: Grid) -> str:
    return f" Its marks are {', '.join(map(brief, list(grid.marks)[:20]))}." if grid.marks else ""


def _spelt_out(grid: Grid) -> str:
    return "ROW,COL" if len(grid.shape) == 2 else "LAYER,ROW,COL"


def _frame(grid: Grid, name: str) -> Frame:
    if grid.frame is None:
        raise InputError(f"To place a point, a map needs world coordinates. This has none. {ask_for_cell(grid, name)}.")
    return grid.frame
