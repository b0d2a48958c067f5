"""Weighted A* and greedy best-first search, which give up the cheapest path to look at fewer cells."""

from functools import partial
from typing import Any

from gridwave.errors import InputError, brief, option
from gridwave.grid.arrays import as_amount, is_real
from gridwave.grid.moves import refusal_of_any
from gridwave.search.choosing.choice import general
from gridwave.search.choosing.kernel_table import Job, Kernel
from gridwave.search.choosing.methods import check_method
from gridwave.search.graph import NO_LIMIT, SearchGraph
from gridwave.search.paths.query import PathQuery
from gridwave.search.paths.result import Path
from gridwave.search.paths.solvers import astar
from gridwave.search.paths.textbook import textbook


def as_weight(value: Any, graph: SearchGraph, method: str = "auto", *, has_rules: bool) -> float:
    """A weight that this search can honour."""
    if isinstance(value, bool) or not is_real(value) or not value >= 1:
        raise InputError(f"{option('weight')} must be a number, 1 or more, or inf; got {brief(value)}.")
    weight = as_amount(value, "weight")
    if weight == 1:
        return 1
    check_method(method)
    named = option("weight", weight)
    if graph.goes_any_way:
        raise refusal_of_any(named)
    if has_rules:
        raise InputError(f"{named} can't be used with rules, under which every search is exact. Leave it out.")
    if method not in ("auto", "astar"):
        raise InputError(f"{named} is for A*, so it can't be used with {option('method', method)}.")
    return weight


def weighted(weight: float, *, trace: bool) -> Kernel:
    """The kernel for a weight. It isn't in the table, whose kernels are exact and may stand in for each other."""
    return general(Job.PATH)._replace(solve=partial(_solve, weight=weight, trace=trace))


def _solve(query: PathQuery, weight: float, trace: bool) -> Path | None:
    path = textbook(query, "astar", weight, trace=trace)
    if path is None and query.limit != NO_LIMIT:  # no cell is expanded twice, so a detour may have used up the limit
        return textbook(query, "astar") if trace else astar(query)
    return path
