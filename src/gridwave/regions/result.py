"""The result of labelling."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gridwave._kernels.regions import count_edges, tally_rows
from gridwave.errors import InputError, brief
from gridwave.grid.arrays import allocate, as_numbers, frozen, shape_text
from gridwave.grid.cells import stack_shape
from gridwave.grid.geo.areas import sizes_of
from gridwave.grid.geo.data_arrays import to_data_array
from gridwave.grid.space import Space
from gridwave.pickling import Pickled
from gridwave.regions.wrapped import measure_across_edge
from gridwave.runtime.cached import cached_property
from gridwave.runtime.memory import guarded
from gridwave.runtime.slices import bands


@dataclass(frozen=True, eq=False, repr=False)
class Regions(Pickled, pickled_as="Regions"):
    """Labelled regions. In `labels`, 0 is background, and regions count from 1 in the order of their first cells.

    In each table, row i describes label i + 1. All the arrays are read-only.
    """

    space: Space
    labels: NDArray[np.int32]
    count: int

    def __post_init__(self) -> None:
        vars(self).update(labels=frozen(self.labels))

    @property
    def areas(self) -> NDArray[np.int64]:
        """How many cells each region has. `sizes` are in the map's units."""
        return self._measures[0]

    @cached_property
    @guarded
    def sizes(self) -> NDArray[np.float64]:
        """Each region's area, or volume, in the unit of the map's lengths. On a map in degrees, in square metres.

        >>> from gridwave import Grid, label
        >>> label(Grid([[True, False, True, True]], spacing=(2, 5))).sizes
        array([10., 20.])
        """
        return frozen(sizes_of(self.space.frame, self.labels, np.append(0, self.areas)))[1:]

    @property
    def boxes(self) -> NDArray[np.int64]:
        """Top, left, bottom and right; the last two are exclusive. In a volume, three starts and then three ends.

        A box that crosses a wrapped edge ends past it: columns 8, 9, 0 and 1 of ten run from 8 to 12.
        """
        return self._measures[1]

    @property
    def centroids(self) -> NDArray[np.float64]:
        """The mean (row, col), or (layer, row, col), of each region's cells, as they lie in its box."""
        return self._measures[2]

    @cached_property
    @guarded
    def perimeters(self) -> NDArray[np.int64]:
        """The cell edges around each region, and around its holes. In a volume, the faces."""
        perimeters = allocate((self.count + 1,), np.int64, "The perimeters", 0)
        for rows in self._stacked_bands():
            count_edges(self.labels, rows.start, rows.stop, perimeters)
        for wraps, first, last in self._edges():
            exposed = first != last if wraps else slice(None)
            np.add.at(perimeters, np.concatenate([first[exposed], last[exposed]]), 1)
        return frozen(perimeters[1:].copy())

    @cached_property
    @guarded
    def touches_border(self) -> NDArray[np.bool_]:
        """Whether each region reaches an edge of the map that isn't wrapped."""
        touches = np.zeros(self.count + 1, bool)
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
        is_chosen = np.zeros(self.count + 1, bool)
        given = as_numbers(list(chosen) if isinstance(chosen, set | frozenset) else chosen)
        if given.dtype == bool and given.shape == (self.count,):
            is_chosen[1:] = given
        elif given.ndim <= 1 and (given.dtype.kind in "iu" or not given.size):
            if (strays := given[(given < 1) | (given > self.count)]).size:
                raise InputError(f"There is no region {strays[0]}: the labels run from 1 to {self.count}.")
            is_chosen[given.astype(np.intp)] = True
        else:
            raise InputError(
                f"Choose regions by label, or by a boolean for each of the {self.count}; got {brief(chosen)}."
            )
        mask = allocate(self.labels.shape, bool, "A mask of these regions")
        for rows in bands(mask.shape):
            mask[rows] = is_chosen[self.labels[rows]]
        return mask

    @guarded
    def to_xarray(self) -> Any:
        """The labels as a DataArray, with the map's coordinates and CRS. Its `_FillValue` is the background, 0."""
        return to_data_array(self.labels, self.space.frame, "labels", 0)

    def _edges(self) -> list[tuple[bool, NDArray[np.int32], NDArray[np.int32]]]:
        if not self.labels.size:
            return []
        return [
            (wraps, self.labels.swapaxes(0, axis)[0], self.labels.swapaxes(0, axis)[-1])
            for axis, wraps in enumerate(self.space.moves.wrap)
        ]

    def _stacked_bands(self) -> list[slice]:
        return list(bands(stack_shape(self.labels.shape))) if self.count else []

    @cached_property
    @guarded
    def _measures(self) -> tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.float64]]:
        """The areas, boxes and centroids, which one pass finds."""
        count, axes, purpose = self.count + 1, self.labels.ndim, "The measures of these regions"
        areas = allocate((count,), np.int64, purpose, 0)
        boxes = allocate((count, 2 * axes), np.int64, purpose, 0)
        sums = allocate((count, axes), np.float64, purpose, 0)
        for rows in self._stacked_bands():
            tally_rows(self.labels, rows.start, rows.stop, areas, boxes, sums)
        for part in bands((self.count, axes)):
            for totals in sums[1:][part].T:
                totals /= areas[1:][part]
        for axis, wraps in enumerate(self.space.moves.wrap):
            if wraps:
                measure_across_edge(self.labels, axis, boxes, sums)
        return frozen(areas)[1:], frozen(boxes)[1:], frozen(sums)[1:]

    def __repr__(self) -> str:
        return f"<Regions: {self.count} in {shape_text(self.labels.shape)}>"
