"""Room around walls, for travellers who are wider than a point."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave._kernels.geometry import sweep_first_axis, sweep_to_faces
from gridwave.errors import InputError, brief
from gridwave.geometry.clearance import cell_sizes
from gridwave.grid import Grid, planes
from gridwave.grid.arrays import TOLERANCE, allocate, as_amount, as_count, as_flag
from gridwave.grid.cache import Edit
from gridwave.grid.cells import AXIS_NAMES
from gridwave.grid.grid import GridLike, as_grid, data_of, from_data
from gridwave.runtime.memory import guarded
from gridwave.runtime.slices import Progress, Reporter, bands


@guarded
def inflate(
    grid: GridLike,
    radius: float | None = None,
    *,
    size: tuple[int, ...] | None = None,
    edge: bool = False,
    progress: Progress | None = None,
) -> Grid:
    """A copy that blocks each cell where a disc of `radius`, in the frame's or spacing's units, would overlap a wall.

    A disc that just touches a wall's square counts as overlapping it. With `edge`, so does one that
    reaches the outside of the map. With `size` in place of `radius`, a cell stays open if a block of so
    many rows and columns, with that cell at its top left, fits inside the map. In a volume the disc is a
    ball, and `size` is (layers, rows, columns).

    >>> inflate([[False, True, True, True]], 0.6).passable
    array([[False, False,  True,  True]])
    >>> inflate([[False, True, True, True]], size=(1, 2)).passable
    array([[False,  True,  True, False]])
    """
    grid, edge = as_grid(grid), as_flag(edge, "edge")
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
    data.refuse_hexes("inflate")
    if not (isinstance(size, tuple | list) or getattr(size, "ndim", 0) == 1) or len(size) != len(grid.shape):
        raise InputError(f"size must be ({', '.join(AXIS_NAMES[-len(grid.shape) :])}); got {brief(size)}.")
    sides, wrap = [as_count(side, "Each side of size", 1) for side in size], grid.moves.wrap
    reporter = Reporter(progress, grid.shape[0])

    def fits_across(band: slice) -> planes.Mask:
        reporter.update(band.start)
        return _all_ahead(data.open_band(band).T, sides[-1], wrap[-1]).T

    plane = planes.pack(grid.shape, fits_across)
    words = plane[1:-1].reshape(*grid.shape[:-1], -1)
    for axis in range(len(sides) - 1):
        lines = words.swapaxes(0, axis)
        lines[...] = _all_ahead(lines, sides[axis], wrap[axis])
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
    sizes, wrap, cols = cell_sizes(grid, "inflate"), grid.moves.wrap, grid.shape[-1]
    reach = min(reach, 2 * math.hypot(*np.multiply(grid.shape, sizes)))

    def spans_at(squares: NDArray[np.float64]) -> NDArray[np.int64]:
        """How many columns each side of its own a wall blocks, in a row at this squared distance. -1 blocks none."""
        spans = np.where(squares <= reach**2, np.sqrt(np.maximum(reach**2 - squares, 0)) / sizes[-1] + 0.5, -1)
        return np.minimum(spans, cols).astype(np.int64)

    squares_by_gap = (np.maximum(np.arange(grid.shape[0] + 2) - 0.5, 0) * sizes[0]) ** 2
    squares_by_gap[-1] = math.inf
    spans_by_gap = spans_at(squares_by_gap)
    gaps = _gaps(grid, edge and not wrap[0])
    reporter = Reporter(progress, grid.shape[0])

    def stays_open(band: slice) -> planes.Mask:
        reporter.update(band.start)
        if gaps.ndim == 2:
            spans = spans_by_gap[gaps[band]]
        else:
            squares = squares_by_gap[gaps[band]]
            sweep_to_faces(squares, sizes[1], wrap[1], edge)
            spans = spans_at(squares)
        return _uncovered(spans.reshape(-1, cols), wrap[-1], spans_by_gap[0] if edge else -1).reshape(spans.shape)

    plane = planes.pack(grid.shape, stays_open)
    reporter.finish()
    return plane


def _gaps(grid: Grid, edge: bool) -> NDArray[Any]:
    """The steps along the first axis from each cell to a wall; one more than that axis is long if there is none."""
    far, parts = grid.shape[0] + 1, list(bands(grid.shape))
    nearest = allocate(grid.shape, np.min_scalar_type(far), "Inflating this map", far)
    for backward in (False, True):
        gaps = np.full(grid.shape[1:], 0 if edge else far, np.float64)
        for part in (parts[::-1] if backward else parts) * (1 + grid.moves.wrap[0]):
            band = nearest[part].astype(np.float64)
            sweep_first_axis(data_of(grid).open_band(part).view(np.uint8), gaps, band, backward)
            nearest[part] = np.minimum(band, far)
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
