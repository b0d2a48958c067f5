"""Lengths under a frame: on the map, or on the ground where a map is in degrees or its projection is far off."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import InputError, option
from gridwave.grid.geo import crs as systems
from gridwave.grid.geo.frame import Frame, Spacing, is_geographic
from gridwave.grid.geo.ground import Surface
from gridwave.grid.geo.units import metres_in


def volume_sizes(frame: Frame | None) -> tuple[float, ...]:
    """A cell's size along each axis of a volume."""
    return frame.sizes if isinstance(frame, Spacing) else (1.0, 1.0, 1.0)


def surface_of(frame: Frame) -> Surface:
    return Surface(frame.transform, frame.crs)


def ground_lengths(frame: Frame, cells: NDArray[Any], others: NDArray[Any]) -> NDArray[np.float64]:
    """From each cell to its other, over the globe. It is inf where either is off it."""
    surface = surface_of(frame)
    return surface.between(surface.points(*(cells.T + 0.5)), surface.points(*(others.T + 0.5)))


def metres_per_unit(frame: Frame | None) -> float:
    """The size of the unit in which `lengths` are given. If none is stated, that is taken to be a metre."""
    if isinstance(frame, Spacing):
        return metres_in(frame.unit) or 1.0
    if frame is None or not frame.measured or frame.crs is None or is_geographic(frame):
        return 1.0
    return systems.unit_size(frame.crs)


def lengths(frame: Frame, rows: NDArray[Any], down: NDArray[Any], right: NDArray[Any]) -> NDArray[np.float64]:
    """How far it is `down` and `right` from cells in `rows`. If it `varies_by_cell`, that is only on the map."""
    if frame._ground and frame._ground.varies_by == "row":
        return surface_of(frame).from_rows(rows, down, right)
    a, b, _, d, e, f = frame.transform
    east, north = a * right + b * down, d * right + e * down
    if not is_geographic(frame):
        return np.asarray(np.hypot(east, north), np.float64)
    globe = systems.globe_of(frame.crs)
    if d:
        raise InputError(
            f"Rows of a map in degrees must run east-west. Reproject it, or use {option('metric', 'steps')}."
        )
    if np.abs(f + e * (rows + 0.5)).max() > globe.full_turn / 4 + abs(e):
        raise InputError("The CRS is in degrees, but the map reaches past a pole. Is it the right CRS?")
    return globe.metres(f + e * (rows + 0.5 + down / 2), east, north)
