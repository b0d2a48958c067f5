"""Levels from the LDtk editor. An IntGrid layer gives the tiles, and entities become marks."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import InputError, brief
from gridwave.formats.arrays import parse_json
from gridwave.formats.files import Source, naming
from gridwave.formats.levels import layer_names, listed, refusing_malformed
from gridwave.grid import Grid
from gridwave.grid.arrays import check_sides
from gridwave.grid.cells import CellArray
from gridwave.grid.grid import of_tiles, with_marks
from gridwave.grid.tiles import CostsLike, Tiles, WallsLike

_Node = dict[str, Any]
_PLACEMENT = ("__cWid", "__cHei", "__gridSize", "__pxTotalOffsetX", "__pxTotalOffsetY")


def read_ldtk(
    source: Source,
    level: str | int | None = None,
    layer: str | Sequence[str] | None = None,
    walls: WallsLike = None,
    costs: CostsLike = None,
) -> Grid:
    """Any value but 0 is a wall, unless `walls` names others or `costs` prices it."""
    with refusing_malformed("LDtk file"):
        layers = _layers(source, _pick_level(parse_json(source), level))
        int_grids = _pick_int_grids(layers, layer_names(layer))
        tiles = Tiles(_values(int_grids[0]))
        for lower in int_grids[1:]:  # LDtk lists the top layer first
            np.copyto(tiles.values, _values(lower), where=tiles.values == 0)
        marks = _marks(layers, int_grids[0], tiles.shape)
    if walls is None:
        priced = {0, *map(tiles.stored, costs if isinstance(costs, Mapping) else [])}
        walls = [] if isinstance(costs, str) else [value for value in tiles.legend if value not in priced]
    return with_marks(of_tiles(tiles, walls, costs, 4), marks)


def _pick_level(document: Any, wanted: str | int | None) -> _Node:
    if not isinstance(document, dict) or not document.keys() & {"levels", "worlds", "layerInstances"}:
        raise InputError("This isn't an LDtk project or level: it has neither levels nor layers.")
    levels = [("", level) for level in ([document] if "layerInstances" in document else document.get("levels") or [])]
    for world in document.get("worlds") or []:
        levels += [(f"{world['identifier']}/", level) for level in world["levels"]]
    if not levels:
        raise InputError("This project has no levels.")
    paths = [world + level["identifier"] for world, level in levels]
    found = [
        index
        for index, (_, level) in enumerate(levels)
        if wanted is None or wanted in (paths[index], level["identifier"], level.get("iid"))
    ] or [index for index in range(len(levels)) if str(wanted) == str(index)]
    if not found:
        raise InputError(
            f"There is no level {brief(wanted)}. Give an index from 0 to {len(levels) - 1}, or a name: {listed(paths)}."
        )
    if len(found) > 1:
        raise InputError(f"Say which level, with --level (level=): {listed(paths[index] for index in found)}.")
    level: _Node = levels[found[0]][1]
    return level


def _layers(source: Source, level: _Node) -> list[_Node]:
    if level.get("layerInstances") is None:
        external = source.beside(level["externalRelPath"])
        with naming(external.path), refusing_malformed("LDtk level"):
            return list(parse_json(external)["layerInstances"])
    return list(level["layerInstances"])


def _pick_int_grids(layers: list[_Node], names: list[str]) -> list[_Node]:
    int_grids = [layer for layer in layers if layer["__type"] == "IntGrid"]
    known = [layer["__identifier"] for layer in int_grids]
    if not int_grids:
        raise InputError("This level has no IntGrid layer, which is where LDtk keeps walls. Add one in the editor.")
    if not names and len(int_grids) > 1:
        raise InputError(f"Say which IntGrid layer, with --layer (layer=): {listed(known)}.")
    for name in names:
        if name not in known:
            raise InputError(f"The level has no IntGrid layer called {brief(name)}. It has {listed(known)}.")
    chosen = [layer for layer in int_grids if not names or layer["__identifier"] in names]
    if len({tuple(layer.get(key, 0) for key in _PLACEMENT) for layer in chosen}) > 1:
        raise InputError(f"The cells of the layers {listed(names)} don't line up. Name just one.")
    return chosen


def _values(layer: _Node) -> NDArray[Any]:
    rows, cols, name = int(layer["__cHei"]), int(layer["__cWid"]), brief(layer["__identifier"])
    values = np.array(layer["intGridCsv"])
    if min(rows, cols) < 1 or values.shape != (rows * cols,):
        raise InputError(f"Layer {name} declares {cols:,} × {rows:,} cells, but holds {values.size:,} values.")
    if values.dtype.kind != "i":
        raise InputError(f"Layer {name} holds a value that isn't a whole number.")
    check_sides((rows, cols))
    return values.reshape(rows, cols)


def _marks(layers: list[_Node], int_grid: _Node, shape: tuple[int, int]) -> dict[str, CellArray]:
    """Each entity marks one cell. Those outside the level are left out."""
    marks = defaultdict(list)
    for layer in layers:
        for entity in layer.get("entityInstances") or []:
            row, col = _line(entity, layer, int_grid, "Y"), _line(entity, layer, int_grid, "X")
            if 0 <= row < shape[0] and 0 <= col < shape[1]:
                marks[str(entity["__identifier"])].append((row, col))
    return {name: np.array(cells) for name, cells in marks.items()}


def _line(entity: _Node, layer: _Node, int_grid: _Node, axis: str) -> int:
    """The IntGrid's row or column under an entity's own cell. Where there are several, the one nearest its pivot."""
    index, offset = "XY".index(axis), f"__pxTotalOffset{axis}"
    own_size, size = layer["__gridSize"], int_grid["__gridSize"]
    start, margin = float(entity["__grid"][index]) * own_size, min(own_size, size) / 2
    pivot = entity["px"][index] if "px" in entity else start
    pixel = min(max(pivot, start + margin), start + own_size - margin)
    return int((pixel + layer.get(offset, 0) - int_grid.get(offset, 0)) // size)
