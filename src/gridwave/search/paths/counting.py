"""How many routes are the cheapest."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave._kernels.core import Graph
from gridwave._kernels.regions import RouteCounter
from gridwave.errors import InputError, RangeError, option
from gridwave.grid.arrays import allocate
from gridwave.grid.cells import CellsLike
from gridwave.grid.grid import GridLike
from gridwave.grid.moves import MovesLike, refusal_of_any, slides
from gridwave.runtime.memory import guarded
from gridwave.runtime.slices import Progress, run
from gridwave.search.choosing.features import Feature
from gridwave.search.graph import SearchGraph, graph_of
from gridwave.search.paths.marked_ends import check_size, marked_ends

_ROOTS = np.sqrt([1, 2, 3])


@guarded
def count_paths(
    grid: GridLike,
    start: CellsLike,
    goal: CellsLike,
    *,
    avoid: CellsLike | None = None,
    moves: MovesLike | None = None,
    progress: Progress | None = None,
) -> int:
    """The exact number of cheapest routes, or 0 if there is none. Routes differ if their cells do.

    Costs must be whole numbers, or all alike. Diagonals may be √2 or √3 times as long as straight moves. A cycle of
    free steps on a cheapest route is refused, since there is no end to the ways round it.

    >>> count_paths([[True] * 3] * 3, (0, 0), (2, 2))
    6
    """
    graph = graph_of(grid, moves)
    if graph.goes_any_way:
        raise refusal_of_any("a count of routes")
    check_size(graph, "Counting routes")
    unit, factors, roots = _exact_lengths(graph)
    graph, starts, marks = marked_ends(graph, start, goal, avoid)
    forward, backward = (_in_units(graph, unit, reverse) for reverse in (False, True))
    is_even = graph.counts_steps and graph.features.isdisjoint({Feature.FREE_LINKS, Feature.PRICED_LINKS})
    tallies = allocate((graph.cells, 4), np.int64, "Counting routes", 0)
    places = np.unique(np.ravel_multi_index(tuple(starts.T), graph.shape)).astype(np.int64)
    counter = RouteCounter(forward, backward, factors, roots, is_even, tallies, marks, places)
    run(counter, 3 * graph.cells, progress)
    if counter.gave_way:
        raise RangeError("These costs are too large to count routes exactly: keep steps below 2**52, and sums 2**61.")
    if counter.left_over:
        raise InputError(
            "The cheapest routes can't be counted, since one can go round a cycle of free steps any number of times. "
            "Give those cells or links a cost above 0."
        )
    return counter.routes


def _refusal(cause: str) -> InputError:
    return InputError(f"Routes are counted only where costs are whole numbers or octile lengths, but {cause}.")


def _check_whole(parts: Iterable[NDArray[Any]], what: str) -> None:
    for part in parts:
        if (wrong := part[part != np.floor(part)]).size:
            raise _refusal(f"{what} {wrong[0]}")


def _has_one_cost(graph: SearchGraph) -> bool:
    costs = graph.data.costs
    return not costs or (0 < graph.least_cost == costs.greatest and not graph.prices)


def _exact_lengths(graph: SearchGraph) -> tuple[float, NDArray[np.float64], NDArray[np.int64]]:
    """A unit of cost, and each move's length in that unit: a whole factor, and the index of one of `_ROOTS`."""
    data, lengths = graph.data, graph.geometry.lengths
    if data.heights:
        raise _refusal("this map has heights")
    if data.move_costs:
        _check_whole(data.open_move_costs(), "a move costs")
        lengths = graph.geometry.ones
    elif graph.prices or not np.allclose(lengths, lengths[0], rtol=1e-14, atol=0):
        raise _refusal("this map's cells differ in size")
    if data.costs and not _has_one_cost(graph):
        if slides(graph.geometry.moves):
            raise _refusal(f"{option('moves', 16)} takes the mean of several cells' costs")
        _check_whole(data.costs.open_values(data.plane), "a cell costs")
    for unit in (1.0, float(lengths.min())):
        multiples = lengths[0, :, None] / unit / _ROOTS
        # Lengths are rounded floats. A very long one is near some multiple of any root, so it doesn't count.
        fits = np.isclose(multiples, multiples.round(), rtol=1e-14, atol=0) & (multiples < 2**16)
        if fits.any(axis=1).all():
            break
    else:
        raise _refusal(f"a move is {lengths[0, fits.any(axis=1).argmin()]:.6g} long")
    roots = fits.argmax(axis=1).astype(np.int64)
    factors = multiples.round()[np.arange(len(roots)), roots]
    unit *= graph.least_cost if _has_one_cost(graph) else 1
    if data.links:
        _check_whole([data.links.costs / unit], "a link costs" if unit == 1 else f"in units of {unit:g} a link costs")
    return unit, factors, roots


def _in_units(graph: SearchGraph, unit: float, reverse: bool) -> Graph:
    """The graph with every move 1 long."""
    data, compiled = graph.data, graph.compiled(counting=True, reverse=reverse)
    if data.costs and not _has_one_cost(graph):
        compiled.add_costs(data.costs.values, data.costs.charge == "mean")
    if data.links:
        compiled.add_links(data.links.backward if reverse else data.links.forward, unit)
    return compiled
