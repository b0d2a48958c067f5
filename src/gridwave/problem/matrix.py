"""The cost between places, each of which may have several cells, or none."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.grid import Grid
from gridwave.grid.cells import CellsLike
from gridwave.grid.sites import Places, SitesLike
from gridwave.runtime.slices import Progress
from gridwave.search.paths.batches import distance_matrix


def least_costs(
    grid: Grid, sources: Places, targets: Places, progress: Progress | None, **search: Any
) -> NDArray[np.float64]:
    """From each place to each, by their nearest cells. NaN for a place that has no cell."""
    matrix = distance_matrix(grid, _side(sources), _side(targets), progress=progress, **search)
    matrix[np.bincount(sources.labels, minlength=sources.total) == 0] = np.nan
    matrix[:, np.bincount(targets.labels, minlength=targets.total) == 0] = np.nan
    return matrix


def _side(places: Places) -> CellsLike | SitesLike:
    """A million tiles are far quicker to hand over as one array."""
    return places.cells if np.array_equal(places.labels, np.arange(places.total)) else places.by_name()
