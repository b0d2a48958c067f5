"""Turns a path of cells into a few waypoints."""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import InputError
from gridwave.geometry.sight import Sight
from gridwave.grid.arrays import TOLERANCE
from gridwave.grid.cells import CellArray, CellsLike, as_cells
from gridwave.grid.grid import GridLike, data_of, grid_and_moves
from gridwave.grid.moves import stagger, wrapped_steps
from gridwave.grid.nearest import spans
from gridwave.runtime.memory import guarded


@guarded
def smooth(grid: GridLike, path: CellsLike) -> CellArray:
    """A few of a path's cells, its ends among them, to be joined by straight lines.

    A shortcut never touches a wall or a fence, not even at a corner, and both ends of a link are kept. Nor does it
    cost more than the stretch that it replaces, where a line costs its length in each cell times that cell's cost.
    A `Path` is read by the moves that it was found with, so its steps around a wrapped edge are kept too.

    >>> smooth([[True] * 3] * 2, [(0, 0), (0, 1), (0, 2), (1, 2)])
    array([[0, 0],
           [1, 2]])
    """
    if path is None:
        raise InputError("There is no path to smooth: got None.")
    shortcuts = _Shortcuts(grid, path)
    if len(shortcuts.cells) < 3:
        return shortcuts.cells
    waypoints = [0]
    for end in shortcuts.breaks:
        while waypoints[-1] < end:
            waypoints.append(shortcuts.farthest(waypoints[-1], end))
    # Greedy steps overshoot their corners, so a waypoint's two neighbours can often see each other.
    kept, fixed = waypoints[:1], set(shortcuts.breaks)
    for here, after in pairwise(waypoints[1:]):
        if here in fixed or not shortcuts.allows(kept[-1], np.array([after]))[0]:
            kept.append(here)
    return shortcuts.cells[[*kept, waypoints[-1]]]


class _Shortcuts:
    def __init__(self, grid: GridLike, path: CellsLike) -> None:
        # Those of a Path, whose class is in a higher layer
        layout, link_steps = getattr(path, "_layout", None), getattr(path, "_links", ())
        grid, moves = grid_and_moves(grid, layout and layout[0])
        self._data = data = data_of(grid)
        self._sight = Sight(data, "smooth", priced=True)
        if any(stagger(moves)):
            raise InputError("smooth works on rectangular cells, and this path was found on hexes.")
        self.cells = cells = as_cells(path, data.shape, "path")
        self._cell_costs = np.ones(len(cells)) if data.costs is None else data.costs.values[tuple(cells.T)]
        lengths, means = self._measure(cells[:-1], cells[1:])
        # A step that cuts a corner is priced by its two ends.
        ends = (self._cell_costs[:-1].astype(float) + self._cell_costs[1:]) / 2
        steps = lengths * np.where(np.isfinite(means), means, ends)
        leaps = wrapped_steps(moves, layout[1] if layout else data.shape, cells)
        leaps[list(link_steps)] = True
        if data.links:
            leaps |= data.links.join(cells[:-1], cells[1:])
        is_open = data.are_open(cells)
        stays = np.flatnonzero(leaps | ~is_open[:-1] | ~is_open[1:])
        steps[stays] = 0
        self._so_far = np.concatenate([[0], np.cumsum(steps)])
        # No shortcut passes a step around the map's edge, along a link, or through a broken wall.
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
        targets = self.cells[ends]
        lengths, means = self._measure(np.broadcast_to(self.cells[start], targets.shape), targets)
        costs = lengths * np.where(np.isfinite(means), means, 0)
        stretch = self._so_far[ends] - self._so_far[start]
        allowed: NDArray[np.bool_] = np.isfinite(means) & (costs <= stretch * (1 + TOLERANCE))
        return allowed

    def _measure(self, starts: CellArray, ends: CellArray) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        means = self._sight.mean_costs(starts, ends)
        if not len(ends):
            return means, means
        return spans(self._data.frame, self._data.moves, starts, ends - starts), means
