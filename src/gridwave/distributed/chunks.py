"""Arrays in chunks, and tasks that work on one chunk each."""

import math
import os
from collections.abc import Callable, Iterable
from itertools import pairwise, product
from typing import Any, TypeAlias

import dask
import dask.array as da
import numpy as np
from numpy.typing import NDArray

from gridwave.errors import InputError, TooLargeError, brief
from gridwave.formats.files import Source, naming
from gridwave.formats.request import Request
from gridwave.grid.arrays import check_sides
from gridwave.grid.cells import CellArray
from gridwave.grid.geo.data_arrays import is_xarray
from gridwave.grid.geo.xarrays import decoded_values
from gridwave.pickling import stand_in

MOST_CHUNKS = 4_000_000  # of the default size, they hold a map four million cells square
_DEFAULT_CHUNK = 2048
_VOLUME_CHUNK = 256

Box: TypeAlias = tuple[range, ...]  # the lines that it covers, along each axis
Task: TypeAlias = Callable[[int], Callable[..., Any]]  # from a chunk's number to a function of its blocks


def as_chunked(value: Any, *, says_volume: bool = False) -> Any:
    """A Dask array of two or three axes, from one, or from an xarray, a Zarr array or its path, or a NumPy array."""
    if isinstance(value, str | os.PathLike):
        value = open_layer(value, says_volume=says_volume, needs_frame=False)
    elif is_xarray(value) and not hasattr(value, "data_vars"):
        value, _ = decoded_values(value)
    if getattr(value, "ndim", None) not in (2, 3) or not all(side > 0 for side in value.shape):
        raise InputError(
            f"Expected a 2-D or 3-D Dask, Zarr or xarray array of known size, with cells; got {brief(value)}."
        )
    check_sides(value.shape)
    if isinstance(value, da.Array):
        _check_tasks(value.npartitions, value.shape)
    else:
        meta = None if isinstance(value, np.ndarray) else np.empty((0,) * value.ndim, value.dtype)
        sides = _task_sides(getattr(value, "chunks", (1,) * value.ndim))
        _check_tasks(math.prod(-(-whole // side) for whole, side in zip(value.shape, sides, strict=True)), value.shape)
        value = da.from_array(value, sides, meta=meta)
    if any(0 in sizes for sizes in value.chunks):
        value = value.rechunk(tuple(tuple(filter(None, sizes)) for sizes in value.chunks))
    return value


def open_layer(path: str | os.PathLike[str], **asked: Any) -> Any:
    from gridwave.formats.arrays.zarr_stores import StoredLayer

    with naming(os.fspath(path)):
        return StoredLayer(Request(Source(os.fspath(path)), {}, **asked))


def _check_tasks(count: int, shape: tuple[int, ...]) -> None:
    """The caller makes a task for each chunk before any work begins."""
    if count > MOST_CHUNKS:
        raise TooLargeError(
            f"This array, of shape {shape}, is in {count:,} chunks, and may be in up to {MOST_CHUNKS:,}. "
            "Use larger chunks, or crop it."
        )


def _task_sides(stored: tuple[int, ...]) -> tuple[int, ...]:
    """Whole stored chunks, joined until they are worth a task each."""
    if len(stored) == 2:
        return tuple(side * max(1, _DEFAULT_CHUNK // side) for side in stored)
    # A scan is often stored a layer to a chunk, and a pile of whole layers would outgrow a worker.
    return tuple(side * (_VOLUME_CHUNK // side) or _VOLUME_CHUNK for side in stored)


class Chunks:
    """The chunks that some arrays share, numbered in row order. Tasks keep no state for a worker to lose."""

    def __init__(self, *arrays: Any) -> None:
        self.shape: tuple[int, ...] = arrays[0].shape
        self.counts: tuple[int, ...] = arrays[0].numblocks  # along each axis
        self.edges = [np.cumsum([0, *sizes]) for sizes in arrays[0].chunks]
        lines = ([range(*ends) for ends in pairwise(edges.tolist())] for edges in self.edges)
        self.boxes: list[Box] = list(product(*lines))
        self._blocks = [array.to_delayed().ravel() for array in arrays]

    def owners(self, cells: CellArray) -> NDArray[np.intp]:
        places = [edges.searchsorted(at, "right") - 1 for edges, at in zip(self.edges, cells.T, strict=True)]
        return np.asarray(np.ravel_multi_index(places, self.counts))

    def run(self, task: Task, numbers: Iterable[int] | None = None) -> tuple[Any, ...]:
        """Call `task(number)` on each of these chunks, by default all, and gather the results."""
        numbers = range(len(self.boxes)) if numbers is None else numbers
        return tuple(dask.compute(*(self._delayed(task, number) for number in numbers)))

    def assemble(self, task: Task, dtype: Any) -> Any:
        """The lazy array whose chunks are `task(number)` of these."""
        parts: list[Any] = [
            da.from_delayed(self._delayed(task, number), tuple(map(len, box)), dtype)
            for number, box in enumerate(self.boxes)
        ]
        for count in self.counts[:0:-1]:
            parts = [parts[first : first + count] for first in range(0, len(parts), count)]
        return da.block(parts)

    def _delayed(self, task: Task, number: int) -> Any:
        return dask.delayed(task(number), pure=False)(*(blocks[number] for blocks in self._blocks))


def corner_of(box: Box) -> tuple[int, ...]:
    return tuple(lines.start for lines in box)


stand_in(__name__)
