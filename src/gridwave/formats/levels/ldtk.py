"""Levels from the LDtk editor. An IntGrid layer gives the tiles, and entities become marks."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import InputError, brief, option
from gridwave.formats.arrays.json_and_npy import parse_json
from gridwave.formats.files import Source, listed, naming
from gridwave.formats.levels.allowance import Allowance
from gridwave.formats.levels.documents import is_name, layer_names, refusing_malformed
from gridwave.formats.levels.marks import Marks
from gridwave.formats.request import Found, Request
from gridwave.grid.arrays import check_sides
from gridwave.grid.cells import CellArray
from gridwave.grid.grid import of_tiles
from gridwave.grid.tiles import Tiles
from gridwave.grid.variants import with_marks

_Node = dict[str, Any]
_PLACEMENT = ("__cWid", "__cHei", "__gridSize", "__pxTotalOffsetX", "__pxTotalOffsetY")


def read_ldtk(request: Request) -> Found:
    """Any value but 0 is a wall, unless `walls` names others or `costs` prices it. Either may use the values' names."""
    walls, costs = request.get("walls"), request.get("costs")
    with refusing_malformed("LDtk file"):
        document = parse_json(request.source)
        layers, files = _layers(request.source, _pick_level(document, request.get("level")))
        int_grids = _pick_int_grids(layers, layer_names(request.get("layer")))
        tiles = Tiles(_values(int_grids[0]))
        for lower in int_grids[1:]:  # LDtk lists the top layer first
            np.copyto(tiles.values, _values(lower), where=tiles.values == 0)
        marks, names = _marks(layers, int_grids[0], tiles.shape), _value_names(document, int_grids)
    if isinstance(costs, Mapping):
        costs = {_number(value, names): price for value, price in costs.items()}
    if walls is None:
        priced = {0, *map(tiles.stored, costs if isinstance(costs, Mapping) else [])}
        walls = [] if isinstance(costs, str) else [value for value in tiles.legend if value not in priced]
        unpriced = [name for name, value in names if value not in priced]
        if len(unpriced) > 1 and request.needs_walls and walls:
            example = option("walls", unpriced[:1])
            raise InputError(f"The layer's values are {listed(unpriced)}. Say which are walls, as in {example}.")
    elif isinstance(walls, str | list | tuple | set):
        given = walls.replace(",", " ").split() if isinstance(walls, str) else walls
        walls = [_number(value, names) for value in given]
    return Found(with_marks(of_tiles(tiles, walls, costs, None), marks), files=files)


def _value_names(document: _Node, int_grids: list[_Node]) -> list[tuple[str, int]]:
    """The names that the project gives these layers' values."""
    chosen = {layer["__identifier"] for layer in int_grids}
    layers = [layer for layer in document.get("defs", {}).get("layers", []) if layer["identifier"] in chosen]
    values = [value for layer in layers for value in layer.get("intGridValues", []) if value.get("identifier")]
    return list(dict.fromkeys((str(value["identifier"]), int(value["value"])) for value in values))


def _number(value: Any, names: list[tuple[str, int]]) -> Any:
    """A name's number, in any letter case. Numbers and ranges stay as they are."""
    if not is_name(value):
        return value
    numbers = {number for name, number in names if name.casefold() == value.casefold()}
    if len(numbers) != 1:
        known = f"The names are {listed(name for name, _ in names)}" if names else "This file names none: give numbers"
        raise InputError(f"No one value of the layer is called {brief(value)}. {known}.")
    (number,) = numbers
    if others := [name for name, each in names if each == number and name.casefold() != value.casefold()]:
        raise InputError(f"{brief(value)} and {listed(others)} are both {number}, on different layers. Read one layer.")
    return number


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
        raise InputError(f"Say which level, with {option('level')}: {listed(paths[index] for index in found)}.")
    level: _Node = levels[found[0]][1]
    return level


def _layers(source: Source, level: _Node) -> tuple[list[_Node], tuple[str, ...]]:
    """And the file that they are in, if the level has its own."""
    if level.get("layerInstances") is None:
        external = source.beside(level["externalRelPath"])
        with naming(external.path), refusing_malformed("LDtk level"):
            return list(parse_json(external)["layerInstances"]), (external.path,)
    return list(level["layerInstances"]), ()


def _pick_int_grids(layers: list[_Node], names: list[str]) -> list[_Node]:
    int_grids = [layer for layer in layers if layer["__type"] == "IntGrid"]
    known = [layer["__identifier"] for layer in int_grids]
    if not int_grids:
        raise InputError("This level has no IntGrid layer, which is where LDtk keeps walls. Add one in the editor.")
    if not names and len(int_grids) > 1:
        raise InputError(f"Say which IntGrid layer, with {option('layer')}: {listed(known)}.")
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
    """What lies outside the level is left out."""
    marks, allowance = Marks(shape), Allowance(shape)
    for layer in layers:
        for entity in layer.get("entityInstances") or []:
            rows, cols = (_lines(entity, layer, int_grid, axis, count) for axis, count in zip("YX", shape, strict=True))
            allowance.cover(len(rows) * len(cols))
            marks.add(str(entity["__identifier"]), (rows[:, None] * shape[1] + cols).ravel())
    return marks.by_name()


def _lines(entity: _Node, layer: _Node, int_grid: _Node, axis: str, count: int) -> NDArray[np.int64]:
    """The IntGrid's rows or columns whose middles an entity covers; or if there is none, the one at its pivot."""
    index, offset = "XY".index(axis), f"__pxTotalOffset{axis}"
    own_size, size = layer["__gridSize"], int_grid["__gridSize"]
    shift, start = layer.get(offset, 0) - int_grid.get(offset, 0), float(entity["__grid"][index]) * own_size
    pivot, length = entity["px"][index] if "px" in entity else start, entity.get(("width", "height")[index], 0)
    near = pivot + shift - length * entity.get("__pivot", (0, 0))[index]
    first, end = (math.ceil(side / size - 0.5) for side in (near, near + length))
    if first >= end:
        margin = min(own_size, size) / 2
        first = int((min(max(pivot, start + margin), start + own_size - margin) + shift) // size)
        end = first + 1
    return np.arange(min(max(first, 0), count), min(max(end, 0), count))
