"""Labels over chunks: each chunk is labelled alone, and then the labels that meet at a seam are joined.

Regions are numbered by their first cells, in row order, as on one machine. For that it is enough to know how many
of a chunk's labels begin in each of its rows.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.distributed.chunks import Box, Chunks, as_chunked
from gridwave.distributed.grids import ChunkedGrid, as_chunked_grid
from gridwave.distributed.seams import Seams, chunk_grid, gathered, rim_of, with_halo
from gridwave.grid import Grid
from gridwave.grid.arrays import as_map
from gridwave.grid.moves import changed, goes_by_length
from gridwave.regions import labelling
from gridwave.regions.images import joining, names_a_volume, read_image
from gridwave.runtime.memory import guarded
from gridwave.runtime.slices import Progress, Reporter


@guarded
def label(image: Any, *, connectivity: int | None = None, progress: Progress | None = None) -> Any:
    """As `gridwave.label(...).labels`, with the same numbering, but a Dask array.

    `image` is an array, whose non-zero cells count, or a grid from `from_cost` or `from_heights`.
    """
    grid = _joined_grid(image, connectivity)
    chunks, depth, reporter = Chunks(*grid.values()), grid.depth, Reporter(progress, 1)
    reporter.update(0)

    def survey(number: int) -> Any:
        return partial(_survey, grid.constructor_at(chunks.boxes[number]), chunks.boxes[number], depth)

    counts, label_rims, value_rims = zip(*chunks.run(survey), strict=True)
    numbering = _Numbering(chunks, counts)
    pieces = Seams(chunks, depth, np.int64)
    for number, rim in enumerate(label_rims):
        table = numbering.pieces(number)
        pieces.store(chunks.boxes[number], [table[labels] for labels in rim])
    values = [gathered(chunks, depth, of_array) for of_array in zip(*value_rims, strict=True)]
    merged, roots = _merge(np.concatenate([np.empty((0, 2), np.int64), *_pairs(grid, chunks, values, pieces)]))
    dtype = np.int32 if numbering.count - len(merged) < 2**31 else np.int64
    targets = (roots - merged.searchsorted(roots)).astype(dtype)
    reporter.finish()

    def relabel(number: int) -> Any:
        table, before = numbering.pieces(number), numbering.before(number)
        places = merged.searchsorted(table)
        local = (merged.searchsorted(table, "right") > places).nonzero()[0]
        before = (before - merged.searchsorted(before, "right")).astype(dtype)
        return partial(_relabel, grid.constructor_at(chunks.boxes[number]), before, local, targets[places[local]])

    return chunks.assemble(relabel, dtype)


def _joined_grid(image: Any, connectivity: int | None) -> ChunkedGrid:
    """A grid whose moves join the cells that belong together."""
    if isinstance(image, ChunkedGrid):
        moves = joining(connectivity, image.array.ndim, own=image.moves)
        by_length = goes_by_length(image.moves, bool(image.frame and image.frame.measured))  # which slopes depend on
        return as_chunked_grid(image, changed(moves, metric="length" if by_length else "steps"))
    array = as_chunked(image, says_volume=names_a_volume(connectivity))
    as_map(np.broadcast_to(True, array.shape), "image", says_volume=names_a_volume(connectivity))
    moves = read_image(np.zeros((5,) * array.ndim, array.dtype), connectivity).data.moves  # which refuses bad input
    return as_chunked_grid(array if array.dtype == bool else (array != 0) & (array == array), moves)


class _Numbering:
    """Numbers the pieces, which are the regions of each chunk alone, from 1 in the whole map's row order."""

    def __init__(self, chunks: Chunks, counts: tuple[NDArray[Any], ...]) -> None:
        self._counts = counts
        # A place for each row of each chunk
        self._places: list[tuple[Any, ...]] = [
            (*(slice(lines.start, lines.stop) for lines in box[:-1]), number % chunks.counts[-1])
            for number, box in enumerate(chunks.boxes)
        ]
        begun = np.empty((*chunks.shape[:-1], chunks.counts[-1]), np.int64)
        for place, count in zip(self._places, counts, strict=True):
            begun[place] = count.reshape(begun[place].shape)
        self._before = begun.cumsum().reshape(begun.shape) - begun
        self.count = int(begun.sum())

    def before(self, number: int) -> NDArray[np.int64]:
        """How many pieces begin before each row of a chunk."""
        return np.asarray(self._before[self._places[number]].ravel())

    def pieces(self, number: int) -> NDArray[np.int64]:
        """The piece that each label of a chunk is, with 0 for the background."""
        return np.concatenate([[0], _following(self.before(number), self._counts[number])])


