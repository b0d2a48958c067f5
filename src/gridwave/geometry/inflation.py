"""Room around walls, for travellers who are wider than a point."""

from __future__ import annotations

import math
from typing import Any

from gridwave.errors import InputError, brief, option
from gridwave.geometry.clearance import cell_sizes
from gridwave.grid import Grid
from gridwave.grid.arrays import TOLERANCE, as_amount, as_count, as_flag
from gridwave.grid.bodies import Body
from gridwave.grid.cache import Edit
from gridwave.grid.cells import AXIS_NAMES, Shape
from gridwave.grid.grid import GridLike, as_grid, data_of, from_data
from gridwave.runtime.memory import guarded
from gridwave.runtime.slices import Progress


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
    ball, and `size` is (layers, rows, columns). A block pays for the dearest cell under it.

    The copy remembers its map, so its edits and `avoid` name cells of that map, and the body keeps clear of them.

    >>> inflate([[False, True, True, True]], 0.6).passable
    array([[False, False,  True,  True]])
    >>> inflate([[False, True, True, True]], size=(1, 2)).passable
    array([[False,  True,  True, False]])
    """
    grid, edge = as_grid(grid), as_flag(edge, "edge")
    if (radius is None) == (size is None):
        raise InputError(f"inflate takes either a radius or a size, such as {option('size', (2, 2))}.")
    data = data_of(grid)
    data.refuse_body("inflate", "it has a body already", "Inflate the map itself, once, by the whole size.")
    data.refuse("inflate", "fences", "move_costs")
    if data.heights and data.heights.max_slope < math.inf:
        raise InputError(f"inflate can't honour {option('max_slope')}: it keeps clear of walls, and a cliff isn't one.")
    if size is None:
        reach = as_amount(radius, "radius") * (1 + TOLERANCE)
        body = Body(grid.shape, grid.moves.wrap, edge, reach=reach, sizes=cell_sizes(grid, "inflate"))
    else:
        data.refuse_hexes("inflate")
        body = Body(grid.shape, grid.moves.wrap, True, sides=_as_sides(size, grid.shape))
    parts: dict[str, Any] = {"plane": body.room(data.plane, progress), "costs": body.costs(data.costs)}
    if max(body.box) > 1:  # or else it is a point, which every search can take
        parts |= {"body": body, "bare": data}
        if (outside := data.conventions.outside) is not None and outside.any() and not (outside & data.plane).any():
            # What was closed round a pictured maze is no wall to keep clear of.
            parts |= {"plane": body.room(data.plane | outside) & data.plane, "bare": None}
    return from_data(data.edited(Edit(opens=False, cells=None), **parts))


def _as_sides(size: Any, shape: Shape) -> Shape:
    if not (isinstance(size, tuple | list) or getattr(size, "ndim", 0) == 1) or len(size) != len(shape):
        raise InputError(f"{option('size')} must be ({', '.join(AXIS_NAMES[-len(shape) :])}); got {brief(size)}.")
    # A side that is longer still fits nowhere, just the same.
    return tuple(min(as_count(side, "Each side of size", 1), most + 1) for side, most in zip(size, shape, strict=True))
