"""Each cell's distance to the nearest wall."""

from __future__ import annotations

import itertools
import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave._kernels.geometry import sweep_first_axis, sweep_other_axes
from gridwave.errors import InputError, option
from gridwave.grid import Grid
from gridwave.grid.arrays import allocate, as_flag
from gridwave.grid.cache import Edit
from gridwave.grid.costs import build_costs
from gridwave.grid.geo.frame import Spacing, ground_of, is_geographic
from gridwave.grid.grid import GridLike, as_grid, data_of, from_data
from gridwave.runtime.memory import guarded
from gridwave.runtime.slices import Progress, Reporter, bands


@guarded
def clearance(grid: GridLike, *, edge: bool = False, progress: Progress | None = None) -> NDArray[np.float64]:
    """The exact distance from each cell's centre to the nearest wall's, in the units of the frame or spacing.

    It is inf where there is no wall. With `edge`, the outside of the map counts as wall.

    >>> clearance([[False, True, True], [True, True, True]]).round(2)
    array([[0.  , 1.  , 2.  ],
           [1.  , 1.41, 2.24]])
    """
    grid, edge = as_grid(grid), as_flag(edge, "edge")
    data, sizes, wrap = data_of(grid), cell_sizes(grid, "clearance"), grid.moves.wrap
    distances: NDArray[np.float64] = allocate(grid.shape, np.float64, "The clearance")
    parts, laps, far = list(bands(grid.shape)), 1 + wrap[0], 2.0**33
    reporter, done = Reporter(progress, 2 * laps * len(parts)), itertools.count()
    for backward in (False, True):
        gaps = allocate(grid.shape[1:], np.float64, "The clearance", 0 if edge and not wrap[0] else far)
        for lap in range(1, laps + 1):  # a second lap brings the walls from across the seam
            for band in parts[::-1] if backward else parts:
                reporter.update(next(done))
                sweep_first_axis(data.open_band(band).view(np.uint8), gaps, distances[band], backward)
                if backward and lap == laps:
                    sweep_other_axes(distances[band], sizes, wrap, far, edge)
    reporter.finish()
    return distances


@guarded
def centered(grid: GridLike, *, progress: Progress | None = None) -> Grid:
    """A copy whose cells are dearer the nearer they are to a wall, so that a route keeps to the middle.

    The edge of the map counts as wall. A path's `cost` is then of these prices, and its `length` is the distance.

    >>> centered(np.ones((3, 3), bool)).cost.tolist()
    [[4.0, 4.0, 4.0], [4.0, 1.0, 4.0], [4.0, 4.0, 4.0]]
    """
    grid = as_grid(grid)
    data = data_of(grid)
    data.refuse("Centering", "fences", "move_costs")
    room = clearance(grid, edge=True, progress=progress)
    sample = room.ravel()[:: room.size // 100_000 | 1]
    # Beyond the usual corridor's middle, more room is worth nothing, or a route would go far out of its way for it.
    # Half of a corridor's cells are nearer to its wall than to its middle, and three quarters of a tunnel's.
    sample, share = sample[(sample > 0) & (sample < math.inf)], 0.5 if room.ndim == 2 else 0.75
    enough = 2 * float(np.quantile(sample, share)) if sample.size else 1

    def fill(rows: slice, out: NDArray[Any]) -> None:
        with np.errstate(divide="ignore", invalid="ignore"):
            out[...] = np.maximum(enough / room[rows], 1) ** 2 * (data.costs.values[rows] if data.costs else 1)

    plane, costs = build_costs(grid.shape, np.float64, data.costs.charge if data.costs else "mean", fill)
    return from_data(data.edited(Edit(opens=False, cells=None), plane=plane, costs=costs, bare=None))


def cell_sizes(grid: Grid, job: str) -> tuple[float, ...]:
    """A cell's size along each axis, for a job that measures straight to the walls."""
    data = data_of(grid)
    data.refuse(job, "fences")
    data.refuse_hexes(job)
    frame = data.frame
    if frame is None or not frame.measured:
        return (1.0,) * len(grid.shape)
    if isinstance(frame, Spacing):
        if max(frame.sizes) > 1e100 * min(frame.sizes):  # a float must hold the square of their ratio
            raise InputError(f"{job} can't take a spacing whose sizes differ by more than 1e100 times.")
        return frame.sizes
    if is_geographic(frame):
        raise InputError(f"{job} needs cells of one size, and this map is in degrees. Reproject it to metres.")
    if ground_of(frame):
        raise InputError(
            f"{job} needs cells of one size, and this map's projection is off by over 2%. "
            f"Reproject it, to UTM for instance, or pass {option('spacing')} for lengths in map units."
        )
    a, b, _, d, e, _ = frame.transform
    height, width = math.hypot(b, e), math.hypot(a, d)
    if abs(a * b + d * e) > 1e-6 * height * width:
        raise InputError(f"{job} works on rectangular cells, and this frame's are sheared. Reproject the map.")
    return height, width
