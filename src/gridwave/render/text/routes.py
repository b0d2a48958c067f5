"""Marks routes among a text picture's cells."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.grid.cells import CellArray
from gridwave.grid.grid import data_of
from gridwave.render.model.lines import cells_between, climbs, line_of
from gridwave.render.scene import Scene
from gridwave.search.paths.result import Path

EXPANDED = "░"  # a cell of the trace


def mark_path(scene: Scene, cells: NDArray[Any], trail: str) -> None:
    """Letters on the route stay, so that keys and doors can be seen. A broken wall is an X."""
    assert scene.path is not None
    route, tiles = list(scene.path), data_of(scene.grid).tiles
    keeps_tiles = tiles and tiles.characters and not (scene.field or scene.regions)
    letters = {cell: cells[cell] for cell in route if keeps_tiles and cells[cell].isalpha()}
    start_letter = cells[route[0]] if keeps_tiles and cells[route[0]] == "@" else "S"
    are_open = data_of(scene.searched or scene.grid).are_open(scene.path.cells)
    for cell, is_open in zip(route, are_open, strict=True):
        cells[cell] = "X" if not is_open else letters.get(cell, trail) if scene.path.states else trail
    _mark_climbs(scene.path.cells, cells, trail)
    if scene.waypoints is not None:
        cells[tuple(scene.waypoints.T)] = "o"
    else:
        cells[tuple(_bends(scene.path).T)] = "o"
    cells[route[-1]] = "X" if cells[route[-1]] == "X" else letters.get(route[-1], "G")
    cells[route[0]] = letters.get(route[0], start_letter)


def mark_other_routes(scene: Scene, cells: NDArray[Any], trail: str) -> None:
    """Trails go first, so that no route hides another's waypoints or ends."""
    routes = other_routes(scene)
    for route in routes:
        crossed = cells_crossed(scene, route)
        cells[tuple(crossed.T)] = np.where(data_of(scene.grid).are_open(crossed), trail, "X")
    for route in routes:
        _mark_climbs(line_of(scene, route, by_layers=True).cells, cells, trail)
    for route in routes:
        cells[tuple((_bends(route) if isinstance(route, Path) else route).T)] = "o"
    for end, letter in ((-1, "G"), (0, "S")):
        for route in routes:
            cells[tuple(route[end])] = letter


def other_routes(scene: Scene) -> list[Path | CellArray]:
    """All but a lone path: a list of them, or waypoints without the path that they came from."""
    return [scene.waypoints] if scene.path is None and scene.waypoints is not None else list(scene.routes.values())


def cells_crossed(scene: Scene, route: Path | CellArray) -> CellArray:
    """A path's cells, or those on the straight lines between waypoints."""
    if isinstance(route, Path):
        return route.cells
    is_straight = line_of(scene, route).is_straight
    legs = zip(route[:-1][is_straight], route[1:][is_straight], strict=True)
    lines = [cells_between(tail, head) for tail, head in legs]
    return np.concatenate([route, *lines])


def _bends(path: Path) -> CellArray:
    """Where an exact line turns. One that descends a field turns a little everywhere, so it has only its trail."""
    return path.points[1:-1].astype(np.int64) if path.method == "exact" else path.cells[:0]


def _mark_climbs(route: CellArray, cells: NDArray[Any], trail: str) -> None:
    """A route leaves for a later layer at >, and for an earlier one at <."""
    for leaves, sign in ((climbs(route) > 0, ">"), (climbs(route) < 0, "<")):
        tails = tuple(route[:-1][leaves].T)
        cells[tails] = np.where(cells[tails] == trail, sign, cells[tails])
