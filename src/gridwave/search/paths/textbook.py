"""Runs a method as the textbook has it, for its trace (_kernels/paths/textbook.pxi)."""

import math

import numpy as np

from gridwave._kernels.paths import Textbook, TextbookJumps
from gridwave.grid.cells import CellArray, unstacked
from gridwave.search.paths.query import PathQuery
from gridwave.search.paths.result import Path
from gridwave.search.paths.solvers import finish, limit_and_queue

_OCTILE_BOUND = (0, 1, math.sqrt(2) - 1), (0, math.sqrt(2) - 1, 1)


def textbook(query: PathQuery, method: str, weight: float = 1, *, trace: bool = True) -> Path | None:
    """The method with no shortcut, and so with a trace worth teaching from. It must fit the problem."""
    search = start_textbook(query, method, weight)
    path = finish(search, method_name(method, weight), query)
    if path and trace:
        path.cells = _with_cells_between(path.cells) if method == "jps" else path.cells
        path.trace = unstacked(search.trace(), query.graph.shape)
    return path


def method_name(method: str, weight: float) -> str:
    return method if weight == 1 else "greedy" if weight == math.inf else "weighted"


def start_textbook(query: PathQuery, method: str, weight: float = 1) -> Textbook:
    """The search, ready to run. The weight is for A*."""
    graph = query.graph
    if method == "jps":
        search: Textbook = TextbookJumps(graph.forward, query.starts, query.goals, query.limit / graph.least_step)
        search.use_bound(_OCTILE_BOUND)
    else:
        search = Textbook(graph.forward, query.starts, query.goals, limit_and_queue(query)[0])
    if method in ("bfs", "zero_one"):
        search.use_deque()
    elif method == "astar":
        search.use_bound(graph.bound, weight)
    elif method == "bidirectional":
        search.use_both_ends(graph.backward)
    search.begin()
    return search


def _with_cells_between(jump_points: CellArray) -> CellArray:
    jumps = np.diff(jump_points, axis=0)
    steps = np.repeat(np.sign(jumps), np.abs(jumps).max(axis=1), axis=0)
    return np.cumsum(np.vstack([jump_points[:1], steps]), axis=0)
