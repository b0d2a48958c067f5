"""A whole Tiled map, from which walls and costs are painted."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import InputError, brief
from gridwave.formats.files import listed
from gridwave.formats.levels.tiled.collisions import block_collisions
from gridwave.formats.levels.tiled.documents import Folder, Node
from gridwave.formats.levels.tiled.layers import Layer, Layers
from gridwave.formats.levels.tiled.objects import MapObject, objects_of
from gridwave.formats.levels.tiled.properties import Held, Properties, as_price, names_in
from gridwave.formats.levels.tiled.tilesets import tilesets_of
from gridwave.grid.arrays import allocate
from gridwave.grid.tiles import OTHER, Tiles
from gridwave.runtime.slices import bands

Holder = int | MapObject  # of properties: a tile, by its global id, or an object


class Level:
    """`tiles` holds each cell's topmost id, and `used` is one row of all the ids on any layer."""

    def __init__(self, folder: Folder, document: Node) -> None:
        if "layers" not in document or "width" not in document:
            raise InputError("This isn't a Tiled map. Any other map in JSON is a list of strings or a list of lists.")
        self.tilesets = tilesets_of(folder, document)
        self.layers = Layers(document, self.tilesets)
        self.objects = list(objects_of(folder, self.layers, self.tilesets))
        self._properties = Properties(folder)
        topmost, used = allocate(self.layers.extent.shape, np.uint32, "This map", 0), {0}
        for _, under, ids in self._pieces(topmost):
            np.copyto(under, ids, where=ids > 0)
            used.update(Tiles(ids).legend)  # type: ignore[arg-type]
        self.tiles, self.used = Tiles(topmost), Tiles(np.array([sorted(used)]))

    def _pieces(self, array: NDArray[Any]) -> Iterator[tuple[Layer, NDArray[Any], NDArray[np.uint32]]]:
        """Bands of each layer's ids, bottom first, with the part of the array that they lie on."""
        for layer in self.layers.tiles:
            for place, piece in self.layers.pieces(layer):
                for rows in bands(piece.shape) if piece.size else []:
                    yield layer, array[place][rows], piece[rows]

    def collisions(self) -> NDArray[np.bool_]:
        blocked = allocate(self.tiles.shape, bool, "This map", 0)
        block_collisions(self.layers, self.tilesets, blocked)
        for cells in (cells for each in self.objects for cells in each.collisions()):
            blocked.reshape(-1)[cells] = True
        return blocked

    def block(self, blocked: NDArray[np.bool_], names: list[str], wall_ids: list[Any], solid: list[Holder]) -> None:
        """All that is on the named layers, and these tiles and objects on any layer."""
        used = self.used.values[0]
        walls = {*used[self.used.mask(wall_ids, slice(None))[0] & (used > 0)].tolist(), *solid}
        ids_of_walls = [wall for wall in walls if isinstance(wall, int)]
        for layer, under, ids in self._pieces(blocked):
            under |= ids > 0 if layer.is_among(names) else np.isin(ids, ids_of_walls)
        for each in self.objects:
            for cells in each.cells() if each in walls or each.layer.is_among(names) else []:
                blocked.reshape(-1)[cells] = True

    def ranks(self, costs: Any) -> tuple[Tiles, dict[int, float]]:
        """A number for each cell's topmost price, or 0 if it has none, and the price of each number."""
        unpriced: dict[int, float] = {}
        if isinstance(costs, str):
            prices = {key: as_price(value, f"The cost {brief(costs)}") for key, value in self.values(costs).items()}
        elif isinstance(costs, Mapping):
            given = {
                self.used.stored(key): as_price(price, f"The cost of {brief(key)}") for key, price in costs.items()
            }
            prices = {gid: given[gid] for gid in self.used.values[0].tolist() if gid in given}
            unpriced = {0: costs[OTHER]} if OTHER in costs else {}
        else:
            raise InputError(f"costs must map ids to costs, or name a property; got {brief(costs)}.")
        rank_of = {price: rank for rank, price in enumerate(set(prices.values()), 1)}
        used = self.used.values[0]
        by_id = np.array([rank_of[prices[gid]] if gid in prices else 0 for gid in used.tolist()])
        ranks = allocate(self.tiles.shape, np.min_scalar_type(len(rank_of)), "This map's costs", 0)
        ranks[self.tiles.values == 0], by_id[0] = by_id[0], 0
        for _, under, ids in self._pieces(ranks):
            own = by_id[used.searchsorted(ids)]
            under[own > 0] = own[own > 0]
        for each in self.objects:
            for cells in each.cells() if each in prices else []:
                ranks.reshape(-1)[cells] = rank_of[prices[each]]
        return Tiles(ranks), {rank: price for price, rank in rank_of.items()} | unpriced

    def values(self, name: str) -> dict[Holder, Any]:
        """A property, of each tile and object that has it."""
        holders = self._holders()
        # Most objects have a class only as a name. It is in doubt if it is a tile's, or sets this property elsewhere.
        setting = {held.classes.get("") for held in holders.values() if name in held.values}
        objects = [each for each in self.objects if each.tile or holders[each].classes.get("") in {None, *setting}]
        return self._properties.values(name, holders, [*holders.keys() & self.used.values[0].tolist(), *objects])

    def _holders(self) -> dict[Holder, Held]:
        nodes: dict[Holder, list[Node]] = {gid: [tile] for each in self.tilesets for gid, tile in each.tiles.items()}
        nodes |= {each: [each.tile, each.item] for each in self.objects}
        return {holder: self._properties.of(*own) for holder, own in nodes.items()}

    def missing(self) -> str:
        """The error about the first tileset that can't be found, if there is one."""
        return next((str(tileset.missing) for tileset in self.tilesets if not tileset.exists), "")

    def menu(self) -> str:
        layers = self.layers
        names = "unknown, since a tileset is missing" if self.missing() else listed(names_in(self._holders().values()))
        objects = f" Its object layers are {listed(layer.name for layer in layers.objects)}." if layers.objects else ""
        tiles = listed(layer.name for layer in layers.tiles)
        return f"Its tile layers are {tiles}; its properties are {names}.{objects}"
