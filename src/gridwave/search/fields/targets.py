"""The costs from one cell to some targets, by a search that stops once it has settled them all."""

import math

import numpy as np
from numpy.typing import NDArray

from gridwave._kernels.fields import ToTargets
from gridwave.grid.cells import CellArray, stacked
from gridwave.runtime.slices import run
from gridwave.search.fields.query import FieldQuery
from gridwave.search.graph import SearchGraph
from gridwave.search.paths.shortest import regions_of

# About how many cells of a whole field are filled in the time that this search settles one
_CELLS_OF_STEPS, _CELLS_OF_COSTS = 32, 6
_ALWAYS_WORTH_SETTLING = 256
_MOST_TARGETS = 1 << 21  # that are looked over with no pause for Ctrl-C


class NearTargets:
    """Where the targets are far a whole field is quicker, and this gives way to it. The costs are the same."""

    def __init__(self, targets: CellArray, limit: float, *, toward: bool) -> None:
        self._targets = targets
        self._limit = limit
        self._toward = toward
        self._credit = 1  # successes less failures: where targets look near and are far, it stops trying

    def costs_from(self, graph: SearchGraph, seed: CellArray) -> NDArray[np.float64] | None:
        """For an array of one open cell. None if it gives way."""
        if graph.goes_any_way or graph.may_overflow or self._credit < 0 or len(self._targets) > _MOST_TARGETS:
            return None
        is_sought = graph.data.are_open(self._targets)
        if regions := regions_of(graph):
            is_sought &= regions.labels_at(self._targets) == regions.labels_at(seed)
        sought = self._targets[is_sought]
        most_cells = graph.cells // (_CELLS_OF_STEPS if graph.counts_steps else _CELLS_OF_COSTS)
        most_cells += _ALWAYS_WORTH_SETTLING
        if self._likely_cells(graph, seed, sought) > most_cells:
            return None
        query, found = FieldQuery(graph, seed, limit=self._limit, toward=self._toward), np.empty(len(sought))
        source, targets = stacked(seed, graph.shape)[0].tolist(), stacked(sought, graph.shape)
        search = ToTargets(query.compiled, source, targets, query.kernel_limit, query.queue, most_cells, found)
        run(search, most_cells)
        if search.gave_way:
            self._credit -= 1
            graph.history.effort += graph.cells // 16  # as for a path that isn't found: a target may be cut off
            return None
        self._credit += 1
        costs = np.full(len(self._targets), math.inf)
        costs[is_sought] = found * query.scale
        return costs

    def _likely_cells(self, graph: SearchGraph, seed: CellArray, sought: CellArray) -> float:
        """About how many cells are as near as the farthest target, on open ground."""
        gaps = np.abs(sought - seed)
        if any(wrap := graph.geometry.moves.wrap):
            gaps = np.where(wrap, np.minimum(gaps, graph.shape - gaps), gaps)
        reach = float(gaps.max(initial=0))
        if self._limit < reach * graph.least_step:
            reach = self._limit / graph.least_step
        return math.prod(min(1.5 * reach + 1, side) for side in graph.shape)
