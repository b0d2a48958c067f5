"""Runs each kernel that fills a field. The table of kernels says which may take what.

A field comes back as its kernel had it: in steps if they were counted, and cut off at the top of its type.
"""

import math
from collections.abc import Callable
from functools import partial
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from gridwave._kernels import core
from gridwave._kernels.fields import (
    BlockCosts,
    BlockSteps,
    BlockTables,
    BrickSteps,
    CostBlocks,
    CubeCosts,
    DijkstraField,
    LayerSteps,
    MazeSteps,
    OctileField,
    QueueSteps,
    RowSteps,
    Schedule,
)
from gridwave.grid import planes
from gridwave.grid.arrays import allocate, as_workers
from gridwave.grid.cells import Cell
from gridwave.runtime.slices import bands, run
from gridwave.runtime.threads import in_threads, run_together
from gridwave.search.choosing.giving_way import GaveWayError
from gridwave.search.fields.dtypes import greatest_in, new_field, reached_in
from gridwave.search.fields.query import FieldQuery
from gridwave.search.fields.sources import PackedSources
from gridwave.search.graph import NO_LIMIT, SearchGraph

# Sets a kernel up to fill a field of costs, or only as much as it takes to settle a goal.
BlockMaker: TypeAlias = Callable[[Schedule, FieldQuery, NDArray[np.float64], Cell | None], Callable[[], CostBlocks]]

CELLS_PER_WORKER = 1 << 20


