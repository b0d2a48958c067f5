"""Each cell's distance to the nearest wall."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave._kernels.geometry import sweep_columns, sweep_rows
from gridwave.errors import InputError
from gridwave.grid import Grid
from gridwave.grid.arrays import allocate
from gridwave.grid.cache import Edit
from gridwave.grid.costs import build_costs
from gridwave.grid.frame import is_geographic
from gridwave.grid.grid import GridLike, as_grid, data_of, from_data
from gridwave.grid.moves import stagger
from gridwave.runtime.slices import Progress, Reporter, bands


def clearance(grid: GridLike, *, edge: bool = False, progress: Progress | None = None) -> NDArray[np.float64]:
    """The exact distance from each cell's centre to the nearest wall's, in the frame's units.

    It is inf where there is no wall. With `edge`, the outside of the map counts as wall.

    >>> clearance([[False, True, True], [True, True, True]]).round(2)
    array([[0.  , 1.  , 2.  ],
           [1.  , 1.41, 2.24]])
    """
    grid = as_grid(grid)
    height, width = cell_size(grid, "clearance")
    if any(grid.moves.wrap):
        return _unwrapped_clearance(grid, edge, progress)
    distances: NDArray[np.float64] = allocate(grid.shape, np.float64, "The clearance")
    parts, far = list(bands(grid.shape)), 2.0**32
    reporter = Reporter(progress, 2 * len(parts))
    for upward in (False, True):
        gaps = np.full(grid.shape[1], 0 if edge else far, np.float64)
        for index, rows in enumerate(parts[::-1] if upward else parts):
            reporter.update(upward * len(parts) + index)
            sweep_columns(data_of(grid).open_band(rows).view(np.uint8), gaps, distances[rows], upward)
            if upward:
                sweep_rows(distances[rows], height, width, far, edge)
    reporter.finish()
    return distances


def centered(grid: Grid, progress: Progress | None = None) -> Grid:
    """A copy whose cells are dearer the nearer they are to a wall, so that a route keeps to the middle."""
    data = data_of(grid)
    data.refuse("Centering", "fences", "move_costs")
    room = clearance(grid, edge=True, progress=progress)
    sample = room.ravel()[:: room.size // 100_000 | 1]
    # Beyond the usual corridor's middle, more room is worth nothing, or a route would go far out of its way for it.
    enough = 2 * float(np.median(sample[sample > 0])) if sample.any() else 1
    enough = enough if enough < math.inf else 1

    def fill(rows: slice, out: NDArray[Any]) -> None:
        with np.errstate(divide="ignore", invalid="ignore"):
            out[...] = np.maximum(enough / room[rows], 1) ** 2 * (data.costs.values[rows] if data.costs else 1)

    plane, costs = build_costs(grid.shape, np.float64, data.costs.charge if data.costs else "mean", fill)
    return from_data(data.edited(Edit(opens=False, cells=None), plane=plane, costs=costs))


def _unwrapped_clearance(grid: Grid, edge: bool, progress: Progress | None) -> NDArray[np.float64]:
    # No cell is more than half a lap from its nearest wall, so that much of the far side is enough.
    margins = [size // 2 + 1 if wraps else int(edge) for size, wraps in zip(grid.shape, grid.moves.wrap, strict=True)]
    mask = grid.passable
    for axis, wraps in enumerate(grid.moves.wrap):
        padding = [(margins[axis],) * 2 if axis == other else (0, 0) for other in (0, 1)]
        mask = np.pad(mask, padding, "wrap") if wraps else np.pad(mask, padding)
    wide = clearance(Grid(mask, frame=grid.frame), progress=progress)
    return wide[margins[0] : margins[0] + grid.shape[0], margins[1] : margins[1] + grid.shape[1]].copy()


def cell_size(grid: Grid, job: str) -> tuple[float, float]:
    """A cell's height and width, for a job that measures straight to the walls."""
    data_of(grid).refuse(job, "fences")
    if any(stagger(grid.moves)):
        raise InputError(f"{job} works on rectangular cells, and this grid's are hexes.")
    if grid.frame is None or not grid.frame.measured:
        return 1.0, 1.0
    if is_geographic(grid.frame):
        raise InputError(f"{job} needs cells of one size, and this map is in degrees. Reproject it to metres.")
    a, b, _, d, e, _ = grid.frame.transform
    height, width = math.hypot(b, e), math.hypot(a, d)
    if abs(a * b + d * e) > 1e-6 * height * width:
        raise InputError(f"{job} works on rectangular cells, and this frame's are sheared. Reproject the map.")
    return height, width
