"""A distance field over chunks.

The driver keeps only the seams: the cells within one move of a chunk's edge. A task searches one chunk, with a
halo of its neighbours' seam cells, from the best distances known there. A chunk is searched again whenever a
neighbour improves one of its cells. Once nothing improves, one more search of each chunk gives its part.
"""

import math
import pickle
import zlib
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.distributed.chunks import Chunks, CostGrid, as_chunked
from gridwave.errors import InputError
from gridwave.grid import Frame, Grid, Moves
from gridwave.grid.cells import CellArray, CellsLike, as_cells
from gridwave.grid.frame import fitted
from gridwave.grid.grid import data_of
from gridwave.grid.moves import MovesLike, as_moves, check_fit, stagger
from gridwave.runtime.slices import Progress, Reporter
from gridwave.search.dtypes import reached_in
from gridwave.search.fields.distance import open_sources
from gridwave.search.fields.filling import fill
from gridwave.search.fields.query import FieldQuery
from gridwave.search.graph import as_limit, graph_of
from gridwave.search.move_geometry import geometry_of

_LONGEST_MOVE = 64  # the seams are as deep as the longest move


def distance_field(
    grid: Any,
    sources: CellsLike,
    *,
    moves: MovesLike | None = None,
    max_cost: float | None = None,
    progress: Progress | None = None,
) -> Any:
    """As `gridwave.distance_field(...).distance`, but a Dask array. `grid` is boolean, or from `from_cost`.

    The seams are settled before this returns. Each chunk of the result is computed when it is needed.
    """
    return framed_field(grid, sources, None, moves, max_cost, progress)


def framed_field(
    grid: Any,
    sources: CellsLike,
    frame: Frame | None,
    moves: MovesLike | None,
    max_cost: float | None,
    progress: Progress | None,
) -> Any:
    """As `distance_field`, where moves have their lengths in a frame."""
    costs = grid if isinstance(grid, CostGrid) else None
    array = costs.array if costs else as_chunked(grid)
    if not costs and array.dtype != bool:
        raise InputError(f"A grid must be booleans; got {array.dtype}. Compare first, or use distributed.from_cost.")
    moves = as_moves(4 if moves is None else moves)
    check_fit(moves, array.shape)
    seams = _Seams(Chunks(array), costs, moves, frame, as_cells(sources, array.shape, "source"), as_limit(max_cost))
    waiting, reporter = seams.first_chunks, Reporter(progress, len(seams.chunks.boxes))
    visited = set(waiting)
    while waiting:
        reporter.update(len(visited - set(waiting)))
        waiting = seams.improve(waiting)
        visited.update(waiting)
    reporter.finish()
    return seams.chunks.assemble(lambda number: seams.window(number).inside, seams.dtype)


@dataclass(frozen=True)
class _Window:
    """A chunk within its halo. `cells` are the seam cells in it, counted from the halo's corner."""

    depth: int
    moves: Moves
    frame: Frame | None
    charge: str | None
    nodata: float | None
    limit: float
    dtype: Any
    cells: CellArray
    costs: NDArray[np.float64]
    distances: NDArray[np.float64]

    def __reduce__(self) -> tuple[Any, ...]:
        # Every window travels in the task graph, and its arrays are very regular.
        return _unpacked, (zlib.compress(pickle.dumps(vars(self)), 1),)

    def search(self, block: Any) -> NDArray[Any]:
        padded = np.pad(_costs(block, self.nodata) if self.charge else np.ma.filled(block, False), self.depth)
        if self.charge:
            padded[: self.depth] = padded[-self.depth :] = padded[:, : self.depth] = padded[:, -self.depth :] = math.inf
        padded[tuple(self.cells.T)] = self.costs if self.charge else self.costs < math.inf
        if self.charge:
            grid = Grid.from_cost(padded, charge=self.charge, frame=self.frame)
        else:
            grid = Grid(padded, frame=self.frame)
        del padded
        known = self.distances < math.inf
        initial = self.distances[known].astype(np.int64 if self.dtype == np.int32 else np.float64)
        graph = graph_of(grid, self.moves)
        return fill(FieldQuery(graph, self.cells[known], initial=initial, limit=self.limit, dtype=self.dtype))

    def at_seams(self, block: Any) -> NDArray[np.float64]:
        found = self.search(block)[tuple(self.cells.T)]
        return np.where(reached_in(found), found, math.inf)

    def inside(self, block: Any) -> NDArray[Any]:
        return self.search(block)[self.depth : -self.depth, self.depth : -self.depth]


def _unpacked(packed: bytes) -> _Window:
    return _Window(**pickle.loads(zlib.decompress(packed)))


