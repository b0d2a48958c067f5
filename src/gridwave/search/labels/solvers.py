"""The ways of joining runs into regions. A one-way move joins as a two-way one does."""

from collections.abc import Callable, Iterable
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave._kernels import core
from gridwave.grid import planes
from gridwave.grid.cells import Shape, stack_shape, stacked
from gridwave.grid.moves import Offset, offsets_by_line, opposite, sides_needed, stagger
from gridwave.runtime.slices import Progress, Reporter
from gridwave.runtime.threads import in_threads
from gridwave.search.choosing.features import Feature, Features
from gridwave.search.fields.query import FieldQuery
from gridwave.search.graph import SearchGraph
from gridwave.search.labels.runs import LabelledRuns

_LEAST_SLAB_LAYERS = 8


@dataclass(frozen=True, eq=False, repr=False)
class LabelQuery:
    graph: SearchGraph
    _: KW_ONLY
    values: NDArray[Any] | None = None  # if only equal values join
    workers: int = 1
    progress: Progress | None = None

    @property
    def features(self) -> Features:
        return self.graph.features if self.values is None else self.graph.features | {Feature.BY_VALUE}


def row_runs(query: LabelQuery) -> LabelledRuns:
    """Joins each row to the one above, a word at a time, and in a volume to those in the layer before."""
    graph, moves = query.graph, query.graph.geometry.moves
    regions = LabelledRuns(graph.data.plane, graph.shape, None, query.workers)
    # A diagonal that needs an open way round joins nothing that the way round doesn't.
    neighbours = 2 * len(graph.shape) if sides_needed(moves) else len(moves.offsets)
    if len(graph.shape) == 2:
        _join_rows(query, regions, diagonals=neighbours == 8)
    else:
        _join_layers(query, regions, neighbours)
    if links := graph.data.links:
        usable = graph.data.are_open(links.tails) & graph.data.are_open(links.heads)
        regions.runs.join_pairs(*(stacked(ends[usable], graph.shape) for ends in (links.tails, links.heads)))
    return regions.number()


def _join_rows(query: LabelQuery, regions: LabelledRuns, diagonals: bool) -> None:
    runs, bands, wrap = regions.runs, regions.bands, query.graph.geometry.moves.wrap

    def join_band(index: int) -> None:
        rows = bands[index]
        runs.separate(rows.start, rows.stop)
        runs.join_rows(rows.start + 1, rows.stop, diagonals, True)

    in_threads(join_band, len(bands), regions.workers, query.progress)
    for rows in bands[1:]:
        runs.join_rows(rows.start, rows.start + 1, diagonals, False)
    across_corners: list[Offset] = [(1, 1), (1, -1)] * diagonals
    for rows in bands if wrap[1] else []:
        _join_offsets(query, regions, rows, [(0, 1), *across_corners])
    if wrap[0]:
        last = regions.shape[0] - 1
        _join_offsets(query, regions, slice(last, last + 1), [(1, 0), *across_corners])


