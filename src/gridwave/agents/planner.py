"""The stages of planning for a fleet: tables of distances, a first plan, and better ones."""

import math
from collections.abc import Iterable
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave._kernels.agents import Fleet, Lacam, Lns
from gridwave.agents.clock import Clock
from gridwave.agents.network import network_of
from gridwave.grid.arrays import allocate
from gridwave.grid.cells import CellArray
from gridwave.runtime import memory
from gridwave.search.choosing.choice import solve
from gridwave.search.choosing.kernel_table import Job
from gridwave.search.fields.distance import distances
from gridwave.search.graph import NO_LIMIT, SearchGraph
from gridwave.search.labels.solvers import LabelQuery

_SHARE_FOR_RESTARTS = 0.05  # first plans differ by a tenth or so, and take little time
# With no time limit, a first plan may try so many moves of single agents, and more for each agent and each step of the
# longest shortest path. Real fleets try under 4 for each. It is a count, so that one seed gives one result anywhere.
_WORK, _WORK_PER_STEP = 50_000_000, 50
_TABLE_REMEDY = "Plan for fewer agents, or on a smaller map."


class Planner:
    """For distinct starts and goals, on open cells. A plan here is each agent's vertex at each tick."""

    def __init__(self, graph: SearchGraph, starts: CellArray, goals: CellArray, seed: int, clock: Clock) -> None:
        self._seed = seed
        self._clock = clock
        count = graph.data.open_count
        dtype = np.dtype(np.uint16 if count <= 0xFFFF else np.uint32)
        purpose = f"A table of distances for each of {len(goals):,} agents"
        memory.require(len(goals) * count * dtype.itemsize, purpose, _TABLE_REMEDY)  # before any slow work
        self.network = network_of(graph)
        self._starts = self.network.vertices_of(starts)
        self._goals = self.network.vertices_of(goals)
        self._table: NDArray[Any] = allocate((len(goals), count), dtype, purpose, remedy=_TABLE_REMEDY)
        self._all_can_arrive = self._fill_table(graph, goals)
        self._shortest = self._table[np.arange(len(goals)), self._starts].astype(np.int64)
        self._regions = solve(Job.LABEL, LabelQuery(graph)).labels_at(starts)
        self.lower_bound = int(self._shortest.sum())

    def first_plan(self) -> NDArray[np.int32] | None:
        if not self._all_can_arrive:
            return None
        # To prove that a few agents are stuck is quick, but not among all the moves of others elsewhere.
        regions, counts = np.unique(self._regions, return_counts=True)
        apart = (self._regions == regions[index] for index in np.argsort(counts)[:-1] if counts[index] > 1)
        groups: Iterable[NDArray[np.bool_] | slice] = chain(apart, [slice(None)])
        for agents in groups:
            search = self._search(agents, self._clock.limit)
            if search is None:
                raise self._clock.too_late()
            if not search.ticks:
                return None
        assert search
        return self._written(search, search.ticks)

    def improved(self, plan: NDArray[np.int32]) -> NDArray[np.int32]:
        clock, cost = self._clock, _cost_of(plan)
        until = clock.used + _SHARE_FOR_RESTARTS * (clock.limit - clock.used)
        while cost > self.lower_bound and clock.has_time(until) and (search := self._search(slice(None), until)):
            other = self._written(search, search.ticks)
            if _cost_of(other) < cost:
                plan, cost = other, _cost_of(other)
        improver = Lns(Fleet(self.network, self._goals, self._table), plan, self._next_seed())
        clock.run(improver, clock.limit)
        return self._written(improver, improver.makespan + 1) if improver.is_booked else plan

    def _fill_table(self, graph: SearchGraph, goals: CellArray) -> bool:
        """Write each agent's distances, in which -1 becomes the largest number. Say whether all can arrive."""
        for agent, start in enumerate(self.network.places[self._starts].tolist()):
            if agent and not self._clock.has_time(self._clock.limit):
                raise self._clock.too_late()
            field = distances(graph, None, goals[agent, None], NO_LIMIT, toward=True).ravel()
            if field[start] < 0:
                return False
            self._table[agent] = field.take(self.network.places)
        return True

    def _search(self, agents: NDArray[np.bool_] | slice, until: float) -> Lacam | None:
        """A finished search for a first plan for some agents, or None if time or work runs out."""
        fleet = Fleet(self.network, self._goals[agents], self._table[agents])
        order = np.argsort(-self._shortest[agents], kind="stable").astype(np.int32)
        search = Lacam(fleet, self._starts[agents], order, self._next_seed())
        steps = len(order) * int(self._shortest[agents].max())
        most_work = _WORK + _WORK_PER_STEP * steps if until == math.inf else math.inf
        return search if self._clock.run(search, until, most_work) else None

    def _written(self, kernel: Lacam | Lns, ticks: int) -> NDArray[np.int32]:
        plan = allocate((ticks, len(self._starts)), np.int32, "This plan")
        kernel.write(plan)
        return plan

    def _next_seed(self) -> int:
        self._seed = (self._seed * 6364136223846793005 + 1) % 2**64
        return self._seed


def _cost_of(plan: NDArray[np.int32]) -> int:
    return int(np.logical_or.accumulate(plan[::-1] != plan[-1]).sum())
