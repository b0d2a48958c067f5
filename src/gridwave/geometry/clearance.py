"""Room around walls, for travellers who are wider than a point."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave._kernels.geometry import sweep_columns, sweep_rows
from gridwave.errors import InputError
from gridwave.grid import Grid, planes
from gridwave.grid.arrays import TOLERANCE, allocate, as_amount
from gridwave.grid.cache import Edit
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
    height, width = _cell_size(grid, "clearance")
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


def inflate(grid: GridLike, radius: float, *, edge: bool = False, progress: Progress | None = None) -> Grid:
    """A copy that blocks each cell where a disc of `radius`, in the frame's units, would overlap a wall.

    A disc that just touches a wall's square counts as overlapping it. With `edge`, so does one that
    reaches the outside of the map.

    >>> inflate([[False, True, True, True]], 0.6).passable
    array([[False, False,  True,  True]])
    """
    grid, reach = as_grid(grid), as_amount(radius, "radius") * (1 + TOLERANCE)
    height, width = _cell_size(grid, "inflate")
    rows, cols = grid.shape
    # A wall `gap` rows away blocks the cells within spans[gap] columns of its own. -1 blocks none.
    reach = min(reach, 2 * math.hypot(rows * height, cols * width))
    rise = np.maximum(np.arange(rows + 2) - 0.5, 0) * height
    spans = np.where(rise <= reach, np.sqrt(np.maximum(reach**2 - rise**2, 0)) / width + 0.5, -1)
    spans = np.minimum(np.floor(spans), cols).astype(np.int64)
    spans[-1] = -1
    gaps = _column_gaps(grid, edge and not grid.moves.wrap[0])
    reporter = Reporter(progress, rows)

    def stays_open(band: slice) -> planes.Mask:
        reporter.update(band.start)
        return _uncovered(spans[gaps[band]], grid.moves.wrap[1], spans[0] if edge else -1)

    plane = planes.pack(grid.shape, stays_open)
    reporter.finish()
    return from_data(data_of(grid).edited(Edit(opens=False, cells=None), plane=plane))


def _column_gaps(grid: Grid, edge: bool) -> NDArray[Any]:
    """The rows from each cell to a wall in its column; one more than the map's height if there is none."""
    far, parts = grid.shape[0] + 1, list(bands(grid.shape))
    nearest = allocate(grid.shape, np.min_scalar_type(far), "Inflating this map", far)
    for upward in (False, True):
        gaps = np.full(grid.shape[1], 0 if edge else far, np.float64)
        for rows in (parts[::-1] if upward else parts) * (1 + grid.moves.wrap[0]):
            band = nearest[rows].astype(np.float64)
            sweep_columns(data_of(grid).open_band(rows).view(np.uint8), gaps, band, upward)
            nearest[rows] = np.minimum(band, far)
    return nearest


def _uncovered(spans: NDArray[np.int64], wrap: bool, edge_span: int) -> planes.Mask:
    """The cells that no span in their row covers."""
    cols = spans.shape[1]
    columns, clear = np.arange(cols), np.ones(spans.shape, bool)
    for way in (1, -1):
        covered_to = np.maximum.accumulate(spans[:, ::way] + columns, axis=1)
        from_outside = covered_to[:, -1:] - cols if wrap else edge_span - 1
        clear[:, ::way] &= (covered_to < columns) & (from_outside < columns)
    return clear


def _unwrapped_clearance(grid: Grid, edge: bool, progress: Progress | None) -> NDArray[np.float64]:
    # No cell is more than half a lap from its nearest wall, so that much of the far side is enough.
    margins = [size // 2 + 1 if wraps else int(edge) for size, wraps in zip(grid.shape, grid.moves.wrap, strict=True)]
    mask = grid.passable
    for axis, wraps in enumerate(grid.moves.wrap):
        padding = [(margins[axis],) * 2 if axis == other else (0, 0) for other in (0, 1)]
        mask = np.pad(mask, padding, "wrap") if wraps else np.pad(mask, padding)
    wide = clearance(Grid(mask, frame=grid.frame), progress=progress)
    return wide[margins[0] : margins[0] + grid.shape[0], margins[1] : margins[1] + grid.shape[1]].copy()


def _cell_size(grid: Grid, job: str) -> tuple[float, float]:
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
