"""One problem, solved by several methods."""

from collections.abc import Iterator, Sequence
from functools import partial

from gridwave.grid.moves import goes_any_way, refusal_of_any
from gridwave.problem.problem import Problem
from gridwave.runtime.slices import Progress
from gridwave.search.choosing.kernel_table import KERNELS
from gridwave.search.choosing.methods import InexactError
from gridwave.search.graph import as_limit, graph_of
from gridwave.search.paths.failure import Failure, traced_search
from gridwave.search.paths.result import Path
from gridwave.search.paths.shortest import METHODS_UNDER_RULES, find_path, fitting_methods, with_ends
from gridwave.search.paths.weighted import as_weight
from gridwave.search.states.dijkstra import traced_path
from gridwave.search.states.query import StateQuery
from gridwave.search.states.rule_table import rule_table_of


def traced_searches(
    problem: Problem, methods: Sequence[str], progress: Progress | None, weight: float = 1
) -> Iterator[Path | Failure]:
    """The search of each of `methods`, or else of every one that fits. With a `weight`, weighted A* comes last."""
    if goes_any_way(problem.grid.moves):
        raise refusal_of_any("a comparison of methods, each of which goes from cell to cell")
    ends = problem.grid, problem.starts, problem.goals
    search = partial(traced_search, *ends, rules=problem.rules, max_cost=problem.max_cost, progress=progress)
    fitting = fitting_methods(*ends, rules=problem.rules)
    graph, starts, goals = with_ends(graph_of(problem.grid, None), problem.starts, problem.goals, None)
    table, limit = rule_table_of(graph, problem.rules), as_limit(problem.max_cost)
    weight = as_weight(weight, graph, has_rules=table is not None)
    # Under rules, only a search shows what the steps cost. Each method fits wherever the one before it does, so one
    # search settles them all: it refuses the strictest of those asked for, or names the first that fits.
    strictest = min(methods or ["dijkstra"], key=lambda method: fitting.index(method) if method in fitting else -1)
    if table and (best := find_path(graph, table, starts, goals, limit, strictest, progress)):
        for method in methods or fitting[fitting.index(best.method) :]:
            query = StateQuery(table, starts, goals=goals, limit=limit, method=method, progress=progress)
            path = traced_path(query, best)
            if methods or path.method == method:  # A* with no bound would be a second Dijkstra
                yield path
        return
    for method in methods or fitting:
        try:
            found = search(method=method)
        except InexactError:
            if methods:
                raise
            continue
        if methods or found.method == method:
            yield found
    if weight > 1 and (found := search(weight=weight)).method != "astar":  # which takes over if the limit is too tight
        yield found


def why_left_out(method: str, *, has_rules: bool) -> str:
    """A sentence on a method that doesn't fit."""
    needs = {kernel.method: kernel.needs for kernel in KERNELS}[method]
    if has_rules and method not in METHODS_UNDER_RULES:
        needs = "a search without rules"
    return f"{method} is left out: it needs {needs}."
