"""The boxes and centroids of regions that lie across a wrapped edge."""

import numpy as np
from numpy.typing import NDArray

from gridwave.grid.arrays import allocate
from gridwave.runtime.slices import bands


def measure_across_edge(
    labels: NDArray[np.int32], axis: int, boxes: NDArray[np.int64], centroids: NDArray[np.float64]
) -> None:
    """Mend these tables, which have a row for each label, so that a region begins after its widest gap on this axis."""
    size, starts, ends = labels.shape[axis], boxes[:, axis], boxes[:, labels.ndim + axis]
    wide = 1 + np.flatnonzero(2 * (ends - starts)[1:] > size)  # the others' widest gap is the one at the edge
    if not len(wide):
        return
    profiles = _profiles(labels, axis, wide, len(boxes))
    places = np.arange(size)
    for part in bands(profiles.shape):
        counts, regions = profiles[part], wide[part]
        last_taken = np.maximum.accumulate(np.where(counts > 0, places, -1), axis=1)
        gaps = np.where(last_taken < 0, 0, places - last_taken)
        widest, firsts = gaps.max(axis=1), gaps.argmax(axis=1) + 1
        crosses = widest > size - (ends - starts)[regions]
        counts, regions, widest, firsts = counts[crosses], regions[crosses], widest[crosses], firsts[crosses]
        starts[regions], ends[regions] = firsts, firsts + size - widest
        means = (counts * (places + size * (places < firsts[:, None]))).sum(axis=1) / counts.sum(axis=1)
        centroids[regions, axis] = means - size * (means > size - 0.5)


def _profiles(labels: NDArray[np.int32], axis: int, chosen: NDArray[np.intp], count: int) -> NDArray[np.int64]:
    """How many cells each chosen region has at each place along an axis."""
    profiles = allocate((len(chosen), labels.shape[axis]), np.int64, "The measures of these regions", 0)
    numbers = allocate((count,), np.int32, "The measures of these regions", -1)
    numbers[chosen] = np.arange(len(chosen))
    for rows in bands(labels.shape):
        band = numbers[labels[rows]]
        cells = np.nonzero(band >= 0)
        places = cells[axis] + rows.start * (axis == 0)
        np.add.at(profiles.reshape(-1), band[cells] * np.int64(profiles.shape[1]) + places, 1)
    return profiles
