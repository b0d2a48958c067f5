"""World coordinates for a grid."""

import contextlib
import math
from collections.abc import Iterator
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gridwave.errors import BoundsError, GridwaveError, InputError, brief, warn
from gridwave.grid import crs as systems
from gridwave.grid.arrays import as_flag, as_numbers, is_masked
from gridwave.grid.cells import AXIS_NAMES, Cell, CellArray, CellsLike, Shape, as_cells, as_coordinates
from gridwave.pickling import Pickled
from gridwave.runtime.memory import guarded

_NOTABLE_STRETCH = 1.05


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
            a, b, c, d, e, f = map(float, () if isinstance(numbers, str | bytes) else numbers)
        except (TypeError, ValueError, OverflowError):
            raise InputError(
                f"transform must be six numbers, (a, b, c, d, e, f) in rasterio's order; got {brief(transform)}."
            ) from None
        if not all(map(math.isfinite, (c, f, a * e - b * d))) or a * e == b * d:
            raise InputError(f"transform must be finite and give cells some area; got {(a, b, c, d, e, f)}.")
        self._transform, self._crs, self._measured = (a, b, c, d, e, f), crs, as_flag(measured, "measured")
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

    @guarded
    def to_cell(self, x: ArrayLike, y: ArrayLike, *, crs: Any = None) -> Cell | CellArray:
        """The cell that holds a point, or an (n, 2) array for arrays. On a grid's frame, outside is an error.

        `crs` is that of the point, if it isn't the frame's own: `crs=4326` for longitude and latitude.
        """
        try:
            xs, ys = np.broadcast_arrays(_as_floats(x), _as_floats(y))
        except (TypeError, ValueError, OverflowError):
            raise InputError(f"x and y must be numbers, or arrays alike; got {brief(x)} and {brief(y)}.") from None
        east, north = self._own_coordinates(xs.ravel(), ys.ravel(), crs)
        cells = np.floor(self._places(east, north))
        if self._shape and self._is_outside(cells).any() and is_geographic(self):
            turn = systems.globe_of(self._crs).full_turn
            for shift in (-turn, turn):  # the same longitude has other names
                cells = np.where(self._is_outside(cells)[:, None], np.floor(self._places(east + shift, north)), cells)
        outside = self._is_outside(cells)
        if outside.any():
            first = outside.argmax()
            point = f"({xs.flat[first]:.10g}, {ys.flat[first]:.10g})"
            point += "" if crs is None else f", or ({east[first]:.10g}, {north[first]:.10g}) in the map's own CRS,"
            where = f", which lies within {self._extent(self._shape)}" if self._shape else ""
            raise BoundsError(f"The point {point} is outside the map{where}.")
        return cells.astype(np.int64) if xs.ndim else (int(cells[0, 0]), int(cells[0, 1]))

    @guarded
    def rasterize(self, shapes: Any, *, crs: Any = None) -> NDArray[np.int32]:
        """An array of the grid's shape: for each cell, 1 + the index of the last shape to cover it, or 0.

        `shapes` is a GeoJSON file or dict, anything with `__geo_interface__`, or a list of those. A shape too small
        to cover a centre still gets a cell. `crs` defaults to the one that the shapes declare. A file that declares
        none is in longitude and latitude, if the frame has a CRS; other shapes are in the frame's own coordinates.
        """
        if self._shape is None:
            raise InputError("This frame doesn't know where its grid ends. Use grid.frame.rasterize.")
        from gridwave.grid.shapes import burn, read_shapes

        read = read_shapes(shapes)
        if crs is None and self._crs is not None:
            crs = read.crs if read.crs is not None else 4326 if read.is_from_file else None
        elif crs is None and read.crs is not None:
            warn("The shapes have a CRS and the map has none, so they are taken to be alike.")
        turn = systems.globe_of(self._crs).full_turn if is_geographic(self) else 0

        def places(points: NDArray[np.float64]) -> NDArray[np.float64]:
            return self._places(*self._own_coordinates(points[:, 0], points[:, 1], crs))

        lap = np.diff(self._places(np.array([0, turn]), np.zeros(2)), axis=0)[0]
        return burn(read, places, self._shape, lap, unwraps=crs is not None and not systems.is_geographic(crs))

    def _own_coordinates(self, xs: NDArray[Any], ys: NDArray[Any], crs: Any) -> tuple[NDArray[Any], NDArray[Any]]:
        if crs is None:
            return xs, ys
        if self._crs is None:
            raise InputError(
                f"The map has no CRS, so coordinates in {brief(crs)} can't be placed. Give its own x and y."
            )
        return systems.reprojected(crs, self._crs, xs, ys)

    def _places(self, xs: NDArray[Any], ys: NDArray[Any]) -> NDArray[np.float64]:
        """Rows and columns, with their fractions."""
        a, b, c, d, e, f = self._transform
        with np.errstate(all="ignore"):
            east, north = xs - c, ys - f
            places = np.stack([a * north - d * east, e * east - b * north], axis=1) / (a * e - b * d)
        # A point on a cell's edge, such as 0.3 with cells of 0.1, may compute as a hair short of it.
        return np.asarray(places + 1e-9, np.float64)

    def _is_outside(self, cells: NDArray[Any]) -> NDArray[np.bool_]:
        low, high = (0, self._shape) if self._shape else (-(2.0**62), 2.0**62)
        return np.asarray(~((cells >= low) & (cells < high)).all(axis=1))

    @guarded
    def to_world(self, cells: CellsLike | ArrayLike) -> NDArray[np.float64]:
        """The centres of cells, as x, y: one pair for one cell, else an (n, 2) array.

        Rows and columns may have fractions, as `Regions.centroids` do: (0.5, 0) is midway between two centres.
        """
        given: Any = list(cells) if isinstance(cells, Iterator) else cells
        points = np.stack(world_point(self, *(self._rows_and_columns(given).T + 0.5)), axis=1)
        return points[0] if np.shape(given) == (2,) else points

    def _rows_and_columns(self, cells: Any) -> NDArray[Any]:
        pairs = as_numbers(cells)
        # A tuple of arrays is refused by the usual checks, since it could be read two ways.
        is_ambiguous = isinstance(cells, tuple) and any(isinstance(part, np.ndarray) for part in cells)
        if pairs.dtype.kind != "f" or pairs.shape[-1:] != (2,) or pairs.ndim > 2 or is_ambiguous or is_masked(cells):
            if self._shape:
                return as_cells(cells, self._shape)
            pairs = as_coordinates(cells, "cells").clip(-(2**63), 2**63 - 1)
        pairs = pairs.astype(np.float64).reshape(-1, 2)
        outside = self._is_outside(np.floor(pairs + 0.5))
        if outside.any():
            where = f", whose shape is {self._shape}" if self._shape else ""
            raise BoundsError(f"The place {tuple(pairs[outside.argmax()].tolist())} is off the map{where}.")
        return pairs

    def _extent(self, shape: Shape) -> str:
        xs, ys = zip(*(world_point(self, row, col) for row in (0, shape[0]) for col in (0, shape[1])), strict=True)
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


