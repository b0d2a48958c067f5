"""Scenes as text, with or without a terminal's colours."""

import math
import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.grid.cells import CellArray, listed
from gridwave.grid.grid import data_of
from gridwave.grid.moves import stagger, wrapped_steps
from gridwave.render.model import colours
from gridwave.render.model.blocks import Blocks, is_projected
from gridwave.render.model.layer_changes import climbs, straight_line
from gridwave.render.model.layers import Layers
from gridwave.render.model.links import Arcs, arcs_of
from gridwave.render.model.marks import places_of
from gridwave.render.model.ros_maps import UNKNOWN, occupancy_of
from gridwave.render.scene import Scene, hops_of, line_of, number
from gridwave.render.text import maze
from gridwave.render.text.notes import (
    climb_notes,
    fence_notes,
    link_notes,
    mark_notes,
    path_notes,
    plan_notes,
    wait_notes,
)
from gridwave.runtime import memory
from gridwave.search.paths.result import Path

_ARROWS = "↑↗→↘↓↙←↖"
_PLAIN = "\x1b[0m"
_ESCAPES = re.compile(r"\x1b\[[0-9;]*m")
_EXPANDED = "░"
_GAP = 3  # between layers


def as_text(scene: Scene, *, colour: bool = False, until: float = math.inf, width: int = 80) -> str:
    """A route is *, a mask %, and an open cell with no number a dot. Distances past `until` are left out.

    For a plan, `until` is the tick to show, and for a trace, the number of expansions.
    A volume has as many layers side by side as fit in `width` columns.
    """
    memory.require(120 * math.prod(_whole(scene).shape), "This map as text", "Save it as a .png instead.")
    grid, arcs = scene.grid, arcs_of(scene.grid)
    cells, notes = _cells(scene, arcs, until), link_notes(arcs) if arcs else []
    if _shows_heights(scene):
        notes.append("Heights run from {} (0) to {} (9)".format(*map(number, _whole(scene).height_span)))
    has_fences, is_hex = data_of(grid).fences is not None, any(stagger(grid.moves))
    if has_fences and is_hex:
        notes += fence_notes(grid)
    if (route := scene.line[0]) is not None:
        notes += climb_notes(route)
    notes += wait_notes(scene) + path_notes(scene) + plan_notes(scene, until) + mark_notes(places_of(grid))
    if scene.trace is not None:
        notes.insert(0, f"{_EXPANDED} {scene.caption(until)}")
    elif until < math.inf and scene.caption():
        notes.insert(0, scene.caption())
    lines = (_maze if has_fences and not is_hex else _rows)(scene, cells, colour, until)
    if is_projected(grid.shape):
        lines.insert(0, f"Through all {grid.shape[0]:,} layers")
    elif len(grid.shape) == 3:
        lines = _side_by_side(lines, grid.shape[1], width)
    return "\n".join(lines + notes)


