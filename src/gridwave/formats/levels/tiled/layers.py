"""The layers of a Tiled map, out of their groups, and where each one's tiles land."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import InputError, brief
from gridwave.formats.levels.allowance import Allowance
from gridwave.formats.levels.tiled.coverage import Coverage
from gridwave.formats.levels.tiled.documents import ID_BITS, Node, is_true, tile_ids
from gridwave.formats.levels.tiled.lattices import Box, Lattice, lattice_of, point_of
from gridwave.formats.levels.tiled.sprites import Sprite
from gridwave.formats.levels.tiled.tilesets import Tileset
from gridwave.grid.arrays import check_sides


@dataclass
class Layer:
    node: Node
    path: list[str]  # its groups' names, then its own
    offset: complex  # on the screen, with its groups'

    @property
    def name(self) -> str:
        return self.path[-1]

    def is_among(self, names: list[str]) -> bool:
        """A group's name selects its tile layers, but not its objects, which are often doors and spawn points."""
        aliases = self.path if self.node["type"] == "tilelayer" else [self.name]
        return any(alias in names for alias in [*aliases, "/".join(self.path)])


class Layers:
    """`tiles` and `objects` list the layers of each kind, bottom first. `extent` is the grid's place on the map."""

    def __init__(self, document: Node, tilesets: list[Tileset]) -> None:
        self._document = document
        self._is_infinite = is_true(document.get("infinite"))
        self.lattice = lattice_of(document)
        moves = {each.ids: Sprite(each.document, {}, self.lattice).displacement for each in tilesets if each.exists}
        self._displaced = {ids: offset for ids, offset in moves.items() if offset}
        layers = list(_flattened(document, [], 0j))
        self.tiles = [layer for layer in layers if layer.node.get("type") == "tilelayer"]
        self.objects = [layer for layer in layers if layer.node.get("type") == "objectgroup"]
        self.extent = self._extent()
        if min(self.extent.shape) < 1:
            raise InputError(f"The map is empty: its size is {self.extent.shape[1]} × {self.extent.shape[0]}.")
        check_sides(self.extent.shape)
        self.allowance = Allowance(self.extent.shape)
        self.coverage = Coverage(self.lattice, self.extent, self.allowance)

    def _extent(self) -> Box:
        boxes = [
            box.shifted(*shift)
            for layer in (self.tiles if self._is_infinite else [])
            for offset in (0, *self._displaced.values())
            for shift in _shifts(self.lattice, layer.offset + offset)
            for box, _ in self._chunks(layer)
        ]
        if not boxes:
            return Box(0, 0, int(self._document["height"]), int(self._document["width"]))
        tops, lefts, bottoms, rights = zip(*boxes, strict=True)
        return Box(min(tops), min(lefts), max(bottoms), max(rights))

    def _chunks(self, layer: Layer) -> Iterator[tuple[Box, Any]]:
        """Each chunk's place and data. A finite layer is one chunk."""
        whole = {**self._document, **layer.node, "x": 0, "y": 0}
        for chunk in layer.node.get("chunks", []) if self._is_infinite else [whole]:
            top, left = int(chunk["y"]), int(chunk["x"])
            yield Box(top, left, top + int(chunk["height"]), left + int(chunk["width"])), chunk["data"]

    def stored(self, layer: Layer) -> Iterator[tuple[Box, NDArray[np.uint32]]]:
        """Each chunk's place before any offset, and its ids with the bits that flip them."""
        for box, data in self._chunks(layer):
            if box.shape != self.extent.shape and not self._is_infinite:
                raise InputError(f"Layer {brief(layer.name)} isn't the size of the map.")
            yield box, tile_ids(layer.node, data, box.shape)

    def pieces(self, layer: Layer) -> Iterator[tuple[tuple[slice, slice], NDArray[np.uint32]]]:
        """Blocks of a layer's ids, each with the slices of the grid that it lands on."""
        for box, stored in self.stored(layer):
            ids = stored & ID_BITS
            for own, offset in self._displaced.items():
                is_own = (ids >= own.start) & (ids < own.stop)
                yield from self._landed(ids * is_own, box, layer.offset + offset)
                ids[is_own] = 0
            yield from self._landed(ids, box, layer.offset)

    def _landed(self, ids: Any, box: Box, offset: complex) -> Iterator[tuple[tuple[slice, slice], NDArray[np.uint32]]]:
        shifts = _shifts(self.lattice, offset)
        for shift, parities in shifts.items():
            moved = box.shifted(*shift)
            kept = moved.clipped(self.extent)
            part = ids if len(shifts) == 1 else _with_parities(ids, box, parities)
            yield kept.within(self.extent), part[kept.within(moved)]


def _flattened(group: Node, path: list[str], offset: complex) -> Iterator[Layer]:
    for node in group.get("layers", []):
        own_offset = point_of(node.get("offsetx", 0), node.get("offsety", 0))
        layer = Layer(node, [*path, node.get("name", "")], offset + own_offset)
        yield layer
        yield from _flattened(node, layer.path, layer.offset)


def _shifts(lattice: Lattice, offset: complex) -> dict[tuple[int, int], list[tuple[int, int]]]:
    """The rows and columns by which an offset moves a tile's centre, and the parities of the cells that move so.

    Only on hexagons is there more than one shift, as odd and even lines are staggered.
    """
    shifts: dict[tuple[int, int], list[tuple[int, int]]] = {}
    for row, col in ((0, 0), (0, 1), (1, 0), (1, 1)):
        rows, cols = lattice.cells(np.array([lattice.centres(row, col) + offset])) if offset else ([row], [col])
        shifts.setdefault((int(rows[0]) - row, int(cols[0]) - col), []).append((row, col))
    return shifts


def _with_parities(ids: NDArray[np.uint32], box: Box, parities: list[tuple[int, int]]) -> NDArray[np.uint32]:
    part = np.zeros_like(ids)
    for row, col in parities:
        chosen = np.s_[(row - box.top) % 2 :: 2, (col - box.left) % 2 :: 2]
        part[chosen] = ids[chosen]
    return part