class Spacing(Frame, pickled_as="Spacing"):
    """A frame that says only how large a cell is along each axis. It is the one kind that a volume has."""

    __slots__ = ("sizes",)

    def __init__(self, sizes: tuple[float, ...]) -> None:
        super().__init__((sizes[-1], 0, 0, 0, sizes[-2], 0))
        self.sizes = sizes

    def _parts(self) -> dict[str, Any]:
        return {"sizes": self.sizes, "shape": self._shape}

    @classmethod
    def _from_parts(cls, parts: dict[str, Any]) -> Self:
        spacing = cls(parts["sizes"])
        spacing._shape = parts["shape"]
        return spacing

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Spacing) and self.sizes == other.sizes

    def __hash__(self) -> int:
        return hash(self.sizes)

    def __repr__(self) -> str:
        return f"Spacing({self.sizes})"


def _as_floats(values: ArrayLike) -> NDArray[np.float64]:
    if np.iscomplexobj(values):  # whose imaginary parts NumPy would drop
        raise TypeError
    return np.asarray(values, np.float64)


def world_point(frame: Frame, row: Any, col: Any) -> tuple[Any, Any]:
    """The x and y that lie so many rows and columns from the map's top left corner."""
    a, b, c, d, e, f = frame.transform
    return a * col + b * row + c, d * col + e * row + f


