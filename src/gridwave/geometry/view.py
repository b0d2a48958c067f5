"""All that can be seen from one cell."""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import NDArray

from gridwave._kernels.geometry import Shadowcast
from gridwave.geometry.sight import refuse_lines
from gridwave.grid.arrays import TOLERANCE, allocate, as_amount
from gridwave.grid.cells import Cell, CellLike, as_cell, cells_of
from gridwave.grid.data import GridData
from gridwave.grid.geo.frame import ground_of, is_geographic
from gridwave.grid.grid import GridLike, data_of
from gridwave.grid.nearest import least_row_gap, spans
from gridwave.runtime.memory import guarded
from gridwave.runtime.slices import bands, run

_ANY_SIDE = 2**31  # longer than a map's


@guarded
def field_of_view(grid: GridLike, cell: CellLike, *, radius: float | None = None) -> NDArray[np.bool_]:
    """A mask of what is seen from a cell, by symmetric shadowcasting. Walls are seen, and hide what is behind them.

    One open cell sees another just when that one sees it, and always if the line between them is `visible`.
    `radius` is from centre to centre, inclusive, in the map's units. Sight never goes around a wrapped edge, or
    through a link.

    >>> field_of_view([[True, True, False, True]], (0, 0))
    array([[ True,  True,  True, False]])
    >>> field_of_view([[True, True, False, True]], (0, 0), radius=1)
    array([[ True,  True, False, False]])
    """
    data = data_of(grid)
    data.refuse_volume("field_of_view", "it casts shadows on a flat map. Use visible, or take one layer")
    refuse_lines(data, "field_of_view")
    data.refuse("field_of_view", "fences", reason="only whole cells cast shadows", advice="Use visible.")
    data.refuse_body("field_of_view", "the cells that it closes hide nothing")
    eye = as_cell(cell, data.shape)
    reach = math.inf if radius is None else as_amount(radius, "radius") * (1 + TOLERANCE)
    frame = data.frame
    if reach == math.inf or frame is None or not frame.measured:
        return _cast(data, eye, (reach, reach), (reach, 1, 0))
    if is_geographic(frame) or ground_of(frame):
        return _cast_on_globe(data, eye, reach)
    a, b, _, d, e, _ = frame.transform
    width = math.hypot(a, d)
    reach, tall, shear = reach / width, abs(a * e - b * d) / width**2, (a * b + d * e) / width**2
    return _cast(data, eye, (reach / tall, reach * math.hypot(1, shear / tall)), (reach, tall, shear))


def _cast(
    data: GridData, eye: Cell, box: tuple[float, float], ellipse: tuple[float, float, float]
) -> NDArray[np.bool_]:
    seen = allocate(data.shape, bool, "A field of view", 0)
    sides = int(min(box[0], _ANY_SIDE)), int(min(box[1], _ANY_SIDE))
    run(Shadowcast(data.plane, data.transposed_plane, seen, eye, sides, ellipse), seen.size)
    return seen


def _cast_on_globe(data: GridData, eye: Cell, reach: float) -> NDArray[np.bool_]:
    """Where cells differ in size, a radius is no ellipse. So each cell that is seen in the rows near is measured."""
    rows = int(min(reach / least_row_gap(data.frame, data.moves), _ANY_SIDE))
    seen = _cast(data, eye, (rows, math.inf), (math.inf, 1, 0))
    top = max(eye[0] - rows, 0)
    near = seen[top : eye[0] + rows + 1]
    for band in bands(near.shape):
        cells = cells_of(near[band]) + np.array([top + band.start, 0])
        lengths = spans(data.frame, data.moves, np.broadcast_to(eye, cells.shape), cells - eye)
        seen[tuple(cells.T)] = lengths <= reach
    return seen
