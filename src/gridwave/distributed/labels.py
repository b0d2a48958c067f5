"""Labels over chunks: each chunk is labelled alone, and then the labels that meet at a seam are joined."""

from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.distributed.chunks import Chunks, as_chunked
from gridwave.regions import labelling
from gridwave.runtime.slices import Progress, Reporter


def label(image: Any, *, connectivity: int = 4, progress: Progress | None = None) -> Any:
    """As `gridwave.label(...).labels`, but a Dask array. Labels run from 1 with no gaps, chunk by chunk."""
    chunks = Chunks(as_chunked(image))
    labelling.label(np.zeros((1, 1), chunks.array.dtype), connectivity=connectivity)  # to refuse bad input now
    reporter = Reporter(progress, 1)
    reporter.update(0)
    surveys = chunks.run(lambda _: partial(_survey, connectivity), range(len(chunks.boxes)))
    # Until they are joined, a chunk's labels follow on from those of the chunks before it.
    offsets = np.cumsum([0, *(count for count, _ in surveys)])
    edges = [
        [np.where(edge, edge + offset, 0) for edge in sides]
        for (_, sides), offset in zip(surveys, offsets, strict=False)
    ]
    merged, roots = _merge(_pairs(edges, chunks.across, connectivity))
    targets = roots - merged.searchsorted(roots)
    dtype = np.int32 if offsets[-1] - len(merged) < 2**31 else np.int64
    reporter.finish()

    def task(number: int) -> Any:
        first, last = merged.searchsorted(offsets[number : number + 2], "right")
        local = merged[first:last] - offsets[number]
        return partial(_relabel, connectivity, offsets[number] - first, local, targets[first:last].astype(dtype))

    return chunks.assemble(task, dtype)


def _survey(connectivity: int, block: Any) -> tuple[int, list[NDArray[np.int32]]]:
    regions = labelling.label(block, connectivity=connectivity, workers=1)
    labels = regions.labels
    return regions.count, [edge.copy() for edge in (labels[0], labels[-1], labels[:, 0], labels[:, -1])]


def _pairs(edges: list[list[Any]], across: int, connectivity: int) -> NDArray[np.int64]:
    """The labels that touch. A seam runs the whole width or height of the map, so it covers the corners too."""
    rows = [edges[first : first + across] for first in range(0, len(edges), across)]
    pairs = [np.empty((0, 2), np.int64)]
    for lines, near_side, far_side in ((rows, 1, 0), (list(zip(*rows, strict=True)), 3, 2)):
        for before, after in pairwise(lines):
            near = np.concatenate([sides[near_side] for sides in before])
            far = np.pad(np.concatenate([sides[far_side] for sides in after]), 1)
            for shift in (0, 1, 2) if connectivity == 8 else (1,):
                both = np.stack([near, far[shift : shift + len(near)]], axis=1)
                pairs.append(np.unique(both[both.all(axis=1)], axis=0))
    return np.concatenate(pairs)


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


def _relabel(connectivity: int, offset: int, merged: NDArray[Any], targets: NDArray[Any], block: Any) -> NDArray[Any]:
    regions = labelling.label(block, connectivity=connectivity, workers=1)
    local = np.arange(regions.count + 1)
    final = (local + offset - merged.searchsorted(local)).astype(targets.dtype)
    final[merged], final[0] = targets, 0
    return final[regions.labels]
