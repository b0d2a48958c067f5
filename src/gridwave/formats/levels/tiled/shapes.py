"""The outline of an object on the screen."""

import cmath
import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from gridwave.formats.levels.tiled.documents import Node, is_true
from gridwave.formats.levels.tiled.lattices import Lattice, point_of

_QUARTER = np.exp(0.5j * np.pi * np.linspace(0, 1, 257))  # of a circle, true to five millionths of its radius


class Shape(NamedTuple):
    """A point, a polyline, or the area inside a polygon, in screen pixels."""

    corners: Any
    is_area: bool = False


def shape_of(item: Node, lattice: Lattice, placed: Callable[[Any], Any]) -> Shape:
    """An object that isn't a tile. `placed` takes points from the screen of its own layer, or tile, to the map's."""
    outline = _outline(item)
    anchor = lattice.to_screen(point_of(item.get("x", 0), item.get("y", 0)))
    return Shape(placed(anchor + turn_of(item) * lattice.to_screen(outline.corners)), outline.is_area)


def _outline(item: Node) -> Shape:
    """From its anchor, before it is turned."""
    if points := item.get("polygon") or item.get("polyline"):
        return Shape(np.array([point_of(point["x"], point["y"]) for point in points]), bool(item.get("polygon")))
    size = point_of(item.get("width", 0), item.get("height", 0))
    if is_true(item.get("point")) or not size:
        return Shape(np.array([0j]))
    if not size.real or not size.imag:
        return Shape(np.array([0, size]))
    if is_true(item.get("ellipse")):
        return Shape(_rounded(size, size / 2), is_area=True)
    if is_true(item.get("capsule")):
        return Shape(_rounded(size, min(size.real, size.imag) * (0.5 + 0.5j)), is_area=True)
    return Shape(box(size), is_area=True)


def turn_of(item: Node) -> complex:
    """An object turns about its anchor, on the screen."""
    return cmath.rect(1, math.radians(float(item.get("rotation", 0))))


def box(size: complex) -> Any:
    """Clockwise from the top left."""
    return np.array([0, size.real, size, 1j * size.imag])


def _rounded(size: complex, radii: complex) -> Any:
    """A box whose corners are quarters of an ellipse."""
    corner = size / 2 - radii + _QUARTER.real * radii.real + 1j * _QUARTER.imag * radii.imag
    lower_half = np.append(corner, -corner[::-1].conjugate())
    return size / 2 + np.append(lower_half, -lower_half)
