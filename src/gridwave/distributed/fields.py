"""A distance field over chunks.

The caller keeps only the seams. A task searches one chunk, with a halo of its neighbours' seam cells, from the best
distances known there. A chunk is searched again whenever a neighbour improves one of its cells. Once nothing
improves, one more search of each chunk gives its part.
"""

from __future__ import annotations

import math
import pickle
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gridwave.distributed.chunks import Box, Chunks, corner_of
from gridwave.distributed.grids import ChunkedGrid, as_chunked_grid
from gridwave.distributed.seams import Seams, Strip, chunk_grid, gathered, rim_of, with_halo
from gridwave.grid import Frame, Grid
from gridwave.grid.cells import Cell, CellArray, CellsLike, as_cells
from gridwave.grid.grid import data_of
from gridwave.grid.moves import MovesLike, changed
from gridwave.runtime.memory import guarded
from gridwave.runtime.slices import Progress, Reporter
from gridwave.search.choosing.features import Feature
from gridwave.search.fields.dtypes import converted, reached_in
from gridwave.search.fields.filling import fill
from gridwave.search.fields.query import FieldQuery
from gridwave.search.fields.sources import open_sources
from gridwave.search.graph import NO_LIMIT, as_limit, graph_of
from gridwave.search.move_geometry import geometry_of

_INT32: np.dtype[Any] = np.dtype(np.int32)
_FLOAT64: np.dtype[Any] = np.dtype(np.float64)


@guarded
def distance_field(
    grid: Any,
    sources: CellsLike,
    *,
    toward: bool = False,
    moves: MovesLike | None = None,
    frame: Frame | None = None,
    spacing: ArrayLike | None = None,
    max_cost: float | None = None,
    progress: Progress | None = None,
) -> Any:
    """As `gridwave.distance_field(...).distance`, but a Dask array.

    `grid` is boolean, or comes from `from_cost` or `from_heights`. `moves`, `frame` and `spacing` take the place of
    its own. The seams are settled before this returns. Each chunk of the result is computed when it is needed.
    Tasks keep no state, so a lost worker loses nothing.
    """
    grid = as_chunked_grid(grid, moves, frame, spacing)
    search = _Search(grid, as_cells(sources, grid.array.shape, "source"), as_limit(max_cost), bool(toward))
    waiting, reporter = search.first_chunks, Reporter(progress, len(search.chunks.boxes))
    visited = set(waiting)
    while waiting:
        reporter.update(len(visited - set(waiting)))
        waiting = search.improve(waiting)
        visited.update(waiting)
    reporter.finish()
    return search.field()


def reach_of(distance: Any) -> tuple[int, tuple[Cell, float] | None]:
    """How many cells of a field were reached, and the first of the farthest, with its distance."""
    chunks = Chunks(distance)
    surveys = chunks.run(lambda number: partial(_reach_in, corner_of(chunks.boxes[number])))
    reached = sum(count for count, _, _ in surveys)
    _, cell, greatest = min(surveys, key=lambda survey: (-survey[2], survey[1]))
    return reached, (cell, greatest) if reached else None


def _reach_in(corner: Cell, block: NDArray[Any]) -> tuple[int, Cell, float]:
    known = np.where(reached_in(block), block, -1)
    cell = np.unravel_index(known.argmax(), block.shape)
    return int((known >= 0).sum()), tuple(np.add(corner, cell).tolist()), known[cell].item()


class _Squeezed(list[Any]):
    """A list that is compressed to travel in the task graph. Strips are very regular."""

    def __reduce__(self) -> tuple[Any, ...]:
        return _unsqueezed, (zlib.compress(pickle.dumps(list(self)), 1),)


def _unsqueezed(packed: bytes) -> _Squeezed:
    return _Squeezed(pickle.loads(zlib.decompress(packed)))


@dataclass(frozen=True)
class _Window:
    """A chunk within its halo. Its cells are counted from the halo's corner."""

    constructor: Callable[..., Grid]
    shape: tuple[int, ...]
    own: tuple[slice, ...]  # the chunk
    values: list[list[Strip]]  # for each of the grid's arrays
    distances: list[Strip]
    sources: CellArray
    limit: float
    toward: bool
    dtype: np.dtype[Any]

    def gains(self, *blocks: NDArray[Any]) -> tuple[CellArray, NDArray[np.float64]]:
        """The seam cells whose distances improve, and those distances."""
        field, gains = self._search(blocks), []
        for axis, (places, known) in enumerate(self.distances):
            found = field.take(places, axis)
            gains.append(_cells_in(reached_in(found) & (found < known), places, axis))
        cells = np.concatenate(gains)
        return cells, field[tuple(cells.T)].astype(np.float64)

    def part(self, dtype: np.dtype[Any], scale: float, *blocks: NDArray[Any]) -> NDArray[Any]:
        return converted(self._search(blocks), dtype, scale)[self.own]

    def _search(self, blocks: Sequence[NDArray[Any]]) -> NDArray[Any]:
        graph = graph_of(self.constructor(*map(self._padded, blocks, self.values)), None)
        cells, initial = [self.sources], [np.zeros(len(self.sources))]
        for axis, (places, known) in enumerate(self.distances):
            cells.append(_cells_in(known < math.inf, places, axis))
            initial.append(known[known < math.inf])
        starts = np.concatenate(initial).astype(np.int64 if self.dtype == _INT32 else np.float64)
        options: dict[str, Any] = {"limit": self.limit, "toward": self.toward, "dtype": self.dtype}
        return fill(FieldQuery(graph, np.concatenate(cells), initial=starts, **options))

    def _padded(self, block: NDArray[Any], strips: list[Strip]) -> NDArray[Any]:
        padded = np.empty(self.shape, block.dtype)
        padded[self.own] = block
        for axis, (places, values) in enumerate(strips):
            padded.swapaxes(0, axis)[places] = values.swapaxes(0, axis)
        return padded


