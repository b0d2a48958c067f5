"""Checks on the arrays and numbers that users pass in, and the allocation of large arrays."""

import math
import os
from collections.abc import Sized
from typing import Any, NoReturn, TypeVar

import numpy as np
from numpy.typing import DTypeLike, NDArray

from gridwave.errors import InputError, TooLargeError, brief
from gridwave.grid.cells import CellArray, Shape, is_integer, stack_shape
from gridwave.runtime import memory

LONGEST_SIDE = 2**31 - 1024  # a row or column number, plus a scan or a tile, fits in 32 bits
MOST_CHANNELS = 4  # of a colour picture
TOLERANCE = 1e-9  # relative, for limits and for ties between floats

_Array = TypeVar("_Array", bound=NDArray[Any])


def as_table(value: Any, name: str, *, may_be_empty: bool = False) -> NDArray[Any]:
    """A 2-D array, with no copy made of one. A masked array stays masked."""
    array = _as_rectangular(value, name)
    if array.ndim != 2:
        hint = " For a colour picture, take one channel." * (array.ndim == 3)
        _refuse_axes(value, array, f"{name} must be 2-D, with rows and columns", hint)
    return _checked_size(array, name, may_be_empty)


def as_map(value: Any, name: str, *, says_volume: bool = False, may_be_empty: bool = False) -> NDArray[Any]:
    """As `as_table`, or a volume. What looks like a colour picture is one only if the call `says_volume`."""
    array = _as_rectangular(value, name)
    if array.ndim not in (2, 3):
        _refuse_axes(value, array, f"{name} must be 2-D, with rows and columns, or 3-D, with layers of those")
    if array.ndim == 3 and array.shape[2] <= MOST_CHANNELS and array.dtype.kind not in "OSTU" and not says_volume:
        raise InputError(
            f"{name} has the shape {array.shape}, as a colour picture does. For a picture, take one channel. "
            "For a volume, say so with 3-D moves or connectivity (6, 18 or 26), or a spacing of three numbers. "
            "If the call takes none, give it Grid(array, moves=6)."
        )
    return _checked_size(array, name, may_be_empty)


def _as_rectangular(value: Any, name: str) -> NDArray[Any]:
    try:
        array: NDArray[Any] = value if is_masked(value) else np.asarray(value)
    except ValueError:
        raise InputError(f"{name} must be rectangular, but {_raggedness(value)}.") from None
    return array.reshape(0, 0) if array.shape == (0,) else array


def _refuse_axes(value: Any, array: NDArray[Any], need: str, hint: str = "") -> NoReturn:
    got = f"a {array.ndim}-D array of shape {array.shape}" if array.ndim else brief(value)
    hint = " For rows of text, use gridwave.parse or Grid.from_tiles." if array.dtype.kind == "U" else hint
    raise InputError(f"{need}; got {got}.{hint}")


def _checked_size(array: NDArray[Any], name: str, may_be_empty: bool) -> NDArray[Any]:
    if not array.size and not may_be_empty:
        raise InputError(f"{name} is empty: its shape is {array.shape}, and it needs at least one cell.")
    check_sides(array.shape)
    return array


def check_sides(shape: Shape) -> None:
    if max(shape) > LONGEST_SIDE:
        raise TooLargeError(f"A map's side may be {LONGEST_SIDE:,} cells at most; this one is {shape}.")
    if stack_shape(shape)[0] > LONGEST_SIDE:
        raise TooLargeError(f"A volume may have {LONGEST_SIDE:,} rows at most, in all its layers; this one is {shape}.")


def as_shape(shape: Any) -> Shape:
    is_sequence = isinstance(shape, tuple | list) or (isinstance(shape, np.ndarray) and shape.ndim == 1)
    sides = list(shape) if is_sequence else []
    if len(sides) not in (2, 3) or not all(isinstance(side, int | np.integer) and side > 0 for side in sides):
        raise InputError(
            f"shape must be (rows, columns) or (layers, rows, columns), in positive whole numbers; got {brief(shape)}."
        )
    checked = tuple(map(int, sides))
    check_sides(checked)
    return checked


def shape_text(shape: Shape, style: str = "") -> str:
    return " × ".join(format(size, style) for size in shape)


def is_masked(value: object) -> bool:
    """Whether this is a masked array. It doesn't import numpy.ma, which is slow to load."""
    return isinstance(value, np.ndarray) and hasattr(value, "filled")


