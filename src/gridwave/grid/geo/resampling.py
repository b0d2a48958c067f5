"""A raster's values on another grid, by GDAL's warper."""

import math
import warnings
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import InputError, brief, need
from gridwave.grid.arrays import allocate
from gridwave.grid.cells import Shape
from gridwave.grid.geo.alignment import is_same_crs, misalignment
from gridwave.grid.geo.crs import parsed
from gridwave.grid.geo.frame import Frame, Spacing, world_point

METHODS = ("nearest", "bilinear", "average", "sum")
_PLANE = 'LOCAL_CS["plane",UNIT["metre",1]]'  # GDAL needs a CRS, even to stay in it


def needs_resampling(ours: Frame | None, shape: Shape, theirs: Frame | None, their_shape: Shape) -> bool:
    are_placed = all(frame is not None and not isinstance(frame, Spacing) for frame in (ours, theirs))
    return are_placed and misalignment(ours, shape, theirs, their_shape) is not None


def with_gaps(values: NDArray[Any], missing: NDArray[np.bool_] | None) -> NDArray[np.float64]:
    """A copy in floats, with NaN where it has no data."""
    copy = allocate(values.shape, np.float64, "Resampling this raster")
    copy[:] = values
    if missing is not None:
        copy[missing] = np.nan
    return copy


def resampled(values: NDArray[Any], theirs: Any, ours: Any, shape: Shape, method: str) -> NDArray[np.float64]:
    """From their frame to ours, with NaN for no data in both. A CRS that only one states is taken to hold for both."""
    if method in ("average", "sum"):  # at a bare edge, GDAL spills an average over
        values, theirs = _bordered(values, theirs, 2, np.nan)
    if method == "sum" and _are_parallel(ours, theirs, shape):
        result = _sum_by_average(values, theirs, ours, shape)
    else:
        result = _warped(values, theirs, ours, shape, method)
    if np.isnan(result).all():
        raise InputError("The raster misses the map, or has no data there. Is each in the CRS that it states?")
    return result


def _are_parallel(ours: Frame, theirs: Frame, shape: Shape) -> bool:
    is_turned = any(frame.transform[1] or frame.transform[3] for frame in (ours, theirs))
    return not is_turned and is_same_crs(ours, theirs, shape)


def _sum_by_average(values: NDArray[Any], theirs: Frame, ours: Frame, shape: Shape) -> NDArray[np.float64]:
    """GDAL's own sum loses parts of cells whose edges lie along one another. Its average weighs those exactly."""
    across, down = (abs(ours.transform[index] / theirs.transform[index]) for index in (0, 4))
    filled, frame = _bordered(values, theirs, math.ceil(max(across, down)), 0)
    filled[np.isnan(filled)] = 0
    sums = _warped(filled, frame, ours, shape, "average")
    sums *= across * down
    sums[np.isnan(_warped(values, theirs, ours, shape, "average"))] = np.nan
    return sums


def _bordered(values: NDArray[Any], frame: Frame, width: int, fill: float) -> tuple[NDArray[np.float64], Frame]:
    bordered = allocate(tuple(size + 2 * width for size in values.shape), np.float64, "Resampling this raster", fill)
    bordered[width:-width, width:-width] = values
    a, b, _, d, e, _ = frame.transform
    c, f = world_point(frame, -width, -width)
    return bordered, Frame((a, b, c, d, e, f), crs=frame.crs)


def _warped(values: NDArray[Any], theirs: Frame, ours: Frame, shape: Shape, method: str) -> NDArray[np.float64]:
    rasterio, warp = (need(module, "geo", "Resampling") for module in ("rasterio", "rasterio.warp"))
    stated = [parsed(frame.crs, "Resampling") for frame in (theirs, ours) if frame.crs is not None]
    systems = stated or [rasterio.CRS.from_wkt(_PLANE)]
    source, source_columns = _for_gdal(theirs, values.shape[1])
    target, target_columns = _for_gdal(ours, shape[1])
    result = allocate(shape, np.float64, "The resampled raster", np.nan)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", rasterio.errors.NotGeoreferencedWarning)
            warp.reproject(
                np.ascontiguousarray(values[:, source_columns], np.float64),
                result,
                src_transform=rasterio.Affine(*source),
                src_crs=systems[0],
                src_nodata=np.nan,
                dst_transform=rasterio.Affine(*target),
                dst_crs=systems[-1],
                dst_nodata=np.nan,
                resampling=warp.Resampling[method],
                SRC_FILL_RATIO_HEURISTICS="NO",  # or it works in pieces, and a sum is off at their seams
            )
    except (rasterio.errors.RasterioError, rasterio._err.CPLE_BaseError) as error:
        raise InputError(f"It can't be brought into the map's CRS: {brief(str(error))}.") from None
    return np.ascontiguousarray(result[:, target_columns])


def _for_gdal(frame: Frame, width: int) -> tuple[tuple[float, ...], slice]:
    """A transform, and the order of the columns under it.

    rasterio takes cells of 1 with a corner at 0, 0 for no transform at all, so such a grid is given mirrored.
    """
    a, b, c, d, e, f = frame.transform
    if np.allclose((a, b, c, d, abs(e), f), (1, 0, 0, 0, 1, 0), atol=1e-4):
        return (-a, b, c + a * width, -d, e, f + d * width), slice(None, None, -1)
    return frame.transform, slice(None)
