"""Turns a path of cells into a few waypoints."""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from gridwave._kernels.geometry import mean_costs
from gridwave.errors import InputError
from gridwave.grid.arrays import TOLERANCE
from gridwave.grid.cells import CellArray, CellsLike, as_cells
from gridwave.grid.grid import GridLike, as_grid
from gridwave.grid.moves import stagger, wrapped_steps
from gridwave.grid.nearest import span
from gridwave.search.graph import graph_of
from gridwave.search.paths.result import Path


def smooth(grid: GridLike, path: Path | CellsLike) -> CellArray:
    """A few of a path's cells, its ends among them, to be joined by straight lines.

    A shortcut never touches a wall, not even at a corner. Nor does it cost more than the stretch that it
    replaces, where a line costs its length in each cell times that cell's cost.

    >>> smooth([[True] * 3] * 2, [(0, 0), (0, 1), (0, 2), (1, 2)])
    array([[0, 0],
           [1, 2]])
    """
    if path is None:
        raise InputError("There is no path to smooth: got None.")
    sight = _Sight(grid, path)
    if len(sight.cells) < 3:
        return sight.cells
    waypoints = [0]
    for end in sight.breaks:
        while waypoints[-1] < end:
            waypoints.append(sight.farthest(waypoints[-1], end))
    # Greedy steps overshoot their corners, so a waypoint's two neighbours can often see each other.
    kept, fixed = waypoints[:1], set(sight.breaks)
    for here, after in pairwise(waypoints[1:]):
        if here in fixed or not sight.allows(kept[-1], np.array([after]))[0]:
            kept.append(here)
    return sight.cells[[*kept, waypoints[-1]]]


class _Sight:
    def __init__(self, grid: GridLike, path: Path | CellsLike) -> None:
        self._grid, graph = as_grid(grid), graph_of(grid, None)
        if any(stagger(self._grid.moves)):
            raise InputError("smooth works on rectangular cells, and this grid's are hexes.")
        self._board = graph.compiled(counting=False)
        self.cells = cells = as_cells(path, graph.shape, "path")
        self._cell_costs = np.ones(len(cells)) if graph.data.costs is None else graph.data.costs.values[tuple(cells.T)]
        lengths, means = self._measure(cells[:-1], cells[1:])
        # A step that cuts a corner is priced by its two ends.
        ends = (self._cell_costs[:-1].astype(float) + self._cell_costs[1:]) / 2
        steps = lengths * np.where(np.isfinite(means), means, ends)
        wraps = wrapped_steps(self._grid.moves, graph.shape, cells)
        is_open = graph.data.are_open(cells)
        stays = np.flatnonzero(wraps | ~is_open[:-1] | ~is_open[1:])
        steps[stays] = 0
        self._so_far = np.concatenate([[0], np.cumsum(steps)])
        # No shortcut passes a step around the map's edge, or through a broken wall.
        self.breaks: list[int] = np.unique([*stays, *(stays + 1), len(cells) - 1]).tolist()

    def farthest(self, start: int, end: int) -> int:
        """The farthest cell in sight, looking on until a long stretch of the path is all out of it."""
        best, seen = start + 1, start + 1
        while seen < end and seen - best < 16 + (best - start):
            # Far along a straight, not every cell needs a look; the last ones in sight get theirs below.
            ahead = np.unique(np.linspace(seen + 1, min(end, seen + 16 + (seen - start)), 16).astype(np.int64))
            best, seen = int(ahead[self.allows(start, ahead)].max(initial=best)), int(ahead[-1])
        ahead = np.arange(best + 1, min(end, best + 1 + (best - start) // 8) + 1)[:256]
        return int(ahead[self.allows(start, ahead)].max(initial=best))

    def allows(self, start: int, ends: NDArray[np.int64]) -> NDArray[np.bool_]:
        lengths, means = self._measure(np.broadcast_to(self.cells[start], (len(ends), 2)), self.cells[ends])
        costs = lengths * np.where(np.isfinite(means), means, 0)
        stretch = self._so_far[ends] - self._so_far[start]
        allowed: NDArray[np.bool_] = np.isfinite(means) & (costs <= stretch * (1 + TOLERANCE))
        return allowed

    def _measure(self, starts: CellArray, ends: CellArray) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        means = np.empty(len(ends))
        mean_costs(self._board, starts, ends, means)
        if not len(ends):
            return means, means
        down, right = (ends - starts).T
        return span(self._grid.frame, self._grid.moves, starts[:, 0], down, right), means