def _side_by_side(lines: list[str], rows: int, width: int) -> list[str]:
    panels = [[f"Layer {top // rows}", *lines[top : top + rows]] for top in range(0, len(lines), rows)]

    def length(line: str) -> int:
        return len(_ESCAPES.sub("", line))

    pitch = max(length(line) for panel in panels for line in panel) + _GAP
    across, joined = max(1, (width + _GAP - 1) // pitch), []
    for first in range(0, len(panels), across):
        for beside in zip(*panels[first : first + across], strict=True):
            joined.append("".join(line + " " * (pitch - length(line)) for line in beside).rstrip())
        joined.append("")
    return joined[:-1]


def _maze(scene: Scene, cells: list[list[str]], colour: bool, until: float) -> list[str]:
    if not (scene.field or scene.regions):
        cells = [[" " if cell == "." else cell for cell in row] for row in cells]
    cells = maze.padded(cells)
    width = len(cells[0][0])
    if colour:
        cells = [[cell + _PLAIN for cell in row] for row in _coloured(scene, cells, until)]
    return maze.maze_lines(scene.grid, cells, width)


def _rows(scene: Scene, cells: list[list[str]], colour: bool, until: float) -> list[str]:
    by_rows = stagger(scene.grid.moves)[0]
    width = max(len(cell) for row in cells for cell in row)
    is_spaced = width > 1 or by_rows or (scene.field or scene.regions) is not None
    width += by_rows and width % 2 == 0  # so that half a cell is a whole number of spaces
    cells = [[cell.rjust(width) + " " * is_spaced for cell in row] for row in cells]
    if colour:
        cells = [[*row, _PLAIN] for row in _coloured(scene, cells, until)]
    indents = [" " * int((width + 1) * scene.shift(row) * by_rows) for row in range(len(cells))]
    return [(indent + "".join(row)).rstrip() for indent, row in zip(indents, cells, strict=True)]


def arrow(*move: int) -> str:
    """A move to a later layer has a plus sign, and one to an earlier layer a minus."""
    down, right = move[-2:]
    sign = "" if len(move) == 2 or not move[0] else "+" if move[0] > 0 else "-"
    return _ARROWS[round(math.atan2(right, -down) / (math.pi / 4)) % 8] + sign if down or right else sign or "o"


def _whole(scene: Scene) -> Layers:
    return Layers(scene, Blocks(scene.grid.shape, through=0 if is_projected(scene.grid.shape) else None))


def _shows_heights(scene: Scene) -> bool:
    return data_of(scene.grid).heights is not None and not (scene.field or scene.regions)


def _cells(scene: Scene, arcs: Arcs | None, until: float) -> list[list[str]]:
    """Row by row, and in a volume, layer after layer."""
    grid, tiles = scene.grid, data_of(scene.grid).tiles
    if is_projected(grid.shape):
        table = _projection(_whole(scene), until)
        # Every layer is the one table, so what is marked in any of them shows.
        cells = np.broadcast_to(table, grid.shape)
        cells.flags.writeable = True
    else:
        cells = _values(scene, until)
        table = cells.reshape(-1, grid.shape[-1])
    trail = "+" if (table == "*").any() else "*"
    if scene.trace is not None:
        _mark_trace(scene, table, cells, until)
    if scene.path is not None and until == math.inf:
        _mark_route(
            scene, cells, trail, keeps_tiles=bool(tiles and tiles.characters and not (scene.field or scene.regions))
        )
    elif until == math.inf:
        _mark_routes(scene, cells, trail)
    if arcs:
        _mark_links(scene, cells, arcs)
    for place in places_of(grid):
        if cells[place.pin] in (".", " ", _EXPANDED) or (cells[place.pin] == ":" and is_projected(grid.shape)):
            cells[place.pin] = "&"
    if scene.points is not None:
        points = tuple(scene.points.T)
        cells[points] = "!" + cells[points] if scene.field or scene.regions else "!"
    if scene.plan is not None:
        _mark_agents(scene.plan.cells, cells, trail, until)
    return list(table.tolist())


def _mark_trace(scene: Scene, table: NDArray[Any], cells: NDArray[Any], until: float) -> None:
    """Walls stay, and so do the letters that rules may read. While it plays, the ends are marked."""
    layers, path = _whole(scene), scene.path
    assert layers.turns is not None
    assert path is not None
    is_shaded = (layers.turns > 0) & (layers.turns <= until) & (layers.open > 0)
    if path.states is not None:
        is_shaded &= ~np.char.isalpha(table.astype(str))
    is_shaded &= table != "@"
    table[is_shaded] = _EXPANDED
    for end, letter in ((path[-1], "G"), (path[0], "S")) if until < math.inf else ():
        if not (cells[end].isalpha() or cells[end] == "@"):
            cells[end] = letter


def _mark_agents(plan: CellArray, cells: NDArray[Any], trail: str, tick: float) -> None:
    """A goal is G. A few agents are their numbers, and with no tick have their trails. Many are each an o."""
    from gridwave.render.model.fleet import FEW_AGENTS

    count = plan.shape[1]
    if tick == math.inf and count <= FEW_AGENTS:
        visited = tuple(plan.reshape(-1, plan.shape[2]).T)
        cells[visited] = np.where(np.isin(cells[visited], ("=", "!", "&")), cells[visited], trail)
    cells[tuple(plan[-1].T)] = "G"
    cells[tuple(plan[0 if tick == math.inf else int(tick)].T)] = (
        list(map(str, range(count))) if count <= FEW_AGENTS else "o"
    )


def _projection(layers: Layers, until: float) -> NDArray[Any]:
    """A colon is a line of cells of which only some are walls."""
    cells: NDArray[Any] = np.where(layers.open == 1, ".", np.where(layers.open > 0, ":", "#")).astype(object)
    values, inside = layers.labels, None if layers.labels is None else layers.labels > 0
    if (field := layers.scene.field) is not None and layers.distance is not None:
        values = (
            layers.blocks.reduce(field.nearest.__getitem__, np.maximum)
            if layers.scene.part == "nearest"
            else layers.distance
        )
        inside = layers.reached & (layers.distance <= until)
    if values is not None:
        cells[inside] = list(map(number, values[inside].tolist()))
    if layers.mask is not None:
        cells[layers.mask] = "%" if values is None else "%" + cells[layers.mask]
    return cells


def _values(scene: Scene, until: float) -> NDArray[Any]:
    """Each cell's tile, or what was found there."""
    grid, tiles = scene.grid, data_of(scene.grid).tiles
    cells: NDArray[Any] = np.where(grid.passable, ".", "#").astype(object)
    if tiles is not None and tiles.characters:
        shown = np.array([str(tile) if str(tile).isprintable() else "?" for tile in tiles.legend], object)
        codes = tiles.codes(slice(None))
        # An edit leaves the tiles alone, so a tile is shown only where it is what most of its kind are.
        share_open = np.bincount(codes.ravel(), grid.passable.ravel()) / np.bincount(codes.ravel())
        blocks = (shown == "#") | (shown == "█") | ((share_open == 0) & (shown != ".") & (shown != " "))
        keep = blocks[codes] != grid.passable
        if scene.field or scene.regions:
            keep &= ~grid.passable
        cells[keep] = shown[codes[keep]]
    if occupancy := occupancy_of(grid):
        unknown = occupancy.values == UNKNOWN
        cells[unknown] = np.where(grid.passable[unknown], ":", "?")
    if _shows_heights(scene):
        cells[grid.passable] = np.minimum(_whole(scene).altitude[grid.passable] * 10, 9).astype(int).astype(str)
    if scene.regions is not None:
        inside = scene.regions.labels > 0
        cells[inside] = list(map(str, scene.regions.labels[inside].tolist()))
    elif (field := scene.field) is not None:
        inside = field.reached & (field.distance <= until)
        if scene.part == "flow":
            cells[inside] = [arrow(*move) for move in field.flow[inside].tolist()]
        else:
            cells[inside] = list(map(number, getattr(field, scene.part)[inside].tolist()))
    if scene.mask is not None:
        marked = scene.mask.copy()
        if scene.path is not None:
            marked[tuple(scene.path.cells.T)] = False
        cells[marked] = "%" + cells[marked] if scene.field or scene.regions else "%"
    return cells


def _mark_links(scene: Scene, cells: NDArray[Any], arcs: Arcs) -> None:
    """An end is =, before its number if it has one. A tile such as a staircase stays, and so does a passing route."""
    hopped = {cell for step in scene.path._links for cell in scene.path[step : step + 2]} if scene.path else set()
    has_numbers = bool(scene.field or scene.regions)
    for cell in {*listed(arcs.tails), *listed(arcs.heads)}:
        text = cells[cell]
        if (
            text in (".", " ", "%", _EXPANDED)
            or (text in ("*", "+", "<", ">") and cell in hopped)
            or (_shows_heights(scene) and text.isdigit())
        ):
            cells[cell] = "="
        elif has_numbers and text[-1].isdigit():
            cells[cell] = "=" + text


def _mark_route(scene: Scene, cells: NDArray[Any], trail: str, keeps_tiles: bool) -> None:
    """Letters on the route stay, so that keys and doors can be seen. A broken wall is an X."""
    assert scene.path is not None
    route = list(scene.path)
    letters = {cell: cells[cell] for cell in route if keeps_tiles and cells[cell].isalpha()}
    marker = cells[route[0]] if keeps_tiles and cells[route[0]] == "@" else "S"
    for cell, is_open in zip(route, data_of(scene.grid).are_open(scene.path.cells), strict=True):
        cells[cell] = "X" if not is_open else letters.get(cell, trail) if scene.path.states else trail
    _mark_climbs(scene.path.cells, cells, trail)
    for cell in map(tuple, [] if scene.waypoints is None else scene.waypoints.tolist()):
        cells[cell] = "o"
    cells[route[-1]] = "X" if cells[route[-1]] == "X" else letters.get(route[-1], "G")
    cells[route[0]] = letters.get(route[0], marker)


def _mark_climbs(route: CellArray, cells: NDArray[Any], trail: str) -> None:
    """A route leaves for a later layer at >, and for an earlier one at <."""
    for leaves, sign in ((climbs(route) > 0, ">"), (climbs(route) < 0, "<")):
        tails = tuple(route[:-1][leaves].T)
        cells[tails] = np.where(cells[tails] == trail, sign, cells[tails])


def _other_routes(scene: Scene) -> list[Path | CellArray]:
    """All but a lone path: a list of them, or waypoints without the path that they came from."""
    return [scene.waypoints] if scene.path is None and scene.waypoints is not None else list(scene.routes.values())


def _mark_routes(scene: Scene, cells: NDArray[Any], trail: str) -> None:
    """Trails go first, so that no route hides another's waypoints or ends."""
    routes = _other_routes(scene)
    for route in routes:
        crossed = _crossed(scene, route)
        cells[tuple(crossed.T)] = np.where(data_of(scene.grid).are_open(crossed), trail, "X")
    for route in routes:
        _mark_climbs(line_of(scene.grid, route)[0], cells, trail)
    for route in routes:
        if not isinstance(route, Path):
            cells[tuple(route.T)] = "o"
    for end, letter in ((-1, "G"), (0, "S")):
        for route in routes:
            cells[tuple(route[end])] = letter


def _crossed(scene: Scene, route: Path | CellArray) -> CellArray:
    """A path's cells, or those on the straight lines between waypoints."""
    if isinstance(route, Path):
        return route.cells
    leaps = wrapped_steps(scene.grid.moves, scene.grid.shape, route)
    leaps[hops_of(scene.grid, route)] = True
    legs = zip(route[:-1][~leaps], route[1:][~leaps], strict=True)
    lines = [straight_line(tail, head) for tail, head in legs]
    return np.concatenate([route, *lines])


def _coloured(scene: Scene, cells: list[list[str]], until: float) -> list[list[str]]:
    layers = _whole(scene)
    backs = colours.cell_colours(layers)
    if (times := layers.distance if layers.turns is None else layers.turns) is not None:
        later = times > until
        backs[later] = colours.walled(layers, colours.ground(layers))[later]
    if scene.path is not None and until == math.inf:
        backs[tuple(layers.blocks.of(scene.path.cells).T)] = colours.ROUTE
    for route in _other_routes(scene) if until == math.inf else []:
        backs[tuple(layers.blocks.of(_crossed(scene, route)).T)] = colours.ROUTE
    if scene.plan is not None:
        from gridwave.render.model.fleet import agent_colours

        inks = np.array(agent_colours(len(scene.plan.arrivals))).reshape(-1, 3)
        backs[tuple(layers.blocks.of(scene.plan.cells[-1]).T)] = (inks + 255) // 2
        backs[tuple(layers.blocks.of(scene.plan.cells[0 if until == math.inf else int(until)]).T)] = inks

    def paint(cell: str, back: list[int]) -> str:
        ink = (110, 115, 130) if tuple(back) == colours.WALL else colours.ink_on(back)
        return f"\x1b[38;5;{_nearest_of_256(ink)};48;5;{_nearest_of_256(back)}m{cell}"

    return [list(map(paint, row, row_backs)) for row, row_backs in zip(cells, backs.tolist(), strict=True)]


def _nearest_of_256(colour: Any) -> int:
    """Every terminal has xterm's 6 × 6 × 6 cube and its greys; not all have true colour."""
    if max(colour) - min(colour) < 24:
        return 231 if colour[1] > 250 else 232 + min(23, max(0, (colour[1] - 4) // 10))
    red, green, blue = (0 if level < 48 else max(1, (level - 35) // 40) for level in colour)
    return int(16 + 36 * red + 6 * green + blue)
