"""The seams: the lines of cells within one move of a chunk's edge. They are all that the caller holds of a map."""

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import DTypeLike, NDArray

from gridwave.distributed.chunks import Box, Chunks, corner_of
from gridwave.errors import InputError
from gridwave.grid import Grid
from gridwave.grid.arrays import allocate
from gridwave.grid.cells import CellArray

# Some whole lines across one axis of a box: their places along that axis, and the values on them.
Strip: TypeAlias = tuple[NDArray[np.intp], NDArray[Any]]


class Seams:
    """A value for each cell of the seams. Each axis has an array of its own, so where seams cross there are copies."""

    def __init__(self, chunks: Chunks, depth: int, dtype: DTypeLike, fill: float | None = None) -> None:
        self._shape = shape = chunks.shape
        self._lines = [
            np.unique((edges[:, None] + np.arange(-depth, depth)).clip(0, side - 1))
            for edges, side in zip(chunks.edges, shape, strict=True)
        ]
        shapes = [(*shape[:axis], len(lines), *shape[axis + 1 :]) for axis, lines in enumerate(self._lines)]
        self._values = [allocate(sides, dtype, "The chunks' edges", fill, "Use larger chunks.") for sides in shapes]

    def store(self, box: Box, rim: Sequence[NDArray[Any]]) -> None:
        """Take in a chunk's `rim_of`."""
        for axis, values in enumerate(rim):
            self._values[axis][self._find(box, axis)[1]] = values

    def strip(self, box: Box, axis: int) -> Strip:
        """A box may reach past the map's edges, and then wraps."""
        places, index = self._find(box, axis)
        return places, self._values[axis][index]

    def strips(self, box: Box) -> list[Strip]:
        return [self.strip(box, axis) for axis in range(len(box))]

    def lower(self, cells: CellArray, values: NDArray[Any]) -> NDArray[np.bool_]:
        """Give each of these cells its value if that is less than it has, and say which were."""
        is_less = np.zeros(len(cells), bool)
        for axis, (lines, held) in enumerate(zip(self._lines, self._values, strict=True)):
            here = np.isin(cells[:, axis], lines)
            index = cells[here]
            index[:, axis] = lines.searchsorted(index[:, axis])
            flat = np.ravel_multi_index(tuple(index.T), held.shape)
            is_less[here] = values[here] < held.take(flat)
            np.minimum.at(held.reshape(-1), flat, values[here])
        return is_less

    def _find(self, box: Box, axis: int) -> tuple[NDArray[np.intp], Any]:
        index = [np.arange(lines.start, lines.stop) % side for lines, side in zip(box, self._shape, strict=True)]
        places = np.isin(index[axis], self._lines[axis]).nonzero()[0]
        index[axis] = self._lines[axis].searchsorted(index[axis][places])
        return places, np.ix_(*index)


def rim_of(block: NDArray[Any], depth: int) -> list[NDArray[Any]]:
    """A chunk's share of the seams, across each axis."""
    ends = (np.union1d(np.arange(side)[:depth], np.arange(side)[-depth:]) for side in block.shape)
    return [block.take(places, axis) for axis, places in enumerate(ends)]


def gathered(chunks: Chunks, depth: int, rims: Sequence[Sequence[NDArray[Any]]]) -> Seams:
    """From the `rim_of` each chunk."""
    seams = Seams(chunks, depth, rims[0][0].dtype)
    for box, rim in zip(chunks.boxes, rims, strict=True):
        seams.store(box, rim)
    return seams


def with_halo(box: Box, depth: int, shape: tuple[int, ...], wrap: tuple[bool, ...]) -> Box:
    """The box and the cells within `depth` of it. It reaches past the map's edges only where they wrap."""
    return tuple(
        range(lines.start - depth, lines.stop + depth)
        if wraps
        else range(max(lines.start - depth, 0), min(lines.stop + depth, side))
        for lines, side, wraps in zip(box, shape, wrap, strict=True)
    )


def chunk_grid(constructor: Callable[..., Grid], box: Box, blocks: Sequence[NDArray[Any]]) -> Grid:
    """The grid of one chunk. An error names a cell of the chunk, so it must say which chunk that is."""
    try:
        return constructor(*blocks)
    except InputError as error:
        raise InputError(f"In the chunk whose cell {(0,) * len(box)} is {corner_of(box)}: {error}") from None
