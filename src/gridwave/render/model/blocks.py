"""Which cells of a map each square of a picture stands for."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.grid.cells import CellArray, Shape

MOST_PANELS = 24  # a volume with more layers is drawn as projections


@dataclass(frozen=True, eq=False, repr=False)
class Blocks:
    """A table of blocks, each of `factor` × `factor` cells.

    A volume gives a panel of blocks for `every` so many layers, from its `first_layer`, one below another. In a
    projection there is one panel, whose blocks reach right `through` an axis.
    """

    cells: Shape
    factor: int = 1
    every: int = 1
    through: int | None = None
    first_layer: int = 0

    @property
    def axes(self) -> list[int]:
        """The map's axes that run down a panel, and across it."""
        return [axis for axis in range(len(self.cells)) if axis != self.through][-2:]

    @property
    def has_panels(self) -> bool:
        return len(self.cells) == 3 and self.through is None

    @property
    def is_reduced(self) -> bool:
        return self.factor > 1 or self.every > 1

    @property
    def panels(self) -> int:
        return math.ceil((self.cells[0] - self.first_layer) / self.every) if self.has_panels else 1

    @property
    def panel_shape(self) -> tuple[int, int]:
        rows, cols = (math.ceil(self.cells[axis] / self.factor) for axis in self.axes)
        return rows, cols

    @property
    def shape(self) -> tuple[int, int]:
        rows, cols = self.panel_shape
        return self.panels * rows, cols

    @property
    def sizes(self) -> NDArray[np.int64]:
        """How many cells each block has. Those at the far edges may have fewer."""
        heights, widths = (np.diff([*range(0, self.cells[axis], self.factor), self.cells[axis]]) for axis in self.axes)
        depth = 1 if self.through is None else self.cells[self.through]
        return np.outer(np.tile(heights, self.panels) * depth, widths)

    def of(self, cells: CellArray) -> CellArray:
        """The row and column of each cell's block."""
        blocks = cells[:, self.axes] // self.factor
        if self.has_panels:
            blocks[:, 0] += (cells[:, 0] - self.first_layer).clip(0) // self.every * self.panel_shape[0]
        return np.ascontiguousarray(blocks)

    def along(self, cells: CellArray, points: NDArray[np.float64] | None) -> NDArray[Any]:
        """As `of`, but with fractions if the line passes its cells at `points`."""
        if points is None:
            return self.of(cells)
        places = ((points[:, self.axes] + 0.5) / self.factor - 0.5).clip(0, np.array(self.panel_shape) - 1)
        return np.asarray(self.of(cells) - cells[:, self.axes] // self.factor + places)

    def numbers_of(self, cells: CellArray) -> NDArray[np.int64]:
        """The blocks that hold these cells, each once, numbered along rows."""
        return np.unique(self.of(cells) @ (self.shape[1], 1))

    def first_cells(self, blocks: CellArray) -> CellArray:
        panels, rows = np.divmod(blocks[:, 0], self.panel_shape[0])
        cells = np.zeros((len(blocks), len(self.cells)), np.int64)
        cells[:, 0] = self.first_layer + panels * self.every
        cells[:, self.axes] = np.column_stack([rows, blocks[:, 1]]) * self.factor
        return cells

    def reduce(self, band_of: Callable[[slice], NDArray[Any]], combine: np.ufunc = np.maximum) -> NDArray[Any]:
        """Each block's values combined. `band_of` gives those of a slice of the map's first axis."""
        if self.has_panels:
            layers = range(self.first_layer, self.cells[0], self.every)
            return np.concatenate([self._shrunk(band_of(slice(at, at + 1))[0], combine) for at in layers])
        length, across = self.cells[0], math.prod(self.cells[1:])
        height = self.factor * max(1, (1 << 19) // (across * self.factor))
        parts: list[NDArray[Any]] = []
        for top in range(0, length, height):
            band = band_of(slice(top, min(top + height, length)))
            part = self._shrunk(band if self.through is None else combine.reduce(band, self.through), combine)
            parts.append(combine(parts.pop(), part) if self.through == 0 and parts else part)
        return np.concatenate(parts)

    def _shrunk(self, table: NDArray[Any], combine: np.ufunc) -> NDArray[Any]:
        factor = self.factor
        if factor == 1:
            return table
        table = np.stack([combine.reduce(table[at : at + factor]) for at in range(0, len(table), factor)])
        return combine.reduceat(table, np.arange(0, table.shape[1], factor), axis=1)


def is_projected(shape: Shape) -> bool:
    return len(shape) == 3 and shape[0] > MOST_PANELS


def whole_blocks(shape: Shape) -> Blocks:
    """A block for each cell, or in a deep volume, for each line of cells through its layers."""
    return Blocks(shape, through=0 if is_projected(shape) else None)
