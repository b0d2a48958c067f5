"""What a search expands on its way to finding no path."""

import math
from dataclasses import dataclass

import numpy as np

from gridwave.grid import Grid
from gridwave.grid.cells import CellArray, CellsLike, unstacked
from gridwave.rules.protocol import RulesLike
from gridwave.runtime.slices import Progress, run
from gridwave.search.choosing.choice import choose
from gridwave.search.choosing.kernel_table import Job
from gridwave.search.ends import open_ends
from gridwave.search.graph import as_limit, graph_of
from gridwave.search.paths.query import PathQuery
from gridwave.search.paths.result import Path
from gridwave.search.paths.shortest import find_path, with_ends
from gridwave.search.paths.textbook import method_name, start_textbook
from gridwave.search.paths.weighted import as_weight
from gridwave.search.states.dijkstra import trace_of_failure
from gridwave.search.states.query import StateQuery
from gridwave.search.states.rule_table import rule_table_of

MOST_STATES = 1_000_000  # in a trace, since a rule's states may never run out


@dataclass(frozen=True, eq=False, repr=False)
class Failure:
    """A traced search that found no path. Its trace is empty if no start, or no goal, is open."""

    method: str
    trace: CellArray
    starts: CellArray
    goals: CellArray
    is_under_rules: bool = False
    cost = math.inf

    @property
    def explored(self) -> int:
        return len(self.trace)


def traced_search(
    grid: Grid,
    start: CellsLike,
    goal: CellsLike | None,
    *,
    rules: RulesLike = None,
    max_cost: float | None = None,
    method: str = "auto",
    weight: float = 1,
    progress: Progress | None = None,
) -> Path | Failure:
    """As `shortest_path` with `trace`, but a search that finds no path has a trace too."""
    graph, starts, goals = with_ends(graph_of(grid, None), start, goal, None)
    table, limit = rule_table_of(graph, rules), as_limit(max_cost)
    weight = as_weight(weight, graph, method, has_rules=table is not None)
    if path := find_path(graph, table, starts, goals, limit, method, progress, weight=weight, trace=True):
        return path
    tails, heads = (
        np.array([] if ends is None else ends, np.int64).reshape(-1, len(graph.shape)) for ends in (starts, goals)
    )
    trace = tails[:0]
    if table:
        method = "dijkstra" if method == "auto" else method
        if len(tails) and (goals is None or len(heads)):
            states = StateQuery(table, starts, goals=goals, limit=limit, method=method, progress=progress)
            method, trace = trace_of_failure(states, MOST_STATES)
        return Failure(method, trace, tails, heads, is_under_rules=True)
    assert goals is not None  # or find_path would have refused
    query = PathQuery(graph, starts, open_ends(graph.data, goals), limit, progress)
    kernel = choose(Job.PATH, query, "astar" if weight > 1 else method)
    method = kernel.method or kernel.traced_as
    if len(starts) and len(query.goals):
        search = start_textbook(query, method, weight)
        run(search, graph.cells, progress)
        trace = unstacked(search.trace(), graph.shape)
    return Failure(method_name(method, weight), trace, tails, heads)
