"""The result of a search for one route."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import brief
from gridwave.grid.cells import Cell, CellArray, is_integer
from gridwave.grid.space import Space
from gridwave.pickling import Pickled
from gridwave.runtime import memory
from gridwave.runtime.cached import cached_property
from gridwave.search.paths.terms import NO_TERMS, Terms


class Stops(NamedTuple):
    """A route without its waits."""

    cells: CellArray
    arrivals: NDArray[np.int64]  # the index of each among the route's cells


class Path(Pickled, pickled_as="Path"):
    """A route: `cells` is an (n, 2) or (n, 3) array with both ends, and `cost` is an int where steps are counted.

    Under rules, `states` holds the state on arrival at each cell. `method` and `explored` say how the
    route was found, and `trace`, if it was asked for, holds the cells in the order that the method expanded them.
    Iterating gives the cells as tuples. In time, `cells[i]` is the place at tick `depart + i`, and `cells` is
    built when first read, since a wait may be very long.

    With `moves="any"` the route is the line through `points`, and `cells` is a chain of open neighbours along it.
    `method` is then "exact" or "eikonal".
    """

    # Only some searches set these.
    states: list[Hashable] | None = None
    trace: CellArray | None = None
    depart: int = 0
    link_steps: tuple[int, ...] = ()  # which steps took a link
    terms: Terms = NO_TERMS
    line: NDArray[np.float64] | None = None  # the points, if they aren't the cells
    _stops: tuple[CellArray, NDArray[np.int64]]  # in time, what `cells` is built from

    def __init__(self, space: Space, cells: CellArray, cost: float, method: str, explored: int) -> None:
        self.space = space
        self.cells = cells
        self.cost = cost
        self.method = method
        self.explored = explored

    def _parts(self) -> dict[str, Any]:
        return {name: part for name, part in vars(self).items() if name != "_stops" or not self._has_cells}

    @classmethod
    def _from_parts(cls, parts: dict[str, Any]) -> Self:
        path = object.__new__(cls)
        vars(path).update(parts)
        return path

    @property
    def _has_cells(self) -> bool:
        return "cells" in vars(self)

    @cached_property
    def cells(self) -> CellArray:
        """Every cell of the route, with both ends. In time, there is one for each tick."""
        cells, arrivals = self._stops
        remedy = "Its cost, steps and length need none, and nor does one cell, as path[i]."
        memory.require(cells[0].nbytes * len(self), f"A path of {self.steps:,} ticks", remedy)
        return cells.repeat(np.diff(arrivals, append=len(self)), axis=0)

    @property
    def points(self) -> NDArray[np.float64]:
        """The line to follow, as floats in cell coordinates. Unless the moves are "any", it equals `cells`."""
        return self.cells.astype(np.float64) if self.line is None else self.line

    @property
    def steps(self) -> int:
        """The number of moves, and in time, of waits too."""
        return len(self) - 1

    @property
    def length(self) -> float:
        """What the path would cost under metric="length" with every cell at 1. A link or a wait adds nothing."""
        if self.line is not None:
            return self.space.length_of_line(self.line)
        cells, arrivals = stops_of(self)
        is_move = ~np.isin(arrivals[1:] - 1, self.link_steps)
        return self.space.length_of(cells[:-1][is_move], cells[1:][is_move])

    def __len__(self) -> int:
        return len(self.cells) if self._has_cells else int(self._stops[1][-1]) + 1

    def __iter__(self) -> Iterator[Cell]:
        return zip(*self.cells.T.tolist(), strict=True)

    def __getitem__(self, index: Any) -> Any:
        if not self._has_cells and is_integer(index):
            if not -len(self) <= index < len(self):
                raise IndexError(f"This path has {len(self):,} cells; got the index {brief(index)}.")
            stops, arrivals = self._stops
            return tuple(stops[arrivals.searchsorted(int(index) % len(self), "right") - 1].tolist())
        cells = self.cells[index].tolist()
        return list(map(tuple, cells)) if isinstance(index, slice) else tuple(cells)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self.cells, dtype, copy=copy)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Path):
            return NotImplemented
        is_alike = (self.cost, self.states, self.depart) == (other.cost, other.states, other.depart)
        if not (self._has_cells and other._has_cells):
            return is_alike and len(self) == len(other) and all(map(np.array_equal, stops_of(self), stops_of(other)))
        return is_alike and np.array_equal(self.cells, other.cells) and np.array_equal(self.points, other.points)

    def __repr__(self) -> str:
        when = f" from tick {self.depart}" if self.depart else ""
        return (
            f"<Path {self[0]} to {self[-1]}: {self.steps} step{'s' * (self.steps != 1)}{when}, cost {self.cost:.10g}>"
        )


def path_in_time(space: Space, stops: Stops, method: str, explored: int) -> Path:
    """A path whose `cells` is yet to be built."""
    parts = {"space": space, "cost": int(stops.arrivals[-1]), "method": method, "explored": explored}
    return Path._from_parts(parts | {"_stops": tuple(stops)})  # a plain tuple, so that a pickle names no class


def stops_of(path: Path) -> Stops:
    return without_waits(path.cells) if path._has_cells else Stops(*path._stops)


def without_waits(cells: CellArray) -> Stops:
    arrivals = np.flatnonzero(np.append(True, (cells[1:] != cells[:-1]).any(axis=1))[: len(cells)])
    return Stops(cells[arrivals], arrivals)