class _Seams:
    """The seam cells and the sources, by flat index, with the cost and the best known distance of each."""

    def __init__(
        self,
        chunks: Chunks,
        costs: CostGrid | None,
        moves: Moves,
        frame: Frame | None,
        sources: CellArray,
        limit: float,
    ) -> None:
        self._frame = fitted(frame, chunks.shape)
        self.chunks, self._moves, self._limit = chunks, moves, limit
        self._charge = costs.charge if costs else None
        self._nodata = costs.nodata if costs else None
        self._depth = int(np.abs(moves.offsets).max())
        if self._depth > _LONGEST_MOVE:
            raise InputError(f"Over chunks, a move may span {_LONGEST_MOVE} cells at most; one spans {self._depth:,}.")
        geometry = geometry_of(moves, self._frame, chunks.shape[0] if frame else 1)
        self.dtype = np.dtype(np.int32 if not costs and geometry.has_unit_lengths else np.float64)
        owners = chunks.owners(*sources.T)
        self._sources = [sources[owners == number] for number in range(len(chunks.boxes))]
        own = [self._own_cells(number) for number in range(len(chunks.boxes))]

        def pricing(number: int) -> Any:
            return partial(_costs_at, chunks.boxes[number], self._depth, self._sources[number], self._nodata)

        prices = chunks.run(pricing, range(len(own)))
        self._indices, first = np.unique(self._flat(np.concatenate(own)), return_index=True)
        self._costs, self._best = np.concatenate(prices)[first], np.full(len(first), math.inf)
        places = self._indices.searchsorted(self._flat(sources))
        used = open_sources(sources, self._costs[places] < math.inf)
        self._best[places[used]] = 0
        self.first_chunks: list[int] = np.unique(owners[used]).tolist()

    def _flat(self, cells: CellArray) -> NDArray[np.int64]:
        return cells[:, 0] * int(self.chunks.shape[1]) + cells[:, 1]

    def _own_cells(self, number: int) -> CellArray:
        return np.concatenate([_rim(self.chunks.boxes[number], self._depth), self._sources[number]])

    def _places(self, number: int) -> tuple[CellArray, NDArray[np.intp], int]:
        """A chunk's own seam cells and then its halo, their places in the seams, and how many are its own."""
        own, depth = self._own_cells(number), self._depth
        halo = _rim(np.add(self.chunks.boxes[number], (-depth, -depth, depth, depth)).tolist(), depth)
        halo = halo[(((halo >= 0) & (halo < self.chunks.shape)) | self._moves.wrap).all(axis=1)]
        cells = np.concatenate([own, halo])
        return cells, self._indices.searchsorted(self._flat(cells % self.chunks.shape)), len(own)

    def window(self, number: int) -> _Window:
        cells, places, _ = self._places(number)
        corner, moves = np.subtract(self.chunks.boxes[number][:2], self._depth), self._moves
        kind = moves.kind
        if (corner % 2 * stagger(moves)).any():  # the window's first line is an odd one of the map's
            kind = str(kind).replace("odd", "even") if "odd" in str(kind) else str(kind).replace("even", "odd")
        local = Moves(kind or moves.offsets, corners=moves.corners, metric=moves.metric)
        options = (
            self._depth,
            local,
            _shifted(self._frame, *corner),
            self._charge,
            self._nodata,
            self._limit,
            self.dtype,
        )
        return _Window(*options, cells - corner, self._costs[places], self._best[places])

    def improve(self, numbers: list[int]) -> list[int]:
        """Search these chunks, and return those that must be searched because of it."""
        results = self.chunks.run(lambda number: self.window(number).at_seams, numbers)
        places = [self._places(number)[1:] for number in numbers]
        for (where, own), found in zip(places, results, strict=True):
            np.minimum.at(self._best, where[:own], found[:own])
        gains = []
        for (where, own), found in zip(places, results, strict=True):
            gains.append(where[own:][found[own:] < self._best[where[own:]]])
            np.minimum.at(self._best, where[own:], found[own:])
        cells = np.divmod(self._indices[np.concatenate(gains)], self.chunks.shape[1])
        return list(np.unique(self.chunks.owners(*cells)).tolist())


def _shifted(frame: Frame | None, top: int, left: int) -> Frame | None:
    if frame is None:
        return None
    a, b, c, d, e, f = frame.transform
    # It stays fitted, so that no window repeats a warning about the whole map.
    transform = a, b, c + a * left + b * top, d, e, f + d * left + e * top
    return Frame._from_parts(frame._parts() | {"transform": transform})


def _rim(box: Any, depth: int) -> CellArray:
    """The cells of a box that lie within `depth` of its edge."""
    rows, cols = np.arange(box[0], box[2]), np.arange(box[1], box[3])
    outer_rows, outer_cols = ((line < line[0] + depth) | (line > line[-1] - depth) for line in (rows, cols))
    strips = [np.meshgrid(rows[outer_rows], cols), np.meshgrid(rows[~outer_rows], cols[outer_cols])]
    return np.concatenate([np.stack(strip, axis=-1).reshape(-1, 2) for strip in strips])


def _costs(block: Any, nodata: float | None) -> NDArray[Any]:
    costs = data_of(Grid.from_cost(block, nodata=nodata)).costs
    assert costs is not None
    return costs.values


def _costs_at(box: Any, depth: int, sources: CellArray, nodata: float | None, block: Any) -> NDArray[np.float64]:
    corner = box[:2]
    cells = np.concatenate([_rim(box, depth), sources]) - corner
    if block.dtype == bool:
        return np.where(data_of(block).are_open(cells), 1.0, math.inf)
    try:
        return np.asarray(_costs(block, nodata)[tuple(cells.T)], np.float64)
    except InputError as error:
        raise InputError(f"In the chunk whose cell (0, 0) is {corner}: {error}") from None
