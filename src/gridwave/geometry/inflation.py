"""Room around walls, for travellers who are wider than a point."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave._kernels.geometry import sweep_columns
from gridwave.errors import InputError, brief
from gridwave.geometry.clearance import cell_size
from gridwave.grid import Grid, planes
from gridwave.grid.arrays import TOLERANCE, allocate, as_amount, as_count
from gridwave.grid.cache import Edit
from gridwave.grid.grid import GridLike, as_grid, data_of, from_data
from gridwave.grid.moves import stagger
from gridwave.runtime.slices import Progress, Reporter, bands


def inflate(
    grid: GridLike,
    radius: float | None = None,
    *,
    size: tuple[int, int] | None = None,
    edge: bool = False,
    progress: Progress | None = None,
) -> Grid:
    """A copy that blocks each cell where a disc of `radius`, in the frame's units, would overlap a wall.

    A disc that just touches a wall's square counts as overlapping it. With `edge`, so does one that
    reaches the outside of the map. With `size` in place of `radius`, a cell stays open if a block of so
    many rows and columns, with that cell at its top left, fits inside the map.

    >>> inflate([[False, True, True, True]], 0.6).passable
    array([[False, False,  True,  True]])
    >>> inflate([[False, True, True, True]], size=(1, 2)).passable
    array([[False,  True,  True, False]])
    """
    grid = as_grid(grid)
    if (radius is None) == (size is None):
        raise InputError("inflate takes either a radius or a size, such as size=(2, 2).")
    data = data_of(grid)
    data.refuse("inflate", "fences", "move_costs")
    if data.heights and data.heights.max_slope < math.inf:
        raise InputError("inflate can't take a grid with a max_slope: it keeps clear of walls, and a cliff isn't one.")
    if size is None:
        plane = _room_for_disc(grid, as_amount(radius, "radius") * (1 + TOLERANCE), edge, progress)
    else:
        plane = _room_for_block(grid, size, progress)
    return from_data(data.edited(Edit(opens=False, cells=None), plane=plane))


def _room_for_block(grid: Grid, size: Any, progress: Progress | None) -> planes.Plane:
    data = data_of(grid)
    if any(stagger(grid.moves)):
        raise InputError("inflate works on rectangular cells, and this grid's are hexes.")
    if not (isinstance(size, tuple | list) or getattr(size, "ndim", 0) == 1) or len(size) != 2:
        raise InputError(f"size must be (rows, columns); got {brief(size)}.")
    height, width = (as_count(side, "Each side of size", 1) for side in size)
    reporter = Reporter(progress, grid.shape[0])

    def fits_across(rows: slice) -> planes.Mask:
        reporter.update(rows.start)
        return _all_ahead(data.open_band(rows).T, width, grid.moves.wrap[1]).T

    plane = planes.pack(grid.shape, fits_across)
    plane[1:-1] = _all_ahead(plane[1:-1], height, grid.moves.wrap[0])
    reporter.finish()
    return plane


def _all_ahead(lines: NDArray[Any], count: int, wrap: bool) -> NDArray[Any]:
    """The bits that are set in a line and in the next ones too, `count` lines in all. Each round doubles that."""
    if count > len(lines):
        return np.zeros_like(lines)
    covered = 1
    while covered < count:
        stride = min(covered, count - covered)
        lines = lines & np.roll(lines, -stride, axis=0)
        if not wrap:
            lines[-stride:] = 0
        covered += stride
    return lines


def _room_for_disc(grid: Grid, reach: float, edge: bool, progress: Progress | None) -> planes.Plane:
    height, width = cell_size(grid, "inflate")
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
    return plane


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
