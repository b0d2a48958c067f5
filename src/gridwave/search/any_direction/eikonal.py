"""Sets up the kernels that fill an eikonal field: by blocks on a flat map, and by cubes in a volume."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import NDArray

from gridwave._kernels.fields import CostBlocks, EikonalCosts, EikonalCubes, EikonalTables, Schedule
from gridwave.grid.cells import Cell
from gridwave.search.fields.query import FieldQuery


def eikonal_blocks(
    schedule: Schedule, query: FieldQuery, field: NDArray[np.float64], goal: Cell | None
) -> Callable[[], CostBlocks]:
    """A `BlockMaker`. With a goal, the distances up to the goal's own are final."""
    common = schedule, query.compiled, query.seeds(np.float64, query.limit), query.limit, field, goal
    lengths = query.graph.geometry.axis_lengths
    if lengths and not query.graph.data.heights:
        return partial(EikonalCosts, *common, lengths)
    return partial(EikonalTables, *common)


def eikonal_cubes(
    schedule: Schedule, query: FieldQuery, field: NDArray[np.float64], goal: Cell | None
) -> Callable[[], CostBlocks]:
    """A `BlockMaker`. With a goal, the distances up to the goal's own are final."""
    seeds = query.seeds(np.float64, query.limit)
    return partial(EikonalCubes, schedule, query.compiled, seeds, query.limit, field, goal)
