"""One problem, solved by several methods."""

from collections.abc import Iterator, Sequence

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


def traced_paths(
    problem: Problem, methods: Sequence[str], progress: Progress | None, weight: float = 1
) -> Iterator[Path]:
    """The path of each of `methods`, or else of every one that fits. Nothing, if there is no path.

    With a `weight` above 1, weighted A*'s comes last.
    """
    if goes_any_way(problem.grid.moves):
        raise refusal_of_any("a comparison of methods, each of which goes from cell to cell")
    fitting = fitting_methods(problem.grid, problem.starts, problem.goals, rules=problem.rules)
    graph, starts, goals = with_ends(graph_of(problem.grid, None), problem.starts, problem.goals, None)
    table, limit = rule_table_of(graph, problem.rules), as_limit(problem.max_cost)
    weight = as_weight(weight, graph, has_rules=table is not None)
    if table is None:
        for method in methods or fitting:
            if not (path := find_path(graph, None, starts, goals, limit, method, progress, trace=True)):
                return
            yield path
        if weight > 1:
            path = find_path(graph, None, starts, goals, limit, progress=progress, weight=weight, trace=True)
            if path and path.method != "astar":  # plain A* takes over if the limit is too tight
                yield path
        return
    # Under rules, only a search shows what the steps cost. Each method fits wherever the one before it does, so one
    # search settles them all: it refuses the strictest of those asked for, or names the first that fits.
    strictest = min(methods or ["dijkstra"], key=lambda method: fitting.index(method) if method in fitting else -1)
    if found := find_path(graph, table, starts, goals, limit, strictest, progress):
        for method in methods or fitting[fitting.index(found.method) :]:
            query = StateQuery(table, starts, goals=goals, limit=limit, method=method, progress=progress)
            path = traced_path(query, found)
            if methods or path.method == method:  # A* with no bound would be a second Dijkstra
                yield path


def traced_failures(
    problem: Problem, methods: Sequence[str], progress: Progress | None, weight: float = 1
) -> Iterator[Failure]:
    """As `traced_paths`, for a problem that has no path."""
    ends = problem.grid, problem.starts, problem.goals
    runs = [(method, 1.0) for method in methods or fitting_methods(*ends, rules=problem.rules)]
    for method, its_weight in runs + [("astar", weight)] * (weight > 1):
        try:
            failure = traced_search(
                *ends,
                rules=problem.rules,
                max_cost=problem.max_cost,
                method=method,
                weight=its_weight,
                progress=progress,
            )
        except InexactError:  # under rules, only a search shows what the steps cost
            if methods:
                raise
            continue
        if isinstance(failure, Failure) and (methods or its_weight > 1 or failure.method == method):
            yield failure


def why_left_out(method: str, *, has_rules: bool) -> str:
    """A sentence on a method that doesn't fit."""
    needs = {kernel.method: kernel.needs for kernel in KERNELS}[method]
    if has_rules and method not in METHODS_UNDER_RULES:
        needs = "a search without rules"
    return f"{method} is left out: it needs {needs}."
