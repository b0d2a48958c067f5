"""Checks on the cells that users pass in."""

from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from gridwave._kernels.core import first_outside, list_cells, one_cell
from gridwave.errors import BoundsError, InputError, brief
from gridwave.runtime import memory

Cell: TypeAlias = tuple[int, int]
Shape: TypeAlias = tuple[int, int]
CellArray: TypeAlias = NDArray[np.int64]
CellLike: TypeAlias = Sequence[int] | NDArray[Any]
CellsLike: TypeAlias = CellLike | Iterable[CellLike]


def is_integer(value: object) -> bool:
    return isinstance(value, int | np.integer) and not isinstance(value, bool)


def as_cell(cell: Any, shape: Shape, name: str = "cell") -> Cell:
    """One cell on the map, as plain ints."""
    try:
        row, col = cell
    except (TypeError, ValueError):
        row = col = None
    if type(row) is not int or type(col) is not int or type(cell) is not tuple:
        if not (is_integer(row) and is_integer(col)) or isinstance(cell, set | frozenset | dict | bytes):
            raise InputError(f"{name} must be one cell, (row, col) in whole numbers; got {brief(cell)}.")
        row, col = int(row), int(col)
    if not (0 <= row < shape[0] and 0 <= col < shape[1]):
        hint = " A cell is (row, col), not (x, y)." if 0 <= col < shape[0] and 0 <= row < shape[1] else ""
        raise BoundsError(
            f"{name} ({row}, {col}) is off the map, whose shape is {shape}: "
            f"rows run from 0 to {shape[0] - 1} and columns from 0 to {shape[1] - 1}.{hint}"
        )
    return row, col


def listed(cells: CellArray) -> list[Cell]:
    if len(cells) == 1:
        return [(cells.item(0), cells.item(1))]
    memory.require(140 * len(cells), f"A list of {len(cells):,} cells")
    rows, cols = cells.T.tolist()
    return list(zip(rows, cols, strict=True))


def as_cells(cells: Any, shape: Shape, name: str = "cells") -> CellArray:
    """One cell, several, or a mask, as a new (n, 2) array."""
    if type(cells) is tuple and len(cells) == 2 and type(cells[0]) is int:
        return one_cell(*as_cell(cells, shape, name))
    if (
        isinstance(cells, tuple | list | set | frozenset | dict | bytes)
        and len(cells) == 2
        and all(map(is_integer, cells))
    ):
        return one_cell(*as_cell(cells, shape, name))
    array = _as_array(cells, name)
    if array.dtype == bool:
        if array.shape != shape:
            raise InputError(f"{name} is a mask of shape {array.shape}, but the map's shape is {shape}.")
        return cells_of(array)
    array = as_pairs(array, name)
    # Python's own integers may be too large to convert. The largest unsigned ones turn negative, and so are off too.
    checked = np.array(array.clip(-1, 2**62) if array.dtype == object else array, np.int64, order="C")
    if (outside := first_outside(checked, *shape)) >= 0:
        as_cell(array[outside], shape, name)
    return checked


def as_cell_pairs(a: Any, b: Any, shape: Shape) -> tuple[CellArray, CellArray]:
    """Two lists of cells that pair up. A single cell pairs with each of the others."""
    firsts, seconds = as_cells(a, shape, "a"), as_cells(b, shape, "b")
    if len(firsts) != len(seconds) and 1 not in (len(firsts), len(seconds)):
        raise InputError(f"a and b pair up, but a has {len(firsts)} cells and b has {len(seconds)}.")
    firsts, seconds = np.broadcast_arrays(firsts, seconds)
    return np.array(firsts, order="C"), np.array(seconds, order="C")


def as_pairs(cells: Any, name: str) -> NDArray[Any]:
    """One pair of whole numbers, or several, as an (n, 2) array."""
    array = _as_array(cells, name)
    if array.shape in ((0,), (0, 2)):
        return np.empty((0, 2), np.int64)
    whole = array.dtype.kind in "iu" or (array.dtype == object and all(map(is_integer, array.flat)))
    if not whole or array.ndim not in (1, 2) or array.shape[-1] != 2:
        raise InputError(
            f"{name} must be a (row, col) cell in whole numbers, a list of cells, an (n, 2) array "
            f"or a boolean mask; got {brief(cells)}."
        )
    return array.reshape(-1, 2)


def cells_of(mask: NDArray[np.bool_]) -> CellArray:
    """`np.argwhere`, but quicker, and behind the memory check."""
    count = int(np.count_nonzero(mask))
    memory.require(16 * count + mask.size * (not mask.flags.c_contiguous), "A list of that many cells")
    cells = np.empty((count, 2), np.int64)
    list_cells(np.ascontiguousarray(mask), cells)
    return cells


def _as_array(cells: Any, name: str) -> NDArray[Any]:
    if isinstance(cells, np.ndarray):
        return np.asarray(np.ma.filled(cells, 0) if type(cells) is not np.ndarray else cells)
    if isinstance(cells, tuple) and cells and all(isinstance(c, np.ndarray) and c.ndim == 1 for c in cells):
        raise InputError(
            f"{name} is a tuple of arrays, as np.where returns, which could be read two ways. "
            "Pass np.argwhere(mask), the mask itself, or a list of cells."
        )
    try:
        return np.asarray(cells if hasattr(cells, "__array__") else list(cells))
    except (TypeError, ValueError):
        raise InputError(f"{name} must be a (row, col) cell or a list of cells; got {brief(cells)}.") from None
