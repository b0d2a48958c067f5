"""World coordinates for a grid."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Iterable, Iterator
from operator import le
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gridwave.errors import BoundsError, GridwaveError, InputError, brief, option
from gridwave.grid.arrays import allocate, as_flag, as_numbers, is_masked
from gridwave.grid.cells import AXIS_NAMES, Cell, CellArray, CellsLike, Shape, as_cells, as_coordinates
from gridwave.grid.geo import crs as systems
from gridwave.grid.geo.ground import Ground, survey
from gridwave.grid.geo.rasterizing import burn, cells_by_shape, pieces_on
from gridwave.grid.geo.shapes import Piece, Shapes, read_shapes
from gridwave.grid.geo.units import length_symbol
from gridwave.pickling import Pickled
from gridwave.runtime.memory import guarded


class Frame(Pickled, pickled_as="Frame"):
    """Places a grid in the world: x = a·col + b·row + c and y = d·col + e·row + f, from its top left corner.

    `transform` is (a, b, c, d, e, f), or rasterio's Affine. If the frame is `measured`, moves have their
    length in its units, or in metres where `crs` is latitude and longitude. If a projection is off by over 2%
    anywhere on a grid, they are measured on the ground.

    >>> frame = Frame((0.5, 0, 10, 0, -0.5, 20))
    >>> frame.to_cell(11.2, 19.9)
    (0, 2)
    >>> frame.to_world((0, 2))
    array([11.25, 19.75])
    """

    __slots__ = ("_axes", "_crs", "_ground", "_measured", "_shape", "_transform")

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
        self._axes: tuple[Axis, ...] = ()
        self._ground: Ground | None = None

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
            for shift in (-turn, turn):  # a longitude may be written a full turn more or less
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
    def rasterize(self, shapes: Any, *, crs: Any = None, value: str | None = None) -> NDArray[Any]:
        """An array of the grid's shape: for each cell, 1 + the index of the last shape to cover it, or 0.

        With `value`, the name of an attribute, it holds that shape's number instead, or NaN.

        `shapes` is a vector file, a CSV of points, a GeoJSON dict, anything with `__geo_interface__`, or a list of
        the last two. "town.gpkg:roads" names a layer. A line takes each cell that it passes through, and a polygon
        too small to cover a centre still gets a cell.

        `crs` defaults to the one that the shapes declare. A GeoJSON file that declares none is in longitude and
        latitude, if the frame has a CRS, and so are columns of those names. Others are in the frame's own coordinates.

        >>> import gridwave as gw
        >>> frame = gw.Grid([[True, True]], frame=gw.Frame((10, 0, 0, 0, -10, 10))).frame
        >>> gate = {"type": "Feature", "geometry": {"type": "Point", "coordinates": [15, 5]}, "properties": {"toll": 3}}
        >>> frame.rasterize(gate, value="toll").tolist()
        [[nan, 3.0]]
        """
        if value is not None and not isinstance(value, str):
            raise InputError(f"value must be the name of an attribute; got {brief(value)}.")
        read = read_shapes(shapes)
        return burn(*self._pieces(read, crs)) if value is None else values_under(self, read, read.numbers(value), crs)

    @guarded
    def resample(self, raster: Any, *, method: str = "nearest") -> NDArray[np.float64]:
        """A raster file or an xarray, on any grid and in any CRS, as an array of this grid's shape.

        It is NaN where the raster has no data. `method` is "nearest" for classes, "bilinear" or "average" for
        measurements, or "sum" for counts, which keeps their total.

        >>> import gridwave as gw
        >>> frame = gw.load("examples/valley.asc").frame
        >>> frame.resample("examples/valley.asc").shape == gw.load("examples/valley.asc").shape
        True
        """
        from gridwave.formats.layers import read_layer  # the readers themselves import this module

        return read_layer(raster, self, self._grid_shape("resample"), method)

    def _grid_shape(self, call: str) -> Shape:
        if self._shape is None:
            raise InputError(f"This frame doesn't know where its grid ends. Use grid.frame.{call}.")
        return self._shape

    def _pieces(self, read: Shapes, crs: Any) -> tuple[list[Piece], int, Shape]:
        """The shapes in rows and columns, their count, and the map's shape."""
        shape = self._grid_shape("rasterize")
        if crs is None and self._crs is not None:
            crs = read.crs if read.crs is not None else 4326 if read.is_lonlat else None
        elif crs is None and read.crs is not None:
            raise InputError(
                f"The shapes are in {brief(str(read.crs))}, and the map has no CRS, so they can't be placed. "
                f"Load the map with its own, as {option('crs')}."
            )
        turn = systems.globe_of(self._crs).full_turn if is_geographic(self) else 0

        def places(points: NDArray[np.float64]) -> NDArray[np.float64]:
            return self._places(*self._own_coordinates(points[:, 0], points[:, 1], crs))

        lap = np.diff(self._places(np.array([0, turn]), np.zeros(2)), axis=0)[0]
        unwraps = crs is not None and not systems.is_geographic(crs)
        return pieces_on(read, places, shape, lap, unwraps=unwraps, bends=crs is not None), read.total, shape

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
        parts = {"transform": self._transform, "crs": self._crs, "measured": self._measured, "shape": self._shape}
        return parts | {"axes": tuple(map(tuple, self._axes)), "ground": self._ground and tuple(self._ground)}

    @classmethod
    def _from_parts(cls, parts: dict[str, Any]) -> Self:
        frame = cls(**{name: part for name, part in parts.items() if name not in ("shape", "axes", "ground")})
        frame._shape, frame._axes = parts["shape"], tuple(Axis(*axis) for axis in parts.get("axes", ()))
        frame._ground = Ground(*parts["ground"]) if parts.get("ground") else None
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


