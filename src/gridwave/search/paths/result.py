"""The result of a search for one route."""

from collections.abc import Hashable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.grid import Frame
from gridwave.grid.cells import Cell, CellArray
from gridwave.pickling import Pickled


class Path(Pickled, pickled_as="Path"):
    """A route: `cells` is an (n, 2) array with both ends, and `cost` is an int where steps are counted.

    Under rules, `states` holds the state on arrival at each cell. `method` and `explored` say how the
    route was found. Iterating gives (row, col) tuples.
    """

    __slots__ = ("_frame", "cells", "cost", "explored", "method", "states")

    def __init__(
        self,
        cells: CellArray,
        cost: float,
        method: str,
        explored: int,
        frame: Frame | None = None,
        states: list[Hashable] | None = None,
    ) -> None:
        self.cells = cells
        self.cost = cost
        self.method = method
        self.explored = explored
        self.states = states
        self._frame = frame

    def _parts(self) -> dict[str, Any]:
        names = "cells", "cost", "method", "explored", "states"
        return {name: getattr(self, name) for name in names} | {"frame": self._frame}

    @property
    def steps(self) -> int:
        """The number of moves."""
        return len(self.cells) - 1

    def __len__(self) -> int:
        return len(self.cells)

    def __iter__(self) -> Iterator[Cell]:
        return zip(self.cells[:, 0].tolist(), self.cells[:, 1].tolist(), strict=True)

    def __getitem__(self, index: Any) -> Any:
        cells = self.cells[index].tolist()
        return list(map(tuple, cells)) if isinstance(index, slice) else tuple(cells)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self.cells, dtype, copy=copy)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Path):
            return NotImplemented
        return (self.cost, self.states) == (other.cost, other.states) and np.array_equal(self.cells, other.cells)

    def __repr__(self) -> str:
        return f"<Path {self[0]} to {self[-1]}: {self.steps} steps, cost {self.cost:.10g}>"
