"""The result of planning for a fleet."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gridwave.grid.arrays import frozen
from gridwave.grid.space import Space
from gridwave.pickling import Pickled
from gridwave.runtime.cached import cached_property
from gridwave.runtime.memory import guarded


@dataclass(frozen=True, eq=False, repr=False)
class Plan(Pickled, pickled_as="Plan"):
    """Where each agent of a fleet is: `cells[tick, agent]`, from tick 0 to the makespan. Its arrays are read-only.

    `lower_bound` is the sum of the agents' own shortest paths. No plan costs less.
    """

    space: Space
    cells: NDArray[np.int64]
    lower_bound: int

    def __post_init__(self) -> None:
        vars(self).update(cells=frozen(self.cells))

    @cached_property
    @guarded
    def arrivals(self) -> NDArray[np.int64]:
        """The tick from which each agent stays at its goal."""
        is_away = (self.cells != self.cells[-1]).any(axis=2)
        return frozen(np.where(is_away.any(axis=0), len(is_away) - is_away[::-1].argmax(axis=0), 0).astype(np.int64))

    @property
    def cost(self) -> int:
        """The sum of the arrivals."""
        return int(self.arrivals.sum())

    @property
    def makespan(self) -> int:
        """The last arrival."""
        return len(self.cells) - 1

    def __repr__(self) -> str:
        figures = f"cost {self.cost}, lower bound {self.lower_bound}, makespan {self.makespan}"
        return f"<Plan for {self.cells.shape[1]} agents: {figures}>"
