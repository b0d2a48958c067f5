"""What a search expands on its way to finding no path."""

import math
from dataclasses import dataclass

import numpy as np

from gridwave.grid.cells import CellArray, unstacked
from gridwave.runtime.slices import Progress, run
from gridwave.search.choosing.choice import choose
from gridwave.search.choosing.kernel_table import Job
from gridwave.search.ends import Ends, open_ends
from gridwave.search.graph import SearchGraph
from gridwave.search.paths.query import PathQuery
from gridwave.search.paths.textbook import start_textbook
from gridwave.search.states.dijkstra import trace_of_failure
from gridwave.search.states.query import StateQuery
from gridwave.search.states.rule_table import RuleTable

MOST_STATES = 1_000_000  # in a trace, since a rule's states may never run out


@dataclass(frozen=True, eq=False)
class Failure:
    """It stands in for a traced path. Its trace is empty if no start, or no goal, is open."""

    method: str
    trace: CellArray
    starts: CellArray
    goals: CellArray
    is_under_rules: bool = False
    cost = math.inf

    @property
    def explored(self) -> int:
        return len(self.trace)


def traced_failure(
    graph: SearchGraph,
    rule_table: RuleTable | None,
    starts: Ends,
    goals: Ends | None,
    limit: float,
    method: str = "auto",
    progress: Progress | None = None,
    *,
    weight: float = 1,
) -> Failure:
    """Search as the textbook would, with arguments for which `find_path` has found nothing."""
    tails, heads = (
        np.array([] if ends is None else ends, np.int64).reshape(-1, len(graph.shape)) for ends in (starts, goals)
    )
    trace = tails[:0]
    if rule_table or goals is None:
        assert rule_table
        method = "dijkstra" if method == "auto" else method
        if len(tails) and (goals is None or len(heads)):
            states = StateQuery(rule_table, starts, goals=goals, limit=limit, method=method, progress=progress)
            method, trace = trace_of_failure(states, MOST_STATES)
        return Failure(method, trace, tails, heads, is_under_rules=True)
    query = PathQuery(graph, starts, open_ends(graph.data, goals), limit, progress)
    kernel = choose(Job.PATH, query, "astar" if weight > 1 else method)
    method = kernel.method or kernel.traced_as
    if len(starts) and len(query.goals):
        search = start_textbook(query, method, weight)
        run(search, graph.cells, progress)
        trace = unstacked(search.trace(), graph.shape)
    return Failure(method if weight == 1 else "greedy" if weight == math.inf else "weighted", trace, tails, heads)
