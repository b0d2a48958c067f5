"""A Tiled map's objects, each with what its template and its tile give it, and the cells that it takes."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from gridwave.formats.levels.marks import Marks, Numbers
from gridwave.formats.levels.tiled.documents import Folder, Node, class_of
from gridwave.formats.levels.tiled.lattices import Isometric, point_of
from gridwave.formats.levels.tiled.layers import Layer, Layers
from gridwave.formats.levels.tiled.shapes import Shape, shape_of, turn_of
from gridwave.formats.levels.tiled.sprites import Sprite
from gridwave.formats.levels.tiled.tilesets import Tileset, tile_of, tilesets_of
from gridwave.grid.cells import CellArray

_SHAPES = {"point", "ellipse", "capsule", "polygon", "polyline"}


@dataclass(eq=False)
class MapObject:
    item: Node
    tileset: Node  # this and `tile` are empty, unless it is a tile object
    tile: Node
    layer: Layer
    layers: Layers

    def cells(self) -> Iterator[Numbers]:
        """In batches."""
        lattice = self.layers.lattice
        if not self._gid:
            shape = shape_of(self.item, lattice, lambda points: points + self.layer.offset)
        elif isinstance(lattice, Isometric):  # the picture stands upright, in front of the cells behind it
            shape = Shape(self._placed(np.array([self._sprite.foot(self._size)])))
        else:
            shape = Shape(self._placed(self._sprite.corners(self._size)), is_area=True)
        return self.layers.coverage.taken(shape)

    def collisions(self) -> Iterator[Numbers]:
        """The cells that its tile's collision shapes block."""
        if self.tile:
            middle = self._sprite.corners(self._size).mean()
            for shape in self._sprite.collisions(self._gid, self._size, lambda points: self._placed(points + middle)):
                yield from self.layers.coverage.covered(shape)

    @property
    def _gid(self) -> int:
        return int(self.item.get("gid", 0))

    @property
    def _sprite(self) -> Sprite:
        return Sprite(self.tileset, self.tile, self.layers.lattice)

    @property
    def _size(self) -> complex:
        own, natural = point_of(self.item.get("width", 0), self.item.get("height", 0)), self._sprite.size
        return complex(own.real or natural.real, own.imag or natural.imag)

    def _placed(self, points: Any) -> Any:
        anchor = self.layers.lattice.to_screen(point_of(self.item.get("x", 0), self.item.get("y", 0)))
        return anchor + self.layer.offset + turn_of(self.item) * points


def objects_of(folder: Folder, layers: Layers, tilesets: list[Tileset]) -> Iterator[MapObject]:
    @cache
    def template(name: str) -> tuple[Node, list[Tileset]]:
        document, its_folder = folder.read(name)
        return document.get("object") or document["objects"][0], tilesets_of(its_folder, document)

    for layer in layers.objects:
        for own in layer.node.get("objects", []):
            defaults, its_tilesets = template(own["template"]) if own.get("template") else ({}, tilesets)
            if own.keys() & _SHAPES:
                defaults = {key: value for key, value in defaults.items() if key not in _SHAPES}
            item = defaults | own | {"properties": defaults.get("properties", []) + own.get("properties", [])}
            tile = tile_of(tilesets if "gid" in own else its_tilesets, int(item.get("gid", 0)))
            yield MapObject(item, *tile, layer, layers)


def marks_of(objects: list[MapObject], shape: tuple[int, int]) -> dict[str, CellArray]:
    """Each object is a mark under its name, and under its class."""
    marks = Marks(shape)
    for each in objects:
        names = {str(each.item.get("name") or ""), class_of(each.item) or class_of(each.tile)} - {""}
        for cells in each.cells() if names else []:
            for name in sorted(names):
                marks.add(name, cells)
    return marks.by_name()
