"""The frame of an xarray, from its coordinates and its CF grid mapping."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import InputError, brief, need, option
from gridwave.grid.geo.axes import DEGREES, NOT_SPACE, curved_coordinate, has_numbers, is_called, says_place, unit_of
from gridwave.grid.geo.crs import as_crs, is_geographic, parsed, unit_size
from gridwave.grid.geo.data_arrays import GRID_MAPPING
from gridwave.grid.geo.frame import Axis, Frame, Spacing, frame_or_spacing, with_axes
from gridwave.grid.geo.units import length_symbol, metres_in
from gridwave.runtime.slices import bands

_DRIFT = 0.01  # of a cell: files round their coordinates
_SMALLEST_MAP_UNIT = 0.1  # in metres. What is measured in less, with no CRS, is a scan.
_EARTH = ("earth_radius", "semi_major_axis", "reference_ellipsoid_name", "horizontal_datum_name")


def grid_mapping_name(array: Any) -> str:
    stated = array.encoding.get("grid_mapping", array.attrs.get("grid_mapping", GRID_MAPPING))
    return str(stated).split(":")[0].strip()  # CF's longer form is "crs: x y"


def frame_of(array: Any, axes: tuple[Any, ...]) -> Frame | None:
    """For the dimensions y and x, or z, y and x."""
    mapping = _grid_mapping(array)
    crs = _crs(array, mapping, *axes[-2:])
    if len(axes) == 2 and not (crs is None and is_scan(array, axes)):
        return _map_frame(array, axes, _stated_transform(mapping), crs)
    if all(has_numbers(array, dim) for dim in axes) or says_place(array, axes):
        return _scan_spacing(array, axes, crs)
    return None


def _unusable(trouble: str) -> InputError:
    return InputError(f"{trouble}, so the size of a cell isn't known. Give it with {option('spacing')}.")


def is_scan(array: Any, axes: tuple[Any, ...]) -> bool:
    """Whether these axes have only a spacing, and no place in the world."""
    return all(has_numbers(array, dim) for dim in axes) and all(
        "spacing" in array.coords[dim].attrs or (metres_in(unit_of(array, dim)) or 1) < _SMALLEST_MAP_UNIT
        for dim in axes
    )


def _map_frame(array: Any, axes: tuple[Any, ...], stated: NDArray[np.float64] | None, crs: Any) -> Frame | None:
    """The coordinates count for more than a stated transform, which goes stale when an array is sliced."""
    y, x = axes
    if stated is not None and (stated[0, 1] or stated[1, 0]):
        return Frame(_rotated(array, y, x, stated).ravel(), crs=crs)
    is_numbered, curved = has_numbers(array, y) and has_numbers(array, x), curved_coordinate(array, axes)
    # Beside 2-D latitudes, an x and a y that have no CRS and no unit only number the cells.
    if curved and stated is None and not (is_numbered and (crs is not None or unit_of(array, x))):
        raise InputError(
            f"This grid is curvilinear: {brief(curved)} varies along both axes. Resample it onto an even grid, "
            f"or if its cells are all of one size, give that with {option('spacing')}."
        )
    if is_numbered:
        transform = _upright(array, y, x, _map_scales(array, axes, crs), stated)
        own = (_axis(array, dim) for dim in axes)
        return with_axes(Frame(transform.ravel(), crs=crs), own)
    if stated is not None:
        return Frame(stated.ravel(), crs=crs)
    if says_place(array, axes):
        raise _unusable(f"The axis {brief(x if has_numbers(array, y) else y)} has no numbers for coordinates")
    return None


def _map_scales(array: Any, axes: tuple[Any, ...], crs: Any) -> list[float]:
    """From the units of y and of x to the CRS's own, or with no CRS to metres."""
    units = [unit_of(array, dim) for dim in axes]
    if is_geographic(crs):
        for dim, unit in zip(axes, units, strict=True):
            if metres_in(unit) or unit.lower().startswith("rad"):
                raise _unusable(f"The CRS is in degrees, but {brief(dim)} is in {brief(unit)}")
        return [1.0, 1.0]
    own = 1.0 if crs is None else unit_size(crs)
    sizes = _unit_sizes(axes, [unit or units[0] or units[1] for unit in units], own)
    # "ft" is written for either foot, and the CRS knows which.
    return [1.0 if crs is not None and math.isclose(size, own, rel_tol=1e-5) else size / own for size in sizes]


