"""Arrays in chunks, and tasks that work on one chunk each."""

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import pairwise, product
from typing import Any

import dask
import dask.array as da
import numpy as np

from gridwave.errors import InputError, brief
from gridwave.formats.files import naming
from gridwave.grid import Grid
from gridwave.grid.arrays import check_sides
from gridwave.grid.costs import warn_of_lost_frame

_DEFAULT_CHUNK = 2048


@dataclass(frozen=True)
class CostGrid:
    array: Any
    charge: str
    nodata: float | None


def from_cost(array: Any, *, charge: str = "enter", nodata: float | None = None) -> CostGrid:
    """A grid of costs in chunks, as `Grid.from_cost` is in memory."""
    Grid.from_cost([[1]], charge=charge, nodata=nodata)  # to refuse bad options now, and not in a worker
    warn_of_lost_frame(array, stacklevel=2)
    array = as_chunked(array)
    if array.dtype.kind not in "iuf":
        raise InputError(f"Costs must be numbers; got {array.dtype}.")
    return CostGrid(array, charge, nodata)


def as_chunked(value: Any) -> Any:
    """A 2-D Dask array, from one, or from an xarray, a Zarr array or its path, or a NumPy array."""
    if isinstance(value, str | os.PathLike):
        from gridwave.formats.zarr_reading import StoredLayer

        with naming(os.fspath(value)):
            value = StoredLayer(os.fspath(value))
    value = value.data if hasattr(value, "dims") and hasattr(value, "data") else value
    if getattr(value, "ndim", None) != 2 or not all(side > 0 for side in value.shape):
        raise InputError(f"Expected a 2-D Dask, Zarr or xarray array of known size, with cells; got {brief(value)}.")
    check_sides(value.shape)
    if not isinstance(value, da.Array):
        # Whole stored chunks, joined until they are worth a task each.
        stored = getattr(value, "chunks", (1, 1))
        chunks = tuple(side * max(1, _DEFAULT_CHUNK // side) for side in stored)
        value = da.from_array(
            value, chunks, meta=None if isinstance(value, np.ndarray) else np.empty((0, 0), value.dtype)
        )
    if any(0 in sizes for sizes in value.chunks):
        value = value.rechunk(tuple(tuple(filter(None, sizes)) for sizes in value.chunks))
    return value


class Chunks:
    """An array's chunks, numbered row by row. A task holds no state, so a lost worker loses nothing."""

    def __init__(self, array: Any) -> None:
        self.array, self.shape = array, array.shape
        self.edges = [np.cumsum([0, *sizes]) for sizes in array.chunks]
        # top, left, bottom, right
        self.boxes = [
            (top, left, bottom, right)
            for (top, bottom), (left, right) in product(*(pairwise(edges.tolist()) for edges in self.edges))
        ]
        self.across = len(array.chunks[1])
        self._blocks = array.to_delayed().ravel()

    def owners(self, rows: Any, cols: Any) -> Any:
        down, right = (edges.searchsorted(at, "right") - 1 for edges, at in zip(self.edges, (rows, cols), strict=True))
        return down * self.across + right

    def run(self, task: Callable[[int], Callable[[Any], Any]], numbers: Iterable[int]) -> tuple[Any, ...]:
        """Call `task(number)` on each of these chunks, and gather the results."""
        return tuple(dask.compute(*(self._delayed(task, number) for number in numbers)))

    def assemble(self, task: Callable[[int], Callable[[Any], Any]], dtype: Any) -> Any:
        """The lazy array whose chunks are `task(number)` of these."""
        parts = [
            da.from_delayed(self._delayed(task, number), (bottom - top, right - left), dtype)
            for number, (top, left, bottom, right) in enumerate(self.boxes)
        ]
        return da.block([parts[first : first + self.across] for first in range(0, len(parts), self.across)])

    def _delayed(self, task: Callable[[int], Callable[[Any], Any]], number: int) -> Any:
        return dask.delayed(task(number), pure=False)(self._blocks[number])
