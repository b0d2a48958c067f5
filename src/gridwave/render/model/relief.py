"""Shaded relief: how much light falls on each cell of a map of heights."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

_TYPICAL_SLOPE = 0.9


def hillshade(heights: NDArray[Any]) -> NDArray[np.float32]:
    """From -1 in shadow, through 0 on the flat, to 1 facing the light, which comes from the top left.

    Slopes are scaled to the map's own, so that a plain shows as well as a canyon, in any units.
    """
    down, right = (_slope(heights.astype(np.float64), axis) for axis in (0, 1))
    steepness = np.hypot(down, right)
    if not steepness.any():
        return np.zeros(heights.shape, np.float32)
    scale = _TYPICAL_SLOPE / np.percentile(steepness[steepness > 0], 90)
    # Lambert's law, with the sun 45° up, as a share of the light on level ground.
    light = (1 + (down + right) * scale / np.sqrt(2)) / np.hypot(1, steepness * scale)
    return np.asarray(np.where(light < 1, light - 1, (light - 1) / (np.sqrt(2) - 1)).clip(-1, 1), np.float32)


def _slope(heights: NDArray[np.float64], axis: int) -> NDArray[np.float64]:
    """The mean of the rises on each side of a cell, leaving out neighbours that have no height."""
    rises = np.moveaxis(np.diff(heights, axis=axis, prepend=np.nan, append=np.nan), axis, 0)
    known, rises = np.isfinite(rises).astype(np.uint8), np.nan_to_num(rises, posinf=0, neginf=0)
    means: NDArray[np.float64] = (rises[:-1] + rises[1:]) / np.maximum(known[:-1] + known[1:], 1)
    return np.moveaxis(means, 0, axis)