def _cells_in(mask: NDArray[np.bool_], places: NDArray[np.intp], axis: int) -> CellArray:
    """The window's cells, for a mask of one of its strips."""
    cells = np.ascontiguousarray(np.argwhere(mask), np.int64)
    cells[:, axis] = places[cells[:, axis]]
    return cells


class _Search:
    """What the caller holds: the grid's values on the seams, and the best distances known there."""

    def __init__(self, grid: ChunkedGrid, sources: CellArray, limit: float, toward: bool) -> None:
        self._grid, self._limit, self._toward = grid, limit, toward
        self._dtype = self._search_dtype = _FLOAT64
        self._scale = 1.0
        if type(grid) is ChunkedGrid:
            self._count_even_steps()
        self.chunks = chunks = Chunks(*grid.values())
        self._best = Seams(chunks, grid.depth, np.float64, math.inf)
        owners = chunks.owners(sources)

        def survey(number: int) -> Any:
            box = chunks.boxes[number]
            return partial(_survey, grid.constructor_at(box), box, grid.depth, sources[owners == number])

        rims, are_open = zip(*chunks.run(survey), strict=True)
        self._values = [gathered(chunks, grid.depth, of_array) for of_array in zip(*rims, strict=True)]
        is_open = np.empty(len(sources), bool)
        is_open[np.argsort(owners, kind="stable")] = np.concatenate(are_open)
        used = open_sources(sources, is_open)
        self._sources, self._owners = sources[used], owners[used]
        self.first_chunks: list[int] = np.unique(self._owners).tolist()

    def _count_even_steps(self) -> None:
        """Steps of one length are counted, and multiplied at the end, as on one machine: a sum rounds otherwise."""
        grid = self._grid
        geometry = geometry_of(grid.moves, grid.frame, grid.array.shape[0] if grid.frame else 1)
        if geometry.step_kind is not Feature.EVEN_STEPS:
            return
        self._grid = replace(grid, moves=changed(grid.moves, metric="steps"), frame=None)
        self._scale, self._search_dtype = geometry.shortest, _INT32
        self._dtype = _INT32 if geometry.has_unit_lengths else _FLOAT64
        if self._limit != NO_LIMIT:
            self._limit = min(self._limit / self._scale, NO_LIMIT)

    def improve(self, numbers: list[int]) -> list[int]:
        """Search these chunks, and return those that must be searched because of it."""
        results = self.chunks.run(lambda number: self._window(number).gains, numbers)
        halos = []
        # Each chunk's own cells come first: it needn't be searched for what it has just found itself.
        for number, (places, distances) in zip(numbers, results, strict=True):
            box, cells = self.chunks.boxes[number], places + corner_of(self._halo(number))
            is_own = ((cells >= corner_of(box)) & (cells < [lines.stop for lines in box])).all(axis=1)
            self._best.lower(cells[is_own], distances[is_own])
            halos.append((cells[~is_own] % self.chunks.shape, distances[~is_own]))
        waiting = [np.unique(self.chunks.owners(cells[self._best.lower(cells, found)])) for cells, found in halos]
        return list(np.unique(np.concatenate(waiting)).tolist())

    def field(self) -> Any:
        return self.chunks.assemble(
            lambda number: partial(self._window(number).part, self._dtype, self._scale), self._dtype
        )

    def _halo(self, number: int) -> Box:
        return with_halo(self.chunks.boxes[number], self._grid.depth, self.chunks.shape, self._grid.moves.wrap)

    def _window(self, number: int) -> _Window:
        box, halo = self.chunks.boxes[number], self._halo(number)
        corner = corner_of(halo)
        return _Window(
            constructor=self._grid.constructor_at(halo),
            shape=tuple(map(len, halo)),
            own=tuple(slice(lines.start - at, lines.stop - at) for lines, at in zip(box, corner, strict=True)),
            values=_Squeezed(seams.strips(halo) for seams in self._values),
            distances=_Squeezed(self._best.strips(halo)),
            sources=self._sources[self._owners == number] - corner,
            limit=self._limit,
            toward=self._toward,
            dtype=self._search_dtype,
        )


def _survey(
    constructor: Callable[..., Grid], box: Box, depth: int, sources: CellArray, *blocks: NDArray[Any]
) -> tuple[list[Any], NDArray[np.bool_]]:
    """The rim of each block, and which of the chunk's sources are open."""
    data = data_of(chunk_grid(constructor, box, blocks))
    return [rim_of(block, depth) for block in blocks], data.are_open(sources - corner_of(box))
