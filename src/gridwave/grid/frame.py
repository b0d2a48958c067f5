"""World coordinates for a grid."""

import math
import re
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gridwave.errors import BoundsError, InputError, MissingExtraError, brief
from gridwave.grid.cells import Cell, CellArray, CellsLike, Shape, as_cells, as_pairs
from gridwave.pickling import Pickled

# WGS 84. Other Earth ellipsoids differ from it by about one part in ten thousand.
_EQUATOR_RADIUS, _ECCENTRICITY_SQUARED = 6378137.0, 6.69437999014e-3


class Frame(Pickled, pickled_as="Frame"):
    """Places a grid in the world: x = a·col + b·row + c and y = d·col + e·row + f, from its top left corner.

    `transform` is (a, b, c, d, e, f), or rasterio's Affine. If the frame is `measured`, moves have their
    length in its units, or in metres where `crs` is latitude and longitude.

    >>> frame = Frame((0.5, 0, 10, 0, -0.5, 20))
    >>> frame.to_cell(11.2, 19.9)
    (0, 2)
    >>> frame.to_world((0, 2))
    array([11.25, 19.75])
    """

    __slots__ = ("_crs", "_measured", "_shape", "_transform")

    def __init__(self, transform: Any, *, crs: Any = None, measured: bool = True) -> None:
        try:
            numbers = [getattr(transform, part) for part in "abcdef"] if hasattr(transform, "f") else transform
            a, b, c, d, e, f = map(float, numbers)
        except (TypeError, ValueError):
            raise InputError(
                f"transform must be six numbers, (a, b, c, d, e, f) in rasterio's order; got {brief(transform)}."
            ) from None
        if not all(map(math.isfinite, (c, f, a * e - b * d))) or a * e == b * d:
            raise InputError(f"transform must be finite and give cells some area; got {(a, b, c, d, e, f)}.")
        self._transform, self._crs, self._measured = (a, b, c, d, e, f), crs, bool(measured)
        self._shape: Shape | None = None

    @property
    def transform(self) -> tuple[float, float, float, float, float, float]:
        return self._transform

    @property
    def crs(self) -> Any:
        return self._crs

    @property
    def measured(self) -> bool:
        return self._measured

    def to_cell(self, x: ArrayLike, y: ArrayLike) -> Cell | CellArray:
        """The cell that holds a point, or an (n, 2) array for arrays. On a grid's frame, outside is an error."""
        a, b, c, d, e, f = self._transform
        try:
            xs, ys = np.broadcast_arrays(np.asarray(x, float), np.asarray(y, float))
        except (TypeError, ValueError):
            raise InputError(f"x and y must be numbers, or arrays alike; got {brief(x)} and {brief(y)}.") from None
        east, north = xs.ravel() - c, ys.ravel() - f
        with np.errstate(all="ignore"):
            places = np.stack([a * north - d * east, e * east - b * north], axis=1) / (a * e - b * d)
            # A point on a cell's edge, such as 0.3 with cells of 0.1, may compute as a hair short of it.
            cells = np.floor(places + 1e-9)
        low, high = (0, self._shape) if self._shape else (-(2.0**62), 2.0**62)
        outside = ~((cells >= low) & (cells < high)).all(axis=1)
        if outside.any():
            point = f"({xs.flat[outside.argmax()]:.10g}, {ys.flat[outside.argmax()]:.10g})"
            where = f", which lies within {self._extent(self._shape)}" if self._shape else ""
            raise BoundsError(f"The point {point} is outside the map{where}.")
        return cells.astype(np.int64) if xs.ndim else (int(cells[0, 0]), int(cells[0, 1]))

    def to_world(self, cells: CellsLike) -> NDArray[np.float64]:
        """The centres of cells, as x, y: one pair for one cell, else an (n, 2) array."""
        a, b, c, d, e, f = self._transform
        pairs = as_cells(cells, self._shape) if self._shape else as_pairs(cells, "cells")
        rows, cols = pairs.T + 0.5
        points = np.stack([a * cols + b * rows + c, d * cols + e * rows + f], axis=1)
        return points[0] if np.shape(cells) == (2,) else points  # type: ignore[arg-type]

    def _extent(self, shape: Shape) -> str:
        a, b, c, d, e, f = self._transform
        corners = [(row, col) for row in (0, shape[0]) for col in (0, shape[1])]
        xs, ys = (
            [a * col + b * row + c for row, col in corners],
            [d * col + e * row + f for row, col in corners],
        )
        return f"x {min(xs):.10g} to {max(xs):.10g} and y {min(ys):.10g} to {max(ys):.10g}"

    def _parts(self) -> dict[str, Any]:
        return {"transform": self._transform, "crs": self._crs, "measured": self._measured, "shape": self._shape}

    @classmethod
    def _from_parts(cls, parts: dict[str, Any]) -> Self:
        frame = cls(parts["transform"], crs=parts["crs"], measured=parts["measured"])
        frame._shape = parts["shape"]
        return frame

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Frame):
            return NotImplemented
        return (self._transform, self._measured, self._crs) == (other._transform, other._measured, other._crs)

    def __hash__(self) -> int:
        return hash((self._transform, self._measured))

    def __repr__(self) -> str:
        crs = "" if self._crs is None else f", crs={brief(str(self._crs))}"
        return f"Frame({self._transform}{crs}{'' if self._measured else ', measured=False'})"