class Axis(NamedTuple):
    """The coordinates that the input had along an axis: cell i is centred on `origin + i * step`, in `unit`."""

    name: str
    origin: float
    step: float
    unit: str = ""
    centres: bytes = b""  # as float64, where that sum would round otherwise: xarray aligns only equal coordinates


class Spacing(Frame, pickled_as="Spacing"):
    """A frame that says only how large a cell is along each axis. It is the one kind that a volume has.

    `unit` is that of the sizes, or "". No search reads `axes`: they are kept to go out again with a result.
    So is a scan's `pose`: its origin and its direction, as SimpleITK gives them.
    """

    __slots__ = ("pose", "sizes", "unit")

    def __init__(
        self,
        sizes: tuple[float, ...],
        unit: str = "",
        axes: Iterable[Iterable[Any]] = (),
        pose: tuple[tuple[float, ...], ...] = (),
    ) -> None:
        self.pose = pose
        super().__init__((sizes[-1], 0, 0, 0, sizes[-2], 0))
        self.sizes, self.unit, self._axes = sizes, length_symbol(unit) or unit, tuple(Axis(*axis) for axis in axes)

    @property
    def axes(self) -> tuple[Axis, ...]:
        return self._axes

    def _parts(self) -> dict[str, Any]:
        parts = {"sizes": self.sizes, "unit": self.unit, "axes": tuple(map(tuple, self.axes)), "shape": self._shape}
        return parts | ({"pose": self.pose} if self.pose else {})

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Spacing) and (self.sizes, self.unit, self.axes, self.pose) == (
            other.sizes,
            other.unit,
            other.axes,
            other.pose,
        )

    def __hash__(self) -> int:
        return hash(self.sizes)

    def __repr__(self) -> str:
        return f"Spacing({self.sizes}{self.unit and f', {self.unit!r}'})"


def input_axes(frame: Frame) -> tuple[Axis, ...]:
    """The coordinates that the frame was read from, if it was."""
    return frame._axes


def with_axes(frame: Frame, axes: Iterable[Axis]) -> Frame:
    return frame._from_parts(frame._parts() | {"axes": axes})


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


def cells_under(frame: Frame, shapes: Shapes) -> tuple[CellArray, NDArray[np.int64]]:
    """As `rasterize`, but shapes may share cells: each cell of each shape, and that shape's index."""
    return cells_by_shape(*frame._pieces(shapes, None))


def values_under(frame: Frame, shapes: Shapes, numbers: list[float], crs: Any = None) -> NDArray[np.float64]:
    """For each cell, the number of the last shape that covers it and has one, or NaN."""
    pieces, total, shape = frame._pieces(shapes, crs)
    labels = burn([piece for piece in pieces if not math.isnan(numbers[piece.label - 1])], total, shape, warns=False)
    if not labels.any():
        raise InputError("No shape lies on the map and has a value. Are they in the CRS that they state?")
    values = allocate(shape, np.float64, "The values of these shapes")
    return np.take([math.nan, *numbers], labels, out=values, mode="clip")


def fitted(frame: Frame | None, shape: Shape) -> Frame | None:
    """A copy of the frame that knows where its grid ends."""
    if frame is None:
        return None
    if not isinstance(frame, Frame):
        raise InputError(f"frame must be a Frame, such as Frame(dataset.transform); got {brief(frame)}.")
    if isinstance(frame, Spacing):
        return Spacing._from_parts(frame._parts() | {"shape": shape[-2:]})
    if len(shape) == 3:
        raise InputError(
            f"A frame places a 2-D map, and this is a volume. Give its cells' sizes as {option('spacing')}."
        )
    copy = Frame(frame.transform, crs=frame.crs, measured=frame.measured)
    copy._shape, copy._axes = shape, frame._axes
    if frame._shape and all(map(le, shape, frame._shape)):  # a part of a map is measured as the whole is
        copy._ground = frame._ground
    elif frame.measured and frame.crs is not None:
        with contextlib.suppress(GridwaveError):  # a CRS that can't be read is refused once a length is needed
            copy._ground = survey(frame.transform, frame.crs, shape)
    return copy


def from_corner(frame: Frame | None, corner: tuple[int, ...]) -> Frame | None:
    """A frame that gives the same lengths to a part of the map which starts at this cell."""
    if frame is None or not has_uneven_cells(frame):
        return frame
    a, b, _, d, e, _ = frame.transform
    c, f = world_point(frame, corner[0], corner[1] if varies_by_cell(frame) else 0)
    return Frame._from_parts(frame._parts() | {"transform": (a, b, c, d, e, f)})


def ground_of(frame: Frame | None) -> Ground | None:
    """How its projection distorts the map, if lengths are measured on the ground because of that."""
    return frame._ground if frame else None


def has_uneven_cells(frame: Frame | None) -> bool:
    """Whether a move's length depends on where it starts."""
    return frame is not None and frame.measured and (frame._ground is not None or is_geographic(frame))


def varies_by_cell(frame: Frame | None) -> bool:
    """Whether a move's length depends on its column as well as its row."""
    return frame is not None and frame._ground is not None and frame._ground.varies_by == "cell"


def is_geographic(frame: Frame) -> bool:
    """Whether x and y are longitude and latitude."""
    return systems.is_geographic(frame.crs)
