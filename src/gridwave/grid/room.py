"""Where a block or a disc fits, over a whole plane. With `edge`, the outside counts as wall."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave._kernels.geometry import sweep_first_axis, sweep_to_faces
from gridwave.grid import planes
from gridwave.grid.arrays import allocate
from gridwave.grid.cells import Shape
from gridwave.grid.planes import Mask, Plane
from gridwave.runtime.slices import Progress, Reporter, bands


def room_for_block(
    plane: Plane, shape: Shape, sides: Shape, wrap: tuple[bool, ...], edge: bool, progress: Progress | None
) -> Plane:
    reporter = Reporter(progress, shape[0])

    def all_ahead(lines: NDArray[Any], axis: int) -> NDArray[Any]:
        found = _fold_ahead(np.bitwise_and, lines, sides[axis], wrap[axis])
        if edge and (not wrap[axis] or sides[axis] > len(lines)):
            found[len(lines) + 1 - sides[axis] :] = 0
        return found

    def fits_across(band: slice) -> Mask:
        reporter.update(band.start)
        return all_ahead(planes.unpack_band(plane, band, shape).T, -1).T

    room = planes.pack(shape, fits_across)
    words = room[1:-1].reshape(*shape[:-1], -1)
    for axis in range(len(sides) - 1):
        all_ahead(words.swapaxes(0, axis), axis)
    reporter.finish()
    return room


def spread_dearest(values: NDArray[Any], sides: Shape, wrap: tuple[bool, ...]) -> None:
    """Give each cell the greatest value under the block that starts there."""
    for rows in bands(values.shape):
        for axis in range(1, len(sides)):
            _fold_ahead(np.maximum, values[rows].swapaxes(0, axis), sides[axis], wrap[axis])
    turned = values.swapaxes(0, 1)
    for part in bands(turned.shape):
        _fold_ahead(np.maximum, turned[part].swapaxes(0, 1), sides[0], wrap[0])


def _fold_ahead(join: np.ufunc, lines: NDArray[Any], count: int, wrap: bool) -> NDArray[Any]:
    """Join each line, in place, with the next ones, `count` lines in all. Each round doubles that."""
    covered, count = 1, min(count, len(lines))
    while covered < count:
        stride = min(covered, count - covered)
        if wrap:
            join(lines, np.roll(lines, -stride, axis=0), out=lines)
        else:
            join(lines[:-stride], lines[stride:], out=lines[:-stride])
        covered += stride
    return lines


def room_for_disc(
    plane: Plane,
    shape: Shape,
    reach: float,
    sizes: tuple[float, ...],
    wrap: tuple[bool, ...],
    edge: bool,
    progress: Progress | None,
) -> Plane:
    cols = shape[-1]
    reach = min(reach, 2 * math.hypot(*np.multiply(shape, sizes)))

    def spans_at(squares: NDArray[np.float64]) -> NDArray[np.int64]:
        """How many columns each side of its own a wall blocks, in a row at this squared distance. -1 blocks none."""
        spans = np.where(squares <= reach**2, np.sqrt(np.maximum(reach**2 - squares, 0)) / sizes[-1] + 0.5, -1)
        return np.minimum(spans, cols).astype(np.int64)

    squares_by_gap = (np.maximum(np.arange(shape[0] + 2) - 0.5, 0) * sizes[0]) ** 2
    squares_by_gap[-1] = math.inf
    spans_by_gap = spans_at(squares_by_gap)
    gaps = _gaps(plane, shape, wrap[0], edge and not wrap[0])
    reporter = Reporter(progress, shape[0])

    def stays_open(band: slice) -> Mask:
        reporter.update(band.start)
        if gaps.ndim == 2:
            spans = spans_by_gap[gaps[band]]
        else:
            squares = squares_by_gap[gaps[band]]
            sweep_to_faces(squares, sizes[1], wrap[1], edge)
            spans = spans_at(squares)
        return _uncovered(spans.reshape(-1, cols), wrap[-1], spans_by_gap[0] if edge else -1).reshape(spans.shape)

    room = planes.pack(shape, stays_open)
    reporter.finish()
    return room


def _gaps(plane: Plane, shape: Shape, wrap: bool, edge: bool) -> NDArray[Any]:
    """The steps along the first axis from each cell to a wall. With no wall, that axis's length plus one."""
    far, parts = shape[0] + 1, list(bands(shape))
    nearest = allocate(shape, np.min_scalar_type(far), "Inflating this map", far)
    for backward in (False, True):
        gaps = np.full(shape[1:], 0 if edge else far, np.float64)
        for part in (parts[::-1] if backward else parts) * (1 + wrap):
            band = nearest[part].astype(np.float64)
            sweep_first_axis(planes.unpack_band(plane, part, shape).view(np.uint8), gaps, band, backward)
            nearest[part] = np.minimum(band, far)
    return nearest


def _uncovered(spans: NDArray[np.int64], wrap: bool, edge_span: int) -> Mask:
    """The cells that no span in their row covers."""
    cols = spans.shape[1]
    columns, clear = np.arange(cols), np.ones(spans.shape, bool)
    for way in (1, -1):
        covered_to = np.maximum.accumulate(spans[:, ::way] + columns, axis=1)
        from_outside = covered_to[:, -1:] - cols if wrap else edge_span - 1
        clear[:, ::way] &= (covered_to < columns) & (from_outside < columns)
    return clear
