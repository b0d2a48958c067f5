"""Where a Tiled map's cells lie on the screen. Rows and columns are the map's own, and may be negative.

Points are complex numbers, x + yj with y down, so that a shift is a sum and a clockwise turn is a product.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from gridwave.errors import InputError, brief
from gridwave.formats.levels.tiled.documents import Node
from gridwave.runtime.cached import cached_property


class Box(NamedTuple):
    """A block of cells, without its bottom row and right column."""

    top: int
    left: int
    bottom: int
    right: int

    @property
    def shape(self) -> tuple[int, int]:
        return max(0, self.bottom - self.top), max(0, self.right - self.left)

    def shifted(self, rows: int, cols: int) -> "Box":
        return Box(self.top + rows, self.left + cols, self.bottom + rows, self.right + cols)

    def clipped(self, to: "Box") -> "Box":
        return Box(
            max(self.top, to.top), max(self.left, to.left), min(self.bottom, to.bottom), min(self.right, to.right)
        )

    def within(self, outer: "Box") -> tuple[slice, slice]:
        """The slices that take this box out of an array of the outer one."""
        top, left = self.top - outer.top, self.left - outer.left
        return slice(top, top + self.shape[0]), slice(left, left + self.shape[1])


class Lattice:
    """The cells of an orthogonal map."""

    period = (1, 1)  # every so many rows and columns, the centres are evenly spaced

    def __init__(self, document: Node) -> None:
        self._document = document

    @cached_property
    def tile(self) -> complex:
        """A tile's width and height."""
        size = point_of(self._document["tilewidth"], self._document["tileheight"])
        if min(size.real, size.imag) < 1:
            raise InputError(f"A tile must be a pixel or more each way; these are {size.real:g} × {size.imag:g}.")
        return size

    @property
    def foot(self) -> complex:
        """From a cell's centre to where the bottom left of its tile is drawn."""
        return -self.tile.conjugate() / 2

    def moves(self, extent: Box) -> int | str:
        return 4

    def to_screen(self, points: Any) -> Any:
        """From the pixels in which objects are placed."""
        return points

    def centres(self, rows: Any, cols: Any) -> Any:
        return (cols + 0.5) * self.tile.real + 1j * (rows + 0.5) * self.tile.imag

    def position(self, points: Any) -> tuple[Any, Any]:
        """The row and column with their fractions. On hexagons, they may be out by one."""
        return points.imag / self.tile.imag, points.real / self.tile.real

    def cells(self, points: Any) -> tuple[Any, Any]:
        rows, cols = self.position(points)
        return np.floor(rows).astype(np.int64), np.floor(cols).astype(np.int64)


class Isometric(Lattice):
    def to_screen(self, points: Any) -> Any:
        x, y = points.real, points.imag  # along the two slanting axes, with a tile's height to each cell
        return (x - y) * self.tile.real / (2 * self.tile.imag) + 0.5j * (x + y)

    def centres(self, rows: Any, cols: Any) -> Any:
        return self.to_screen((cols + 0.5 + 1j * (rows + 0.5)) * self.tile.imag)

    def position(self, points: Any) -> tuple[Any, Any]:
        down, across = super().position(points)
        return down - across, down + across


class Oblique(Lattice):
    """Each row lies `skewx` pixels to the right of the one before, and each column `skewy` lower."""

    @cached_property
    def _axes(self) -> tuple[complex, complex]:
        """From one row to the next, and one column to the next."""
        skew = point_of(self._document.get("skewx", 0), self._document.get("skewy", 0))
        return complex(skew.real, self.tile.imag), complex(self.tile.real, skew.imag)

    @property
    def foot(self) -> complex:
        return (self._axes[0] - self._axes[1]) / 2

    def to_screen(self, points: Any) -> Any:
        rows, cols = super().position(points)
        return rows * self._axes[0] + cols * self._axes[1]

    def centres(self, rows: Any, cols: Any) -> Any:
        return self.to_screen(super().centres(rows, cols))

    def position(self, points: Any) -> tuple[Any, Any]:
        return along_axes(points, *self._axes)


class Hexagonal(Lattice):
    def __init__(self, document: Node) -> None:
        super().__init__(document)
        self._by_rows = document.get("staggeraxis", "y") == "y"
        self._staggered = int(document.get("staggerindex", "odd") == "odd")  # the parity of the lines pushed along
        self.period = (2, 1) if self._by_rows else (1, 2)

    @cached_property
    def _pitch(self) -> complex:
        """From one column to the next, and one row to the next. Tiled rounds a hexagon's halves down."""
        side = int(self._document.get("hexsidelength", 0))
        width, height = self.tile.real, self.tile.imag
        if self._by_rows:
            return complex(width // 2 * 2, (height - side) // 2 + side)
        return complex((width - side) // 2 + side, height // 2 * 2)

    def moves(self, extent: Box) -> int | str:
        # The stagger goes by the map's own coordinates, and the grid's first line may be an odd one of those.
        is_odd = self._staggered != (extent.top if self._by_rows else extent.left) % 2
        return f"hex-{'odd' if is_odd else 'even'}-{'r' if self._by_rows else 'q'}"

    def centres(self, rows: Any, cols: Any) -> Any:
        if self._by_rows:
            cols = cols + (rows % 2 == self._staggered) / 2
        else:
            rows = rows + (cols % 2 == self._staggered) / 2
        return cols * self._pitch.real + 1j * rows * self._pitch.imag + self.tile / 2

    def position(self, points: Any) -> tuple[Any, Any]:
        return points.imag / self._pitch.imag, points.real / self._pitch.real

    def cells(self, points: Any) -> tuple[Any, Any]:
        """The cell with the nearest centre, as the editor picks it."""
        rows, cols = super().cells(points)
        rows, cols = rows[:, None] - [0, 0, 1, 1], cols[:, None] - [0, 1, 0, 1]
        nearest = np.arange(len(points)), np.abs(self.centres(rows, cols) - points[:, None]).argmin(axis=1)
        return rows[nearest], cols[nearest]


def lattice_of(document: Node) -> Lattice:
    orientation = document.get("orientation", "orthogonal")
    if orientation == "staggered":
        raise InputError("Staggered isometric maps aren't supported: their neighbours are neither squares nor hexes.")
    kinds = {"orthogonal": Lattice, "isometric": Isometric, "oblique": Oblique, "hexagonal": Hexagonal}
    if orientation not in kinds:
        raise InputError(f"The orientation {brief(orientation)} isn't known. It may be {', '.join(kinds)}.")
    return kinds[orientation](document)


def along_axes(points: Any, down: complex, across: complex) -> tuple[Any, Any]:
    """How many steps down, and how many across, lead to each point."""
    area = (across.conjugate() * down).imag
    return (across.conjugate() * points).imag / area, (points.conjugate() * down).imag / area


def point_of(x: Any, y: Any) -> complex:
    if not (math.isfinite(float(x)) and math.isfinite(float(y))):
        raise ValueError(f"({x}, {y}) is no place")
    return complex(float(x), float(y))
