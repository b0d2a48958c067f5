"""Maps from the Tiled editor. Tiled has no notion of a wall, so the user names a layer or a property."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import InputError, brief
from gridwave.formats.files import Source
from gridwave.formats.levels import layer_names, listed, refusing_malformed
from gridwave.formats.tiled.documents import read_document
from gridwave.formats.tiled.layers import Layers
from gridwave.formats.tiled.objects import Objects
from gridwave.formats.tiled.tilesets import TileProperties, tilesets_of
from gridwave.grid import Frame, Grid
from gridwave.grid.arrays import allocate
from gridwave.grid.grid import assemble, with_marks
from gridwave.grid.tiles import CostsLike, Tiles, WallsLike, interpret, warn_of_unused_costs
from gridwave.runtime.slices import bands


def read_tiled(
    source: Source,
    layer: str | Sequence[str] | None = None,
    property: str | None = None,
    walls: WallsLike = None,
    costs: CostsLike | str = None,
) -> Grid:
    """The grid's tiles are the global ids of the topmost tiles, which `walls` and `costs` can name.

    `costs` may instead name a numeric property of the tiles. The map's objects become marks.
    """
    names = layer_names(layer)
    with refusing_malformed("Tiled map"):
        document = read_document(source)
        if "layers" not in document or "width" not in document:
            raise InputError("This isn't a Tiled map. Any other map in JSON is a list of strings or a list of lists.")
        layers, tilesets = Layers(document), tilesets_of(source, document)
        properties = TileProperties(source, tilesets)
        if layer is None and property is None and walls is None and costs is None and source.needs_walls:
            menu = _menu(layers, properties)
            raise InputError(f"Say what blocks the way, with --layer or --property (layer=, property=). {menu}")
        for name in names:
            if not any(candidate.is_among([name]) for candidate in layers.tiles + layers.objects):
                menu = _menu(layers, properties)
                raise InputError(f"The map has no tile layer or object layer called {brief(name)}. {menu}")
        solid_ids = [] if property is None else properties.solid_ids(property)
        prices = properties.prices(costs) if isinstance(costs, str) and costs != "values" else None
        tiles, blocked, ranks = _paint(layers, names, solid_ids, prices)
        marks = Objects(source, layers, tilesets).place(names, blocked)
    wall_tiles = tiles.names([] if walls is None else walls)
    if ranks is None:
        plane, priced = interpret(tiles, wall_tiles, costs, missing=blocked)  # type: ignore[arg-type]
        warn_of_unused_costs(tiles, costs)
    else:
        for rows in bands(tiles.shape):
            blocked[rows] |= tiles.mask(wall_tiles, rows)
        plane, priced = interpret(ranks, [], dict(enumerate(_ranked(prices), 1)), missing=blocked)
    extent = layers.extent
    frame = Frame((1, 0, extent.left, 0, 1, extent.top), measured=False)
    return with_marks(
        assemble(tiles.shape, plane, layers.lattice.moves(extent), frame, costs=priced, tiles=tiles), marks
    )


def _paint(
    layers: Layers, names: list[str], solid_ids: list[int], prices: dict[int, float] | None
) -> tuple[Tiles, NDArray[np.bool_], Tiles | None]:
    """Each cell's topmost tile, whether a tile blocks it, and the rank from 1 of its topmost price, or else 0."""
    shape = layers.extent.shape
    tiles, blocked = allocate(shape, np.uint32, "This map", 0), allocate(shape, bool, "This map", 0)
    ranks = allocate(shape, np.min_scalar_type(len(prices)), "This map's costs", 0) if prices else None
    priced_ids = np.array(sorted(prices or {}))
    rank_of = np.searchsorted(_ranked(prices), [price for _, price in sorted((prices or {}).items())]) + 1
    for layer in layers.tiles:
        is_wall = layer.is_among(names)
        for place, piece in layers.pieces(layer):
            for rows in bands(piece.shape):
                ids = piece[rows]
                np.copyto(tiles[place][rows], ids, where=ids > 0)
                blocked[place][rows] |= ids > 0 if is_wall else np.isin(ids, solid_ids)
                if ranks is not None:
                    has_price = np.isin(ids, priced_ids)
                    ranks[place][rows][has_price] = rank_of[priced_ids.searchsorted(ids[has_price])]
    return Tiles(tiles), blocked, None if ranks is None else Tiles(ranks)


def _ranked(prices: dict[int, float] | None) -> list[float]:
    return sorted(set((prices or {}).values()))


def _menu(layers: Layers, properties: TileProperties) -> str:
    try:
        names = listed(properties.names)
    except OSError:
        names = "unknown, since a tileset is missing"
    objects = f" Its object layers are {listed(layer.name for layer in layers.objects)}." if layers.objects else ""
    return (
        f"Its tile layers are {listed(layer.name for layer in layers.tiles)}; its tile properties are {names}.{objects}"
    )
