"""Prepares a grid for many paths: chooses its landmarks, and fills the table of distances to them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.grid.cells import CellArray
from gridwave.grid.grid import Grid, GridLike, as_grid, from_data
from gridwave.grid.landmarks import Landmarks, new_table
from gridwave.runtime import memory
from gridwave.runtime.slices import Progress, Reporter
from gridwave.search.choosing.choice import solve
from gridwave.search.choosing.footprints import landmark_count
from gridwave.search.choosing.kernel_table import Job
from gridwave.search.fields.query import FieldQuery
from gridwave.search.graph import SearchGraph, graph_of
from gridwave.search.labels.solvers import LabelQuery
from gridwave.search.progress import combined_progress

_CANDIDATES = 4096
_LEAST_SHARE = 1 / 256  # of the open cells: a smaller region is quick to search anyway
_FAR = 1e30  # in place of inf, whose differences are NaN
_RUN = 1 << 13  # cells whose rows of the table fit the CPU's cache


@memory.guarded
def prepare(grid: GridLike, *, progress: Progress | None = None) -> Grid:
    """The same map with landmarks, which make its paths quicker to find. They take up to 64 bytes a cell.

    Costs are unchanged, though another of equally cheap paths may come back. The landmarks outlive `avoid`, and edits
    that only add walls or fences, or raise costs. Any other edit drops them. Paths with `moves="any"` use none, so
    such a grid comes back as it is.

    >>> from gridwave import shortest_path
    >>> grid = prepare(Grid.from_cost([[1, 9, 1], [1, 2, 1]]))
    >>> shortest_path(grid, (0, 0), (0, 2)).cost
    5.0
    """
    grid = as_grid(grid)
    graph = graph_of(grid, None)
    if graph.goes_any_way:
        Reporter(progress, 1).finish()
        return grid
    count = landmark_count(graph.counts_steps, graph.is_symmetric)
    if 4 * count * graph.cells >= memory.UNCHECKED_BYTES:  # half of the memory is left for the searches
        count = min(count, max(memory.available() // 2 // (4 * graph.cells) // 4 * 4, 4))
    with combined_progress(progress, graph.cells, count + 1) as report:
        return from_data(graph.data.with_landmarks(_landmarks(graph, count, report)))


def _landmarks(graph: SearchGraph, count: int, progress: Progress | None) -> Landmarks | None:
    candidates, regions = _candidates(graph)
    if graph.may_overflow or not regions:
        return None
    table = new_table(graph.cells, count)
    runs = [slice(first, first + _RUN) for first in range(0, graph.cells, _RUN)]
    fields = _fields(graph, candidates, regions, progress)
    field = next(fields)
    unit = graph.least_step if graph.counts_steps else _typical_step(field) or graph.greatest_step
    if not 1e-200 < unit < 1e200:
        return None
    scale = (1.0 if graph.counts_steps else 1 / unit) * (1 if graph.is_symmetric else -1)
    # Writing a column would touch the whole table. So each run holds its columns end to end, and is transposed last.
    for column in range(count):
        if column:
            del field  # before the next is made
            field = next(fields)
        with np.errstate(over="ignore"):
            for run in runs:
                np.multiply(field[run], scale, out=table[run].reshape(count, -1)[column])
    for run in runs:
        table[run] = table[run].reshape(count, -1).clip(-_FAR, _FAR).T
    return Landmarks(table, float(unit), bool(graph.is_symmetric))


def _typical_step(field: NDArray[Any]) -> float:
    """What neighbours' distances usually differ by, or 0 if none do."""
    places = _spread(len(field))
    with np.errstate(invalid="ignore"):
        steps = np.abs(field[places] - field[places - 1])
    steps = steps[np.isfinite(steps) & (steps > 0)]
    return float(np.median(steps)) if len(steps) else 0.0


def _spread(cells: int) -> NDArray[np.int64]:
    """Flat indices from all over a map. A stride of the golden ratio can't line up with a pattern of walls."""
    places = np.arange(min(cells, _CANDIDATES))
    return places if cells <= _CANDIDATES else np.sort(places * 0.6180339887498949 % 1 * cells).astype(np.int64)


def _candidates(graph: SearchGraph) -> tuple[CellArray, list[slice]]:
    """Open cells from all over the larger regions, and which of them are in each."""
    cells = np.stack(np.unravel_index(_spread(graph.cells), graph.shape), axis=1)
    cells = cells[graph.data.are_open(cells)]
    if not len(cells):
        return cells, []
    labels = solve(Job.LABEL, LabelQuery(graph)).labels_at(cells)
    sizes = np.unique(labels, return_counts=True)[1]
    is_large = sizes >= min(len(cells) * _LEAST_SHARE, sizes.max())
    cells = cells[np.argsort(labels, kind="stable")][is_large.repeat(sizes)]
    sizes = sizes[is_large]
    return cells, [slice(end - size, end) for end, size in zip(sizes.cumsum().tolist(), sizes.tolist(), strict=True)]


def _fields(
    graph: SearchGraph, candidates: CellArray, regions: list[slice], progress: Progress | None
) -> Iterator[NDArray[Any]]:
    """Flat fields of travel toward one landmark in each region, in steps if those are counted.

    The first is the topmost, and each later one has the greatest product of distances to those before. That spreads
    them round the rim, where they lie beyond the most goals.
    """
    places = np.ravel_multi_index(tuple(candidates.T), graph.shape)
    remoteness = np.zeros(len(candidates))
    while True:
        sources = candidates[[region.start + remoteness[region].argmax() for region in regions]]
        field = solve(Job.FIELD, FieldQuery(graph, sources, toward=not graph.is_symmetric, progress=progress)).ravel()
        if field.dtype.kind == "i":
            field = field.view(np.uint32)  # in which -1, for no way, is the greatest
        remoteness += np.log(field[places].astype(float).clip(1e-300, 1e300))
        yield field
        del field
