"""A route as a line to draw: the cells that it joins, and where it takes a link, wraps or changes layer."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridwave.grid import Moves
from gridwave.grid.cells import CellArray, listed
from gridwave.grid.grid import data_of
from gridwave.grid.moves import offsets_by_line, wrapped_steps
from gridwave.render.scene import Scene
from gridwave.search.fields.predecessors import CellPredecessors
from gridwave.search.fields.query import FieldQuery
from gridwave.search.fields.result import Field
from gridwave.search.paths.result import Path

MOST_TAGS = 100  # on a route's changes of layer; more would hide the map


class Line(NamedTuple):
    cells: CellArray
    is_hop: NDArray[np.bool_]  # for each step, whether it takes a link
    is_seam: NDArray[np.bool_]  # and whether it goes around a wrapped edge

    @property
    def hops(self) -> list[int]:
        return list(np.flatnonzero(self.is_hop).tolist())

    @property
    def is_straight(self) -> NDArray[np.bool_]:
        return ~(self.is_hop | self.is_seam)

    def since(self, step: int) -> "Line":
        return Line(self.cells[step:], self.is_hop[step:], self.is_seam[step:])


def lone_line(scene: Scene, *, by_layers: bool = False) -> Line | None:
    """That of the scene's waypoints, or else of its path."""
    if scene.waypoints is None:
        return None if scene.path is None else line_of(scene, scene.path)
    if scene.path is None:
        return line_of(scene, scene.waypoints, by_layers=by_layers)
    line = _smoothed(line_of(scene, scene.path), scene.waypoints)
    return _layer_by_layer(line) if by_layers else line


def line_of(scene: Scene, route: Path | CellArray, *, by_layers: bool = False) -> Line:
    """That of a path, or of waypoints. `by_layers` adds the cells at which a long straight line changes layer."""
    if isinstance(route, Path):
        is_hop = np.zeros(len(route.cells) - 1, bool)
        is_hop[list(route._links)] = True
        moves = route._layout[0] if route._layout else scene.grid.moves
        return Line(route.cells, is_hop, wrapped_steps(moves, scene.grid.shape, route.cells))
    # Waypoints don't say which steps take a link, but `smooth` keeps both ends of any on a path.
    links = data_of(scene.grid).links
    is_hop = links.join(route[:-1], route[1:]) if links and len(route) > 1 else np.zeros(len(route) - 1, bool)
    line = Line(route, is_hop, _moves_around(scene, route))
    return _layer_by_layer(line) if by_layers else line


def query_of(field: Field) -> FieldQuery | None:
    """What a field was asked for, unless it is under rules."""
    return field._predecessors._query if isinstance(field._predecessors, CellPredecessors) else None


def moves_of(scene: Scene) -> Moves:
    """Those that the scene's result was found with, which needn't be the grid's own."""
    if scene.path is not None and scene.path._layout:
        return scene.path._layout[0]
    query = query_of(scene.field) if scene.field else None
    return query.graph.geometry.moves if query else scene.grid.moves


def climbs(route: CellArray) -> NDArray[np.int64]:
    """For each step, how many layers it goes on by, or if negative, back."""
    return np.diff(route[:, 0]) if route.shape[1] == 3 else np.zeros(len(route) - 1, np.int64)


def cells_between(tail: CellArray, head: CellArray) -> CellArray:
    """Those on a straight line, with both ends."""
    return np.rint(np.linspace(tail, head, np.abs(head - tail).max() + 1)).astype(np.int64)


def _smoothed(path: Line, waypoints: CellArray) -> Line:
    """A step between waypoints takes a link, or wraps, only if it is such a step of the path."""

    def among(is_chosen: NDArray[np.bool_]) -> NDArray[np.bool_]:
        steps = set(zip(listed(path.cells[:-1][is_chosen]), listed(path.cells[1:][is_chosen]), strict=True))
        return np.array([step in steps for step in pairwise(listed(waypoints))], bool)

    return Line(waypoints, among(path.is_hop), among(path.is_seam))


def _moves_around(scene: Scene, waypoints: CellArray) -> NDArray[np.bool_]:
    """The steps that are one move around a wrapped edge. A shortcut never wraps, though it may span most of the map."""
    moves, shape = moves_of(scene), scene.grid.shape
    is_seam = wrapped_steps(moves, shape, waypoints)
    if is_seam.any():
        offsets = set(listed(np.concatenate(offsets_by_line(moves)).astype(np.int64) % np.array(shape, np.int64)))
        steps: CellArray = np.diff(waypoints, axis=0)[is_seam] % np.array(shape, np.int64)
        is_seam[is_seam] = [step in offsets for step in listed(steps)]
    return is_seam


def _layer_by_layer(line: Line) -> Line:
    legs = list(line.cells[:, None])
    for step in np.flatnonzero((climbs(line.cells) != 0) & line.is_straight):
        cells = cells_between(line.cells[step], line.cells[step + 1])
        changes = np.flatnonzero(climbs(cells))
        kept = np.unique([0, *changes, *(changes + 1)])
        legs[step] = cells[kept[kept < len(cells) - 1]]
    counts = [len(leg) for leg in legs[:-1]]
    return Line(np.concatenate(legs), line.is_hop.repeat(counts), line.is_seam.repeat(counts))
