"""Maps from the Tiled editor. Its only walls are collision shapes, so the user may name a layer, a property or ids."""

from collections.abc import Mapping
from typing import Any

from gridwave.errors import InputError, brief, option, warn
from gridwave.formats.levels.documents import is_name, layer_names, refusing_malformed
from gridwave.formats.levels.tiled.documents import Folder, read_document
from gridwave.formats.levels.tiled.level import Level
from gridwave.formats.levels.tiled.objects import marks_of
from gridwave.formats.levels.tiled.properties import true_among
from gridwave.formats.request import Found, Request
from gridwave.grid import Frame
from gridwave.grid.grid import assemble
from gridwave.grid.misnamed_tiles import check_names
from gridwave.grid.tile_costs import interpret
from gridwave.grid.tiles import OTHER
from gridwave.grid.variants import with_marks
from gridwave.runtime.slices import bands


def read_tiled(request: Request) -> Found:
    """The grid's tiles are the global ids of the topmost tiles. The map's objects become marks."""
    solid, walls, costs = map(request.get, ("property", "walls", "costs"))
    names, folder = layer_names(request.get("layer")), Folder(request.source, [])
    with refusing_malformed("Tiled map"):
        level = Level(folder, read_document(request.source))
        layers, blocked = level.layers, level.collisions()
        if request.needs_walls and not request.has("layer", "property", "walls", "costs") and not blocked.any():
            advice = f"Say what blocks the way, with {option('layer')} or {option('property')}."
            raise InputError(f"{advice} {level.menu()} {level.missing()}".strip())
        if blocked.any() and (missing := level.missing()):
            raise InputError(f"Collision shapes are walls on this map, and a missing tileset may have more. {missing}")
        for name in names:
            if not any(candidate.is_among([name]) for candidate in layers.tiles + layers.objects):
                raise InputError(f"The map has no tile layer or object layer called {brief(name)}. {level.menu()}")
        _refuse_words(level, walls, costs)
        check_names(level.used, walls, costs if isinstance(costs, Mapping) else None)
        wall_ids = level.used.names([] if walls is None else walls)
        level.block(blocked, names, wall_ids, [] if solid is None else true_among(level.values(solid), solid))
        ranks, priced = level.ranks(costs) if costs is not None and not _is_values(costs) else (level.tiles, costs)
        marks = marks_of(level.objects, layers.extent.shape)
    if missing := level.missing():
        warn(f"A tileset is missing, so the only walls are those that you name. {missing}")
    for rows in bands(blocked.shape):
        blocked[rows] |= level.tiles.mask(wall_ids, rows)  # 0 names the cells that are empty on every layer
    plane, prices = interpret(ranks, [], priced, missing=blocked)
    frame = Frame((1, 0, layers.extent.left, 0, 1, layers.extent.top), measured=False)
    grid = assemble(blocked.shape, plane, layers.lattice.moves(layers.extent), frame, costs=prices, tiles=level.tiles)
    return Found(with_marks(grid, marks), files=tuple(folder.files_read))


def _refuse_words(level: Level, walls: Any, costs: Any) -> None:
    """A layer's name, or a property's, in place of an id would match no tile and leave its cells open."""
    blocked = walls.split(",") if isinstance(walls, str) else walls if isinstance(walls, list | tuple | set) else []
    priced = [key for key in costs if key != OTHER] if isinstance(costs, Mapping) else []
    if word := next(filter(is_name, [*blocked, *priced]), None):
        raise InputError(
            f"{option('walls')} and {option('costs')} list tiles by their ids; got {brief(word)}. For walls by name, "
            f"use {option('layer')} or {option('property')}. {level.menu()}"
        )


def _is_values(costs: Any) -> bool:
    return isinstance(costs, str) and costs == "values"