def fitted(frame: Frame | None, shape: Shape) -> Frame | None:
    """A copy of the frame that knows where its grid ends."""
    if frame is None:
        return None
    if not isinstance(frame, Frame):
        raise InputError(f"frame must be a Frame, such as Frame(dataset.transform); got {brief(frame)}.")
    copy = Frame(frame.transform, crs=frame.crs, measured=frame.measured)
    copy._shape = shape
    return copy


def is_geographic(frame: Frame) -> bool:
    """Whether x and y are longitude and latitude."""
    crs = frame.crs
    if crs is None or hasattr(crs, "is_geographic"):
        return crs is not None and bool(crs.is_geographic)
    text = str(crs).strip().upper()
    if text in ("4326", "EPSG:4326", "OGC:CRS84") or re.match(r"GEOG(CS|CRS)|PROJECTION\s+GEOGRAPHIC", text):
        return True
    if re.match(r"PROJ(CS|CRS|ECTION\s)|LOCAL_CS|ENGCRS|(EPSG:)?(3857|32[67]\d\d)$", text):
        return False
    try:
        from rasterio.crs import CRS

        return bool(CRS.from_user_input(crs).is_geographic)
    except ImportError:
        raise MissingExtraError.of("rasterio", "geo", f"Telling whether {brief(crs)} is in degrees") from None
    except ValueError as error:
        raise InputError(f"The CRS {brief(crs)} isn't one that rasterio knows: {brief(str(error))}") from None


def metres_per_unit(frame: Frame | None) -> float:
    """The size of the unit in which `lengths` are given. With no CRS, that is taken to be a metre."""
    if frame is None or not frame.measured or frame.crs is None or is_geographic(frame):
        return 1.0
    if re.fullmatch(r"(EPSG:)?(3857|32[67]\d\d)", str(frame.crs).strip().upper()):
        return 1.0
    try:
        from rasterio.crs import CRS

        return float(CRS.from_user_input(frame.crs).units_factor[1])
    except ImportError:
        # In well-known text, a projection's own unit is the last one before any vertical CRS.
        horizontal = re.split(r"VERT_?CR?S", str(frame.crs))[0]
        if units := re.findall(r'UNIT\s*\[\s*"[^"]*"\s*,\s*(\d+\.?\d*)', horizontal):
            return float(units[-1])
        raise MissingExtraError.of("rasterio", "geo", f"Finding the unit of {brief(frame.crs)}") from None
    except ValueError as error:
        raise InputError(f"The unit of the CRS {brief(frame.crs)} isn't known: {brief(str(error))}") from None


def lengths(frame: Frame, rows: NDArray[Any], down: NDArray[Any], right: NDArray[Any]) -> NDArray[np.float64]:
    """How far it is `down` and `right` from cells in `rows`. Only in degrees do the rows matter."""
    a, b, _, d, e, f = frame.transform
    east, north = a * right + b * down, d * right + e * down
    if is_geographic(frame):
        if d:
            raise InputError("Rows of a map in degrees must run east-west. Reproject it, or use metric='steps'.")
        if np.abs(f + e * (rows + 0.5)).max() > 90 + abs(e):
            raise InputError("The CRS is in degrees, but the map reaches past a pole. Is it the right CRS?")
        latitude = np.radians(f + e * (rows + 0.5 + down / 2))
        flattening = 1 - _ECCENTRICITY_SQUARED * np.sin(latitude) ** 2
        east = np.radians(east) * _EQUATOR_RADIUS * np.cos(latitude) / np.sqrt(flattening)
        north = np.radians(north) * _EQUATOR_RADIUS * (1 - _ECCENTRICITY_SQUARED) / flattening**1.5
    return np.asarray(np.hypot(east, north), np.float64)
