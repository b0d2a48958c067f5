"""Runs each kernel that fills a bottleneck field. They find the lowest levels, so `widest` negates the values."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave._kernels.bottlenecks import BlockLevels, PriorityFlood, Schedule
from gridwave._kernels.core import LinkTrail
from gridwave.grid.arrays import allocate
from gridwave.grid.cells import CellArray, stacked
from gridwave.runtime.slices import Progress, bands, run
from gridwave.search.choosing.features import Features
from gridwave.search.graph import SearchGraph


@dataclass(frozen=True)
class BottleneckQuery:
    graph: SearchGraph
    sources: CellArray  # on open cells
    values: NDArray[Any] | None  # C-ordered, of float32 or float64, with no NaN on an open cell
    widest: bool = False
    toward: bool = False
    progress: Progress | None = None

    @property
    def features(self) -> Features:
        return self.graph.features

    @property
    def sign(self) -> int:
        return -1 if self.widest else 1


def block_levels(query: BottleneckQuery) -> NDArray[np.float64]:
    assert query.values is not None
    levels = _no_levels(query)
    seeds = allocate((len(query.sources), 3), np.float64, "That many sources")
    seeds[:, :2], seeds[:, 2] = query.sources, query.sign * query.values[tuple(query.sources.T)]
    kernel = BlockLevels(Schedule(False), query.graph.forward, query.values, query.sign, seeds, levels)
    run(kernel, query.graph.cells, query.progress)
    return _as_scores(levels, query)


def priority_flood(query: BottleneckQuery) -> NDArray[np.float64]:
    return _as_scores(flood(query, np.zeros(len(query.sources), np.int64))[0], query)


def flood(
    query: BottleneckQuery,
    indices: NDArray[Any],
    parents: NDArray[np.uint8] | None = None,
    nearest: NDArray[np.int32] | None = None,
) -> tuple[NDArray[np.float64], LinkTrail | None]:
    """The levels, and the links that `parents` marks. `indices` is what `nearest` calls each source."""
    graph, levels = query.graph, _no_levels(query)
    roots = allocate((len(indices), 3), np.int64, "That many sources")
    roots[:, :2], roots[:, 2] = stacked(query.sources, graph.shape), indices
    compiled = graph.compiled(counting=False, reverse=query.toward)
    kernel = PriorityFlood(compiled, query.values, query.sign, roots, levels, parents, nearest)
    run(kernel, graph.cells, query.progress)
    return levels, kernel.link_trail


def _no_levels(query: BottleneckQuery) -> NDArray[np.float64]:
    return allocate(query.graph.shape, np.float64, "This field", math.inf)


def _as_scores(levels: NDArray[np.float64], query: BottleneckQuery) -> NDArray[np.float64]:
    if query.widest:
        for rows in bands(levels.shape):
            levels[rows] *= -1
    return levels
