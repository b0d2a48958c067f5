"""The data that a page's scripts read."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import printable
from gridwave.grid.cells import cells_of
from gridwave.grid.grid import data_of
from gridwave.grid.moves import stagger
from gridwave.render.model import colours
from gridwave.render.model.fences import each_fence_once
from gridwave.render.model.fleet import FEW_AGENTS, MOST_ROUTES, agent_colours, step_kinds
from gridwave.render.model.layers import Layers
from gridwave.render.model.lines import MOST_TAGS, Line, line_of, moves_of, query_of
from gridwave.render.model.links import BEND, MOST_ARCS, arcs_of
from gridwave.render.model.many_routes import traffic_of
from gridwave.render.model.ros_maps import OCCUPIED
from gridwave.render.model.route_width import bold_width
from gridwave.render.page.field_data import add_field
from gridwave.render.page.packing import packed
from gridwave.render.page.units import cost_unit, length_unit, waypoints_length, world_of
from gridwave.render.page.unreached import closures_of, limit_of
from gridwave.render.scene import unit_of_work
from gridwave.runtime import memory
from gridwave.search.paths.result import Path

_PALETTE: tuple[str, ...] = ("WALL", "ROUTE", "MASK", "MASK_SHARE", "RAMP", "TERRAIN", "AREAS")
_PALETTE += ("ALTITUDE", "SHADOW", "GLARE", "ONE_WAY", "FENCE_SHARE", "LINKS")
_PALETTE += ("UNKNOWN", "UNKNOWN_SHARE", "POINT", "MARK", "MARK_SHARE", "TRAFFIC")
_PALETTE += ("BROKEN", "CLOSED", "SOURCE_PALENESS")


def contents_of(layers: Layers, room: float) -> dict[str, Any]:
    """What is needed, and as much decoration as fits with it in so many bytes."""
    scene = layers.scene
    arrays: dict[str, NDArray[Any] | None] = {"open": _open_levels(layers), "labels": layers.labels}
    arrays["mask"] = None if layers.mask is None else layers.mask.astype(np.uint8)
    data: dict[str, Any] = {
        "shape": layers.blocks.panel_shape,
        "panels": layers.blocks.panels,
        "every": layers.blocks.every,
        "proportions": (scene.proportions[-2:] / scene.proportions[-2:].min()).tolist(),
        "mostTags": MOST_TAGS,
        "fullShape": scene.grid.shape,
        "factor": layers.factor,
        "stagger": stagger(scene.grid.moves) if layers.factor == 1 else (False, False),
        "shifts": [scene.shift(0), scene.shift(1)],
        "wrap": moves_of(scene).wrap,
        "part": scene.part,
        "boldWidth": bold_width(scene) / layers.factor,
        "palette": {name.lower(): getattr(colours, name) for name in _PALETTE},
        "world": world_of(scene.grid),
        "unit": cost_unit(scene, moves_of(scene)),
        "path": scene.path and {"cost": scene.path.cost, "steps": scene.path.steps},
    }
    if scene.path is not None and scene.trace is not None:
        arrays["turns"], data["trace"] = layers.turns, {"method": scene.path.method, "count": len(scene.trace)}
        data["trace"]["noun"] = unit_of_work(scene.path)
    _add_route(layers, data, arrays)
    add_field(layers, data, arrays)
    _add_unreached(layers, data, arrays)
    _add_keys_and_broken_walls(layers, data, arrays)
    _add_heights_fences_and_links(layers, data, arrays)
    _add_traffic(layers, data, arrays)
    _add_fleet(layers, data, arrays)
    _add_points_and_marks(layers, data, arrays)
    if layers.unknown is not None:
        arrays["unknownWalls"], arrays["unknownOpen"] = (
            np.ceil(part * 255).astype(np.uint8) for part in layers.unknown
        )
        data["occupiedTile"] = str(OCCUPIED)
    data["arrays"] = {name: packed(array) for name, array in arrays.items() if array is not None}
    # These only decorate, so they go in while there is room.
    room -= size_of(data)
    for name, array in _decorations(layers, data).items():
        if len((parcel := packed(array))["bytes"]) < room:
            data["arrays"][name], room = parcel, room - len(parcel["bytes"])
    return data


def size_of(data: dict[str, Any]) -> int:
    return sum(len(array["bytes"]) for array in data["arrays"].values())


def _open_levels(layers: Layers) -> NDArray[np.uint8]:
    """How open each block looks. Only one that is all wall has 0, and only one with no wall 255."""
    if layers.factor == 1:
        return layers.blocks.reduce(data_of(layers.scene.grid).open_band, np.maximum).astype(np.uint8) * 255
    return np.asarray(np.where(layers.open < 1, np.ceil(np.sqrt(layers.open) * 254), 255), np.uint8)


def _add_route(layers: Layers, data: dict[str, Any], arrays: dict[str, Any]) -> None:
    scene, blocks = layers.scene, layers.blocks
    if (line := layers.line) is None:
        return
    data["hops"] = line.hops
    arrays["route"] = np.diff(blocks.of(line.cells), axis=0, prepend=0).astype(np.int32)
    if waits := scene.waits:
        arrays["waits"] = blocks.of(np.array([cell for cell, *_ in waits]))
    if scene.waypoints is not None:
        arrays["waypoints"] = blocks.of(scene.waypoints)
        data["line"] = {"length": waypoints_length(scene), "unit": length_unit(scene.grid)}
        arrays["shortcuts"] = _shortcuts(layers, line)


def _shortcuts(layers: Layers, line: Line) -> NDArray[np.int64]:
    """The pairs of blocks that a line joins without wrapping, however far apart they are."""
    blocks = layers.blocks.of(line.cells)
    return np.hstack([blocks[:-1], blocks[1:]])[~line.is_seam]


def _add_unreached(layers: Layers, data: dict[str, Any], arrays: dict[str, Any]) -> None:
    field = layers.scene.field
    data["isUnderRules"] = field is not None and query_of(field) is None
    data["closures"], arrays["closures"] = closures_of(layers)
    data["maxCost"], arrays["reachable"] = limit_of(layers)


def _add_keys_and_broken_walls(layers: Layers, data: dict[str, Any], arrays: dict[str, Any]) -> None:
    data["locks"] = []
    for at, (lock, blocks) in enumerate(layers.locks):
        names = {"tile": lock.name, "key": printable(lock.key), "colour": colours.key_colour(lock.pair)}
        data["locks"].append(names | {"isDoor": lock.is_door, "hasKey": lock.has_key})
        arrays[f"lock{at}"] = blocks
    arrays["broken"] = layers.broken_walls


def _add_heights_fences_and_links(layers: Layers, data: dict[str, Any], arrays: dict[str, Any]) -> None:
    grid = layers.scene.grid
    if layers.light is not None:
        data["heightSpan"] = layers.height_span
        arrays |= {"heights": layers.heights, "light": (layers.light * 31 + 31).round().astype(np.uint8)}
    if layers.fenced is not None:
        arrays["fenced"] = (layers.fenced * 255).round().astype(np.uint8)
        data["sides"] = []
        for side, stops in each_fence_once(grid, seams_twice=True) if layers.factor == 1 else ():
            arrays[f"stops{len(data['sides'])}"] = stops
            data["sides"].append(side)
    if arcs := arcs_of(grid):
        ends = np.hstack([layers.blocks.of(arcs.tails), layers.blocks.of(arcs.heads)])
        arrays["links"] = np.column_stack([ends, arcs.is_one_way])
    data |= {"mostArcs": MOST_ARCS, "bend": BEND}


def _add_traffic(layers: Layers, data: dict[str, Any], arrays: dict[str, Any]) -> None:
    data["pathCount"] = len(layers.scene.paths)
    if traffic := traffic_of(layers):
        data["lines"] = [{"colour": each.colour, "weight": each.weight, "lane": each.lane} for each in traffic.lines]
        data["busiest"] = traffic.busiest
        arrays |= {f"steps{at}": lines.steps for at, lines in enumerate(traffic.lines)}
        arrays |= {"ends": traffic.ends, "trafficHops": traffic.hops}
        if layers.blocks.has_panels and traffic.busiest is None:
            for at, route in enumerate(layers.scene.routes.values()):
                line = line_of(layers.scene, route, by_layers=True)
                arrays[f"route{at}"] = layers.blocks.of(line.cells)
                if not isinstance(route, Path):
                    arrays[f"shortcuts{at}"] = _shortcuts(layers, line)


def _add_fleet(layers: Layers, data: dict[str, Any], arrays: dict[str, Any]) -> None:
    if (plan := layers.scene.plan) is None:
        return
    memory.require(4 * plan.cells.nbytes, "The page of this plan", "Save it as a .gif instead.")
    ticks, count, axes = plan.cells.shape
    data["fleet"] = {"count": count, "makespan": plan.makespan, "cost": plan.cost, "lowerBound": plan.lower_bound}
    data["fleet"] |= {"few": FEW_AGENTS, "mostRoutes": MOST_ROUTES}
    blocks = layers.blocks.of(plan.cells.reshape(-1, axes)).reshape(ticks, count, 2)
    arrays |= {"plan": np.diff(blocks, axis=0, prepend=0), "stepKinds": step_kinds(layers.scene.grid, plan.cells)}
    arrays |= {"arrivals": plan.arrivals, "agentInks": np.array(agent_colours(count), np.uint8)}


def _add_points_and_marks(layers: Layers, data: dict[str, Any], arrays: dict[str, Any]) -> None:
    if layers.points is not None:
        arrays["points"] = layers.points.astype(np.uint8)
        arrays["pointCells"] = None if layers.has_crowded_points else cells_of(layers.points)
    data["marks"] = [
        {"name": mark.name, "label": mark.label, "pin": layers.blocks.of(np.array([mark.pin]))[0].tolist()}
        for mark in layers.marks
    ]
    if layers.mark_rims is not None:
        blocks = [layers.blocks.numbers_of(mark.cells) for mark in layers.marks]
        arrays["markRims"], arrays["markBlocks"] = layers.mark_rims.astype(np.uint8), np.concatenate(blocks)
        arrays["markOwners"] = np.repeat(np.arange(len(blocks)), [len(own) for own in blocks])


def _decorations(layers: Layers, data: dict[str, Any]) -> dict[str, NDArray[Any]]:
    arrays, tiles = {}, data_of(layers.scene.grid).tiles
    if layers.cost is not None and (costs := data_of(layers.scene.grid).costs):
        data["costSpan"] = [float(costs.least), float(costs.greatest)]
        arrays["terrain"] = (colours.terrain_shares(layers.cost, layers.cost_span) * 31).round().astype(np.uint8)
    if tiles is not None and layers.factor == 1 and len(tiles.distinct) <= 256:
        data["tiles"] = [printable(str(tile)) for tile in tiles.legend]
        arrays["tiles"] = layers.blocks.reduce(lambda rows: tiles.codes(rows).astype(np.uint8), np.maximum)
    return arrays
