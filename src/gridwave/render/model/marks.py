"""A grid's marks, as every kind of picture shows them."""

from dataclasses import dataclass

import numpy as np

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


def places_of(grid: Grid) -> list[Place]:
    places = []
    for name, cells in grid.marks.items():
        pin = cells[np.abs(cells - cells.mean(axis=0)).sum(axis=1).argmin()].tolist()
        places.append(Place(printable(name), cells, tuple(pin)))
    return places
