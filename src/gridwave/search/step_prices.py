"""The range of what steps cost on a map, before its cells' own costs. It chooses a search's queue, and bounds A*."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridwave._kernels.core import slowest_pace
from gridwave.errors import option, warn
from gridwave.grid.cache import Cached, kept
from gridwave.grid.data import GridData
from gridwave.grid.ground_moves import ground_moves
from gridwave.grid.heights import PACES
from gridwave.grid.move_costs import MoveCosts
from gridwave.grid.moves import slides
from gridwave.grid.slopes import paced_moves, slopes
from gridwave.search.move_geometry import MoveGeometry

# A hair under each pace's least, in seconds a metre: on a slope of -0.05, and of -0.2125.
_QUICKEST = {"tobler": 0.6 * (1 - 1e-12), "naismith": 0.295}
_STEEPEST: Cached[dict[MoveGeometry, float]] = Cached(kept)
_HARMLESS_PACE = 1e200  # no sum of these overflows


class StepPrices(NamedTuple):
    least: NDArray[np.float64]  # for each move
    greatest: float
    table: MoveCosts | None  # unless the pace has a name


def step_prices(data: GridData, geometry: MoveGeometry) -> StepPrices:
    """For a map of heights, of move costs, or whose lengths vary by cell."""
    heights = data.heights
    if geometry.needs_table or heights is None or not isinstance(heights.pace, str):
        table = data.move_costs or (ground_moves if geometry.needs_table else paced_moves)(data, geometry.moves)
        return StepPrices(table.least, table.greatest, table)
    pace = PACES.index(heights.pace)
    run = geometry.shortest
    if slides(geometry.moves):  # each half of a knight's move has its own slope
        run = min(run, float(geometry.lengths[:, 8:].min()) / 2)
    slope = min(heights.relief / run, heights.steepest_allowed)
    if slowest_pace(pace, slope) > _HARMLESS_PACE:  # as if the whole relief were one cliff
        slope = min(slope, _steepest(data, geometry))
    greatest = geometry.longest * slowest_pace(pace, slope) * (1 + 1e-12)
    if greatest == math.inf:
        warn(
            f"A slope of {slope:.3g} takes longer than a float can hold, so such steps are forbidden. "
            f"Check the map's frame and {option('nodata')}, or set {option('max_slope')}."
        )
    return StepPrices(geometry.lengths.min(axis=0) * _QUICKEST[heights.pace], greatest, None)


def _steepest(data: GridData, geometry: MoveGeometry) -> float:
    known = data.cache.value(_STEEPEST, dict)
    if geometry not in known:
        bands = (band for _, _, band in slopes(data, geometry.moves, geometry.lengths))
        known[geometry] = max(float(np.fmax.reduce(np.abs(band), None, initial=0)) for band in bands)
    return known[geometry]