def _following(before: NDArray[Any], counts: NDArray[Any]) -> NDArray[Any]:
    """For each row in turn, the `counts` numbers that come after `before`."""
    return np.asarray(np.repeat(before - (counts.cumsum() - counts), counts) + np.arange(1, counts.sum() + 1))


def _begun_by_row(labels: NDArray[Any]) -> NDArray[Any]:
    return np.diff(np.maximum.accumulate(labels.max(axis=-1).ravel()), prepend=0)


def _survey(constructor: Callable[..., Grid], box: Box, depth: int, *blocks: NDArray[Any]) -> tuple[Any, ...]:
    labels = labelling.label(chunk_grid(constructor, box, blocks), workers=1).labels
    return _begun_by_row(labels), rim_of(labels, depth), [rim_of(block, depth) for block in blocks]


def _pairs(grid: ChunkedGrid, chunks: Chunks, values: list[Seams], pieces: Seams) -> Iterator[NDArray[np.int64]]:
    """Pieces that are joined. A seam is labelled as a thin map that runs right across, so it covers the corners."""
    whole, wrap = tuple(map(range, chunks.shape)), grid.moves.wrap
    for axis, edges in enumerate(chunks.edges):
        for edge in edges[0 if wrap[axis] else 1 : -1].tolist():
            box = with_halo((*whole[:axis], range(edge, edge), *whole[axis + 1 :]), grid.depth, chunks.shape, wrap)
            regions = labelling.label(grid.constructor_at(box)(*(seams.strip(box, axis)[1] for seams in values)))
            found, one_of = pieces.strip(box, axis)[1], np.zeros(regions.count + 1, np.int64)
            one_of[regions.labels] = found
            others = one_of[regions.labels]
            yield _distinct(found[found != others], others[found != others])


def _distinct(firsts: NDArray[np.int64], seconds: NDArray[np.int64]) -> NDArray[np.int64]:
    """The pairs, each once. It is many times quicker than `np.unique` along an axis."""
    pairs = np.stack([firsts, seconds], axis=1)[np.lexsort((seconds, firsts))]
    return np.asarray(pairs[np.diff(pairs, axis=0, prepend=0).any(axis=1)])


def _merge(pairs: NDArray[np.int64]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The labels that give way to a lower one, sorted, and the lowest label that each is joined to."""
    labels, ends = np.unique(pairs, return_inverse=True)
    ends, roots = ends.reshape(-1, 2), np.arange(len(labels))
    while (ends := ends[ends[:, 0] != ends[:, 1]]).size:
        np.minimum.at(roots, ends.max(axis=1), ends.min(axis=1))
        while (roots != roots[roots]).any():
            roots = roots[roots]
        ends = roots[ends]
    gives_way = roots != np.arange(len(labels))
    return labels[gives_way], labels[roots[gives_way]]


def _relabel(
    constructor: Callable[..., Grid], before: NDArray[Any], merged: NDArray[Any], targets: NDArray[Any], *blocks: Any
) -> NDArray[Any]:
    """`before` counts the regions that begin before each row. The `merged` labels are parts of earlier ones."""
    regions = labelling.label(constructor(*blocks), workers=1)
    rows = np.repeat(np.arange(len(before)), _begun_by_row(regions.labels))  # where each label begins
    kept = np.delete(np.arange(1, regions.count + 1), merged - 1)
    final = np.zeros(regions.count + 1, targets.dtype)
    final[kept] = _following(before, np.bincount(rows[kept - 1], minlength=len(before)))
    final[merged] = targets
    return np.asarray(final[regions.labels])
