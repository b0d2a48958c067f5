"""A grid's marks, as every kind of picture shows them."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import printable
from gridwave.grid import Grid
from gridwave.grid.cells import Cell, CellArray

_LONGEST_LABEL = 32


@dataclass(frozen=True)
class Place:
    name: str  # with nothing that a terminal would obey
    cells: CellArray
    pin: Cell  # the cell nearest its middle

    @property
    def label(self) -> str:
        return self.name if len(self.name) <= _LONGEST_LABEL else self.name[: _LONGEST_LABEL - 3] + "..."

    def blocks(self, factor: int, cols: int) -> NDArray[np.int64]:
        """Its blocks of `factor` × `factor` cells, numbered along rows of `cols`."""
        return np.unique((self.cells // factor) @ (cols, 1))


def places_of(grid: Grid) -> list[Place]:
    places = []
    for name, cells in grid.marks.items():
        row, col = cells[np.abs(cells - cells.mean(axis=0)).sum(axis=1).argmin()].tolist()
        places.append(Place(printable(name), cells, (row, col)))
    return places
