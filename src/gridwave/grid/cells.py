"""Checks on the cells that users pass in, and the numbering of a volume's cells that kernels use."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from gridwave._kernels.core import first_outside, list_cells, one_cell, out_of_stack
from gridwave.errors import BoundsError, InputError, brief
from gridwave.runtime import memory

Cell: TypeAlias = tuple[int, ...]  # (row, col), or in a volume (layer, row, col)
Shape: TypeAlias = tuple[int, ...]
CellArray: TypeAlias = NDArray[np.int64]
CellLike: TypeAlias = Sequence[int] | NDArray[Any]
CellsLike: TypeAlias = CellLike | Iterable[CellLike]

AXIS_NAMES = ("layers", "rows", "columns")  # a flat map has the last two
_CELLS_AT_ONCE = 1 << 16  # to or from tuples, between looks for Ctrl-C
_CONTAINERS = tuple, list, set, frozenset, dict, bytes
_CELL_FORMS = {2: "(row, col)", 3: "(layer, row, col)"}


def is_integer(value: object) -> bool:
    return isinstance(value, int | np.integer) and not isinstance(value, bool | np.timedelta64)


def as_cell(cell: Any, shape: Shape, name: str = "cell") -> Cell:
    """One cell on the map, as plain ints."""
    if type(cell) is tuple and len(cell) == len(shape) == 2:  # the usual cell, without a loop
        row, col = cell
        if type(row) is type(col) is int and 0 <= row < shape[0] and 0 <= col < shape[1]:
            return row, col
    try:
        parts = [] if isinstance(cell, set | frozenset | dict | bytes) else list(islice(cell, 5))
    except TypeError:
        parts = []
    if len(parts) != len(shape) or not all(map(is_integer, parts)):
        form = _CELL_FORMS[len(shape)]
        hint = _axes_hint(len(parts), len(shape)) if all(map(is_integer, parts)) else ""
        raise InputError(f"{name} must be one cell, {form} in whole numbers; got {brief(cell)}.{hint}")
    checked = tuple(map(int, parts))
    if not _is_inside(checked, shape):
        raise BoundsError(f"{name} {checked} is off the map, whose shape is {shape}: {_ranges(checked, shape)}")
    return checked


def _is_inside(cell: Cell, shape: Shape) -> bool:
    return all(0 <= place < size for place, size in zip(cell, shape, strict=True))


def _ranges(cell: Cell, shape: Shape) -> str:
    first, *others = (
        f"{axis} from 0 to {size - 1}" for axis, size in zip(AXIS_NAMES[-len(shape) :], shape, strict=True)
    )
    text = ", ".join([first.replace(" from", " run from"), *others[:-1]]) + f" and {others[-1]}."
    if _is_inside(cell[::-1], shape):
        text += f" A cell is {_CELL_FORMS[len(shape)]}, not {'(x, y)' if len(shape) == 2 else '(x, y, z)'}."
    return text


def _axes_hint(given: int, axes: int) -> str:
    if {given, axes} != {2, 3}:
        return ""
    return " This map is a volume, so a cell has three numbers." if axes == 3 else " This map is 2-D, with no layers."


def listed(cells: CellArray) -> list[Cell]:
    if len(cells) == 1:
        return [tuple(cells.tolist()[0])]
    memory.require(70 * cells.size, f"A list of {len(cells):,} cells")
    tuples: list[Cell] = []
    for first in range(0, len(cells), _CELLS_AT_ONCE):
        tuples += zip(*cells[first : first + _CELLS_AT_ONCE].T.tolist(), strict=True)
    return tuples


def no_cells(shape: Shape) -> CellArray:
    return np.empty((0, len(shape)), np.int64)


def as_cells(cells: Any, shape: Shape, name: str = "cells") -> CellArray:
    """One cell, several, or a mask, as a new array with a row for each cell."""
    if type(cells) is tuple and len(cells) == len(shape) == 2 and type(cells[0]) is int:  # the usual one, quickly
        return one_cell(*as_cell(cells, shape, name))
    is_short = isinstance(cells, _CONTAINERS) and len(cells) in _CELL_FORMS
    if is_short and all(map(is_integer, cells)):
        return np.array([as_cell(cells, shape, name)], np.int64)
    array = _as_array(cells, name, len(shape))
    if array.dtype == bool:
        if array.shape != shape:
            raise InputError(f"{name} is a mask of shape {array.shape}, but the map's shape is {shape}.")
        return cells_of(array)
    array = as_coordinates(array, name, len(shape))
    # Python's own integers may be too large to convert. The largest unsigned ones turn negative, and so are off too.
    checked = np.array(array.clip(-1, 2**62) if array.dtype == object else array, np.int64, order="C")
    if (outside := first_outside(checked, shape)) >= 0:
        as_cell(array[outside], shape, name)
    return checked


def as_cell_pairs(a: Any, b: Any, shape: Shape) -> tuple[CellArray, CellArray]:
    """Two lists of cells that pair up. A single cell pairs with each of the others."""
    firsts, seconds = as_cells(a, shape, "a"), as_cells(b, shape, "b")
    if len(firsts) != len(seconds) and 1 not in (len(firsts), len(seconds)):
        raise InputError(f"a and b pair up, but a has {len(firsts)} cells and b has {len(seconds)}.")
    firsts, seconds = np.broadcast_arrays(firsts, seconds)
    return np.array(firsts, order="C"), np.array(seconds, order="C")


def as_coordinates(cells: Any, name: str, axes: int = 2) -> NDArray[Any]:
    """A whole number for each axis, or several such, as an (n, axes) array."""
    array = _as_array(cells, name, axes)
    if array.shape in ((0,), (0, axes)):
        return np.empty((0, axes), np.int64)
    whole = array.dtype.kind in "iu" or (array.dtype == object and all(map(is_integer, array.flat)))
    if not whole or array.ndim not in (1, 2) or array.shape[-1] != axes:
        hint = _axes_hint(array.shape[-1], axes) if whole and array.ndim in (1, 2) else ""
        raise InputError(
            f"{name} must be a {_CELL_FORMS[axes]} cell in whole numbers, a list of cells, an (n, {axes}) array "
            f"or a boolean mask; got {brief(cells)}.{hint}"
        )
    return array.reshape(-1, axes)


def cells_of(mask: NDArray[np.bool_]) -> CellArray:
    """`np.argwhere`, but quicker, and behind the memory check."""
    count = int(np.count_nonzero(mask))
    size = (16 if mask.ndim == 2 else 40) * count + mask.size * (not mask.flags.c_contiguous)
    memory.require(size, "A list of that many cells")
    cells = np.empty((count, 2), np.int64)
    list_cells(np.ascontiguousarray(mask).reshape(stack_shape(mask.shape)), cells)
    return unstacked(cells, mask.shape)


def distinct_rows(cells: CellArray) -> CellArray:
    """As `np.unique` along rows, which takes a second for a million cells. No number may be negative."""
    shape = [int(column.max(initial=0)) + 1 for column in cells.T]
    numbers = np.ravel_multi_index(tuple(cells.T), shape)
    if (numbers[1:] > numbers[:-1]).all():
        return cells
    numbers.sort()
    return np.column_stack(np.unravel_index(numbers[np.diff(numbers, prepend=-1) > 0], shape)).astype(np.int64)


def stack_shape(shape: Shape) -> tuple[int, int]:
    """Planes and kernels see a volume as one tall map, its stack: each layer's rows follow those of the one before."""
    return (shape[0], shape[1]) if len(shape) == 2 else (shape[0] * shape[1], shape[2])


