"""Named sites, from shapes or from the patches of a raster."""

from __future__ import annotations

import os
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import InputError, brief, option, printable
from gridwave.formats.layers import read_numbers
from gridwave.grid import Grid
from gridwave.grid.cells import CellArray, cells_of, distinct_rows
from gridwave.grid.geo.data_arrays import is_xarray
from gridwave.grid.geo.frame import cells_under
from gridwave.grid.geo.shapes import read_shapes
from gridwave.grid.geo.vector_files import names_shapes
from gridwave.grid.grid import GridLike, as_grid
from gridwave.grid.sites import Name, Places
from gridwave.runtime.memory import guarded


@guarded
def sites(grid: GridLike, source: Any, *, name: str | None = None, crs: Any = None) -> dict[Name, CellArray]:
    """Each site's cells, by its name, as `distance_field` and `distance_matrix` take them.

    `source` may be shapes, as for `Frame.rasterize`. Each is called by its attribute `name`, or else by its index.
    Shapes of one name are one site, sites may share cells, and one that is off the map has none.
    Or it is an array or a raster on the map's grid, where each whole number but 0 is the name of a patch.

    >>> {name: cells.tolist() for name, cells in sites([[True] * 4], [[7, 7, 0, 3]]).items()}
    {3: [[0, 3]], 7: [[0, 0], [0, 1]]}
    """
    return read_sites(as_grid(grid), source, name, crs).by_name()


def read_sites(grid: Grid, source: Any, name: str | None = None, crs: Any = None) -> Places:
    is_file = isinstance(source, str | os.PathLike)
    if names_shapes(os.fspath(source)) if is_file else not (is_xarray(source) or _is_table(source)):
        return _shapes(grid, source, name, crs)
    if name is not None or crs is not None:
        given = option("crs" if name is None else "name")
        raise InputError(f"{given} is for shapes. Patches lie on the map's own grid, and go by their numbers.")
    return _patches(grid, read_numbers(source, grid, "patches")[0] if is_file or is_xarray(source) else source)


def _is_table(source: Any) -> bool:
    """An array or rows of numbers, rather than an array or a list of shapes."""
    if isinstance(source, np.ndarray):
        return bool(source.dtype != object)
    return isinstance(source, list | tuple) and any(isinstance(row, list | tuple | np.ndarray) for row in source[:1])


def _patches(grid: Grid, source: Any) -> Places:
    try:
        values = np.ma.filled(np.ma.asarray(source), 0)
    except ValueError:
        raise InputError("The rows of the patches differ in length.") from None
    if values.dtype.kind not in "biuf" or values.shape != grid.shape:
        raise InputError(
            f"Patches must be whole numbers in the map's shape, {grid.shape}; "
            f"got {values.dtype} in the shape {values.shape}."
        )
    is_patch = (values != 0) & ~np.isnan(values)
    numbers, labels = np.unique(values[is_patch], return_inverse=True)
    if not len(numbers):
        raise InputError("There is no patch: every cell is 0, or has no data.")
    if numbers.dtype.kind == "f" and len(odd := numbers[np.isinf(numbers) | (numbers != np.floor(numbers))]):
        raise InputError(f"Patches must be whole numbers; got {odd[0]}.")
    order = np.argsort(labels, kind="stable")
    return Places(cells_of(is_patch)[order], labels[order], len(numbers), tuple(map(int, numbers.tolist())))


def _shapes(grid: Grid, source: Any, name: str | None, crs: Any) -> Places:
    if grid.frame is None:
        raise InputError("To place a shape, a map needs world coordinates. This has none. Give cells instead.")
    if name is not None and not isinstance(name, str):
        raise InputError(f"name must be that of an attribute; got {brief(name)}.")
    shapes = read_shapes(source)
    names = None if name is None else _names(shapes.attribute(name), name)
    cells, indices = cells_under(grid.frame, shapes if crs is None else shapes._replace(crs=crs))
    if not len(cells):
        file = f" of {printable(os.fspath(source))}" if isinstance(source, str | os.PathLike) else ""
        is_guessed = shapes.is_lonlat and shapes.crs is crs is None and grid.frame.crs is not None
        hint = " A file that names no CRS is read as longitude and latitude." * is_guessed
        raise InputError(f"There is no site: no shape{file} lies on the map.{hint}")
    return Places(cells, indices, shapes.total) if names is None else _merged(cells, indices, names)


def _names(values: list[Any], attribute: str) -> list[Name]:
    """A shape with no value goes by its index."""
    names = [_as_name(value) for value in values]
    taken = set(map(str, names))
    for index, name in enumerate(names):
        if name == "" and str(index) in taken:
            raise InputError(f"Shape {index} has no {brief(attribute)}, and another's is {index}. Give it one.")
    return [index if name == "" else name for index, name in enumerate(names)]


def _as_name(value: Any) -> Name:
    """A column of whole numbers is read as floats if it has a gap."""
    if type(value) is int or (isinstance(value, float) and value.is_integer()):
        return int(value)
    return "" if value is None else str(value).strip()


def _merged(cells: CellArray, indices: NDArray[np.int64], names: list[Name]) -> Places:
    """Shapes of one name become one place, which has each cell once."""
    labels = {name: label for label, name in enumerate(dict.fromkeys(names))}
    rows = np.column_stack([np.array([labels[name] for name in names])[indices], cells])
    if len(labels) < len(names):
        rows = distinct_rows(rows)
    return Places(rows[:, 1:].copy(), rows[:, 0].copy(), len(labels), tuple(labels))