def _join_layers(query: LabelQuery, regions: LabelledRuns, neighbours: int) -> None:
    runs, layer_rows = regions.runs, regions.shape[1]
    # Threads take slabs of whole layers. These are thick, since the faces between them are joined by one thread.
    slab_rows = layer_rows * max(_LEAST_SLAB_LAYERS, regions.bands[0].stop // layer_rows)
    tops = range(0, regions.stack[0], slab_rows)

    def join_slab(index: int) -> None:
        top, bottom = tops[index], min(tops[index] + slab_rows, regions.stack[0])
        runs.separate(top, bottom)
        runs.join_rows(top, bottom, neighbours > 6, True)
        runs.join_layers(top + layer_rows, bottom, neighbours)

    in_threads(join_slab, len(tops), regions.workers, query.progress)
    for top in tops[1:]:
        runs.join_layers(top, top + layer_rows, neighbours)


def has_plain_offsets(query: LabelQuery) -> bool:
    """Whether each move is one offset in the stack, and passes no corner that `offset_runs` doesn't know."""
    moves = query.graph.geometry.moves
    return len(query.graph.shape) == 2 or not (moves.wrap[1] or sides_needed(moves))


def offset_runs(query: LabelQuery) -> LabelledRuns:
    """Joins by one offset at a time."""
    graph, moves = query.graph, query.graph.geometry.moves
    stack, across = stack_shape(graph.shape), (0, 0, 1)[-len(graph.shape) :]
    query = query if query.values is None else replace(query, values=query.values.reshape(stack))

    def starts(rows: slice) -> planes.Mask:
        found = planes.unpack_band(graph.data.plane, rows, stack)
        if {across, opposite(across)} & set(moves.offsets):
            found[:, 1:] &= ~_joined(query, rows, across)[:, :-1]
        return found

    regions = LabelledRuns(graph.data.plane, graph.shape, planes.pack(stack, starts), query.workers)
    both = {offset for offsets in offsets_by_line(moves) for offset in offsets}
    # Of two opposite moves, one is enough.
    offsets = sorted(offset for offset in both if offset > opposite(offset) or opposite(offset) not in both)
    return _join_by_bands(query, regions, lambda rows: _join_offsets(query, regions, rows, offsets))


def joined_edges(query: LabelQuery) -> LabelledRuns:
    """Makes each cell a run, and joins it to its successors."""
    graph = query.graph
    regions = LabelledRuns(graph.data.plane, graph.shape, graph.data.plane, query.workers)
    codes = None if query.values is None else np.unique(query.values, return_inverse=True)[1].astype(np.int64, "C")
    join = regions.runs.join_edges
    return _join_by_bands(query, regions, lambda rows: join(graph.forward, codes, rows.start, rows.stop))


def reach(query: FieldQuery) -> planes.Mask:
    """Where every move can be undone, the cells reached are the sources' regions."""
    regions = row_runs(LabelQuery(query.graph, progress=query.progress))
    return regions.select(regions.labels_at(query.sources))


def _join_by_bands(query: LabelQuery, regions: LabelledRuns, join: Callable[[slice], None]) -> LabelledRuns:
    for rows in regions.bands:
        regions.runs.separate(rows.start, rows.stop)
    reporter = Reporter(query.progress, len(regions.bands))
    for index, rows in enumerate(regions.bands):
        reporter.update(index)
        join(rows)
    reporter.finish()
    return regions.number()


def _join_offsets(query: LabelQuery, regions: LabelledRuns, rows: slice, offsets: Iterable[Offset]) -> None:
    for offset in offsets:
        joined = _joined(query, rows, offset)
        plane = planes.pack(joined.shape, joined.__getitem__)
        regions.runs.join_cells(plane, rows.start, *_in_stack(offset, regions.shape))


def _in_stack(offset: Offset, shape: Shape) -> tuple[int, int]:
    return (offset[0], offset[1]) if len(shape) == 2 else (offset[0] * shape[1] + offset[1], offset[2])


def _joined(query: LabelQuery, rows: slice, offset: Offset) -> planes.Mask:
    """The cells in some rows of the stack that are joined to the cell at an offset."""
    data, moves = query.graph.data, query.graph.geometry.moves
    stack, (down, right) = stack_shape(data.shape), _in_stack(offset, data.shape)
    here = np.arange(rows.start, rows.stop)
    there = (here + down) % stack[0]
    near = planes.unpack_band(data.plane, rows, stack)
    far = np.empty_like(near)
    core.unpack_rows(data.plane[np.concatenate([[0], there + 1])], 0, far)
    joined = near & np.roll(far, -right, axis=1)
    if abs(down) == abs(right) == 1 and (needed := sides_needed(moves)):
        joined &= np.roll(near, -right, axis=1).view(np.uint8) + far >= needed
    if query.values is not None:
        joined &= _alike(query.values[here], np.roll(query.values[there], -right, axis=1))
    for axis, places in enumerate(np.unravel_index(here, data.shape[:-1])):
        if not moves.wrap[axis]:
            joined[(places + offset[axis] < 0) | (places + offset[axis] >= data.shape[axis])] = False
    if not moves.wrap[-1] and right:
        joined[:, np.s_[-right:] if right > 0 else np.s_[:-right]] = False
    for line, offsets in enumerate(offsets_by_line(moves)):
        if any(stagger(moves)) and (down, right) not in offsets:
            joined[(here % 2 == line, ...) if stagger(moves)[0] else np.s_[:, line::2]] = False
    return joined


def _alike(one: NDArray[Any], other: NDArray[Any]) -> planes.Mask:
    same: planes.Mask = one == other
    return same | (np.isnan(one) & np.isnan(other)) if one.dtype.kind == "f" else same
