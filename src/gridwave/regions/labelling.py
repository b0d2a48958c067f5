"""Regions of an image: all of them, the enclosed ones, and the holes."""

from typing import Any

import numpy as np

from gridwave.grid import planes
from gridwave.grid.arrays import as_workers
from gridwave.grid.grid import GridLike
from gridwave.regions.images import Image, read_image
from gridwave.regions.regions import Regions
from gridwave.runtime.slices import Progress, bands
from gridwave.search.components import Components


def label(
    image: GridLike,
    *,
    connectivity: int | None = None,
    by_value: bool = False,
    background: Any = 0,
    wrap: bool | tuple[bool, bool] | None = None,
    workers: int | None = None,
    progress: Progress | None = None,
) -> Regions:
    """Number the connected regions of an array's non-zero cells, or of a grid's open cells.

    `connectivity` is 4 or 8; by default it is 4 for an array, and what its moves connect for a grid.
    `by_value` keeps different values apart, and `background=None` then labels every cell.

    >>> regions = label([[1, 1, 0], [0, 0, 1]])
    >>> regions.labels
    array([[1, 1, 0],
           [0, 0, 2]], dtype=int32)
    >>> regions.areas
    array([2, 1])
    """
    read, threads = read_image(image, connectivity, by_value, background, wrap), as_workers(workers)
    if 0 in read.shape:
        return Regions(np.zeros(read.shape, np.int32), 0, read.moves.wrap, None)
    values = None if read.values is None else read.values.__getitem__
    parts = Components(read.plane, read.shape, read.moves, values, threads, progress)
    return Regions(parts.paint(), parts.count, read.moves.wrap, read.frame)


def enclosed(mask: GridLike, *, connectivity: int | None = None, progress: Progress | None = None) -> planes.Mask:
    """The foreground that isn't connected to the border.

    >>> enclosed([[0, 0, 0, 1], [0, 1, 0, 1], [0, 0, 0, 0]]).nonzero()
    (array([1]), array([1]))
    """
    return _enclosed(read_image(mask, connectivity), progress)


def fill_holes(mask: GridLike, *, connectivity: int | None = None, progress: Progress | None = None) -> planes.Mask:
    """The foreground, with the background that it encloses. `connectivity` is the background's.

    >>> bool(fill_holes([[0, 1, 0], [1, 0, 1], [0, 1, 0]])[1, 1])
    True
    """
    image = read_image(mask, connectivity)
    filled = _enclosed(image.inverted(), progress) if 0 not in image.shape else np.zeros(image.shape, bool)
    for rows in bands(image.shape):
        filled[rows] |= planes.unpack_band(image.plane, rows, image.shape[1])
    return filled


def _enclosed(image: Image, progress: Progress | None) -> planes.Mask:
    if 0 in image.shape:
        return np.zeros(image.shape, bool)
    parts = Components(image.plane, image.shape, image.moves, progress=progress)
    border = [np.empty((0, 2), np.int64)]
    for axis, wraps in enumerate(image.moves.wrap):
        for end in () if wraps else (0, image.shape[axis] - 1):
            border.append(np.full((image.shape[1 - axis], 2), end, np.int64))
            border[-1][:, 1 - axis] = np.arange(image.shape[1 - axis])
    return parts.select(parts.labels_at(np.concatenate(border)), others=True)
