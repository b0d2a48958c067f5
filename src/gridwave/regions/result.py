"""The result of labelling."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gridwave._kernels.regions import count_edges, tally_rows
from gridwave.errors import InputError, brief
from gridwave.grid import Frame
from gridwave.grid.arrays import allocate, as_numbers, frozen, shape_text
from gridwave.grid.cells import stack_shape
from gridwave.grid.data_arrays import to_data_array
from gridwave.pickling import Pickled
from gridwave.runtime.memory import guarded
from gridwave.runtime.slices import bands


class Regions(Pickled, pickled_as="Regions"):
    """Labelled regions. In each table, row i describes label i + 1. All the arrays are read-only."""

    def __init__(self, labels: NDArray[np.int32], count: int, wrap: tuple[bool, ...], frame: Frame | None) -> None:
        self._labels, self._count, self._wrap, self._frame = frozen(labels), count, wrap, frame

    def _parts(self) -> dict[str, Any]:
        return {name: getattr(self, f"_{name}") for name in ("labels", "count", "wrap", "frame")}

    @property
    def labels(self) -> NDArray[np.int32]:
        """0 is background. Regions count from 1, in the order of their first cells."""
        return self._labels

    @property
    def count(self) -> int:
        return self._count

    @cached_property
    def areas(self) -> NDArray[np.int64]:
        return self._measures[0]

    @cached_property
    def boxes(self) -> NDArray[np.int64]:
        """Top, left, bottom and right; the last two are exclusive. In a volume, three starts and then three ends."""
        return self._measures[1]

    @cached_property
    def centroids(self) -> NDArray[np.float64]:
        """The mean (row, col), or (layer, row, col), of each region's cells."""
        return self._measures[2]

    @cached_property
    @guarded
    def perimeters(self) -> NDArray[np.int64]:
        """The cell edges around each region, and around its holes. In a volume, the faces."""
        perimeters = allocate((self._count + 1,), np.int64, "The perimeters", 0)
        for rows in self._stacked_bands():
            count_edges(self._labels, rows.start, rows.stop, perimeters)
        for wraps, first, last in self._edges():
            exposed = first != last if wraps else slice(None)
            np.add.at(perimeters, np.concatenate([first[exposed], last[exposed]]), 1)
        return frozen(perimeters[1:].copy())

    @cached_property
    @guarded
    def touches_border(self) -> NDArray[np.bool_]:
        """Whether each region reaches an edge of the map that isn't wrapped."""
        touches = np.zeros(self._count + 1, bool)
        for wraps, first, last in self._edges():
            if not wraps:
                touches[first] = touches[last] = True
        return frozen(touches[1:].copy())

    @guarded
    def mask(self, chosen: ArrayLike) -> NDArray[np.bool_]:
        """The cells of some regions, chosen by a boolean for each or by their labels.

        >>> from gridwave import label
        >>> regions = label([[1, 0, 1, 1]])
        >>> regions.mask(regions.areas > 1)
        array([[False, False,  True,  True]])
        """
        is_chosen = np.zeros(self._count + 1, bool)
        given = as_numbers(list(chosen) if isinstance(chosen, set | frozenset) else chosen)
        if given.dtype == bool and given.shape == (self._count,):
            is_chosen[1:] = given
        elif given.ndim <= 1 and (given.dtype.kind in "iu" or not given.size):
            if (strays := given[(given < 1) | (given > self._count)]).size:
                raise InputError(f"There is no region {strays[0]}: the labels run from 1 to {self._count}.")
            is_chosen[given.astype(np.intp)] = True
        else:
            raise InputError(
                f"Choose regions by label, or by a boolean for each of the {self._count}; got {brief(chosen)}."
            )
        mask = allocate(self._labels.shape, bool, "A mask of these regions")
        for rows in bands(mask.shape):
            mask[rows] = is_chosen[self._labels[rows]]
        return mask

    @guarded
    def to_xarray(self) -> Any:
        """The labels as a DataArray, with the map's coordinates and CRS. Its `_FillValue` is the background, 0."""
        return to_data_array(self._labels, self._frame, "labels", 0)

    def _edges(self) -> list[tuple[bool, NDArray[np.int32], NDArray[np.int32]]]:
        if not self._labels.size:
            return []
        return [
            (wraps, self._labels.swapaxes(0, axis)[0], self._labels.swapaxes(0, axis)[-1])
            for axis, wraps in enumerate(self._wrap)
        ]

    def _stacked_bands(self) -> list[slice]:
        return list(bands(stack_shape(self._labels.shape))) if self._count else []

    @cached_property
    @guarded
    def _measures(self) -> tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.float64]]:
        """The areas, boxes and centroids, which one pass finds."""
        count, axes, purpose = self._count + 1, self._labels.ndim, "The measures of these regions"
        areas = allocate((count,), np.int64, purpose, 0)
        boxes = allocate((count, 2 * axes), np.int64, purpose, 0)
        sums = allocate((count, axes), np.float64, purpose, 0)
        for rows in self._stacked_bands():
            tally_rows(self._labels, rows.start, rows.stop, areas, boxes, sums)
        for part in bands((self._count, axes)):
            for totals in sums[1:][part].T:
                totals /= areas[1:][part]
        return frozen(areas)[1:], frozen(boxes)[1:], frozen(sums)[1:]

    def __repr__(self) -> str:
        return f"<Regions: {self._count} in {shape_text(self._labels.shape)}>"
