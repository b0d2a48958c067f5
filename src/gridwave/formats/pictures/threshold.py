"""Chooses the brightness that parts a picture's walls from its floor."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from gridwave.errors import InputError, option
from gridwave.grid.cells import Shape
from gridwave.grid.planes import Mask
from gridwave.runtime.slices import bands

Greys = Callable[[slice], NDArray[Any]]  # a band of rows, in 8 or 16 bits

_ONE_TONE, _FAINT = 0.95, 0.8  # the darkest tone, as a share of the lightest
_PLAINLY_FLOOR = 0.7  # of the way from the walls' tone to the floor's
_FEW = 0.1  # of the walls' pixels


def histogram(greys: NDArray[Any]) -> NDArray[np.int64]:
    if greys.dtype == np.uint8:  # Pillow counts several times faster
        return np.array(Image.fromarray(greys.reshape(1, -1)).histogram())
    return np.bincount(greys.ravel(), minlength=1 << 16)


def is_floor(greys: NDArray[Any], threshold: float, invert: bool) -> Mask:
    least = math.ceil(float(threshold) * (np.iinfo(greys.dtype).max // 255))
    return greys < least if invert else greys >= least


def find_threshold(shape: Shape, greys: Greys, invert: bool, marked: Callable[[slice], Mask] | None = None) -> float:
    """Halfway between the darkest and lightest tones, from 0 to 255. The `marked` pixels have no say.

    Otsu's method weighs tones by their area, so it would part wide pale rooms from white, and not from thin walls.
    """
    counts = np.sum([histogram(greys(rows)[~marked(rows)] if marked else greys(rows)) for rows in bands(shape)], axis=0)
    level, running = (len(counts) - 1) // 255, np.cumsum(counts)
    specks = math.isqrt(int(running[-1])) // 4  # too few pixels to draw a wall
    dark, light = np.searchsorted(running, [specks, running[-1] - 1 - specks], side="right").tolist()
    if dark >= _ONE_TONE * light:
        return 128
    middle = (dark + light) / 2

    def advice(tone: float) -> str:
        return option("threshold", math.ceil(tone) if level == 1 else float(f"{tone / level:.4g}"))

    if dark > _FAINT * light:
        raise InputError(
            f"This picture is too faint to tell its walls. If its darker tone is one, pass {advice(middle)}."
        )
    wall, floor = (light, dark) if invert else (dark, light)
    plain = wall + _PLAINLY_FLOOR * (floor - wall)
    tones = np.arange(len(counts))
    is_wall = (tones < middle) != invert
    is_doubtful = ~is_wall & ((tones < plain) != invert)
    few = _FEW * counts[is_wall].sum()
    if counts[is_doubtful].sum() > few and _count_apart(shape, greys, is_doubtful, is_wall, marked) > few:
        raise InputError(
            "This picture has a middle tone that could be wall or floor. "
            f"Pass {advice(plain)} to make it wall, or {advice(middle)} to make it floor."
        )
    return float(middle / level)


def _count_apart(
    shape: Shape, greys: Greys, is_doubtful: Mask, is_wall: Mask, marked: Callable[[slice], Mask] | None
) -> int:
    """The doubtful pixels that aren't just the blurred edge of a wall or a marker."""
    count = 0
    for rows in bands(shape):
        tones = greys(rows)
        near = is_wall[tones] | marked(rows) if marked else is_wall[tones]
        for lines in (near, near.T):
            lines[1:] |= lines[:-1]
            lines[:-1] |= lines[1:]
        count += int(np.count_nonzero(is_doubtful[tones] & ~near))
    return count
