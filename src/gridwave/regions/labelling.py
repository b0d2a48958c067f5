"""Regions of an image: all of them, the enclosed ones, and the holes."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from gridwave.grid import planes
from gridwave.grid.arrays import as_flag, as_workers
from gridwave.grid.cells import CellArray, Shape
from gridwave.grid.grid import GridLike
from gridwave.grid.space import space_of
from gridwave.regions.images import Image, read_image
from gridwave.regions.result import Regions
from gridwave.runtime.memory import guarded
from gridwave.runtime.slices import Progress, Reporter, bands


@guarded
def label(
    image: GridLike,
    *,
    connectivity: int | None = None,
    by_value: bool = False,
    background: Any = 0,
    wrap: bool | tuple[bool, ...] | None = None,
    workers: int | None = None,
    progress: Progress | None = None,
) -> Regions:
    """Number the connected regions of an array's non-zero cells, or of a grid's open cells.

    `connectivity` is 4 or 8, and in a volume 6, 18 or 26. By default it is the least for an array, and what its
    moves connect for a grid.
    `by_value` keeps different values apart, and `background=None` then labels every cell.

    >>> regions = label([[1, 1, 0], [0, 0, 1]])
    >>> regions.labels
    array([[1, 1, 0],
           [0, 0, 2]], dtype=int32)
    >>> regions.areas
    array([2, 1])
    """
    by_value = as_flag(by_value, "by_value")
    read, threads = read_image(image, connectivity, by_value, background, wrap), as_workers(workers)
    space = space_of(read.data, read.data.moves)
    if read.is_empty:
        Reporter(progress, 1).finish()
        return Regions(space, np.zeros(space.shape, np.int32), 0)
    regions = read.regions(threads, progress)
    return Regions(space, regions.paint(), regions.count)


@guarded
def enclosed(mask: GridLike, *, connectivity: int | None = None, progress: Progress | None = None) -> planes.Mask:
    """The foreground that isn't connected to the border.

    >>> enclosed([[0, 0, 0, 1], [0, 1, 0, 1], [0, 0, 0, 0]]).nonzero()
    (array([1]), array([1]))
    """
    return _enclosed(read_image(mask, connectivity), progress)


@guarded
def fill_holes(mask: GridLike, *, connectivity: int | None = None, progress: Progress | None = None) -> planes.Mask:
    """The foreground, with the background that it encloses. `connectivity` is the background's.

    >>> bool(fill_holes([[0, 1, 0], [1, 0, 1], [0, 1, 0]])[1, 1])
    True
    """
    image = read_image(mask, connectivity)
    # These say how open cells join, and nothing of the walls, which are the background here.
    image.data.refuse("fill_holes", "fences", "links", "heights", "move_costs")
    filled = _enclosed(image if image.is_empty else image.inverted(), progress)
    for rows in bands(image.data.shape):
        filled[rows] |= image.data.open_band(rows)
    return filled


def _enclosed(image: Image, progress: Progress | None) -> planes.Mask:
    if image.is_empty:
        Reporter(progress, 1).finish()
        return np.zeros(image.data.shape, bool)
    regions = image.regions(progress=progress)
    labels = [regions.labels_at(cells) for cells in _border(image.data.shape, image.data.moves.wrap)]
    return regions.select(np.concatenate([np.empty(0, np.uint32), *labels]), others=True)


def _border(shape: Shape, wrap: tuple[bool, ...]) -> Iterator[CellArray]:
    """The cells of the sides that don't wrap, a band at a time."""
    for axis, wraps in enumerate(wrap):
        side = (*shape[:axis], 1, *shape[axis + 1 :])
        for end in () if wraps else {0, shape[axis] - 1}:
            for band in bands(side):
                cells = np.indices((band.stop - band.start, *side[1:]), np.int64).reshape(len(shape), -1).T
                cells[:, 0] += band.start
                cells[:, axis] = end
                yield cells
