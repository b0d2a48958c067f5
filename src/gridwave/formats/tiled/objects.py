"""A Tiled map's objects, as marks and as walls."""

import cmath
import math
from collections import defaultdict

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import FileError, warn
from gridwave.formats.files import Source
from gridwave.formats.tiled.documents import ID_BITS, Node, class_of, is_true, read_beside
from gridwave.formats.tiled.geometry import Isometric, point_of
from gridwave.formats.tiled.layers import Layers
from gridwave.formats.tiled.shapes import Shape, cells_of_shape, polygon, rounded
from gridwave.formats.tiled.tilesets import Tileset, tilesets_of
from gridwave.grid.cells import CellArray
from gridwave.runtime import memory

_BYTES_PER_MARKED_CELL = 80  # the cell, and its copies as they are joined and sorted


class Objects:
    def __init__(self, source: Source, layers: Layers, tilesets: list[Tileset]) -> None:
        self._source, self._layers, self._tilesets = source, layers, tilesets
        self._lattice = layers.lattice
        self._templates: dict[str, tuple[Node, list[Tileset]]] = {}

    def place(self, wall_layers: list[str], blocked: NDArray[np.bool_]) -> dict[str, CellArray]:
        """Block the cells of the objects on the named layers, and return every layer's marks."""
        marks: dict[str, list[CellArray]] = defaultdict(list)
        missing, marked = [], 0
        for layer in self._layers.objects:
            is_wall = layer.is_among(wall_layers)
            for instance in layer.node.get("objects", []):
                try:
                    item, tileset, tile = self._completed(instance)
                except FileError as error:
                    if is_wall:
                        raise
                    missing.append(error)  # the walls don't depend on it
                    continue
                names = {str(item.get("name") or ""), class_of(item) or class_of(tile)} - {""}
                if not names and not is_wall:
                    continue
                shape = self._shape(item, tileset, tile, layer.offset)
                for cells in cells_of_shape(shape, self._lattice, self._layers.extent):
                    if is_wall:
                        blocked[cells[:, 0], cells[:, 1]] = True
                    marked += len(cells) * len(names)
                    memory.require(marked * _BYTES_PER_MARKED_CELL, "Marking this map's objects")
                    for name in sorted(names):
                        marks[name].append(cells)
        if missing:
            warn(f"The marks leave out {len(missing):,} of the map's objects. {missing[0]}")
        return {name: np.concatenate(parts) for name, parts in marks.items()}

    def _completed(self, instance: Node) -> tuple[Node, Node, Node]:
        """An object with what its template gives it; and if it is a tile object, its tileset and its tile."""
        item, tilesets = instance, self._tilesets
        if instance.get("template"):
            defaults, own_tilesets = self._template(instance["template"])
            item, tilesets = defaults | instance, tilesets if "gid" in instance else own_tilesets
        gid = int(item.get("gid", 0)) & ID_BITS
        tileset = next((tileset for tileset in tilesets if gid in tileset.ids), None)
        return (item, tileset.document, tileset.tiles.get(gid, {})) if tileset else (item, {}, {})

    def _template(self, name: str) -> tuple[Node, list[Tileset]]:
        if name not in self._templates:
            document, source = read_beside(self._source, name)
            source.companions = self._source.companions
            self._templates[name] = document.get("object") or document["objects"][0], tilesets_of(source, document)
        return self._templates[name]

    def _shape(self, item: Node, tileset: Node, tile: Node, offset: complex) -> Shape:
        anchor = self._lattice.to_screen(point_of(item.get("x", 0), item.get("y", 0))) + offset
        turn = cmath.rect(1, math.radians(float(item.get("rotation", 0))))  # about the anchor, on the screen
        if int(item.get("gid", 0)):
            corners = anchor + turn * self._picture(item, tileset, tile)
            if isinstance(self._lattice, Isometric):  # the picture stands upright, in front of the cells behind it
                return Shape(np.array([corners[2:].mean() - turn * 0.5j * self._lattice.tile.imag]))
            return polygon(corners)
        if points := item.get("polygon") or item.get("polyline"):
            outline = np.array([point_of(point["x"], point["y"]) for point in points])
            corners = anchor + turn * self._lattice.to_screen(outline)
            return polygon(corners) if item.get("polygon") else Shape(corners)
        size = point_of(item.get("width", 0), item.get("height", 0))
        if is_true(item.get("point")) or not size:
            return Shape(np.array([anchor]))
        corners = anchor + turn * self._lattice.to_screen(_box(size))
        if not size.real or not size.imag:
            return Shape(corners[::2])
        if is_true(item.get("ellipse")):
            return rounded(corners, size, size / 2)
        if is_true(item.get("capsule")):
            return rounded(corners, size, min(size.real, size.imag) * (0.5 + 0.5j))
        return polygon(corners)

    def _picture(self, item: Node, tileset: Node, tile: Node) -> NDArray[np.complex128]:
        """The corners of a tile object, from its anchor."""
        natural = point_of(
            tile.get("imagewidth") or tileset.get("tilewidth") or self._lattice.tile.real,
            tile.get("imageheight") or tileset.get("tileheight") or self._lattice.tile.imag,
        )
        size = point_of(float(item.get("width", 0)) or natural.real, float(item.get("height", 0)) or natural.imag)
        alignment = tileset.get("objectalignment", "unspecified")
        if alignment == "unspecified":
            alignment = "bottom" if isinstance(self._lattice, Isometric) else "bottomleft"
        across = 0 if "left" in alignment else 1 if "right" in alignment else 0.5
        down = 0 if "top" in alignment else 1 if "bottom" in alignment else 0.5
        drawn_at = tileset.get("tileoffset", {})
        across -= float(drawn_at.get("x", 0)) / natural.real
        down -= float(drawn_at.get("y", 0)) / natural.imag
        return _box(size) - point_of(across * size.real, down * size.imag)


def _box(size: complex) -> NDArray[np.complex128]:
    """Clockwise from the top left."""
    return np.array([0, size.real, size, 1j * size.imag])
