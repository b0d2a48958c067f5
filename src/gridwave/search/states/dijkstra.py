"""Paths, fields and corridors under rules."""

import math
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridwave._kernels.core import get_bit
from gridwave._kernels.states import NODE_FIELDS, Backward, StateDijkstra, lineage
from gridwave.errors import InputError, RangeError
from gridwave.grid import Frame
from gridwave.grid.arrays import allocate
from gridwave.grid.cells import Cell, CellArray
from gridwave.grid.planes import Mask
from gridwave.runtime.slices import Progress, bands, run
from gridwave.search.dtypes import converted
from gridwave.search.graph import NO_LIMIT
from gridwave.search.paths.result import Path
from gridwave.search.paths.solvers import check_name, inexact
from gridwave.search.states import bfs as state_bfs
from gridwave.search.states.rule_table import RuleTable

_NODE = np.dtype(NODE_FIELDS)


def find_path(
    rule_table: RuleTable, start: Cell, goals: list[Cell] | None, limit: float, method: str, progress: Progress | None
) -> Path | None:
    check_name(method)
    if method in ("astar", "bidirectional", "jps"):
        raise InputError(inexact(method, "a search without rules"))
    if not get_bit(rule_table.graph.plane, *start) or goals == []:
        return None
    if state_bfs.applies(rule_table) and (wave := state_bfs.solver(rule_table, [start], goals, limit, None, progress)):
        return state_bfs.path_of(wave, rule_table, "bfs" if method == "auto" else method)
    search = _explore(rule_table, [(start, 0, 0)], goals, limit, None, progress)
    steps = search.step_costs
    fits = {"bfs": len(steps) <= 1, "zero_one": len(set(steps) - {0}) <= 1, "dijkstra": True}
    if not fits.get(method, True):
        raise InputError(inexact(method, "steps of one cost" + " or none" * (method == "zero_one")))
    if not search.end:
        return None
    name = next(name for name in fits if fits[name]) if method == "auto" else method
    is_whole = rule_table.may_be_whole and not search.fractional
    nodes = np.frombuffer(search.node_bytes(), _NODE)
    return _trace(nodes, search.end, rule_table.states, is_whole, name, search.explored, rule_table.grid.frame)


class _Explored(NamedTuple):
    """A full search: every node reached, and each cell's best among those in a state that is done."""

    nodes: NDArray[Any]
    best: NDArray[np.uint32]
    states: list[Any]
    is_whole: bool
    frame: Frame | None

    def gather(self, part: str, dtype: type, missing: float) -> NDArray[Any]:
        values = allocate(self.best.shape, dtype, "This field")
        for rows in bands(values.shape):
            values[rows] = self.nodes[part][self.best[rows]]
            values[rows][self.best[rows] == 0] = missing
        return values


