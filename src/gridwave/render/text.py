"""Scenes as text, with or without a terminal's colours."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.grid.cells import CellArray, listed
from gridwave.grid.grid import data_of
from gridwave.grid.moves import stagger, wrapped_steps
from gridwave.render import colours, maze
from gridwave.render.layers import Layers
from gridwave.render.links import Arcs, arcs_of
from gridwave.render.notes import fence_notes, link_notes, mark_notes, path_notes
from gridwave.render.occupancy import UNKNOWN, occupancy_of
from gridwave.render.places import places_of
from gridwave.render.scene import Scene, hops_of, number
from gridwave.runtime import memory
from gridwave.search.paths.result import Path

_ARROWS = "↑↗→↘↓↙←↖"
_PLAIN = "\x1b[0m"


def as_text(scene: Scene, *, colour: bool = False, until: float = math.inf) -> str:
    """A route is *, a mask %, and an open cell with no number a dot. Distances past `until` are left out."""
    memory.require(120 * math.prod(scene.grid.shape), "This map as text", "Save it as a .png instead.")
    grid, arcs = scene.grid, arcs_of(scene.grid)
    cells, notes = _cells(scene, arcs, until), link_notes(arcs) if arcs else []
    if _shows_heights(scene):
        notes.append("Heights run from {} (0) to {} (9)".format(*map(number, _whole(scene).height_span)))
    has_fences, is_hex = data_of(grid).fences is not None, any(stagger(grid.moves))
    if has_fences and is_hex:
        notes += fence_notes(grid)
    notes += path_notes(scene) + mark_notes(places_of(grid))
    lines = (_maze if has_fences and not is_hex else _rows)(scene, cells, colour, until)
    return "\n".join(lines + notes)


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


def arrow(down: int, right: int) -> str:
    return _ARROWS[round(math.atan2(right, -down) / (math.pi / 4)) % 8] if down or right else "o"


def _whole(scene: Scene) -> Layers:
    return Layers(scene, max(scene.grid.shape))


def _shows_heights(scene: Scene) -> bool:
    return data_of(scene.grid).heights is not None and not (scene.field or scene.regions)


def _cells(scene: Scene, arcs: Arcs | None, until: float) -> list[list[str]]:
    grid, tiles = scene.grid, data_of(scene.grid).tiles
    cells: NDArray[Any] = np.where(grid.passable, ".", "#").astype(object)
    drawn = tiles is not None and tiles.characters
    if tiles is not None and drawn:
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
    if scene.path is not None and until == math.inf:
        _mark_route(scene, cells, keeps_tiles=drawn and not (scene.field or scene.regions))
    elif until == math.inf:
        _mark_routes(scene, cells)
    if arcs:
        _mark_links(scene, cells, arcs)
    for place in places_of(grid):
        if cells[place.pin] in (".", " "):
            cells[place.pin] = "&"
    if scene.points is not None:
        points = tuple(scene.points.T)
        cells[points] = "!" + cells[points] if scene.field or scene.regions else "!"
    return list(cells.tolist())


def _mark_links(scene: Scene, cells: NDArray[Any], arcs: Arcs) -> None:
    """An end is =, before its number if it has one. A tile such as a staircase stays, and so does a passing route."""
    hopped = {cell for step in scene.path._links for cell in scene.path[step : step + 2]} if scene.path else set()
    has_numbers = bool(scene.field or scene.regions)
    for cell in {*listed(arcs.tails), *listed(arcs.heads)}:
        text = cells[cell]
        if text in (".", " ", "%") or (text in "*+" and cell in hopped) or (_shows_heights(scene) and text.isdigit()):
            cells[cell] = "="
        elif has_numbers and text[-1].isdigit():
            cells[cell] = "=" + text


def _mark_route(scene: Scene, cells: NDArray[Any], keeps_tiles: bool) -> None:
    """Letters on the route stay, so that keys and doors can be seen. A broken wall is an X."""
    assert scene.path is not None
    route = list(scene.path)
    letters = {cell: cells[cell] for cell in route if keeps_tiles and cells[cell].isalpha()}
    marker = cells[route[0]] if keeps_tiles and cells[route[0]] == "@" else "S"
    trail = "+" if (cells == "*").any() else "*"
    for cell in route:
        cells[cell] = "X" if not scene.grid.passable[cell] else letters.get(cell, trail) if scene.path.states else trail
    for cell in map(tuple, [] if scene.waypoints is None else scene.waypoints.tolist()):
        cells[cell] = "o"
    cells[route[-1]] = "X" if cells[route[-1]] == "X" else letters.get(route[-1], "G")
    cells[route[0]] = letters.get(route[0], marker)


def _other_routes(scene: Scene) -> list[Path | CellArray]:
    """All but a lone path: a list of them, or waypoints without the path that they came from."""
    return [scene.waypoints] if scene.path is None and scene.waypoints is not None else list(scene.routes.values())


def _mark_routes(scene: Scene, cells: NDArray[Any]) -> None:
    """Trails go first, so that no route hides another's waypoints or ends."""
    routes = _other_routes(scene)
    trail = "+" if routes and (cells == "*").any() else "*"
    for route in routes:
        crossed = tuple(_crossed(scene, route).T)
        cells[crossed] = np.where(scene.grid.passable[crossed], trail, "X")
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
    lines = [np.rint(np.linspace(tail, head, np.abs(head - tail).max() + 1)).astype(np.int64) for tail, head in legs]
    return np.concatenate([route, *lines])


def _coloured(scene: Scene, cells: list[list[str]], until: float) -> list[list[str]]:
    layers = _whole(scene)
    backs = colours.cell_colours(layers)
    if layers.distance is not None:
        later = layers.distance > until
        backs[later] = colours.walled(layers, colours.ground(layers))[later]
    if scene.path is not None and until == math.inf:
        backs[tuple(scene.path.cells.T)] = colours.ROUTE
    for route in _other_routes(scene) if until == math.inf else []:
        backs[tuple(_crossed(scene, route).T)] = colours.ROUTE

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
