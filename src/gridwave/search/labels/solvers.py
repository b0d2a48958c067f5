"""The ways of joining runs into components. A one-way move joins as a two-way one does."""

from collections.abc import Callable, Iterable
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave._kernels import core
from gridwave.grid import planes
from gridwave.grid.moves import Offset, offsets_by_line, sides_needed, stagger
from gridwave.runtime.slices import Progress, Reporter
from gridwave.runtime.threads import in_threads
from gridwave.search.features import Feature, Features
from gridwave.search.fields.query import FieldQuery
from gridwave.search.graph import SearchGraph
from gridwave.search.labels.components import Components


@dataclass(frozen=True)
class LabelQuery:
    graph: SearchGraph
    _: KW_ONLY
    values: NDArray[Any] | None = None  # if only equal values join
    workers: int = 1
    progress: Progress | None = None

    @property
    def features(self) -> Features:
        return self.graph.features if self.values is None else self.graph.features | {Feature.BY_VALUE}


def row_runs(query: LabelQuery) -> Components:
    """Joins each row to the one above, a word at a time."""
    graph, moves = query.graph, query.graph.geometry.moves
    components = Components(graph.data.plane, graph.shape, None, query.workers)
    runs, bands = components.runs, components.bands
    # A diagonal that needs an open side joins nothing that the side doesn't.
    diagonals = len(moves.offsets) == 8 and not sides_needed(moves)

    def join_band(index: int) -> None:
        rows = bands[index]
        runs.separate(rows.start, rows.stop)
        runs.join_rows(rows.start + 1, rows.stop, diagonals, True)

    in_threads(join_band, len(bands), components.workers, query.progress)
    for rows in bands[1:]:
        runs.join_rows(rows.start, rows.start + 1, diagonals, False)
    across_corners = [(1, 1), (1, -1)] * diagonals
    for rows in bands if moves.wrap[1] else []:
        _join_offsets(query, components, rows, [(0, 1), *across_corners])
    if moves.wrap[0]:
        _join_offsets(query, components, slice(graph.shape[0] - 1, graph.shape[0]), [(1, 0), *across_corners])
    if links := graph.data.links:
        usable = graph.data.are_open(links.tails) & graph.data.are_open(links.heads)
        runs.join_pairs(links.tails[usable], links.heads[usable])
    return components.number()


def offset_runs(query: LabelQuery) -> Components:
    """Joins by one offset at a time."""
    graph, moves = query.graph, query.graph.geometry.moves

    def starts(rows: slice) -> planes.Mask:
        found = graph.data.open_band(rows)
        if {(0, 1), (0, -1)} & set(moves.offsets):
            found[:, 1:] &= ~_joined(query, rows, 0, 1)[:, :-1]
        return found

    components = Components(graph.data.plane, graph.shape, planes.pack(graph.shape, starts), query.workers)
    both = {offset for offsets in offsets_by_line(moves) for offset in offsets}
    # Of two opposite moves, one is enough.
    offsets = sorted((down, right) for down, right in both if (down, right) > (0, 0) or (-down, -right) not in both)
    return _join_by_bands(query, components, lambda rows: _join_offsets(query, components, rows, offsets))


def joined_edges(query: LabelQuery) -> Components:
    """Makes each cell a run, and joins it to its successors."""
    graph = query.graph
    components = Components(graph.data.plane, graph.shape, graph.data.plane, query.workers)
    codes = None if query.values is None else np.unique(query.values, return_inverse=True)[1].astype(np.int64, "C")
    join = components.runs.join_edges
    return _join_by_bands(query, components, lambda rows: join(graph.forward, codes, rows.start, rows.stop))


def reach(query: FieldQuery) -> planes.Mask:
    """Where every move can be undone, the cells reached are the sources' components."""
    components = row_runs(LabelQuery(query.graph, progress=query.progress))
    return components.select(components.labels_at(query.sources))


def _join_by_bands(query: LabelQuery, components: Components, join: Callable[[slice], None]) -> Components:
    for rows in components.bands:
        components.runs.separate(rows.start, rows.stop)
    reporter = Reporter(query.progress, len(components.bands))
    for index, rows in enumerate(components.bands):
        reporter.update(index)
        join(rows)
    reporter.finish()
    return components.number()


def _join_offsets(query: LabelQuery, components: Components, rows: slice, offsets: Iterable[Offset]) -> None:
    for down, right in offsets:
        joined = _joined(query, rows, down, right)
        plane = planes.pack((len(joined), components.shape[1]), joined.__getitem__)
        components.runs.join_cells(plane, rows.start, down, right)


def _joined(query: LabelQuery, rows: slice, down: int, right: int) -> planes.Mask:
    """The cells of a band that are joined to the cell at an offset."""
    data, moves = query.graph.data, query.graph.geometry.moves
    here = np.arange(rows.start, rows.stop)
    there = (here + down) % data.shape[0]
    near = data.open_band(rows)
    far = np.empty_like(near)
    core.unpack_rows(data.plane[np.concatenate([[0], there + 1])], 0, far)
    joined = near & np.roll(far, -right, axis=1)
    if abs(down) == abs(right) == 1 and (needed := sides_needed(moves)):
        joined &= np.roll(near, -right, axis=1).view(np.uint8) + far >= needed
    if query.values is not None:
        joined &= _alike(query.values[here], np.roll(query.values[there], -right, axis=1))
    if not moves.wrap[0]:
        joined[there != here + down] = False
    if not moves.wrap[1] and right:
        joined[:, np.s_[-right:] if right > 0 else np.s_[:-right]] = False
    for line, offsets in enumerate(offsets_by_line(moves)):
        if any(stagger(moves)) and (down, right) not in offsets:
            joined[(here % 2 == line, ...) if stagger(moves)[0] else np.s_[:, line::2]] = False
    return joined


def _alike(one: NDArray[Any], other: NDArray[Any]) -> planes.Mask:
    same: planes.Mask = one == other
    return same | (np.isnan(one) & np.isnan(other)) if one.dtype.kind == "f" else same
