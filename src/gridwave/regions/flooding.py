"""The paint bucket."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gridwave.errors import InputError
from gridwave.grid import Grid, planes
from gridwave.grid.arrays import TOLERANCE, as_amount, as_table, is_masked
from gridwave.grid.cells import CellLike, as_cell
from gridwave.grid.data import GridData
from gridwave.grid.tiles import read_tiles
from gridwave.regions.images import Image, joining
from gridwave.runtime.slices import Progress


def flood(
    image: ArrayLike,
    seed: CellLike,
    *,
    connectivity: int = 4,
    tolerance: float = 0,
    progress: Progress | None = None,
) -> planes.Mask:
    """The cells connected to `seed` whose values are within `tolerance` of its own, in every channel.

    `image` is 2-D, or 3-D with its channels last.

    >>> flood([[5, 6, 9], [9, 5, 9]], (0, 0), tolerance=1)
    array([[ True,  True, False],
           [False,  True, False]])
    """
    moves, tolerance = joining(connectivity), as_amount(tolerance, "tolerance")
    channels = _channels(image, tolerance)
    shape = channels[0].shape[0], channels[0].shape[1]
    start = as_cell(seed, shape, "seed")
    # Masked cells are like each other, and like nothing else.
    hidden: Any = np.atleast_3d(np.ma.getmaskarray(np.asanyarray(image))).max(axis=2) if is_masked(image) else None

    def close(rows: slice) -> planes.Mask:
        found = _within(channels[0][rows], channels[0][start], tolerance)
        for channel in channels[1:]:
            found &= _within(channel[rows], channel[start], tolerance)
        return found if hidden is None else np.where(hidden[start], hidden[rows], found & ~hidden[rows])

    components = Image(GridData(shape, planes.pack(shape, close), moves)).components(progress=progress)
    return components.select(components.labels_at(np.array([start])))


def _channels(image: Any, tolerance: float) -> list[NDArray[Any]]:
    if isinstance(image, Grid):
        raise InputError("flood takes an image's values. For a grid, use reachable, or pass grid.tiles.")
    try:
        array = np.asarray(image)
    except ValueError:
        array = as_table(image, "image")  # which says where it is ragged
    if array.dtype.kind not in "biuf":
        if tolerance:
            raise InputError("tolerance needs an image of numbers; this one holds text.")
        return [read_tiles(image).values]
    if array.ndim == 3 and array.shape[2]:
        return [as_table(channel, "image", may_be_empty=True) for channel in np.moveaxis(array, 2, 0)]
    return [as_table(array, "image", may_be_empty=True)]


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
