"""The frame of an xarray, from its coordinates and its CF grid mapping."""

import math
import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import InputError, MissingExtraError, brief, warn
from gridwave.grid import Frame
from gridwave.grid.crs import is_geographic, parsed
from gridwave.grid.data_arrays import GRID_MAPPING
from gridwave.grid.frame import frame_or_spacing, metres_per_unit
from gridwave.runtime.slices import bands

_DEGREES = {"x": r"lon|long|longitude|degrees?_?e(ast)?", "y": r"lat|latitude|degrees?_?n(orth)?"}
_OTHER_NAMES = {
    "x": r"x|xc|rlon|easting|projection_x_coordinate|grid_longitude",
    "y": r"y|yc|rlat|northing|projection_y_coordinate|grid_latitude",
}
_LAYERS = r"z|layers?|levels?|lev|depth|height|altitude|planes?|slices?"
_DRIFT = 0.01  # of a cell: files round their coordinates


def is_axis(array: Any, name: Any, axis: str) -> bool:
    """Whether a dimension or a coordinate of this name is the "x", the "y" or the "z"."""
    return _is_called(array, name, _LAYERS if axis == "z" else f"{_DEGREES[axis]}|{_OTHER_NAMES[axis]}")


def _is_called(array: Any, name: Any, pattern: str) -> bool:
    attrs = array.coords[name].attrs if name in array.coords else {}
    words = [name, *(attrs.get(key) for key in ("axis", "standard_name", "units"))]
    return any(re.fullmatch(pattern, str(word), re.IGNORECASE) for word in words)


def grid_mapping_name(array: Any) -> str:
    stated = array.encoding.get("grid_mapping", array.attrs.get("grid_mapping", GRID_MAPPING))
    return str(stated).split(":")[0].strip()  # CF's longer form is "crs: x y"


def frame_of(array: Any, y: Any, x: Any) -> Frame | None:
    """The coordinates count for more than a stated transform, which goes stale when an array is sliced."""
    mapping = _grid_mapping(array)
    stated, crs = _stated_transform(array, mapping), _crs(array, mapping, y, x)
    if stated is not None and (stated[0, 1] or stated[1, 0]):
        return Frame(_rotated(array, y, x, stated).ravel(), crs=crs)
    if all(dim in array.coords and array.coords[dim].dtype.kind in "iuf" for dim in (y, x)):
        transform = _upright(array, y, x, stated)
        if crs is not None and _is_called(array, x, "km|kilomet(er|re)s?"):
            transform = transform * 1000 / metres_per_unit(Frame(transform.ravel(), crs=crs))
        return Frame(transform.ravel(), crs=crs)
    if stated is not None:
        return Frame(stated.ravel(), crs=crs)
    if crs is not None or any(is_axis(array, name, "y") for name in array.coords):
        warn(f"The axes {brief(y)} and {brief(x)} lack coordinates, so the map has no frame, and a cell is 1 wide.")
    return None


def spacing_of(array: Any, axes: tuple[Any, ...]) -> Frame | None:
    """A volume has no place in the world, only the steps of its coordinates."""
    placed = [dim for dim in axes if dim in array.coords and array.coords[dim].dtype.kind in "iuf"]
    if not placed:
        return None
    units = {str(array.coords[dim].attrs["units"]) for dim in placed if "units" in array.coords[dim].attrs}
    if lacking := [dim for dim in axes if dim not in placed]:
        trouble = f"The axis {brief(lacking[0])} has no numbers for coordinates"
    elif _is_called(array, axes[2], _DEGREES["x"]) or is_geographic(_crs(array, _grid_mapping(array), *axes[1:])):
        trouble = "The coordinates are in degrees"
    elif len(units) > 1:
        trouble = f"The coordinates are in different units, {' and '.join(map(brief, sorted(units)))}"
    else:
        return frame_or_spacing(None, [_step(array.coords[dim]) for dim in axes], array.shape)
    warn(f"{trouble}, so a cell of this volume is 1 wide. Pass --spacing L,R,C (spacing=).")
    return None


def _step(coordinate: Any) -> float:
    """The step that `to_xarray` notes has no rounding error, and serves an axis of one cell."""
    found, noted = _spacing(np.asarray(coordinate), coordinate.name), coordinate.attrs.get("spacing")
    if isinstance(noted, float) and (found is None or math.isclose(abs(found), noted)):
        return noted
    return abs(found or 1)


def _grid_mapping(array: Any) -> dict[str, Any]:
    name = grid_mapping_name(array)
    if name in array.coords:
        return dict(array.coords[name].attrs)
    # Arithmetic loses the name of the grid mapping, but keeps its coordinate.
    return next((dict(other.attrs) for other in array.coords.values() if "crs_wkt" in other.attrs), {})


