"""The data that a page's scripts read."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import printable
from gridwave.grid.cells import cells_of
from gridwave.grid.conventions import OCCUPIED
from gridwave.grid.grid import data_of
from gridwave.grid.moves import stagger
from gridwave.render.model import colours
from gridwave.render.model.closures import closures_of
from gridwave.render.model.contours import bands_of
from gridwave.render.model.fences import each_fence_once
from gridwave.render.model.fleet import FEW_AGENTS, MOST_ROUTES, agent_colours, step_kinds
from gridwave.render.model.lines import MOST_TAGS, Line, line_of, waypoints_length
from gridwave.render.model.links import BEND, MOST_ARCS, arcs_of
from gridwave.render.model.many_routes import many_routes_of
from gridwave.render.model.overview import Overview
from gridwave.render.model.route_width import bold_width
from gridwave.render.model.units import cost_unit
from gridwave.render.page.field_data import add_field, limit_of
from gridwave.render.page.packing import packed
from gridwave.render.page.world import world_of
from gridwave.render.scene import unit_of_work
from gridwave.runtime import memory
from gridwave.search.fields.result import query_of
from gridwave.search.paths.result import Path

PALETTE = {name.lower(): value for name, value in vars(colours).items() if name.isupper() and name[0] != "_"}


def contents_of(overview: Overview, room: float) -> dict[str, Any]:
    """The page's data. Costs and tiles are left out if they would take it past `room` bytes."""
    scene = overview.scene
    arrays: dict[str, NDArray[Any] | None] = {"open": _open_levels(overview), "labels": overview.labels}
    arrays["mask"] = None if overview.mask is None else overview.mask.astype(np.uint8)
    data: dict[str, Any] = {
        "shape": overview.blocks.panel_shape,
        "panels": overview.blocks.panels,
        "every": overview.blocks.every,
        "firstLayer": overview.blocks.first_layer,
        "proportions": (scene.proportions[-2:] / scene.proportions[-2:].min()).tolist(),
        "mostTags": MOST_TAGS,
        "fullShape": scene.grid.shape,
        "factor": overview.factor,
        "stagger": stagger(scene.grid.moves) if overview.factor == 1 else (False, False),
        "shifts": scene.shifts.tolist(),
        "wrap": scene.space.moves.wrap,
        "part": scene.part,
        "boldWidth": bold_width(scene) / overview.factor,
        "palette": PALETTE,
        "world": world_of(scene),
        "unit": cost_unit(scene),
        "isUnderRules": scene.field is not None and query_of(scene.field) is None,
        "path": scene.path and {"cost": scene.path.cost, "steps": scene.path.steps},
    }
    if scene.path is not None and scene.path.line is not None:
        data["path"] |= {"method": scene.path.method, "length": scene.path.length, "unit": scene.space.length_unit}
    if scene.search is not None and scene.trace is not None:
        arrays["turns"] = overview.turns
        data["trace"] = {"method": scene.search.method, "count": len(scene.trace), "noun": unit_of_work(scene.search)}
    _add_route(overview, data, arrays)
    add_field(overview, data, arrays)
    if scene.contours is not None:
        data["contours"], arrays["bands"] = scene.contours.tolist(), bands_of(overview)
    data["closures"], arrays["closures"] = closures_of(overview)
    data["maxCost"], arrays["reachable"] = limit_of(overview)
    _add_keys_and_broken_walls(overview, data, arrays)
    _add_heights_fences_and_links(overview, data, arrays)
    _add_many_routes(overview, data, arrays)
    _add_fleet(overview, data, arrays)
    _add_points_and_marks(overview, data, arrays)
    if overview.unknown is not None:
        arrays["unknownWalls"], arrays["unknownOpen"] = (
            np.ceil(part * 255).astype(np.uint8) for part in overview.unknown
        )
        data["occupiedTile"] = str(OCCUPIED)
    data["arrays"] = {name: packed(array) for name, array in arrays.items() if array is not None}
    # These only decorate, so they go in while there is room.
    room -= size_of(data)
    for name, array in _decorations(overview, data).items():
        if len((parcel := packed(array))["bytes"]) < room:
            data["arrays"][name], room = parcel, room - len(parcel["bytes"])
    return data


def size_of(data: dict[str, Any]) -> int:
    return sum(len(array["bytes"]) for array in data["arrays"].values())


def _open_levels(overview: Overview) -> NDArray[np.uint8]:
    """How open each block looks. Only one that is all wall has 0, and only one with no wall 255."""
    if overview.factor == 1:
        return overview.blocks.reduce(data_of(overview.scene.grid).open_band).astype(np.uint8) * 255
    return np.asarray(np.where(overview.open < 1, np.ceil(np.sqrt(overview.open) * 254), 255), np.uint8)


def _add_route(overview: Overview, data: dict[str, Any], arrays: dict[str, Any]) -> None:
    scene, blocks = overview.scene, overview.blocks
    if (line := overview.line) is None:
        return
    data["hops"] = np.flatnonzero(line.is_hop).tolist()
    arrays["route"] = np.diff(blocks.of(line.cells), axis=0, prepend=0).astype(np.int32)
    if line.points is not None:
        arrays["routePoints"] = blocks.along(line.cells, line.points)
    if waits := scene.waits:
        arrays["waits"] = blocks.of(np.array([cell for cell, *_ in waits]))
    if scene.waypoints is not None:
        arrays["waypoints"] = blocks.of(scene.waypoints)
        data["line"] = {"length": waypoints_length(scene), "unit": scene.space.length_unit}
        arrays["shortcuts"] = _shortcuts(overview, line)