def stacked(cells: CellArray, shape: Shape) -> CellArray:
    """Cells as (row, col) in the stack."""
    if len(shape) == 2:
        return cells
    in_stack = cells[:, 1:].copy(order="C")
    in_stack[:, 0] += cells[:, 0] * shape[1]
    return in_stack


def unstacked(in_stack: CellArray, shape: Shape) -> CellArray:
    return in_stack if len(shape) == 2 else out_of_stack(in_stack, shape[1])


def first_cell(mask: NDArray[np.bool_], top: int = 0) -> Cell:
    """The first cell set in a band that starts at `top`."""
    first, *others = map(int, np.unravel_index(mask.argmax(), mask.shape))
    return top + first, *others


def _as_array(cells: Any, name: str, axes: int) -> NDArray[Any]:
    if isinstance(cells, np.ndarray):
        return np.asarray(np.ma.filled(cells, 0) if type(cells) is not np.ndarray else cells)
    if isinstance(cells, tuple) and cells and all(isinstance(c, np.ndarray) and c.ndim == 1 for c in cells):
        raise InputError(
            f"{name} is a tuple of arrays, as np.where returns, which could be read two ways. "
            "Pass np.argwhere(mask), the mask itself, or a list of cells."
        )
    try:
        return np.asarray(cells) if hasattr(cells, "__array__") else _in_pieces(iter(cells))
    except (TypeError, ValueError):
        raise InputError(f"{name} must be a {_CELL_FORMS[axes]} cell or a list of cells; got {brief(cells)}.") from None


def _in_pieces(cells: Iterator[Any]) -> NDArray[Any]:
    pieces = [np.asarray(list(islice(cells, _CELLS_AT_ONCE)))]
    while len(pieces[-1]) == _CELLS_AT_ONCE and (piece := list(islice(cells, _CELLS_AT_ONCE))):
        pieces.append(np.asarray(piece))
    return pieces[0] if len(pieces) == 1 else np.concatenate(pieces)
