"""How much of the map's area, or volume, its cells take up."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import InputError
from gridwave.grid.geo.crs import globe_of
from gridwave.grid.geo.frame import Frame, Spacing, has_uneven_cells, is_geographic, varies_by_cell, world_point
from gridwave.grid.geo.measuring import surface_of
from gridwave.runtime.slices import bands

_GAUSS = ((0.5 - 0.15**0.5, 5 / 18), (0.5, 8 / 18), (0.5 + 0.15**0.5, 5 / 18))  # places down a cell, and their weights


def sizes_of(frame: Frame | None, labels: NDArray[Any], counts: NDArray[Any], shown: Any = None) -> NDArray[np.float64]:
    """The area or volume of each label from 0, given how many `shown` cells have it, in the unit of lengths."""
    if frame is None or not frame.measured:
        return counts.astype(np.float64)
    if not has_uneven_cells(frame):
        return np.asarray(
            counts * (math.prod(frame.sizes) if isinstance(frame, Spacing) else _on_the_map(frame)), np.float64
        )
    sizes = np.zeros(len(counts))
    for rows in bands((*labels.shape, 16)):  # a cell's place on the globe takes many numbers
        band = labels[rows]
        areas = np.broadcast_to(_on_the_ground(frame, rows.start + np.arange(len(band)), band.shape[1]), band.shape)
        kept = np.ones(band.shape, bool) if shown is None else shown[rows]
        np.add.at(sizes, band[kept], areas[kept])
    return sizes


def _on_the_map(frame: Frame) -> float:
    a, b, _, d, e, _ = frame.transform
    return abs(a * e - b * d)


def _on_the_ground(frame: Frame, rows: NDArray[Any], width: int) -> Any:
    """The area of each cell in these rows, or of each row's first if the rest are alike. Off the globe, it is 0."""
    in_degrees = is_geographic(frame)
    cols = np.arange(width if varies_by_cell(frame) or (in_degrees and frame.transform[3]) else 1) + 0.5
    if not in_degrees:
        strides = surface_of(frame).strides(rows[:, None] + 0.5, cols)
        return np.nan_to_num(np.linalg.norm(np.cross(strides[..., 0], strides[..., 1]), axis=-1))
    globe, zero, one = globe_of(frame.crs), np.zeros(1), np.ones(1)
    pole, total = globe.full_turn / 4, np.zeros(1)
    if np.abs(world_point(frame, rows[:, None] + 0.5, cols)[1]).max() > pole + abs(frame.transform[4]):
        raise InputError("The CRS is in degrees, but the map reaches past a pole. Is it the right CRS?")
    for down, weight in _GAUSS:
        north = world_point(frame, rows[:, None] + down, cols)[1].clip(-pole, pole)
        total = total + weight * globe.metres(north, one, zero) * globe.metres(north, zero, one)
    return total * _on_the_map(frame)
