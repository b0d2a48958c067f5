"""The paint bucket."""

from __future__ import annotations

import math
from collections.abc import Sized
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gridwave.errors import InputError, option
from gridwave.grid import Grid, planes
from gridwave.grid.arrays import TOLERANCE, as_amount, as_map, as_table, is_masked
from gridwave.grid.cells import CellLike, as_cell
from gridwave.grid.data import GridData
from gridwave.grid.tiles import read_tiles
from gridwave.regions.images import Image, joining, names_a_volume
from gridwave.runtime.memory import guarded
from gridwave.runtime.slices import Progress


@guarded
def flood(
    image: ArrayLike,
    seed: CellLike,
    *,
    connectivity: int | None = None,
    tolerance: float = 0,
    progress: Progress | None = None,
) -> planes.Mask:
    """The cells connected to `seed` whose values are within `tolerance` of its own, in every channel.

    `image` is a map, or a volume if `seed` has three numbers, and may have one more axis, of channels, last.
    `connectivity` is 4 (the default) or 8, and in a volume 6 (the default), 18 or 26.

    >>> flood([[5, 6, 9], [9, 5, 9]], (0, 0), tolerance=1)
    array([[ True,  True, False],
           [False,  True, False]])
    """
    axes = 3 if isinstance(seed, Sized) and getattr(seed, "ndim", 1) == 1 and len(seed) == 3 else 2
    tolerance = as_amount(tolerance, "tolerance")
    channels = _channels(image, axes, tolerance)
    shape = channels[0].shape
    start = as_cell(seed, shape, "seed")
    if axes == 2 and names_a_volume(connectivity):
        raise InputError(f"{option('connectivity', connectivity)} is for a volume, whose seed is (layer, row, col).")
    moves = joining(connectivity, len(shape))

    def hidden(band: slice) -> planes.Mask:
        masked = np.ma.getmaskarray(np.asanyarray(image)[band])
        return np.asarray(masked.any(axis=-1)) if masked.ndim > axes else masked

    is_seed_hidden = is_masked(image) and hidden(slice(start[0], start[0] + 1))[0][start[1:]]

    def close(band: slice) -> planes.Mask:
        if is_seed_hidden:  # masked cells are like each other, and like nothing else
            return hidden(band)
        found = _within(channels[0][band], channels[0][start], tolerance)
        for channel in channels[1:]:
            found &= _within(channel[band], channel[start], tolerance)
        return found & ~hidden(band) if is_masked(image) else found

    regions = Image(GridData(shape, planes.pack(shape, close), moves)).regions(progress=progress)
    return regions.select(regions.labels_at(np.array([start])))


def _channels(image: Any, axes: int, tolerance: float) -> list[NDArray[Any]]:
    if isinstance(image, Grid):
        raise InputError("flood takes an image's values. For a grid, use reachable, or pass grid.tiles.")
    try:
        array = np.asarray(image)
    except ValueError:
        array = as_table(image, "image")  # which says where it is ragged
    if array.dtype.kind not in "biuf":
        if tolerance:
            raise InputError(f"{option('tolerance')} needs an image of numbers; this one holds text.")
        return [read_tiles(image, says_volume=axes == 3).values]
    if array.ndim > axes + 1:
        raise InputError(
            f"image must be a map or, with a seed of (layer, row, col), a volume, and may have one more axis of "
            f"channels; got a {array.ndim}-D array of shape {array.shape}."
        )
    channels = np.moveaxis(array, axes, 0) if array.ndim > axes and array.shape[axes] else [array]
    if axes == 2:
        return [as_table(channel, "image", may_be_empty=True) for channel in channels]
    return [as_map(channel, "image", says_volume=True, may_be_empty=True) for channel in channels]


def _within(band: NDArray[Any], seed: Any, tolerance: float) -> planes.Mask:
    close: planes.Mask
    if band.dtype.kind == "f" and np.isnan(seed):
        close = np.isnan(band)
    elif not tolerance or (band.dtype.kind == "f" and np.isinf(seed)):
        close = band == seed
    elif band.dtype.kind == "f":
        # The bounds are rounded as the image is, so that 0.1 in float32 is within 0.1 of zero.
        reach = tolerance * (1 + TOLERANCE)
        with np.errstate(over="ignore"):
            low, high = band.dtype.type(float(seed) - reach), band.dtype.type(float(seed) + reach)
        close = (band >= low) & (band <= high)
    else:
        # Python's integers don't wrap, and NumPy compares them truly even past the image's range.
        whole = math.floor(min(tolerance, 2**65))
        band = band.astype(np.uint8) if band.dtype == bool else band
        close = (band >= int(seed) - whole) & (band <= int(seed) + whole)
    return close