def as_numbers(value: Any) -> NDArray[Any]:
    """An array, with NaN for masked numbers. What can't be one comes back as objects, for the caller to refuse."""
    try:
        return np.asarray(value.astype(float).filled(np.nan) if is_masked(value) else value)
    except (TypeError, ValueError):
        return np.asarray(None)


def as_values(value: Any, cells: CellArray, shape: Shape, name: str) -> NDArray[Any]:
    """A number for each cell, from one for all, one for each, or an array of the grid's shape."""
    values = value if is_masked(value) and value.shape == shape and value.dtype.kind in "iuf" else as_numbers(value)
    if values.shape == shape:
        values = values[tuple(cells.T)]
        values = as_numbers(values) if is_masked(values) and np.ma.is_masked(values) else np.asarray(values)
    if values.shape == (0,) == (len(cells),):
        return np.zeros(0, np.int64)
    if values.dtype.kind not in "iuf" or values.shape not in ((), (len(cells),)):
        raise InputError(
            f"{name} must be a number, one for each of {len(cells)} cells, or an array of the grid's shape, "
            f"{shape}; got {brief(value)}."
        )
    return np.broadcast_to(values, len(cells))


def is_real(value: object) -> bool:
    """Whether this is one number, and not a complex one. NumPy counts a span of time among its integers."""
    return isinstance(value, int | float | np.integer | np.floating) and not isinstance(value, np.timedelta64)


def as_flag(value: Any, name: str) -> bool:
    try:
        return bool(value)
    except (TypeError, ValueError):  # as for an array
        raise InputError(f"{name} must be True or False; got {brief(value)}.") from None


def as_amount(value: Any, name: str, *, finite: bool = False) -> float:
    """A number that is zero or more. An integer stays one."""
    if isinstance(value, bool) or not is_real(value):
        raise InputError(f"{name} must be a number; got {brief(value)}.")
    amount: float = int(value) if isinstance(value, int | np.integer) else float(value)
    if amount > 1.7e308:
        amount = math.inf
    if not amount >= 0 or (finite and amount == math.inf):
        raise InputError(f"{name} must be {'finite and ' * finite}zero or more; got {brief(value)}.")
    return amount


def as_count(value: Any, name: str, least: int = 0) -> int:
    if not is_integer(value) or value < least:
        raise InputError(f"{name} must be a whole number, {least} or more; got {brief(value)}.")
    return int(value)


def as_workers(workers: Any) -> int:
    """A number of threads: by default, one for each CPU that this process may use."""
    if workers is not None:
        return as_count(workers, "workers", 1)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def allocate(
    shape: tuple[int, ...],
    dtype: DTypeLike,
    purpose: str,
    fill: float | None = None,
    remedy: str = memory.REMEDY,
) -> NDArray[Any]:
    """A new array, behind the memory check."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    memory.require(size, purpose, remedy)
    try:
        array = np.zeros(shape, dtype) if fill == 0 else np.empty(shape, dtype)
    except MemoryError:
        raise TooLargeError(f"{purpose} would need {memory.format_size(size)}, which was refused. {remedy}") from None
    if fill:
        # -1 is all ones, and filling bytes is the quickest fill there is.
        flat, fill = (array.reshape(-1).view(np.uint8), 255) if fill == -1 else (array.reshape(-1), fill)
        for start in range(0, flat.size, 1 << 22):  # in pieces, so that Ctrl-C is seen
            flat[start : start + (1 << 22)] = fill
    return array


def frozen(array: _Array) -> _Array:
    """A read-only view, which can't be made writable again."""
    array.flags.writeable = False
    return array.view()


def _raggedness(rows: Any) -> str:
    lengths = [len(row) if isinstance(row, Sized) else 1 for row in rows]
    first, nested = next(iter(rows)), (list, tuple, np.ndarray)
    is_layers = isinstance(first, nested) and all(isinstance(row, nested) for row in first) and lengths[0] > 0
    part, unit = ("layer", "rows") if is_layers else ("row", "cells")
    for index, length in enumerate(lengths):
        if length != lengths[0]:
            return f"{part} {index} has {length} {unit} and {part} 0 has {lengths[0]}"
    return "its cells aren't all single values, or its layers' rows differ in length"