class StatePredecessors:
    """A field under rules. Where the quick search gives its distances, the routes are found when first needed."""

    def __init__(
        self,
        rule_table: RuleTable,
        sources: CellArray,
        indices: NDArray[Any],
        initial: NDArray[Any] | None,
        limit: float,
    ) -> None:
        self._rule_table, self._indices, self._initial, self._limit = rule_table, indices, initial, limit
        self._sources: list[Cell] = [(row, col) for row, col in sources.tolist()]
        self._explored: _Explored | None = None

    def __getstate__(self) -> dict[str, Any]:
        return {"_explored": self._explore(None)}  # a user's rules may not pickle

    def field(self, dtype: np.dtype[Any] | None, progress: Progress | None = None) -> NDArray[Any]:
        rule_table, values = self._rule_table, None
        if self._initial is None and state_bfs.applies(rule_table):
            values = state_bfs.steps_from(rule_table, self._sources, self._limit, progress)
        is_whole, scale = rule_table.may_be_whole, rule_table.graph.least_step
        if values is None:
            explored = self._explore(progress)
            values, is_whole, scale = explored.gather("cost", np.float64, math.inf), explored.is_whole, 1
        return converted(values, np.dtype(np.int32 if is_whole else float) if dtype is None else dtype, scale)

    def nearest(self, distance: NDArray[Any]) -> NDArray[np.int32]:
        return self._explore(None).gather("source", np.int32, -1)

    def flow(self, distance: NDArray[Any]) -> NDArray[np.int8]:
        raise InputError("flow isn't defined under rules, since the next move depends on the state. Use path_to.")

    def steps_back(self, distance: NDArray[Any]) -> None:
        return None

    def check_path(self, outward: bool) -> None:
        if not outward:
            raise InputError("path_from isn't defined under rules, since moves depend on the state. Use path_to.")

    def path(self, distance: NDArray[Any], cell: Cell, outward: bool) -> Path:
        nodes, best, states, is_whole, frame = self._explore(None)
        return _trace(nodes, best[cell], states, is_whole, "field", 0, frame)

    def _explore(self, progress: Progress | None) -> _Explored:
        if self._explored is None:
            rule_table, initial = self._rule_table, self._initial
            best = allocate(rule_table.graph.shape, np.uint32, "This field", 0)
            costs = [0] * len(self._sources) if initial is None else initial.tolist()
            seeds = zip(self._sources, costs, self._indices.tolist(), strict=True)
            search = _explore(rule_table, seeds, None, self._limit, best, progress)
            is_whole = (
                rule_table.may_be_whole and not search.fractional and (initial is None or initial.dtype.kind == "i")
            )
            self._explored = _Explored(
                np.frombuffer(search.node_bytes(), _NODE), best, rule_table.states, is_whole, rule_table.grid.frame
            )
        return self._explored


def mark_corridor(
    rule_table: RuleTable, start: Cell, goals: list[Cell] | None, limit: float, mask: Mask, progress: Progress | None
) -> None:
    """Set the cells of the nodes whose cost so far and cost to come fit in `limit`."""
    best = allocate(rule_table.graph.shape, np.uint32, "This corridor", 0)
    # A dominated state may still lie on a good enough route, so none is dropped.
    search = _explore(rule_table, [(start, 0, 0)], goals, limit, best, progress, prunes=False)
    nodes = np.frombuffer(search.node_bytes(), _NODE)
    ends = [end for part in bands((len(nodes), 8)) for end in search.list_transitions(part.start, part.stop)]
    remaining = allocate((len(nodes),), np.float64, "This corridor", math.inf)
    run(Backward(search, ends, remaining), len(nodes) * (1 + len(rule_table.graph.geometry.moves.offsets)), progress)
    close = nodes[nodes["cost"] + remaining <= limit]
    mask[close["row"], close["col"]] = True


def _explore(
    rule_table: RuleTable,
    seeds: Iterable[tuple[Any, float, int]],
    goals: list[Cell] | None,
    limit: float,
    best: NDArray[np.uint32] | None,
    progress: Progress | None,
    prunes: bool = True,
) -> StateDijkstra:
    search = StateDijkstra(
        rule_table.graph.new_graph(counting=False), rule_table.codes, rule_table, limit, best, prunes
    )
    if goals is not None:
        search.set_goals(goals)
    for (row, col), cost, index in seeds:
        search.add_source(row, col, rule_table.start((row, col)), cost, index)
    rule_table.run(search, progress)
    if search.overflowed and limit == NO_LIMIT and not search.end:
        raise RangeError("A cost is too large for float64. Scale the costs down.")
    return search


def _trace(
    nodes: NDArray[Any],
    end: int,
    states: list[Any],
    is_whole: bool,
    method: str,
    explored: int,
    frame: Frame | None,
) -> Path:
    line = nodes[lineage(nodes, end)]
    cost = float(line["cost"][-1])
    if is_whole and cost > 2**53:
        raise RangeError("The cost is past 2**53, and can't be counted exactly. Scale the costs down.")
    cells = np.column_stack([line["row"], line["col"]]).astype(np.int64)
    along = [states[number] for number in line["state"].tolist()]
    return Path(cells, int(cost) if is_whole else cost, method, explored, frame, along)
