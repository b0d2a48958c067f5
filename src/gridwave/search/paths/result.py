"""The result of a search for one route."""

import math
from collections.abc import Hashable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import InputError
from gridwave.grid import Frame, Moves
from gridwave.grid.cells import Cell, CellArray, Shape
from gridwave.grid.moves import changed, offsets_by_line, stagger
from gridwave.grid.slopes import move_lengths
from gridwave.pickling import Pickled


class Path(Pickled, pickled_as="Path"):
    """A route: `cells` is an (n, 2) or (n, 3) array with both ends, and `cost` is an int where steps are counted.

    Under rules, `states` holds the state on arrival at each cell. `method` and `explored` say how the
    route was found, and `trace`, if it was asked for, holds the cells in the order that the method expanded them.
    Iterating gives the cells as tuples. In time, `cells[i]` is the place at tick `depart + i`.
    """

    __slots__ = ("_frame", "_layout", "_links", "cells", "cost", "depart", "explored", "method", "states", "trace")

    def __init__(
        self,
        cells: CellArray,
        cost: float,
        method: str,
        explored: int,
        frame: Frame | None = None,
        states: list[Hashable] | None = None,
        _layout: tuple[Moves, Shape] | None = None,
        _links: tuple[int, ...] = (),
        depart: int = 0,
        trace: CellArray | None = None,
    ) -> None:
        self.cells = cells
        self.cost = cost
        self.method = method
        self.explored = explored
        self.states = states
        self.depart = depart
        self.trace = trace
        self._frame = frame
        self._layout = _layout  # the moves that it was made of, and the shape of its map
        self._links = _links  # the steps that took a link

    def _parts(self) -> dict[str, Any]:
        names = "cells", "cost", "method", "explored", "states", "depart", "trace", "_layout", "_links"
        return {name: getattr(self, name) for name in names} | {"frame": self._frame}

    @property
    def steps(self) -> int:
        """The number of moves, and in time, of waits too."""
        return len(self.cells) - 1

    @property
    def length(self) -> float:
        """What the path would cost under metric="length" with every cell at 1. A link or a wait adds nothing."""
        moves, shape = self._layout or (self._guess_moves(), (self.cells.max(axis=0) + 1).tolist())
        lengths = move_lengths(changed(moves, metric="length"), self._frame, shape[0])
        is_move = (self.cells[1:] != self.cells[:-1]).any(axis=1)
        is_move[list(self._links)] = False
        tails = self.cells[:-1][is_move]
        steps = self.cells[1:][is_move] - tails
        lines = (tails[:, :2] @ np.array(stagger(moves), np.int64)) % 2
        laps = np.where(moves.wrap, shape, 2**62)
        found = np.full(len(steps), np.inf)
        for move, offsets in enumerate(np.array(offsets_by_line(moves)).transpose(1, 0, 2)):
            is_this = ((steps - offsets[lines]) % laps == 0).all(axis=1)
            found[is_this] = np.minimum(found, lengths[tails[:, 0] if len(lengths) > 1 else 0, move])[is_this]
        return math.fsum(found)

    def _guess_moves(self) -> Moves:
        """For a path that was pickled without its moves, or built by hand."""
        steps = np.abs(np.diff(self.cells, axis=0))
        is_straight = (steps.sum(axis=1) <= 1).all()
        # On hexes, a step that looks diagonal is no longer than the others.
        is_measured = self._frame is not None and self._frame.measured
        if is_straight or (steps.max() == 1 and (is_measured or math.isclose(np.hypot(*steps.T).sum(), self.cost))):
            return Moves(8 if steps.shape[1] == 2 else 26)
        raise InputError("This path doesn't know what moves it was made of, so it has no length. Find it again.")

    def __len__(self) -> int:
        return len(self.cells)

    def __iter__(self) -> Iterator[Cell]:
        return zip(*self.cells.T.tolist(), strict=True)

    def __getitem__(self, index: Any) -> Any:
        cells = self.cells[index].tolist()
        return list(map(tuple, cells)) if isinstance(index, slice) else tuple(cells)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self.cells, dtype, copy=copy)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Path):
            return NotImplemented
        is_alike = (self.cost, self.states, self.depart) == (other.cost, other.states, other.depart)
        return is_alike and np.array_equal(self.cells, other.cells)

    def __repr__(self) -> str:
        when = f" from tick {self.depart}" if self.depart else ""
        return f"<Path {self[0]} to {self[-1]}: {self.steps} steps{when}, cost {self.cost:.10g}>"
