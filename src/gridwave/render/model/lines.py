"""A route as a line to draw: the cells that it joins, and where it takes a link, wraps or changes layer."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridwave.grid.cells import CellArray, listed
from gridwave.grid.grid import data_of
from gridwave.grid.moves import offsets_by_line, stagger, wrapped_steps
from gridwave.grid.nearest import spans
from gridwave.render.model.blocks import Blocks
from gridwave.render.scene import Scene
from gridwave.search.paths.result import Path

MOST_TAGS = 100  # on a route's changes of layer; more would hide the map


class Line(NamedTuple):
    cells: CellArray
    is_hop: NDArray[np.bool_]  # for each step, whether it takes a link
    is_seam: NDArray[np.bool_]  # and whether it goes around a wrapped edge
    points: NDArray[np.float64] | None = None  # where it really passes each cell, if not through the centre

    @property
    def is_straight(self) -> NDArray[np.bool_]:
        return ~(self.is_hop | self.is_seam)

    def since(self, step: int) -> "Line":
        points = None if self.points is None else self.points[step:]
        return Line(self.cells[step:], self.is_hop[step:], self.is_seam[step:], points)


def lone_line(scene: Scene, *, by_layers: bool = False) -> Line | None:
    """The line through the scene's waypoints, or if it has none, along its path."""
    if scene.waypoints is None:
        return None if scene.path is None else line_of(scene, scene.path)
    if scene.path is None:
        return line_of(scene, scene.waypoints, by_layers=by_layers)
    line = _smoothed(line_of(scene, scene.path), scene.waypoints)
    return _layer_by_layer(line) if by_layers else line


def line_of(scene: Scene, route: Path | CellArray, *, by_layers: bool = False) -> Line:
    """The line along a path or through waypoints. `by_layers` adds the cells where a long stretch changes layer."""
    if isinstance(route, Path) and route.line is not None:
        points = _in_short_steps(route.line)
        never = np.zeros(len(points) - 1, bool)
        return Line(np.rint(points).astype(np.int64), never, never, points)
    if isinstance(route, Path):
        is_hop = np.zeros(len(route.cells) - 1, bool)
        is_hop[list(route.link_steps)] = True
        return Line(route.cells, is_hop, wrapped_steps(route.space.moves, scene.grid.shape, route.cells))
    # Waypoints don't say which steps take a link, but `smooth` keeps both ends of any on a path.
    links = data_of(scene.grid).links
    is_hop = links.join(route[:-1], route[1:]) if links and len(route) > 1 else np.zeros(len(route) - 1, bool)
    line = Line(route, is_hop, _moves_around(scene, route))
    return _layer_by_layer(line) if by_layers else line


def waypoints_length(scene: Scene) -> float:
    """How long the straight lines between the waypoints are. A link adds nothing."""
    line, shape, moves = lone_line(scene), np.array(scene.grid.shape), scene.space.moves
    assert line is not None
    steps = np.diff(line.cells, axis=0)
    offsets = steps - np.rint(steps / shape) * shape * moves.wrap * line.is_seam[:, None]
    shifts = scene.shifts[line.cells[:, :2] % 2] * stagger(moves)
    offsets[:, :2] += np.diff(shifts, axis=0)[:, ::-1]  # a hex's row shifts it across, and its column down
    offsets[line.is_hop] = 0
    return float(spans(data_of(scene.grid).frame, moves, line.cells[:-1], offsets).sum()) if len(offsets) else 0.0


def seam_stubs(blocks: Blocks, line: Line, wrap: tuple[bool, ...]) -> CellArray:
    """For both ends of each step around a wrapped edge: the block's row and column, and the move toward the other."""
    at = np.flatnonzero(line.is_seam & ~line.is_hop)
    tails, heads, shape = line.cells[at], line.cells[at + 1], np.array(blocks.cells)
    moves = (heads - tails - np.rint((heads - tails) / shape).astype(np.int64) * shape * wrap)[:, blocks.axes]
    return np.vstack([np.hstack([blocks.of(tails), moves]), np.hstack([blocks.of(heads), -moves])])


def climbs(route: CellArray) -> NDArray[np.int64]:
    """Each step's change of layer, which is negative toward an earlier one."""
    return np.diff(route[:, 0]) if route.shape[1] == 3 else np.zeros(len(route) - 1, np.int64)


def cells_between(tail: CellArray, head: CellArray) -> CellArray:
    """The cells on a straight line, with both ends."""
    return np.rint(np.linspace(tail, head, np.abs(head - tail).max() + 1)).astype(np.int64)


def _in_short_steps(points: NDArray[np.float64]) -> NDArray[np.float64]:
    """The same line, with no step longer than a cell, so that it can be played, and cut into layers."""
    counts = np.ceil(np.abs(np.diff(points, axis=0)).max(axis=1)).astype(np.int64)
    legs = np.repeat(np.arange(len(counts)), counts)
    shares = (np.arange(len(legs)) - (counts.cumsum() - counts)[legs]) / counts[legs]
    return np.vstack([points[legs] + shares[:, None] * (points[legs + 1] - points[legs]), points[-1:]])


def _smoothed(path: Line, waypoints: CellArray) -> Line:
    """A step between waypoints takes a link, or wraps, only if it is such a step of the path."""

    def among(is_chosen: NDArray[np.bool_]) -> NDArray[np.bool_]:
        steps = set(zip(listed(path.cells[:-1][is_chosen]), listed(path.cells[1:][is_chosen]), strict=True))
        return np.array([step in steps for step in pairwise(listed(waypoints))], bool)

    return Line(waypoints, among(path.is_hop), among(path.is_seam))


def _moves_around(scene: Scene, waypoints: CellArray) -> NDArray[np.bool_]:
    """The steps that are one move around a wrapped edge. A shortcut never wraps, though it may span most of the map."""
    moves, shape = scene.space.moves, scene.grid.shape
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
