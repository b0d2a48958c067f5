"""Connected regions, held as labelled runs: 4 bytes a run, until someone asks for an array."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gridwave._kernels.regions import Runs
from gridwave.errors import RangeError
from gridwave.grid import planes
from gridwave.grid.arrays import allocate
from gridwave.grid.cells import CellArray, Shape, stack_shape, stacked
from gridwave.runtime.slices import bands
from gridwave.runtime.threads import in_threads

_CELLS_PER_WORKER = 1 << 21


class LabelledRuns:
    """The runs of a plane's set cells, which begin after each gap or else at `starts`.

    A solver separates and joins the `runs`, and then calls `number`. `bands` are rows of the stack.
    """

    def __init__(self, plane: planes.Plane, shape: Shape, starts: planes.Plane | None, workers: int) -> None:
        self.shape = shape
        self.stack = stack = stack_shape(shape)
        self.bands = list(bands(stack))
        self.workers = min(workers, stack[0] * stack[1] // _CELLS_PER_WORKER + 1)
        ranks = allocate((stack[0] * ((stack[1] + 63) // 64) + 1,), np.uint32, "Labelling this map")
        self.runs = runs = Runs(plane, starts, shape, ranks)
        self.joins = runs.joins
        for rows in self.bands:
            runs.count(rows.start, rows.stop)
        if runs.runs >= 2**31 - 1:
            raise RangeError("This map has too many runs of cells to number in int32. Use gridwave.distributed.")
        self._labels = allocate((runs.runs + 9,), np.uint32, "Labelling this map")
        self._labels[0] = self._labels[-8:] = 0
        runs.attach(self._labels)

    def number(self) -> "LabelledRuns":
        for rows in self.bands:
            self.runs.number(rows.start, rows.stop)
        return self

    @property
    def count(self) -> int:
        return self.runs.labels

    def labels_at(self, cells: CellArray) -> NDArray[np.uint32]:
        labels = np.empty(len(cells), np.uint32)
        self.runs.labels_at(stacked(cells, self.shape), labels)
        return labels

    def joins_many(self, starts: ArrayLike, goals: ArrayLike) -> bool:
        """As `joins`, which takes only lists: whether any of some set cells shares a label with any of the others."""
        has_start = np.zeros(self.count + 1, bool)
        has_start[self.labels_at(np.asarray(starts, np.int64))] = True
        return bool(has_start[self.labels_at(np.asarray(goals, np.int64))].any())

    def paint(self) -> NDArray[np.int32]:
        labels = allocate(self.stack, np.int32, "The labels", remedy="Crop the map, or use gridwave.distributed.")

        def paint_band(index: int) -> None:
            self.runs.paint(self.bands[index].start, labels[self.bands[index]])

        in_threads(paint_band, len(self.bands), self.workers)
        return labels.reshape(self.shape)

    def select(self, labels: NDArray[np.uint32], *, others: bool = False) -> planes.Mask:
        """A mask of the regions with these labels, or of the `others`. This uses the labels up."""
        chosen = np.full(self.count + 1, others, np.uint32)
        chosen[labels] = not others
        for part in bands((len(self._labels), 1)):
            self._labels[part] = chosen.take(self._labels[part])
        mask: planes.Mask = allocate(self.stack, bool, "A mask of this map")
        painted = np.empty((max(1, (1 << 16) // self.stack[1]), self.stack[1]), np.int32)
        for top in range(0, self.stack[0], len(painted)):
            band = painted[: self.stack[0] - top]
            self.runs.paint(top, band)
            np.not_equal(band, 0, out=mask[top : top + len(band)])
        return mask.reshape(self.shape)
