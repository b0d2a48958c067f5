"""The general search under rules (_kernels/states/dijkstra.pxi): paths, fields and corridors."""

import itertools
import math
import sys
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave._kernels.states import HOLDING_FIELDS, NODE_FIELDS, Backward, StateDijkstra
from gridwave.errors import RangeError
from gridwave.grid.arrays import allocate
from gridwave.grid.cells import CellArray, stack_shape
from gridwave.runtime.slices import bands, run
from gridwave.search.choosing.methods import InexactError
from gridwave.search.ends import each_cell
from gridwave.search.graph import NO_LIMIT
from gridwave.search.paths.result import Path
from gridwave.search.states import bound
from gridwave.search.states.query import StateField, StateQuery
from gridwave.search.states.rule_table import RuleTable
from gridwave.search.states.tree import StateTree

_NODE = np.dtype(NODE_FIELDS)
_HOLDING = np.dtype(HOLDING_FIELDS)


class _States(Sequence[Any]):
    """What a search's numbers stand for, worked out only for those on a path."""

    def __init__(self, table: RuleTable, holdings: NDArray[Any] | None) -> None:
        self._table, self._holdings = table, holdings

    def __len__(self) -> int:
        return len(self._table.parts if self._holdings is None else self._holdings)

    def __getitem__(self, number: Any) -> Any:
        if self._holdings is None:
            return self._table.state(number)
        keys, number, _ = self._holdings.item(number)
        return self._table.state(number, keys)


def path(query: StateQuery) -> Path | None:
    """The path's method is the one that ran, whichever was asked for."""
    if query.method in ("auto", "astar") and query.goals is not None:
        search, is_bounded = _explore_toward_goals(query)
    else:
        search, is_bounded = _finish(query, _begin(query)), False
    steps = search.step_costs
    fits = {"bfs": len(steps) <= 1, "zero_one": len(set(steps) - {0}) <= 1, "dijkstra": True}
    if not fits.get(query.method, True):
        raise InexactError.of(query.method, "steps of one cost" + " or none" * (query.method == "zero_one"))
    if not search.end:
        return None
    method = "astar" if is_bounded else next(name for name in fits if fits[name])
    return _tree(query, search, None).path(search.end, method, search.explored)


def first_part_of_path(query: StateQuery, limit: float) -> Path | None:
    """The best path, as far as it costs no more than `limit`. The rules needn't be done there."""
    search, is_bounded = _explore_toward_goals(query)
    if not search.end:
        return None
    tree, end = _tree(query, search, None), search.end
    while tree.nodes[end]["cost"] > limit:
        end = int(tree.nodes[end]["parent"])
    return tree.path(end, "astar" if is_bounded else "dijkstra", search.explored)


def traced_path(query: StateQuery, found: Path) -> Path:
    """Find a path again as the textbook would. No state is dropped as dominated, so there must be a path to end at."""
    method = found.method if query.method == "auto" else query.method
    to_come = bound.cost_across_open_ground(query) if method == "astar" else None
    method = "dijkstra" if method == "astar" and to_come is None else method
    search = _finish(query, _begin(query, prunes=False, to_come=to_come and (*to_come, True), is_traced=True))
    numbers = np.frombuffer(search.trace_bytes(), np.uint32)
    numbers = numbers[: (numbers == search.end).argmax() + 1]  # it went on a little, to be sure of a tiebreak
    tree = _tree(query, search, None)
    path = tree.path(search.end, method, len(numbers))
    path.cost = found.cost  # whose type depends on which steps turned up
    path.trace = tree.cells_of(tree.nodes[numbers])
    return path


def trace_of_failure(query: StateQuery, most: int) -> tuple[str, CellArray]:
    """The method that ran, and the cells of the first states that it expanded. Dominated states lead to no more."""
    to_come = bound.cost_across_open_ground(query) if query.method == "astar" else None
    search = _begin(query, to_come=to_come and (*to_come, True), is_traced=True)
    search.give_way_after(most)
    tree = _tree(query, _finish(query, search), None)
    trace = tree.cells_of(tree.nodes[np.frombuffer(search.trace_bytes(), np.uint32)])
    return "dijkstra" if query.method == "astar" and to_come is None else query.method, trace


def field(query: StateQuery) -> StateField:
    tree = grow_tree(query)
    return StateField(tree.gather("cost", np.float64, math.inf), 1, tree.has_integer_costs, tree)