def _stated_transform(array: Any, mapping: dict[str, Any]) -> NDArray[np.float64] | None:
    stated = mapping.get("GeoTransform")
    if stated is None:
        return None
    try:
        c, a, b, f, d, e = map(float, stated.split() if isinstance(stated, str) else stated)
    except (TypeError, ValueError):
        raise InputError(f"The GeoTransform must be six numbers; got {brief(stated)}.") from None
    return np.array([[a, b, c], [d, e, f]])


def _crs(array: Any, mapping: dict[str, Any], y: Any, x: Any) -> Any:
    from_gdal = array.attrs.get("_CRS")
    stated = mapping.get("spatial_ref") or mapping.get("crs_wkt") or array.attrs.get("crs")
    stated = stated or (from_gdal.get("wkt") if isinstance(from_gdal, dict) else None)
    if not stated and mapping.get("grid_mapping_name", "latitude_longitude") != "latitude_longitude":
        stated = _from_parameters(mapping)
    elif not stated and _is_called(array, x, _DEGREES["x"]) and _is_called(array, y, _DEGREES["y"]):
        stated = "EPSG:4326"
    if not stated:
        return None
    try:
        return parsed(stated, "Reading this CRS")
    except MissingExtraError:
        return stated


def _from_parameters(mapping: dict[str, Any]) -> str | None:
    """CF may give a projection by its parameters alone, which only pyproj reads."""
    try:
        from pyproj import CRS

        return str(CRS.from_cf(mapping).to_wkt())
    except (ImportError, KeyError, RuntimeError, ValueError) as error:
        kind = brief(mapping["grid_mapping_name"])
        warn(f"The map has no CRS: its grid mapping, {kind}, has no crs_wkt ({error}).")
        return None


def _upright(array: Any, y: Any, x: Any, stated: NDArray[np.float64] | None) -> NDArray[np.float64]:
    xs, ys = (np.asarray(array.coords[dim]) for dim in (x, y))
    width, height = _spacing(xs, x), _spacing(ys, y)
    # An axis of one cell has no spacing. Its cell is as stated, or else square.
    width = width or (abs(height or 1) if stated is None else stated[0, 0])
    height = height or (-abs(width) if stated is None else stated[1, 1])
    found = np.array([[width, 0, float(xs[0]) - width / 2], [0, height, float(ys[0]) - height / 2]])
    return _as_stated(found, stated, len(ys), len(xs))


def _spacing(centres: NDArray[Any], name: Any) -> float | None:
    if len(centres) == 1:
        return None
    exact = centres.astype(np.float64)
    step = float(exact[-1] - exact[0]) / (len(exact) - 1)
    rounding = float(np.spacing(np.abs(centres).max())) if centres.dtype.kind == "f" else 0
    drift = np.abs(exact - exact[0] - step * np.arange(len(exact))).max()
    if not (step and drift <= _DRIFT * abs(step) + rounding):
        gaps = np.diff(exact)
        raise InputError(
            f"The coordinate {brief(name)} isn't evenly spaced: its steps run from {gaps.min():g} to {gaps.max():g}. "
            "Resample the array onto an even grid, as xarray's interp does."
        )
    return step


def _rotated(array: Any, y: Any, x: Any, stated: NDArray[np.float64]) -> NDArray[np.float64]:
    if not all(name in array.coords and set(array.coords[name].dims) == {y, x} for name in ("xc", "yc")):
        return stated
    found, rows, cols = stated.copy(), array.sizes[y], array.sizes[x]
    for line, name in zip(found, ("xc", "yc"), strict=True):
        centres = array.coords[name].variable
        line[0] = _slope(np.asarray(centres.isel({y: 0})), line[0])
        line[1] = _slope(np.asarray(centres.isel({x: 0})), line[1])
        line[2] = float(centres[0, 0]) - (line[0] + line[1]) / 2
        for part in bands((rows, cols)):
            even = line[0] * (np.arange(cols) + 0.5) + line[1] * (np.arange(rows)[part, None] + 0.5) + line[2]
            drift = np.abs(centres.isel({y: part}).compute().transpose(y, x).values - even).max()
            if not drift <= _DRIFT * np.hypot(line[0], line[1]):
                raise InputError(f"The coordinate {name!r} isn't evenly spaced. Resample the array onto an even grid.")
    return _as_stated(found, stated, rows, cols)


def _slope(centres: NDArray[Any], default: float) -> float:
    return float(centres[-1] - centres[0]) / (len(centres) - 1) if len(centres) > 1 else default


def _as_stated(found: NDArray[Any], stated: NDArray[Any] | None, rows: int, cols: int) -> NDArray[np.float64]:
    """The stated transform has no rounding error, so it is the better where the two agree."""
    if stated is None:
        return found
    drift = np.abs(found - stated) @ (cols, rows, 1)
    return stated if (drift <= 1e-6 * np.abs(found[:, :2]).max(axis=1)).all() else found
