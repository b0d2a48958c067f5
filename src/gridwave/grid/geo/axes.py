"""Which of an xarray's dimensions are z, y and x, by their names and their CF attributes."""

import re
from typing import Any

import numpy as np

from gridwave.errors import InputError
from gridwave.grid.geo.data_arrays import GRID_MAPPING
from gridwave.grid.geo.units import length_symbol

DEGREES = {"x": r"lon|long|longitude|degrees?_?e(ast)?", "y": r"lat|latitude|degrees?_?n(orth)?"}
NOT_SPACE = r"t|times?|c|channels?|bands?"
_COUNTS = r"1|none|unitless|px|(pixel|voxel|cell)s?"
_NAMES = {
    "x": rf"{DEGREES['x']}|x|xc|rlon|easting|projection_x_coordinate|grid_longitude",
    "y": rf"{DEGREES['y']}|y|yc|rlat|northing|projection_y_coordinate|grid_latitude",
    "z": r"z|layers?|levels?|lev|depth|height|altitude|planes?|slices?",
}


def is_axis(array: Any, name: Any, axis: str) -> bool:
    """Whether a dimension or a coordinate of this name is the "x", the "y" or the "z"."""
    return is_called(array, name, _NAMES[axis])


def is_called(array: Any, name: Any, pattern: str) -> bool:
    attrs = array.coords[name].attrs if name in array.coords else {}
    words = [name, *(attrs.get(key) for key in ("axis", "standard_name", "units"))]
    return any(re.fullmatch(pattern, str(word), re.IGNORECASE) for word in words)


def map_axes(array: Any, wanted: str) -> tuple[Any, ...]:
    """The dimensions "yx" or "zyx": by name, or else the last, leaving out those of one cell if there are more."""
    if array.ndim < 2:
        raise InputError(f"A map must be 2-D, or 3-D for a volume; got an array of shape {array.shape}.")
    named: dict[str, Any] = {}
    for axis in "yxz"[: len(wanted)]:
        free = [dim for dim in array.dims if dim not in named.values() and is_axis(array, dim, axis)]
        named |= {axis: free[0]} if free else {}
    others = sorted((dim for dim in array.dims if dim not in named.values()), key=lambda dim: array.sizes[dim] > 1)
    unnamed = iter(sorted(others[array.ndim - len(wanted) :], key=array.dims.index))
    return tuple(named[axis] if axis in named else next(unnamed) for axis in wanted)


def has_numbers(array: Any, dim: Any) -> bool:
    return dim in array.coords and array.coords[dim].dtype.kind in "iuf"


def unit_of(array: Any, dim: Any) -> str:
    """That of an axis's coordinates, as a symbol if it is a length. It is "" if they only count."""
    stated = str(array.coords[dim].attrs.get("units", "")).strip()
    return "" if re.fullmatch(_COUNTS, stated, re.IGNORECASE) else length_symbol(stated) or stated


def says_place(array: Any, axes: tuple[Any, ...]) -> bool:
    """Whether a DataArray states a CRS, or has coordinates that say more than each cell's number along these axes."""
    notes = array.encoding | array.attrs
    has_crs = GRID_MAPPING in array.coords or any(notes.get(name) for name in ("grid_mapping", "crs", "_CRS"))
    if has_crs or curved_coordinate(array, axes):
        return True
    numbered = [dim for dim in axes if has_numbers(array, dim)]
    if any(length_symbol(unit_of(array, dim)) or is_called(array, dim, DEGREES["y"]) for dim in numbered):
        return True
    lines = [np.asarray(array.coords[dim], np.float64) for dim in numbered]
    if len(numbered) == len(axes):
        return any((line != np.arange(len(line))).any() for line in lines)
    return any((np.abs(np.diff(line)) != 1).any() for line in lines)


def curved_coordinate(array: Any, axes: tuple[Any, ...]) -> Any:
    """The name of a y that varies along both rows and columns, or None."""
    tables = (name for name, coordinate in array.coords.items() if set(axes[-2:]) <= set(coordinate.dims))
    return next((name for name in tables if is_axis(array, name, "y")), None)