def grow_tree(query: StateQuery) -> StateTree:
    best = allocate(query.rule_table.graph.shape, np.uint32, "This field", 0)
    if query.toward:
        query.rule_table.keep_to_one_state()
    tree = _tree(query, _finish(query, _begin(query, best)), best)
    if not query.toward:
        return tree
    # Going backward, it came to every wall from which a step leads out. Only those that some route enters count.
    is_entered = np.zeros(len(tree.nodes), bool)
    is_entered[tree.nodes["parent"]] = True
    for rows in bands(best.shape):
        best[rows] *= query.rule_table.graph.data.open_band(rows) | is_entered[best[rows]]
    return tree


def costs_through(query: StateQuery) -> tuple[tuple[NDArray[Any], ...], NDArray[np.float64]]:
    """The nodes whose cost so far and cost to come fit in the limit: an index of their cells, and those sums."""
    graph = query.rule_table.graph
    # A dominated state may still lie on a good enough route, so none is dropped.
    search = _finish(query, _begin(query, allocate(graph.shape, np.uint32, "This corridor", 0), prunes=False))
    nodes = np.frombuffer(search.node_bytes(), _NODE)
    ends = [end for part in bands((len(nodes), 8)) for end in search.list_transitions(part.start, part.stop)]
    remaining = allocate((len(nodes),), np.float64, "This corridor", math.inf)
    run(Backward(search, ends, remaining), len(nodes) * (1 + len(graph.geometry.moves.offsets)), query.progress)
    through = nodes["cost"] + remaining
    is_close = through <= query.limit
    flat = np.ravel_multi_index((nodes["row"][is_close], nodes["col"][is_close]), stack_shape(graph.shape))
    return np.unravel_index(flat, graph.shape), through[is_close]


def _explore_toward_goals(query: StateQuery) -> tuple[StateDijkstra, bool]:
    """Start as Dijkstra, and if that takes long, start again as A*. Say whether it did."""
    table, search = query.rule_table, _begin(query)
    search.give_way_after(bound.nodes_worth_bound(query))
    if not _finish(query, search).gave_way:
        return search, False
    if guide := bound.guide(query):
        is_exact = table.adds_integers and not search.fractional and guide.scale == 1
        search = _begin(query, to_come=(guide.to_come, guide.scale, is_exact), handicaps=guide.handicaps)
        return _finish(query, search), True
    search.give_way_after(sys.maxsize)
    return _finish(query, search), False


def _begin(
    query: StateQuery,
    best: NDArray[np.uint32] | None = None,
    prunes: bool = True,
    to_come: tuple[NDArray[Any], float, bool] | None = None,
    handicaps: NDArray[np.float64] | None = None,
    is_traced: bool = False,
) -> StateDijkstra:
    table, count = query.rule_table, len(query.sources)
    graph = table.graph.compiled(counting=False, reverse=query.toward)
    search = StateDijkstra(graph, table.codes, table, query.limit, best, prunes)
    if is_traced:
        search.start_tracing()
    if to_come:
        search.set_bound(*to_come)
    if handicaps is not None:
        search.set_handicaps(handicaps)
    if query.goals is not None:
        search.set_goals(query.goals)
    costs: Iterable[float] = itertools.repeat(0, count) if query.initial is None else query.initial
    indices: Iterable[int] = range(count) if query.indices is None else query.indices
    for source, cost, index in zip(each_cell(query.sources), costs, indices, strict=True):
        search.add_source(source, table.start(source), cost, index)
    return search


def _finish(query: StateQuery, search: StateDijkstra) -> StateDijkstra:
    query.rule_table.run(search, query.progress)
    if search.overflowed and query.limit == NO_LIMIT and not (search.end or search.gave_way):
        raise RangeError("A cost is too large for float64. Scale the costs down.")
    return search


def _tree(query: StateQuery, search: StateDijkstra, best: NDArray[np.uint32] | None) -> StateTree:
    table, initial = query.rule_table, query.initial
    has_integer_costs = table.adds_integers and not search.fractional and (initial is None or initial.dtype.kind == "i")
    nodes = np.frombuffer(search.node_bytes(), _NODE)
    return StateTree(
        nodes,
        best,
        _States(table, np.frombuffer(search.holding_bytes(), _HOLDING) if table.keyring else None),
        has_integer_costs,
        table.graph.space,
        marks=np.frombuffer(search.mark_bytes(), np.uint8),
        has_links=table.graph.data.links is not None,
        toward=query.toward,
        terms=table.terms,
    )
