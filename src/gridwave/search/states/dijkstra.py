"""The general search under rules (_kernels/states/dijkstra.pxi): paths, fields and corridors."""

import math

import numpy as np
from numpy.typing import NDArray

from gridwave._kernels.states import NODE_FIELDS, Backward, StateDijkstra
from gridwave.errors import InputError, RangeError
from gridwave.grid.arrays import allocate
from gridwave.grid.cells import stack_shape
from gridwave.grid.planes import Mask
from gridwave.runtime.slices import bands, run
from gridwave.search.graph import NO_LIMIT
from gridwave.search.paths.result import Path
from gridwave.search.paths.solvers import inexact
from gridwave.search.states.query import StateField, StateQuery
from gridwave.search.states.tree import StateTree

_NODE = np.dtype(NODE_FIELDS)


def path(query: StateQuery) -> Path | None:
    search, method = _explore(query, None), query.method
    steps = search.step_costs
    fits = {"bfs": len(steps) <= 1, "zero_one": len(set(steps) - {0}) <= 1, "dijkstra": True}
    if not fits.get(method, True):
        raise InputError(inexact(method, "steps of one cost" + " or none" * (method == "zero_one")))
    if not search.end:
        return None
    name = next(name for name in fits if fits[name]) if method == "auto" else method
    return _tree(query, search, None).path(search.end, name, search.explored)


def field(query: StateQuery) -> StateField:
    tree = grow_tree(query)
    return StateField(tree.gather("cost", np.float64, math.inf), 1, tree.has_integer_costs, tree)


def grow_tree(query: StateQuery) -> StateTree:
    best = allocate(query.rule_table.graph.shape, np.uint32, "This field", 0)
    if not query.toward:
        return _tree(query, _explore(query, best), best)
    query.rule_table.keep_to_one_state()
    tree = _tree(query, _explore(query, best), best)
    # Going backward, it came to every wall from which a step leads out. Only those that some route enters count.
    is_entered = np.zeros(len(tree.nodes), bool)
    is_entered[tree.nodes["parent"]] = True
    for rows in bands(best.shape):
        best[rows] *= query.rule_table.graph.data.open_band(rows) | is_entered[best[rows]]
    return tree


def mark_corridor(query: StateQuery, mask: Mask) -> None:
    """Set the cells of the nodes whose cost so far and cost to come fit in the limit."""
    graph = query.rule_table.graph
    # A dominated state may still lie on a good enough route, so none is dropped.
    search = _explore(query, allocate(graph.shape, np.uint32, "This corridor", 0), prunes=False)
    nodes = np.frombuffer(search.node_bytes(), _NODE)
    ends = [end for part in bands((len(nodes), 8)) for end in search.list_transitions(part.start, part.stop)]
    remaining = allocate((len(nodes),), np.float64, "This corridor", math.inf)
    run(Backward(search, ends, remaining), len(nodes) * (1 + len(graph.geometry.moves.offsets)), query.progress)
    close = nodes[nodes["cost"] + remaining <= query.limit]
    mask.reshape(stack_shape(mask.shape))[close["row"], close["col"]] = True


def _explore(query: StateQuery, best: NDArray[np.uint32] | None, prunes: bool = True) -> StateDijkstra:
    table, count = query.rule_table, len(query.sources)
    graph = table.graph.compiled(counting=False, reverse=query.toward)
    search = StateDijkstra(graph, table.codes, table, query.limit, best, prunes)
    if query.goals is not None:
        search.set_goals(query.goals)
    costs = [0] * count if query.initial is None else query.initial.tolist()
    indices = range(count) if query.indices is None else query.indices.tolist()
    for source, cost, index in zip(query.sources, costs, indices, strict=True):
        search.add_source(source, table.start(source), cost, index)
    table.run(search, query.progress)
    if search.overflowed and query.limit == NO_LIMIT and not search.end:
        raise RangeError("A cost is too large for float64. Scale the costs down.")
    return search


def _tree(query: StateQuery, search: StateDijkstra, best: NDArray[np.uint32] | None) -> StateTree:
    table, initial = query.rule_table, query.initial
    has_integer_costs = table.adds_integers and not search.fractional and (initial is None or initial.dtype.kind == "i")
    nodes = np.frombuffer(search.node_bytes(), _NODE)
    data = table.graph.data
    return StateTree(
        nodes,
        best,
        table.states,
        has_integer_costs,
        data.frame,
        marks=np.frombuffer(search.mark_bytes(), np.uint8),
        layout=table.graph.layout,
        has_links=data.links is not None,
        toward=query.toward,
    )
