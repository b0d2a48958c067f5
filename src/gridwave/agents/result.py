"""The result of planning for a fleet."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.grid import Frame
from gridwave.grid.arrays import frozen
from gridwave.pickling import Pickled
from gridwave.runtime.memory import guarded


class Plan(Pickled, pickled_as="Plan"):
    """Where each agent of a fleet is at each tick. All of its arrays are read-only."""

    def __init__(self, cells: NDArray[np.int64], lower_bound: int, frame: Frame | None = None) -> None:
        self._cells = frozen(cells)
        self._lower_bound = lower_bound
        self._frame = frame

    def _parts(self) -> dict[str, Any]:
        return {"cells": self._cells, "lower_bound": self._lower_bound, "frame": self._frame}

    @property
    def cells(self) -> NDArray[np.int64]:
        """`cells[tick, agent]` is a cell, from tick 0 to the makespan."""
        return self._cells

    @cached_property
    @guarded
    def arrivals(self) -> NDArray[np.int64]:
        """The tick from which each agent stays at its goal."""
        is_away = (self._cells != self._cells[-1]).any(axis=2)
        return frozen(np.where(is_away.any(axis=0), len(is_away) - is_away[::-1].argmax(axis=0), 0).astype(np.int64))

    @property
    def cost(self) -> int:
        """The sum of the arrivals."""
        return int(self.arrivals.sum())

    @property
    def makespan(self) -> int:
        """The last arrival."""
        return len(self._cells) - 1

    @property
    def lower_bound(self) -> int:
        """The sum of the agents' own shortest paths. No plan costs less."""
        return self._lower_bound

    def __repr__(self) -> str:
        figures = f"cost {self.cost}, lower bound {self.lower_bound}, makespan {self.makespan}"
        return f"<Plan for {self._cells.shape[1]} agents: {figures}>"
