"""The cells that the user names: by number, by coordinates, as a tile, a mark or a colour, or in a file of shapes."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridwave.cli.output import cell_form, typed
from gridwave.errors import InputError, brief, printable
from gridwave.formats.files import extension
from gridwave.grid import Grid
from gridwave.grid.cells import Cell, CellArray, as_cell, cells_of
from gridwave.grid.grid import data_of


class Places(NamedTuple):
    """Each cell has the label of the place that it belongs to, from 0 to `total` - 1."""

    cells: CellArray
    labels: NDArray[np.int64]
    total: int


def is_shapes_file(name: str) -> bool:
    return extension(name) in (".geojson", ".json")


def each_its_own(cells: CellArray) -> Places:
    return Places(cells, np.arange(len(cells)), len(cells))


def as_one(cells: CellArray) -> Places:
    return Places(cells, np.zeros(len(cells), np.int64), 1)


def joined(groups: list[Places]) -> Places:
    """The labels of each group follow on from those of the one before."""
    firsts = np.cumsum([0, *(group.total for group in groups)])
    labels = [group.labels + first for group, first in zip(groups, firsts, strict=False)]
    return Places(np.concatenate([group.cells for group in groups]), np.concatenate(labels), int(firsts[-1]))


def given_cell(cell: Cell, grid: Grid, flag: str) -> Cell:
    if len(cell) != len(grid.shape):
        kind = "2-D" if len(grid.shape) == 2 else "a volume"
        hint = " If it is a TIFF or an array that holds layers, pass --stack." * (len(cell) == 3)
        raise InputError(
            f"{flag} {typed(cell)} has {len(cell)} numbers, but the map is {kind}, of shape {grid.shape}, "
            f"so a cell is {_spelt_out(grid)}.{hint}"
        )
    return as_cell(cell, grid.shape, flag)


def _spelt_out(grid: Grid) -> str:
    return "ROW,COL" if len(grid.shape) == 2 else "LAYER,ROW,COL"


def named(grid: Grid, flag: str, place: Cell | str) -> Places:
    if not isinstance(place, str):
        return as_one(np.array([given_cell(place, grid, flag)]))
    tiles = data_of(grid).tiles
    if tiles and len(cells := tiles.find_all(place)):
        return each_its_own(cells)
    if place in grid.marks:
        return as_one(grid.marks[place])
    if is_shapes_file(place):
        return _shapes(grid, flag, place)
    marks = f" Its marks are {', '.join(map(brief, list(grid.marks)[:20]))}." if grid.marks else ""
    raise InputError(
        f"{flag}: the map has no {brief(place)}.{marks} "
        f"Give a cell as {_spelt_out(grid)}, a tile, a mark, a colour in a picture, or a .geojson file."
    )


def at_point(grid: Grid, flag: str, point: tuple[float, float], lonlat: bool) -> Places:
    if grid.frame is None:
        raise InputError(f"{flag}-xy needs {_no_frame(grid, flag)}")
    return as_one(np.array([grid.frame.to_cell(*point, crs=4326 if lonlat else None)]))


def _no_frame(grid: Grid, flag: str) -> str:
    return f"a map with world coordinates, and this one has none. Use {flag} {cell_form(grid)}."


def _shapes(grid: Grid, flag: str, file: str) -> Places:
    if grid.frame is None:
        raise InputError(f"{flag}: shapes need {_no_frame(grid, flag)}")
    from gridwave.grid.shapes import read_shapes

    shapes = read_shapes(file)
    labels = grid.frame.rasterize(shapes)
    cells = cells_of(labels > 0)
    if not len(cells):
        hint = " A file that names no CRS is read as longitude and latitude." * (grid.frame.crs is not None)
        raise InputError(f"{flag}: no shape of {printable(file)} lies on the map.{hint}")
    indices = labels[cells[:, 0], cells[:, 1]].astype(np.int64) - 1
    order = np.argsort(indices, kind="stable")
    return Places(cells[order], indices[order], shapes.total)