def frame_or_spacing(frame: Frame | None, spacing: Any, shape: Shape) -> Frame | None:
    """What the `frame` and `spacing` of a call amount to."""
    if spacing is None:
        return frame
    if frame is not None:
        raise InputError("Give a frame or a spacing, not both: a frame already says how large its cells are.")
    sizes = as_numbers(spacing)
    if sizes.dtype.kind not in "iuf" or sizes.shape not in ((), (len(shape),)):
        axes = ", ".join(AXIS_NAMES[-len(shape) :])
        raise InputError(f"spacing must be a number, or one for each axis of the map ({axes}); got {brief(spacing)}.")
    sizes = np.broadcast_to(sizes.astype(float), len(shape))
    if not ((sizes >= 1e-100) & (sizes <= 1e100)).all():  # whose squares a float holds
        raise InputError(f"spacing must be positive, from 1e-100 to 1e100; got {brief(spacing)}.")
    return Spacing(tuple(sizes.tolist()))


def volume_sizes(frame: Frame | None) -> tuple[float, ...]:
    """A cell's size along each axis of a volume."""
    return frame.sizes if isinstance(frame, Spacing) else (1.0, 1.0, 1.0)


def fitted(frame: Frame | None, shape: Shape) -> Frame | None:
    """A copy of the frame that knows where its grid ends."""
    if frame is None:
        return None
    if not isinstance(frame, Frame):
        raise InputError(f"frame must be a Frame, such as Frame(dataset.transform); got {brief(frame)}.")
    if isinstance(frame, Spacing):
        return Spacing._from_parts({"sizes": frame.sizes, "shape": shape[-2:]})
    if len(shape) == 3:
        raise InputError("A frame places a 2-D map, and this is a volume. Give its cells' sizes as spacing.")
    copy = Frame(frame.transform, crs=frame.crs, measured=frame.measured)
    copy._shape = shape
    if frame._shape is None and frame.measured and frame.crs is not None:
        _warn_of_stretch(copy, shape)
    return copy


def _warn_of_stretch(frame: Frame, shape: Shape) -> None:
    stretch = 1.0
    with contextlib.suppress(GridwaveError):  # it can't be told without rasterio, or away from the Earth
        stretch = systems.stretch_at(frame.crs, *world_point(frame, shape[0] / 2, shape[1] / 2))
    if math.isfinite(stretch) and not 1 / _NOTABLE_STRETCH < stretch < _NOTABLE_STRETCH:
        times = "twice" if f"{stretch:.2g}" == "2" else f"{stretch:.3g} times"
        warn(
            f"Lengths are in map units, and here this projection makes those {times} the ground's. "
            "For true lengths and walking times, reproject the map, to UTM for instance."
        )


def is_geographic(frame: Frame) -> bool:
    """Whether x and y are longitude and latitude."""
    return systems.is_geographic(frame.crs)


def metres_per_unit(frame: Frame | None) -> float:
    """The size of the unit in which `lengths` are given. With no CRS, that is taken to be a metre."""
    if frame is None or not frame.measured or frame.crs is None or is_geographic(frame):
        return 1.0
    return systems.metres_per_unit(frame.crs)


def lengths(frame: Frame, rows: NDArray[Any], down: NDArray[Any], right: NDArray[Any]) -> NDArray[np.float64]:
    """How far it is `down` and `right` from cells in `rows`. Only in degrees do the rows matter."""
    a, b, _, d, e, f = frame.transform
    east, north = a * right + b * down, d * right + e * down
    if not is_geographic(frame):
        return np.asarray(np.hypot(east, north), np.float64)
    globe = systems.globe_of(frame.crs)
    if d:
        raise InputError("Rows of a map in degrees must run east-west. Reproject it, or use metric='steps'.")
    if np.abs(f + e * (rows + 0.5)).max() > globe.full_turn / 4 + abs(e):
        raise InputError("The CRS is in degrees, but the map reaches past a pole. Is it the right CRS?")
    return globe.metres(f + e * (rows + 0.5 + down / 2), east, north)
