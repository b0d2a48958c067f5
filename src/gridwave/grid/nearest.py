"""Straight-line distance between cells, as they really lie: in their frame, on hexes, or around a wrap."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.grid.arrays import TOLERANCE
from gridwave.grid.cells import Cell, CellArray, Shape, cells_of
from gridwave.grid.geo.crs import globe_of
from gridwave.grid.geo.frame import Frame, ground_of, is_geographic, varies_by_cell
from gridwave.grid.geo.measuring import ground_lengths, lengths, volume_sizes
from gridwave.grid.moves import Moves, line_shift, stagger
from gridwave.grid.planes import Mask

HEX_SPACING = math.sqrt(3) / 2  # between lines of hexes whose centres are 1 apart


def span(
    frame: Frame | None, moves: Moves, rows: NDArray[Any], down: NDArray[Any], right: NDArray[Any]
) -> NDArray[np.float64]:
    """The length of a displacement, in rows and columns, from cells in `rows`."""
    if frame is not None and frame.measured:
        return lengths(frame, rows, down, right)
    by_rows, by_cols = stagger(moves)
    return np.asarray(np.hypot(down * (HEX_SPACING if by_rows else 1), right * (HEX_SPACING if by_cols else 1)))


def spans(frame: Frame | None, moves: Moves, cells: NDArray[Any], offsets: NDArray[Any]) -> NDArray[np.float64]:
    """As `span`, for an array of displacements from cells, on a map or in a volume."""
    if offsets.shape[1] == 2:
        found = span(frame, moves, cells[:, 0], offsets[:, 0], offsets[:, 1])
        if frame is None or not varies_by_cell(frame):
            return found
        on_ground = ground_lengths(frame, cells, cells + offsets)
        return np.where(on_ground < math.inf, on_ground, found)
    deep, down, right = (offsets * volume_sizes(frame)).T
    return np.asarray(np.sqrt(deep * deep + down * down + right * right))


def nearest_cells(
    shape: Shape, frame: Frame | None, moves: Moves, cell: Cell, mask_of: Callable[[slice], Mask]
) -> tuple[float, CellArray]:
    """How near a mask comes to `cell`, and all the cells that do, in row order. `mask_of` gives its bands."""
    row_gap = least_row_gap(frame, moves) if len(shape) == 2 else volume_sizes(frame)[0]
    height = max(1, (1 << 14) // math.prod(shape[1:]))
    tops = np.arange(0, shape[0], height)
    gaps = np.maximum(np.abs(_shortest(tops + height / 2 - cell[0], shape[0], moves.wrap[0])) - height / 2 - 1, 0)
    best, found = math.inf, [(np.empty((0, len(shape)), np.int64), np.empty(0))]
    for band in np.argsort(gaps):
        if gaps[band] * row_gap > best * (1 + TOLERANCE):
            break
        cells = cells_of(mask_of(slice(tops[band], min(tops[band] + height, shape[0]))))
        cells[:, 0] += tops[band]
        distances = distances_between(shape, frame, moves, np.array([cell]), cells)
        best = distances.min(initial=best)
        close = distances <= best * (1 + TOLERANCE)
        found.append((cells[close], distances[close]))
    cells = np.concatenate([cells[distances <= best * (1 + TOLERANCE)] for cells, distances in found])
    return best, cells[np.lexsort(cells.T[::-1])]


def distances_between(
    shape: Shape, frame: Frame | None, moves: Moves, origins: CellArray, cells: CellArray
) -> NDArray[np.float64]:
    """To each of `cells`, from its own origin or from the only one."""
    if not len(cells):
        return np.empty(0)
    offsets = (cells - origins).astype(float)
    if any(stagger(moves)):
        shifts = (cells % 2 - origins % 2) * (line_shift(moves, 1) - line_shift(moves, 0))
        offsets += (shifts * stagger(moves))[:, ::-1]
    for axis, size in enumerate(shape):
        offsets[:, axis] = _shortest(offsets[:, axis], size, moves.wrap[axis])
    return spans(frame, moves, origins, offsets)


def _shortest(offsets: NDArray[Any], size: int, wrap: bool) -> NDArray[Any]:
    return (offsets + size / 2) % size - size / 2 if wrap else offsets


def least_row_gap(frame: Frame | None, moves: Moves) -> float:
    """No two cells are nearer than this for each row between them."""
    if frame is None or not frame.measured:
        return HEX_SPACING
    a, b, _, d, e, _ = frame.transform
    gap = abs(a * e - b * d) / math.hypot(a, d)
    if is_geographic(frame):  # latitudes are closest at the equator
        return float(globe_of(frame.crs).metres(np.zeros(()), np.zeros(()), np.array(gap)))
    ground = ground_of(frame)
    return gap * min(ground.least_scale, 1) if ground else gap
