"""A tile's picture: how large it is, where it is drawn, and the collision shapes that are drawn on it."""

import cmath
import math
from collections.abc import Callable
from typing import Any

from gridwave.formats.levels.tiled.documents import Node
from gridwave.formats.levels.tiled.lattices import Hexagonal, Isometric, Lattice, point_of
from gridwave.formats.levels.tiled.shapes import Shape, box, shape_of

_MIRRORED, _UPSIDE_DOWN, _TRANSPOSED, _TURNED = 1 << 31, 1 << 30, 1 << 29, 1 << 28


class Sprite:
    def __init__(self, tileset: Node, tile: Node, lattice: Lattice) -> None:
        self._tileset, self._tile, self._lattice = tileset, tile, lattice
        self._offset = point_of(*(tileset.get("tileoffset", {}).get(axis, 0) for axis in "xy"))

    @property
    def size(self) -> complex:
        """In a collection of images, a tile has its own, and may be cut from a larger one."""
        tile, tileset = self._tile, self._tileset
        return point_of(
            tile.get("width") or tile.get("imagewidth") or tileset.get("tilewidth") or self._lattice.tile.real,
            tile.get("height") or tile.get("imageheight") or tileset.get("tileheight") or self._lattice.tile.imag,
        )

    @property
    def displacement(self) -> complex:
        """The tileset's offset, if that draws a tile clear of its cell's centre. A smaller one only lines it up."""
        if not self._offset:
            return 0
        centre = -self._lattice.foot - self._offset  # from the picture's bottom left
        return 0 if 0 <= centre.real < self.size.real and 0 < -centre.imag <= self.size.imag else self._offset

    def on_layer(self, gid: int, centre: complex) -> list[Shape]:
        """The collision shapes of a tile in the cell with this centre."""
        size = self._lattice.tile if self._tileset.get("tilerendersize") == "grid" else self.size
        is_on_its_side = gid & _TRANSPOSED and not isinstance(self._lattice, Hexagonal)
        upright = complex(size.imag, size.real) if is_on_its_side else size
        middle = centre + self._lattice.foot + upright.conjugate() / 2 + self._scaled(self._offset, size)
        return self.collisions(gid, size, lambda points: points + middle)

    def corners(self, size: complex) -> Any:
        """Of a tile object of this size, from its anchor."""
        alignment = self._tileset.get("objectalignment", "unspecified")
        if alignment == "unspecified":
            alignment = "bottom" if isinstance(self._lattice, Isometric) else "bottomleft"
        across = 0 if "left" in alignment else 1 if "right" in alignment else 0.5
        down = 0 if "top" in alignment else 1 if "bottom" in alignment else 0.5
        return box(size) - complex(across * size.real, down * size.imag) + self._scaled(self._offset, size)

    def foot(self, size: complex) -> complex:
        """Where a tile object stands on an isometric map, from its anchor."""
        lined_up = self._scaled(self._offset - self.displacement, size)
        return complex(self.corners(size)[2:].mean() - lined_up - 0.5j * self._lattice.tile.imag)

    def collisions(self, gid: int, size: complex, placed: Callable[[Any], Any]) -> list[Shape]:
        """`placed` takes points from the middle of the picture, once that is stretched and flipped, to the screen."""
        grid, lattice, origin = self._tileset.get("grid", {}), Lattice({}), 0j
        if grid.get("orientation") == "isometric":  # the shapes lie on a diamond at the picture's foot
            lattice = Isometric({"tilewidth": grid["width"], "tileheight": grid["height"]})
            origin = complex(lattice.tile.real / 2, self.size.imag - lattice.tile.imag)

        def on_screen(points: Any) -> Any:
            return placed(self._flipped(self._scaled(points + origin, size) - size / 2, gid))

        return [shape_of(item, lattice, on_screen) for item in collision_objects(self._tile)]

    def _scaled(self, points: Any, size: complex) -> Any:
        return points.real * size.real / self.size.real + 1j * points.imag * size.imag / self.size.imag

    def _flipped(self, points: Any, gid: int) -> Any:
        """On hexagons, the lower two bits turn a tile by 60° and 120°."""
        is_hex = isinstance(self._lattice, Hexagonal)
        x, y = (points.imag, points.real) if gid & _TRANSPOSED and not is_hex else (points.real, points.imag)
        sixths = is_hex * (bool(gid & _TRANSPOSED) + 2 * bool(gid & _TURNED))
        mirrored = (-x if gid & _MIRRORED else x) + 1j * (-y if gid & _UPSIDE_DOWN else y)
        return mirrored * cmath.rect(1, sixths * math.pi / 3)


def collision_objects(tile: Node) -> list[Node]:
    return list((tile.get("objectgroup") or {}).get("objects", []))
