"""Maps from the Tiled editor. Tiled has no notion of a wall, so the user names a layer or a property."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import GridwaveError, InputError, brief, printable
from gridwave.formats.files import Source, naming
from gridwave.formats.tiled_documents import read_document, tile_ids
from gridwave.grid import Frame, Grid
from gridwave.grid.arrays import allocate, check_sides
from gridwave.grid.grid import of_tiles
from gridwave.grid.tiles import CostsLike, Tiles, WallsLike

_Node = dict[str, Any]
_FALSE = (False, None, "", "0", "false", "False", "FALSE")


def read_tiled(
    source: Source,
    layer: str | list[str] | None = None,
    property: str | None = None,
    walls: WallsLike = None,
    costs: CostsLike = None,
) -> Grid:
    """The grid's tiles are the ids of the topmost tiles, which `walls` and `costs` can name."""
    document = read_document(source)
    if "layers" not in document or "width" not in document:
        raise InputError("This isn't a Tiled map. Any other map in JSON is a list of strings or a list of lists.")
    try:
        level = _Level(source, document)
        if layer is None and property is None and walls is None and costs is None and source.needs_walls:
            raise InputError(f"Say what blocks the way, with --layer or --property (layer=, property=). {level.menu()}")
        tiles, blocked = level.paint([layer] if isinstance(layer, str) else list(layer or []), property)
        moves, frame = level.moves(), Frame((1, 0, level.left, 0, 1, level.top), measured=False)
    except GridwaveError:
        raise
    except (KeyError, TypeError, ValueError, AttributeError, OverflowError, RecursionError) as error:
        raise InputError(f"This Tiled map has a missing or malformed value: {printable(str(error))[:200]}.") from None
    return of_tiles(Tiles(tiles), [] if walls is None else walls, costs, moves, frame, missing=blocked)


class _Level:
    def __init__(self, source: Source, document: _Node) -> None:
        self._source, self._document = source, document
        self._layers = list(_tile_layers(document, []))
        self._is_infinite = document.get("infinite") not in _FALSE
        boxes = [box for _, layer in self._layers for box, _ in self._pieces(layer)] if self._is_infinite else []
        boxes = boxes or [(0, 0, int(document["height"]), int(document["width"]))]
        self.top, self.left = min(box[0] for box in boxes), min(box[1] for box in boxes)
        self._shape = max(box[2] for box in boxes) - self.top, max(box[3] for box in boxes) - self.left
        if min(self._shape) < 1:
            raise InputError(f"The map is empty: its size is {self._shape[1]} × {self._shape[0]}.")
        check_sides(self._shape)

    def _pieces(self, layer: _Node) -> Iterator[tuple[tuple[int, int, int, int], Any]]:
        """Each chunk's top, left, bottom and right, and its data. A finite layer is one chunk."""
        for chunk in layer.get("chunks", []) if self._is_infinite else [{**self._document, **layer, "x": 0, "y": 0}]:
            top, left = int(chunk["y"]), int(chunk["x"])
            yield (top, left, top + int(chunk["height"]), left + int(chunk["width"])), chunk["data"]

    def paint(self, names: list[str], wanted: str | None) -> tuple[NDArray[np.uint32], NDArray[np.bool_]]:
        """The topmost tile of each cell, and the cells that are blocked."""
        for name in names:
            if not any(name in aliases for aliases, _ in self._layers):
                raise InputError(f"The map has no tile layer called {brief(name)}. {self.menu()}")
        solid = [] if wanted is None else [(gid, value) for gid, name, value in self._properties() if name == wanted]
        if wanted is not None and not solid:
            raise InputError(f"No tile has the property {brief(wanted)}. {self.menu()}")
        solid_ids = [gid for gid, value in solid if value not in _FALSE]
        tiles, blocked = (allocate(self._shape, dtype, "This map", 0) for dtype in (np.uint32, bool))
        for aliases, layer in self._layers:
            for (top, left, bottom, right), data in self._pieces(layer):
                ids = tile_ids(layer, data, (bottom - top, right - left))
                place = np.s_[top - self.top : bottom - self.top, left - self.left : right - self.left]
                if ids.shape != self._shape and not self._is_infinite:
                    raise InputError(f"Layer {brief(layer.get('name'))} isn't the size of the map.")
                np.copyto(tiles[place], ids, where=ids > 0)
                blocked[place] |= ids > 0 if set(names) & set(aliases) else np.isin(ids, solid_ids)
        return tiles, blocked

    def _properties(self) -> Iterator[tuple[int, str, Any]]:
        for entry in self._document.get("tilesets", []):
            tileset = entry
            if "source" in entry:
                external = self._source.beside(entry["source"])
                with naming(external.path):
                    tileset = read_document(external)
            for tile in tileset["tiles"] if isinstance(tileset.get("tiles"), list) else []:
                for item in tile.get("properties", []):
                    yield int(entry["firstgid"]) + int(tile["id"]), item["name"], item.get("value")
            for local, items in tileset.get("tileproperties", {}).items():  # before Tiled 1.2
                yield from ((int(entry["firstgid"]) + int(local), name, value) for name, value in items.items())

    def menu(self) -> str:
        layers = ", ".join(brief(layer.get("name")) for _, layer in self._layers[:40]) or "none"
        try:
            properties = ", ".join(map(brief, sorted({name for _, name, _ in self._properties()})[:40])) or "none"
        except OSError:
            properties = "unknown, since a tileset is missing"
        return f"Its tile layers are {layers}; its tile properties are {properties}."

    def moves(self) -> int | str:
        orientation = self._document.get("orientation")
        if orientation == "staggered":
            raise InputError(
                "Staggered isometric maps aren't supported: their neighbours are neither squares nor hexes."
            )
        if orientation != "hexagonal":
            return 4
        by_rows = self._document.get("staggeraxis", "y") == "y"
        # The stagger goes by the map's own coordinates, and the grid's first line may be an odd one of those.
        is_odd = (self._document.get("staggerindex", "odd") == "odd") != (self.top if by_rows else self.left) % 2
        return f"hex-{'odd' if is_odd else 'even'}-{'r' if by_rows else 'q'}"


def _tile_layers(node: _Node, groups: list[str]) -> Iterator[tuple[list[str], _Node]]:
    """Each tile layer, bottom first, with the names that select it: its own, its groups', and its path."""
    for layer in node.get("layers", []):
        names = [*groups, layer.get("name", "")]
        if layer.get("type") == "tilelayer":
            yield [*names, "/".join(names)], layer
        yield from _tile_layers(layer, names)