def _unit_sizes(axes: tuple[Any, ...], units: list[str], default: float) -> list[float]:
    for dim, unit in zip(axes, units, strict=True):
        if unit and not metres_in(unit):
            raise _unusable(f"The axis {brief(dim)} is in {brief(unit)}, which isn't a known length")
    return [metres_in(unit) or default for unit in units]


def _scan_spacing(array: Any, axes: tuple[Any, ...], crs: Any) -> Spacing:
    """The steps of the coordinates, in the unit of x."""
    for dim in axes:
        if not has_numbers(array, dim):
            raise _unusable(f"The axis {brief(dim)} has no numbers for coordinates")
        if is_called(array, dim, NOT_SPACE) and says_place(array, axes[1:]):
            raise _unusable(f"The axis {brief(dim)} isn't a length")
    if is_geographic(crs) or is_called(array, axes[-1], DEGREES["x"]):
        raise _unusable("The coordinates are in degrees")
    units = [unit_of(array, dim) for dim in axes]
    if crs is not None and any(units):
        units[-2:] = (unit or length_symbol(as_crs(crs).axis_info[0].unit_name) for unit in units[-2:])
    if any(units) and not all(units):
        raise _unusable(f"The axis {brief(axes[units.index('')])} has no unit, and others have")
    is_one_unit = len(set(units)) == 1
    scales = [1.0] * len(axes) if is_one_unit else _unit_sizes(axes, units, 1)
    own = [_axis(array, dim) for dim in axes]
    sizes = [abs(axis.step) * (scale / scales[-1]) for axis, scale in zip(own, scales, strict=True)]
    frame_or_spacing(None, sizes, array.shape)  # which refuses what is out of range
    return Spacing(tuple(sizes), units[-1], own)


def _axis(array: Any, dim: Any) -> Axis:
    """The step that `to_xarray` notes has no rounding error, and serves an axis of one cell."""
    centres = np.asarray(array.coords[dim])
    step, noted = _spacing(centres, dim), array.coords[dim].attrs.get("spacing")
    if isinstance(noted, float) and (step is None or math.isclose(abs(step), noted)):
        step = math.copysign(noted, step or 1)
    axis = Axis(str(dim), float(centres[0]), step or 1.0, unit_of(array, dim))
    is_exact = (centres == axis.origin + np.arange(len(centres)) * axis.step).all()
    return axis if is_exact else axis._replace(centres=centres.astype("<f8").tobytes())


def _grid_mapping(array: Any) -> dict[str, Any]:
    name = grid_mapping_name(array)
    if name in array.coords:
        return dict(array.coords[name].attrs)
    # Arithmetic loses the name of the grid mapping, but keeps its coordinate.
    return next((dict(other.attrs) for other in array.coords.values() if "crs_wkt" in other.attrs), {})


def _stated_transform(mapping: dict[str, Any]) -> NDArray[np.float64] | None:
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
    elif not stated and is_called(array, x, DEGREES["x"]) and is_called(array, y, DEGREES["y"]):
        has_own_earth = not mapping.keys().isdisjoint(_EARTH)
        stated = (
            _from_parameters(mapping | {"grid_mapping_name": "latitude_longitude"}) if has_own_earth else "EPSG:4326"
        )
    return parsed(stated, "A map with a CRS") if stated else None


def _from_parameters(mapping: dict[str, Any]) -> str:
    """CF may give a projection, or the Earth's figure, by its parameters alone."""
    pyproj = need("pyproj", "geo", "A map with a CRS")
    try:
        return str(pyproj.CRS.from_cf(mapping).to_wkt())
    except (KeyError, RuntimeError, TypeError, ValueError) as error:
        kind = brief(mapping["grid_mapping_name"])
        raise _unusable(f"The grid mapping, {kind}, has no crs_wkt and can't be read ({brief(str(error))})") from None


def _upright(
    array: Any, y: Any, x: Any, scales: list[float], stated: NDArray[np.float64] | None
) -> NDArray[np.float64]:
    ys, xs = (np.asarray(array.coords[dim]) for dim in (y, x))
    height, width = (_spacing(ys, y) or 0) * scales[0], (_spacing(xs, x) or 0) * scales[1]
    # An axis of one cell has no spacing. Its cell is as stated, or else square.
    width = width or (abs(height or 1) if stated is None else stated[0, 0])
    height = height or (-abs(width) if stated is None else stated[1, 1])
    left, top = float(xs[0]) * scales[1] - width / 2, float(ys[0]) * scales[0] - height / 2
    return _as_stated(np.array([[width, 0, left], [0, height, top]]), stated, len(ys), len(xs))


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
            f"Resample the array onto an even grid, as xarray's interp does, or give a size with {option('spacing')}."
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