def _shortcuts(overview: Overview, line: Line) -> NDArray[np.int64]:
    """The pairs of blocks that a line joins without wrapping, however far apart they are."""
    blocks = overview.blocks.of(line.cells)
    return np.hstack([blocks[:-1], blocks[1:]])[~line.is_seam]


def _add_keys_and_broken_walls(overview: Overview, data: dict[str, Any], arrays: dict[str, Any]) -> None:
    data["locks"] = []
    for at, (lock, blocks) in enumerate(overview.locks):
        names = {"tile": lock.name, "key": printable(lock.key), "colour": colours.key_colour(lock.pair)}
        data["locks"].append(names | {"isDoor": lock.is_door, "hasKey": lock.has_key})
        arrays[f"lock{at}"] = blocks
    arrays["broken"] = overview.broken_walls


def _add_heights_fences_and_links(overview: Overview, data: dict[str, Any], arrays: dict[str, Any]) -> None:
    grid = overview.scene.grid
    if overview.light is not None:
        data["heightSpan"] = overview.height_span
        arrays |= {"heights": overview.heights, "light": (overview.light * 31 + 31).round().astype(np.uint8)}
    if overview.fenced is not None:
        arrays["fenced"] = (overview.fenced * 255).round().astype(np.uint8)
        data["sides"] = []
        for side, stops in each_fence_once(grid, seams_twice=True) if overview.factor == 1 else ():
            arrays[f"stops{len(data['sides'])}"] = stops
            data["sides"].append(side)
    if arcs := arcs_of(grid):
        ends = np.hstack([overview.blocks.of(arcs.tails), overview.blocks.of(arcs.heads)])
        arrays["links"] = np.column_stack([ends, arcs.is_one_way])
    data |= {"mostArcs": MOST_ARCS, "bend": BEND}


def _add_many_routes(overview: Overview, data: dict[str, Any], arrays: dict[str, Any]) -> None:
    data["pathCount"] = len(overview.scene.paths)
    if overview.scene.path_names:
        data["pathNames"] = overview.scene.path_names
    if routes := many_routes_of(overview):
        data["lines"] = [{"colour": each.colour, "weight": each.weight, "lane": each.lane} for each in routes.lines]
        data["busiest"] = routes.busiest
        arrays |= {f"steps{at}": lines.steps for at, lines in enumerate(routes.lines)}
        arrays |= {f"stubs{at}": lines.stubs for at, lines in enumerate(routes.lines)}
        arrays |= {"ends": routes.ends, "trafficHops": routes.hops}
        if overview.blocks.has_panels and routes.busiest is None:
            for at, route in enumerate(overview.scene.routes.values()):
                line = line_of(overview.scene, route, by_layers=True)
                arrays[f"route{at}"] = overview.blocks.of(line.cells)
                if not isinstance(route, Path):
                    arrays[f"shortcuts{at}"] = _shortcuts(overview, line)


def _add_fleet(overview: Overview, data: dict[str, Any], arrays: dict[str, Any]) -> None:
    if (plan := overview.scene.plan) is None:
        return
    memory.require(4 * plan.cells.nbytes, "The page of this plan", "Save it as a .gif instead.")
    ticks, count, axes = plan.cells.shape
    data["fleet"] = {"count": count, "makespan": plan.makespan, "cost": plan.cost, "lowerBound": plan.lower_bound}
    data["fleet"] |= {"few": FEW_AGENTS, "mostRoutes": MOST_ROUTES}
    blocks = overview.blocks.of(plan.cells.reshape(-1, axes)).reshape(ticks, count, 2)
    arrays |= {"plan": np.diff(blocks, axis=0, prepend=0), "stepKinds": step_kinds(overview.scene.grid, plan.cells)}
    arrays |= {"arrivals": plan.arrivals, "agentInks": np.array(agent_colours(count), np.uint8)}


def _add_points_and_marks(overview: Overview, data: dict[str, Any], arrays: dict[str, Any]) -> None:
    if overview.points is not None:
        arrays["points"] = overview.points.astype(np.uint8)
        arrays["pointCells"] = None if overview.has_crowded_points else cells_of(overview.points)
    data["marks"] = [
        {"name": mark.name, "label": mark.label, "pin": overview.blocks.of(np.array([mark.pin]))[0].tolist()}
        for mark in overview.marks
    ]
    if overview.mark_rims is not None:
        blocks = [overview.blocks.numbers_of(mark.cells) for mark in overview.marks]
        arrays["markRims"], arrays["markBlocks"] = overview.mark_rims.astype(np.uint8), np.concatenate(blocks)
        arrays["markOwners"] = np.repeat(np.arange(len(blocks)), [len(own) for own in blocks])


def _decorations(overview: Overview, data: dict[str, Any]) -> dict[str, NDArray[Any]]:
    arrays, tiles = {}, data_of(overview.scene.grid).tiles
    if overview.cost is not None and (costs := data_of(overview.scene.grid).costs):
        data["costSpan"] = [float(costs.least), float(costs.greatest)]
        arrays["terrain"] = (colours.terrain_shares(overview.cost, overview.cost_span) * 31).round().astype(np.uint8)
    if tiles is not None and overview.factor == 1 and len(tiles.distinct) <= 256:
        data["tiles"] = [printable(str(tile)) for tile in tiles.legend]
        arrays["tiles"] = overview.blocks.reduce(lambda rows: tiles.codes(rows).astype(np.uint8))
    return arrays
