"""A second raster on a map's own grid: any layer, or the weights of its cells."""

import os
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import InputError, brief
from gridwave.formats.files import naming
from gridwave.formats.loading import name_of, read_beside
from gridwave.grid import Frame, Grid
from gridwave.grid.cells import Shape
from gridwave.grid.geo.alignment import check_aligned
from gridwave.grid.geo.data_arrays import is_xarray
from gridwave.grid.geo.resampling import METHODS, needs_resampling, resampled, with_gaps

_ELSEWHERE = "It is on another grid than the map's cells"


def read_layer(path: Any, frame: Frame, shape: Shape, method: str) -> NDArray[np.float64]:
    if not isinstance(method, str) or method not in METHODS:
        raise InputError(f"method must be one of {', '.join(map(repr, METHODS))}; got {brief(method)}.")
    if not isinstance(path, str | os.PathLike) and not is_xarray(path):
        raise InputError(f"raster must be a file or an xarray, which says where it lies; got {brief(path)}.")
    with naming(name_of(path)):
        raster = read_beside(path, "layer")
        values = with_gaps(raster.array(), raster.without_data(raster.tiles(), None))
        if needs_resampling(frame, shape, raster.frame, values.shape):
            return resampled(values, raster.frame, frame, shape, method)
        check_aligned(frame, shape, raster.frame, values.shape, _ELSEWHERE)
        return values


def read_numbers(path: Any, grid: Grid, noun: str) -> tuple[NDArray[Any], tuple[str, ...]]:
    """A number for each cell of a grid, NaN where the file gives none; and the files that were read.

    Nodata adds no "weights". From another grid, those keep their total, and other numbers are the nearest cell's.
    """
    with naming(f"the {noun}, {name_of(path)}"):
        is_volume = len(grid.shape) == 3
        raster = read_beside(path, "weights", needs_frame=grid.frame is not None, is_volume=is_volume)
        values, missing = raster.array(), raster.without_data(raster.tiles(), None)
        if not is_volume and needs_resampling(grid.frame, grid.shape, raster.frame, values.shape):
            values, method = with_gaps(values, missing), "sum" if noun == "weights" else "nearest"
            if method == "sum":  # to which no data adds nothing, so only cells beyond the raster's edge are unknown
                values[np.isnan(values)] = 0
            return resampled(values, raster.frame, grid.frame, grid.shape, method), raster.files
        if not is_volume and values.shape == grid.shape:
            check_aligned(grid.frame, grid.shape, raster.frame, values.shape, _ELSEWHERE)
    if noun == "weights" and missing is not None:
        return np.where(missing, 0, values), raster.files
    return with_gaps(values, missing) if missing is not None and missing.any() else values, raster.files
