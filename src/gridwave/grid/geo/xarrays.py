"""What a constructor takes from an xarray: its decoded values and its frame, as `load` reads them."""

from typing import Any, NamedTuple

import numpy as np

from gridwave.errors import InputError
from gridwave.grid.costs import check_nodata, equals, meant_nodata
from gridwave.grid.geo.alignment import check_aligned
from gridwave.grid.geo.axes import is_axis, map_axes, says_place
from gridwave.grid.geo.coordinates import frame_of
from gridwave.grid.geo.data_arrays import is_xarray
from gridwave.grid.geo.decoding import Decoded, is_depth, stated_unit
from gridwave.grid.geo.frame import Frame, fitted, frame_or_spacing
from gridwave.grid.geo.resampling import needs_resampling, resampled
from gridwave.grid.geo.rise import Stated, rise_per_unit


class Given(NamedTuple):
    values: Any
    frame: Frame | None
    nodata: float | None = None


def read_given(
    values: Any, frame: Frame | None, spacing: Any, nodata: Any = None, *, says_volume: bool = False
) -> Given:
    """Anything but an xarray comes back as it is. An xarray's values are in NumPy, or in Dask if they were."""
    if not is_xarray(values):
        return Given(values, frame, nodata)
    array, frame = _placed(values, frame, spacing, says_volume)
    values, nodata = decoded_values(array, nodata)
    return Given(values, frame, nodata)


def decoded_values(array: Any, nodata: Any = None) -> tuple[Any, float | None]:
    """A DataArray's values, and `nodata` as they hold it."""
    decoded = Decoded(array)
    values = decoded.variable.data
    values = (
        values.map_blocks(decoded.valid, dtype=decoded.dtype) if array.chunks else decoded.valid(np.asarray(values))
    )
    check_nodata(nodata)
    return values, None if nodata is None else meant_nodata(values, nodata, decoded.unpacked)


def read_terrain(
    heights: Any, friction: Any, frame: Frame | None, spacing: Any, nodata: Any, pace: Any
) -> tuple[Given, Any]:
    """The heights, in the unit that the pace needs, and the friction's values."""
    given, cover = read_given(heights, frame, spacing, nodata), read_given(friction, frame, spacing)
    if is_xarray(heights) and is_xarray(friction) and given.frame is frame and {*heights.dims} == {*friction.dims}:
        cover = read_given(friction.transpose(*heights.dims), frame, spacing)
    if given.frame is not cover.frame and given.frame and cover.frame:
        grids = given.frame, given.values.shape, cover.frame, cover.values.shape
        is_in_memory = all(isinstance(each.values, np.ndarray) for each in (given, cover))
        if is_in_memory and cover.values.dtype.kind in "iuf" and needs_resampling(*grids):
            cover = Given(resampled(cover.values, cover.frame, *grids[:2], "nearest"), given.frame)
        else:
            check_aligned(*grids)
    values, placed, nodata = given.values, cover.frame if given.frame is None else given.frame, given.nodata
    if not is_xarray(heights) or values.dtype.kind not in "iuf" or values.ndim != 2:
        return Given(values, placed, nodata), cover.values
    stated = Stated(stated_unit(heights), is_depth(heights), given.frame)
    used = fitted(frame_or_spacing(placed, spacing, values.shape), values.shape)
    try:
        rise = rise_per_unit(stated, used, None, pace)
    except InputError as error:
        raise InputError(f"{error} For that, read the xarray with gridwave.load.") from None
    if rise != 1:
        scaled = values.astype(np.float64) * rise
        values, nodata = scaled if nodata is None else np.where(equals(values, nodata), np.nan, scaled), None
    return Given(values, placed, nodata), cover.values


def read_moves_table(costs: Any, frame: Frame | None, spacing: Any) -> tuple[Any, Frame | None]:
    """A table of move costs, whose last axis is for the moves, and its frame."""
    if not is_xarray(costs) or hasattr(costs, "data_vars") or costs.ndim < 3 or not costs.size:
        return costs, frame
    cells, frame = _placed(costs[..., 0], frame, spacing, costs.ndim > 3)
    return decoded_values(costs.transpose(..., *cells.dims, costs.dims[-1]))[0], frame


def _placed(array: Any, frame: Frame | None, spacing: Any, says_volume: bool) -> tuple[Any, Frame | None]:
    """The array with its axes in map order, and its frame. If the call gives a frame or spacing, no axis moves."""
    if hasattr(array, "data_vars"):
        raise InputError("This is a Dataset. Pass one of its variables, or read it with gridwave.load.")
    if frame is not None or spacing is not None or array.ndim < 2 or not array.size:
        return array, frame
    flat = map_axes(array, "yx")
    others = [dim for dim in array.dims if dim not in flat]
    is_volume = any(says_volume or array.sizes[dim] > 1 or is_axis(array, dim, "z") for dim in others)
    axes = map_axes(array, "zyx") if is_volume else flat
    spare = {dim: 0 for dim in others if dim not in axes}
    if any(array.sizes[dim] > 1 for dim in spare) or not says_place(array, axes):
        return array, None
    array = array.isel(spare)
    return array.transpose(*axes), frame_of(array, axes)
