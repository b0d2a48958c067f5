"""A grid's marks, as every kind of picture shows them."""

from dataclasses import dataclass

import numpy as np

from gridwave.errors import printable
from gridwave.grid import Grid
from gridwave.grid.cells import Cell, CellArray

_LONGEST_LABEL = 32


@dataclass(frozen=True)
class Mark:
    name: str  # with nothing that a terminal would obey
    cells: CellArray
    pin: Cell  # the cell nearest its middle

    @property
    def label(self) -> str:
        return self.name if len(self.name) <= _LONGEST_LABEL else self.name[: _LONGEST_LABEL - 3] + "..."


def marks_of(grid: Grid) -> list[Mark]:
    return [Mark(printable(name), cells, middle_of(cells)) for name, cells in grid.marks.items()]


def middle_of(cells: CellArray) -> Cell:
    """The one among these cells that is nearest their mean."""
    return tuple(cells[np.abs(cells - cells.mean(axis=0)).sum(axis=1).argmin()].tolist())