def workers_for(graph: SearchGraph, workers: int | None) -> int:
    """How many threads share a field: no more than the user's `workers`, or the CPUs, and than it has work for."""
    most = 1 if graph.data.links else max(1, graph.cells // CELLS_PER_WORKER)
    return 1 if workers is None and most == 1 else min(as_workers(workers), most)


def block_steps(query: FieldQuery) -> NDArray[Any]:
    field, limit = _new_field(query, None), _step_limit(query)
    seeds = query.seeds(np.int64, limit) if query.has_initial else np.ascontiguousarray(query.sources)
    make = partial(BlockSteps, _schedule(query), query.compiled, seeds, limit, field, query.graph.exits(query.toward))
    leader = make(None)
    run_together([leader, *(make(leader) for _ in range(query.workers - 1))], query.graph.cells, query.progress)
    return field


def layer_steps(query: FieldQuery) -> NDArray[Any]:
    field, (row, col) = _new_field(query, None), query.sources[0].tolist()
    kernel = LayerSteps(query.compiled, row, col, field, query.graph.exits(query.toward))
    run(kernel, query.graph.cells, query.progress)
    if kernel.gave_way:
        raise GaveWayError
    return field


def brick_steps(query: FieldQuery) -> NDArray[Any]:
    field, limit = _new_field(query, -1), _step_limit(query)
    run(BrickSteps(query.compiled, query.seeds(np.int64, limit), limit, field), query.graph.cells, query.progress)
    return field


def row_steps(query: FieldQuery) -> NDArray[Any]:
    graph, sources, field = query.graph, query.given_sources, _new_field(query, None)
    plane = sources.plane if isinstance(sources, PackedSources) else planes.of_cells(graph.shape, sources)
    axes = max(len(offset) - offset.count(0) for offset in graph.geometry.moves.offsets)
    limit = min(_step_limit(query), sum(graph.shape))
    reaches_all = len(sources) and limit == sum(graph.shape)
    run(RowSteps(graph.forward, plane, axes, None if reaches_all else limit, field), graph.cells, query.progress)
    return field


def maze_steps(query: FieldQuery) -> NDArray[Any]:
    field, (rows, cols) = _new_field(query, -1), query.graph.shape
    unseen = allocate((rows + 2, cols), np.uint8, "This field")
    unseen[0] = unseen[-1] = 0
    for band in bands(field.shape):
        core.unpack_rows(query.graph.data.plane, band.start, unseen[1:-1][band])
        unseen[1:-1][band] *= 15
    run(MazeSteps(unseen, query.sources, _step_limit(query), field), query.graph.cells, query.progress)
    return field


def queue_steps(query: FieldQuery) -> NDArray[Any]:
    field, limit = _new_field(query, -1), _step_limit(query)
    kernel = QueueSteps(query.compiled, query.seeds(np.int64, limit), limit, _unseen(query), field)
    run(kernel, query.graph.cells, query.progress)
    return field


def cost_blocks(
    schedule: Schedule, query: FieldQuery, field: NDArray[np.float64], goal: Cell | None
) -> Callable[[], CostBlocks]:
    seeds, lengths = query.seeds(np.float64, query.limit), query.graph.geometry.axis_lengths
    assert lengths
    return partial(BlockCosts, schedule, query.compiled, seeds, query.limit, field, goal, lengths)


def table_blocks(
    schedule: Schedule, query: FieldQuery, field: NDArray[np.float64], goal: Cell | None
) -> Callable[[], CostBlocks]:
    seeds, exits = query.seeds(np.float64, query.limit), query.graph.exits(query.toward)
    return partial(BlockTables, schedule, query.compiled, seeds, query.limit, field, goal, exits)


def cost_cubes(
    schedule: Schedule, query: FieldQuery, field: NDArray[np.float64], goal: Cell | None
) -> Callable[[], CostBlocks]:
    return partial(CubeCosts, schedule, query.compiled, query.seeds(np.float64, query.limit), query.limit, field, goal)


def by_blocks(query: FieldQuery, maker: BlockMaker) -> NDArray[Any]:
    field = _new_field(query, None)
    parts = list(bands(field.shape))
    in_threads(lambda index: field[parts[index]].fill(math.inf), len(parts), query.workers)
    make = maker(_schedule(query), query, field, None)
    run_together([make() for _ in range(query.workers)], query.graph.cells, query.progress)
    return field


def _schedule(query: FieldQuery) -> Schedule:
    """Districts help one thread on a large flat map too, by keeping its work in the cache."""
    graph = query.graph
    return Schedule(query.workers > 1 or (graph.cells > 2 * CELLS_PER_WORKER and not graph.geometry.is_volume))


def octile(query: FieldQuery) -> NDArray[Any]:
    field, sources = _new_field(query, math.inf), np.ascontiguousarray(query.sources)
    run(OctileField(query.compiled, sources, query.limit, _unseen(query), field), query.graph.cells, query.progress)
    return field


def dijkstra(query: FieldQuery) -> NDArray[Any]:
    dtype = np.dtype(np.float64) if query.counts_steps else query.kernel_dtype
    field = new_field(query.graph.shape, dtype, math.inf)
    limit = min(query.kernel_limit, greatest_in(dtype))
    kernel = DijkstraField(query.compiled, query.seeds(np.float64, limit), limit, query.queue, field)
    run(kernel, query.graph.cells, query.progress)
    return field


def reached_plane(query: FieldQuery) -> planes.Plane:
    """The cells within the limit, if steps are counted, and else all that can be reached."""
    is_limited = query.counts_steps and query.limit != NO_LIMIT
    steps = int(query.kernel_limit) if is_limited else 2**62
    seeds = query.seeds(np.int64, steps) if is_limited else query.seeds_at_zero(np.int64)
    unseen = _unseen(query)
    run(QueueSteps(query.compiled, seeds, steps, unseen, None), query.graph.cells, query.progress)
    unseen ^= query.graph.data.plane
    return unseen


def reach_by_queue(query: FieldQuery) -> planes.Mask:
    return planes.unpack(reached_plane(query), query.graph.shape)


def reach_by_costs(query: FieldQuery) -> planes.Mask:
    return reached_in(dijkstra(query))


def _new_field(query: FieldQuery, fill: float | None) -> NDArray[Any]:
    return new_field(query.graph.shape, query.kernel_dtype, fill)


def _step_limit(query: FieldQuery) -> int:
    return int(min(query.kernel_limit, greatest_in(query.kernel_dtype)))


def _unseen(query: FieldQuery) -> planes.Plane:
    unseen = planes.empty_plane(query.graph.shape)
    unseen[...] = query.graph.data.plane
    return unseen
