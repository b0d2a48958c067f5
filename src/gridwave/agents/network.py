"""A grid's open cells as numbered vertices, and its steps as arcs: what a fleet's planners read."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gridwave._kernels.agents import list_arcs
from gridwave.errors import TooLargeError
from gridwave.grid.arrays import allocate
from gridwave.grid.cells import CellArray, Shape
from gridwave.runtime import memory
from gridwave.runtime.slices import bands
from gridwave.search.graph import SearchGraph

_MOST_VERTICES = 1 << 27


@dataclass(frozen=True)
class Network:
    shape: Shape
    places: NDArray[np.int64]  # each vertex's cell, as a flat index
    first_arc: NDArray[np.int64]  # of each vertex, and one more
    heads: NDArray[np.int32]  # of each arc
    crossed: NDArray[np.int32] | None  # for each arc, the number of the crossing that it passes through, or -1
    crossings: int
    most_arcs: int
    is_symmetric: bool

    def vertices_of(self, cells: CellArray) -> NDArray[np.int32]:
        return np.asarray(self.places.searchsorted(np.ravel_multi_index(tuple(cells.T), self.shape)), np.int32)

    def cells_of(self, vertices: NDArray[np.int32]) -> CellArray:
        cells = allocate((*vertices.shape, len(self.shape)), np.int64, "This plan")
        for ticks in bands(vertices.shape):
            cells[ticks] = np.stack(np.unravel_index(self.places[vertices[ticks]], self.shape), axis=-1)
        return cells


def network_of(graph: SearchGraph) -> Network:
    count, links = graph.data.open_count, graph.data.links
    if count > _MOST_VERTICES:
        raise TooLargeError(f"A fleet's map may have {_MOST_VERTICES:,} open cells at most; this one has {count:,}.")
    moves, link_count = len(graph.geometry.moves.offsets), len(links.costs) if links else 0
    memory.require(5 * graph.cells + 32 * (count * moves + link_count), "A fleet's view of this map")
    places = np.flatnonzero(graph.data.passable)
    vertices = np.zeros(graph.cells, np.int32)
    vertices[places] = np.arange(count)
    first_arc, heads, crossed = np.zeros(count + 1, np.int64), [], []
    for part in bands((count, moves)):
        arcs = np.empty(((part.stop - part.start) * moves + link_count, 2), np.int64)
        arcs = arcs[: list_arcs(graph.forward, places[part], vertices, first_arc[1:][part], arcs)]
        heads.append(arcs[:, 0].astype(np.int32))
        crossed.append(arcs[:, 1].copy())
    most_arcs = int(first_arc.max())
    numbers, crossings = _numbered(crossed)
    np.cumsum(first_arc, out=first_arc)
    return Network(
        graph.shape, places, first_arc, np.concatenate(heads), numbers, crossings, most_arcs, graph.is_symmetric
    )


def _numbered(parts: list[NDArray[np.int64]]) -> tuple[NDArray[np.int32] | None, int]:
    """The crossings of each band of arcs, joined and numbered from 0, and how many there are. -1 stays -1."""
    highest = max(int(crossed.max(initial=-1)) for crossed in parts)
    if highest < 0:
        return None, 0
    memory.require(4 * (highest + 2) + 8 * sum(map(len, parts)), "The crossings of this map")
    numbers = np.zeros(highest + 2, np.int32)  # the last is what -1 looks up
    for crossed in parts:
        numbers[crossed] = 1
    count = 0
    for band in bands((highest + 1,)):
        numbers[band] = numbers[band].cumsum() + (count - 1)
        count = int(numbers[band.stop - 1]) + 1
    numbers[-1] = -1
    return np.concatenate([numbers[crossed] for crossed in parts]), count
